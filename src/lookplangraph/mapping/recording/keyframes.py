"""Chooses, in one pass, the sharp frames that show something new.

What is kept grows with the size of the site, and not with the length of the recording.
"""

import io
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from lookplangraph.errors import InputError
from lookplangraph.perception.depth import Depth, Intrinsics, Points
from lookplangraph.perception.quality import sharpness
from lookplangraph.space import as_pose

DEPTH_SIDE = 280
"""A keyframe keeps at most this many readings along its longer side."""
RANGE = 6.0
"""Metres. Readings from farther away are too noisy to map by."""
_QUARTER_TURN = np.array([[0, -1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
"""From the optical frame of a picture that has been turned anticlockwise, to the camera's."""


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
    """A frame that shows something new, packed small."""

    name: str
    pose: Points
    jpeg: bytes
    size: tuple[int, int]
    """The picture's width and height."""
    metres: Points
    """The depth image, with NaN for no reading."""
    lens: Intrinsics
    """In the pixels of the depth image."""
    sharpness: float

    @staticmethod
    def of(frame: Frame, picture: Image.Image, depth: Depth, sharpness: float) -> "Keyframe":
        """Pack a frame whose depth is aligned with its picture."""
        step = math.ceil(max(depth.size) / DEPTH_SIDE)
        # Small holes take a neighbour's reading. Averaging would blur the edges of things.
        metres = depth.metres[::step, ::step].copy()
        for offset in range(1, step):
            other = depth.metres[offset::step, offset::step]
            part = metres[: other.shape[0], : other.shape[1]]
            np.copyto(part, other, where=np.isnan(part))
        fx, fy, cx, cy = (value / step for value in depth.lens)
        small = metres.astype(np.float16)
        packed = _packed(picture)
        return Keyframe(
            frame.name, frame.pose, packed, picture.size, small, (fx, fy, cx, cy), sharpness
        )

    def picture(self) -> Image.Image:
        return Image.open(io.BytesIO(self.jpeg)).convert("RGB")

    def depth(self) -> Depth:
        """The depth image with the camera's pose, as a robot's look gives it."""
        return Depth(self.metres, intrinsics=self.lens, camera_pose=as_pose(self.pose))

    @property
    def position(self) -> Points:
        return self.pose[:3, 3]

    @property
    def scale(self) -> float:
        """The pixels of the picture to one of the depth image."""
        return float(self.size[0] / self.metres.shape[1])

    def rays(self, step: int = 1) -> Points:
        """For every so many readings, the way that it lies in the world, for a metre of depth."""
        rows, columns = np.indices(self.metres.shape, np.float32)[:, ::step, ::step]
        fx, fy, cx, cy = self.lens
        optical = np.stack([(columns - cx) / fx, (rows - cy) / fy, np.ones_like(rows)], axis=-1)
        return np.asarray(optical @ self.pose[:3, :3].T)

    def points(self, step: int = 1) -> Points:
        """For every so many readings, its point in the world. NaN is a hole, or is too far."""
        metres = self.metres[::step, ::step].astype(np.float32)
        metres[metres > RANGE] = np.nan
        return np.asarray(self.rays(step) * metres[..., None] + self.position)

    def surface(self, step: int) -> tuple[Points, Points]:
        """A row for each point that has a normal, and the normals, which face the camera."""
        points = self.points(step)
        across, down = points[1:-1, 2:] - points[1:-1, :-2], points[2:, 1:-1] - points[:-2, 1:-1]
        normals, points = np.cross(down, across), points[1:-1, 1:-1]
        lengths = np.linalg.norm(normals, axis=-1)
        read = (lengths > 0) & np.isfinite(points[..., 0])
        return points[read], normals[read] / lengths[read, None]

    def project(self, points: Points) -> tuple[Points, Points, Points]:
        """For points of the world: their pixels in the depth image, depths, and the readings there.

        Pixels are columns and rows. A point that is out of the picture has NaN for its depth.
        """
        optical = (points - self.position) @ self.pose[:3, :3]
        ahead = np.maximum(optical[:, 2], 1e-3)
        pixels = optical[:, :2] / ahead[:, None] * self.lens[:2] + self.lens[2:]
        limits = np.array(self.metres.shape[::-1]) - 1
        within = pixels.clip(0, limits).round().astype(int)
        is_shown = (np.abs(pixels - within) <= 0.5).all(axis=1) & (optical[:, 2] > 0.05)
        readings = self.metres[within[:, 1], within[:, 0]].astype(np.float32)
        return pixels, np.where(is_shown, ahead, np.nan), readings

    def turned(self) -> "Keyframe":
        """With its picture turned a quarter anticlockwise."""
        fx, fy, cx, cy = self.lens
        return replace(
            self,
            pose=self.pose @ _QUARTER_TURN,
            jpeg=_packed(self.picture().rotate(90, expand=True)),
            size=self.size[::-1],
            metres=np.rot90(self.metres),
            lens=(fy, fx, cy, self.metres.shape[1] - 1 - cx),
        )


def _packed(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=92)
    return file.getvalue()


STEP, TURN = 0.2, math.radians(10)
"""A camera that has moved fewer metres than this, and turned less, has the same view."""
TRIES = 3
"""Of the frames with one view, how many are compared for sharpness."""
CELL = 0.2
"""The metres along a side of the cubes in which views are counted."""
ENOUGH_VIEWS = 7
"""A spot that has been seen this often is not new, unless it is now seen from much nearer."""
NEARER = 1.6
NEW_SHARE = 0.15
"""Of a frame's readings, that must be of new spots."""


def select_keyframes(frames: Iterable[Frame]) -> list[Keyframe]:
    """The frames that are worth mapping by, in their order."""
    kept: list[Keyframe] = []
    visited, coverage = _Viewpoints(), _Coverage()
    for best in _sharpest_of_each_view(frames, visited):
        try:
            depth = best.frame.depth().aligned_with(best.picture.size)
        except InputError as error:
            named = best.frame.name in str(error)
            raise InputError(str(error) if named else f"{best.frame.name}: {error}") from None
        keyframe = Keyframe.of(best.frame, best.picture, depth, best.sharpness)
        if coverage.takes(keyframe):
            kept.append(keyframe)
    return kept


@dataclass(frozen=True)
class _Candidate:
    frame: Frame
    picture: Image.Image
    sharpness: float


class _Viewpoints:
    """The poses from which a frame has been taken."""

    def __init__(self) -> None:
        self._poses = np.zeros((0, 4, 4))

    def add(self, pose: Points) -> None:
        self._poses = np.concatenate([self._poses, pose[None]])

    def __contains__(self, pose: Points) -> bool:
        return bool(_same_view(self._poses, pose).any())


def _same_view(poses: Points, pose: Points) -> Points:
    is_near = np.linalg.norm(poses[..., :3, 3] - pose[:3, 3], axis=-1) < STEP
    return np.asarray(is_near & (poses[..., :3, 2] @ pose[:3, 2] > math.cos(TURN)))


def _sharpest_of_each_view(frames: Iterable[Frame], visited: _Viewpoints) -> Iterator[_Candidate]:
    """Frames from a viewpoint that was visited earlier are not even decoded."""
    tried: list[_Candidate] = []
    for frame in frames:
        if tried and not _same_view(tried[0].frame.pose, frame.pose):
            visited.add(tried[0].frame.pose)
            yield max(tried, key=lambda candidate: candidate.sharpness)
            tried = []
        if len(tried) < TRIES and (tried or frame.pose not in visited):
            picture = frame.picture()
            tried.append(_Candidate(frame, picture, sharpness(picture)))
    if tried:
        yield max(tried, key=lambda candidate: candidate.sharpness)


class _Coverage:
    """For each cube of space: how often it has been seen, and from how near."""

    def __init__(self) -> None:
        self._seen: dict[tuple[int, ...], tuple[int, float]] = {}

    def takes(self, keyframe: Keyframe) -> bool:
        """Whether a frame shows enough that is new. If it does, it is counted."""
        points = keyframe.points(step=8).reshape(-1, 3)
        points = points[np.isfinite(points[:, 0])]
        distances = np.linalg.norm(points - keyframe.position, axis=1).tolist()
        cubes = list(map(tuple, np.floor(points / CELL).astype(int).tolist()))
        new = 0
        for cube, distance in zip(cubes, distances, strict=True):
            views, nearest = self._seen.get(cube, (0, math.inf))
            new += views < ENOUGH_VIEWS or distance * NEARER < nearest
        if new <= NEW_SHARE * len(cubes):
            return False
        for cube, distance in dict(zip(cubes, distances, strict=True)).items():
            views, nearest = self._seen.get(cube, (0, math.inf))
            self._seen[cube] = views + 1, min(nearest, distance)
        return True
