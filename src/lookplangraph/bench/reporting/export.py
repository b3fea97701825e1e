"""Writes the scores of some runs for a paper: as CSV, as a LaTeX table or as a plot."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from tabulate import tabulate

from lookplangraph.bench.compare.standins import STAND_IN
from lookplangraph.bench.records import Mark
from lookplangraph.bench.running.folder import (
    read_episodes,
    read_manifest,
    run_names,
    scores_pictures,
)
from lookplangraph.bench.running.provenance import differing_settings, flat_settings
from lookplangraph.bench.scoring.intervals import Estimate, format_share
from lookplangraph.bench.scoring.summary import Scores, average_scores
from lookplangraph.errors import InputError, file_errors, require
from lookplangraph.formats.documents import write_text
from lookplangraph.planners.base import Outcome

EXPORT_SUFFIXES = (".csv", ".tex", ".pdf", ".svg", ".png")
"""The first two are tables, and the others are plots."""
_ESTIMATES = ("strict", "success", "false_done", "lm_calls", "tokens_per_task", "tokens_per_action")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@dataclass(frozen=True)
class _RunRow:
    """One run's row in a table or a plot. `planned` is how many tasks it was given."""

    name: str
    settings: dict[str, Any]
    planned: int
    scores: Scores

    @property
    def title(self) -> str:
        """The run's name, followed by any help without which its score would mislead."""
        title = self.name
        if self.settings.get("model") == STAND_IN:
            title += ", scripted stand-in"
        if self.settings.get("gold_goals"):
            title += ", gold goals"
        return title

    @property
    def tasks(self) -> str:
        """How many tasks were played, and out of how many if the run is unfinished."""
        ended = self.scores.episodes
        return f"{ended} of {self.planned}" if ended < self.planned else str(ended)


def export_scores(folders: Sequence[Path], path: Path) -> None:
    """Write the scores of some runs' folders, in the form that the file's suffix names.

    Runs with no episode are left out, and so are those that score pictures.
    """
    runs = _read(folders)
    if not runs:
        raise InputError(f"{path}: there are no episodes to write. Pictures' scores are not taken.")
    match path.suffix.lower():
        case ".csv":
            write_text(path, _csv(runs))
        case ".tex":
            write_text(path, _latex(runs))
        case _:
            _plot(runs, path)


def _read(folders: Sequence[Path]) -> list[_RunRow]:
    runs = []
    for folder, name in zip(folders, run_names(folders), strict=True):
        episodes = [] if scores_pictures(folder) else read_episodes(folder)
        if not episodes:
            continue
        scores = average_scores(episodes)
        if manifest := read_manifest(folder):
            runs.append(_RunRow(name, manifest.settings, len(manifest.tasks), scores))
        else:
            runs.append(_RunRow(name, {}, len(episodes), scores))
    return runs


def _csv(runs: Sequence[_RunRow]) -> str:
    """Write every setting and every figure, unrounded."""
    settings = [flat_settings(run.settings) for run in runs]
    names = list(dict.fromkeys(chain.from_iterable(settings)))
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(["run", *map(_as_text, names), *_figures(runs[0])])
    for run, own in zip(runs, settings, strict=True):
        texts = [run.name, *(own.get(name, "") for name in names)]
        writer.writerow([*map(_as_text, texts), *_figures(run).values()])
    return file.getvalue()


def _as_text(cell: str) -> str:
    """Escape a cell that a spreadsheet would otherwise take for a formula."""
    return f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell


def _figures(run: _RunRow) -> dict[str, float | None]:
    scores = run.scores
    figures: dict[str, float | None] = {"tasks": run.planned, "episodes": scores.episodes}
    for name in _ESTIMATES:
        estimate: Estimate | None = getattr(scores, name)
        values = (estimate.mean, estimate.low, estimate.high) if estimate else (None, None, None)
        figures[name], figures[f"{name}_low"], figures[f"{name}_high"] = values
    figures |= {f"marked_{mark}": scores.marks[mark] for mark in Mark}
    return figures | {"at_limit": scores.outcomes[Outcome.STEP_LIMIT], "crashes": scores.crashes}


def _latex(runs: Sequence[_RunRow]) -> str:
    """Write a table of the scores, and under it one of the settings in which the runs differ."""
    heading = ("Run", "Tasks", "Strict success", "Tokens a task", "At limit", "Crashes")
    rows = [
        (
            run.title,
            run.tasks,
            format_share(run.scores.strict),
            f"{run.scores.tokens_per_task.mean:,.0f}" if run.scores.tokens_per_task else "",
            run.scores.outcomes[Outcome.STEP_LIMIT],
            run.scores.crashes,
        )
        for run in runs
    ]
    parts = [
        r"% Needs \usepackage{booktabs}. Brackets hold 95% intervals.",
        _tabular(heading, rows),
    ]
    differing = differing_settings([run.settings for run in runs])
    if any(differing):
        listed = [(run.name, ", ".join(own)) for run, own in zip(runs, differing, strict=True)]
        table = _tabular(("Run", "Settings that differ"), listed)
        parts.append(table.replace("{ll}", r"{lp{0.55\linewidth}}", 1))  # so that it wraps
    return "\n\n".join(parts) + "\n"


def _tabular(heading: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    return tabulate(rows, heading, tablefmt="latex_booktabs", disable_numparse=True)


def _plot(runs: Sequence[_RunRow], path: Path) -> None:
    """Plot strict success with its interval, beside the tokens that it cost."""
    figure = require("matplotlib.figure", "plots").Figure(
        figsize=(9, 1 + 0.3 * len(runs)), layout="constrained"
    )
    success, cost = figure.subplots(1, 2, sharey=True, width_ratios=(3, 2))
    for row, run in enumerate(runs):
        if (strict := run.scores.strict) is not None:
            success.hlines(row, strict.low, strict.high, color="C0")
            success.plot(strict.mean, row, "o", color="C0")
        tokens = run.scores.tokens_per_task.mean if run.scores.tokens_per_task else 0
        cost.bar_label(cost.barh(row, tokens, height=0.6, color="C7"), fmt="{:,.0f}", padding=3)
    success.set_yticks(range(len(runs)), list(map(_label, runs)), parse_math=False)
    success.set(xlim=(-0.03, 1.03), ylim=(len(runs) - 0.5, -0.5))
    success.set_xlabel("Strict success, with 95% interval")
    success.grid(axis="x", alpha=0.3)
    cost.set(xlabel="Mean tokens a task", xticks=[], xmargin=0.5)
    with file_errors(path, "written"):
        path.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(path, dpi=200)


def _label(run: _RunRow) -> str:
    crashes = f", {run.scores.crashes} crashed" if run.scores.crashes else ""
    return f"{run.title} (n = {run.tasks}{crashes})"
