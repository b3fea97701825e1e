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


@contextmanager
def resumable() -> Iterator[None]:
    """Keeps standard output for the results, and leaves at once on Ctrl-C."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except KeyboardInterrupt:
        say("stopped", "What has ended is saved. The same command resumes.", "yellow", stderr=True)
        os._exit(INTERRUPTED)  # a normal exit would wait for the model calls under way


@contextmanager
def progress(total: int) -> Iterator[Callable[[Sequence[ScoredEpisode | ScoredLook]], None]]:
    """A bar on a terminal; in a log, a line now and then. A crash is shown at once."""
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    last_line = float("-inf")
    announced: set[str] = set()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        row = bar.add_task("starting", total=total)

        def show(episodes: Sequence[ScoredEpisode | ScoredLook]) -> None:
            nonlocal last_line
            for episode in episodes:
                crash = episode.traceback if isinstance(episode, ScoredEpisode) else None
                if crash and episode.id not in announced:
                    # The first has its whole traceback, and the others their last line.
                    shown = crash.strip().splitlines()[-1] if announced else crash.strip()
                    say("crashed", f"{episode.id}: {shown}", "bold red", stderr=True)
                    announced.add(episode.id)
            status = f"{sum(bool(episode.success) for episode in episodes):,} succeeded"
            status += f", {len(announced):,} crashed" if announced else ""
            bar.update(row, completed=len(episodes), description=status)
            due = time.monotonic() - last_line > SECONDS_BETWEEN_LINES or len(episodes) == total
            if due and not console.is_terminal:
                last_line = time.monotonic()
                print(f"{len(episodes):,}/{total:,} episodes, {status}", file=sys.stderr)

        yield show
