"""What `bench` and `compare` share: showing how far a run is, and ending it on Ctrl-C."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from lookplangraph.bench.records import ScoredEpisode, ScoredLook
from lookplangraph.cli.terminal import INTERRUPTED, say

SERVER_WORKERS = 4
"""A server answers several at once. A local model takes turns, and would reread each prompt."""
SECONDS_BETWEEN_LINES = 10


Records = Sequence[ScoredEpisode | ScoredLook]


@contextmanager
def progress(total: int) -> Iterator[Callable[[Records], None]]:
    """Give a function that shows how far a run is: as a bar, or in a log as a line now and then.

    Meanwhile standard output is kept for the results, and Ctrl-C ends the program at once.
    """
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    last_line = float("-inf")
    has_begun = False
    crashed: set[str] = set()
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    row = bar.add_task("starting", total=total)

    def show(records: Records) -> None:
        nonlocal last_line, has_begun
        if records and not has_begun:
            say("kept", f"{len(records):,} of {total:,} from an earlier run", "yellow", stderr=True)
        has_begun = True
        _show_new_crashes(records, crashed)
        status = f"{sum(bool(record.success) for record in records):,} succeeded"
        if crashed:
            status += f", {len(crashed):,} crashed"
        bar.update(row, completed=len(records), description=status)
        is_due = time.monotonic() - last_line > SECONDS_BETWEEN_LINES or len(records) == total
        if is_due and not console.is_terminal:
            last_line = time.monotonic()
            print(f"{len(records):,}/{total:,} episodes, {status}", file=sys.stderr)

    try:
        with redirect_stdout(sys.stderr), bar:
            yield show
    except KeyboardInterrupt:
        say("stopped", "What has ended is saved. The same command resumes.", "yellow", stderr=True)
        os._exit(INTERRUPTED)  # a normal exit would wait for the model calls under way


def _show_new_crashes(records: Records, shown: set[str]) -> None:
    """Show each crash once: the first with its whole traceback, and the others in one line."""
    for record in records:
        if isinstance(record, ScoredEpisode) and record.traceback and record.id not in shown:
            crash = record.traceback.strip()
            text = crash.splitlines()[-1] if shown else crash
            say("crashed", f"{record.id}: {text}", "bold red", stderr=True)
            shown.add(record.id)
