"""Depth images, and the geometry of the pinhole camera that takes them.

A camera's *optical frame* has x to the right, y down and z ahead, in metres.
"""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, InitVar, dataclass, replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from lookplangraph.errors import InputError
from lookplangraph.space import Pose, as_pose, finite_numbers

Mask = NDArray[np.bool_]
Points = NDArray[Any]
Many = TypeVar("Many", Points, Sequence[Any])
Intrinsics = tuple[float, float, float, float]
"""The focal lengths and the principal point, `fx, fy, cx, cy`, in pixels."""

UPRIGHT = np.array([0.0, -1.0, 0.0])
"""The direction that is up in the optical frame of a level camera."""
QUARTER_TURN = np.array([[0, -1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
"""The transform to a camera's optical frame from that of its picture turned anticlockwise."""
NEAREST, FARTHEST = 0.03, 30.0
"""The range of an indoor camera, in metres. A median reading outside it has the wrong unit."""
STRAIGHT_DOWN = 0.25
"""If less than this of the up vector lies in a picture's plane, the picture has no right way up."""
SAME_SHAPE = 0.02
"""How far the aspect ratios of a picture and its depth image may differ."""


@dataclass(frozen=True, eq=False)
class Depth:
    """A depth image, aligned with a colour picture. Give `intrinsics` or `field_of_view`."""

    metres: NDArray[Any]
    """Rows of distances along the camera's axis. Zero or NaN is no reading."""
    field_of_view: float | None = None
    """Degrees, from the top of the picture to its bottom."""
    pitch: float | None = None
    """Degrees by which the camera looks down. With no pose either, the scene shows what is up."""
    _: KW_ONLY
    roll: float = 0.0
    """Degrees by which the camera is turned clockwise, seen from behind. It goes with `pitch`."""
    intrinsics: Intrinsics | None = None
    """`fx, fy, cx, cy` or the 3x3 camera matrix, in the pixels of this image or of the picture."""
    camera_pose: Pose | None = None
    """The 4x4 transform from the optical frame (x right, y down, z ahead) to the map (z up)."""
    scale: InitVar[float | None] = None
    """Metres in one unit of the readings: 0.001 for millimetres. Integers need it."""

    def __post_init__(self, scale: float | None) -> None:
        object.__setattr__(self, "metres", _in_metres(np.asarray(self.metres), scale))
        if self.intrinsics is not None:
            object.__setattr__(self, "intrinsics", _as_intrinsics(self.intrinsics))
        elif self.field_of_view is None:
            raise InputError("A depth image needs the camera's intrinsics or its field of view.")
        if self.field_of_view is not None and not 5 <= self.field_of_view < 180:
            raise InputError(f"A field of view is in degrees, not {self.field_of_view}.")
        if self.pitch is not None and not -90 <= self.pitch <= 90:
            raise InputError(f"A pitch is -90 to 90 degrees, not {self.pitch}.")
        if not -360 <= self.roll <= 360:
            raise InputError(f"A roll is in degrees, not {self.roll}.")
        if self.camera_pose is not None:
            object.__setattr__(self, "camera_pose", as_pose(self.camera_pose))

    @property
    def size(self) -> tuple[int, int]:
        """The width and height of the depth image, in pixels."""
        return self.metres.shape[1], self.metres.shape[0]

    @property
    def lens(self) -> Intrinsics:
        """The intrinsics as they were given, or else as the field of view implies them."""
        if self.intrinsics is not None:
            return self.intrinsics
        assert self.field_of_view is not None
        width, height = self.size
        focal = height / 2 / math.tan(math.radians(self.field_of_view) / 2)
        return focal, focal, (width - 1) / 2, (height - 1) / 2

    @property
    def focal_length(self) -> float:
        """The vertical focal length, in pixels."""
        return self.lens[1]

    @property
    def up(self) -> Points | None:
        """The unit vector that points up, in the optical frame, if a pose or a pitch was given."""
        if self.camera_pose is not None:
            return np.array(self.camera_pose[2][:3])
        if self.pitch is None and not self.roll:
            return None
        pitch, roll = math.radians(self.pitch or 0), math.radians(self.roll)
        level = math.cos(pitch)
        return -np.array([level * math.sin(roll), level * math.cos(roll), math.sin(pitch)])

    def aligned_with(self, size: tuple[int, int]) -> "Depth":
        """Check that a picture of this size fits, and give a copy with intrinsics in depth pixels.

        The intrinsics may have been given for either image. The principal point lies near the
        middle of the one that was meant.
        """
        width, height = self.size
        if abs(size[0] / size[1] - width / height) > SAME_SHAPE:
            raise InputError(
                f"A depth image of {width}x{height} cannot be aligned with a picture of "
                f"{size[0]}x{size[1]}."
            )
        _, _, cx, cy = self.lens
        meant = min(self.size, size, key=lambda each: math.dist(each, (2 * cx, 2 * cy)))
        if not (0 < cx < meant[0] and 0 < cy < meant[1]):
            raise InputError(
                f"The principal point ({cx:g}, {cy:g}) is outside the {meant[0]}x{meant[1]} "
                "picture. Intrinsics are fx, fy, cx, cy, in pixels."
            )
        if meant == self.size:
            return self
        return replace(self, intrinsics=resized_lens(self.lens, meant, self.size))

    def rays(self) -> Points:
        """For each pixel, the point of the optical frame that it shows at a depth of one metre."""
        return pixel_rays(self.lens, self.size)

    def points(self) -> Points:
        """For each pixel, the metres to the right of the camera, ahead of it and above it."""
        up = UPRIGHT if self.up is None else self.up
        return levelled(self.rays() * self.metres[..., None], up)


def pixel_rays(lens: Intrinsics, size: tuple[int, int], step: int = 1) -> Points:
    """Back-project every `step`-th pixel of an image to a depth of one metre."""
    width, height = size
    rows, columns = np.indices((height, width), np.float32)[:, ::step, ::step]
    fx, fy, cx, cy = lens
    return np.stack([(columns - cx) / fx, (rows - cy) / fy, np.ones_like(rows)], axis=-1)


def resized_lens(lens: Intrinsics, old: tuple[int, int], new: tuple[int, int]) -> Intrinsics:
    """The intrinsics of an image after it has been resized from one width and height to another."""
    fx, fy, cx, cy = lens
    across, down = new[0] / old[0], new[1] / old[1]
    return fx * across, fy * down, (cx + 0.5) * across - 0.5, (cy + 0.5) * down - 0.5


def turned_lens(lens: Intrinsics, width: int) -> Intrinsics:
    """The intrinsics of an image of this width after a quarter turn anticlockwise."""
    fx, fy, cx, cy = lens
    return fy, fx, cy, width - 1 - cx


def levelled(points: Points, up: Points) -> Points:
    """Convert points of the optical frame to metres right of the camera, ahead and above."""
    right = np.cross((0, 0, 1), up)
    length = np.linalg.norm(right)
    right = right / length if length > 1e-3 else np.array([1, 0, 0])  # It looks straight down.
    return np.asarray(points @ np.stack([right, np.cross(up, right), up], axis=1), np.float32)


def thinned(items: Many, count: int) -> Many:
    """Keep at most so many of some points or frames, evenly spread."""
    return items[:: 1 + len(items) // count]


def blocks(grid: Points, step: int) -> Points:
    """Cut a grid into squares of `step` cells a side, with each square's cells along axis 2."""
    rows, columns = grid.shape[0] // step, grid.shape[1] // step
    squares = grid[: rows * step, : columns * step].reshape(rows, step, columns, step, -1)
    return squares.swapaxes(1, 2).reshape(rows, columns, step * step, *grid.shape[2:])


def quarter_turns(up: Points | None) -> int:
    """How many anticlockwise quarter turns set a picture upright, given `up` in its own frame."""
    if up is None or math.hypot(up[0], up[1]) < STRAIGHT_DOWN:
        return 0
    return round(math.atan2(up[0], -up[1]) / (math.pi / 2)) % 4


def _in_metres(readings: NDArray[Any], scale: float | None) -> NDArray[np.float32]:
    """Check a camera's readings, and convert them to metres, with NaN where there is none."""
    if readings.ndim != 2 or min(readings.shape) < 16:
        raise InputError(f"A depth image has at least 16 rows and columns, not {readings.shape}.")
    is_integer = readings.dtype.kind in "iu"
    if readings.dtype.kind != "f" and not (is_integer and scale is not None):
        raise InputError(
            f"A depth image holds metres as floats, not {readings.dtype}. "
            "For whole millimetres, give scale=0.001."
        )
    if scale is not None and not 0 < scale < math.inf:
        raise InputError(f"A depth scale is the metres in one unit, such as 0.001, not {scale}.")
    read = np.isfinite(readings) & (readings > 0)
    if is_integer:
        # Some cameras mark a hole with the largest number that they can write.
        read &= readings < np.iinfo(readings.dtype).max
    metres = np.where(read, readings * np.float32(scale or 1), np.nan).astype(np.float32)
    typical = float(np.median(metres[read])) if read.any() else 1.0
    if typical > FARTHEST:
        raise InputError(
            f"The depth image puts the scene {typical:,.0f} metres away. "
            "If it holds millimetres, give a scale of 0.001."
        )
    if typical < NEAREST:
        raise InputError(
            f"The depth image puts the scene {1000 * typical:.2g} millimetres away. "
            "If it holds metres, give a scale of 1."
        )
    return metres


def _as_intrinsics(given: Any) -> Intrinsics:
    rule = "Intrinsics are fx, fy, cx, cy in pixels, or the 3x3 camera matrix"
    entries = np.asarray(given, object).ravel()
    four = entries[[0, 4, 2, 5]].tolist() if len(entries) == 9 else given
    fx, fy, cx, cy = finite_numbers(four, (4,), rule).tolist()
    if min(fx, fy) < 1:
        raise InputError(f"{rule}; a focal length cannot be {min(fx, fy):g} pixels.")
    return fx, fy, cx, cy
