"""Turns numbered rooms into places: their doorways, and which one a thing is in.

Lengths are in metres.
"""

import numpy as np
import shapely
from networkx.utils import UnionFind
from scipy import ndimage

from lookplangraph.formats.importers.bounding_boxes import BoundingBox
from lookplangraph.formats.importers.draft import DraftDoor, DraftNode, MapDraft
from lookplangraph.mapping.floor_geometry import corners_of, shape_of
from lookplangraph.mapping.occupancy import Grid
from lookplangraph.mapping.segmentation import Labels, borders
from lookplangraph.mapping.standing import standing_spot
from lookplangraph.perception.depth import Points

NARROWEST_WAY, WIDEST_DOOR = 0.5, 1.9
CORRIDOR_SHAPE = 4.0
"""A place is a corridor if its area is that of this many squares as wide as it is."""
AMPLE = 0.8
"""More clearance than this makes no spot better."""


class Places:
    """The rooms of a floor, as parts of a draft."""

    def __init__(self, labels: Labels, grid: Grid) -> None:
        """`labels` numbers the rooms, and `grid` says where among them a robot can stand."""
        self._labels, self._grid = labels, grid
        self._cells = ndimage.value_indices(labels, ignore_value=0)
        self._rooms = {number: self._room(number) for number in self._cells}

    def fill(self, draft: MapDraft) -> None:
        """Add the rooms, and the ways between them. A narrow way counts if there is no other."""
        draft.rooms += self._rooms.values()
        joined: UnionFind[int] = UnionFind()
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
                draft.doors.append(DraftDoor(ends, ["open"], position=(x, y, 0.0)))

    def room_of(self, spot: Points, seen_from: Points) -> DraftNode:
        """The first room on the way to the camera, so that a wall's shelf is on the right side."""
        numbers = self._grid.at(self._labels, np.linspace(spot[:2], seen_from[:2], 200))
        if numbers.any():
            return self._rooms[numbers[numbers > 0][0]]
        point = shapely.Point(spot[:2])
        return min(
            self._rooms.values(), key=lambda room: point.distance(shapely.Polygon(room.outline))
        )

    def approach(
        self, box: BoundingBox, room: DraftNode, seen_from: Points
    ) -> tuple[float, float, float]:
        """A free spot from which to face a piece of furniture, on the side that showed."""
        number = next(number for number, each in self._rooms.items() if each is room)
        return standing_spot(self._grid, np.transpose(self._cells[number]), box, seen_from)

    def _room(self, number: int) -> DraftNode:
        cells = np.transpose(self._cells[number])
        clearance = self._grid.clearance[*cells.T]
        off_centre = np.linalg.norm(cells - cells.mean(axis=0), axis=1) * self._grid.resolution
        best = np.argmax(np.minimum(clearance, AMPLE) - 0.02 * off_centre)
        x, y = self._grid.metres(cells[best]).tolist()
        shape = shape_of(cells, self._grid)
        width = 4 * shapely.Polygon(shape.exterior).area / shape.exterior.length
        inner = 2 * shapely.maximum_inscribed_circle(shape, 0.05).length
        is_corridor = inner < 4.5 and shape.area > CORRIDOR_SHAPE * min(inner, width) ** 2
        outline = corners_of(shape)
        return DraftNode(
            "corridor" if is_corridor else "room", position=(x, y, 0.0), outline=outline
        )
