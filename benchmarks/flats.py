"""Furnished flats with known truth, as a robot would map and record them.

Four rooms open off a hall. Furniture and things are Sweet Home 3D's models, drawn by MuJoCo.
"""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from lookplangraph.mapping.occupancy import FREE, OCCUPIED, UNKNOWN, Grid, write_grid
from lookplangraph.perception.depth import Depth

HALL, DOOR, WALL, HEIGHT = 1.5, 0.9, 0.12, 2.5
CELL = 0.05
VIEWS, EYE_LEVEL, FIELD_OF_VIEW = 26, 1.35, 48
CC0, BY, SCOPIA = "Blend Swap CC-0#", "Blend Swap CC-BY#", "Scopia#"
MODELS = {
    "sofa": [SCOPIA + "beige_sofa_2seats", SCOPIA + "simple_sofa", CC0 + "couch2", BY + "sofa3"],
    "table": [CC0 + "oakTable", SCOPIA + "white_kitchen_table", BY + "table"],
    "desk": [BY + "simpleDesk", CC0 + "lbDesk", SCOPIA + "desk_table"],
    "bed": [SCOPIA + "bed1", CC0 + "bed1", BY + "juniorBed"],
    "fridge": [CC0 + "refrigerator", CC0 + "largeFridge"],
    "stove": [BY + "largeStove", SCOPIA + "cooker"],
    "armchair": [SCOPIA + "armchair1", CC0 + "armchair2"],
    "wardrobe": [BY + "wardrobe", SCOPIA + "wardrobe1"],
    "dresser": [BY + "dresserWithDrawers"],
    "bookshelf": [BY + "bookcase", "Kator Legaz#full-bookcase"],
    "coffee_table": [SCOPIA + "coffee_table", BY + "coffeeTable"],
    "chair": [CC0 + "oakChair", SCOPIA + "office_chair"],
}
ROOMS = {
    "living_room": ["sofa", "coffee_table", "armchair"],
    "kitchen": ["table", "fridge", "stove"],
    "bedroom": ["bed", "dresser", "wardrobe"],
    "office": ["desk", "bookshelf", "chair"],
}
"""The furniture against the far wall, and against the two side walls."""
LOADS = {"table": 3, "desk": 3, "coffee_table": 2, "dresser": 2, "sofa": 1, "bed": 1}
SOFT = "basketball briefcase handbag teddy_bear soccer_ball hat".split()
HARD = """banana book bottle bowl bread cake camera drill flowers helmet jug kettle laptop mug pot
radio spray_bottle teapot vase wine_bottle""".split()


@dataclass(frozen=True)
class Piece:
    """A piece of furniture, or a thing on one."""

    cls: str
    position: tuple[float, float, float]
    yaw: float
    mesh: object
    carrier: "Piece | None" = None

    def corners(self) -> np.ndarray:
        """The x and y of the four corners of the floor that it covers."""
        turn = np.array(
            [[math.cos(self.yaw), math.sin(self.yaw)], [-math.sin(self.yaw), math.cos(self.yaw)]]
        )
        signs = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
        return signs * self.mesh.size[:2] / 2 @ turn + self.position[:2]


@cache
def furniture_mesh(model: str):
    """Load a Sweet Home 3D model, and shrink it if it would not fit along a wall."""
    from lookplangraph.rendering.sweethome import DEBIAN_FOLDER, FurnitureLibrary

    libraries = map(FurnitureLibrary, sorted(DEBIAN_FOLDER.glob("*.sh3f")))
    mesh = next(library for library in libraries if model in library).mesh(model)
    return mesh.scaled_to(min(mesh.size.max(), 2.1))


class Flat:
    """A random furnished flat. The seed fixes the plan, the furniture and the things."""

    def __init__(self, seed: int) -> None:
        self.seed, self._dice = seed, Random(seed)
        dice = self._dice
        length = dice.uniform(7.5, 9.5)
        self.rooms = {"hall": (0, 0, length, HALL)}
        self.walls = [(-WALL, 0, 0, HALL), (length, 0, length + WALL, HALL)]
        self.pieces: list[Piece] = []
        kinds = dice.sample(list(ROOMS), len(ROOMS))
        for near, side in (HALL + WALL, 1), (-WALL, -1):
            split = length * dice.uniform(0.44, 0.56)
            for left, right in (0, split), (split + WALL, length):
                self._add_room(kinds.pop(), left, right, near, near + side * dice.uniform(3.8, 4.8))

    def _add_room(self, kind: str, left: float, right: float, near: float, far: float) -> None:
        low, high = sorted((near, far))
        self.rooms[kind] = left, low, right, high
        side = math.copysign(1, far - near)
        door = self._dice.uniform(left + 0.1, right - DOOR - 0.1)
        front, back = sorted((near, near - side * WALL)), sorted((far, far + side * WALL))
        self.walls += [
            (left - WALL, low, left, high),
            (right, low, right + WALL, high),
            (left - WALL, back[0], right + WALL, back[1]),
            (left - WALL, front[0], door, front[1]),
            (door + DOOR, front[0], right + WALL, front[1]),
        ]
        beside = near + side * 1.6
        backs = (
            ((left + right) / 2, far, 0 if side > 0 else math.pi),
            (left, beside, math.pi / 2),
            (right, beside, -math.pi / 2),
        )
        for cls, (x, y, yaw) in zip(ROOMS[kind], backs, strict=True):
            mesh = furniture_mesh(self._dice.choice(MODELS[cls]))
            out = mesh.size[1] / 2 + 0.03
            self.pieces.append(
                Piece(cls, (x + out * math.sin(yaw), y - out * math.cos(yaw), 0), yaw, mesh)
            )

    def things(self) -> list[Piece]:
        """Lay out a row of things on each piece of furniture that has a top."""
        from lookplangraph.rendering.library import MeshLibrary

        library, dice, things = MeshLibrary(), Random(self.seed), []
        for piece in self.pieces:
            count = LOADS.get(piece.cls, 0)
            for index, cls in enumerate(dice.sample(SOFT if count == 1 else HARD, count)):
                along = piece.mesh.size[0] * 0.9 * ((index + 0.5) / count - 0.5)
                ahead = -0.12 * piece.mesh.size[1]
                cos, sin = math.cos(piece.yaw), math.sin(piece.yaw)
                x = piece.position[0] + along * cos - ahead * sin
                y = piece.position[1] + along * sin + ahead * cos
                z = _height_at(piece.mesh, along, ahead)
                things.append(
                    Piece(
                        cls,
                        (x, y, z),
                        piece.yaw + dice.uniform(-0.6, 0.6),
                        library.mesh(cls),
                        piece,
                    )
                )
        return things

    def floor(self, turn: float = 0.0) -> tuple[Grid, np.ndarray]:
        """Draw the floor as a laser at ankle height would, and each cell's room (255 is none)."""
        origin, size = np.array([-1.0, -6.0]), (240, 280)
        greys, rooms = Image.new("L", size, UNKNOWN), Image.new("L", size, 255)
        pen = ImageDraw.Draw(greys)

        def cells(points):
            return ((np.reshape(points, (-1, 2)) - origin) / CELL).ravel().tolist()

        for number, room in enumerate(self.rooms.values()):
            pen.rectangle(cells(np.add(room, (-WALL, -WALL, WALL, WALL))), FREE)
            ImageDraw.Draw(rooms).rectangle(cells(room), number)
        for wall in self.walls:
            pen.rectangle(cells(wall), OCCUPIED)
        for piece in self.pieces:
            if piece.cls in ("table", "desk", "coffee_table", "chair"):
                for corner in piece.corners():
                    pen.rectangle(cells([corner - 0.03, corner + 0.03]), OCCUPIED)
            else:
                pen.polygon(cells(piece.corners()), UNKNOWN, OCCUPIED)
        drawn = ndimage.rotate(np.array(greys), turn, order=0, cval=UNKNOWN)
        jitter = np.random.default_rng(self.seed).normal(0, 0.35, (2, *drawn.shape))
        drawn = ndimage.map_coordinates(
            drawn, np.indices(drawn.shape) + jitter, order=0, mode="nearest"
        )
        grid = Grid(drawn == FREE, drawn == OCCUPIED, CELL, (*origin.tolist(), 0.0))
        return grid, ndimage.rotate(np.array(rooms), turn, order=0, cval=255)

    def record(self, folder: Path) -> None:
        """Write the floor, and the frames of one turn around the middle of each room."""
        from lookplangraph.rendering.furniture import Block
        from lookplangraph.rendering.sensor import with_sensor_noise
        from lookplangraph.rendering.studio import SIZE, Aim, Studio

        studio = Studio(Random(self.seed))
        mujoco, visual = studio.mujoco, studio.spec.visual
        visual.global_.fovy, visual.headlight.ambient = FIELD_OF_VIEW, [0.5] * 3
        visual.map.znear, visual.quality.offsamples = 0.05, 0
        studio.add_box(Block((-1, 11), (-6, 8), (-0.1, 0), (0.5, 0.46, 0.42)))
        for left, low, right, high in self.walls:
            studio.add_box(Block((left, right), (low, high), (0, HEIGHT), (0.84, 0.82, 0.76)))
        for piece in (*self.pieces, *self.things()):
            studio.add_mesh(piece.mesh, piece.position, piece.yaw)
        model = studio.spec.compile()
        data, camera = mujoco.MjData(model), mujoco.MjvCamera()
        mujoco.mj_forward(model, data)
        write_grid(self.floor()[0], folder / "floor.yaml")
        with mujoco.Renderer(model, width=SIZE[0], height=SIZE[1]) as renderer:
            for number, (eye, azimuth, elevation) in enumerate(self._walk()):
                axes = Aim(eye, azimuth, elevation, 1).axes
                camera.lookat[:], camera.distance = eye + axes[2], 1
                camera.azimuth, camera.elevation = azimuth, elevation
                renderer.update_scene(data, camera)
                for flag in mujoco.mjtRndFlag.mjRND_SHADOW, mujoco.mjtRndFlag.mjRND_CULL_FACE:
                    renderer.scene.flags[flag] = False
                renderer.disable_depth_rendering()
                colour = Image.fromarray(renderer.render())
                renderer.enable_depth_rendering()
                metres = renderer.render()
                exact = Depth(metres * (metres < 9), FIELD_OF_VIEW)
                colour, depth = with_sensor_noise(colour, exact, number)
                stem = folder / f"frame-{number:06}"
                colour.save(f"{stem}.color.jpg", quality=90)
                Image.fromarray((np.nan_to_num(depth.metres) * 1000).astype(np.uint16)).save(
                    f"{stem}.depth.png"
                )
                np.savetxt(
                    f"{stem}.pose.txt", np.vstack([np.column_stack([axes.T, eye]), (0, 0, 0, 1)])
                )
        fx, fy, cx, cy = depth.lens
        np.savetxt(folder / "camera-intrinsics.txt", [[fx, 0, cx], [0, fy, cy], [0, 0, 1]])

    def _walk(self):
        """Give the camera's position, azimuth and elevation for each frame."""
        for kind, (left, low, right, high) in self.rooms.items():
            near = low if low > 0 else high
            middle = np.array([(left + right) / 2, near + math.copysign(1.5, low), EYE_LEVEL])
            for view in range(0 if kind == "hall" else VIEWS):
                azimuth = 360 * view / VIEWS
                angle = math.radians(azimuth + 120)
                eye = middle + 0.45 * np.array([math.cos(angle), math.sin(angle), 0])
                yield eye, azimuth, -18 - 8 * (view % 2)


def _height_at(mesh, x: float, y: float) -> float:
    """The height of a mesh's highest triangle over a spot."""
    triangles = np.concatenate([part.vertices[part.faces] for part in mesh.parts])
    around = triangles[..., :2] - (x, y)
    following = np.roll(around, 1, axis=1)
    turns = around[..., 0] * following[..., 1] - around[..., 1] * following[..., 0]
    is_over = (turns > 0).all(axis=1) | (turns < 0).all(axis=1)
    return float(triangles[is_over][..., 2].mean(axis=1).max(initial=0))
