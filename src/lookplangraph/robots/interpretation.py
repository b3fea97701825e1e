"""Interprets a robot's reports against the map: where it is, and why a skill did not work.

A robot says only `closed` or `absent`. Memory needs a `Refusal` that names the node at fault, such
as the door that was closed, and this module works that out.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

from lookplangraph.memory.from_actions import DriveFailure
from lookplangraph.robots.base import FloorPose, Result, Status
from lookplangraph.scene.actions import Action, Verb
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Ability, Kind, Node, State
from lookplangraph.scene.simulator import Cause, Refusal

Way = tuple[str, str]
"""One step of a route: the place that it leaves, and the place that it enters."""


def named_location(name: str | None, scene: Scene) -> str | None:
    """The id of the place or asset that a robot means by a name. A source id is tried first."""
    if name is None:
        return None
    locations = (*scene.places, *scene.assets)
    for location in locations:
        if scene[location].source_id == name:
            return location
    return slug(name) if slug(name) in locations else None


def locate(status: Status, scene: Scene, places: Sequence[str] | None = None) -> str | None:
    """Where a status puts the robot: where it says, or else in the nearest of the `places`."""
    named = named_location(status.at, scene)
    if named or status.pose is None:
        return named
    return nearest_place(status.pose, scene, places)


def nearest_place(pose: FloorPose, scene: Scene, places: Sequence[str] | None = None) -> str | None:
    """The place whose own position, or the approach pose of one of whose assets, is nearest."""
    candidates = set(scene.places if places is None else places)
    landmarks = [(place, scene[place].approach or scene[place].position) for place in candidates]
    for asset in scene.assets:
        place = scene[asset].parent
        if place in candidates:
            landmarks.append((place, scene[asset].approach))
    distances = [(math.dist(pose[:2], point[:2]), place) for place, point in landmarks if point]
    return min(distances)[1] if distances else None


def route_to(target: str, scene: Scene) -> tuple[str, ...]:
    """The places from where the robot is to a target, which it must be able to reach."""
    route = scene.route(scene.agent_at, target)
    assert route is not None, "the simulator refuses a goto that has no route"
    return route.places


def not_held(item: str) -> Refusal:
    """The refusal for an item that has fallen from the hand, or been taken from it."""
    return Refusal(Cause.NOT_HELD, f"{item} is no longer in the hand.", item)


def skill_refusal(action: Action, result: Result, belief: Scene) -> Refusal:
    """Turn the unsuccessful result of any skill but a drive into a refusal."""
    cause = Cause(result.outcome)
    at_fault: str | None
    match cause:
        case Cause.ABSENT:
            at_fault = _absent_node(action, belief)
        case Cause.AWAY:
            at_fault = belief.agent_at
        case Cause.CLOSED:
            at_fault = _closed_container(action, belief)
        case Cause.HAND_FULL | Cause.NOT_HELD:
            at_fault = belief.holding
        case _:
            at_fault = action.args[-1]
    message = result.message or f"The robot answered {action} with {result.outcome}."
    return Refusal(cause, message, at_fault)


def wrong_arrival(status: Status, target: str, scene: Scene) -> DriveFailure | None:
    """The failure of a drive that reported success, if the robot's status puts it elsewhere."""
    at = named_location(status.at, scene)
    if at is None or at == target:
        return None
    # A robot may name only the room of the target, or an asset in the room that was the target.
    if at == scene.place_of(target) or scene.place_of(at) == target:
        return None
    message = f"The robot reported arriving at {target}, but is at {at}."
    return DriveFailure(Cause.FAILED, message, target, at=at)


def drive_failure(result: Result, status: Status, target: str, scene: Scene) -> DriveFailure:
    """Work out what stopped a drive, and where that leaves the robot."""
    route = route_to(target, scene)
    cause = Cause(result.outcome)
    message = result.message or f"The robot answered goto({target}) with {result.outcome}."
    if cause is Cause.ABSENT:
        at = locate(status, scene, route)
        if at is None or at == target:
            at = route[-1]
        return DriveFailure(cause, message, target, at=at)

    way = _blocked_way(result.blocked, route, scene)
    if way:
        at = locate(status, scene, route[: route.index(way[1])]) or way[0]
    else:
        at = locate(status, scene, route) or route[0]
    if cause in (Cause.CLOSED, Cause.LOCKED):
        suspects = [way] if way else _ways_ahead(route, scene.place_of(at))
        door = _door_believed_open(suspects, scene)
        if door:
            return DriveFailure(cause, message, door, at=at)
        if way and cause is Cause.CLOSED:
            unmapped = _new_closed_door(way)
            return DriveFailure(cause, message, unmapped.id, at=at, unmapped_door=unmapped)
        cause = Cause.NO_PATH
    at_fault = scene.holding if cause in (Cause.HAND_FULL, Cause.NOT_HELD) else target
    return DriveFailure(cause, message, at_fault, at=at, blocked=way)


def _absent_node(action: Action, belief: Scene) -> str:
    """The first argument that can move and is not in the hand, or else the last argument."""
    for name in action.args:
        if belief[name].kind in (Kind.OBJECT, Kind.PERSON) and name != belief.holding:
            return name
    return action.args[-1]


def _closed_container(action: Action, belief: Scene) -> str | None:
    """The innermost thing around the action's target that has a door or a lid."""
    target = action.args[-1]
    suspects = list(belief.ancestors(target))
    is_site_skill = any(skill.verb == action.verb for skill in belief.domain.site_skills)
    may_reach_inside = action.verb in (Verb.PUT_INSIDE, Verb.DISCOVER) or is_site_skill
    if may_reach_inside:
        suspects.insert(0, belief[target])
    for node in suspects:
        if Ability.OPEN in node.can:
            return node.id
    return None


def _blocked_way(blocked: str | None, route: Sequence[str], scene: Scene) -> Way | None:
    """The step of the route that leads into the `blocked` place, or through that door."""
    for near, far in pairwise(route):
        if blocked == far or any(door.id == blocked for door in scene.doors_between(near, far)):
            return near, far
    return None


def _ways_ahead(route: Sequence[str], place: str | None) -> list[Way]:
    if place in route:
        route = route[route.index(place) :]
    return list(pairwise(route))


def _door_believed_open(ways: Sequence[Way], scene: Scene) -> str | None:
    for way in ways:
        for door in scene.doors_between(*way):
            if not door.closed:
                return door.id
    return None


def _new_closed_door(way: Way) -> Node:
    name = "_".join([*sorted(way), "door"])
    can, states = frozenset({Ability.OPEN}), frozenset({State.CLOSED})
    return Node(name, Kind.DOOR, "door", can=can, states=states, between=way)
