"""Where a robot's status puts it in the map, and the way on from there."""

import math
from collections.abc import Sequence

from lookplangraph.robots.base import Status
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug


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
