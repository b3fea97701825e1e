"""Boxes and floor polygons, z up."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import fmean
from typing import Any

import numpy as np
import shapely
import shapely.affinity
from numpy.typing import NDArray

from lookplangraph.scene.node import Position

_THINNEST = 0.02
"""Metres. A scan of a flat thing can have no thickness at all."""
_HALF_A_STOREY = 1.5
"""Metres. Points that differ more in height are likely on two floors of a building."""
_CLIMB = 10.0
"""How many metres of floor each further metre of height counts for: the stairs are elsewhere."""


def point(values: Iterable[object]) -> Position:
    x, y, z = (float(str(value)) for value in values)
    if not all(map(math.isfinite, (x, y, z))):
        raise ValueError("a coordinate is not a finite number")
    return x, y, z


def floor_distance(a: Position, b: Position) -> float:
    return math.dist(a[:2], b[:2])


def walking_distance(a: Position, b: Position) -> float:
    """The floor distance, but such that another storey is far away."""
    climb = max(0.0, abs(a[2] - b[2]) - _HALF_A_STOREY)
    return floor_distance(a, b) + _CLIMB * climb


def middle(points: Iterable[Position]) -> Position:
    return point(map(fmean, zip(*points, strict=True)))


def encloses(polygon: Sequence[Position], spot: Position) -> bool:
    x, y, _ = spot
    crossings = sum(
        (ay > y) != (by > y) and x < ax + (y - ay) * (bx - ax) / (by - ay)
        for (ax, ay, _), (bx, by, _) in pairwise([*polygon, polygon[0]])
    )
    return crossings % 2 == 1


@dataclass(frozen=True)
class BoundingBox:
    """An upright box. `low` and `high` are its corners before it is turned about its middle."""

    low: Position
    high: Position
    yaw: float = 0.0

    @staticmethod
    def around(centre: Position, size: Position, yaw: float = 0.0) -> "BoundingBox":
        halves = [(c, max(abs(s), _THINNEST) / 2) for c, s in zip(centre, size, strict=True)]
        low, high = point(c - half for c, half in halves), point(c + half for c, half in halves)
        return BoundingBox(low, high, yaw)

    @staticmethod
    def fitting(points: NDArray[Any], stray: float = 0.0) -> "BoundingBox":
        """The box whose sides lie closest to the points, with its longer side along its own x.

        This is L-shape fitting: the box of least area would lie across a corner of which only two
        faces show. A share of the points may `stray` beyond each side.
        """
        yaws = np.radians(np.arange(-90, 90, 2))
        along = points[:, :2] @ [np.cos(yaws), np.sin(yaws)]
        starts, ends = np.quantile(along, [stray, 1 - stray], axis=0)
        to_end = np.minimum(np.abs(along - starts), np.abs(ends - along))
        quarter = len(yaws) // 2
        to_side = np.minimum(to_end, np.roll(to_end, quarter, axis=1)).mean(axis=0)
        is_longer = ends - starts >= np.roll(ends - starts, quarter)
        yaw = float(yaws[np.argmin(np.where(is_longer, to_side, np.inf))])
        low, high = np.quantile(points @ _turn(yaw), [stray, 1 - stray], axis=0)
        return BoundingBox.around(point(_turn(yaw) @ (low + high) / 2), point(high - low), yaw)

    @property
    def centre(self) -> Position:
        return middle([self.low, self.high])

    @property
    def size(self) -> Position:
        return self.high[0] - self.low[0], self.high[1] - self.low[1], self.high[2] - self.low[2]

    @property
    def volume(self) -> float:
        return math.prod(self.size)

    @cached_property
    def footprint(self) -> shapely.Polygon:
        unturned = shapely.box(*self.low[:2], *self.high[:2])
        return shapely.affinity.rotate(unturned, self.yaw, use_radians=True)

    def holds(self, points: NDArray[Any], margin: float) -> NDArray[np.bool_]:
        """Which of some points are in it, or within a margin of it."""
        offsets = np.abs((points - self.centre) @ _turn(self.yaw))
        return np.asarray((offsets <= np.array(self.size) / 2 + margin).all(axis=1))

    def share_in(self, other: "BoundingBox", axes: int = 3) -> float:
        """How much of this box lies in the other; with two axes, as seen from above."""
        is_turned = bool(self.yaw or other.yaw)
        share = 1.0
        for axis in range(2 if is_turned else 0, axes):
            common = min(self.high[axis], other.high[axis]) - max(self.low[axis], other.low[axis])
            if common <= 0:
                return 0.0
            share *= common / (self.high[axis] - self.low[axis])
        if is_turned:
            share *= self.footprint.intersection(other.footprint).area / self.footprint.area
        return share

    def joined(self, other: "BoundingBox") -> "BoundingBox":
        """The least box around both. Of turned boxes, the first stands for both."""
        if self.yaw or other.yaw:
            return self
        return BoundingBox(
            point(map(min, self.low, other.low)), point(map(max, self.high, other.high))
        )


def _turn(yaw: float) -> NDArray[Any]:
    """The rotation from a box's own axes to the map's."""
    cos, sin = math.cos(yaw), math.sin(yaw)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
