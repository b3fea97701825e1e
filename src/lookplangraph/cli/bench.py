"""`lookplangraph bench`"""

import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Annotated

from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from typer import Argument, Exit, Option

from lookplangraph.bench.augmentation.runner import run_augmentation, select_pictures
from lookplangraph.bench.augmentation.scoring import ScoredLook
from lookplangraph.bench.augmentation.wording import look_table
from lookplangraph.bench.paper import AUGMENTATION_SUITE
from lookplangraph.bench.records import ScoredEpisode, Settings
from lookplangraph.bench.runner import run_benchmark
from lookplangraph.bench.selection import select_tasks
from lookplangraph.cli import options
from lookplangraph.cli.scores import show_summary
from lookplangraph.cli.terminal import plain, say
from lookplangraph.errors import InputError
from lookplangraph.formats import save_tasks
from lookplangraph.planners import find_planner

MODEL_WORKERS = 4
RAY_WORKERS = 64
SECONDS_BETWEEN_LINES = 10
INTERRUPTED = 130


def bench(
    source: Annotated[
        str,
        Argument(
            metavar="SUITE|TASKS",
            help="grasif, office, behavior, robothow, dynamic-home, dynamic-behavior, "
            "augmentation or a task file.",
        ),
    ],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where results go. The same command resumes.")
    ] = None,
    export: Annotated[
        Path | None, Option(metavar="TASKS", help="Write the chosen tasks to this file.")
    ] = None,
    gold_goals: Annotated[
        bool, Option("--gold-goals", help="Give the planner each task's goal.")
    ] = False,
    tag: Annotated[
        list[str] | None, Option(help="Only tasks with this tag, such as dev. May be repeated.")
    ] = None,
    sample: Annotated[int | None, Option(min=1, metavar="N", help="Draw this many tasks.")] = None,
    seed: Annotated[int, Option(help="Decides the sample and the stale maps.")] = 0,
    stale: Annotated[
        bool, Option("--stale", help="Make each map wrong about the goal's objects.")
    ] = False,
    photos: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="For augmentation: labelled photos in place of renderings."),
    ] = None,
    archive: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="A suite's source, in place of a download. May be repeated."),
    ] = None,
    workers: Annotated[
        int | None,
        Option(
            min=1,
            max=1024,
            metavar="N",
            help=f"Episodes at once: 1, or {MODEL_WORKERS} with a model, {RAY_WORKERS} with Ray.",
        ),
    ] = None,
    ray: Annotated[
        str | None, Option(metavar="ADDRESS", help="Play the episodes on this Ray cluster.")
    ] = None,
    planner: options.PlannerName = "goal",
    model: options.ModelSpec = None,
    vision: options.VisionSpec = None,
    base_url: options.BaseUrl = None,
    max_steps: options.MaxSteps = None,
    option: options.PlannerOptions = None,
    no_cache: options.NoCache = False,
    as_json: options.AsJson = False,
) -> None:
    """Score a planner on a suite or on your own tasks."""
    if out is None and export is None:
        raise InputError("Give --out DIR to run the tasks, or --export FILE to write them.")
    if export and export.exists() and Path(source).exists() and export.samefile(source):
        raise InputError(f"--export would overwrite {source}. Give it another file.")
    settings = Settings(
        source=source,
        tags=tuple(tag or ()),
        sample=sample,
        seed=seed,
        stale=stale,
        planner=planner,
        options=options.parse_options(option),
        model=model,
        vision=vision,
        base_url=base_url,
        max_steps=max_steps,
        gold_goals=gold_goals,
    )
    if source.lower() == AUGMENTATION_SUITE:
        unused: dict[str, object] = {
            "export": export,
            "gold-goals": gold_goals,
            "stale": stale,
            "model": model,
        }
        unused |= {"planner": planner != "goal", "option": option, "max-steps": max_steps}
        unused |= {"archive": archive, "workers": workers, "ray": ray}
        if (flag := next((name for name, given in unused.items() if given), None)) or out is None:
            raise InputError(f"--{flag} is for tasks, and augmentation scores single looks.")
        _augmentation(settings, photos, out, cache=not no_cache, as_json=as_json)
        return
    if photos:
        raise InputError("--photos goes with: lookplangraph bench augmentation")
    tasks = select_tasks(settings, archive or ())
    if export:
        save_tasks(tasks, export)
        say("wrote", f"{len(tasks):,} tasks to {export}", "green", stderr=True)
    if out is None:
        return
    try:
        with redirect_stdout(sys.stderr), progress(len(tasks)) as show:
            uses_model = model is not None or find_planner(planner).needs_model
            workers = workers or (RAY_WORKERS if ray else MODEL_WORKERS if uses_model else 1)
            summary = run_benchmark(
                tasks, out, settings, workers=workers, cache=not no_cache, ray=ray, on_progress=show
            )
    except KeyboardInterrupt:
        say("stopped", "Ended episodes are saved. The same command resumes.", "yellow", stderr=True)
        os._exit(INTERRUPTED)  # a normal exit would wait for the model calls under way
    if as_json:
        print(summary.model_dump_json())
    else:
        show_summary(summary)
        print(plain(f"The episodes and the summary are in {out}."))


def _augmentation(
    settings: Settings, photos: Path | None, out: Path, *, cache: bool, as_json: bool
) -> None:
    pictures = select_pictures(settings, photos)
    try:
        with redirect_stdout(sys.stderr), progress(len(pictures)) as show:
            summary = run_augmentation(pictures, out, settings, cache=cache, on_progress=show)
    except KeyboardInterrupt:
        say("stopped", "Scored looks are saved. The same command resumes.", "yellow", stderr=True)
        raise Exit(INTERRUPTED) from None
    if as_json:
        print(summary.model_dump_json())
        return
    heading, *rows = look_table(summary)
    table = Table(*heading, box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*row)
    Console(markup=False, highlight=False).print(table)
    print(plain(f"Vision: {summary.settings['vision']}. Brackets are 95% intervals."))
    print(plain(f"The looks and the summary are in {out}."))


@contextmanager
def progress(total: int) -> Iterator[Callable[[Sequence[ScoredEpisode | ScoredLook]], None]]:
    """A bar on a terminal; in a log, a line now and then."""
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    last_line = float("-inf")
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        row = bar.add_task("starting", total=total)

        def show(episodes: Sequence[ScoredEpisode | ScoredLook]) -> None:
            nonlocal last_line
            status = f"{sum(bool(episode.success) for episode in episodes):,} succeeded"
            bar.update(row, completed=len(episodes), description=status)
            due = time.monotonic() - last_line > SECONDS_BETWEEN_LINES or len(episodes) == total
            if due and not console.is_terminal:
                last_line = time.monotonic()
                print(f"{len(episodes):,}/{total:,} episodes, {status}", file=sys.stderr)

        yield show
