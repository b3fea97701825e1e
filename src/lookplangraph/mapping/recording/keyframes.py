"""Chooses, in one pass, the sharp frames that show something new.

What is kept grows with the size of the site, and not with the length of the recording.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from PIL.Image import Image

from lookplangraph.errors import InputError
from lookplangraph.mapping.recording.frames import Frame, Keyframe
from lookplangraph.perception.depth import Points
from lookplangraph.perception.quality import sharpness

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


def keyframes(frames: Iterable[Frame]) -> list[Keyframe]:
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
    picture: Image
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
