"""Textured 3D models, and reading them from OBJ files."""

import io
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import trimesh
from numpy.typing import NDArray
from PIL.Image import Image

from lookplangraph.errors import InputError

Array = NDArray[Any]
Colour = tuple[float, ...]

Z_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])
"""Turns the y-up frame of OBJ files into ours."""
TEXTURE_SIDE = 512
MIN_VERTICES = 4
"""MuJoCo refuses a lone triangle."""


@dataclass(frozen=True, eq=False)
class MeshPart:
    """The triangles of a model that share one material, with its colour or texture."""

    vertices: Array
    faces: Array
    normals: Array
    material: str
    rgba: Colour
    uv: Array | None = None
    texture: Image | None = None


@dataclass(frozen=True, eq=False)
class Mesh:
    """A 3D model, in metres with z up, which stands on the origin and faces -y."""

    parts: tuple[MeshPart, ...]

    @cached_property
    def size(self) -> Array:
        """Its extent along x, y and z."""
        return np.asarray(np.ptp(self._points(), axis=0))

    @cached_property
    def radius(self) -> float:
        """The radius of the circle that it covers when it is turned about z."""
        return float(np.linalg.norm(self._points()[:, :2], axis=1).max())

    def transformed(self, matrix: Array) -> "Mesh":
        """Turn and stretch the model by a 3 by 3 matrix, and stand it on the origin again."""
        points = self._points() @ matrix.T
        low, high = points.min(axis=0), points.max(axis=0)
        foot = np.array([*(low + high)[:2] / 2, low[2]])
        inverse = np.linalg.inv(matrix)
        parts = []
        for part in self.parts:
            vertices = part.vertices @ matrix.T - foot
            normals = trimesh.unitize(part.normals @ inverse)
            parts.append(replace(part, vertices=vertices, normals=normals))
        return Mesh(tuple(parts))

    def scaled_to(self, longest: float) -> "Mesh":
        """Scale the model so that its longest side has this length."""
        return self.transformed(np.eye(3) * longest / self.size.max())

    def turned(self, degrees: float) -> "Mesh":
        """Turn the model about the vertical axis."""
        about_z = trimesh.transformations.rotation_matrix(np.radians(degrees), (0, 0, 1))
        return self.transformed(about_z[:3, :3])

    def painted(self, colour: Colour) -> "Mesh":
        """Paint the whole model in one colour, in place of its textures."""
        return Mesh(tuple(replace(p, rgba=(*colour, p.rgba[3]), texture=None) for p in self.parts))

    def _points(self) -> Array:
        return np.concatenate([part.vertices for part in self.parts])


def read_obj(text: bytes, beside: Any, source: str) -> Mesh:
    """Parse an OBJ model, in its own frame and units. `beside` finds its materials and textures."""
    file = io.StringIO(text.decode("utf-8-sig", errors="replace"))
    try:
        shapes = trimesh.load_scene(file, file_type="obj", resolver=beside).geometry.values()
        parts = tuple(_part(s) for s in shapes if isinstance(s, trimesh.Trimesh) and s.area > 0)
    except Exception as error:  # The reader lets any error through on a faulty file.
        raise InputError(f"{source}: not a readable OBJ model.") from error
    if not any(len(part.vertices) >= MIN_VERTICES for part in parts):
        raise InputError(f"{source}: the OBJ model has no surfaces.")
    return Mesh(tuple(part for part in parts if len(part.vertices) >= MIN_VERTICES))


def plain_box(side: float) -> Mesh:
    """Make the grey cube that is drawn for a class with no model."""
    box = trimesh.creation.box((side, side, side))
    box.unmerge_vertices()
    return Mesh((_part(box),)).transformed(np.eye(3))


def _part(shape: Any) -> MeshPart:
    """Convert one of trimesh's shapes, keeping its texture if it has one and else its colour."""
    material = getattr(shape.visual, "material", None)
    uv, image = getattr(shape.visual, "uv", None), getattr(material, "image", None)
    opacity = float(np.ravel(getattr(material, "kwargs", {}).get("d", 1))[-1])
    geometry = np.array(shape.vertices), np.array(shape.faces), np.array(shape.vertex_normals)
    name = str(getattr(material, "name", ""))
    if uv is None or image is None or max(image.size) <= 2:
        rgb = material.diffuse[:3] / 255 if material else (0.6, 0.6, 0.6)
        return MeshPart(*geometry, name, (*map(float, rgb), max(opacity, 0.3)))
    texture = image.convert("RGB")
    texture.thumbnail((TEXTURE_SIDE, TEXTURE_SIDE))
    return MeshPart(*geometry, name, (1.0, 1.0, 1.0, 1.0), np.array(uv), texture)
