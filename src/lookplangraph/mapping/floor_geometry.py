"""Polygons on the floor: the outlines of rooms, and the spots from which furniture is approached.

Both the drafting of a map and its correction use these. Lengths are in metres.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import shapely

from lookplangraph.errors import InputError
from lookplangraph.mapping.occupancy import Grid
from lookplangraph.perception.depth import Mask, Points
from lookplangraph.scene.geometry import BoundingBox

NOTCH = 0.15
"""An outline runs straight past a notch that is up to twice this wide."""
SMALLEST_COURTYARD = 4.0
"""A hole in a room of fewer square metres than this is furniture."""

BASE_CLEARANCE = 0.35
"""The free space that a robot's base needs around its centre."""
STANDOFF = 0.55
"""How far from the edge of a piece of furniture a robot stands to work."""
SEARCH_RADIUS = 3.0
"""How far beyond the nearest usable spot a better one is looked for."""
MIDDLE_WEIGHT, SIDE_WEIGHT = 0.3, 0.2
"""What a spot pays for each metre from the furniture's middle, and from the preferred side."""

Outline = Sequence[tuple[float, float]]


def polygon_of(cells: Points, grid: Grid) -> shapely.Polygon:
    """Trace some cells, given as rows and columns, as one smoothed polygon with no holes."""
    corner = cells.min(axis=0)
    mask = np.zeros(cells.max(axis=0) - corner + 1, bool)
    mask[*(cells - corner).T] = True
    shape = shapely.transform(_traced(mask), lambda points: grid.metres(points + corner))
    return _without_holes(_closed(shape, NOTCH).simplify(1.5 * grid.resolution))


def cells_in(grid: Grid, polygon: shapely.Polygon) -> Points:
    """The row and column of each cell whose middle lies in a polygon."""
    corners = grid.cells(shapely.get_coordinates(polygon))
    first = corners.min(axis=0).clip(0)
    beyond_last = np.minimum(corners.max(axis=0) + 1, grid.free.shape)
    cells = np.indices(np.maximum(beyond_last - first, 0)).reshape(2, -1).T + first
    return np.asarray(cells[shapely.contains_xy(polygon, *grid.metres(cells).T)])


def corners_of(polygon: shapely.Polygon) -> list[list[float]]:
    """List a polygon's corners to the centimetre, as the `outline` of a scene file has them."""
    return [[round(x, 2), round(y, 2)] for x, y in polygon.exterior.coords[:-1]]


def joined_outline(first: Outline, second: Outline) -> list[list[float]]:
    """The outline of two rooms together, with the wall between them."""
    rooms = [shapely.make_valid(shapely.Polygon(outline)) for outline in (first, second)]
    if rooms[0].distance(rooms[1]) > 4 * NOTCH:
        raise InputError("Those rooms do not touch, so they cannot be one.")
    both = _closed(shapely.union_all(rooms), 2 * NOTCH)
    return corners_of(_without_holes(both.simplify(0.02)))


def with_obstacles(grid: Grid, boxes: Iterable[BoundingBox]) -> Grid:
    """Block the floor under furniture. A laser sees only a table's legs, and not its top."""
    free = grid.free.copy()
    for box in boxes:
        free[*cells_in(grid, box.footprint).T] = False
    return replace(grid, free=free)


def approach_pose(
    grid: Grid, cells: Points, furniture: BoundingBox, side: Points
) -> tuple[float, float, float]:
    """Choose the cell from which a robot should face some furniture, and give its x, y and yaw.

    `side` is a point on the side that is preferred, such as that from which a camera saw it.
    """
    spots, clearance = grid.metres(cells), grid.clearance[*cells.T]
    centre = np.array(furniture.centre[:2])
    to_middle = np.linalg.norm(spots - centre, axis=1)
    usable = clearance >= min(BASE_CLEARANCE, clearance.max())
    usable &= to_middle < to_middle[usable].min() + SEARCH_RADIUS
    spots, to_middle = spots[usable], to_middle[usable]
    to_edge = shapely.distance(shapely.points(spots), furniture.footprint)
    to_side = np.linalg.norm(spots - side[:2], axis=1)
    costs = np.abs(to_edge - STANDOFF) + MIDDLE_WEIGHT * to_middle + SIDE_WEIGHT * to_side
    x, y = spots[np.argmin(costs)].tolist()
    return x, y, math.atan2(centre[1] - y, centre[0] - x)


def _traced(mask: Mask) -> shapely.Geometry:
    """The shape of a mask in rows and columns, as the union of its runs along each row."""
    steps = np.diff(np.pad(mask, ((0, 0), (1, 1))).astype(np.int8))
    rows, starts = np.nonzero(steps > 0)
    _, stops = np.nonzero(steps < 0)
    return shapely.union_all(shapely.box(rows - 0.5, starts - 0.5, rows + 0.5, stops - 0.5))


def _closed(shape: shapely.Geometry, radius: float) -> shapely.Polygon:
    """Fill a shape's gaps by morphological closing, and keep its largest piece."""
    return _largest(shape.buffer(radius, join_style="mitre").buffer(-radius, join_style="mitre"))


def _without_holes(shape: shapely.Polygon) -> shapely.Polygon:
    """Fill the small holes, and slit the large ones open, as in a corridor around other rooms."""
    large = [hole for hole in shape.interiors if shapely.Polygon(hole).area > SMALLEST_COURTYARD]
    shape = shapely.Polygon(shape.exterior, large)
    while shape.interiors:
        slits = (shapely.shortest_line(hole, shape.exterior) for hole in shape.interiors)
        slit = min(slits, key=shapely.length).buffer(0.02, cap_style="square")
        shape = _largest(shape.difference(slit))
    return shape


def _largest(shape: shapely.Geometry) -> shapely.Polygon:
    return max(shapely.get_parts(shape), key=shapely.area)
