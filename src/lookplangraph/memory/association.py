"""Data association: decides which known object each sighting of a look is of.

The matching is greedy, with the best-fitting pairs taken first.
"""

import math
from collections import defaultdict, deque
from collections.abc import Collection, Container, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from operator import itemgetter

from lookplangraph.knowledge.classes import Classes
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
    """What one look did to memory, as lists of the ids of objects."""

    confirmed: list[str] = field(default_factory=list)
    """Those that were seen where they were expected."""
    moved: list[str] = field(default_factory=list)
    """Those that were known, and were seen somewhere new."""
    added: list[str] = field(default_factory=list)
    """Those that were not known before."""
    retracted: list[str] = field(default_factory=list)
    """Those that were expected, and are now believed not to be there."""
    matched: dict[str, Sighting] = field(default_factory=dict, compare=False)
    """The sighting of each object that was seen."""

    @property
    def seen(self) -> list[str]:
        """All the objects that the look showed."""
        return [*self.confirmed, *self.moved, *self.added]


class SightingMatcher:
    """Matches the sightings of one observation to known objects, and updates the believed scene.

    A sighting is of an object that is expected just there. Failing that, it is of one expected
    elsewhere at this asset, one whose place is unknown, or one that only the map puts elsewhere.
    Otherwise it is of a new object. One that was seen elsewhere is never a match, so two mugs stay
    two mugs. Where the camera's pose is known, positions in the map tell like objects apart.
    """

    def __init__(
        self,
        scene: Scene,
        seen: Set[str],
        asset: str,
        observation: Observation,
        disproved: Collection[str] = (),
    ) -> None:
        """`seen` has the objects that this run has seen where `scene` has them.

        `disproved` has the classes that were seen here before, and that a grasp did not find.
        """
        self._scene, self._seen, self._asset = scene, seen, asset
        self._observation, self._disproved = observation, disproved
        self._changes = Changes()
        self._taken: set[str] = set() if observation.live else set(scene.origins)
        """The objects that no further sighting can be of. An old picture shows none that moved."""
        self._unmatched: deque[tuple[str, Sighting]] = deque()
        """The sightings that fit nothing that was expected just there, each with its carrier."""
        self._marked = _objects_by_marker(scene, observation)
        self._numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
        # These caches keep a shelf of many like objects from taking quadratic time.
        self._candidates: dict[bool, list[Node]] = {}
        self._rankings: dict[Looks, deque[str]] = {}
        self.merely_nearby: set[str] = set()
        """The objects that were seen at the asset, with no word on what carries them."""

    def run(self) -> Changes:
        """Match every sighting, and return what changed. Retracting is left to the caller."""
        sightings = self._observation.sightings
        if self._observation.live:
            self._set_states(self._asset, self._observation.states)
        else:
            gone, classes = self._taken_from_here(), self._scene.domain.classes
            sightings = tuple(without_sightings_of(sightings, gone, classes))
        self._match_in_place(self._asset, sightings)
        while self._unmatched:
            self._match_elsewhere(*self._unmatched.popleft())
        return self._changes

    def overlooked(self) -> list[str]:
        """List the objects that should have been visible, and that no sighting matched."""
        overlooked: list[str] = []
        for carrier in (self._asset, *self._changes.seen):
            overlooked += [n.id for n in self._scene.visible(carrier) if n.id not in self._taken]
        return overlooked

    def _taken_from_here(self) -> list[Node]:
        """List the objects that the robot has taken from this asset, which old pictures show."""
        origins = self._scene.origins
        return [self._scene[item] for item, carriers in origins.items() if self._asset in carriers]

    # Objects that are just where they were expected

    def _match_in_place(self, carrier: str, sightings: Sequence[Sighting]) -> None:
        """Match sightings to what a carrier is believed to hold, and queue those left over."""
        scene = self._scene
        if scene[carrier].closed and any(each.relation is Relation.INSIDE for each in sightings):
            scene.gain(carrier, State.OPEN)
        waiting = dict(enumerate(sightings))
        for index, node in self._pairings(sightings, scene.visible(carrier)):
            if node.id not in self._taken:
                self._accept(node.id, waiting.pop(index), self._changes.confirmed)
        self._unmatched += [(carrier, sighting) for sighting in waiting.values()]

    def _pairings(
        self, sightings: Sequence[Sighting], nodes: list[Node]
    ) -> Iterator[tuple[int, Node]]:
        """Yield the index of a sighting with the node that it is of, the best matches first.

        Things that look the same are grouped and scored once, so a crowded shelf costs little.
        """
        if not sightings or not nodes:
            return
        if len(sightings) == len(nodes) == 1:  # This common case needs no grouping.
            if self._could_be_there(sightings[0], nodes[0]):
                yield 0, nodes[0]
            return
        # A fallible look favours what was seen before, so seen and unseen objects are not alike.
        favours_seen = (
            not self._observation.exact and len({node.id in self._seen for node in nodes}) > 1
        )
        sighting_groups = self._group_sightings(sightings)
        node_groups = self._group_nodes(nodes, sightings, favours_seen)
        if not favours_seen:
            for key, indices in sighting_groups.items():
                if key in node_groups:  # They look just the same, so there is no need to score.
                    yield from _pair_off(indices, node_groups[key])
        remaining = [group for group in node_groups.values() if group]
        expected = [sighting_of(self._scene, group[0]) for group in remaining]
        scored = []
        for indices in filter(None, sighting_groups.values()):
            sighting = sightings[indices[0]]
            for group, appearance in zip(remaining, expected, strict=True):
                if self._could_be_there(sighting, group[0]):
                    scored.append((self._fit(sighting, group[0], appearance), indices, group))
        for _, indices, group in sorted(scored, key=itemgetter(0), reverse=True):
            yield from _pair_off(indices, group)

    def _group_sightings(self, sightings: Sequence[Sighting]) -> dict[Looks, deque[int]]:
        """Group the indices of sightings by appearance. A position or a marker sets one apart."""
        groups: dict[Looks, deque[int]] = defaultdict(deque)
        for index, sighting in enumerate(sightings):
            distinction = index if sighting.position or self._marked else None
            groups[looks(sighting), distinction].append(index)
        return groups

    def _group_nodes(
        self, nodes: list[Node], sightings: Sequence[Sighting], favours_seen: bool
    ) -> dict[Looks, deque[Node]]:
        """Group the free nodes by appearance, unless positions or markers can tell them apart."""
        can_tell_apart = bool(self._marked) or any(sighting.position for sighting in sightings)
        groups: dict[Looks, deque[Node]] = defaultdict(deque)
        for node in nodes:
            if node.id in self._taken:
                continue
            distinction = None
            if can_tell_apart:
                distinction = node.id
            elif favours_seen and node.id in self._seen:
                distinction = "seen"
            groups[looks(sighting_of(self._scene, node)), distinction].append(node)
        return groups

    def _could_be_there(self, sighting: Sighting, node: Node) -> bool:
        return self._could_be(sighting, node) and sighting.relation in (None, node.relation)

    # Objects that have moved, or are new

    def _match_elsewhere(self, carrier: str, sighting: Sighting) -> None:
        """Match a sighting to an object that memory has somewhere else, or add a new one."""
        scene, marked = self._scene, self._marked.get(sighting.marker)
        if marked and (marked in self._taken or marked == scene.holding):
            return
        if not marked and self._is_counted_already(sighting):
            return
        node = self._likeliest(sighting, nearby=True)
        if node and sighting.relation is None and carrier == self._asset:
            # The detector does not report relations: the apple is still in its bowl.
            if node.parent != carrier:
                self.merely_nearby.add(node.id)
            self._accept(node.id, sighting, self._changes.confirmed)
            return
        if marked:
            node = scene[marked]
        if node is None:
            if any(scene.domain.classes.alike(sighting.cls, cls) for cls in self._disproved):
                return
            node = self._likeliest(sighting, nearby=False)
        if node is None:
            node_id, change = self._add(sighting), self._changes.added
        else:
            node_id, change = node.id, self._changes.moved
        self._move(node_id, carrier, sighting.relation)
        self._accept(node_id, sighting, change)

    def _move(self, node_id: str, carrier: str, relation: Relation | None) -> None:
        scene = self._scene
        if any(outer.id == node_id for outer in scene.ancestors(carrier)):
            # Memory had the two nested the other way round, and neither may carry itself.
            scene.move(carrier, self._asset, usual_relation(scene[self._asset]))
        if relation is None and scene[carrier].kind is not Kind.PERSON:
            relation = usual_relation(scene[carrier])
        scene.move(node_id, carrier, relation)

    def _likeliest(self, sighting: Sighting, *, nearby: bool) -> Node | None:
        """Find the best match among the objects in view or, if not `nearby`, those not yet seen."""
        key = nearby, looks(sighting), sighting.position, sighting.view, sighting.marker
        if key not in self._rankings:
            fitting = [node for node in self._pool(nearby) if self._could_be(sighting, node)]
            if len(fitting) > 1:
                fitting.sort(key=partial(self._likelihood, sighting), reverse=True)
            self._rankings[key] = deque(node.id for node in fitting)
        ranking = self._rankings[key]
        while ranking and ranking[0] in self._taken:
            ranking.popleft()
        return self._scene[ranking[0]] if ranking else None

    def _likelihood(self, sighting: Sighting, node: Node) -> tuple[float, ...]:
        """Extend `_fit` by where memory has an object: a lost one, then one in this room."""
        fit = self._fit(sighting, node, sighting_of(self._scene, node))
        # Its spot, being known, its class and its attributes count for more than being lost.
        strong_evidence, weak_evidence = fit[:4], fit[4:]
        place = self._scene.place_of(node.id)
        is_in_this_room = place == self._scene[self._asset].parent
        return *strong_evidence, place is None, *weak_evidence, is_in_this_room

    def _pool(self, nearby: bool) -> list[Node]:
        if nearby not in self._candidates:
            if nearby:
                nodes = self._scene.in_view(self._asset)
            else:
                nodes = [node for node in self._scene.objects() if node.id not in self._seen]
            self._candidates[nearby] = [node for node in nodes if node.id not in self._taken]
        return self._candidates[nearby]

    def _is_counted_already(self, sighting: Sighting) -> bool:
        """Whether another view, of this asset or of its neighbour, showed this very thing."""
        if sighting.position is None:
            return False
        scene, matched = self._scene, self._changes.matched
        in_other_views = {item for item, other in matched.items() if other.view != sighting.view}
        at_other_assets = self._seen - {node.id for node in scene.in_view(self._asset)}
        for item in in_other_views | at_other_assets:
            is_at_the_spot = item in scene and self._distance(sighting, scene[item]) < SAME_SPOT
            if is_at_the_spot and could_be(sighting, scene[item], classes=scene.domain.classes):
                return True
        return False

    # Comparing a sighting with an object

    def _could_be(self, sighting: Sighting, node: Node) -> bool:
        if node.id in self._taken:
            return False
        if sighting.marker in self._marked or node.marker in self._marked:
            return sighting.marker == node.marker
        if sighting.marker is not None and node.marker is not None:
            return False
        exact, classes = self._observation.exact, self._scene.domain.classes
        if not could_be(sighting, node, exact=exact, classes=classes):
            return False
        was_seen_apart = node.id in self._seen and APART < self._distance(sighting, node) < math.inf
        return not was_seen_apart

    def _fit(self, sighting: Sighting, node: Node, expected: Sighting) -> tuple[float, ...]:
        """Score a match, as a key to maximise. The very spot counts most, and nearness least.

        A fallible sighting is of a thing known at first hand, unless it shows something that this
        lacks. Otherwise a vase that the robot put there would vouch for a second, mapped one.
        """
        distance = self._distance(sighting, node)
        is_known = not self._observation.exact and node.id in self._seen
        explains_it = is_known and set(sighting.attributes) <= set(node.attributes)
        return -min(distance, SAME_SPOT), explains_it, *agreement(sighting, expected), -distance

    def _distance(self, sighting: Sighting, node: Node) -> float:
        """Measure how far apart the two are in the map. It is infinite unless both are placed."""
        if sighting.position is None or node.position is None:
            return math.inf
        position = self._observation.seen(sighting).map_position
        return math.inf if position is None else math.dist(position, node.position)

    # Writing to the scene

    def _add(self, sighting: Sighting) -> str:
        cls = slug(sighting.cls) or "object"
        node_id = new_id(cls, self._scene, self._numbers[cls])
        carrying = {ABILITY_FOR[item.relation] for item in sighting.contents if item.relation}
        can = self._scene.domain.classes.abilities(cls) | carrying
        states = with_resting_states(can, sighting.states)
        self._scene.put(Node(node_id, Kind.OBJECT, cls, can=can, states=states))
        return node_id

    def _accept(self, node_id: str, sighting: Sighting, change: list[str]) -> None:
        """Take a sighting to be of an object, and go on to match what that carries."""
        self._taken.add(node_id)
        change.append(node_id)
        self._changes.matched[node_id] = sighting
        self._set_appearance(node_id, sighting)
        if self._observation.live or node_id not in self._seen:
            self._set_states(node_id, sighting.states)
        if next(self._scene.each_child(node_id), None):  # Its load may have come into view.
            self._candidates.clear()
            self._rankings.clear()
        self._match_in_place(node_id, sighting.contents)

    def _set_appearance(self, node_id: str, sighting: Sighting) -> None:
        node = self._scene[node_id]
        if sighting.box or sighting.position or self._observation.pictures:
            seen = self._observation.seen(sighting)
            node = replace(node, position=seen.map_position or node.position, seen=seen)
        elif node.seen:
            node = replace(node, seen=None)
        if sighting.attributes and not set(sighting.attributes) <= set(node.attributes):
            attributes = tuple(dict.fromkeys(node.attributes + sighting.attributes))
            node = replace(node, attributes=attributes)
        if sighting.can is not None and sighting.can != node.can:
            node = replace(node, can=sighting.can)
        if node is not self._scene[node_id]:
            self._scene.put(node)

    def _set_states(self, node_id: str, states: frozenset[State]) -> None:
        """Add the states that a look shows. An exact look also takes away all the others."""
        node = self._scene[node_id]
        if not self._observation.exact:
            self._scene.gain(node_id, *states)
        elif states != node.states:
            self._scene.put(replace(node, states=states))


def new_id(cls: str, taken: Container[str], numbers: Iterator[int] | None = None) -> str:
    """Make up a free id such as `mug_3`. Pass `numbers` to carry on from an earlier call."""
    ids = (f"{cls}_{number}" for number in numbers or count(1))
    return next(node_id for node_id in ids if node_id not in taken)


def usual_relation(carrier: Node) -> Relation:
    """Guess whether a thing that is at a carrier is in it or on it."""
    has_open_inside = Ability.CONTAIN in carrier.can and not carrier.closed
    is_mainly_a_container = Ability.OPEN in carrier.can or Ability.SUPPORT not in carrier.can
    return Relation.INSIDE if has_open_inside and is_mainly_a_container else Relation.ONTOP


def without_sightings_of(
    sightings: Iterable[Sighting], gone: list[Node], classes: Classes
) -> Iterator[Sighting]:
    """Yield an old picture's sightings, less one for each object that has been taken away.

    Each object is removed from `gone` once a sighting has been left out for it.
    """
    for sighting in sightings:
        taken = next((node for node in gone if could_be(sighting, node, classes=classes)), None)
        if taken:
            gone.remove(taken)
        contents = tuple(without_sightings_of(sighting.contents, gone, classes))
        if not taken:
            yield replace(sighting, contents=contents)


def _objects_by_marker(scene: Scene, observation: Observation) -> dict[int | None, str]:
    """Find the object that bears each marker in a look, which settles which sighting is of it."""
    markers = {sighting.marker for sighting in observation} - {None}
    if not markers:
        return {}
    return {node.marker: node.id for node in scene.objects() if node.marker in markers}


def _pair_off(indices: deque[int], nodes: deque[Node]) -> Iterator[tuple[int, Node]]:
    """Take one from each group at a time, until either is empty."""
    while indices and nodes:
        yield indices.popleft(), nodes.popleft()
