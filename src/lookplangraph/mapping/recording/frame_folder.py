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
_COLOUR = re.compile(r"frame-(\d+)\.color\.\w+", re.IGNORECASE)


def frames_in(folder: Path, skipped: dict[str, list[str]]) -> Iterator[Frame]:
    """Read the frames in order of number. Unusable ones are listed in `skipped`, by the cause."""
    colour_files = _colour_files(folder)
    if not colour_files:
        raise InputError(f"{folder}: not a recording. Give a ROS 2 bag, or a folder of {LAYOUT}.")
    lens = _intrinsics(folder / INTRINSICS)
    for index, colour in enumerate(colour_files):
        name = colour.name.partition(".")[0]
        depth = folder / f"{name}.depth.png"
        pose = _pose(folder / f"{name}.pose.txt")
        if pose is None:
            skipped["frames with no pose"].append(name)
        elif not depth.exists():
            skipped["frames with no depth image"].append(name)
        else:
            read_picture = partial(load_image, colour)
            read_depth = partial(_depth, depth, colour, lens)
            yield Frame(name, pose, read_picture, read_depth, index / len(colour_files))


def _colour_files(folder: Path) -> list[Path]:
    numbers = {}
    for path in folder.iterdir():
        match = _COLOUR.fullmatch(path.name)
        if match and path.suffix.lower() in SUFFIXES:
            numbers[path] = int(match[1])
    return sorted(numbers, key=lambda path: numbers[path])


def _depth(path: Path, colour: Path, lens: Intrinsics) -> Depth:
    """Read a depth image. The intrinsics may be for the colour file, before it is scaled down."""
    with opened(colour) as picture:
        size = picture.size
    return load_depth(path, lens).aligned_with(size)


def _intrinsics(path: Path) -> Intrinsics:
    numbers = _numbers(path)
    if len(numbers) not in (9, 16) or not np.isfinite(numbers).all():
        raise InputError(f"{path}: should be the 3x3 camera matrix: fx 0 cx, 0 fy cy, 0 0 1.")
    matrix = numbers.reshape(round(len(numbers) ** 0.5), -1)
    return matrix[0, 0], matrix[1, 1], matrix[0, 2], matrix[1, 2]


def _pose(path: Path) -> Points | None:
    """Read a pose. There is none if the file is missing, or has the zeros or NaN of a lost one."""
    if not path.exists():
        return None
    numbers = _numbers(path)
    if not numbers.any() or not np.isfinite(numbers).all():
        return None
    if len(numbers) == 12:  # The last row, which is always the same, was left out.
        numbers = np.append(numbers, (0, 0, 0, 1))
    try:
        return np.array(as_pose(numbers.reshape(4, 4) if len(numbers) == 16 else numbers.tolist()))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _numbers(path: Path) -> Points:
    """Read the numbers in a text file, whatever its separators, brackets and comments."""
    words = re.findall(r"[^\s,;\[\]]+", re.sub(r"#.*", "", read_text(path)))
    try:
        return np.array(words, float)
    except ValueError:
        raise InputError(f"{path}: should hold a matrix of numbers, and nothing else.") from None
