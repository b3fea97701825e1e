"""Cuts one thing out of a picture, and names its colour."""

import numpy as np
from PIL import Image, ImageFilter

from lookplangraph.perception.depth import Mask

BACKDROP = (200, 200, 200)
MARGIN = 1.3
_HUES = {15: "red", 70: None, 170: "green", 260: "blue", 345: None, 361: "red"}
"""By the degree at which each ends. Light and shade confuse those that are left out."""


def close_up(picture: Image.Image, mask: Mask) -> Image.Image:
    """A square around the masked pixels, with everything else painted out."""
    stencil = Image.fromarray(mask).convert("L")
    left, top, right, bottom = stencil.getbbox() or (0, 0, 1, 1)
    half = round(max(right - left, bottom - top, 16) * MARGIN / 2)
    x, y = (left + right) // 2, (top + bottom) // 2
    square = x - half, y - half, x + half, y + half
    stencil = stencil.crop(square).filter(ImageFilter.MaxFilter(3))
    return Image.composite(picture.crop(square), Image.new("RGB", stencil.size, BACKDROP), stencil)


def colour_of(picture: Image.Image, mask: Mask) -> str | None:
    """Red, green or blue, where nearly all of a thing is plainly that."""
    hue, saturation, value = np.asarray(picture.convert("HSV"))[mask].T / 255
    names = np.array(list(_HUES.values()))[np.searchsorted(list(_HUES), hue * 360, side="right")]
    vivid = names[(saturation > 0.45) & (value > 0.2)]
    return next((c for c in _HUES.values() if c and np.sum(vivid == c) > 0.7 * len(hue)), None)
