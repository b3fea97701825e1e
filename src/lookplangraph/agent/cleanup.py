"""Carries out the robot's duties: switches off and shuts what it must not leave on or open."""

from lookplangraph.agent.executor import ActionExecutor
from lookplangraph.agent.guard_actions import CarryOut
from lookplangraph.events import Alarmed
from lookplangraph.memory.safety_register import Duty
from lookplangraph.planners.base import Correction
from lookplangraph.scene.actions import Verb, act
from lookplangraph.scene.messages import plainly
from lookplangraph.scene.simulator import Refusal, apply
from lookplangraph.scene.wording import sentence, the

MAX_TRIES = 2
"""How often a duty is tried. A second try is worth it, as the first may have corrected memory."""


class Cleanup:
    """Does the duties that this run or an earlier one has left, and raises alarms for the rest."""

    def __init__(self, executor: ActionExecutor, carry_out: CarryOut) -> None:
        self._executor, self._carry_out = executor, carry_out
        self._scene, self._safety = executor.memory.scene, executor.memory.safety
        self._obstacles: dict[str, str] = {}
        """Why each duty that was given up could not be done, by the duty's id."""
        self.report: list[str] = []
        """A sentence for each duty that was done."""

    def before_the_task(self) -> None:
        """Do the duties that an earlier run left, and raise an alarm at once for any that fails.

        Those are tried again when the task ends.
        """
        self.do_all_duties()
        self.raise_alarms()
        self._obstacles.clear()

    def do_all_duties(self) -> None:
        """Go and do every open duty. Appliances are switched off before doors are shut."""
        for duty in sorted(self._open_duties(), key=lambda duty: duty.do == "close"):
            self._do_duty(duty)

    def after_success(self) -> bool:
        """Do the duties that would not undo a finished task, and go back to where it ended.

        It returns False if the robot does not end up in the same place, holding the same thing.
        """
        scene = self._scene
        site, held = scene.agent_at, scene.holding
        for duty in self._open_duties():
            if self._would_undo_the_task(duty):
                self._obstacles[duty.id] = "Doing that would undo the task."
        self.do_all_duties()
        if scene.agent_at != site:
            self._carry_out(act(Verb.GOTO, site), Correction.REPAIR)
        return scene.agent_at == site and scene.holding == held

    def shut_doors(self) -> None:
        """Shut each door that is a duty, before the robot waits for a person to answer."""
        for duty in self._open_duties():
            if duty.do == "close":
                self._do_duty(duty)
                self._obstacles.pop(duty.id, None)  # One that failed is tried again at the end.

    def switch_off_within_reach(self) -> None:
        """Switch off what the robot stands at, which is all that it may do after a cancel."""
        for duty in self._open_duties():
            if duty.do == "turn_off" and self._scene.in_reach(duty.node):
                self._record_result(duty, self._executor.attempt(duty.action, is_repair=True))

    def raise_alarms(self) -> list[str]:
        """Raise an alarm for each duty that is left, and return the alarms' texts."""
        texts = []
        for duty in self._safety.duties:
            text = self._alarm_text(duty)
            self.raise_alarm(text, duty)
            texts.append(text)
        return texts

    def raise_alarm(self, text: str, duty: Duty | None = None) -> None:
        """Put an alarm in the safety register, and send its event unless it was there already."""
        standing = self._safety.alarms
        alarm = self._safety.raise_alarm(text, duty)
        if alarm not in standing:
            self._executor.notify(Alarmed(alarm.id, alarm.text))

    def _alarm_text(self, duty: Duty) -> str:
        name = the(duty.node, self._scene) if duty.node in self._scene else duty.node
        if duty.do == "close":
            warning = f"{name} may still be open: please shut it"
        else:
            warning = f"{name} may still be on: please switch it off"
        obstacle = plainly(self._obstacles.get(duty.id, ""), self._scene)
        return f"{sentence(warning)} {obstacle}".strip()

    def _open_duties(self) -> list[Duty]:
        """The duties that this run has not given up."""
        for duty in self._safety.duties:
            if duty.node not in self._scene:
                self._obstacles[duty.id] = "It is not on the map."
        return [duty for duty in self._safety.duties if duty.id not in self._obstacles]

    def _do_duty(self, duty: Duty) -> None:
        for _ in range(MAX_TRIES):
            refusal = self._carry_out(duty.action, Correction.REPAIR).refusal
            if refusal is None:
                break
        self._record_result(duty, refusal)

    def _record_result(self, duty: Duty, refusal: Refusal | None) -> None:
        if refusal:
            self._obstacles[duty.id] = refusal.message
        else:
            done = "shut" if duty.do == "close" else "switched off"
            self.report.append(sentence(f"{the(duty.node, self._scene)} was {done}"))

    def _would_undo_the_task(self, duty: Duty) -> bool:
        """Whether a duty would take away a wanted state, as shutting a fridge cools a hot dish."""
        after = self._scene.copy()
        apply(after, duty.action)
        for node in self._scene.contents(duty.node):
            for lost_state in node.states - after[node.id].states:
                if self._executor.intent.wants_left(node, lost_state):
                    return True
        return False
