"""Our world in PDDL: the domain, problems from scenes and goals, and Fast Downward."""

from lookplangraph.planners.baselines.pddl.problem import Export, export
from lookplangraph.planners.baselines.pddl.solver import (
    Solution,
    Status,
    require_solver,
    solve,
    solve_problem,
)

__all__ = ["Export", "Solution", "Status", "export", "require_solver", "solve", "solve_problem"]
