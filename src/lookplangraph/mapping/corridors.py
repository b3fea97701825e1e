"""Finds the corridors of a floor: long, straight strips with a wall on each side most of the way.

A watershed would cut a corridor at every junction, and give the pieces to the rooms beside it.
Lengths are in metres.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from lookplangraph.perception.depth import Mask, Points

NARROWEST, WIDEST = 0.8, 3.8
ELONGATION = 3.5
"""A corridor is at least this many times as long as it is wide."""
PASSES = [(10.0, 4.0), (4.0, 1.3)]
"""The least length of a corridor in each pass of the search, and the widest door or junction that
it runs on past. A long corridor may have wider openings than a short one."""
LEAST_WALLED_SHARE = 0.4
"""The share of a corridor that must have a wall on both sides."""
OTHER_WING = 0.35
"""Walls at another angle count if they have this share of the length of those at the commonest."""


def find_corridors(floor: Mask, resolution: float) -> Points:
    """Give each corridor's cells a number, and all other cells zero."""
    strips: list[Points] = []
    for angle in _wall_angles(floor):
        strips += _strips_at(angle, floor, resolution)
    labels = np.zeros(floor.shape, np.int32)
    for cells in sorted(strips, key=_importance, reverse=True):
        unclaimed = cells[:, labels[*cells] == 0]  # A crossing stays with the more important one.
        if unclaimed.size:
            labels[*unclaimed] = labels.max() + _pieces(unclaimed)
    return labels


def length_in_cells(cells: ArrayLike) -> float:
    """The length of a straight strip, which is given as an array of rows and one of columns."""
    return float(np.hypot(*np.ptp(cells, axis=1)) + 1)


def _importance(cells: Points) -> float:
    """A strip's area times its width, so that a main corridor outranks a side one."""
    area = int(cells.shape[1])
    return area**2 / length_in_cells(cells)


def _strips_at(angle: float, floor: Mask, resolution: float) -> Iterator[Points]:
    """Find the rows and columns of each corridor that runs at an angle, or square to it."""
    turned = ndimage.rotate(floor, angle, order=0)
    for shortest, widest_opening in PASSES:
        along = _strips_along_rows(turned, resolution, shortest, widest_opening)
        across = _strips_along_rows(turned.T, resolution, shortest, widest_opening).T
        for labels in along, across:
            on_floor = _turned_back(labels, angle, floor.shape) * floor
            for cells in ndimage.value_indices(on_floor, ignore_value=0).values():
                yield np.array(cells)


def _pieces(cells: Points) -> Points:
    """For each of some cells, the number of its connected piece."""
    local = cells - cells.min(axis=1, keepdims=True)
    mask = np.zeros(local.max(axis=1) + 1, bool)
    mask[*local] = True
    labels, _ = ndimage.label(mask)
    return np.asarray(labels[*local])


def _wall_angles(floor: Mask) -> list[float]:
    """The degrees, from 0 to 90, at which most walls run: the peaks of the gradient's histogram."""
    smooth = floor.astype(np.float32)
    down = ndimage.gaussian_filter(smooth, 3, order=(1, 0))
    across = ndimage.gaussian_filter(smooth, 3, order=(0, 1))
    degrees = np.degrees(np.arctan2(down, across)).round().astype(int) % 90
    lengths = np.bincount(degrees.ravel(), (down**2 + across**2).ravel(), minlength=90)
    lengths = ndimage.gaussian_filter1d(lengths, 1, mode="wrap")
    is_peak = lengths == ndimage.maximum_filter1d(lengths, 21, mode="wrap")
    peaks = np.flatnonzero(is_peak & (lengths > OTHER_WING * lengths.max()))
    return [float(peak) for peak in peaks[np.argsort(-lengths[peaks])]]


def _strips_along_rows(
    floor: Mask, resolution: float, shortest: float, widest_opening: float
) -> Points:
    """Number the corridors that run along the rows, from the lengths of runs of free cells."""
    widths = _run_lengths(floor.T).T * resolution
    walled = (widths >= NARROWEST) & (widths <= WIDEST)
    openings = _lies_between(floor & ~walled, walled, widest_opening / resolution)
    bridged = walled | openings
    is_long = _run_lengths(bridged) * resolution >= shortest
    is_wide = _run_lengths(is_long.T).T * resolution >= NARROWEST
    labels, _ = ndimage.label(is_wide)
    for number, window in enumerate(ndimage.find_objects(labels), start=1):
        strip = labels[window] == number
        both_walls = strip & walled[window]
        is_corridor = both_walls.sum() >= LEAST_WALLED_SHARE * strip.sum()
        if is_corridor:
            length, width = strip.shape[1] * resolution, np.median(widths[window][both_walls])
            is_corridor = length >= ELONGATION * width
        if not is_corridor:
            labels[window][strip] = 0
    return np.asarray(labels)


def _runs(cells: Mask) -> Points:
    """A number for each unbroken run along a row."""
    labels, _ = ndimage.label(cells, structure=[[0, 0, 0], [1, 1, 1], [0, 0, 0]])
    return np.asarray(labels)


def _run_lengths(cells: Mask) -> Points:
    """For each cell that is set, the length of its run along the row."""
    runs = _runs(cells)
    return np.bincount(runs.ravel())[runs] * cells


def _lies_between(gaps: Mask, ends: Mask, longest: float) -> Mask:
    """The short runs of `gaps` that have a cell of `ends` before and after them."""
    runs = _runs(gaps)
    lengths = np.bincount(runs.ravel())
    before = np.bincount(runs[:, 1:][ends[:, :-1]], minlength=len(lengths))
    after = np.bincount(runs[:, :-1][ends[:, 1:]], minlength=len(lengths))
    is_bridged = (before > 0) & (after > 0) & (lengths <= longest)
    return is_bridged[runs] & gaps


def _turned_back(labels: Points, angle: float, shape: tuple[int, ...]) -> Points:
    """Undo a rotation, and crop off the margins that the two rotations added."""
    turned = ndimage.rotate(labels, -angle, order=0)
    top, left = (np.array(turned.shape) - shape) // 2
    return np.asarray(turned[top : top + shape[0], left : left + shape[1]])
