"""Makes a scene from what a site's owner has: an occupancy map, a recording or a spreadsheet.

Start at `sources.py`, which lists these sources and says how to add another. `scene_draft.py` puts
the rooms and the objects of the first two together.

- Rooms: `occupancy.py` reads the map, `segmentation.py` and `corridors.py` divide it, and
  `room_layout.py` makes places of the parts, with the outlines and poses of `floor_geometry.py`.
- Objects: `recording/` chooses and levels the frames, `voxel_map.py` pools their depth,
  `tracks.py` follows each detection through the frames, and `fusion.py` keeps one box for each
  real object.
- Spreadsheets: `inventory_rows.py` reads one, and `inventory.py` writes its rows into a scene.
- Corrections: `editing.py` makes them, and `picture_folder.py` keeps the pictures that help.

Rooms and objects need SciPy, from the `map` extra. Spreadsheets and corrections must work without
it, so their modules do not import it.
"""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""A function that is told the stage of some long work, and the share of that stage that is done."""


def no_progress(stage: str, share: float) -> None:
    """The `Progress` that shows nothing."""
