"""Where the robot might stand in a place or at an asset, the best spot first.

A map seldom says which floor is free: a room's centre may be under a table, and a chair may stand
before a desk. So each target has the spot that the map implies, and then some guesses.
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
"""The least metres between a guessed spot and its room's outline."""
_NEAR_RING, _WIDE_RING = 1.0, 1.5
"""Metres from a room's centre to the spots around it."""
_STEP_BACK = 0.6
"""The metres by which a spot is moved out, for furniture that is larger than the map says."""
_FAN, _ALL_ROUND = (0, 30, -30, 60, -60), (90, -90, 135, -135, 180)
"""Degrees from an asset's open side. Beyond the fan there may be a wall, and another room."""
_SAME_SPOT = 0.05
"""Metres below which two points give no direction."""


class GoalPose(NamedTuple):
    """A goal for Nav2."""

    pose: FloorPose
    is_guess: bool = False
    """A guess counts only if it is reached as it is: moved by Nav2, it may be behind a wall."""


def point_of(node: Node) -> Point | None:
    """Where to stand for a node if the map says so, or else where the node is."""
    known = node.approach or node.position
    return (known[0], known[1]) if known else None


def poses_in(
    place: Node, trail: Sequence[Point], onward: Point | None = None
) -> Iterator[GoalPose]:
    """In a place with a position. `trail` leads to it, and `onward` is the next point, if any."""
    centre = point_of(place)
    assert centre is not None
    arriving = _heading(trail[-1], centre) if trail else 0.0
    if onward:
        yaw = _heading(centre, onward)
    elif place.approach:
        yaw = place.approach[2]
    else:
        yaw = arriving if place.yaw is None else place.yaw
    yield GoalPose((*centre, yaw))
    # With no outline, the wide ring may lie outside the room, so it never counts as arriving.
    for radius in (_NEAR_RING, _WIDE_RING) if place.outline or onward else (_NEAR_RING,):
        for degrees in (90, -90, 45, -45, 0, 135, -135, 180):
            point = _moved(centre, arriving + math.radians(degrees), radius)
            if not place.outline or _is_inside(point, place):
                yield GoalPose((*point, yaw), is_guess=True)


def poses_at(
    asset: Node, room: Node, trail: Sequence[Point], stand_off: float
) -> Iterator[GoalPose]:
    """Facing an asset, from the side of its approach pose, or else of its room's middle."""
    if asset.approach:
        yield GoalPose(asset.approach)
    if asset.position is None:
        return
    centre = asset.position[:2]
    sides = filter(None, (point_of(asset), point_of(room), *reversed(trail)))
    side = next((point for point in sides if math.dist(point, centre) > _SAME_SPOT), None)
    open_side = _heading(centre, side) if side else math.pi
    for extra in (0, _STEP_BACK):
        for degrees in (*_FAN, *_ALL_ROUND) if room.outline else _FAN:
            direction = open_side + math.radians(degrees)
            clear = _to_edge(asset, direction) + CLEARANCE if asset.size else 0
            point = _moved(centre, direction, max(stand_off, clear) + extra)
            is_guess = bool(asset.approach or extra or degrees)
            if not (is_guess and room.outline) or _is_inside(point, room):
                yield GoalPose((*point, _heading(point, centre)), is_guess)


def _to_edge(asset: Node, direction: float) -> float:
    """Metres from the centre of an asset to the edge of its footprint."""
    assert asset.size is not None
    angle = direction - (asset.yaw or 0)
    shares = abs(math.cos(angle)), abs(math.sin(angle))
    return min(side / 2 / share for side, share in zip(asset.size, shares, strict=False) if share)


def _is_inside(point: Point, place: Node) -> bool:
    import shapely  # It is slow to import, and few drives need a guess.

    floor = shapely.Polygon(place.outline).buffer(-_FROM_WALLS)
    return bool(shapely.contains_xy(floor, *point))


def _moved(point: Point, direction: float, metres: float) -> Point:
    return point[0] + metres * math.cos(direction), point[1] + metres * math.sin(direction)


def _heading(start: Point, end: Point) -> float:
    return math.atan2(end[1] - start[1], end[0] - start[0])
