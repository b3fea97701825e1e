"""Seeded views of one piece of furniture, each with its true graph."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

from pydantic import NonNegativeInt

from lookplangraph.bench.augmentation.scoring import Tallies, score_counts, score_graph
from lookplangraph.environments.base import Pictures
from lookplangraph.environments.graph_world import GraphWorld
from lookplangraph.errors import InputError, SetupError
from lookplangraph.formats import scene_from_data, scene_to_data
from lookplangraph.formats.documents import read_document
from lookplangraph.formats.fields import FileEntry, Name, Names, Version
from lookplangraph.knowledge.classes import alike
from lookplangraph.memory import Memory
from lookplangraph.models.usage import Usage
from lookplangraph.perception import Query, Vision
from lookplangraph.perception.images import load_image
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.observation import Observation

SIZES = {"test": 200, "dev": 100}
HELD_OUT = frozenset("comb fire_extinguisher hat helmet key lamp screwdriver toy_train".split())
"""No `dev` view has these classes, and nothing may be tuned on pictures of them."""

_FURNITURE = {
    "ontop": ("table", "counter", "shelf", "sofa", "bed"),
    "inside": ("fridge", "cabinet", "microwave", "sink"),
}
_CARRIERS = {
    "bowl": ("inside", ("apple", "banana", "orange", "pear")),
    "plate": ("ontop", ("bread", "cupcake", "hamburger", "hot_dog", "steak")),
}
_CARRIER_SHARE = 0.25
_COPIES = (1, 1, 1, 1, 2, 2, 3)


@dataclass(frozen=True)
class View:
    id: str
    tags: tuple[str, ...]
    scene: Scene
    """The truth, with the agent at the furniture."""
    query: Query

    def content(self) -> Any:
        return [scene_to_data(self.scene), self.query.wanted, self.query.expected]

    def score(self, vision: Vision | None, seed: int, usage: Usage) -> Tallies:
        """With no vision, the look reads the true graph."""
        if vision is None:
            look = GraphWorld(self.scene).look(self.scene[self.scene.agent_at])
            assert isinstance(look, Observation)
            return self.tallies(look)
        shown = self.pictures(seed)
        query = replace(self.query, depths=shown.depths)
        return self.tallies(vision.see(shown.images, query, usage))

    def tallies(self, look: Observation) -> Tallies:
        """The look is merged into an empty memory."""
        asset, bare = self.scene.agent_at, self.scene.copy()
        for node in self.scene.objects():
            bare.remove(node.id)
        memory = Memory(bare)
        memory.observe(asset, look)
        return score_graph(memory.scene, self.scene, asset)

    def world_seed(self, seed: int) -> int:
        return Random(f"{seed} {self.id}").getrandbits(32)

    def pictures(self, seed: int) -> Pictures:
        from lookplangraph.environments.rendered import RenderedWorld  # slow to import

        world = RenderedWorld(self.scene, seed=self.world_seed(seed))
        if lacking := ", ".join(world.unmodelled):
            raise SetupError(f"No 3D model shows {lacking}. Run: lookplangraph meshes install")
        return world.look(self.scene[self.scene.agent_at])


def views(split: str) -> list[View]:
    from lookplangraph.rendering.sweethome import CATALOGUE  # needs the `render` extra

    classes = sorted(cls for cls in CATALOGUE if split == "test" or cls not in HELD_OUT)
    return [_view(f"{split}_{number:03}", split, classes) for number in range(SIZES[split])]


def _view(name: str, split: str, classes: Sequence[str]) -> View:
    dice = Random(name)
    relation, furniture = dice.choice([(r, f) for r, each in _FURNITURE.items() for f in each])
    present: list[str] = []
    objects: list[dict[str, str]] = []

    def unlike_those_present() -> list[str]:
        return [cls for cls in classes if not any(alike(cls, other) for other in present)]

    def add(cls: str, copies: int, relation: str, carrier: str) -> None:
        present.append(cls)
        objects.extend({"id": f"{cls}_{n + 1}", relation: carrier} for n in range(copies))

    if dice.random() < _CARRIER_SHARE:
        carrier, (how, loads) = dice.choice(list(_CARRIERS.items()))
        add(carrier, 1, relation, furniture)
        add(dice.choice(loads), dice.randint(1, 2), how, f"{carrier}_1")
    for _ in range(dice.randint(1, 4 - len(present))):
        add(dice.choice(unlike_those_present()), dice.choice(_COPIES), relation, furniture)
    states = ["open"] if relation == "inside" and furniture != "sink" else []
    asset = {"id": furniture, "place": "room", "states": states}
    data = {"agent": {"at": furniture}, "places": ["room"], "assets": [asset], "objects": objects}
    scene = scene_from_data(data, name)
    # A hint is as often wrong as right, so repeating the hints earns little.
    candidates = [*present, *dice.sample(unlike_those_present(), len(present))]
    wanted, *expected = dice.sample(candidates, len(present))
    return View(name, (split,), scene, Query(scene[furniture], [wanted], expected))


LABELS = "labels.json"


class _Label(FileEntry):
    counts: dict[Name, NonNegativeInt]
    tiny: dict[Name, NonNegativeInt] = {}
    split: Name | None = None
    licence: str | None = None
    source: str | None = None


class _Labels(FileEntry):
    format: Version = 1
    classes: Names
    images: dict[str, Any]


@dataclass(frozen=True)
class Photo:
    id: str
    tags: tuple[str, ...]
    path: Path
    classes: tuple[str, ...]
    counts: Mapping[str, int]
    tiny: Mapping[str, int]

    def content(self) -> Any:
        try:
            pixels = hashlib.sha256(self.path.read_bytes()).hexdigest()
        except OSError as error:
            raise InputError(f"{self.path}: cannot be read: {error.strerror}.") from None
        return [pixels, self.classes, self.counts, self.tiny, self.tags]

    def score(self, vision: Vision | None, seed: int, usage: Usage) -> Tallies:
        """Every class of the folder is given, as with `look --classes`."""
        if vision is None:
            raise InputError("Photos have no true graph to read, so they need a vision model.")
        look = vision.see([load_image(self.path)], Query(wanted=self.classes, only=True), usage)
        return score_counts(Counter(seen.cls for seen in look), self.counts, self.tiny)


def read_photos(folder: Path) -> list[Photo]:
    path = folder / LABELS
    labels = _Labels.read(read_document(path), str(path))
    classes = tuple(dict.fromkeys(map(slug, labels.classes)))
    if not labels.images or not classes:
        raise InputError(f"{path}: it needs at least one class and one image.")
    photos = []
    for name, entry in labels.images.items():
        label = _Label.read(entry, f"{path}, {name}")
        counts, tiny = ({slug(c): n for c, n in d.items()} for d in (label.counts, label.tiny))
        if unlisted := sorted({*counts, *tiny} - set(classes)):
            raise InputError(f"{path}, {name}: {unlisted[0]} is not among the classes.")
        tags = (slug(label.split),) if label.split else ()
        photos.append(Photo(name, tags, folder / name, classes, counts, tiny))
    return photos
