"""Draws boxes and 3D models with MuJoCo, in colour and depth, on a machine that has no screen."""

import ctypes.util
import math
import os
import sys
import threading
from random import Random
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from lookplangraph.errors import SetupError, require
from lookplangraph.perception.depth import Depth
from lookplangraph.rendering.furniture import WOOD, Block
from lookplangraph.rendering.mesh import Array, Mesh

SIZE = (640, 480)
FIELD_OF_VIEW = 40
"""Degrees, from top to bottom."""

_WOODS = ((176, 128, 82), (140, 96, 62), (200, 164, 116))


_GL_LIBRARIES = {"osmesa": "OSMesa", "egl": "EGL"}
"""MuJoCo's ways to draw without a screen, each with the system library that it needs."""
NO_GL = (
    "MuJoCo cannot draw here. On Debian or Ubuntu, run: sudo apt-get install libosmesa6 "
    "(or, with MUJOCO_GL=egl: libegl1 libegl-mesa0 libgl1-mesa-dri)."
)
_drawing = threading.Lock()


def load_mujoco() -> Any:
    """Import MuJoCo, after setting MUJOCO_GL to a library that is installed, unless it is set."""
    if sys.platform == "linux" and not os.environ.get("MUJOCO_GL"):
        found = [name for name, file in _GL_LIBRARIES.items() if ctypes.util.find_library(file)]
        if not found:
            raise SetupError(NO_GL)
        os.environ["MUJOCO_GL"] = found[0]
    try:
        return require("mujoco", "render")
    except (ImportError, OSError, AttributeError, RuntimeError) as error:
        raise SetupError(f"{NO_GL} MuJoCo said: {error}") from error


class Aim(NamedTuple):
    """The camera's pose, on a sphere about the point that it looks at. Angles are in degrees."""

    target: Array
    azimuth: float
    elevation: float
    distance: float

    @property
    def axes(self) -> Array:
        """The directions that are right, down and ahead for the camera, as rows."""
        yaw, pitch = math.radians(self.azimuth), math.radians(self.elevation)
        level = math.cos(pitch)
        ahead = np.array([level * math.cos(yaw), level * math.sin(yaw), math.sin(pitch)])
        right = np.array([math.sin(yaw), -math.cos(yaw), 0])
        return np.stack([right, np.cross(ahead, right), ahead])


class Studio:
    """Collects boxes and models into one MuJoCo scene, and draws it. Nothing moves or collides.

    `room` is the random generator that picks the light and the grain of the wood.
    """

    def __init__(self, room: Random) -> None:
        self.mujoco = load_mujoco()
        self.spec = spec = self.mujoco.MjSpec()
        spec.default.geom.contype = spec.default.geom.conaffinity = 0
        spec.stat.extent = 2
        spec.visual.map.znear = 0.1
        spec.visual.global_.offwidth, spec.visual.global_.offheight = SIZE
        spec.visual.global_.fovy = FIELD_OF_VIEW
        spec.visual.quality.shadowsize = 2048
        spec.visual.headlight.ambient = [room.uniform(0.3, 0.4)] * 3
        spec.visual.headlight.diffuse = [0.35] * 3
        spec.visual.headlight.specular = [0.1] * 3
        lamp = np.array([room.uniform(-1.5, 1.5), -2.2, 2.6])
        warmth, power = room.uniform(0, 0.12), room.uniform(0.35, 0.5)
        spec.worldbody.add_light(
            pos=lamp,
            dir=np.array([0, 0, 0.8]) - lamp,
            diffuse=power * np.array([1, 1 - warmth / 2, 1 - warmth]),
            cutoff=50,
            exponent=1,
        )
        self._wood = self._material(_wood_grain(room), self.mujoco.mjtTexture.mjTEXTURE_CUBE)
        self._looks: dict[Mesh, list[dict[str, Any]]] = {}

    def add_box(self, box: Block) -> None:
        """Add a plain or wooden box to the scene."""
        spans = np.array([box.x, box.y, box.z])
        look = {"material": self._wood} if box.colour == WOOD else {"rgba": (*box.colour, 1)}
        self.spec.worldbody.add_geom(
            type=self.mujoco.mjtGeom.mjGEOM_BOX,
            pos=spans.mean(axis=1),
            size=np.ptp(spans, axis=1) / 2,
            **look,
        )

    def add_mesh(self, mesh: Mesh, position: tuple[float, ...], yaw: float) -> None:
        """Stand a model at a position, turned by `yaw` radians."""
        if mesh not in self._looks:
            self._looks[mesh] = self._upload(mesh)
        for look in self._looks[mesh]:
            self.spec.worldbody.add_geom(
                type=self.mujoco.mjtGeom.mjGEOM_MESH,
                pos=position,
                quat=(math.cos(yaw / 2), 0, 0, math.sin(yaw / 2)),
                **look,
            )

    def draw(self, aim: Aim) -> tuple[Image.Image, Depth]:
        """Render the scene from a camera pose, as an exact picture with its depth."""
        mujoco = self.mujoco
        camera = mujoco.MjvCamera()
        camera.lookat[:], camera.azimuth, camera.elevation, camera.distance = aim
        with _drawing:
            model = self.spec.compile()
            data = mujoco.MjData(model)
            mujoco.mj_forward(model, data)
            try:
                renderer = mujoco.Renderer(model, width=SIZE[0], height=SIZE[1])
            except Exception as error:  # Each GL back end fails in its own way.
                raise SetupError(f"{NO_GL} MuJoCo said: {error}") from error
            with renderer:
                renderer.update_scene(data, camera)
                renderer.scene.flags[mujoco.mjtRndFlag.mjRND_CULL_FACE] = False
                colour = Image.fromarray(renderer.render())
                renderer.scene.flags[mujoco.mjtRndFlag.mjRND_SHADOW] = False
                renderer.enable_depth_rendering()
                return colour, Depth(renderer.render(), FIELD_OF_VIEW, -camera.elevation)

    def _upload(self, mesh: Mesh) -> list[dict[str, Any]]:
        """Hand a model's triangles and textures to MuJoCo, and return how to refer to each part."""
        looks = []
        for part in mesh.parts:
            shape = self.spec.add_mesh(
                name=f"mesh {len(self.spec.meshes)}",
                uservert=part.vertices.ravel(),
                userface=part.faces.ravel(),
                usernormal=part.normals.ravel(),
                inertia=self.mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL,
            )
            look = {"meshname": shape.name, "rgba": part.rgba}
            if part.texture is not None and part.uv is not None:
                shape.usertexcoord = (part.uv * (1, -1)).ravel()
                look["material"] = self._material(part.texture, self.mujoco.mjtTexture.mjTEXTURE_2D)
            looks.append(look)
        return looks

    def _material(self, image: Image.Image, kind: Any) -> str:
        name = f"texture {len(self.spec.textures)}"
        texture = self.spec.add_texture(
            name=name, type=kind, width=image.width, height=image.height, nchannel=3
        )
        texture.data = image.tobytes()
        material = self.spec.add_material(name=name, specular=0.1)
        material.textures[self.mujoco.mjtTextureRole.mjTEXROLE_RGB] = name
        return name


def _wood_grain(room: Random) -> Image.Image:
    streaks = np.random.default_rng(room.getrandbits(32)).uniform(0.88, 1.08, (96, 5, 1))
    pixels = (streaks * room.choice(_WOODS)).astype(np.uint8)
    return Image.fromarray(pixels).resize((256, 256), Image.Resampling.BICUBIC)
