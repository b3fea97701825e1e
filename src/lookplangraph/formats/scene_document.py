"""A scene file that is changed in place, so that its comments and its order stay as typed."""

import io
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import CommentMark
from ruamel.yaml.tokens import CommentToken

from lookplangraph.errors import InputError, suggestion
from lookplangraph.formats.documents import parse_document, read_text, without_comments, write_text
from lookplangraph.formats.fields import listed
from lookplangraph.formats.scene_file import SECTIONS, scene_from_data
from lookplangraph.formats.scene_site import SiteSource
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug

_LINKS = ("place", "ontop", "inside", "at", "holding", "connects", "between")
"""The keys whose values name other nodes."""


class SceneDocument:
    """The entries of a scene file, by id. Nothing is checked until `scene` or `save`."""

    def __init__(self, text: str, source: str, site: SiteSource | None = None) -> None:
        self.source, self._site = source, site
        self._yaml = YAML()
        self._yaml.preserve_quotes, self._yaml.width = True, 4096
        if "\n  - " in text:
            self._yaml.indent(mapping=2, sequence=4, offset=2)
        data = parse_document(text, source)
        scene_from_data(data, source, site)
        is_json = Path(source).suffix.lower() == ".json"
        if is_json and text != without_comments(text):
            raise InputError(f"{source}: saving would lose the comments of JSON. Use YAML.")
        try:
            self._data = self._yaml.load(json.dumps(data) if is_json else text.replace("\xa0", " "))
        except YAMLError as error:
            raise InputError(
                f"{source}: cannot be edited: {' '.join(str(error).split())}"
            ) from None

    @staticmethod
    def read(path: Path, site: SiteSource | None = None) -> "SceneDocument":
        return SceneDocument(read_text(path), str(path), site)

    def text(self, suffix: str = ".yaml") -> str:
        if suffix.lower() == ".json":
            return json.dumps(self._data, indent=1, ensure_ascii=False) + "\n"
        file = io.StringIO()
        self._yaml.dump(self._data, file)
        return file.getvalue()

    def scene(self) -> Scene:
        return scene_from_data(parse_document(self.text(), self.source), self.source, self._site)

    def save(self, path: Path) -> None:
        """Write the file whole, unless it is no longer a scene."""
        self.scene()
        write_text(path, self.text(path.suffix))

    def add(self, section: str, entry: dict[str, Any]) -> None:
        """Append an entry, such as one of the `objects`."""
        key = _key(self._data, section)
        if not isinstance(self._data.get(key), list) or not self._data[key]:
            self._data[key] = CommentedSeq(listed(self._data.get(key) or []))
        line = CommentedMap({name: _in_line(value) for name, value in entry.items()})
        line.fa.set_flow_style()
        self._data[key].append(line)

    def set(self, node_id: str, **values: Any) -> None:
        """Give a node's keys new values. None removes a key."""
        entries, index = self._find(node_id)
        if not isinstance(entries[index], dict):
            entries[index] = CommentedMap(id=entries[index])
            entries[index].fa.set_flow_style()
        for name, value in values.items():
            key = _key(entries[index], name)
            if value is None:
                entries[index].pop(key, None)
            else:
                entries[index][key] = _in_line(value)

    def remove(self, node_id: str) -> None:
        """Take out a node's entry. The comments on the lines after it stay."""
        entries, index = self._find(node_id)
        if after := _comments_after(entries, index):
            _keep_comments(entries, index, after)
        del entries[index]

    def redirect(self, old: str, new: str | None, only: Sequence[str] = _LINKS) -> None:
        """Whatever names one node, under any of some keys, names another or none."""
        for section in ("agent", "user"):
            key = _key(self._data, section)
            if "at" in only and isinstance(self._data.get(key), str):
                _rename(self._data, key, old, new)
        people = [self._data.get(_key(self._data, section)) for section in ("agent", "user")]
        for entry in (*people, *(entries[index] for entries, index in self._entries())):
            if isinstance(entry, dict):
                for link in only:
                    _rename(entry, _key(entry, link), old, new)
        user = _key(self._data, "user")
        if self._data.get(user) == {}:
            del self._data[user]
        blocked = self._data.get(_key(self._data, "blocked")) or []
        for index in reversed(range(len(blocked) if "connects" in only else 0)):
            ends = {"between": blocked[index]}
            _rename(ends, "between", old, new)
            blocked[index : index + 1] = (
                [ends["between"]] if len(listed(ends["between"])) == 2 else []
            )

    def _entries(self) -> Iterator[tuple[Any, int]]:
        for key in (_key(self._data, section) for section in SECTIONS.values()):
            if isinstance(self._data.get(key), str):
                self._data[key] = _in_line(listed(self._data[key]))
            entries = self._data.get(key) or []
            yield from (
                (entries, index) for index, entry in enumerate(entries) if entry is not None
            )

    def _find(self, node_id: str) -> tuple[Any, int]:
        ids = {}
        for entries, index in self._entries():
            entry = entries[index]
            name = entry[_key(entry, "id")] if isinstance(entry, dict) else entry
            ids[slug(str(name))] = entries, index
        if node_id not in ids:
            raise InputError(f"{self.source} has no {node_id}.{suggestion(node_id, ids)}")
        return ids[node_id]


def _key(mapping: Any, name: str) -> Any:
    """A key as the file spells it."""
    typed = (key for key in mapping if slug(str(key)).replace("_", "") == name.replace("_", ""))
    return next(typed, name)


def _rename(entry: Any, key: str, old: str, new: str | None) -> None:
    """In the one name, or the list of names, under a key."""
    names = listed(entry.get(key))
    if not isinstance(names, list) or old not in (slug(str(name)) for name in names):
        return
    renamed = (new if slug(str(name)) == old else name for name in names)
    kept = list(dict.fromkeys(name for name in renamed if name is not None))
    if not kept:
        del entry[key]
    else:
        entry[key] = _in_line(kept) if isinstance(entry[key], list) or kept[1:] else kept[0]


def _in_line(value: Any) -> Any:
    if not isinstance(value, list | tuple):
        return value
    items = CommentedSeq(map(_in_line, value))
    items.fa.set_flow_style()
    return items


def _comments_after(entries: Any, index: int) -> str:
    """ruamel.yaml hangs the lines that follow an entry on that entry, or on its last key."""
    entry, tokens = entries[index], [*entries.ca.items.get(index, [])]
    if isinstance(entry, CommentedMap):
        tokens += [*(entry.ca.comment or [])[:1], *entry.ca.items.get(list(entry)[-1], [])]
    texts = [token.value for token in tokens if hasattr(token, "value")]
    return "".join(dict.fromkeys(text.partition("\n")[2] for text in texts))


def _keep_comments(entries: Any, index: int, lines: str) -> None:
    if index + 1 < len(entries):
        entries.ca.items.setdefault(index + 1, [None, [], None, None])
        before = entries.ca.items[index + 1]
        before[1] = [CommentToken(lines, CommentMark(0)), *(before[1] or [])]
    else:
        entries.ca.end = [CommentToken(lines, CommentMark(0))]
        entries.ca.comment = entries.ca.comment or [None, None]
