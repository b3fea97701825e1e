"""Works out where a page draws each room and each piece of furniture of a map.

If every room has an outline, `scale_plan.py` draws them to scale. Otherwise rooms are boxes that
never overlap. The boxes stand at their positions if all have one and none would be too small to
read. Failing that they fill a grid, each next to those that it connects to.
"""

import math
from dataclasses import dataclass
from itertools import combinations

import networkx as nx

from lookplangraph.report.scale_plan import PlanShapes, ScalePlan
from lookplangraph.tracing.trace import Point, TraceFloor

CELL = (150.0, 110.0)
"""The distance between the rooms of a grid, in the plan's units."""
FILL = 0.44
"""How far a room reaches towards its nearest neighbour."""
FEW_ROOMS = 9
"""With more rooms than this, each is drawn small and its name takes up more of it."""
MOST_ROOMS_ACROSS = 24
"""True positions are given up if they would make the plan more rooms wide than this."""


@dataclass(frozen=True)
class FloorLayout:
    """The positions of a floor's rooms and furniture, in the units of an SVG, with y down."""

    rooms: dict[str, tuple[float, float, float, float]]
    """Each room's centre, and half its width and height."""
    assets: dict[str, Point]
    positioned: bool
    """Whether the rooms are where the map says, and not in a grid."""
    shapes: PlanShapes | None = None


def lay_out(floor: TraceFloor) -> FloorLayout:
    """Lay a floor out, in the most faithful way that its map allows."""
    if floor.places.keys() <= floor.outlines.keys():
        plan = ScalePlan(floor)
        return FloorLayout(plan.boxes(), plan.assets(), True, plan.shapes())
    furniture: dict[str, dict[str, Point | None]] = {place: {} for place in floor.places}
    for asset, (place, point) in floor.assets.items():
        furniture[place][asset] = point
    true_centres = _true_centres(floor, furniture)
    if true_centres:
        rooms = {place: (*at, *_half_size(at, true_centres)) for place, at in true_centres.items()}
    else:
        size = round(CELL[0] * FILL, 1), round(CELL[1] * FILL, 1)
        rooms = {place: (*at, *size) for place, at in _grid_centres(floor).items()}
    # The top of a room is for its name, which takes more of a room that is drawn small.
    middle, depth = (0.12, 0.48) if len(rooms) <= FEW_ROOMS else (0.42, 0.34)
    assets = {}
    for place, (x, y, width, height) in rooms.items():
        for asset, (across, down) in _furniture_spots(furniture[place]).items():
            asset_x = x + across * width * 0.68
            asset_y = y + (middle + down * depth) * height
            assets[asset] = round(asset_x, 1), round(asset_y, 1)
    return FloorLayout(rooms, assets, true_centres is not None)


def _true_centres(
    floor: TraceFloor, furniture: dict[str, dict[str, Point | None]]
) -> dict[str, Point] | None:
    """Scale the rooms' positions so that the nearest two are a cell apart, if they are usable."""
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
    """Fill a grid greedily, breadth first from the best-connected room.

    Each room takes the free cell that is nearest to its neighbours that are already placed.
    """
    graph: nx.Graph[str] = nx.Graph()
    graph.add_nodes_from(floor.places)
    graph.add_edges_from(floor.connections)
    free = _grid_cells(len(graph))
    hub = max(graph, key=lambda place: len(graph[place]))
    centres: dict[str, Point] = {}
    for place in dict.fromkeys([*nx.bfs_tree(graph, hub), *graph]):
        near = [centres[other] for other in graph[place] if other in centres]
        if graph[place] and not near:
            near = [_middle(free)]
        distances = [sum(math.dist(cell, other) for other in near) for cell in free]
        centres[place] = free.pop(distances.index(min(distances)))
    return centres


def _grid_cells(count: int) -> list[Point]:
    """List the centres of so many cells, in centred rows that suit a wide screen."""
    aspect = 1.5 if count > 4 else 1
    columns = math.ceil(math.sqrt(count * aspect))
    cells = []
    for row, first in enumerate(range(0, count, columns)):
        length = min(columns, count - first)
        cells += [((column - length / 2) * CELL[0], row * CELL[1]) for column in range(length)]
    return cells


def _half_size(centre: Point, centres: dict[str, Point]) -> Point:
    """Size a room so that it overlaps no other: each keeps to its half of their wider gap."""
    width, height = CELL[0] * 1.3, CELL[1] * 1.3
    for other in centres.values():
        if other == centre:
            continue
        across, down = _apart(centre, other)
        if across > down:
            width = min(width, across)
        else:
            height = min(height, down)
    return round(min(width, height * 1.4) * FILL, 1), round(min(height, width) * FILL, 1)


def _furniture_spots(furniture: dict[str, Point | None]) -> dict[str, Point]:
    """Place a room's assets from -1 to 1 each way: by their positions, or else in rows."""
    points = {asset: (point[0], -point[1]) for asset, point in furniture.items() if point}
    if len(set(points.values())) < len(furniture):
        columns = math.ceil(math.sqrt(len(furniture) * (1.8 if len(furniture) > 6 else 1)))
        points = {asset: (n % columns, n // columns) for n, asset in enumerate(furniture)}
    if not points:
        return {}
    xs, ys = zip(*points.values(), strict=True)
    closer = 0.72 if len(points) <= 6 else 1.0
    return {
        asset: (closer * _normalised(x, xs), _normalised(y, ys)) for asset, (x, y) in points.items()
    }


def _normalised(value: float, values: tuple[float, ...]) -> float:
    """Rescale a value so that the least of `values` is -1 and the greatest is 1."""
    low, high = min(values), max(values)
    return 2 * (value - low) / (high - low) - 1 if high > low else 0.0


def _apart(a: Point, b: Point) -> Point:
    return abs(a[0] - b[0]), abs(a[1] - b[1])


def _middle(points: list[Point]) -> Point:
    return sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)
