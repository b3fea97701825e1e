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
"""A picture is held for this many seconds, so that its depth and its transforms can arrive."""
MOST_WAITING = 40
"""No more pictures than this are held, which bounds the memory if their stamps stand still."""
SAME_MOMENT = 0.06
"""The most seconds between a picture and its depth image."""
STALE = 1.0
"""A picture that is this many seconds from every transform in its chain has no pose."""
_IMAGES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
_INFO, _TF = "sensor_msgs/msg/CameraInfo", "tf2_msgs/msg/TFMessage"


def is_bag(path: Path) -> bool:
    """Whether a path is a bag's folder, or any single file."""
    return path.is_file() or (path / "metadata.yaml").exists() or bool(_files_in(path))


def frames_in(path: Path, skipped: dict[str, list[str]]) -> Iterator[Frame]:
    """Read the frames in order of time. Unusable ones are listed in `skipped`, by the cause."""
    if path.is_file() and path.suffix not in SUFFIXES:
        raise InputError(f"{path}: not a recording. Give a ROS 2 bag, or a folder of frames.")
    highlevel, types = require("rosbags.highlevel", "bags"), require("rosbags.typesys", "bags")
    bags = [path]
    if path.is_dir() and not (path / "metadata.yaml").exists():  # As when recording was cut off.
        bags = _files_in(path)[:1]
    typestore = types.get_typestore(types.Stores.LATEST)
    try:
        with highlevel.AnyReader(bags, default_typestore=typestore) as reader:
            yield from _BagReader(reader, str(path), skipped).frames()
    except (highlevel.AnyReaderError, require("rosbags.rosbag2", "bags").ReaderError) as error:
        raise InputError(f"{path}: the bag cannot be read: {error}") from None


def _files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.suffix in SUFFIXES)


@dataclass(frozen=True)
class _CameraTopics:
    """The topics of one camera, and its calibration."""

    colour: str
    depth: str
    info: Any


class _BagReader:
    """Finds the camera in an open bag, and pairs each of its pictures with depth and a pose."""

    def __init__(self, reader: Any, source: str, skipped: dict[str, list[str]]) -> None:
        self._reader, self._source, self._skipped = reader, source, skipped
        self._tree = TfTree()
        self._tf_topics = self._topics_of((_TF,))
        # A first pass learns the tree's shape, which is needed to choose the camera.
        for topic, _, message in self._messages(self._tf_topics):
            self._tree.add(message, fixed=topic.endswith("_static"))
        self._tree.forget_motion()
        self._camera = self._find_camera()

    def frames(self) -> Iterator[Frame]:
        """Go through the bag once, and give a frame for each picture that has depth and a pose."""
        camera = self._camera
        waiting: deque[tuple[float, Any]] = deque()
        depths: deque[Any] = deque(maxlen=4 * MOST_WAITING)
        topics = [camera.colour, camera.depth, *self._tf_topics]
        for topic, progress, message in self._messages(topics):
            if topic == camera.depth:
                depths.append(message)
            elif topic == camera.colour:
                waiting.append((progress, message))
                due = time_of(message) - WAIT
                while len(waiting) > MOST_WAITING or time_of(waiting[0][1]) < due:
                    yield from self._frame(*waiting.popleft(), depths)
            else:
                self._tree.add(message, fixed=topic.endswith("_static"))
        for progress, picture in waiting:
            yield from self._frame(progress, picture, depths)

    def _frame(self, progress: float, picture: Any, depths: deque[Any]) -> Iterator[Frame]:
        """Give a picture's frame, or else note why it has none."""
        time = time_of(picture)
        name = f"the frame at {time:.2f} s"
        while depths and time_of(depths[0]) < time - SAME_MOMENT:
            depths.popleft()
        depth = min(depths, key=lambda depth: abs(time_of(depth) - time), default=None)
        pose = self._pose(frame_of(picture), time)
        if depth is None or time_of(depth) > time + SAME_MOMENT:
            self._skipped["frames with no depth image"].append(name)
        elif pose is None:
            self._skipped["frames with no pose"].append(name)
        else:
            read_depth = partial(depth_of, depth, self._camera.info, None)
            yield Frame(name, pose, partial(picture_of, picture), read_depth, progress)

    def _find_camera(self) -> _CameraTopics:
        """Find the first colour topic that has depth and CameraInfo in its own frame."""
        images, infos = self._first_messages(_IMAGES), self._first_messages((_INFO,))
        depths = [topic for topic in images if is_depth(images[topic])]
        colours = [topic for topic in images if topic not in depths]
        needed = {"colour images": colours, "depth images": depths, "CameraInfo": list(infos)}
        for what, found in needed.items():
            if not found:
                topics = ", ".join(sorted(self._reader.topics)) or "none"
                raise InputError(f"{self._source}: it has no {what}. Its topics are: {topics}.")

        colours.sort(key=lambda topic: "mono" in getattr(images[topic], "encoding", ""))
        for colour, depth, info in product(colours, depths, infos.values()):
            picture = images[colour]
            if not (self._coincide(picture, info) and self._coincide(picture, images[depth])):
                continue
            if not self._tree.moving_links(frame_of(picture), WORLD):
                raise InputError(
                    f"{self._source}: the camera has no poses: tf does not lead from {WORLD} to "
                    f"{frame_of(picture)}. Record /tf and /tf_static too."
                )
            return _CameraTopics(colour, depth, info)
        frames = [f"{topic} in {frame_of(message)}" for topic, message in (images | infos).items()]
        raise InputError(
            f"{self._source}: depth is not aligned with colour. Both and their CameraInfo must be "
            f"in one frame, and it has {', '.join(frames)}. "
            "A RealSense needs align_depth.enable:=true."
        )

    def _coincide(self, first: Any, second: Any) -> bool:
        return self._tree.coincide(frame_of(first), frame_of(second))

    def _pose(self, frame: str, time: float) -> Points | None:
        pose = self._tree.pose(frame, WORLD, time)
        if pose is None:
            return None
        for link in self._tree.moving_links(frame, WORLD):
            if any(abs(stamp - time) < STALE for stamp in self._tree.stamps(link, time)):
                return pose
        return None

    def _topics_of(self, types: tuple[str, ...]) -> list[str]:
        return sorted({each.topic for each in self._reader.connections if each.msgtype in types})

    def _first_messages(self, types: tuple[str, ...]) -> dict[str, Any]:
        """The first message on each topic of some types."""
        first = {}
        for topic in self._topics_of(types):
            for _, _, message in islice(self._messages([topic]), 1):
                first[topic] = message
        return first

    def _messages(self, topics: list[str]) -> Iterator[tuple[str, float, Any]]:
        """Give each message on some topics, after its topic and the share of the bag before it."""
        reader = self._reader
        connections = [each for each in reader.connections if each.topic in topics]
        if not connections:  # The reader would take that to mean all of them.
            return
        for connection, time, raw in reader.messages(connections):
            progress = (time - reader.start_time) / max(reader.duration, 1)
            yield connection.topic, progress, reader.deserialize(raw, connection.msgtype)
