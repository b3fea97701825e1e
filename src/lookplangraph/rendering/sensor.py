"""Spoils an exact picture as a real colour and depth camera would. Lengths are in metres."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lookplangraph.perception.depth import Depth

NOISE_AT_A_METRE = 0.002
"""The standard deviation of a reading. It grows with the square of distance, as in stereo."""
BLOTCH = 6
"""Pixels. Stereo matches whole patches, so half of the noise is shared across this many."""
JITTER = 0.6
"""Pixels by which a reading strays sideways, which frays the edges of things."""
STEP = 0.03
"""A jump in depth of this much is an edge, which casts a shadow with no readings."""
SHADOW = 4
"""Pixels, on the far side of an edge."""
LOST = 0.02
"""The share of the picture that is lost in patches, as to gloss and black surfaces."""
GRAIN = 2.0
"""The standard deviation of a colour, out of 255."""


def with_sensor_noise(picture: Image.Image, depth: Depth, seed: int) -> tuple[Image.Image, Depth]:
    """Add grain to a picture, and a stereo camera's noise, shadows and holes to its depth."""
    dice = np.random.default_rng(seed)
    colours = np.asarray(picture) + GRAIN * dice.standard_normal((*picture.size[::-1], 3))
    grainy = Image.fromarray(colours.round().clip(0, 255).astype(np.uint8))

    metres = _frayed(depth.metres, dice)
    holes = _shadows(metres)
    patches = _blotches(metres.shape, 2 * BLOTCH, dice)
    holes |= patches > np.quantile(patches, 1 - LOST)
    noise = (dice.standard_normal(metres.shape) + _blotches(metres.shape, BLOTCH, dice)) / 2**0.5
    metres = (metres + NOISE_AT_A_METRE * metres**2 * noise).round(3)
    return grainy, replace(depth, metres=np.where(holes, 0, metres))


def _frayed(metres: NDArray[np.floating], dice: np.random.Generator) -> NDArray[np.floating]:
    strayed = np.indices(metres.shape) + dice.normal(0, JITTER, (2, *metres.shape))
    rows, columns = strayed.round().astype(int)
    height, width = metres.shape
    return np.asarray(metres[rows.clip(0, height - 1), columns.clip(0, width - 1)])


def _shadows(metres: NDArray[np.floating]) -> NDArray[np.bool_]:
    """Mark what a stereo camera's second lens cannot see: a strip left of each nearer thing."""
    hidden = np.zeros(metres.shape, bool)
    for shift in range(1, SHADOW + 1):
        hidden[:, :-shift] |= metres[:, :-shift] - metres[:, shift:] > STEP
    return hidden


def _blotches(
    shape: tuple[int, ...], across: int, dice: np.random.Generator
) -> NDArray[np.floating]:
    """Smooth noise with a standard deviation of one."""
    coarse = dice.standard_normal((shape[0] // across, shape[1] // across), np.float32)
    smooth = np.asarray(Image.fromarray(coarse).resize((shape[1], shape[0])))
    return np.asarray(smooth / smooth.std())
