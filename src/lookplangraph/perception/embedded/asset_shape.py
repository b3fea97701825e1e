"""Reads the shape of the asset itself from depth: its door, its inside, and where its top ends.

Lengths are in metres. Points are levelled: to the right of the camera, ahead of it and above it.
"""

import numpy as np

from lookplangraph.perception.depth import Mask, Points, thinned
from lookplangraph.perception.point_cloud import PointCloud
from lookplangraph.scene.node import State

SHALLOWEST_CUPBOARD = 0.15
LEAST_RECESSED_SHARE = 0.1
"""The share of the picture's middle that an open cupboard fills. Noise and handles fill less."""
DOOR_WARP = 0.015
"""How far the readings of a shut door may stray from an upright plane."""
HEADROOM = 0.05
"""A roof is at least this far over the centre of an object."""
LEAST_ROOF_READINGS = 20
"""Fewer readings than this over an object are noise."""
LEAST_TOP_SHARE = 0.15
"""The share of the picture's middle that a level plane must fill, to be the asset's top."""
FLOOR_BELOW = 1.0
"""A surface this far under the camera may be the floor, which says nothing of the asset."""
TOP_POINTS = 2000
"""About how many points of the top are kept. More only cost time."""
GAP = 0.3
"""Surfaces at one height that are this far apart are two pieces of furniture."""
FAR_FROM_TOP = 0.6
"""An object this far from the top is elsewhere. It is generous, as objects hide some of the top."""
BELOW_TOP = 0.35
"""An object that is this much lower than the top is elsewhere at half of that distance."""


def door_state(points: Points) -> State | None:
    """Say whether a cupboard is open or closed, if the grid of points shows that plainly."""
    if _is_recessed(points):
        return State.OPEN
    if _is_one_upright_face(points):
        return State.CLOSED
    return None


def is_under_a_roof(points: Points, mask: Mask, centre: Points) -> bool:
    """Whether something reaches out over the object in a mask, as a cupboard's shelf does."""
    rows, columns = np.nonzero(mask)
    higher_in_picture = points[: rows.min(), columns.min() : columns.max() + 1].reshape(-1, 3)
    _, ahead, height = higher_in_picture.T
    overhangs = (height > centre[2] + HEADROOM) & (ahead < centre[1])
    return bool(overhangs.sum() > LEAST_ROOF_READINGS)


def find_top(cloud: PointCloud) -> Points | None:
    """Find some points of the level surface that the camera is aimed at, if there is one."""
    height, width = cloud.points.shape[:2]
    aimed_at = cloud.points[height // 3 :, width // 4 : -width // 4]
    level_planes = filter(cloud.is_level, cloud.planes)
    top = max(level_planes, key=lambda plane: plane.holds(aimed_at).sum(), default=None)
    if top is None or top.clearance > FLOOR_BELOW or top.holds(aimed_at).mean() < LEAST_TOP_SHARE:
        return None
    points = thinned(cloud.level_points[top.holds(cloud.points)], TOP_POINTS)
    nearest_first = points[points[:, 1].argsort()]
    gaps = np.flatnonzero(np.diff(nearest_first[:, 1]) > GAP)
    return max(np.split(nearest_first, gaps + 1), key=len)


def is_off_the_top(centre: Points, top: Points) -> bool:
    """Whether an object is in the room behind the asset, or on the floor beside it."""
    offsets = top - centre
    distances = np.linalg.norm(offsets[:, :2], axis=1)
    # The nearest hundredth is passed over, since a far wall crosses the top's plane in a line.
    nearest = distances.argsort()[len(top) // 100]
    is_lower = offsets[nearest, 2] > BELOW_TOP
    limit = FAR_FROM_TOP / 2 if is_lower else FAR_FROM_TOP
    return bool(distances[nearest] > limit)


def _is_recessed(points: Points) -> bool:
    """Whether the middle of the picture has something nearer both to its left and to its right."""
    height, width = points.shape[:2]
    ahead = np.nan_to_num(points[height // 4 : -height // 4, :, 1], nan=np.inf)
    nearest_to_left = np.minimum.accumulate(ahead, axis=1)
    nearest_to_right = np.minimum.accumulate(ahead[:, ::-1], axis=1)[:, ::-1]
    rim = np.maximum(nearest_to_left, nearest_to_right)
    is_recessed = np.isfinite(ahead) & (ahead > rim + SHALLOWEST_CUPBOARD)
    return bool(is_recessed[:, width // 3 : -width // 3].mean() > LEAST_RECESSED_SHARE)


def _is_one_upright_face(points: Points) -> bool:
    """Whether the readings in the middle of the picture lie on a line, as seen from above."""
    height, width = points.shape[:2]
    middle = points[2 * height // 5 : -2 * height // 5, 4 * width // 9 : -4 * width // 9]
    has_reading = np.isfinite(middle[..., 0])
    if not has_reading.size or has_reading.mean() < 0.5:
        return False
    from_above = middle[has_reading][:, :2]
    singular_values = np.linalg.svd(from_above - from_above.mean(axis=0), compute_uv=False)
    distance_from_line = singular_values[-1] / len(from_above) ** 0.5
    return bool(distance_from_line < DOOR_WARP)
