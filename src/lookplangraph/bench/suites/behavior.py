"""Builds a task from each BEHAVIOR-1K activity that needs only `inside`, `ontop` and `open`.

Wildcard instances are left out. A thing that has only a room is an asset, unless the goal places
it. A class's abilities come from bddl's annotations, from our class table and from its uses in all
the activities. Slips in the source stay, and the instruction follows the goal: `collecting_wood`
needs one log.

The instructions were written by a model that had not seen the reader's training data, and are never
reworded to suit a planner.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lookplangraph.bench.suites.bddl import (
    PLACEMENTS,
    BddlActivity,
    atomic_facts,
    our_name,
    read_archive,
    synset,
    translate_goal,
)
from lookplangraph.formats import Task, scene_from_data
from lookplangraph.formats.documents import read_document
from lookplangraph.knowledge.classes import COMMON
from lookplangraph.scene.actions import Action
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import ABILITY_FOR, Ability, Relation, State

_DATA = Path(__file__).with_name("data")
_AGENT = "agent.n.01"
_PROPERTIES = {"openable": Ability.OPEN, "fillable": Ability.CONTAIN, "toggleable": Ability.SWITCH}
_STANDS_ON = {"car.n.01": "driveway.n.01_1"}
"""A thing that a goal places, but that has only a room, starts on the floor, except for these."""


def build(archive: Path) -> Iterator[Task]:
    """Make a task of each activity. A few have reference plans in a data file."""
    activities, properties = read_archive(archive)
    instructions = read_document(_DATA / "behavior_instructions.yaml")["instructions"]
    references = read_document(_DATA / "behavior_references.yaml")["references"]
    can = _abilities(activities, properties)
    for activity in activities:
        name, scene = activity.name, _scene(activity, can)
        goal = str(translate_goal(activity, scene))
        plan = tuple(map(Action.parse, references[name].split(";"))) if name in references else ()
        yield Task(name.lower(), instructions[name], scene, scene, goal, plan, ("model-written",))


def _abilities(
    activities: list[BddlActivity], properties: dict[str, Any]
) -> dict[str, set[Ability]]:
    """Work out each synset's abilities, over all activities so that they hint at no one goal."""
    can: dict[str, set[Ability]] = defaultdict(set)
    for activity in activities:
        for kind in activity.instances:
            can[kind] |= {
                ability for name, ability in _PROPERTIES.items() if name in properties[kind]
            }
            can[kind] |= COMMON.abilities(our_name(kind)) & {Ability.SUPPORT, Ability.COOL}
        for relation, _, target in activity.placements():
            can[synset(target)].add(ABILITY_FOR[Relation(relation)])
    return can


def _scene(activity: BddlActivity, can: dict[str, set[Ability]]) -> Scene:
    """Turn an activity's starting facts into a scene."""
    things: dict[str, dict[str, Any]] = {}
    for kind, words in activity.instances.items():
        common = {"class": our_name(kind), "can": sorted(can[kind])}
        for word in words:
            things[word] = {"id": our_name(word), "source_id": word, **common}
    rooms = {fact[1]: fact[2] for fact in activity.start if fact[0] == "inroom"}
    floors = {room: word for word, room in rooms.items() if our_name(synset(word)) == "floor"}
    placed = {
        fact[1] for fact in atomic_facts(activity.goal, negated=False) if fact[0] in PLACEMENTS
    }
    for fact in activity.start:
        match fact:
            case ["inroom", word, room] if placed & {word, synset(word)}:
                things[word]["ontop"] = our_name(_STANDS_ON.get(synset(word)) or floors[room])
            case ["inroom", word, room]:
                things[word]["place"] = room
            case ["inside" | "ontop" as relation, word, target]:
                things[word][relation] = our_name(target)
            case ["open", word]:
                things[word]["states"] = [State.OPEN]
    agent = things.pop(activity.instances[_AGENT][0])
    assets = [thing for thing in things.values() if "place" in thing]
    objects = [thing for thing in things.values() if "place" not in thing]
    places = sorted(set(rooms.values()))
    data = {"agent": {"at": agent["ontop"]}, "places": places, "assets": assets, "objects": objects}
    return scene_from_data(data, activity.name)
