"""The one runner, which scores tasks or pictures into a folder and resumes an interrupted run.

`bench`, each cell of `compare` and the augmentation suite all go through `run_items`.
"""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from lookplangraph.agent import Agent
from lookplangraph.bench.published import DYNAMIC_SUITES
from lookplangraph.bench.records import Scorable, ScoredEpisode, Settings
from lookplangraph.bench.running.folder import (
    Manifest,
    RecordT,
    RunFolder,
    open_run_folder,
    task_digests,
)
from lookplangraph.bench.running.player import TracedEpisode, make_agent, play_recorded
from lookplangraph.bench.running.provenance import describe_settings, versions, with_defaults
from lookplangraph.bench.running.workers import ray_pool, thread_pool
from lookplangraph.bench.scoring.summary import Summary, summarise
from lookplangraph.bench.suites.selection import check_tasks
from lookplangraph.errors import InputError
from lookplangraph.events import Listener
from lookplangraph.formats import Task
from lookplangraph.perception import DEFAULT_VISION

ItemT = TypeVar("ItemT", bound=Scorable)
SummaryT = TypeVar("SummaryT", bound=BaseModel)
Submit = Callable[[ItemT], Future[tuple[RecordT, bytes | None]]]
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
    """Play the tasks that the folder `out` has no episode for, and write and return the summary.

    `workers` episodes are played at once, on threads or on the cluster at the address `ray`.
    `agent_for` makes each task's agent, in place of the one that the settings describe. `notes` are
    further settings, which are recorded and must match when the run is resumed.

    Both callbacks get all the episodes so far. Once `should_stop` returns true, or an episode
    raises `SetupError`, no other episode starts and those under way are finished. The episode that
    raised is played again when the run is resumed.
    """
    settings = settings or Settings()
    if workers < 1:
        raise InputError("A run needs at least one worker.")
    if ray and agent_for:
        raise InputError("A Ray cluster makes its own agents, so it cannot take agent_for.")
    check_tasks(tasks, gold_goals=settings.gold_goals)
    has_dynamic_tasks = any(set(task.tags) & set(DYNAMIC_SUITES) for task in tasks)
    if settings.vision is None and has_dynamic_tasks:
        settings = settings.model_copy(update={"vision": DEFAULT_VISION})
    if agent_for is None:
        settings = with_defaults(settings, tasks)
        shared_agent = make_agent(settings, cache=cache)
    recorded = describe_settings(settings) | dict(notes or {})
    # These do not change the results, so the summary reports them but a resumed run may differ.
    circumstances = {"workers": workers, "cache": cache, "ray": ray is not None}

    def play_task(task: Task, on_event: Listener) -> TracedEpisode:
        agent = agent_for(task) if agent_for else shared_agent
        return play_recorded(task, agent, settings, on_event)

    pool = ray_pool(ray, settings, cache=cache) if ray else thread_pool(play_task, workers)
    manifest = Manifest(settings=recorded, tasks=task_digests(tasks))
    with open_run_folder(Path(out), manifest, ScoredEpisode) as folder:
        return run_items(
            tasks,
            folder,
            pool,
            lambda episodes: summarise(episodes, len(tasks), recorded | circumstances, versions()),
            workers=workers,
            on_progress=on_progress,
            should_stop=should_stop,
        )


def run_items(
    items: Sequence[ItemT],
    folder: RunFolder[RecordT],
    pool: AbstractContextManager[Submit[ItemT, RecordT]],
    make_summary: Callable[[Sequence[RecordT]], SummaryT],
    *,
    workers: int,
    on_progress: Callable[[Sequence[RecordT]], None],
    should_stop: Callable[[Sequence[RecordT]], bool] = lambda records: False,
) -> SummaryT:
    """Score the items that a folder lacks. However that ends, the folder gets its summary."""
    on_progress(folder.records)
    finished = {record.id for record in folder.records}
    pending = [item for item in items if item.id not in finished]
    try:
        if pending:
            with pool as submit:
                results = _results(pending, submit, workers, lambda: should_stop(folder.records))
                for record, trace in results:
                    folder.add(record, trace)
                    on_progress(folder.records)
    finally:
        folder.rewrite_in_order(item.id for item in items)
        summary = make_summary(folder.records)
        folder.write_summary(summary)
    return summary


def _results(
    items: Sequence[ItemT],
    submit: Submit[ItemT, RecordT],
    workers: int,
    should_stop: Callable[[], bool],
) -> Iterator[tuple[RecordT, bytes | None]]:
    """Keep the workers busy, and yield each result as it comes.

    After an exception nothing more is started. It is raised once the items under way have ended, so
    that their results are not lost.
    """
    waiting = deque(items)
    running: set[Future[tuple[RecordT, bytes | None]]] = set()
    failure: BaseException | None = None
    while True:
        while waiting and len(running) < workers and not (failure or should_stop()):
            running.add(submit(waiting.popleft()))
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
