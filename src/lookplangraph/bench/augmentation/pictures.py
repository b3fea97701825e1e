"""The two kinds of picture that a vision model is scored on, and how a look at one is scored.

A rendered view shows one piece of furniture, and is scored against its true graph. A labelled photo
is the user's own, and is scored against counts of the objects in it.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

from pydantic import NonNegativeInt

from lookplangraph.bench.records import Tallies, Tally
from lookplangraph.environments.base import Pictures
from lookplangraph.environments.graph_world import GraphWorld
from lookplangraph.errors import InputError, SetupError, file_errors
from lookplangraph.formats import scene_from_data, scene_to_data
from lookplangraph.formats.documents import read_document
from lookplangraph.formats.fields import FileEntry, Name, Names, Version
from lookplangraph.knowledge.classes import COMMON
from lookplangraph.memory import Memory
from lookplangraph.models.usage import Usage
from lookplangraph.perception import Query, Vision
from lookplangraph.perception.images import load_image
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.observation import Observation

SIZES = {"test": 200, "dev": 100}
"""How many rendered views each split has."""
HELD_OUT = frozenset("comb fire_extinguisher hat helmet key lamp screwdriver toy_train".split())
"""No `dev` view has these classes, and nothing may be tuned on pictures of them."""

_FURNITURE = {
    **dict.fromkeys(["table", "counter", "shelf", "sofa", "bed"], "ontop"),
    **dict.fromkeys(["fridge", "cabinet", "microwave", "sink"], "inside"),
}
"""The furniture that a view may show, with how objects rest there."""
_CARRIERS = {
    "bowl": ("inside", ("apple", "banana", "orange", "pear")),
    "plate": ("ontop", ("bread", "cupcake", "hamburger", "hot_dog", "steak")),
}
"""The objects that may carry others, each with how it does so and what it may carry."""
_CARRIER_SHARE = 0.25
"""The share of views that have such an object."""
_COPIES = (1, 1, 1, 1, 2, 2, 3)
"""How many objects of one class a view has. One of these is drawn at random."""


@dataclass(frozen=True)
class RenderedView:
    """One piece of furniture with objects at it, which is rendered for a vision model to read."""

    id: str
    tags: tuple[str, ...]
    scene: Scene
    """The true graph, with the robot at the furniture."""
    query: Query

    def content(self) -> Any:
        """What the manifest's digest of this view is made from."""
        return [scene_to_data(self.scene), self.query.wanted, self.query.expected]

    def score(self, vision: Vision | None, seed: int, usage: Usage) -> Tallies:
        """Have a vision model look at the view, and score it. With none, the true graph is read."""
        if vision is None:
            look = GraphWorld(self.scene).look(self.scene[self.scene.agent_at])
            assert isinstance(look, Observation)
            return self.tallies(look)
        shown = self.pictures(seed)
        query = replace(self.query, depths=shown.depths)
        return self.tallies(vision.see(shown.images, query, usage))

    def tallies(self, look: Observation) -> Tallies:
        """Merge a look into an empty memory, and score the graph that results."""
        asset, bare = self.scene.agent_at, self.scene.copy()
        for node in self.scene.objects():
            bare.remove(node.id)
        memory = Memory(bare)
        memory.observe(asset, look)
        return score_graph(memory.scene, self.scene, asset)

    def world_seed(self, seed: int) -> int:
        """The seed from which this view's arrangement and light are drawn, in a run with `seed`."""
        return Random(f"{seed} {self.id}").getrandbits(32)

    def pictures(self, seed: int) -> Pictures:
        """Render the view, with its depth."""
        from lookplangraph.environments.rendered import RenderedWorld  # slow to import

        world = RenderedWorld(self.scene, seed=self.world_seed(seed))
        if lacking := ", ".join(world.unmodelled):
            raise SetupError(f"No 3D model shows {lacking}. Run: lookplangraph meshes install")
        return world.look(self.scene[self.scene.agent_at])


def views(split: str) -> list[RenderedView]:
    """Make the rendered views of the `dev` or the `test` split. They are the same every time."""
    from lookplangraph.rendering.sweethome import CATALOGUE  # needs the `render` extra

    classes = sorted(cls for cls in CATALOGUE if split == "test" or cls not in HELD_OUT)
    return [_view(f"{split}_{number:03}", split, classes) for number in range(SIZES[split])]


def _view(name: str, split: str, classes: Sequence[str]) -> RenderedView:
    """Draw up to four classes of object at a random piece of furniture. The name is the seed."""
    dice = Random(name)
    furniture, relation = dice.choice(list(_FURNITURE.items()))
    present: list[str] = []
    objects: list[dict[str, str]] = []

    def is_like_one_present(cls: str) -> bool:
        return any(COMMON.alike(cls, other) for other in present)

    def unlike_those_present() -> list[str]:
        return [cls for cls in classes if not is_like_one_present(cls)]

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
    return RenderedView(name, (split,), scene, Query(scene[furniture], [wanted], expected))


LABELS = "labels.json"


class _Label(FileEntry):
    """What `labels.json` says of one photo. `tiny` objects are too small to count as missed."""

    counts: dict[Name, NonNegativeInt]
    tiny: dict[Name, NonNegativeInt] = {}
    split: Name | None = None
    licence: str | None = None
    source: str | None = None


class _Labels(FileEntry):
    """The whole of `labels.json`: the classes that were counted, and each photo's label."""

    format: Version = 1
    classes: Names
    images: dict[str, Any]


@dataclass(frozen=True)
class LabelledPhoto:
    """A photo, with a count of the objects of each class in it."""

    id: str
    tags: tuple[str, ...]
    path: Path
    classes: tuple[str, ...]
    counts: Mapping[str, int]
    tiny: Mapping[str, int]

    def content(self) -> Any:
        """What the manifest's digest of this photo is made from."""
        with file_errors(self.path, "read"):
            pixels = hashlib.sha256(self.path.read_bytes()).hexdigest()
        return [pixels, self.classes, self.counts, self.tiny, self.tags]

    def score(self, vision: Vision | None, seed: int, usage: Usage) -> Tallies:
        """Score a vision model's counts of every labelled class, as `look --classes` gives them."""
        if vision is None:
            raise InputError("Photos have no true graph to read, so they need a vision model.")
        look = vision.see([load_image(self.path)], Query(wanted=self.classes, only=True), usage)
        return score_counts(Counter(seen.cls for seen in look), self.counts, self.tiny)


def read_photos(folder: Path) -> list[LabelledPhoto]:
    """Read the `labels.json` of a folder of photos."""
    path = folder / LABELS
    labels = _Labels.read(read_document(path), str(path))
    classes = tuple(dict.fromkeys(map(slug, labels.classes)))
    if not labels.images or not classes:
        raise InputError(f"{path}: it needs at least one class and one image.")
    photos = []
    for name, entry in labels.images.items():
        label = _Label.read(entry, f"{path}, {name}")
        counts = {slug(cls): count for cls, count in label.counts.items()}
        tiny = {slug(cls): count for cls, count in label.tiny.items()}
        if unlisted := sorted({*counts, *tiny} - set(classes)):
            raise InputError(f"{path}, {name}: {unlisted[0]} is not among the classes.")
        tags = (slug(label.split),) if label.split else ()
        photos.append(LabelledPhoto(name, tags, folder / name, classes, counts, tiny))
    return photos


def score_graph(seen: Scene, truth: Scene, asset: str) -> Tallies:
    """Score the objects that were seen at an asset against those that are there.

    A node is right if its class is. An edge must also have the right relation, to a carrier of the
    right class.
    """
    classes = sorted({node.cls for node in truth.contents(asset)})
    found, true = _count_edges(seen, asset, classes), _count_edges(truth, asset, classes)
    edges_of_class = defaultdict(list)
    for edge in sorted(found + true):
        edges_of_class[edge[0]].append(edge)
    tallies: Tallies = {"node": {}, "edge": {}}
    for cls, edges in edges_of_class.items():
        found_counts = [found[edge] for edge in edges]
        true_counts = [true[edge] for edge in edges]
        tallies["node"][cls] = Tally.of(sum(found_counts), sum(true_counts))
        tallies["edge"][cls] = Tally.total(map(Tally.of, found_counts, true_counts))
    return tallies


def _count_edges(scene: Scene, asset: str, classes: Sequence[str]) -> Counter[tuple[str, str, str]]:
    """Count an asset's objects by class, relation and carrier's class. The asset has no class."""
    nodes = scene.contents(asset)
    class_by_id = {node.id: _true_class(node.cls, classes) for node in nodes}
    edges: Counter[tuple[str, str, str]] = Counter()
    for node in nodes:
        carrier = class_by_id.get(node.parent or "", "")
        edges[class_by_id[node.id], str(node.relation), carrier] += 1
    return edges


def _true_class(name: str, classes: Sequence[str]) -> str:
    """Find the true class that a vision model's name stands for, or else return the name.

    A synonym counts, as do a narrower name and a class's last words. A wider name, such as `food`,
    does not.
    """
    for cls in classes:
        if COMMON.canonical(cls) == COMMON.canonical(name):
            return cls
    for cls in classes:
        if COMMON.is_a(name, cls) or cls.endswith(f"_{name}"):
            return cls
    return name


def score_counts(
    seen: Mapping[str, int], true: Mapping[str, int], tiny: Mapping[str, int]
) -> Tallies:
    """Score which classes were seen in a photo, and how many of each. Tiny objects are optional."""
    tallies: Tallies = {"class": {}, "count": {}}
    for cls in sorted({*seen, *true}):
        counts = seen.get(cls, 0), true.get(cls, 0), tiny.get(cls, 0)
        tallies["class"][cls] = Tally.of(*map(bool, counts))
        tallies["count"][cls] = Tally.of(*counts)
    return tallies
