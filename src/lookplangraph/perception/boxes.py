"""Arithmetic on the boxes in a picture. A box is left, top, right and bottom, in pixels."""

import numpy as np

from lookplangraph.perception.depth import Mask
from lookplangraph.space import Box

Size = tuple[int, int]
"""A picture's width and height."""


def area(box: Box) -> float:
    """The area of a box, which is zero if its sides are in the wrong order."""
    left, top, right, bottom = box
    return max(right - left, 0) * max(bottom - top, 0)


def longer_side(box: Box) -> float:
    """The width or the height of a box, whichever is more."""
    left, top, right, bottom = box
    return max(right - left, bottom - top)


def intersection(first: Box, second: Box) -> float:
    """The area that two boxes have in common."""
    left, top = max(first[0], second[0]), max(first[1], second[1])
    right, bottom = min(first[2], second[2]), min(first[3], second[3])
    return area((left, top, right, bottom))


def iou(first: Box, second: Box) -> float:
    """The intersection over union of two boxes: 1 if they are the same, and 0 if they are apart."""
    common = intersection(first, second)
    return common / (area(first) + area(second) - common) if common else 0


def share_within(inner: Box, outer: Box) -> float:
    """The share of the first box that lies in the second."""
    common = intersection(inner, outer)
    return common / area(inner) if common else 0


def scaled(box: Box, across: float, down: float) -> Box:
    """Where a box goes when its picture is resized by these factors."""
    left, top, right, bottom = box
    return left * across, top * down, right * across, bottom * down


def grown(box: Box, factor: float, pixels: float = 0) -> Box:
    """Enlarge a box about its centre by a factor, and then by some pixels on each side."""
    left, top, right, bottom = box
    across = (right - left) * (factor - 1) / 2 + pixels
    down = (bottom - top) * (factor - 1) / 2 + pixels
    return left - across, top - down, right + across, bottom + down


def middle(box: Box) -> Box:
    """The central part of a box, which nearly always shows the object and not its background."""
    return grown(box, 0.6)


def window(box: Box, size: Size) -> tuple[slice, slice]:
    """The slices that cut a box out of a picture's array. They hold at least one pixel."""

    def span(start: float, stop: float, length: int) -> slice:
        first = min(max(round(start), 0), length - 1)
        return slice(first, min(max(round(stop), first + 1), length))

    return span(box[1], box[3], size[1]), span(box[0], box[2], size[0])


def mask(box: Box, size: Size) -> Mask:
    """An array of a picture's shape that is true inside a box."""
    inside = np.zeros(size[::-1], bool)
    inside[window(box, size)] = True
    return inside


def turned(box: Box, size: Size, quarters: int) -> Box:
    """Where a box goes when its picture is given some quarter turns anticlockwise."""
    width, height = size
    for _ in range(quarters % 4):
        left, top, right, bottom = box
        box = top, width - right, bottom, width - left
        width, height = height, width
    return box
