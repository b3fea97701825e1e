"""Carries out the ledger's duties: switches off and shuts what the robot must not leave."""

from lookplangraph.agent.executor import ActionExecutor
from lookplangraph.agent.guard_actions import Do
from lookplangraph.events import Alarmed
from lookplangraph.memory.safety_register import Duty
from lookplangraph.planners.base import Correction
from lookplangraph.scene.actions import Verb, act
from lookplangraph.scene.messages import plainly
from lookplangraph.scene.simulator import Refusal, apply
from lookplangraph.scene.wording import sentence, the

MAX_ROUNDS = 2
"""How often a duty is taken up. The first failure may have corrected memory."""


class Cleanup:
    """Puts right what this run or an earlier one has left, and raises an alarm where it cannot."""

    def __init__(self, actor: ActionExecutor, do: Do) -> None:
        self._actor, self._do = actor, do
        self._scene, self._ledger = actor.memory.scene, actor.memory.safety
        self._obstacles: dict[str, str] = {}
        """Why each duty was last not done."""
        self.report: list[str] = []
        """A sentence for each duty that was done."""

    def before_the_task(self) -> None:
        """Whatever an earlier run left comes first. If that fails, the alarm does not wait."""
        self.put_right()
        self.raise_alarms()
        self._obstacles.clear()

    def put_right(self) -> None:
        """Go and do every duty. Appliances come before doors."""
        for duty in sorted(self._open_duties(), key=lambda duty: duty.do == "close"):
            self._carry_out(duty)

    def after_success(self) -> bool:
        """Put things right without undoing the task. False if the robot could not then return."""
        scene = self._scene
        site, held = scene.agent_at, scene.holding
        for duty in self._open_duties():
            if self._would_undo_the_task(duty):
                self._obstacles[duty.id] = "Doing that would undo the task."
        self.put_right()
        if scene.agent_at != site:
            self._do(act(Verb.GOTO, site), Correction.REPAIR)
        return (scene.agent_at, scene.holding) == (site, held)

    def shut_doors(self) -> None:
        """Before a wait for a person, who may never answer."""
        for duty in self._open_duties():
            if duty.do == "close":
                self._carry_out(duty)
                self._obstacles.pop(duty.id, None)

    def switch_off_within_reach(self) -> None:
        """The one thing that may follow a stop. The robot does not drive, and moves no door."""
        for duty in self._open_duties():
            if duty.do == "turn_off" and self._scene.in_reach(duty.node):
                self._note(duty, self._actor.attempt(duty.action, is_repair=True))

    def raise_alarms(self) -> list[str]:
        """One for each duty that is left. Gives their texts."""
        texts = []
        for duty in self._ledger.duties:
            name = the(duty.node, self._scene) if duty.node in self._scene else duty.node
            state, remedy = ("open", "shut it") if duty.do == "close" else ("on", "switch it off")
            obstacle = plainly(self._obstacles.get(duty.id, ""), self._scene)
            warning = sentence(f"{name} may still be {state}: please {remedy}")
            texts.append(f"{warning} {obstacle}".strip())
            self.raise_alarm(texts[-1], duty)
        return texts

    def raise_alarm(self, text: str, duty: Duty | None = None) -> None:
        """Put an alarm in the ledger, and announce it unless it stands there already."""
        standing = self._ledger.alarms
        alarm = self._ledger.raise_alarm(text, duty)
        if alarm not in standing:
            self._actor.notify(Alarmed(alarm.id, alarm.text))

    def _open_duties(self) -> list[Duty]:
        """Those that this run has not given up."""
        for duty in self._ledger.duties:
            if duty.node not in self._scene:
                self._obstacles[duty.id] = "It is not on the map."
        return [duty for duty in self._ledger.duties if duty.id not in self._obstacles]

    def _carry_out(self, duty: Duty) -> None:
        for _ in range(MAX_ROUNDS):
            refusal = self._do(duty.action, Correction.REPAIR).refusal
            if refusal is None:
                break
        self._note(duty, refusal)

    def _note(self, duty: Duty, refusal: Refusal | None) -> None:
        if refusal:
            self._obstacles[duty.id] = refusal.message
        else:
            done = "shut" if duty.do == "close" else "switched off"
            self.report.append(sentence(f"{the(duty.node, self._scene)} was {done}"))

    def _would_undo_the_task(self, duty: Duty) -> bool:
        """Shutting the fridge cools what the task wants hot in it."""
        after = self._scene.copy()
        apply(after, duty.action)
        return any(
            self._actor.intent.wants_left(node, state)
            for node in self._scene.contents(duty.node)
            for state in node.states - after[node.id].states
        )
