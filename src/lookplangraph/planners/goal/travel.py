"""The cost of a drive, and the actions of a drive that passes closed doors."""

import math
from collections.abc import Set
from itertools import pairwise

from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.floor import hop
from lookplangraph.scene.graph import Scene

METRE = 0.04
"""The planner counts costs in actions, and a metre of travel is worth this much of one."""
DOORWAY = 3 / METRE
"""The detour, in metres, that is as bad as stopping to open a door and to shut it again."""


class Travel:
    """Measures drives without working out their routes, since a plan compares thousands of them.

    A *site* is a place or an asset at which the robot can stand. `given_up` has the sites to which
    drives have kept failing.
    """

    def __init__(self, scene: Scene, given_up: Set[str] = frozenset()) -> None:
        self._scene = scene
        self.given_up = given_up

    def metres(self, start: str, end: str) -> float:
        """The distance between two sites. It is infinite if the rules allow no way."""
        if start == end:
            return 0.0
        scene = self._scene
        here, there = scene[start], scene[end]
        first_place, last_place = here.parent or start, there.parent or end
        between = min(self._between(first_place, last_place))
        if math.isinf(between) or end in self.given_up or scene.rules.bans(Verb.GOTO, there):
            return math.inf
        if first_place == last_place:
            return hop(here, there)
        return hop(here, scene[first_place]) + between + hop(scene[last_place], there)

    def cost(self, start: str, end: str) -> float:
        """The cost, in actions, of a drive between two sites."""
        if start == end:
            return 0.0
        return 1 + METRE * self.metres(start, end)

    def is_worth_opening_doors(self, start: str, end: str) -> bool:
        """Whether the way through closed doors is better than the way round them."""
        scene = self._scene
        if not scene.doors:
            return False
        around, through = self._between(scene[start].parent or start, scene[end].parent or end)
        return through < around

    def _between(self, first_place: str, last_place: str) -> tuple[float, float]:
        """The distances from one place to another by open ways alone, and by opening doors."""
        scene = self._scene
        around = scene.metres_between(first_place, last_place)
        if not scene.doors:
            return around, math.inf
        return around, scene.metres_between(first_place, last_place, opening=True) + DOORWAY


def passage(scene: Scene, target: str, *, opening: bool = False) -> list[Action]:
    """The actions of a drive to a site.

    With `opening`, the route may pass closed doors. Each is opened, and shut behind the robot.
    """
    route = scene.route(scene.agent_at, target, opening=opening)
    if route is None:
        return [act(Verb.GOTO, target)]
    actions, place = [], scene.here
    closed_doors = list(route.doors)
    for near, far in pairwise(route.places):
        if not closed_doors or scene[closed_doors[0]].between not in ((near, far), (far, near)):
            continue
        door = closed_doors.pop(0)
        if place != near:
            actions.append(act(Verb.GOTO, near))
        actions += [act(Verb.OPEN, door), act(Verb.GOTO, far)]
        if Verb.CLOSE not in scene.unable and not scene.rules.bans(Verb.CLOSE, scene[door]):
            actions.append(act(Verb.CLOSE, door))
        place = far
    if not actions or place != target:
        actions.append(act(Verb.GOTO, target))
    return actions
