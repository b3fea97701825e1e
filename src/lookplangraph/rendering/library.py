"""Keeps the 3D models that the user has installed, as one file for each class in the cache."""

import json
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import numpy as np
from PIL import Image
from trimesh.resolvers import FilePathResolver

from lookplangraph.errors import InputError, SetupError, file_errors
from lookplangraph.knowledge.classes import COMMON
from lookplangraph.paths import cache_folder
from lookplangraph.rendering.mesh import Z_UP, Mesh, MeshPart, plain_box, read_obj
from lookplangraph.rendering.sweethome import (
    CATALOGUE,
    DEBIAN_FOLDER,
    CatalogueEntry,
    Credit,
    FurnitureLibrary,
)
from lookplangraph.scene.names import slug

FORMAT = 1
MAX_OBJ_MEGABYTES = 100
PLAUSIBLE_METRES = (0.02, 1.0)
USUAL_METRES = 0.2
"""The size given to an OBJ model whose own is not plausible."""
_ARRAYS = ("vertices", "faces", "normals", "uv", "texture")


class MeshLibrary:
    """Installs 3D models into a folder, and finds the one that shows a class of object."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or cache_folder() / "meshes"
        self._meshes: dict[str | None, Mesh] = {None: plain_box(0.1)}

    @property
    def classes(self) -> list[str]:
        """The classes that have a model of their own."""
        return sorted(path.stem for path in self.folder.glob("*.npz"))

    def stand_in(self, cls: str) -> str | None:
        """Find the installed class that shows this one: itself, a synonym, or its nearest kind."""

        def closeness(name: str) -> tuple[bool, bool, int]:
            return name == cls, COMMON.canonical(name) == COMMON.canonical(cls), len(name)

        fitting = [name for name in self.classes if COMMON.is_a(cls, name)]
        return max(fitting, key=closeness, default=None)

    def mesh(self, cls: str) -> Mesh:
        """Load the model that shows a class, or a plain grey box if there is none."""
        name = self.stand_in(cls)
        if name is not None and name not in self._meshes:
            self._meshes[name] = self._read(name)[0]
        return self._meshes[name]

    def credit(self, cls: str) -> Credit | None:
        """Say who made the model that shows a class, and under what licence."""
        name = self.stand_in(cls)
        return None if name is None else self._read(name)[1]

    def install(self, files: Sequence[Path] = (), only: Sequence[str] = ()) -> Iterator[str]:
        """Yield each class as it is installed, from `.sh3f` files, OBJ files or folders of them.

        With no files, Debian's copy of Sweet Home 3D's libraries is read.
        """
        if not files and not DEBIAN_FOLDER.is_dir():
            raise SetupError(
                "No 3D models were found. Run: sudo apt-get install sweethome3d-furniture, "
                "or give the paths of Sweet Home 3D's .sh3f furniture libraries."
            )
        paths = []  # All are checked before any is installed.
        for file in files or [DEBIAN_FOLDER]:
            paths += _models_at(file)
        for path in paths:
            for cls, mesh, credit in _read_models(path, only):
                self._write(cls, mesh, credit)
                yield cls

    def _write(self, cls: str, mesh: Mesh, credit: Credit) -> None:
        looks = [(part.material, part.rgba) for part in mesh.parts]
        arrays: dict[str, Any] = {}
        for index, part in enumerate(mesh.parts):
            for key in _ARRAYS:
                if getattr(part, key) is not None:
                    arrays[f"{key}{index}"] = np.asarray(getattr(part, key))
        about = json.dumps({"format": FORMAT, "credit": asdict(credit), "parts": looks})
        with file_errors(self.folder, "written", SetupError):
            self.folder.mkdir(parents=True, exist_ok=True)
            with NamedTemporaryFile(dir=self.folder, delete=False) as file:
                np.savez(file, about=about, **arrays)
            Path(file.name).replace(self.folder / f"{cls}.npz")
        self._meshes.pop(cls, None)

    def _read(self, cls: str) -> tuple[Mesh, Credit]:
        path = self.folder / f"{cls}.npz"
        try:
            with np.load(path) as arrays:
                about = json.loads(str(arrays["about"]))
                if about["format"] != FORMAT:
                    raise ValueError(f"format {about['format']}")
                parts = [_part(arrays, i, *look) for i, look in enumerate(about["parts"])]
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
            raise SetupError(f"Cannot read {path}. Run: lookplangraph meshes install") from error
        return Mesh(tuple(parts)), Credit(**about["credit"])


def _part(arrays: Any, index: int, material: str, rgba: list[float]) -> MeshPart:
    vertices, faces, normals, uv, pixels = (arrays.get(f"{key}{index}") for key in _ARRAYS)
    texture = None if pixels is None else Image.fromarray(pixels)
    return MeshPart(vertices, faces, normals, material, tuple(rgba), uv, texture)


def _models_at(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder.")
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    models = [f for f in files if f.suffix.lower() in (".sh3f", ".obj") and f.name[0] != "."]
    if not models:
        raise InputError(f"{path}: give .sh3f or .obj files, or a folder that holds some.")
    return models


def _read_models(path: Path, only: Sequence[str]) -> Iterator[tuple[str, Mesh, Credit]]:
    if path.suffix.lower() == ".obj":
        if not (cls := slug(path.stem)):
            raise InputError(f"{path}: name the file after the class that it shows.")
        yield cls, _own_model(path), Credit(path.name, "unknown", "unknown")
        return
    library = FurnitureLibrary(path)
    for cls, entry in CATALOGUE.items():
        if entry.model in library and (cls in only or not only):
            yield cls, _trimmed(library.mesh(entry.model), entry), library.credit(entry.model)


def _trimmed(mesh: Mesh, entry: CatalogueEntry) -> Mesh:
    if entry.materials:
        mesh = Mesh(tuple(part for part in mesh.parts if part.material in entry.materials))
    return mesh.scaled_to(entry.longest or mesh.size.max()).turned(entry.turn)


def _own_model(path: Path) -> Mesh:
    if path.stat().st_size > MAX_OBJ_MEGABYTES * 10**6:
        raise InputError(f"{path}: larger than the limit of {MAX_OBJ_MEGABYTES} MB for a model.")
    mesh = read_obj(path.read_bytes(), FilePathResolver(str(path)), str(path)).transformed(Z_UP)
    smallest, largest = PLAUSIBLE_METRES
    return mesh if smallest <= mesh.size.max() <= largest else mesh.scaled_to(USUAL_METRES)
