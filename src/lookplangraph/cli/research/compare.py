"""The `compare` command, which runs a grid of methods and writes the paper's tables."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from lookplangraph.bench.compare.budget import BudgetSpentError, TokenBudget, forecast, run_cell
from lookplangraph.bench.compare.grid import PAPER_METHODS, PAPER_SUITES, GridCell, lay_out_grid
from lookplangraph.bench.compare.tables import comparison_tables
from lookplangraph.bench.records import Settings
from lookplangraph.bench.reporting.export import export_scores
from lookplangraph.cli import options
from lookplangraph.cli.research.progress import SERVER_WORKERS, progress
from lookplangraph.cli.terminal import plain, say
from lookplangraph.errors import SetupError
from lookplangraph.formats.documents import write_text

TABLES = "comparison.md"
EXPORTS = ("comparison.csv", "comparison.tex", "comparison.pdf")


def compare(
    out: Annotated[Path, Option(metavar="DIR", help="Where results go. The same command resumes.")],
    model: Annotated[
        list[str] | None,
        Option(metavar="SPEC", help="A model, or stand-in for the ceilings. May be repeated."),
    ] = None,
    suite: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A suite or a task file. May be repeated. Default: all."),
    ] = None,
    method: Annotated[
        list[str] | None,
        Option(metavar="NAME", help=f"May be repeated. Default: {', '.join(PAPER_METHODS)}."),
    ] = None,
    planner: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="goal, or your module:Class, beside those. May be repeated."),
    ] = None,
    *,
    option: options.PlannerOptions = None,
    gold_goals: options.GoldGoals = False,
    selection: options.TaskSelection,
    stale: Annotated[bool, Option("--stale", help="Run on stale maps as well.")] = False,
    max_actions: Annotated[
        int | None,
        Option(
            min=1,
            help="The most robot actions in an episode, repairs included. "
            "Default: enough to search a suite's largest scene.",
        ),
    ] = None,
    budget: Annotated[
        int | None, Option(min=1, metavar="TOKENS", help="Stop once this command has used them.")
    ] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Print the expected calls and tokens, and call no model.")
    ] = False,
    workers: Annotated[
        int, Option(min=1, max=1024, metavar="N", help="Episodes at once, with a server.")
    ] = SERVER_WORKERS,
    vision: options.VisionSpec = None,
    base_url: options.BaseUrl = None,
    no_cache: options.NoCache = False,
) -> None:
    """Run the paper's methods with your model, and print its tables."""
    shared = Settings(
        **selection.settings(),
        stale=stale,
        vision=vision,
        base_url=base_url,
        max_steps=max_actions,
        gold_goals=gold_goals,
        options=options.named_values(option),
    )
    models, sources = model or [], suite or PAPER_SUITES
    methods = [*(method or PAPER_METHODS), *(planner or ())]
    options.warn_of_unused_server(base_url, *models, vision)
    cells = lay_out_grid(out, models, sources, methods, shared, selection.archive or ())
    served = [cell for cell in cells if cell.served]
    if dry_run or served:
        _show_forecast(cells if dry_run else served)
    if dry_run:
        return
    finished = _run(cells, TokenBudget(budget), workers, cache=not no_cache)
    tables = plain(comparison_tables(cells))
    write_text(out / TABLES, tables)
    print(tables, end="")
    _export([cell.folder for cell in cells if cell.episodes()], out)
    has_crashes = any(episode.traceback for cell in cells for episode in cell.episodes())
    if has_crashes or not finished:
        raise Exit(1)


def _export(runs: Sequence[Path], out: Path) -> None:
    """Write the CSV, the LaTeX table and, last since it needs an extra, the plot."""
    if not runs:
        return
    try:
        for name in EXPORTS:
            export_scores(runs, out / name)
            say("wrote", str(out / name), "green", stderr=True)
    except SetupError as error:
        say("no plot", str(error), "yellow", stderr=True)


def _show_forecast(cells: Sequence[GridCell]) -> None:
    calls = tokens = 0
    for cell in cells:
        expected = forecast(cell)
        if expected is None:
            say("expected", f"{cell}: not known, and not in the total", "yellow", stderr=True)
        elif expected.episodes:
            calls, tokens = calls + expected.calls, tokens + expected.tokens
            cost = f"{expected.calls:,} calls, {expected.tokens:,} tokens"
            say("expected", f"{cell}: {expected.episodes:,} episodes, {cost}", stderr=True)
    total = f"about {calls:,} calls and {tokens:,} tokens. A model that wanders uses more."
    say("in all", f"{total} --budget sets a limit.", "bold", stderr=True)


def _run(cells: Sequence[GridCell], budget: TokenBudget, workers: int, *, cache: bool) -> bool:
    """Play every cell, and return whether that was finished within the budget."""
    try:
        for cell in cells:
            say("running", str(cell), "bold", stderr=True)
            with progress(len(cell.tasks or cell.pictures)) as show:
                run_cell(cell, budget, workers=workers, cache=cache, on_progress=show)
    except BudgetSpentError as error:
        say("stopped", f"{error} The same command resumes.", "yellow", stderr=True)
        return False
    return True
