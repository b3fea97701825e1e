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


@dataclass(frozen=True)
class Entry:
    model: str
    longest: float | None = None
    """Metres, where the library's size is not the real thing's."""
    turn: float = 0
    """Degrees about z that bring its telling side to the front."""
    materials: tuple[str, ...] = ()
    """Keep only these, to take one thing out of a group."""


_CC0, _BY, _KATOR, _SCOPIA = "Blend Swap CC-0#", "Blend Swap CC-BY#", "Kator Legaz#", "Scopia#"

CATALOGUE = {
    "apple": Entry(_SCOPIA + "bowlWithFruits", 0.09, materials=("apple", "applePal")),
    "baby_bottle": Entry(_CC0 + "mamadeira"),
    "banana": Entry(_SCOPIA + "bowlWithFruits", 0.19, materials=("banana",)),
    "basketball": Entry(_CC0 + "basketball"),
    "beer_bottle": Entry(_BY + "beer_bottle"),
    "blender": Entry(_BY + "kitchenblender"),
    "book": Entry(_BY + "book"),
    "bottle": Entry(_KATOR + "red-wine-bottle-01"),
    "bowl": Entry(_SCOPIA + "bowl", 0.2),
    "box": Entry(_SCOPIA + "cardboard-box", 0.3),
    "bread": Entry(_CC0 + "bread"),
    "briefcase": Entry(_CC0 + "briefcase"),
    "butter": Entry(_CC0 + "butter"),
    "cactus": Entry(_CC0 + "cactus"),
    "cake": Entry(_SCOPIA + "birthday_cake"),
    "camera": Entry(_SCOPIA + "reflex_camera"),
    "candle": Entry(_SCOPIA + "candle", 0.3),
    "cap": Entry(_SCOPIA + "casquette", 0.26, turn=50),
    "chicken": Entry(_SCOPIA + "roasted-chicken", 0.26),
    "comb": Entry(_CC0 + "comb"),
    "cup": Entry(_CC0 + "caffe_final", 0.15),
    "cupcake": Entry(_CC0 + "cupcake"),
    "doll": Entry(_SCOPIA + "doll"),
    "drill": Entry(_SCOPIA + "perceuse-electrique", turn=90),
    "fan": Entry(_CC0 + "tableFan"),
    "fire_extinguisher": Entry(_CC0 + "fireExtinguisher", 0.45),
    "flashlight": Entry(_KATOR + "flashlight", turn=60),
    "flowers": Entry(_BY + "tulips"),
    "fork": Entry(_BY + "fork", turn=60),
    "french_fries": Entry(_SCOPIA + "frenchFries"),
    "game_controller": Entry(_SCOPIA + "ps4-joystick"),
    "gift": Entry(_BY + "gift"),
    "hairbrush": Entry(_SCOPIA + "com_bath2_cepillo"),
    "hamburger": Entry(_BY + "hamburger"),
    "hammer": Entry(_SCOPIA + "marteau"),
    "handbag": Entry(_CC0 + "handbag"),
    "hat": Entry(_SCOPIA + "chapeau", 0.34),
    "helmet": Entry(_SCOPIA + "casque", 0.3, turn=50),
    "hot_dog": Entry(_CC0 + "hotDog"),
    "jug": Entry(_SCOPIA + "old_jar"),
    "kettle": Entry(_BY + "boiler"),
    "key": Entry(_SCOPIA + "keys"),
    "knife": Entry(_BY + "kitchenKnife", turn=70),
    "lamp": Entry(_CC0 + "desklamp"),
    "laptop": Entry(_BY + "laptop"),
    "milk": Entry(_CC0 + "tetrapak"),
    "mug": Entry(_KATOR + "coffee-mug", turn=90),
    "newspaper": Entry(_KATOR + "newspaper"),
    "orange": Entry(_SCOPIA + "bowlWithFruits", 0.08, materials=("orange",)),
    "pear": Entry(_SCOPIA + "bowlWithFruits", 0.11, materials=("pear",)),
    "phone": Entry(_CC0 + "iphone"),
    "plate": Entry(_KATOR + "dinner-plate"),
    "pot": Entry(_BY + "largePan"),
    "potted_plant": Entry(_CC0 + "littlePlant"),
    "radio": Entry(_BY + "radio"),
    "remote": Entry(_SCOPIA + "tv-remote-control"),
    "salad": Entry(_SCOPIA + "bowlWithSalad"),
    "scissors": Entry(_CC0 + "cissors_swap"),
    "screwdriver": Entry(_SCOPIA + "tournevis"),
    "shoes": Entry(_SCOPIA + "sneakers", 0.3),
    "slippers": Entry(_CC0 + "slippers"),
    "soap": Entry(_SCOPIA + "com_bath2_soap"),
    "soccer_ball": Entry(_BY + "ballonFoot"),
    "spatula": Entry(_SCOPIA + "kitchen_tool3", 0.32),
    "spoon": Entry(_BY + "spoon", turn=60),
    "spray_bottle": Entry(_KATOR + "spray-bottle", turn=90),
    "stapler": Entry(_KATOR + "stapler", turn=70),
    "steak": Entry(_SCOPIA + "steak", 0.2),
    "sunglasses": Entry(_BY + "sunglasses"),
    "tablet": Entry(_SCOPIA + "tablet"),
    "teapot": Entry(_SCOPIA + "teapot"),
    "teddy_bear": Entry(_CC0 + "teddyBear"),
    "toaster": Entry(_SCOPIA + "toaster"),
    "towel": Entry(_SCOPIA + "com_bath3_toalla"),
    "toy_train": Entry(_BY + "toyTrain"),
    "vase": Entry(_SCOPIA + "vase2"),
    "wine_bottle": Entry(_SCOPIA + "wine_bottle"),
    "wine_glass": Entry(_BY + "glass"),
}
