"""Finds the cameras among a robot's topics, by their types and by what they send."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from lookplangraph.perception.depth import SAME_SHAPE
from lookplangraph.perception.ros_images import is_colour, is_depth
from lookplangraph.perception.tf_tree import frame_of
from lookplangraph.robots.ros2.localisation import TfListener
from lookplangraph.robots.ros2.ros_node import RosNode, ros, wait_for
from lookplangraph.robots.ros2.topics import Subscription

RAW, COMPRESSED = "sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage"
INFO = "sensor_msgs/msg/CameraInfo"
_DISCOVERY_LAG = 1.0
"""The seconds for which one more topic may appear."""
_FIRST_FRAME_LAG = 4.0
"""The seconds for which a silent topic is waited for, once another has spoken."""
_ON_THE_ARM = ("gripper", "hand", "wrist")
"""A camera that is so named seldom sees a whole table."""


@dataclass(frozen=True)
class ImageTopic:
    """An image topic, with its latest message and that of the `CameraInfo` beside it."""

    topic: str
    type_name: str
    image: Any = None
    info: Any = None

    @property
    def is_heard(self) -> bool:
        """Large frames can all be lost while their small `CameraInfo` arrives."""
        return self.image is not None or self.info is not None

    @property
    def frame(self) -> str:
        """Its optical frame, which it must have been heard to know."""
        return frame_of(self.image or self.info)

    @property
    def size(self) -> tuple[int, int] | None:
        """Width and height. A compressed image does not say."""
        sized = (each for each in (self.image, self.info) if getattr(each, "height", 0))
        return next(((each.width, each.height) for each in sized), None)

    @property
    def is_depth(self) -> bool:
        """Its name decides where its encoding cannot: infrared pictures are `mono16` too."""
        if self.image is None or getattr(self.image, "encoding", "") == "mono16":
            return "depth" in self.topic
        return is_depth(self.image)


@dataclass(frozen=True)
class CameraTopics:
    """One camera: its pictures, and the depth that is aligned with them, if there is any."""

    color: ImageTopic
    depth: ImageTopic | None = None


def info_topic(image_topic: str) -> str:
    """By ROS's convention, a camera's calibration is published beside its images."""
    return f"{image_topic.removesuffix('/compressed').rpartition('/')[0]}/camera_info"


def survey(link: RosNode, namespaces: Sequence[str], patience: float) -> list[ImageTopic]:
    """Listen briefly to every image topic whose name starts with one of `namespaces`."""
    qos = ros("rclpy.qos").qos_profile_sensor_data
    types: dict[str, str] = {}
    streams: dict[str, Subscription] = {}
    last_news, first_heard = time.monotonic(), None

    def feeds() -> list[ImageTopic]:
        latest = {topic: next(iter(each.messages()), None) for topic, each in streams.items()}
        return [ImageTopic(t, kind, latest[t], latest[info_topic(t)]) for t, kind in types.items()]

    def is_settled() -> bool:
        nonlocal last_news, first_heard
        now = time.monotonic()
        for topic, type_name in _image_topics(link, namespaces).items():
            types[topic] = type_name
            for name, kind in ((topic, type_name), (info_topic(topic), INFO)):
                if name not in streams:
                    streams[name], last_news = link.call(Subscription, link, name, kind, qos), now
                    listening.callback(link.call, streams[name].close)
        heard = feeds()
        if not any(feed.is_heard for feed in heard):
            return False
        first_heard = first_heard or now
        is_whole = all(feed.image is not None and feed.info is not None for feed in heard)
        lag = _DISCOVERY_LAG if is_whole else _FIRST_FRAME_LAG
        return now - max(last_news, 0 if is_whole else first_heard) > lag

    with ExitStack() as listening:
        wait_for(is_settled, patience)
        return feeds()


def cameras_among(feeds: Sequence[ImageTopic], tf: TfListener) -> list[CameraTopics]:
    """One for each topic of pictures, the fittest for looking at furniture first."""
    depths = [feed for feed in feeds if feed.is_depth and feed.is_heard and feed.type_name == RAW]
    cameras = []
    for color in (feed for feed in feeds if not feed.is_depth):
        aligned = (depth for depth in depths if _is_aligned(depth, color, tf))
        depth = min(aligned, key=lambda depth: len(depth.topic), default=None)
        cameras.append(CameraTopics(color, depth))
    return sorted(cameras, key=_unfitness)


def _image_topics(link: RosNode, namespaces: Sequence[str]) -> dict[str, str]:
    """Each published one with its type. A compressed copy counts only without its original."""
    found = {
        topic: type_name
        for topic, types in link.node.get_topic_names_and_types()
        for type_name in {RAW, COMPRESSED}.intersection(types)
        if topic.startswith(tuple(namespaces)) and link.publishers(topic)
    }
    return {
        topic: type_name
        for topic, type_name in found.items()
        if type_name == RAW or topic.rpartition("/")[0] not in found
    }


def _is_aligned(depth: ImageTopic, color: ImageTopic, tf: TfListener) -> bool:
    """Whether their pixels look along the same rays, and those rays are known."""
    if color.info is None or not tf.coincide(depth.frame, color.frame):
        return False
    shapes = [size[0] / size[1] for size in (depth.size, color.size) if size]
    return len(shapes) == 2 and abs(shapes[0] - shapes[1]) <= SAME_SHAPE


def _unfitness(camera: CameraTopics) -> tuple[Any, ...]:
    color = camera.color
    return (
        not color.is_heard,
        color.image is None or not is_colour(color.image),
        color.info is None,
        any(word in color.topic for word in _ON_THE_ARM),
        camera.depth is None,
        color.topic.count("/"),
        color.topic,
    )
