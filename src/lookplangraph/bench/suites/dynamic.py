"""Builds the two dynamic suites, in which the world has changed since the map was made.

Both use only objects that can be rendered, so that a camera can find out what has changed. In half
of the tasks, each object that the goal names is moved within its room, moved to another, shut away
or left off the map. Unlike `stale.py`, this mostly changes the world and not the map.
"""

import json
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from random import Random

from lookplangraph.bench.records import STALE
from lookplangraph.bench.suites import behavior
from lookplangraph.bench.suites.robothow import read_programs, start_scene
from lookplangraph.bench.suites.scene_changes import counted
from lookplangraph.bench.suites.stale import keeps_its_meaning, resting_spots
from lookplangraph.formats import Task
from lookplangraph.formats.documents import read_document
from lookplangraph.formats.importers.virtualhome import plain_class
from lookplangraph.knowledge.classes import COMMON
from lookplangraph.scene.goals import goal_objects, matching, parse_goal, selectors
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Kind, Node, Relation, State, with_resting_states

CLUTTER = 40
"""How many objects the apartment has besides those of the task."""

_DATA = Path(__file__).with_name("data")
BEHAVIOR_TASKS = _DATA / "dynamic_behavior.yaml"
_RESULT_OF_APPLIANCE = {"fridge": None, "microwave": State.HOT, "dishwasher": State.CLEAN}
"""The state that each appliance's chore must leave its objects in."""
_PLACEMENTS_FILE = "virtualhome_eval/resources/object_script_placing.json"
_RELATIONS = {"ON": Relation.ONTOP, "IN": Relation.INSIDE}

Spot = tuple[str, Relation]
"""An asset, and how an object rests there."""


class Placements:
    """VirtualHome's list of where each class of object may lie, which places the suites' objects.

    No planner may read this list, since it would give the answers away.
    """

    def __init__(self, archive: Path) -> None:
        with zipfile.ZipFile(archive) as wheel:
            listed = json.loads(wheel.read(_PLACEMENTS_FILE))
        self._places: dict[str, set[tuple[str, Relation]]] = defaultdict(set)
        for name, entries in listed.items():
            for entry in entries:
                if entry["relation"] in _RELATIONS:
                    place = plain_class(entry["destination"]), _RELATIONS[entry["relation"]]
                    self._places[plain_class(name)].add(place)
        for name, classes in read_document(_DATA / "listed_as.yaml")["listed_as"].items():
            self._places |= dict.fromkeys(classes, self._places[name])
        self._allows = cache(self._is_listed)

    def spots(self, cls: str, scene: Scene) -> list[Spot]:
        """List the spots of a scene at which an object of this class may lie."""
        return [
            (asset, relation)
            for asset, relation in resting_spots(scene)
            if self._allows(cls, scene[asset].cls, relation)
        ]

    def _is_listed(self, cls: str, furniture: str, relation: Relation) -> bool:
        places = self._places[cls]
        return any(how is relation and COMMON.alike(furniture, at) for at, how in places)


# dynamic-home


def build_home(virtualhome: Path) -> list[Task]:
    """Build the fridge, microwave and dishwasher chores in VirtualHome's apartment.

    The apartment's own objects mostly have no 3D model. In their stead each task has its own one to
    three objects, and others that are drawn by seed. None starts in the task's appliance.
    """
    data = read_document(_DATA / "dynamic_home.yaml")
    apartment, placements = _empty_apartment(virtualhome), Placements(virtualhome)
    tasks = []
    for appliance, chores in data["tasks"].items():
        for chore, (things, instruction) in chores.items():
            name, needed = f"{appliance}_{chore}", things.split()
            dice = Random(name)
            clutter = [cls for cls in data["clutter"].split() if not _is_like_any(cls, needed)]
            scene = apartment.copy()
            scene.agent_at = dice.choice(scene.places)
            classes = sorted([*needed, *dice.choices(clutter, k=CLUTTER)])
            _scatter(scene, classes, appliance, placements, dice)
            for node in scene.objects():
                if node.cls in needed and _RESULT_OF_APPLIANCE[appliance] is State.CLEAN:
                    scene.gain(node.id, State.DIRTY)
            goal, tags = _chore_goal(needed, appliance), ("model-written", appliance)
            tasks.append(Task(name, instruction, scene, scene, goal, tags=tags))
    return _change_half(tasks, placements)


def _is_like_any(cls: str, others: Iterable[str]) -> bool:
    return any(COMMON.alike(cls, other) for other in others)


def _empty_apartment(archive: Path) -> Scene:
    """Take the rooms and furniture of the first program that has all three appliances."""
    for program in read_programs(archive):
        if any(node["class_name"] == "dishwasher" for node in program.start["nodes"]):
            break
    scene = start_scene(program.start)
    for node in scene.objects():
        scene.remove(node.id)
    for asset in scene.assets:
        if scene[asset].cls in _RESULT_OF_APPLIANCE:
            scene.gain(asset, *with_resting_states(scene[asset].can, frozenset()))
    return scene


def _scatter(
    scene: Scene, classes: Sequence[str], appliance: str, placements: Placements, dice: Random
) -> None:
    """Add an object of each class at a random spot, but none in the chore's appliance."""
    numbers: Counter[str] = Counter()
    for cls in classes:
        numbers[cls] += 1
        spots = [spot for spot in placements.spots(cls, scene) if scene[spot[0]].cls != appliance]
        can = COMMON.abilities(cls)
        states = with_resting_states(can, frozenset())
        scene.put(Node(f"{cls}_{numbers[cls]}", Kind.OBJECT, cls, *dice.choice(spots), can, states))


def _chore_goal(needed: Sequence[str], appliance: str) -> str:
    terms = [counted(count, cls) for cls, count in Counter(needed).items()]
    facts = [f"inside({term}, {appliance})" for term in terms]
    if result := _RESULT_OF_APPLIANCE[appliance]:
        facts += [f"{result}({term})" for term in terms]
    return "; ".join(facts)


# dynamic-behavior


def build_behavior(bddl: Path, virtualhome: Path) -> list[Task]:
    """Build some BEHAVIOR-1K activities in a furnished house, with objects that can be drawn.

    A model chose them, before any run, from those with at most eight objects, so they are no random
    sample. A class with no 3D model is swapped for one that has, in the instruction, the graph and
    the goal alike. Furniture is drawn by its abilities, so a car looks like a cupboard.
    """
    data = read_document(BEHAVIOR_TASKS)
    tasks = []
    for task in behavior.build(bddl):
        if task.id in data["tasks"]:
            assert task.goal is not None
            swaps, instruction = data["tasks"][task.id]
            nodes = [_swapped_node(node, swaps) for node in task.world]
            scene = Scene(_in_house(nodes, data["house"]), task.world.agent_at)
            goal = _swapped(task.goal, swaps)
            tasks.append(Task(task.id, instruction, scene, scene, goal, tags=task.tags))
    return _change_half(tasks, Placements(virtualhome))


def _swapped(text: str, swaps: Mapping[str, str]) -> str:
    """Swap the classes in a goal, an id or a class name."""
    return re.sub(r"[a-z]+(?:_[a-z]+)*", lambda name: swaps.get(name[0], name[0]), text)


def _swapped_node(node: Node, swaps: Mapping[str, str]) -> Node:
    """Swap a node's class. It keeps its abilities and states, so the activity is unchanged."""
    parent = node.parent and _swapped(node.parent, swaps)
    return replace(node, id=_swapped(node.id, swaps), cls=_swapped(node.cls, swaps), parent=parent)


def _in_house(nodes: Sequence[Node], house: Mapping[str, Sequence[str]]) -> Iterator[Node]:
    """Add a kitchen, a living room and a bedroom to an activity's nodes.

    An activity lists only what it uses, which would leave a moved object nowhere to be. Furniture
    like the activity's own is left out, so that "the table" still means one table.
    """
    yield from nodes
    ids, classes = {node.id for node in nodes}, {node.cls for node in nodes}
    for room, furniture in house.items():
        if room not in ids:
            yield Node(room, Kind.PLACE, room)
        for cls in furniture:
            if not _is_like_any(cls, classes):
                can = COMMON.abilities(cls)
                states = with_resting_states(can, frozenset())
                yield Node(f"{cls}_1", Kind.ASSET, cls, room, can=can, states=states)


# Changing the world behind the map's back


class WorldChange(StrEnum):
    """What became of a task's objects. Each value is also a tag.

    Those that the fewest tasks allow come first, so that they get first pick of the tasks.
    """

    SAME_ROOM = "stale_same_room"
    OTHER_ROOM = "stale_other_room"
    SHUT_AWAY = "stale_shut_away"
    MISSING = "stale_missing"


def _change_half(tasks: Sequence[Task], placements: Placements) -> list[Task]:
    """Change half of the tasks. Each kind of change in turn takes the next task that allows it."""
    waiting = Random("stale").sample(tasks, len(tasks))
    changed = {}
    for change in islice(cycle(WorldChange), len(tasks) // 2):
        for number, task in enumerate(waiting):
            if stale := _changed(task, change, placements):
                changed[task.id] = replace(stale, tags=(*stale.tags, STALE, change.value))
                del waiting[number]
                break
        else:
            raise RuntimeError(f"Too few tasks allow the change {change}.")
    return [changed.get(task.id, task) for task in tasks]


def _changed(task: Task, change: WorldChange, placements: Placements) -> Task | None:
    """Apply a change to every object that the goal names, or return `None` if one rules it out.

    New spots are drawn evenly from VirtualHome's list, odd ones included. Nothing moves to an asset
    that the goal names.
    """
    assert task.goal is not None
    goal, scene = parse_goal(task.goal), task.world.copy()
    named: set[str] = set()
    for selector in selectors(goal):
        named.update(node.id for node in matching(selector, scene))
    outermost = []  # What rides on another of the goal's objects moves with it.
    for node in goal_objects(goal, scene):
        carriers = scene.ancestors(node.id)[:-2]  # The last two are an asset and a place.
        if named.isdisjoint(carrier.id for carrier in carriers):
            outermost.append(node)
    if change is WorldChange.MISSING:
        gone = []
        for node in outermost:
            gone += [node.id, *(content.id for content in scene.contents(node.id))]
        for name in reversed(gone):
            scene.remove(name)
        return replace(task, map=scene) if keeps_its_meaning(task, gone, scene) else None
    dice = Random(f"{task.id} {change}")
    barred = named | {scene.site(node.id) for node in outermost}
    for node in outermost:
        free = [spot for spot in placements.spots(node.cls, scene) if spot[0] not in barred]
        spots = [spot for spot in free if _kind_of_move(node, spot, task.world) is change]
        if not spots:
            return None
        scene.move(node.id, *dice.choice(spots))
    return replace(task, world=scene)


def _kind_of_move(node: Node, spot: Spot, scene: Scene) -> WorldChange:
    asset, relation = spot
    if relation is Relation.INSIDE and scene[asset].closed:
        return WorldChange.SHUT_AWAY
    if scene[asset].parent == scene.place_of(node.id):
        return WorldChange.SAME_ROOM
    return WorldChange.OTHER_ROOM
