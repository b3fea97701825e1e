"""The frames of a recording, and its *keyframes*: the sharp ones that show something new.

They are chosen in one pass. What is kept grows with the size of the site, and not with the length
of the recording. Lengths are in metres.
"""

import io
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from lookplangraph.errors import InputError
from lookplangraph.perception.depth import (
    QUARTER_TURN,
    Depth,
    Intrinsics,
    Points,
    pixel_rays,
    turned_lens,
)
from lookplangraph.perception.images import as_jpeg
from lookplangraph.perception.quality import sharpness
from lookplangraph.space import as_pose

DEPTH_SIDE = 280
"""A keyframe keeps at most this many readings along its longer side."""
JPEG_QUALITY = 92
RANGE = 6.0
"""Readings from farther away than this are too noisy to map by."""
SAME_VIEW_STEP, SAME_VIEW_TURN = 0.2, math.radians(10)
"""A camera that has moved less than this, and turned less than this, has the same view."""
FRAMES_COMPARED = 3
"""Of the frames with one view, so many are compared for sharpness."""
COVERAGE_CELL = 0.2
"""The side of the cubes of space in which views are counted."""
ENOUGH_VIEWS, MUCH_NEARER = 7, 1.6
"""A cube that has been seen so often is new only if it is now seen from so many times nearer."""
LEAST_NEW_SHARE = 0.15
"""A frame is kept if more than this share of its readings lie in new cubes."""


@dataclass(frozen=True, eq=False)
class Frame:
    """One moment of a recording. Its pixels are decoded only if they are asked for."""

    name: str
    pose: Points
    """The 4x4 transform from the optical frame to the recording's world."""
    picture: Callable[[], Image.Image]
    depth: Callable[[], Depth]
    progress: float
    """The share of the recording that lies before it."""


@dataclass(frozen=True, eq=False)
class Keyframe:
    """A chosen frame, with its picture compressed and its depth reduced, so that many fit."""

    name: str
    pose: Points
    """The 4x4 transform from the optical frame to the recording's world."""
    jpeg: bytes
    size: tuple[int, int]
    """The picture's width and height."""
    metres: Points
    """The depth image, with NaN for no reading."""
    lens: Intrinsics
    """The intrinsics, in the pixels of the depth image."""
    sharpness: float

    @staticmethod
    def of(frame: Frame, picture: Image.Image, depth: Depth, sharpness: float) -> "Keyframe":
        """Make a keyframe of a frame whose depth is aligned with its picture."""
        step = math.ceil(max(depth.size) / DEPTH_SIDE)
        # Small holes take a neighbour's reading. Averaging would blur the edges of things.
        metres = depth.metres[::step, ::step].copy()
        for offset in range(1, step):
            other = depth.metres[offset::step, offset::step]
            part = metres[: other.shape[0], : other.shape[1]]
            np.copyto(part, other, where=np.isnan(part))
        fx, fy, cx, cy = (value / step for value in depth.lens)
        small = metres.astype(np.float16)
        packed = as_jpeg(picture, JPEG_QUALITY)
        return Keyframe(
            frame.name, frame.pose, packed, picture.size, small, (fx, fy, cx, cy), sharpness
        )

    def picture(self) -> Image.Image:
        """Decode the colour picture."""
        return Image.open(io.BytesIO(self.jpeg)).convert("RGB")

    def depth(self) -> Depth:
        """The depth image with the camera's pose, as a robot's look gives it."""
        return Depth(self.metres, intrinsics=self.lens, camera_pose=as_pose(self.pose))

    @property
    def position(self) -> Points:
        """Where the camera was in the world."""
        return self.pose[:3, 3]

    @property
    def depth_size(self) -> tuple[int, int]:
        """The width and height of the depth image."""
        return self.metres.shape[1], self.metres.shape[0]

    @property
    def scale(self) -> float:
        """How many of the picture's pixels make one of the depth image's."""
        return self.size[0] / self.depth_size[0]

    def rays(self, step: int = 1) -> Points:
        """For every `step`-th pixel, its direction in the world, scaled to a metre of depth."""
        return pixel_rays(self.lens, self.depth_size, step) @ self.pose[:3, :3].T

    def points(self, step: int = 1) -> Points:
        """For every `step`-th pixel, its point in the world. NaN is a hole, or is too far away."""
        metres = self.metres[::step, ::step].astype(np.float32)
        metres[metres > RANGE] = np.nan
        return self.rays(step) * metres[..., None] + self.position

    def points_and_normals(self, step: int) -> tuple[Points, Points]:
        """List the points whose neighbours have readings, and their normals towards the camera."""
        grid = self.points(step)
        across = grid[1:-1, 2:] - grid[1:-1, :-2]
        down = grid[2:, 1:-1] - grid[:-2, 1:-1]
        points, normals = grid[1:-1, 1:-1], np.cross(down, across)
        lengths = np.linalg.norm(normals, axis=-1)
        valid = (lengths > 0) & np.isfinite(points[..., 0])
        return points[valid], normals[valid] / lengths[valid, None]

    def project(self, points: Points) -> tuple[Points, Points, Points]:
        """Project points of the world into the depth image.

        For each point, this gives its column and row, its own depth, and the reading at that pixel.
        A point that is outside the picture has NaN for its depth.
        """
        optical = (points - self.position) @ self.pose[:3, :3]
        depths = np.maximum(optical[:, 2], 1e-3)
        focal_lengths, principal_point = self.lens[:2], self.lens[2:]
        pixels = optical[:, :2] / depths[:, None] * focal_lengths + principal_point
        nearest = pixels.clip(0, np.array(self.depth_size) - 1).round().astype(int)
        in_picture = (np.abs(pixels - nearest) <= 0.5).all(axis=1) & (optical[:, 2] > 0.05)
        readings = self.metres[nearest[:, 1], nearest[:, 0]].astype(np.float32)
        return pixels, np.where(in_picture, depths, np.nan), readings

    def turned(self) -> "Keyframe":
        """The same frame, with its picture and its depth given a quarter turn anticlockwise."""
        return replace(
            self,
            pose=self.pose @ QUARTER_TURN,
            jpeg=as_jpeg(self.picture().rotate(90, expand=True), JPEG_QUALITY),
            size=self.size[::-1],
            metres=np.rot90(self.metres),
            lens=turned_lens(self.lens, self.depth_size[0]),
        )


def select_keyframes(frames: Iterable[Frame]) -> list[Keyframe]:
    """Choose the frames that are worth mapping by, and keep their order."""
    coverage = _Coverage()
    candidates = map(_sharpest, _new_viewpoints(frames))
    return [keyframe for keyframe in candidates if coverage.add_if_new(keyframe)]


def _new_viewpoints(frames: Iterable[Frame]) -> Iterator[list[Frame]]:
    """Group the first few frames from each viewpoint. One that was visited before is skipped."""
    visited = np.zeros((0, 4, 4))
    group: list[Frame] = []
    for frame in frames:
        if group and not _is_same_view(group[0].pose, frame.pose):
            visited = np.concatenate([visited, group[0].pose[None]])
            yield group
            group = []
        if not group and _is_same_view(visited, frame.pose).any():
            continue
        if len(group) < FRAMES_COMPARED:
            group.append(frame)
    if group:
        yield group


def _is_same_view(poses: Points, pose: Points) -> Points:
    """Whether one pose, or each of a stack of them, has about the same view as another."""
    is_near = np.linalg.norm(poses[..., :3, 3] - pose[:3, 3], axis=-1) < SAME_VIEW_STEP
    looks_the_same_way = poses[..., :3, 2] @ pose[:3, 2] > math.cos(SAME_VIEW_TURN)
    return np.asarray(is_near & looks_the_same_way)


def _sharpest(frames: list[Frame]) -> Keyframe:
    """Decode some frames, and make a keyframe of the sharpest."""
    pictures = [frame.picture() for frame in frames]
    scores = [sharpness(picture) for picture in pictures]
    best = scores.index(max(scores))
    frame, picture = frames[best], pictures[best]
    try:
        depth = frame.depth().aligned_with(picture.size)
    except InputError as error:
        if frame.name in str(error):
            raise
        raise InputError(f"{frame.name}: {error}") from None
    return Keyframe.of(frame, picture, depth, scores[best])


class _Coverage:
    """Counts how often each cube of space has been seen by the keyframes, and from how near."""

    def __init__(self) -> None:
        self._seen: dict[tuple[int, ...], tuple[int, float]] = {}

    def add_if_new(self, keyframe: Keyframe) -> bool:
        """Count a frame in if it shows enough that is new, and say whether it did."""
        points = keyframe.points(step=8).reshape(-1, 3)
        points = points[np.isfinite(points[:, 0])]
        distances = np.linalg.norm(points - keyframe.position, axis=1).tolist()
        cubes = list(map(tuple, np.floor(points / COVERAGE_CELL).astype(int).tolist()))
        new_readings = 0
        for cube, distance in zip(cubes, distances, strict=True):
            views, nearest = self._seen.get(cube, (0, math.inf))
            if views < ENOUGH_VIEWS or distance * MUCH_NEARER < nearest:
                new_readings += 1
        if new_readings <= LEAST_NEW_SHARE * len(cubes):
            return False
        distance_by_cube = dict(zip(cubes, distances, strict=True))  # A cube counts once a frame.
        for cube, distance in distance_by_cube.items():
            views, nearest = self._seen.get(cube, (0, math.inf))
            self._seen[cube] = views + 1, min(nearest, distance)
        return True
