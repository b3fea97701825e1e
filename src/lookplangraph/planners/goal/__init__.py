"""The goal planner: understand once, plan in code, search like a person. See docs/goal-planner.md."""

from lookplangraph.planners.goal.solver import solve

__all__ = ["solve"]
