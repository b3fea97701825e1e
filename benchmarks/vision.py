"""How well a vision model lists objects in labelled photos and in rendered views, and its cost."""

import argparse
import json
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from random import Random

from lookplangraph.formats import scene_from_data
from lookplangraph.models import DEFAULT_VISION, Message, Request, load_model
from lookplangraph.models.usage import Usage
from lookplangraph.perception import Query, vision_for
from lookplangraph.perception.images import load_image
from lookplangraph.scene.classes import alike
from lookplangraph.scene.names import slug

OPEN_SURFACES = ["table", "counter", "shelf", "sofa", "bed"]
CUPBOARDS = ["fridge", "cabinet", "microwave"]


@dataclass
class Score:
    right: int = 0
    false: int = 0
    missed: int = 0

    def add(self, seen, true, optional=0):
        """`optional` objects are neither missed nor false."""
        self.right += min(seen, true)
        self.false += max(seen - true - optional, 0)
        self.missed += max(true - seen, 0)

    def __str__(self):
        f1 = 2 * self.right / max(2 * self.right + self.false + self.missed, 1)
        return f"F1 {f1:.2f} ({self.right} right, {self.false} false, {self.missed} missed)"


def counted(vision, picture, query):
    return Counter(seen.cls for seen in vision.see([picture], query, Usage()))


def photos(args):
    """All classes of labels.json are given, as with `look --classes`."""
    vision = vision_for(load_model(args.vision, base_url=args.base_url))
    labels = json.loads((args.folder / "labels.json").read_text())
    images = [(n, label) for n, label in labels["images"].items() if label["split"] == args.split]
    query = Query(wanted=list(map(slug, labels["classes"])), only=True)
    classes, counts = Score(), Score()
    for name, label in images[: args.count]:
        seen = counted(vision, load_image(args.folder / name), query)
        for cls in labels["classes"]:
            found = seen[slug(cls)], label["counts"].get(cls, 0), label["tiny"].get(cls, 0)
            classes.add(*map(bool, found))
            counts.add(*found)
    print(f"{len(images[: args.count])} photos. Classes: {classes}. Counts: {counts}.")


def random_views(count, first_seed=1000):
    """Pictures of two to four classes, each with its truth and with what a task might want."""
    from lookplangraph.rendering.library import MeshLibrary
    from lookplangraph.rendering.view import draw

    meshes = MeshLibrary()
    for seed in range(first_seed, first_seed + count):
        random = Random(seed)
        asset = random.choice(OPEN_SURFACES + CUPBOARDS)
        relation, states = ("inside", ["open"]) if asset in CUPBOARDS else ("ontop", [])
        present = random.sample(meshes.classes, random.randint(2, 4))
        truth = Counter({cls: random.choice([1, 1, 1, 2]) for cls in present})
        others = [cls for cls in meshes.classes if not any(alike(cls, p) for p in present)]
        objects = [{"id": f"{cls}_{n}", relation: asset} for n, cls in enumerate(truth.elements())]
        scene = {
            "format": 1,
            "agent": {"at": asset},
            "places": [{"id": "room"}],
            "assets": [{"id": asset, "place": "room", "states": states}],
            "objects": objects,
        }
        picture = draw(scene_from_data(scene), asset, meshes, seed=seed)
        yield picture, truth, present[:2] + random.sample(others, 2)


def renders(args):
    """Two classes that are there and two that are not are wanted. Others must be named unasked."""
    vision = vision_for(load_model(args.vision, base_url=args.base_url))
    asked, unasked, nodes = Score(), Score(), Score()
    for picture, truth, wanted in random_views(args.count or 200):
        seen = Counter()
        for name, count in counted(vision, picture, Query(wanted=wanted)).items():
            known = [name] if name in wanted else [cls for cls in truth if alike(name, cls)]
            seen[(known or [name])[0]] += count
        for cls in {*truth, *seen}:
            (asked if cls in wanted else unasked).add(bool(seen[cls]), bool(truth[cls]))
            nodes.add(seen[cls], truth[cls])
    print(f"Wanted classes: {asked}. Unasked classes: {unasked}. All objects: {nodes}.")


def cost(args):
    """CPU time of a look for one class, against one pass that reads a picture and says a word."""
    model = load_model(args.vision, cache=False)

    def one_word(picture):
        model.complete(Request([Message("user", "What is this?", [picture])], max_tokens=1))

    def seconds(work, *arguments):
        start = time.process_time()
        work(*arguments)
        return time.process_time() - start

    paths = sorted(args.folder.glob("*.jpg"))[: args.count or 5]
    one_word(load_image(paths[0]).rotate(180))
    ratios = [
        seconds(counted, vision_for(model), picture, Query(wanted=["cup"]))
        / seconds(one_word, picture.rotate(90))  # Turned, so that nothing is reused.
        for picture in map(load_image, paths)
    ]
    print(f"A look costs {sum(ratios) / len(ratios):.1f} passes, and at most {max(ratios):.1f}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["photos", "renders", "cost"])
    parser.add_argument("--folder", type=Path, default=Path("../shared/data/photos"))
    parser.add_argument("--split", default="val2017")
    parser.add_argument("--count", type=int)
    parser.add_argument("--vision", default=DEFAULT_VISION)
    parser.add_argument("--base-url")
    arguments = parser.parse_args()
    {"photos": photos, "renders": renders, "cost": cost}[arguments.measure](arguments)
