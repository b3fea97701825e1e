"""Finds the tasks that a run's settings ask for, and checks them before the run starts."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from lookplangraph.agent import MAX_INSTRUCTION_LENGTH
from lookplangraph.bench.published import AUGMENTATION_SUITE
from lookplangraph.bench.records import Scorable, Settings
from lookplangraph.bench.scoring.validator import validate_plan
from lookplangraph.bench.suites import SUITES, load_suite
from lookplangraph.bench.suites.authors_tasks import is_authors_file, load_authors_tasks
from lookplangraph.bench.suites.stale import make_stale
from lookplangraph.errors import InputError, suggestion
from lookplangraph.formats import Task, load_tasks

ItemT = TypeVar("ItemT", bound=Scorable)


def select_tasks(settings: Settings, archives: Sequence[Path] = ()) -> list[Task]:
    """Load the settings' suite or file, select its tasks, and make their maps stale if asked to."""
    tasks = select(_load(settings.source, settings.base, archives), settings)
    return [make_stale(task, settings.seed) for task in tasks] if settings.stale else tasks


def select(items: list[ItemT], settings: Settings) -> list[ItemT]:
    """Keep the items that have every wanted tag and no excluded one, and then sample them."""
    selected = items
    for tag in settings.excluded_tags:
        if not any(_has_tag(item, tag) for item in items):
            raise InputError(f"No task has the tag {tag} to exclude. {_list_tags(items)}")
        selected = [item for item in selected if not _has_tag(item, tag)]
        if not selected:
            raise InputError(f"No task is left without the tag {tag}.")
    for tag in settings.tags:
        tagged = [item for item in selected if _has_tag(item, tag)]
        if not tagged:
            raise InputError(f"No task is left with the tag {tag}. {_list_tags(selected)}")
        selected = tagged
    if settings.sample is None:
        return selected
    return sample(selected, settings.sample, settings.seed)


def _has_tag(item: Scorable, tag: str) -> bool:
    return tag.casefold() in map(str.casefold, item.tags)


def _list_tags(items: Sequence[Scorable]) -> str:
    tags = sorted({tag for item in items for tag in item.tags})
    return f"The tags are: {', '.join(tags[:20]) or 'none'}."


def sample(tasks: Sequence[ItemT], size: int, seed: int) -> list[ItemT]:
    """Draw tasks by a hash of their ids, so that with one seed a larger draw holds a smaller."""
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
        if counts[task.id] > 1:
            raise InputError(f"The task {task.id} cannot be run: another has its id.")
        if fault := _fault(task, gold_goals):
            raise InputError(f"The task {task.id} cannot be run: {fault}")


def _fault(task: Task, gold_goals: bool) -> str | None:
    """Say why a task cannot be run, or return `None` if it can."""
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
    """Load a suite or, if none has that name, a task file of ours or of the paper's authors."""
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
