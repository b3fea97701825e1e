"""The two pools of workers that a run can use: threads in this process, or a Ray cluster.

Each is a context manager, and gives a function that starts one item and returns its future. In both
cases the folder of results stays with the process that started the run.
"""

import logging
import socket
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

from lookplangraph.agent import Agent
from lookplangraph.bench.records import Settings
from lookplangraph.bench.running.player import TracedEpisode, make_agent, play_recorded
from lookplangraph.errors import LookPlanGraphError, SetupError, require
from lookplangraph.events import Event, Listener
from lookplangraph.formats import Task

ItemT = TypeVar("ItemT")
ResultT = TypeVar("ResultT")


@contextmanager
def thread_pool(
    run: Callable[[ItemT, Listener], ResultT], workers: int
) -> Iterator[Callable[[ItemT], Future[ResultT]]]:
    """Call `run` for each item on a thread.

    A thread cannot be killed, so `run` is handed a listener for its events. Once the pool is closed
    that listener raises, which ends each episode at its next step.
    """
    closed = threading.Event()

    def stop_if_closed(event: Event) -> None:
        if closed.is_set():
            raise SetupError("The run was interrupted.")

    threads = ThreadPoolExecutor(workers, thread_name_prefix="episode")
    try:
        yield lambda item: threads.submit(run, item, stop_if_closed)
    finally:
        closed.set()
        threads.shutdown(wait=False)


@contextmanager
def ray_pool(
    address: str, settings: Settings, *, cache: bool
) -> Iterator[Callable[[Task], Future[TracedEpisode]]]:
    """Join a Ray cluster that is already running, and play each task on one of its workers."""
    ray = require("ray", "ray")
    try:
        if address != "auto":
            _check_reachable(address)
        ray.init(address=address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, RuntimeError, ValueError) as error:
        raise SetupError(f"Cannot join a Ray cluster at {address}: {error}") from None
    remote_play = ray.remote(num_cpus=1)(_play_on_worker)
    settings_json = _with_absolute_planner(settings).model_dump_json()
    try:
        yield lambda task: remote_play.remote(task, settings_json, cache).future()
    except ray.exceptions.RayError as error:
        cause = getattr(error, "cause", error)
        reason = cause if isinstance(cause, LookPlanGraphError) else repr(cause)
        raise SetupError(f"On the Ray cluster: {reason}") from None
    finally:
        ray.shutdown()


def _check_reachable(address: str) -> None:
    """Fail at once if nothing listens at the address. Ray would go on trying for minutes."""
    parts = urlsplit(address if "//" in address else f"//{address}")
    if not parts.hostname or not parts.port:
        raise ValueError("write it as HOST:PORT, ray://HOST:PORT or auto.")
    socket.create_connection((parts.hostname, parts.port), timeout=10).close()


def _with_absolute_planner(settings: Settings) -> Settings:
    """Give a planner's file its whole path, since workers have working folders of their own."""
    file, _, name = settings.planner.rpartition(":")
    if not file.endswith(".py"):
        return settings
    return settings.model_copy(update={"planner": f"{Path(file).resolve()}:{name}"})


def _play_on_worker(task: Task, settings_json: str, cache: bool) -> TracedEpisode:
    agent = _worker_agent(settings_json, cache)
    return play_recorded(task, agent, Settings.model_validate_json(settings_json))


@lru_cache(maxsize=1)
def _worker_agent(settings_json: str, cache: bool) -> Agent:
    """Make the agent once in each worker process, so that its models are loaded only once."""
    return make_agent(Settings.model_validate_json(settings_json), cache=cache)
