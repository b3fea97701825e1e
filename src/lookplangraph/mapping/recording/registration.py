"""Registers a recording's depth to its colour, where the two are slightly out of line.

The edges of objects show in both. The zoom and the shift that lay depth over colour are those that
maximise the cross-correlation of the two sets of edges.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage, signal

from lookplangraph.errors import InputError
from lookplangraph.mapping.recording.keyframes import Keyframe
from lookplangraph.perception.depth import Points

FRAMES_SAMPLED, FEWEST_FRAMES = 16, 8
"""So many frames are compared. With fewer than the second number, a fit may be chance."""
DEPTH_STEP = 0.06
"""A step in depth of this share is the edge of an object."""
ZOOMS = np.round(1.05 ** np.arange(-8, 9), 3)
LARGEST_SHIFT = 0.25
"""How far depth is moved in search of a fit, as a share of its width."""
CLEARLY_BETTER, ABOVE_CHANCE = 1.5, 6
"""Depth is moved if that fits so many times better, and so many standard deviations over chance."""
MAJORITY = 0.8
"""This share of the frames must also fit better, each on its own."""
LARGEST_CORRECTION = 0.075
"""Depth that is off by more than this share of its width is an error, and is not moved."""


@dataclass(frozen=True)
class _EdgeMaps:
    """The edges of one frame in depth and in colour, both at the size of its depth image."""

    depth: Points
    colour: Points


def registered(keyframes: Sequence[Keyframe], source: str) -> list[Keyframe]:
    """Give the frames with their depth moved into line with their colour, if it plainly is not."""
    edges = _sample_edges(keyframes)
    correction = _clear_correction(edges) if len(edges) >= FEWEST_FRAMES else None
    if correction is None:
        return list(keyframes)
    zoom, shift = correction
    height, width = edges[0].depth.shape
    typical_offset = abs(1 - zoom) * np.hypot(height, width) / 4 + np.hypot(*shift)
    if typical_offset / width > LARGEST_CORRECTION:
        raise InputError(
            f"{source}: depth is not aligned with colour: its edges lie about "
            f"{typical_offset / width:.0%} of the picture's width away. "
            "Record depth that is registered to the colour camera."
        )
    return [_moved(frame, zoom, shift) for frame in keyframes]


def _sample_edges(keyframes: Sequence[Keyframe]) -> list[_EdgeMaps]:
    """Find the edges in a sample of the sharpest frames, all of one size."""
    by_sharpness = sorted(keyframes, key=lambda frame: frame.sharpness, reverse=True)
    sharpest = by_sharpness[: 4 * FRAMES_SAMPLED]
    sample = sharpest[:: max(len(sharpest) // FRAMES_SAMPLED, 1)][:FRAMES_SAMPLED]
    return [_edges(frame) for frame in sample if frame.depth_size == sample[0].depth_size]


def _edges(frame: Keyframe) -> _EdgeMaps:
    metres = frame.metres.astype(np.float32)
    farthest = ndimage.maximum_filter(np.nan_to_num(metres, nan=0), 3)
    nearest = ndimage.minimum_filter(np.nan_to_num(metres, nan=np.inf), 3)
    is_step = farthest > (1 + DEPTH_STEP) * nearest
    grey = np.asarray(frame.picture().convert("L").resize(frame.depth_size), np.float32)
    contrast = np.sqrt(ndimage.gaussian_gradient_magnitude(grey, 1))
    contrast -= ndimage.uniform_filter(contrast, 15)  # So that a busy patch attracts nothing.
    return _EdgeMaps(depth=is_step.astype(np.float32), colour=contrast)


def _clear_correction(edges: Sequence[_EdgeMaps]) -> tuple[float, Points] | None:
    """Find the best zoom and shift in rows and columns, if they are clearly better than none."""
    reach = round(LARGEST_SHIFT * edges[0].depth.shape[1])
    fits_by_zoom = {zoom: _fits(edges, zoom, reach) for zoom in ZOOMS}
    zoom = max(fits_by_zoom, key=lambda zoom: fits_by_zoom[zoom].max())
    fits = fits_by_zoom[zoom]
    shift = np.array(np.unravel_index(fits.argmax(), fits.shape)) - reach
    within_a_pixel = slice(reach - 1, reach + 2)
    as_given = fits_by_zoom[1][within_a_pixel, within_a_pixel].max()
    if fits.max() < max(CLEARLY_BETTER * as_given, ABOVE_CHANCE * fits.std()):
        return None

    votes = []
    for frame in edges:
        if frame.depth.any():
            moved = _warped(frame.depth, zoom, shift, outside=0)
            votes.append((moved * frame.colour).sum() > (frame.depth * frame.colour).sum())
    if not votes or np.mean(votes) < MAJORITY:
        return None
    return zoom, shift


def _fits(edges: Sequence[_EdgeMaps], zoom: float, reach: int) -> Points:
    """For each shift of up to `reach` rows and columns, the mean contrast under depth's edges."""
    total, weight = np.zeros((2 * reach + 1, 2 * reach + 1)), 1.0
    for frame in edges:
        zoomed = _warped(frame.depth, zoom, np.zeros(2), outside=0)
        total += signal.correlate(np.pad(frame.colour, reach), zoomed, "valid", "fft")
        weight += zoomed.sum()
    return total / weight


def _moved(frame: Keyframe, zoom: float, shift: Points) -> Keyframe:
    """Warp a frame's depth, and its intrinsics with it, so that each reading keeps its point."""
    fx, fy, cx, cy = frame.lens
    middle = (np.array(frame.metres.shape) - 1) / 2
    cy, cx = middle + zoom * ((cy, cx) - middle) + shift
    metres = _warped(frame.metres.astype(np.float32), zoom, shift, outside=np.nan)
    return replace(frame, metres=metres.astype(np.float16), lens=(fx * zoom, fy * zoom, cx, cy))


def _warped(image: Points, zoom: float, shift: Points, outside: float) -> Points:
    """Zoom an image about its middle, and then shift it. New pixels get the value `outside`."""
    middle = (np.array(image.shape) - 1) / 2
    offset = middle - (middle + shift) / zoom
    warped = ndimage.affine_transform(image, [1 / zoom] * 2, offset, order=0, cval=outside)
    return np.asarray(warped)
