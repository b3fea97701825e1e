"""Loads a scene from a YAML or JSON file, and saves one."""

import json
from collections import defaultdict
from copy import deepcopy
from pathlib import Path
from typing import Any

import yaml

from lookplangraph.errors import InputError
from lookplangraph.formats.documents import read_document, write_text
from lookplangraph.formats.scenes.builder import SceneBuilder
from lookplangraph.formats.scenes.schema import SECTIONS, SceneFile
from lookplangraph.formats.scenes.site_file import SiteSource, domain_of, load_domain
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of, slug
from lookplangraph.scene.node import Kind, Node, State

_OPTIONAL_SECTIONS = ("doors", "people", "blocked", "site")
"""These are not written when they are empty."""


def load_scene(path: str | Path, site: SiteSource | None = None) -> Scene:
    """Read a scene from a YAML or JSON file, with the states, classes and skills of a `site`."""
    return scene_from_data(read_document(Path(path)), str(path), site)


def scene_from_data(data: Any, source: str = "scene", site: SiteSource | None = None) -> Scene:
    """Build a scene from the content of a scene file. `source` names it in errors."""
    if data is None:
        raise InputError(f"{source}: the scene is empty.")
    file = SceneFile.read(data, source)
    return SceneBuilder(file, domain_of(file.site, source, site), source).build()


def at_site(scene: Scene, site: SiteSource, source: str) -> Scene:
    """Add a site to a scene that was made without it, and the abilities that its classes give."""
    data = scene_to_data(scene)
    classes = load_domain(site).classes
    for entry in (*data["assets"], *data["objects"]):
        cls = scene[slug(entry["id"])].cls
        if classes.abilities(cls) != scene.domain.classes.abilities(cls):
            entry["can"] = sorted({*entry["can"], *classes.abilities(cls)})
    return scene_from_data(data, source, site)


def save_scene(scene: Scene, path: str | Path) -> None:
    """Write a scene as JSON if the name ends in `.json`, and otherwise as YAML."""
    write_text(Path(path), data_text(scene_to_data(scene), Path(path).suffix))


def scene_to_data(scene: Scene) -> dict[str, Any]:
    """Turn a scene into the content of a scene file.

    Furniture whose place is unknown is left out, and what it carried is then listed with no place.
    """
    return _SceneWriter(scene).data()


def data_text(data: dict[str, Any], suffix: str) -> str:
    """Write the content of a scene file as JSON or as YAML, according to the file's suffix."""
    if suffix.lower() == ".json":
        return json.dumps(data, indent=1, ensure_ascii=False) + "\n"
    return yaml.dump(
        data, None, _Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None
    )


class _Dumper(yaml.SafeDumper):
    """Writes the corners of an outline side by side, and not each on a line of its own."""

    def represent_sequence(self, tag: str, sequence: Any, flow_style: bool | None = None) -> Any:
        is_nested = all(isinstance(item, list) for item in sequence)
        return super().represent_sequence(tag, sequence, is_nested or flow_style)


class _SceneWriter:
    """Turns a scene's nodes into the entries of a file, with names as the user spelt them."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._left_out = {node.id for node in scene if node.kind is Kind.ASSET and not node.parent}
        self._blocked = sorted(scene.floor.blocked)
        self._connects: dict[str, list[str]] = defaultdict(list)
        for first, second in (*scene.floor.connections, *self._blocked):
            self._connects[first].append(scene[second].name)

    def data(self) -> dict[str, Any]:
        scene = self._scene
        data: dict[str, Any] = {"format": 1, "agent": {"at": self._name(scene.agent_at)}}
        if scene.holding:
            data["agent"]["holding"] = self._name(scene.holding)
        if user := self._name(scene.user or scene.user_at):
            data["user"] = {"at": user}
        for section in SECTIONS.values():
            data[section] = []
        for node in scene:
            if node.id not in self._left_out:
                data[SECTIONS[node.kind]].append(self._entry(node))
        data["blocked"] = [list(map(self._name, ends)) for ends in self._blocked]
        data["site"] = deepcopy(scene.domain.site)
        for section in _OPTIONAL_SECTIONS:
            if not data[section]:
                del data[section]
        return data

    def _entry(self, node: Node) -> dict[str, Any]:
        can = [ability for ability in self._scene.domain.abilities if ability in node.can]
        usual_states = {State.UNLOCKED} if node.kind is Kind.DOOR else set()
        states = sorted(state.value for state in node.states - usual_states)
        parent_key = node.relation or ("place" if node.kind is Kind.ASSET else "at")
        fields = {
            "id": node.name,
            "class": node.cls,
            str(parent_key): self._name(node.parent or node.at),
            "connects": self._connects.get(node.id),
            "between": node.between and list(map(self._name, node.between)),
            "can": can,
            "states": states or None,
            "attributes": _list_or_none(node.attributes),
            "seconds": node.seconds,
            "position": _list_or_none(node.position),
            "yaw": node.yaw,
            "approach": _list_or_none(node.approach),
            "size": _list_or_none(node.size),
            "outline": node.outline and list(map(list, node.outline)),
            "marker": node.marker,
            "source_id": node.source_id,
        }
        if node.cls == class_of(node.id):
            del fields["class"]
        if node.kind is Kind.PLACE:
            del fields["can"]
        return {key: value for key, value in fields.items() if value is not None}

    def _name(self, node_id: str | None) -> str | None:
        if node_id is None or node_id in self._left_out:
            return None
        return self._scene[node_id].name


def _list_or_none(values: tuple[Any, ...] | None) -> list[Any] | None:
    return list(values) if values else None
