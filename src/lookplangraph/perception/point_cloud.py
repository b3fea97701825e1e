"""The shape of what a depth camera sees, and the part of it that lies in a box.

Lengths are in metres.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lookplangraph.perception import boxes
from lookplangraph.perception.depth import UPRIGHT, Depth, Mask, Points, levelled
from lookplangraph.perception.planes import Plane, planes_among, tolerance
from lookplangraph.space import Box

LONGEST_SIDE = 400
"""Readings are pooled down to at most this many across, which also calms their noise."""
SURROUNDINGS = 1.4
"""How much larger than a box is the frame in which its backdrop is looked for."""
BACKDROP = 0.2
"""The share of that frame that a table or a wall must fill."""
SOLID = 0.08
"""Of a box. If less stands out than this, its thing is flat, clear or shiny."""
SOLID_THOUGH_CLEAR = 0.24
"""The same for a class that is often clear, of which a cap or a label alone may show."""
FRONT = 0.3
"""The quantile of the depths in a box's middle that is its thing's. The backdrop is behind."""
LARGE_PLANE = 0.06
"""The share of the picture that a table, a wall or a floor fills at least."""
FACING_UP = 0.3
"""The cosine between the picture's up and a surface that things could stand on, at least."""
THICKEST = 0.8
"""How far a thing reaches before and behind its middle, as a share of its box's longer side."""
LEVEL = math.cos(math.radians(20))
"""Of the angle between a level surface's normal and what is said to be up."""


@dataclass(frozen=True, eq=False)
class Body:
    """The visible surface of one thing."""

    mask: Mask
    solid: bool
    """Whether depth shows it. If not, the mask is just the middle of its box."""
    points: Points
    """In the optical frame."""
    size: tuple[float, float]
    """The width and height of its box."""

    @property
    def centre(self) -> Points:
        return np.asarray(self.points.mean(axis=0))


class PointCloud:
    """A depth image as a coarse grid of points. Boxes are in its picture's pixels."""

    def __init__(self, depth: Depth, picture_size: boxes.Size) -> None:
        step = math.ceil(max(depth.size) / LONGEST_SIDE)
        self._rays = _blocks(depth.rays(), step).mean(axis=2)
        metres = _median(_blocks(depth.metres, step))
        self.points: Points = self._rays * metres[..., None]
        """For each cell, its point in the optical frame; NaN for a hole."""
        rows, columns = metres.shape
        self._size = columns, rows
        self._scale = columns / picture_size[0], rows / picture_size[1]
        self._cell = step / depth.focal_length
        self._said_up = depth.up

    @cached_property
    def planes(self) -> list[Plane]:
        """The large ones, the largest first."""
        return list(planes_among(self.points, LARGE_PLANE))

    @cached_property
    def up(self) -> Points:
        """Where nobody said, it is the normal of the largest plane that things could stand on."""
        if self._said_up is not None:
            return self._said_up
        facing_up = (p.normal for p in self.planes if p.normal @ UPRIGHT > FACING_UP)
        return next(facing_up, UPRIGHT)

    @cached_property
    def level_points(self) -> Points:
        """For each cell, the metres to the right of the camera, ahead of it and above it."""
        return levelled(self.points, self.up)

    def span(self, box: Box) -> float | None:
        """About how long the longer side of a box is, where its middle has readings."""
        box = boxes.scaled(box, *self._scale)
        depths = self.points[boxes.window(boxes.middle(box), self._size)][..., 2]
        depths = depths[np.isfinite(depths)]
        if not depths.size:
            return None
        return boxes.longer_side(box) * self._cell * float(np.quantile(depths, FRONT))

    def body(self, box: Box, *, without: list[Box], see_through: bool) -> Body | None:
        """What stands out from the backdrop of a box, leaving out other things' boxes.

        A `see_through` thing gives no readings, or those of what is behind it.
        """
        box = boxes.scaled(box, *self._scale)
        inside = self._mask(box)
        around = self._mask(boxes.grown(box, SURROUNDINGS, pixels=3)) & ~inside
        backdrop = list(planes_among(self.points[around], BACKDROP))
        mask = inside & np.isfinite(self.points[..., 2])
        readings = self.points[mask]
        stands_out = np.ones(len(readings), bool)
        for plane in backdrop:
            stands_out &= plane.height(readings) > tolerance(readings)
        mask[mask] = stands_out
        if mask.sum() < (SOLID_THOUGH_CLEAR if see_through else SOLID) * inside.sum():
            return self._unread(box, backdrop, standing=see_through)
        own = mask.copy()
        for other in without:
            own &= ~self._mask(boxes.scaled(other, *self._scale))
        is_mostly_covered = own.sum() <= mask.sum() / 4
        mask = self._one_depth(mask if is_mostly_covered else own, box)
        return self._body(box, mask, self.points[mask], solid=True)

    def _one_depth(self, mask: Mask, box: Box) -> Mask:
        """Drop what is well before or behind the thing in the middle of the box."""
        middle = mask & self._mask(boxes.middle(box))
        depths = self.points[..., 2]
        typical = np.quantile(depths[middle if middle.any() else mask], FRONT, method="nearest")
        reach = THICKEST * boxes.longer_side(box) * self._cell * typical
        return np.asarray(mask & (np.abs(depths - typical) <= reach))

    def _unread(self, box: Box, backdrop: list[Plane], *, standing: bool) -> Body | None:
        """A thing that depth hardly shows lies flat on its support, or stands at its box's foot."""
        middle = self._mask(boxes.middle(box))
        read = middle & np.isfinite(self.points[..., 2])
        if not standing and read.sum() > middle.sum() / 2:
            return self._body(box, middle, self.points[read])
        level = [plane for plane in backdrop if plane.normal @ self.up > LEVEL]
        if not level:
            return self._body(box, middle, self.points[read]) if read.any() else None
        distance = self._standing_distance(box, level[0])
        if distance is None:
            return None
        return self._body(box, middle, self._rays[middle].mean(axis=0)[None] * distance)

    def _standing_distance(self, box: Box, support: Plane) -> float | None:
        """The depth of the middle of a thing whose box ends at its foot on a level surface."""
        rays = self._rays[self._mask(box)]
        ray = rays.mean(axis=0)
        steepest = rays[np.argmin(rays @ support.normal / np.linalg.norm(rays, axis=1))]
        if steepest @ support.normal >= 0:
            return None
        foot = steepest * support.clearance / -(steepest @ support.normal)
        width, length = np.sort(np.subtract(box[2:], box[:2])) * self._cell * foot[2]
        foot_away, ray_away = np.linalg.norm(
            levelled(np.stack([foot, ray]), support.normal)[:, :2], axis=1
        )
        over_its_foot = (foot_away + width / 4) / max(ray_away, 1e-6)
        # From straight above, the foot says nothing. Its size still bounds how high its middle is.
        descent = max(-(ray @ support.normal), 1e-6)
        nearest = (support.clearance - length / 2) / descent
        farthest = support.clearance / descent - width / 2
        return float(min(max(over_its_foot, nearest), farthest))

    def _body(self, box: Box, mask: Mask, points: Points, solid: bool = False) -> Body:
        cell = self._cell * float(points[:, 2].mean())
        return Body(mask, solid, points, ((box[2] - box[0]) * cell, (box[3] - box[1]) * cell))

    def _mask(self, box: Box) -> Mask:
        return boxes.mask(box, self._size)


def _blocks(grid: Points, step: int) -> Points:
    """For each square of this many cells a side, its cells along the third axis."""
    rows, columns = grid.shape[0] // step, grid.shape[1] // step
    squares = grid[: rows * step, : columns * step].reshape(rows, step, columns, step, -1)
    return squares.swapaxes(1, 2).reshape(rows, columns, step * step, *grid.shape[2:])


def _median(blocks: Points) -> Points:
    """Of the readings in each block. It is always one of them, so edges stay sharp."""
    middle = np.isfinite(blocks).sum(axis=2, keepdims=True) // 2
    return np.take_along_axis(np.sort(blocks, axis=2), middle, axis=2)[..., 0]
