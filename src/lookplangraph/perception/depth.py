"""What a depth camera measures."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookplangraph.errors import InputError

Mask = NDArray[np.bool_]
Points = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Depth:
    """A depth image, aligned with a colour picture, from a camera with no roll."""

    metres: NDArray[np.floating]
    """Rows of distances along the camera's axis. Zero or NaN is no reading."""
    field_of_view: float
    """Degrees, from the top of the picture to its bottom."""
    pitch: float
    """Degrees by which the camera looks down."""

    def __post_init__(self) -> None:
        metres = np.asarray(self.metres)
        if metres.ndim != 2 or min(metres.shape) < 16:
            raise InputError(f"A depth image has at least 16 rows and columns, not {metres.shape}.")
        if metres.dtype.kind != "f":
            raise InputError(f"A depth image holds metres as floats, not {metres.dtype}.")
        if not -90 <= self.pitch <= 90:
            raise InputError(f"A pitch is -90 to 90 degrees, not {self.pitch}.")
        if not 5 <= self.field_of_view < 180:
            raise InputError(f"A field of view is in degrees, not {self.field_of_view}.")
        read = np.isfinite(metres) & (metres > 0)
        object.__setattr__(self, "metres", np.where(read, metres, np.nan).astype(np.float32))

    @property
    def focal_length(self) -> float:
        """In pixels."""
        return len(self.metres) / 2 / math.tan(math.radians(self.field_of_view) / 2)

    def points(self) -> Points:
        """For each pixel, the metres to the right of the camera, ahead of it and above it."""
        height, width = self.metres.shape
        rows, columns = np.mgrid[:height, :width].astype(np.float32)
        right = (columns - (width - 1) / 2) / self.focal_length
        up = ((height - 1) / 2 - rows) / self.focal_length
        sin, cos = math.sin(math.radians(self.pitch)), math.cos(math.radians(self.pitch))
        rays = np.stack([right, cos + up * sin, up * cos - sin], axis=-1)
        return np.asarray(rays * self.metres[..., None], np.float32)
