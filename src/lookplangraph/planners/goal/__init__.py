"""The goal planner, which finds the actions for a goal in code, with no language model.

It plans as if memory were right, carries the plan out, and plans again when a look or a failure
corrects memory. Start at `planner.py`, which runs that cycle.

Making one plan:
    `solver.py` turns a scene and a goal into a plan. `binding/` chooses the nodes that the goal's
    names stand for, and `regression/` finds the actions. `conditions.py` has the types that they
    share, and `affordances.py` and `travel.py` say what the building allows and what it costs.

Acting on plans when the map may be wrong:
    `replanning.py` plans from memory and from `run_state.py`, and `execution.py` hands out the
    steps. `sensing.py` chooses the looks, with `object_search/` for where a thing may be.
    `evidence.py` keeps steps and `done` from resting on the map's word, and `outcomes.py` decides
    how the task ends.
"""

from lookplangraph.planners.goal.look_only import LookOnlyPlanner
from lookplangraph.planners.goal.planner import GoalPlanner
from lookplangraph.planners.goal.solver import solve

__all__ = ["GoalPlanner", "LookOnlyPlanner", "solve"]
