"""Checks that a recording's depth fits its poses and its colour, and names the cause if not."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import ndimage, signal

from lookplangraph.errors import InputError
from lookplangraph.mapping.recording.keyframes import Keyframe
from lookplangraph.perception.depth import Points
from lookplangraph.space import BODY_AXES, GRAPHICS_AXES

SAMPLE = 16
"""How many frames, or pairs of frames, each check reads."""
AGREES = 0.04
"""Two readings of one spot agree if they differ by less than this share."""
CLEAN, LEAST_OVERLAP = 0.92, 0.05
"""Poses are right if this share of the spots in common agree, and those are this share of all."""
GOOD_SCORE, BETTER_BY = 0.3, 0.1
"""A mistake is named if undoing it gives this score, and gains this much."""
CLEARLY_BETTER, ABOVE_CHANCE = 1.5, 6
"""Depth is moved if that fits so many times better, and stands so many deviations above chance."""
FEWEST_FRAMES, MAJORITY = 8, 0.8
"""It also takes this many frames, and this share of them must fit better. A few fit by chance."""
CAMERA_HEIGHTS = 0.08, 3.2
"""The least and the most metres above the floor."""
MENDED_UP_TO = 0.075
"""Depth that is off by less than this share of the picture's width is moved into place."""
SEARCHED = 0.25
"""How far depth is moved in search of a fit, as a share of the width."""
EDGE = 0.06
"""A step in depth of this share is the edge of a thing."""

_CONVENTION = "Each must go from the optical frame (x right, y down, z ahead) to the world"


def _scaled(factor: float) -> Callable[[Points], Points]:
    return lambda pose: np.column_stack([pose[:, :3], pose[:, 3] * (factor, factor, factor, 1)])


_MISTAKES: dict[str, Callable[[Points], Points]] = {
    f"the poses seem to go from the world to the camera. {_CONVENTION}": np.linalg.inv,
    f"the poses seem to have y up and z backwards, as in OpenGL. {_CONVENTION}": (
        lambda pose: pose @ GRAPHICS_AXES
    ),
    f"the poses seem to have x ahead and z up, as a camera's body has. {_CONVENTION}": (
        lambda pose: pose @ BODY_AXES
    ),
    **{
        f"the scale is wrong: depth reads about {factor:g} times what the poses imply. "
        "Depth must be in millimetres, and poses in metres": _scaled(factor)
        for factor in (0.001, 0.01, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.7, 1.4, 2, 2.5, 3, 4, 5, 8, 10)
    },
}
"""Each usual mistake, with what would undo it."""


def check_poses(keyframes: Sequence[Keyframe], source: str) -> None:
    """Where two frames show one spot, their readings must agree."""
    pairs = list(pairwise(keyframes))
    pairs = pairs[:: 1 + len(pairs) // SAMPLE]
    as_given = _agreement(pairs, lambda pose: pose)
    if as_given.agreeing >= CLEAN * as_given.common and as_given.agreeing > LEAST_OVERLAP:
        return
    mended = {cause: _agreement(pairs, mend).score for cause, mend in _MISTAKES.items()}
    cause = max(mended, key=lambda cause: mended[cause])
    if mended[cause] > max(as_given.score + BETTER_BY, GOOD_SCORE):
        raise InputError(f"{source}: {cause}.")
    if as_given.contradicting > max(as_given.agreeing, LEAST_OVERLAP):
        raise InputError(
            f"{source}: the poses do not fit the depth images: one frame has things where the next "
            "sees empty space. Check the scale, the intrinsics and the numbering of the files."
        )


def check_height(keyframes: Sequence[Keyframe], source: str) -> None:
    """For levelled frames. Depth and poses may both have the wrong scale."""
    height = float(np.median([frame.position[2] for frame in keyframes]))
    if not CAMERA_HEIGHTS[0] < height < CAMERA_HEIGHTS[1]:
        raise InputError(
            f"{source}: the scale is wrong: it puts the camera {height:.2f} m above the floor. "
            "Depth must be in millimetres, and poses in metres."
        )


class _Agreement(NamedTuple):
    """Shares of the readings of one frame, by what the next frame shows of their spots."""

    common: float
    agreeing: float
    contradicting: float
    """The next frame sees through these. Those that are merely hidden from it prove nothing."""

    @property
    def score(self) -> float:
        return self.agreeing - 3 * self.contradicting


def _agreement(
    pairs: Sequence[tuple[Keyframe, Keyframe]], mend: Callable[[Points], Points]
) -> _Agreement:
    errors = [np.array([np.nan])]
    for first, second in pairs:
        first, second = (replace(frame, pose=mend(frame.pose)) for frame in (first, second))
        points = (first.rays(10) * first.metres[::10, ::10, None] + first.position).reshape(-1, 3)
        _, depths, readings = second.project(points[np.isfinite(points[:, 0])])
        errors.append(depths / readings - 1)
    error = np.concatenate(errors)
    shares = np.isfinite(error), np.abs(error) < AGREES, error < -AGREES
    return _Agreement(*(float(share.mean()) for share in shares))


def registered(keyframes: Sequence[Keyframe], source: str) -> list[Keyframe]:
    """With the edges in depth laid over those in colour, if they are a little off.

    The zoom and the shift are those that maximise the cross-correlation of the two sets of edges.
    """
    sharpest = sorted(keyframes, key=lambda frame: -frame.sharpness)[: 4 * SAMPLE]
    sample = sharpest[:: max(len(sharpest) // SAMPLE, 1)][:SAMPLE]
    edges = [_edges(frame) for frame in sample if frame.metres.shape == sample[0].metres.shape]
    if len(edges) < FEWEST_FRAMES:
        return list(keyframes)
    height, width = sample[0].metres.shape
    reach = round(SEARCHED * width)
    fits = {zoom: _fits(edges, zoom, reach) for zoom in np.round(1.05 ** np.arange(-8, 9), 3)}
    zoom = max(fits, key=lambda zoom: fits[zoom].max())
    shift = np.array(np.unravel_index(fits[zoom].argmax(), fits[zoom].shape)) - reach
    as_given = fits[1][reach - 1 : reach + 2, reach - 1 : reach + 2].max()
    if fits[zoom].max() < max(CLEARLY_BETTER * as_given, ABOVE_CHANCE * fits[zoom].std()):
        return list(keyframes)
    votes = [
        (_warped(steps, zoom, shift, 0) * contrast).sum() > (steps * contrast).sum()
        for steps, contrast in edges
        if steps.any()
    ]
    if np.mean(votes or [False]) < MAJORITY:
        return list(keyframes)
    error = (abs(1 - zoom) * np.hypot(height, width) / 4 + np.hypot(*shift)) / width
    if error > MENDED_UP_TO:
        raise InputError(
            f"{source}: depth is not aligned with colour: its edges lie about {error:.0%} of the "
            "picture's width away. Record depth that is registered to the colour camera."
        )
    return [_moved(frame, zoom, shift) for frame in keyframes]


def _edges(frame: Keyframe) -> tuple[Points, Points]:
    """Those of the depth image and those of the picture, both at the depth image's size."""
    metres = frame.metres.astype(np.float32)
    farthest = ndimage.maximum_filter(np.nan_to_num(metres, nan=0), 3)
    nearest = ndimage.minimum_filter(np.nan_to_num(metres, nan=np.inf), 3)
    grey = np.asarray(frame.picture().convert("L").resize(metres.shape[::-1]), np.float32)
    contrast = np.sqrt(ndimage.gaussian_gradient_magnitude(grey, 1))
    contrast -= ndimage.uniform_filter(contrast, 15)
    return (farthest > (1 + EDGE) * nearest).astype(np.float32), contrast


def _fits(edges: Sequence[tuple[Points, Points]], zoom: float, reach: int) -> Points:
    """For each shift of up to `reach` rows and columns, the mean contrast under depth's edges."""
    total, weight = np.zeros((2 * reach + 1, 2 * reach + 1)), 1.0
    for steps, contrast in edges:
        zoomed = _warped(steps, zoom, np.zeros(2), 0)
        total += signal.correlate(np.pad(contrast, reach), zoomed, "valid", "fft")
        weight += zoomed.sum()
    return np.asarray(total / weight)


def _moved(frame: Keyframe, zoom: float, shift: Points) -> Keyframe:
    """The lens moves with the readings, so each still stands for the same point."""
    fx, fy, cx, cy = frame.lens
    middle = (np.array(frame.metres.shape) - 1) / 2
    cy, cx = middle + zoom * ((cy, cx) - middle) + shift
    metres = _warped(frame.metres.astype(np.float32), zoom, shift, np.nan).astype(np.float16)
    return replace(frame, metres=metres, lens=(fx * zoom, fy * zoom, cx, cy))


def _warped(image: Points, zoom: float, shift: Points, beyond: float) -> Points:
    middle = (np.array(image.shape) - 1) / 2
    offset = middle - (middle + shift) / zoom
    return np.asarray(ndimage.affine_transform(image, [1 / zoom] * 2, offset, order=0, cval=beyond))
