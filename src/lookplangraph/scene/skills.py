"""Skills as data, in the manner of STRIPS action schemas: what each takes, needs and gives.

`declare` makes a `Skill` from its entry in a site's file or in `knowledge/skills.yaml`, and says
what is wrong with a bad one. The built-in skills and a site's own are read in the same way.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

from lookplangraph.errors import InputError, suggestion
from lookplangraph.scene.actions import Verb
from lookplangraph.scene.formulas import tree
from lookplangraph.scene.formulas.parser import parse_with
from lookplangraph.scene.formulas.tree import (
    PLACEMENTS,
    Amount,
    Goal,
    Predicate,
    Selector,
    Term,
    rewrite,
)
from lookplangraph.scene.node import Ability, Kind, State

MAX_PARAMETERS = 6
"""The most things that a skill may take. Each multiplies the choices that a planner must try."""
LOCATING = (*PLACEMENTS, Predicate.HOLDING)
"""The predicates that say where an object is."""
_IMPLIES: dict[Predicate | State, Predicate] = {
    Predicate.ONTOP: Predicate.AT,
    Predicate.INSIDE: Predicate.AT,
    Predicate.HOLDING: Predicate.NEAR,
}
_ONE_OR_OTHER = (State.OPEN, State.CLOSED, State.TURNED_ON, State.TURNED_OFF, State.LOCKED)
"""To lose one of these states is to gain its opposite."""


class Atom(NamedTuple):
    """One plain fact or its denial, about a skill's parameters or about particular nodes."""

    predicate: Predicate | State
    names: tuple[str, ...]
    positive: bool = True

    def __str__(self) -> str:
        fact = f"{self.predicate}({', '.join(self.names)})"
        return fact if self.positive else f"not {fact}"


@dataclass(frozen=True)
class Parameter:
    """One of the things that a skill takes. A node must meet every requirement that is given."""

    name: str
    cls: str | None = None
    can: frozenset[Ability] = frozenset()
    kinds: frozenset[Kind] = frozenset(Kind)

    @property
    def wanted(self) -> str:
        """What it takes, in words such as "cup" or "thing that can brew"."""
        kind = min(self.kinds) if len(self.kinds) == 1 else "thing"
        noun = self.cls or kind
        if not self.can:
            return noun
        return f"{noun} that can {' and '.join(sorted(self.can))}"


@dataclass(frozen=True)
class Skill:
    """An action schema: the parameters that it takes, its preconditions and its effects.

    A *treatment* is a skill of an appliance, such as heating. The robot starts it `by` another
    skill, and it then acts on all that the appliance holds.
    """

    verb: Verb
    takes: tuple[Parameter, ...]
    needs: Goal | None
    """All of its preconditions, as one goal. `required` and `further` are its two halves."""
    required: tuple[Atom, ...]
    """The needs that are single facts, which are quick to check."""
    further: Goal | None
    """The needs that have alternatives, amounts or filters, and must be judged as a goal."""
    gives: tuple[Atom, ...]
    says: tuple[str, ...] = ()
    """The phrases with which people ask for it."""
    seconds: float | None = None
    """How long it takes, which is its cost in a plan."""
    confirm: bool = False
    """Whether a spoken request that needs this skill is read back and confirmed first."""
    by: Verb | None = None
    """For a treatment, the skill that it is started by, as heating is by `turn_on`."""
    by_hand: bool = False
    """Whether it is built-in work of the arm, such as `open`, whose last node must be in reach."""

    def bind(self, atoms: Iterable[Atom], args: Sequence[str]) -> list[Atom]:
        """Some facts about the parameters, restated about the nodes that an action names."""
        index = self._index
        return [
            Atom(predicate, tuple([args[index[name]] for name in names]), positive)
            for predicate, names, positive in atoms
        ]

    def needs_of(self, args: Sequence[str]) -> Goal | None:
        """All the needs, as a goal about exactly these nodes."""
        return self.about(self.needs, args) if self.needs else None

    def about(self, goal: Goal, args: Sequence[str]) -> Goal:
        """Do for a whole goal what `bind` does for single facts."""

        def bound(selector: Selector) -> Selector:
            if not all(name in self._index for name in selector.names):
                return selector
            ids = tuple(args[self._index[name]] for name in selector.names)
            return replace(selector, names=ids, exact=True)

        return rewrite(goal, bound)

    @cached_property
    def ability(self) -> Ability:
        """For a treatment, the ability that an appliance needs to give it, such as `heat`."""
        return Ability.named(self.verb)

    @property
    def state(self) -> State:
        """The state that a treatment or a switching skill gives, such as `hot` or `open`."""
        return State(self.gives[0].predicate)

    @cached_property
    def fills_hand(self) -> bool:
        """Whether it leaves the robot holding something, and so needs an empty hand."""
        return any(atom.predicate is Predicate.HOLDING for atom in self.gives)

    @cached_property
    def _index(self) -> dict[str, int]:
        return {parameter.name: index for index, parameter in enumerate(self.takes)}


def declare(name: str, entry: Mapping[str, Any], states: Mapping[str, State]) -> Skill:
    """Make a skill from its entry in a site's file, in which every name is a slug.

    A declaration that is wrong or contradictory is an `InputError`.
    """
    takes = [_parameter(word, given) for word, given in entry.get("takes", {}).items()]
    names = [parameter.name for parameter in takes]
    if not 1 <= len(takes) <= MAX_PARAMETERS:
        raise InputError(f"takes must list from 1 to {MAX_PARAMETERS} things, like cup: cup.")
    needs = None
    required: list[Atom] = []
    further: list[Goal] = []
    if entry.get("needs"):
        needs = _goal("needs", entry["needs"], names, states)
        for part in _conjuncts(needs):
            if atom := _atom(part, names):
                required.append(atom)
            else:
                further.append(part)
    gives = _effects(_goal("gives", entry["gives"], names, states), names)
    _check_consistent("needs", required)
    if set(gives) <= set(required):
        raise InputError("it gives nothing that it does not already need.")
    _check_hand(required, gives)
    started_by = Verb(entry["by"]) if "by" in entry else None
    return Skill(
        verb=Verb.named(name),
        takes=tuple(_movable(parameter, required, gives) for parameter in takes),
        needs=needs,
        required=tuple(required),
        further=tree.joined(tree.And, further) if further else None,
        gives=tuple(gives),
        says=tuple(entry.get("says", ())),
        seconds=entry.get("seconds"),
        confirm=entry.get("confirm", False),
        by=started_by,
        by_hand=entry.get("by_hand", False),
    )


def _parameter(name: str, given: Mapping[str, Any]) -> Parameter:
    can = given.get("can", ())
    abilities = frozenset(map(Ability.named, [can] if isinstance(can, str) else can))
    kinds = frozenset({Kind(given["kind"])} if "kind" in given else Kind)
    if not (given.get("class") or abilities or "kind" in given):
        raise InputError(f"takes: say what {name} may be, by its class or by what it can do.")
    return Parameter(name, given.get("class"), abilities, kinds)


def _goal(key: str, text: str, names: list[str], states: Mapping[str, State]) -> Goal:
    """Parse the `needs` or the `gives` of a skill whose parameters have these names."""
    try:
        goal = parse_with(text, states)
    except InputError as error:
        raise InputError(f"{key}: {str(error).replace('The goal is', 'it is')}") from None
    if tree.has_stages(goal):
        raise InputError(f"{key}: it cannot have `then`: its facts hold at one moment.")
    if any(fact.seconds is not None for fact in tree.facts_of(goal)):
        raise InputError(f"{key}: it cannot have a time. Give the skill `seconds`.")
    for name in _free_names(goal):
        if name not in names:
            hint = suggestion(name, names) or f" It takes {', '.join(names)}."
            if key == "needs":
                hint += f" For one in the map, write `any {name}`."
            raise InputError(f"{key}: {name} is not among what it takes.{hint}")
    return goal


def _free_names(goal: Goal) -> list[str]:
    """The names in a goal that have no amount, and that no `for` introduces."""
    bare: list[str] = []
    looped: set[str] = set()
    for part in tree.walk(goal):
        if isinstance(part, tree.For):
            looped.update(part.term.selector.names)
        elif isinstance(part, tree.ForPairs):
            looped.update(part.first.names, part.second.names)
        elif isinstance(part, tree.Fact):
            for term in part.terms:
                if term.amount is Amount.THE:
                    bare += term.selector.names
    return [name for name in bare if name not in looped]


def _conjuncts(goal: Goal) -> Iterator[Goal]:
    if isinstance(goal, tree.And):
        for part in goal.parts:
            yield from _conjuncts(part)
    else:
        yield goal


def _atom(goal: Goal, names: Sequence[str]) -> Atom | None:
    """A goal as one plain fact about the parameters; none if it is anything more."""
    fact, is_positive = (goal.body, False) if isinstance(goal, tree.Not) else (goal, True)
    plain = {Term(Selector((name,))): name for name in names}
    if not isinstance(fact, tree.Fact) or not all(term in plain for term in fact.terms):
        return None
    return Atom(fact.predicate, tuple(plain[term] for term in fact.terms), is_positive)


def _effects(goal: Goal, names: list[str]) -> list[Atom]:
    """The plain facts that a skill's `gives` amounts to."""
    atoms = []
    for part in _conjuncts(goal):
        atom = _atom(part, names)
        if atom is None:
            raise InputError(
                f"gives: {part} is not a plain fact. It has no `or`, amount or filter."
            )
        if atom.predicate is Predicate.DELIVERED:
            raise InputError(f"gives: {atom} does not say where the thing is. Use at or ontop.")
        if not atom.positive and atom.predicate in _ONE_OR_OTHER:
            atom = Atom(State(atom.predicate).opposite, atom.names)
        atoms.append(atom)
    _check_consistent("gives", atoms)
    located = _subjects(atoms, LOCATING)
    effects = []
    for atom in dict.fromkeys(atoms):
        if atom.positive or isinstance(atom.predicate, State):
            effects.append(atom)
        # That a thing leaves one place need not be kept, so long as another fact gives it a place.
        elif atom.predicate is Predicate.NEAR or atom.names[0] not in located:
            raise InputError(f"gives: {atom} does not say where it is instead.")
    return effects


def _subjects(atoms: list[Atom], predicates: Collection[Predicate]) -> list[str]:
    """The first name of each fact that affirms one of these predicates."""
    return [atom.names[0] for atom in atoms if atom.positive and atom.predicate in predicates]


def _check_consistent(key: str, atoms: list[Atom]) -> None:
    for atom in atoms:
        if atom.positive and len(set(atom.names)) < len(atom.names):
            raise InputError(f"{key}: {atom} can never hold.")
    for first, second in combinations(atoms, 2):
        if _contradict(first, second):
            raise InputError(f"{key}: {first} and {second} cannot both hold.")


def _contradict(first: Atom, second: Atom) -> bool:
    """Whether two facts can never hold at once."""
    if first.positive != second.positive:
        true, false = (first, second) if first.positive else (second, first)
        implied = (true.predicate, _IMPLIES.get(true.predicate))
        return true.names == false.names and false.predicate in implied
    predicates = {first.predicate, second.predicate}
    if not first.positive or first == second:
        return False
    if isinstance(first.predicate, State):
        clashes = ({first.predicate, first.predicate.opposite}, {State.OPEN, State.LOCKED})
        return first.names == second.names and predicates in clashes
    if not predicates <= set(LOCATING):
        return False
    if Predicate.HOLDING in predicates:
        holds_two_things = first.predicate is second.predicate
        return holds_two_things or first.names[0] == second.names[0]
    if first.names == second.names[::-1]:
        return True
    # `at` may be about a place, which a thing is in whatever carries it.
    return first.names[0] == second.names[0] and Predicate.AT not in predicates


def _check_hand(required: list[Atom], gives: list[Atom]) -> None:
    """There is one hand, so a skill that fills it must first let go of what it holds."""
    held = _subjects(required, [Predicate.HOLDING])
    taken = _subjects(gives, [Predicate.HOLDING])
    if not held or not taken or held == taken:
        return
    if held[0] not in _subjects(gives, PLACEMENTS):
        raise InputError(f"it gives holding({taken[0]}) while the one hand holds {held[0]}.")


def _movable(parameter: Parameter, required: list[Atom], gives: list[Atom]) -> Parameter:
    """A parameter, narrowed to objects if the skill holds or moves it."""
    handled = _subjects(required, [Predicate.HOLDING]) + _subjects(gives, LOCATING)
    if parameter.name not in handled:
        return parameter
    if Kind.OBJECT not in parameter.kinds:
        raise InputError(f"it holds or moves {parameter.name}, which only an object allows.")
    return replace(parameter, kinds=frozenset({Kind.OBJECT}))
