"""Checks that a measured position can be right before an arm is sent to it.

A position that cannot be right nearly always comes from a camera that was set up wrongly, so the
likely mistake is named too. Lengths are in metres.
"""

import math
from collections.abc import Callable
from statistics import median

import numpy as np

from lookplangraph.perception.base import USUAL_LENGTH
from lookplangraph.perception.depth import Points
from lookplangraph.scene.node import Node, Position
from lookplangraph.scene.observation import Observation, Sighting
from lookplangraph.space import BODY_AXES, GRAPHICS_AXES

USUAL_HALF_WIDTH = 1.5
"""The distance from the middle of an asset to its far end, where the map gives no size."""
MARGIN = 0.5
"""How far a map and a robot's pose may be off together."""
LOWEST, HIGHEST = -1.5, 2.3
"""The heights of objects over an asset's position, which may be at its foot, middle or top."""
TOO_NEAR, TOO_FAR = 0.5, 2.5
"""A robot looks at furniture from between these distances. A wrong scale moves it outside them."""
WRONG_FACTOR = 3.0
"""Most objects must also measure this many times too large or small, for the scale to be blamed."""
NEAREST_READING, WRONG_FACTOR_IF_NEARER = 0.2, 1.7
"""Few depth cameras read nearer than this distance, so there a smaller factor is enough."""

PoseCorrection = Callable[[Points], Points]
_Y_UP_WORLD = np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])

CONVENTION_MISTAKES: dict[str, PoseCorrection] = {
    "has the camera's y up and z backwards, as phones and OpenGL do": lambda p: p @ GRAPHICS_AXES,
    "is that of the camera's body, with x ahead and z up": lambda pose: pose @ BODY_AXES,
    "is inverted, leading from the map to the camera": np.linalg.inv,
}
"""The wrong conventions in which people give a camera's pose, each with what undoes it."""
CONVENTION = (
    "The convention is the optical frame (x right, y down, z ahead) to the map (z up), in metres"
)


def with_scaled_position(pose: Points, factor: float) -> Points:
    """Multiply the position of a pose by a factor, as when its unit is changed."""
    scaled = pose.copy()
    scaled[:3, 3] *= factor
    return scaled


_MISTAKES: dict[str, PoseCorrection] = {
    **CONVENTION_MISTAKES,
    "is in a world whose y is up": lambda pose: _Y_UP_WORLD @ pose,
    "is in millimetres": lambda pose: with_scaled_position(pose, 0.001),
}


def fault(sighting: Sighting, observation: Observation, asset: Node) -> str | None:
    """Say why a sighting's position must not be grasped at, in words that can follow a colon.

    There is no fault if the position is plausible, or if none was measured.
    """
    if sighting.position is None:
        return None
    factor = _scale_error(observation)
    if factor is not None:
        size = f"{factor:.0f} times too large"
        if factor < 1:
            size = f"{1 / factor:.0f} times too small"
        return (
            f"things measure about {size}. The depth scale is probably wrong. "
            "It is the metres in one unit of the depth image, such as 0.001 for millimetres."
        )
    seen = observation.seen(sighting)
    if seen.map_position is None or asset.position is None:
        return None
    pose = np.array(seen.camera_pose)
    if _is_at_asset(sighting.position, pose, asset):
        return None
    distance = math.dist(seen.map_position, asset.position)
    mistake = _likely_mistake(sighting.position, pose, asset)
    return (
        f"the camera's pose puts it {distance:.1f} m from its furniture, where it "
        f"cannot be. The pose probably {mistake}. {CONVENTION}."
    )


def _scale_error(observation: Observation) -> float | None:
    """The factor by which objects measure wrongly, if their sizes and distances both say so."""
    ratios, distances = [], []
    for sighting in observation:
        if sighting.position and sighting.size and sighting.cls in USUAL_LENGTH:
            ratios.append(max(sighting.size) / USUAL_LENGTH[sighting.cls])
            distances.append(sighting.position[2])
    if not ratios or min(ratios) <= 0:
        return None
    factor, distance = median(ratios), median(distances)
    least_shrinking = WRONG_FACTOR_IF_NEARER if distance < NEAREST_READING else WRONG_FACTOR
    is_shrunk = distance < TOO_NEAR and factor < 1 / least_shrinking
    is_enlarged = distance > TOO_FAR and factor > WRONG_FACTOR
    return factor if is_shrunk or is_enlarged else None


def _is_at_asset(position: Position, pose: Points, asset: Node) -> bool:
    """Whether a camera's pose puts a point of its optical frame at an asset."""
    assert asset.position is not None
    offset = (pose @ (*position, 1))[:3] - asset.position
    half_width = math.hypot(*asset.size[:2]) / 2 if asset.size else USUAL_HALF_WIDTH
    if math.hypot(*offset[:2]) > half_width + MARGIN or not LOWEST <= offset[2] <= HIGHEST:
        return False
    if asset.size:
        return True
    # With no size the allowance is so wide that the camera must also face the asset.
    to_asset, ahead = asset.position - pose[:3, 3], pose[:3, 2]
    looks_away = to_asset @ ahead < -MARGIN and to_asset[:2] @ ahead[:2] < 0
    return not looks_away


def _likely_mistake(position: Position, pose: Points, asset: Node) -> str:
    """Name the first mistake whose undoing puts the point at the asset, and the camera upright."""
    for mistake, correct in _MISTAKES.items():
        corrected = correct(pose)
        is_upright = corrected[2, 1] <= 0 and abs(corrected[2, 0]) < 0.5
        if is_upright and _is_at_asset(position, corrected, asset):
            return mistake
    return "is in another frame than the map, or the map has it elsewhere"
