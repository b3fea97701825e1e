"""Reads a ROS 2 bag of colour, depth, CameraInfo and tf, with `rosbags` and without ROS."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice, product
from pathlib import Path
from typing import Any

from lookplangraph.errors import InputError, require
from lookplangraph.mapping.recording.keyframes import Frame
from lookplangraph.perception.depth import Points
from lookplangraph.perception.ros_images import depth_of, is_depth, picture_of
from lookplangraph.perception.tf_tree import TfTree, frame_of, time_of

SUFFIXES = (".mcap", ".db3")
WORLD = "map"
"""The frame that poses are given in. Where tf lacks it, the root of the camera's tree is used."""
WAIT = 0.5
"""Seconds for which a picture is held, so that its depth and its transforms can arrive."""
MOST_WAITING = 40
"""Pictures. It bounds the memory where their stamps stand still."""
SAME_MOMENT = 0.06
"""Seconds by which a picture and its depth image may differ."""
STALE = 1.0
"""Seconds. A picture this far from every transform in its chain has no pose."""
_IMAGES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
_INFO, _TF = "sensor_msgs/msg/CameraInfo", "tf2_msgs/msg/TFMessage"


def is_bag(path: Path) -> bool:
    """Whether a path is a bag's folder, or any single file."""
    return path.is_file() or (path / "metadata.yaml").exists() or bool(_files_in(path))


def frames_in(path: Path, skipped: dict[str, list[str]]) -> Iterator[Frame]:
    """In order of time. Frames that cannot be used are listed in `skipped`, by the cause."""
    if path.is_file() and path.suffix not in SUFFIXES:
        raise InputError(f"{path}: not a recording. Give a ROS 2 bag, or a folder of frames.")
    highlevel, types = require("rosbags.highlevel", "bags"), require("rosbags.typesys", "bags")
    is_whole = path.is_file() or (path / "metadata.yaml").exists()
    try:
        with highlevel.AnyReader(
            [path] if is_whole else _files_in(path)[:1],
            default_typestore=types.get_typestore(types.Stores.LATEST),
        ) as reader:
            yield from _Bag(reader, str(path), skipped).frames()
    except (highlevel.AnyReaderError, require("rosbags.rosbag2", "bags").ReaderError) as error:
        raise InputError(f"{path}: the bag cannot be read: {error}") from None


def _files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.suffix in SUFFIXES)


@dataclass(frozen=True)
class _Camera:
    """The topics of one camera, and its calibration."""

    colour: str
    depth: str
    info: Any


class _Bag:
    def __init__(self, reader: Any, source: str, skipped: dict[str, list[str]]) -> None:
        self._reader, self._source, self._skipped = reader, source, skipped
        self._tree = TfTree()
        self._tf = [each.topic for each in reader.connections if each.msgtype == _TF]
        for topic, _, message in self._messages(self._tf):
            self._tree.add(message, fixed=topic.endswith("_static"))
        self._tree.forget_motion()
        self._camera = self._find_camera()

    def frames(self) -> Iterator[Frame]:
        camera = self._camera
        pictures: deque[tuple[float, Any]] = deque()
        depths: deque[Any] = deque(maxlen=4 * MOST_WAITING)
        for topic, progress, message in self._messages([camera.colour, camera.depth, *self._tf]):
            if topic == camera.depth:
                depths.append(message)
            elif topic != camera.colour:
                self._tree.add(message, fixed=topic.endswith("_static"))
            else:
                pictures.append((progress, message))
                while len(pictures) > MOST_WAITING or time_of(pictures[0][1]) + WAIT < time_of(
                    message
                ):
                    yield from self._frame(*pictures.popleft(), depths)
        for waiting in pictures:
            yield from self._frame(*waiting, depths)

    def _frame(self, progress: float, picture: Any, depths: deque[Any]) -> Iterator[Frame]:
        time = time_of(picture)
        name = f"the frame at {time:.2f} s"
        while depths and time_of(depths[0]) < time - SAME_MOMENT:
            depths.popleft()
        depth = min(depths, key=lambda depth: abs(time_of(depth) - time), default=None)
        if depth is None or time_of(depth) > time + SAME_MOMENT:
            self._skipped["frames with no depth image"].append(name)
        elif (pose := self._pose(frame_of(picture), time)) is None:
            self._skipped["frames with no pose"].append(name)
        else:
            read_depth = partial(depth_of, depth, self._camera.info, None)
            yield Frame(name, pose, partial(picture_of, picture), read_depth, progress)

    def _find_camera(self) -> _Camera:
        """The first colour topic that has depth and CameraInfo in its own frame."""
        images, infos = self._first_messages(_IMAGES), self._first_messages((_INFO,))
        depths = {topic: image for topic, image in images.items() if is_depth(image)}
        colours = {topic: image for topic, image in images.items() if topic not in depths}
        for what, found in (
            ("colour images", colours),
            ("depth images", depths),
            ("CameraInfo", infos),
        ):
            if not found:
                topics = ", ".join(sorted(self._reader.topics)) or "none"
                raise InputError(f"{self._source}: it has no {what}. Its topics are: {topics}.")
        by_colour = sorted(
            colours, key=lambda topic: "mono" in getattr(colours[topic], "encoding", "")
        )
        for colour, depth in product(by_colour, depths):
            lens = next((i for i in infos.values() if self._coincide(i, colours[colour])), None)
            if lens is None or not self._coincide(colours[colour], depths[depth]):
                continue
            if not self._tree.moving_links(frame_of(colours[colour]), WORLD):
                raise InputError(
                    f"{self._source}: the camera has no poses: tf does not lead from {WORLD} to "
                    f"{frame_of(colours[colour])}. Record /tf and /tf_static too."
                )
            return _Camera(colour, depth, lens)
        frames = ", ".join(f"{t} in {frame_of(m)}" for t, m in (images | infos).items())
        raise InputError(
            f"{self._source}: depth is not aligned with colour. Both and their CameraInfo must be "
            f"in one frame, and it has {frames}. A RealSense needs align_depth.enable:=true."
        )

    def _coincide(self, first: Any, second: Any) -> bool:
        return self._tree.coincide(frame_of(first), frame_of(second))

    def _pose(self, frame: str, time: float) -> Points | None:
        pose = self._tree.pose(frame, WORLD, time)
        if pose is None:
            return None
        links = self._tree.moving_links(frame, WORLD)
        gaps = (abs(stamp - time) for link in links for stamp in self._tree.stamps(link, time))
        return pose if min(gaps) < STALE else None

    def _first_messages(self, kinds: tuple[str, ...]) -> dict[str, Any]:
        topics = sorted({each.topic for each in self._reader.connections if each.msgtype in kinds})
        return {t: message for t in topics for _, _, message in islice(self._messages([t]), 1)}

    def _messages(self, topics: list[str]) -> Iterator[tuple[str, float, Any]]:
        """Each with its topic, and the share of the bag that lies before it."""
        reader = self._reader
        connections = [each for each in reader.connections if each.topic in topics]
        for connection, time, raw in reader.messages(connections) if connections else ():
            progress = (time - reader.start_time) / max(reader.duration, 1)
            yield connection.topic, progress, reader.deserialize(raw, connection.msgtype)
