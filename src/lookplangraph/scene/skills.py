"""A skill as data: what it takes, needs and gives. The built-in ones and a site's are alike."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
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
"""Each one multiplies the choices that a planner must try."""
_LOCATING = (*PLACEMENTS, Predicate.HOLDING)
_IMPLIES: dict[Predicate | State, Predicate] = {
    Predicate.ONTOP: Predicate.AT,
    Predicate.INSIDE: Predicate.AT,
    Predicate.HOLDING: Predicate.NEAR,
}
_ONE_OR_OTHER = (State.OPEN, State.CLOSED, State.TURNED_ON, State.TURNED_OFF, State.LOCKED)
"""To lose one of these states is to gain its opposite."""


class Atom(NamedTuple):
    """One plain fact, about a skill's parameters or about particular nodes."""

    predicate: Predicate | State
    names: tuple[str, ...]
    positive: bool = True

    def __str__(self) -> str:
        fact = f"{self.predicate}({', '.join(self.names)})"
        return fact if self.positive else f"not {fact}"


@dataclass(frozen=True)
class Parameter:
    """What a skill takes. A node must meet all that is given."""

    name: str
    cls: str | None = None
    can: frozenset[Ability] = frozenset()
    kinds: frozenset[Kind] = frozenset(Kind)

    @property
    def wanted(self) -> str:
        """Such as "cup" or "thing that can brew"."""
        noun = self.cls or (min(self.kinds) if len(self.kinds) == 1 else "thing")
        return f"{noun} that can {' and '.join(sorted(self.can))}" if self.can else noun


@dataclass(frozen=True)
class Skill:
    """An action schema: the parameters that it takes, its preconditions and its effects."""

    verb: Verb
    takes: tuple[Parameter, ...]
    needs: Goal | None
    required: tuple[Atom, ...]
    """The plain facts among the needs."""
    further: Goal | None
    """The rest of the needs: alternatives, amounts and filters."""
    gives: tuple[Atom, ...]
    says: tuple[str, ...] = ()
    seconds: float | None = None
    confirm: bool = False
    """Whether a spoken request that needs this skill is read back and confirmed first."""
    by: Verb | None = None
    """For a treatment, the skill that starts it when it is used on the appliance."""
    by_hand: bool = False
    """Whether the robot must reach what the skill takes last, behind any door."""

    def bind(self, atoms: Iterable[Atom], args: Sequence[str]) -> list[Atom]:
        """The same facts about the nodes that an action names."""
        index = self._index
        return [
            Atom(predicate, tuple([args[index[name]] for name in names]), positive)
            for predicate, names, positive in atoms
        ]

    def needs_of(self, args: Sequence[str]) -> Goal | None:
        """All the needs, as a goal about exactly these nodes."""
        return self.about(self.needs, args) if self.needs else None

    def about(self, goal: Goal, args: Sequence[str]) -> Goal:
        """A goal over the parameters, as one about the nodes that an action names."""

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
        """For a treatment, the state that the appliance's contents gain, such as `hot`."""
        return State(self.gives[0].predicate)

    @cached_property
    def fills_hand(self) -> bool:
        """Whether it leaves the robot holding something, and so needs an empty hand."""
        return any(atom.predicate is Predicate.HOLDING for atom in self.gives)

    @cached_property
    def _index(self) -> dict[str, int]:
        return {parameter.name: index for index, parameter in enumerate(self.takes)}


def declare(name: str, entry: Mapping[str, Any], states: Mapping[str, State]) -> Skill:
    """`entry` has the keys of a skill in a site's file, and its names are slugs."""
    takes = [_parameter(word, given) for word, given in entry.get("takes", {}).items()]
    names = [parameter.name for parameter in takes]
    if not 1 <= len(takes) <= MAX_PARAMETERS:
        raise InputError(f"takes must list from 1 to {MAX_PARAMETERS} things, like cup: cup.")
    needs = _goal("needs", entry["needs"], names, states) if entry.get("needs") else None
    parts = list(_conjuncts(needs)) if needs else []
    required = list(filter(None, (_atom(part, names) for part in parts)))
    further = [part for part in parts if not _atom(part, names)]
    gives = _gives(_goal("gives", entry["gives"], names, states), names)
    _check_consistent("needs", required)
    _check_consistent("gives", gives)
    if set(gives) <= set(required):
        raise InputError("it gives nothing that it does not already need.")
    _check_hand(required, gives)
    return Skill(
        Verb.named(name),
        tuple(_movable(parameter, required, gives) for parameter in takes),
        needs,
        tuple(required),
        _conjunction(further),
        tuple(gives),
        tuple(entry.get("says", ())),
        entry.get("seconds"),
        entry.get("confirm", False),
        Verb(entry["by"]) if "by" in entry else None,
        entry.get("by_hand", False),
    )


def _parameter(name: str, given: Mapping[str, Any]) -> Parameter:
    can = given.get("can", ())
    abilities = frozenset(map(Ability.named, [can] if isinstance(can, str) else can))
    kinds = frozenset({Kind(given["kind"])} if "kind" in given else Kind)
    if not (given.get("class") or abilities or "kind" in given):
        raise InputError(f"takes: say what {name} may be, by its class or by what it can do.")
    return Parameter(name, given.get("class"), abilities, kinds)


def _goal(key: str, text: str, names: list[str], states: Mapping[str, State]) -> Goal:
    try:
        goal = parse_with(text, states)
    except InputError as error:
        raise InputError(f"{key}: {str(error).replace('The goal is', 'it is')}") from None
    for part in tree.walk(goal):
        if isinstance(part, tree.Then):
            raise InputError(f"{key}: it cannot have `then`: its facts hold at one moment.")
        if isinstance(part, tree.Fact) and part.seconds is not None:
            raise InputError(f"{key}: it cannot have a time. Give the skill `seconds`.")
    looped = {name for selector in _loops(goal) for name in selector.names}
    terms = (t for part in tree.walk(goal) if isinstance(part, tree.Fact) for t in part.terms)
    bare = (name for term in terms if term.amount is Amount.THE for name in term.selector.names)
    for name in bare:
        if name not in names and name not in looped:
            hint = suggestion(name, names) or f" It takes {', '.join(names)}."
            other = f" For one in the map, write `any {name}`." if key == "needs" else ""
            raise InputError(f"{key}: {name} is not among what it takes.{hint}{other}")
    return goal


def _loops(goal: Goal) -> Iterator[Selector]:
    for part in tree.walk(goal):
        if isinstance(part, tree.For):
            yield part.term.selector
        elif isinstance(part, tree.ForPairs):
            yield from (part.first, part.second)


def _conjuncts(goal: Goal) -> Iterator[Goal]:
    if isinstance(goal, tree.And):
        for part in goal.parts:
            yield from _conjuncts(part)
    else:
        yield goal


def _conjunction(parts: list[Goal]) -> Goal | None:
    if len(parts) > 1:
        return tree.And(tuple(parts))
    return parts[0] if parts else None


def _atom(goal: Goal, names: Sequence[str]) -> Atom | None:
    """The goal as one fact about parameters, if that is all that it is."""
    fact = goal.body if isinstance(goal, tree.Not) else goal
    plain = {Term(Selector((name,))): name for name in names}
    if not isinstance(fact, tree.Fact) or not all(term in plain for term in fact.terms):
        return None
    return Atom(fact.predicate, tuple(plain[term] for term in fact.terms), fact is goal)


def _gives(goal: Goal, names: list[str]) -> list[Atom]:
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
    located = {atom.names[0] for atom in atoms if atom.positive and atom.predicate in _LOCATING}
    departures = [a for a in atoms if not a.positive and not isinstance(a.predicate, State)]
    for atom in departures:
        if atom.predicate is Predicate.NEAR or atom.names[0] not in located:
            raise InputError(f"gives: {atom} does not say where it is instead.")
    return [atom for atom in dict.fromkeys(atoms) if atom not in departures]


def _check_consistent(key: str, atoms: list[Atom]) -> None:
    for atom in atoms:
        if atom.positive and len(set(atom.names)) < len(atom.names):
            raise InputError(f"{key}: {atom} can never hold.")
    for first, second in combinations(atoms, 2):
        if _contradict(first, second):
            raise InputError(f"{key}: {first} and {second} cannot both hold.")


def _contradict(first: Atom, second: Atom) -> bool:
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
    if not predicates <= set(_LOCATING):
        return False
    if Predicate.HOLDING in predicates:
        return len(predicates) == 1 or first.names[0] == second.names[0]
    if first.names == second.names[::-1]:
        return True
    # `at` may be about a place, which a thing is in whatever carries it.
    return first.names[0] == second.names[0] and Predicate.AT not in predicates


def _check_hand(required: list[Atom], gives: list[Atom]) -> None:
    """There is one hand, so a skill that fills it must first let go of what it holds."""
    held = [a.names[0] for a in required if a.predicate is Predicate.HOLDING and a.positive]
    taken = [atom.names[0] for atom in gives if atom.predicate is Predicate.HOLDING]
    placed = {atom.names[0] for atom in gives if atom.predicate in PLACEMENTS}
    if held and taken and held != taken and held[0] not in placed:
        raise InputError(f"it gives holding({taken[0]}) while the one hand holds {held[0]}.")


def _movable(parameter: Parameter, required: list[Atom], gives: list[Atom]) -> Parameter:
    """What a skill holds or moves must be an object."""
    holds = [a for a in required if a.predicate is Predicate.HOLDING and a.positive]
    moves = [atom for atom in gives if atom.predicate in _LOCATING]
    if all(atom.names[0] != parameter.name for atom in (*holds, *moves)):
        return parameter
    if Kind.OBJECT not in parameter.kinds:
        raise InputError(f"it holds or moves {parameter.name}, which only an object allows.")
    return replace(parameter, kinds=frozenset({Kind.OBJECT}))
