"""What depth shows of the asset itself: its door, its inside, and where it ends.

Lengths are in metres, and points are to the right of the camera, ahead of it and above it.
"""

import numpy as np

from lookplangraph.perception.depth import Mask, Points
from lookplangraph.perception.point_cloud import LEVEL, PointCloud
from lookplangraph.scene.node import State

RECESS = 0.15
"""A cupboard is at least this deep."""
RECESSED_SHARE = 0.1
"""Of the middle of the picture. Noise and handles make fewer readings look recessed."""
DOOR_WARP = 0.015
"""How far the readings of a shut door stray from an upright plane."""
HEADROOM = 0.05
"""A roof is at least this far over the centre of a thing."""
ROOF_CELLS = 20
"""Fewer readings than this over a thing are noise."""
TOP_SHARE = 0.15
"""Of the middle of the picture, that the top of the asset must fill to be taken for it."""
FLOOR_BELOW = 1.0
"""A surface this far under the camera may be the floor, which says nothing of the asset."""
TOP_POINTS = 2000
"""About how many points of the top are kept. More only cost time."""
GAP = 0.3
"""Surfaces at one height that are this far apart are two pieces of furniture."""
FAR_OFF = 0.6
"""A thing this far from the asset's top is elsewhere in the room. Things hide some of the top."""
FALLEN = 0.35
"""So is one that is this much lower than the top, and half as far from it."""


def door_state(points: Points) -> State | None:
    """Open if the middle of the picture lies in a recess, and closed if it is one upright face."""
    if _is_recessed(points):
        return State.OPEN
    return State.CLOSED if _is_one_face(points) else None


def _is_recessed(points: Points) -> bool:
    """Whether the middle has something nearer both to its left and to its right."""
    height, width = points.shape[:2]
    ahead = np.nan_to_num(points[height // 4 : -height // 4, :, 1], nan=np.inf)
    left = np.minimum.accumulate(ahead, axis=1)
    right = np.minimum.accumulate(ahead[:, ::-1], axis=1)[:, ::-1]
    recessed = np.isfinite(ahead) & (ahead > np.maximum(left, right) + RECESS)
    return bool(recessed[:, width // 3 : -width // 3].mean() > RECESSED_SHARE)


def _is_one_face(points: Points) -> bool:
    """Seen from above, the readings of an upright face lie on a line."""
    height, width = points.shape[:2]
    middle = points[2 * height // 5 : -2 * height // 5, 4 * width // 9 : -4 * width // 9, :2]
    read = np.isfinite(middle[..., 0])
    if not read.size or read.mean() < 0.5:
        return False
    plan = middle[read]
    stray = np.linalg.svd(plan - plan.mean(0), compute_uv=False)[-1] / len(plan) ** 0.5
    return bool(stray < DOOR_WARP)


def under_a_roof(points: Points, thing: Mask, centre: Points) -> bool:
    """Whether something reaches out over a thing, as a cupboard's top or shelf does."""
    rows, columns = np.nonzero(thing)
    above = points[: rows.min(), columns.min() : columns.max() + 1].reshape(-1, 3)
    over = (above[:, 2] > centre[2] + HEADROOM) & (above[:, 1] < centre[1])
    return bool(over.sum() > ROOF_CELLS)


def top_of(relief: PointCloud) -> Points | None:
    """Some points of the level surface that the camera is aimed at, if there is one."""
    height, width = relief.points.shape[:2]
    aimed_at = relief.points[height // 3 :, width // 4 : -width // 4]
    level = [plane for plane in relief.planes if plane.normal @ relief.up > LEVEL]
    top = max(level, key=lambda plane: plane.holds(aimed_at).sum(), default=None)
    if top is None or top.clearance > FLOOR_BELOW or top.holds(aimed_at).mean() < TOP_SHARE:
        return None
    points = relief.level_points[top.holds(relief.points)]
    points = points[:: 1 + len(points) // TOP_POINTS]
    points = points[points[:, 1].argsort()]
    pieces = np.split(points, np.flatnonzero(np.diff(points[:, 1]) > GAP) + 1)
    return max(pieces, key=len)


def is_elsewhere(centre: Points, top: Points) -> bool:
    """Whether a thing is in the room behind the asset, or on the floor beside it."""
    offsets = top - centre
    distances = np.linalg.norm(offsets[:, :2], axis=1)
    nearest = distances.argsort()[len(top) // 100]  # A wall crosses the top's plane in a line.
    fallen = offsets[nearest, 2] > FALLEN
    return bool(distances[nearest] > (FAR_OFF / 2 if fallen else FAR_OFF))
