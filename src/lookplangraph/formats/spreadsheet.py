"""Reads a table as a spreadsheet saves it: any delimiter, and whatever stands above the header."""

import csv
import io
from collections.abc import Mapping, Sequence
from pathlib import Path

from lookplangraph.errors import InputError
from lookplangraph.formats.documents import read_text
from lookplangraph.knowledge.words import singular
from lookplangraph.scene.names import slug

DELIMITERS = ",;\t|"
LINES_ABOVE = 30
"""How far down the header is looked for."""
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")

Row = dict[str, str]
"""The cells by the name of their column, and the row's number under `row`."""


def read_table(path: Path, columns: Mapping[str, Sequence[str]]) -> tuple[list[Row], list[str]]:
    """The rows, and the headings that were not used.

    `columns` gives each column's headings, as slugs, the best first. The first column is needed.
    """
    if path.suffix.lower() in _WORKBOOKS:
        raise InputError(f"{path}: this is a workbook. Save its sheet as CSV.")
    text, needed = read_text(path), next(iter(columns))
    try:
        tables = [
            list(csv.reader(io.StringIO(text), delimiter=d, skipinitialspace=True))
            for d in DELIMITERS
        ]
    except csv.Error as error:
        raise InputError(f"{path}: not a CSV table: {error}.") from None
    headers = [
        (_positions(cells, columns), table, line)
        for table in tables
        for line, cells in enumerate(table[:LINES_ABOVE])
    ]
    headers = [header for header in headers if needed in header[0]]
    if not headers:
        raise InputError(f"{path}: no column is headed {needed}. Use: {', '.join(columns)}.")
    positions, table, line = max(headers, key=lambda header: len(header[0]))
    rows = []
    for number, cells in enumerate(table[line + 1 :], start=line + 2):
        padded = [*cells, *[""] * len(table[line])]
        row = dict.fromkeys(columns, "") | {
            n: " ".join(padded[at].split()) for n, at in positions.items()
        }
        if any(row.values()) and cells != table[line]:
            rows.append(row | {"row": str(number)})
    unused = [
        cell for at, cell in enumerate(table[line]) if slug(cell) and at not in positions.values()
    ]
    return rows, unused


def _positions(cells: list[str], columns: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """Where each column is, if these cells are the header. `Quantity (pcs)` is `quantity`."""
    headings = [singular(slug(cell.partition("(")[0])) for cell in cells]
    positions: dict[str, int] = {}
    for name, spellings in columns.items():
        found = (headings.index(each) for each in map(singular, spellings) if each in headings)
        if (at := next((at for at in found if at not in positions.values()), None)) is not None:
            positions[name] = at
    return positions
