"""Runs tasks or pictures concurrently into a folder, and takes up a run that was cut short."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from lookplangraph.agent import Agent
from lookplangraph.bench.published import DYNAMIC_SUITES
from lookplangraph.bench.records import Item, ScoredEpisode, Settings
from lookplangraph.bench.running.cluster import on_cluster
from lookplangraph.bench.running.folder import Journal, Record, manifest_for, open_journal
from lookplangraph.bench.running.player import Played, make_agent, play_recorded
from lookplangraph.bench.running.provenance import describe_settings, versions, with_defaults
from lookplangraph.bench.scoring.summary import Summary, summarise
from lookplangraph.bench.suites.selection import check_tasks
from lookplangraph.errors import InputError, SetupError
from lookplangraph.events import Event, Listener
from lookplangraph.formats import Task
from lookplangraph.perception import DEFAULT_VISION

Work = TypeVar("Work", bound=Item)
Result = TypeVar("Result")
Summed = TypeVar("Summed", bound=BaseModel)
Submit = Callable[[Work], Future[tuple[Record, bytes | None]]]
"""Starts on one task or picture. The result is its record, and its packed trace if it has one."""
Episodes = Sequence[ScoredEpisode]


def run_benchmark(
    tasks: Sequence[Task],
    out: str | Path,
    settings: Settings | None = None,
    *,
    workers: int = 1,
    cache: bool = True,
    ray: str | None = None,
    agent_for: Callable[[Task], Agent] | None = None,
    notes: Mapping[str, str] | None = None,
    on_progress: Callable[[Episodes], None] = lambda episodes: None,
    should_stop: Callable[[Episodes], bool] = lambda episodes: False,
) -> Summary:
    """Play the tasks that `out` has no episode for, and write and return the summary.

    `agent_for` replaces the agent that the settings describe, and `notes` are further settings
    to record and to hold a resumed run to. Both callbacks get all the episodes so far. Once
    `should_stop` says so, or an episode raises `SetupError`, no other starts and those under way
    are finished. The episode that raised is played again when the run is resumed.
    """
    settings, folder = settings or Settings(), Path(out)
    if workers < 1:
        raise InputError("A run needs at least one worker.")
    if ray and agent_for:
        raise InputError("A Ray cluster makes its own agents, so it cannot take agent_for.")
    check_tasks(tasks, gold_goals=settings.gold_goals)
    if settings.vision is None and any(set(task.tags) & set(DYNAMIC_SUITES) for task in tasks):
        settings = settings.model_copy(update={"vision": DEFAULT_VISION})
    if agent_for is None:
        settings = with_defaults(settings, tasks)
        shared = make_agent(settings, cache=cache)
    recorded = describe_settings(settings) | dict(notes or {})
    context: dict[str, Any] = {"workers": workers, "cache": cache, "ray": ray is not None}

    def play(task: Task, on_event: Listener) -> Played:
        return play_recorded(task, agent_for(task) if agent_for else shared, settings, on_event)

    with open_journal(folder, manifest_for(recorded, tasks), ScoredEpisode) as journal:
        return run_items(
            tasks,
            journal,
            on_cluster(ray, settings, cache=cache) if ray else on_threads(play, workers),
            lambda episodes: summarise(episodes, len(tasks), recorded | context, versions()),
            workers=workers,
            on_progress=on_progress,
            should_stop=should_stop,
        )


def run_items(
    items: Sequence[Work],
    journal: Journal[Record],
    pool: AbstractContextManager[Submit[Work, Record]],
    sum_up: Callable[[Sequence[Record]], Summed],
    *,
    workers: int,
    on_progress: Callable[[Sequence[Record]], None],
    should_stop: Callable[[Sequence[Record]], bool] = lambda records: False,
) -> Summed:
    """Score the items that a journal lacks. However that ends, the folder gets its summary."""
    on_progress(journal.episodes)
    finished = {record.id for record in journal.episodes}
    try:
        if pending := [item for item in items if item.id not in finished]:
            with pool as submit:
                for record, trace in _results(pending, submit, workers, journal, should_stop):
                    journal.add(record, trace)
                    on_progress(journal.episodes)
    finally:
        journal.rewrite(item.id for item in items)
        summary = sum_up(journal.episodes)
        journal.write_summary(summary)
    return summary


def _results(
    items: Sequence[Work],
    submit: Submit[Work, Record],
    workers: int,
    journal: Journal[Record],
    should_stop: Callable[[Sequence[Record]], bool],
) -> Iterator[tuple[Record, bytes | None]]:
    """Each result as it ends. An exception is raised once those under way have ended."""
    waiting = list(reversed(items))
    running: set[Future[tuple[Record, bytes | None]]] = set()
    failure: BaseException | None = None
    while True:
        while waiting and len(running) < workers and not (failure or should_stop(journal.episodes)):
            running.add(submit(waiting.pop()))
        if not running:
            break
        ended, running = wait(running, return_when=FIRST_COMPLETED)
        for future in ended:
            if error := future.exception():
                failure = failure or error
            else:
                yield future.result()
    if failure:
        raise failure


@contextmanager
def on_threads(
    run: Callable[[Work, Listener], Result], workers: int
) -> Iterator[Callable[[Work], Future[Result]]]:
    """A pool of threads. Once it is left, the listener ends each episode at its next step."""
    left = threading.Event()

    def check_wanted(event: Event) -> None:
        if left.is_set():
            raise SetupError("The run was interrupted.")

    threads = ThreadPoolExecutor(workers, thread_name_prefix="episode")
    try:
        yield lambda item: threads.submit(run, item, check_wanted)
    finally:
        left.set()
        threads.shutdown(wait=False)
