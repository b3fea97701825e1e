"""Reads photos and depth images as they come from a camera or a phone, and makes close-ups."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from lookplangraph.errors import InputError, require
from lookplangraph.perception import boxes
from lookplangraph.perception.depth import Depth, Intrinsics
from lookplangraph.space import Box

FORMATS: tuple[str, ...] = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF")
SUFFIXES = frozenset(".jpg .jpeg .png .webp .tif .tiff .bmp .gif .heic .heif".split())
MAX_MEGABYTES = 200
MAX_MEGAPIXELS = 120
LONGEST_SIDE = 1280
"""Larger pictures are scaled down to this many pixels."""
MILLIMETRE = 0.001
CLOSE_UP_MARGIN = 1.15
"""How much larger than its box a close-up is. A detector's boxes are a little tight."""

_GREY = (128, 128, 128)
_DEEP_GREY = ("I", "I;16", "I;16B", "I;16L", "I;16N", "F")
"""Pillow's modes for one channel of more than eight bits."""
_HEIC = (".heic", ".heif")

if find_spec("pillow_heif"):  # An extra, since its codecs are large.
    require("pillow_heif", "heic").register_heif_opener()
    FORMATS += ("HEIF",)


def load_image(path: Path | str, longest_side: int | None = LONGEST_SIDE) -> Image.Image:
    """Read an upright RGB picture with no metadata. With no `longest_side` it keeps its size."""
    with opened(Path(path)) as image:
        return _as_plain_rgb(image, longest_side or max(image.size))


def load_depth(path: Path, intrinsics: Intrinsics, scale: float | None = None) -> Depth:
    """Read a depth image. With no `scale`, integers are millimetres and floats are metres."""
    if path.suffix.lower() == ".npy":
        _check_file(path)
        try:
            readings = np.lib.format.open_memmap(path, "r").squeeze()
        except (OSError, ValueError, EOFError) as error:
            raise InputError(f"{path}: cannot be read as an array of numbers ({error}).") from error
    else:
        with opened(path) as image:
            if image.mode not in _DEEP_GREY:
                raise InputError(
                    f"{path}: this is a picture of 8-bit colours or greys, not a depth image. "
                    "Save the camera's own readings, as a 16-bit PNG or a .npy file."
                )
            readings = np.asarray(image)
    if scale is None and readings.dtype.kind in "iu":
        scale = MILLIMETRE
    return Depth(readings, intrinsics=intrinsics, scale=scale)


def close_up(picture: Image.Image, box: Box) -> Image.Image:
    """Crop a box with a small margin, and pad it with grey to a square that shows no neighbours."""
    rows, columns = boxes.window(boxes.grown(box, CLOSE_UP_MARGIN, pixels=3), picture.size)
    crop = picture.crop((columns.start, rows.start, columns.stop, rows.stop))
    side = max(crop.size)
    square = Image.new("RGB", (side, side), _GREY)
    square.paste(crop, ((side - crop.width) // 2, (side - crop.height) // 2))
    return square


def as_jpeg(picture: Image.Image, quality: int) -> bytes:
    """Encode a picture as the content of a JPEG file."""
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=quality)
    return file.getvalue()


def _check_file(path: Path) -> None:
    if not path.exists():
        raise InputError(f"{path}: no such file.")
    if not path.is_file():
        raise InputError(f"{path}: not a file.")
    if path.stat().st_size > MAX_MEGABYTES * 10**6:
        raise InputError(f"{path}: larger than the limit of {MAX_MEGABYTES} MB for a picture.")


@contextmanager
def opened(path: Path, formats: tuple[str, ...] = FORMATS) -> Iterator[Image.Image]:
    """Open an image file, and turn any fault in it into an `InputError` that names the cause.

    Pillow decodes pixels only when they are first used, so errors in the block are caught too.
    """
    _check_file(path)
    too_large = InputError(f"{path}: larger than the limit of {MAX_MEGAPIXELS} megapixels.")
    try:
        # Pillow warns of sizes that are within our limit, and of faulty metadata.
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=formats) as image:
            if image.width * image.height > MAX_MEGAPIXELS * 10**6:
                raise too_large
            yield image
    except Image.DecompressionBombError as error:
        raise too_large from error
    except UnidentifiedImageError as error:
        if path.suffix.lower() in _HEIC:
            require("pillow_heif", "heic")
        raise InputError(f"{path}: not a picture in any of {', '.join(formats)}.") from error
    except PermissionError as error:
        raise InputError(f"{path}: no permission to read it.") from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise InputError(f"{path}: the picture is damaged ({error}).") from error


def _as_plain_rgb(image: Image.Image, side: int) -> Image.Image:
    """Apply the EXIF rotation, scale down to fit `side`, and put transparent parts on white."""
    image.draft(None, (side, side))  # A large JPEG is decoded at reduced size.
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode in _DEEP_GREY:
        image = _eight_bit(image)
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail((side, side))
    plain = Image.new("RGB", image.size, "white")
    plain.paste(image, mask=image if image.mode == "RGBA" else None)
    return plain


def _eight_bit(image: Image.Image) -> Image.Image:
    """Stretch to the brightest pixel, as a 12-bit camera fills only part of 16 bits."""
    levels = image.convert("F")
    brightest = levels.getextrema()[1]
    assert isinstance(brightest, float)
    scale = 255 / brightest if brightest > 0 else 0
    return levels.point(lambda level: level * scale).convert("L")
