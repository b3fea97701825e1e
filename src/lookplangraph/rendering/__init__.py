"""Draws the robot's view of a piece of furniture with MuJoCo, for benchmarks of vision.

It needs the `render` extra. Start at `asset_view.py`, which takes one picture in these steps:

1. `furniture.py` builds the piece from boxes, and `arrangement.py` stands the objects at it.
2. `studio.py` lights the scene, and has MuJoCo draw its colour and depth.
3. `sensor.py` adds the noise and the holes of a real camera.

The objects are 3D models (`mesh.py`). `library.py` keeps those that the user has installed, which
mostly come from Sweet Home 3D (`sweethome.py`).
"""

from lookplangraph.errors import require

require("trimesh", "render")
