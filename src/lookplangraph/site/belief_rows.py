"""Converts between a memory and the store's rows, one for each record, so saves can be small."""

import json
from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel

from lookplangraph.memory.file_format import MemoryFile

Key = tuple[str, str]
"""A row's kind, which is the field of `MemoryFile` that it belongs to, and its id there."""


def records_by_key(content: MemoryFile) -> dict[Key, object]:
    """Split a memory into its records, each under the key of its row."""
    records: dict[Key, object] = {}
    for thing in content.things:
        records["things", thing.id] = thing
    for way in content.ways:
        records["ways", " ".join(way.between)] = way
    for cls, counts in content.habits.items():
        records["habits", cls] = counts
    if content.agent:
        records["agent", ""] = content.agent
    return records


def as_json(record: object) -> str:
    """The text that a row holds for one record."""
    if isinstance(record, BaseModel):
        return record.model_dump_json(by_alias=True, exclude_defaults=True)
    return json.dumps(record)


def rows_of(content: MemoryFile) -> list[tuple[str, str, str]]:
    """Every row of a memory, as its kind, its id and its data."""
    return [(*key, as_json(record)) for key, record in records_by_key(content).items()]


def memory_from_rows(rows: Iterable[tuple[str, str, str]], source: str) -> MemoryFile:
    """The memory that some rows make up. `source` names them in an error."""
    data: dict[str, Any] = {"format": 1, "things": [], "ways": [], "habits": {}}
    for kind, key, text in rows:
        if kind == "agent":
            data[kind] = json.loads(text)
        elif kind == "habits":
            data[kind][key] = json.loads(text)
        else:
            data[kind].append(json.loads(text))
    return MemoryFile.read(data, source)
