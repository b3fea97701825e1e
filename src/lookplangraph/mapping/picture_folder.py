"""The folder beside a mapped scene, which holds its floor and a close-up of each object."""

from collections.abc import Mapping
from pathlib import Path

from PIL.Image import Image

from lookplangraph.errors import file_errors
from lookplangraph.mapping.occupancy import Grid, read_grid, write_grid
from lookplangraph.perception.images import as_jpeg

CLOSE_UP_SIDE = 240


class PictureFolder:
    """Reads and writes the pictures that the editor shows. A scene is whole without them.

    The folder of `site.yaml` is `site.pictures/`.
    """

    def __init__(self, scene: Path) -> None:
        self.path = scene.with_suffix(".pictures")
        self._floor = self.path / "floor.yaml"
        self._close_ups = self.path / "close-ups"

    def write_floor(self, floor: Grid) -> None:
        """Store the occupancy grid, in the format of ROS's map_server."""
        with file_errors(self.path, "written"):
            write_grid(floor, self._floor)

    def write_close_ups(self, close_ups: Mapping[str, bytes]) -> None:
        """Store JPEG files by node id, and delete the others, whose ids may be given out again."""
        with file_errors(self.path, "written"):
            for stale in self._close_ups.glob("*.jpg"):
                if stale.stem not in close_ups:
                    stale.unlink()
            for node_id, jpeg in close_ups.items():
                self._close_ups.mkdir(parents=True, exist_ok=True)
                (self._close_ups / f"{node_id}.jpg").write_bytes(jpeg)

    def floor(self) -> Grid | None:
        """Read the occupancy grid, if one was stored."""
        return read_grid(self._floor) if self._floor.exists() else None

    def close_ups(self) -> dict[str, bytes]:
        """Read the JPEG files, by the id of the node that each shows."""
        return {path.stem: path.read_bytes() for path in self._close_ups.glob("*.jpg")}


def as_close_up(picture: Image) -> bytes:
    """Encode a square picture as the small JPEG file that the folder keeps."""
    return as_jpeg(picture.resize((CLOSE_UP_SIDE, CLOSE_UP_SIDE)), quality=85)
