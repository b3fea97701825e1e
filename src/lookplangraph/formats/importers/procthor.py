"""ProcTHOR's and Holodeck's houses. Unity's y is up, so y and z change places."""

import math
import re
from collections import defaultdict
from itertools import combinations
from typing import Any

from lookplangraph.formats.importers.base import MapFile
from lookplangraph.formats.importers.bounding_boxes import encloses, middle, point
from lookplangraph.formats.importers.draft import DraftDoor, DraftNode, ImportReport, MapDraft
from lookplangraph.formats.importers.roles import is_fixed
from lookplangraph.knowledge.classes import abilities, is_known
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Ability, Position, Relation

NAME = "ProcTHOR or Holodeck house"

_TOP_THICKNESS = 0.1
"""Metres. What is less far below the top of a piece of furniture is on it."""
_STATES = {"isDirty": "dirty", "isOn": "turned_on", "isOpen": "open", "openness": "open"}
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_HOLODECK_ID = re.compile(r"(?P<name>[^|]+?)-\d+(\|(?P<carrier>.+)| \(.*\))")
"""`side_table-0 (study)`, or for what is on it, `book-0|side_table-0 (study)`."""
_VARIANT = re.compile(r"(_[a-z])?_?\d.*")
"""What tells the models of one class apart: `_221_1`, or `_l_10x8` for a shape and a size."""


def recognises(file: MapFile) -> bool:
    return "rooms" in file.keys and bool(file.keys & {"walls", "proceduralparameters"})


def convert(file: MapFile) -> tuple[Scene, ImportReport]:
    data, draft = file.data, MapDraft()
    outlines, rooms = {}, {}
    for entry in data["rooms"]:
        outline = [_point(corner) for corner in entry["floorPolygon"]]
        room = rooms[entry["id"]] = DraftNode(
            _words(entry["roomType"]), entry["id"], middle(outline)
        )
        outlines[room] = outline
    if not rooms:
        raise ValueError("the house has no rooms")
    draft.rooms = list(rooms.values())
    draft.ways = [(rooms[a], rooms[b]) for a, b in _ways(data) if a in rooms and b in rooms]
    building = [*(data.get("walls") or []), *(data.get("windows") or [])]
    for entry in data.get("doors") or []:
        first, second = rooms.get(entry["room0"]), rooms.get(entry["room1"])
        # A door frame is not openable, and a front door has the same room, or none, behind it.
        if first and second and first is not second and entry.get("openable"):
            state = "open" if entry.get("openness") or entry.get("open") else "closed"
            draft.doors.append(DraftDoor((first, second), [state], entry["id"]))
        else:
            building.append(entry)
    for entry in building:
        draft.report.dropped["parts of the building"].append(entry["id"])
    parts: dict[str, DraftNode] = {}

    def room_at(spot: Position) -> DraftNode:
        around = (room for room, outline in outlines.items() if encloses(outline, spot))
        return next(around, None) or draft.nearest_room(DraftNode("spot", position=spot))

    def add(entry: Any, carrier: DraftNode | None) -> None:
        position, cls = _point(entry["position"]), _class(entry)
        turn = float((entry.get("rotation") or {}).get("y", 0))
        part = DraftNode(
            cls, entry["id"], position, math.radians(90 - turn), room=room_at(position)
        )
        pinned = bool(entry.get("kinematic")) and not _carrier_id(entry)
        part.fixed = pinned if is_fixed(cls) is None else bool(is_fixed(cls))
        part.states = [state for key, state in _STATES.items() if entry.get(key)]
        draft.things.append(part)
        parts[entry["id"]] = part
        if carrier and not part.fixed:
            part.parent, part.relation = carrier, _relation(position, carrier)
            draft.guessed("on or in from height and class", part)
        elif not part.fixed:
            draft.put_on_floor(part)
        for child in entry.get("children") or []:
            add(child, part)

    for entry in sorted(data.get("objects") or [], key=lambda entry: len(_carrier_id(entry))):
        add(entry, parts.get(_carrier_id(entry)))
    if agent := (data.get("metadata") or {}).get("agent"):
        draft.start = room_at(_point(agent["position"]))
    return draft.finished(str(file.path))


def _point(value: Any) -> Position:
    return point(value[axis] for axis in "xzy")


def _words(name: str) -> str:
    return slug(_WORD_BREAK.sub(" ", name))


def _carrier_id(entry: Any) -> str:
    match = _HOLODECK_ID.fullmatch(entry["id"])
    return (match and match["carrier"]) or ""


def _class(entry: Any) -> str:
    """An id starts with the type. A generated one, such as `2|0`, leaves only the model's name."""
    if match := _HOLODECK_ID.fullmatch(entry["id"]):
        return _words(match["name"])
    cls = _VARIANT.sub("", _words(entry["id"].partition("|")[0]))
    model = _VARIANT.sub("", _words(entry.get("assetId") or ""))
    if cls not in ("", "small", "object") and not cls.startswith("robo_tho"):
        return cls
    if model.startswith("robo_thor_"):
        return _maker_aside(model.removeprefix("robo_thor_").split("_"))
    return model or "object"


def _maker_aside(words: list[str]) -> str:
    """RoboTHOR's models add a product's name to the class: `side_table_havsta`."""
    starts = ("_".join(words[:length]) for length in range(len(words), 0, -1))
    return next((start for start in starts if is_known(start)), "_".join(words))


def _ways(data: Any) -> list[tuple[str, str]]:
    """Rooms meet at a door, or along a wall that is marked empty or, by Holodeck, left out."""
    sides = defaultdict(list)
    for wall in data.get("walls") or []:
        if wall.get("empty"):
            ends = frozenset((round(p["x"], 2), round(p["z"], 2)) for p in wall["polygon"])
            sides[ends].append(wall["roomId"])
    doors = [(door["room0"], door["room1"]) for door in data.get("doors") or []]
    gaps = [pair for rooms in sides.values() for pair in combinations(rooms, 2)]
    return [*doors, *gaps, *map(tuple, data.get("open_room_pairs") or [])]


def _relation(position: Position, carrier: DraftNode) -> Relation:
    """Furniture's position is its centre, so on the floor its top is at twice that height."""
    can = abilities(carrier.cls)
    top = 2 * carrier.position[2] if carrier.position else -math.inf
    below_top = position[2] < top - _TOP_THICKNESS
    inside = Ability.CONTAIN in can and (below_top or not carrier.fixed)
    return Relation.INSIDE if inside else Relation.ONTOP
