"""Puts a task's map out of date about the objects that its goal needs, for `--stale`.

The world stays as it is. The seed and the task's id decide whether the map shows each object
elsewhere in its room, in another room, in no known place, or not at all.
"""

import random
from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum

from lookplangraph.bench.records import STALE
from lookplangraph.formats import Task
from lookplangraph.scene.goals import Goal, goal_objects, names, parse_goal
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import ABILITY_FOR, Relation


class Staleness(StrEnum):
    """How the map is wrong. Each value is also the task's tag."""

    SAME_ROOM = "stale_same_room"
    OTHER_ROOM = "stale_other_room"
    HIDDEN = "stale_hidden"
    MISSING = "stale_missing"


def make_stale(task: Task, seed: int, kind: Staleness | None = None) -> Task:
    """Return the task with its map wrong about each of the goal's objects.

    Unless a `kind` is given, one is drawn from those that the task allows. A task that allows none
    is returned as it is.
    """
    if task.goal is None or STALE in task.tags:
        return task
    needed = _object_ids(parse_goal(task.goal, task.world.domain), task.world) - {task.map.holding}
    objects = [node.id for node in task.map.objects() if node.id in needed]
    if not objects:
        return task
    dice = random.Random(f"{seed} {task.id}")
    kinds = [kind] if kind else dice.sample(list(Staleness), len(Staleness))
    for staleness in kinds:
        if stale := _stale_map(task, objects, staleness, dice):
            return replace(task, map=stale, tags=(*task.tags, STALE, staleness.value))
    return task


def _object_ids(goal: Goal, scene: Scene) -> set[str]:
    return {node.id for node in goal_objects(goal, scene)}


def _stale_map(
    task: Task, objects: list[str], kind: Staleness, dice: random.Random
) -> Scene | None:
    """Make the map wrong in one way about some objects, or return `None` if that cannot be done."""
    scene = task.map.copy()
    for name in objects:
        if kind is Staleness.MISSING:
            scene.remove(name)
        elif kind is Staleness.HIDDEN:
            scene.move(name, None)
        elif spots := _wrong_spots(task, name, objects, same_room=kind is Staleness.SAME_ROOM):
            scene.move(name, *dice.choice(spots))
        else:
            return None
    if kind is Staleness.MISSING and not keeps_its_meaning(task, objects, scene):
        return None
    return scene


def keeps_its_meaning(task: Task, removed: list[str], scene: Scene) -> bool:
    """Whether a task's goal still means the same on a map from which some objects were removed.

    It does not if it names one of them by id. Nor does it if a name widens to other things, as
    `food` comes to mean any food once the object of that very class is gone.
    """
    goal = parse_goal(task.goal or "", task.world.domain)
    ids = {name for name in removed if name != task.map[name].cls}
    widened = _object_ids(goal, scene) - _object_ids(goal, task.map)
    return ids.isdisjoint(names(goal)) and not widened


def _wrong_spots(
    task: Task, name: str, objects: list[str], *, same_room: bool
) -> list[tuple[str, Relation]]:
    """List where the map could wrongly put an object: not where it or one like it truly is."""
    world, scene = task.world, task.map
    true_sites = {world.site(other) for other in objects if world[other].cls == world[name].cls}
    spots = []
    for asset, relation in resting_spots(scene):
        is_in_same_room = scene[asset].parent == world.place_of(name)
        if asset not in true_sites and is_in_same_room == same_room:
            spots.append((asset, relation))
    return spots


def resting_spots(scene: Scene) -> Iterator[tuple[str, Relation]]:
    """Yield each asset with each way in which an object can rest there: on it, or inside it."""
    for asset in scene.assets:
        for relation in Relation:
            if ABILITY_FOR[relation] in scene[asset].can:
                yield asset, relation
