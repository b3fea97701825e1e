"""Whether a picture is good enough to show that something is not there."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image

WORKING_SIZE = 320
"""Pictures are judged at this many pixels across, so that their own size does not matter."""
DARKEST = 40
"""Out of 255. In a picture that is too dark, all but a hundredth of the pixels are below this."""
MOST_CLIPPED = 0.6
"""The share of pure white pixels above which a picture is blown out."""
LEAST_CONTRAST = 10
"""Out of 255. A picture with a smaller range shows nothing, as when the lens is covered."""
LEAST_SHARPNESS = 0.22
"""Real photos and video frames score from 0.3 to 0.75, and badly blurred ones about 0.1."""

_Grey = NDArray[np.float32]
_GAUSSIAN = np.exp(-((np.arange(-3, 4, dtype=np.float32) / 0.8) ** 2) / 2)
_BOX = np.ones(9, np.float32)


def flaw(picture: Image.Image) -> str | None:
    """Why a picture cannot be trusted, in words that can follow "it is". None if it can be."""
    grey = _grey(picture)
    brightest = np.percentile(grey, 99)
    if brightest < DARKEST:
        return "too dark"
    if (grey >= 250).mean() > MOST_CLIPPED:
        return "blown out"
    if np.ptp(grey) < LEAST_CONTRAST:
        return "blank"
    return "too blurred" if _sharpness(grey) < LEAST_SHARPNESS else None


def sharpness(picture: Image.Image) -> float:
    """From 0 to 1: how much of its strongest edges a picture loses when it is blurred again.

    This is a re-blur measure: a picture that is blurred already loses
    little. The worse of the two directions counts, since motion smears only one.
    """
    return _sharpness(_grey(picture))


def _sharpness(grey: _Grey) -> float:
    denoised = _smoothed(_smoothed(grey, _GAUSSIAN, 0), _GAUSSIAN, 1)
    losses = []
    for axis in (0, 1):
        blurred = _smoothed(denoised, _BOX, axis)
        before, after = (_edge_strength(each, axis) for each in (denoised, blurred))
        if before > 0:
            losses.append(1 - after / before)
    return min(losses, default=0.0)


def _smoothed(grey: _Grey, kernel: _Grey, axis: int) -> _Grey:
    margins = [(len(kernel) // 2,) * 2 if each == axis else (0, 0) for each in (0, 1)]
    windows = sliding_window_view(np.pad(grey, margins, "symmetric"), len(kernel), axis)
    return np.asarray(windows @ (kernel / kernel.sum()), np.float32)


def _edge_strength(grey: _Grey, axis: int) -> float:
    steps = np.abs(np.diff(grey, axis=axis))
    return float(np.percentile(steps, 99.9)) if steps.size else 0.0


def _grey(picture: Image.Image) -> _Grey:
    grey = picture.convert("L")
    grey.thumbnail((WORKING_SIZE, WORKING_SIZE), Image.Resampling.BOX)
    return np.asarray(grey, np.float32)
