"""A skill's result as a refusal that names the node at fault, so that memory can learn from it."""

import math
from collections.abc import Sequence
from itertools import pairwise

from lookplangraph.memory.from_actions import DriveFailure
from lookplangraph.robots.base import Result, Status
from lookplangraph.scene.actions import Action, Verb
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Ability, Kind, Node, State
from lookplangraph.scene.simulator import Cause, Refusal

Way = tuple[str, str]


def not_held(item: str) -> Refusal:
    """The refusal for an item that has left the hand unasked."""
    return Refusal(Cause.NOT_HELD, f"{item} is no longer in the hand.", item)


def refusal_of(action: Action, result: Result, belief: Scene) -> Refusal:
    """For any skill but a drive."""
    cause, target = Cause(result.outcome), action.args[-1]
    doors = [n.id for n in (belief[target], *belief.ancestors(target)) if Ability.OPEN in n.can]
    is_site_skill = any(skill.verb == action.verb for skill in belief.domain.site_skills)
    if action.verb not in (Verb.PUT_INSIDE, Verb.DISCOVER) and not is_site_skill:
        doors = [door for door in doors if door != target]
    movable = (Kind.OBJECT, Kind.PERSON)
    loose = [name for name in action.args if belief[name].kind in movable]
    about = {
        Cause.ABSENT: next((name for name in loose if name != belief.holding), target),
        Cause.AWAY: belief.agent_at,
        Cause.CLOSED: doors[0] if doors else None,
        Cause.HAND_FULL: belief.holding,
        Cause.NOT_HELD: belief.holding,
    }
    message = result.message or f"The robot answered {action} with {result.outcome}."
    return Refusal(cause, message, about.get(cause, target))


def strayed(status: Status, target: str, scene: Scene) -> DriveFailure | None:
    """A drive that reported success, and ended elsewhere. A robot may name only its place."""
    at = site_named(status.at, scene)
    if at is None or at in (target, scene.place_of(target)) or scene.place_of(at) == target:
        return None
    message = f"The robot reported arriving at {target}, but is at {at}."
    return DriveFailure(Cause.FAILED, message, target, at=at)


def stranded(result: Result, status: Status, target: str, scene: Scene) -> DriveFailure:
    """What stopped a drive, and where that leaves the robot."""
    route = route_to(target, scene)
    cause, way = Cause(result.outcome), _way_at_fault(result.blocked, route, scene)
    message = result.message or f"The robot answered goto({target}) with {result.outcome}."
    if cause is Cause.ABSENT:
        at = located(status, scene, route) or route[-1]
        return DriveFailure(cause, message, target, at=route[-1] if at == target else at)
    before = route[: route.index(way[1])] if way else route
    last_sure = way[0] if way else route[0]
    at = located(status, scene, before) or last_sure
    if cause in (Cause.CLOSED, Cause.LOCKED):
        if door := _door_ahead(way, route, scene.place_of(at), scene):
            return DriveFailure(cause, message, door, at=at)
        if way and cause is Cause.CLOSED:
            new = _shut_door(way)
            return DriveFailure(cause, message, new.id, at=at, unmapped_door=new)
        cause = Cause.NO_PATH
    about = scene.holding if cause in (Cause.HAND_FULL, Cause.NOT_HELD) else target
    return DriveFailure(cause, message, about, at=at, blocked=way)


def _way_at_fault(blocked: str | None, route: Sequence[str], scene: Scene) -> Way | None:
    """The step of the route that leads into a place, or through a door."""
    for near, far in pairwise(route):
        if blocked == far or any(door.id == blocked for door in scene.doors_between(near, far)):
            return near, far
    return None


def _shut_door(way: Way) -> Node:
    can, states = frozenset({Ability.OPEN}), frozenset({State.CLOSED})
    name = "_".join([*sorted(way), "door"])
    return Node(name, Kind.DOOR, "door", can=can, states=states, between=way)


def _door_ahead(way: Way | None, route: Sequence[str], at: str | None, scene: Scene) -> str | None:
    """On that way, or with none given, the next door along the route."""
    ahead = route[route.index(at) :] if at in route else route
    ways = [way] if way else pairwise(ahead)
    doors = (door for ends in ways for door in scene.doors_between(*ends) if not door.closed)
    return next((door.id for door in doors), None)


def site_named(name: str | None, scene: Scene) -> str | None:
    """The place or asset that the robot means."""
    if name is None:
        return None
    sites = [scene[site] for site in (*scene.places, *scene.assets)]
    by_source = [site.id for site in sites if site.source_id == name]
    by_id = [site.id for site in sites if site.id == slug(name)]
    return next(iter(by_source + by_id), None)


def located(status: Status, scene: Scene, places: Sequence[str] | None = None) -> str | None:
    """The site that a status names, or else the nearest of the places to its pose."""
    named = site_named(status.at, scene)
    if named or status.pose is None:
        return named
    among = set(scene.places if places is None else places)
    spots = [(place, scene[place].approach or scene[place].position) for place in among]
    spots += [(scene[asset].parent or "", scene[asset].approach) for asset in scene.assets]
    here = status.pose[:2]
    known = [(math.dist(here, spot[:2]), place) for place, spot in spots if spot and place in among]
    return min(known)[1] if known else None


def route_to(target: str, scene: Scene) -> tuple[str, ...]:
    """The places from where the robot is to a target that it is known to be able to reach."""
    route = scene.route(scene.agent_at, target)
    assert route is not None, "the simulator refuses a goto that has no route"
    return route.places
