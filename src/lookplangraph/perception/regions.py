"""Finds where the objects are in a depth image, without knowing what they are.

Lengths are in metres.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse, spatial

from lookplangraph.perception.depth import Depth, Mask, Points
from lookplangraph.perception.surfaces import standing_out, thickness

SMALLEST, LARGEST = 0.025, 1.0
"""The bounds of an object's longest side."""
CELL = 0.006
"""Points in neighbouring cubes of this size belong together."""
NEAR = 0.02
"""A piece may stick out this far from the thing that it belongs to."""
LEAST_PIXELS = 20


@dataclass(frozen=True, eq=False)
class Region:
    mask: Mask
    scene: Points
    """The point of every pixel in the picture."""

    @cached_property
    def points(self) -> Points:
        return self.scene[self.mask]

    @cached_property
    def size(self) -> Points:
        return np.asarray(np.ptp(self.points, axis=0))

    @cached_property
    def centre(self) -> Points:
        return np.asarray(self.points.min(0) + self.size / 2)

    @cached_property
    def length(self) -> float:
        """Its longest side, whichever way it is turned."""
        plan = self.points[:, :2] - self.centre[:2]
        return float(max(self.size[2], 2 * np.linalg.norm(plan, axis=1).max()))

    @cached_property
    def base(self) -> float:
        return float(self.points[:, 2].min())

    @cached_property
    def flat(self) -> bool:
        return bool(np.ptp(np.quantile(self.points[:, 2], [0, 0.9])) < 0.15 * self.length)

    def gap(self, other: "Region") -> float:
        """Between the boxes around the two."""
        return float(np.max(np.abs(self.centre - other.centre) - (self.size + other.size) / 2))

    def part(self, chosen: Mask) -> "Region":
        """`chosen` has an entry for each of its points."""
        mask = self.mask.copy()
        mask[self.mask] = chosen
        return Region(mask, self.scene)

    def __or__(self, other: "Region") -> "Region":
        return Region(self.mask | other.mask, self.scene)


def find_regions(depth: Depth) -> list[Region]:
    """The largest comes first."""
    points = depth.points()
    rest = standing_out(points, depth)
    pieces = [piece for piece in clusters(Region(rest, points)) if not _is_furniture(piece)]
    wholes = _largest_first(_joined(pieces))
    return [r for r in wholes if r.length >= SMALLEST and len(r.points) >= 2 * LEAST_PIXELS]


def clusters(region: Region) -> list[Region]:
    cubes = np.floor(region.points / CELL).astype(np.int64)
    _, first, cube_of = np.unique(cubes @ (1 << 40, 1 << 20, 1), True, True)
    pairs = spatial.KDTree(cubes[first]).query_pairs(1.8, output_type="ndarray")
    graph = sparse.coo_array((np.ones(len(pairs)), pairs.T), shape=(len(first),) * 2)
    labels = np.full(region.mask.shape, -1)
    labels[region.mask] = sparse.csgraph.connected_components(graph, directed=False)[1][cube_of]
    large = np.flatnonzero(np.bincount(labels[region.mask]) >= LEAST_PIXELS // 2)
    return [Region(labels == label, region.scene) for label in large]


def _is_furniture(piece: Region) -> bool:
    """A scrap of an upright face, or something that runs out of the picture."""
    if piece.mask[[0, -1]].any() or piece.mask[:, [0, -1]].any() or piece.size.max() > LARGEST:
        return True
    return thickness(piece.points[:, :2]) < 0.0002


def _joined(pieces: list[Region]) -> list[Region]:
    """A thing hides parts of itself, so a piece within a larger one's footprint belongs to it."""
    wholes: list[Region] = []
    for piece in _largest_first(pieces):
        whole = next((whole for whole in wholes if _within(piece, whole)), None)
        if whole:
            wholes.remove(whole)
        wholes.append(whole | piece if whole else piece)
    return wholes if len(wholes) == len(pieces) else _joined(wholes)


def _largest_first(regions: list[Region]) -> list[Region]:
    return sorted(regions, key=lambda region: -len(region.points))


def _within(piece: Region, whole: Region) -> bool:
    """A thing is taken to be as deep as it is wide, though its back does not show."""
    beside, behind, above = np.abs(piece.centre - whole.centre) - whole.size / 2
    stands = piece.base < whole.base + NEAR and min(piece.size[0], piece.size[2]) > 2 * NEAR
    scrap = not stands and len(piece.points) < 0.15 * len(whole.points)
    if piece.centre[1] > whole.centre[1]:
        behind -= np.clip(whole.size[0] - whole.size[1], 0, 0.15) * (1 if scrap else 0.4)
    reach = NEAR if scrap else NEAR / 2
    return bool(beside < reach and behind < NEAR and above - piece.size[2] / 2 < NEAR)
