"""Data association between the pictures of one look, so that no object is counted twice.

It is greedy nearest-neighbour matching by position on the map. Memory does a different job
afterwards, when it matches the merged sightings to the objects that it knew before the look.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lookplangraph.knowledge.classes import Classes
from lookplangraph.perception.base import SURE
from lookplangraph.perception.depth import Depth
from lookplangraph.scene.observation import Observation, Sighting
from lookplangraph.space import Point, in_map

SAME_PLACE = 0.05
"""Two sightings within this many metres are of one object, whatever their classes."""
OTHER_SIDE, OTHER_SIDE_SHARE = 0.12, 0.6
"""Two of one class may be two sides of an object within these metres or this share of its size."""
OCCLUSION = 0.24
"""A point is hidden by a reading that is this many metres nearer."""


def merge_views(
    views: Sequence[Observation], depths: Sequence[Depth | None], classes: Classes
) -> tuple[Sighting, ...]:
    """Merge the observations of several pictures, each of which comes with its depth if it has any.

    Without positions on the map, like objects are taken to be the same, so the largest count in
    any one picture stands. A faint sighting is dropped if another picture shows its place empty.
    """
    matcher = _ViewMatcher(views, depths, classes)
    kept: list[Sighting] = []
    for view in sorted(views, key=_total_confidence, reverse=True):
        unmatched = list(Observation(tuple(kept)))
        waiting = deque(view.sightings)
        while waiting:
            sighting = waiting.popleft()
            match = matcher.nearest_match(sighting, unmatched)
            if match is not None:
                unmatched.remove(match)
            elif not matcher.is_contradicted(sighting):
                kept.append(sighting)
                continue
            # The carrier itself is not kept, but its load may still be new.
            waiting.extend(replace(load, relation=None) for load in sighting.contents)
    return tuple(kept)


def _total_confidence(view: Observation) -> float:
    return sum(sighting.confidence for sighting in view)


@dataclass(frozen=True)
class _ViewMatcher:
    """Compares sightings from different pictures by where they are on the map."""

    views: Sequence[Observation]
    depths: Sequence[Depth | None]
    classes: Classes

    def nearest_match(self, sighting: Sighting, others: list[Sighting]) -> Sighting | None:
        """Find the nearest of some other sightings that may be of the same object."""
        matches = [other for other in others if self._may_be_one(sighting, other)]
        return min(matches, key=lambda other: self._distance(sighting, other) or 0, default=None)

    def is_contradicted(self, sighting: Sighting) -> bool:
        """Whether a sighting is faint, and other pictures show its place but no such object."""
        position = self._map_position(sighting)
        if sighting.confidence >= SURE or position is None:
            return False
        place_is_shown = False
        for number, view in enumerate(self.views):
            if number == sighting.view:
                continue
            for other in view:
                is_alike = self.classes.alike(other.cls, sighting.cls)
                if is_alike and self._may_be_one(sighting, other):
                    return False
            place_is_shown |= _is_visible(position, self.depths[number])
        return place_is_shown

    def _may_be_one(self, first: Sighting, second: Sighting) -> bool:
        distance = self._distance(first, second)
        is_alike = self.classes.alike(first.cls, second.cls)
        if distance is None:
            return is_alike
        if not is_alike:
            return distance < SAME_PLACE
        longest_side = max((*(first.size or ()), *(second.size or ())), default=0)
        return distance < max(OTHER_SIDE, OTHER_SIDE_SHARE * longest_side)

    def _distance(self, first: Sighting, second: Sighting) -> float | None:
        here, there = self._map_position(first), self._map_position(second)
        if here is None or there is None:
            return None
        return math.dist(here, there)

    def _map_position(self, sighting: Sighting) -> Point | None:
        depth = self.depths[sighting.view]
        if sighting.position is None or depth is None or depth.camera_pose is None:
            return None
        return in_map(sighting.position, depth.camera_pose)


def _is_visible(point: Point, depth: Depth | None) -> bool:
    """Whether a point of the map lies in a picture, with nothing well in front of it."""
    if depth is None or depth.camera_pose is None:
        return False
    x, y, ahead, _ = np.linalg.solve(depth.camera_pose, (*point, 1))
    if ahead <= 0:
        return False
    fx, fy, cx, cy = depth.lens
    column, row = round(fx * x / ahead + cx), round(fy * y / ahead + cy)
    width, height = depth.size
    if not (0 <= column < width and 0 <= row < height):
        return False
    is_hidden = depth.metres[row, column] < ahead - OCCLUSION
    return not is_hidden
