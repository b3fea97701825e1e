"""Where the robot might stand in a place or at an asset, the best pose first.

A map seldom says which floor is free: a room's centre may be under a table, and a chair may stand
before a desk. So each target has the pose that the map implies, and then some guesses.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lookplangraph.robots.base import FloorPose
from lookplangraph.scene.node import Node

Point = tuple[float, float]

CLEARANCE = 0.5
"""Metres between the robot's centre and the edge of furniture whose size is known."""
_FROM_WALLS = 0.3
"""The least metres between a guessed pose and its room's outline."""
_NEAR_RING, _WIDE_RING = 1.0, 1.5
"""Metres from a room's centre to the guesses around it."""
_STEP_BACK = 0.6
"""The metres by which a pose is moved out, for furniture that is larger than the map says."""
_RING = (90, -90, 45, -45, 0, 135, -135, 180)
"""Degrees from the direction of arrival to the guesses around a room's centre."""
_FAN = (0, 30, -30, 60, -60)
_ALL_ROUND = (*_FAN, 90, -90, 135, -135, 180)
"""Degrees from an asset's open side. Beyond the fan there may be a wall, and another room."""
_SAME_SPOT = 0.05
"""Metres below which two points give no direction."""


class GoalPose(NamedTuple):
    """A pose on the floor that Nav2 may be asked to drive to."""

    pose: FloorPose
    is_guess: bool = False
    """A guess counts only if it is reached as it is: moved by Nav2, it may be behind a wall."""

    def distance_to(self, point: Sequence[float]) -> float:
        """The metres along the floor from this goal to a point or a pose."""
        return math.dist(self.pose[:2], point[:2])


def point_of(node: Node) -> Point | None:
    """Where to stand for a node if the map says so, or else where the node is."""
    known = node.approach or node.position
    return (known[0], known[1]) if known else None


def poses_in(
    place: Node, trail: Sequence[Point], onward: Point | None = None
) -> Iterator[GoalPose]:
    """Yield the poses to try in a place: its centre, and then rings around that.

    `trail` holds the points that the drive has passed. `onward` is the next point, if the place is
    only passed through.
    """
    centre = point_of(place)
    assert centre is not None
    arriving = _heading(trail[-1], centre) if trail else 0.0
    if onward:
        yaw = _heading(centre, onward)
    elif place.approach:
        yaw = place.approach[2]
    elif place.yaw is not None:
        yaw = place.yaw
    else:
        yaw = arriving
    yield GoalPose((*centre, yaw))
    # With no outline, the wide ring may lie outside the room, so it never counts as arriving.
    radii = [_NEAR_RING, _WIDE_RING] if place.outline or onward else [_NEAR_RING]
    for radius in radii:
        for degrees in _RING:
            point = _moved(centre, arriving + math.radians(degrees), radius)
            if not place.outline or _is_inside(point, place):
                yield GoalPose((*point, yaw), is_guess=True)


def poses_at(
    asset: Node, room: Node, trail: Sequence[Point], stand_off: float
) -> Iterator[GoalPose]:
    """Yield poses that face an asset: its approach pose, and then a fan on its open side."""
    if asset.approach:
        yield GoalPose(asset.approach)
    if asset.position is None:
        return
    centre = asset.position[:2]
    open_side = _open_side(centre, [point_of(asset), point_of(room), *reversed(trail)])
    angles = _ALL_ROUND if room.outline else _FAN
    for extra in (0, _STEP_BACK):
        for degrees in angles:
            direction = open_side + math.radians(degrees)
            clear = _to_edge(asset, direction) + CLEARANCE if asset.size else 0
            point = _moved(centre, direction, max(stand_off, clear) + extra)
            is_guess = bool(asset.approach or extra or degrees)
            if is_guess and room.outline and not _is_inside(point, room):
                continue
            yield GoalPose((*point, _heading(point, centre)), is_guess)


def _open_side(centre: Point, free_points: Sequence[Point | None]) -> float:
    """The direction from an asset to the first of some points that are known to be free floor."""
    for point in free_points:
        if point and math.dist(point, centre) > _SAME_SPOT:
            return _heading(centre, point)
    return math.pi


def _to_edge(asset: Node, direction: float) -> float:
    """Metres from the centre of an asset to the edge of its footprint."""
    assert asset.size is not None
    angle = direction - (asset.yaw or 0)
    length, width, _ = asset.size
    distances = []
    for side, share in ((length, abs(math.cos(angle))), (width, abs(math.sin(angle)))):
        if share:
            distances.append(side / 2 / share)
    return min(distances)


def _is_inside(point: Point, place: Node) -> bool:
    import shapely  # It is slow to import, and few drives need a guess.

    floor = shapely.Polygon(place.outline).buffer(-_FROM_WALLS)
    return bool(shapely.contains_xy(floor, *point))


def _moved(point: Point, direction: float, metres: float) -> Point:
    return point[0] + metres * math.cos(direction), point[1] + metres * math.sin(direction)


def _heading(start: Point, end: Point) -> float:
    return math.atan2(end[1] - start[1], end[0] - start[0])
