"""Reads the task files of the paper's authors. See docs/benchmark.md.

Such a file is a JSON list of tasks, each with an instruction and two lists of nodes: `init` and
`goal`. A task may list only the nodes that change, so the rest of its scene comes from a base. We
build the scene before and after the task, and make a goal of what differs between them.
"""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ValidationError

from lookplangraph.bench.records import AUTHORS, NO_BASE, NO_CHANGE
from lookplangraph.bench.suites.scene_changes import facts_of_change
from lookplangraph.errors import InputError
from lookplangraph.formats import Task, load_scene, scene_from_data, scene_to_data
from lookplangraph.formats.documents import parse_document, read_text
from lookplangraph.formats.task_file import MAX_BYTES
from lookplangraph.scene.goals import holds, parse_goal
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import State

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

ModelT = TypeVar("ModelT", bound=BaseModel)
Entries = dict[str, dict[str, Any]]
"""The places, assets and objects of one of our scene files, by id."""


def _id(name: Any) -> Any:
    """Turn one of their names into an id, so that `["mug", 2]` is `mug_2`."""
    parts = name if isinstance(name, list) else [name or ""]
    return slug(" ".join(map(str, parts)))


_Id = Annotated[str, BeforeValidator(_id)]
_Words = Annotated[list[str], BeforeValidator(lambda words: words or [])]


class _AuthorsNode(BaseModel):
    """A node as the authors write it. Which fields it uses depends on its type."""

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


class _AuthorsTask(BaseModel):
    """A task as the authors write it. `task` is its instruction."""

    id: int | str
    task: str
    init: list[_AuthorsNode]
    goal: list[_AuthorsNode]


def is_authors_file(path: Path) -> bool:
    """Whether a file is a JSON list whose tasks have `init`. Ours have a task on each line."""
    text = read_text(path, MAX_BYTES)
    return text.lstrip().startswith("[") and '"init"' in text


def load_authors_tasks(path: Path, base: Path | None = None) -> list[Task]:
    """Read a file's tasks. Each starts in the base scene, with the task's own nodes laid over it.

    The base is one of our scenes, or a list of nodes in the authors' form. Without one, it is made
    of every node that the file mentions.
    """
    listed = _parsed(path, _AuthorsTask)
    if base is None:
        mentioned = [node for task in listed for node in (*task.init, *task.goal)]
        common = _overlaid({}, reversed(mentioned))  # so that a node's first mention counts
    else:
        common = _base(base)
    tags = (AUTHORS,) if base else (AUTHORS, NO_BASE)
    in_base = {entry["id"] for key in _SECTIONS for entry in common.get(key, ())}
    tasks = []
    for task in listed:
        source = f"{path}, task {task.id}"
        only_in_goal = [node for node in task.goal if node.name and node.name not in in_base]
        before = _overlaid(common, [*only_in_goal, *task.init])
        start = _scene(before, task, source)
        end = _scene(_overlaid(before, task.goal), task, source)
        goal = _goal(start, end, task.task)
        own = tags if goal else (*tags, NO_CHANGE)
        tasks.append(Task(str(task.id), task.task, start, start, goal or None, tags=own))
    return tasks


def _parsed(path: Path, shape: type[ModelT]) -> list[ModelT]:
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
        return _overlaid({}, _parsed(path, _AuthorsNode))
    return scene_to_data(load_scene(path))


# From their nodes to our scene file


def _overlaid(data: Mapping[str, Any], nodes: Iterable[_AuthorsNode]) -> dict[str, Any]:
    """Copy a scene file's data, with some nodes in place of those that have their names."""
    sections = {key: _by_id(data.get(key, ())) for key in _SECTIONS}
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


def _entry(node: _AuthorsNode, old: Mapping[str, Any]) -> dict[str, Any]:
    """Write a node as an entry of our scene file, keeping what the old entry adds to it."""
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


def _scene(data: Mapping[str, Any], task: _AuthorsTask, source: str) -> Scene:
    """Make a scene of the data, after adding whatever it refers to but never lists."""
    places, assets, objects = (_by_id(data[key]) for key in _SECTIONS)
    for carrier, ability in _carriers_used(objects, task):
        if carrier and carrier not in places:
            unlisted = {"id": carrier, "place": _UNKNOWN_PLACE, "can": []}
            entry = objects.get(carrier) or assets.setdefault(carrier, unlisted)
            if "can" in entry:
                entry["can"] = sorted({*entry["can"], ability})
    agent = {key: value for key, value in data["agent"].items() if value}
    held = objects.get(agent.get("holding", ""), {})
    if "ontop" in held or "inside" in held:  # The task has put it down.
        del agent["holding"]
    _add_unlisted_places(places, assets, agent.get("at"))
    agent.setdefault("at", next(iter(places)))
    sections = {
        "places": list(places.values()),
        "assets": list(assets.values()),
        "objects": list(objects.values()),
    }
    return scene_from_data({**data, "agent": agent, **sections}, source)


def _carriers_used(objects: Entries, task: _AuthorsTask) -> list[tuple[str, str]]:
    """List what carries an object, now or in the goal, each with the ability that this takes."""
    used = []
    for node in task.goal:
        if node.relation in _RELATIONS:
            _, ability = _RELATIONS[node.relation]
            used.append((node.related_to, ability))
    for entry in objects.values():
        for relation, ability in _RELATIONS.values():
            if relation in entry:
                used.append((entry[relation], ability))
    return used


def _add_unlisted_places(places: Entries, assets: Entries, agent_at: str | None) -> None:
    """Add the places that only an asset or the robot names, connected to the others if they are."""
    connected = [place for place, entry in places.items() if entry.get("connects")]
    named = [asset["place"] for asset in assets.values()]
    for place in [*named, agent_at]:
        if place and place not in places and place not in assets:
            places[place] = {"id": place, "connects": connected[:1]}
    if not places:
        places[_UNKNOWN_PLACE] = {"id": _UNKNOWN_PLACE}


def _by_id(entries: Iterable[Mapping[str, Any]]) -> Entries:
    return {entry["id"]: dict(entry) for entry in entries}


# From what changes to a goal


def _goal(start: Scene, end: Scene, instruction: str) -> str:
    """Write a goal that asks for each change between two scenes, apart from the robot's place.

    The paper counts by class, and so does this. But a node that the instruction names by its id
    must be that very one, and so must a node whose change no count would show.
    """
    said = f"_{slug(instruction)}_"
    named = {node.id for node in end if re.search(rf"_{node.id.replace('_', '_?')}_", said)}
    facts_by_class = facts_of_change(start, end, by_id=named)
    facts_by_id = facts_of_change(start, end, by_id={node.id for node in end})
    facts = []
    for by_class, by_id in zip(facts_by_class, facts_by_id, strict=True):
        held_already = holds(parse_goal(by_class, start.domain), [start])
        facts.append(by_id if held_already else by_class)
    return "; ".join(dict.fromkeys(facts))
