"""How places connect, and what it costs to travel."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations, pairwise

import networkx as nx

from lookplangraph.scene.node import Node

HOP_BETWEEN_PLACES = 5.0
HOP_WITHIN_PLACE = 2.0
"""Metres counted for a hop whose ends do not both have a position."""


@dataclass(frozen=True)
class Route:
    places: tuple[str, ...]
    """The places passed through, from the first to the last."""
    length: float


def hop(start: Node, end: Node) -> float:
    """The floor distance between two nodes with no other place between them."""
    if start.id == end.id:
        return 0.0
    if start.position and end.position:
        return math.dist(start.position[:2], end.position[:2])
    return HOP_WITHIN_PLACE if start.parent or end.parent else HOP_BETWEEN_PLACES


class FloorPlan:
    """The graph of places. With no connections given, every place connects to every other."""

    def __init__(self, places: Iterable[Node], connections: Iterable[tuple[str, str]]) -> None:
        self._places = {place.id: place for place in places}
        self.connections = tuple(dict.fromkeys((min(c), max(c)) for c in connections))
        self._open_plan = not self.connections
        self._graph: nx.Graph[str] = nx.Graph()
        self._graph.add_nodes_from(self._places)
        for a, b in self.connections:
            self._graph.add_edge(a, b, weight=hop(self._places[a], self._places[b]))
        self._trees: dict[tuple[str, frozenset[str]], dict[str, list[str]]] = {}

    def neighbours(self, place: str) -> list[str]:
        return [p for p in (self._places if self._open_plan else self._graph[place]) if p != place]

    def reachable(self, place: str) -> set[str]:
        if self._open_plan:
            return set(self._places)
        return set(nx.node_connected_component(self._graph, place))

    def without(self, a: str, b: str) -> "FloorPlan":
        """This plan with the way between two places blocked."""
        ways = combinations(self._places, 2) if self._open_plan else self.connections
        plan = FloorPlan(self._places.values(), [way for way in ways if set(way) != {a, b}])
        plan._open_plan = False
        return plan

    def route(self, start: Node, end: Node, avoid: frozenset[str] = frozenset()) -> Route | None:
        """The shortest way that enters no avoided place. One may always leave such a place."""
        first, last = start.parent or start.id, end.parent or end.id
        if last in avoid:
            return None
        if first == last:
            return Route((first,), hop(start, end))
        path = [first, last] if self._open_plan else self._path(first, last, avoid)
        if path is None:
            return None
        stops = [start, *(self._places[place] for place in path), end]
        return Route(tuple(path), sum(hop(a, b) for a, b in pairwise(stops)))

    def _path(self, first: str, last: str, avoid: frozenset[str]) -> list[str] | None:
        if (first, avoid) not in self._trees:
            graph = nx.restricted_view(self._graph, avoid - {first}, []) if avoid else self._graph
            self._trees[first, avoid] = nx.dijkstra_predecessor_and_distance(graph, first)[0]
        previous = self._trees[first, avoid]
        if last not in previous:
            return None
        path = [last]
        while path[-1] != first:
            path.append(previous[path[-1]][0])
        return path[::-1]
