"""What the planners that ask a language model share: the paper's, and the baselines."""

from lookplangraph.planners.base import Briefing, Outcome, Planner, Stop
from lookplangraph.scene.goals import describe

GIVE_UP = "give_up"
MODEL_GAVE_UP = Stop(Outcome.GAVE_UP, "The model gave up.")
MAX_UNUSABLE = 4
"""Useless replies in a row that end a dialogue."""


class PromptedPlanner(Planner):
    """A goal that is given reaches the model in words, in place of the instruction."""

    needs_model = True

    def __init__(self, briefing: Briefing) -> None:
        super().__init__(briefing)
        assert briefing.model is not None
        self.model = briefing.model
        self.instruction = describe(briefing.goal) if briefing.goal else briefing.instruction
