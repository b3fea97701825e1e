"""Drafts a scene from the rooms of a floor and the objects of a recording."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from itertools import chain

import numpy as np

from lookplangraph.errors import InputError
from lookplangraph.formats.importers.arrangement import arrange
from lookplangraph.formats.importers.draft import DraftNode, ImportReport, MapDraft
from lookplangraph.formats.importers.roles import room_suggested
from lookplangraph.knowledge.classes import Classes
from lookplangraph.mapping import Progress, no_progress
from lookplangraph.mapping.floor_geometry import with_obstacles
from lookplangraph.mapping.fusion import ON_THE_FLOOR, MappedObject, fuse
from lookplangraph.mapping.occupancy import Grid
from lookplangraph.mapping.picture_folder import as_close_up
from lookplangraph.mapping.recording import Recording
from lookplangraph.mapping.recording.keyframes import Keyframe
from lookplangraph.mapping.room_layout import RoomLayout
from lookplangraph.mapping.segmentation import segment
from lookplangraph.mapping.voxel_map import VoxelMap
from lookplangraph.perception.mapping_vision import MappingVision
from lookplangraph.perception.markers import is_on, markers_in
from lookplangraph.scene.domain import Domain
from lookplangraph.scene.graph import Scene
from lookplangraph.space import Box

FLOOR_PATCH = (1.5, 1.5, 0.0)
"""The size, in metres, of the asset that carries the objects which lie on one spot of floor."""
LEAST_SHARE_IN_FREE_SPACE = 0.7
"""If less of a camera's path lies in a map's free space, its poses are in another frame."""


@dataclass(frozen=True)
class SceneDraft:
    """A drafted scene, with the report and the pictures that help a person to correct it."""

    scene: Scene
    report: ImportReport
    floor: Grid
    close_ups: dict[str, bytes] = field(default_factory=dict)
    """JPEG files, by the id of the node that each shows."""


def from_floor(floor: Grid, source: str) -> SceneDraft:
    """Draft the rooms and doorways of an occupancy map. `source` names it in error messages."""
    draft = MapDraft()
    RoomLayout(segment(floor), floor).add_to(draft)
    way_counts = Counter(chain.from_iterable(draft.ways))
    draft.start = max(draft.rooms, key=lambda room: way_counts[room], default=None)
    scene, report = draft.finished(source)
    return SceneDraft(scene, report, floor)


def from_recording(
    recording: Recording,
    floor: Grid | None,
    vision: MappingVision,
    source: str,
    domain: Domain,
    progress: Progress = no_progress,
) -> SceneDraft:
    """Draft furnished rooms from a recording. With no `floor`, the rooms come from its depth."""
    classes = domain.classes
    voxels = VoxelMap(recording.keyframes)
    if floor is None:
        floor, labels = voxels.occupancy(), segment(voxels.walls_only())
    else:
        _check_same_frame(voxels, floor, source)
        labels = segment(floor)
    if not labels.any():  # It shows too little for a room, as when it is of one table.
        labels = (voxels.walls_only().free | floor.free).astype(np.int32)
    objects = fuse(recording.keyframes, voxels, vision, classes, progress)
    furniture = [found.box for found in objects if found.is_furniture]
    layout = RoomLayout(labels, with_obstacles(floor, furniture))

    draft = MapDraft()
    draft.report.dropped.update(recording.skipped)
    layout.add_to(draft)
    draft.start = layout.room_of(voxels.path[0], voxels.path[-1])
    origins = {_node_for(found, layout): found for found in objects}
    arrange(draft, origins, classes)
    _drop_floating(draft)
    _finish_furniture(draft, origins, layout, classes)
    kept = {node: origins[node] for node in draft.things if node in origins}
    if markers := domain.site.get("markers"):
        _read_markers(kept, markers)
    _name_rooms(draft, classes)
    scene, report = draft.finished(source)
    close_ups = {str(node.name): as_close_up(found.close_up()) for node, found in kept.items()}
    return SceneDraft(scene, report, floor, close_ups)


def _check_same_frame(voxels: VoxelMap, floor: Grid, source: str) -> None:
    share = floor.at(floor.free, voxels.path).mean()
    if share < LEAST_SHARE_IN_FREE_SPACE:
        raise InputError(
            f"{source}: its poses are not in the map's frame: only {share:.0%} of the camera's "
            "path is in free space. Record while localised on this map, or drop --floor."
        )


def _node_for(found: MappedObject, layout: RoomLayout) -> DraftNode:
    box = found.box
    room = layout.room_of(np.array(box.centre), found.seen_from)
    return DraftNode(found.cls, position=box.centre, yaw=box.yaw, box=box, size=box.size, room=room)


def _drop_floating(draft: MapDraft) -> None:
    """Drop what `arrange` put on the floor though it is high up, on something that was missed."""
    for node in list(draft.things):
        is_on_floor = node.parent is not None and node.parent.cls == "floor"
        if is_on_floor and node.box and node.box.low[2] > ON_THE_FLOOR:
            draft.drop(node, "things on something that was not recognised")
    carriers = {node.parent for node in draft.things}
    draft.things = [node for node in draft.things if node.cls != "floor" or node in carriers]


def _finish_furniture(
    draft: MapDraft, origins: dict[DraftNode, MappedObject], layout: RoomLayout, classes: Classes
) -> None:
    """Give each asset an approach pose and a size, and say which can carry nothing."""
    carriers = {node.parent for node in draft.things}
    for node in draft.things:
        if not (node.fixed and node.room and node.position):
            continue
        if node in origins:
            found = origins[node]
        else:  # It is a patch of floor, which is approached as the first object on it is.
            found = next(origins[load] for load in origins if load.parent is node)
            node.size = FLOOR_PATCH
        if not (classes.abilities(node.cls) or node in carriers or found.track.is_surface):
            node.can = []  # Or else a plant or a lamp would be taken for a surface.
        node.approach = layout.approach(found.box, node.room, found.seen_from)


def _read_markers(origins: dict[DraftNode, MappedObject], dictionary: str) -> None:
    """Give each marker to the smallest object that it shows on."""

    @cache
    def markers_of(frame: Keyframe) -> dict[int, Box]:
        return markers_in(frame.picture(), dictionary)

    taken: set[int] = set()
    for node in sorted(origins, key=lambda node: origins[node].box.volume):
        if node.fixed:
            continue
        votes: Counter[int] = Counter()
        for view in origins[node].track.views:
            for number, box in markers_of(view.frame).items():
                if view.detection and number not in taken and is_on(box, view.box):
                    votes[number] += 1
        if votes:
            node.marker = votes.most_common(1)[0][0]
            taken.add(node.marker)


def _name_rooms(draft: MapDraft, classes: Classes) -> None:
    """Let the furniture of each room vote on its kind, as a stove does for a kitchen."""
    for room in draft.rooms:
        votes: Counter[str] = Counter()
        for node in draft.things:
            if node.room is room and node.fixed:
                votes += room_suggested(node.cls, classes)
        if votes:
            room.cls = votes.most_common(1)[0][0]
            draft.guessed("rooms from their furniture", room)
