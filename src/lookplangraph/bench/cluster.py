"""Plays episodes on a Ray cluster. The folder stays with the process that started the run."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import lru_cache

from lookplangraph.api import Agent
from lookplangraph.bench.player import make_agent, play
from lookplangraph.bench.records import ScoredEpisode, Settings
from lookplangraph.errors import LookPlanGraphError, SetupError, require
from lookplangraph.formats import Task


@contextmanager
def on_cluster(
    address: str, settings: Settings, *, cache: bool
) -> Iterator[Callable[[Task], Future[ScoredEpisode]]]:
    """Join a running cluster, and give a way to play one task on it."""
    ray = require("ray", "ray")
    try:
        ray.init(address=address, log_to_driver=False, logging_level=logging.ERROR)
    except (ConnectionError, ValueError) as error:
        raise SetupError(f"No Ray cluster answers at {address}: {error}") from None
    remote, asked = ray.remote(num_cpus=1)(_play), settings.model_dump_json()
    try:
        yield lambda task: remote.remote(task, asked, cache).future()
    except ray.exceptions.RayError as error:
        cause = getattr(error, "cause", error)
        reason = cause if isinstance(cause, LookPlanGraphError) else repr(cause)
        raise SetupError(f"On the Ray cluster: {reason}") from None
    finally:
        ray.shutdown()


def _play(task: Task, settings: str, cache: bool) -> ScoredEpisode:
    gold_goals = Settings.model_validate_json(settings).gold_goals
    return play(task, _agent(settings, cache), gold_goals=gold_goals)


@lru_cache(maxsize=1)
def _agent(settings: str, cache: bool) -> Agent:
    """Each worker process loads its models once."""
    return make_agent(Settings.model_validate_json(settings), cache=cache)
