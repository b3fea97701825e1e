"""ConceptGraphs' `obj_json_*.json`, with the `edge_json_*.json` beside it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lookplangraph.errors import InputError
from lookplangraph.formats.documents import read_document
from lookplangraph.formats.importers.detections import RESTING_GAP, Stated, arrange
from lookplangraph.formats.importers.draft import Draft, Part
from lookplangraph.formats.importers.geometry import Box, point
from lookplangraph.formats.importers.vocabulary import is_fixed
from lookplangraph.scene.classes import is_a
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Relation

_RELATIONS = {
    **dict.fromkeys(["on", "on_top_of", "atop", "ontop"], Relation.ONTOP),
    **dict.fromkeys(["in", "inside", "inside_of", "within"], Relation.INSIDE),
}
_REVERSED = {
    **dict.fromkeys(["under", "underneath", "beneath", "supports"], Relation.ONTOP),
    **dict.fromkeys(["contains", "holds"], Relation.INSIDE),
}


def is_objects(data: Any) -> bool:
    return any(isinstance(entry, dict) and "object_tag" in entry for entry in _entries(data))


def is_edges(data: Any) -> bool:
    return any(isinstance(entry, dict) and "object_1_id" in entry for entry in _entries(data))


def _entries(data: Any) -> list[Any]:
    return list(data.values()) if isinstance(data, dict) else data if isinstance(data, list) else []


def convert(data: Any, path: Path, edges: Path | None) -> Draft:
    if not is_objects(data):
        raise InputError(f"{path}: these are ConceptGraphs' edges. Give its obj_json file.")
    draft = Draft()
    parts = {}
    for entry in _entries(data):
        cls = slug(entry.get("object_tag") or "")
        if not cls or cls in ("invalid", "fail"):
            draft.report.dropped["detections with no tag"].append(str(entry["id"]))
            continue
        centre, caption = point(entry["bbox_center"]), (entry.get("object_caption") or "").strip()
        part = Part(cls, str(entry["id"]), centre, attributes=[caption] if caption else [])
        part.box = Box.around(centre, point(entry["bbox_extent"]))
        parts[str(entry["id"])] = part
    beside = path.with_name(path.name.replace("obj_json", "edge_json"))
    edges = edges or (beside if beside != path and beside.is_file() else None)
    stated = list(_stated(edges, parts, draft)) if edges else []
    if _z_points_down(list(parts.values()), stated):
        draft.report.warnings.append("z points down in this map, so every z is negated.")
        for part in parts.values():
            assert part.position and part.box
            part.position = (*part.position[:2], -part.position[2])
            part.box = Box.around(part.position, part.box.size)
    arrange(draft, parts.values(), stated)
    return draft


def _stated(path: Path, parts: dict[str, Part], draft: Draft) -> Iterator[Stated]:
    """The on and in edges, the best attested last so that it wins."""
    data = read_document(path)
    if data and not is_edges(data):
        raise InputError(f"{path}: not a ConceptGraphs edge file.")
    for edge in sorted(_entries(data), key=lambda edge: int(edge.get("num_detections") or 0)):
        first, second = (parts.get(str(edge[f"object_{n}_id"])) for n in (1, 2))
        phrase = slug(edge.get("relationship") or "").removeprefix("is_")
        if first and second and phrase in _RELATIONS:
            yield first, _RELATIONS[phrase], second
        elif first and second and phrase in _REVERSED:
            yield second, _REVERSED[phrase], first
        else:
            draft.report.dropped["edges that are not on or in between mapped things"].append(phrase)


def _z_points_down(parts: list[Part], stated: list[Stated]) -> bool:
    """Votes: floors are low, ceilings high, and small things rest on top of furniture."""
    boxes = {part: part.box for part in parts if part.box}
    height = {part: (box.low[2] + box.high[2]) / 2 for part, box in boxes.items()}
    if not height:
        return False
    typical = sorted(height.values())[len(height) // 2]

    def sign(value: float) -> int:
        return (value > 0) - (value < 0)

    up = sum(sign(height[a] - height[b]) for a, how, b in stated if how is Relation.ONTOP)
    furniture = [box for part, box in boxes.items() if is_fixed(part.cls)]
    for part, box in boxes.items():
        up += (
            3 * sign(height[part] - typical) * (is_a(part.cls, "ceiling") - is_a(part.cls, "floor"))
        )
        if is_fixed(part.cls) is False:
            for other in (other for other in furniture if box.share_in(other, axes=2) > 0.5):
                up += abs(box.low[2] - other.high[2]) < RESTING_GAP
                up -= abs(box.high[2] - other.low[2]) < RESTING_GAP
    return up < 0
