"""Reads the paper planner's view of memory, in sentences or in JSON, back into nodes."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from lookplangraph.scene.names import class_of, slug
from lookplangraph.scene.node import Kind, Node, Relation, State

_LABEL = re.compile(r"([^\s,()]+)(?: \(([^()]*)\))?")
_GROUP = re.compile(r"(.*?) (?:somewhere|(in|on) ([^\s()]+)(?: in [^\s()]+)?)")
_AGENT = re.compile(r"You are at ([^\s,]+)(?: in \S+)?, holding (.*)")
_RELATIONS = {"in": Relation.INSIDE, "on": Relation.ONTOP}


@dataclass
class Shown:
    nodes: dict[str, Node] = field(default_factory=dict)
    seen: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    agent_at: str = ""
    holding: str | None = None
    user_at: str | None = None


def read_view(prompt: str, classes: Collection[str]) -> Shown:
    """Sentences do not tell a class from an attribute, so `classes` says which to expect."""
    if prompt.startswith("{"):
        return _from_json(json.JSONDecoder().raw_decode(prompt)[0])
    shown = Shown()
    for line in prompt.partition("\nInstruction: ")[0].splitlines():
        sentence = line.removesuffix(".")
        title, _, body = sentence.partition(": ")
        nodes: list[Node] = []
        if title == "Places":
            nodes += _labelled(body, Kind.PLACE, classes)
        elif title.startswith("Assets in "):
            place = title.removeprefix("Assets in ")
            nodes += (replace(n, parent=place) for n in _labelled(body, Kind.ASSET, classes))
        elif title == "Seen" or title.startswith("Unseen"):
            nodes += _grouped(body, classes)
            shown.seen += [node.id for node in nodes if title == "Seen"]
        elif title == "Not found":
            shown.missing = [entry.split()[0] for entry in body.split(", ")]
        elif title == "States":
            for name, _, states in (entry.partition(" is ") for entry in body.split(", ")):
                nodes.append(shown.nodes[name].gaining(*map(_state, states.split(" and "))))
        elif sentence.startswith("The user is at "):
            shown.user_at = sentence.split()[4]
        elif agent := _AGENT.fullmatch(sentence):
            shown.agent_at = agent[1]
            nodes += [] if agent[2] == "nothing" else _labelled(agent[2], Kind.OBJECT, classes)
            shown.holding = nodes[0].id if nodes else None
        shown.nodes |= {node.id: node for node in nodes}
    return shown


def _state(words: str) -> State:
    return State(slug(words))


def _labelled(text: str, kind: Kind, classes: Collection[str]) -> Iterator[Node]:
    for name, remarks in _LABEL.findall(text):
        notes = list(filter(None, remarks.split(", ")))
        cls = slug(notes.pop(0)) if notes and slug(notes[0]) in classes else class_of(name)
        states = frozenset(_state(note) for note in notes if slug(note) in set(State))
        attributes = tuple(note for note in notes if slug(note) not in states)
        yield Node(name, kind, cls, states=states, attributes=attributes)


def _grouped(text: str, classes: Collection[str]) -> Iterator[Node]:
    for group in filter(None, map(_GROUP.fullmatch, text.split("; "))):
        for node in _labelled(group[1], Kind.OBJECT, classes):
            yield replace(node, parent=group[3], relation=_RELATIONS.get(group[2]))


def _from_json(view: dict[str, Any]) -> Shown:
    agent = view["agent"]
    seen = [entry["id"] for entry in view["seen"]]
    shown = Shown({}, seen, list(view["not_found"]), agent["at"], agent["holding"], view["user"])
    kinds = {"places": Kind.PLACE, "assets": Kind.ASSET, "unseen": Kind.OBJECT, "seen": Kind.OBJECT}
    for section, kind in kinds.items():
        for entry in view[section]:
            relation = next((relation for relation in Relation if relation in entry), None)
            shown.nodes[entry["id"]] = Node(
                entry["id"],
                kind,
                entry["class"],
                entry.get(relation or "place"),
                relation,
                states=frozenset(map(State, entry.get("states", ()))),
                attributes=tuple(entry.get("attributes", ())),
            )
    return shown
