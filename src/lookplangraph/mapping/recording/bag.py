"""Reads a ROS 2 bag of colour, depth, CameraInfo and tf, with `rosbags` and without ROS."""

from bisect import bisect
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice, product, takewhile
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from lookplangraph.errors import InputError, require
from lookplangraph.mapping.recording.frames import Frame
from lookplangraph.perception.depth import Points
from lookplangraph.perception.ros_images import depth_of, is_depth, picture_of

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
HISTORY = 1000
"""How many transforms are kept of each link."""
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


def _time(message: Any) -> float:
    return float(message.header.stamp.sec + message.header.stamp.nanosec / 1e9)


def _frame_id(message: Any) -> str:
    return str(message.header.frame_id).lstrip("/")


class _Transforms:
    """The recent past of a tf tree."""

    def __init__(self) -> None:
        self.parents: dict[str, str] = {}
        self._fixed: dict[str, Any] = {}
        self._moving: dict[str, deque[Any]] = defaultdict(lambda: deque(maxlen=HISTORY))

    def learn_shape(self, message: Any, *, fixed: bool) -> None:
        for link in message.transforms:
            child = link.child_frame_id.lstrip("/")
            self.parents[child] = _frame_id(link)
            if fixed:
                self._fixed[child] = link

    def add(self, message: Any) -> None:
        for link in message.transforms:
            self._moving[link.child_frame_id.lstrip("/")].append(link)

    def chain(self, frame: str) -> list[str]:
        """A frame and its ancestors, short of the world."""
        links: list[str] = []
        while frame in self.parents and frame != WORLD and frame not in links:
            links.append(frame)
            frame = self.parents[frame]
        return links

    def moves(self, frame: str) -> bool:
        return any(link not in self._fixed for link in self.chain(frame))

    def offset(self, frame: str) -> Points:
        """Where a frame is on the rigid body that it is fixed to."""
        pose = np.eye(4)
        for link in takewhile(self._fixed.__contains__, self.chain(frame)):
            pose = _between(self._fixed[link], self._fixed[link], 0) @ pose
        return pose

    def pose(self, frame: str, time: float) -> Points | None:
        """From a frame to the world, interpolated."""
        pose, gaps = np.eye(4), []
        for link in self.chain(frame):
            known = [self._fixed[link]] if link in self._fixed else self._moving[link]
            if not known:
                return None
            index = bisect(known, time, key=_time)
            before, after = known[max(index - 1, 0)], known[min(index, len(known) - 1)]
            pose = _between(before, after, time) @ pose
            if link not in self._fixed:
                gaps.append(min(abs(time - _time(before)), abs(time - _time(after))))
        return pose if min(gaps) < STALE else None


def _between(before: Any, after: Any, time: float) -> Points:
    span = _time(after) - _time(before)
    share = min(max((time - _time(before)) / span, 0), 1) if span > 0 else 0
    ends = [link.transform for link in (before, after)]
    turns = Rotation.from_quat(
        [(t.rotation.x, t.rotation.y, t.rotation.z, t.rotation.w) for t in ends]
    )
    start, stop = np.array([(t.translation.x, t.translation.y, t.translation.z) for t in ends])
    pose = np.eye(4)
    pose[:3, :3] = Slerp([0, 1], turns)(share).as_matrix()
    pose[:3, 3] = start + share * (stop - start)
    return pose


@dataclass(frozen=True)
class _Camera:
    """The topics of one camera, and its calibration."""

    colour: str
    depth: str
    info: Any


class _Bag:
    def __init__(self, reader: Any, source: str, skipped: dict[str, list[str]]) -> None:
        self._reader, self._source, self._skipped = reader, source, skipped
        self._transforms = _Transforms()
        self._tf = [each.topic for each in reader.connections if each.msgtype == _TF]
        for topic, _, message in self._messages(self._tf):
            self._transforms.learn_shape(message, fixed=topic.endswith("_static"))
        self._camera = self._find_camera()

    def frames(self) -> Iterator[Frame]:
        camera = self._camera
        pictures: deque[tuple[float, Any]] = deque()
        depths: deque[Any] = deque(maxlen=4 * MOST_WAITING)
        for topic, progress, message in self._messages([camera.colour, camera.depth, *self._tf]):
            if topic == camera.depth:
                depths.append(message)
            elif topic != camera.colour:
                self._transforms.add(message)
            else:
                pictures.append((progress, message))
                while len(pictures) > MOST_WAITING or _time(pictures[0][1]) + WAIT < _time(message):
                    yield from self._frame(*pictures.popleft(), depths)
        for waiting in pictures:
            yield from self._frame(*waiting, depths)

    def _frame(self, progress: float, picture: Any, depths: deque[Any]) -> Iterator[Frame]:
        time = _time(picture)
        name = f"the frame at {time:.2f} s"
        while depths and _time(depths[0]) < time - SAME_MOMENT:
            depths.popleft()
        depth = min(depths, key=lambda depth: abs(_time(depth) - time), default=None)
        if depth is None or _time(depth) > time + SAME_MOMENT:
            self._skipped["frames with no depth image"].append(name)
        elif (pose := self._transforms.pose(_frame_id(picture), time)) is None:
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
            if not self._transforms.moves(_frame_id(colours[colour])):
                raise InputError(
                    f"{self._source}: the camera has no poses: tf does not lead from {WORLD} to "
                    f"{_frame_id(colours[colour])}. Record /tf and /tf_static too."
                )
            return _Camera(colour, depth, lens)
        frames = ", ".join(f"{t} in {_frame_id(m)}" for t, m in (images | infos).items())
        raise InputError(
            f"{self._source}: depth is not aligned with colour. Both and their CameraInfo must be "
            f"in one frame, and it has {frames}. A RealSense needs align_depth.enable:=true."
        )

    def _coincide(self, first: Any, second: Any) -> bool:
        """Some drivers give one optical frame two names."""
        frames = _frame_id(first), _frame_id(second)
        if frames[0] == frames[1]:
            return True
        offset = self._transforms.offset
        known = all(frame in self._transforms.parents for frame in frames)
        return known and np.allclose(offset(frames[0]), offset(frames[1]), atol=1e-3)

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
