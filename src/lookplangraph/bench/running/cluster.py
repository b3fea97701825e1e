"""Plays episodes on a Ray cluster. The folder stays with the process that started the run."""

import logging
import socket
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlsplit

from lookplangraph.agent import Agent
from lookplangraph.bench.records import Settings
from lookplangraph.bench.running.player import Played, make_agent, play_recorded
from lookplangraph.errors import LookPlanGraphError, SetupError, require
from lookplangraph.formats import Task


@contextmanager
def on_cluster(
    address: str, settings: Settings, *, cache: bool
) -> Iterator[Callable[[Task], Future[Played]]]:
    """Join a running cluster, and give a way to play one task on it."""
    ray = require("ray", "ray")
    try:
        if address != "auto":
            _knock(address)
        ray.init(address=address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, RuntimeError, ValueError) as error:
        raise SetupError(f"Cannot join a Ray cluster at {address}: {error}") from None
    remote, asked = ray.remote(num_cpus=1)(_play), _portable(settings).model_dump_json()
    try:
        yield lambda task: remote.remote(task, asked, cache).future()
    except ray.exceptions.RayError as error:
        cause = getattr(error, "cause", error)
        reason = cause if isinstance(cause, LookPlanGraphError) else repr(cause)
        raise SetupError(f"On the Ray cluster: {reason}") from None
    finally:
        ray.shutdown()


def _knock(address: str) -> None:
    """Fail at once where Ray would go on trying for minutes."""
    parts = urlsplit(address if "//" in address else f"//{address}")
    if not parts.hostname or not parts.port:
        raise ValueError("write it as HOST:PORT, ray://HOST:PORT or auto.")
    socket.create_connection((parts.hostname, parts.port), timeout=10).close()


def _portable(settings: Settings) -> Settings:
    """Workers have a working folder of their own, so a planner's file needs its whole path."""
    file, _, name = settings.planner.rpartition(":")
    if not file.endswith(".py"):
        return settings
    return settings.model_copy(update={"planner": f"{Path(file).resolve()}:{name}"})


def _play(task: Task, asked: str, cache: bool) -> Played:
    return play_recorded(task, _agent(asked, cache), Settings.model_validate_json(asked))


@lru_cache(maxsize=1)
def _agent(asked: str, cache: bool) -> Agent:
    """Each worker process loads its models once."""
    return make_agent(Settings.model_validate_json(asked), cache=cache)
