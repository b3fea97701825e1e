"""Turns numbered rooms into places: outlines, doorways, and spots where a robot can stand.

Lengths are in metres.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from networkx.utils import UnionFind
from scipy import ndimage

from lookplangraph.errors import InputError
from lookplangraph.formats.importers.bounding_boxes import Box
from lookplangraph.formats.importers.draft import Door, Draft, Part
from lookplangraph.mapping.occupancy import Grid
from lookplangraph.mapping.segmentation import Labels, borders
from lookplangraph.perception.depth import Mask, Points

NARROWEST_WAY, WIDEST_DOOR = 0.5, 1.9
CORRIDOR_SHAPE = 4.0
"""A place is a corridor if its area is that of this many squares as wide as it is."""
NOTCH = 0.15
"""An outline runs straight past a notch that is up to twice this wide."""
ROOM_TO_STAND = 0.35
"""The clearance that a robot's base needs."""
AMPLE = 0.8
"""More clearance than this makes no spot better."""
STANDOFF = 0.55
"""How far from the edge of a piece of furniture a robot stands to work."""
SEARCHED = 3.0
"""How far around a piece of furniture such a spot is looked for."""
TO_THE_MIDDLE, TO_THE_SIDE = 0.3, 0.2
"""What a metre from the furniture's middle costs a spot, and one from the side that showed."""
SMALLEST_COURT = 4.0
"""Square metres. A smaller hole in a room is furniture."""

Outline = Sequence[tuple[float, float]]


class Places:
    """The rooms of a floor, as parts of a draft."""

    def __init__(self, labels: Labels, grid: Grid) -> None:
        """`labels` numbers the rooms, and `grid` says where among them a robot can stand."""
        self._labels, self._grid = labels, grid
        self._cells = ndimage.value_indices(labels, ignore_value=0)
        self._rooms = {number: self._room(number) for number in self._cells}

    def fill(self, draft: Draft) -> None:
        """Add the rooms, and the ways between them. A narrow way counts if there is no other."""
        draft.rooms += self._rooms.values()
        joined = UnionFind()
        for (first, second), border in borders(self._labels, self._grid.clearance).items():
            width = 2 * self._grid.clearance[border.widest]
            if width < NARROWEST_WAY and joined[first] == joined[second]:
                continue
            joined.union(first, second)
            ends = self._rooms[first], self._rooms[second]
            draft.ways.append(ends)
            is_bend = all(room.cls == "corridor" for room in ends)
            is_open_plan = border.cells * self._grid.resolution > 2 * WIDEST_DOOR
            if width <= WIDEST_DOOR and not is_bend and not is_open_plan:
                x, y = self._grid.metres(border.widest).tolist()
                draft.doors.append(Door(ends, ["open"], position=(x, y, 0.0)))

    def room_of(self, spot: Points, seen_from: Points) -> Part:
        """The first room on the way to the camera, so that a wall's shelf is on the right side."""
        numbers = self._grid.at(self._labels, np.linspace(spot[:2], seen_from[:2], 200))
        if numbers.any():
            return self._rooms[numbers[numbers > 0][0]]
        point = shapely.Point(spot[:2])
        return min(
            self._rooms.values(), key=lambda room: point.distance(shapely.Polygon(room.outline))
        )

    def approach(self, box: Box, room: Part, seen_from: Points) -> tuple[float, float, float]:
        """A free spot from which to face a piece of furniture, on the side that showed."""
        number = next(number for number, each in self._rooms.items() if each is room)
        return standing_spot(self._grid, np.transpose(self._cells[number]), box, seen_from)

    def _room(self, number: int) -> Part:
        cells = np.transpose(self._cells[number])
        clearance = self._grid.clearance[*cells.T]
        off_centre = np.linalg.norm(cells - cells.mean(axis=0), axis=1) * self._grid.resolution
        best = np.argmax(np.minimum(clearance, AMPLE) - 0.02 * off_centre)
        x, y = self._grid.metres(cells[best]).tolist()
        shape = self._shape(cells)
        width = 4 * shapely.Polygon(shape.exterior).area / shape.exterior.length
        inner = 2 * shapely.maximum_inscribed_circle(shape, 0.05).length
        is_corridor = inner < 4.5 and shape.area > CORRIDOR_SHAPE * min(inner, width) ** 2
        outline = _corners(shape)
        return Part("corridor" if is_corridor else "room", position=(x, y, 0.0), outline=outline)

    def _shape(self, cells: Points) -> shapely.Polygon:
        """One polygon with no holes, in metres."""
        corner = cells.min(axis=0)
        mask = np.zeros(cells.max(axis=0) - corner + 1, bool)
        mask[*(cells - corner).T] = True
        resolution = self._grid.resolution
        shape = shapely.transform(_polygon(mask), lambda points: self._grid.metres(points + corner))
        shape = shape.buffer(NOTCH, join_style="mitre").buffer(-NOTCH, join_style="mitre")
        shape = _largest(shape).simplify(1.5 * resolution)
        return _without_holes(shape)


def standing_spot(grid: Grid, cells: Points, box: Box, side: Points) -> tuple[float, float, float]:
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


def joined_outline(first: Outline, second: Outline) -> list[list[float]]:
    """The outline of two rooms together, with the wall between them."""
    rooms = [shapely.make_valid(shapely.Polygon(outline)) for outline in (first, second)]
    if rooms[0].distance(rooms[1]) > 4 * NOTCH:
        raise InputError("Those rooms do not touch, so they cannot be one.")
    both = shapely.union_all(rooms).buffer(2 * NOTCH, join_style="mitre")
    return _corners(
        _without_holes(_largest(both.buffer(-2 * NOTCH, join_style="mitre")).simplify(0.02))
    )


def _corners(shape: shapely.Polygon) -> list[list[float]]:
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


def with_obstacles(grid: Grid, boxes: list[Box]) -> Grid:
    """A laser sees only the legs of a table, but a robot cannot stand under its top."""
    free = grid.free.copy()
    for box in boxes:
        free[*cells_in(grid, box.footprint).T] = False
    return replace(grid, free=free)


def _polygon(mask: Mask) -> shapely.Geometry:
    """In rows and columns: the union of the runs of cells along each row."""
    steps = np.diff(np.pad(mask, ((0, 0), (1, 1))).astype(np.int8))
    (rows, starts), (_, stops) = np.nonzero(steps > 0), np.nonzero(steps < 0)
    return shapely.union_all(shapely.box(rows - 0.5, starts - 0.5, rows + 0.5, stops - 0.5))


def _largest(shape: shapely.Geometry) -> shapely.Polygon:
    return max(shapely.get_parts(shape), key=shapely.area)
