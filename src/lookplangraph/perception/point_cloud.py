"""Turns a depth image into points, fits planes to them, and finds the points of a boxed object.

Lengths are in metres, and points are in the camera's optical frame unless it is said otherwise.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lookplangraph.perception import boxes
from lookplangraph.perception.depth import UPRIGHT, Depth, Mask, Points, blocks, levelled
from lookplangraph.space import Box

LONGEST_SIDE = 400
"""Readings are pooled down to at most this many across, which also reduces their noise."""
ROUGHNESS = 0.003
"""How far a point may lie off its plane. As much again is allowed for noise at a metre's range."""
RANSAC_POINTS, RANSAC_TRIES = 1500, 120
"""So many tries among so many points nearly always hit a plane that holds a third of them."""
LARGE_PLANE = 0.06
"""The least share of the picture that a table, a wall or a floor fills."""
FACING_UP = 0.3
"""The least cosine between the picture's up and the normal of a surface that could carry things."""
LEVEL = math.cos(math.radians(20))
"""The least cosine between the true up and the normal of a level surface."""

SURROUNDINGS = 1.4
"""The background of a box is looked for in a frame that is this much larger."""
BACKGROUND_SHARE = 0.2
"""The share of that frame which a plane must fill, to count as background."""
SOLID_SHARE = 0.08
"""If less of a box than this stands out from the background, its object is flat, clear or shiny."""
SOLID_SHARE_IF_CLEAR = 0.24
"""The same share for a class that is often clear, of which only a cap or a label may show."""
FRONT_QUANTILE = 0.3
"""This quantile of the depths in a box's middle is the object's, since the background is behind."""
THICKEST = 0.8
"""How far an object may reach before and behind that depth, as a share of its box's longer side."""


@dataclass(frozen=True, eq=False)
class Plane:
    """A flat surface, such as a table's top or a wall."""

    normal: Points
    """The unit normal that points to the camera's side."""
    clearance: float
    """The camera's distance from the plane."""

    def height(self, points: Points) -> Points:
        """The signed distance of each point from the plane, positive on the camera's side."""
        return np.asarray(points @ self.normal + self.clearance)

    def holds(self, points: Points) -> Mask:
        """Which of some points lie on the plane, within the camera's noise."""
        return np.abs(self.height(points)) < _tolerance(points)


@dataclass(frozen=True, eq=False)
class Cluster:
    """The visible surface of one object."""

    mask: Mask
    """The cells of the point cloud that show the object."""
    points: Points
    size: tuple[float, float]
    """The width and height of its box, at its distance."""
    is_solid: bool
    """Whether it stands out in depth. If not, the mask is just the middle of its box."""

    @property
    def centre(self) -> Points:
        """The mean of its points."""
        return np.asarray(self.points.mean(axis=0))


class PointCloud:
    """A depth image as a coarse grid of points. Its methods take boxes in the picture's pixels."""

    def __init__(self, depth: Depth, picture_size: boxes.Size) -> None:
        step = math.ceil(max(depth.size) / LONGEST_SIDE)
        self._rays = blocks(depth.rays(), step).mean(axis=2)
        metres = _median(blocks(depth.metres, step))
        self.points: Points = self._rays * metres[..., None]
        """The point that each cell of the grid shows, or NaN where there is no reading."""
        rows, columns = metres.shape
        self._size = columns, rows
        self._cells_per_pixel = columns / picture_size[0], rows / picture_size[1]
        self._cell_width = step / depth.focal_length
        """The width of a cell at a depth of one metre."""
        self._given_up = depth.up

    @cached_property
    def planes(self) -> list[Plane]:
        """The large planes in view, the largest first."""
        return list(fit_planes(self.points, LARGE_PLANE))

    @cached_property
    def up(self) -> Points:
        """The direction of up: as it was given, or else that of the largest upward-facing plane."""
        if self._given_up is not None:
            return self._given_up
        for plane in self.planes:
            if plane.normal @ UPRIGHT > FACING_UP:
                return plane.normal
        return UPRIGHT

    @cached_property
    def level_points(self) -> Points:
        """For each cell, the metres to the right of the camera, ahead of it and above it."""
        return levelled(self.points, self.up)

    def is_level(self, plane: Plane) -> bool:
        """Whether a plane is horizontal, and is seen from above."""
        return bool(plane.normal @ self.up > LEVEL)

    def length(self, box: Box) -> float | None:
        """Estimate the longer side of the object in a box, if the box's middle has any readings."""
        box = self._in_cells(box)
        depths = self.points[boxes.window(boxes.middle(box), self._size)][..., 2]
        depths = depths[np.isfinite(depths)]
        if not depths.size:
            return None
        distance = float(np.quantile(depths, FRONT_QUANTILE))
        return boxes.longer_side(box) * self._cell_width * distance

    def cluster(
        self, box: Box, *, without: Sequence[Box] = (), see_through: bool = False
    ) -> Cluster | None:
        """Find the points of the object in a box: those in front of the planes around the box.

        `without` gives the boxes of other objects, whose points are left out. A `see_through`
        object may give no readings, or those of what is behind it.
        """
        box = self._in_cells(box)
        inside = self._mask(box)
        around = self._mask(boxes.grown(box, SURROUNDINGS, pixels=3)) & ~inside
        background = list(fit_planes(self.points[around], BACKGROUND_SHARE))
        foreground = self._in_front_of(background, inside)
        least_share = SOLID_SHARE_IF_CLEAR if see_through else SOLID_SHARE
        if foreground.sum() < least_share * inside.sum():
            return self._faint_cluster(box, background, see_through)

        own = foreground.copy()
        for other in without:
            own &= ~self._mask(self._in_cells(other))
        is_mostly_covered = own.sum() <= foreground.sum() / 4
        mask = self._at_one_depth(foreground if is_mostly_covered else own, box)
        return self._as_cluster(box, mask, self.points[mask], is_solid=True)

    def _in_front_of(self, planes: list[Plane], cells: Mask) -> Mask:
        """Which of some cells have a reading on the camera's side of all the planes."""
        mask = cells & np.isfinite(self.points[..., 2])
        readings = self.points[mask]
        stands_out = np.ones(len(readings), bool)
        for plane in planes:
            stands_out &= plane.height(readings) > _tolerance(readings)
        mask[mask] = stands_out
        return mask

    def _at_one_depth(self, mask: Mask, box: Box) -> Mask:
        """Drop the cells that are well before or behind the object in the middle of the box."""
        middle = mask & self._mask(boxes.middle(box))
        depths = self.points[..., 2]
        sample = depths[middle if middle.any() else mask]
        typical = np.quantile(sample, FRONT_QUANTILE, method="nearest")
        reach = THICKEST * boxes.longer_side(box) * self._cell_width * typical
        return np.asarray(mask & (np.abs(depths - typical) <= reach))

    def _faint_cluster(
        self, box: Box, background: list[Plane], see_through: bool
    ) -> Cluster | None:
        """Place an object that hardly shows in depth.

        Either it lies flat on its support, and the readings are good. Or it is clear or shiny, and
        is taken to stand where the foot of its box meets a level surface.
        """
        middle = self._mask(boxes.middle(box))
        read = middle & np.isfinite(self.points[..., 2])
        lies_flat = not see_through and read.sum() > middle.sum() / 2
        supports = [] if lies_flat else list(filter(self.is_level, background))
        if not supports:
            return self._as_cluster(box, middle, self.points[read]) if read.any() else None
        distance = self._standing_distance(box, supports[0])
        if distance is None:
            return None
        centre = self._rays[middle].mean(axis=0) * distance
        return self._as_cluster(box, middle, centre[None])

    def _standing_distance(self, box: Box, support: Plane) -> float | None:
        """The depth of the middle of an object whose box ends at its foot on a level surface."""
        rays = self._rays[self._mask(box)]
        central = rays.mean(axis=0)
        steepest = rays[np.argmin(rays @ support.normal / np.linalg.norm(rays, axis=1))]
        if steepest @ support.normal >= 0:
            return None
        foot = steepest * support.clearance / -(steepest @ support.normal)
        width, length = np.sort(np.subtract(box[2:], box[:2])) * self._cell_width * foot[2]
        from_above = levelled(np.stack([foot, central]), support.normal)[:, :2]
        foot_away, central_away = np.linalg.norm(from_above, axis=1)
        over_its_foot = (foot_away + width / 4) / max(central_away, 1e-6)
        # From straight above, the foot says nothing. The size still bounds how high the middle is.
        descent = max(-(central @ support.normal), 1e-6)
        nearest = (support.clearance - length / 2) / descent
        farthest = support.clearance / descent - width / 2
        return float(min(max(over_its_foot, nearest), farthest))

    def _as_cluster(self, box: Box, mask: Mask, points: Points, is_solid: bool = False) -> Cluster:
        left, top, right, bottom = box
        cell_width = self._cell_width * float(points[:, 2].mean())
        size = (right - left) * cell_width, (bottom - top) * cell_width
        return Cluster(mask, points, size, is_solid)

    def _in_cells(self, box: Box) -> Box:
        return boxes.scaled(box, *self._cells_per_pixel)

    def _mask(self, box: Box) -> Mask:
        return boxes.mask(box, self._size)


def fit_planes(points: Points, least_share: float) -> Iterator[Plane]:
    """Find the planes that each hold a given share of some points, the largest first.

    This is sequential RANSAC, with a fixed seed so that a picture always gives the same planes.
    """
    random = np.random.default_rng(0)
    remaining = points[np.isfinite(points[..., 2])]
    remaining = remaining[random.permutation(len(remaining))[:RANSAC_POINTS]]
    enough = max(least_share * len(remaining), 10)
    while len(remaining) >= enough:
        first, second, third = remaining[random.integers(len(remaining), size=(3, RANSAC_TRIES))]
        normals = np.cross(second - first, third - first)
        with np.errstate(invalid="ignore"):  # Three points in a line give NaN, and no inliers.
            normals /= np.linalg.norm(normals, axis=1, keepdims=True)
        heights = normals @ remaining.T - (normals * first).sum(axis=1, keepdims=True)
        inliers_by_try = np.abs(heights) < _tolerance(remaining)
        inliers = inliers_by_try[inliers_by_try.sum(axis=1).argmax()]
        if inliers.sum() < enough:
            return
        plane = _least_squares_plane(remaining[inliers])
        yield plane
        remaining = remaining[~(inliers | plane.holds(remaining))]


def _least_squares_plane(points: Points) -> Plane:
    centre = points.mean(axis=0)
    _, _, axes = np.linalg.svd(points - centre, full_matrices=False)
    normal = axes[2]
    if normal @ centre >= 0:
        normal = -normal
    return Plane(normal, float(-normal @ centre))


def _tolerance(points: Points) -> Points:
    """How far each point may lie off a plane. Noise grows with the square of the distance."""
    return np.asarray(ROUGHNESS * (1 + points[..., 2] ** 2))


def _median(squares: Points) -> Points:
    """The median reading of each square. It is always one of the readings, so edges stay sharp."""
    middle = np.isfinite(squares).sum(axis=2, keepdims=True) // 2
    return np.take_along_axis(np.sort(squares, axis=2), middle, axis=2)[..., 0]
