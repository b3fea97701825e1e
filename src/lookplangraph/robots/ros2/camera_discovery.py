"""Finds the cameras among a robot's topics, by their types and by what they send."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lookplangraph.perception.depth import SAME_SHAPE
from lookplangraph.perception.ros_images import is_colour, is_depth
from lookplangraph.perception.tf_tree import frame_of
from lookplangraph.robots.ros2.localisation import TfListener
from lookplangraph.robots.ros2.ros_node import RosNode, ros, wait_for
from lookplangraph.robots.ros2.topics import Subscription

RAW = "sensor_msgs/msg/Image"
COMPRESSED = "sensor_msgs/msg/CompressedImage"
INFO = "sensor_msgs/msg/CameraInfo"
_DISCOVERY_LAG = 1.0
"""The seconds for which one more topic may appear."""
_FIRST_FRAME_LAG = 4.0
"""The seconds for which a silent topic is waited for, once another has been heard."""
_ON_THE_ARM = ("gripper", "hand", "wrist")
"""A camera with one of these words in its topic seldom sees a whole table."""


@dataclass(frozen=True)
class ImageTopic:
    """An image topic, with its latest message and that of the `CameraInfo` beside it."""

    topic: str
    type_name: str
    image: Any = None
    info: Any = None

    @property
    def is_heard(self) -> bool:
        """Whether either has come. Large frames can all be lost while their info arrives."""
        return self.image is not None or self.info is not None

    @property
    def frame(self) -> str:
        """The name of its optical frame. The topic must have been heard."""
        return frame_of(self.image or self.info)

    @property
    def aspect_ratio(self) -> float | None:
        """Width over height, if it is known. A compressed image does not state its size."""
        for message in (self.image, self.info):
            if getattr(message, "height", 0):
                return float(message.width / message.height)
        return None

    @property
    def is_depth(self) -> bool:
        """Whether it carries depth. Infrared is `mono16` too, so for that the name decides."""
        if self.image is None or getattr(self.image, "encoding", "") == "mono16":
            return "depth" in self.topic
        return is_depth(self.image)


@dataclass(frozen=True)
class CameraTopics:
    """One camera: its pictures, and the depth that is aligned with them, if there is any."""

    color: ImageTopic
    depth: ImageTopic | None = None


class _Survey:
    """Subscribes to image topics as they appear, and tells when there is no more to wait for."""

    def __init__(self, ros_node: RosNode, namespaces: Sequence[str]) -> None:
        self._ros_node = ros_node
        self._namespaces = namespaces
        self._image_types: dict[str, str] = {}
        self._subscriptions: dict[str, Subscription] = {}
        self._last_discovered_at = time.monotonic()
        self._first_heard_at: float | None = None

    def image_topics(self) -> list[ImageTopic]:
        found = []
        for topic, type_name in self._image_types.items():
            image = self._subscriptions[topic].latest()
            info = self._subscriptions[info_topic(topic)].latest()
            found.append(ImageTopic(topic, type_name, image, info))
        return found

    def is_complete(self) -> bool:
        for topic, type_name in _published_image_topics(self._ros_node, self._namespaces).items():
            self._image_types[topic] = type_name
            self._subscribe(topic, type_name)
            self._subscribe(info_topic(topic), INFO)
        topics, now = self.image_topics(), time.monotonic()
        if not any(topic.is_heard for topic in topics):
            return False
        if self._first_heard_at is None:
            self._first_heard_at = now
        if all(topic.image is not None and topic.info is not None for topic in topics):
            return now - self._last_discovered_at > _DISCOVERY_LAG
        return now - max(self._last_discovered_at, self._first_heard_at) > _FIRST_FRAME_LAG

    def close(self) -> None:
        for subscription in self._subscriptions.values():
            subscription.close()

    def _subscribe(self, topic: str, type_name: str) -> None:
        if topic not in self._subscriptions:
            qos = ros("rclpy.qos").qos_profile_sensor_data
            self._subscriptions[topic] = Subscription(self._ros_node, topic, type_name, qos)
            self._last_discovered_at = time.monotonic()


def info_topic(image_topic: str) -> str:
    """The topic of a camera's calibration, which by ROS's convention is beside its images."""
    return f"{image_topic.removesuffix('/compressed').rpartition('/')[0]}/camera_info"


def survey(ros_node: RosNode, namespaces: Sequence[str], patience: float) -> list[ImageTopic]:
    """Listen briefly to every image topic whose name starts with one of `namespaces`."""
    listening = _Survey(ros_node, namespaces)
    try:
        wait_for(listening.is_complete, patience)
        return listening.image_topics()
    finally:
        listening.close()


def cameras_among(topics: Sequence[ImageTopic], tf: TfListener) -> list[CameraTopics]:
    """Pair each topic of pictures with its depth. The best for looking at furniture is first."""
    cameras = []
    for color in topics:
        if not color.is_depth:
            aligned = [depth for depth in topics if _is_aligned_depth(depth, color, tf)]
            plainest = min(aligned, key=lambda depth: len(depth.topic), default=None)
            cameras.append(CameraTopics(color, plainest))
    return sorted(cameras, key=_drawbacks)


def _published_image_topics(ros_node: RosNode, namespaces: Sequence[str]) -> dict[str, str]:
    """The type of each. A compressed copy counts only if its original is not published."""
    found = {}
    for topic, type_names in ros_node.node.get_topic_names_and_types():
        for type_name in {RAW, COMPRESSED}.intersection(type_names):
            if topic.startswith(tuple(namespaces)) and ros_node.publishers(topic):
                found[topic] = type_name
    originals = {}
    for topic, type_name in found.items():
        is_copy = type_name == COMPRESSED and topic.rpartition("/")[0] in found
        if not is_copy:
            originals[topic] = type_name
    return originals


def _is_aligned_depth(depth: ImageTopic, color: ImageTopic, tf: TfListener) -> bool:
    """Whether the pixels of both look along the same rays, and those rays are known."""
    if not depth.is_depth or not depth.is_heard or depth.type_name != RAW:
        return False
    if color.info is None or not tf.coincide(depth.frame, color.frame):
        return False
    if depth.aspect_ratio is None or color.aspect_ratio is None:
        return False
    return abs(depth.aspect_ratio - color.aspect_ratio) <= SAME_SHAPE


def _drawbacks(camera: CameraTopics) -> tuple[Any, ...]:
    """A key for sorting, with the worst drawback first. Shorter names break ties."""
    color = camera.color
    is_grey = color.image is None or not is_colour(color.image)
    is_on_arm = any(word in color.topic for word in _ON_THE_ARM)
    return (
        not color.is_heard,
        is_grey,
        color.info is None,
        is_on_arm,
        camera.depth is None,
        color.topic.count("/"),
        color.topic,
    )
