"""Measures the goal planner with gold goals and perfect vision: success, search and plan quality.

python benchmarks/planning.py success|search|optimal|sites|changed
"""

import os
import random
import statistics
import sys
import time
from collections import Counter
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Annotated

import typer

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import pddl_reference
from changed_buildings import changed_building
from random_sites import random_site

from lookplangraph.agent import Agent
from lookplangraph.bench.scoring.validator import judge, replay
from lookplangraph.bench.suites import load_suite
from lookplangraph.bench.suites.stale import Staleness, make_stale
from lookplangraph.environments.graph_world import GraphWorld
from lookplangraph.formats import load_tasks
from lookplangraph.planners.goal import solve
from lookplangraph.planners.goal.solver import make_plan
from lookplangraph.scene.formulas.lowering import lower
from lookplangraph.scene.goals import holds, parse_goal

SUITES = ["behavior", "robothow", "office"]
Suites = Annotated[list[str] | None, typer.Argument(help="Suite names or task files.")]
app = typer.Typer(help=__doc__, add_completion=False)


def tasks_of(name):
    """A suite's tasks. Those that differ only in their instruction count once."""
    if not Path(name).is_file():
        return load_suite(name)
    tasks = load_tasks(Path(name))
    return list(
        {(task.id.rpartition("-")[0] or task.id, task.goal): task for task in tasks}.values()
    )


def run(task, rules=(), **options):
    world = GraphWorld(task.world)
    return Agent(options=options).run("", task.map, world, goal=task.goal, rules=rules), world


def looks(actions):
    """A failed grasp counts as a look."""
    return sum(a.do == "discover" or (a.do == "pick_up" and not a.ok) for a in actions)


@app.command()
def success(suites: Suites = None, seed: int = 0, sample: int = 0):
    """Success on the correct map, and on each kind of stale map that a task allows.

    With `sample`, only so many of a suite's tasks are given stale maps.
    """
    for name in suites or SUITES:
        tasks = tasks_of(name)
        chosen = random.Random(seed).sample(tasks, min(sample or len(tasks), len(tasks)))
        stale = (make_stale(task, seed, kind) for task in chosen for kind in Staleness)
        for label, batch in (
            ("correct", tasks),
            ("stale", (t for t in stale if "stale" in t.tags)),
        ):
            total = Counter()
            for task in batch:
                started = time.process_time()
                episode, world = run(task)
                total["cpu_ms"] += round(1000 * (time.process_time() - started))
                verdict = judge(parse_goal(task.goal), world.history)
                done = episode.outcome == "done"
                total.update(
                    episodes=1,
                    success=int(verdict.success),
                    strict=int(verdict.strict),
                    done=int(done),
                    false_done=int(done and not verdict.success),
                    looks=looks(episode.actions),
                )
            print(name, label, dict(total), flush=True)


@app.command()
def search(suites: Suites = None, seeds: int = 1, tag: str = ""):
    """Travel and looks in whole episodes, when objects are in other rooms than mapped."""
    for name in suites or ["robothow", "office"]:
        tasks = [task for task in tasks_of(name) if not tag or tag in task.tags]
        stale = [make_stale(t, seed, Staleness.OTHER_ROOM) for t in tasks for seed in range(seeds)]
        stale = [task for task in stale if "stale" in task.tags]
        means = {}
        for order in ("likeliest", "nearest", "correct map"):
            if order == "correct map":
                runs = [run(replace(task, map=task.world)) for task in stale]
            else:
                runs = [run(task, search=order) for task in stale]
            travel = statistics.mean(world.travel for _, world in runs)
            means[order] = travel, statistics.mean(looks(episode.actions) for episode, _ in runs)
            print(f"{name}, {len(runs)} runs, {order}: {travel:.1f} m, {means[order][1]:.1f} looks")
        ratios = (a / b for a, b in zip(means["likeliest"], means["nearest"], strict=True))
        print("{}: {:.2f} of the travel, {:.2f} of the looks".format(name, *ratios), flush=True)


@app.command()
def optimal(suites: Suites = None, sample: int = 10, seed: int = 0, seconds: int = 60):
    """Plan length and CPU time against optimal Fast Downward, on a seeded sample of each suite."""
    warm = tasks_of("office")[0]
    pddl_reference.solve(warm.world, parse_goal(warm.goal), seconds=1)  # To import it first.
    for name in suites or SUITES:
        tasks = tasks_of(name)
        total, ratios = Counter(), []
        for task in random.Random(seed).sample(tasks, min(sample, len(tasks))):
            goal = parse_goal(task.goal)
            started = time.process_time()
            solve(task.world, goal)
            ours = time.process_time() - started
            started = sum(os.times()[:4])
            best = pddl_reference.solve(task.world, goal, seconds=seconds, optimal=True).plan
            theirs = sum(os.times()[:4]) - started
            total.update(tasks=1)
            if best is not None:
                length = untidied_length(task.world, goal)
                total.update(finished=1, equal=int(length == len(best)))
                total.update(our_length=length, optimal_length=len(best))
                total.update(our_ms=1000 * ours, fast_downward_ms=1000 * theirs)
                ratios.append(theirs / ours)
        total["median_speed_up"] = statistics.median(ratios or [0])
        print(name, {key: round(value) for key, value in total.items()}, flush=True)


@app.command()
def sites(count: int = 200, first: int = 2000, seconds: int = 8):
    """Random sites with skills of their own: whole episodes, against optimal Fast Downward."""
    total, ratios = Counter(), []
    for seed in range(first, first + count):
        scene, text = random_site(seed)
        goal = parse_goal(text, scene.domain)
        episode = Agent().run("", scene, goal=text)
        best = pddl_reference.solve(scene, goal, seconds=seconds, optimal=True)
        total[f"Fast Downward {best.status}, {episode.outcome}"] += 1
        total["false done"] += episode.outcome == "done" and not episode.success
        if best.plan is not None and episode.success:
            length = untidied_length(scene, goal)
            total.update(our_length=length, optimal_length=len(best.plan))
            ratios.append(length / len(best.plan) if best.plan else 1)
    total.update(optimal=ratios.count(1), within_a_tenth=sum(ratio <= 1.1 for ratio in ratios))
    print(dict(total), f"worst ratio {max(ratios):.2f}")


@app.command()
def changed(suite: str = "office", seeds: int = 1, first: int = 0):
    """Tasks with moved furniture, blocked and new ways, and locked doors. Half have a rule.

    One can be done if the planner does it with the true building for its map.
    """
    total = Counter()
    for task, seed in product(tasks_of(suite), range(first, first + seeds)):
        dice = random.Random(f"{task.id} {seed}")
        scene_map, truth = changed_building(task.world, parse_goal(task.goal), dice)
        others = [place for place in truth.places if place != truth.here]
        barred = dice.sample(others, dice.randint(0, 1))
        rules = [f"stay out of {place}" for place in barred]
        informed, _ = run(replace(task, map=truth, world=truth), rules)
        episode, world = run(replace(task, map=scene_map, world=truth), rules)
        total[f"{'can' if informed.outcome == 'done' else 'cannot'}, {episode.outcome}"] += 1
        total["false done"] += episode.outcome == "done" and not episode.success
        total["rule broken"] += any(place in world.trail for place in barred)
        if informed.outcome == "done" and episode.outcome != "done":
            print(task.id, seed, rules, episode.outcome, episode.message)
    print(suite, dict(total))


def untidied_length(scene, goal):
    """The length of our plan without its tidying, which must still meet the goal."""
    steps = make_plan(scene, lower(goal)).steps
    plan = [step.action for step in steps if not step.tidying]
    history, _, illegal = replay(scene, plan)
    return len(plan) if not illegal and holds(goal, history) else len(steps)


if __name__ == "__main__":
    app()
