"""Takes the picture that a robot would see of one asset, and of the objects at it."""

import math
from itertools import product
from random import Random
from typing import NamedTuple

import numpy as np
from PIL.Image import Image

from lookplangraph.perception.depth import Depth
from lookplangraph.rendering.arrangement import ArrangedAsset, arrange
from lookplangraph.rendering.furniture import Block
from lookplangraph.rendering.library import MeshLibrary
from lookplangraph.rendering.mesh import Array
from lookplangraph.rendering.sensor import with_sensor_noise
from lookplangraph.rendering.studio import FIELD_OF_VIEW, SIZE, Aim, Studio
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.likeness import colours
from lookplangraph.scene.node import Relation

_VIEW_STRIDES = (0.55, 0.41, 0.29)
"""How far each further view moves through the ranges of a stance, so that it shows another side."""
_FLOOR_COLOUR = (0.5, 0.46, 0.42)
_WALL_COLOURS = ((0.86, 0.83, 0.76), (0.72, 0.79, 0.82), (0.76, 0.82, 0.72), (0.84, 0.76, 0.72))
_PAINTS = {
    "black": (0.1, 0.1, 0.1),
    "blue": (0.12, 0.25, 0.8),
    "brown": (0.45, 0.28, 0.14),
    "green": (0.2, 0.62, 0.2),
    "orange": (0.95, 0.5, 0.1),
    "pink": (0.95, 0.6, 0.7),
    "purple": (0.5, 0.2, 0.65),
    "red": (0.8, 0.1, 0.1),
    "white": (0.95, 0.95, 0.95),
    "yellow": (0.95, 0.85, 0.15),
}
"""An object that has one of these colours among its attributes is painted in it."""


class Stance(NamedTuple):
    """Where the robot stands to look. Each value is from 0 to 1, across the allowed range."""

    side: float
    height: float
    back: float


def draw(
    scene: Scene,
    asset: str,
    meshes: MeshLibrary,
    *,
    seed: int = 0,
    view: int = 0,
    noise: bool = True,
) -> tuple[Image, Depth]:
    """Render an asset and what is visible at it, in colour and in depth.

    `seed` fixes the arrangement, the colours and the light, and `view` moves only the camera.
    Without `noise`, colour and depth are exact.
    """
    arrangement = arrange(scene, asset, meshes.mesh, seed)
    aim = aim_at(arrangement, stance_for(asset, seed, view))
    picture, depth = _photograph(arrangement, Random(f"{seed} {scene[asset].parent}"), aim)
    if not noise:
        return picture, depth
    return with_sensor_noise(picture, depth, Random(f"{seed} {asset} {view}").getrandbits(32))


def stance_for(asset: str, seed: int, view: int) -> Stance:
    """Pick where the robot stands for its first, second or later view of an asset."""
    first = Random(f"{seed} {asset} 0")
    return Stance(*((first.random() + view * stride) % 1 for stride in _VIEW_STRIDES))


def aim_at(arrangement: ArrangedAsset, stance: Stance) -> Aim:
    """Point the camera at an asset, from just far enough back to show all that stands at it."""
    corners = _bounding_corners(arrangement)
    azimuth = 90 + (-15 + 30 * stance.side)
    elevation = -arrangement.furniture.pitch + (-5 + 10 * stance.height)
    aim = Aim(corners.mean(axis=0), azimuth, elevation, distance=0)
    right, down, ahead = aim.axes @ ((corners - aim.target) * (1 + 0.15 * stance.back)).T
    off_centre = np.maximum(np.abs(right) * SIZE[1] / SIZE[0], np.abs(down))
    distances = off_centre / math.tan(math.radians(FIELD_OF_VIEW / 2)) - ahead
    return aim._replace(distance=float(distances.max()))


def _bounding_corners(arrangement: ArrangedAsset) -> Array:
    """The corners of a box around the furniture's surfaces and all that stands on them."""
    piece = arrangement.furniture
    levels = piece.levels[Relation.INSIDE]
    tops = [prop.position[2] + prop.mesh.size[2] for prop in arrangement.props]
    tops += [max(levels) + 0.2, *piece.levels[Relation.ONTOP]]
    xs, ys = (-piece.width / 2, piece.width / 2), (-piece.depth / 2, piece.depth / 2)
    zs = min(levels), max(tops)
    return np.array(list(product(xs, ys, zs)))


def _photograph(arrangement: ArrangedAsset, room: Random, aim: Aim) -> tuple[Image, Depth]:
    """Stand the furniture against a wall, and draw it. `room` picks the colours and the light."""
    studio = Studio(room)
    back = max(box.y[1] for box in arrangement.furniture.boxes)
    studio.add_box(Block((-9, 9), (-9, 9), (-0.1, 0), _FLOOR_COLOUR))
    studio.add_box(Block((-9, 9), (back, back + 0.1), (0, 6), room.choice(_WALL_COLOURS)))
    for box in arrangement.furniture.boxes:
        studio.add_box(box)
    for prop in arrangement.props:
        paint = _PAINTS.get(min(colours(prop.node.attributes), default=""))
        studio.add_mesh(prop.mesh.painted(paint) if paint else prop.mesh, prop.position, prop.yaw)
    return studio.draw(aim)
