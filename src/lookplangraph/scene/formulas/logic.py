"""What a goal means, as first-order logic with counting quantifiers, in negation normal form.

That form has `not` only on single facts. Scoring and planning both read it, so they cannot disagree
about the language.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from lookplangraph.errors import InputError
from lookplangraph.scene.formulas.tree import Predicate, Selector
from lookplangraph.scene.node import State

Variable = int


@dataclass(frozen=True)
class Literal:
    """One fact about the nodes that some variables stand for, or its denial."""

    predicate: Predicate | State
    variables: tuple[Variable, ...]
    positive: bool = True


@dataclass(frozen=True)
class Differ:
    """Two variables stand for different nodes or, if it is not `positive`, for the same one."""

    variables: tuple[Variable, Variable]
    positive: bool = True


@dataclass(frozen=True)
class AllOf:
    """A conjunction: every part holds."""

    parts: tuple["Formula", ...]


@dataclass(frozen=True)
class OneOf:
    """A disjunction: at least one part holds."""

    parts: tuple["Formula", ...]


@dataclass(frozen=True)
class Once:
    """The body holds now or held earlier. `then` is built from this."""

    body: "Formula"


@dataclass(frozen=True)
class Some:
    """An existential quantifier: the body holds for at least `count` of the selector's nodes."""

    variable: Variable
    selector: Selector
    body: "Formula"
    count: int = 1
    optional: bool = False
    """Whether the body may do without the nodes, where the scene has too few."""


@dataclass(frozen=True)
class Every:
    """A universal quantifier: the body holds for all the selector's nodes but at most `spare`."""

    variable: Variable
    selector: Selector
    body: "Formula"
    spare: int = 0


@dataclass(frozen=True)
class Apart:
    """Several `Some` formulas hold, and no node serves in two of them.

    This is what `mug#1` and `mug#2` become where they share no fact. It is solved as a bipartite
    matching, which spares a search through every way to assign the nodes.
    """

    roles: tuple[Some, ...]


@dataclass(frozen=True)
class Pairs:
    """The body holds for a one-to-one matching of two groups that uses up the smaller one."""

    variables: tuple[Variable, Variable]
    selectors: tuple[Selector, Selector]
    body: "Formula"


Formula = Literal | Differ | AllOf | OneOf | Once | Some | Every | Apart | Pairs


def all_of(parts: Iterable[Formula]) -> Formula:
    """A flat conjunction, with what is quickest to check first."""
    flat = [each for part in parts for each in conjuncts(part)]
    flat.sort(key=lambda part: not isinstance(part, Literal | Differ))
    return flat[0] if len(flat) == 1 else AllOf(tuple(flat))


def conjuncts(formula: Formula) -> tuple[Formula, ...]:
    """The parts of a conjunction. Any other formula is its own only part."""
    return formula.parts if isinstance(formula, AllOf) else (formula,)


def inner(formula: Formula) -> tuple[Formula, ...]:
    """A formula's direct parts."""
    match formula:
        case Literal() | Differ():
            return ()
        case AllOf(parts) | OneOf(parts):
            return parts
        case Apart(roles):
            return roles
        case _:
            return (formula.body,)


def mentioned(formula: Formula) -> set[Variable]:
    """The variables that occur in the facts of a formula."""
    if isinstance(formula, Literal | Differ):
        return set(formula.variables)
    return set().union(*map(mentioned, inner(formula)))


def has_alternatives(formula: Formula) -> bool:
    """Whether a formula has a disjunction anywhere in it."""
    return isinstance(formula, OneOf) or any(map(has_alternatives, inner(formula)))


def negate(formula: Formula) -> Formula:
    """The opposite of a formula, with the `not` pushed down to its facts by De Morgan's laws."""
    match formula:
        case Literal() | Differ():
            return replace(formula, positive=not formula.positive)
        case AllOf(parts):
            return OneOf(tuple(map(negate, parts)))
        case OneOf(parts):
            return all_of(map(negate, parts))
        case Some(variable, selector, body, count):
            return Every(variable, selector, negate(body), count - 1)
        case Every(variable, selector, body, spare):
            return Some(variable, selector, negate(body), spare + 1)
        case _:
            raise InputError("`then` and `for pairs` cannot stand under `not` or `for exactly`.")
