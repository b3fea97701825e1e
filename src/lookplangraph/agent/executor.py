"""The one place where an action reaches the environment, and memory hears how it went."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from lookplangraph.agent.control import Control
from lookplangraph.agent.intent import Intent
from lookplangraph.environments.base import Environment, Execution, StoppedError, as_spelt
from lookplangraph.episode import ActionRecord
from lookplangraph.events import Acted, Acting, Listener, Refused
from lookplangraph.memory import Memory
from lookplangraph.memory.safety_register import Duty
from lookplangraph.planners.base import Outcome
from lookplangraph.scene.actions import Action, Verb, act, wait
from lookplangraph.scene.goals import wanted_facts
from lookplangraph.scene.hazards import must_not_stay
from lookplangraph.scene.node import State
from lookplangraph.scene.simulator import Cause, Refusal, forbidden, run_seconds

_UNDONE_BY: dict[State, Literal["close", "turn_off"]] = {
    State.OPEN: "close",
    State.TURNED_ON: "turn_off",
}
"""The states that the robot may have to undo, each with the verb that does so."""
_ENDS_A_CYCLE = (Verb.TURN_OFF, Verb.OPEN, Verb.PICK_UP)


class DeclinedError(Exception):
    """Ends a task because something needed the user's consent, and did not get it."""

    def __init__(self, message: str, outcome: Outcome = Outcome.GAVE_UP) -> None:
        super().__init__(message)
        self.outcome = outcome


@dataclass
class ActionExecutor:
    """Has the environment carry out single actions, and keeps memory and the record up to date.

    Every action passes the rules, the user's confirmation and the check for a cancel here. Any duty
    that an action creates is written to the safety register before the action starts.

    It also keeps time for planners that do not: an action that would cut an appliance's cycle short
    waits until the cycle is over.
    """

    memory: Memory
    environment: Environment
    intent: Intent
    notify: Listener = lambda event: None
    control: Control = field(default_factory=lambda: Control(cancellable=False))
    confirm: Callable[[Action], bool] | None = None

    def __post_init__(self) -> None:
        self.timed: bool = getattr(self.environment, "timed", False)
        """Whether appliances take real time in this environment."""
        self.actions: list[ActionRecord] = []
        """All that the environment has been asked to do, for the episode."""
        self._cycle_ends: dict[str, float] = {}
        """When each appliance that this run has started will finish, on the monotonic clock."""
        self._opened_or_started: dict[tuple[str, State], None] = {}
        """An ordered set of each node that this run has opened or switched on, with that state."""

    def attempt(self, action: Action, is_repair: bool) -> Refusal | None:
        """Try an action once, and return why it failed, if it did.

        `is_repair` marks a step that the planner did not choose.
        """
        self.control.check()
        refusal = forbidden(self.memory.scene, action)
        if refusal is None:
            self._wait_until_cleared(action)
            refusal = forbidden(self.memory.scene, action)  # A rule may have come meanwhile.
        if refusal:
            self.notify(Refused(action, refusal))
            return refusal
        self.notify(Acting(action, is_repair))
        self.control.check()
        new_duties = self._register_duties(action)
        try:
            execution = self.environment.execute(action, self.memory.scene)
        except StoppedError as error:
            refusal = Refusal(Cause.FAILED, str(error))
            self._log(action, Execution(as_spelt(action, self.memory.scene), refusal), is_repair)
            raise
        self._update_memory(action, execution)
        # After a plain failure the act may have happened all the same, so its duties stay.
        if execution.refusal and execution.refusal.cause is not Cause.FAILED:
            for duty in new_duties:
                self.memory.safety.discharge(duty.id)
        self._log(action, execution, is_repair)
        return execution.refusal

    def describe_left_behind(self) -> list[str]:
        """Give a sentence for each thing that this run opened or switched on, and has left so.

        Those that are duties are left out, since each of them gets an alarm.
        """
        scene, sentences = self.memory.scene, []
        for node_id, state in self._opened_or_started:
            is_still_so = node_id in scene and state in scene[node_id].states
            if is_still_so and not self.memory.safety.owes(act(Verb(_UNDONE_BY[state]), node_id)):
                adjective = "open" if state is State.OPEN else "running"
                sentences.append(f"{scene[node_id].name} is still {adjective}.")
        return sentences

    def let_appliances_finish(self) -> None:
        """Wait for what is still running, so that a task is not called done before its time."""
        self._wait_for([each for each in self._cycle_ends if not self._may_run_on(each)])

    def stop_waiting(self) -> None:
        """Let appliances be switched off in mid-cycle from now on, since the task has failed."""
        self._cycle_ends.clear()

    def ignore_the_cancel(self) -> None:
        """Let actions through unasked after a cancel, so that an appliance can be switched off."""
        self.control = Control(cancellable=False)
        self.confirm = None

    def _wait_until_cleared(self, action: Action) -> None:
        """Let an appliance finish its cycle, and have the user confirm the action."""
        if action.verb is Verb.WAIT:  # A wait sees out the cycles that end within it.
            until = time.monotonic() + float(action.args[0])
            self._cycle_ends = {each: end for each, end in self._cycle_ends.items() if end > until}
        if self._cycle_ends and action.verb.manipulates:
            self._wait_for(self._interrupted_by(action))
        if self.confirm and not self.confirm(action):
            raise DeclinedError(f"{action} was not confirmed.")

    def _keep_time(self, action: Action) -> None:
        """Note when an appliance that was just started will finish, where that takes real time."""
        if action.verb is Verb.TURN_ON and self.timed:
            seconds = run_seconds(self.memory.scene, action.args[0], self.intent.goal)
            self._cycle_ends[action.args[0]] = time.monotonic() + seconds

    def _interrupted_by(self, action: Action) -> list[str]:
        """List the nodes that an action stops, opens or lifts, and those whose load it touches."""
        node_ids = list(action.args) if action.verb in _ENDS_A_CYCLE else []
        for target in action.nodes:
            node_ids += [carrier.id for carrier in self.memory.scene.ancestors(target)]
        return node_ids

    def _wait_for(self, node_ids: Sequence[str]) -> None:
        """Wait until those of some nodes that are in mid-cycle have finished."""
        end = max((self._cycle_ends.pop(node_id, 0.0) for node_id in node_ids), default=0.0)
        seconds_left = end - time.monotonic()
        if seconds_left > 0:
            self.attempt(wait(math.ceil(seconds_left)), is_repair=True)

    def _may_run_on(self, appliance: str) -> bool:
        """Whether the task asks for an appliance to be left on, and not for the work it does."""
        scene, goal = self.memory.scene, self.intent.goal
        node = scene[appliance]
        results = {treatment.state for treatment in scene.domain.treatments_of(node.can)}
        if goal and any(fact.predicate in results for fact in wanted_facts(goal)):
            return False
        return self.intent.wants_left(node, State.TURNED_ON)

    def _register_duties(self, action: Action) -> list[Duty]:
        """Write down what an action will leave to be undone, and return the duties that are new."""
        scene, new_duties = self.memory.scene, []
        for node_id, state in self._resulting_states(action):
            node = scene[node_id]
            is_unsafe = state in _UNDONE_BY and must_not_stay(node, state, scene.domain.classes)
            is_timed = state is State.TURNED_ON and self.intent.wants_on_for_a_time(node)
            if (is_unsafe or is_timed) and not self.intent.wants_left(node, state):
                duty = Duty(node=node_id, do=_UNDONE_BY[state])
                if self.memory.safety.undertake(duty):
                    new_duties.append(duty)
        return new_duties

    def _resulting_states(self, action: Action) -> Iterator[tuple[str, State]]:
        """Yield each node whose state an action sets, with that state. A site's skills count."""
        for atom in self.memory.scene.domain.effects(action):
            if isinstance(atom.predicate, State):
                yield atom.names[0], atom.predicate if atom.positive else atom.predicate.opposite

    def _update_memory(self, action: Action, execution: Execution) -> None:
        if execution.refusal:
            self.memory.record_refusal(action, execution.refusal)
        else:
            self.memory.record_action(action)
            self._keep_time(action)
            for node_id, state in self._resulting_states(action):
                if state in _UNDONE_BY:
                    self._opened_or_started[node_id, state] = None
                elif state.opposite in _UNDONE_BY:
                    self.memory.safety.discharge(Duty.id_of(node_id, _UNDONE_BY[state.opposite]))
        # These come last, since what was noticed outweighs what the action lets memory infer.
        self.memory.record_surveys(execution.surveys)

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
