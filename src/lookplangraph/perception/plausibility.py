"""Whether the positions in a look can be right, and if not, which mistake would explain them."""

import math
from collections.abc import Iterator
from statistics import median

import numpy as np
from numpy.typing import NDArray

from lookplangraph.perception.class_names import USUAL_LENGTH
from lookplangraph.scene.node import Node, Position
from lookplangraph.scene.observation import Observation, Sighting
from lookplangraph.space import BODY_AXES, GRAPHICS_AXES, Pose

USUAL_HALF_WIDTH = 1.5
"""Metres from the middle of a piece of furniture to its far end, where the map gives no size."""
MARGIN = 0.5
"""Metres by which a map and a robot's pose may be off together."""
LOWEST, HIGHEST = -1.5, 2.3
"""Metres above an asset's position, which may be that of its foot, its middle or its top."""
TOO_NEAR, TOO_FAR = 0.5, 2.5
"""Metres. A wrong scale also moves things out of the range at which a robot looks at furniture."""
ABSURD = 3.0
"""How many times too large or too small most things must then be, for the depth to be blamed."""
NEAREST, ODD = 0.2, 1.7
"""Few depth cameras read nearer than this, so there a smaller factor will do."""

_Matrix = NDArray[np.float64]
_Y_UP_WORLD = np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])


def fault(sighting: Sighting, observation: Observation, asset: Node) -> str | None:
    """Why a thing's measured position is not to be grasped at, in words that follow a colon."""
    if sighting.position is None:
        return None
    if factor := _scale_error(observation):
        size = (
            f"{1 / factor:.0f} times too small" if factor < 1 else f"{factor:.0f} times too large"
        )
        return (
            f"things measure about {size}. The depth scale is probably wrong. "
            "It is the metres in one unit of the depth image, such as 0.001 for millimetres."
        )
    pose = observation.seen(sighting).camera_pose
    if pose is None or asset.position is None or _fits(sighting.position, np.array(pose), asset):
        return None
    point = np.array(pose) @ (*sighting.position, 1)
    distance = math.dist(point[:3], asset.position)
    mistakes = (words for words, mended in _mendings(pose) if _explains(sighting, mended, asset))
    mistake = next(mistakes, "is in another frame than the map, or the map has it elsewhere")
    return (
        f"the camera's pose puts it {distance:.1f} m from its furniture, where it "
        f"cannot be. The pose probably {mistake}. The convention is the optical frame "
        "(x right, y down, z ahead) to the map (z up), in metres."
    )


def _scale_error(observation: Observation) -> float | None:
    """By what factor things measure wrongly, if their size and their distance both say so."""
    ratios, distances = [], []
    for sighting in observation:
        if sighting.position and sighting.size and sighting.cls in USUAL_LENGTH:
            ratios.append(max(sighting.size) / USUAL_LENGTH[sighting.cls])
            distances.append(sighting.position[2])
    if not ratios or min(ratios) <= 0:
        return None
    factor, distance = median(ratios), median(distances)
    is_shrunk = distance < TOO_NEAR and factor < 1 / (ODD if distance < NEAREST else ABSURD)
    return factor if is_shrunk or (distance > TOO_FAR and factor > ABSURD) else None


def _fits(position: Position, pose: _Matrix, asset: Node) -> bool:
    """Whether a pose puts a point at an asset.

    With no size, the allowance is so wide that the camera must also face the asset.
    """
    assert asset.position is not None
    offset = (pose @ (*position, 1))[:3] - asset.position
    half_width = math.hypot(*asset.size[:2]) / 2 if asset.size else USUAL_HALF_WIDTH
    is_near = math.hypot(*offset[:2]) <= half_width + MARGIN and LOWEST <= offset[2] <= HIGHEST
    to_asset = asset.position - pose[:3, 3]
    looks_away = to_asset @ pose[:3, 2] < -MARGIN and to_asset[:2] @ pose[:2, 2] < 0
    return bool(is_near and (asset.size or not looks_away))


def _explains(sighting: Sighting, mended: _Matrix, asset: Node) -> bool:
    """A mended pose must fit, and have the camera the right way up."""
    is_upright = mended[2, 1] <= 0 and abs(mended[2, 0]) < 0.5
    return bool(sighting.position and is_upright and _fits(sighting.position, mended, asset))


def _mendings(given: Pose) -> Iterator[tuple[str, _Matrix]]:
    """The mistakes that people make, each with the pose that was meant."""
    pose = np.array(given)
    yield "has the camera's y up and z backwards, as phones and OpenGL do", pose @ GRAPHICS_AXES
    yield "is that of the camera's body, with x ahead and z up", pose @ BODY_AXES
    yield "is inverted, leading from the map to the camera", np.linalg.inv(pose).astype(float)
    yield "is in a world whose y is up", _Y_UP_WORLD @ pose
    in_metres = pose.copy()
    in_metres[:3, 3] /= 1000
    yield "is in millimetres", in_metres
