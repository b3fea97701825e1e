"""Describes what a run was made with, so that it can be repeated. No API key is ever recorded."""

import inspect
import math
import os
import platform
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from itertools import chain
from pathlib import Path
from typing import Any

from lookplangraph.bench.records import Settings
from lookplangraph.bench.running.folder import digest
from lookplangraph.formats import Task
from lookplangraph.models import DEFAULT_MODEL, is_served
from lookplangraph.planners import PLANNERS, find_planner
from lookplangraph.planners.base import Planner

_PACKAGES = "lookplangraph networkx openai pydantic ray torch transformers unified-planning"
_STEPS_FOR_THE_TASK = 160
"""Enough for the longest reference plan of the suites."""
_STEPS_TO_SEARCH_AN_ASSET = 5
"""Go there, open it, look, close it, and one more for what is in it."""


def describe_settings(settings: Settings) -> dict[str, Any]:
    """Put settings in the form that a folder stores, where equivalent settings are equal."""
    return settings.model_dump(mode="json") | {
        "source": Path(settings.source).name,
        "tags": sorted(set(settings.tags)),
        "excluded_tags": sorted(set(settings.excluded_tags)) or None,
        "base": settings.base and Path(settings.base).name,
        "base_url": _server_address(settings),
        "version": version("lookplangraph"),
        "planner_code": _planner_digest(settings.planner),
    }


def _planner_digest(name: str) -> str | None:
    """A digest of the file that holds a user's own planner, so that an edit to it is noticed."""
    if name.lower() in PLANNERS:
        return None
    try:
        return digest(inspect.getsource(sys.modules[find_planner(name).__module__]))
    except (OSError, TypeError):  # It was defined at a prompt or in a notebook, and has no file.
        return None


def flat_settings(settings: Mapping[str, Any]) -> dict[str, str]:
    """Turn stored settings into text, with each of the planner's options under its own name."""
    flat = {name: _as_text(value) for name, value in settings.items() if name != "options"}
    for name, value in (settings.get("options") or {}).items():
        flat[f"option {name}"] = _as_text(value)
    return flat


def _as_text(value: object) -> str:
    if value is None:
        return ""
    return " ".join(value) if isinstance(value, list) else str(value)


def differing_settings(runs: Sequence[Mapping[str, Any]]) -> list[list[str]]:
    """For each run, list as `name=value` the stored settings on which the runs do not all agree."""
    flat = [flat_settings(settings) for settings in runs]
    listed: list[list[str]] = [[] for _ in runs]
    for name in dict.fromkeys(chain.from_iterable(flat)):
        values = [settings.get(name, "") for settings in flat]
        if len(set(values)) == 1:
            continue
        for differences, value in zip(listed, values, strict=True):
            if value:
                differences.append(f"{name}={value}")
    return listed


def with_defaults(settings: Settings, tasks: Sequence[Task]) -> Settings:
    """Spell out the model, step limit and options, so that a changed default is noticed."""
    planner = find_planner(settings.planner)
    default_model = DEFAULT_MODEL if planner.needs_model else None
    filled = {
        "model": settings.model or default_model,
        "max_steps": settings.max_steps or max(planner.max_steps, step_limit(tasks)),
        "options": default_options(planner) | settings.options,
    }
    return settings.model_copy(update=filled)


def default_options(planner: type[Planner]) -> dict[str, str]:
    """The value that each of a planner's options has unless it is set."""
    return {name: values[0] for name, values in planner.choices.items()}


def step_limit(tasks: Sequence[Task]) -> int:
    """Allow enough steps to search all the furniture of the largest scene and then do the task.

    The limit is meant to stop only a planner that is lost. A fixed one would rank a planner that
    must search below one that is shown the whole map.
    """
    largest = max((len(task.world.assets) + len(task.world.places) for task in tasks), default=0)
    steps = _STEPS_FOR_THE_TASK + _STEPS_TO_SEARCH_AN_ASSET * largest
    return 100 * math.ceil(steps / 100)


def versions() -> dict[str, str]:
    """The versions of Python, the platform and the packages that bear on a run's results."""
    found = {"python": platform.python_version(), "platform": platform.platform()}
    for package in _PACKAGES.split():
        with suppress(PackageNotFoundError):
            found[package] = version(package)
    return found


def _server_address(settings: Settings) -> str | None:
    """The address of the models' server, without any key in its password, path or query."""
    url = settings.base_url or os.environ.get("OPENAI_BASE_URL")
    if not url or not (is_served(settings.model) or is_served(settings.vision)):
        return None
    from lookplangraph.models.server.endpoint import Endpoint, redact  # the SDK is slow to import

    return redact(Endpoint(url).url)
