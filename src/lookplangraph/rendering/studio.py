"""Lights a stage in a room, points the robot's camera at it, and takes the picture."""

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
from lookplangraph.rendering.arrangement import Stage
from lookplangraph.rendering.furniture import WOOD, Block
from lookplangraph.rendering.mesh import Array, Mesh
from lookplangraph.scene.likeness import colours
from lookplangraph.scene.node import Relation

SIZE = (640, 480)
FIELD_OF_VIEW = 40
"""Degrees, from top to bottom."""

_WALLS = ((0.86, 0.83, 0.76), (0.72, 0.79, 0.82), (0.76, 0.82, 0.72), (0.84, 0.76, 0.72))
_WOODS = ((176, 128, 82), (140, 96, 62), (200, 164, 116))
_PAINTS = {
    "black": (0.1, 0.1, 0.1),
    "blue": (0.12, 0.25, 0.8),
    "brown": (0.45, 0.28, 0.14),
    "green": (0.2, 0.62, 0.2),
    "orange": (0.95, 0.5, 0.1),
    "pink": (0.95, 0.6, 0.7),
    "purple": (0.5, 0.2, 0.65),
    "red": (0.8, 0.1, 0.1),
    "white": (0.95, 0.95, 0.95),
    "yellow": (0.95, 0.85, 0.15),
}
_drawing = threading.Lock()


class Stance(NamedTuple):
    """Where the robot stands. Each is 0 to 1, across the range that the camera allows."""

    side: float
    height: float
    back: float


class Aim(NamedTuple):
    """The camera, on a sphere about the point that it looks at. Angles are in degrees."""

    target: Array
    azimuth: float
    elevation: float
    distance: float

    @property
    def axes(self) -> Array:
        """Its right, down and ahead on the stage, as rows."""
        a, e = math.radians(self.azimuth), math.radians(self.elevation)
        ahead = np.array([math.cos(e) * math.cos(a), math.cos(e) * math.sin(a), math.sin(e)])
        right = np.array([math.sin(a), -math.cos(a), 0])
        return np.stack([right, np.cross(ahead, right), ahead])


def aim_at(stage: Stage, stance: Stance) -> Aim:
    """From as far back as shows the whole subject."""
    subject = _subject(stage)
    elevation = -stage.furniture.pitch + (-5 + 10 * stance.height)
    aim = Aim(subject.mean(axis=0), 90 + (-15 + 30 * stance.side), elevation, distance=0)
    right, down, ahead = aim.axes @ ((subject - aim.target) * (1 + 0.15 * stance.back)).T
    reach = np.maximum(np.abs(right) * SIZE[1] / SIZE[0], np.abs(down))
    distances = reach / math.tan(math.radians(FIELD_OF_VIEW / 2)) - ahead
    return aim._replace(distance=float(distances.max()))


def photograph(stage: Stage, room: Random, aim: Aim) -> tuple[Image.Image, Depth]:
    """`room` picks the colours and the light."""
    studio = Studio(room)
    back = max(box.y[1] for box in stage.furniture.boxes)
    studio.add_box(Block((-9, 9), (-9, 9), (-0.1, 0), (0.5, 0.46, 0.42)))
    studio.add_box(Block((-9, 9), (back, back + 0.1), (0, 6), room.choice(_WALLS)))
    for box in stage.furniture.boxes:
        studio.add_box(box)
    for prop in stage.props:
        paint = _PAINTS.get(min(colours(prop.node.attributes), default=""))
        studio.add_mesh(prop.mesh.painted(paint) if paint else prop.mesh, prop.position, prop.yaw)
    return studio.draw(aim)


def _subject(stage: Stage) -> Array:
    """The corners of a box around the surfaces and all that stands on them."""
    piece = stage.furniture
    levels = piece.levels[Relation.INSIDE]
    tops = [prop.position[2] + prop.mesh.size[2] for prop in stage.props]
    tops += [max(levels) + 0.2, *piece.levels[Relation.ONTOP]]
    xs, ys = (-piece.width / 2, piece.width / 2), (-piece.depth / 2, piece.depth / 2)
    zs = min(levels), max(tops)
    return np.array([(x, y, z) for x in xs for y in ys for z in zs])


class Studio:
    """One MuJoCo model under construction. Nothing in it moves or collides."""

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
        self._wood = self._material(_grain(room), self.mujoco.mjtTexture.mjTEXTURE_CUBE)
        self._looks: dict[Mesh, list[dict[str, Any]]] = {}

    def add_box(self, box: Block) -> None:
        spans = np.array([box.x, box.y, box.z])
        look = {"material": self._wood} if box.colour == WOOD else {"rgba": (*box.colour, 1)}
        self.spec.worldbody.add_geom(
            type=self.mujoco.mjtGeom.mjGEOM_BOX,
            pos=spans.mean(axis=1),
            size=np.ptp(spans, axis=1) / 2,
            **look,
        )

    def add_mesh(self, mesh: Mesh, position: tuple[float, ...], yaw: float) -> None:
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


def _grain(room: Random) -> Image.Image:
    streaks = np.random.default_rng(room.getrandbits(32)).uniform(0.88, 1.08, (96, 5, 1))
    pixels = (streaks * room.choice(_WOODS)).astype(np.uint8)
    return Image.fromarray(pixels).resize((256, 256), Image.Resampling.BICUBIC)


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
