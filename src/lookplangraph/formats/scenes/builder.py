"""Makes a scene from a scene file's entries, and finds the mistakes that its schema cannot."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from lookplangraph.errors import InputError, suggestion
from lookplangraph.formats.scenes.schema import (
    SECTIONS,
    AssetEntry,
    DoorEntry,
    LocationEntry,
    NodeEntry,
    ObjectEntry,
    PersonEntry,
    PlaceEntry,
    SceneFile,
    ThingEntry,
)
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

_LOCATIONS = (Kind.PLACE, Kind.ASSET)
_ABILITY_WORDS = {"close": Ability.OPEN}
"""Other words that people write for an ability."""

Word = TypeVar("Word", State, Ability)


class SceneBuilder:
    """Resolves the names in a scene file, infers what it leaves out, and builds the scene.

    In its methods, `where` and `key` are the entry and the field to name in an error.
    """

    def __init__(self, file: SceneFile, domain: Domain, source: str) -> None:
        self._file = file
        self._domain = domain
        self._source = source
        self._known_states = STATE_WORDS | domain.states
        self._known_abilities = _ABILITY_WORDS | domain.abilities
        self._entries: dict[str, NodeEntry] = {}
        self._kinds: dict[str, Kind] = {}
        for kind, section in SECTIONS.items():
            for entry in getattr(file, section):
                node_id = slug(entry.id)
                if node_id in self._entries:
                    twin = f"{self._kinds[node_id]} {self._entries[node_id].id}"
                    raise self._error(entry.id, f"the {twin} has this id already.")
                self._entries[node_id] = entry
                self._kinds[node_id] = kind

    def build(self) -> Scene:
        """Return the scene, or raise an `InputError` that names the first mistake."""
        nodes = {node_id: self._node(node_id) for node_id in self._entries}
        self._check_nesting(nodes)
        self._check_markers(nodes)
        self._infer_carrying(nodes)
        holding = self._held_object(nodes)
        agent_at = self._resolve("agent", "at", self._file.agent.at, *_LOCATIONS)
        connections = self._connections()
        user_at = None
        if self._file.user:
            user_at = self._resolve("user", "at", self._file.user.at, *_LOCATIONS, Kind.PERSON)
        scene = Scene(
            nodes.values(),
            agent_at,
            connections=connections,
            holding=holding,
            user_at=user_at,
            domain=self._domain,
        )
        self._check_reachable(scene)
        self._block_ways(scene)
        return scene

    def _node(self, node_id: str) -> Node:
        entry = self._entries[node_id]
        cls = slug(entry.cls) if entry.cls else class_of(node_id)
        parent, relation = self._parent(entry)
        node = Node(
            node_id,
            self._kinds[node_id],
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
        if isinstance(entry, LocationEntry) and entry.approach:
            node = replace(node, approach=entry.approach)
        if isinstance(entry, DoorEntry):
            node = replace(node, between=self._two_places(entry.id, entry.between))
        if isinstance(entry, PersonEntry) and entry.at:
            node = replace(node, at=self._resolve(entry.id, "at", entry.at, *_LOCATIONS))
        if isinstance(entry, PlaceEntry):
            node = replace(node, states=self._states(entry), outline=entry.outline)
        if isinstance(entry, ThingEntry):
            node = self._with_abilities_and_states(node, entry)
        return node

    def _parent(self, entry: NodeEntry) -> tuple[str | None, Relation | None]:
        if isinstance(entry, AssetEntry):
            return self._resolve(entry.id, "place", entry.place, Kind.PLACE), None
        if not isinstance(entry, ObjectEntry):
            return None, None
        given = [key for key in ("ontop", "inside", "at") if getattr(entry, key)]
        if not given:
            return None, None
        if len(given) > 1:
            raise self._error(entry.id, f"give either {given[0]} or {given[1]}, not both.")
        key = given[0]
        name = getattr(entry, key)
        if key != "at":
            return self._resolve(entry.id, key, name, Kind.ASSET, Kind.OBJECT), Relation(key)
        if self._kinds.get(slug(name)) not in (None, Kind.PERSON):
            raise self._error(entry.id, "at is for the person who has it. Use ontop or inside.")
        return self._resolve(entry.id, key, name, Kind.PERSON), None

    def _with_abilities_and_states(self, node: Node, entry: ThingEntry) -> Node:
        states = self._states(entry)
        if entry.can is None:
            can = self._inferred_abilities(node, states)
        else:
            can = self._known_words(entry.id, "can", entry.can, self._known_abilities)
        if node.kind is Kind.DOOR:
            can = (can - {Ability.SUPPORT, Ability.CONTAIN}) | {Ability.OPEN}
            if State.LOCKED not in states:
                states |= {State.UNLOCKED}
        states = with_resting_states(can, states)
        return replace(node, can=can, states=states, seconds=entry.seconds, size=entry.size)

    def _inferred_abilities(self, node: Node, states: frozenset[State]) -> frozenset[Ability]:
        """Those of its class, and those that its states imply: what is `closed` can open."""
        if node.kind is Kind.PERSON:
            return frozenset()
        can = self._domain.classes.abilities(node.cls)
        for ability, resting in RESTING_STATE.items():
            if resting in states or resting.opposite in states:
                can |= {ability}
        if not can and node.kind is Kind.ASSET:
            return frozenset({Ability.SUPPORT})
        return can

    def _states(self, entry: ThingEntry | PlaceEntry) -> frozenset[State]:
        states = self._known_words(entry.id, "states", entry.states, self._known_states)
        for word in entry.states:
            state = self._known_states[word]
            if state.opposite in states:
                raise self._error(entry.id, f"it cannot be both {state} and {state.opposite}.")
        if {State.OPEN, State.LOCKED} <= states:
            raise self._error(entry.id, "it cannot be both open and locked.")
        return states

    def _infer_carrying(self, nodes: dict[str, Node]) -> None:
        """Let whatever is shown carrying something do so, unless its abilities were given."""
        for node in list(nodes.values()):
            if not node.parent or not node.relation:
                continue
            carrier, entry = nodes[node.parent], self._entries[node.parent]
            needed = ABILITY_FOR[node.relation]
            if needed not in carrier.can and isinstance(entry, ThingEntry) and entry.can is None:
                nodes[carrier.id] = replace(carrier, can=carrier.can | {needed})

    def _held_object(self, nodes: dict[str, Node]) -> str | None:
        if not self._file.agent.holding:
            return None
        held = nodes[self._resolve("agent", "holding", self._file.agent.holding, Kind.OBJECT)]
        if held.parent:
            raise self._error(held.name, f"it is held, so it cannot also be at {held.parent}.")
        return held.id

    def _connections(self) -> list[tuple[str, str]]:
        connections = []
        for place in self._file.places:
            for name in place.connects:
                other = self._resolve(place.id, "connects", name, Kind.PLACE)
                connections.append((slug(place.id), other))
        return connections

    def _block_ways(self, scene: Scene) -> None:
        unblocked = scene.floor
        for ends in self._file.blocked:
            first, second = self._two_places("blocked", ends)
            if not unblocked.connects(first, second):
                raise self._error("blocked", f"{ends[0]} does not connect to {ends[1]}.")
            scene.floor = scene.floor.without(first, second)

    def _check_nesting(self, nodes: dict[str, Node]) -> None:
        for node in nodes.values():
            chain = [node.id]
            parent = node.parent
            while parent and nodes[parent].kind is Kind.OBJECT:
                if parent in chain:
                    cycle = " -> ".join([*chain[chain.index(parent) :], parent])
                    raise self._error(nodes[parent].name, f"it carries itself in a cycle: {cycle}.")
                if len(chain) >= MAX_DEPTH:
                    raise self._error(node.name, f"nested deeper than the limit of {MAX_DEPTH}.")
                chain.append(parent)
                parent = nodes[parent].parent

    def _check_markers(self, nodes: dict[str, Node]) -> None:
        bearers: dict[int, Node] = {}
        for node in nodes.values():
            if node.marker is None:
                continue
            if node.marker in bearers:
                first = bearers[node.marker].name
                raise self._error(node.name, f"{first} has the marker {node.marker} already.")
            bearers[node.marker] = node

    def _check_reachable(self, scene: Scene) -> None:
        start = scene[scene.agent_at].parent or scene.agent_at
        reachable = scene.floor.reachable(start)
        for place in scene.places:
            if place not in reachable:
                cause = f"it is unreachable from {scene[start].name}. Add it to a place's connects."
                raise self._error(scene[place].name, cause)

    def _resolve(self, where: str, key: str, name: str, *kinds: Kind) -> str:
        """The id of the node that a name refers to, which must be of one of the kinds."""
        node_id = slug(name)
        kind = self._kinds.get(node_id)
        if kind in kinds:
            return node_id
        wanted = " or ".join(kinds)
        if kind:
            cause = f"{name} is listed under {SECTIONS[kind]}; name some {wanted}."
        else:
            known = [self._entries[each].id for each in self._kinds if self._kinds[each] in kinds]
            cause = f"there is no {wanted} {name}.{suggestion(node_id, known)}"
        raise self._error(where, f"{key}: {cause}")

    def _two_places(self, where: str, ends: tuple[str, str]) -> tuple[str, str]:
        first, second = (self._resolve(where, "between", name, Kind.PLACE) for name in ends)
        if first == second:
            raise self._error(where, "between: name two different places.")
        return first, second

    def _known_words(
        self, where: str, key: str, typed: list[str], known: Mapping[str, Word]
    ) -> frozenset[Word]:
        for word in typed:
            if word not in known:
                choices = ", ".join(sorted(set(known.values())))
                advice = f" Choose from {choices}, or declare it in a site."
                hint = suggestion(word, known) or advice
                raise self._error(where, f"{key} has the unknown word {word}.{hint}")
        return frozenset(known[word] for word in typed)

    def _error(self, where: str, cause: str) -> InputError:
        return InputError(f"{self._source}: {where}: {cause}")
