"""Task files: one JSON object a line."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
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
    scenes: dict[str, Scene] = {}

    def scene(value: Any, key: str) -> Scene:
        if not isinstance(value, str):
            return scene_from_data(value, key)
        if value not in scenes:
            scenes[value] = load_scene(path.parent / value.strip().replace("\\", "/"))
        return scenes[value]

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
            if line.goal is not None and line.expect:
                raise InputError("a task has a goal or expects no change, not both.")
            mapped = scene(line.map, "map")
            world = mapped if line.world is None else scene(line.world, "world")
            if line.goal is not None:
                parse_goal(line.goal, world.domain)
            reference = tuple(Action.parse(step, world.domain) for step in line.reference)
        except InputError as error:
            raise InputError(f"{source}: {error}") from None
        tasks[line.id] = Task(
            line.id,
            line.instruction,
            mapped,
            world,
            line.goal,
            reference,
            tuple(line.tags),
            line.expect,
        )
    if not tasks:
        raise InputError(f"{path}: the file holds no tasks.")
    return list(tasks.values())


def task_to_data(task: Task) -> dict[str, Any]:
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
