"""Answers "where is the mug?" from memory, without moving."""

from datetime import UTC, datetime

from lookplangraph.memory.belief import Memory
from lookplangraph.memory.records import MemoryFile, Record, claim
from lookplangraph.scene.classes import is_a
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Kind, Node, Relation

MAX_LISTED = 8
_PREPOSITIONS = {Relation.ONTOP: "on", Relation.INSIDE: "in", None: "in"}
_UNITS = {"day": 86400, "hour": 3600, "minute": 60}


def whereabouts(
    name: str, nodes: list[Node], memory: Memory, file: MemoryFile, scene_map: Scene
) -> str:
    """Where the nodes that a name means are believed to be, and on what evidence."""
    scene = memory.scene
    records = {r.id: r for r in file.things if r.mapped == claim(scene_map, r.id)}
    lines = [_about(node, scene, records.get(node.id)) for node in nodes[:MAX_LISTED]]
    if len(nodes) > MAX_LISTED:
        lines.append(f"There are {len(nodes) - MAX_LISTED} more.")
    if not nodes:
        gone = [r for r in records.values() if r.missed and is_a(r.cls, name)][:MAX_LISTED]
        lines = [_gone(r, scene) for r in gone] or [f"I know of no {words(name)}."]
    if all(scene.site(node.id) is None for node in nodes):
        classes = {node.cls for node in nodes} or {c for c in memory.habits if is_a(c, name)}
        for cls in sorted(classes & memory.habits.keys()):
            usual = " or ".join(scene[a].name for a, _ in memory.habits[cls].most_common(3))
            lines.append(f"The {words(cls)} tends to turn up at {usual}.")
    return "\n".join(lines)


def _about(node: Node, scene: Scene, record: Record | None) -> str:
    if node.id == scene.holding:
        return f"I am holding {node.name}."
    if node.kind is Kind.PLACE:
        neighbours = ", ".join(scene[place].name for place in scene.floor.neighbours(node.id))
        return f"{node.name} is next to {neighbours or 'no other place'}."
    if node.parent is None:
        return _gone(record, scene) if record else f"I do not know where {node.name} is."
    spot = _spot(node.relation, node.parent, scene)
    if node.kind is Kind.ASSET:
        return f"{node.name} is {spot}."
    if record and record.seen and record.parent == node.parent:
        return f"{node.name} was {spot} when I last saw it, {_ago(record.seen)}."
    return f"The map has {node.name} {spot}. I have not seen it there myself."


def _gone(record: Record, scene: Scene) -> str:
    text = f"I do not know where {record.id} is."
    if record.seen and record.parent and record.parent in scene:
        spot = _spot(record.relation, record.parent, scene)
        text += f" I last saw it {spot}, {_ago(record.seen)}."
    return f"{text} It was missing {_ago(record.missed)}." if record.missed else text


def _spot(relation: Relation | None, parent: str, scene: Scene) -> str:
    """Such as "in bowl_1 on table_1 in kitchen"."""
    carrier = scene[parent]
    here = f"{_PREPOSITIONS[relation]} {carrier.name}"
    if parent == scene.holding:
        return f"{here} in my hand"
    return f"{here} {_spot(carrier.relation, carrier.parent, scene)}" if carrier.parent else here


def _ago(time: datetime) -> str:
    seconds = (datetime.now(UTC) - time).total_seconds()
    for unit, length in _UNITS.items():
        if (number := int(seconds // length)) > 0:
            return f"{number} {unit}{'s' * (number > 1)} ago"
    return "just now"
