"""Where the robot and its camera are in the map: from tf, or else from a pose topic."""

import math
import threading
import time
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from lookplangraph.perception.tf_tree import TfTree, Transform, frame_of, time_of, transform_of
from lookplangraph.robots.base import FloorPose, RobotError
from lookplangraph.robots.ros2.config import POSE_TOPICS, RosConfig
from lookplangraph.robots.ros2.ros_node import RosNode, interface, ros, wait_for
from lookplangraph.robots.ros2.topics import StateTopic
from lookplangraph.scene.node import Position

POSE_TYPES = (
    "geometry_msgs/msg/PoseWithCovarianceStamped",
    "geometry_msgs/msg/PoseStamped",
    "nav_msgs/msg/Odometry",
)
_TF_LAG = 2.0
"""The seconds for which tf is waited for, and by which its stamps may miss an image's moment.
A localiser dates its transform ahead: AMCL by one second."""
_TF_QUEUE = 100


class NoPoseError(Exception):
    """Says why a pose is not known."""


class TfListener:
    """Listens to `/tf` and `/tf_static`. Any thread may ask."""

    def __init__(self, link: RosNode, config: RosConfig) -> None:
        self._link, self._config = link, config
        self.topic = config.resolve(config.tf)
        self._tree, self._lock = TfTree(), threading.Lock()
        self._heard: dict[str, float] = {}
        """When each link last came, by our own clock."""
        self._sought: set[str] = set()
        """A frame that tf lacks is waited for only once."""
        qos, message = ros("rclpy.qos"), interface("tf2_msgs/msg/TFMessage")
        latched = qos.QoSProfile(depth=_TF_QUEUE, durability=qos.DurabilityPolicy.TRANSIENT_LOCAL)
        lossy = qos.QoSProfile(depth=_TF_QUEUE, reliability=qos.ReliabilityPolicy.BEST_EFFORT)
        subscribe = partial(link.call, link.node.create_subscription, message)
        subscribe(self.topic, lambda heard: self._hear(heard, fixed=False), lossy)
        subscribe(f"{self.topic}_static", lambda heard: self._hear(heard, fixed=True), latched)

    def is_published(self) -> bool:
        """Whether there is any tf to wait for."""
        return bool(self._link.publishers(self.topic))

    def fault(self, frame: str) -> str | None:
        """Why tf does not say where a frame now is in the map; nothing if it does."""
        world = self._config.map_frame
        with self._lock:
            top, links = self._tree.top(frame, world), self._tree.moving_links(frame, world)
        if top != world and not self.is_published():
            return f"Nothing publishes {self.topic}."
        if top != world:
            end = f"it ends at {top}" if top != frame else "it has no such frame"
            return f"tf has no way from {frame} to {world}: {end}."
        for link in links:
            if time.monotonic() - self._heard[link] > self._config.patience:
                return f"tf has fallen silent about {link}."
        return None

    def latest(self, frame: str) -> Transform | None:
        """From a frame to the map, if that is known."""
        if self.fault(frame):
            return None
        with self._lock:
            return self._tree.pose(frame, self._config.map_frame, math.inf)

    def at(self, frame: str, moment: float) -> Transform:
        """From a frame to the map, at a moment that has just passed."""

        def has_caught_up() -> bool:
            stamps = self._stamps(frame, moment).values()
            return not self.fault(frame) and all(after >= moment for _, after in stamps)

        is_expected = self.is_published() and (frame not in self._sought or not self.fault(frame))
        self._sought.add(frame)
        wait_for(has_caught_up, _TF_LAG if is_expected else 0)
        if fault := self.fault(frame):
            raise NoPoseError(fault)
        for link, stamps in self._stamps(frame, moment).items():
            gap = min(abs(stamp - moment) for stamp in stamps)
            if gap > _TF_LAG:
                raise NoPoseError(f"tf's stamps for {link} miss the picture's by {gap:,.1f} s.")
        with self._lock:
            pose = self._tree.pose(frame, self._config.map_frame, moment)
        assert pose is not None, "every link of the chain has been heard"
        return pose

    def coincide(self, first: str, second: str) -> bool:
        """Whether two frames are at the same spot of the robot, and face the same way."""
        with self._lock:
            return self._tree.coincide(first, second)

    def _stamps(self, frame: str, moment: float) -> dict[str, tuple[float, float]]:
        with self._lock:
            links = self._tree.moving_links(frame, self._config.map_frame)
            return {link: self._tree.stamps(link, moment) for link in links}

    def _hear(self, message: Any, *, fixed: bool) -> None:
        with self._lock:
            self._tree.add(message, fixed=fixed)
            for link in message.transforms:
                self._heard[link.child_frame_id.lstrip("/")] = time.monotonic()


class PoseTracker:
    """Gives poses from tf. A topic serves where tf has none, or where the file names one."""

    def __init__(self, link: RosNode, config: RosConfig) -> None:
        self._config = config
        self.tf = TfListener(link, config)
        topics = [config.pose] if config.pose else POSE_TOPICS
        self._topic = StateTopic(link, [config.resolve(name) for name in topics], POSE_TYPES)
        self._has_waited = False
        self._has_tf = False

    def floor_pose(self) -> FloorPose | None:
        """The base's pose now. The first is waited for, since discovery can take seconds."""
        base = self._base()
        return None if base is None else on_floor(base)

    def source(self) -> str:
        """Where the last pose came from."""
        if self._has_tf or self._topic.stream is None:
            return f"{self.tf.topic}, from {self._config.base_frame} to {self._config.map_frame}"
        return self._topic.stream.topic

    def why_lost(self) -> str:
        """Why there is no pose."""
        fault = None if self._config.pose else self.tf.fault(self._config.base_frame)
        causes = [fault, None if self._has_tf else self._topic.why_silent()]
        return " ".join(filter(None, causes))

    def camera_pose(self, image: Any) -> Transform:
        """From the optical frame to the map, at the moment of an image."""
        mount = self._config.camera.mount
        try:
            return self.tf.at(frame_of(image), time_of(image))
        except NoPoseError as error:
            if mount is None:
                raise NoPoseError(f"{error} The configuration has no camera: mount.") from None
        base = self._base()
        if base is None:
            raise NoPoseError(self.why_lost())
        return base @ mounted(mount.xyz, mount.rpy)

    def _base(self) -> Transform | None:
        """Once tf has given a pose, a topic's is not used: it may be long out of date."""
        if not self._has_waited:
            wait_for(lambda: self._is_in_tf() or self._topic.latest(0), self._config.patience)
            wait_for(self._is_in_tf, _TF_LAG if self.tf.is_published() else 0)
            self._has_waited = True
        self._has_tf = self._has_tf or self._is_in_tf()
        if self._has_tf:
            return self.tf.latest(self._config.base_frame)
        published = self._topic.latest(0)
        if published is None:
            return None
        if frame_of(published) != self._config.map_frame:
            raise RobotError(
                f"The robot's pose is in the frame {published.header.frame_id!r}, not "
                f"{self._config.map_frame!r}. Set pose or map_frame in the configuration."
            )
        pose = getattr(published.pose, "pose", published.pose)
        return transform_of(pose.position, pose.orientation)

    def _is_in_tf(self) -> bool:
        return not self._config.pose and not self.tf.fault(self._config.base_frame)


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
