"""How a vision model writes boxes. Models disagree, whatever the prompt asks for.

Some answer in thousandths, some in pixels, and some put y first. The numbers alone do not tell
which, so the model is shown a test card whose one box is known.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from PIL import Image, ImageDraw

from lookplangraph.perception import boxes
from lookplangraph.perception.boxes import Size
from lookplangraph.space import Box

THOUSANDTHS = 1000
_CARD: Box = (0.64, 0.22, 0.9, 0.52)
"""In shares of the picture. It is off the diagonal and far from the origin, so that each wrong
convention puts it somewhere else."""
_LEAST_OVERLAP = 0.7


@dataclass(frozen=True)
class BoxConvention:
    """The numbers that stand for a picture's full width and height, and their order."""

    width: float
    height: float
    y_first: bool = False

    def in_pixels(self, written: Box, size: Size) -> Box | None:
        """A written box in a picture's pixels. One that leaves the picture is not trusted."""
        first, second, third, fourth = written
        box = (second, first, fourth, third) if self.y_first else written
        if box[2] > self.width or box[3] > self.height:
            return None
        return boxes.scaled(box, size[0] / self.width, size[1] / self.height)


def draw_test_card(size: Size) -> Image.Image:
    """A picture of one red card on white."""
    picture = Image.new("RGB", size, "white")
    ImageDraw.Draw(picture).rectangle(boxes.scaled(_CARD, *size), fill="red")
    return picture


def convention_of(written: Sequence[Box], size: Size) -> BoxConvention | None:
    """The convention under which a model's first box on the test card is right, if there is one."""
    if not written:
        return None
    true = boxes.scaled(_CARD, *size)

    def overlap(convention: BoxConvention) -> float:
        box = convention.in_pixels(written[0], size)
        return boxes.overlap(box, true) if box else 0

    scales = [(THOUSANDTHS, THOUSANDTHS), size, (1, 1)]
    known = [BoxConvention(*scale, y_first) for scale, y_first in product(scales, (False, True))]
    best = max(known, key=overlap)
    return best if overlap(best) >= _LEAST_OVERLAP else None
