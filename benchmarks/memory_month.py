"""Looks over a simulated month, with and without lasting memory, on the same days.

Eight things each have three habitual places: the mapped one and two drawn at random, liked
50/30/20 in a random order. Each night half of the things move, one in twenty of those to anywhere.
Each day the robot is sent to four of them. Vision is perfect, and goals are given.
"""

import argparse
import random
import tempfile
from collections import Counter
from pathlib import Path

from lookplangraph import Agent, GraphWorld, LastingMemory
from lookplangraph.bench.suites import SUITES, load_suite
from lookplangraph.formats import load_tasks
from lookplangraph.scene.node import ABILITY_FOR, Relation

DAYS, THINGS, TASKS_A_DAY = 30, 8, 4
LIKING = (5, 3, 2)
"""How often a thing goes to each of its habitual places."""
CHANCE_OF_MOVING, CHANCE_OF_GOING_ANYWHERE = 0.5, 0.05


def month(scene, rng):
    """Yield each task's day, goal and true world."""
    spots = []
    for asset in scene.assets:
        spots += [(asset, side) for side in Relation if ABILITY_FOR[side] in scene[asset].can]
    things = rng.sample(trackable(scene), THINGS)
    habitual = {}
    for thing in things:
        places = [(thing.parent, thing.relation), *rng.sample(spots, 2)]
        habitual[thing.id] = rng.sample(places, len(places))
    world = scene.copy()
    for day in range(DAYS):
        for thing in things:
            if rng.random() < CHANCE_OF_MOVING:
                [spot] = rng.choices(habitual[thing.id], LIKING)
                if rng.random() < CHANCE_OF_GOING_ANYWHERE:
                    spot = rng.choice(spots)
                world.move(thing.id, *spot)
        for thing in rng.sample(things, TASKS_A_DAY):
            yield day, f"near({thing.cls})", world


def trackable(scene):
    """The objects that are alone of their class, and carry nothing."""
    counts = Counter(node.cls for node in scene)
    loose = [n for n in scene.objects() if counts[n.cls] == 1 and n.parent in scene.assets]
    return [node for node in loose if not scene.children(node.id)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", metavar="SUITE|TASKS.jsonl", help="where the buildings are from")
    parser.add_argument("--months", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    tasks = load_suite(args.source) if args.source in SUITES else load_tasks(args.source)
    scenes = [task.world for task in tasks if len(trackable(task.world)) >= THINGS]
    agent, rng = Agent(), random.Random(args.seed)
    looks, found, runs = Counter(), Counter(), 0
    for _ in range(args.months):
        scene = rng.choice(scenes)
        with tempfile.TemporaryDirectory() as folder:
            for day, goal, world in month(scene, rng):
                runs += 1
                episodes = {"without": agent.run("", scene, GraphWorld(world), goal=goal)}
                with LastingMemory(Path(folder, "memory.json")).episode(scene) as memory:
                    episodes["with"] = agent.run("", memory, GraphWorld(world), goal=goal)
                for arm, episode in episodes.items():
                    count = sum(action.do == "discover" for action in episode.actions)
                    looks[arm] += count
                    looks[arm, "last week"] += count * (day >= DAYS - 7)
                    found[arm] += episode.outcome == "done" and episode.success
    for arm in ("without", "with"):
        each = looks[arm] / runs
        print(f"{arm} memory: {each:.2f} looks a task, {found[arm]} of {runs} found")
    late = looks["with", "last week"] / looks["without", "last week"]
    print(f"ratio: {looks['with'] / looks['without']:.2f}; in the last week: {late:.2f}")


if __name__ == "__main__":
    main()
