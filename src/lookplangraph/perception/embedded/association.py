"""Several pictures of one asset show the same things, which must not be counted twice."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lookplangraph.knowledge.classes import alike
from lookplangraph.perception.base import SURE
from lookplangraph.perception.depth import Depth
from lookplangraph.scene.observation import Observation, Sighting
from lookplangraph.space import Point, in_map

SAME_PLACE = 0.05
"""Metres. Two views that put something this near show one thing, whatever they call it."""
OTHER_SIDE, OF_ITS_SIZE = 0.12, 0.6
"""So do two that give it one name, within these metres or this share of its longer side."""


def merge_views(
    views: Sequence[Observation], depths: Sequence[Depth | None]
) -> tuple[Sighting, ...]:
    """Things are told apart by their place in the map. Failing that, one view's count stands.

    An unsure sighting is dropped if another view shows its place, and none such a thing there.
    """

    def place(seen: Sighting) -> Point | None:
        depth = depths[seen.view]
        pose = depth.camera_pose if depth else None
        return in_map(seen.position, pose) if seen.position and pose else None

    def distance(first: Sighting, second: Sighting) -> float:
        here, there = place(first), place(second)
        return 0.0 if here is None or there is None else math.dist(here, there)

    def may_be_one(first: Sighting, second: Sighting) -> bool:
        if not alike(first.cls, second.cls):
            return bool(place(first) and place(second)) and distance(first, second) < SAME_PLACE
        longest = max(*(first.size or (0, 0)), *(second.size or (0, 0)))
        return distance(first, second) < max(OTHER_SIDE, OF_ITS_SIZE * longest)

    def is_disputed(seen: Sighting) -> bool:
        spot, others = place(seen), [number for number in range(len(views)) if number != seen.view]
        if seen.confidence >= SURE or spot is None:
            return False
        seconded = (
            o for n in others for o in views[n] if alike(o.cls, seen.cls) and may_be_one(seen, o)
        )
        return not any(seconded) and any(_shows(depths[number], spot) for number in others)

    kept: list[Sighting] = []
    for view in sorted(views, key=lambda view: -sum(seen.confidence for seen in view)):
        unmatched = list(Observation(tuple(kept)))
        waiting = list(view.sightings)
        while waiting:
            seen = waiting.pop(0)
            twins = (other for other in unmatched if may_be_one(seen, other))
            twin = min(twins, key=lambda other: distance(seen, other), default=None)
            if twin is None and not is_disputed(seen):
                kept.append(seen)
                continue
            if twin is not None:
                unmatched.remove(twin)
            waiting += [replace(load, relation=None) for load in seen.contents]
    return tuple(kept)


def _shows(depth: Depth | None, spot: Point) -> bool:
    """Whether a spot of the map lies in a picture, with nothing well in front of it."""
    if depth is None or depth.camera_pose is None:
        return False
    x, y, ahead, _ = np.linalg.solve(depth.camera_pose, (*spot, 1))
    if ahead <= 0:
        return False
    fx, fy, cx, cy = depth.lens
    column, row = round(fx * x / ahead + cx), round(fy * y / ahead + cy)
    width, height = depth.size
    is_in_frame = 0 <= column < width and 0 <= row < height
    return is_in_frame and not depth.metres[row, column] < ahead - 2 * OTHER_SIDE
