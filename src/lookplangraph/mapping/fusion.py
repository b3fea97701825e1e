"""Makes one named box of each real object and piece of furniture that a recording shows.

The candidates are the level surfaces and the tracked detections. They are named, and then kept
surest first, unless what has been kept already *explains* their points. That is non-maximum
suppression in space. Lengths are in metres.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import mode

import numpy as np
import shapely
from PIL.Image import Image
from scipy.spatial import KDTree

from lookplangraph.formats.importers.roles import is_built_in, is_fixed
from lookplangraph.knowledge.classes import Classes
from lookplangraph.mapping import Progress
from lookplangraph.mapping.recording.keyframes import Keyframe
from lookplangraph.mapping.tracks import Track, TrackBuilder, TrackView, best_first, reproject
from lookplangraph.mapping.voxel_map import VoxelMap
from lookplangraph.perception import boxes
from lookplangraph.perception.depth import Points
from lookplangraph.perception.images import close_up
from lookplangraph.perception.mapping_vision import MappingVision, TrackSummary
from lookplangraph.scene.geometry import BoundingBox
from lookplangraph.scene.node import Ability

LEAST_CONFIDENCE = 0.4
LEAST_DETECTED_SHARE = 0.3
"""An object must have been detected in this share of the frames that show it."""
EXPLAINED = 0.5
"""A candidate is dropped if this share of its points belongs to what has been kept."""
GROUP_SHARE = 0.7
"""A candidate is a group if its box holds this share of an object that has been kept."""
MOST_FLOOR_TAKEN = 0.4
"""Furniture is dropped if other furniture stands on more than this share of its floor."""
MOST_VIEW_FILLED = 0.3
"""Furniture is dropped if a like piece fills more than this share of its best close-up."""
HEADROOM = 0.25
"""Furniture that begins this far above another piece hangs on the wall."""
TOUCHING = 0.07
"""A point this near a piece of furniture belongs to it."""
ON_THE_FLOOR = 0.15
"""An object whose underside is lower than this rests on the floor."""
RESTING_GAP = 0.09
"""How far the underside of an object may be from the level surface that it rests on."""
SHALLOWEST = 0.4
"""The depth that is given to furniture of which only the front showed."""
STANDS_OUT = 0.8
"""An object in the box of another is no part of it, if it has another name that is this sure."""
SMALLEST_FURNITURE = 0.35
"""Anything shorter must rest on something, or else it is not worth a close-up."""
LARGEST_OBJECT = 0.7
"""Anything longer is furniture, if its class does not tell."""

_TABLES = ("table", "desk", "counter")
_WITH_BACKS = ("sofa", "armchair", "chair", "bed", "shelf", "bookshelf")
"""The level surface of these is not their highest part, and does not cover them."""


@dataclass(eq=False)
class MappedObject:
    """A track that has been named: an object or a piece of furniture."""

    cls: str
    confidence: float
    track: Track
    classes: Classes

    def is_a(self, kinds: Sequence[str]) -> bool:
        """Whether its class is of any of some kinds."""
        return self.classes.is_among(self.cls, kinds)

    def is_like(self, cls: str) -> bool:
        """Whether two observers might give its class and another to one object."""
        return self.classes.alike(self.cls, cls)

    @property
    def abilities(self) -> frozenset[Ability]:
        """What objects of its class can do."""
        return self.classes.abilities(self.cls)

    @cached_property
    def is_built_in(self) -> bool:
        """Whether it may stand on other furniture, or be set into it."""
        return is_built_in(self.cls, self.classes)

    @cached_property
    def is_furniture(self) -> bool:
        """Whether it is furniture by its class or, if that does not tell, by its size."""
        by_class = is_fixed(self.cls, self.classes)
        if by_class is not None:
            return by_class
        return self.track.is_surface or self.track.apparent_length > LARGEST_OBJECT

    @cached_property
    def box(self) -> BoundingBox:
        """Its box. Furniture is extended to the floor and behind its front, which did not show."""
        seen = self.track.box
        may_hang = self.is_built_in and not self.track.is_surface
        if not self.is_furniture or may_hang:
            return seen
        length, depth, _ = seen.size
        unseen_depth = max(min(SHALLOWEST, length) - depth, 0)
        middle = np.array(seen.centre[:2])
        across = np.array([-math.sin(seen.yaw), math.cos(seen.yaw)])
        away_from_camera = across * np.sign(across @ (middle - self.seen_from[:2]))
        x, y = (middle + away_from_camera * unseen_depth / 2).tolist()
        top = seen.high[2]
        return BoundingBox.around((x, y, top / 2), (length, depth + unseen_depth, top), seen.yaw)

    @property
    def rank(self) -> tuple[bool, float]:
        """Its claim to be kept. A surface comes first, since its shape was measured."""
        detected_share = len(self.track.detections) / (len(self.track.views) + 2)
        return self.track.is_surface, self.confidence * detected_share

    @cached_property
    def best_view(self) -> TrackView:
        """The view that shows it best."""
        return max(self.track.views, key=lambda view: view.quality)

    @property
    def seen_from(self) -> Points:
        """Where the camera was in its best view."""
        return self.best_view.frame.position

    def close_up(self) -> Image:
        """Crop it out of its best view."""
        return close_up(self.best_view.frame.picture(), self.best_view.box)

    def explains(self, points: Points) -> Points:
        """Which of some points are its own. All that is under a table's top is the table's."""
        if not self.is_furniture:
            return self.box.holds(points, margin=0.01)
        distances, _ = self._tree.query(points, distance_upper_bound=TOUCHING)
        return np.asarray(np.isfinite(distances) | self.box.holds(points, margin=0))

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self.track.points)


def fuse(
    keyframes: Sequence[Keyframe],
    voxels: VoxelMap,
    vision: MappingVision,
    classes: Classes,
    progress: Progress,
) -> list[MappedObject]:
    """Find the furniture of a recording, and then the objects that rest on something."""
    detections = {}
    for done, frame in enumerate(keyframes):
        progress("finding things", done / len(keyframes))
        detections[frame] = vision.detect(frame.picture())
    builder = TrackBuilder(detections)
    tracks = [builder.track_surface(top) for top in voxels.surfaces()]
    for track in builder.track_detections():
        if len(track.detections) >= LEAST_DETECTED_SHARE * len(track.views):
            tracks.append(track)

    named: list[MappedObject] = []
    for done, track in enumerate(tracks):
        progress("naming them", done / len(tracks))
        name = vision.name(_summary(track)) if _is_worth_naming(track, voxels, named) else None
        if name is None:
            continue
        found = MappedObject(*name, track, classes)
        if found.confidence < LEAST_CONFIDENCE:
            continue
        if track.is_surface and found.is_a(_WITH_BACKS):
            found = replace(found, track=builder.with_backrest(track))
        named.append(found)

    named.sort(key=lambda found: found.rank, reverse=True)
    furniture = _distinct_furniture([found for found in named if found.is_furniture])
    portable = [found for found in named if not found.is_furniture]
    resting = [found for found in portable if _rests(found.box, voxels, furniture)]
    return furniture + _distinct_objects(resting, furniture)


def _is_worth_naming(track: Track, voxels: VoxelMap, named: list[MappedObject]) -> bool:
    """Whether to spend close-ups on a track. A patch of wall, or a second box, is not worth it."""
    if track.apparent_length < SMALLEST_FURNITURE and not _rests(track.box, voxels, named):
        return False
    guesses = [detection.cls for detection in track.detections]
    if track.is_surface or not guesses:
        return True
    guess = mode(guesses)
    like_furniture = [found for found in named if found.is_furniture and found.is_like(guess)]
    return _share_explained(track.points, like_furniture) <= EXPLAINED


def _summary(track: Track) -> TrackSummary:
    return TrackSummary(
        track.detections,
        view_count=len(track.views),
        views=((view.frame.picture(), view.box) for view in best_first(track.views)),
        apparent_length=track.apparent_length,
        floor_length=track.box.size[0],
        top=track.box.high[2],
        is_surface=track.is_surface,
    )


def _share_explained(points: Points, kept: Sequence[MappedObject]) -> float:
    """The share of some points that belongs to any of some objects."""
    centre, extent = points.mean(axis=0), np.ptp(points, axis=0).max()
    explained = np.zeros(len(points), bool)
    for found in kept:
        if found.box.holds(centre[None], margin=extent).any():
            explained |= found.explains(points)
    return float(explained.mean())


def _rests(box: BoundingBox, voxels: VoxelMap, furniture: list[MappedObject]) -> bool:
    """Whether something is under a box. If not, it is a picture on a wall, or part of something."""
    underside = box.low[2]
    if underside < ON_THE_FLOOR:
        return True
    # A camera that is lower than a table's top does not show it as a level surface.
    for piece in furniture:
        is_level_table = piece.is_a(_TABLES) and abs(piece.box.high[2] - underside) < RESTING_GAP
        if is_level_table and box.share_in(piece.box, axes=2) > EXPLAINED:
            return True
    is_at_underside = np.abs(voxels.points[:, 2] - underside) < RESTING_GAP
    level_points = voxels.points[voxels.is_level & is_at_underside]
    return bool(box.holds(level_points, margin=RESTING_GAP).sum() > 1)


def _distinct_furniture(candidates: list[MappedObject]) -> list[MappedObject]:
    """Keep each piece of furniture once, and join its parts. The candidates come surest first."""
    kept: list[MappedObject] = []
    for found in candidates:
        whole = next((other for other in kept if _is_part_of(found, other)), None)
        if whole is not None:
            points = np.vstack([whole.track.points, found.track.points])
            kept[kept.index(whole)] = replace(whole, track=replace(whole.track, points=points))
        elif _has_own_floor(found, kept) and not _is_named_after_another(found, kept):
            kept.append(found)
    return kept


def _is_part_of(found: MappedObject, whole: MappedObject) -> bool:
    """Whether two surfaces are of one piece, as the seat and the arm of a sofa are."""
    are_surfaces = found.track.is_surface and whole.track.is_surface
    touch = found.box.footprint.distance(whole.box.footprint) < TOUCHING
    return are_surfaces and touch and found.is_like(whole.cls)


def _has_own_floor(found: MappedObject, kept: list[MappedObject]) -> bool:
    """Whether a piece stands where no other does, and is not just a box around others."""
    rivals = [other for other in kept if _needs_same_space(found, other)]
    footprint = found.box.footprint
    taken = footprint.intersection(shapely.union_all([other.box.footprint for other in rivals]))
    if taken.area > MOST_FLOOR_TAKEN * footprint.area:
        return False
    if _share_explained(found.track.points, rivals) > EXPLAINED:
        return False
    is_around_another = any(other.box.share_in(found.box, axes=2) > EXPLAINED for other in rivals)
    return found.track.is_surface or not is_around_another


def _needs_same_space(found: MappedObject, other: MappedObject) -> bool:
    """Whether two pieces cannot share a spot of floor.

    Some can: a sink lies in its counter, a cupboard hangs over it, and a chair goes under a table.
    """
    if found.is_built_in != other.is_built_in:
        return False
    if found.track.box.low[2] > other.box.high[2] + HEADROOM:
        return False
    if found.is_built_in:
        return found.box.high[2] > other.box.low[2]
    is_seat = found.is_like("chair") or found.is_like("stool")
    return not (is_seat and other.is_a(_TABLES))


def _is_named_after_another(found: MappedObject, kept: list[MappedObject]) -> bool:
    """Whether a candidate got its name from a like piece that fills much of its best close-up."""
    if found.track.is_surface:
        return False
    view = found.best_view
    for other in kept:
        if other.is_like(found.cls):
            _, outline = reproject(view.frame, other.track.points)
            if outline and boxes.share_within(view.box, outline) > MOST_VIEW_FILLED:
                return True
    return False


def _distinct_objects(
    candidates: list[MappedObject], furniture: list[MappedObject]
) -> list[MappedObject]:
    """Keep one box for each object, without its parts and without the groups that it is in."""
    kept: list[MappedObject] = []
    for found in candidates:
        rivals = [other for other in kept if _may_be_one(found, other)]
        if any(_share_explained(other.track.points, [found]) > GROUP_SHARE for other in rivals):
            continue
        rivals += [piece for piece in furniture if _may_be_part_of_furniture(found, piece)]
        if _share_explained(found.track.points, rivals) < EXPLAINED:
            kept.append(found)
    return kept


def _may_be_part_of_furniture(found: MappedObject, piece: MappedObject) -> bool:
    """Whether an object within a piece would be part of it, and not its load.

    A pot is part of its plant, and a cushion that reaches the floor is part of its sofa.
    """
    if not piece.abilities:
        return True
    return found.box.low[2] < ON_THE_FLOOR and not piece.is_a(_TABLES)


def _may_be_one(found: MappedObject, other: MappedObject) -> bool:
    if found.is_like(other.cls):
        return True
    is_load_or_carrier = _may_carry(other, found) or _may_carry(found, other)
    return found.confidence < STANDS_OUT and not is_load_or_carrier


def _may_carry(carrier: MappedObject, load: MappedObject) -> bool:
    carrying = {Ability.CONTAIN, Ability.SUPPORT}
    is_smaller = load.track.apparent_length < carrier.track.apparent_length
    return is_smaller and bool(carrier.abilities & carrying) and not load.abilities & carrying
