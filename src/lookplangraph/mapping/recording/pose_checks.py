"""Checks that a recording's poses fit its depth, and names the likely mistake if they do not.

Where two frames show one spot, the first one's reading must reproject onto the second one's. If it
does not, each usual mistake is undone in turn, to see whether that makes the frames agree.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np

from lookplangraph.errors import InputError
from lookplangraph.mapping.recording.keyframes import Keyframe
from lookplangraph.perception.depth import thinned
from lookplangraph.perception.plausibility import (
    CONVENTION,
    CONVENTION_MISTAKES,
    PoseCorrection,
    with_scaled_position,
)

PAIRS_CHECKED = 16
TOLERANCE = 0.04
"""Two readings of one spot agree if they differ by less than this share."""
CLEAN, LEAST_OVERLAP = 0.92, 0.05
"""Poses are right if this share of the common spots agree, and those are this share of all."""
GOOD_SCORE, BETTER_BY = 0.3, 0.1
"""A mistake is named if undoing it gives this score, and gains this much."""
SCALES_TRIED = 0.001, 0.01, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.7, 1.4, 2, 2.5, 3, 4, 5, 8, 10
LOWEST_CAMERA, HIGHEST_CAMERA = 0.08, 3.2
"""The metres above the floor between which a camera can be."""

_UNITS = "Depth must be in millimetres, and poses in metres"
_Pairs = Sequence[tuple[Keyframe, Keyframe]]


@dataclass(frozen=True)
class _Agreement:
    """What became of each frame's readings in the next frame, as shares of all its readings."""

    common: float
    agreeing: float
    contradicting: float
    """The next frame sees through these. Those that are merely hidden from it prove nothing."""

    @property
    def score(self) -> float:
        """One number by which to compare corrections. A contradiction weighs most."""
        return self.agreeing - 3 * self.contradicting


def check_poses(keyframes: Sequence[Keyframe], source: str) -> None:
    """Raise an error that names the cause, if consecutive frames disagree about what they show."""
    pairs = thinned(list(pairwise(keyframes)), PAIRS_CHECKED)
    as_given = _agreement(pairs, lambda pose: pose)
    if as_given.agreeing >= CLEAN * as_given.common and as_given.agreeing > LEAST_OVERLAP:
        return
    scores = {cause: _agreement(pairs, undo).score for cause, undo in _usual_mistakes().items()}
    cause = max(scores, key=lambda cause: scores[cause])
    if scores[cause] > max(as_given.score + BETTER_BY, GOOD_SCORE):
        raise InputError(f"{source}: {cause}.")
    if as_given.contradicting > max(as_given.agreeing, LEAST_OVERLAP):
        raise InputError(
            f"{source}: the poses do not fit the depth images: one frame has things where the next "
            "sees empty space. Check the scale, the intrinsics and the numbering of the files."
        )


def check_height(keyframes: Sequence[Keyframe], source: str) -> None:
    """Check the camera's height in levelled frames, in case depth and poses share a wrong scale."""
    height = float(np.median([frame.position[2] for frame in keyframes]))
    if not LOWEST_CAMERA < height < HIGHEST_CAMERA:
        raise InputError(
            f"{source}: the scale is wrong: it puts the camera {height:.2f} m above the floor. "
            f"{_UNITS}."
        )


def _usual_mistakes() -> dict[str, PoseCorrection]:
    """The words for each mistake, with the change to a pose that would undo it."""
    mistakes = {}
    for mistake, undo in CONVENTION_MISTAKES.items():
        mistakes[f"each pose probably {mistake}. {CONVENTION}"] = undo
    for factor in SCALES_TRIED:
        cause = f"the scale is wrong: depth reads about {factor:g} times what the poses imply"
        mistakes[f"{cause}. {_UNITS}"] = partial(with_scaled_position, factor=factor)
    return mistakes


def _agreement(pairs: _Pairs, correct: PoseCorrection) -> _Agreement:
    """Reproject a sample of each pair's first frame into its second, with corrected poses."""
    errors = [np.array([np.nan])]  # So that there is a mean even with no pairs.
    for first, second in pairs:
        first = replace(first, pose=correct(first.pose))
        second = replace(second, pose=correct(second.pose))
        # `Keyframe.points` would drop far readings, and with a wrong scale those may be all.
        points = (first.rays(10) * first.metres[::10, ::10, None] + first.position).reshape(-1, 3)
        _, depths, readings = second.project(points[np.isfinite(points[:, 0])])
        errors.append(depths / readings - 1)
    error = np.concatenate(errors)
    return _Agreement(
        common=float(np.isfinite(error).mean()),
        agreeing=float((np.abs(error) < TOLERANCE).mean()),
        contradicting=float((error < -TOLERANCE).mean()),
    )
