"""Turns a scene file into a checked scene, and back."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from lookplangraph.errors import InputError, suggestion
from lookplangraph.formats.documents import read_document, write_text
from lookplangraph.formats.scene_schema import (
    AssetEntry,
    NodeEntry,
    ObjectEntry,
    SceneFile,
    ThingEntry,
)
from lookplangraph.scene.classes import abilities
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of, slug
from lookplangraph.scene.node import (
    ABILITY_FOR,
    RESTING_STATE,
    Ability,
    Kind,
    Node,
    Relation,
    with_resting_states,
)

MAX_DEPTH = 50
"""How many objects may be stacked or nested in one another."""


def load_scene(path: str | Path) -> Scene:
    """Read a scene from a YAML or JSON file."""
    return scene_from_data(read_document(Path(path)), str(path))


def scene_from_data(data: Any, source: str = "scene") -> Scene:
    """Build a scene from the content of a scene file. `source` names it in errors."""
    if data is None:
        raise InputError(f"{source}: the scene is empty.")
    return _Builder(SceneFile.read(data, source), source).build()


def save_scene(scene: Scene, path: str | Path) -> None:
    """Write a scene as JSON if the name ends in `.json`, and otherwise as YAML."""
    data, path = scene_to_data(scene), Path(path)
    if path.suffix.lower() == ".json":
        text = json.dumps(data, indent=1, ensure_ascii=False) + "\n"
    else:
        text = yaml.safe_dump(data, sort_keys=False, allow_unicode=True, default_flow_style=None)
    write_text(path, text)


def scene_to_data(scene: Scene) -> dict[str, Any]:
    connects = defaultdict(list)
    for first, second in scene.floor.connections:
        connects[first].append(scene[second].name)

    def entry(node: Node) -> dict[str, Any]:
        fields = {
            "id": node.name,
            "class": None if node.cls == class_of(node.id) else node.cls,
            str(node.relation or "place"): node.parent and scene[node.parent].name,
            "connects": connects.get(node.id),
            "can": None if node.kind is Kind.PLACE else [a.value for a in Ability if a in node.can],
            "states": sorted(state.value for state in node.states) or None,
            "attributes": list(node.attributes) or None,
            "position": node.position and list(node.position),
            "yaw": node.yaw,
            "source_id": node.source_id,
        }
        return {key: value for key, value in fields.items() if value is not None}

    data: dict[str, Any] = {"format": 1, "agent": {"at": scene[scene.agent_at].name}}
    if scene.holding:
        data["agent"]["holding"] = scene[scene.holding].name
    if scene.user_at:
        data["user"] = {"at": scene[scene.user_at].name}
    return data | {f"{kind}s": [entry(n) for n in scene if n.kind is kind] for kind in Kind}


class _Builder:
    """Resolves a file's names, and checks what its shape alone cannot show."""

    def __init__(self, file: SceneFile, source: str) -> None:
        self.file, self.source = file, source
        self.entries: dict[str, tuple[Kind, NodeEntry]] = {}
        sections: list[Sequence[NodeEntry]] = [file.places, file.assets, file.objects]
        for kind, entries in zip(Kind, sections, strict=True):
            for entry in entries:
                if twin := self.entries.get(node_id := slug(entry.id)):
                    raise self.error(entry.id, f"the {twin[0]} {twin[1].id} has this id already.")
                self.entries[node_id] = kind, entry

    def error(self, where: str, cause: str) -> InputError:
        return InputError(f"{self.source}: {where}: {cause}")

    def build(self) -> Scene:
        agent, user = self.file.agent, self.file.user
        nodes = {node_id: self.node(node_id, *entry) for node_id, entry in self.entries.items()}
        self.check_nesting(nodes)
        self.infer_carrying(nodes)
        holding = agent.holding and self.resolve("agent", "holding", agent.holding, Kind.OBJECT)
        if holding and (parent := nodes[holding].parent):
            raise self.error(nodes[holding].name, f"it is held, so it cannot also be at {parent}.")
        scene = Scene(
            nodes.values(),
            self.resolve("agent", "at", agent.at, Kind.PLACE, Kind.ASSET),
            connections=[
                (slug(place.id), self.resolve(place.id, "connects", other, Kind.PLACE))
                for place in self.file.places
                for other in place.connects
            ],
            holding=holding,
            user_at=self.resolve("user", "at", user.at, Kind.PLACE, Kind.ASSET) if user else None,
        )
        self.check_reachable(scene)
        return scene

    def resolve(self, where: str, key: str, name: str, *kinds: Kind) -> str:
        found = self.entries.get(node_id := slug(name))
        if found and found[0] in kinds:
            return node_id
        wanted = " or ".join(kinds)
        if found:
            raise self.error(
                where, f"{key}: {name} is listed under {found[0]}s; name some {wanted}."
            )
        known = (entry.id for kind, entry in self.entries.values() if kind in kinds)
        raise self.error(where, f"{key}: there is no {wanted} {name}.{suggestion(node_id, known)}")

    def node(self, node_id: str, kind: Kind, entry: NodeEntry) -> Node:
        cls = slug(entry.cls) if entry.cls else class_of(node_id)
        parent, relation = self.parent(entry)
        node = Node(
            node_id,
            kind,
            cls,
            parent,
            relation,
            attributes=tuple(" ".join(text.split()) for text in entry.attributes),
            position=entry.position,
            yaw=entry.yaw,
            source_id=entry.source_id,
            spelling=None if entry.id == node_id else entry.id,
        )
        return self.equip(node, entry) if isinstance(entry, ThingEntry) else node

    def parent(self, entry: NodeEntry) -> tuple[str | None, Relation | None]:
        if isinstance(entry, AssetEntry):
            return self.resolve(entry.id, "place", entry.place, Kind.PLACE), None
        if not isinstance(entry, ObjectEntry) or not (name := entry.ontop or entry.inside):
            return None, None
        if entry.ontop and entry.inside:
            raise self.error(entry.id, "give either ontop or inside, not both.")
        relation = Relation.ONTOP if entry.ontop else Relation.INSIDE
        return self.resolve(entry.id, relation, name, Kind.ASSET, Kind.OBJECT), relation

    def equip(self, node: Node, entry: ThingEntry) -> Node:
        """Abilities that are left out follow from the class and from the states."""
        states = frozenset(entry.states)
        for state in entry.states:
            if state.opposite in states:
                raise self.error(entry.id, f"it cannot be both {state} and {state.opposite}.")
        if entry.can is not None:
            can = frozenset(entry.can)
        else:
            implied = {a for a, state in RESTING_STATE.items() if states & {state, state.opposite}}
            can = abilities(node.cls) | implied
            if not can and node.kind is Kind.ASSET:
                can = frozenset({Ability.SUPPORT})
        return replace(node, can=can, states=with_resting_states(can, states))

    def infer_carrying(self, nodes: dict[str, Node]) -> None:
        """Where abilities are left out, what is shown carrying something can carry."""
        for node in list(nodes.values()):
            if node.parent and node.relation:
                parent, entry = nodes[node.parent], self.entries[node.parent][1]
                needed = ABILITY_FOR[node.relation]
                if needed not in parent.can and isinstance(entry, ThingEntry) and entry.can is None:
                    nodes[parent.id] = replace(parent, can=parent.can | {needed})

    def check_nesting(self, nodes: dict[str, Node]) -> None:
        for node in nodes.values():
            chain = [node.id]
            while (parent := nodes[chain[-1]].parent) and nodes[parent].kind is Kind.OBJECT:
                if parent in chain:
                    cycle = " -> ".join([*chain[chain.index(parent) :], parent])
                    raise self.error(nodes[parent].name, f"it carries itself in a cycle: {cycle}.")
                if len(chain) >= MAX_DEPTH:
                    raise self.error(node.name, f"nested deeper than the limit of {MAX_DEPTH}.")
                chain.append(parent)

    def check_reachable(self, scene: Scene) -> None:
        start = scene[scene.agent_at].parent or scene.agent_at
        reachable = scene.floor.reachable(start)
        for place in scene.places:
            if place not in reachable:
                cause = f"it is unreachable from {scene[start].name}. Add it to a place's connects."
                raise self.error(scene[place].name, cause)
