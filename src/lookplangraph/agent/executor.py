"""The one way from an action to the environment: past the rules, the user's leave and a cancel."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from lookplangraph.agent.appliance_timer import ApplianceTimer
from lookplangraph.agent.control import Control
from lookplangraph.agent.intent import Intent
from lookplangraph.environments.base import Environment, Execution, StoppedError
from lookplangraph.episode import ActionRecord
from lookplangraph.events import Acted, Acting, Listener, Refused
from lookplangraph.memory import Memory
from lookplangraph.memory.safety_register import Duty
from lookplangraph.planners.base import Outcome
from lookplangraph.scene.actions import Action
from lookplangraph.scene.hazards import must_not_stay
from lookplangraph.scene.node import State
from lookplangraph.scene.simulator import Cause, Refusal, forbidden

_UNDONE_BY: dict[State, Literal["close", "turn_off"]] = {
    State.OPEN: "close",
    State.TURNED_ON: "turn_off",
}


class DeclinedError(Exception):
    """The user did not confirm an action, or took none of the choices."""

    def __init__(self, message: str, outcome: Outcome = Outcome.GAVE_UP) -> None:
        super().__init__(message)
        self.outcome = outcome


@dataclass
class ActionExecutor:
    """Asks the environment to act, tells memory how that went, and keeps the record.

    What an action obliges the robot to undo is written in the ledger before the action starts.
    """

    memory: Memory
    environment: Environment
    notify: Listener = lambda event: None
    control: Control = field(default_factory=lambda: Control(cancellable=False))
    confirm: Callable[[Action], bool] | None = None

    def __post_init__(self) -> None:
        self.timed: bool = getattr(self.environment, "timed", False)
        """Whether appliances take real time here."""
        self.actions: list[ActionRecord] = []
        self.intent = Intent(self.memory)
        self._timer = ApplianceTimer()
        self._set_going: dict[tuple[str, State], None] = {}
        """What this run has opened or switched on, in order."""

    def attempt(self, action: Action, is_repair: bool) -> Refusal | None:
        """Try an action once. A repair is a step that the planner did not choose."""
        self.control.check()
        if not forbidden(self.memory.scene, action):
            self._await_leave(action)
        if refusal := forbidden(self.memory.scene, action):  # A rule may have come meanwhile.
            self.notify(Refused(action, refusal))
            return refusal
        self.notify(Acting(action, is_repair))
        self.control.check()
        undertaken = self._undertake(action)
        try:
            execution = self.environment.execute(action, self.memory.scene)
        except StoppedError as error:
            cut_short = Execution(self._spelt(action), Refusal(Cause.FAILED, str(error)))
            self._log(action, cut_short, is_repair)
            raise
        self._take_in(action, execution)
        if execution.refusal and execution.refusal.cause is not Cause.FAILED:
            for duty in undertaken:  # The robot is sure that nothing happened.
                self.memory.safety.discharge(duty.id)
        self._log(action, execution, is_repair)
        return execution.refusal

    def _log(self, action: Action, execution: Execution, is_repair: bool) -> None:
        refusal, scene = execution.refusal, self.memory.scene
        record = ActionRecord(
            do=action.verb.value,
            args=list(execution.action.args),
            ok=refusal is None,
            repair=is_repair,
            message=refusal.message if refusal else None,
        )
        self.actions.append(record)
        self.notify(Acted(action, is_repair, refusal, scene.agent_at, scene.holding))

    def left_behind(self) -> list[str]:
        """A sentence on each thing that this run opened or switched on, and that still is.

        What the ledger holds is left out, since that has an alarm.
        """
        scene = self.memory.scene
        owed = {(duty.node, duty.do) for duty in self.memory.safety.duties}
        return [
            f"{scene[node_id].name} is still {'open' if state is State.OPEN else 'running'}."
            for node_id, state in self._set_going
            if node_id in scene and state in scene[node_id].states
            if (node_id, _UNDONE_BY[state]) not in owed
        ]

    def stop_waiting(self) -> None:
        """The task is over, so no appliance is left to finish its cycle."""
        self._timer = ApplianceTimer()

    def _undertake(self, action: Action) -> list[Duty]:
        """Write down what an action will leave to be put right. Gives the duties that are new."""
        scene, ledger, duties = self.memory.scene, self.memory.safety, []
        for node_id, state in self._states_given(action):
            node = scene[node_id]
            is_unsafe = state in _UNDONE_BY and must_not_stay(node, state, scene.domain.classes)
            if is_unsafe and not self.intent.wants_left(node, state):
                duty = Duty(node=node_id, do=_UNDONE_BY[state])
                if ledger.undertake(duty):
                    duties.append(duty)
        return duties

    def _states_given(self, action: Action) -> list[tuple[str, State]]:
        """Each node and the state that an action leaves it in, be it by a site's own skill."""
        return [
            (atom.names[0], atom.predicate if atom.positive else atom.predicate.opposite)
            for atom in self.memory.scene.domain.effects(action)
            if isinstance(atom.predicate, State)
        ]

    def _await_leave(self, action: Action) -> None:
        """Let an appliance finish, and have the user confirm."""
        pause = self._timer.wait_before(action) if self.timed else None
        if pause:
            self.attempt(pause, is_repair=True)
        if self.confirm and not self.confirm(action):
            raise DeclinedError(f"{action} was not confirmed.")

    def _take_in(self, action: Action, execution: Execution) -> None:
        """The surveys come last: what was noticed outweighs what the action let memory infer."""
        if execution.refusal:
            self.memory.learn(action, execution.refusal)
        else:
            self.memory.record(action)
            self._timer.record(action, self.memory.scene)
            for node_id, state in self._states_given(action):
                if state in _UNDONE_BY:
                    self._set_going[node_id, state] = None
                elif state.opposite in _UNDONE_BY:
                    self.memory.safety.discharge(Duty.id_of(node_id, _UNDONE_BY[state.opposite]))
        self.memory.take_in(execution.surveys)

    def _spelt(self, action: Action) -> Action:
        scene = self.memory.scene
        names = (scene[arg].name if arg in scene else arg for arg in action.args)
        return Action(action.verb, tuple(names))
