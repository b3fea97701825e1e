"""Beliefs as rows of the store, so that a save writes only what has changed."""

import json
from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel

from lookplangraph.memory.file_format import MemoryFile

Key = tuple[str, str]
"""The part of a `MemoryFile` that a row belongs to, and its id there."""


def parts_of(content: MemoryFile) -> dict[Key, object]:
    """Each record of a memory under its own key."""
    parts: dict[Key, object] = {("things", thing.id): thing for thing in content.things}
    parts |= {("ways", " ".join(way.between)): way for way in content.ways}
    parts |= {("habits", cls): counts for cls, counts in content.habits.items()}
    if content.agent:
        parts["agent", ""] = content.agent
    return parts


def as_json(part: object) -> str:
    """One record as its row holds it."""
    if isinstance(part, BaseModel):
        return part.model_dump_json(by_alias=True, exclude_defaults=True)
    return json.dumps(part)


def rows_of(content: MemoryFile) -> dict[Key, str]:
    """All the rows of a memory."""
    return {key: as_json(part) for key, part in parts_of(content).items()}


def content_of(rows: Iterable[tuple[str, str, str]], source: str) -> MemoryFile:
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
