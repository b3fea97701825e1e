"""GraSIF, rebuilt from its sources. See docs/grasif.md."""

import hashlib
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from lookplangraph.bench.suites import behavior, office, robothow
from lookplangraph.bench.suites.sources import BDDL, EAI_EVAL, Source, identify
from lookplangraph.bench.suites.store import cached
from lookplangraph.errors import InputError, suggestion
from lookplangraph.formats import Task
from lookplangraph.planners.goal import solve
from lookplangraph.scene.actions import Action
from lookplangraph.scene.goals import parse_goal

__all__ = ["SUITES", "load_suite"]

_PARTS = ("behavior", "robothow", "office")
SUITES = (*_PARTS, "grasif")


def load_suite(name: str, archives: Sequence[Path] = ()) -> list[Task]:
    """A suite's tasks. A source is downloaded on first use, unless it is among `archives`."""
    if name not in SUITES:
        hint = suggestion(name, SUITES) or f" The suites are {', '.join(SUITES)}."
        raise InputError(f"There is no suite {name}.{hint}")
    given = identify(archives)
    parts = _PARTS if name == "grasif" else (name,)
    return [task for part in parts for task in cached(part, partial(_build, part, given))]


def _build(name: str, given: dict[Source, Path]) -> list[Task]:
    print(f"Building the {name} suite. This is done once.", file=sys.stderr)
    if name == "behavior":
        drafts = list(behavior.build(BDDL.fetch(given)))
    elif name == "robothow":
        drafts = list(robothow.build(EAI_EVAL.fetch(given)))
    else:
        drafts = list(office.build())
    shuffled = sorted(
        (task.id for task in drafts), key=lambda i: hashlib.sha256(i.encode()).digest()
    )
    dev = set(shuffled[: round(len(drafts) / 3)])
    return [
        replace(
            task,
            id=f"{name}_{task.id}",
            reference=task.reference or _search(task),
            tags=(name, "dev" if task.id in dev else "test", *task.tags),
        )
        for task in drafts
    ]


def _search(task: Task) -> tuple[Action, ...]:
    plan = solve(task.world, parse_goal(task.goal)) if task.goal else None
    if not plan:
        raise RuntimeError(f"The search found no reference plan for {task.id}.")
    return tuple(plan)
