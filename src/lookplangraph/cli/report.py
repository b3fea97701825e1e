"""`lookplangraph report`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lookplangraph.cli.terminal import say
from lookplangraph.report import write_report


def report(
    folders: Annotated[
        list[Path], Argument(metavar="DIR...", help="Folders that bench or compare wrote.")
    ],
    out: Annotated[
        Path | None,
        Option("--out", "-o", metavar="FILE", help="By default, report.html in the first folder."),
    ] = None,
) -> None:
    """Write one HTML page with a benchmark's scores and a replay of each episode."""
    path = out or folders[0] / "report.html"
    untraced = write_report(folders, path)
    say("wrote", str(path), "green")
    if untraced:
        say(
            "note",
            f"no readable trace for {untraced:,} of the episodes, so only their actions are shown",
            "yellow",
        )
