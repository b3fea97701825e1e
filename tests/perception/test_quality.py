"""A sharp picture of an empty surface has few edges, and is still good evidence."""

import numpy as np
from PIL import Image, ImageFilter

from lookplangraph.perception.quality import flaw


def test_a_bare_table_is_not_taken_for_a_blurred_one():
    shades = np.full((480, 640), 150.0)
    shades[200:280, 100:540] = 110
    table = Image.fromarray(shades.astype(np.uint8))

    def with_grain(picture):
        grain = np.random.default_rng(0).normal(0, 2, shades.shape)
        return Image.fromarray((np.asarray(picture) + grain).astype(np.uint8))

    assert flaw(with_grain(table)) is None
    assert flaw(with_grain(table.filter(ImageFilter.GaussianBlur(12)))) == "too blurred"
