"""Changes the world behind the map's back, in half of a dynamic suite's tasks.

Each object that the goal names is moved within its room, moved to another, shut away or left off
the map. New places are drawn evenly from VirtualHome's list, odd ones included, and nothing moves
to an asset that the goal names.
"""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from random import Random

from lookplangraph.bench.records import STALE
from lookplangraph.bench.suites.placements import Placements, Spot
from lookplangraph.bench.suites.stale import keeps_its_meaning
from lookplangraph.formats import Task
from lookplangraph.scene.goals import goal_objects, matching, parse_goal, selectors
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Node, Relation


class Change(StrEnum):
    """What became of the task's objects. Each value is also a tag. The rarest chance is first."""

    SAME_ROOM = "stale_same_room"
    OTHER_ROOM = "stale_other_room"
    SHUT_AWAY = "stale_shut_away"
    MISSING = "stale_missing"


def change_half(tasks: Sequence[Task], placements: Placements) -> list[Task]:
    """The changes take turns. Each goes to the first task of a fixed shuffle that allows it."""
    waiting = Random("stale").sample(tasks, len(tasks))
    changed = {}
    for turn in range(len(tasks) // 2):
        change = list(Change)[turn % len(Change)]
        attempts = (_changed(task, change, placements) for task in waiting)
        stale = next(filter(None, attempts), None)
        if stale is None:
            raise RuntimeError(f"Too few tasks allow the change {change}.")
        changed[stale.id] = replace(stale, tags=(*stale.tags, STALE, change.value))
        waiting = [task for task in waiting if task.id != stale.id]
    return [changed.get(task.id, task) for task in tasks]


def _changed(task: Task, change: Change, placements: Placements) -> Task | None:
    """Every object that the goal names is affected, and none lands where the goal points."""
    assert task.goal is not None
    goal, scene = parse_goal(task.goal), task.world.copy()
    named = {node.id for selector in selectors(goal) for node in matching(selector, scene)}
    outermost = [
        node
        for node in goal_objects(goal, scene)
        if named.isdisjoint(carrier.id for carrier in scene.ancestors(node.id)[:-2])
    ]
    if change is Change.MISSING:
        gone = [n.id for node in outermost for n in (node, *scene.contents(node.id))]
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


def _kind_of_move(node: Node, spot: Spot, scene: Scene) -> Change:
    asset, relation = spot
    if relation is Relation.INSIDE and scene[asset].closed:
        return Change.SHUT_AWAY
    return Change.SAME_ROOM if scene[asset].parent == scene.place_of(node.id) else Change.OTHER_ROOM
