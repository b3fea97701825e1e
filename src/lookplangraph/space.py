"""The types for boxes in a picture, points before a camera, and a camera's pose in the map.

A camera's *optical frame* has x to the right, y down and z ahead. The `as_*` functions check what
a user's robot gives, and raise `InputError` with the rule that it breaks.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookplangraph.errors import InputError

Point = tuple[float, float, float]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in pixels."""
_Row = tuple[float, float, float, float]
Pose = tuple[_Row, _Row, _Row, _Row]
"""The 4x4 transform from a camera's optical frame to the map's frame."""

GRAPHICS_AXES = np.diag([1.0, -1.0, -1.0, 1.0])
"""The optical frame, as seen from a camera with y up and z backwards, as in OpenGL."""
BODY_AXES = np.array([[0.0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 0, 1]])
"""The optical frame, as seen from a camera's body, which has x ahead and z up."""
ROUNDING = 0.02
"""How far a pose's rotation may be from a true one, as when it was typed with two decimals."""


def as_box(given: object) -> Box:
    """Check that four numbers are a box, and return them as one."""
    rule = "A box is left, top, right and bottom, in pixels"
    left, top, right, bottom = finite_numbers(given, (4,), rule).tolist()
    if right < left or bottom < top:
        raise InputError(f"{rule}, not {[left, top, right, bottom]}.")
    return left, top, right, bottom


def as_position(given: object) -> Point:
    """Check that three numbers are a position, and return them as a point."""
    x, y, z = finite_numbers(given, (3,), "A position is x, y and z, in metres").tolist()
    return x, y, z


def as_pose(given: object) -> Pose:
    """Check that a matrix is a rigid transform, and return it as a pose."""
    rule = "A camera's pose is a 4x4 transform from its optical frame to the map"
    matrix = finite_numbers(given, (4, 4), rule)
    rotation = matrix[:3, :3]
    if not np.allclose(matrix[3], (0, 0, 0, 1)):
        raise InputError(f"{rule}, so its last row is 0, 0, 0, 1. Is it transposed?")
    if not np.allclose(rotation @ rotation.T, np.eye(3), atol=ROUNDING):
        raise InputError(f"{rule}, so its first three rows and columns are a rotation.")
    if np.linalg.det(rotation) < 0:
        raise InputError(f"{rule}, but this one is mirrored. Use x right, y down, z ahead.")
    first, second, third, last = map(tuple, matrix.tolist())
    return first, second, third, last


def in_map(position: Point, camera_pose: Pose) -> Point:
    """Transform a point from the camera's optical frame to the map's frame."""
    x, y, z, _ = (np.array(camera_pose) @ (*position, 1)).tolist()
    return x, y, z


def finite_numbers(given: Any, shape: tuple[int, ...], rule: str) -> NDArray[np.float64]:
    """Return some finite numbers as an array of a shape, or raise an error that states the rule."""
    try:
        numbers = np.asarray(given, np.float64)
    except (TypeError, ValueError):
        numbers = np.array(np.nan)
    if numbers.shape != shape or not np.isfinite(numbers).all():
        raise InputError(f"{rule}, not {' '.join(repr(given).split())[:80]}.")
    return numbers
