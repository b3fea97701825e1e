"""The geometry of mapped things: points and upright boxes, in metres with z up."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np
import shapely
import shapely.affinity
from numpy.typing import NDArray

from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Node, Position

_THINNEST = 0.02
"""Metres. A scan of a flat thing can have no thickness at all."""


def point(values: Iterable[object]) -> Position:
    """Read three numbers, or texts of numbers, as a position."""
    x, y, z = (float(str(value)) for value in values)
    if not all(map(math.isfinite, (x, y, z))):
        raise ValueError("a coordinate is not a finite number")
    return x, y, z


def floor_distance(first: Position, second: Position) -> float:
    """The distance between two points as seen from above."""
    return math.dist(first[:2], second[:2])


def middle(points: Iterable[Position]) -> Position:
    """The mean of some points."""
    return point(map(fmean, zip(*points, strict=True)))


@dataclass(frozen=True)
class BoundingBox:
    """An upright box. `low` and `high` are its corners before it is turned about its middle."""

    low: Position
    high: Position
    yaw: float = 0.0

    @staticmethod
    def around(centre: Position, size: Position, yaw: float = 0.0) -> "BoundingBox":
        """Make the box with a given centre and size."""
        half = np.maximum(np.abs(size), _THINNEST) / 2
        low, high = centre - half, centre + half
        return BoundingBox(point(low), point(high), yaw)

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
        quarter = len(yaws) // 2  # The steps from each direction to the one across it.
        to_side = np.minimum(to_end, np.roll(to_end, quarter, axis=1)).mean(axis=0)
        is_longer = ends - starts >= np.roll(ends - starts, quarter)
        yaw = float(yaws[np.argmin(np.where(is_longer, to_side, np.inf))])
        low, high = np.quantile(points @ yaw_rotation(yaw), [stray, 1 - stray], axis=0)
        return BoundingBox.around(
            point(yaw_rotation(yaw) @ (low + high) / 2), point(high - low), yaw
        )

    @property
    def centre(self) -> Position:
        """The point in the middle of the box."""
        return middle([self.low, self.high])

    @property
    def size(self) -> Position:
        """The lengths of its sides, along its own axes."""
        return self.high[0] - self.low[0], self.high[1] - self.low[1], self.high[2] - self.low[2]

    @property
    def volume(self) -> float:
        """Its volume, in cubic metres."""
        return math.prod(self.size)

    @cached_property
    def footprint(self) -> shapely.Polygon:
        """The rectangle that it covers on the floor."""
        unturned = shapely.box(*self.low[:2], *self.high[:2])
        return shapely.affinity.rotate(unturned, self.yaw, use_radians=True)

    def holds(self, points: NDArray[Any], margin: float) -> NDArray[np.bool_]:
        """Which of some points are in it, or within a margin of it."""
        offsets = np.abs((points - self.centre) @ yaw_rotation(self.yaw))
        return np.asarray((offsets <= np.array(self.size) / 2 + margin).all(axis=1))

    def share_in(self, other: "BoundingBox", axes: int = 3) -> float:
        """How much of this box lies in the other; with two axes, as seen from above."""
        is_turned = bool(self.yaw or other.yaw)
        share = 1.0
        first_axis = 2 if is_turned else 0  # For turned boxes, the footprints stand for x and y.
        for axis in range(first_axis, axes):
            common = min(self.high[axis], other.high[axis]) - max(self.low[axis], other.low[axis])
            if common <= 0:
                return 0.0
            share *= common / (self.high[axis] - self.low[axis])
        if is_turned:
            share *= self.footprint.intersection(other.footprint).area / self.footprint.area
        return share

    def joined(self, other: "BoundingBox") -> "BoundingBox":
        """The smallest box around both. If either is turned, this one stands for both."""
        if self.yaw or other.yaw:
            return self
        return BoundingBox(
            point(map(min, self.low, other.low)), point(map(max, self.high, other.high))
        )


def box_of(asset: Node | None) -> BoundingBox | None:
    """The space that an asset takes up, if the map gives its position and its size."""
    if asset is None or asset.position is None or asset.size is None:
        return None
    x, y, z = asset.position
    middle_height = max(z, asset.size[2] / 2)  # Some maps give the position of its foot.
    return BoundingBox.around((x, y, middle_height), asset.size, asset.yaw or 0.0)


def furniture_boxes(scene: Scene) -> dict[Node, BoundingBox]:
    """The space that each asset takes up, for those whose position and size the map gives."""
    assets = [scene[asset_id] for asset_id in scene.assets]
    return {asset: box for asset in assets if (box := box_of(asset))}


def yaw_rotation(yaw: float) -> NDArray[Any]:
    """The rotation about the vertical, which takes a turned thing's own axes to the map's."""
    cos, sin = math.cos(yaw), math.sin(yaw)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
