"""Imports ProcTHOR's and Holodeck's houses. Unity's y is up, so y and z change places."""

import math
import re
from collections import defaultdict
from itertools import combinations
from typing import Any

import shapely

from lookplangraph.formats.importers.base import Importer, MapFile
from lookplangraph.formats.importers.draft import DraftDoor, DraftNode, ImportReport, MapDraft
from lookplangraph.formats.importers.roles import is_fixed
from lookplangraph.knowledge.classes import Classes
from lookplangraph.scene.geometry import middle, point
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Ability, Position, Relation

_TOP_THICKNESS = 0.1
"""Metres. What is less far below the top of a piece of furniture is on it."""
_STATES = {"isDirty": "dirty", "isOn": "turned_on", "isOpen": "open", "openness": "open"}
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_HOLODECK_ID = re.compile(r"(?P<name>[^|]+?)-\d+(\|(?P<carrier>.+)| \(.*\))")
"""`side_table-0 (study)`, or for what is on it, `book-0|side_table-0 (study)`."""
_VARIANT = re.compile(r"(_[a-z])?_?\d.*")
"""What tells the models of one class apart: `_221_1`, or `_l_10x8` for a shape and a size."""


def _recognises(file: MapFile) -> bool:
    return "rooms" in file.keys and bool(file.keys & {"walls", "proceduralparameters"})


def _convert(file: MapFile) -> tuple[Scene, ImportReport]:
    return _HouseReader(file.data, file.classes).read().finished(str(file.path))


class _HouseReader:
    """Fills a draft from a house's rooms, doors and objects."""

    def __init__(self, house: Any, classes: Classes) -> None:
        self._house, self._classes = house, classes
        self._draft = MapDraft()
        self._rooms: dict[str, DraftNode] = {}
        self._outlines: dict[DraftNode, shapely.Polygon] = {}
        self._things: dict[str, DraftNode] = {}

    def read(self) -> MapDraft:
        self._add_rooms()
        self._add_doors()
        # Holodeck's id for a thing holds its carrier's id, so this puts each carrier first.
        entries = sorted(self._house.get("objects") or [], key=lambda each: len(_carrier_id(each)))
        for entry in entries:
            self._add_thing(entry, self._things.get(_carrier_id(entry)))
        agent = (self._house.get("metadata") or {}).get("agent")
        if agent:
            self._draft.start = self._room_at(_point(agent["position"]))
        return self._draft

    def _add_rooms(self) -> None:
        for entry in self._house["rooms"]:
            outline = [_point(corner) for corner in entry["floorPolygon"]]
            room = DraftNode(_words(entry["roomType"]), entry["id"], middle(outline))
            self._rooms[entry["id"]] = room
            self._outlines[room] = shapely.Polygon(outline)
        if not self._rooms:
            raise ValueError("the house has no rooms")
        self._draft.rooms = list(self._rooms.values())
        for first, second in _ways(self._house):
            if first in self._rooms and second in self._rooms:
                self._draft.ways.append((self._rooms[first], self._rooms[second]))

    def _add_doors(self) -> None:
        house = self._house
        left_out = [*(house.get("walls") or []), *(house.get("windows") or [])]
        for entry in house.get("doors") or []:
            first, second = self._rooms.get(entry["room0"]), self._rooms.get(entry["room1"])
            # A door frame is not openable, and a front door has the same room, or none, behind it.
            if first and second and first is not second and entry.get("openable"):
                state = "open" if entry.get("openness") or entry.get("open") else "closed"
                self._draft.doors.append(DraftDoor((first, second), [state], entry["id"]))
            else:
                left_out.append(entry)
        for entry in left_out:
            self._draft.report.dropped["parts of the building"].append(entry["id"])

    def _add_thing(self, entry: Any, carrier: DraftNode | None) -> None:
        position, cls = _point(entry["position"]), _class(entry, self._classes)
        degrees = float((entry.get("rotation") or {}).get("y", 0))
        yaw = math.radians(90 - degrees)
        thing = DraftNode(cls, entry["id"], position, yaw, room=self._room_at(position))
        is_furniture = is_fixed(cls, self._classes)
        if is_furniture is None:  # Unity's physics never moves what is kinematic.
            is_furniture = bool(entry.get("kinematic")) and not _carrier_id(entry)
        thing.fixed = is_furniture
        thing.states = [state for key, state in _STATES.items() if entry.get(key)]
        self._draft.things.append(thing)
        self._things[entry["id"]] = thing
        if carrier and not thing.fixed:
            thing.parent, thing.relation = carrier, _relation(position, carrier, self._classes)
            self._draft.guessed("on or in from height and class", thing)
        elif not thing.fixed:
            self._draft.put_on_floor(thing)
        for child in entry.get("children") or []:
            self._add_thing(child, thing)

    def _room_at(self, position: Position) -> DraftNode:
        for room, outline in self._outlines.items():
            if shapely.contains_xy(outline, *position[:2]):
                return room
        return self._draft.nearest_room(DraftNode("spot", position=position))


def _point(value: Any) -> Position:
    return point(value[axis] for axis in "xzy")


def _words(name: str) -> str:
    """Turn a name such as `DiningTable` into `dining_table`."""
    return slug(_WORD_BREAK.sub(" ", name))


def _carrier_id(entry: Any) -> str:
    match = _HOLODECK_ID.fullmatch(entry["id"])
    return (match and match["carrier"]) or ""


def _class(entry: Any, classes: Classes) -> str:
    """An id starts with the type. A generated one, such as `2|0`, leaves only the model's name."""
    if match := _HOLODECK_ID.fullmatch(entry["id"]):
        return _words(match["name"])
    cls = _VARIANT.sub("", _words(entry["id"].partition("|")[0]))
    model = _VARIANT.sub("", _words(entry.get("assetId") or ""))
    if cls not in ("", "small", "object") and not cls.startswith("robo_tho"):
        return cls
    if model.startswith("robo_thor_"):
        return _without_product_name(model.removeprefix("robo_thor_").split("_"), classes)
    return model or "object"


def _without_product_name(words: list[str], classes: Classes) -> str:
    """RoboTHOR's models add a product's name to the class: `side_table_havsta`."""
    for length in range(len(words), 0, -1):
        start = "_".join(words[:length])
        if classes.is_known(start):
            return start
    return "_".join(words)


def _ways(data: Any) -> list[tuple[str, str]]:
    """Rooms meet at a door, or along a wall that is marked empty or, by Holodeck, left out."""
    sides = defaultdict(list)
    for wall in data.get("walls") or []:
        if wall.get("empty"):
            ends = frozenset((round(end["x"], 2), round(end["z"], 2)) for end in wall["polygon"])
            sides[ends].append(wall["roomId"])
    ways = [(door["room0"], door["room1"]) for door in data.get("doors") or []]
    for rooms in sides.values():
        ways += combinations(rooms, 2)
    ways += map(tuple, data.get("open_room_pairs") or [])
    return ways


def _relation(position: Position, carrier: DraftNode, classes: Classes) -> Relation:
    """Furniture's position is its centre, so on the floor its top is at twice that height."""
    can = classes.abilities(carrier.cls)
    top = 2 * carrier.position[2] if carrier.position else -math.inf
    below_top = position[2] < top - _TOP_THICKNESS
    inside = Ability.CONTAIN in can and (below_top or not carrier.fixed)
    return Relation.INSIDE if inside else Relation.ONTOP


IMPORTER = Importer("ProcTHOR or Holodeck house", _recognises, _convert)
