"""An occupancy grid, and the pair of a YAML file and an image in which ROS keeps one."""

import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import yaml
from numpy.typing import ArrayLike
from PIL import Image
from pydantic import BeforeValidator, Field

from lookplangraph.errors import InputError, require
from lookplangraph.formats.documents import read_document, write_text
from lookplangraph.formats.fields import FileEntry, as_list
from lookplangraph.perception.depth import Mask, Points, blocks
from lookplangraph.perception.images import FORMATS, opened
from lookplangraph.scene.geometry import yaw_rotation

FREE, UNKNOWN, OCCUPIED = 254, 205, 0
"""The greys that map_saver writes."""
FINEST = 0.035
"""Cells of fewer metres than this are pooled. They cost time, and show no more of the rooms."""


@dataclass(frozen=True, eq=False)
class Grid:
    """An occupancy grid: a floor as square cells, each of them free, occupied or unknown.

    Row numbers grow with y and column numbers with x, from the origin.
    """

    free: Mask
    occupied: Mask
    resolution: float
    """The metres along a cell's side."""
    origin: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """The x, y and yaw of the first cell's outer corner."""

    @cached_property
    def clearance(self) -> Points:
        """For each cell, the metres to the nearest one that is not free."""
        return clearance_of(self.free, self.resolution)

    def metres(self, cells: ArrayLike) -> Points:
        """Convert cells, each given as a row and a column, to the x and y of their middles."""
        along = (np.asarray(cells)[..., ::-1] + 0.5) * self.resolution
        return np.asarray(along @ self._rotation.T + self.origin[:2])

    def cells(self, metres: ArrayLike) -> Points:
        """Convert points to the rows and columns of their cells, which may lie beyond the grid."""
        along = (np.asarray(metres)[..., :2] - self.origin[:2]) @ self._rotation
        return np.asarray(np.floor(along[..., ::-1] / self.resolution), int)

    def at(self, layer: Points, metres: ArrayLike) -> Points:
        """Read an array of this grid's shape under some points. Beyond its edge, it is zero."""
        cells = self.cells(metres)
        within = cells.clip(0, np.array(layer.shape) - 1)
        values = layer[within[..., 0], within[..., 1]]
        return np.asarray(values * (cells == within).all(axis=-1))

    def image(self) -> Image.Image:
        """Draw the grid as map_saver does, with y upwards."""
        greys = np.select([self.free, self.occupied], [FREE, OCCUPIED], UNKNOWN)
        return Image.fromarray(greys[::-1].astype(np.uint8))

    @property
    def _rotation(self) -> Points:
        return yaw_rotation(self.origin[2])[:2, :2]


def clearance_of(free: Mask, resolution: float) -> Points:
    """The Euclidean distance transform, in metres. The edge of the array counts as a wall."""
    ndimage = require("scipy.ndimage", "map")
    distances = ndimage.distance_transform_edt(np.pad(free, 1))[1:-1, 1:-1]
    return np.asarray(distances * resolution, np.float32)


class _MapFile(FileEntry):
    """The keys of map_server's YAML file."""

    takes_extras = True

    image: str
    resolution: float = Field(gt=0)
    origin: Annotated[tuple[float, float, float], BeforeValidator(as_list)] = (0.0, 0.0, 0.0)
    negate: bool = False
    occupied_thresh: float = Field(default=0.65, ge=0, le=1)
    free_thresh: float = Field(default=0.196, ge=0, le=1)
    mode: Annotated[Literal["trinary", "scale", "raw"], BeforeValidator(str.lower)] = "trinary"


def read_grid(path: Path) -> Grid:
    """Read the occupancy map that a map_server YAML file describes."""
    if path.suffix.lower() in (".pgm", ".png"):
        raise InputError(f"{path}: give the YAML file beside this image, which has its scale.")
    file = _MapFile.read(read_document(path), str(path))
    image_path = path.parent / file.image
    if not image_path.exists():  # An absolute path may be that of the robot which saved the map.
        image_path = path.with_name(image_path.name)
    with opened(image_path, (*FORMATS, "PPM")) as image:
        free, occupied = _classified(image, file)
    if not free.any():
        raise InputError(f"{path}: no cell of {file.image} is free. Check negate and free_thresh.")
    step = math.ceil(FINEST / file.resolution)
    # An image's first row has the greatest y. A pooled cell is free only if all of its parts are.
    pooled_free = np.asarray(blocks(free[::-1], step).all(axis=2))
    pooled_occupied = np.asarray(blocks(occupied[::-1], step).any(axis=2))
    return Grid(pooled_free, pooled_occupied, file.resolution * step, file.origin)


def write_grid(grid: Grid, path: Path) -> None:
    """Write a YAML file that `read_grid` and map_server read, with a PNG image beside it."""
    image = path.with_suffix(".png")
    file = _MapFile(image=image.name, resolution=grid.resolution, origin=grid.origin)
    write_text(path, yaml.safe_dump(file.model_dump(mode="json") | {"negate": 0}))
    grid.image().save(image)


def _classified(image: Image.Image, file: _MapFile) -> tuple[Mask, Mask]:
    """Find the free pixels and the occupied ones, by map_server's rules."""
    greys, is_opaque = _greys(image)
    if file.mode == "raw":
        occupancy, is_known = greys / 100, greys <= 100
    else:
        occupancy = greys / 255 if file.negate else 1 - greys / 255
        is_known = is_opaque
    if file.mode == "trinary":
        # Nav2 saves a free_thresh of 0.25, under which its own grey for "unknown" would be free.
        is_known = is_known & (greys.round() != UNKNOWN)
    free = is_known & (occupancy <= file.free_thresh)
    occupied = is_known & (occupancy >= file.occupied_thresh)
    return free, occupied


def _greys(image: Image.Image) -> tuple[Points, Mask]:
    """Give each pixel's level from 0 to 255, and whether it is opaque."""
    if image.mode.startswith("I"):  # It has 16 bits.
        greys = np.asarray(image) / 257
        return greys, np.ones(greys.shape, bool)
    pixels = np.asarray(image.convert("RGBA"))
    return pixels[..., :3].mean(axis=2, dtype=np.float32), pixels[..., 3] == 255
