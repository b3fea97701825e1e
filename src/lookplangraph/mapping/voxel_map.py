"""Pools the depth of a whole recording in voxels, which show its level surfaces and its free floor.

A *voxel* is a small cube of space. Lengths are in metres, and heights are above the floor.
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

VOXEL = 0.05
"""The side of a voxel, and of a cell of the floor."""
LEVEL = 0.7
"""The least upward part of a level surface's normal. It is low, as glossy tops read as warped."""
SURFACE_HEIGHTS = 0.2, 1.6
SMALLEST_SURFACE = 0.2
"""The least square metres of a surface. A chair's seat is smaller."""
SAME_LEVEL, LARGEST_GAP = 0.02, 0.13
"""Two voxels are of one surface if they differ this little in height, and lie this near."""
OBSTACLE_HEIGHTS = 0.12, 1.5
WALL_HEIGHT = 1.2
"""A wall reaches higher than this, and most furniture does not."""
DOOR_HEIGHT = 1.9
"""What is higher than this may be the lintel of a door, and so divides no rooms."""
BODY_RADIUS = 0.25
"""The floor is free this far around where the camera has been."""
FRAMES_AT_ONCE = 20
"""Frames are pooled a few at a time, which bounds the memory."""

_XYZ, _NORMAL_Z, _FRAMES, _READINGS = slice(0, 3), 3, 4, 5
"""The columns of a table of sums, which has a row for each voxel."""


class VoxelMap:
    """The surfaces that a recording shows, with one point for each voxel that two frames read."""

    def __init__(self, keyframes: Sequence[Keyframe]) -> None:
        self._keyframes = keyframes
        sums = np.zeros((0, 6))
        for start in range(0, len(keyframes), FRAMES_AT_ONCE):
            batch = keyframes[start : start + FRAMES_AT_ONCE]
            sums = _pooled(np.vstack([sums, *map(_sums_of, batch)]))
        sums = sums[sums[:, _FRAMES] >= min(2, len(keyframes))]
        self.points: Points = _mean_points(sums)
        self.is_level: Mask = sums[:, _NORMAL_Z] / sums[:, _READINGS] > LEVEL
        """Which of the points lie on a surface that faces up."""
        self.path: Points = np.array([frame.position for frame in keyframes])
        """Where the camera was at each keyframe."""

    def surfaces(self) -> Iterator[Points]:
        """Find the points of each table top, seat and shelf, by Euclidean clustering."""
        points = self.points[self.is_level & self._between(*SURFACE_HEIGHTS)]
        if not len(points):
            return
        scaled = points / (LARGEST_GAP, LARGEST_GAP, SAME_LEVEL)
        neighbours = KDTree(scaled).query_pairs(1, output_type="ndarray")
        shape = len(points), len(points)
        graph = coo_matrix((np.ones(len(neighbours)), neighbours.T), shape=shape)
        _, clusters = connected_components(graph, directed=False)
        for (members,) in ndimage.value_indices(clusters).values():
            floor_cells = np.unique(np.floor(points[members, :2] / VOXEL), axis=0)
            if len(floor_cells) * VOXEL**2 >= SMALLEST_SURFACE:
                yield points[members]

    def occupancy(self) -> Grid:
        """Make an occupancy grid, in which all that would be in a robot's way is occupied."""
        in_the_way = self._between(*OBSTACLE_HEIGHTS)
        occupied = self._counts(self.points[in_the_way]) > 1
        occupied |= self._counts(self.points[in_the_way & self.is_level]) > 0  # A thin table top.
        return self._grid(occupied, seen_below=OBSTACLE_HEIGHTS[0])

    def walls_only(self) -> Grid:
        """Make a grid without the furniture, for dividing the floor into rooms."""
        metres_filled = self._counts(self.points[self._between(-np.inf, DOOR_HEIGHT)]) * VOXEL
        reaches_high = self._counts(self.points[self._between(WALL_HEIGHT, DOOR_HEIGHT)]) > 0
        walls = ndimage.binary_closing((metres_filled > WALL_HEIGHT / 2) & reaches_high)
        seen_only_low = (metres_filled > WALL_HEIGHT) & ~reaches_high
        return self._grid(walls | seen_only_low, seen_below=DOOR_HEIGHT)

    def _between(self, lowest: float, highest: float) -> Mask:
        heights = self.points[:, 2]
        return (heights > lowest) & (heights < highest)

    def _grid(self, occupied: Mask, seen_below: float) -> Grid:
        """Complete a grid with its free cells, by ray casting.

        There is floor under each reading below a height, under the ray that led to that reading,
        and around the camera's path.
        """
        seen = self._counts(self.points[self._between(-np.inf, seen_below)]) > 0
        for frame in self._keyframes:
            ends = frame.points(step=10).reshape(-1, 3)
            along_rays = np.linspace(frame.position, ends[ends[:, 2] < seen_below], 40)
            cells = self._blank.cells(along_rays.reshape(-1, 3)).clip(0, np.array(seen.shape) - 1)
            seen[*cells.T] = True
        floor = ndimage.binary_closing(seen, np.ones((3, 3)), iterations=2)
        walked = self._counts(self.path) > 0
        floor |= ndimage.distance_transform_edt(~walked) * VOXEL < BODY_RADIUS
        return replace(self._blank, free=floor & ~occupied, occupied=occupied)

    @cached_property
    def _blank(self) -> Grid:
        """A grid of unknown cells that covers the recording, with a metre to spare."""
        everything = np.vstack([self.points, self.path])[:, :2]
        corner = np.floor(everything.min(axis=0)) - 1
        columns, rows = np.ceil((everything.max(axis=0) + 1 - corner) / VOXEL).astype(int)
        nothing = np.zeros((rows, columns), bool)
        return Grid(nothing, nothing, VOXEL, (float(corner[0]), float(corner[1]), 0.0))

    def _counts(self, points: Points) -> Points:
        """How many points lie over each cell of the floor."""
        counts = np.zeros(self._blank.free.shape, int)
        np.add.at(counts, tuple(self._blank.cells(points).T), 1)
        return counts


def _sums_of(frame: Keyframe) -> Points:
    """Make the table of sums of one frame."""
    points, normals = frame.points_and_normals(step=2)
    sums = _pooled(np.column_stack([points, normals[:, 2], np.ones((len(points), 2))]))
    sums[:, _FRAMES] = 1
    return sums


def _mean_points(sums: Points) -> Points:
    return sums[:, _XYZ] / sums[:, [_READINGS]]


def _pooled(sums: Points) -> Points:
    """Add up the rows of a table of sums that lie in one voxel."""
    voxels = np.floor(_mean_points(sums) / VOXEL).astype(np.int64)
    keys = voxels @ (2**42, 2**21, 1)  # One number for each voxel sorts much faster than three.
    _, voxel_of_row = np.unique(keys, return_inverse=True)
    return np.column_stack([np.bincount(voxel_of_row, column) for column in sums.T])
