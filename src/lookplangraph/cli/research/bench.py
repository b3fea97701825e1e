"""The `bench` command, which scores one planner or one vision model on one suite."""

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
from lookplangraph.cli.research.progress import SERVER_WORKERS, progress
from lookplangraph.cli.terminal import plain, say, show_table
from lookplangraph.errors import InputError
from lookplangraph.formats import save_tasks
from lookplangraph.models import is_served

RAY_WORKERS = 64
"""How many episodes a Ray cluster is given at once, unless --workers says otherwise."""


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
    selection: options.TaskSelection,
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
    agent_options: options.AgentOptions,
    as_json: options.AsJson = False,
) -> None:
    """Score a planner on a suite or on your own tasks."""
    if out is None and export is None:
        raise InputError("Give --out DIR to run the tasks, or --export FILE to write them.")
    if export and export.exists() and Path(source).exists() and export.samefile(source):
        raise InputError(f"--export would overwrite {source}. Give it another file.")
    chosen = selection.settings() | agent_options.settings()
    settings = Settings(source=source, stale=stale, gold_goals=gold_goals, **chosen)
    cache = not agent_options.no_cache
    if source.lower() == AUGMENTATION_SUITE:
        for_tasks_only = {
            "export": export,
            "gold-goals": gold_goals,
            "stale": stale,
            "model": agent_options.model,
            "planner": agent_options.planner != "goal",
            "option": agent_options.option,
            "max-steps": agent_options.max_steps,
            "archive": selection.archive,
            "base": selection.base,
            "ray": ray,
        }
        for flag, is_given in for_tasks_only.items():
            if is_given:
                raise InputError(f"--{flag} is for tasks, and augmentation scores single looks.")
        assert out is not None  # The only other way to get this far is with --export.
        at_once = workers or (SERVER_WORKERS if is_served(agent_options.vision) else 1)
        _score_pictures(settings, photos, out, at_once, cache=cache, as_json=as_json)
        return
    if photos:
        raise InputError("--photos goes with: lookplangraph bench augmentation")
    tasks = select_tasks(settings, selection.archive or ())
    if export:
        save_tasks(tasks, export)
        say("wrote", f"{len(tasks):,} tasks to {export}", "green", stderr=True)
    if out is None:
        return
    at_once = SERVER_WORKERS if is_served(agent_options.model) else 1
    workers = workers or (RAY_WORKERS if ray else at_once)
    with progress(len(tasks)) as show:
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


def _score_pictures(
    settings: Settings, photos: Path | None, out: Path, workers: int, *, cache: bool, as_json: bool
) -> None:
    pictures = select_pictures(settings, photos)
    with progress(len(pictures)) as show:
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
