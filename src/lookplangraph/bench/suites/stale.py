"""Puts a task's map out of date about the objects that its goal needs.

The world stays as it is. The seed and the task's id decide whether the map has each object
elsewhere in its room, in another room, in no place, or not at all.
"""

import random
from dataclasses import replace
from enum import StrEnum

from lookplangraph.bench.records import STALE
from lookplangraph.formats import Task
from lookplangraph.scene.goals import goal_objects, names, parse_goal
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import ABILITY_FOR, Relation


class Staleness(StrEnum):
    """How the map is wrong. Each value is also the task's tag."""

    SAME_ROOM = "stale_same_room"
    OTHER_ROOM = "stale_other_room"
    HIDDEN = "stale_hidden"
    MISSING = "stale_missing"


def make_stale(task: Task, seed: int, kind: Staleness | None = None) -> Task:
    """The task with its world as it was, and its map wrong about each of the goal's objects.

    The kind is drawn from those that the task allows. If it allows none, it comes back as it is.
    """
    if task.goal is None or STALE in task.tags:
        return task
    needed = {
        node.id for node in goal_objects(parse_goal(task.goal, task.world.domain), task.world)
    }
    mapped = task.map
    objects = [n.id for n in mapped.objects() if n.id in needed and n.id != mapped.holding]
    dice = random.Random(f"{seed} {task.id}")
    if not objects:
        return task
    kinds = [kind] if kind else dice.sample(list(Staleness), len(Staleness))
    for wrong in kinds:
        stale = _stale_map(task, objects, wrong, dice)
        if stale:
            return replace(task, map=stale, tags=(*task.tags, STALE, wrong.value))
    return task


def _stale_map(
    task: Task, objects: list[str], kind: Staleness, dice: random.Random
) -> Scene | None:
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
    """On a map that lacks its object, an id means nothing, and `food` comes to mean any food."""
    goal = parse_goal(task.goal or "", task.world.domain)
    ids = {name for name in removed if name != task.map[name].cls}
    widened = {n.id for n in goal_objects(goal, scene)} - {
        n.id for n in goal_objects(goal, task.map)
    }
    return ids.isdisjoint(names(goal)) and not widened


def _wrong_spots(
    task: Task, name: str, objects: list[str], *, same_room: bool
) -> list[tuple[str, Relation]]:
    """The assets that could carry an object, but truly carry neither it nor its like."""
    world, scene = task.world, task.map
    right = {world.site(other) for other in objects if world[other].cls == world[name].cls}
    return [
        (asset, relation)
        for asset in scene.assets
        if asset not in right and (scene[asset].parent == world.place_of(name)) == same_room
        for relation in Relation
        if ABILITY_FOR[relation] in scene[asset].can
    ]
