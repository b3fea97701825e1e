"""Reads a folder of posed frames: `frame-N.color.jpg`, `frame-N.depth.png`, `frame-N.pose.txt`."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from lookplangraph.errors import InputError
from lookplangraph.formats.documents import read_text
from lookplangraph.mapping.recording.keyframes import Frame
from lookplangraph.perception.depth import Depth, Intrinsics, Points
from lookplangraph.perception.images import SUFFIXES, load_depth, load_image, opened
from lookplangraph.space import as_pose

INTRINSICS = "camera-intrinsics.txt"
LAYOUT = f"frame-N.color.jpg, frame-N.depth.png, frame-N.pose.txt and {INTRINSICS}"
_COLOUR = re.compile(r"(frame-(\d+))\.color\.\w+", re.IGNORECASE)


def frames_in(folder: Path, skipped: dict[str, list[str]]) -> Iterator[Frame]:
    """In order of number. Frames that cannot be used are listed in `skipped`, by the cause."""
    matches = (_COLOUR.fullmatch(path.name) for path in folder.iterdir())
    colours = [m for m in matches if m and Path(m[0]).suffix.lower() in SUFFIXES]
    if not colours:
        raise InputError(f"{folder}: not a recording. Give a ROS 2 bag, or a folder of {LAYOUT}.")
    lens = _intrinsics(folder / INTRINSICS)
    for index, match in enumerate(sorted(colours, key=lambda match: int(match[2]))):
        name = match[1]
        colour, depth = folder / match[0], folder / f"{name}.depth.png"
        pose = _pose(folder / f"{name}.pose.txt")
        if pose is None:
            skipped["frames with no pose"].append(name)
        elif not depth.exists():
            skipped["frames with no depth image"].append(name)
        else:
            picture = partial(load_image, colour)
            yield Frame(
                name, pose, picture, partial(_depth, depth, colour, lens), index / len(colours)
            )


def _depth(path: Path, colour: Path, lens: Intrinsics) -> Depth:
    """The intrinsics may be in the pixels of a picture that is larger than is read."""
    with opened(colour) as picture:
        size = picture.size
    try:
        return load_depth(path, lens).aligned_with(size)
    except InputError as error:
        raise InputError(str(error) if str(path) in str(error) else f"{path}: {error}") from None


def _intrinsics(path: Path) -> Intrinsics:
    numbers = _numbers(path)
    if len(numbers) not in (9, 16) or not np.isfinite(numbers).all():
        raise InputError(f"{path}: should be the 3x3 camera matrix: fx 0 cx, 0 fy cy, 0 0 1.")
    matrix = numbers.reshape(round(len(numbers) ** 0.5), -1)
    return matrix[0, 0], matrix[1, 1], matrix[0, 2], matrix[1, 2]


def _pose(path: Path) -> Points | None:
    """None where the file is missing, or where the tracker wrote that it was lost."""
    numbers = _numbers(path) if path.exists() else np.zeros(0)
    if not numbers.any() or not np.isfinite(numbers).all():
        return None
    if len(numbers) == 12:
        numbers = np.append(numbers, (0, 0, 0, 1))
    try:
        return np.array(as_pose(numbers.reshape(4, 4) if len(numbers) == 16 else numbers.tolist()))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _numbers(path: Path) -> Points:
    words = re.findall(r"[^\s,;\[\]]+", re.sub(r"#.*", "", read_text(path)))
    try:
        return np.array(words, float)
    except ValueError:
        raise InputError(f"{path}: should hold a matrix of numbers, and nothing else.") from None
