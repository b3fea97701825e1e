"""What the baselines share: the instruction, the model, and running a plan open loop."""

from abc import abstractmethod
from collections.abc import Generator, Iterable

from lookplangraph.errors import InputError
from lookplangraph.models.base import Message
from lookplangraph.planners.base import Briefing, Correction, Feedback, Outcome, Stop
from lookplangraph.planners.prompted import PromptedPlanner
from lookplangraph.planners.prompts import dialogue, render
from lookplangraph.scene.actions import Action

Script = Generator[Action, Feedback, Stop]
"""A whole episode: it yields each action, is told what came of it, and returns the ending."""

PLAN_TOKENS = 1536
"""Room for a plan as long as the step limit."""


class Baseline(PromptedPlanner):
    """A method written as a script. Nothing repairs its actions."""

    correction = Correction.NONE
    max_steps = 160
    """Four times the paper planner's, since here each walk and each door is a decision."""

    def __init__(self, briefing: Briefing) -> None:
        super().__init__(briefing)
        self._script = self.script()

    @abstractmethod
    def script(self) -> Script: ...

    def decide(self, feedback: Feedback | None) -> Action | Stop:
        try:
            return next(self._script) if feedback is None else self._script.send(feedback)
        except StopIteration as end:
            stop: Stop = end.value
            return stop

    def prompt(self, opening: str, **values: object) -> list[Message]:
        """A method's rules and worked example, then the task in the same form as the example."""
        fields = {"graph": "", "expanded": None, "rejected": None, "complaint": ""} | values
        task = render("baselines/prompts/task.jinja", instruction=self.instruction, **fields)
        return [*dialogue(f"baselines/prompts/{opening}.jinja"), Message("user", task)]

    def open_loop(self, plan: Iterable[Action | str]) -> Script:
        """Try every step, whatever came of the one before."""
        failures = []
        for step in plan:
            try:
                action = step if isinstance(step, Action) else Action.parse(step)
            except InputError as error:
                failures.append(str(error))
                self.briefing.note(f"A step was skipped. {error}")
                continue
            if refusal := (yield action).refusal:
                failures.append(f"{action}: {refusal.message}")
        if failures:
            count = f"{len(failures)} of the plan's steps failed."
            return Stop(Outcome.GAVE_UP, f"{count} The first: {failures[0]}")
        return Stop(Outcome.DONE, "The plan was carried out.")
