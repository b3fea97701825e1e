"""Takes one colour frame with its depth, both from after the moment of asking."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import product
from typing import Any

from lookplangraph.environments.base import Pictures
from lookplangraph.errors import InputError
from lookplangraph.perception.depth import quarter_turns
from lookplangraph.perception.ros_images import depth_of, picture_of
from lookplangraph.perception.tf_tree import Transform, time_of
from lookplangraph.robots.base import RobotError
from lookplangraph.robots.ros2.camera_discovery import (
    COMPRESSED,
    INFO,
    RAW,
    CameraTopics,
    ImageTopic,
    cameras_among,
    info_topic,
    survey,
)
from lookplangraph.robots.ros2.config import RosConfig, is_none
from lookplangraph.robots.ros2.localisation import TfListener
from lookplangraph.robots.ros2.ros_node import RosNode, ros, wait_for
from lookplangraph.robots.ros2.topics import Subscription, TypedTopic, published, why_missing

_KEPT_FRAMES = 15
"""Half a second's worth, for a depth stream that arrives later than its colour."""
_INFOS_PER_FRAME = 3
"""A driver sends one small `CameraInfo` with each frame, so this many mean that frames are lost."""


@dataclass(frozen=True)
class Capture:
    """A camera's messages of one moment. `topics` says where each came from, in the same order."""

    topics: Sequence[str]
    color: Any
    depth: Any = None
    info: Any = None

    def pictures(self, camera_pose: Transform | None) -> Pictures:
        """Decode the messages. The camera's pose also says which way up the picture is."""
        with _blaming(self.topics[0]):
            picture = picture_of(self.color)
        if self.depth is None:
            up = None if camera_pose is None else camera_pose[2, :3]
            return Pictures([picture], turns=[quarter_turns(up)])
        with _blaming(self.topics[1]):
            return Pictures([picture], [depth_of(self.depth, self.info, camera_pose)])


class RosCamera:
    """Takes pictures. It subscribes only during a look, since a stream of images costs a core.

    It listens to the colour topic alone, or to three: colour, depth and the camera's info.
    """

    def __init__(self, ros_node: RosNode, config: RosConfig, tf: TfListener) -> None:
        self._ros_node = ros_node
        self._config = config
        self._tf = tf
        self.image_topics: list[ImageTopic] = []
        self.cameras: list[CameraTopics] = []
        """What a survey found, if one was needed. A failure empties it, to force another."""

    def capture(self, stopping: threading.Event) -> Capture | None:
        """Wait for a fresh frame, with its depth. It returns None if `stopping` is set first."""
        patience = self._config.patience
        since = self._ros_node.running_clock(patience)
        with self._subscribed() as subscriptions:
            wait_for(lambda: stopping.is_set() or self._match(subscriptions, since), patience)
            capture = self._match(subscriptions, since)
            if capture or stopping.is_set():
                return capture
            cause = self._why_unmatched(subscriptions, since)
        self.cameras = []
        raise RobotError(f"The camera gave no picture in {patience:g} s. {cause}")

    @contextmanager
    def _subscribed(self) -> Iterator[list[Subscription]]:
        qos = ros("rclpy.qos")
        profile = qos.qos_profile_sensor_data
        if self._config.camera.reliable:
            profile = qos.QoSProfile(depth=2)
        with ExitStack() as stack:
            subscriptions = []
            for topic, type_name in self._topics():
                subscription = Subscription(self._ros_node, topic, type_name, profile, _KEPT_FRAMES)
                subscriptions.append(stack.enter_context(closing(subscription)))
            yield subscriptions

    def _topics(self) -> list[TypedTopic]:
        """The topics to listen to. Those that the robot's file leaves out are discovered."""
        config = self._config
        depth_name = config.camera.depth
        if config.camera.color:
            name = config.resolve(config.camera.color)
            color = self._await_published([name, f"{name}/compressed"], [RAW, COMPRESSED])
            depth_name = depth_name or self._depth_aligned_with(color.name)
        else:
            camera = self._best_camera()
            color = TypedTopic(camera.color.topic, camera.color.type_name)
            if depth_name is None and camera.depth:
                depth_name = camera.depth.topic
        if depth_name is None or is_none(depth_name):
            return [color]
        depth = self._await_published([config.resolve(depth_name)], [RAW])
        info_name = config.resolve(config.camera.info or info_topic(color.name))
        return [color, depth, self._await_published([info_name], [INFO])]

    def _best_camera(self) -> CameraTopics:
        namespace = self._config.resolve("")
        self._survey_once([namespace])
        if not self.cameras:
            raise RobotError(f"No camera was found: nothing under {namespace} publishes pictures.")
        return self.cameras[0]

    def _depth_aligned_with(self, color: str) -> str | None:
        uncompressed = color.removesuffix("/compressed")
        cameras_namespace = uncompressed.rsplit("/", 2)[0]
        self._survey_once([self._config.resolve(""), cameras_namespace])
        for camera in self.cameras:
            if camera.color.topic in (color, uncompressed):
                return camera.depth.topic if camera.depth else None
        return None

    def _survey_once(self, namespaces: Sequence[str]) -> None:
        if not self.cameras:
            self.image_topics = survey(self._ros_node, namespaces, self._config.patience)
            self.cameras = cameras_among(self.image_topics, self._tf)

    def _await_published(self, names: Sequence[str], types: Sequence[str]) -> TypedTopic:
        found = wait_for(lambda: published(self._ros_node, names, types), self._config.patience)
        if found is None:
            self.cameras = []
            cause = why_missing(self._ros_node, names, types)
            raise RobotError(f"The camera cannot be used. {cause}")
        return found

    def _match(self, subscriptions: Sequence[Subscription], since: float) -> Capture | None:
        """The fresh colour and depth frames that are closest in time, if they are close enough."""
        topics = [subscription.topic for subscription in subscriptions]
        colors = _fresh(subscriptions[0], since)
        if len(subscriptions) == 1:
            return Capture(topics, colors[0]) if colors else None
        pairs = list(product(colors, _fresh(subscriptions[1], since)))
        info = subscriptions[2].latest()
        if not pairs or info is None:
            return None
        closest = min(pairs, key=_skew)
        if _skew(closest) > self._config.camera.max_skew:
            return None
        return Capture(topics, *closest, info)

    def _why_unmatched(self, subscriptions: Sequence[Subscription], since: float) -> str:
        causes = [each.why_silent() for each in subscriptions if each.latest() is None]
        causes += _signs_of_lost_frames(subscriptions)
        if causes:
            return " ".join(causes)
        for images in subscriptions[:2]:
            if not _fresh(images, since):
                age = self._ros_node.now() - time_of(images.latest())
                return (
                    f"The newest frame of {images.topic} is stamped {age:,.1f} s ago. "
                    "Check use_sim_time, and that the computers' clocks agree."
                )
        skew = self._config.camera.max_skew
        return f"Colour and depth are never within camera: max_skew, {skew:g} s, of each other."


@contextmanager
def _blaming(topic: str) -> Iterator[None]:
    """Name the topic in an error about one of its messages."""
    try:
        yield
    except InputError as error:
        raise RobotError(f"{topic} cannot be used. {error}") from None


def _signs_of_lost_frames(subscriptions: Sequence[Subscription]) -> Iterator[str]:
    if len(subscriptions) == 1:
        return
    *images, info = subscriptions
    worst = min(images, key=lambda subscription: subscription.received)
    if info.received > _INFOS_PER_FRAME * max(worst.received, 1):
        yield (
            f"{worst.received} frames of {worst.topic} came, with {info.received} of the "
            "camera's info. DDS may be losing large messages: start the camera's driver with "
            "large_frames.xml named in FASTDDS_DEFAULT_PROFILES_FILE (up to Jazzy, in "
            "FASTRTPS_DEFAULT_PROFILES_FILE), or set camera: reliable."
        )


def _fresh(subscription: Subscription, since: float) -> list[Any]:
    return [message for message in subscription.messages() if time_of(message) >= since]


def _skew(pair: tuple[Any, Any]) -> float:
    return abs(time_of(pair[0]) - time_of(pair[1]))
