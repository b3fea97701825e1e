"""What a recording's depth shows of a site as a whole: its level surfaces, and its free floor.

Lengths are in metres.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import ndimage
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from lookplangraph.mapping.occupancy import Grid
from lookplangraph.mapping.recording.keyframes import Keyframe
from lookplangraph.perception.depth import Mask, Points

CELL = 0.05
LEVEL = 0.7
"""The least upward part of a level surface's normal. Dark and glossy tops read as warped."""
SURFACE_HEIGHTS = 0.2, 1.6
SMALLEST_SURFACE = 0.2
"""Square metres. A chair's seat is smaller."""
SAME_LEVEL, GAP = 0.02, 0.13
"""Two cells are of one surface if they differ this little in height, and lie this near."""
OBSTACLE_HEIGHTS = 0.12, 1.5
WALL_HEIGHT, DOOR_HEIGHT = 1.2, 1.9
"""A wall reaches above the first. What is above the second may be the lintel of a door."""
BODY = 0.25
"""The floor is free this far around where the camera has been."""


class Cloud:
    """The readings of all keyframes, pooled in small cubes."""

    def __init__(self, keyframes: Sequence[Keyframe]) -> None:
        self._keyframes = keyframes
        sums = np.zeros((0, 6))
        for start in range(0, len(keyframes), 20):  # A few at a time, to bound the memory.
            sums = _pooled(np.vstack([sums, *map(_readings, keyframes[start : start + 20])]))
        sums = sums[sums[:, 4] >= min(2, len(keyframes))]
        self.points: Points = sums[:, :3] / sums[:, 5:]
        self.is_level: Mask = sums[:, 3] / sums[:, 5] > LEVEL
        self.path: Points = np.array([frame.position for frame in keyframes])

    def surfaces(self) -> Iterator[Points]:
        """The points of each table top, seat and shelf."""
        heights = self.points[:, 2]
        points = self.points[
            self.is_level & (heights > SURFACE_HEIGHTS[0]) & (heights < SURFACE_HEIGHTS[1])
        ]
        if not len(points):
            return
        pairs = KDTree(points / (GAP, GAP, SAME_LEVEL)).query_pairs(1, output_type="ndarray")
        links = coo_matrix((np.ones(len(pairs)), pairs.T), shape=(len(points), len(points)))
        _, pieces = connected_components(links, directed=False)
        for (members,) in ndimage.value_indices(pieces).values():
            cells = np.unique(np.floor(points[members, :2] / CELL), axis=0)
            if len(cells) * CELL**2 >= SMALLEST_SURFACE:
                yield points[members]

    def grid(self) -> Grid:
        """The floor that was seen, seen across or walked on is free, where nothing stands on it."""
        heights = self.points[:, 2]
        in_the_way = (heights > OBSTACLE_HEIGHTS[0]) & (heights < OBSTACLE_HEIGHTS[1])
        occupied = self._counts(self.points[in_the_way]) > 1
        occupied |= self._counts(self.points[in_the_way & self.is_level]) > 0
        return self._with_floor(OBSTACLE_HEIGHTS[0], occupied)

    def rooms(self) -> Grid:
        """The same floor without its furniture: only what is as tall as a wall divides it."""
        heights = self.points[:, 2]
        upright = self._counts(self.points[heights < DOOR_HEIGHT]) * CELL
        high = self._counts(self.points[(heights > WALL_HEIGHT) & (heights < DOOR_HEIGHT)])
        walls = ndimage.binary_closing((upright > WALL_HEIGHT / 2) & (high > 0))
        return self._with_floor(DOOR_HEIGHT, walls | ((upright > WALL_HEIGHT) & (high == 0)))

    def _with_floor(self, height: float, occupied: Mask) -> Grid:
        """There is floor under each reading below a height, and under the ray that led to it."""
        seen = self._counts(self.points[self.points[:, 2] < height]) > 0
        for frame in self._keyframes:
            ends = frame.points(step=10).reshape(-1, 3)
            rays = np.linspace(frame.position, ends[ends[:, 2] < height], 40).reshape(-1, 3)
            cells = self._blank.cells(rays).clip(0, np.array(seen.shape) - 1)
            seen[*cells.T] = True
        floor = ndimage.binary_closing(seen, np.ones((3, 3)), iterations=2)
        walked = self._counts(self.path) > 0
        floor |= ndimage.distance_transform_edt(~walked) * CELL < BODY
        return replace(self._blank, free=floor & ~occupied, occupied=occupied)

    @cached_property
    def _blank(self) -> Grid:
        everything = np.vstack([self.points, self.path])[:, :2]
        corner = np.floor(everything.min(axis=0)) - 1
        shape = np.ceil((everything.max(axis=0) + 1 - corner) / CELL).astype(int)[::-1]
        nothing = np.zeros(shape, bool)
        return Grid(nothing, nothing, CELL, (float(corner[0]), float(corner[1]), 0.0))

    def _counts(self, points: Points) -> Points:
        """How many points lie over each cell of the floor."""
        counts = np.zeros(self._blank.free.shape, int)
        np.add.at(counts, tuple(self._blank.cells(points).T), 1)
        return counts


def _readings(frame: Keyframe) -> Points:
    """For each cube: the sums of x, y, z and the normal's z, one frame, and the readings."""
    points, normals = frame.surface(2)
    sums = _pooled(np.column_stack([points, normals[:, 2], np.ones((len(points), 2))]))
    sums[:, 4] = 1
    return sums


def _pooled(sums: Points) -> Points:
    """Add up the rows that lie in one cube."""
    cubes = np.floor(sums[:, :3] / sums[:, 5:] / CELL).astype(np.int64)
    _, cube = np.unique(cubes @ (2**42, 2**21, 1), return_inverse=True)
    return np.column_stack([np.bincount(cube, column) for column in sums.T])
