"""Writes our world as PDDL, and solves PDDL problems with the classical planner Fast Downward.

This serves the LLM+P baseline and `lookplangraph pddl`. Start at `export` in `problem_text.py`,
which has `goal_text.py` write the goal and `domain_text.py` the domain. `solving.py` takes a
problem's text, ours or a model's, has `problem_reader.py` parse it, and hands it to `downward.py`.
None of a model's text reaches the solver: only the objects, facts and goal that were parsed from
it.

Nesting and appliances work at any depth. The second argument of `goto` and of `pick-up-…` is where
from. An id that PDDL would misread is escaped, so `3d_pen` is `id-3d_pen`.
docs/reference/paper-methods.md lists the few legal plans that the domain leaves out.
"""

from lookplangraph.planners.baselines.pddl.problem_text import export
from lookplangraph.planners.baselines.pddl.solving import SolverStatus, solve_problem

__all__ = ["SolverStatus", "export", "solve_problem"]
