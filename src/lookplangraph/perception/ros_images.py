"""Decodes ROS image messages, from a live robot or from a bag. It needs no ROS."""

import io
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lookplangraph.errors import InputError
from lookplangraph.perception.depth import Depth, resized_lens
from lookplangraph.space import as_pose

_COLOURS = {
    "rgb8": (3, [0, 1, 2]),
    "bgr8": (3, [2, 1, 0]),
    "rgba8": (4, [0, 1, 2]),
    "bgra8": (4, [2, 1, 0]),
    "mono8": (1, [0, 0, 0]),
}
"""For each encoding, its number of channels and which are red, green and blue."""
_DEPTHS = {"16UC1": ("u2", 0.001), "mono16": ("u2", 0.001), "32FC1": ("f4", 1.0)}
"""For each encoding, its number type and the metres in one unit."""
_INVERSE_DEPTH = struct.Struct("<iff")
"""The header of compressed floats, which are kept as inverse depth: a format, a gain, an offset."""


def picture_of(message: Any) -> Image.Image:
    """Decode a colour picture from a `sensor_msgs/Image` or `CompressedImage`."""
    if _is_compressed(message):
        try:
            file = io.BytesIO(bytes(message.data))
            return Image.open(file, formats=("JPEG", "PNG")).convert("RGB")
        except (OSError, Image.DecompressionBombError) as error:
            raise InputError(f"Its {message.format!r} frame is no whole JPEG or PNG.") from error
    channels, order = _layout(message, _COLOURS)
    return Image.fromarray(np.ascontiguousarray(_pixels(message, "u1", channels)[..., order]))


def depth_of(message: Any, info: Any, pose: NDArray[Any] | None) -> Depth:
    """Decode a depth image. `info` is the `CameraInfo` of the colour image that it fits."""
    readings, scale = _readings(message)
    height, width = readings.shape
    fx, _, cx, _, fy, cy, *_ = map(float, info.k)
    if min(fx, fy) <= 0:
        raise InputError("Its CameraInfo has no focal length: the camera is not calibrated.")
    calibrated_size = info.width or width, info.height or height
    intrinsics = resized_lens((fx, fy, cx, cy), calibrated_size, (width, height))
    camera_pose = None if pose is None else as_pose(pose)
    return Depth(readings, intrinsics=intrinsics, camera_pose=camera_pose, scale=scale)


def is_colour(message: Any) -> bool:
    """Whether an image's message holds a picture that is in colour, and can be read."""
    if _is_compressed(message):
        return not message.format.startswith(("mono", *_DEPTHS))
    return message.encoding in _COLOURS and message.encoding != "mono8"


def is_depth(message: Any) -> bool:
    """Whether an image's message holds depth readings."""
    if _is_compressed(message):
        return message.format.partition(";")[0] in _DEPTHS
    return message.encoding in _DEPTHS


def _is_compressed(message: Any) -> bool:
    return hasattr(message, "format")


def _readings(message: Any) -> tuple[NDArray[Any], float]:
    """Decode a depth message's readings, and give the metres in one of their units."""
    if not _is_compressed(message):
        number_type, scale = _layout(message, _DEPTHS)
        return _pixels(message, number_type, 1)[..., 0], scale
    # The format `compressedDepth` is a PNG file after a short header.
    header, signature, rest = bytes(message.data).partition(b"\x89PNG")
    try:
        readings = np.asarray(Image.open(io.BytesIO(signature + rest), formats=("PNG",)))
    except (OSError, Image.DecompressionBombError) as error:
        raise InputError(f"Its {message.format!r} frame is no whole PNG.") from error
    if not message.format.startswith("32FC1"):
        return readings, 0.001
    if len(header) != _INVERSE_DEPTH.size:
        raise InputError(f"Its {message.format!r} frame lacks the header that gives its scale.")
    _, gain, offset = _INVERSE_DEPTH.unpack(header)
    return np.where(readings > 0, gain / (readings.astype(np.float32) - offset), 0), 1.0


def _layout(message: Any, known: dict[str, Any]) -> Any:
    if message.encoding not in known:
        raise InputError(f"Its encoding is {message.encoding!r}, not one of {', '.join(known)}.")
    return known[message.encoding]


def _pixels(message: Any, number_type: str, channels: int) -> NDArray[Any]:
    """View a raw image as rows, columns and channels, without the padding after each row."""
    dtype = np.dtype(number_type).newbyteorder(">" if message.is_bigendian else "<")
    height, width, row_bytes = message.height, message.width, message.step
    pixel_bytes = channels * dtype.itemsize
    pixels_fit_a_row = 0 < width * pixel_bytes <= row_bytes
    rows_fit_the_data = 0 < height * row_bytes <= len(message.data)
    if not (pixels_fit_a_row and rows_fit_the_data):
        raise InputError(
            f"Its frame has {len(message.data)} bytes in rows of {row_bytes}, which cannot hold "
            f"{width}x{height} pixels of {message.encoding}."
        )
    strides = row_bytes, pixel_bytes, dtype.itemsize
    return np.ndarray((height, width, channels), dtype, message.data, strides=strides)
