"""Tells furniture from objects in a depth image: furniture is made of large flat faces.

Lengths are in metres.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from lookplangraph.perception.depth import Depth, Mask, Points
from lookplangraph.scene.node import State

FURNITURE_SPAN = 0.52
"""A flat face at least this long is furniture."""
PANEL_SPAN = 0.12
"""So is an upright face this long that meets upright furniture in a corner."""
RECESS = 0.15
"""A cupboard is at least this deep."""
FLAT = 0.0003
"""A flat face bends less than this from one pixel to the next."""
SKIN = 0.0015
"""A point this near to a face is part of it."""
_LEAST_PIXELS = 30
_EDGE_PIXELS = 4


@dataclass(frozen=True, eq=False)
class _Face:
    window: tuple[slice, ...]
    mask: Mask
    """Within the window."""
    sample: Points
    normal: NDArray[np.floating]
    span: float
    aimed_at: bool
    """Whether it stops short of the picture's lower edge, as the floor underfoot does not."""

    def distance(self, points: Points) -> NDArray[np.floating]:
        return np.asarray(abs(points @ self.normal - self.sample.mean(0) @ self.normal))

    @property
    def upright(self) -> bool:
        return bool(abs(self.normal[2]) < 0.1)

    @property
    def height(self) -> float:
        return float(self.sample[:, 2].mean())


def _bend(metres: NDArray[np.floating]) -> NDArray[np.floating]:
    """How far each pixel lies off the plane of its neighbours. On a plane, 1/depth is linear."""
    inverse = np.pad(1 / metres, 1, mode="reflect", reflect_type="odd")
    middle = 2 * inverse[1:-1, 1:-1]
    across = inverse[1:-1, 2:] + inverse[1:-1, :-2] - middle
    down = inverse[2:, 1:-1] + inverse[:-2, 1:-1] - middle
    bent: NDArray[np.floating] = (np.abs(across) + np.abs(down)) * metres**2
    return bent


def standing_out(points: Points, depth: Depth) -> Mask:
    """The pixels that are neither furniture nor under it."""
    faces = list(_faces(points, _bend(depth.metres) < FLAT))
    large = [face for face in faces if face.span >= FURNITURE_SPAN]
    panels = [face for face in faces if any(_in_corner(face, wall) for wall in large)]
    rest: Mask = np.isfinite(points[..., 2])
    furniture = [*large, *panels]
    for face in faces:  # objects in front may cut a large face into small ones
        if any(other.distance(face.sample).max() < SKIN for other in furniture):
            near = face.distance(points[face.window]) < SKIN
            rest[face.window] &= ~ndimage.binary_dilation(face.mask, None, _EDGE_PIXELS, near)
    left = points[rest]
    on_face = np.any([face.distance(left) < SKIN / 2 for face in furniture], axis=0)
    rest[rest] = ~on_face & (left[:, 2] > _lowest_surface(large))
    return rest


def _lowest_surface(faces: list[_Face]) -> float:
    """The height under which there are only legs. The camera is aimed at the piece in question."""
    level = [face for face in faces if abs(face.normal[2]) > 0.9]
    return min((face.height for face in level if face.aimed_at), default=-np.inf)


def _faces(points: Points, flat: Mask) -> Iterator[_Face]:
    labels, _ = ndimage.label(flat)
    sizes = np.bincount(labels.ravel())
    for label, box in enumerate(ndimage.find_objects(labels), 1):
        if sizes[label] < _LEAST_PIXELS:
            continue
        window = tuple(slice(max(s.start - _EDGE_PIXELS, 0), s.stop + _EDGE_PIXELS) for s in box)
        mask = labels[window] == label
        sample = points[window][mask][:: 1 + sizes[label] // 1000].astype(np.float64)
        axes = np.linalg.svd(sample - sample.mean(0), full_matrices=False)[2]
        length, _, warp = np.ptp(sample @ axes.T, axis=0)
        if warp < 2 * SKIN:
            yield _Face(window, mask, sample, axes[2], length, box[0].stop < len(flat) - 2)


def _in_corner(face: _Face, wall: _Face) -> bool:
    if not (face.upright and wall.upright and PANEL_SPAN <= face.span < FURNITURE_SPAN):
        return False
    square = abs(face.normal @ wall.normal) < 0.02
    return bool(square and wall.distance(face.sample).min() < 0.03)


def under_a_roof(points: Points, thing: Mask) -> bool:
    """Whether something reaches out over a thing, as a cupboard's top or shelf does."""
    rows, columns = np.nonzero(thing)
    above = points[: rows.min(), columns.min() : columns.max() + 1].reshape(-1, 3)
    higher = above[:, 2] > points[thing][:, 2].max() - 0.05
    return bool(np.sum(higher & (above[:, 1] < points[thing][:, 1].max())) > _LEAST_PIXELS)


def door_state(points: Points) -> State | None:
    """Open if the middle of the picture lies in a recess, and closed if it is one upright face."""
    height, width = points.shape[:2]
    ahead = np.nan_to_num(points[height // 4 : -height // 4, :, 1], nan=np.inf)
    left = np.minimum.accumulate(ahead, axis=1)
    right = np.minimum.accumulate(ahead[:, ::-1], axis=1)[:, ::-1]
    recessed = np.isfinite(ahead) & (ahead > np.maximum(left, right) + RECESS)
    if recessed[:, width // 3 : -width // 3].mean() > 0.1:
        return State.OPEN
    plan = points[2 * height // 5 : -2 * height // 5, 4 * width // 9 : -4 * width // 9, :2]
    plan = plan[np.isfinite(plan[..., 0])]
    is_face = len(plan) > _LEAST_PIXELS and thickness(plan) < 0.005
    return State.CLOSED if is_face else None


def thickness(plan: Points) -> float:
    """How far points seen from above stray from a line: nothing, for an upright face."""
    return float(np.linalg.svd(plan - plan.mean(0), compute_uv=False)[1] / len(plan) ** 0.5)
