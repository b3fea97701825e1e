"""Where a robot can stand to work at a piece of furniture. Lengths are in metres."""

import math
from dataclasses import replace

import numpy as np
import shapely

from lookplangraph.formats.importers.bounding_boxes import BoundingBox
from lookplangraph.mapping.occupancy import Grid
from lookplangraph.perception.depth import Points

ROOM_TO_STAND = 0.35
"""The clearance that a robot's base needs."""
STANDOFF = 0.55
"""How far from the edge of a piece of furniture a robot stands to work."""
SEARCHED = 3.0
"""How far around a piece of furniture such a spot is looked for."""
TO_THE_MIDDLE, TO_THE_SIDE = 0.3, 0.2
"""What a metre from the furniture's middle costs a spot, and one from the side that showed."""


def standing_spot(
    grid: Grid, cells: Points, box: BoundingBox, side: Points
) -> tuple[float, float, float]:
    """Of some cells, the free one from which to face a piece of furniture, preferably on a side."""
    spots, clearance = grid.metres(cells), grid.clearance[*cells.T]
    centre = np.array(box.centre[:2])
    distances = np.linalg.norm(spots - centre, axis=1)
    usable = clearance >= min(ROOM_TO_STAND, clearance.max())
    usable &= distances < distances[usable].min() + SEARCHED
    spots, distances = spots[usable], distances[usable]
    off_the_mark = np.abs(shapely.distance(shapely.points(spots), box.footprint) - STANDOFF)
    walk = np.linalg.norm(spots - side[:2], axis=1)
    x, y = spots[np.argmin(off_the_mark + TO_THE_MIDDLE * distances + TO_THE_SIDE * walk)].tolist()
    return x, y, math.atan2(centre[1] - y, centre[0] - x)


def cells_in(grid: Grid, shape: shapely.Polygon) -> Points:
    """The row and column of each cell whose middle lies in a polygon."""
    corners = grid.cells(shapely.get_coordinates(shape))
    low, high = corners.min(axis=0).clip(0), np.minimum(corners.max(axis=0) + 1, grid.free.shape)
    cells = np.indices(np.maximum(high - low, 0)).reshape(2, -1).T + low
    return np.asarray(cells[shapely.contains_xy(shape, *grid.metres(cells).T)])


def with_obstacles(grid: Grid, boxes: list[BoundingBox]) -> Grid:
    """A laser sees only the legs of a table, but a robot cannot stand under its top."""
    free = grid.free.copy()
    for box in boxes:
        free[*cells_in(grid, box.footprint).T] = False
    return replace(grid, free=free)
