"""The `report` command, which presents stored runs as a page, a table or a plot."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lookplangraph.bench.reporting.export import EXPORT_SUFFIXES, export_scores
from lookplangraph.bench.reporting.html_report import write_report
from lookplangraph.bench.running.folder import find_runs
from lookplangraph.cli.terminal import say


def report(
    folders: Annotated[
        list[Path], Argument(metavar="DIR...", help="Folders that bench or compare wrote.")
    ],
    out: Annotated[
        Path | None,
        Option(
            "--out",
            "-o",
            metavar="FILE",
            help="Default: report.html in the first folder. A table if it ends in .csv or .tex, "
            "and a plot if in .pdf, .svg or .png.",
        ),
    ] = None,
) -> None:
    """Write one HTML page with a benchmark's scores and replays, or a table or a plot."""
    path = out or folders[0] / "report.html"
    untraced = 0
    if path.suffix.lower() in EXPORT_SUFFIXES:
        export_scores(find_runs(folders), path)
    else:
        untraced = write_report(folders, path)
    say("wrote", str(path), "green")
    if untraced:
        note = f"no readable trace for {untraced:,} of the episodes"
        say("note", f"{note}, so only their actions are shown", "yellow")
