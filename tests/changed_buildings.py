"""Seeded changes to a building itself, aimed at what a task needs. The map knows none of them."""

import random
from collections.abc import Iterable
from itertools import pairwise

from lookplangraph.scene.floor import FloorPlan, Way, way
from lookplangraph.scene.goals import Goal, matching, selectors
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Ability, Kind, Node, State

WITH_A_DOOR = 0.3
"""The share of ways that are given a door, besides any that is to be locked."""
_DOOR_STATES = (State.OPEN, State.CLOSED)


def changed_building(scene: Scene, goal: Goal, dice: random.Random) -> tuple[Scene, Scene]:
    """A map with doors, and the building as it now is.

    Each of these happens by the toss of a coin: furniture of the task's is moved, a way to it is
    blocked, a door on the way is locked, and a new way leads round. Any door may have swung.
    """
    furniture = _furniture_of(goal, scene)
    ways = _ways_to(furniture, scene)
    dice.shuffle(ways)
    blocked = [ways.pop()] if ways and _toss(dice) else []
    locked = [ways.pop()] if ways and _toss(dice) else []
    spare = [ends for ends in scene.floor.connections if ends not in (*blocked, *locked)]
    doorways = [*locked, *(ends for ends in spare if dice.random() < WITH_A_DOOR)]
    scene_map = _with_doors(scene, doorways, dice)

    world = scene_map.copy()
    for door in world.doors:
        world.gain(door, dice.choice(_DOOR_STATES))
    for ends in locked:
        world.gain(world.doors_between(*ends)[0].id, State.CLOSED, State.LOCKED)
    for ends in blocked:
        world.floor = world.floor.without(*ends)
    for ends in (*blocked, *locked):
        near, far = dice.sample(ends, 2)
        if _toss(dice):
            world.floor = _with_bypass(world, near, far, dice)
    movable = [asset for asset in furniture if asset not in (scene.agent_at, scene.user_at)]
    if movable and _toss(dice):
        world.locate(dice.choice(movable), dice.choice(scene.places))
    return scene_map, world


def _toss(dice: random.Random) -> bool:
    return dice.random() < 0.5


def _furniture_of(goal: Goal, scene: Scene) -> list[str]:
    """For each name in a goal, the nearest furniture that it means or that carries one."""

    def metres(asset: str) -> float:
        route = scene.route(scene.agent_at, asset)
        return route.length if route else float("inf")

    nearest = []
    for selector in selectors(goal):
        roots = (scene.root(node.id).id for node in matching(selector, scene))
        nearest += sorted((root for root in roots if root in scene.assets), key=metres)[:1]
    return list(dict.fromkeys(nearest))


def _ways_to(furniture: Iterable[str], scene: Scene) -> list[Way]:
    routes = filter(None, (scene.route(scene.agent_at, asset) for asset in furniture))
    taken = {way(*ends) for route in routes for ends in pairwise(route.places)}
    return [ends for ends in scene.floor.connections if ends in taken]


def _with_doors(scene: Scene, doorways: Iterable[Way], dice: random.Random) -> Scene:
    can = frozenset({Ability.OPEN})
    doors = [
        Node(f"{a}_{b}_door", Kind.DOOR, "doorway", can=can, between=(a, b)) for a, b in doorways
    ]
    return Scene(
        [*scene, *(door.gaining(dice.choice(_DOOR_STATES)) for door in doors)],
        scene.agent_at,
        connections=scene.floor.connections,
        holding=scene.holding,
        user_at=scene.user or scene.user_at,
        domain=scene.domain,
    )


def _with_bypass(world: Scene, near: str, far: str, dice: random.Random) -> FloorPlan:
    """A new way to one end of a shut way, from a neighbour of its other end."""
    others = [place for place in world.floor.neighbours(near) if place != far]
    return world.floor.with_way(dice.choice(others), far) if others else world.floor
