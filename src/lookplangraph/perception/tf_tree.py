"""ROS's tree of coordinate frames, built from the messages of `/tf` and `/tf_static`.

It needs no ROS, so a live robot and a recorded bag are read alike.
"""

from bisect import bisect
from collections import deque
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

Transform = NDArray[np.float64]

HISTORY = 1000
"""How many transforms are kept of each moving link."""


def time_of(message: Any) -> float:
    """The seconds in a message's stamp."""
    return float(message.header.stamp.sec + message.header.stamp.nanosec / 1e9)


def frame_of(message: Any) -> str:
    """The frame in a message's header, without the slash that ROS 1 allowed."""
    return str(message.header.frame_id).lstrip("/")


def transform_of(translation: Any, rotation: Any) -> Transform:
    """The 4x4 matrix of a point or vector message and a quaternion message."""
    return _matrix(_numbers(translation, rotation))


class TfTree:
    """The recent past of a tf tree. A link is named after its child frame."""

    def __init__(self) -> None:
        self.parents: dict[str, str] = {}
        self._fixed: dict[str, Any] = {}
        self._moving: dict[str, deque[Any]] = {}

    def add(self, message: Any, *, fixed: bool) -> None:
        """Take in a `tf2_msgs/TFMessage`. Those of `/tf_static` are `fixed`."""
        for link in message.transforms:
            child = link.child_frame_id.lstrip("/")
            self.parents[child] = frame_of(link)
            if fixed:
                self._fixed[child] = link
                continue
            past = self._moving.setdefault(child, deque(maxlen=HISTORY))
            while past and time_of(past[-1]) >= time_of(link):  # A simulator was restarted.
                past.pop()
            past.append(link)

    def forget_motion(self) -> None:
        """Keep only the tree's shape and its fixed links, so that a bag can be read again."""
        self._moving.clear()

    def chain(self, frame: str, world: str) -> list[str]:
        """The links from a frame up to the world, or else up to the root of its tree."""
        links: list[str] = []
        while frame in self.parents and frame != world and frame not in links:
            links.append(frame)
            frame = self.parents[frame]
        return links

    def top(self, frame: str, world: str) -> str:
        """Where a frame's chain ends."""
        links = self.chain(frame, world)
        return self.parents[links[-1]] if links else frame

    def moving_links(self, frame: str, world: str) -> list[str]:
        """Those of a frame's chain that are not fixed."""
        return [link for link in self.chain(frame, world) if link not in self._fixed]

    def stamps(self, link: str, time: float) -> tuple[float, float]:
        """Those of a link's transforms just before and after a time, or the nearest twice."""
        before, after = self._around(link, time)
        return time_of(before), time_of(after)

    def pose(self, frame: str, world: str, time: float) -> Transform | None:
        """From a frame to the top of its chain, interpolated. An infinite time gives the latest."""
        pose = np.eye(4)
        for link in self.chain(frame, world):
            if link not in self._fixed and link not in self._moving:
                return None
            pose = _between(*self._around(link, time), time) @ pose
        return pose

    def coincide(self, first: str, second: str) -> bool:
        """Whether two frames are one: some drivers give an optical frame two names."""
        (body, offset), (other_body, other_offset) = self._mount(first), self._mount(second)
        return body == other_body and np.allclose(offset, other_offset, atol=1e-3)

    def _mount(self, frame: str) -> tuple[str, Transform]:
        """The rigid body that a frame is fixed to, and where on it."""
        body, offset = frame, np.eye(4)
        for link in takewhile(self._fixed.__contains__, self.chain(frame, world="")):
            body, offset = self.parents[link], _between(*self._around(link, 0), 0) @ offset
        return body, offset

    def _around(self, link: str, time: float) -> tuple[Any, Any]:
        known = [self._fixed[link]] if link in self._fixed else self._moving[link]
        index = bisect(known, time, key=time_of)
        return known[max(index - 1, 0)], known[min(index, len(known) - 1)]


def _between(before: Any, after: Any, time: float) -> Transform:
    """Linear interpolation, of the quaternion too (nlerp)."""
    span = time_of(after) - time_of(before)
    share = (time - time_of(before)) / span if span > 0 else 0
    start, end = (
        _numbers(link.transform.translation, link.transform.rotation) for link in (before, after)
    )
    if start[3:] @ end[3:] < 0:  # A quaternion and its negative are the same rotation.
        end[3:] *= -1
    return _matrix(start + share * (end - start))


def _numbers(at: Any, turn: Any) -> NDArray[np.float64]:
    return np.array([at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w], float)


def _matrix(numbers: NDArray[np.float64]) -> Transform:
    x, y, z, w = numbers[3:] / (np.linalg.norm(numbers[3:]) or 1)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    transform = np.eye(4)
    transform[:3, :3] += 2 * w * cross + 2 * cross @ cross
    transform[:3, 3] = numbers[:3]
    return transform
