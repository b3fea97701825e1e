"""The planner of the LookPlanGraph paper, in which a language model picks each action.

Start at `planner.py`, which builds each prompt from memory and the Jinja templates. `choices.py`
lists the actions that the model is offered, and reads the one that it chose.
"""

from lookplangraph.planners.paper.planner import PaperPlanner

__all__ = ["PaperPlanner"]
