"""Answers "where is the mug?" from memory, without moving."""

from datetime import datetime

from lookplangraph import clock
from lookplangraph.knowledge.words import plural
from lookplangraph.memory.file_format import NodeRecord
from lookplangraph.memory.memory import Memory
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Kind, Node
from lookplangraph.scene.wording import (
    MAX_LISTED,
    at,
    is_,
    listed,
    location,
    noun_phrase,
    sentence,
    several,
    the,
)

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
            usual = [the(asset, scene) for asset, _ in memory.habits[cls].most_common(3)]
            lines.append(f"I tend to find {words(plural(cls))} at {listed(usual, 'or')}.")
    return "\n".join(lines)


def _about(node: Node, scene: Scene, record: NodeRecord | None) -> str:
    if node.id == scene.holding:
        return f"I am holding {the(node, scene)}."
    phrase = noun_phrase(node, scene, placed=False)
    subject = is_(node, scene, placed=False)
    if node.kind is Kind.PLACE:
        neighbours = several(scene.floor.neighbours(node.id), scene)
        return sentence(f"{subject} next to {neighbours or 'no other place'}")
    if node.between:
        return sentence(f"{subject} between {several(node.between, scene)}")
    carrier = node.at or node.parent
    if carrier is None and record and record.told and record.place in scene:
        return f"I was told, {_ago(record.told)}, that {subject} {at(record.place or '', scene)}."
    if carrier is None:
        return _gone(record, scene) if record else f"I do not know where {subject}."
    spot = location(carrier, scene, node.relation)
    is_current = record is not None and carrier in (record.parent, record.place)
    if record and is_current and record.told:
        return f"I was told, {_ago(record.told)}, that {subject} {spot}."
    if node.kind is Kind.ASSET:
        return sentence(f"{subject} {spot}")
    pronoun = "them" if node.kind is Kind.PERSON or phrase.is_plural else "it"
    pronoun = "you" if node.id == scene.user else pronoun
    if record and is_current and record.seen:
        return f"I last saw {phrase} {spot}, {_ago(record.seen)}."
    return f"The map has {phrase} {spot}. I have not seen {pronoun} there myself."


def _gone(record: NodeRecord, scene: Scene) -> str:
    phrase = noun_phrase(record.id if record.id in scene else record.cls, scene)
    verb, pronoun = ("are", "them") if phrase.is_plural else ("is", "it")
    text = f"I do not know where {phrase} {verb}."
    if record.seen and record.parent and record.parent in scene:
        spot = location(record.parent, scene, record.relation)
        text += f" I last saw {pronoun} {spot}, {_ago(record.seen)}."
    return f"{text} I found {pronoun} missing {_ago(record.missed)}." if record.missed else text


def _ago(time: datetime) -> str:
    seconds = (clock.now() - time).total_seconds()
    for unit, length in _UNITS.items():
        number = int(seconds // length)
        if number > 0:
            return f"{number} {plural(unit) if number > 1 else unit} ago"
    return "just now"
