"""Keeps built suites in the user's cache, in a form that is quick to read."""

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

_BUILDERS = (
    "bench/suites/**/*.py",
    "bench/suites/data/*.yaml",
    "bench/records.py",
    "formats/**/*.py",
    "knowledge/*.*",
    "planners/baselines/pddl/syntax.py",
    "planners/goal/**/*.py",
    "scene/**/*.py",
)
"""The files that bear on what a suite holds. If one changes, the suites are built again."""


class _StoredTask(BaseModel):
    """A task as the cache holds it, with its nodes as indexes into the suite's list.

    This is enough for the built suites, whose robot starts empty-handed and whose maps can be wrong
    only about objects.
    """

    id: str
    instruction: str
    goal: str | None
    reference: tuple[Action, ...]
    tags: tuple[str, ...]
    nodes: list[int]
    mapped: list[int] | None = None
    """The map's nodes, where they are not the world's."""
    connections: tuple[tuple[str, str], ...]
    agent_at: str
    user_at: str | None


class _StoredSuite(BaseModel):
    """The cache file of one suite."""

    format: Literal[1] = 1
    nodes: list[Node]
    """Each distinct node is stored once, since the scenes of a suite are nearly alike."""
    tasks: list[_StoredTask]


def cached_suite(name: str, build: Callable[[], list[Task]]) -> list[Task]:
    """Read a suite from the cache. If it is missing or damaged, one process builds it first."""
    path = cache_folder() / "suites" / f"{name}-{edition()}.json"
    if tasks := _read(path):
        return tasks
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_name(f"{name}.lock")):
            tasks = _read(path)  # another process may have built it meanwhile
            if not tasks:
                _write(build(), path)
                tasks = _read(path)  # so that the first use is just like any later one
    except OSError as error:
        raise SetupError(
            f"The {name} suite cannot be built in {cache_folder()}: {error.strerror}. "
            "Set LOOKPLANGRAPH_CACHE to use another folder."
        ) from None
    return tasks


def edition(package: Path = Path(__file__).parents[2]) -> str:
    """Name this version of the suites, by the release and a digest of what builds them."""
    files = sorted(file for pattern in _BUILDERS for file in package.glob(pattern))
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in files))
    return f"{version('lookplangraph')}-{digest.hexdigest()[:12]}"


def _read(path: Path) -> list[Task]:
    try:
        suite = _StoredSuite.model_validate_json(path.read_bytes())
        return [_restore(task, suite.nodes) for task in suite.tasks]
    except (OSError, ValidationError, LookupError):
        return []


def _restore(task: _StoredTask, nodes: list[Node]) -> Task:
    def scene(indexes: list[int]) -> Scene:
        own = (nodes[index] for index in indexes)
        return Scene(own, task.agent_at, connections=task.connections, user_at=task.user_at)

    world = scene(task.nodes)
    mapped = world if task.mapped is None else scene(task.mapped)
    return Task(task.id, task.instruction, mapped, world, task.goal, task.reference, task.tags)


def _write(tasks: list[Task], path: Path) -> None:
    indexes: dict[Node, int] = {}

    def numbered(scene: Scene) -> list[int]:
        return [indexes.setdefault(node, len(indexes)) for node in scene]

    stored = [
        _StoredTask(
            id=task.id,
            instruction=task.instruction,
            goal=task.goal,
            reference=task.reference,
            tags=task.tags,
            nodes=numbered(task.world),
            mapped=None if task.map is task.world else numbered(task.map),
            connections=task.world.floor.connections,
            agent_at=task.world.agent_at,
            user_at=task.world.user_at,
        )
        for task in tasks
    ]
    write_text(path, _StoredSuite(nodes=list(indexes), tasks=stored).model_dump_json())
