"""The LLM-as-Planner baseline, which is the simplest way to plan with a language model."""

from lookplangraph.errors import InputError
from lookplangraph.models.base import Request
from lookplangraph.planners.base import Outcome, Stop
from lookplangraph.planners.baselines.base import PLAN_TOKENS, Baseline, Script
from lookplangraph.planners.baselines.prompt_text import graph_text, read_plan
from lookplangraph.planners.model_driven import GIVE_UP, MODEL_GAVE_UP


class LlmAsPlanner(Baseline):
    """Shows the model the whole graph once, and carries out its whole plan without feedback."""

    def script(self) -> Script:
        """Ask for a plan, and run it open loop."""
        messages = self.prompt("llm_as_planner", graph=graph_text(self.memory.scene))
        try:
            plan = read_plan(self.model.complete(Request(messages, max_tokens=PLAN_TOKENS)))
        except InputError as error:
            return Stop(Outcome.GAVE_UP, f"The model gave no usable plan. {error}")
        if plan == [GIVE_UP]:
            return MODEL_GAVE_UP
        return (yield from self.open_loop(plan))
