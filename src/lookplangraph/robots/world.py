"""A robot as the agent's environment: actions become skills, and results become refusals."""

import threading
from dataclasses import replace
from typing import NamedTuple

from lookplangraph.environments.base import Execution, Pictures, StoppedError
from lookplangraph.memory import Memory
from lookplangraph.memory.from_actions import DriveFailure
from lookplangraph.robots.base import CHARGE, Result, Robot, RobotError, Status
from lookplangraph.robots.interpretation import (
    located,
    not_held,
    refusal_of,
    route_to,
    stranded,
    strayed,
)
from lookplangraph.robots.proxy import lacking_skills
from lookplangraph.robots.skill_runner import SkillRunner
from lookplangraph.robots.validation import in_domain
from lookplangraph.scene.actions import Action, Verb, seconds_in
from lookplangraph.scene.formulas.tree import PLACEMENTS, Predicate
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Node
from lookplangraph.scene.observation import Observation
from lookplangraph.scene.simulator import Refusal, check

_claims: dict[int, "RobotWorld"] = {}
"""For the `id` of each robot that has a run, the world through which it has it."""
_claiming = threading.Lock()
_ON_THE_SPOT = (Verb.WAIT, Verb.DISCOVER, Verb.TURN_ON, Verb.TURN_OFF)


class StopReport(NamedTuple):
    """How things stand once a robot has been told to stop."""

    doubt: str
    """What is not certain, in words."""
    fault: str | None = None
    """Why the robot cannot be trusted to have stopped. It must then get no other command."""
    is_steady: bool = False
    """Whether no drive, grasp or door was cut short, so that it can still work a switch."""


class RobotWorld:
    """Drives a robot. `timeout` replaces the robot's own limit on a skill, in seconds."""

    def __init__(self, robot: Robot, *, timeout: float | None = None) -> None:
        self._driver = SkillRunner(robot, timeout)
        self.history: list[Scene] = []
        """A simulated robot's true scenes during the last run; none for a real robot."""
        self._view: Observation | Pictures = Pictures()
        self._has_begun = False
        self._doubtful: Action | None = None
        """An action that was started and has not been heard to succeed or to be refused."""

    @property
    def timed(self) -> bool:
        """Whether the agent must wait while an appliance runs."""
        return not self._driver.robot.runs_whole_cycle

    def claim(self) -> None:
        """Reserve the robot for one run, until `release`."""
        with _claiming:
            if id(self._driver.robot) in _claims:
                raise RobotError("The robot already has a run. Cancel that, or wait for its end.")
            _claims[id(self._driver.robot)] = self

    def interrupt(self) -> None:
        """From any thread, and at once: stop the robot, and start no further skill in this run."""
        with _claiming:
            if _claims.get(id(self._driver.robot)) is self:
                self._driver.interrupt()

    def resume(self) -> None:
        """Allow a skill again after `interrupt`, so that an appliance can be switched off."""
        self._driver.resume()

    def release(self) -> None:
        """Free the robot for another run."""
        self._driver.resume()  # This may wait, so it comes before the lock that all robots share.
        with _claiming:
            if _claims.get(id(self._driver.robot)) is self:
                self._driver.resume()
                del _claims[id(self._driver.robot)]

    def status(self) -> Status:
        """What the robot says of itself. It raises `RobotError` if the robot does not answer."""
        return self._driver.status()

    def stop(self) -> None:
        """Halt the robot between runs. It raises `RobotError` if it may still be moving."""
        self._driver.stop()

    def charge(self, dock: Node) -> Result:
        """Have the robot plug in at the dock where it stands."""
        answer = self._driver.call(CHARGE, dock)
        assert isinstance(answer, Result)
        return answer

    def begin(self, memory: Memory) -> None:
        """Before a run: believe what the robot says about its skills, its place and its hand.

        A robot that does not say where it is may have been moved since an earlier program left it,
        so it is taken to be only somewhere in that room.
        """
        scene, status = memory.scene, self._driver.status()
        if status.holding and scene.holding is None:
            raise RobotError(
                "The robot is holding something that the map does not list. "
                "Empty its hand, or name the object under the map's agent: holding."
            )
        if status.holding is False:
            memory.lose_grip()
        may_have_been_pushed = memory.is_resumed and not self._has_begun
        believed = scene.here if may_have_been_pushed else scene.agent_at
        memory.locate_robot(located(status, scene) or believed)
        self._has_begun = True
        memory.start_from_here(lacking_skills(self._driver.robot, scene.domain))
        self._doubtful, self.history = None, []
        self._record_truth()

    def has_lost_grip(self, memory: Memory) -> bool:
        """After a run: whether the hand has lost its object since it was last asked."""
        is_lost = self._dropped(memory.scene) is not None
        if is_lost:
            memory.lose_grip()
        return is_lost

    def halt(self, memory: Memory) -> StopReport:
        """After a run that was cut short: stop the robot, and take in where that leaves it."""
        action, scene, doubt = self._doubtful, memory.scene, ""
        if action and action.verb is Verb.WAIT:
            doubt = "The wait was cut short."
        elif action:
            doubt = f"{action} was cut short, and may or may not have happened."
        try:
            self._driver.stop()
            status = self._driver.status()
        except RobotError as error:
            return StopReport(doubt, fault=str(error))
        self._doubtful = None
        if action and status.holding and _hand_after(action, scene):
            memory.record(action)
        if status.holding is False:
            memory.lose_grip()
        if action and action.verb is Verb.GOTO:
            memory.locate_robot(located(status, scene) or scene.here)
        return StopReport(doubt, is_steady=action is None or action.verb in _ON_THE_SPOT)

    def execute(self, action: Action, belief: Scene) -> Execution:
        """Have the robot do an action, and say how that went."""
        spelt = _spelt(action, belief)
        if refusal := check(belief, action):
            return Execution(spelt, refusal)
        if action.verb is Verb.WAIT:
            self._wait(action)
            return Execution(spelt)
        if refusal := self._dropped(belief):
            return Execution(spelt, refusal)
        is_retry = self._doubtful == action
        result = self._perform(action, belief)
        self._record_truth()
        if result.outcome == "stopped":
            raise self._stopped(result)
        result = self._verified(action, result, belief, is_retry)
        if action.verb is Verb.GOTO:
            refusal = self._after_drive(action.args[0], result, belief)
        elif not result.ok:
            refusal = refusal_of(action, result, belief)
        if result.outcome != "failed":
            self._doubtful = None
        return Execution(spelt, refusal)

    def look(self, asset: Node) -> Observation | Pictures:
        """What the robot's latest `look` returned."""
        return self._view

    def _wait(self, action: Action) -> None:
        self._doubtful = action
        if self.timed:
            self._driver.wait(seconds_in(action.args[0]))
        self._doubtful = None

    def _perform(self, action: Action, belief: Scene) -> Result:
        earlier, self._doubtful = self._doubtful, action
        self._driver.domain = belief.domain
        try:
            answer = self._driver.call(skill_of(action), *skill_arguments(action, belief))
        except StoppedError:  # The skill never started.
            self._doubtful = earlier
            raise
        if isinstance(answer, Result):
            return answer
        self._view = answer if isinstance(answer, Pictures) else in_domain(answer, belief.domain)
        return Result.success()

    def _stopped(self, result: Result) -> StoppedError:
        if self._driver.interrupted.is_set():
            return StoppedError("The run was stopped.")
        message = f"The robot was stopped from outside. {result.message}"
        return StoppedError(message.strip(), outside=True)

    def _verified(self, action: Action, result: Result, belief: Scene, is_retry: bool) -> Result:
        """The hand has the last word on a grasp or a release."""
        grasps = _hand_after(action, belief)
        if grasps and belief.holding is None:
            holding, hand_full = self._driver.status().holding, result.outcome == "hand_full"
            if result.ok and holding is False:
                return Result.failed("The hand is empty after the grasp.")
            if (holding and result.outcome == "failed") or (is_retry and hand_full):
                return Result.success()
            if hand_full:
                raise RobotError("The robot says that it is holding something; what, is not known.")
        elif grasps is False and result.ok and self._driver.status().holding:
            return Result.failed("The hand is still full after the release.")
        return result

    def _dropped(self, belief: Scene) -> Refusal | None:
        if belief.holding and self._driver.status().holding is False:
            return not_held(belief.holding)
        return None

    def _after_drive(self, target: str, result: Result, belief: Scene) -> Refusal | None:
        status = self._driver.status()
        if not result.ok:
            return stranded(result, status, target, belief)
        if astray := strayed(status, target, belief):
            return astray
        if belief.holding and status.holding is False:
            lost = not_held(belief.holding)
            return DriveFailure(lost.cause, lost.message, lost.node, at=target)
        return None

    def _record_truth(self) -> None:
        truth = self._driver.robot.truth()
        if truth is not None:
            self.history.append(truth)


def skill_of(action: Action) -> str:
    return "look" if action.verb is Verb.DISCOVER else action.verb.value


def skill_arguments(action: Action, belief: Scene) -> list[object]:
    nodes = [belief[name] for name in action.args]
    if action.verb is Verb.GOTO:
        return [nodes[0], [belief[place] for place in route_to(action.args[0], belief)]]
    if action.verb is Verb.TURN_ON:
        return [replace(nodes[0], seconds=belief.domain.seconds(nodes[0]) or None)]
    return [*nodes]


def _spelt(action: Action, belief: Scene) -> Action:
    names = (belief[name].name if name in action.nodes else name for name in action.args)
    return Action(action.verb, tuple(names))


def _hand_after(action: Action, belief: Scene) -> bool | None:
    """Whether an action leaves the hand full; nothing if it does not touch the hand."""
    gives = belief.domain.effects(action)
    if any(atom.predicate is Predicate.HOLDING for atom in gives):
        return True
    lets_go = any(a.predicate in PLACEMENTS and a.names[0] == belief.holding for a in gives)
    return False if lets_go else None
