"""Turns a picture into text: to send it, to store it, or to recognise it again."""

import base64
import hashlib
import io

from PIL.Image import Image


def as_base64(image: Image, kind: str, quality: int, longest_side: int | None = None) -> str:
    """Write a picture as a `JPEG` or `WEBP` file in base 64, shrunk to fit any `longest_side`."""
    copy, file = image.convert("RGB"), io.BytesIO()
    if longest_side:
        copy.thumbnail((longest_side, longest_side))
    copy.save(file, kind, quality=quality, method=2)  # That is one of WebP's quicker methods.
    return base64.b64encode(file.getvalue()).decode()


def image_digest(image: Image) -> str:
    """A hash of an image's size and pixels, for use as a key in a cache."""
    return hashlib.sha256(repr(image.size).encode() + image.convert("RGB").tobytes()).hexdigest()
