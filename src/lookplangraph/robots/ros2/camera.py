"""Takes one colour frame with its depth, both from after the moment of asking."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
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
from lookplangraph.robots.ros2.config import RosConfig
from lookplangraph.robots.ros2.localisation import TfListener
from lookplangraph.robots.ros2.ros_node import RosNode, ros, wait_for
from lookplangraph.robots.ros2.topics import Subscription, published, why_missing

_KEPT_FRAMES = 15
"""Half a second's worth, for a depth stream that arrives later than its colour."""
_INFOS_PER_FRAME = 3
"""A driver sends one small `CameraInfo` with each frame, so this many mean that frames are lost."""


@dataclass(frozen=True)
class Capture:
    """The messages of one moment, and their topics in the same order."""

    topics: Sequence[str]
    color: Any
    depth: Any = None
    info: Any = None

    def pictures(self, camera_pose: Transform | None) -> Pictures:
        """What a look returns. The pose also says which way up the picture is."""
        topic = self.topics[0]
        try:
            picture = picture_of(self.color)
            if self.depth is None:
                up = None if camera_pose is None else camera_pose[2, :3]
                return Pictures([picture], turns=[quarter_turns(up)])
            topic = self.topics[1]
            return Pictures([picture], [depth_of(self.depth, self.info, camera_pose)])
        except InputError as error:
            raise RobotError(f"{topic} cannot be used. {error}") from None


class RosCamera:
    """Takes pictures. It subscribes only during a look, since a stream of images costs a core."""

    def __init__(self, link: RosNode, config: RosConfig, tf: TfListener) -> None:
        self._link, self._config, self._tf = link, config, tf
        self.feeds: list[ImageTopic] = []
        self.cameras: list[CameraTopics] = []
        """What the survey of topics found, if one was needed. After a failure there is another."""

    def shoot(self, stopping: threading.Event) -> Capture | None:
        """Nothing if it was told to stop."""
        patience = self._config.patience
        since = self._link.running_clock(patience)
        with self._listening() as streams:
            wait_for(lambda: stopping.is_set() or self._match(streams, since), patience)
            shot = self._match(streams, since)
            if shot or stopping.is_set():
                return shot
            cause, self.cameras = self._why_unmatched(streams, since), []
        raise RobotError(f"The camera gave no picture in {patience:g} s. {cause}")

    @contextmanager
    def _listening(self) -> Iterator[list[Subscription]]:
        link, qos = self._link, ros("rclpy.qos")
        reliable = self._config.camera.reliable
        profile = qos.QoSProfile(depth=2) if reliable else qos.qos_profile_sensor_data
        streams = [
            link.call(Subscription, link, *each, profile, _KEPT_FRAMES) for each in self._topics()
        ]
        try:
            yield streams
        finally:
            for stream in streams:
                link.call(stream.close)

    def _topics(self) -> list[tuple[str, str]]:
        """The name and type of the colour topic and, with depth, of that and the camera's info."""
        config, camera = self._config, self._config.camera
        depth = camera.depth
        if camera.color:
            named = config.resolve(camera.color)
            color = self._checked([named, f"{named}/compressed"], [RAW, COMPRESSED])
        if camera.color is None or depth is None:
            found = self._found(color[0] if camera.color else None)
            if camera.color is None:
                color = found.color.topic, found.color.type_name
            if depth is None and found.depth:
                depth = found.depth.topic
        if depth is None or depth.lower() == "none":
            return [color]
        info = config.resolve(camera.info or info_topic(color[0]))
        return [color, self._checked([config.resolve(depth)], [RAW]), self._checked([info], [INFO])]

    def _found(self, color: str | None) -> CameraTopics:
        """The camera with that colour topic, or else the fittest. Topics are surveyed once."""
        namespace = self._config.resolve("")
        if not self.cameras:
            beside = [color.removesuffix("/compressed").rsplit("/", 2)[0]] if color else []
            self.feeds = survey(self._link, [namespace, *beside], self._config.patience)
            self.cameras = cameras_among(self.feeds, self._tf)
        if color:
            named = (
                each
                for each in self.cameras
                if each.color.topic in (color, color.removesuffix("/compressed"))
            )
            return next(named, CameraTopics(ImageTopic(color, RAW)))
        if not self.cameras:
            raise RobotError(f"No camera was found: nothing under {namespace} publishes pictures.")
        return self.cameras[0]

    def _checked(self, names: Sequence[str], types: Sequence[str]) -> tuple[str, str]:
        found = wait_for(lambda: published(self._link, names, types), self._config.patience)
        if found is None:
            self.cameras = []
            raise RobotError(f"The camera cannot be used. {why_missing(self._link, names, types)}")
        return found

    def _match(self, streams: Sequence[Subscription], since: float) -> Capture | None:
        topics = [stream.topic for stream in streams]
        colors = _fresh(streams[0], since)
        if len(streams) == 1:
            return Capture(topics, colors[0]) if colors else None
        pairs = [(color, depth) for color in colors for depth in _fresh(streams[1], since)]
        infos = streams[2].messages()
        if not pairs or not infos:
            return None
        closest = min(pairs, key=_skew)
        in_step = _skew(closest) <= self._config.camera.max_skew
        return Capture(topics, *closest, infos[0]) if in_step else None

    def _why_unmatched(self, streams: Sequence[Subscription], since: float) -> str:
        silent = [stream.why_silent() for stream in streams if not stream.messages()]
        if causes := [*silent, *_losses(streams)]:
            return " ".join(causes)
        for stream in streams[:2]:
            if not _fresh(stream, since):
                age = self._link.now() - time_of(stream.messages()[0])
                return (
                    f"The newest frame of {stream.topic} is stamped {age:,.1f} s ago. "
                    "Check use_sim_time, and that the computers' clocks agree."
                )
        skew = self._config.camera.max_skew
        return f"Colour and depth are never within camera: max_skew, {skew:g} s, of each other."


def _losses(streams: Sequence[Subscription]) -> Iterator[str]:
    if len(streams) == 1:
        return
    *images, info = streams
    worst = min(images, key=lambda stream: stream.received)
    if info.received > _INFOS_PER_FRAME * max(worst.received, 1):
        yield (
            f"{worst.received} frames of {worst.topic} came, with {info.received} of the "
            "camera's info. DDS may be losing large messages: start the camera's driver with "
            "large_frames.xml named in FASTDDS_DEFAULT_PROFILES_FILE (up to Jazzy, in "
            "FASTRTPS_DEFAULT_PROFILES_FILE), or set camera: reliable."
        )


def _fresh(stream: Subscription, since: float) -> list[Any]:
    return [message for message in stream.messages() if time_of(message) >= since]


def _skew(pair: tuple[Any, Any]) -> float:
    return abs(time_of(pair[0]) - time_of(pair[1]))
