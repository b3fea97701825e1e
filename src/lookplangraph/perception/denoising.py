"""Makes the flat faces in a real sensor's depth image flat again.

All is done in inverse depth, where a plane is linear in the pixels and noise is about even.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from lookplangraph.perception.depth import Depth

Grid = NDArray[np.floating]

CLEAN = 1e-5
"""Noise under this, in inverse metres, is rounding."""
MAX_PLANES = 16
LEAST_SHARE = 0.004
"""Of the picture, that a plane must cover."""
_SAMPLE, _TRIES, _REACH = 6000, 300, 15


def denoised(depth: Depth) -> Depth:
    inverse = 1 / depth.metres
    bends = np.abs(np.diff(inverse, 2, axis=0))
    if not np.isfinite(bends).any() or (noise := np.nanmedian(bends) / 1.65) < CLEAN:
        return depth
    inverse = ndimage.median_filter(np.nan_to_num(inverse), 3)
    tolerance = 1.6 * noise
    flattened, off = inverse.copy(), np.full(inverse.shape, tolerance)
    for plane in _planes(inverse, tolerance):
        miss = np.abs(inverse - plane)
        face = ndimage.uniform_filter(miss < tolerance / 2, 5, output=float) > 0.6
        better = ndimage.binary_dilation(face, iterations=3) & (miss < off)
        flattened[better] = plane[better]
        off[better] = np.where(face, 0, miss)[better]
    with np.errstate(divide="ignore"):
        return replace(depth, metres=1 / flattened)


def _planes(inverse: Grid, tolerance: float) -> Iterator[Grid]:
    """The largest planes first, by seeded random sampling."""
    dice = np.random.default_rng(0)
    pixels = np.stack([*np.indices(inverse.shape), np.ones(inverse.shape)], axis=-1)
    last = np.array(inverse.shape) - 1
    left = dice.integers(last + 1, size=(_SAMPLE, 2))
    left = left[inverse[tuple(left.T)] > 0]
    for _ in range(MAX_PLANES):
        if len(left) < LEAST_SHARE * _SAMPLE:
            return
        at, values = pixels[tuple(left.T)], inverse[tuple(left.T)]
        reach = dice.integers(3, _REACH, (_TRIES, 1, 1)) * dice.uniform(-1, 1, (_TRIES, 12, 2))
        near = np.clip(dice.choice(left, _TRIES)[:, None] + reach.astype(int), 0, last)
        patches = near[..., 0], near[..., 1]
        guesses = (np.linalg.pinv(pixels[patches]) @ inverse[patches][..., None])[..., 0]
        fits = np.abs(guesses @ at.T - values) < tolerance / 2
        on = fits[fits.sum(axis=1).argmax()]
        for _ in range(4):
            plane = np.linalg.lstsq(at[on], values[on], rcond=None)[0]
            on = np.abs(at @ plane - values) < tolerance / 2
        if on.sum() < LEAST_SHARE * _SAMPLE:
            return
        yield pixels @ plane
        left = left[np.abs(at @ plane - values) >= tolerance]
