"""Facts about particular nodes: what a goal comes to once its instances are chosen."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lookplangraph.scene.actions import Action
from lookplangraph.scene.formulas.tree import PLACEMENTS, Fact, Not, Predicate, Selector, Term
from lookplangraph.scene.goals.description import describe
from lookplangraph.scene.goals.facts import delivery_asset, is_true
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Ability, Kind, Node, Relation, State
from lookplangraph.scene.simulator import VERB_FOR
from lookplangraph.scene.skills import Atom, Skill

_POSITIONS = (*PLACEMENTS, Predicate.HOLDING)

Control = tuple[str, Ability]
"""A node's door or its switch."""


class Condition(NamedTuple):
    """A ground literal: one fact about particular nodes, or its denial."""

    predicate: Predicate | State
    ids: tuple[str, ...]
    positive: bool = True
    nested: bool = False
    """For `at`: whether any depth counts, as an apple in a bowl in the oven is in the oven."""

    @staticmethod
    def apart(item: str, holder: str) -> "Condition":
        """That an item is nowhere in or on something."""
        return Condition(Predicate.AT, (item, holder), positive=False, nested=True)

    @staticmethod
    def placement_of(node: Node) -> "Condition":
        """That an object which rests on something is where it is now."""
        assert node.parent is not None
        return Condition(Predicate(node.relation or Predicate.AT), (node.id, node.parent))

    def __str__(self) -> str:
        return str(Atom(self.predicate, self.ids, self.positive))

    def in_words(self, scene: Scene) -> str:
        """As a clause: "the mug is clean"."""
        terms = tuple(Term(Selector((node_id,), exact=True)) for node_id in self.ids)
        fact = Fact(self.predicate, terms)
        return describe(fact if self.positive else Not(fact), scene)

    @property
    def subject(self) -> str:
        """The node that it says something of."""
        return self.ids[0]

    @property
    def state(self) -> State | None:
        """The state whose gain meets this condition, if it is about a state."""
        if not isinstance(self.predicate, State):
            return None
        return self.predicate if self.positive else self.predicate.opposite

    @property
    def needs_a_skill(self) -> bool:
        """Whether it is about a state that no door or switch sets, such as being hot."""
        return self.state is not None and self.state not in VERB_FOR

    def holds(self, scene: Scene) -> bool:
        """Whether it is true of a scene."""
        if not self.nested:
            return is_true(scene, self.predicate, *self.ids) == self.positive
        item, holder = self.ids
        chain = (scene[item], *scene.ancestors(item))
        outermost = next((node for node in chain if node.parent == holder), None)
        if outermost is None or not self.positive:
            return (outermost is None) != self.positive
        is_enclosed = {Ability.OPEN, Ability.CONTAIN} <= scene[holder].can
        return outermost.relation is Relation.INSIDE or not is_enclosed  # Not on the oven's top.

    def carrier(self, scene: Scene) -> str | None:
        """The direct parent that this condition demands, if it demands one."""
        placing = self.positive and self.predicate in PLACEMENTS
        return self.ids[1] if placing and scene[self.ids[1]].kind is not Kind.PLACE else None

    def plain_ways(self, scene: Scene) -> list[list["Condition"]]:
        """The plainer conditions that `delivered` comes to in a scene. Any other is its own."""
        if self.predicate is not Predicate.DELIVERED:
            return [[self]]
        item, taker = self.subject, scene.user or delivery_asset(scene)
        if taker:
            return [[Condition(Predicate.AT, (item, taker), self.positive)]]
        held = Condition(Predicate.HOLDING, (item,), self.positive)
        if scene.user_at is None:
            return [[held]]
        if not self.positive:
            return [[held, self]]
        room = scene[scene.user_at].parent or scene.user_at
        held_out = [held, Condition(Predicate.NEAR, (scene.user_at,))]
        left_there = [self, Condition(Predicate.AT, (item, room))]
        is_there_already = self.holds(scene) and not held.holds(scene)
        return [left_there, held_out] if is_there_already else [held_out, left_there]

    def implies(self, other: "Condition") -> bool:
        """Whether another condition holds whenever this one does."""
        if self.ids != other.ids or not self.positive:
            return self == other
        if not other.positive:
            return self.state is not None and self.state is other.state
        predicates = (self.predicate, other.predicate)
        loosely_placed = Predicate.AT in predicates and all(p in PLACEMENTS for p in predicates)
        return self.predicate is other.predicate or loosely_placed

    def undoes(self, other: "Condition") -> bool:
        """Whether bringing this about ends another condition on the same subject."""
        if self._replace(positive=not self.positive) == other:
            return True
        if not (self.positive and other.positive):
            return False
        if self.state:
            return self.state.opposite is other.state
        moves = self.predicate in _POSITIONS and other.predicate in _POSITIONS
        return moves and not self.implies(other)

    def clashes(self, other: "Condition", scene: Scene) -> bool:
        """Whether two conditions on one subject plainly cannot hold together."""
        if (self.predicate, self.ids) == (other.predicate, other.ids):
            return self.positive != other.positive
        if self.state and other.state:
            if self.state is not other.state.opposite:
                return False
            may_have_neither = self.state not in VERB_FOR
            if may_have_neither and not (self.positive and other.positive):
                return False
            return self.positive or not scene[self.subject].states.isdisjoint(
                (self.state, other.state)
            )
        return self._excludes(other, scene) or other._excludes(self, scene)

    def _excludes(self, other: "Condition", scene: Scene) -> bool:
        if not (self.positive and self.predicate in PLACEMENTS):
            return False
        if other.predicate not in PLACEMENTS:
            return other.positive and other.predicate is Predicate.HOLDING
        if not other.positive:
            return other.predicate is Predicate.AT and self.ids == other.ids
        mine, theirs = self.carrier(scene), other.carrier(scene)
        if self.ids == other.ids:
            return mine is not None and Predicate.AT not in (self.predicate, other.predicate)
        return (mine is None) == (theirs is None)  # Two places, or two carriers.


class ConditionSet:
    """Conditions that are to hold together, indexed by their subject."""

    def __init__(self, scene: Scene, conditions: Iterable[Condition]) -> None:
        self._all = list(conditions)
        self._about: dict[str, list[Condition]] = defaultdict(list)
        self._carriers: dict[str, str] = {}
        for condition in self._all:
            self._about[condition.subject].append(condition)
            if carrier := condition.carrier(scene):
                self._carriers.setdefault(condition.subject, carrier)

    def __iter__(self) -> Iterator[Condition]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)

    def about(self, subject: str) -> Sequence[Condition]:
        """The conditions on one node."""
        return self._about.get(subject, ())

    def carrier(self, item: str) -> str | None:
        """The direct parent that is wanted for an item."""
        return self._carriers.get(item)

    def destinations(self, item: str) -> list[str]:
        """The wanted parent of an item, that one's wanted parent, and so on."""
        chain: list[str] = []
        carrier = self.carrier(item)
        while carrier and carrier not in chain:
            chain.append(carrier)
            carrier = self.carrier(carrier)
        return chain


@dataclass(frozen=True)
class Operator:
    """A skill applied to particular nodes, with one way to meet its needs."""

    skill: Skill = field(compare=False)
    args: tuple[str, ...]
    action: Action
    """What the robot does. For a treatment, that is to start the appliance."""
    preconditions: tuple[Condition, ...]
    effects: tuple[Condition, ...]
    cost: float
    """In actions, once the preconditions hold."""

    def __str__(self) -> str:
        return str(Action(self.skill.verb, self.args))

    def placements(self, scene: Scene) -> list[Condition]:
        """The preconditions that a thing be on or in another."""
        return [need for need in self.preconditions if need.carrier(scene)]


class Sweep(NamedTuple):
    """A part of the goal that a thing missing from memory could break."""

    selector: Selector
    within: tuple[str, ...] | None = None
    """The nodes in which such an object would matter; none means anywhere."""
    demands_members: bool = False
    """Whether something is to be done with each, so that having none is a failure."""


@dataclass
class GoalStage:
    """What must hold at one moment."""

    key: Hashable
    conditions: list[Condition] = field(default_factory=list)
    chosen: dict[str, Selector] = field(default_factory=dict)
    """The nodes that must exist, each with the selector that it was chosen for."""
    sweeps: list[Sweep] = field(default_factory=list)
