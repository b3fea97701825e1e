"""Turns a scene file into a checked scene, and back."""

import json
from collections import defaultdict
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import yaml

from lookplangraph.errors import InputError, suggestion
from lookplangraph.formats.documents import read_document, write_text
from lookplangraph.formats.scenes.schema import (
    AssetEntry,
    DoorEntry,
    NodeEntry,
    ObjectEntry,
    PersonEntry,
    PlaceEntry,
    SceneFile,
    SpotEntry,
    ThingEntry,
)
from lookplangraph.formats.scenes.site_file import SiteSource, domain_of
from lookplangraph.knowledge.words import plural
from lookplangraph.scene.domain import STATE_WORDS, Domain
from lookplangraph.scene.graph import MAX_DEPTH, Scene
from lookplangraph.scene.names import class_of, slug
from lookplangraph.scene.node import (
    ABILITY_FOR,
    RESTING_STATE,
    Ability,
    Kind,
    Node,
    Relation,
    State,
    with_resting_states,
)

SECTIONS = {kind: plural(kind) for kind in Kind}
_SPOTS = (Kind.PLACE, Kind.ASSET)
_ABILITY_WORDS = {"close": Ability.OPEN}
Word = TypeVar("Word", State, Ability)


def load_scene(path: str | Path, site: SiteSource | None = None) -> Scene:
    """Read a scene from a YAML or JSON file, with the states, classes and skills of a `site`."""
    return scene_from_data(read_document(Path(path)), str(path), site)


def scene_from_data(data: Any, source: str = "scene", site: SiteSource | None = None) -> Scene:
    """Build a scene from the content of a scene file. `source` names it in errors."""
    if data is None:
        raise InputError(f"{source}: the scene is empty.")
    file = SceneFile.read(data, source)
    return _Builder(file, domain_of(file.site, source, site), source).build()


def at_site(scene: Scene, site: SiteSource, source: str) -> Scene:
    """A scene that was made without its site. Each node gains the abilities of its site's class."""
    data, classes = scene_to_data(scene), domain_of(None, source, site).classes
    for entry in (*data["assets"], *data["objects"]):
        cls = scene[slug(entry["id"])].cls
        if classes.abilities(cls) != scene.domain.classes.abilities(cls):
            entry["can"] = sorted({*entry["can"], *classes.abilities(cls)})
    return scene_from_data(data, source, site)


def save_scene(scene: Scene, path: str | Path) -> None:
    """Write a scene as JSON if the name ends in `.json`, and otherwise as YAML."""
    write_text(Path(path), data_text(scene_to_data(scene), Path(path).suffix))


def data_text(data: dict[str, Any], suffix: str) -> str:
    """The content of a scene file, as the text of a file with this suffix."""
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


def scene_to_data(scene: Scene) -> dict[str, Any]:
    """Furniture whose place is unknown is left out, and what it carried has no place."""
    connects, blocked = defaultdict(list), sorted(scene.floor.blocked)
    for first, second in (*scene.floor.connections, *blocked):
        connects[first].append(scene[second].name)
    lost = {node.id for node in scene if node.kind is Kind.ASSET and node.parent is None}

    def name(node_id: str | None) -> str | None:
        return None if node_id is None or node_id in lost else scene[node_id].name

    def entry(node: Node) -> dict[str, Any]:
        can = [word for word in scene.domain.abilities if word in node.can]
        usual = {State.UNLOCKED} if node.kind is Kind.DOOR else set()
        link = node.relation or ("place" if node.kind is Kind.ASSET else "at")
        fields = {
            "id": node.name,
            "class": None if node.cls == class_of(node.id) else node.cls,
            str(link): name(node.parent or node.at),
            "connects": connects.get(node.id),
            "between": node.between and list(map(name, node.between)),
            "can": None if node.kind is Kind.PLACE else can,
            "states": sorted(state.value for state in node.states - usual) or None,
            "attributes": list(node.attributes) or None,
            "seconds": node.seconds,
            "position": node.position and list(node.position),
            "yaw": node.yaw,
            "approach": node.approach and list(node.approach),
            "size": node.size and list(node.size),
            "outline": node.outline and list(map(list, node.outline)),
            "marker": node.marker,
            "source_id": node.source_id,
        }
        return {key: value for key, value in fields.items() if value is not None}

    data: dict[str, Any] = {"format": 1, "agent": {"at": name(scene.agent_at)}}
    if scene.holding:
        data["agent"]["holding"] = name(scene.holding)
    if user := name(scene.user or scene.user_at):
        data["user"] = {"at": user}
    for kind, section in SECTIONS.items():
        data[section] = [entry(node) for node in scene if node.kind is kind and node.id not in lost]
    data["blocked"] = [list(map(name, ends)) for ends in blocked]
    data["site"] = deepcopy(scene.domain.site)
    optional = ("doors", "people", "blocked", "site")
    return {key: value for key, value in data.items() if value or key not in optional}


class _Builder:
    """Resolves a file's names, and checks what its shape alone cannot show."""

    def __init__(self, file: SceneFile, domain: Domain, source: str) -> None:
        self.file, self.domain, self.source = file, domain, source
        self.states = STATE_WORDS | domain.states
        self.abilities = _ABILITY_WORDS | domain.abilities
        self.entries: dict[str, tuple[Kind, NodeEntry]] = {}
        for kind, section in SECTIONS.items():
            for entry in getattr(file, section):
                node_id = slug(entry.id)
                if twin := self.entries.get(node_id):
                    raise self.error(entry.id, f"the {twin[0]} {twin[1].id} has this id already.")
                self.entries[node_id] = kind, entry

    def error(self, where: str, cause: str) -> InputError:
        return InputError(f"{self.source}: {where}: {cause}")

    def build(self) -> Scene:
        agent, user = self.file.agent, self.file.user
        nodes = {node_id: self.node(node_id, *entry) for node_id, entry in self.entries.items()}
        self.check_nesting(nodes)
        self.check_markers(nodes)
        self.infer_carrying(nodes)
        holding = agent.holding and self.resolve("agent", "holding", agent.holding, Kind.OBJECT)
        if holding and nodes[holding].parent:
            held = nodes[holding]
            raise self.error(held.name, f"it is held, so it cannot also be at {held.parent}.")
        scene = Scene(
            nodes.values(),
            self.resolve("agent", "at", agent.at, *_SPOTS),
            connections=[
                (slug(place.id), self.resolve(place.id, "connects", other, Kind.PLACE))
                for place in self.file.places
                for other in place.connects
            ],
            holding=holding,
            user_at=self.resolve("user", "at", user.at, *_SPOTS, Kind.PERSON) if user else None,
            domain=self.domain,
        )
        self.check_reachable(scene)
        floor = scene.floor
        for ends in self.file.blocked:
            first, second = self.way("blocked", "between", ends)
            if not floor.connects(first, second):
                raise self.error("blocked", f"{ends[0]} does not connect to {ends[1]}.")
            scene.floor = scene.floor.without(first, second)
        return scene

    def way(self, where: str, key: str, ends: tuple[str, str]) -> tuple[str, str]:
        first, second = (self.resolve(where, key, name, Kind.PLACE) for name in ends)
        if first == second:
            raise self.error(where, f"{key}: name two different places.")
        return first, second

    def resolve(self, where: str, key: str, name: str, *kinds: Kind) -> str:
        node_id = slug(name)
        found = self.entries.get(node_id)
        if found and found[0] in kinds:
            return node_id
        wanted = " or ".join(kinds)
        if found:
            raise self.error(
                where, f"{key}: {name} is listed under {SECTIONS[found[0]]}; name some {wanted}."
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
            marker=entry.marker,
            spelling=None if entry.id == node_id else entry.id,
        )
        if isinstance(entry, SpotEntry) and entry.approach:
            node = replace(node, approach=entry.approach)
        if isinstance(entry, DoorEntry):
            node = replace(node, between=self.way(entry.id, "between", entry.between))
        if isinstance(entry, PersonEntry) and entry.at:
            node = replace(node, at=self.resolve(entry.id, "at", entry.at, *_SPOTS))
        if isinstance(entry, PlaceEntry):
            return replace(node, states=self.stated(entry), outline=entry.outline)
        return self.equip(node, entry) if isinstance(entry, ThingEntry) else node

    def parent(self, entry: NodeEntry) -> tuple[str | None, Relation | None]:
        if isinstance(entry, AssetEntry):
            return self.resolve(entry.id, "place", entry.place, Kind.PLACE), None
        if not isinstance(entry, ObjectEntry):
            return None, None
        links = {"ontop": entry.ontop, "inside": entry.inside, "at": entry.at}
        given = [(key, name) for key, name in links.items() if name]
        if len(given) > 1:
            raise self.error(entry.id, f"give either {given[0][0]} or {given[1][0]}, not both.")
        if not given:
            return None, None
        key, name = given[0]
        if key != "at":
            return self.resolve(entry.id, key, name, Kind.ASSET, Kind.OBJECT), Relation(key)
        if slug(name) in self.entries and self.entries[slug(name)][0] is not Kind.PERSON:
            raise self.error(entry.id, "at is for the person who has it. Use ontop or inside.")
        return self.resolve(entry.id, key, name, Kind.PERSON), None

    def words(
        self, where: str, key: str, typed: list[str], known: Mapping[str, Word]
    ) -> frozenset[Word]:
        for word in typed:
            if word not in known:
                choices = ", ".join(dict.fromkeys(sorted(known.values())))
                hint = (
                    suggestion(word, known) or f" Choose from {choices}, or declare it in a site."
                )
                raise self.error(where, f"{key} has the unknown word {word}.{hint}")
        return frozenset(known[word] for word in typed)

    def stated(self, entry: ThingEntry | PlaceEntry) -> frozenset[State]:
        states = self.words(entry.id, "states", entry.states, self.states)
        for state in (self.states[word] for word in entry.states):
            if state.opposite in states:
                raise self.error(entry.id, f"it cannot be both {state} and {state.opposite}.")
        if {State.OPEN, State.LOCKED} <= states:
            raise self.error(entry.id, "it cannot be both open and locked.")
        return states

    def equip(self, node: Node, entry: ThingEntry) -> Node:
        """Abilities that are left out follow from the class and from the states."""
        states = self.stated(entry)
        if entry.can is not None:
            can = self.words(entry.id, "can", entry.can, self.abilities)
        elif node.kind is Kind.PERSON:
            can = frozenset()
        else:
            implied = {a for a, state in RESTING_STATE.items() if states & {state, state.opposite}}
            can = self.domain.classes.abilities(node.cls) | implied
            if not can and node.kind is Kind.ASSET:
                can = frozenset({Ability.SUPPORT})
        if node.kind is Kind.DOOR:
            can = can - {Ability.SUPPORT, Ability.CONTAIN} | {Ability.OPEN}
            states = states if State.LOCKED in states else states | {State.UNLOCKED}
        states = with_resting_states(can, states)
        return replace(node, can=can, states=states, seconds=entry.seconds, size=entry.size)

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

    def check_markers(self, nodes: dict[str, Node]) -> None:
        bearers: dict[int, Node] = {}
        for node in nodes.values():
            if node.marker is not None and bearers.setdefault(node.marker, node) is not node:
                first = bearers[node.marker].name
                raise self.error(node.name, f"{first} has the marker {node.marker} already.")

    def check_reachable(self, scene: Scene) -> None:
        start = scene[scene.agent_at].parent or scene.agent_at
        reachable = scene.floor.reachable(start)
        for place in scene.places:
            if place not in reachable:
                cause = f"it is unreachable from {scene[start].name}. Add it to a place's connects."
                raise self.error(scene[place].name, cause)
