"""`lookplangraph bench`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from lookplangraph.bench.augmentation.suite import (
    look_notes,
    look_table,
    run_augmentation,
    select_pictures,
)
from lookplangraph.bench.published import AUGMENTATION_SUITE
from lookplangraph.bench.records import Settings
from lookplangraph.bench.running.runner import run_benchmark
from lookplangraph.bench.scoring.summary import Summary, other_measures, score_table, table_notes
from lookplangraph.bench.suites.selection import select_tasks
from lookplangraph.cli import options
from lookplangraph.cli.research.progress import SERVER_WORKERS, progress, resumable
from lookplangraph.cli.terminal import plain, say, show_table
from lookplangraph.errors import InputError
from lookplangraph.formats import save_tasks
from lookplangraph.models import is_served

RAY_WORKERS = 64


def bench(
    source: Annotated[
        str,
        Argument(
            metavar="SUITE|TASKS",
            help="grasif, office, behavior, robothow, dynamic-home, dynamic-behavior, "
            "requests, augmentation or a task file.",
        ),
    ],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where results go. The same command resumes.")
    ] = None,
    export: Annotated[
        Path | None, Option(metavar="TASKS", help="Write the chosen tasks to this file.")
    ] = None,
    gold_goals: options.GoldGoals = False,
    *,
    drawing: options.TaskSelection,
    stale: Annotated[
        bool, Option("--stale", help="Make each map wrong about the goal's objects.")
    ] = False,
    photos: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="For augmentation: labelled photos in place of renderings."),
    ] = None,
    workers: Annotated[
        int | None,
        Option(
            min=1,
            max=1024,
            metavar="N",
            help=f"Episodes at once: 1, {SERVER_WORKERS} with a server, {RAY_WORKERS} with Ray.",
        ),
    ] = None,
    ray: Annotated[
        str | None, Option(metavar="ADDRESS", help="Play the episodes on this Ray cluster.")
    ] = None,
    thinking: options.AgentOptions,
    as_json: options.AsJson = False,
) -> None:
    """Score a planner on a suite or on your own tasks."""
    if out is None and export is None:
        raise InputError("Give --out DIR to run the tasks, or --export FILE to write them.")
    if export and export.exists() and Path(source).exists() and export.samefile(source):
        raise InputError(f"--export would overwrite {source}. Give it another file.")
    chosen = drawing.settings() | thinking.settings()
    settings = Settings(source=source, stale=stale, gold_goals=gold_goals, **chosen)
    cache = not thinking.no_cache
    if source.lower() == AUGMENTATION_SUITE:
        unused = {
            "export": export,
            "gold-goals": gold_goals,
            "stale": stale,
            "model": thinking.model,
            "planner": thinking.planner != "goal",
            "option": thinking.option,
            "max-steps": thinking.max_steps,
            "archive": drawing.archive,
            "base": drawing.base,
            "ray": ray,
        }
        if (flag := next((name for name, given in unused.items() if given), None)) or out is None:
            raise InputError(f"--{flag} is for tasks, and augmentation scores single looks.")
        at_once = workers or (SERVER_WORKERS if is_served(thinking.vision) else 1)
        _augmentation(settings, photos, out, at_once, cache=cache, as_json=as_json)
        return
    if photos:
        raise InputError("--photos goes with: lookplangraph bench augmentation")
    tasks = select_tasks(settings, drawing.archive or ())
    if export:
        save_tasks(tasks, export)
        say("wrote", f"{len(tasks):,} tasks to {export}", "green", stderr=True)
    if out is None:
        return
    at_once = SERVER_WORKERS if is_served(thinking.model) else 1
    workers = workers or (RAY_WORKERS if ray else at_once)
    with resumable(), progress(len(tasks)) as show:
        summary = run_benchmark(
            tasks, out, settings, workers=workers, cache=cache, ray=ray, on_progress=show
        )
    if as_json:
        print(summary.model_dump_json())
    else:
        _show_summary(summary)
        print(plain(f"The episodes and the summary are in {out}."))
    if summary.overall.crashes:
        raise Exit(1)


def _augmentation(
    settings: Settings, photos: Path | None, out: Path, workers: int, *, cache: bool, as_json: bool
) -> None:
    pictures = select_pictures(settings, photos)
    with resumable(), progress(len(pictures)) as show:
        summary = run_augmentation(
            pictures, out, settings, workers=workers, cache=cache, on_progress=show
        )
    if as_json:
        print(summary.model_dump_json())
        return
    show_table(look_table(summary))
    print(plain(" ".join(look_notes(summary))))
    print(plain(f"The looks and the summary are in {out}."))


def _show_summary(summary: Summary) -> None:
    show_table(score_table(summary))
    details = (f"{name:<28}{value}" for name, value in other_measures(summary.overall).items())
    for line in (*table_notes(summary), "", *details):
        print(plain(line))
