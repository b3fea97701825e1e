"""Keeps built suites between runs, in a form that is quick to read."""

import hashlib
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from lookplangraph.errors import SetupError
from lookplangraph.formats import Task
from lookplangraph.formats.documents import write_text
from lookplangraph.paths import cache_folder
from lookplangraph.scene.actions import Action
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Node


class _StoredTask(BaseModel):
    """A task whose map is true and whose agent starts empty-handed, as in every static suite."""

    id: str
    instruction: str
    goal: str | None
    reference: tuple[Action, ...]
    tags: tuple[str, ...]
    nodes: list[int]
    connections: tuple[tuple[str, str], ...]
    agent_at: str
    user_at: str | None


class _StoredSuite(BaseModel):
    format: Literal[1] = 1
    nodes: list[Node]
    """Each distinct node once: the scenes of a suite are nearly alike."""
    tasks: list[_StoredTask]


def cached(name: str, build: Callable[[], list[Task]]) -> list[Task]:
    """A suite from the cache. One that is missing or damaged is built, by one process only."""
    path = cache_folder() / "suites" / f"{name}-{_edition()}.json"
    if tasks := _read(path):
        return tasks
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_name(f"{name}.lock")):
            if not (tasks := _read(path)):
                tasks = build()
                _write(tasks, path)
    except OSError as error:
        raise SetupError(
            f"The {name} suite cannot be built in {cache_folder()}: {error.strerror}. "
            "Set LOOKPLANGRAPH_CACHE to use another folder."
        ) from None
    return tasks


def _edition() -> str:
    """The release, and a digest of the code and data that define the suites."""
    folder = Path(__file__).parent
    files = sorted([*folder.glob("*.py"), *folder.glob("data/*.yaml")])
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in files))
    return f"{version('lookplangraph')}-{digest.hexdigest()[:12]}"


def _read(path: Path) -> list[Task]:
    try:
        suite = _StoredSuite.model_validate_json(path.read_bytes())
        return [_restore(task, suite.nodes) for task in suite.tasks]
    except (OSError, ValidationError, LookupError):
        return []


def _restore(task: _StoredTask, nodes: list[Node]) -> Task:
    own = (nodes[index] for index in task.nodes)
    scene = Scene(own, task.agent_at, connections=task.connections, user_at=task.user_at)
    return Task(task.id, task.instruction, scene, scene, task.goal, task.reference, task.tags)


def _write(tasks: list[Task], path: Path) -> None:
    indexes: dict[Node, int] = {}
    stored = [
        _StoredTask(
            id=task.id,
            instruction=task.instruction,
            goal=task.goal,
            reference=task.reference,
            tags=task.tags,
            nodes=[indexes.setdefault(node, len(indexes)) for node in task.world],
            connections=task.world.floor.connections,
            agent_at=task.world.agent_at,
            user_at=task.world.user_at,
        )
        for task in tasks
    ]
    write_text(path, _StoredSuite(nodes=list(indexes), tasks=stored).model_dump_json())
