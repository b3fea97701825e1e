"""Kills writers of one memory file in the middle of a write, and counts what was lost.

Two processes each discover one new object after another and report every finished save. Once a
write is seen to have begun, both get SIGKILL. The file must load and hold all that was reported.
"""

import argparse
import multiprocessing
import random
import tempfile
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

from lookplangraph import LastingMemory, Observation, Sighting, load_scene

MAP = load_scene(Path(__file__).parents[1] / "examples" / "toy_map.yaml")
FORK = multiprocessing.get_context("fork")


def write_for_ever(file, name, saves):
    for number in count():
        cls = f"{name}n{number}x"
        with LastingMemory(file).episode(MAP) as memory:
            memory.observe("desk", Observation((Sighting(cls),), miss_rate=1))
        saves.send(cls)


def kill_two_writers(file, name, rng):
    """The classes that were reported saved, and whether an unfinished write was left behind."""
    journal = file.with_name(f"{file.name}-journal")  # SQLite has one only during a write.
    reports, saves = FORK.Pipe(duplex=False)
    writers = [FORK.Process(target=write_for_ever, args=(file, name + w, saves)) for w in "ab"]
    for writer in writers:
        writer.start()
    saves.close()
    saved = {reports.recv() for _ in range(rng.randint(1, 3))}

    while not journal.exists():
        assert all(writer.is_alive() for writer in writers)
        time.sleep(0.0001)
    time.sleep(rng.uniform(0, 0.0005))
    for writer in writers:
        writer.kill()
    for writer in writers:
        writer.join()
    with suppress(EOFError):
        while True:
            saved.add(reports.recv())
    return saved, journal.exists()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100, help="that must land inside a write")
    kills, rng = parser.parse_args().kills, random.Random(0)
    saved, lost, inside, rounds = set(), set(), 0, 0
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "memory.db")
        while inside < kills:
            rounds += 1
            news, was_inside = kill_two_writers(file, f"r{rounds}", rng)
            saved, inside = saved | news, inside + was_inside
            content = LastingMemory(file).content  # A damaged file raises.
            lost |= saved - ({thing.cls for thing in content.things} & set(content.habits))
    print(f"{rounds} rounds, {inside} of them killed inside a write; the file loaded after each")
    print(f"{len(saved)} saves reported, {len(lost)} lost")


if __name__ == "__main__":
    main()
