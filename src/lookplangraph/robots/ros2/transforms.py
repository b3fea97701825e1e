"""Poses as messages, as 4x4 matrices, and on the floor."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from lookplangraph.perception.tf_tree import Transform
from lookplangraph.robots.base import FloorPose
from lookplangraph.scene.node import Position

BODY_TO_OPTICAL = np.array([[0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 0, 1]], float)
"""The optical frame (x right, y down, z ahead) as seen from a camera's body (x ahead, z up)."""


def fill_pose(pose: Any, position: Position, yaw: float) -> None:
    """Write into a `geometry_msgs/Pose`."""
    pose.position.x, pose.position.y, pose.position.z = map(float, position)
    pose.orientation.z, pose.orientation.w = math.sin(yaw / 2), math.cos(yaw / 2)


def mounted(xyz: Sequence[float], rpy: Sequence[float]) -> Transform:
    """From a camera's optical frame to the base: roll, pitch and yaw are about the base's axes."""
    transform = np.eye(4)
    for (a, b), angle in zip([(1, 2), (2, 0), (0, 1)], rpy, strict=True):
        turn = np.eye(4)
        turn[a, a] = turn[b, b] = math.cos(angle)
        turn[b, a], turn[a, b] = math.sin(angle), -math.sin(angle)
        transform = turn @ transform
    transform[:3, 3] = xyz
    return np.asarray(transform @ BODY_TO_OPTICAL)


def on_floor(transform: Transform) -> FloorPose:
    """The x, y and yaw of a transform to the map."""
    yaw = math.atan2(transform[1, 0], transform[0, 0])
    return float(transform[0, 3]), float(transform[1, 3]), yaw
