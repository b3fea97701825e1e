"""Shows a benchmark's summary in the terminal."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from lookplangraph.bench.summary import Summary
from lookplangraph.bench.wording import measures, score_table, table_notes
from lookplangraph.cli.terminal import plain


def show_summary(summary: Summary) -> None:
    console = Console(markup=False, highlight=False)
    heading, *rows = score_table(summary)
    table = Table(*heading, box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    console.print(table)
    details = (f"{name:<28}{value}" for name, value in measures(summary.overall).items())
    for line in (*table_notes(summary), "", *details):
        console.print(plain(line), soft_wrap=True)
