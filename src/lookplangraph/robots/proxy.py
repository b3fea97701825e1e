"""Robots that are somewhere else, and how to call a skill on a robot of either sort."""

import time
from abc import abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any

from lookplangraph.robots.base import CHARGE, SKILLS, Result, Robot
from lookplangraph.scene.domain import Domain
from lookplangraph.scene.node import Node


class ProxyRobot(Robot):
    """Passes each skill on by its name, so a site's skills need no method of their own."""

    @abstractmethod
    def offers(self, skill: str) -> bool: ...

    @abstractmethod
    def perform(self, skill: str, *nodes: Node) -> Result: ...

    def clock(self) -> float:
        """The seconds by which a `wait` is timed."""
        return time.monotonic()

    def pick_up(self, item: Node) -> Result:
        return self.perform("pick_up", item)

    def put_on(self, item: Node, target: Node) -> Result:
        return self.perform("put_on", item, target)

    def put_inside(self, item: Node, target: Node) -> Result:
        return self.perform("put_inside", item, target)

    def open(self, target: Node) -> Result:
        return self.perform("open", target)

    def close(self, target: Node) -> Result:
        return self.perform("close", target)

    def turn_on(self, target: Node) -> Result:
        return self.perform("turn_on", target)

    def turn_off(self, target: Node) -> Result:
        return self.perform("turn_off", target)

    def hand_over(self, item: Node, person: Node) -> Result:
        return self.perform("hand_over", item, person)

    def charge(self, dock: Node) -> Result:
        return self.perform(CHARGE, dock)


def has_skill(robot: Robot, skill: str) -> bool:
    """Whether a robot defines or offers a skill, and does not just inherit `unable`."""
    if skill in Robot.__abstractmethods__:
        return True
    if isinstance(robot, ProxyRobot):
        return robot.offers(skill)
    method = getattr(robot, skill, None)
    is_inherited = getattr(method, "__func__", method) is vars(Robot).get(skill)
    return callable(method) and not is_inherited


def lacking_skills(robot: Robot, domain: Domain) -> frozenset[str]:
    """Those of a site's skills that a plan for this robot must do without."""
    return frozenset(skill for skill in domain.skills if not has_skill(robot, skill))


def method_for(robot: Robot, skill: str) -> Callable[..., Any]:
    """The function that carries out a skill, or that answers `unable`."""
    if isinstance(robot, ProxyRobot) and skill not in SKILLS:
        return partial(robot.perform, skill)
    lacking = Result.unmet("unable", f"This robot has no skill {skill}.")
    return getattr(robot, skill, lambda *nodes: lacking)
