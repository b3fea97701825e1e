"""CPU time and memory to load a building and plan in it, at 10,000 and 100,000 nodes.

python benchmarks/planning_scale.py
"""

import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lookplangraph.formats import load_scene
from lookplangraph.planners.goal import solve
from lookplangraph.scene.goals import parse_goal

FURNITURE = "table desk shelf counter cabinet drawer fridge microwave sink".split()
THINGS = "apple book mug plate pen towel laptop bottle sock key".split()
GOALS = [
    "hot(mug); ontop(mug, desk)",
    "inside(3 book, cabinet)",
    "ontop(all pen[from room_7], table)",
]
REPEATS = 3


def building(nodes):
    """A square grid of rooms, each with nine pieces of furniture and forty objects."""
    dice, rooms = random.Random(0), nodes // 50
    side = round(rooms**0.5)
    places, assets, objects = [], [], []
    for room in range(rooms):
        x, y = 6.0 * (room % side), 6.0 * (room // side)
        before = [room - 1] * (room % side > 0) + [room - side] * (room >= side)
        connects = [f"room_{other}" for other in before]
        places.append({"id": f"room_{room}", "position": [x, y, 0], "connects": connects})
        assets += [{"id": f"{cls}_{room}", "place": f"room_{room}"} for cls in FURNITURE]
        for _ in range(40):
            surface = f"{dice.choice(FURNITURE[:4])}_{room}"
            objects.append({"id": f"{dice.choice(THINGS)}_{len(objects)}", "ontop": surface})
    return {"agent": {"at": "room_0"}, "places": places, "assets": assets, "objects": objects}


def measure(path):
    """Seconds to load, seconds to plan, and the growth of peak memory in megabytes."""
    before, started = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    scene = load_scene(path)
    loaded = time.process_time()
    assert all(solve(scene, parse_goal(goal)) for goal in GOALS)
    grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return loaded - started, time.process_time() - loaded, grown / 1024


def in_new_process(*args):
    line = [sys.executable, __file__, *map(str, args)]
    return json.loads(subprocess.run(line, capture_output=True, check=True).stdout)


def main():
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for nodes in (10_000, 100_000):
            path = Path(folder) / f"{nodes}.json"
            in_new_process(
                "write", path, nodes
            )  # A child would inherit this process's peak memory.
            runs = [in_new_process("measure", path) for _ in range(REPEATS)]
            load, plan, memory = map(min, zip(*runs, strict=True))
            print(f"{nodes} nodes: load {load:.2f} s, plan {plan:.2f} s, memory {memory:.0f} MB")
            results.append((load + plan, memory))
    (time_small, memory_small), (time_large, memory_large) = results
    print(
        f"time {time_large / time_small:.1f} times, memory {memory_large / memory_small:.1f} times"
    )


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["write", path, nodes]:
            print(Path(path).write_text(json.dumps(building(int(nodes)))))
        case ["measure", path]:
            print(json.dumps(measure(Path(path))))
        case _:
            main()
