"""Finds which way is up in a recording's world, and how far down the floor is.

It rests on the Manhattan-world assumption: most surfaces in a building are level or upright.
"""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy import ndimage
from scipy.spatial.transform import Rotation

from lookplangraph.mapping.recording.keyframes import Keyframe
from lookplangraph.perception.depth import Points, thinned

PARALLEL = math.cos(math.radians(15))
"""Two directions are taken to be the same if the cosine between them is more than this."""
ON_AN_AXIS = math.cos(math.radians(1.5))
"""If up is this near one of the world's axes, the recorder knew gravity, and the axis is exact."""
AT_ZERO = 0.15
"""A floor that lies within this many metres of a height of zero is left there."""
FLOOR_BAND = 0.25
"""The floor is looked for within this many metres of the lowest readings."""
_MOST_FRAMES, _MOST_NORMALS, _MOST_MODES = 60, 20_000, 4


def levelling_transform(keyframes: Sequence[Keyframe]) -> Points:
    """Find the 4x4 transform that puts z up and the floor at zero, with the least turning."""
    surfaces = [frame.points_and_normals(step=6) for frame in thinned(keyframes, _MOST_FRAMES)]
    points = np.concatenate([points for points, _ in surfaces])
    normals = np.concatenate([normals for _, normals in surfaces])
    poses = np.array([frame.pose for frame in keyframes])
    up = _up(thinned(normals, _MOST_NORMALS), poses)
    rotation, _ = Rotation.align_vectors([[0, 0, 1]], [up])
    transform = np.eye(4)
    transform[:3, :3] = rotation.as_matrix()
    floor = _floor_height(points @ up, is_level=normals @ up > PARALLEL)
    if abs(floor) >= AT_ZERO:
        transform[2, 3] = -floor
    return transform


def _up(normals: Points, poses: Points) -> Points:
    """Choose the likeliest direction for up, and then refine it."""
    candidates = [sign * axis for axis in _candidate_axes(normals) for sign in (1, -1)]
    up = max(candidates, key=lambda candidate: _likeness_to_up(candidate, normals, poses))
    for _ in range(3):  # A least-squares fit: floors are square to up, and walls run along it.
        along = np.abs(normals @ up)
        level = normals[along > PARALLEL]
        upright = normals[along < math.sqrt(1 - PARALLEL**2)]
        _, eigenvectors = np.linalg.eigh(level.T @ level - upright.T @ upright)
        fitted = eigenvectors[:, -1]
        if abs(fitted @ up) > PARALLEL:
            up = fitted * np.sign(fitted @ up)
    return up.round() if np.abs(up).max() > ON_AN_AXIS else up


def _candidate_axes(normals: Points) -> list[Points]:
    """List the commonest normals, and the lines in which each two such surfaces would meet.

    Where only walls were seen, one of those lines is the vertical.
    """
    modes = _modes(normals)
    axes = list(modes)
    for first, second in combinations(modes, 2):
        if abs(first @ second) < 0.7:
            corner = np.cross(first, second)
            axes.append(corner / np.linalg.norm(corner))
    return axes or list(np.eye(3))


def _modes(normals: Points) -> list[Points]:
    """Find the commonest directions by mean shift. A direction and its opposite count as one."""
    modes: list[Points] = []
    while len(modes) < _MOST_MODES and len(normals) > 100:
        seeds = thinned(normals, 200)
        neighbour_counts = (np.abs(seeds @ normals.T) > PARALLEL).sum(axis=1)
        mode = seeds[neighbour_counts.argmax()]
        for _ in range(3):
            near = normals[np.abs(normals @ mode) > PARALLEL]
            mode = np.sign(near @ mode) @ near
            mode /= np.linalg.norm(mode)
        modes.append(mode)
        normals = normals[np.abs(normals @ mode) < 0.85]
    return modes


def _likeness_to_up(direction: Points, normals: Points, poses: Points) -> float:
    """Score a direction by five clues. A camera that lies on its side spoils only some of them."""
    facing = normals @ direction
    # A camera sees more floors and tables than ceilings, and most other surfaces are upright.
    floors_over_ceilings = (facing > PARALLEL).mean() - (facing < -PARALLEL).mean()
    level_or_upright = ((np.abs(facing) > PARALLEL) | (np.abs(facing) < 0.2)).mean()
    # It turns about the vertical, which thus stays put in its frame, usually towards the top.
    in_camera = (direction @ poses[:, :3, :3]).mean(axis=0)
    steadiness, towards_top = np.linalg.norm(in_camera), -in_camera[1]
    # It hardly climbs.
    positions = poses[:, :3, 3]
    climbing = (positions @ direction).std() / (np.linalg.norm(positions.std(axis=0)) + 0.3)
    return float(floors_over_ceilings + level_or_upright + steadiness + towards_top / 2 - climbing)


def _floor_height(heights: Points, is_level: Points) -> float:
    """Find the commonest height of level surfaces near the bottom, or else the bottom itself."""
    lowest = float(np.quantile(heights, 0.005))
    near_the_bottom = heights[is_level & (np.abs(heights - lowest) < FLOOR_BAND)]
    if len(near_the_bottom) < max(0.002 * len(heights), 1):
        return lowest
    counts, edges = np.histogram(near_the_bottom, 50, (lowest - FLOOR_BAND, lowest + FLOOR_BAND))
    peak = ndimage.gaussian_filter1d(counts.astype(float), 2).argmax()
    return float((edges[peak] + edges[peak + 1]) / 2)
