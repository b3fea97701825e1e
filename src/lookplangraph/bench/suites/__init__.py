"""GraSIF and the dynamic suites, built from their sources. See docs/benchmark.md."""

import hashlib
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from lookplangraph.bench.published import DYNAMIC_SUITES
from lookplangraph.bench.records import DEV, SPLITS, TEST
from lookplangraph.bench.suites import behavior, dynamic_behavior, dynamic_home, office, robothow
from lookplangraph.bench.suites.archives import BDDL, EAI_EVAL, Source, identify
from lookplangraph.bench.suites.changes import change_half
from lookplangraph.bench.suites.placements import Placements
from lookplangraph.bench.suites.suite_cache import cached
from lookplangraph.errors import InputError, suggestion
from lookplangraph.formats import Task, load_tasks
from lookplangraph.planners.goal import solve
from lookplangraph.scene.actions import Action
from lookplangraph.scene.goals import parse_goal

__all__ = ["SUITES", "load_suite"]

_PARTS = ("behavior", "robothow", "office")
REQUESTS = "requests"
SUITES = (*_PARTS, "grasif", *DYNAMIC_SUITES, REQUESTS)


def load_suite(name: str, archives: Sequence[Path] = ()) -> list[Task]:
    """A suite's tasks. A source is downloaded on first use, unless it is among `archives`."""
    if name not in SUITES:
        hint = suggestion(name, SUITES) or f" The suites are {', '.join(SUITES)}."
        raise InputError(f"There is no suite {name}.{hint}")
    if name == REQUESTS:
        return _requests()
    given = identify(archives)
    parts = _PARTS if name == "grasif" else (name,)
    return [task for part in parts for task in cached(part, partial(_build, part, given))]


def _requests() -> list[Task]:
    """What people say, at sites of its own. Each part has its own writer and its own sites."""
    folder = Path(__file__).with_name("data") / REQUESTS
    return [
        replace(task, tags=(REQUESTS, part, *task.tags))
        for part in SPLITS
        for task in load_tasks(folder / part / "tasks.jsonl")
    ]


def _build(name: str, given: dict[Source, Path]) -> list[Task]:
    print(f"Building the {name} suite. This is done once.", file=sys.stderr)
    drafts = list(_drafts(name, given))
    shuffled = sorted(
        (task.id for task in drafts), key=lambda i: hashlib.sha256(i.encode()).digest()
    )
    dev = set(shuffled[: round(len(drafts) / 3)])
    return [
        replace(
            task,
            id=f"{name}_{task.id}",
            reference=task.reference or _search(task),
            tags=(name, DEV if task.id in dev else TEST, *task.tags),
        )
        for task in drafts
    ]


def _drafts(name: str, given: dict[Source, Path]) -> Iterable[Task]:
    if name == "office":
        return office.build()
    if name == "behavior":
        return behavior.build(BDDL.fetch(given))
    virtualhome = EAI_EVAL.fetch(given)
    if name == "robothow":
        return robothow.build(virtualhome)
    placements = Placements(virtualhome)
    if name == "dynamic-home":
        return change_half(list(dynamic_home.build(virtualhome, placements)), placements)
    return change_half(list(dynamic_behavior.build(BDDL.fetch(given))), placements)


def _search(task: Task) -> tuple[Action, ...]:
    plan = solve(task.world, parse_goal(task.goal)) if task.goal else None
    if not plan:
        raise RuntimeError(f"The search found no reference plan for {task.id}.")
    return tuple(plan)
