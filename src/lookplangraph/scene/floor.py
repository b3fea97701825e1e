"""How places connect, and the shortest routes between them, by Dijkstra's algorithm."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations, pairwise

import networkx as nx

from lookplangraph.scene.node import Node

HOP_BETWEEN_PLACES = 5.0
HOP_WITHIN_PLACE = 2.0
"""Metres counted for a hop whose ends do not both have a position."""

Way = tuple[str, str]
"""Two places that connect, in alphabetical order."""
_Tree = tuple[dict[str, list[str]], dict[str, float]]
"""For each place, those that come before it on a shortest path, and that path's length."""


@dataclass(frozen=True)
class Route:
    """A path through the building, with its length in metres."""

    places: tuple[str, ...]
    """The places passed through, from the first to the last."""
    length: float
    doors: tuple[str, ...] = ()
    """The closed doors that must be opened along it, in order."""


def way(a: str, b: str) -> Way:
    """The `Way` between two places, which is the same in both directions."""
    return (a, b) if a < b else (b, a)


def hop(start: Node, end: Node) -> float:
    """The floor distance between two nodes with no other place between them."""
    if start.id == end.id:
        return 0.0
    if start.position and end.position:
        return math.dist(start.position[:2], end.position[:2])
    return HOP_WITHIN_PLACE if start.parent or end.parent else HOP_BETWEEN_PLACES


class FloorPlan:
    """The graph of places. With no connections given, every place connects to every other.

    A plan never changes, so that it can cache its shortest paths. `without` and `with_way` make new
    ones.
    """

    def __init__(self, places: Iterable[Node], connections: Iterable[tuple[str, str]]) -> None:
        self._places = {place.id: place for place in places}
        self.connections = tuple(dict.fromkeys(way(*ends) for ends in connections))
        """The ways that can be taken."""
        self.blocked: frozenset[Way] = frozenset()
        """The ways that could once be taken, and have since been found blocked."""
        self._open_plan = not self.connections
        self._graph: nx.Graph[str] = nx.Graph()
        self._graph.add_nodes_from(self._places)
        self._shortest_hop = dict.fromkeys(self._places, math.inf)
        for a, b in self.connections:
            metres = hop(self._places[a], self._places[b])
            self._graph.add_edge(a, b, weight=metres)
            for end in a, b:
                self._shortest_hop[end] = min(self._shortest_hop[end], metres)
        self._trees: dict[tuple[str, frozenset[str], frozenset[Way]], _Tree] = {}

    def neighbours(self, place: str) -> list[str]:
        """The places that one can go straight to from a place."""
        adjacent = self._places if self._open_plan else self._graph[place]
        return [other for other in adjacent if other != place]

    def connects(self, a: str, b: str) -> bool:
        """Whether one can go straight from one place to another."""
        if self._open_plan:
            return a in self._places and b in self._places
        return self._graph.has_edge(a, b)

    def reachable(self, place: str) -> set[str]:
        """Every place that some route leads to from a place, whatever its doors."""
        if self._open_plan:
            return set(self._places)
        return set(nx.node_connected_component(self._graph, place))

    def without(self, a: str, b: str) -> "FloorPlan":
        """A copy of this plan with the way between two places blocked."""
        ways = combinations(self._places, 2) if self._open_plan else self.connections
        plan = FloorPlan(self._places.values(), [ends for ends in ways if set(ends) != {a, b}])
        plan._open_plan = False
        plan.blocked = self.blocked | {way(a, b)} if self.connects(a, b) else self.blocked
        return plan

    def with_way(self, a: str, b: str) -> "FloorPlan":
        """A copy of this plan with a way between two places, be it new or open again."""
        if self.connects(a, b):
            return self
        plan = FloorPlan(self._places.values(), [*self.connections, (a, b)])
        plan.blocked = self.blocked - {way(a, b)}
        return plan

    def route(
        self,
        start: Node,
        end: Node,
        avoid: frozenset[str] = frozenset(),
        barred: frozenset[Way] = frozenset(),
    ) -> Route | None:
        """The shortest route from one place or asset to another; none if there is no route.

        It takes no `barred` way, and enters no place in `avoid`, though it may start in one.
        """
        first, last = start.parent or start.id, end.parent or end.id
        if last in avoid:
            return None
        if first == last:
            return Route((first,), hop(start, end))
        path: list[str] | None = [first, last]
        if not (self._open_plan or self._is_next_door(first, last, barred)):
            path = self._path(first, last, avoid, barred)
        if path is None:
            return None
        return Route(tuple(path), self.length(start, path, end))

    def length(self, start: Node, places: Iterable[str], end: Node) -> float:
        """The metres from one node to another, through the middle of each of some places."""
        stops = [start, *(self._places[place] for place in places), end]
        return sum(hop(a, b) for a, b in pairwise(stops))

    def distance(
        self, first: str, last: str, avoid: frozenset[str], barred: frozenset[Way]
    ) -> float:
        """The metres of the shortest route between two places; infinite if there is none."""
        if self._open_plan or self._is_next_door(first, last, barred):
            return hop(self._places[first], self._places[last])
        _, lengths = self._tree(first, avoid, barred)
        return lengths.get(last, math.inf)

    def _is_next_door(self, first: str, last: str, barred: frozenset[Way]) -> bool:
        """Whether a direct way is open, and shorter than any two hops that a detour would take.

        This spares a tour of the building one run of Dijkstra's algorithm for every room.
        """
        if not self._graph.has_edge(first, last) or way(first, last) in barred:
            return False
        direct = hop(self._places[first], self._places[last])
        return direct < self._shortest_hop[first] + self._shortest_hop[last]

    def _tree(self, first: str, avoid: frozenset[str], barred: frozenset[Way]) -> _Tree:
        """The shortest paths from a place to all others, which are found once and cached."""
        key = first, avoid, barred
        if key not in self._trees:
            graph = self._graph
            if avoid or barred:
                graph = nx.restricted_view(graph, avoid - {first}, barred)
            self._trees[key] = nx.dijkstra_predecessor_and_distance(graph, first)
        return self._trees[key]

    def _path(
        self, first: str, last: str, avoid: frozenset[str], barred: frozenset[Way]
    ) -> list[str] | None:
        previous, _ = self._tree(first, avoid, barred)
        if last not in previous:
            return None
        path = [last]
        while path[-1] != first:
            path.append(previous[path[-1]][0])
        return path[::-1]
