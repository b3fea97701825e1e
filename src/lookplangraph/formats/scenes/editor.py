"""Changes a scene file in place, so that its comments and its order stay as they were typed."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

import yaml

from lookplangraph.errors import InputError, suggestion
from lookplangraph.formats.documents import parse_document, read_text, without_comments, write_text
from lookplangraph.formats.fields import as_list, bare_key
from lookplangraph.formats.scenes.scene_file import (
    data_text,
    save_scene,
    scene_from_data,
    scene_to_data,
)
from lookplangraph.formats.scenes.schema import SECTIONS
from lookplangraph.formats.scenes.site_file import SiteSource
from lookplangraph.formats.scenes.yaml_patch import GONE, patched, without_gone
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import ABILITY_FOR, Kind, Node, Relation

_LINKS = ("place", "ontop", "inside", "at", "holding", "connects", "between")
"""The keys whose values name other nodes."""


class SceneDocument:
    """A scene file that is open for editing. Changes are checked only by `scene` and `text`."""

    def __init__(self, text: str, source: str, site: SiteSource | None = None) -> None:
        """`source` is the file's name. Its suffix tells JSON from YAML."""
        self.source = source
        self._site = site
        self._text = text.replace("\xa0", " ")
        self._typed = parse_document(text, source)
        scene_from_data(self._typed, source, site)  # Only to check it.
        if _is_json(source) and text != without_comments(text):
            raise InputError(f"{source}: saving would lose the comments of JSON. Use YAML.")
        self._data = deepcopy(self._typed)
        self._index = {
            _id_of(entries[index]): (entries, index) for entries, index in self._entries()
        }
        """For each node's id, the list that holds its entry and its position there."""

    @staticmethod
    def read(path: Path, site: SiteSource | None = None) -> "SceneDocument":
        """Open a file for editing."""
        return SceneDocument(read_text(path), str(path), site)

    def scene(self) -> Scene:
        """Build the scene that the file describes, with the changes so far."""
        return scene_from_data(without_gone(self._data), self.source, self._site)

    def text(self) -> str:
        """The file's text with the changes. It is read back, to be sure that it says the same."""
        meant = scene_to_data(self.scene())
        if _is_json(self.source):
            return data_text(without_gone(self._data), ".json")
        try:
            text = patched(self._text, self._typed, self._data)
            read_back = scene_from_data(parse_document(text, self.source), self.source, self._site)
        except (InputError, yaml.YAMLError, ValueError):
            read_back = None
        if read_back is None or scene_to_data(read_back) != meant:
            raise InputError(
                f"{self.source}: that cannot be changed in place, as when YAML aliases share a "
                "value. Change it in a text editor."
            )
        return text

    def save(self, path: Path) -> None:
        """Write the file whole, as YAML or JSON by its suffix, unless it is no longer a scene."""
        if _is_json(str(path)) == _is_json(self.source):
            write_text(path, self.text())
        else:
            save_scene(self.scene(), path)

    def add(self, section: str, entry: dict[str, Any]) -> None:
        """Append an entry to a section, such as `objects`."""
        key = _key(self._data, section)
        if not isinstance(self._data.get(key), list):
            self._data[key] = []
        self._index[_id_of(entry)] = self._data[key], len(self._data[key])
        self._data[key].append(entry)

    def get(self, node_id: str, name: str) -> Any:
        """What a node's entry has under a key, as it was typed."""
        entries, index = self._find(node_id)
        entry = entries[index]
        return entry.get(_key(entry, name)) if isinstance(entry, dict) else None

    def set(self, node_id: str, **values: Any) -> None:
        """Give a node's keys new values. None removes a key."""
        entries, index = self._find(node_id)
        if not isinstance(entries[index], dict):
            entries[index] = {"id": entries[index]}
        for name, value in values.items():
            key = _key(entries[index], name)
            if value is None:
                entries[index].pop(key, None)
            else:
                entries[index][key] = value
        self._index[_id_of(entries[index])] = self._index.pop(node_id)

    def let_carry(self, carrier: Node, relation: Relation) -> None:
        """Give a node the ability to have things on it, or in it, if it lacks that."""
        needed = ABILITY_FOR[relation]
        if needed not in carrier.can and carrier.kind in (Kind.ASSET, Kind.OBJECT):
            can = as_list(self.get(carrier.id, "can")) or carrier.can  # It may have gained others.
            self.set(carrier.id, can=sorted(map(str, {*can, needed})))

    def remove(self, node_id: str) -> None:
        """Take out a node's entry. Use `redirect` for the entries that name it."""
        entries, index = self._find(node_id)
        entries[index] = GONE
        del self._index[node_id]

    def redirect(self, old: str, new: str | None, only: Sequence[str] = _LINKS) -> None:
        """Replace each mention of the node `old` by `new`, or remove it if `new` is None.

        `only` lists the keys in which to do so.
        """
        data = self._data
        agent, user = _key(data, "agent"), _key(data, "user")
        entries = [data[agent], data.get(user)]
        entries += [section[index] for section, index in self._entries()]
        for entry in entries:
            if isinstance(entry, dict):
                for link in only:
                    _rename(entry, _key(entry, link), old, new)
        if "at" in only:  # The agent and the user may be given as a bare name.
            _rename(data, agent, old, new)
            _rename(data, user, old, new)
        if data.get(user) == {}:
            del data[user]
        if "connects" in only:
            self._redirect_blocked_ways(old, new)

    def _redirect_blocked_ways(self, old: str, new: str | None) -> None:
        """A way that is left with only one end is removed."""
        blocked = self._data.get(_key(self._data, "blocked")) or []
        for index, ends in enumerate(blocked):
            if ends is not GONE:
                way = {"ends": ends}
                _rename(way, "ends", old, new)
                blocked[index] = way["ends"] if len(as_list(way["ends"])) == 2 else GONE

    def _entries(self) -> Iterator[tuple[list[Any], int]]:
        """Yield each node's entry, as its section's list and its position there."""
        for section in SECTIONS.values():
            key = _key(self._data, section)
            if isinstance(self._data.get(key), str):
                self._data[key] = as_list(self._data[key])
            entries = self._data.get(key) or []
            for index, entry in enumerate(entries):
                if entry not in (None, GONE):
                    yield entries, index

    def _find(self, node_id: str) -> tuple[list[Any], int]:
        if node_id not in self._index:
            raise InputError(f"{self.source} has no {node_id}.{suggestion(node_id, self._index)}")
        return self._index[node_id]


def _is_json(name: str) -> bool:
    return name.lower().endswith(".json")


def _id_of(entry: Any) -> str:
    return slug(str(entry[_key(entry, "id")] if isinstance(entry, dict) else entry))


def _key(mapping: dict[str, Any], name: str) -> str:
    """A key as the file spells it."""
    if name not in mapping:
        for key in mapping:
            if bare_key(key) == bare_key(name):
                return key
    return name


def _rename(entry: dict[str, Any], key: str, old: str, new: str | None) -> None:
    """Replace or remove a node in the one name, or the list of names, under a key."""
    names = as_list(entry.get(key))
    if not isinstance(names, list) or old not in [slug(str(name)) for name in names]:
        return
    kept = []
    for name in names:
        renamed = new if slug(str(name)) == old else name
        if renamed is not None and renamed not in kept:
            kept.append(renamed)
    if not kept:
        del entry[key]
    elif len(kept) == 1 and not isinstance(entry[key], list):
        entry[key] = kept[0]
    else:
        entry[key] = kept
