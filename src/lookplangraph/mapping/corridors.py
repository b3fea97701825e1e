"""Finds the corridors of a floor: long, straight strips with a wall on each side most of the way.

A watershed would cut a corridor at every junction, and give the pieces to the rooms beside it.
Lengths are in metres.
"""

import numpy as np
from scipy import ndimage

from lookplangraph.perception.depth import Mask, Points

NARROWEST, WIDEST = 0.8, 3.8
ELONGATION = 3.5
"""A corridor is at least this many times as long as it is wide."""
LONGEST_OPENING = {10.0: 4.0, 4.0: 1.3}
"""By its least length, the widest door or junction that a corridor runs on past."""
WALLED = 0.4
"""The least share of its length that has both walls."""
OTHER_WING = 0.35
"""Walls at another angle count if they have this share of the length of those at the commonest."""


def corridors(floor: Mask, resolution: float) -> Points:
    """A number for each cell of a corridor, and zero elsewhere. The grander keeps a crossing."""
    strips: list[tuple[float, Points]] = []
    for angle in wall_angles(floor):
        turned = ndimage.rotate(floor, angle, order=0)
        for shortest in LONGEST_OPENING:
            along = _strips(turned, resolution, shortest)
            across = _strips(turned.T, resolution, shortest).T
            for labels in along, across:
                found = _turned_back(labels, angle, floor.shape) * floor
                for cells in ndimage.value_indices(found, ignore_value=0).values():
                    length = np.hypot(*np.ptp(cells, axis=1)) + 1
                    strips.append((len(cells[0]) ** 2 / length, np.array(cells)))
    labels = np.zeros(floor.shape, np.int32)
    for _, cells in sorted(strips, key=lambda strip: -strip[0]):
        cells = cells[:, labels[*cells] == 0]
        if cells.size:
            labels[*cells] = labels.max() + _pieces(cells)
    return labels


def _pieces(cells: Points) -> Points:
    """For each of some cells, the number of its connected piece."""
    local = cells - cells.min(axis=1, keepdims=True)
    mask = np.zeros(local.max(axis=1) + 1, bool)
    mask[*local] = True
    return np.asarray(ndimage.label(mask)[0][*local])


def wall_angles(floor: Mask) -> list[float]:
    """The degrees, from 0 to 90, at which most walls run: the peaks of the gradient's histogram."""
    smooth = floor.astype(np.float32)
    down, across = (ndimage.gaussian_filter(smooth, 3, order=order) for order in ((1, 0), (0, 1)))
    degrees = np.degrees(np.arctan2(down, across)).round().astype(int) % 90
    lengths = np.bincount(degrees.ravel(), (down**2 + across**2).ravel(), minlength=90)
    lengths = ndimage.gaussian_filter1d(lengths, 1, mode="wrap")
    is_peak = lengths == ndimage.maximum_filter1d(lengths, 21, mode="wrap")
    peaks = np.flatnonzero(is_peak & (lengths > OTHER_WING * lengths.max()))
    return [float(peak) for peak in peaks[np.argsort(-lengths[peaks])]]


def _strips(floor: Mask, resolution: float, shortest: float) -> Points:
    """The corridors that run along the rows."""
    widths = _run_lengths(floor.T).T * resolution
    walled = (widths >= NARROWEST) & (widths <= WIDEST)
    openings = _lies_between(floor & ~walled, walled, LONGEST_OPENING[shortest] / resolution)
    bridged = walled | openings
    is_long = _run_lengths(bridged) * resolution >= shortest
    is_wide = _run_lengths(is_long.T).T * resolution >= NARROWEST
    labels, _ = ndimage.label(is_wide)
    for number, window in enumerate(ndimage.find_objects(labels), start=1):
        strip = labels[window] == number
        both_walls = strip & walled[window]
        width = np.median(widths[window][both_walls]) if both_walls.any() else np.inf
        is_walled = both_walls.sum() >= WALLED * strip.sum()
        if not is_walled or strip.shape[1] * resolution < ELONGATION * width:
            labels[window][strip] = 0
    return np.asarray(labels)


def _runs(cells: Mask) -> Points:
    """A number for each unbroken run along a row."""
    return np.asarray(ndimage.label(cells, [[0, 0, 0], [1, 1, 1], [0, 0, 0]])[0])


def _run_lengths(cells: Mask) -> Points:
    runs = _runs(cells)
    return np.asarray(np.bincount(runs.ravel())[runs] * cells)


def _lies_between(gaps: Mask, ends: Mask, longest: float) -> Mask:
    """The short runs of `gaps` that have a cell of `ends` before and after them."""
    runs = _runs(gaps)
    lengths = np.bincount(runs.ravel())
    before = np.bincount(runs[:, 1:][ends[:, :-1]], minlength=len(lengths))
    after = np.bincount(runs[:, :-1][ends[:, 1:]], minlength=len(lengths))
    return np.asarray(((before > 0) & (after > 0) & (lengths <= longest))[runs] & gaps)


def _turned_back(labels: Points, angle: float, shape: tuple[int, ...]) -> Points:
    turned = ndimage.rotate(labels, -angle, order=0)
    top, left = (np.array(turned.shape) - shape) // 2
    return np.asarray(turned[top : top + shape[0], left : left + shape[1]])
