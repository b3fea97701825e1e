"""Puts the rooms of a floor and the things of a recording together, as a scene."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from lookplangraph.errors import InputError
from lookplangraph.formats.importers.arrangement import arrange
from lookplangraph.formats.importers.draft import DraftNode, ImportReport, MapDraft
from lookplangraph.formats.importers.roles import room_suggested
from lookplangraph.knowledge.classes import abilities
from lookplangraph.mapping.fusion import ON_THE_FLOOR, Found, fuse
from lookplangraph.mapping.occupancy import Grid
from lookplangraph.mapping.pictures import as_close_up
from lookplangraph.mapping.recording import Progress, Recording
from lookplangraph.mapping.rooms import Places
from lookplangraph.mapping.segmentation import segment
from lookplangraph.mapping.standing import with_obstacles
from lookplangraph.mapping.voxel_map import Cloud
from lookplangraph.perception.mapping_vision import MappingVision
from lookplangraph.perception.markers import is_on, markers_in
from lookplangraph.scene.graph import Scene

FLOOR_SPOT = (1.5, 1.5, 0.0)
"""The size of the patch of floor that carries the things which lie around one spot."""
ON_THE_MAP = 0.7
"""The share of a camera's path that must lie in the map's free space."""


@dataclass(frozen=True)
class Mapped:
    """A draft of a site, with the pictures that help a person to correct it."""

    scene: Scene
    report: ImportReport
    floor: Grid
    close_ups: dict[str, bytes] = field(default_factory=dict)
    """JPEG files, by the id of the node that each shows."""


def from_floor(floor: Grid, source: str) -> Mapped:
    """Rooms and doorways, with no furniture."""
    draft = MapDraft()
    Places(segment(floor), floor).fill(draft)
    draft.start = max(
        draft.rooms, key=lambda room: sum(room in way for way in draft.ways), default=None
    )
    return Mapped(*draft.finished(source), floor)


def from_recording(
    recording: Recording,
    floor: Grid | None,
    vision: MappingVision,
    source: str,
    progress: Progress,
    markers: str | None = None,
) -> Mapped:
    """With no `floor`, the rooms are those that the recording's depth shows.

    `markers` names the dictionary of the markers to read on things, if the site has any.
    """
    cloud = Cloud(recording.keyframes)
    if floor:
        _check_same_frame(cloud, floor, source)
    found = fuse(recording.keyframes, cloud, vision, progress)
    labels = segment(floor or cloud.rooms())
    floor = floor or cloud.grid()
    if not labels.any():  # It shows too little for a room, as when it is of one table.
        labels = (cloud.rooms().free | floor.free).astype(np.int32)
    places = Places(
        labels, with_obstacles(floor, [each.box for each in found if each.is_furniture])
    )

    draft = MapDraft()
    draft.report.dropped.update(recording.skipped)
    places.fill(draft)
    draft.start = places.room_of(cloud.path[0], cloud.path[-1])
    parts = {_part(each, places): each for each in found}
    arrange(draft, parts)
    _drop_floating(draft)
    for part in draft.things:
        if part.fixed and part.room and part.position:
            seen = parts.get(part) or next(parts[p] for p in parts if p.parent is part)
            part.size = part.size or FLOOR_SPOT
            is_laden = any(thing.parent is part for thing in draft.things)
            if not (abilities(part.cls) or is_laden or seen.track.is_surface):
                part.can = []  # Else a plant or a lamp would be taken for a surface.
            part.approach = places.approach(seen.box, part.room, seen.best_view.frame.position)
    if markers:
        _read_markers({part: parts[part] for part in draft.things if part in parts}, markers)
    _name_rooms(draft)
    scene, report = draft.finished(source)
    close_ups = {
        str(part.name): as_close_up(parts[part].close_up())
        for part in draft.things
        if part in parts
    }
    return Mapped(scene, report, floor, close_ups)


def _check_same_frame(cloud: Cloud, floor: Grid, source: str) -> None:
    share = floor.at(floor.free, cloud.path).mean()
    if share < ON_THE_MAP:
        raise InputError(
            f"{source}: its poses are not in the map's frame: only {share:.0%} of the camera's "
            "path is in free space. Record while localised on this map, or drop --floor."
        )


def _part(found: Found, places: Places) -> DraftNode:
    box = found.box
    room = places.room_of(np.array(box.centre), found.best_view.frame.position)
    return DraftNode(found.cls, position=box.centre, yaw=box.yaw, box=box, size=box.size, room=room)


def _drop_floating(draft: MapDraft) -> None:
    """A thing that is high up, on something that was not mapped, is not on the floor."""
    for part in list(draft.things):
        on_floor = part.parent is not None and part.parent.cls == "floor"
        if on_floor and part.box and part.box.low[2] > ON_THE_FLOOR:
            draft.drop(part, "things on something that was not recognised")
    for part in list(draft.things):
        if part.cls == "floor" and not any(other.parent is part for other in draft.things):
            draft.things.remove(part)


def _read_markers(parts: dict[DraftNode, Found], dictionary: str) -> None:
    """A marker belongs to the smallest thing that it shows on."""
    read = cache(lambda frame: markers_in(frame.picture(), dictionary))
    taken: set[int] = set()
    for part, found in sorted(parts.items(), key=lambda pair: pair[1].box.volume):
        votes = Counter(
            number
            for view in found.track.views
            for number, box in read(view.frame).items()
            if view.detection and is_on(box, view.box) and number not in taken
        )
        if votes and not part.fixed:
            part.marker = votes.most_common(1)[0][0]
            taken.add(part.marker)


def _name_rooms(draft: MapDraft) -> None:
    for room in draft.rooms:
        contents = (part.cls for part in draft.things if part.room is room and part.fixed)
        votes = sum(map(room_suggested, contents), Counter[str]())
        if votes:
            room.cls = votes.most_common(1)[0][0]
            draft.guessed("rooms from their furniture", room)
