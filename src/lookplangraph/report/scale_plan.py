"""Works out the shapes of a floor plan that is drawn to scale, from its rooms' outlines."""

import math
from dataclasses import dataclass
from itertools import count

import shapely

from lookplangraph.scene.geometry import BoundingBox
from lookplangraph.tracing.trace import Point, TraceFloor

METRE = 40.0
"""The length of a metre, in the plan's units."""
OFF_THE_WALL = 0.25
"""Metres that a route keeps from the walls."""


@dataclass(frozen=True)
class PlanShapes:
    """The outlines and route points of a plan to scale, in the plan's units, with y down."""

    outlines: dict[str, list[Point]]
    corners: dict[str, list[Point]]
    """For each room, the points inside it at which a route through it may bend."""
    footprints: dict[str, list[Point]]
    stands: dict[str, Point]
    """Where the robot stands in each room, and at each asset."""
    gates: list[tuple[str, str, list[Point]]]
    """For each way: its two rooms, and a point inside the first, its doorway, and one beyond."""
    metre: float = METRE


class ScalePlan:
    """Works out a floor's shapes. Every place must have an outline."""

    def __init__(self, floor: TraceFloor) -> None:
        self._floor = floor
        self._rooms = {place: _valid_polygon(floor.outlines[place]) for place in floor.places}
        self._inner = {place: _inset(room) for place, room in self._rooms.items()}
        self._middles = {p: self._inside(p, spot) for p, spot in floor.places.items()}
        self._spots = self._asset_spots()

    def boxes(self) -> dict[str, tuple[float, float, float, float]]:
        """Give the centre, and half the width and height, of the box around each room."""
        boxes = {}
        for place, room in self._rooms.items():
            left, low, right, high = room.bounds
            half_width, half_height = _drawn(((right - left) / 2, (low - high) / 2))
            boxes[place] = *_drawn(((left + right) / 2, (low + high) / 2)), half_width, half_height
        return boxes

    def assets(self) -> dict[str, Point]:
        """Give the point at which each asset is drawn."""
        return drawn_at(self._spots)

    def _asset_spots(self) -> dict[str, Point]:
        """Find each asset's position. Those that have none spiral out from their room's middle."""
        spots, numbers = {}, {place: count(1) for place in self._rooms}
        for asset, (place, spot) in self._floor.assets.items():
            if spot is None:
                number, (x, y) = next(numbers[place]), self._middles[place]
                radius, angle = 0.5 * math.sqrt(number), 2.4 * number  # the golden angle
                on_spiral = x + radius * math.cos(angle), y + radius * math.sin(angle)
                spot = self._inside(place, on_spiral)
            spots[asset] = spot
        return spots

    def shapes(self) -> PlanShapes:
        """Give the outlines to draw, and the points through which routes are drawn."""
        floor, spots = self._floor, self._spots
        stands = dict(self._middles)
        footprints = {}
        for asset, (place, _) in floor.assets.items():
            stands[asset] = self._inside(place, floor.approaches.get(asset, spots[asset]))
            if asset in floor.footprints:
                length, width, yaw = floor.footprints[asset]
                footprints[asset] = _ring(
                    BoundingBox.around((*spots[asset], 0), (length, width, 0), yaw).footprint
                )
        doors = {frozenset(floor.doors[door]): spot for door, spot in floor.doorways.items()}
        gates = []
        for first, second in floor.connections:
            door = doors.get(frozenset((first, second)))
            gates.append((first, second, self._gate(first, second, door)))
        return PlanShapes(
            outlines={place: _ring(room) for place, room in self._rooms.items()},
            corners={place: _ring(inner) for place, inner in self._inner.items()},
            footprints=footprints,
            stands=drawn_at(stands),
            gates=gates,
        )

    def _gate(self, first: str, second: str, door: Point | None) -> list[Point]:
        """Find the points by which a route passes between two rooms, at any known door."""
        if door is None:
            rooms = self._rooms[first], self._rooms[second]
            reach = rooms[0].distance(rooms[1]) / 2 + 0.1
            border = shapely.intersection(*(room.buffer(reach) for room in rooms))
            door = max(shapely.get_parts(border), key=shapely.area).point_on_surface().coords[0]
        return list(map(_drawn, (self._inside(first, door), door, self._inside(second, door))))

    def _inside(self, place: str, spot: Point | None) -> Point:
        """The nearest point that is well inside a room."""
        inner = self._inner[place]
        wanted = shapely.Point(spot) if spot else inner.point_on_surface()
        x, y = shapely.shortest_line(inner, wanted).coords[0]
        return x, y


def drawn_at(spots: dict[str, Point]) -> dict[str, Point]:
    """Convert some points of the map into the plan's units."""
    return {name: _drawn(spot) for name, spot in spots.items()}


def _valid_polygon(outline: list[Point]) -> shapely.Polygon:
    """Make a usable polygon of an outline, which may cross itself or have no area."""
    parts = shapely.get_parts(
        shapely.make_valid(shapely.Polygon(outline)).buffer(0.001, join_style="mitre")
    )
    return max(parts, key=shapely.area).simplify(0.002)


def _inset(room: shapely.Polygon) -> shapely.Polygon:
    """Shrink a room away from its walls, by as much as leaves it in one piece."""
    for margin in OFF_THE_WALL, OFF_THE_WALL / 3, 0.01:
        inner = room.buffer(-margin, join_style="mitre")
        if isinstance(inner, shapely.Polygon) and not inner.is_empty:
            return inner
    return room


def _ring(polygon: shapely.Polygon) -> list[Point]:
    return list(map(_drawn, polygon.exterior.coords[:-1]))


def _drawn(spot: Point) -> Point:
    return round(spot[0] * METRE, 1), round(-spot[1] * METRE, 1)
