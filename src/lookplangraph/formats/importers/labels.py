"""Label-space files, which name a mapper's numeric labels."""

import csv
from pathlib import Path
from typing import Any

from lookplangraph.errors import InputError
from lookplangraph.formats.documents import parse_document, read_text
from lookplangraph.scene.names import slug


def read_labels(path: Path) -> dict[int, str]:
    """Hydra's `label_names`, a mapping of numbers to names, a list of names, or a CSV table."""
    text = read_text(path)
    try:
        table = path.suffix.lower() in (".csv", ".tsv")
        labels = labels_from(_rows(text) if table else parse_document(text, str(path)))
    except (LookupError, TypeError, ValueError, AttributeError, csv.Error):
        labels = {}
    if not labels:
        raise InputError(
            f"{path}: not a label space. Give Hydra's label_names, lines like `5: chair`, "
            "or a CSV table with the columns id and name."
        )
    return labels


def labels_from(data: Any) -> dict[int, str]:
    if isinstance(data, dict):
        data = data.get("label_names") or list(data.items())
    if not isinstance(data, list):
        raise TypeError("a label space is not a list")
    labels = {}
    for index, entry in enumerate(data):
        if isinstance(entry, dict):
            entry = {slug(key): value for key, value in entry.items() if key}
            entry = entry.get("label", entry.get("id")), entry["name"]
        number, name = (index, entry) if isinstance(entry, str) else entry
        labels[int(number)] = slug(name)
    return labels


def _rows(text: str) -> list[dict[str, str]]:
    lines = [line for line in text.splitlines() if slug(line)]
    return list(csv.DictReader(lines, delimiter=max(",;\t", key=lines[0].count)))
