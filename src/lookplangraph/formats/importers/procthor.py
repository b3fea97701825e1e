"""ProcTHOR houses. Unity's y is up, so y and z change places."""

import math
import re
from collections import defaultdict
from itertools import combinations
from typing import Any

from lookplangraph.formats.importers.draft import Draft, Part
from lookplangraph.formats.importers.geometry import encloses, middle, point
from lookplangraph.formats.importers.vocabulary import furniture_word, is_fixed
from lookplangraph.scene.classes import abilities
from lookplangraph.scene.names import class_of, slug
from lookplangraph.scene.node import Ability, Position, Relation

_STATES = {"isDirty": "dirty", "isOn": "turned_on", "isOpen": "open", "openness": "open"}
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def convert(data: Any) -> Draft:
    draft = Draft()
    outlines, rooms = {}, {}
    for entry in data["rooms"]:
        outline = [_point(corner) for corner in entry["floorPolygon"]]
        room = rooms[entry["id"]] = Part(_words(entry["roomType"]), entry["id"], middle(outline))
        outlines[room] = outline
    draft.rooms = list(rooms.values())
    draft.ways = [(rooms[a], rooms[b]) for a, b in _ways(data) if a in rooms and b in rooms]
    for key in ("walls", "windows", "doors"):
        for entry in data.get(key) or []:
            draft.report.dropped["parts of the building"].append(entry["id"])

    def room_at(spot: Position) -> Part:
        around = (room for room, outline in outlines.items() if encloses(outline, spot))
        return next(around, None) or draft.nearest_room(Part("spot", position=spot))

    def add(entry: Any, carrier: Part | None) -> None:
        position, cls = _point(entry["position"]), _class(entry)
        turn = float((entry.get("rotation") or {}).get("y", 0))
        part = Part(cls, entry["id"], position, math.radians(90 - turn), room=room_at(position))
        part.fixed = bool(entry.get("kinematic")) if is_fixed(cls) is None else bool(is_fixed(cls))
        part.states = [state for key, state in _STATES.items() if entry.get(key)]
        draft.things.append(part)
        if carrier and not part.fixed:
            part.parent, part.relation = carrier, _relation(position, carrier)
            draft.guessed("on or in from height and class", part)
        elif not part.fixed:
            draft.put_on_floor(part)
        for child in entry.get("children") or []:
            add(child, part)

    for entry in data.get("objects") or []:
        add(entry, None)
    if agent := (data.get("metadata") or {}).get("agent"):
        draft.start = room_at(_point(agent["position"]))
    return draft


def _point(value: Any) -> Position:
    return point(value[axis] for axis in "xzy")


def _words(name: str) -> str:
    return slug(_WORD_BREAK.sub(" ", name))


def _class(entry: Any) -> str:
    """An id starts with the type, or else with a model's name, such as `RoboTHOR_dresser_x`."""
    cls = class_of(_words(entry["id"].partition("|")[0]))
    model = class_of(_words(entry.get("assetId") or ""))
    if cls.isdigit() or cls in ("small", "object"):
        return model or "object"
    if model.startswith("robo_thor") and cls.startswith("robo"):
        return furniture_word(model.split("_")) or model.removeprefix("robo_thor_")
    return cls


def _ways(data: Any) -> list[tuple[str, str]]:
    """Rooms meet at a door, or along a wall that is marked empty."""
    sides = defaultdict(list)
    for wall in data.get("walls") or []:
        if wall.get("empty"):
            ends = frozenset((round(p["x"], 2), round(p["z"], 2)) for p in wall["polygon"])
            sides[ends].append(wall["roomId"])
    doors = [(door["room0"], door["room1"]) for door in data.get("doors") or []]
    return doors + [pair for rooms in sides.values() for pair in combinations(rooms, 2)]


def _relation(position: Position, carrier: Part) -> Relation:
    """Furniture's position is its centre, so on the floor its top is at twice that height."""
    can = abilities(carrier.cls)
    below_top = carrier.position is not None and position[2] < 2 * carrier.position[2] - 0.1
    inside = Ability.CONTAIN in can and (below_top or not carrier.fixed)
    return Relation.INSIDE if inside else Relation.ONTOP
