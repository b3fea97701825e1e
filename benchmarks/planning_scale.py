"""How CPU time and memory grow when the input grows tenfold.

python benchmarks/planning_scale.py [CASE...]
"""

import gc
import random
import sys
import time
import tracemalloc
from itertools import pairwise

from lookplangraph import Agent
from lookplangraph.formats import scene_from_data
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


def ward(nodes):
    """The same rooms, each behind a closed door, ten to a stretch of corridor."""
    scene = building(nodes)
    rooms = [place["id"] for place in scene["places"]]
    halls = [f"corridor_{n}" for n in range((len(rooms) + 9) // 10)]
    stretches = [{"id": hall, "connects": halls[n - 1 : n]} for n, hall in enumerate(halls)]
    doors = [
        {"id": f"door_{n}", "between": [halls[n // 10], room], "states": ["closed"]}
        for n, room in enumerate(rooms)
    ]
    return scene | {"places": [*rooms, *stretches], "doors": doors}


def library(objects):
    assets = [{"id": name, "place": "library"} for name in ("shelf", "table")]
    places = [{"id": "library"}]
    return {"agent": {"at": "library"}, "places": places, "assets": assets, "objects": objects}


def shelf(books):
    return library([{"id": f"book_{n}", "ontop": "shelf"} for n in range(books)])


def dirty_plates(plates):
    scene = library([{"id": f"plate_{n}", "ontop": "table"} for n in range(plates)])
    scene["assets"].append({"id": "dishwasher", "place": "library"})
    return scene


def nest(depth):
    """A book in boxes within boxes."""
    ids = [*(f"box_{n}" for n in range(depth - 1)), "book"]
    inner = [{"id": item, "inside": box} for box, item in pairwise(ids)]
    return library([{"id": ids[0], "ontop": "shelf"}, *inner])


def plans(scene):
    assert all(solve(scene, parse_goal(goal)) for goal in GOALS)


def episode(goal, outcome="done"):
    def play(scene):
        assert Agent().run("", scene, goal=goal).outcome == outcome

    return play


CASES = {
    "building": (building, 10_000, plans),
    "one": (shelf, 200, episode("ontop(book, table)")),
    "all": (shelf, 50, episode("ontop(all book, table)")),
    "nested": (nest, 5, episode("ontop(book, table)")),
    "absent": (building, 2_500, episode("holding(banana)", "not_found")),
    "doors": (ward, 1_000, episode("holding(banana)", "not_found")),
    "sweep": (building, 2_500, episode("not hot(all banana)")),
    "load": (dirty_plates, 50, episode("clean(all plate)")),
    "count": (shelf, 50, episode("ontop(1000 book, table)", "not_found")),
}
"""For each, a scene of some size, the smaller of the two sizes, and the work."""


def seconds(work, data):
    gc.collect()
    started = time.process_time()
    work(scene_from_data(data))
    return time.process_time() - started


def megabytes(work, data):
    """The peak of what Python allocates."""
    gc.collect()
    tracemalloc.start()
    work(scene_from_data(data))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 2**20


def main(names):
    for name in names:
        make, size, work = CASES[name]
        times, peaks = [], []
        for count in (size, 10 * size):
            data = make(count)
            times.append(min(seconds(work, data) for _ in range(REPEATS)))
            peaks.append(megabytes(work, data))
            print(f"{name} {count}: {times[-1]:.3f} s, {peaks[-1]:.2f} MB")
        print(f"{name}: time x{times[1] / times[0]:.1f}, memory x{peaks[1] / peaks[0]:.1f}")


if __name__ == "__main__":
    main(sys.argv[1:] or CASES)
