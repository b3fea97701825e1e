"""Finds which way is up in a recording's world, and how far down the floor is."""

import math
from collections.abc import Sequence

import numpy as np
from scipy import ndimage
from scipy.spatial.transform import Rotation

from lookplangraph.mapping.recording.keyframes import Keyframe
from lookplangraph.perception.depth import Points

PARALLEL = math.cos(math.radians(15))
ON_AN_AXIS = math.cos(math.radians(1.5))
"""If up is this near one of the world's axes, the recorder knew gravity, and the axis is exact."""
AT_ZERO = 0.15
"""Metres. A floor that lies this near a height of zero is left there."""
_MOST_FRAMES, _MOST_NORMALS, _CANDIDATES = 60, 20_000, 4


def levelling(keyframes: Sequence[Keyframe]) -> Points:
    """The 4x4 transform that puts z up and the floor at zero, turning no more than it must."""
    sample = keyframes[:: 1 + len(keyframes) // _MOST_FRAMES]
    points, normals = map(np.concatenate, zip(*(frame.surface(6) for frame in sample), strict=True))
    poses = np.array([frame.pose for frame in keyframes])
    up = _up(normals[:: 1 + len(normals) // _MOST_NORMALS], poses)
    transform = np.eye(4)
    transform[:3, :3] = Rotation.align_vectors([[0, 0, 1]], [up])[0].as_matrix()
    floor = _floor_height(points @ up, normals @ up > PARALLEL)
    transform[2, 3] = 0 if abs(floor) < AT_ZERO else -floor
    return transform


def _up(normals: Points, poses: Points) -> Points:
    """Up is along one of the commonest normals, or along the walls that have them."""
    modes = _modes(normals)
    corners = [np.cross(a, b) for i, a in enumerate(modes) for b in modes[:i] if abs(a @ b) < 0.7]
    axes = [*modes, *(corner / np.linalg.norm(corner) for corner in corners)]
    candidates = [sign * axis for axis in axes or np.eye(3) for sign in (1, -1)]
    up = max(candidates, key=lambda candidate: _likeness_to_up(candidate, normals, poses))
    for _ in range(3):  # A least-squares fit: floors are square to up, and walls run along it.
        along = np.abs(normals @ up)
        level, upright = normals[along > PARALLEL], normals[along < math.sqrt(1 - PARALLEL**2)]
        fitted = np.linalg.eigh(level.T @ level - upright.T @ upright)[1][:, -1]
        up = fitted * np.sign(fitted @ up) if abs(fitted @ up) > PARALLEL else up
    return np.asarray(up.round() if np.abs(up).max() > ON_AN_AXIS else up)


def _modes(normals: Points) -> list[Points]:
    """The commonest directions, each with its opposite, by mean shift."""
    modes: list[Points] = []
    while len(modes) < _CANDIDATES and len(normals) > 100:
        seeds = normals[:: 1 + len(normals) // 200]
        mode = seeds[(np.abs(seeds @ normals.T) > PARALLEL).sum(axis=1).argmax()]
        for _ in range(3):
            near = normals[np.abs(normals @ mode) > PARALLEL]
            mode = np.sign(near @ mode) @ near
            mode /= np.linalg.norm(mode)
        modes.append(mode)
        normals = normals[np.abs(normals @ mode) < 0.85]
    return modes


def _likeness_to_up(direction: Points, normals: Points, poses: Points) -> float:
    """Five clues, of which a camera on its side or one that stands still spoils only some."""
    facing = normals @ direction
    floors_over_ceilings = (facing > PARALLEL).mean() - (facing < -PARALLEL).mean()
    square = ((np.abs(facing) > PARALLEL) | (np.abs(facing) < 0.2)).mean()
    in_camera = (direction @ poses[:, :3, :3]).mean(axis=0)
    steadiness, top_of_picture = np.linalg.norm(in_camera), -in_camera[1]
    positions = poses[:, :3, 3]
    climbing = (positions @ direction).std() / (np.linalg.norm(positions.std(axis=0)) + 0.3)
    return float(floors_over_ceilings + square + steadiness + top_of_picture / 2 - climbing)


def _floor_height(heights: Points, is_level: Points) -> float:
    """The lowest large level surface, unless much lies under it, as under a table's top."""
    lowest = float(np.quantile(heights, 0.005))
    near_the_bottom = heights[is_level & (np.abs(heights - lowest) < 0.25)]
    if len(near_the_bottom) < 0.002 * len(heights) or not len(near_the_bottom):
        return lowest
    counts, edges = np.histogram(near_the_bottom, 50, (lowest - 0.25, lowest + 0.25))
    return float(edges[ndimage.gaussian_filter1d(counts.astype(float), 2).argmax()] + 0.005)
