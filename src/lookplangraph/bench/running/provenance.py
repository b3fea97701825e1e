"""What is needed to repeat a run. It never holds a key."""

import math
import os
import platform
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from lookplangraph.bench.records import Settings
from lookplangraph.formats import Task
from lookplangraph.models import DEFAULT_MODEL, is_served
from lookplangraph.planners import find_planner

_PACKAGES = "lookplangraph networkx openai pydantic ray torch transformers unified-planning"


def describe_settings(settings: Settings) -> dict[str, Any]:
    """The settings as a folder stores them: two ways to ask for one run give the same."""
    return settings.model_dump(mode="json") | {
        "source": Path(settings.source).name,
        "tags": sorted(set(settings.tags)),
        "excluded_tags": sorted(set(settings.excluded_tags)) or None,
        "base": settings.base and Path(settings.base).name,
        "base_url": _server(settings),
        "version": version("lookplangraph"),
    }


def flat_settings(settings: Mapping[str, Any]) -> dict[str, str]:
    """Stored settings as text, with each of the planner's options under its own name."""
    options = {f"option {name}": value for name, value in (settings.get("options") or {}).items()}
    flat = {name: value for name, value in settings.items() if name != "options"} | options
    return {
        name: " ".join(value) if isinstance(value, list) else "" if value is None else str(value)
        for name, value in flat.items()
    }


def differing_settings(runs: Sequence[Mapping[str, Any]]) -> list[list[str]]:
    """For each run's stored settings, those in which not all the runs agree, as `name=value`."""
    flat = [flat_settings(settings) for settings in runs]
    names = dict.fromkeys(name for own in flat for name in own)
    differing = [name for name in names if len({own.get(name, "") for own in flat}) > 1]
    return [[f"{name}={own[name]}" for name in differing if own.get(name)] for own in flat]


def with_defaults(settings: Settings, tasks: Sequence[Task]) -> Settings:
    """The settings with the model, the step limit and the options that the planner will use."""
    planner = find_planner(settings.planner)
    filled = {
        "model": settings.model or (DEFAULT_MODEL if planner.needs_model else None),
        "max_steps": settings.max_steps or max(planner.max_steps, step_limit(tasks)),
        "options": {name: values[0] for name, values in planner.choices.items()} | settings.options,
    }
    return settings.model_copy(update=filled)


def versions() -> dict[str, str]:
    """Of Python, the platform and the packages that bear on a run's results."""
    found = {"python": platform.python_version(), "platform": platform.platform()}
    for package in _PACKAGES.split():
        with suppress(PackageNotFoundError):
            found[package] = version(package)
    return found


def _server(settings: Settings) -> str | None:
    """The server's address, less any key in its password, path or query."""
    url = settings.base_url or os.environ.get("OPENAI_BASE_URL")
    if not url or not (is_served(settings.model) or is_served(settings.vision)):
        return None
    from lookplangraph.models.server.endpoint import Endpoint, redact  # the SDK is slow to import

    return redact(Endpoint(url).url)


_FOR_THE_TASK = 160
"""Enough for the longest reference plan of the suites."""
_FOR_A_SEARCH = 5
"""For each piece of furniture: go there, open it, look, close it, and one for what is in it."""


def step_limit(tasks: Sequence[Task]) -> int:
    """Enough steps to search all the furniture of the largest scene and then do the task.

    A fixed limit would rank a planner that searches below one that is shown the whole map.
    """
    largest = max((len(task.world.assets) + len(task.world.places) for task in tasks), default=0)
    return 100 * math.ceil((_FOR_THE_TASK + _FOR_A_SEARCH * largest) / 100)
