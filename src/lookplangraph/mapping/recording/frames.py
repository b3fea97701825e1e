"""A frame as a recording holds it, and as it is kept once it has been chosen."""

import io
import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from lookplangraph.perception.depth import Depth, Intrinsics, Points
from lookplangraph.space import as_pose

DEPTH_SIDE = 280
"""A keyframe keeps at most this many readings along its longer side."""
RANGE = 6.0
"""Metres. Readings from farther away are too noisy to map by."""
_QUARTER_TURN = np.array([[0, -1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
"""From the optical frame of a picture that has been turned anticlockwise, to the camera's."""


@dataclass(frozen=True, eq=False)
class Frame:
    """One moment of a recording. Its pixels are decoded only if they are asked for."""

    name: str
    pose: Points
    """The 4x4 transform from the optical frame to the recording's world."""
    picture: Callable[[], Image.Image]
    depth: Callable[[], Depth]
    progress: float
    """The share of the recording that lies before it."""


@dataclass(frozen=True, eq=False)
class Keyframe:
    """A frame that shows something new, packed small."""

    name: str
    pose: Points
    jpeg: bytes
    size: tuple[int, int]
    """The picture's width and height."""
    metres: Points
    """The depth image, with NaN for no reading."""
    lens: Intrinsics
    """In the pixels of the depth image."""
    sharpness: float

    @staticmethod
    def of(frame: Frame, picture: Image.Image, depth: Depth, sharpness: float) -> "Keyframe":
        """Pack a frame whose depth is aligned with its picture."""
        step = math.ceil(max(depth.size) / DEPTH_SIDE)
        # Small holes take a neighbour's reading. Averaging would blur the edges of things.
        metres = depth.metres[::step, ::step].copy()
        for offset in range(1, step):
            other = depth.metres[offset::step, offset::step]
            part = metres[: other.shape[0], : other.shape[1]]
            np.copyto(part, other, where=np.isnan(part))
        fx, fy, cx, cy = (value / step for value in depth.lens)
        small = metres.astype(np.float16)
        packed = _packed(picture)
        return Keyframe(
            frame.name, frame.pose, packed, picture.size, small, (fx, fy, cx, cy), sharpness
        )

    def picture(self) -> Image.Image:
        return Image.open(io.BytesIO(self.jpeg)).convert("RGB")

    def depth(self) -> Depth:
        """The depth image with the camera's pose, as a robot's look gives it."""
        return Depth(self.metres, intrinsics=self.lens, camera_pose=as_pose(self.pose))

    @property
    def position(self) -> Points:
        return self.pose[:3, 3]

    @property
    def scale(self) -> float:
        """The pixels of the picture to one of the depth image."""
        return float(self.size[0] / self.metres.shape[1])

    def rays(self, step: int = 1) -> Points:
        """For every so many readings, the way that it lies in the world, for a metre of depth."""
        rows, columns = np.indices(self.metres.shape, np.float32)[:, ::step, ::step]
        fx, fy, cx, cy = self.lens
        optical = np.stack([(columns - cx) / fx, (rows - cy) / fy, np.ones_like(rows)], axis=-1)
        return np.asarray(optical @ self.pose[:3, :3].T)

    def points(self, step: int = 1) -> Points:
        """For every so many readings, its point in the world. NaN is a hole, or is too far."""
        metres = self.metres[::step, ::step].astype(np.float32)
        metres[metres > RANGE] = np.nan
        return np.asarray(self.rays(step) * metres[..., None] + self.position)

    def surface(self, step: int) -> tuple[Points, Points]:
        """A row for each point that has a normal, and the normals, which face the camera."""
        points = self.points(step)
        across, down = points[1:-1, 2:] - points[1:-1, :-2], points[2:, 1:-1] - points[:-2, 1:-1]
        normals, points = np.cross(down, across), points[1:-1, 1:-1]
        lengths = np.linalg.norm(normals, axis=-1)
        read = (lengths > 0) & np.isfinite(points[..., 0])
        return points[read], normals[read] / lengths[read, None]

    def project(self, points: Points) -> tuple[Points, Points, Points]:
        """For points of the world: their pixels in the depth image, depths, and the readings there.

        Pixels are columns and rows. A point that is out of the picture has NaN for its depth.
        """
        optical = (points - self.position) @ self.pose[:3, :3]
        ahead = np.maximum(optical[:, 2], 1e-3)
        pixels = optical[:, :2] / ahead[:, None] * self.lens[:2] + self.lens[2:]
        limits = np.array(self.metres.shape[::-1]) - 1
        within = pixels.clip(0, limits).round().astype(int)
        is_shown = (np.abs(pixels - within) <= 0.5).all(axis=1) & (optical[:, 2] > 0.05)
        readings = self.metres[within[:, 1], within[:, 0]].astype(np.float32)
        return pixels, np.where(is_shown, ahead, np.nan), readings

    def turned(self) -> "Keyframe":
        """With its picture turned a quarter anticlockwise."""
        fx, fy, cx, cy = self.lens
        return replace(
            self,
            pose=self.pose @ _QUARTER_TURN,
            jpeg=_packed(self.picture().rotate(90, expand=True)),
            size=self.size[::-1],
            metres=np.rot90(self.metres),
            lens=(fy, fx, cy, self.metres.shape[1] - 1 - cx),
        )


def _packed(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=92)
    return file.getvalue()
