"""Reads and writes a benchmark's task files, which have one JSON object on each line."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from lookplangraph.errors import InputError
from lookplangraph.formats.documents import parse_document, read_text, write_text
from lookplangraph.formats.fields import FileEntry, Name, Names, Version
from lookplangraph.formats.scenes.scene_file import load_scene, scene_from_data, scene_to_data
from lookplangraph.scene.actions import Action
from lookplangraph.scene.goals import parse_goal
from lookplangraph.scene.graph import Scene

MAX_BYTES = 1024 * 2**20


@dataclass(frozen=True)
class Task:
    """An instruction to score. Tasks may share scenes, so copy one before changing it."""

    id: str
    instruction: str
    map: Scene
    """What the robot is given."""
    world: Scene
    """The truth, which may differ from the map."""
    goal: str | None = None
    """What must hold at the end, in the goal language."""
    reference: tuple[Action, ...] = ()
    """A plan that meets the goal in the world."""
    tags: tuple[str, ...] = ()
    expect: Literal["no_change"] | None = None
    """In place of a goal, where the right thing is to leave everything as it is."""


class _TaskLine(FileEntry):
    """The keys of one line. A scene is given inline, or as a path from the task file's folder."""

    takes_extras = True

    format: Version = 1
    id: Name
    instruction: str
    map: Any
    world: Any = None
    goal: str | None = None
    reference: list[str] = []
    tags: Names = []
    expect: Literal["no_change"] | None = None


def load_tasks(path: str | Path) -> list[Task]:
    """Read and check a whole task file. An error names its line."""
    path = Path(path)
    if path.suffix.lower() in (".yaml", ".yml"):
        raise InputError(f"{path}: a task file has one JSON object a line. Is this a map?")
    load_once = cache(load_scene)

    def scene_of(value: Any, key: str) -> Scene:
        if isinstance(value, str):
            return load_once(path.parent / value.strip().replace("\\", "/"))
        return scene_from_data(value, key)

    tasks: dict[str, Task] = {}
    for number, text in enumerate(read_text(path, MAX_BYTES).split("\n"), start=1):
        if not text.strip() or text.lstrip().startswith(("#", "//")):
            continue
        source = f"{path}, line {number}"
        if text.lstrip().startswith("["):
            raise InputError(f"{source}: write one task a line, not a JSON array.")
        line = _TaskLine.read(parse_document(text, source), source)
        try:
            if line.id in tasks:
                raise InputError(f"an earlier task has the id {line.id}.")
            tasks[line.id] = _task(line, scene_of)
        except InputError as error:
            raise InputError(f"{source}: {error}") from None
    if not tasks:
        raise InputError(f"{path}: the file holds no tasks.")
    return list(tasks.values())


def _task(line: _TaskLine, scene_of: Callable[[Any, str], Scene]) -> Task:
    if line.goal is not None and line.expect:
        raise InputError("a task has a goal or expects no change, not both.")
    given = scene_of(line.map, "map")
    world = given if line.world is None else scene_of(line.world, "world")
    if line.goal is not None:
        parse_goal(line.goal, world.domain)  # Only to check it.
    reference = tuple(Action.parse(step, world.domain) for step in line.reference)
    tags = tuple(line.tags)
    return Task(line.id, line.instruction, given, world, line.goal, reference, tags, line.expect)


def task_to_data(task: Task) -> dict[str, Any]:
    """Turn a task into the content of its line, with its scenes inline."""
    fields = {
        "format": 1,
        "id": task.id,
        "instruction": task.instruction,
        "goal": task.goal,
        "expect": task.expect,
        "reference": list(map(str, task.reference)) or None,
        "tags": list(task.tags) or None,
        "map": scene_to_data(task.map),
        "world": None if task.world is task.map else scene_to_data(task.world),
    }
    return {key: value for key, value in fields.items() if value is not None}


def save_tasks(tasks: Iterable[Task], path: str | Path) -> None:
    """Write tasks with their scenes inline."""
    lines = (json.dumps(task_to_data(task), ensure_ascii=False) + "\n" for task in tasks)
    write_text(Path(path), "".join(lines))
