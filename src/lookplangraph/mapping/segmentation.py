"""Divides the free space of an occupancy grid into rooms.

Corridors are found first. The rest is divided by a watershed on the distance transform: each basin
is a wide spot of floor, and two stay apart only where the pass between them is as narrow as a
doorway. Lengths are in metres.
"""

from dataclasses import dataclass

import numpy as np
import shapely
from networkx.utils import UnionFind
from scipy import ndimage

from lookplangraph.mapping.corridors import find_corridors, length_in_cells
from lookplangraph.mapping.occupancy import Grid, clearance_of
from lookplangraph.perception.depth import Mask, Points

SPECK = 1.3
"""An obstacle that stands free and is shorter than this is clutter, and no wall."""
TABLE_AREA, TABLE_WIDTH, TABLE_SOLIDITY = 14.0, 0.6, 0.55
"""A longer obstacle is clutter too if it covers fewer square metres than this, is wider than a
wall, and fills this share of its convex hull."""
CRACK = 0.12
"""Free space with less clearance than this is a gap in a wall, or a stray ray of the laser."""
SLIVER = 0.5
"""A strip of floor beside a corridor is part of it, if it is narrower than this."""
NARROWEST_DOORWAY, WIDEST_DOORWAY = 0.65, 2.3
NARROWING = 0.65
"""A doorway is at most this share of the width of the narrower of the rooms that it joins."""
SMALLEST_ROOM, NARROWEST_ROOM = 2.2, 0.9
"""The least square metres of a room's floor, and the least metres across it."""
LARGEST_ALCOVE = 8.0
"""A region of fewer square metres is an alcove of its neighbour, unless a doorway leads into it."""
WIDE_OPEN = 0.8
"""The way into such a region is no doorway if it has more than this share of the region's width."""
DEEPEST_BAY, BAY_SHAPE = 3.0, 1.5
"""A region is a bay if it is less deep than this, and its open side is so many times its depth."""
BEND = 1.5
"""Two corridors are one if they meet within this many widths of an end of each."""

Labels = Points
"""An array with the number of each cell's region, and zero for a cell that is in none."""


@dataclass
class Border:
    """Where two regions meet with no wall between them."""

    widest: tuple[int, int]
    """The row and column of its cell with the most clearance."""
    length: int = 0
    """Its length, in cells."""


def segment(grid: Grid) -> Labels:
    """Number the rooms and corridors of a grid from 1. A room covers its clutter too."""
    resolution = grid.resolution
    floor = _without_clutter(grid)
    corridors = _with_margins(find_corridors(floor, resolution), floor, resolution)
    room_clearance = clearance_of(floor & (corridors == 0), resolution)
    rooms = _joined_across_wide_passes(_watershed(room_clearance), room_clearance)
    regions = _renumbered(np.where(corridors > 0, corridors + rooms.max(), rooms))
    regions = _grown(regions, floor, round(CRACK / resolution) + 2)
    clearance = clearance_of(floor, resolution)
    while True:
        fewer = _without_nooks(regions, corridors, clearance, resolution)
        if fewer.max() == regions.max():
            return regions
        regions = fewer


def borders(labels: Labels, clearance: Points) -> dict[tuple[int, int], Border]:
    """Find the border of each two regions that touch. The widest passes come first."""
    cell_numbers = np.arange(labels.size).reshape(labels.shape)
    above_and_below = np.s_[:-1], np.s_[1:]
    left_and_right = np.s_[:, :-1], np.s_[:, 1:]
    tables = []
    for here, there in above_and_below, left_and_right:
        differ = (labels[here] != labels[there]) & (labels[here] > 0) & (labels[there] > 0)
        lower, higher = np.sort([labels[here][differ], labels[there][differ]], axis=0)
        tables.append(np.column_stack([lower, higher, cell_numbers[here][differ]]))
    touches = np.concatenate(tables)
    widest_first = np.argsort(-clearance.ravel()[touches[:, 2]], kind="stable")

    found: dict[tuple[int, int], Border] = {}
    for first, second, cell in touches[widest_first].tolist():
        if (first, second) not in found:
            found[first, second] = Border(widest=divmod(cell, labels.shape[1]))
        found[first, second].length += 1
    return found


def _without_clutter(grid: Grid) -> Mask:
    """The free cells, with the chairs, tables and pillars that stand among them."""
    # A wall may have cracks, so what nearly touches counts as one obstacle.
    widened = ndimage.maximum_filter(np.pad(~grid.free, 1, constant_values=True), 2)
    obstacles, count = ndimage.label(widened, np.ones((3, 3)))
    is_clutter = np.zeros(count + 1, bool)
    for number, window in enumerate(ndimage.find_objects(obstacles), start=1):
        if number != obstacles[0, 0]:  # That one is the outer wall, with all beyond it.
            is_clutter[number] = _is_clutter(obstacles[window] == number, grid.resolution)
    return np.asarray(grid.free | is_clutter[obstacles[1:-1, 1:-1]])


def _is_clutter(shape: Mask, resolution: float) -> bool:
    if max(shape.shape) * resolution < SPECK:
        return True
    solid = ndimage.binary_fill_holes(shape)
    hull = shapely.multipoints(np.argwhere(shape) * resolution).convex_hull
    is_compact = solid.sum() * resolution**2 > TABLE_SOLIDITY * hull.area
    is_wide = 2 * clearance_of(solid, resolution).max() > TABLE_WIDTH
    return bool(hull.area < TABLE_AREA and is_compact and is_wide)


def _watershed(clearance: Points) -> Labels:
    """Number the basins of a watershed: each cell joins the peak that steepest ascent leads to."""
    heights = np.pad(ndimage.gaussian_filter(clearance, 1), 1)
    walkable = np.pad(clearance > CRACK, 1)
    heights[~walkable] = 0
    cells, flat_heights = np.flatnonzero(walkable), heights.ravel()
    uphill, steepest = np.arange(heights.size), np.zeros(len(cells))
    for down in (-1, 0, 1):
        for across in (-1, 0, 1):
            neighbours = cells + down * heights.shape[1] + across
            slope = (flat_heights[neighbours] - flat_heights[cells]) / (np.hypot(down, across) or 1)
            is_steeper = slope > steepest
            uphill[cells[is_steeper]] = neighbours[is_steeper]
            steepest[is_steeper] = slope[is_steeper]
    # Pointer jumping doubles each cell's step uphill, until every cell points at its peak.
    while not np.array_equal(uphill[uphill[cells]], uphill[cells]):
        uphill[cells] = uphill[uphill[cells]]
    peaks = uphill.reshape(heights.shape) * walkable
    return _renumbered(peaks[1:-1, 1:-1])


def _joined_across_wide_passes(basins: Labels, clearance: Points) -> Labels:
    """Merge neighbouring basins into rooms, except where the pass between them is a doorway."""
    widths = _widths(basins, clearance)
    rooms: UnionFind[int] = UnionFind()
    for pair, border in borders(basins, clearance).items():
        first, second = rooms[pair[0]], rooms[pair[1]]
        doorway = min(WIDEST_DOORWAY, NARROWING * min(widths[first], widths[second]))
        if first != second and 2 * clearance[border.widest] > doorway:
            rooms.union(first, second)
            widths[rooms[first]] = max(widths[first], widths[second])
    room_of_basin = np.array([rooms[number] for number in range(len(widths))])
    return _renumbered(room_of_basin[basins])


def _without_nooks(
    regions: Labels, corridors: Labels, clearance: Points, resolution: float
) -> Labels:
    """Merge each nook, alcove and bay into its neighbour, and join corridors at their bends."""
    widths = _widths(regions, clearance)
    areas = np.bincount(regions.ravel()) * resolution**2
    corridor_cells = ndimage.value_indices(regions * (corridors > 0), ignore_value=0)
    rooms: UnionFind[int] = UnionFind()

    def is_small(room: int) -> bool:
        return bool(areas[room] < SMALLEST_ROOM or widths[room] < NARROWEST_ROOM)

    def is_nook(room: int, border: Border) -> bool:
        way_in = 2 * clearance[border.widest]
        is_door = NARROWEST_DOORWAY < way_in <= WIDE_OPEN * widths[room]
        is_alcove = areas[room] < LARGEST_ALCOVE and not is_door and room not in corridor_cells
        opening = border.length * resolution
        is_bay = areas[room] / opening < min(DEEPEST_BAY, opening / BAY_SHAPE)
        return bool(is_small(room) or is_bay or is_alcove)

    def is_bend(pair: tuple[int, int], border: Border) -> bool:
        if not all(region in corridor_cells for region in pair):
            return False
        ends = [_width_at_end(corridor_cells[region], border.widest) for region in pair]
        return min(ends) > NARROWING * max(ends)

    for pair, border in borders(regions, clearance).items():
        first, second = rooms[pair[0]], rooms[pair[1]]
        if first == second:
            continue
        if is_nook(first, border) or is_nook(second, border) or is_bend(pair, border):
            rooms.union(first, second)
            widths[rooms[first]] = max(widths[first], widths[second])
            areas[rooms[first]] = areas[first] + areas[second]
    room_of_region = np.zeros(len(areas), int)
    for number in range(len(areas)):
        if not is_small(rooms[number]):  # A small region with no neighbour is dropped.
            room_of_region[number] = rooms[number]
    return _renumbered(room_of_region[regions])


def _width_at_end(corridor: tuple[Points, Points], cell: tuple[int, int]) -> float:
    """A corridor's width in cells, if a cell is at one of its ends, and otherwise zero."""
    length = length_in_cells(corridor)
    width = len(corridor[0]) / length
    farthest = np.hypot(*(np.transpose(corridor) - cell).T).max()
    return float(width) if farthest > length - BEND * width else 0.0


def _widths(regions: Labels, clearance: Points) -> Points:
    """For each region's number, the diameter of the widest free disc whose centre is in it."""
    widths = np.zeros(regions.max() + 1)
    np.maximum.at(widths, regions.ravel(), 2 * clearance.ravel())
    return widths


def _with_margins(corridors: Labels, floor: Mask, resolution: float) -> Labels:
    """Give each corridor the slivers of floor between it and its uneven walls."""
    rest = floor & (corridors == 0)
    side = round(SLIVER / resolution)
    slivers = rest & ~ndimage.grey_opening(rest, side)
    return _grown(corridors, slivers, side)


def _grown(rooms: Labels, floor: Mask, steps: int) -> Labels:
    """Spread the rooms over some floor, by so many cells."""
    for _ in range(steps):
        nearest = ndimage.maximum_filter(rooms, 3)
        rooms = np.where(floor & (rooms == 0), nearest, rooms)
    return rooms


def _renumbered(labels: Labels) -> Labels:
    """Number the regions again from 1, with no number left out."""
    used = np.bincount(labels.ravel()) > 0
    used[0] = False
    return np.asarray((np.cumsum(used) * used)[labels], np.int32)
