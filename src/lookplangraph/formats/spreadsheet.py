"""Reads a table as a spreadsheet saves it: with any delimiter, and any title above its header."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lookplangraph.errors import InputError
from lookplangraph.formats.documents import read_text
from lookplangraph.knowledge.words import singular
from lookplangraph.scene.names import slug

DELIMITERS = ",;\t|"
LINES_ABOVE = 30
"""How many lines down the header is looked for."""
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")

Columns = Mapping[str, Sequence[str]]
"""For the name of each column, the headings that it may have, as slugs, the best first."""
Row = dict[str, str]
"""The cells by the name of their column, and the row's number under `row`."""


class _Header(NamedTuple):
    """A line that may be the header, in the table that one of the delimiters gives."""

    table: list[list[str]]
    line: int
    positions: dict[str, int]
    """The index of each column that the line names."""


def read_table(path: Path, columns: Columns) -> tuple[list[Row], list[str]]:
    """Read a table's rows, and list the headings that were not used.

    The first of the `columns` is required. The header is the line that names the most columns, and
    that also decides the delimiter: `csv.Sniffer` is misled by a title or by decimal commas.
    """
    if path.suffix.lower() in _WORKBOOKS:
        raise InputError(f"{path}: this is a workbook. Save its sheet as CSV.")
    required = next(iter(columns))
    try:
        lines = _possible_headers(read_text(path), columns)
        headers = [header for header in lines if required in header.positions]
    except csv.Error as error:
        raise InputError(f"{path}: not a CSV table: {error}.") from None
    if not headers:
        raise InputError(f"{path}: no column is headed {required}. Use: {', '.join(columns)}.")
    table, line, positions = max(headers, key=lambda header: len(header.positions))
    headings = table[line]

    rows = []
    for number, cells in enumerate(table[line + 1 :], start=line + 2):
        row = dict.fromkeys(columns, "")
        for name, index in positions.items():
            if index < len(cells):
                row[name] = " ".join(cells[index].split())
        if any(row.values()) and cells != headings:
            rows.append(row | {"row": str(number)})
    used = set(positions.values())
    unused = [cell for index, cell in enumerate(headings) if slug(cell) and index not in used]
    return rows, unused


def _possible_headers(text: str, columns: Columns) -> Iterator[_Header]:
    for delimiter in DELIMITERS:
        table = list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True))
        for line, cells in enumerate(table[:LINES_ABOVE]):
            yield _Header(table, line, _positions(cells, columns))


def _positions(cells: list[str], columns: Columns) -> dict[str, int]:
    """Where each column is, if these cells are the header. `Quantity (pcs)` is `quantity`."""
    headings = [singular(slug(cell.partition("(")[0])) for cell in cells]
    positions: dict[str, int] = {}
    for name, spellings in columns.items():
        for spelling in map(singular, spellings):
            if spelling in headings and headings.index(spelling) not in positions.values():
                positions[name] = headings.index(spelling)
                break
    return positions
