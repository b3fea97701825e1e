"""The suites of tasks, and how they are built. See docs/reference/grasif.md.

Start at `load_suite`, below. `office` and `requests` are our own, and are read from `data/`. The
others are built from public data, which `archives.py` fetches. Each has its module: `behavior.py`
(with `bddl.py`), `robothow.py` and `dynamic.py`. Building is slow, so `suite_cache.py` keeps the
result.

`selection.py` picks a run's tasks from a suite or a file, and `authors_tasks.py` reads the files of
the paper's authors. Those and RobotHow give no goals, so `scene_changes.py` writes them. `stale.py`
can then put the tasks' maps out of date.
"""

import hashlib
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from lookplangraph.bench.published import DYNAMIC_SUITES
from lookplangraph.bench.records import DEV, SPLITS, TEST
from lookplangraph.bench.suites import behavior, dynamic, robothow
from lookplangraph.bench.suites.archives import BDDL, EAI_EVAL, Archive, identify_archives
from lookplangraph.bench.suites.suite_cache import cached_suite
from lookplangraph.errors import InputError, suggestion
from lookplangraph.formats import Task, load_scene, load_tasks
from lookplangraph.formats.documents import read_document
from lookplangraph.planners.goal import solve
from lookplangraph.scene.actions import Action
from lookplangraph.scene.goals import parse_goal

__all__ = ["SUITES", "load_suite"]

_GRASIF = ("behavior", "robothow", "office")
REQUESTS = "requests"
SUITES = (*_GRASIF, "grasif", *DYNAMIC_SUITES, REQUESTS)

_DATA = Path(__file__).with_name("data")


def load_suite(name: str, archives: Sequence[Path] = ()) -> list[Task]:
    """Load the tasks of a suite, such as `office` or `grasif`.

    On first use a suite is built, from a published archive that is downloaded unless it is among
    the files in `archives`.
    """
    if name not in SUITES:
        hint = suggestion(name, SUITES) or f" The suites are {', '.join(SUITES)}."
        raise InputError(f"There is no suite {name}.{hint}")
    if name == REQUESTS:
        return _requests()
    given = identify_archives(archives)
    parts = _GRASIF if name == "grasif" else (name,)
    tasks = []
    for part in parts:
        tasks += cached_suite(part, partial(_build, part, given))
    return tasks


def _requests() -> list[Task]:
    """Read the suite of everyday requests. Each split has its own writer and its own sites."""
    tasks = []
    for split in SPLITS:
        for task in load_tasks(_DATA / REQUESTS / split / "tasks.jsonl"):
            tasks.append(replace(task, tags=(REQUESTS, split, *task.tags)))
    return tasks


def _build(name: str, given: dict[Archive, Path]) -> list[Task]:
    """Build a suite, give each task a reference plan, and tag a third of them `dev`."""
    print(f"Building the {name} suite. This is done once.", file=sys.stderr)
    drafts = list(_drafts(name, given))
    shuffled = sorted(drafts, key=lambda task: hashlib.sha256(task.id.encode()).digest())
    dev_ids = {task.id for task in shuffled[: round(len(drafts) / 3)]}
    tasks = []
    for task in drafts:
        tags = (name, DEV if task.id in dev_ids else TEST, *task.tags)
        reference = task.reference or _find_reference(task)
        tasks.append(replace(task, id=f"{name}_{task.id}", reference=reference, tags=tags))
    return tasks


def _drafts(name: str, given: dict[Archive, Path]) -> Iterable[Task]:
    match name:
        case "office":
            return _office()
        case "behavior":
            return behavior.build(BDDL.fetch(given))
        case "robothow":
            return robothow.build(EAI_EVAL.fetch(given))
        case "dynamic-home":
            return dynamic.build_home(EAI_EVAL.fetch(given))
        case _:
            return dynamic.build_behavior(BDDL.fetch(given), EAI_EVAL.fetch(given))


def _office() -> Iterator[Task]:
    """Read the tasks of our own office building, which is on the scale of SayPlan's.

    It has 37 rooms along six corridors. A request names a need about as often as an object, and
    others take common sense, negation or counting. Half are tagged `simple` and half `long`.
    Nothing of SayPlan's (arXiv 2307.06135) is used.
    """
    scene = load_scene(_DATA / "office.yaml")
    tasks = read_document(_DATA / "office_tasks.yaml")
    for length in ("simple", "long"):
        for name, task in tasks[length].items():
            tags = ("model-written", length)
            yield Task(name, task["instruction"], scene, scene, task["goal"], tags=tags)


def _find_reference(task: Task) -> tuple[Action, ...]:
    plan = solve(task.world, parse_goal(task.goal)) if task.goal else None
    if not plan:
        raise RuntimeError(f"The search found no reference plan for {task.id}.")
    return tuple(plan)
