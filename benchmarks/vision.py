"""Measures the embedded vision on real depth frames, on real photos and on rendered views."""

import argparse
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from lookplangraph.bench.augmentation.pictures import read_photos, score_counts, views
from lookplangraph.bench.records import Tally
from lookplangraph.formats import scene_from_data
from lookplangraph.memory import Memory
from lookplangraph.models.usage import Usage
from lookplangraph.perception import DEFAULT_VISION, Query, boxes, load_vision
from lookplangraph.perception.images import load_depth, load_image

TUNED_ON = "ucn0 ucn2 cleargrasp080_opaque cleargrasp123_transparent kitchen100 kitchen300 tote"
TABLE = {"agent": {"at": "table"}, "places": ["room"], "assets": [{"id": "table", "place": "room"}]}


def remembering(network):
    """Cache a network's answer for each picture, which is asked about once for every class."""
    answers = {}

    def recall(picture):
        key = hash(picture.tobytes())
        if key not in answers:
            answers[key] = network(picture)
        return answers[key]

    return recall


def offered(vision, picture, cls, depths=()):
    """How many of a class memory offers for a grasp, after a look that wants and expects it."""
    memory = Memory(scene_from_data(TABLE))
    query = Query(memory.scene["table"], [cls], [cls], depths=depths)
    memory.observe("table", vision.see([picture], query, Usage()))
    return sum(query.classes.is_a(node.cls, cls) for node in memory.scene.objects())


def frames(folder, vision):
    """Look for each class that a frame is labelled to have or to lack, with depth and without."""
    labels = json.loads((folder / "labels.json").read_text())
    cameras = json.loads((folder / "cameras.json").read_text())
    hits, asked = Counter(), Counter()
    for name, label in labels.items():
        picture, camera = load_image(next(folder.glob(f"{name}.color.*"))), cameras[name]
        depth = load_depth(folder / f"{name}.depth.png", camera["intrinsics"])
        part = "tuned on" if name in TUNED_ON.split() else "held out"
        for depths in ([], [replace(depth, pitch=camera["pitch"])]):
            for truth in ("there", "absent"):
                for cls in label[truth]:
                    found = offered(vision, picture, cls, depths) > 0
                    key = part, "with depth" if depths else "without", truth
                    hits[key] += found
                    asked[key] += 1
                    if found != (truth == "there"):
                        print(name, *key, cls, flush=True)
    for key in sorted(asked):
        print(f"{', '.join(key)}: {hits[key]} of {asked[key]} found")


def photos(folder, split, vision):
    """Score labelled photos, wanting one class at a time as a task does. It gives the miss rate."""
    tallies = {"class": [], "count": []}
    for photo in read_photos(folder):
        if split in photo.tags:
            picture = load_image(photo.path)
            counts = {cls: offered(vision, picture, cls) for cls in photo.classes}
            for measure, each in score_counts(counts, photo.counts, photo.tiny).items():
                tallies[measure] += each.values()
    for measure, each in tallies.items():
        total = Tally.total(each)
        print(f"{measure} F1 {total.f1:.2f} ({total})")


def visible_surfaces(view):
    """Give each object's true box and centre, from the noiseless points that lie on its mesh."""
    from scipy.spatial import KDTree
    from trimesh import Trimesh, sample

    from lookplangraph.rendering.arrangement import arrange
    from lookplangraph.rendering.asset_view import aim_at, draw, stance_for
    from lookplangraph.rendering.library import MeshLibrary

    asset, meshes, seed = view.scene.agent_at, MeshLibrary(), view.world_seed(0)
    stage = arrange(view.scene, asset, meshes.mesh, seed)
    aim = aim_at(stage, stance_for(asset, seed, 0))
    _, depth = draw(view.scene, asset, meshes, seed=seed, noise=False)
    optical = depth.rays() * depth.metres[..., None]
    on_stage = (optical - (0, 0, aim.distance)) @ aim.axes + aim.target
    for prop in stage.props:
        cos, sin = np.cos(prop.yaw), np.sin(prop.yaw)
        local = (on_stage - prop.position) @ np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        mask = (np.abs(local) < prop.mesh.size * (0.51, 0.51, 1.01)).all(axis=2)
        mask &= local[..., 2] > 0.002
        surface = sum(Trimesh(part.vertices, part.faces, process=False) for part in prop.mesh.parts)
        tree = KDTree(sample.sample_surface(surface, 10_000, seed=0)[0])
        mask[mask] = tree.query(local[mask], distance_upper_bound=0.01)[0] < 0.01
        if mask.any():
            rows, columns = np.nonzero(mask)
            box = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
            yield box, optical[mask].mean(axis=0)


def renders(count, vision):
    """Score the first views of `bench augmentation` as it does, and their positions too."""
    errors, tallies = [], {"node": [], "edge": []}
    for done, view in enumerate(views("test")[:count], 1):
        shown = view.pictures(0)
        look = vision.see(shown.images, replace(view.query, depths=shown.depths), Usage())
        for measure, each in view.tallies(look).items():
            tallies[measure] += each.values()
        for box, centre in visible_surfaces(view):
            seen = max(look, key=lambda seen: boxes.iou(seen.box, box), default=None)
            if seen and boxes.iou(seen.box, box) > 0.3:
                errors.append(np.linalg.norm(seen.position - centre) if seen.position else np.inf)
        nodes, edges = (Tally.total(each) for each in tallies.values())
        print(
            f"{done} views: node F1 {nodes.f1:.2f} ({nodes}), edge F1 {edges.f1:.2f}; "
            f"{np.sum(np.array(errors) < 0.03)} of {len(errors)} within 3 cm, "
            f"median {100 * np.median(errors):.1f} cm",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["frames", "photos", "renders"])
    parser.add_argument("folder", type=Path, nargs="?", help="of the frames, or of the photos")
    parser.add_argument("--count", type=int, default=4, help="of the renders")
    parser.add_argument("--split", default="val2017", help="of the photos")
    args = parser.parse_args()
    vision = load_vision(DEFAULT_VISION)
    detector, matcher = vision.recogniser.detector, vision.recogniser.matcher
    detector.propose, matcher.view = remembering(detector.propose), remembering(matcher.view)
    match args.measure:
        case "frames":
            frames(args.folder, vision)
        case "photos":
            photos(args.folder, args.split, vision)
        case "renders":
            renders(args.count, vision)


if __name__ == "__main__":
    main()
