"""Reads YAML and JSON as people save them, within limits, and writes files whole."""

import json
import os
import re
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml
from bs4 import UnicodeDammit

from lookplangraph.errors import InputError, suggestion

MAX_BYTES = 64 * 2**20
MAX_NESTING = 64
MAX_ALIASED_VALUES = 1_000_000

_TOO_DEEP = f"brackets or indents are nested more than {MAX_NESTING} deep"
_ADVICE = {"\t": "Indent with spaces, not tabs.", "```": "Remove the Markdown fence."}
_NULLS = {"", "~", "null", "Null", "NULL"}
_STRING_OR_COMMENT = re.compile(r"""("(?:\\.|[^"\\\n])*+"?)|(?<!:)//.*|/\*(?s:.*?)(?:\*/|\Z)""")
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')


def read_text(path: Path, max_bytes: int = MAX_BYTES) -> str:
    """A file's text, in UTF-8, UTF-16 or Windows' Western encoding, with plain line ends."""
    try:
        with path.open("rb") as file:
            raw = file.read(max_bytes + 1)
    except FileNotFoundError:
        hint = suggestion(path.name, (other.name for other in path.parent.glob("*")))
        raise InputError(f"{path}: there is no such file.{hint}") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    if len(raw) > max_bytes:
        raise InputError(f"{path}: larger than the limit of {max_bytes // 2**20} MB.")
    text = UnicodeDammit(raw, user_encodings=["utf-8", "cp1252"]).unicode_markup if raw else ""
    if text is None or "\0" in text:
        raise InputError(f"{path}: not a text file. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_text(path: Path, text: str) -> None:
    """Replace a file in one step, so that a kill leaves either the old text or the new."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as folder:
            draft = Path(folder, path.name)
            with draft.open("w", encoding="utf-8") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}.") from None


def read_document(path: Path) -> Any:
    return parse_document(read_text(path), str(path))


def parse_document(text: str, source: str) -> Any:
    """JSON or YAML as plain data. YAML scalars stay text, so `on`, `no` and `007` are names."""
    try:
        return _parse(text)
    except RecursionError:
        raise InputError(f"{source}: {_TOO_DEEP}.") from None
    except yaml.MarkedYAMLError as error:
        mark, lines = error.problem_mark, text.split("\n")
        where = f", line {mark.line + 1}" if mark and len(lines) > 1 else ""
        line = "".join(lines[mark.line : mark.line + 1]) if mark else ""
        hint = next((f" {advice}" for sign, advice in _ADVICE.items() if sign in line), "")
        raise InputError(f"{source}{where}: not YAML or JSON: {error.problem}.{hint}") from None
    except (ValueError, yaml.YAMLError) as error:
        raise InputError(f"{source}: {str(error).splitlines()[0]}.") from None


def _parse(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_mapping)
    except json.JSONDecodeError:
        bare = without_comments(text)
        is_commented_json = bare != text and _JSON_START.match(bare)
        return _parse(bare) if is_commented_json else _parse_yaml(text.replace("\xa0", " "))


def without_comments(text: str) -> str:
    """Editors allow `//` and `/* */` in JSON. Their line ends stay, so that lines keep numbers."""
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)


def _mapping(pairs: list[tuple[Any, Any]]) -> dict[str, Any]:
    """A dictionary that loses no value to a repeated key, with YAML's `<<` merged in."""
    own: dict[str, Any] = {}
    for key, value in pairs:
        if not isinstance(key, str):
            raise ValueError("a key is empty or is not text")
        if key in own:
            owner = f" in {own['id']}" if isinstance(own.get("id"), str) else ""
            raise ValueError(f"the key {key} is given twice{owner}")
        own[key] = value
    merged = own.pop("<<", ())
    for base in merged if isinstance(merged, list | tuple) else [merged]:
        if not isinstance(base, dict):
            raise ValueError("<< must be followed by a mapping")
        own = base | own
    return own


@dataclass
class _Collection:
    anchor: str | None = None
    items: list[Any] = field(default_factory=list)
    size: int = 1


def _parse_yaml(text: str) -> Any:
    """Builds data from parser events, so that limits are met before the memory is spent."""
    stack = [_Collection()]
    anchors: dict[str | None, tuple[Any, int]] = {}
    aliased = 0
    value: Any
    for event in yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
        anchor = None
        if isinstance(event, yaml.CollectionStartEvent):
            stack.append(_Collection(event.anchor))
            if len(stack) > MAX_NESTING + 1:
                raise ValueError(_TOO_DEEP)
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            closed = stack.pop()
            value, size, anchor = closed.items, closed.size, closed.anchor
            if isinstance(event, yaml.MappingEndEvent):
                value = _mapping(list(zip(value[::2], value[1::2], strict=True)))
        elif isinstance(event, yaml.ScalarEvent):
            if "(" in (event.tag or ""):
                raise ValueError(f"YAML takes {event.tag} for a tag. Write `not` as a word")
            value = None if not event.style and event.value in _NULLS else event.value
            size, anchor = 1, event.anchor
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise ValueError(f"the alias *{event.anchor} has no finished anchor before it")
            value, size = anchors[event.anchor]
            aliased += size
            if aliased > MAX_ALIASED_VALUES:
                raise ValueError(f"aliases expand to more than {MAX_ALIASED_VALUES:,} values")
        else:
            continue
        if anchor:
            anchors[anchor] = value, size
        stack[-1].items.append(value)
        stack[-1].size += size
    documents = [document for document in stack[0].items if document is not None]
    if len(documents) > 1:
        raise ValueError("the file holds several YAML documents; keep one")
    return documents[0] if documents else None
