"""The cost of travel, for a planner that compares thousands of destinations at once."""

import math

from lookplangraph.scene.actions import Verb
from lookplangraph.scene.floor import hop
from lookplangraph.scene.graph import Scene

METRE = 0.04
"""Costs are in actions, and a metre of travel is worth this much of one."""
DOORWAY = 3 / METRE
"""The detour, in metres, that is as bad as stopping to open a door and to shut it again."""


class Travel:
    """The lengths of `Scene.route`, without the paths."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    def metres(self, start: str, end: str) -> float:
        """Between two places or assets. Infinite where there is no way that the rules allow."""
        if start == end:
            return 0.0
        scene = self._scene
        here, there = scene[start], scene[end]
        first, last = here.parent or start, there.parent or end
        between = min(self._between(first, last))
        if math.isinf(between) or scene.rules.bans(Verb.GOTO, there):
            return math.inf
        if first == last:
            return hop(here, there)
        return hop(here, scene[first]) + between + hop(scene[last], there)

    def cost(self, start: str, end: str) -> float:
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
