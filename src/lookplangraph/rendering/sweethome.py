"""Reads models out of Sweet Home 3D's furniture libraries, which are zip files."""

import zipfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np

from lookplangraph.errors import InputError
from lookplangraph.rendering.mesh import Z_UP, Mesh, read_obj

DEBIAN_FOLDER = Path("/usr/share/sweethome3d/furniture")
_INDEX = "PluginFurnitureCatalog.properties"


@dataclass(frozen=True)
class Credit:
    title: str
    creator: str
    licence: str


class FurnitureLibrary:
    """One `.sh3f` file. Its models go by ids such as `Scopia#teapot`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            with zipfile.ZipFile(path) as archive:
                lines = archive.read(_INDEX).decode("unicode_escape").splitlines()
        except (OSError, KeyError, ValueError, zipfile.BadZipFile) as error:
            raise InputError(f"{path}: not a Sweet Home 3D furniture library.") from error
        pairs = (line.partition("=") for line in lines)
        self._fields = {key.strip(): value.strip() for key, _, value in pairs}
        self._numbers = {v: k[3:] for k, v in self._fields.items() if k.startswith("id#")}

    def __contains__(self, model: str) -> bool:
        return model in self._numbers

    def credit(self, model: str) -> Credit:
        licence = self._fields.get("license", "unknown licence")
        return Credit(model, self._field(model, "creator"), " ".join(licence.split()))

    def mesh(self, model: str) -> Mesh:
        """The model at the size that the library gives it."""
        name = PurePosixPath(self._field(model, "model").lstrip("/"))
        with zipfile.ZipFile(self._path) as archive:
            beside = (PurePosixPath(n) for n in archive.namelist())
            files = {n.name: archive.read(str(n)) for n in beside if n.parent == name.parent}
        turn = np.array(self._field(model, "modelRotation", "1 0 0 0 1 0 0 0 1").split(), float)
        mesh = read_obj(files[name.name], files, f"{self._path}, {model}")
        mesh = mesh.transformed(Z_UP @ turn.reshape(3, 3))
        metres = [float(self._field(model, side)) / 100 for side in ("width", "depth", "height")]
        return mesh.transformed(np.diag(metres / np.maximum(mesh.size, 1e-9)))

    def _field(self, model: str, key: str, default: str = "") -> str:
        return self._fields.get(f"{key}#{self._numbers[model]}", default)
