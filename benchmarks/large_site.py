"""Writes the `office` tasks in a building too large for a prompt, to measure slices and look-ups.

usage: python benchmarks/large_site.py TASKS.jsonl

The office gains an annex of store rooms. They hold things of known classes that the office lacks,
so each task's goal still means the same nodes.
"""

import json
import random
import sys
from pathlib import Path

from lookplangraph.bench import load_suite
from lookplangraph.formats import save_scene, scene_from_data, scene_to_data

ROOMS, THINGS_A_ROOM = 100, 20
STOCK = (
    "ball basket belt bolt boot bracket brick brush bucket candle card chain clip comb cushion "
    "doll file flag folder frame funnel glove hanger hinge hook hose jar kite label ladder magnet "
    "mat nail net nut pipe plank puzzle ribbon rope ruler shoe sock spring stamp tile tray vase"
).split()
COLOURS = ("red", "green", "blue", "black", "white", "grey")


def main(out: Path) -> None:
    tasks, dice = load_suite("office"), random.Random(0)
    data = scene_to_data(tasks[0].map)
    for room in range(ROOMS):
        place, rack = f"store_{room}", f"pallet_{room}"
        position = [70 + 3 * room, 5]
        data["places"].append({"id": place, "connects": ["corridor_3"], "position": position})
        data["assets"].append({"id": rack, "place": place, "can": ["support"]})
        for number in range(room * THINGS_A_ROOM, (room + 1) * THINGS_A_ROOM):
            thing = {"id": f"{dice.choice(STOCK)}_{number}", "attributes": [dice.choice(COLOURS)]}
            data["objects"].append({**thing, "ontop": rack})
    scene_file = out.with_suffix(".scene.json")
    save_scene(scene_from_data(data, "the large office"), scene_file)
    lines = (
        {"id": task.id, "instruction": task.instruction, "goal": task.goal, "map": scene_file.name}
        | {"reference": list(map(str, task.reference))}
        for task in tasks
    )
    out.write_text("".join(f"{json.dumps(line)}\n" for line in lines))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
