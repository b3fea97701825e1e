"""The `versus` command, which compares two stored runs task by task."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument

from lookplangraph.bench.reporting.paired import Comparison, compare_runs, gap_table
from lookplangraph.cli import options
from lookplangraph.cli.terminal import plain, show_table

MAX_LISTED = 20
"""Task ids on one line. The JSON form has them all."""


def versus(
    first: Annotated[Path, Argument(metavar="A", help="A run's folder.")],
    second: Annotated[Path, Argument(metavar="B", help="Another run's folder.")],
    as_json: options.AsJson = False,
) -> None:
    """Compare two runs on the tasks that they share."""
    comparison = compare_runs(first, second)
    if as_json:
        print(comparison.model_dump_json())
        return
    print(plain(f"A is {first}, and B is {second}."))
    for name, (a, b) in comparison.settings.items():
        print(plain(f"{name}: {json.dumps(a)} in A, {json.dumps(b)} in B"))
    show_table(gap_table(comparison))
    for line in _notes(comparison):
        print(plain(line))


def _notes(comparison: Comparison) -> Iterator[str]:
    yield "Brackets are paired 95% intervals. One that spans 0 may be chance."
    if any(comparison.unshared):
        first, second = comparison.unshared
        yield f"Tasks left out, as the other run lacks them: {first:,} of A's, {second:,} of B's."
    if altered := comparison.altered:
        yield f"Tasks whose map, world, tags or reference plan differ {_listed(altered)}"
    for name, gap in comparison.verdicts.items():
        for run, tasks in ("A", gap.only_first), ("B", gap.only_second):
            if tasks:
                yield f"{name.replace('_', ' ')} in {run} alone {_listed(tasks)}"


def _listed(tasks: list[str]) -> str:
    more = " and more: see --json" if len(tasks) > MAX_LISTED else ""
    return f"({len(tasks):,}): {', '.join(tasks[:MAX_LISTED])}{more}"
