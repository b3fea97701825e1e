"""The syntax tree of a goal. It is immutable, and `str` of a tree parses back to the same tree."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from lookplangraph.scene.node import State


class Predicate(StrEnum):
    """What a fact can say besides a state."""

    INSIDE = "inside"
    ONTOP = "ontop"
    AT = "at"
    HOLDING = "holding"
    DELIVERED = "delivered"
    NEAR = "near"


PLACEMENTS = (Predicate.INSIDE, Predicate.ONTOP, Predicate.AT)
"""The predicates that take two names."""
TIMED = (State.HOT, State.CLEAN, State.TURNED_ON)
"""The states whose fact may say how long an appliance is to run."""


@dataclass(frozen=True)
class Like:
    """The filter `[red]` or `[not apple]`: a word that names the node or is its attribute."""

    names: tuple[str, ...]
    negated: bool = False

    def __str__(self) -> str:
        return _negated("|".join(self.names), self.negated)


@dataclass(frozen=True)
class Was:
    """The filter `[is dirty]`: the node was in this state at the start."""

    state: State
    negated: bool = False

    def __str__(self) -> str:
        return _negated(f"is {self.state}", self.negated)


@dataclass(frozen=True)
class From:
    """The filter `[from sink]`: the node was at such a carrier or place at the start."""

    source: "Selector"
    negated: bool = False

    def __str__(self) -> str:
        return _negated(f"from {self.source}", self.negated)


Filter = Like | Was | From


@dataclass(frozen=True)
class Selector:
    """A name with its filters, such as `apple|pear#1[red]`.

    It means the nodes that have one of the names and pass every filter. Selectors that differ in
    their `tag`, the number after `#`, stand for different nodes.
    """

    names: tuple[str, ...]
    filters: tuple[Filter, ...] = ()
    tag: int | None = None
    exact: bool = False
    """Whether the names are ids, and never the classes that are spelt the same."""

    def __str__(self) -> str:
        tag = "" if self.tag is None else f"#{self.tag}"
        filters = f"[{', '.join(map(str, self.filters))}]" if self.filters else ""
        return "|".join(self.names) + tag + filters


class Amount(StrEnum):
    """The word before a name that says how many of its nodes are meant."""

    THE = "the"
    """A bare name."""
    AT_LEAST = "at least"
    EXACTLY = "exactly"
    ALL = "all"
    EACH = "each"
    ANY = "any"


@dataclass(frozen=True)
class Term:
    """A selector, and how many of its nodes are meant."""

    selector: Selector
    """The name. `matching` finds the nodes that it stands for."""
    amount: Amount = Amount.THE
    """`"the"` for a bare name, or `"at least"`, `"exactly"`, `"all"`, `"each"` or `"any"`."""
    count: int = 1
    """The number that goes with `"at least"` and `"exactly"`."""

    @property
    def universal(self) -> bool:
        """Whether it speaks of every node that fits, as `all` and `each` do."""
        return self.amount in (Amount.ALL, Amount.EACH)

    def __str__(self) -> str:
        match self.amount:
            case Amount.THE:
                return str(self.selector)
            case Amount.AT_LEAST:
                return f"{self.count} {self.selector}"
            case Amount.EXACTLY:
                return f"exactly {self.count} {self.selector}"
        return f"{self.amount} {self.selector}"


@dataclass(frozen=True)
class Fact:
    """A predicate or a state, applied to one or two terms: `inside(apple, fridge)`."""

    predicate: Predicate | State
    """It equals its name as a string, such as `"inside"` or `"hot"`."""
    terms: tuple[Term, ...]
    """The thing and, for `inside`, `ontop` and `at`, where it is to be."""
    seconds: float | None = None
    """How long the appliance that brings it about is to run. It has no bearing on the truth."""

    def __str__(self) -> str:
        time = "" if self.seconds is None else f" for {self.seconds:g} s"
        return f"{self.predicate}({', '.join(map(str, self.terms))}){time}"


@dataclass(frozen=True)
class Not:
    """`not A`: the body does not hold."""

    body: "Goal"

    def __str__(self) -> str:
        return f"not {_bracketed(self.body, Or, And, Then)}"


@dataclass(frozen=True)
class Or:
    """`A or B`: at least one part holds."""

    parts: tuple["Goal", ...]

    def __str__(self) -> str:
        return " or ".join(_bracketed(part, Or, And, Then) for part in self.parts)


@dataclass(frozen=True)
class And:
    """`A; B`: every part holds."""

    parts: tuple["Goal", ...]

    def __str__(self) -> str:
        return "; ".join(_bracketed(part, And, Then) for part in self.parts)


@dataclass(frozen=True)
class Then:
    """`A then B`: each part holds in turn, and the last one at the end."""

    parts: tuple["Goal", ...]

    def __str__(self) -> str:
        return " then ".join(_bracketed(part, Then) for part in self.parts)


@dataclass(frozen=True)
class For:
    """`for each basket (...)`: the body holds for as many of the term's nodes as it says."""

    term: Term
    body: "Goal"

    def __str__(self) -> str:
        return f"for {self.term} ({self.body})"


@dataclass(frozen=True)
class ForPairs:
    """`for pairs sock, shoe (...)`: the body holds for a one-to-one matching of two groups."""

    first: Selector
    second: Selector
    body: "Goal"

    def __str__(self) -> str:
        return f"for pairs {self.first}, {self.second} ({self.body})"


Goal = Fact | Not | Or | And | Then | For | ForPairs


def joined(connective: type[And | Or | Then], parts: Sequence[Goal]) -> Goal:
    """One or more goals joined by a connective. A single goal stands for itself."""
    if len(parts) == 1:
        return parts[0]
    return connective(tuple(parts))


def merged(connective: type[And | Or], parts: Iterable[Goal]) -> Goal:
    """Goals joined as by `joined`, but without repeats, and without nesting of that connective."""
    flat: list[Goal] = []
    for part in parts:
        flat += part.parts if isinstance(part, connective) else [part]
    return joined(connective, list(dict.fromkeys(flat)))


def _negated(text: str, negated: bool) -> str:
    return f"not {text}" if negated else text


def _bracketed(goal: Goal, *looser: type) -> str:
    return f"({goal})" if isinstance(goal, looser) else str(goal)


def walk(goal: Goal) -> Iterator[Goal]:
    """A goal and all its parts, in the order written."""
    yield goal
    if isinstance(goal, Or | And | Then):
        for part in goal.parts:
            yield from walk(part)
    elif not isinstance(goal, Fact):
        yield from walk(goal.body)


def signed_facts(goal: Goal) -> Iterator[tuple[Fact, bool]]:
    """Each fact of a goal in the order written, and whether it is asked for rather than denied.

    A `Goal` is one `Fact`, or a tree of them that `;`, `or`, `then`, `not` and `for` have joined.
    This leaves out how they are joined, so ask `holds` whether the whole is met.
    """
    match goal:
        case Fact():
            yield goal, True
        case Not(body):
            for fact, is_wanted in signed_facts(body):
                yield fact, not is_wanted
        case For() | ForPairs():
            yield from signed_facts(goal.body)
        case _:
            for part in goal.parts:
                yield from signed_facts(part)


def facts_of(goal: Goal) -> list[Fact]:
    """Every fact that a goal mentions, whether it is to be true or false."""
    return [fact for fact, _ in signed_facts(goal)]


def wanted_facts(goal: Goal) -> list[Fact]:
    """The facts that a goal asks to be true, if only for a while."""
    return [fact for fact, is_wanted in signed_facts(goal) if is_wanted]


def has_stages(goal: Goal) -> bool:
    """Whether a goal has a `then`, so that more than the final scene bears on it."""
    return any(isinstance(part, Then) for part in walk(goal))


def rewrite(goal: Goal, change: Callable[[Selector], Selector]) -> Goal:
    """The goal with each selector changed. A `from` source changes before the selector it is in."""

    def source(old: Filter) -> Filter:
        return replace(old, source=selector(old.source)) if isinstance(old, From) else old

    def selector(old: Selector) -> Selector:
        return change(replace(old, filters=tuple(map(source, old.filters))))

    def term(old: Term) -> Term:
        return replace(old, selector=selector(old.selector))

    match goal:
        case Fact():
            return replace(goal, terms=tuple(map(term, goal.terms)))
        case Not(body):
            return Not(rewrite(body, change))
        case For(loop, body):
            return For(term(loop), rewrite(body, change))
        case ForPairs(first, second, body):
            return ForPairs(selector(first), selector(second), rewrite(body, change))
        case _:
            return replace(goal, parts=tuple(rewrite(part, change) for part in goal.parts))


def selectors(goal: Goal) -> list[Selector]:
    """Each of a goal's selectors once, `from` sources included."""
    found: dict[Selector, Selector] = {}
    rewrite(goal, lambda selector: found.setdefault(selector, selector))
    return list(found)


def names(goal: Goal) -> list[str]:
    """Each id, class and kind that a goal's selectors use, once."""
    return list(dict.fromkeys(name for selector in selectors(goal) for name in selector.names))
