"""What the baselines share: the instruction, the model, and running a plan open loop."""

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
        self._held_back: Feedback | None = None
        """What the script is told once an appliance has run."""

    @abstractmethod
    def script(self) -> Script: ...

    def decide(self, feedback: Feedback | None) -> Action | Stop:
        pause = self.pause_after(feedback) if feedback else None
        if pause:
            self._held_back = feedback
            return pause
        feedback, self._held_back = self._held_back or feedback, None
        try:
            return next(self._script) if feedback is None else self._script.send(feedback)
        except StopIteration as end:
            stop: Stop = end.value
            return stop

    def prompt(self, opening: str, **values: object) -> list[Message]:
        """A method's rules and worked example, then the task in the same form as the example."""
        fields = {"graph": "", "expanded": None, "rejected": None, "complaint": ""} | values
        fields |= {"instruction": self.instruction, "site": self.site_guide}
        task = render("baselines/prompts/task.jinja", **fields)
        return [*dialogue(f"baselines/prompts/{opening}.jinja"), Message("user", task)]

    def state(self) -> str:
        """All that is believed. An action that leaves it the same had no effect."""
        return MemoryView.of(self.memory, full=True).text()

    def open_loop(self, plan: Iterable[Action | str]) -> Script:
        """Try every step, whatever came of the one before, but stop at a plan that is stuck."""
        failures = []
        idle: set[Action] = set()  # had no effect, and nothing has changed since
        skipped = 0
        for step in plan:
            try:
                action = read_action(str(step), self.memory.scene)
            except InputError as error:
                failures.append(str(error))
                self.briefing.note(f"A step was skipped. {error}")
                continue
            skipped = skipped + 1 if action in idle else 0
            if skipped == MAX_UNUSABLE:
                return Stop(Outcome.GAVE_UP, f"The plan keeps repeating {action}, to no effect.")
            if skipped:
                self.briefing.note(f"A step was skipped. {action} has just had no effect.")
                continue
            before = self.state()
            feedback = yield action
            if feedback.refusal:
                failures.append(f"{action}: {feedback.refusal.message}")
            had_effect = action.verb is Verb.WAIT or self.state() != before
            idle = set() if had_effect else idle | {action}
        if failures:
            count = f"{len(failures)} of the plan's steps failed."
            return Stop(Outcome.GAVE_UP, f"{count} The first: {failures[0]}")
        return Stop(Outcome.DONE, "The plan was carried out.")
