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

from lookplangraph.errors import InputError, file_errors, suggestion

MAX_BYTES = 64 * 2**20
MAX_NESTING = 64
MAX_ALIASED_VALUES = 1_000_000
"""A few lines of YAML aliases could otherwise expand to fill all memory."""
YAML_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
"""PyYAML's fast parser, where it was built with one."""

_TOO_DEEP = f"brackets or indents are nested more than {MAX_NESTING} deep"
_ADVICE = {"\t": "Indent with spaces, not tabs.", "```": "Remove the Markdown fence."}
_NULLS = {"", "~", "null", "Null", "NULL"}
_STRING_OR_COMMENT = re.compile(r"""("(?:\\.|[^"\\\n])*+"?)|(?<!:)//.*|/\*(?s:.*?)(?:\*/|\Z)""")
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')


def read_text(path: Path, max_bytes: int = MAX_BYTES) -> str:
    """Read a file in UTF-8, UTF-16 or Windows-1252, and give it plain line ends."""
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
    if not raw:  # The library would log a warning.
        return ""
    text = UnicodeDammit(raw, user_encodings=["utf-8", "cp1252"]).unicode_markup
    if text is None or "\0" in text:
        raise InputError(f"{path}: not a text file. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_text(path: Path, text: str) -> None:
    """Replace a file in one step, so that a kill leaves either the old text or the new."""
    with file_errors(path, "written"):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as folder:
            draft = Path(folder, path.name)
            with draft.open("w", encoding="utf-8") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)


def read_document(path: Path) -> Any:
    """Read a YAML or JSON file as plain data, as `parse_document` does."""
    return parse_document(read_text(path), str(path))


def parse_document(text: str, source: str) -> Any:
    """Parse JSON or YAML into dictionaries and lists. `source` names the text in errors.

    YAML's scalars stay text, so that `on`, `no` and `007` can be names.
    """
    try:
        return _parse(text)
    except RecursionError:
        raise InputError(f"{source}: {_TOO_DEEP}.") from None
    except yaml.MarkedYAMLError as error:
        raise InputError(_syntax_error_message(error, text, source)) from None
    except (ValueError, yaml.YAMLError) as error:
        raise InputError(f"{source}: {str(error).splitlines()[0]}.") from None


def _syntax_error_message(error: yaml.MarkedYAMLError, text: str, source: str) -> str:
    lines = text.split("\n")
    mark = error.problem_mark
    hint = ""
    if mark and len(lines) > 1:
        source += f", line {mark.line + 1}"
    if mark and mark.line < len(lines):
        hint = next((advice for sign, advice in _ADVICE.items() if sign in lines[mark.line]), "")
    return f"{source}: not YAML or JSON: {error.problem}. {hint}".rstrip(" ")


def _parse(text: str) -> Any:
    """JSON is tried first. It is read many times faster, and may have tabs, which YAML forbids."""
    try:
        return json.loads(text, object_pairs_hook=_as_dictionary)
    except json.JSONDecodeError:
        uncommented = without_comments(text)
        if uncommented != text and _JSON_START.match(uncommented):
            return _parse(uncommented)
        # Text that is copied from a web page is often indented with no-break spaces.
        return _YamlReader().read(text.replace("\xa0", " "))


def without_comments(text: str) -> str:
    """Remove the `//` and `/* */` comments of JSON. Lines keep their numbers."""
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)


def _as_dictionary(pairs: list[tuple[Any, Any]]) -> dict[str, Any]:
    """Refuse a repeated key, which would silently lose a value, and merge in YAML's `<<`."""
    own: dict[str, Any] = {}
    for key, value in pairs:
        if not isinstance(key, str):
            raise ValueError("a key is empty or is not text")
        if key in own:
            owner = f" in {own['id']}" if isinstance(own.get("id"), str) else ""
            raise ValueError(f"the key {key} is given twice{owner}")
        own[key] = value
    merged = own.pop("<<", ())
    bases = merged if isinstance(merged, list | tuple) else [merged]
    for base in bases:
        if not isinstance(base, dict):
            raise ValueError("<< must be followed by a mapping")
        own = base | own
    return own


@dataclass
class _OpenCollection:
    """A list or a mapping whose end has not been read yet. A mapping's keys are among its items."""

    anchor: str | None = None
    items: list[Any] = field(default_factory=list)
    size: int = 1
    """The number of values in it, at any depth and with aliases expanded."""


class _YamlReader:
    """Builds data from the YAML parser's events, so that limits are met before memory is spent."""

    def __init__(self) -> None:
        self._stack = [_OpenCollection()]
        self._anchors: dict[str | None, tuple[Any, int]] = {}
        self._aliased_values = 0

    def read(self, text: str) -> Any:
        for event in yaml.parse(text, Loader=YAML_LOADER):
            if isinstance(event, yaml.ScalarEvent):
                self._add_scalar(event)
            elif isinstance(event, yaml.CollectionStartEvent):
                self._open(event.anchor)
            elif isinstance(event, yaml.CollectionEndEvent):
                self._close(is_mapping=isinstance(event, yaml.MappingEndEvent))
            elif isinstance(event, yaml.AliasEvent):
                self._add_alias(event.anchor)
        documents = [document for document in self._stack[0].items if document is not None]
        if len(documents) > 1:
            raise ValueError("the file holds several YAML documents; keep one")
        return documents[0] if documents else None

    def _add_scalar(self, event: yaml.ScalarEvent) -> None:
        if event.tag and "(" in event.tag:  # Such as `!open(door)`, written for a negation.
            raise ValueError(f"YAML takes {event.tag} for a tag. Write `not` as a word")
        is_null = not event.style and event.value in _NULLS
        self._add(None if is_null else event.value, 1, event.anchor)

    def _open(self, anchor: str | None) -> None:
        self._stack.append(_OpenCollection(anchor))
        if len(self._stack) > MAX_NESTING + 1:
            raise ValueError(_TOO_DEEP)

    def _close(self, *, is_mapping: bool) -> None:
        closed = self._stack.pop()
        value: Any = closed.items
        if is_mapping:
            value = _as_dictionary(list(zip(value[::2], value[1::2], strict=True)))
        self._add(value, closed.size, closed.anchor)

    def _add_alias(self, anchor: str | None) -> None:
        if anchor not in self._anchors:
            raise ValueError(f"the alias *{anchor} has no finished anchor before it")
        value, size = self._anchors[anchor]
        self._aliased_values += size
        if self._aliased_values > MAX_ALIASED_VALUES:
            raise ValueError(f"aliases expand to more than {MAX_ALIASED_VALUES:,} values")
        self._add(value, size, None)

    def _add(self, value: Any, size: int, anchor: str | None) -> None:
        if anchor:
            self._anchors[anchor] = value, size
        parent = self._stack[-1]
        parent.items.append(value)
        parent.size += size
