"""Draws the robot's view of an asset with MuJoCo. It needs the `render` extra."""

from lookplangraph.errors import require

require("trimesh", "render")
