"""Label-space files, which name a mapper's numeric labels."""

from pathlib import Path
from typing import Any

from lookplangraph.errors import InputError
from lookplangraph.formats.documents import read_document
from lookplangraph.formats.spreadsheet import read_table
from lookplangraph.scene.names import slug


def read_labels(path: Path) -> dict[int, str]:
    """Hydra's `label_names`, a mapping of numbers to names, a list of names, or a CSV table."""
    is_table = path.suffix.lower() in (".csv", ".tsv")
    data = (
        read_table(path, {"name": ["name"], "id": ["id", "label"]})[0]
        if is_table
        else read_document(path)
    )
    try:
        labels = labels_from(data)
    except (LookupError, TypeError, ValueError, AttributeError):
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
        if slug(name):
            labels[int(str(number).removesuffix(".0"))] = slug(name)
    return labels
