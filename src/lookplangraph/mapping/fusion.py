"""Makes one named box of each real thing that a recording shows.

Level surfaces and tracked detections are the candidates. They are named, and then kept surest
first, unless what has been kept already explains their points. Lengths are in metres.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely
from PIL.Image import Image
from scipy.spatial import KDTree

from lookplangraph.formats.importers.bounding_boxes import BoundingBox
from lookplangraph.formats.importers.roles import is_built_in, is_fixed
from lookplangraph.knowledge.classes import abilities, alike, is_a
from lookplangraph.mapping.recording import Progress
from lookplangraph.mapping.recording.keyframes import Keyframe
from lookplangraph.mapping.tracks import Track, Tracker, View, shown
from lookplangraph.mapping.voxel_map import Cloud
from lookplangraph.perception import boxes
from lookplangraph.perception.depth import Points
from lookplangraph.perception.images import close_up
from lookplangraph.perception.mapping_vision import MappingVision, TrackSummary
from lookplangraph.scene.node import Ability

LEAST_CONFIDENCE = 0.4
DETECTED_SHARE = 0.3
"""Of the frames that show a thing, that must have detected it."""
EXPLAINED = 0.5
"""A candidate is dropped if this share of its points belongs to what has been kept."""
GROUP = 0.7
"""So is one whose box holds this share of a thing that has been kept."""
TAKEN = 0.4
"""Furniture is dropped if other furniture stands on this share of its floor."""
INTRUDING = 0.3
"""So is furniture whose close-up is this much filled by a like piece."""
HEADROOM = 0.25
"""Furniture that begins this far above another piece hangs on the wall."""
TOUCHING = 0.07
"""A point this near a piece of furniture belongs to it."""
ON_THE_FLOOR = 0.15
RESTING = 0.09
"""How far the underside of a thing may be from the level surface that it rests on."""
SHALLOWEST = 0.4
"""The depth that is given to furniture of which only the front showed."""
STANDS_OUT = 0.8
"""A thing in the box of another is no part of it, if its other name is this sure."""
SMALLEST_FURNITURE = 0.35
"""Anything shorter must rest on something, or else it gets no close-up."""
LARGEST_THING = 0.7
"""Anything longer, of a class that may be either, is furniture."""


@dataclass(eq=False)
class Found:
    """A thing or a piece of furniture."""

    cls: str
    confidence: float
    track: Track

    @property
    def is_furniture(self) -> bool:
        known = is_fixed(self.cls)
        is_large = self.track.is_surface or self.track.span > LARGEST_THING
        return is_large if known is None else known

    @cached_property
    def box(self) -> BoundingBox:
        """Furniture reaches down to the floor, and back from its front, where it did not show."""
        box = self.track.box
        if not self.is_furniture or (is_built_in(self.cls) and not self.track.is_surface):
            return box
        (x, y, _), (length, depth, _), top = box.centre, box.size, box.high[2]
        unseen = max(min(SHALLOWEST, length) - depth, 0)
        across = np.array([-math.sin(box.yaw), math.cos(box.yaw)])
        away = across * np.sign(across @ ((x, y) - self.best_view.frame.position[:2]))
        x, y = ((x, y) + away * unseen / 2).tolist()
        return BoundingBox.around((x, y, top / 2), (length, depth + unseen, top), box.yaw)

    @property
    def rank(self) -> tuple[bool, float]:
        """A surface's shape is measured, where a detection's is only estimated."""
        detected = len(self.track.detections) / (len(self.track.views) + 2)
        return self.track.is_surface, self.confidence * detected

    @property
    def best_view(self) -> View:
        return max(self.track.views, key=lambda view: view.quality)

    def close_up(self) -> Image:
        return close_up(self.best_view.frame.picture(), self.best_view.box)

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self.track.points)

    def explains(self, points: Points) -> Points:
        """Which points are its own. All that is under a table's top is the table's."""
        box = self.box
        if not self.is_furniture:
            return box.holds(points, margin=0.01)
        near = np.isfinite(self._tree.query(points, distance_upper_bound=TOUCHING)[0])
        return np.asarray(near | box.holds(points, margin=0))


def fuse(
    keyframes: Sequence[Keyframe], cloud: Cloud, vision: MappingVision, progress: Progress
) -> list[Found]:
    """The furniture first, and then the things that rest on something."""
    detections = {}
    for done, frame in enumerate(keyframes):
        progress("finding things", done / len(keyframes))
        detections[frame] = vision.detect(frame.picture())
    tracker = Tracker(detections)
    tracks = [tracker.of_surface(top) for top in cloud.surfaces()]
    tracks += filter(_is_steady, tracker.of_detections())
    named: list[Found] = []
    for done, track in enumerate(tracks):
        progress("naming them", done / len(tracks))
        is_on_a_wall = track.span < SMALLEST_FURNITURE and not _rests(track.box, cloud, named)
        name = (
            None if is_on_a_wall or _is_seen_again(track, named) else vision.name(_evidence(track))
        )
        if name and name[1] >= LEAST_CONFIDENCE:
            is_seat = track.is_surface and not _has_top(name[0])
            named.append(Found(*name, tracker.whole(track) if is_seat else track))
    named.sort(key=lambda found: found.rank, reverse=True)
    furniture = _furniture([found for found in named if found.is_furniture])
    things = [found for found in named if not found.is_furniture]
    resting = [found for found in things if _rests(found.box, cloud, furniture)]
    return furniture + _things(resting, furniture)


def _has_top(cls: str) -> bool:
    """Whether its level surface is its highest part, and covers it."""
    return not any(is_a(cls, kind) for kind in "sofa armchair chair bed shelf bookshelf".split())


def _is_table(cls: str) -> bool:
    return any(is_a(cls, kind) for kind in ("table", "desk", "counter"))


def _is_steady(track: Track) -> bool:
    return len(track.detections) >= DETECTED_SHARE * len(track.views)


def _is_seen_again(track: Track, named: list[Found]) -> bool:
    """Whether it is plainly another box around some named furniture. That spares a close-up."""
    guesses = [detection.cls for detection in track.detections]
    if track.is_surface or not guesses:
        return False
    guess = max(guesses, key=guesses.count)
    twins = [found for found in named if found.is_furniture and alike(found.cls, guess)]
    return _share_explained(track.points, twins) > EXPLAINED


def _evidence(track: Track) -> TrackSummary:
    views = sorted(track.views, key=lambda view: -view.quality)
    return TrackSummary(
        track.detections,
        view_count=len(views),
        views=((view.frame.picture(), view.box) for view in views),
        apparent_length=track.span,
        floor_length=track.box.size[0],
        top=track.box.high[2],
        is_surface=track.is_surface,
    )


def _share_explained(points: Points, kept: Sequence[Found]) -> float:
    centre, reach = points.mean(axis=0), np.ptp(points, axis=0).max()
    near = [found for found in kept if found.box.holds(centre[None], margin=reach).any()]
    return float(np.any([found.explains(points) for found in near], axis=0).mean())


def _furniture(candidates: list[Found]) -> list[Found]:
    """Each piece once, from candidates that come surest first."""
    kept: list[Found] = []
    for found in candidates:
        whole = next((other for other in kept if _is_part(found, other)), None)
        if whole:
            points = np.vstack([whole.track.points, found.track.points])
            kept[kept.index(whole)] = replace(whole, track=replace(whole.track, points=points))
        elif _has_room(found, kept) and not _is_behind(found, kept):
            kept.append(found)
    return kept


def _has_room(found: Found, kept: list[Found]) -> bool:
    """Two pieces cannot stand on one spot of floor, and a box around several is none of them."""
    rivals, footprint = [other for other in kept if _compete(found, other)], found.box.footprint
    taken = footprint.intersection(shapely.union_all([other.box.footprint for other in rivals]))
    if taken.area > TAKEN * footprint.area:
        return False
    if _share_explained(found.track.points, rivals) > EXPLAINED:
        return False
    is_around_another = any(other.box.share_in(found.box, axes=2) > EXPLAINED for other in rivals)
    return found.track.is_surface or not is_around_another


def _is_part(found: Found, whole: Found) -> bool:
    """Such as the seat and the arms of a sofa, or the boards of a shelf."""
    are_surfaces = found.track.is_surface and whole.track.is_surface
    touch = found.box.footprint.distance(whole.box.footprint) < TOUCHING
    return are_surfaces and touch and alike(found.cls, whole.cls)


def _compete(first: Found, second: Found) -> bool:
    """A sink lies in its counter, a cupboard hangs over it, and a chair goes under a table."""
    if is_built_in(first.cls) != is_built_in(second.cls):
        return False
    if first.track.box.low[2] > second.box.high[2] + HEADROOM:
        return False
    if is_built_in(first.cls):
        return first.box.high[2] > second.box.low[2]
    is_seat = any(alike(first.cls, seat) for seat in ("chair", "stool"))
    return not (is_seat and _is_table(second.cls))


def _is_behind(found: Found, kept: list[Found]) -> bool:
    """Whether it got its name from a like piece that fills much of its best picture."""
    view = found.best_view
    like = [other for other in kept if alike(other.cls, found.cls) and not found.track.is_surface]
    outlines = (shown(view.frame, other.track.points)[1] for other in like)
    return any(
        outline and boxes.share_within(view.box, outline) > INTRUDING for outline in outlines
    )


def _rests(box: BoundingBox, cloud: Cloud, furniture: list[Found]) -> bool:
    """A thing that hangs in the air is a picture on a wall, or a part of something else."""
    if box.low[2] < ON_THE_FLOOR:
        return True
    # A camera that is lower than a table's top does not show it as a level surface.
    for top in (piece.box for piece in furniture if _is_table(piece.cls)):
        if abs(top.high[2] - box.low[2]) < RESTING and box.share_in(top, axes=2) > EXPLAINED:
            return True
    level = cloud.points[cloud.is_level & (np.abs(cloud.points[:, 2] - box.low[2]) < RESTING)]
    return bool(box.holds(level, margin=RESTING).sum() > 1)


def _things(candidates: list[Found], furniture: list[Found]) -> list[Found]:
    """One thing gets one box: its parts are dropped, and so are groups that it is in."""
    kept: list[Found] = []
    for found in candidates:
        points = found.track.points
        rivals = [other for other in kept if _may_be_one(found, other)]
        is_group = any(_share_explained(other.track.points, [found]) > GROUP for other in rivals)
        # A pot is part of its plant, and a cushion that reaches the floor is part of its sofa.
        is_low = found.box.low[2] < ON_THE_FLOOR
        solid = [f for f in furniture if not abilities(f.cls) or (is_low and not _is_table(f.cls))]
        if not is_group and _share_explained(points, rivals + solid) < EXPLAINED:
            kept.append(found)
    return kept


def _may_be_one(found: Found, other: Found) -> bool:
    if alike(found.cls, other.cls):
        return True
    return (
        found.confidence < STANDS_OUT
        and not _may_carry(other, found)
        and not _may_carry(found, other)
    )


def _may_carry(carrier: Found, load: Found) -> bool:
    carrying = {Ability.CONTAIN, Ability.SUPPORT}
    is_smaller = load.track.span < carrier.track.span and not abilities(load.cls) & carrying
    return is_smaller and bool(abilities(carrier.cls) & carrying)
