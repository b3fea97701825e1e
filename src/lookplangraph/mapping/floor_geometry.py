"""The outlines of rooms. Lengths are in metres."""

from collections.abc import Sequence

import numpy as np
import shapely

from lookplangraph.errors import InputError
from lookplangraph.mapping.occupancy import Grid
from lookplangraph.perception.depth import Mask, Points

NOTCH = 0.15
"""An outline runs straight past a notch that is up to twice this wide."""
SMALLEST_COURT = 4.0
"""Square metres. A smaller hole in a room is furniture."""

Outline = Sequence[tuple[float, float]]


def shape_of(cells: Points, grid: Grid) -> shapely.Polygon:
    """The outline of some cells, as one polygon with no holes."""
    corner = cells.min(axis=0)
    mask = np.zeros(cells.max(axis=0) - corner + 1, bool)
    mask[*(cells - corner).T] = True
    resolution = grid.resolution
    shape = shapely.transform(_polygon(mask), lambda points: grid.metres(points + corner))
    shape = shape.buffer(NOTCH, join_style="mitre").buffer(-NOTCH, join_style="mitre")
    shape = _largest(shape).simplify(1.5 * resolution)
    return _without_holes(shape)


def joined_outline(first: Outline, second: Outline) -> list[list[float]]:
    """The outline of two rooms together, with the wall between them."""
    rooms = [shapely.make_valid(shapely.Polygon(outline)) for outline in (first, second)]
    if rooms[0].distance(rooms[1]) > 4 * NOTCH:
        raise InputError("Those rooms do not touch, so they cannot be one.")
    both = shapely.union_all(rooms).buffer(2 * NOTCH, join_style="mitre")
    return corners_of(
        _without_holes(_largest(both.buffer(-2 * NOTCH, join_style="mitre")).simplify(0.02))
    )


def corners_of(shape: shapely.Polygon) -> list[list[float]]:
    """As a scene file has them."""
    return [[round(x, 2), round(y, 2)] for x, y in shape.exterior.coords[:-1]]


def _without_holes(shape: shapely.Polygon) -> shapely.Polygon:
    """Small holes are filled. A corridor that runs around other rooms is slit open."""
    courts = [hole for hole in shape.interiors if shapely.Polygon(hole).area > SMALLEST_COURT]
    shape = shapely.Polygon(shape.exterior, courts)
    while shape.interiors:
        slits = (shapely.shortest_line(hole, shape.exterior) for hole in shape.interiors)
        slit = min(slits, key=shapely.length).buffer(0.02, cap_style="square")
        shape = _largest(shape.difference(slit))
    return shape


def _polygon(mask: Mask) -> shapely.Geometry:
    """In rows and columns: the union of the runs of cells along each row."""
    steps = np.diff(np.pad(mask, ((0, 0), (1, 1))).astype(np.int8))
    (rows, starts), (_, stops) = np.nonzero(steps > 0), np.nonzero(steps < 0)
    return shapely.union_all(shapely.box(rows - 0.5, starts - 0.5, rows + 0.5, stops - 0.5))


def _largest(shape: shapely.Geometry) -> shapely.Polygon:
    return max(shapely.get_parts(shape), key=shapely.area)
