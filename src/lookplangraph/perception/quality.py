"""Judges the quality of a picture: whether it can be trusted, and how sharp it is beside others.

Sharpness is measured by blurring the picture again. One that is blurred already loses little. This
is done down the columns and along the rows, and the worse counts, since motion smears only one way.
"""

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
LEAST_EDGE_LOSS = 0.4
"""A sharp picture's best edges lose over 0.5 to a second blur, and a blurred one's about 0.2."""
EDGE_PIXELS = 25
"""That loss is read at so many pixels. They are few, since a bare surface has few edges."""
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
    if _is_blurred(grey):
        return "too blurred"
    return None


def sharpness(picture: Image.Image) -> float:
    """Score a picture for ranking it among others of the same room. A real one gets about 0.5.

    A picture with few edges scores low however sharp they are, so this is no test of blur.
    """
    losses = []
    for grey in _both_ways(_grey(picture)):
        before, after = _steps(grey), _steps(_smoothed(grey, _REBLUR))
        strongest = float(np.percentile(before, 99.9)) if before.size else 0.0
        if strongest > 0:
            losses.append(1 - float(np.percentile(after, 99.9)) / strongest)
    return min(losses, default=0.0)


def _is_blurred(grey: _Grey) -> bool:
    if min(grey.shape) < 2:
        return True
    losses = [_loss_at_best_edges(each) for each in _both_ways(grey)]
    return any(loss is not None and loss < LEAST_EDGE_LOSS for loss in losses)


def _loss_at_best_edges(grey: _Grey) -> float | None:
    """The share of its steepest steps along the rows that an image loses to a blur along them.

    An edge that runs nearly along the rows, as a table's may, is a gentle slope within a row
    however sharp it is. So only edges that cross the rows count, and there is no loss if none do.
    """
    down, along = np.abs(np.gradient(grey))
    crosses_rows = (along >= LEAST_STEEPNESS * down)[:, :-1]
    before = _steps(grey)[crosses_rows]
    after = _steps(_smoothed(grey, _REBLUR))[crosses_rows]
    if not before.any():
        return None
    count = min(EDGE_PIXELS, len(before))
    steepest = np.argpartition(before, -count)[-count:]
    return float(1 - after[steepest].sum() / before[steepest].sum())


def _both_ways(grey: _Grey) -> tuple[_Grey, _Grey]:
    """Take out an image's grain, and give it as it is and transposed."""
    denoised = _smoothed(_smoothed(grey.T, _GAUSSIAN).T, _GAUSSIAN)
    return denoised, denoised.T


def _steps(grey: _Grey) -> _Grey:
    """The change in brightness from each pixel to the next in its row."""
    return np.abs(np.diff(grey))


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
