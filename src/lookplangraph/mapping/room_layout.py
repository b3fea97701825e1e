"""Makes places and doors of a segmented floor, and says which room an object is in.

Lengths are in metres.
"""

import numpy as np
import shapely
from networkx.utils import UnionFind
from scipy import ndimage

from lookplangraph.formats.importers.draft import DraftDoor, DraftNode, MapDraft
from lookplangraph.mapping.floor_geometry import approach_pose, corners_of, polygon_of
from lookplangraph.mapping.occupancy import Grid
from lookplangraph.mapping.segmentation import Labels, borders
from lookplangraph.perception.depth import Points
from lookplangraph.scene.geometry import BoundingBox

NARROWEST_WAY = 0.5
"""A narrower gap between two rooms counts as a way only if nothing else connects them."""
WIDEST_DOOR = 1.9
WIDEST_CORRIDOR, CORRIDOR_ELONGATION = 4.5, 4.0
"""A corridor is narrower than this, and is at least so many times as long as it is wide."""
AMPLE_CLEARANCE = 0.8
"""A room's position is a free spot near its middle. More clearance than this is no better."""
OFF_CENTRE_WEIGHT = 0.02
"""The clearance that such a spot must gain, to be worth a metre farther from the middle."""


class RoomLayout:
    """The rooms of one floor, each as a node for a draft, with the cells that it covers."""

    def __init__(self, labels: Labels, grid: Grid) -> None:
        """`labels` numbers the rooms, and `grid` says where among them a robot can stand."""
        self._labels, self._grid = labels, grid
        self._rooms: dict[int, DraftNode] = {}
        self._cells: dict[DraftNode, Points] = {}
        for number, indices in ndimage.value_indices(labels, ignore_value=0).items():
            cells = np.transpose(indices)
            room = _room(cells, grid)
            self._rooms[number], self._cells[room] = room, cells

    def add_to(self, draft: MapDraft) -> None:
        """Add the rooms to a draft, with the ways and the doors between them."""
        grid = self._grid
        draft.rooms += self._rooms.values()
        connected: UnionFind[int] = UnionFind()
        for (first, second), border in borders(self._labels, grid.clearance).items():
            width = 2 * grid.clearance[border.widest]
            if width < NARROWEST_WAY and connected[first] == connected[second]:
                continue
            connected.union(first, second)
            ends = self._rooms[first], self._rooms[second]
            draft.ways.append(ends)
            joins_corridors = all(room.cls == "corridor" for room in ends)
            is_open_plan = border.length * grid.resolution > 2 * WIDEST_DOOR
            if width <= WIDEST_DOOR and not joins_corridors and not is_open_plan:
                x, y = grid.metres(border.widest).tolist()
                draft.doors.append(DraftDoor(ends, ["open"], position=(x, y, 0.0)))

    def room_of(self, point: Points, seen_from: Points) -> DraftNode:
        """Find the room that a point is in, or else the first one on the way to the camera.

        A shelf that seems to lie within a wall thus goes to the side from which it was seen.
        """
        line_of_sight = np.linspace(point[:2], seen_from[:2], 200)
        numbers = self._grid.at(self._labels, line_of_sight)
        if numbers.any():
            return self._rooms[numbers[numbers > 0][0]]
        spot = shapely.Point(point[:2])
        return min(self._cells, key=lambda room: spot.distance(shapely.Polygon(room.outline)))

    def approach(
        self, furniture: BoundingBox, room: DraftNode, seen_from: Points
    ) -> tuple[float, float, float]:
        """Choose a free pose in a room from which to face furniture, on the side that was seen."""
        return approach_pose(self._grid, self._cells[room], furniture, seen_from)


def _room(cells: Points, grid: Grid) -> DraftNode:
    clearance = np.minimum(grid.clearance[*cells.T], AMPLE_CLEARANCE)
    off_centre = np.linalg.norm(cells - cells.mean(axis=0), axis=1) * grid.resolution
    best = np.argmax(clearance - OFF_CENTRE_WEIGHT * off_centre)
    x, y = grid.metres(cells[best]).tolist()
    polygon = polygon_of(cells, grid)
    cls = "corridor" if _is_corridor(polygon) else "room"
    return DraftNode(cls, position=(x, y, 0.0), outline=corners_of(polygon))


def _is_corridor(polygon: shapely.Polygon) -> bool:
    widest_circle = 2 * shapely.maximum_inscribed_circle(polygon, 0.05).length
    hydraulic_diameter = 4 * polygon.area / polygon.exterior.length
    width = min(widest_circle, hydraulic_diameter)
    return bool(widest_circle < WIDEST_CORRIDOR and polygon.area > CORRIDOR_ELONGATION * width**2)
