"""The goal planner: given a goal, it plans in code and searches like a person.

Start at `planner.py`, which plans, acts and looks until `verdict.py` has the evidence for an end.
`solver.py` makes one plan, in two steps. `grounding` picks the nodes that the goal's names stand
for, and `regression` finds the actions. `search` says where to look next.
"""

from lookplangraph.planners.goal.look_only import LookOnlyPlanner
from lookplangraph.planners.goal.planner import GoalPlanner
from lookplangraph.planners.goal.solver import solve

__all__ = ["GoalPlanner", "LookOnlyPlanner", "solve"]
