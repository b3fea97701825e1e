"""A robot as the agent's environment: actions become skills, and results become refusals."""

import threading
from dataclasses import replace
from typing import NamedTuple

from lookplangraph.environments.base import Execution, Pictures, StoppedError, as_spelt
from lookplangraph.memory import Memory
from lookplangraph.memory.from_actions import DriveFailure
from lookplangraph.robots.base import CHARGE, Result, Robot, RobotError, Status
from lookplangraph.robots.interpretation import (
    drive_failure,
    locate,
    not_held,
    route_to,
    skill_refusal,
    wrong_arrival,
)
from lookplangraph.robots.proxy import lacking_skills
from lookplangraph.robots.skill_runner import SkillRunner
from lookplangraph.robots.validation import with_site_states
from lookplangraph.scene.actions import Action, Verb, seconds_in
from lookplangraph.scene.formulas.tree import PLACEMENTS, Predicate
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Node
from lookplangraph.scene.observation import Observation
from lookplangraph.scene.simulator import Refusal, check

_claims: dict[int, "RobotWorld"] = {}
"""The world through which each busy robot is being run, by the robot's `id`."""
_claiming = threading.Lock()
_ON_THE_SPOT = (Verb.WAIT, Verb.DISCOVER, Verb.TURN_ON, Verb.TURN_OFF)
"""The actions that leave the base and the arm in a known state, even if they are cut short."""


class StopReport(NamedTuple):
    """What is known, and what is not, after a robot has been told to stop."""

    doubt: str
    """A sentence about the action that was cut short, if there was one."""
    fault: str | None = None
    """Why the robot cannot be trusted to have stopped. It must then get no other command."""
    is_steady: bool = False
    """Whether no drive, grasp or door was cut short, so that it can still work a switch."""


class RobotWorld:
    """The environment that carries out the agent's actions with a robot's skills.

    `timeout` replaces the robot's own limit on a skill, in seconds.
    """

    def __init__(self, robot: Robot, *, timeout: float | None = None) -> None:
        self._runner = SkillRunner(robot, timeout)
        self.history: list[Scene] = []
        """A simulated robot's true scenes during the last run; none for a real robot."""
        self._view: Observation | Pictures = Pictures()
        self._has_begun = False
        self._unconfirmed: Action | None = None
        """An action that was started and has not been heard to succeed or to be refused."""

    @property
    def timed(self) -> bool:
        """Whether the agent must wait while an appliance runs."""
        return not self._runner.robot.runs_whole_cycle

    def claim(self) -> None:
        """Reserve the robot for one run, until `release`."""
        with _claiming:
            if id(self._runner.robot) in _claims:
                raise RobotError("The robot already has a run. Cancel that, or wait for its end.")
            _claims[id(self._runner.robot)] = self

    def interrupt(self) -> None:
        """Stop the robot, and start no further skill in this run. Any thread may call it."""
        with _claiming:
            if _claims.get(id(self._runner.robot)) is self:
                self._runner.interrupt()

    def resume(self) -> None:
        """Allow a skill again after `interrupt`, so that an appliance can be switched off."""
        self._runner.resume()

    def release(self) -> None:
        """Free the robot for another run."""
        self._runner.resume()  # This may wait, so it comes before the lock that all robots share.
        with _claiming:
            if _claims.get(id(self._runner.robot)) is self:
                self._runner.resume()
                del _claims[id(self._runner.robot)]

    def status(self) -> Status:
        """Ask the robot about itself. It raises `RobotError` if the robot does not answer."""
        return self._runner.status()

    def stop(self) -> None:
        """Halt the robot between runs. It raises `RobotError` if it may still be moving."""
        self._runner.stop()

    def charge(self, dock: Node) -> Result:
        """Have the robot plug in at the dock where it stands."""
        answer = self._runner.call(CHARGE, dock)
        assert isinstance(answer, Result)
        return answer

    def begin(self, memory: Memory) -> None:
        """Before a run: believe what the robot says about its skills, its place and its hand.

        A robot that does not say where it is may have been moved since an earlier program left it,
        so it is taken to be only somewhere in that room.
        """
        scene, status = memory.scene, self._runner.status()
        if status.holding and scene.holding is None:
            raise RobotError(
                "The robot is holding something that the map does not list. "
                "Empty its hand, or name the object under the map's agent: holding."
            )
        if status.holding is False:
            memory.lose_grip()
        may_have_been_pushed = memory.is_resumed and not self._has_begun
        believed = scene.here if may_have_been_pushed else scene.agent_at
        memory.locate_robot(locate(status, scene) or believed)
        self._has_begun = True
        memory.start_from_here(lacking_skills(self._runner.robot, scene.domain))
        self._unconfirmed, self.history = None, []
        self._record_truth()

    def has_lost_grip(self, memory: Memory) -> bool:
        """Check after a run whether the hand has lost its object, and tell memory if so."""
        is_lost = self._check_grip(memory.scene) is not None
        if is_lost:
            memory.lose_grip()
        return is_lost

    def halt(self, memory: Memory) -> StopReport:
        """Stop the robot after a run that was cut short, and tell memory where that leaves it."""
        action, scene = self._unconfirmed, memory.scene
        doubt = ""
        if action and action.verb is Verb.WAIT:
            doubt = "The wait was cut short."
        elif action:
            doubt = f"{action} was cut short, and may or may not have happened."
        try:
            self._runner.stop()
            status = self._runner.status()
        except RobotError as error:
            return StopReport(doubt, fault=str(error))
        self._unconfirmed = None
        if action and status.holding and _is_hand_full_after(action, scene):
            memory.record_action(action)
        if status.holding is False:
            memory.lose_grip()
        if action and action.verb is Verb.GOTO:
            memory.locate_robot(locate(status, scene) or scene.here)
        return StopReport(doubt, is_steady=action is None or action.verb in _ON_THE_SPOT)

    def execute(self, action: Action, belief: Scene) -> Execution:
        """Have the robot do an action, and say how that went."""
        spelt = as_spelt(action, belief)
        if refusal := check(belief, action):
            return Execution(spelt, refusal)
        if action.verb is Verb.WAIT:
            self._wait(action)
            return Execution(spelt)
        if refusal := self._check_grip(belief):
            return Execution(spelt, refusal)
        is_retry = self._unconfirmed == action
        result = self._perform(action, belief)
        self._record_truth()
        if result.outcome == "stopped":
            raise self._stop_error(result)
        result = self._checked_against_hand(action, result, belief, is_retry)
        if action.verb is Verb.GOTO:
            refusal = self._after_drive(action.args[0], result, belief)
        elif not result.ok:
            refusal = skill_refusal(action, result, belief)
        if result.outcome != "failed":
            self._unconfirmed = None
        return Execution(spelt, refusal)

    def look(self, asset: Node) -> Observation | Pictures:
        """What the robot's latest `look` returned."""
        return self._view

    def _wait(self, action: Action) -> None:
        self._unconfirmed = action
        if self.timed:
            self._runner.wait(seconds_in(action.args[0]))
        self._unconfirmed = None

    def _perform(self, action: Action, belief: Scene) -> Result:
        earlier, self._unconfirmed = self._unconfirmed, action
        self._runner.domain = belief.domain
        try:
            answer = self._runner.call(skill_of(action), *skill_arguments(action, belief))
        except StoppedError:  # The skill never started.
            self._unconfirmed = earlier
            raise
        if isinstance(answer, Result):
            return answer
        if isinstance(answer, Observation):
            answer = with_site_states(answer, belief.domain)
        self._view = answer
        return Result.success()

    def _stop_error(self, result: Result) -> StoppedError:
        if self._runner.interrupted.is_set():
            return StoppedError("The run was stopped.")
        message = f"I was stopped from outside. {result.message}"
        return StoppedError(message.strip(), outside=True)

    def _checked_against_hand(
        self, action: Action, result: Result, belief: Scene, is_retry: bool
    ) -> Result:
        """Correct the result of a grasp or a release by what the hand's sensor says."""
        should_be_full = _is_hand_full_after(action, belief)
        if should_be_full and belief.holding is None:
            return self._checked_grasp(result, is_retry)
        if should_be_full is False and result.ok and self._runner.status().holding:
            return Result.failed("The hand is still full after the release.")
        return result

    def _checked_grasp(self, result: Result, is_retry: bool) -> Result:
        is_holding = self._runner.status().holding
        if result.ok and is_holding is False:
            return Result.failed("The hand is empty after the grasp.")
        if result.outcome == "failed" and is_holding:
            return Result.success()
        if result.outcome == "hand_full":
            if is_retry:  # The earlier try must have worked after all.
                return Result.success()
            raise RobotError("The robot says that it is holding something; what, is not known.")
        return result

    def _check_grip(self, belief: Scene) -> Refusal | None:
        """A refusal if the object that should be in the hand is not."""
        if belief.holding and self._runner.status().holding is False:
            return not_held(belief.holding)
        return None

    def _after_drive(self, target: str, result: Result, belief: Scene) -> Refusal | None:
        status = self._runner.status()
        if not result.ok:
            return drive_failure(result, status, target, belief)
        if failure := wrong_arrival(status, target, belief):
            return failure
        if belief.holding and status.holding is False:
            lost = not_held(belief.holding)
            return DriveFailure(lost.cause, lost.message, lost.node, at=target)
        return None

    def _record_truth(self) -> None:
        truth = self._runner.robot.truth()
        if truth is not None:
            self.history.append(truth)


def skill_of(action: Action) -> str:
    """The name of the robot's method that carries out an action."""
    return "look" if action.verb is Verb.DISCOVER else action.verb.value


def skill_arguments(action: Action, belief: Scene) -> list[object]:
    """The arguments for that method: the action's nodes and, for a drive, the route."""
    nodes = [belief[name] for name in action.args]
    if action.verb is Verb.GOTO:
        route = [belief[place] for place in route_to(action.args[0], belief)]
        return [nodes[0], route]
    if action.verb is Verb.TURN_ON:
        running_time = belief.domain.seconds(nodes[0]) or None
        return [replace(nodes[0], seconds=running_time)]
    return [*nodes]


def _is_hand_full_after(action: Action, belief: Scene) -> bool | None:
    """Whether an action leaves the hand full. It is None if the action does not use the hand."""
    gives = belief.domain.effects(action)
    if any(atom.predicate is Predicate.HOLDING for atom in gives):
        return True
    for atom in gives:
        if atom.predicate in PLACEMENTS and atom.names[0] == belief.holding:
            return False
    return None
