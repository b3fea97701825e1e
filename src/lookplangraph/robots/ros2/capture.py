"""Takes one colour frame with its depth, both from after the moment of asking."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from lookplangraph.environments.base import Pictures
from lookplangraph.errors import InputError
from lookplangraph.perception.ros_images import depth_of, picture_of
from lookplangraph.robots.base import RobotError
from lookplangraph.robots.ros2.config import CAMERA_TOPICS, Config
from lookplangraph.robots.ros2.link import Link, ros, seconds_of, wait_for
from lookplangraph.robots.ros2.topics import Stream, published, why_missing
from lookplangraph.robots.ros2.transforms import Transform

RAW, COMPRESSED = "sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage"
INFO = "sensor_msgs/msg/CameraInfo"
_KEPT_FRAMES = 15
"""Half a second's worth, for a depth stream that arrives later than its colour."""
_DISCOVERY_LAG = 3.0
"""The seconds for which the first look, having found colour, waits to hear of a depth topic."""
_INFOS_PER_FRAME = 3
"""A driver sends one small `CameraInfo` with each frame, so this many mean that frames are lost."""


@dataclass(frozen=True)
class Shot:
    """The messages of one moment, and their topics in the same order."""

    topics: Sequence[str]
    color: Any
    depth: Any = None
    info: Any = None

    def pictures(self, camera_pose: Transform | None) -> Pictures:
        topic = self.topics[0]
        try:
            picture = picture_of(self.color)
            if self.depth is None:
                return Pictures([picture])
            topic = self.topics[1]
            return Pictures([picture], [depth_of(self.depth, self.info, camera_pose)])
        except InputError as error:
            raise RobotError(f"{topic} cannot be used. {error}") from None


class Camera:
    """It subscribes only during a look, since a stream of images costs a processor core."""

    def __init__(self, link: Link, config: Config) -> None:
        self._link, self._config = link, config
        self._depth_lag = _DISCOVERY_LAG

    def shoot(self, stopping: threading.Event) -> Shot | None:
        """Nothing if it was told to stop."""
        patience = self._config.patience
        since = self._link.running_clock(patience)
        with self._listening() as streams:
            wait_for(lambda: stopping.is_set() or self._match(streams, since), patience)
            shot = self._match(streams, since)
            if shot or stopping.is_set():
                return shot
            cause = self._why_unmatched(streams, since)
        raise RobotError(f"The camera gave no picture in {patience:g} s. {cause}")

    @contextmanager
    def _listening(self) -> Iterator[list[Stream]]:
        link, qos = self._link, ros("rclpy.qos")
        reliable = self._config.camera.reliable
        profile = qos.QoSProfile(depth=2) if reliable else qos.qos_profile_sensor_data
        streams = [link.call(Stream, link, *each, profile, _KEPT_FRAMES) for each in self._topics()]
        try:
            yield streams
        finally:
            for stream in streams:
                link.call(stream.close)

    def _topics(self) -> list[tuple[str, str]]:
        """The name and type of the colour topic and, with depth, of that and the camera's info."""
        link, config, camera = self._link, self._config, self._config.camera
        usual = {config.resolve(color): depth for color, depth in CAMERA_TOPICS.items()}
        names = [config.resolve(camera.color)] if camera.color else list(usual)
        variants = [variant for name in names for variant in (name, f"{name}/compressed")]
        color = wait_for(lambda: published(link, variants, [RAW, COMPRESSED]), config.patience)
        if color is None:
            cause = why_missing(link, names, [RAW, COMPRESSED])
            raise RobotError(f"No camera was found. {cause} Set camera: color.")
        image_topic = color[0].removesuffix("/compressed")
        depth = camera.depth
        partner = usual.get(image_topic)
        if depth is None and partner:
            sought = link, [config.resolve(partner)], [RAW]
            is_there = wait_for(lambda: published(*sought), self._depth_lag)
            self._depth_lag = 0.0
            depth = partner if is_there else None
        if depth is None or depth.lower() == "none":
            return [color]
        info = camera.info or f"{image_topic.rpartition('/')[0]}/camera_info"
        return [color, self._checked(depth, RAW), self._checked(info, INFO)]

    def _checked(self, name: str, type_name: str) -> tuple[str, str]:
        sought = self._link, [self._config.resolve(name)], [type_name]
        found = wait_for(lambda: published(*sought), self._config.patience)
        if found is None:
            raise RobotError(f"The camera cannot be used. {why_missing(*sought)}")
        return found

    def _match(self, streams: Sequence[Stream], since: float) -> Shot | None:
        topics = [stream.topic for stream in streams]
        colors = _fresh(streams[0], since)
        if len(streams) == 1:
            return Shot(topics, colors[0]) if colors else None
        pairs = [(color, depth) for color in colors for depth in _fresh(streams[1], since)]
        infos = streams[2].messages()
        if not pairs or not infos:
            return None
        closest = min(pairs, key=_skew)
        in_step = _skew(closest) <= self._config.camera.max_skew
        return Shot(topics, *closest, infos[0]) if in_step else None

    def _why_unmatched(self, streams: Sequence[Stream], since: float) -> str:
        silent = [stream.why_silent() for stream in streams if not stream.messages()]
        if causes := [*silent, *_losses(streams)]:
            return " ".join(causes)
        for stream in streams[:2]:
            if not _fresh(stream, since):
                age = self._link.now() - _moment(stream.messages()[0])
                return (
                    f"The newest frame of {stream.topic} is stamped {age:,.1f} s ago. "
                    "Check use_sim_time, and that the computers' clocks agree."
                )
        skew = self._config.camera.max_skew
        return f"Colour and depth are never within camera: max_skew, {skew:g} s, of each other."


def _losses(streams: Sequence[Stream]) -> Iterator[str]:
    if len(streams) == 1:
        return
    *images, info = streams
    worst = min(images, key=lambda stream: stream.received)
    if info.received > _INFOS_PER_FRAME * max(worst.received, 1):
        yield (
            f"{worst.received} frames of {worst.topic} came, with {info.received} of the "
            "camera's info. DDS may be losing large messages: start the camera's driver with "
            "large_frames.xml, or set camera: reliable."
        )


def _fresh(stream: Stream, since: float) -> list[Any]:
    return [message for message in stream.messages() if _moment(message) >= since]


def _moment(message: Any) -> float:
    return seconds_of(message.header.stamp)


def _skew(pair: tuple[Any, Any]) -> float:
    return abs(_moment(pair[0]) - _moment(pair[1]))
