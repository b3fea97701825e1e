"""A sharp picture of an empty surface has few edges, and is still good evidence."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter
from scipy import ndimage

from lookplangraph.perception.quality import flaw


def with_grain(picture):
    grain = np.random.default_rng(0).normal(0, 2, picture.size[::-1])
    return Image.fromarray((np.asarray(picture) + grain).astype(np.uint8))


def bed(tilt, with_object=False):
    """A plain wall over a plain bed, whose one edge falls by `tilt` across the picture."""
    large = Image.new("L", (2560, 1920), 190)
    pen = ImageDraw.Draw(large)
    pen.polygon([(0, 700), (2560, 700 + 2560 * tilt), (2560, 1920), (0, 1920)], fill=80)
    if with_object:
        pen.rectangle((1200, 1500, 1330, 1630), fill=200)
    return large.reduce(4)


def test_a_bare_table_is_not_taken_for_a_blurred_one():
    table = Image.new("L", (640, 480), 150)
    table.paste(110, (100, 200, 540, 280))
    assert flaw(with_grain(table)) is None
    assert flaw(with_grain(table.filter(ImageFilter.GaussianBlur(12)))) == "too blurred"


@pytest.mark.parametrize("tilt", [0, 0.02, 0.05, 0.1, 0.2])
@pytest.mark.parametrize("turn", [0, 90])
def test_a_lone_edge_is_sharp_at_any_tilt(tilt, turn):
    picture = bed(tilt).rotate(turn, expand=True)
    assert flaw(with_grain(picture)) is None
    assert flaw(with_grain(picture.filter(ImageFilter.GaussianBlur(8)))) == "too blurred"


@pytest.mark.parametrize("tilt", [0, 0.05, 0.1])
def test_a_small_object_that_is_smeared_along_a_sharp_edge_is_blurred(tilt):
    sharp = bed(tilt, with_object=True)
    smeared = Image.fromarray(ndimage.uniform_filter1d(np.asarray(sharp), 40, axis=1))
    assert flaw(with_grain(sharp)) is None
    assert flaw(with_grain(smeared)) == "too blurred"
