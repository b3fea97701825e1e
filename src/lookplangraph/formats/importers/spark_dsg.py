"""Imports Spark-DSG JSON, as Hydra writes it, in the old encoding and the new."""

import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lookplangraph.errors import InputError
from lookplangraph.formats.documents import read_document
from lookplangraph.formats.importers.arrangement import arrange
from lookplangraph.formats.importers.base import Importer, MapFile, node_keys
from lookplangraph.formats.importers.draft import DraftNode, ImportReport, MapDraft
from lookplangraph.formats.spreadsheet import read_table
from lookplangraph.scene.geometry import BoundingBox, point, yaw_rotation
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Position

OBJECT_LAYER, PLACE_LAYER, ROOM_LAYER = 2, 3, 4
_NO_LABEL = (2**32 - 1, -1)
"""Spark-DSG's mark for a node that has no label, read as unsigned and as signed."""
_SYMBOL = re.compile(r"[A-Za-z]?\(?\d*\)?")
"""A name such as `O(12)`, which only repeats a node's id."""


def read_labels(path: Path) -> dict[int, str]:
    """Read a label space, which is a file that names a mapper's numeric labels.

    It may hold Hydra's `label_names`, a mapping of numbers to names, a list, or a CSV table.
    """
    data: Any
    if path.suffix.lower() in (".csv", ".tsv"):
        data, _ = read_table(path, {"name": ["name"], "id": ["id", "label"]})
    else:
        data = read_document(path)
    try:
        labels = _labels_from(data)
    except (LookupError, TypeError, ValueError, AttributeError):
        labels = {}
    if not labels:
        raise InputError(
            f"{path}: not a label space. Give Hydra's label_names, lines like `5: chair`, "
            "or a CSV table with the columns id and name."
        )
    return labels


def _labels_from(data: Any) -> dict[int, str]:
    if isinstance(data, dict):
        data = data.get("label_names") or list(data.items())
    if not isinstance(data, list):
        raise TypeError("a label space is not a list")
    labels = {}
    for index, entry in enumerate(data):
        if isinstance(entry, dict):
            fields = {slug(key): value for key, value in entry.items() if key}
            number, name = fields.get("label", fields.get("id")), fields["name"]
        elif isinstance(entry, str):
            number, name = index, entry
        else:
            number, name = entry
        if slug(name):
            labels[int(str(number).removesuffix(".0"))] = slug(name)
    return labels


def _recognises(file: MapFile) -> bool:
    return "layer" in node_keys(file.data)


def _convert(file: MapFile) -> tuple[Scene, ImportReport]:
    spaces = (file.data.get("metadata") or {}).get("labelspaces") or {}
    if file.labels:
        labels = read_labels(file.labels)
    else:
        labels = _labels_from(spaces.get(f"_l{OBJECT_LAYER}p0", []))
    graph = _LayeredGraph(file.data, labels, _labels_from(spaces.get(f"_l{ROOM_LAYER}p0", [])))

    draft = MapDraft(rooms=list(graph.rooms.values()), ways=graph.ways())
    for waypoint in graph.waypoints.values():
        draft.report.dropped["free-space waypoints"].append(str(waypoint.source_id))
    for first, second in graph.edges:
        if first in graph.room_of and second in graph.objects:
            graph.objects[second].room = graph.room_of[first]
    for part in graph.objects.values():
        if draft.rooms and part.room is None:
            part.room = graph.room_around(part)
    arrange(draft, graph.objects.values(), file.classes)
    if graph.poses and draft.rooms:
        robot = _part(max(graph.poses, key=lambda node: int(node["id"])), {})
        draft.start = graph.room_around(robot)
    numbers = sorted({part.cls for part in draft.things if part.cls.isdigit()}, key=int)
    if numbers:
        draft.report.warnings.append(_unnamed_labels_warning(", ".join(numbers), labels))
    return draft.finished(str(file.path))


class _LayeredGraph:
    """The nodes of a Spark-DSG graph by their layer and their id, and which room each is in.

    What Spark-DSG calls places are waypoints in free space. They join objects and rooms.
    """

    def __init__(
        self, data: Any, labels: Mapping[int, str], room_labels: Mapping[int, str]
    ) -> None:
        self.rooms: dict[int, DraftNode] = {}
        self.waypoints: dict[int, DraftNode] = {}
        self.objects: dict[int, DraftNode] = {}
        self.poses: list[Any] = []
        for node in data["nodes"]:
            node_id, layer = int(node["id"]), int(node["layer"])
            if layer == ROOM_LAYER:
                self.rooms[node_id] = _part(node, room_labels, unlabelled="room")
            elif layer == PLACE_LAYER:
                self.waypoints[node_id] = _part(node, {})
            elif layer == OBJECT_LAYER and _is_pose(node):
                self.poses.append(node)
            elif layer == OBJECT_LAYER:
                self.objects[node_id] = _part(node, labels)
        edges = [(int(edge["source"]), int(edge["target"])) for edge in data.get("edges") or []]
        self.edges = edges + [(second, first) for first, second in edges]
        self.room_of = dict(self.rooms)
        """The room of each room, and of each waypoint that has one."""
        for first, second in self.edges:
            if first in self.rooms and second in self.waypoints:
                self.room_of[second] = self.rooms[first]

    def ways(self) -> list[tuple[DraftNode, DraftNode]]:
        """The pairs of rooms that an edge joins, directly or by their waypoints."""
        ways = []
        for first, second in self.edges:
            if first in self.room_of and second in self.room_of:
                ways.append((self.room_of[first], self.room_of[second]))
        return list(dict.fromkeys(ways))

    def room_around(self, part: DraftNode) -> DraftNode:
        """The room of the nearest waypoint that has one, or else the nearest room."""
        in_rooms = [node_id for node_id in self.waypoints if node_id in self.room_of]
        if not in_rooms:
            return min(self.rooms.values(), key=part.distance)
        nearest = min(in_rooms, key=lambda node_id: part.distance(self.waypoints[node_id]))
        return self.room_of[nearest]


def _unnamed_labels_warning(numbers: str, labels: Mapping[int, str]) -> str:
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
    label = int(attributes.get("semantic_label") or 0)
    name = attributes.get("name") or ""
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
    """The turn about the vertical in a quaternion."""
    if not isinstance(rotation, dict):
        return None
    w, x, y, z = (float(rotation[axis]) for axis in "wxyz")
    return math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))


def _box(box: Any, position: Position) -> BoundingBox:
    """Old files give corners and new ones dimensions; a turned box gets one drawn around it."""
    if box.get("type", "INVALID") == "INVALID":
        return BoundingBox.around(position, (0.0, 0.0, 0.0))
    if "dimensions" in box:
        centre, size = point(box["world_P_center"]), point(box["dimensions"])
    else:
        corners = BoundingBox(point(box["min"]), point(box["max"]))
        size = corners.size
        centre = corners.centre if box["type"] == "AABB" else position
    yaw = _yaw(box.get("world_R_center")) or 0.0
    return BoundingBox.around(centre, point(abs(yaw_rotation(yaw)) @ size))


IMPORTER = Importer("Spark-DSG (Hydra) JSON", _recognises, _convert, options=("labels",))
