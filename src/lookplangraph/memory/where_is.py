"""Answers "where is the mug?" from memory, without moving."""

from datetime import datetime

from lookplangraph import clock
from lookplangraph.knowledge.words import plural
from lookplangraph.memory.file_format import Record
from lookplangraph.memory.memory import Memory
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Kind, Node, Relation

MAX_LISTED = 8
"""An answer names this many nodes and counts the rest."""
_PREPOSITIONS: dict[str, str] = {
    Relation.ONTOP: "on",
    Relation.INSIDE: "in",
    Kind.PLACE: "in",
    Kind.ASSET: "at",
    Kind.OBJECT: "at",
    Kind.PERSON: "with",
}
_UNITS = {"day": 86400, "hour": 3600, "minute": 60}


def whereabouts(name: str, nodes: list[Node], memory: Memory) -> str:
    """Where the nodes that a name means are believed to be, and on what evidence."""
    scene, is_a = memory.scene, memory.scene.domain.classes.is_a
    records = memory.remembered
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
    if node.between:
        return f"{node.name} is between {' and '.join(scene[end].name for end in node.between)}."
    carrier = node.at or node.parent
    if carrier is None and record and record.told and record.place in scene:
        return f"I was told, {_ago(record.told)}, that {node.name} is in {record.place}."
    if carrier is None:
        return _gone(record, scene) if record else f"I do not know where {node.name} is."
    spot = spot_of(node.relation, carrier, scene)
    is_current = record is not None and carrier in (record.parent, record.place)
    if record and is_current and record.told:
        return f"I was told, {_ago(record.told)}, that {node.name} is {spot}."
    if node.kind is Kind.ASSET:
        return f"{node.name} is {spot}."
    pronoun = "them" if node.kind is Kind.PERSON else "it"
    if record and is_current and record.seen:
        return f"{node.name} was {spot} when I last saw {pronoun}, {_ago(record.seen)}."
    return f"The map has {node.name} {spot}. I have not seen {pronoun} there myself."


def _gone(record: Record, scene: Scene) -> str:
    text = f"I do not know where {record.id} is."
    if record.seen and record.parent and record.parent in scene:
        spot = spot_of(record.relation, record.parent, scene)
        text += f" I last saw it {spot}, {_ago(record.seen)}."
    return f"{text} It was missing {_ago(record.missed)}." if record.missed else text


def spot_of(relation: Relation | None, parent: str, scene: Scene) -> str:
    """Such as "in bowl_1 on table_1 in kitchen"."""
    carrier = scene[parent]
    preposition = _PREPOSITIONS[relation or carrier.kind]
    here = f"{preposition} {carrier.name}"
    if parent == scene.holding:
        return f"{here} in my hand"
    return f"{here} {spot_of(carrier.relation, carrier.parent, scene)}" if carrier.parent else here


def _ago(time: datetime) -> str:
    seconds = (clock.now() - time).total_seconds()
    for unit, length in _UNITS.items():
        number = int(seconds // length)
        if number > 0:
            return f"{number} {plural(unit) if number > 1 else unit} ago"
    return "just now"
