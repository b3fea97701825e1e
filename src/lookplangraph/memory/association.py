"""Matches the sightings of one look to the objects that are already known."""

import math
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from itertools import count

from lookplangraph.scene.graph import Scene
from lookplangraph.scene.likeness import Looks, agreement, could_be, looks, sighting_of
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import (
    ABILITY_FOR,
    Ability,
    Kind,
    Node,
    Relation,
    State,
    with_resting_states,
)
from lookplangraph.scene.observation import Observation, Sighting

SAME_SPOT = 0.1
"""Metres. Two views of one thing put it this near, though each shows another side."""
APART = 0.3
"""Metres. This is more than a robot's pose drifts, so two sightings are of two things."""


@dataclass
class Changes:
    """What one look did to memory, as lists of ids."""

    confirmed: list[str] = field(default_factory=list)
    moved: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)
    retracted: list[str] = field(default_factory=list)
    matched: dict[str, Sighting] = field(default_factory=dict, compare=False)
    """The sighting of each object that was seen."""

    @property
    def seen(self) -> list[str]:
        return [*self.confirmed, *self.moved, *self.added]


class SightingMatcher:
    """Writes one observation into a believed scene.

    A sighting is of an object expected just there; or else of one expected at this asset, one
    whose place is unknown, or one that only the map puts elsewhere; or else of a new one.
    An object that was seen elsewhere is never a match, so two mugs stay two mugs.
    Where the camera's pose is known, positions in the map tell like objects apart.
    """

    def __init__(
        self, scene: Scene, seen: Set[str], asset: str, observation: Observation, imagined: set[str]
    ) -> None:
        self.scene, self.seen, self.asset = scene, seen, asset
        self.observation = observation
        self.imagined = imagined
        self.changes = Changes()
        self.taken: set[str] = set() if observation.live else set(scene.origins)
        self.strangers: deque[tuple[str, Sighting]] = deque()
        self.merely_nearby: set[str] = set()
        """The objects that were seen at the asset, with no word on what carries them."""
        self._marked = _marked(scene, observation)
        self._pools: dict[bool, list[Node]] = {}
        self._rankings: dict[Looks, deque[str]] = {}
        self._numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))

    def run(self) -> Changes:
        sightings = self.observation.sightings
        if self.observation.live:
            self._set_states(self.asset, self.observation.states)
        else:
            gone = [
                self.scene[i] for i, origin in self.scene.origins.items() if self.asset in origin
            ]
            sightings = tuple(without_sightings_of(sightings, gone))
        self._match_in_place(self.asset, sightings)
        while self.strangers:
            self._identify(*self.strangers.popleft())
        return self.changes

    def overlooked(self) -> list[str]:
        """The objects that should have been visible and were not reported."""
        carriers = (self.asset, *self.changes.seen)
        return [n.id for i in carriers for n in self.scene.visible(i) if n.id not in self.taken]

    def _match_in_place(self, parent: str, sightings: Sequence[Sighting]) -> None:
        if self.scene[parent].closed and any(s.relation is Relation.INSIDE for s in sightings):
            self.scene.gain(parent, State.OPEN)
        waiting = dict(enumerate(sightings))
        for index, node in self._pairings(sightings, self.scene.visible(parent)):
            if node.id not in self.taken:
                self._accept(node.id, waiting.pop(index), self.changes.confirmed)
        self.strangers += [(parent, sighting) for sighting in waiting.values()]

    def _pairings(
        self, sightings: Sequence[Sighting], nodes: list[Node]
    ) -> Iterator[tuple[int, Node]]:
        """Which sighting is of which node, the best matches first.

        Things that look the same are weighed once for all, so a crowded shelf costs little.
        """
        if not sightings or not nodes:
            return
        if len(sightings) == len(nodes) == 1:
            if self._could_be_there(sightings[0], nodes[0]):
                yield 0, nodes[0]
            return
        placed = bool(self._marked) or any(sighting.position for sighting in sightings)
        shown: dict[Looks, deque[int]] = defaultdict(deque)
        for index, sighting in enumerate(sightings):
            own_key = index if sighting.position or self._marked else None
            shown[looks(sighting), own_key].append(index)
        known: dict[Looks, deque[Node]] = defaultdict(deque)
        some_are_unseen = not self.observation.exact and len({n.id in self.seen for n in nodes}) > 1
        for node in nodes:
            if node.id not in self.taken:
                goes_first = some_are_unseen and node.id in self.seen
                group_id = node.id if placed else "seen" if goes_first else None
                known[looks(sighting_of(self.scene, node)), group_id].append(node)
        for key in [key for key in shown if key in known and not some_are_unseen]:
            yield from _drawn(shown[key], known[key])
        expected = [(group, sighting_of(self.scene, group[0])) for group in known.values() if group]
        pairs = [
            (self._fit(sightings[indices[0]], group[0], appearance), indices, group)
            for indices in filter(None, shown.values())
            for group, appearance in expected
            if self._could_be_there(sightings[indices[0]], group[0])
        ]
        for _, indices, group in sorted(pairs, key=lambda pair: pair[0], reverse=True):
            yield from _drawn(indices, group)

    def _could_be_there(self, sighting: Sighting, node: Node) -> bool:
        return self._could_be(sighting, node) and sighting.relation in (None, node.relation)

    def _identify(self, parent: str, sighting: Sighting) -> None:
        marked = self._marked.get(sighting.marker)
        if marked and (marked in self.taken or marked == self.scene.holding):
            return
        if not marked and self._counted_already(sighting):
            return
        node = self._best(sighting, nearby=True)
        if node and sighting.relation is None and parent == self.asset:
            # The detector does not report relations: the apple is still in its bowl.
            if node.parent != parent:
                self.merely_nearby.add(node.id)
            self._accept(node.id, sighting, self.changes.confirmed)
            return
        node, classes = self.scene[marked] if marked else node, self.scene.domain.classes
        if node is None and any(classes.alike(sighting.cls, cls) for cls in self.imagined):
            return
        node = node or self._best(sighting, nearby=False)
        node_id = node.id if node else self._add(sighting)
        if any(outer.id == node_id for outer in self.scene.ancestors(parent)):
            # Memory had the two nested the other way round, and neither may carry itself.
            self.scene.move(parent, self.asset, usual_relation(self.scene[self.asset]))
        carrier = self.scene[parent]
        relation = None if carrier.kind is Kind.PERSON else usual_relation(carrier)
        self.scene.move(node_id, parent, sighting.relation or relation)
        self._accept(node_id, sighting, self.changes.moved if node else self.changes.added)

    def _best(self, sighting: Sighting, *, nearby: bool) -> Node | None:
        """The likeliest of the objects in view or, if not `nearby`, of those not yet seen."""

        def likelihood(node: Node) -> tuple[float, ...]:
            score = self._fit(sighting, node, sighting_of(self.scene, node))
            place = self.scene.place_of(node.id)
            return *score[:4], place is None, *score[4:], place == self.scene[self.asset].parent

        key = nearby, looks(sighting), sighting.position, sighting.view, sighting.marker
        if key not in self._rankings:
            fitting = [node for node in self._pool(nearby) if self._could_be(sighting, node)]
            ranked = sorted(fitting, key=likelihood, reverse=True) if fitting[1:] else fitting
            self._rankings[key] = deque(node.id for node in ranked)
        ranking = self._rankings[key]
        while ranking and ranking[0] in self.taken:
            ranking.popleft()
        return self.scene[ranking[0]] if ranking else None

    def _pool(self, nearby: bool) -> list[Node]:
        if nearby not in self._pools:
            nodes = self.scene.in_view(self.asset) if nearby else self.scene.objects()
            free = (node for node in nodes if node.id not in self.taken)
            self._pools[nearby] = [node for node in free if nearby or node.id not in self.seen]
        return self._pools[nearby]

    def _fit(self, sighting: Sighting, node: Node, expected: Sighting) -> tuple[float, ...]:
        """A score to maximise. Being in the very spot counts most, and mere nearness least.

        A fallible sighting is of a thing known at first hand, unless it shows something that this
        lacks. Otherwise a vase that the robot put there would vouch for a second, mapped one.
        """
        distance = self._distance(sighting, node)
        is_known = not self.observation.exact and node.id in self.seen
        explains_it = is_known and set(sighting.attributes) <= set(node.attributes)
        return -min(distance, SAME_SPOT), explains_it, *agreement(sighting, expected), -distance

    def _could_be(self, sighting: Sighting, node: Node) -> bool:
        exact, classes = self.observation.exact, self.scene.domain.classes
        if sighting.marker in self._marked or node.marker in self._marked:
            return sighting.marker == node.marker and node.id not in self.taken
        if sighting.marker is not None and node.marker is not None:
            return False
        if node.id in self.taken or not could_be(sighting, node, exact=exact, classes=classes):
            return False
        seen_elsewhere = node.id in self.seen and APART < self._distance(sighting, node) < math.inf
        return not seen_elsewhere

    def _distance(self, sighting: Sighting, node: Node) -> float:
        """In the map; infinite unless both positions are known."""
        if sighting.position is None or node.position is None:
            return math.inf
        position = self.observation.seen(sighting).map_position
        return math.inf if position is None else math.dist(position, node.position)

    def _counted_already(self, sighting: Sighting) -> bool:
        """Whether another view, of this asset or of its neighbour, showed this very thing."""
        if sighting.position is None:
            return False
        matched = self.changes.matched
        here = {node.id for node in self.scene.in_view(self.asset)}
        other_views = {i for i, earlier in matched.items() if earlier.view != sighting.view}
        return any(
            self._distance(sighting, node) < SAME_SPOT and could_be(sighting, node)
            for node in (self.scene[i] for i in other_views | (self.seen - here) if i in self.scene)
        )

    def _add(self, sighting: Sighting) -> str:
        cls = slug(sighting.cls) or "object"
        node_id = new_id(cls, self.scene, self._numbers[cls])
        carrying = {ABILITY_FOR[item.relation] for item in sighting.contents if item.relation}
        can = self.scene.domain.classes.abilities(cls) | carrying
        states = with_resting_states(can, sighting.states)
        self.scene.put(Node(node_id, Kind.OBJECT, cls, can=can, states=states))
        return node_id

    def _accept(self, node_id: str, sighting: Sighting, group: list[str]) -> None:
        self.taken.add(node_id)
        group.append(node_id)
        self.changes.matched[node_id] = sighting
        self._set_appearance(node_id, sighting)
        if self.observation.live or node_id not in self.seen:
            self._set_states(node_id, sighting.states)
        if next(self.scene.each_child(node_id), None):  # Its load may have come into view.
            self._pools.clear()
            self._rankings.clear()
        self._match_in_place(node_id, sighting.contents)

    def _set_appearance(self, node_id: str, sighting: Sighting) -> None:
        node = self.scene[node_id]
        if sighting.box or sighting.position or self.observation.pictures:
            seen = self.observation.seen(sighting)
            node = replace(node, position=seen.map_position or node.position, seen=seen)
        elif node.seen:
            node = replace(node, seen=None)
        if sighting.attributes and not set(sighting.attributes) <= set(node.attributes):
            attributes = tuple(dict.fromkeys(node.attributes + sighting.attributes))
            node = replace(node, attributes=attributes)
        if sighting.can is not None and sighting.can != node.can:
            node = replace(node, can=sighting.can)
        if node is not self.scene[node_id]:
            self.scene.put(node)

    def _set_states(self, node_id: str, states: frozenset[State]) -> None:
        node = self.scene[node_id]
        if not self.observation.exact:
            self.scene.gain(node_id, *states)
        elif states != node.states:
            self.scene.put(replace(node, states=states))


def _marked(scene: Scene, observation: Observation) -> dict[int | None, str]:
    """The object that bears each marker in a look. That settles which sighting is of it."""
    read = {sighting.marker for sighting in observation} - {None}
    return {node.marker: node.id for node in scene.objects() if node.marker in read} if read else {}


def new_id(cls: str, scene: Scene, numbers: Iterator[int] | None = None) -> str:
    return next(f"{cls}_{n}" for n in numbers or count(1) if f"{cls}_{n}" not in scene)


def usual_relation(parent: Node) -> Relation:
    holds_inside = Ability.CONTAIN in parent.can and not parent.closed
    if holds_inside and (Ability.OPEN in parent.can or Ability.SUPPORT not in parent.can):
        return Relation.INSIDE
    return Relation.ONTOP


def _drawn(indices: deque[int], nodes: deque[Node]) -> Iterator[tuple[int, Node]]:
    while indices and nodes:
        yield indices.popleft(), nodes.popleft()


def without_sightings_of(sightings: Iterable[Sighting], gone: list[Node]) -> Iterator[Sighting]:
    """An old picture's sightings, less one for each object that the agent has taken away."""
    for sighting in sightings:
        taken = next((node for node in gone if could_be(sighting, node)), None)
        if taken:
            gone.remove(taken)
        contents = tuple(without_sightings_of(sighting.contents, gone))
        if not taken:
            yield replace(sighting, contents=contents)
