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

from lookplangraph.mapping.corridors import corridors
from lookplangraph.mapping.occupancy import Grid, clearance_of
from lookplangraph.perception.depth import Mask, Points

SPECK = 1.3
"""An obstacle that stands free and is shorter than this is clutter, and no wall."""
TABLE_AREA, TABLE_WIDTH, COMPACT = 14.0, 0.6, 0.55
"""So is one of fewer square metres, if it is wider than a wall and fills its convex hull."""
CRACK = 0.12
"""Free space with less clearance than this is a gap in a wall, or a ray of the laser."""
SLIVER = 0.5
"""A strip of floor beside a corridor that is narrower than this is part of it."""
NARROWEST_DOORWAY, WIDEST_DOORWAY = 0.65, 2.3
NARROWING = 0.65
"""A doorway is at most this share of the width of the narrower of the rooms that it joins."""
SMALLEST_ROOM, NARROWEST_ROOM = 2.2, 0.9
"""Square metres of floor, and metres across."""
ALCOVE, WIDE_OPEN = 8.0, 0.8
"""A place of fewer square metres is no room unless a doorway leads in. Its way in is
none if it has this share of its width."""
DEEPEST_BAY, BAY_SHAPE = 3.0, 1.5
"""Nor is a bay: it is less deep than this, and its open side is so many times its depth."""
BEND = 1.5
"""Two corridors are one if they meet within this many widths of an end of each."""

Labels = Points
"""A number for each cell. Zero is no room."""


@dataclass
class Border:
    """Where two regions meet with no wall between them."""

    widest: tuple[int, int]
    """The row and column of its cell with the most clearance."""
    cells: int = 0


def segment(grid: Grid) -> Labels:
    """Number the rooms from 1. A room covers its clutter too."""
    floor = _without_clutter(grid)
    strips = _with_margins(corridors(floor, grid.resolution), floor, grid.resolution)
    clearance = clearance_of(floor & (strips == 0), grid.resolution)
    rooms = _joined_across_wide_passes(_basins(clearance), clearance)
    regions = _renumbered(np.where(strips > 0, strips + rooms.max(), rooms))
    regions = _grown(regions, floor, round(CRACK / grid.resolution) + 2)
    whole = clearance_of(floor, grid.resolution)
    while (fewer := _without_nooks(regions, strips, whole, grid.resolution)).max() < regions.max():
        regions = fewer
    return regions


def borders(labels: Labels, clearance: Points) -> dict[tuple[int, int], Border]:
    """For each two regions that touch, their border. The widest passes come first."""
    numbers = np.arange(labels.size).reshape(labels.shape)
    touches = []
    for here, there in (np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:]):
        differ = (labels[here] != labels[there]) & (labels[here] > 0) & (labels[there] > 0)
        pairs = np.sort([labels[here][differ], labels[there][differ]], axis=0)
        touches.append(np.vstack([pairs, numbers[here][differ]]).T)
    rows = np.concatenate(touches)
    rows = rows[np.argsort(-clearance.ravel()[rows[:, 2]], kind="stable")]
    found: dict[tuple[int, int], Border] = {}
    for first, second, cell in rows.tolist():
        found.setdefault((first, second), Border(divmod(cell, labels.shape[1]))).cells += 1
    return found


def _without_clutter(grid: Grid) -> Mask:
    """The free cells, with the chairs, tables and pillars that stand among them."""
    # A wall may have cracks, so what nearly touches counts as one obstacle.
    widened = ndimage.maximum_filter(np.pad(~grid.free, 1, constant_values=True), 2)
    obstacles, count = ndimage.label(widened, np.ones((3, 3)))
    is_clutter = np.zeros(count + 1, bool)
    for number, window in enumerate(ndimage.find_objects(obstacles), start=1):
        if number != obstacles[0, 0]:
            is_clutter[number] = _is_clutter(obstacles[window] == number, grid.resolution)
    return np.asarray(grid.free | is_clutter[obstacles[1:-1, 1:-1]])


def _is_clutter(shape: Mask, resolution: float) -> bool:
    if max(shape.shape) * resolution < SPECK:
        return True
    solid = ndimage.binary_fill_holes(shape)
    hull = shapely.multipoints(np.argwhere(shape) * resolution).convex_hull
    is_compact = solid.sum() * resolution**2 > COMPACT * hull.area
    is_wide = 2 * clearance_of(solid, resolution).max() > TABLE_WIDTH
    return bool(hull.area < TABLE_AREA and is_compact and is_wide)


def _basins(clearance: Points) -> Labels:
    """Each cell joins the peak that it reaches by steepest ascent."""
    heights = np.pad(ndimage.gaussian_filter(clearance, 1), 1)
    walkable = np.pad(clearance > CRACK, 1)
    heights[~walkable] = 0
    cells, flat = np.flatnonzero(walkable), heights.ravel()
    uphill, steepest = np.arange(flat.size), np.zeros(len(cells))
    for down in (-1, 0, 1):
        for across in (-1, 0, 1):
            neighbours = cells + down * heights.shape[1] + across
            slope = (flat[neighbours] - flat[cells]) / (np.hypot(down, across) or 1)
            steeper = slope > steepest
            uphill[cells[steeper]], steepest[steeper] = neighbours[steeper], slope[steeper]
    while not np.array_equal(further := uphill[uphill[cells]], uphill[cells]):
        uphill[cells] = further
    return _renumbered((uphill.reshape(heights.shape) * walkable)[1:-1, 1:-1])


def _joined_across_wide_passes(basins: Labels, clearance: Points) -> Labels:
    """Two basins are one room unless the pass between them is a doorway."""
    widths = _widths(basins, clearance)
    rooms: UnionFind[int] = UnionFind()
    for pair, border in borders(basins, clearance).items():
        first, second = rooms[pair[0]], rooms[pair[1]]
        doorway = min(WIDEST_DOORWAY, NARROWING * min(widths[first], widths[second]))
        if first != second and 2 * clearance[border.widest] > doorway:
            rooms.union(first, second)
            widths[rooms[first]] = max(widths[first], widths[second])
    return _renumbered(np.array([rooms[number] for number in range(len(widths))])[basins])


def _without_nooks(regions: Labels, strips: Labels, clearance: Points, resolution: float) -> Labels:
    """What is too small or too open for a room joins its neighbour, and so does a bend."""
    widths = _widths(regions, clearance)
    areas = np.bincount(regions.ravel()) * resolution**2
    corridor_cells = ndimage.value_indices(regions * (strips > 0), ignore_value=0)
    rooms: UnionFind[int] = UnionFind()

    def is_small(room: int) -> bool:
        return bool(areas[room] < SMALLEST_ROOM or widths[room] < NARROWEST_ROOM)

    def is_nook(room: int, border: Border) -> bool:
        way_in = 2 * clearance[border.widest]
        is_door = NARROWEST_DOORWAY < way_in <= WIDE_OPEN * widths[room]
        is_alcove = areas[room] < ALCOVE and not is_door
        opening = border.cells * resolution
        is_open = areas[room] / opening < min(DEEPEST_BAY, opening / BAY_SHAPE)
        return is_small(room) or is_open or (is_alcove and room not in corridor_cells)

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
    kept = [0 if is_small(rooms[number]) else rooms[number] for number in range(len(areas))]
    return _renumbered(np.array(kept)[regions])


def _width_at_end(corridor: tuple[Points, Points], cell: tuple[int, int]) -> float:
    """A corridor's width in cells, if a cell is at one of its ends, and otherwise zero."""
    length = np.hypot(*np.ptp(corridor, axis=1)) + 1
    width = len(corridor[0]) / length
    farthest = np.hypot(*(np.transpose(corridor) - cell).T).max()
    return float(width) if farthest > length - BEND * width else 0.0


def _widths(regions: Labels, clearance: Points) -> Points:
    """By number, the diameter of the widest free disc whose centre is in each region."""
    widths = np.zeros(regions.max() + 1)
    np.maximum.at(widths, regions.ravel(), 2 * clearance.ravel())
    return widths


def _with_margins(strips: Labels, floor: Mask, resolution: float) -> Labels:
    """A corridor takes in the slivers of floor between it and its uneven walls."""
    rest = floor & (strips == 0)
    side = round(SLIVER / resolution)
    slivers = rest & ~ndimage.grey_opening(rest, side)
    return _grown(strips, slivers, side)


def _grown(rooms: Labels, floor: Mask, steps: int) -> Labels:
    """Spread the rooms over some floor, by so many cells."""
    for _ in range(steps):
        nearest = ndimage.maximum_filter(rooms, 3)
        rooms = np.where(floor & (rooms == 0), nearest, rooms)
    return rooms


def _renumbered(labels: Labels) -> Labels:
    """From 1, with no number left out."""
    used = np.bincount(labels.ravel()) > 0
    used[0] = False
    return np.asarray((np.cumsum(used) * used)[labels], np.int32)
