"""Loads MuJoCo with a way to draw that needs no screen."""

import ctypes.util
import os
import sys
from typing import Any

from lookplangraph.errors import SetupError, require

_LIBRARIES = {"osmesa": "OSMesa", "egl": "EGL"}
NO_GL = (
    "MuJoCo cannot draw here. On Debian or Ubuntu, run: sudo apt-get install libosmesa6 "
    "(or, with MUJOCO_GL=egl: libegl1 libegl-mesa0 libgl1-mesa-dri)."
)


def load_mujoco() -> Any:
    """MuJoCo reads MUJOCO_GL once, when it is imported. A user's own choice is kept."""
    if sys.platform == "linux" and not os.environ.get("MUJOCO_GL"):
        found = [name for name, library in _LIBRARIES.items() if ctypes.util.find_library(library)]
        if not found:
            raise SetupError(NO_GL)
        os.environ["MUJOCO_GL"] = found[0]
    try:
        return require("mujoco", "render")
    except (ImportError, OSError, AttributeError, RuntimeError) as error:
        raise SetupError(f"{NO_GL} MuJoCo said: {error}") from error
