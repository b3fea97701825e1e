"""The steps of a drive, and its cost for a planner that compares thousands of destinations."""

import math
from collections.abc import Set
from itertools import pairwise

from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.floor import hop
from lookplangraph.scene.graph import Scene

METRE = 0.04
"""Costs are in actions, and a metre of travel is worth this much of one."""
DOORWAY = 3 / METRE
"""The detour, in metres, that is as bad as stopping to open a door and to shut it again."""


class Travel:
    """The lengths of `Scene.route`, without the paths. `given_up` has sites not to drive to."""

    def __init__(self, scene: Scene, given_up: Set[str] = frozenset()) -> None:
        self._scene, self.given_up = scene, given_up

    def metres(self, start: str, end: str) -> float:
        """Between two places or assets. Infinite where there is no way that the rules allow."""
        if start == end:
            return 0.0
        scene = self._scene
        here, there = scene[start], scene[end]
        first, last = here.parent or start, there.parent or end
        between = min(self._between(first, last))
        if math.isinf(between) or end in self.given_up or scene.rules.bans(Verb.GOTO, there):
            return math.inf
        if first == last:
            return hop(here, there)
        return hop(here, scene[first]) + between + hop(scene[last], there)

    def cost(self, start: str, end: str) -> float:
        """Of a drive, in actions."""
        return 0.0 if start == end else 1 + METRE * self.metres(start, end)

    def worth_opening(self, start: str, end: str) -> bool:
        """Whether the way through closed doors beats the way round them."""
        first, last = (self._scene[site].parent or site for site in (start, end))
        round_doors, through_doors = self._between(first, last)
        return through_doors < round_doors

    def _between(self, first: str, last: str) -> tuple[float, float]:
        """From one place to another by open ways alone, and by opening doors."""
        scene = self._scene
        round_doors = scene.metres_between(first, last)
        if not scene.doors:
            return round_doors, math.inf
        return round_doors, scene.metres_between(first, last, opening=True) + DOORWAY


def passage(scene: Scene, target: str, *, opening: bool = False) -> list[Action]:
    """A drive to a place or an asset, with each closed door opened and shut again behind."""
    route = scene.route(scene.agent_at, target, opening=opening)
    steps, at = [], scene.here
    closed = list(route.doors) if route else []
    for near, far in pairwise(route.places if route else ()):
        if not closed or scene[closed[0]].between not in ((near, far), (far, near)):
            continue
        door = closed.pop(0)
        if at != near:
            steps.append(act(Verb.GOTO, near))
        steps += [act(Verb.OPEN, door), act(Verb.GOTO, far)]
        if Verb.CLOSE not in scene.unable and not scene.rules.bans(Verb.CLOSE, scene[door]):
            steps.append(act(Verb.CLOSE, door))
        at = far
    return steps if steps and at == target else [*steps, act(Verb.GOTO, target)]
