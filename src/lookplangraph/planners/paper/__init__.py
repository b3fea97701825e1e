"""The paper's planner."""

from lookplangraph.planners.paper.planner import PaperPlanner

__all__ = ["PaperPlanner"]
