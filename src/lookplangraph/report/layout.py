"""Lays out a map's rooms: to scale if all have outlines, and otherwise as boxes that never overlap.

Boxes stand at their positions if all have one and none would be too small to read. Otherwise
they fill a grid, each next to those that it connects to.
"""

import math
from dataclasses import dataclass
from itertools import combinations

import networkx as nx

from lookplangraph.report.scale_plan import ScalePlan, Shapes, drawn_at
from lookplangraph.tracing.trace import Point, TraceFloor

CELL = (150.0, 110.0)
"""The distance between the rooms of a grid, in the plan's units."""
FILL = 0.44
"""How far a room reaches towards its nearest neighbour."""
FEW_ROOMS = 9
MOST_ROOMS_ACROSS = 24


@dataclass(frozen=True)
class Plan:
    """In the units of an SVG, with y down."""

    rooms: dict[str, tuple[float, float, float, float]]
    """The centre, and half the width and height."""
    assets: dict[str, Point]
    positioned: bool
    shapes: Shapes | None = None


def lay_out(floor: TraceFloor) -> Plan:
    """Where the page draws each room and each piece of furniture."""
    if floor.places.keys() <= floor.outlines.keys():
        plan = ScalePlan(floor)
        return Plan(plan.boxes(), drawn_at(plan.assets()), True, plan.shapes())
    furniture: dict[str, dict[str, Point | None]] = {place: {} for place in floor.places}
    for asset, (place, point) in floor.assets.items():
        furniture[place][asset] = point
    true_centres = _true_centres(floor, furniture)
    if true_centres:
        rooms = {place: (*at, *_reach(at, true_centres)) for place, at in true_centres.items()}
    else:
        size = round(CELL[0] * FILL, 1), round(CELL[1] * FILL, 1)
        rooms = {place: (*at, *size) for place, at in _grid_centres(floor).items()}
    # The top of a room is for its name, which takes more of a room that is drawn small.
    middle, depth = (0.12, 0.48) if len(rooms) <= FEW_ROOMS else (0.42, 0.34)
    assets = {
        asset: (round(x + across * width * 0.68, 1), round(y + (middle + down * depth) * height, 1))
        for place, (x, y, width, height) in rooms.items()
        for asset, (across, down) in _spread(furniture[place]).items()
    }
    return Plan(rooms, assets, true_centres is not None)


def _true_centres(
    floor: TraceFloor, furniture: dict[str, dict[str, Point | None]]
) -> dict[str, Point] | None:
    """Scaled so that the nearest two rooms are a cell apart."""
    found = {}
    for place, position in floor.places.items():
        points = [position] if position else list(filter(None, furniture[place].values()))
        if not points:
            return None
        found[place] = _middle(points)
    gaps = [max(_apart(*pair)) for pair in combinations(found.values(), 2)] or [1.0]
    if min(gaps) * MOST_ROOMS_ACROSS <= max(gaps):
        return None
    scale, (left, top) = CELL[1] / min(gaps), _middle(list(found.values()))
    return {
        place: (round((x - left) * scale, 1), round((top - y) * scale, 1))
        for place, (x, y) in found.items()
    }


def _grid_centres(floor: TraceFloor) -> dict[str, Point]:
    graph: nx.Graph[str] = nx.Graph()
    graph.add_nodes_from(floor.places)
    graph.add_edges_from(floor.connections)
    columns = math.ceil(math.sqrt(len(graph) * (1.5 if len(graph) > 4 else 1)))
    rows = [min(columns, len(graph) - first) for first in range(0, len(graph), columns)]
    free = [((x - n / 2) * CELL[0], y * CELL[1]) for y, n in enumerate(rows) for x in range(n)]
    hub = max(graph, key=lambda place: len(graph[place]))
    centres: dict[str, Point] = {}
    for place in dict.fromkeys([*nx.bfs_tree(graph, hub), *graph]):
        near = [centres[other] for other in graph[place] if other in centres]
        if graph[place] and not near:
            near = [_middle(free)]
        _, cell = min((sum(math.dist(c, n) for n in near), i) for i, c in enumerate(free))
        centres[place] = free.pop(cell)
    return centres


def _reach(centre: Point, centres: dict[str, Point]) -> Point:
    """Of any two rooms, both keep to their own half of the wider gap between them."""
    width, height = CELL[0] * 1.3, CELL[1] * 1.3
    for across, down in (_apart(centre, other) for other in centres.values() if other != centre):
        if across > down:
            width = min(width, across)
        else:
            height = min(height, down)
    return round(min(width, height * 1.4) * FILL, 1), round(min(height, width) * FILL, 1)


def _spread(furniture: dict[str, Point | None]) -> dict[str, Point]:
    """Each asset's spot in its room, from -1 to 1 each way: as positioned, or else in rows."""
    points = {asset: (point[0], -point[1]) for asset, point in furniture.items() if point}
    if len(set(points.values())) < len(furniture):
        columns = math.ceil(math.sqrt(len(furniture) * (1.8 if len(furniture) > 6 else 1)))
        points = {asset: (n % columns, n // columns) for n, asset in enumerate(furniture)}
    if not points:
        return {}
    xs, ys = zip(*points.values(), strict=True)
    closer = 0.72 if len(points) <= 6 else 1.0
    return {asset: (closer * _between(x, xs), _between(y, ys)) for asset, (x, y) in points.items()}


def _between(value: float, values: tuple[float, ...]) -> float:
    low, high = min(values), max(values)
    return 2 * (value - low) / (high - low) - 1 if high > low else 0.0


def _apart(a: Point, b: Point) -> Point:
    return abs(a[0] - b[0]), abs(a[1] - b[1])


def _middle(points: list[Point]) -> Point:
    return sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)
