"""Reads the task files of the paper's authors. See docs/reference/grasif.md.

Such a file is a JSON list of tasks, each with an instruction and two lists of nodes: `init` and
`goal`. A task may list only the nodes that change, so the rest of its scene comes from a base.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ValidationError

from lookplangraph.bench.records import AUTHORS, NO_BASE, NO_CHANGE
from lookplangraph.errors import InputError
from lookplangraph.formats import Task, load_scene, scene_from_data, scene_to_data
from lookplangraph.formats.documents import parse_document, read_text
from lookplangraph.formats.task_file import MAX_BYTES
from lookplangraph.scene.goals import holds, parse_goal
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Node, State

_UNKNOWN_PLACE = "unknown_place"
_SECTIONS = ("places", "assets", "objects")
_ABILITIES = {
    "put_on": "support",
    "put_inside": "contain",
    **dict.fromkeys(("open", "close", "closed"), "open"),
    **dict.fromkeys(("turn_on", "turn_off", "on", "off"), "switch"),
}
"""What an affordance, or a state, shows that a node can do."""
_STATES = {
    "on": State.TURNED_ON,
    "off": State.TURNED_OFF,
    "open": State.OPEN,
    "closed": State.CLOSED,
}
_RELATIONS = {"ontop_of": ("ontop", "support"), "inside_of": ("inside", "contain")}
"""Each relation in our words, with the ability that it needs of the carrier."""

Shape = TypeVar("Shape", bound=BaseModel)
Entries = dict[str, dict[str, Any]]
"""The places, assets and objects of one of our scene files, by id."""


def _id(name: Any) -> Any:
    """`["mug", 2]` is `mug_2`."""
    parts = name if isinstance(name, list) else [name or ""]
    return slug(" ".join(map(str, parts)))


_Id = Annotated[str, BeforeValidator(_id)]
_Words = Annotated[list[str], BeforeValidator(lambda words: words or [])]


class _Node(BaseModel):
    type: Literal["agent", "asset", "object", "place", "room", "scene"]
    name: _Id = ""
    location: _Id = ""
    holding: _Id = ""
    place: _Id = ""
    relation: Literal["ontop_of", "inside_of", "inside_hand", ""] | None = None
    related_to: _Id = ""
    states: _Words = []
    affordances: _Words = []
    properties: _Words = []


class _Task(BaseModel):
    id: int | str
    task: str
    init: list[_Node]
    goal: list[_Node]


def is_authors_file(path: Path) -> bool:
    """Whether a file is a JSON list whose tasks have `init`. Ours have a task on each line."""
    text = read_text(path, MAX_BYTES)
    return text.lstrip().startswith("[") and '"init"' in text


def load_authors_tasks(path: Path, base: Path | None = None) -> list[Task]:
    """The tasks of a file, each in the base scene with its own nodes laid over it.

    The base is one of our scenes, or a list of nodes in the authors' form. Without one, it is
    made of every node that the file mentions.
    """
    listed = _parsed(path, _Task)
    if base is None:
        mentioned = [node for task in listed for node in (*task.init, *task.goal)]
        common = _laid_over({}, reversed(mentioned))  # so that a node's first mention counts
    else:
        common = _base(base)
    tags = (AUTHORS,) if base else (AUTHORS, NO_BASE)
    tasks = []
    for task in listed:
        source = f"{path}, task {task.id}"
        known = {entry["id"] for key in _SECTIONS for entry in common.get(key, ())}
        only_in_goal = [node for node in task.goal if node.name not in known and node.name]
        before = _laid_over(common, [*only_in_goal, *task.init])
        start, end = (
            _scene(data, task, source) for data in (before, _laid_over(before, task.goal))
        )
        goal = _goal(start, end, task.task)
        own = tags if goal else (*tags, NO_CHANGE)
        tasks.append(Task(str(task.id), task.task, start, start, goal or None, tags=own))
    return tasks


def _parsed(path: Path, shape: type[Shape]) -> list[Shape]:
    entries = parse_document(read_text(path, MAX_BYTES), str(path))
    parsed = []
    for number, entry in enumerate(entries, start=1):
        try:
            parsed.append(shape.model_validate(entry))
        except ValidationError as error:
            fault = error.errors()[0]
            where = ".".join(map(str, fault["loc"])) or "the entry"
            raise InputError(f"{path}, entry {number}: {where}: {fault['msg']}.") from None
    return parsed


def _base(path: Path) -> dict[str, Any]:
    if read_text(path, MAX_BYTES).lstrip().startswith("["):
        return _laid_over({}, _parsed(path, _Node))
    return scene_to_data(load_scene(path))


# From their nodes to our scene file


def _laid_over(data: Mapping[str, Any], nodes: Iterable[_Node]) -> dict[str, Any]:
    """A scene file's data, with some nodes in place of those that have their names."""
    sections = {key: {entry["id"]: entry for entry in data.get(key, ())} for key in _SECTIONS}
    agent = dict(data.get("agent", {}))
    for node in nodes:
        if node.type == "agent":
            agent = {"at": node.location or agent.get("at"), "holding": node.holding or None}
        elif node.type in ("place", "room"):
            sections["places"].setdefault(node.name, {"id": node.name})
        elif node.type != "scene":
            old = sections["assets"].pop(node.name, {}) | sections["objects"].pop(node.name, {})
            sections[f"{node.type}s"][node.name] = _entry(node, old)
            if node.relation == "inside_hand":
                agent["holding"] = node.name
    return {**data, **{key: list(sections[key].values()) for key in _SECTIONS}, "agent": agent}


def _entry(node: _Node, old: Mapping[str, Any]) -> dict[str, Any]:
    entry = {key: value for key, value in old.items() if key not in ("ontop", "inside", "place")}
    can = {_ABILITIES[word] for word in (*node.affordances, *node.states) if word in _ABILITIES}
    entry |= {
        "id": node.name,
        "can": sorted(can.union(old.get("can", ()))),
        "states": [_STATES[word].value for word in node.states if word in _STATES],
        "attributes": node.properties or old.get("attributes", []),
    }
    if node.type == "asset":
        entry["place"] = node.place or old.get("place", _UNKNOWN_PLACE)
    elif node.relation in _RELATIONS and node.related_to:
        entry[_RELATIONS[node.relation][0]] = node.related_to
    return entry


def _scene(data: Mapping[str, Any], task: _Task, source: str) -> Scene:
    """What is referred to but never listed is added, and a carrier can carry as it is used to."""
    places, assets, objects = (_by_id(data[key]) for key in _SECTIONS)
    uses = [
        (n.related_to, _RELATIONS[n.relation][1]) for n in task.goal if n.relation in _RELATIONS
    ]
    for entry in objects.values():
        uses += [(entry[key], ability) for key, ability in _RELATIONS.values() if key in entry]
    for carrier, ability in uses:
        if carrier and carrier not in places:
            unlisted = {"id": carrier, "place": _UNKNOWN_PLACE, "can": []}
            entry = objects.get(carrier) or assets.setdefault(carrier, unlisted)
            if "can" in entry:
                entry["can"] = sorted({*entry["can"], ability})
    agent = {key: value for key, value in data["agent"].items() if value}
    if any(key in objects.get(agent.get("holding", ""), ()) for key in ("ontop", "inside")):
        del agent["holding"]
    named = [*(asset["place"] for asset in assets.values()), agent.get("at")]
    hub = next((place for place, entry in places.items() if entry.get("connects")), None)
    for place in filter(None, named):
        if place not in places and place not in assets:
            places[place] = {"id": place, "connects": [hub] if hub else []}
    places = places or {_UNKNOWN_PLACE: {"id": _UNKNOWN_PLACE}}
    agent.setdefault("at", next(iter(places)))
    sections = zip(_SECTIONS, (places, assets, objects), strict=True)
    whole = {**data, "agent": agent, **{key: list(entries.values()) for key, entries in sections}}
    return scene_from_data(whole, source)


def _by_id(entries: Iterable[Mapping[str, Any]]) -> Entries:
    return {entry["id"]: dict(entry) for entry in entries}


# From what changes to a goal


def _goal(start: Scene, end: Scene, instruction: str) -> str:
    """What changes, apart from the agent's place.

    The paper counts by class. So does this, but a node that the instruction names by its id must
    be that one, and so must one whose change no count would show.
    """
    said = f"_{slug(instruction)}_"
    named = {node.id for node in end if re.search(rf"_{node.id.replace('_', '_?')}_", said)}
    everyone = {node.id for node in end}
    facts = []
    for by_class, by_id in zip(
        _facts(start, end, named), _facts(start, end, everyone), strict=True
    ):
        shows = not holds(parse_goal(by_class, start.domain), [start])
        facts.append(by_class if shows else by_id)
    return "; ".join(dict.fromkeys(facts))


def _facts(start: Scene, end: Scene, named: set[str]) -> Iterator[str]:
    """A fact for each change, with the nodes that are not `named` counted by class."""

    def name(node: Node) -> str:
        return node.id if node.id in named else node.cls

    def counted(node: Node, alike: Iterable[Node]) -> str:
        count = sum(name(node) in (other.id, other.cls) for other in alike)
        return name(node) if count == 1 else f"{count} {name(node)}"

    for node in (node for node in end if node.id in start):
        before = start[node.id]
        if node.id == end.holding != start.holding:
            yield f"holding({name(node)})"
        elif node.relation and node.parent and _spot(node) != _spot(before):
            target = name(end[node.parent])
            carriers = {other.id for other in end if target in (other.id, other.cls)}
            there = (n for n in end if n.relation is node.relation and n.parent in carriers)
            yield f"{node.relation}({counted(node, there)}, {'any ' * (len(carriers) > 1)}{target})"
        for state in sorted(node.states - before.states):
            yield f"{state}({counted(node, (other for other in end if state in other.states))})"


def _spot(node: Node) -> tuple[str | None, str | None]:
    return node.parent, node.relation
