"""The believed scene and its records, and the few steps by which both change together.

This is private to the package. The `from_*` files turn looks, actions and words into these steps.
"""

from collections import Counter
from dataclasses import dataclass, field, replace

from lookplangraph.memory.records import (
    Aspect,
    Belief,
    BeliefSource,
    BelievedPlace,
    Detail,
    Records,
)
from lookplangraph.scene.floor import Way, way
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Ability, Kind, Node, Relation, State

Side = tuple[str, Relation]
"""The top or the inside of a node."""


@dataclass
class Coverage:
    """Where the robot has looked in this run, and how far those looks can be trusted."""

    looks: dict[Side, list[float]] = field(default_factory=dict)
    """The miss rate of each look that showed a side."""
    exhausted: set[Side] = field(default_factory=set)
    """The sides at which another look would only show the same old picture."""
    surveyed: set[str] = field(default_factory=set)
    """The places whose furniture has been seen."""
    misses: Counter[str] = field(default_factory=Counter)
    """How many fallible looks in a row have not shown each object."""
    disproved: set[tuple[str, str]] = field(default_factory=set)
    """Each site and class for which a grasp has disproved a sighting."""
    revealed: dict[str, str] = field(default_factory=dict)
    """Each object of unknown carrier that appeared while a container was open, with that one."""

    def forget(self, node_id: str) -> None:
        """Discard the looks at a node, since they no longer say what it carries."""
        for relation in Relation:
            self.looks.pop((node_id, relation), None)


class Beliefs:
    """A scene graph that shows the believed values, with a record for each that was learned."""

    def __init__(self, scene_map: Scene) -> None:
        self.map = scene_map.copy()
        self.map.origins.clear()
        self.scene = self.map.copy()
        self.records = Records()
        self.coverage = Coverage()
        self.ways: dict[Way, Belief] = {}
        """Whether each way is open, where that was found otherwise than believed."""
        self.handled: set[str] = set()
        """The nodes that the robot has moved or changed."""
        self.dropped: dict[str, str] = {}
        """Each object that fell from the hand, with where the robot was when it noticed."""
        states = self.scene.domain.states.values()
        self.pairs = sorted({min(state, state.opposite) for state in states})
        """One state from each pair that this site knows."""
        if scene_map.holding:
            self.confirm(scene_map.holding, BeliefSource.DONE)
            self.records.learned_at.clear()

    def note_states(self, node_id: str, source: BeliefSource, *states: State) -> None:
        """Record how it is known which of each pair of states a node has in the scene."""
        node = self.scene[node_id]
        for state in states:
            self.records.write(node, state, state_of(node, state), source)

    def believe(self, node_id: str, state: State, source: BeliefSource) -> None:
        """Give a node a state and any that follows from it: what is locked is closed."""
        node, states = self.scene[node_id], [state]
        if state is State.LOCKED and Ability.OPEN in node.can:
            states.append(State.CLOSED)
        if state is State.OPEN and not node.states.isdisjoint((State.LOCKED, State.UNLOCKED)):
            states.append(State.UNLOCKED)
        self.scene.gain(node_id, *states)
        self.note_states(node_id, source, *states)

    def detail(self, node_id: str) -> Detail | None:
        """Return how closely a node's place is known at first hand, or None if it is not."""
        record = self.records.get(node_id, Aspect.PLACE)
        if record is None or record.value is None or not record.source.is_first_hand:
            return None
        return Detail(record.value.detail)

    def confirm(self, node_id: str, source: BeliefSource, detail: Detail | None = None) -> None:
        """Record that a node is where the scene has it, by default as closely as before."""
        node = self.scene[node_id]
        detail = detail or self.detail(node_id) or Detail.SITE
        spot = BelievedPlace(node.at or node.parent, node.relation, detail)
        self.records.write(node, Aspect.PLACE, spot, source)
        self.records.erase(node_id, Aspect.ABSENCE)
        del self.coverage.misses[node_id]

    def unplace(self, node_id: str, source: BeliefSource) -> None:
        """Record that an object's place is unknown. What it carries no longer counts as seen."""
        self._doubt_contents(node_id)
        self.scene.move(node_id, None)
        self.records.write(self.scene[node_id], Aspect.PLACE, None, source)

    def retract(self, node_id: str, source: BeliefSource) -> None:
        """Record that an object is not where the scene had it, so that its place is unknown."""
        node = self.scene[node_id]
        self.unplace(node_id, source)
        if node.parent:
            self.records.write(node, Aspect.ABSENCE, (node.parent,), source)

    def lose_grip(self) -> None:
        """Record that the held object has fallen. It may be anywhere, so no earlier look counts."""
        held = self.scene.holding
        if held:
            self.dropped[held] = self.scene.agent_at
            self.coverage.looks.clear()
            self.scene.holding = None
            self.unplace(held, BeliefSource.DONE)

    def relocate(self, node_id: str, spot: str | None, source: BeliefSource) -> None:
        """Move an asset or a person. What was seen on them may not have come along."""
        self.scene.locate(node_id, spot)
        self._doubt_contents(node_id)
        self.coverage.forget(node_id)
        self.records.write(self.scene[node_id], Aspect.PLACE, spot and BelievedPlace(spot), source)

    def miss(self, node_id: str, source: BeliefSource) -> None:
        """Record that an asset, a person or a door is not where the scene has it.

        A door that is not there is kept as one that stands open and cannot be shut.
        """
        node = self.scene[node_id]
        spot = node.at or node.parent
        if node.kind is Kind.DOOR:
            self.scene.put(replace(node, can=node.can - {Ability.OPEN}))
            self.believe(node_id, State.OPEN, source)
        elif spot:
            self.rule_out(node_id, [spot], source)
            self.relocate(node_id, None, source)

    def rule_out(self, node_id: str, spots: list[str], source: BeliefSource) -> None:
        """Record that a node is at none of these spots, besides any that were ruled out before."""
        earlier = self.records.get(node_id, Aspect.ABSENCE)
        earlier_spots = earlier.value if earlier else ()
        ruled_out = tuple(dict.fromkeys([*earlier_spots, *spots]))
        self.records.write(self.scene[node_id], Aspect.ABSENCE, ruled_out, source)

    def set_way(self, a: str, b: str, source: BeliefSource, *, is_open: bool) -> None:
        """Record that the way between two places is open, or is blocked."""
        floor = self.scene.floor
        self.scene.floor = floor.with_way(a, b) if is_open else floor.without(a, b)
        self.ways[way(a, b)] = Belief(is_open, source, self.records.now)

    def _doubt_contents(self, node_id: str) -> None:
        """Stop counting what a node carries as seen."""
        for item in self.scene.contents(node_id):
            if self.records.is_first_hand(item.id, Aspect.PLACE):
                self.records.erase(item.id, Aspect.PLACE)


def state_of(node: Node, pair: State) -> State | None:
    """Return whichever of a state and its opposite a node has, or None if neither."""
    if pair in node.states:
        return pair
    return pair.opposite if pair.opposite in node.states else None
