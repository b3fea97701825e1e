"""Judges whether a picture is good enough to show that something is not there."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image

WORKING_SIZE = 320
"""Pictures are judged at this many pixels across, so that their own size does not matter."""
DARKEST = 40
"""A picture is too dark if all but a hundredth of its pixels are below this level, out of 255."""
WHITE, MOST_WHITE_SHARE = 250, 0.6
"""A picture is blown out if more than this share of its pixels have reached this level."""
LEAST_CONTRAST = 10
"""A picture with a smaller range of levels shows nothing, as when the lens is covered."""
LEAST_SHARPNESS = 0.4
"""Sharp photos, video frames and renders score over 0.5, and most badly blurred ones under 0.3."""
EDGE_PIXELS = 25
"""Sharpness is read at so many pixels. They are few, since a bare surface has few edges."""
LEAST_STEEPNESS = 0.5
"""An edge crosses an axis if its gradient along the axis is this share of that across it."""

_Grey = NDArray[np.float32]
_GAUSSIAN = np.exp(-((np.arange(-3, 4, dtype=np.float32) / 0.8) ** 2) / 2)
"""The kernel that takes out a sensor's grain."""
_REBLUR = np.ones(9, np.float32)


def flaw(picture: Image.Image) -> str | None:
    """Say why a picture cannot be trusted, in words that can follow "it is". None if it can be."""
    grey = _grey(picture)
    if np.percentile(grey, 99) < DARKEST:
        return "too dark"
    if (grey >= WHITE).mean() > MOST_WHITE_SHARE:
        return "blown out"
    if np.ptp(grey) < LEAST_CONTRAST:
        return "blank"
    if _sharpness(grey) < LEAST_SHARPNESS:
        return "too blurred"
    return None


def sharpness(picture: Image.Image) -> float:
    """Measure from 0 to 1 how much the strongest edges lose when a picture is blurred again.

    This is a re-blur measure: a picture that is blurred already loses little. It is taken down the
    columns and along the rows, and the worse of the two counts, since motion smears only one way.
    """
    return _sharpness(_grey(picture))


def _sharpness(grey: _Grey) -> float:
    if min(grey.shape) < 2:
        return 0.0
    denoised = _smoothed(_smoothed(grey, _GAUSSIAN).T, _GAUSSIAN).T
    losses = []
    for image in (denoised, denoised.T):
        loss = _reblur_loss(image)
        if loss is not None:
            losses.append(loss)
    return max(min(losses, default=0.0), 0.0)


def _reblur_loss(grey: _Grey) -> float | None:
    """The share of its steepest steps along the rows that an image loses to a blur along them.

    An edge that runs nearly along the rows, as a table's may, is a gentle slope within a row
    however sharp it is. So only edges that cross the rows count, and there is no loss if none do.
    """
    down, along = np.abs(np.gradient(grey))
    crosses_rows = (along >= LEAST_STEEPNESS * down)[:, :-1]
    before = np.abs(np.diff(grey))[crosses_rows]
    after = np.abs(np.diff(_smoothed(grey, _REBLUR)))[crosses_rows]
    if not before.any():
        return None
    count = min(EDGE_PIXELS, len(before))
    steepest = np.argpartition(before, -count)[-count:]
    return float(1 - after[steepest].sum() / before[steepest].sum())


def _smoothed(grey: _Grey, kernel: _Grey) -> _Grey:
    """Convolve each row with a kernel."""
    margin = len(kernel) // 2
    padded = np.pad(grey, ((0, 0), (margin, margin)), "symmetric")
    windows = sliding_window_view(padded, len(kernel), axis=1)
    return np.asarray(windows @ (kernel / kernel.sum()), np.float32)


def _grey(picture: Image.Image) -> _Grey:
    grey = picture.convert("L")
    grey.thumbnail((WORKING_SIZE, WORKING_SIZE), Image.Resampling.BOX)
    return np.asarray(grey, np.float32)
