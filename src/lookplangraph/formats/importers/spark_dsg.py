"""Spark-DSG JSON, as Hydra writes it, in the old encoding and the new."""

import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lookplangraph.errors import InputError
from lookplangraph.formats.documents import read_document
from lookplangraph.formats.importers.arrangement import arrange
from lookplangraph.formats.importers.base import MapFile
from lookplangraph.formats.importers.bounding_boxes import BoundingBox, point
from lookplangraph.formats.importers.draft import DraftNode, ImportReport, MapDraft
from lookplangraph.formats.spreadsheet import read_table
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Position

NAME = "Spark-DSG (Hydra) JSON"

OBJECT_LAYER, PLACE_LAYER, ROOM_LAYER = 2, 3, 4
_NO_LABEL = (2**32 - 1, -1)
"""Spark-DSG's mark for a node that has no label, read as unsigned and as signed."""
_SYMBOL = re.compile(r"[A-Za-z]?\(?\d*\)?")


def recognises(file: MapFile) -> bool:
    return "layer" in file.node_keys


def convert(file: MapFile) -> tuple[Scene, ImportReport]:
    data, draft = file.data, MapDraft()
    spaces = (data.get("metadata") or {}).get("labelspaces") or {}
    own_labels = spaces.get(f"_l{OBJECT_LAYER}p0", [])
    labels = read_labels(file.labels) if file.labels else labels_from(own_labels)
    room_labels = labels_from(spaces.get(f"_l{ROOM_LAYER}p0", []))
    rooms, objects, waypoints, poses = {}, {}, {}, []
    for node in data["nodes"]:
        node_id, layer = int(node["id"]), int(node["layer"])
        if layer == ROOM_LAYER:
            rooms[node_id] = _part(node, room_labels, unlabelled="room")
        elif layer == PLACE_LAYER:
            waypoints[node_id] = _part(node, {})
        elif layer == OBJECT_LAYER and _is_pose(node):
            poses.append(node)
        elif layer == OBJECT_LAYER:
            objects[node_id] = _part(node, labels)
    draft.rooms = list(rooms.values())
    if waypoints:
        draft.report.dropped["free-space waypoints"] += [
            str(p.source_id) for p in waypoints.values()
        ]

    edges = [(int(edge["source"]), int(edge["target"])) for edge in data.get("edges") or []]
    edges += [(b, a) for a, b in edges]
    room_of = rooms | {b: rooms[a] for a, b in edges if a in rooms and b in waypoints}
    ways = ((room_of[a], room_of[b]) for a, b in edges if a in room_of and b in room_of)
    draft.ways = list(dict.fromkeys(ways))
    for a, b in edges:
        if a in room_of and b in objects:
            objects[b].room = room_of[a]

    def room_around(part: DraftNode) -> DraftNode:
        located = [i for i in waypoints if i in room_of]
        if not located:
            return draft.nearest_room(part)
        return room_of[min(located, key=lambda i: part.distance(waypoints[i]))]

    for part in objects.values():
        if rooms and part.room is None:
            part.room = room_around(part)
    arrange(draft, objects.values())
    if poses and draft.rooms:
        draft.start = room_around(_part(max(poses, key=lambda node: int(node["id"])), {}))
    if numbers := sorted({part.cls for part in draft.things if part.cls.isdigit()}, key=int):
        draft.report.warnings.append(_unnamed(", ".join(numbers), labels))
    return draft.finished(str(file.path))


def _unnamed(numbers: str, labels: Mapping[int, str]) -> str:
    if labels:
        return (
            f"The label space lacks the labels {numbers}, so they stay numbers. "
            "If it is not the one that the map was made with, the other names are wrong too."
        )
    return f"The labels {numbers} stay numbers. Name them with: lookplangraph import --labels FILE"


def _is_pose(node: Any) -> bool:
    """The robot's own trajectory shares a layer with the objects."""
    attributes = node["attributes"]
    return "world_R_body" in attributes or "prefix" in node or "Agent" in attributes.get("type", "")


def _part(node: Any, labels: Mapping[int, str], unlabelled: str | None = None) -> DraftNode:
    attributes = node["attributes"]
    label, name = int(attributes.get("semantic_label") or 0), attributes.get("name") or ""
    number = "unlabelled" if label in _NO_LABEL else str(abs(label))
    named = "" if _SYMBOL.fullmatch(name) else slug(name)
    position = point(attributes["position"])
    return DraftNode(
        labels.get(label) or named or unlabelled or number,
        _symbol(int(node["id"])),
        position,
        _yaw(attributes.get("world_R_object")),
        _box(attributes.get("bounding_box") or {}, position),
    )


def _symbol(node_id: int) -> str:
    """An id as Spark-DSG prints it: a letter from the top byte, and the index below it."""
    letter, index = chr(node_id >> 56 & 0xFF), node_id & (2**56 - 1)
    return f"{letter}({index})" if letter.isalpha() else str(node_id)


def _yaw(rotation: Any) -> float | None:
    if not isinstance(rotation, dict):
        return None
    w, x, y, z = (float(rotation[axis]) for axis in "wxyz")
    return math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))


def _box(box: Any, position: Position) -> BoundingBox:
    """Old files give corners and new ones dimensions; a turned box gets one drawn around it."""
    if box.get("type", "INVALID") == "INVALID":
        return BoundingBox.around(position, (0.0, 0.0, 0.0))
    if "dimensions" in box:
        centre, (x, y, z) = point(box["world_P_center"]), point(box["dimensions"])
    else:
        corners = BoundingBox(point(box["min"]), point(box["max"]))
        x, y, z = corners.size
        aligned = point((a + b) / 2 for a, b in zip(corners.low, corners.high, strict=True))
        centre = aligned if box["type"] == "AABB" else position
    yaw = _yaw(box.get("world_R_center")) or 0.0
    cos, sin = abs(math.cos(yaw)), abs(math.sin(yaw))
    return BoundingBox.around(centre, (x * cos + y * sin, x * sin + y * cos, z))


def read_labels(path: Path) -> dict[int, str]:
    """Hydra's `label_names`, a mapping of numbers to names, a list of names, or a CSV table."""
    is_table = path.suffix.lower() in (".csv", ".tsv")
    data = (
        read_table(path, {"name": ["name"], "id": ["id", "label"]})[0]
        if is_table
        else read_document(path)
    )
    try:
        labels = labels_from(data)
    except (LookupError, TypeError, ValueError, AttributeError):
        labels = {}
    if not labels:
        raise InputError(
            f"{path}: not a label space. Give Hydra's label_names, lines like `5: chair`, "
            "or a CSV table with the columns id and name."
        )
    return labels


def labels_from(data: Any) -> dict[int, str]:
    if isinstance(data, dict):
        data = data.get("label_names") or list(data.items())
    if not isinstance(data, list):
        raise TypeError("a label space is not a list")
    labels = {}
    for index, entry in enumerate(data):
        if isinstance(entry, dict):
            entry = {slug(key): value for key, value in entry.items() if key}
            entry = entry.get("label", entry.get("id")), entry["name"]
        number, name = (index, entry) if isinstance(entry, str) else entry
        if slug(name):
            labels[int(str(number).removesuffix(".0"))] = slug(name)
    return labels
