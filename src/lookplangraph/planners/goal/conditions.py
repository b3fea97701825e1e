"""The types that a plan is made of: conditions, operators, the stages of a goal, and steps."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lookplangraph.scene.actions import Action
from lookplangraph.scene.formulas.tree import PLACEMENTS, Fact, Not, Predicate, Selector, Term
from lookplangraph.scene.goals.description import describe
from lookplangraph.scene.goals.facts import delivery_asset, is_true
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Ability, Kind, Node, Relation, State
from lookplangraph.scene.simulator import VERB_FOR
from lookplangraph.scene.skills import LOCATING, Atom, Skill

Toggle = tuple[str, Ability]
"""A door or a switch: the id of the node that has it, and the ability to open or to switch."""


class Condition(NamedTuple):
    """One fact about particular nodes, or its denial. In logic this is called a ground literal."""

    predicate: Predicate | State
    ids: tuple[str, ...]
    positive: bool = True
    nested: bool = False
    """For `at`: whether any depth counts, as an apple in a bowl in the oven is in the oven."""

    @staticmethod
    def outside(item: str, holder: str) -> "Condition":
        """The condition that an item is neither in nor on a holder, at any depth."""
        return Condition(Predicate.AT, (item, holder), positive=False, nested=True)

    @staticmethod
    def placement_of(node: Node) -> "Condition":
        """The condition that an object is on or in whatever carries it now."""
        assert node.parent is not None
        return Condition(Predicate(node.relation or Predicate.AT), (node.id, node.parent))

    def __str__(self) -> str:
        return str(self.atom)

    def in_words(self, scene: Scene) -> str:
        """The condition as an English clause, such as "the mug is clean"."""
        terms = tuple(Term(Selector((node_id,), exact=True)) for node_id in self.ids)
        fact = Fact(self.predicate, terms)
        return describe(fact if self.positive else Not(fact), scene)

    @property
    def atom(self) -> Atom:
        """The same fact in the form that `scene/` uses."""
        return Atom(self.predicate, self.ids, self.positive)

    @property
    def subject(self) -> str:
        """The node that the condition is about, such as the mug in `ontop(mug, table)`."""
        return self.ids[0]

    @property
    def state(self) -> State | None:
        """The state that the subject must gain. It is none if the condition is about a position."""
        if not isinstance(self.predicate, State):
            return None
        return self.predicate if self.positive else self.predicate.opposite

    @property
    def needs_a_skill(self) -> bool:
        """Whether it is about a state that no door or switch sets, such as being hot."""
        return self.state is not None and self.state not in VERB_FOR

    def holds(self, scene: Scene) -> bool:
        """Whether the condition is true of a scene."""
        if not self.nested:
            return is_true(scene, self.predicate, *self.ids) == self.positive
        item, holder = self.ids
        for node in (scene[item], *scene.ancestors(item)):
            if node.parent == holder:
                # What lies on top of a shut oven is not in it, as heating needs it to be.
                is_enclosed = {Ability.OPEN, Ability.CONTAIN} <= scene[holder].can
                return self.positive and (node.relation is Relation.INSIDE or not is_enclosed)
        return not self.positive

    def carrier(self, scene: Scene) -> str | None:
        """What the subject must be directly on or in. A room does not count."""
        is_placement = self.positive and self.predicate in PLACEMENTS
        if is_placement and scene[self.ids[1]].kind is not Kind.PLACE:
            return self.ids[1]
        return None

    def alternatives(self, scene: Scene) -> list[list["Condition"]]:
        """The sets of basic conditions that would each meet this one, the best first.

        Only `delivered` has to be translated, since its meaning depends on who is in the scene.
        """
        if self.predicate is not Predicate.DELIVERED:
            return [[self]]
        item = self.subject
        if recipient := scene.user or delivery_asset(scene):
            return [[Condition(Predicate.AT, (item, recipient), self.positive)]]
        held = Condition(Predicate.HOLDING, (item,), self.positive)
        if scene.user_at is None:
            return [[held]]
        if not self.positive:
            return [[held, self]]
        room = scene[scene.user_at].parent or scene.user_at
        held_out = [held, Condition(Predicate.NEAR, (scene.user_at,))]
        left_in_room = [self, Condition(Predicate.AT, (item, room))]
        if self.holds(scene) and not held.holds(scene):
            return [left_in_room, held_out]
        return [held_out, left_in_room]

    def implies(self, other: "Condition") -> bool:
        """Whether another condition holds whenever this one does."""
        if self.ids != other.ids or not self.positive:
            return self == other
        if not other.positive:
            return self.state is not None and self.state is other.state
        if self.predicate is other.predicate:
            return True
        are_placements = self.predicate in PLACEMENTS and other.predicate in PLACEMENTS
        return are_placements and Predicate.AT in (self.predicate, other.predicate)

    def undoes(self, other: "Condition") -> bool:
        """Whether bringing this condition about ends another one on the same subject."""
        if self._replace(positive=not self.positive) == other:
            return True
        if not (self.positive and other.positive):
            return False
        if self.state:
            return self.state.opposite is other.state
        are_positions = self.predicate in LOCATING and other.predicate in LOCATING
        return are_positions and not self.implies(other)

    def contradicts(self, other: "Condition", scene: Scene) -> bool:
        """Whether two conditions on one subject plainly cannot hold together (a mutex)."""
        if (self.predicate, self.ids) == (other.predicate, other.ids):
            return self.positive != other.positive
        if not (self.state and other.state):
            return self._rules_out_position(other, scene) or other._rules_out_position(self, scene)
        if self.state is not other.state.opposite:
            return False
        if self.needs_a_skill:  # A thing may be neither hot nor cold.
            return self.positive and other.positive
        has_either = not scene[self.subject].states.isdisjoint((self.state, other.state))
        return self.positive or has_either

    def _rules_out_position(self, other: "Condition", scene: Scene) -> bool:
        if not (self.positive and self.predicate in PLACEMENTS):
            return False
        if other.predicate not in PLACEMENTS:
            return other.positive and other.predicate is Predicate.HOLDING
        if not other.positive:
            return other.predicate is Predicate.AT and self.ids == other.ids
        is_in_a_room = self.carrier(scene) is None
        if self.ids == other.ids:
            return not is_in_a_room and Predicate.AT not in (self.predicate, other.predicate)
        # A thing can be on a table and in a room, but not on two tables or in two rooms.
        return is_in_a_room == (other.carrier(scene) is None)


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
        """The conditions that have a node as their subject."""
        return self._about.get(subject, ())

    def carrier(self, item: str) -> str | None:
        """What an item is to be directly on or in, if the conditions say."""
        return self._carriers.get(item)

    def destinations(self, item: str) -> list[str]:
        """What is to carry an item, what is to carry that, and so on."""
        chain: list[str] = []
        carrier = self.carrier(item)
        while carrier and carrier not in chain:
            chain.append(carrier)
            carrier = self.carrier(carrier)
        return chain


@dataclass(frozen=True)
class Operator:
    """A skill applied to particular nodes, with its preconditions and effects, as in STRIPS.

    A skill whose needs have alternatives gives one operator for each.
    """

    skill: Skill = field(compare=False)
    args: tuple[str, ...]
    action: Action
    """What the robot does. For a treatment such as heating, that is to start the appliance."""
    preconditions: tuple[Condition, ...]
    effects: tuple[Condition, ...]
    cost: float
    """In actions, once the preconditions hold."""

    def __str__(self) -> str:
        return str(Action(self.skill.verb, self.args))

    @property
    def is_treatment(self) -> bool:
        """Whether an appliance does the work on its contents, as in heating or washing."""
        return self.skill.by is not None

    def placements(self, scene: Scene) -> list[Condition]:
        """The preconditions that a thing be on or in another."""
        return [need for need in self.preconditions if need.carrier(scene)]


class Sweep(NamedTuple):
    """A search of every possible place, which `all` and "none" need before they count as met.

    Without it, an object that memory lacks could make the goal false.
    """

    selector: Selector
    within: tuple[str, ...] | None = None
    """The nodes in which such an object would matter; none means anywhere."""
    demands_members: bool = False
    """Whether something is to be done with each match, so that finding none is a failure."""


@dataclass
class GoalStage:
    """What must hold at one moment. A goal has one stage, and one more for each `then`."""

    key: Hashable
    """Identifies the stage from one plan to the next. It is none for the last stage."""
    conditions: list[Condition] = field(default_factory=list)
    chosen: dict[str, Selector] = field(default_factory=dict)
    """The nodes that must exist, each with the selector that it was chosen for."""
    sweeps: list[Sweep] = field(default_factory=list)


class PlanStep(NamedTuple):
    """One action of a plan, with what the planner needs to know when it is carried out."""

    action: Action
    tidying: bool = False
    """Whether it only restores something, and is not needed for the goal."""
    final_states: Mapping[Toggle, State] = {}
    """The state in which to leave the door or switch that this step works."""
    relies_on: tuple[str, ...] = ()
    """The nodes that it is meant to treat or that its skill needs, which should be seen first."""
    operator: Operator | None = None
    """The operator that it applies. It is none for a drive, a move, a door or a plain switch."""
    remark: str = ""
    """What the user should be told once it is done."""
    interrupts: bool = False
    """Whether it switches off an appliance that was found running."""
