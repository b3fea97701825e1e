"""The order of looks that is expected to find a thing soonest."""

import heapq
from collections.abc import Callable, Mapping

from lookplangraph.planners.goal.object_search.hiding_places import HidingPlace
from lookplangraph.scene.graph import Scene

HORIZON = 40
"""How many of the most promising spots a tour covers."""
OPENINGS = 8
"""How many first spots are tried."""

Cost = Callable[[HidingPlace | None, HidingPlace], float]
"""The cost of going on to look at a spot, from another or from where the agent is."""


def best_first_look(chances: Mapping[HidingPlace, float], cost: Cost) -> HidingPlace:
    """The spot to look at now.

    A tour always goes on to the highest chance per cost. That alone walks past doors that it must
    later come back to, so several first spots are tried and the best whole tour wins.
    """
    spots = heapq.nlargest(HORIZON, chances, key=lambda spot: chances[spot] / cost(None, spot))
    onward = {start: {spot: cost(start, spot) for spot in spots} for start in spots}
    total = sum(chances.values())

    def expected_cost(first: HidingPlace) -> float:
        expected, unfound = total * cost(None, first), total - chances[first]
        left, costs = [spot for spot in spots if spot != first], onward[first]
        while left:
            _, spot = max((chances[other] / costs[other], other) for other in left)
            left.remove(spot)
            expected += unfound * costs[spot]
            unfound, costs = unfound - chances[spot], onward[spot]
        return expected

    nearest = heapq.nsmallest(OPENINGS // 2, spots, key=lambda spot: cost(None, spot))
    return min(dict.fromkeys([*spots[: OPENINGS // 2], *nearest]), key=expected_cost)


def walking_order(scene: Scene) -> dict[str, int]:
    """A rank for each place, such that most steps from one to the next are short.

    It is the order of a depth-first traversal of the floor plan from where the robot is.
    """
    floor, rank = scene.floor, dict[str, int]()
    waiting = [*reversed(scene.places), scene.here]
    while waiting:
        place = waiting.pop()
        if place not in rank:
            rank[place] = len(rank)
            waiting += reversed(floor.neighbours(place)) if floor.connections else ()
    return rank
