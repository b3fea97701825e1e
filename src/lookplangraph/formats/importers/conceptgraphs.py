"""Imports ConceptGraphs' `obj_json_*.json`, with the `edge_json_*.json` beside it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lookplangraph.errors import InputError
from lookplangraph.formats.documents import read_document
from lookplangraph.formats.importers.arrangement import StatedRelation, arrange
from lookplangraph.formats.importers.base import Importer, MapFile
from lookplangraph.formats.importers.box_orientation import stand_up, z_points_down
from lookplangraph.formats.importers.draft import DraftNode, ImportReport, MapDraft
from lookplangraph.scene.geometry import point
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Relation

_OBJECT_KEY, _EDGE_KEY = "object_tag", "object_1_id"
"""The keys by which a file of objects is told from one of edges."""
_RELATIONS = {
    **dict.fromkeys(["on", "on_top_of", "atop", "ontop"], Relation.ONTOP),
    **dict.fromkeys(["in", "inside", "inside_of", "within"], Relation.INSIDE),
}
_REVERSED = {
    **dict.fromkeys(["under", "underneath", "beneath", "supports"], Relation.ONTOP),
    **dict.fromkeys(["contains", "holds"], Relation.INSIDE),
}


def _recognises(file: MapFile) -> bool:
    return _has_key(file.data, _OBJECT_KEY) or _has_key(file.data, _EDGE_KEY)


def _has_key(data: Any, key: str) -> bool:
    return any(isinstance(entry, dict) and key in entry for entry in _entries(data))


def _entries(data: Any) -> list[Any]:
    if isinstance(data, dict):
        return list(data.values())
    return data if isinstance(data, list) else []


def _convert(file: MapFile) -> tuple[Scene, ImportReport]:
    data, path = file.data, file.path
    if not _has_key(data, _OBJECT_KEY):
        raise InputError(f"{path}: these are ConceptGraphs' edges. Give its obj_json file.")
    draft = MapDraft()
    parts, sides = {}, {}
    for entry in _entries(data):
        cls = slug(entry.get("object_tag") or "")
        if not cls or cls in ("invalid", "fail"):
            draft.report.dropped["detections with no tag"].append(str(entry["id"]))
            continue
        caption = (entry.get("object_caption") or entry.get("caption") or "").strip()
        part = DraftNode(cls, str(entry["id"]), point(entry["bbox_center"]))
        parts[str(entry["id"])] = part
        part.attributes = [caption] if caption else []
        sides[part] = point(entry["bbox_extent"])
    edges = file.edges or _edges_beside(path)
    stated = list(_stated(edges, parts, draft)) if edges else []
    if z_points_down(sides, stated, file.classes):
        draft.report.warnings.append("z points down in this map, so every z is negated.")
        for part in sides:
            assert part.position
            part.position = (*part.position[:2], -part.position[2])
    stand_up(sides, file.classes)
    arrange(draft, parts.values(), file.classes, stated)
    return draft.finished(str(path))


def _edges_beside(path: Path) -> Path | None:
    beside = path.with_name(path.name.replace("obj_json", "edge_json"))
    return beside if beside != path and beside.is_file() else None


def _stated(path: Path, parts: dict[str, DraftNode], draft: MapDraft) -> Iterator[StatedRelation]:
    """Yield the edges that say on or in. The most often detected comes last, so that it wins."""
    data = read_document(path)
    if data and not _has_key(data, _EDGE_KEY):
        raise InputError(f"{path}: not a ConceptGraphs edge file.")
    for edge in sorted(_entries(data), key=lambda edge: int(edge.get("num_detections") or 0)):
        first = parts.get(str(edge["object_1_id"]))
        second = parts.get(str(edge["object_2_id"]))
        phrase = slug(edge.get("relationship") or "").removeprefix("is_")
        if first and second and phrase in _RELATIONS:
            yield first, _RELATIONS[phrase], second
        elif first and second and phrase in _REVERSED:
            yield second, _REVERSED[phrase], first
        else:
            draft.report.dropped["edges that are not on or in between mapped things"].append(phrase)


IMPORTER = Importer("ConceptGraphs JSON", _recognises, _convert, options=("edges",))
