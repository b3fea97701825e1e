"""The goal planner: understand once, plan in code, search like a person."""

from lookplangraph.planners.goal.planner import GoalPlanner
from lookplangraph.planners.goal.solver import solve

__all__ = ["GoalPlanner", "solve"]
