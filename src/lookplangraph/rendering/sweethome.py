"""Reads 3D models from Sweet Home 3D's furniture libraries, and lists which shows each class."""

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
    """Who made a 3D model, and the licence under which it may be used."""

    title: str
    creator: str
    licence: str


class FurnitureLibrary:
    """One `.sh3f` file, which is a zip of models. They go by ids such as `Scopia#teapot`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            with zipfile.ZipFile(path) as archive:
                lines = archive.read(_INDEX).decode("unicode_escape").splitlines()
        except (OSError, KeyError, ValueError, zipfile.BadZipFile) as error:
            raise InputError(f"{path}: not a Sweet Home 3D furniture library.") from error
        # The index has lines such as `id#7=Scopia#teapot` and `width#7=23`.
        self._fields: dict[str, str] = {}
        self._numbers: dict[str, str] = {}
        for line in lines:
            key, _, value = map(str.strip, line.partition("="))
            self._fields[key] = value
            if key.startswith("id#"):
                self._numbers[value] = key.removeprefix("id#")

    def __contains__(self, model: str) -> bool:
        return model in self._numbers

    def credit(self, model: str) -> Credit:
        """Say who made one of the models, and under what licence."""
        licence = self._fields.get("license", "unknown licence")
        return Credit(model, self._field(model, "creator"), " ".join(licence.split()))

    def mesh(self, model: str) -> Mesh:
        """Read one of the models, at the size that the library gives it."""
        name = PurePosixPath(self._field(model, "model").lstrip("/"))
        with zipfile.ZipFile(self._path) as archive:
            files = {}
            for member in map(PurePosixPath, archive.namelist()):
                if member.parent == name.parent:
                    files[member.name] = archive.read(str(member))
        turn = np.array(self._field(model, "modelRotation", "1 0 0 0 1 0 0 0 1").split(), float)
        mesh = read_obj(files[name.name], files, f"{self._path}, {model}")
        mesh = mesh.transformed(Z_UP @ turn.reshape(3, 3))
        metres = [float(self._field(model, side)) / 100 for side in ("width", "depth", "height")]
        return mesh.transformed(np.diag(metres / np.maximum(mesh.size, 1e-9)))

    def _field(self, model: str, key: str, default: str = "") -> str:
        return self._fields.get(f"{key}#{self._numbers[model]}", default)


@dataclass(frozen=True)
class CatalogueEntry:
    """Which library model shows a class, and how it must be adjusted."""

    model: str
    longest: float | None = None
    """Its longest side in metres, where the library's size is not the real thing's."""
    turn: float = 0
    """Degrees about z that bring its most recognisable side to the front."""
    materials: tuple[str, ...] = ()
    """Only the parts of these materials are kept, to take one thing out of a group."""


_CC0, _BY, _KATOR, _SCOPIA = "Blend Swap CC-0#", "Blend Swap CC-BY#", "Kator Legaz#", "Scopia#"

CATALOGUE = {
    "apple": CatalogueEntry(_SCOPIA + "bowlWithFruits", 0.09, materials=("apple", "applePal")),
    "baby_bottle": CatalogueEntry(_CC0 + "mamadeira"),
    "banana": CatalogueEntry(_SCOPIA + "bowlWithFruits", 0.19, materials=("banana",)),
    "basketball": CatalogueEntry(_CC0 + "basketball"),
    "beer_bottle": CatalogueEntry(_BY + "beer_bottle"),
    "blender": CatalogueEntry(_BY + "kitchenblender"),
    "book": CatalogueEntry(_BY + "book"),
    "bottle": CatalogueEntry(_KATOR + "red-wine-bottle-01"),
    "bowl": CatalogueEntry(_SCOPIA + "bowl", 0.2),
    "box": CatalogueEntry(_SCOPIA + "cardboard-box", 0.3),
    "bread": CatalogueEntry(_CC0 + "bread"),
    "briefcase": CatalogueEntry(_CC0 + "briefcase"),
    "butter": CatalogueEntry(_CC0 + "butter"),
    "cactus": CatalogueEntry(_CC0 + "cactus"),
    "cake": CatalogueEntry(_SCOPIA + "birthday_cake"),
    "camera": CatalogueEntry(_SCOPIA + "reflex_camera"),
    "candle": CatalogueEntry(_SCOPIA + "candle", 0.3),
    "cap": CatalogueEntry(_SCOPIA + "casquette", 0.26, turn=50),
    "chicken": CatalogueEntry(_SCOPIA + "roasted-chicken", 0.26),
    "comb": CatalogueEntry(_CC0 + "comb"),
    "cup": CatalogueEntry(_CC0 + "caffe_final", 0.15),
    "cupcake": CatalogueEntry(_CC0 + "cupcake"),
    "doll": CatalogueEntry(_SCOPIA + "doll"),
    "drill": CatalogueEntry(_SCOPIA + "perceuse-electrique", turn=90),
    "fan": CatalogueEntry(_CC0 + "tableFan"),
    "fire_extinguisher": CatalogueEntry(_CC0 + "fireExtinguisher", 0.45),
    "flashlight": CatalogueEntry(_KATOR + "flashlight", turn=60),
    "flowers": CatalogueEntry(_BY + "tulips"),
    "fork": CatalogueEntry(_BY + "fork", turn=60),
    "french_fries": CatalogueEntry(_SCOPIA + "frenchFries"),
    "game_controller": CatalogueEntry(_SCOPIA + "ps4-joystick"),
    "gift": CatalogueEntry(_BY + "gift"),
    "hairbrush": CatalogueEntry(_SCOPIA + "com_bath2_cepillo"),
    "hamburger": CatalogueEntry(_BY + "hamburger"),
    "hammer": CatalogueEntry(_SCOPIA + "marteau"),
    "handbag": CatalogueEntry(_CC0 + "handbag"),
    "hat": CatalogueEntry(_SCOPIA + "chapeau", 0.34),
    "helmet": CatalogueEntry(_SCOPIA + "casque", 0.3, turn=50),
    "hot_dog": CatalogueEntry(_CC0 + "hotDog"),
    "jug": CatalogueEntry(_SCOPIA + "old_jar"),
    "kettle": CatalogueEntry(_BY + "boiler"),
    "key": CatalogueEntry(_SCOPIA + "keys"),
    "knife": CatalogueEntry(_BY + "kitchenKnife", turn=70),
    "lamp": CatalogueEntry(_CC0 + "desklamp"),
    "laptop": CatalogueEntry(_BY + "laptop"),
    "milk": CatalogueEntry(_CC0 + "tetrapak"),
    "mug": CatalogueEntry(_KATOR + "coffee-mug", turn=90),
    "newspaper": CatalogueEntry(_KATOR + "newspaper"),
    "orange": CatalogueEntry(_SCOPIA + "bowlWithFruits", 0.08, materials=("orange",)),
    "pear": CatalogueEntry(_SCOPIA + "bowlWithFruits", 0.11, materials=("pear",)),
    "phone": CatalogueEntry(_CC0 + "iphone"),
    "plate": CatalogueEntry(_KATOR + "dinner-plate"),
    "pot": CatalogueEntry(_BY + "largePan"),
    "potted_plant": CatalogueEntry(_CC0 + "littlePlant"),
    "radio": CatalogueEntry(_BY + "radio"),
    "remote": CatalogueEntry(_SCOPIA + "tv-remote-control"),
    "salad": CatalogueEntry(_SCOPIA + "bowlWithSalad"),
    "scissors": CatalogueEntry(_CC0 + "cissors_swap"),
    "screwdriver": CatalogueEntry(_SCOPIA + "tournevis"),
    "shoes": CatalogueEntry(_SCOPIA + "sneakers", 0.3),
    "slippers": CatalogueEntry(_CC0 + "slippers"),
    "soap": CatalogueEntry(_SCOPIA + "com_bath2_soap"),
    "soccer_ball": CatalogueEntry(_BY + "ballonFoot"),
    "spatula": CatalogueEntry(_SCOPIA + "kitchen_tool3", 0.32),
    "spoon": CatalogueEntry(_BY + "spoon", turn=60),
    "spray_bottle": CatalogueEntry(_KATOR + "spray-bottle", turn=90),
    "stapler": CatalogueEntry(_KATOR + "stapler", turn=70),
    "steak": CatalogueEntry(_SCOPIA + "steak", 0.2),
    "sunglasses": CatalogueEntry(_BY + "sunglasses"),
    "tablet": CatalogueEntry(_SCOPIA + "tablet"),
    "teapot": CatalogueEntry(_SCOPIA + "teapot"),
    "teddy_bear": CatalogueEntry(_CC0 + "teddyBear"),
    "toaster": CatalogueEntry(_SCOPIA + "toaster"),
    "towel": CatalogueEntry(_SCOPIA + "com_bath3_toalla"),
    "toy_train": CatalogueEntry(_BY + "toyTrain"),
    "vase": CatalogueEntry(_SCOPIA + "vase2"),
    "wine_bottle": CatalogueEntry(_SCOPIA + "wine_bottle"),
    "wine_glass": CatalogueEntry(_BY + "glass"),
}
"""The classes are model-labelled from rendered pictures, since the libraries' names mislead."""
