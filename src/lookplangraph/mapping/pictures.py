"""The folder beside a mapped scene, which holds its floor and a close-up of each thing."""

from collections.abc import Mapping
from pathlib import Path

from PIL.Image import Image

from lookplangraph.errors import InputError
from lookplangraph.mapping.occupancy import Grid, read_grid, write_grid

CLOSE_UP_SIDE = 240


class PictureFolder:
    """For `site.yaml`, it is `site.pictures/`. A scene is whole without it."""

    def __init__(self, scene: Path) -> None:
        self.path = scene.with_suffix(".pictures")
        self._floor = self.path / "floor.yaml"

    def write(self, floor: Grid | None, close_ups: Mapping[str, Image]) -> None:
        """Replace those of an earlier draft, whose ids meant other things."""
        try:
            for stale in self.close_ups().values():
                stale.unlink()
            self._floor.unlink(missing_ok=True)
            if floor:
                write_grid(floor, self._floor)
            for node_id, picture in close_ups.items():
                self.path.mkdir(exist_ok=True)
                picture.resize((CLOSE_UP_SIDE, CLOSE_UP_SIDE)).save(self.path / f"{node_id}.jpg")
        except OSError as error:
            raise InputError(f"{self.path}: cannot be written: {error.strerror}.") from None

    def floor(self) -> Grid | None:
        return read_grid(self._floor) if self._floor.exists() else None

    def close_ups(self) -> dict[str, Path]:
        """By the id of the node that each shows."""
        return {path.stem: path for path in self.path.glob("*.jpg")}
