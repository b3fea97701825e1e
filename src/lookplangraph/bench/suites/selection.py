"""Finds the tasks that a run's settings name, and checks them before it starts."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from lookplangraph.agent import MAX_INSTRUCTION_LENGTH
from lookplangraph.bench.published import AUGMENTATION_SUITE
from lookplangraph.bench.records import Item, Settings
from lookplangraph.bench.scoring.validator import validate_plan
from lookplangraph.bench.suites import SUITES, load_suite
from lookplangraph.bench.suites.authors_tasks import is_authors_file, load_authors_tasks
from lookplangraph.bench.suites.stale import make_stale
from lookplangraph.errors import InputError, suggestion
from lookplangraph.formats import Task, load_tasks

Chosen = TypeVar("Chosen", bound=Item)


def select_tasks(settings: Settings, archives: Sequence[Path] = ()) -> list[Task]:
    """The tasks of a suite or a file that have every tag: sampled, then made stale."""
    tasks = choose(_load(settings.source, settings.base, archives), settings)
    return [make_stale(task, settings.seed) for task in tasks] if settings.stale else tasks


def choose(tasks: list[Chosen], settings: Settings) -> list[Chosen]:
    """The tasks that have every tag and no excluded one, sampled."""
    known = sorted({name for task in tasks for name in task.tags})
    for tag in settings.excluded_tags:
        if tag.casefold() not in map(str.casefold, known):
            listed = ", ".join(known[:20]) or "none"
            raise InputError(f"No task has the tag {tag} to exclude. The tags are: {listed}.")
        tasks = [task for task in tasks if tag.casefold() not in map(str.casefold, task.tags)]
    for tag in settings.tags:
        known = sorted({name for task in tasks for name in task.tags})
        tasks = [task for task in tasks if tag.casefold() in map(str.casefold, task.tags)]
        if not tasks:
            listed = ", ".join(known[:20]) or "none"
            raise InputError(f"No task is left with the tag {tag}. The tags are: {listed}.")
    return tasks if settings.sample is None else sample(tasks, settings.sample, settings.seed)


def sample(tasks: Sequence[Chosen], size: int, seed: int) -> list[Chosen]:
    """A draw that is the same everywhere, and is part of any larger draw with its seed."""
    if size < 1:
        raise InputError("A sample has at least one task.")
    shuffled = sorted(tasks, key=lambda task: hashlib.sha256(f"{seed} {task.id}".encode()).digest())
    drawn = {task.id for task in shuffled[:size]}
    return [task for task in tasks if task.id in drawn]


def check_tasks(tasks: Sequence[Task], *, gold_goals: bool) -> None:
    """Refuse tasks that could not be played or scored, before a run starts."""
    if not tasks:
        raise InputError("There are no tasks to run.")
    counts = Counter(task.id for task in tasks)
    for task in tasks:
        fault = "another has its id." if counts[task.id] > 1 else _fault(task, gold_goals)
        if fault:
            raise InputError(f"The task {task.id} cannot be run: {fault}")


def _fault(task: Task, gold_goals: bool) -> str | None:
    if not task.instruction.strip() and not (gold_goals and task.goal):
        return "it has no instruction." + (" Add one, or --gold-goals." if task.goal else "")
    if len(task.instruction) > MAX_INSTRUCTION_LENGTH:
        return f"its instruction is over {MAX_INSTRUCTION_LENGTH:,} characters long."
    if task.goal is not None:
        verdict = validate_plan(task, task.reference)
        if task.reference and not verdict.success:
            return f"its reference plan fails: {verdict.illegal or 'the goal does not hold.'}"
    return None


def _load(source: str, base: str | None, archives: Sequence[Path]) -> list[Task]:
    path = Path(source)
    is_suite = source.lower() in SUITES
    if not is_suite and path.is_file() and is_authors_file(path):
        return load_authors_tasks(path, Path(base) if base else None)
    if base and (is_suite or path.is_file()):
        raise InputError(f"--base is for the task files of the paper's authors, not {source}.")
    if not path.suffix and path.name == source:
        if is_suite:
            return load_suite(source.lower(), archives)
        if not path.is_file():
            names = (*SUITES, AUGMENTATION_SUITE)
            hint = suggestion(source, names) or f" The suites are {', '.join(names)}."
            raise InputError(f"There is no suite or task file {source}.{hint}")
    return load_tasks(path)
