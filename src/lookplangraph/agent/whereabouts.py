"""Answers "where is the mug?" from memory, and says who saw it there and when."""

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

_SECONDS_IN = {"day": 86400, "hour": 3600, "minute": 60}
_MAX_USUAL_PLACES = 3


def whereabouts(name: str, nodes: list[Node], memory: Memory) -> str:
    """Say where the nodes that a name means are believed to be, and on what evidence."""
    scene = memory.scene
    lines = [_describe(node, scene, memory.remembered.get(node.id)) for node in nodes[:MAX_LISTED]]
    if len(nodes) > MAX_LISTED:
        lines.append(f"There are {len(nodes) - MAX_LISTED} more.")
    if not nodes:
        lines = _describe_vanished(name, memory) or [f"I know of no {words(name)}."]
    if all(scene.site(node.id) is None for node in nodes):
        lines += _describe_habits(name, nodes, memory)
    return "\n".join(lines)


def _describe(node: Node, scene: Scene, record: NodeRecord | None) -> str:
    """Say where one node is. `record` is what earlier runs last learned of it."""
    if node.id == scene.holding:
        return f"I am holding {the(node, scene)}."
    subject = is_(node, scene, placed=False)
    if node.kind is Kind.PLACE:
        neighbours = several(scene.floor.neighbours(node.id), scene)
        return sentence(f"{subject} next to {neighbours or 'no other place'}")
    if node.between:
        return sentence(f"{subject} between {several(node.between, scene)}")
    if carrier := node.at or node.parent:
        return _describe_placed(node, carrier, scene, record)
    if record is None:
        return f"I do not know where {subject}."
    if record.told and record.place and record.place in scene:
        return f"I was told, {_ago(record.told)}, that {subject} {at(record.place, scene)}."
    return _describe_lost(record, scene)


def _describe_placed(node: Node, carrier: str, scene: Scene, record: NodeRecord | None) -> str:
    """Say where a node is, and whether that was told, was seen or is only on the map."""
    if record and carrier not in (record.parent, record.place):
        record = None  # It is about some other place.
    subject, phrase = is_(node, scene, placed=False), noun_phrase(node, scene, placed=False)
    spot = location(carrier, scene, node.relation)
    if record and record.told:
        return f"I was told, {_ago(record.told)}, that {subject} {spot}."
    if node.kind is Kind.ASSET:
        return sentence(f"{subject} {spot}")
    if record and record.seen:
        return f"I last saw {phrase} {spot}, {_ago(record.seen)}."
    if node.id == scene.user:
        pronoun = "you"
    elif node.kind is Kind.PERSON or phrase.is_plural:
        pronoun = "them"
    else:
        pronoun = "it"
    return f"The map has {phrase} {spot}. I have not seen {pronoun} there myself."


def _describe_vanished(name: str, memory: Memory) -> list[str]:
    """Tell of things of a kind that the map lacks, and that were once seen and then missed."""
    scene, lines = memory.scene, []
    for record in memory.remembered.values():
        if record.missed and scene.domain.classes.is_a(record.cls, name):
            lines.append(_describe_lost(record, scene))
    return lines[:MAX_LISTED]


def _describe_lost(record: NodeRecord, scene: Scene) -> str:
    phrase = noun_phrase(record.id if record.id in scene else record.cls, scene)
    verb, pronoun = ("are", "them") if phrase.is_plural else ("is", "it")
    text = f"I do not know where {phrase} {verb}."
    if record.seen and record.parent and record.parent in scene:
        spot = location(record.parent, scene, record.relation)
        text += f" I last saw {pronoun} {spot}, {_ago(record.seen)}."
    if record.missed:
        text += f" I found {pronoun} missing {_ago(record.missed)}."
    return text


def _describe_habits(name: str, nodes: list[Node], memory: Memory) -> list[str]:
    """Say where things of the kind that is sought have most often turned up."""
    scene, lines = memory.scene, []
    classes = {node.cls for node in nodes}
    if not classes:
        classes = {cls for cls in memory.habits if scene.domain.classes.is_a(cls, name)}
    for cls in sorted(classes & memory.habits.keys()):
        commonest = memory.habits[cls].most_common(_MAX_USUAL_PLACES)
        usual = [the(asset, scene) for asset, _ in commonest]
        lines.append(f"I tend to find {words(plural(cls))} at {listed(usual, 'or')}.")
    return lines


def _ago(time: datetime) -> str:
    seconds = (clock.now() - time).total_seconds()
    for unit, length in _SECONDS_IN.items():
        number = int(seconds // length)
        if number > 0:
            return f"{number} {plural(unit) if number > 1 else unit} ago"
    return "just now"
