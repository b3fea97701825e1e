"""Tells what a look shows at its own asset from what it shows on other furniture.

It needs depth, the camera's pose, and the position and size of the asset. Lengths are in metres.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from lookplangraph.formats.importers.bounding_boxes import BoundingBox
from lookplangraph.knowledge.classes import alike
from lookplangraph.perception.depth import Depth, Points
from lookplangraph.scene.node import ABILITY_FOR, Ability, Node
from lookplangraph.scene.observation import Observation, Sighting

HEADROOM = 0.4
"""How far above a top the middle of a thing may be."""
EDGE = 0.08
"""How far beyond an edge."""
DRIFT = 0.3
"""A thing that is this near the asset, and on no other, is its own: the robot's pose drifts."""
ACROSS_THE_ROOM = 4.0
"""Nothing is seen clearly from farther away."""
CLEAR = 0.7
"""The least confidence of a sighting on other furniture, which no second look will check."""


def box_of(asset: Node | None) -> BoundingBox | None:
    """The space that an asset takes up, if the map gives that. Its position may be at its foot."""
    if asset is None or asset.position is None or asset.size is None:
        return None
    x, y, z = asset.position
    return BoundingBox.around((x, y, max(z, asset.size[2] / 2)), asset.size, asset.yaw or 0.0)


def is_located(asset: Node | None, depth: Depth | None) -> bool:
    """Whether the map's frame can say what is on an asset: by its pose, the camera faces it."""
    box = box_of(asset)
    if box is None or depth is None or depth.camera_pose is None:
        return False
    rays = depth.rays()[:: max(depth.size) // 12, :: max(depth.size) // 12].reshape(-1, 3)
    return _meets(box, rays, np.array(depth.camera_pose))


def split_by_asset(
    observation: Observation, depths: Sequence[Depth], asset: Node, furniture: Iterable[Node]
) -> tuple[Observation, dict[str, Observation]]:
    """What is at the asset, and what is at each other piece. What is at neither is dropped."""
    own_box = box_of(asset)
    if own_box is None or not any(is_located(asset, depth) for depth in depths):
        return observation, {}
    pieces = {node: box for node in furniture if (box := box_of(node))}
    own, others = [], defaultdict(list)
    for sighting in observation.sightings:
        position = observation.seen(sighting).map_position
        if position is None or sighting.position is None:
            own += [sighting] if _is_in_line(sighting, observation, depths, own_box) else []
            continue
        point = np.array([position])
        carrier = _carrier(point, pieces)
        if carrier is None and _above(own_box).holds(point, DRIFT).all():
            carrier = asset
        if carrier is None or _is_part(sighting, point, carrier):
            continue
        if carrier.id == asset.id:
            own.append(sighting)
        elif (
            carrier.can and sighting.position[2] < ACROSS_THE_ROOM and sighting.confidence >= CLEAR
        ):
            others[carrier.id].append(replace(sighting, relation=None))
    elsewhere = {
        node_id: replace(observation, sightings=_from_one_view(sightings), states=frozenset())
        for node_id, sightings in others.items()
    }
    return replace(observation, sightings=tuple(own)), elsewhere


def _from_one_view(sightings: list[Sighting]) -> tuple[Sighting, ...]:
    """Distant things are placed too roughly to be matched between views, so the fullest counts."""
    view = Counter(sighting.view for sighting in sightings).most_common(1)[0][0]
    return tuple(sighting for sighting in sightings if sighting.view == view)


def _is_part(sighting: Sighting, point: Points, asset: Node) -> bool:
    """A plant does not carry itself, and what lies within a coffee machine is the machine."""
    box, carries = box_of(asset), not asset.can.isdisjoint(ABILITY_FOR.values())
    is_within = box is not None and box.holds(point, margin=0).all()
    return alike(sighting.cls, asset.cls) or bool(is_within and not carries)


def _above(box: BoundingBox) -> BoundingBox:
    """A box with the space for what stands on it."""
    return replace(box, high=(*box.high[:2], box.high[2] + HEADROOM))


def _carrier(point: Points, pieces: dict[Node, BoundingBox]) -> Node | None:
    """Boxes overlap, as a chair's does its table's. In a sink beats on a top beats on a seat."""

    def claim(node: Node) -> tuple[bool, bool, float]:
        box = pieces[node]
        is_in = Ability.CONTAIN in node.can and box.holds(point, margin=0).all()
        return bool(is_in), point[0, 2] > box.high[2] - EDGE / 2, box.size[0] * box.size[1]

    under = [node for node, box in pieces.items() if _above(box).holds(point, EDGE).all()]
    return max(under, key=claim, default=None)


def _is_in_line(
    sighting: Sighting, observation: Observation, depths: Sequence[Depth], box: BoundingBox
) -> bool:
    """A black or distant thing gives no depth. It may be the asset's if it is seen against it."""
    depth, picture = depths[sighting.view], observation.pictures[sighting.view]
    if sighting.box is None or depth.camera_pose is None:
        return True
    left, _, right, bottom = np.array(sighting.box) * depth.size[0] / picture.width
    fx, fy, cx, cy = depth.lens
    foot = np.array([[((left + right) / 2 - cx) / fx, (bottom - cy) / fy, 1]])
    return _meets(box, foot, np.array(depth.camera_pose))


def _meets(box: BoundingBox, rays: Points, pose: Points) -> bool:
    """Whether any of some rays of the optical frame passes through a box."""
    points = np.arange(0.1, 2 * ACROSS_THE_ROOM, EDGE)[:, None, None] * rays
    return bool(box.holds(points.reshape(-1, 3) @ pose[:3, :3].T + pose[:3, 3], EDGE).any())
