"""The base class of the baselines, which lets each be written as one script for a whole episode."""

from abc import abstractmethod
from collections.abc import Generator, Iterable

from lookplangraph.errors import InputError
from lookplangraph.memory.text_view import MemoryView
from lookplangraph.models.base import Message
from lookplangraph.planners.base import Briefing, Correction, Feedback, Outcome, Stop
from lookplangraph.planners.model_driven import MAX_UNUSABLE, PromptedPlanner, read_action
from lookplangraph.planners.templates import dialogue, render
from lookplangraph.scene.actions import Action, Verb

Script = Generator[Action, Feedback, Stop]
"""A whole episode: it yields each action, is sent the result, and returns a `Stop`."""

PLAN_TOKENS = 1536
"""Room for a plan as long as the step limit."""


class Baseline(PromptedPlanner):
    """A planner whose episode is written as a generator, `script`. Nothing repairs its actions."""

    correction = Correction.NONE
    max_steps = 160
    """Four times the paper planner's, since here each walk and each door is a decision."""

    def __init__(self, briefing: Briefing) -> None:
        super().__init__(briefing)
        self._script = self.script()

    @abstractmethod
    def script(self) -> Script:
        """Play one episode by this method."""

    def decide(self, feedback: Feedback | None) -> Action | Stop:
        """Run the script on to its next action, or to its end."""
        try:
            return next(self._script) if feedback is None else self._script.send(feedback)
        except StopIteration as end:
            stop: Stop = end.value
            return stop

    def prompt(self, opening: str, **values: object) -> list[Message]:
        """Make the messages: a method's rules and example, and then the task in the same form."""
        fields = {"graph": "", "expanded": None, "rejected": None, "complaint": ""} | values
        fields |= {"instruction": self.instruction, "site": self.site_guide}
        task = render("baselines/prompts/task.jinja", **fields)
        return [*dialogue(f"baselines/prompts/{opening}.jinja"), Message("user", task)]

    def beliefs(self) -> str:
        """Write out all that is believed, so that an action with no effect can be noticed."""
        return MemoryView.of(self.memory, full=True).text()

    def open_loop(self, plan: Iterable[Action | str]) -> Script:
        """Try every step of a plan, whatever came of the one before.

        The one exception is a plan that is stuck, and keeps repeating actions that change nothing.
        """
        failures = []
        ineffective: set[Action] = set()  # had no effect, and nothing has changed since
        skipped = 0
        for step in plan:
            try:
                action = read_action(str(step), self.memory.scene)
            except InputError as error:
                failures.append(str(error))
                self.briefing.note(f"A step was skipped. {error}")
                continue
            skipped = skipped + 1 if action in ineffective else 0
            if skipped == MAX_UNUSABLE:
                return Stop(Outcome.GAVE_UP, f"The plan keeps repeating {action}, to no effect.")
            if skipped:
                self.briefing.note(f"A step was skipped. {action} has just had no effect.")
                continue
            before = self.beliefs()
            feedback = yield action
            if feedback.refusal:
                failures.append(f"{action}: {feedback.refusal.message}")
            if action.verb is Verb.WAIT or self.beliefs() != before:
                ineffective.clear()
            else:
                ineffective.add(action)
        if failures:
            count = f"{len(failures)} of the plan's steps failed."
            return Stop(Outcome.GAVE_UP, f"{count} The first: {failures[0]}")
        return Stop(Outcome.DONE, "The plan was carried out.")
