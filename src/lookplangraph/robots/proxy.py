"""The base of robots whose skills run in another process, and how to find any robot's skills."""

import time
from abc import abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any

from lookplangraph.robots.base import CHARGE, SKILLS, Result, Robot
from lookplangraph.scene.domain import Domain
from lookplangraph.scene.node import Node


class ProxyRobot(Robot):
    """Stands for a robot in another process, such as one behind HTTP or ROS 2.

    It passes each skill on by name to `perform`, so a site's own skills need no methods.
    """

    skill_time_limit: float | None = None
    """The seconds that the current skill is allowed, if a `SkillRunner` has started it."""

    @abstractmethod
    def offers(self, skill: str) -> bool:
        """Whether the other process can carry out a skill."""

    @abstractmethod
    def perform(self, skill: str, *nodes: Node) -> Result:
        """Have the other process carry out any skill but `goto` and `look`."""

    def clock(self) -> float:
        """The robot's time in seconds, by which a wait is timed. A simulator's may run fast."""
        return time.monotonic()

    def pick_up(self, item: Node) -> Result:
        """Pass `pick_up` on to the other process."""
        return self.perform("pick_up", item)

    def put_on(self, item: Node, target: Node) -> Result:
        """Pass `put_on` on to the other process."""
        return self.perform("put_on", item, target)

    def put_inside(self, item: Node, target: Node) -> Result:
        """Pass `put_inside` on to the other process."""
        return self.perform("put_inside", item, target)

    def open(self, target: Node) -> Result:
        """Pass `open` on to the other process."""
        return self.perform("open", target)

    def close(self, target: Node) -> Result:
        """Pass `close` on to the other process."""
        return self.perform("close", target)

    def turn_on(self, target: Node) -> Result:
        """Pass `turn_on` on to the other process."""
        return self.perform("turn_on", target)

    def turn_off(self, target: Node) -> Result:
        """Pass `turn_off` on to the other process."""
        return self.perform("turn_off", target)

    def hand_over(self, item: Node, person: Node) -> Result:
        """Pass `hand_over` on to the other process."""
        return self.perform("hand_over", item, person)

    def charge(self, dock: Node) -> Result:
        """Pass `charge` on to the other process."""
        return self.perform(CHARGE, dock)


def has_skill(robot: Robot, skill: str) -> bool:
    """Whether a robot defines or offers a skill, and has not just inherited the refusal."""
    if skill in Robot.__abstractmethods__:
        return True
    if isinstance(robot, ProxyRobot):
        return robot.offers(skill)
    method = getattr(robot, skill, None)
    is_inherited = getattr(method, "__func__", method) is vars(Robot).get(skill)
    return callable(method) and not is_inherited


def lacking_skills(robot: Robot, domain: Domain) -> frozenset[str]:
    """The skills of a site that this robot lacks, which a plan must do without."""
    return frozenset(skill for skill in domain.skills if not has_skill(robot, skill))


def method_for(robot: Robot, skill: str) -> Callable[..., Any]:
    """The function that carries out a skill. For one that the robot lacks, it answers `unable`."""
    if isinstance(robot, ProxyRobot) and skill not in SKILLS:
        return partial(robot.perform, skill)
    lacking = Result.unmet("unable", f"This robot has no skill {skill}.")
    return getattr(robot, skill, lambda *nodes: lacking)
