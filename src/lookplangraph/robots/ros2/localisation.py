"""Tracks where the robot and its camera are in the map: from tf, or else from a pose topic.

tf is ROS's tree of coordinate frames. Each link of it is the transform from a frame to its parent.
"""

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
from lookplangraph.space import BODY_AXES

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
    """A pose is not known. The message says why."""


class TfListener:
    """Listens to `/tf` and `/tf_static`, and gives the pose of any frame. Any thread may ask."""

    def __init__(self, ros_node: RosNode, config: RosConfig) -> None:
        self._ros_node = ros_node
        self._config = config
        self.topic = config.resolve(config.tf)
        self._tree, self._lock = TfTree(), threading.Lock()
        self._heard_at: dict[str, float] = {}
        """When each link of the tree was last published, by `time.monotonic`."""
        self._waited_for: set[str] = set()
        """A frame that tf lacks is waited for only once."""
        qos, message = ros("rclpy.qos"), interface("tf2_msgs/msg/TFMessage")
        latched = qos.QoSProfile(depth=_TF_QUEUE, durability=qos.DurabilityPolicy.TRANSIENT_LOCAL)
        lossy = qos.QoSProfile(depth=_TF_QUEUE, reliability=qos.ReliabilityPolicy.BEST_EFFORT)
        subscribe = partial(ros_node.call, ros_node.node.create_subscription, message)
        subscribe(self.topic, lambda heard: self._hear(heard, fixed=False), lossy)
        subscribe(f"{self.topic}_static", lambda heard: self._hear(heard, fixed=True), latched)

    def is_published(self) -> bool:
        """Whether there is any tf to wait for."""
        return bool(self._ros_node.publishers(self.topic))

    def fault(self, frame: str) -> str | None:
        """Why tf cannot say where a frame is in the map now, or None if it can."""
        world = self._config.map_frame
        with self._lock:
            top, links = self._tree.top(frame, world), self._tree.moving_links(frame, world)
        if top != world and not self.is_published():
            return f"Nothing publishes {self.topic}."
        if top != world:
            end = f"it ends at {top}" if top != frame else "it has no such frame"
            return f"tf has no way from {frame} to {world}: {end}."
        for link in links:
            if time.monotonic() - self._heard_at[link] > self._config.patience:
                return f"tf has fallen silent about {link}."
        return None

    def latest(self, frame: str) -> Transform | None:
        """The newest transform from a frame to the map, if that is known."""
        if self.fault(frame):
            return None
        with self._lock:
            return self._tree.pose(frame, self._config.map_frame, math.inf)

    def at(self, frame: str, moment: float) -> Transform:
        """The transform from a frame to the map, at a moment that has just passed."""

        def has_caught_up() -> bool:
            stamps = self._stamps(frame, moment).values()
            return not self.fault(frame) and all(after >= moment for _, after in stamps)

        is_known_missing = frame in self._waited_for and self.fault(frame)
        self._waited_for.add(frame)
        if self.is_published() and not is_known_missing:
            wait_for(has_caught_up, _TF_LAG)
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
                self._heard_at[link.child_frame_id.lstrip("/")] = time.monotonic()


class PoseTracker:
    """Gives the poses of the robot's base and of its camera.

    They come from tf. A topic serves where tf has none, or where the robot's file names one.
    """

    def __init__(self, ros_node: RosNode, config: RosConfig) -> None:
        self._config = config
        self.tf = TfListener(ros_node, config)
        topics = [config.pose] if config.pose else POSE_TOPICS
        self._topic = StateTopic(ros_node, [config.resolve(name) for name in topics], POSE_TYPES)
        self._has_waited = False
        self._has_tf = False

    def floor_pose(self) -> FloorPose | None:
        """The base's pose now. The first is waited for, since discovery can take seconds."""
        base = self._base()
        return None if base is None else _on_floor(base)

    def source(self) -> str:
        """Say where the last pose came from, for `robot check`."""
        if self._has_tf or self._topic.subscription is None:
            return f"{self.tf.topic}, from {self._config.base_frame} to {self._config.map_frame}"
        return self._topic.subscription.topic

    def why_lost(self) -> str:
        """Say in a sentence or two why there is no pose."""
        causes = []
        if not self._config.pose:
            causes.append(self.tf.fault(self._config.base_frame))
        if not self._has_tf:
            causes.append(self._topic.why_silent())
        return " ".join(filter(None, causes))

    def camera_pose(self, image: Any) -> Transform:
        """The transform from the camera's optical frame to the map, at the moment of an image."""
        mount = self._config.camera.mount
        try:
            return self.tf.at(frame_of(image), time_of(image))
        except NoPoseError as error:
            if mount is None:
                raise NoPoseError(f"{error} The configuration has no camera: mount.") from None
        base = self._base()
        if base is None:
            raise NoPoseError(self.why_lost())
        return base @ _mount_transform(mount.xyz, mount.rpy)

    def _base(self) -> Transform | None:
        """The base's transform. Once tf has given one, the topic is ignored: it may be stale."""
        if not self._has_waited:
            wait_for(lambda: self._is_in_tf() or self._topic.latest(), self._config.patience)
            if self.tf.is_published():
                wait_for(self._is_in_tf, _TF_LAG)
            self._has_waited = True
        self._has_tf = self._has_tf or self._is_in_tf()
        if self._has_tf:
            return self.tf.latest(self._config.base_frame)
        published = self._topic.latest()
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


def fill_pose(pose: Any, position: Position, yaw: float) -> None:
    """Write a position and a yaw into a `geometry_msgs/Pose`."""
    pose.position.x, pose.position.y, pose.position.z = map(float, position)
    pose.orientation.z, pose.orientation.w = math.sin(yaw / 2), math.cos(yaw / 2)


def _mount_transform(xyz: Sequence[float], rpy: Sequence[float]) -> Transform:
    """From a camera's optical frame to the base: roll, pitch and yaw are about the base's axes."""
    transform = np.eye(4)
    planes = [(1, 2), (2, 0), (0, 1)]  # The axes that a turn about x, y and z moves.
    for (first, second), angle in zip(planes, rpy, strict=True):
        turn = np.eye(4)
        turn[first, first] = turn[second, second] = math.cos(angle)
        turn[second, first] = math.sin(angle)
        turn[first, second] = -math.sin(angle)
        transform = turn @ transform
    transform[:3, 3] = xyz
    return np.asarray(transform @ BODY_AXES)


def _on_floor(transform: Transform) -> FloorPose:
    """The x, y and yaw of a transform to the map."""
    yaw = math.atan2(transform[1, 0], transform[0, 0])
    return float(transform[0, 3]), float(transform[1, 3]), yaw
