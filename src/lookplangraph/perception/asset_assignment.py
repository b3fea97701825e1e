"""Decides which piece of furniture each sighting of a look belongs to.

A picture of one asset also shows what is on its neighbours. Telling them apart needs depth, the
camera's pose, and the asset's position and size on the map. Lengths are in metres.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import mode

import numpy as np

from lookplangraph.knowledge.classes import Classes
from lookplangraph.perception.depth import Depth, Points
from lookplangraph.scene.geometry import BoundingBox, box_of, furniture_boxes
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Ability, Node
from lookplangraph.scene.observation import Observation, Sighting

HEADROOM = 0.4
"""How far above an asset's top the middle of an object on it may be."""
OVERHANG = 0.08
"""How far beyond an asset's edge the middle of an object on it may be."""
DRIFT = 0.3
"""An object this near the asset, and on no other, is taken to be on it. A robot's pose drifts."""
CLEAR_RANGE = 4.0
"""Nothing is seen clearly from farther away than this."""
LEAST_CONFIDENCE_ELSEWHERE = 0.7
"""A sighting on other furniture must be this sure, because no second look will check it."""


def camera_faces(asset: Node | None, depth: Depth | None) -> bool:
    """Whether the camera's pose puts an asset's box in view, so the map can say what is on it."""
    box = box_of(asset)
    if box is None or depth is None or depth.camera_pose is None:
        return False
    step = max(depth.size) // 12
    rays = depth.rays()[::step, ::step].reshape(-1, 3)
    return _any_ray_hits(box, rays, np.array(depth.camera_pose))


def split_by_asset(
    observation: Observation, depths: Sequence[Depth], asset: Node, scene: Scene
) -> tuple[Observation, dict[str, Observation]]:
    """Split an observation into what is at the asset, and what is at each other one, by its id.

    Sightings that are on no furniture are dropped. If the map cannot tell, all are the asset's.
    """
    own_box = box_of(asset)
    if own_box is None or not any(camera_faces(asset, depth) for depth in depths):
        return observation, {}
    furniture = furniture_boxes(scene)
    own: list[Sighting] = []
    others: dict[str, list[Sighting]] = defaultdict(list)
    for sighting in observation.sightings:
        position = observation.seen(sighting).map_position
        if position is None:
            if _is_seen_against(own_box, sighting, observation, depths):
                own.append(sighting)
            continue
        point = np.array([position])
        carrier = _carrier(point, furniture)
        if carrier is None and _with_headroom(own_box).holds(point, DRIFT).all():
            carrier = asset
        if carrier is None or _is_part_of(carrier, sighting, point, scene.domain.classes):
            continue
        if carrier.id == asset.id:
            own.append(sighting)
        elif carrier.can and _is_seen_clearly(sighting):
            others[carrier.id].append(replace(sighting, relation=None))

    elsewhere = {}
    for other, sightings in others.items():
        kept = _from_fullest_view(sightings)
        elsewhere[other] = replace(observation, sightings=kept, states=frozenset())
    return replace(observation, sightings=tuple(own)), elsewhere


def _carrier(point: Points, furniture: dict[Node, BoundingBox]) -> Node | None:
    """Find the asset that an object at a point is on or in.

    Boxes overlap, as a chair's does its table's. A container that holds the point comes first,
    then an asset whose top is under the point, and then the largest.
    """

    def claim(asset: Node) -> tuple[bool, bool, float]:
        box = furniture[asset]
        is_inside = Ability.CONTAIN in asset.can and bool(box.holds(point, margin=0).all())
        is_on_top = point[0, 2] > box.high[2] - OVERHANG / 2
        return is_inside, is_on_top, box.size[0] * box.size[1]

    candidates = []
    for asset, box in furniture.items():
        if _with_headroom(box).holds(point, OVERHANG).all():
            candidates.append(asset)
    return max(candidates, key=claim, default=None)


def _with_headroom(box: BoundingBox) -> BoundingBox:
    """Extend an asset's box upwards over the objects that stand on it."""
    x, y, top = box.high
    return replace(box, high=(x, y, top + HEADROOM))


def _is_part_of(asset: Node, sighting: Sighting, point: Points, classes: Classes) -> bool:
    """Whether a sighting is of the asset itself, or lies within one that can carry nothing."""
    if classes.alike(sighting.cls, asset.cls):
        return True
    box = box_of(asset)
    is_within = box is not None and bool(box.holds(point, margin=0).all())
    return is_within and not asset.can_carry


def _is_seen_clearly(sighting: Sighting) -> bool:
    is_near = sighting.position is not None and sighting.position[2] < CLEAR_RANGE
    return is_near and sighting.confidence >= LEAST_CONFIDENCE_ELSEWHERE


def _from_fullest_view(sightings: list[Sighting]) -> tuple[Sighting, ...]:
    """Keep one picture's sightings. Distant objects are placed too roughly to be matched up."""
    fullest = mode(sighting.view for sighting in sightings)
    return tuple(sighting for sighting in sightings if sighting.view == fullest)


def _is_seen_against(
    box: BoundingBox, sighting: Sighting, observation: Observation, depths: Sequence[Depth]
) -> bool:
    """Whether the line of sight to an object's foot meets an asset's box, or cannot be known.

    This is all that can be checked for a black or distant object, which gives no depth.
    """
    depth, picture = depths[sighting.view], observation.pictures[sighting.view]
    if sighting.box is None or depth.camera_pose is None:
        return True
    left, _, right, bottom = np.array(sighting.box) * depth.size[0] / picture.width
    fx, fy, cx, cy = depth.lens
    ray = ((left + right) / 2 - cx) / fx, (bottom - cy) / fy, 1
    return _any_ray_hits(box, np.array([ray]), np.array(depth.camera_pose))


def _any_ray_hits(box: BoundingBox, rays: Points, pose: Points) -> bool:
    """Whether any of some rays of the optical frame passes through a box, by ray marching."""
    distances = np.arange(0.1, 2 * CLEAR_RANGE, OVERHANG)
    points = (distances[:, None, None] * rays).reshape(-1, 3)
    on_the_map = points @ pose[:3, :3].T + pose[:3, 3]
    return bool(box.holds(on_the_map, OVERHANG).any())
