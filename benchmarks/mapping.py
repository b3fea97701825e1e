"""Measures `lookplangraph map`.

mapping.py floors FOLDER     rooms of the labelled occupancy maps in it, and of drawn flats
mapping.py lounge FOLDER     furniture and things of that labelled recording, and the time taken
mapping.py stale FOLDER      finding a recording's things when the map has them in wrong places
mapping.py moving FOLDER     the same, with a camera that gives one more frame at each look
mapping.py longer FOLDER     time and memory for ten times as many frames
mapping.py flats SCRATCH     node and edge F1 on rendered flats (--seeds 1 2 3)
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import shapely
from PIL import Image
from scipy.spatial.transform import Rotation

sys.path.insert(0, str(Path(__file__).parents[1]))
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from recorded_tasks import recorded_tasks

from benchmarks.flats import Flat
from lookplangraph import Agent, load_scene
from lookplangraph.environments.recorded import RecordedWorld
from lookplangraph.knowledge.classes import COMMON
from lookplangraph.mapping.occupancy import read_grid
from lookplangraph.mapping.recording import read_recording
from lookplangraph.mapping.scene_draft import from_floor
from lookplangraph.memory import Memory

ONE_KIND = ["table desk coffee_table", "cabinet wardrobe dresser", "shelf bookshelf", "stove oven"]
"""Names that people give to one piece of furniture."""
NEAR = {"asset": 0.7, "object": 0.25}
"""Metres within which a mapped node may be a true one."""


def room_scores(scene, grid, truth):
    """Recall and precision of the outlines, over the free cells of labelled rooms."""
    cells = np.argwhere(grid.free & (truth != 255))
    spots, rooms = grid.metres(cells), truth[*cells.T]
    overlaps = []
    for place in scene.places:
        inside = shapely.contains_xy(shapely.Polygon(scene[place].outline), *spots.T)
        overlaps.append(np.bincount(rooms[inside], minlength=255))
    common = np.array(overlaps) * grid.resolution**2  # A row for a place, a column for a true room.
    true_areas = np.bincount(rooms, minlength=255) * grid.resolution**2
    areas = common.sum(axis=1)
    recall = common.max(axis=0)[true_areas >= 1] / true_areas[true_areas >= 1]
    precision = common.max(axis=1)[areas >= 1] / areas[areas >= 1]
    return float(recall.mean()), float(precision.mean())


def floors(folder, seeds):
    """Score the rooms of each labelled occupancy map in a folder, and of some drawn flats."""
    for path in sorted(folder.glob("*/rooms.png")):
        grid = read_grid(path.with_name(f"{path.parent.name}.yaml"))
        mapped = from_floor(grid, str(path))
        recall, precision = room_scores(mapped.scene, grid, np.array(Image.open(path))[::-1])
        guessed = sum(len(names) for what, names in mapped.report.inferred.items() if "way" in what)
        print(
            f"{path.parent.name}: recall {recall:.3f}, precision {precision:.3f}, "
            f"{guessed} ways guessed"
        )
    scores = []
    for seed in seeds:
        grid, truth = Flat(seed).floor(turn=17 * seed)
        scores.append(room_scores(from_floor(grid, "flat").scene, grid, truth))
    recall, precision = np.mean(scores, axis=0)
    print(f"{len(seeds)} drawn flats: recall {recall:.3f}, precision {precision:.3f}")


def run_map(*arguments):
    """Run `lookplangraph map`, and give its scene and a line about its time and peak memory."""
    with tempfile.TemporaryDirectory() as scratch:
        output, start = Path(scratch, "site.yaml"), time.monotonic()
        command = [sys.executable, "-m", "lookplangraph", "map", *map(str, arguments), "-o", output]
        _, _, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
        cost = time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
        return load_scene(output), "{:.0f} s, {:.0f} s of CPU, {:.0f} MB".format(*cost)


def lounge_scores(scene, labels):
    """Whether each counted entry of the labels is right, and the absent classes mapped."""

    def nodes(name):
        name = name.replace(" ", "_").replace("cardboard_", "")
        if name in ("long_table", "round_table"):
            tables = [n for n in nodes("table") if n.cls != "foosball_table"]
            return [n for n in tables if (n.size[0] > 1.5 * n.size[1]) == (name == "long_table")]
        return [node for node in scene if COMMON.is_a(node.cls, name)]

    def is_right(found, count):
        return min(np.ravel(count)) <= len(found) <= max(np.ravel(count))

    right = {}
    for name, count in labels["furniture"].items():
        if count:
            right[name] = is_right(nodes(name), count)
    for thing in labels["things"]:
        if thing["count"]:
            carriers = {node.id for node in nodes(thing["on"])}
            found = nodes(thing["class"])
            is_well_placed = all(node.parent in carriers for node in found)
            right[thing["class"]] = is_right(found, thing["count"]) and is_well_placed
    return right, [name for name in labels["absent"] if nodes(name)]


def lounge(folder, _):
    """Map a labelled recording, and say which of its labels the draft has right."""
    scene, cost = run_map("--recording", folder)
    right, absent = lounge_scores(scene, json.loads((folder / "labels.json").read_text()))
    wrong = [name for name in right if not right[name]]
    print(
        f"{sum(right.values())} of {len(right)} right; wrong: {wrong}; absent but mapped: {absent}"
    )
    print(cost)


class MovingCamera(RecordedWorld):
    """A stand-in for a live robot. Each look at an asset gives the next of its best frames."""

    def __init__(self, recording, scene_map, first):
        super().__init__(recording, scene_map)
        self.frame_numbers = defaultdict(lambda: first)

    def look(self, asset):
        view = super().look(asset)
        if not view.images:
            return view
        index = self.frame_numbers[asset.id] % len(view.images)
        self.frame_numbers[asset.id] += 1
        return replace(view, images=[view.images[index]], depths=[view.depths[index]], live=True)


def stale(folder, _, worlds=(RecordedWorld,)):
    """Fetch each mapped object after moving it to a wrong place on the map.

    The recorded world lets the robot grasp whatever it believes it sees, so each grasp is checked
    against the unchanged map.
    """
    scene, _ = run_map("--recording", folder)
    recording, agent, tally = read_recording(folder), Agent(), Counter()
    for world, task in product(worlds, recorded_tasks(scene)):
        memory = Memory(task.map)
        episode = agent.run("", memory, world(recording, task.map), goal=task.goal)
        held, site = memory.scene.holding, memory.scene.agent_at
        if not held:
            tally["not found"] += 1
        elif any(COMMON.alike(node.cls, memory.scene[held].cls) for node in scene.contents(site)):
            tally["found"] += 1
        else:
            tally["falsely done"] += 1
        print(task.id, episode.outcome, site, flush=True)
    print(dict(tally))


def moving(folder, seeds):
    """Run the stale tasks with a moving camera, once from each of an asset's three best frames."""
    stale(folder, seeds, [partial(MovingCamera, first=first) for first in range(3)])


def longer(folder, _):
    """The walk is repeated ten times, each time with the poses jittered by a centimetre."""
    source, dice = folder.resolve(), np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "camera-intrinsics.txt").symlink_to(source / "camera-intrinsics.txt")
        for number, path in enumerate(10 * sorted(source.glob("*.pose.txt"))):
            pose = np.loadtxt(path)
            pose[:3, 3] += dice.normal(0, 0.01, 3)
            pose[:3, :3] @= Rotation.from_rotvec(dice.normal(0, 0.003, 3)).as_matrix()
            np.savetxt(f"{scratch}/frame-{number}.pose.txt", pose)
            for kind in "color.jpg", "depth.png":
                Path(scratch, f"frame-{number}.{kind}").symlink_to(
                    str(path).replace("pose.txt", kind)
                )
        for name, recording in ("once", source), ("ten times", scratch):
            scene, cost = run_map("--recording", recording)
            print(f"{name}: {len(list(scene))} nodes, {cost}")


def flat_counts(scene, flat):
    """Count the right nodes, the right edges to a carrier or a room, the mapped and the true."""

    def same(first, second):
        groups = [group.split() for group in ONE_KIND]
        return COMMON.alike(first, second) or any(
            first in group and second in group for group in groups
        )

    truth = [*flat.pieces, *flat.things()]
    nodes = [node for node in scene if node.size and node.cls != "floor"]
    matched = {}
    for piece in truth:
        free = [n for n in nodes if n.id not in matched and same(n.cls, piece.cls)]
        node = min(free, key=lambda n: math.dist(n.position[:2], piece.position[:2]), default=None)
        if node and math.dist(node.position[:2], piece.position[:2]) < NEAR[node.kind]:
            matched[node.id] = piece

    def room(position):
        for name, box in flat.rooms.items():
            if shapely.contains_xy(shapely.box(*box), *position[:2]):
                return name
        return None

    edges = 0
    for node_id, piece in matched.items():
        parent = scene[node_id].parent
        if piece.carrier:
            edges += matched.get(parent) is piece.carrier
        else:
            edges += room(scene[parent].position) == room(piece.position)
    print("  missed:", [p.cls for p in truth if not any(p is m for m in matched.values())])
    print("  false:", [n.cls for n in nodes if n.id not in matched])
    return np.array([len(matched), edges, len(nodes), len(truth)])


def flats(scratch, seeds):
    """Render a walk through each flat, map it, and score the draft against the truth."""
    total = np.zeros(4)
    for seed in seeds:
        flat, folder = Flat(seed), scratch / f"flat-{seed}"
        if not (folder / "camera-intrinsics.txt").exists():
            flat.record(folder)
        scene, cost = run_map("--recording", folder, "--floor", folder / "floor.yaml")
        print(f"flat {seed}: {cost}")
        total += flat_counts(scene, flat)
    nodes, edges = 2 * total[:2] / total[2:].sum()
    print(f"{total[3]:.0f} true nodes: node F1 {nodes:.3f}, edge F1 {edges:.3f}")


if __name__ == "__main__":
    measures = {
        measure.__name__: measure for measure in (floors, lounge, stale, moving, longer, flats)
    }
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("measure", choices=measures)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[11, 12, 13])
    given = parser.parse_args()
    measures[given.measure](given.folder, given.seeds)
