"""Puts hiding places in the order that is expected to find a thing soonest.

That is the travelling repairman problem, with a chance on each stop. It is solved greedily.
"""

import heapq
from collections.abc import Iterable, Mapping

from lookplangraph.planners.goal.affordances import Affordances
from lookplangraph.planners.goal.object_search.hiding_places import HidingPlace
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Relation

LOOK, OPENING = 5.0, 3.0
"""What a look, and working a door for it, cost in metres of travel."""
HORIZON = 40
"""How many of the most promising places the choice of the next look takes into account."""
FIRST_LOOKS_TRIED = 4
"""So many of the most promising places, and as many of the nearest, are tried as the next look."""


class LookOrder:
    """Chooses among hiding places, given the chance that a look at each finds what is sought."""

    def __init__(
        self, scene: Scene, affordances: Affordances, chances: Mapping[HidingPlace, float]
    ) -> None:
        self._scene = scene
        self._metres = affordances.travel.metres
        self._chances = chances
        self._sites = {place: affordances.site(place.node_id) for place in chances}

    def nearest(self) -> HidingPlace:
        """The place that is the shortest drive away, however likely it is."""
        here = self._scene.agent_at
        return min(self._sites, key=lambda place: self._metres(here, self._sites[place]))

    def best_next(self) -> HidingPlace:
        """The place that starts the tour with the least expected cost.

        A tour always goes on to the highest chance per cost. That alone drives past doors that it
        must later come back to, so several first places are tried and the best whole tour wins.
        """
        chances, here = self._chances, self._scene.agent_at
        places = self.most_promising(HORIZON)
        costs_from: dict[HidingPlace, dict[HidingPlace, float]] = {}
        for start in places:
            costs_from[start] = {end: self._cost(self._sites[start], end) for end in places}
        total_chance = sum(chances.values())

        def expected_cost(first: HidingPlace) -> float:
            expected = total_chance * self._cost(here, first)
            unfound = total_chance - chances[first]
            left = [place for place in places if place != first]
            costs = costs_from[first]
            while left:
                _, following = max((chances[place] / costs[place], place) for place in left)
                left.remove(following)
                expected += unfound * costs[following]
                unfound -= chances[following]
                costs = costs_from[following]
            return expected

        nearest = heapq.nsmallest(FIRST_LOOKS_TRIED, places, key=lambda end: self._cost(here, end))
        return min(dict.fromkeys([*places[:FIRST_LOOKS_TRIED], *nearest]), key=expected_cost)

    def most_promising(self, count: int) -> list[HidingPlace]:
        """The places with the highest chance for what it costs to go and look from here."""

        def promise(place: HidingPlace) -> float:
            return self._chances[place] / self._cost(self._scene.agent_at, place)

        return heapq.nlargest(count, self._chances, key=promise)

    def room_by_room(self, places: Iterable[HidingPlace], count: int) -> list[HidingPlace]:
        """The first so many of some places, on a drive through the building from here."""
        scene = self._scene
        rank = _depth_first_ranks(scene)

        def position(place: HidingPlace) -> tuple[int, str]:
            room = scene.place_of(place.node_id) or scene.here
            return rank[room], scene.site(place.node_id) or ""

        return heapq.nsmallest(count, places, key=position)

    def _cost(self, start: str, place: HidingPlace) -> float:
        """The cost, in metres, of driving from a site to a hiding place and looking there."""
        must_open = place.side is Relation.INSIDE and self._scene[place.node_id].closed
        return self._metres(start, self._sites[place]) + LOOK + OPENING * must_open


def _depth_first_ranks(scene: Scene) -> dict[str, int]:
    """Number the rooms depth first from where the robot is, so that most steps are short."""
    rank: dict[str, int] = {}
    stack = [*reversed(scene.places), scene.here]
    while stack:
        room = stack.pop()
        if room not in rank:
            rank[room] = len(rank)
            if scene.floor.connections:
                stack += reversed(scene.floor.neighbours(room))
    return rank
