"""ROS's tree of coordinate frames, built from the messages of `/tf` and `/tf_static`.

It needs no ROS, so a live robot and a recorded bag are read alike.
"""

from bisect import bisect
from collections import deque
from typing import Any

import numpy as np
from numpy.typing import NDArray

Transform = NDArray[np.float64]

HISTORY = 1000
"""How many transforms are kept of each moving link."""


def time_of(message: Any) -> float:
    """The time in a message's header, in seconds."""
    return float(message.header.stamp.sec + message.header.stamp.nanosec / 1e9)


def frame_of(message: Any) -> str:
    """The frame in a message's header, without the slash that ROS 1 allowed."""
    return str(message.header.frame_id).lstrip("/")


def transform_of(translation: Any, rotation: Any) -> Transform:
    """Make a 4x4 matrix of a point or vector message and a quaternion message."""
    return _matrix(_numbers(translation, rotation))


class TfTree:
    """Keeps the recent transforms of a tf tree, to say where a frame was at a given time.

    A *link* joins a frame to its parent, and goes by the name of the child frame.
    """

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
        """List the links from a frame up to `world`, or else up to the root of its tree."""
        links: list[str] = []
        while frame in self.parents and frame != world and frame not in links:
            links.append(frame)
            frame = self.parents[frame]
        return links

    def top(self, frame: str, world: str) -> str:
        """The frame at which a chain ends, which is `world` if the two are connected."""
        links = self.chain(frame, world)
        return self.parents[links[-1]] if links else frame

    def moving_links(self, frame: str, world: str) -> list[str]:
        """The links of a frame's chain that are not fixed."""
        return [link for link in self.chain(frame, world) if link not in self._fixed]

    def stamps(self, link: str, time: float) -> tuple[float, float]:
        """The times of a link's transforms just before and after a time, or the nearest twice."""
        before, after = self._around(link, time)
        return time_of(before), time_of(after)

    def pose(self, frame: str, world: str, time: float) -> Transform | None:
        """The transform from a frame to the top of its chain, interpolated at a time.

        An infinite time gives the latest. There is none until each link has been heard of.
        """
        pose = np.eye(4)
        for link in self.chain(frame, world):
            if link not in self._fixed and link not in self._moving:
                return None
            pose = _interpolated(*self._around(link, time), time) @ pose
        return pose

    def coincide(self, first: str, second: str) -> bool:
        """Whether two frames are one: some drivers give an optical frame two names."""
        body, offset = self._mount(first)
        other_body, other_offset = self._mount(second)
        return body == other_body and np.allclose(offset, other_offset, atol=1e-3)

    def _mount(self, frame: str) -> tuple[str, Transform]:
        """The rigid body that a frame is fixed to, and where on it."""
        body, offset = frame, np.eye(4)
        for link in self.chain(frame, world=""):
            if link not in self._fixed:
                break
            body = self.parents[link]
            offset = _matrix(_link_numbers(self._fixed[link])) @ offset
        return body, offset

    def _around(self, link: str, time: float) -> tuple[Any, Any]:
        """A link's messages just before and after a time."""
        known = [self._fixed[link]] if link in self._fixed else self._moving[link]
        index = bisect(known, time, key=time_of)
        return known[max(index - 1, 0)], known[min(index, len(known) - 1)]


def _interpolated(before: Any, after: Any, time: float) -> Transform:
    """Interpolate linearly between two messages of a link, the quaternion too (nlerp)."""
    span = time_of(after) - time_of(before)
    share = (time - time_of(before)) / span if span > 0 else 0
    start, end = _link_numbers(before), _link_numbers(after)
    if start[3:] @ end[3:] < 0:  # A quaternion and its negative are the same rotation.
        end[3:] *= -1
    return _matrix(start + share * (end - start))


def _link_numbers(link: Any) -> NDArray[np.float64]:
    return _numbers(link.transform.translation, link.transform.rotation)


def _numbers(translation: Any, rotation: Any) -> NDArray[np.float64]:
    """Seven numbers: x, y and z, and then the quaternion's x, y, z and w."""
    position = translation.x, translation.y, translation.z
    return np.array([*position, rotation.x, rotation.y, rotation.z, rotation.w], float)


def _matrix(numbers: NDArray[np.float64]) -> Transform:
    """Make a 4x4 matrix of a position and a quaternion, by the Euler-Rodrigues formula."""
    x, y, z, w = numbers[3:] / (np.linalg.norm(numbers[3:]) or 1)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    transform = np.eye(4)
    transform[:3, :3] += 2 * w * cross + 2 * cross @ cross
    transform[:3, 3] = numbers[:3]
    return transform
