"""Translates a goal's tree into `logic`, as a compiler lowers a syntax tree.

The work is to decide which names stand for the same node. A bare name such as `mug` is one variable
throughout the goal. A counted name such as `2 mug` is too, but is chosen afresh in each turn of a
`for`. A name that occurs only under `not` belongs to that `not`, and so means "any".
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import count

from lookplangraph.scene.formulas import tree
from lookplangraph.scene.formulas.logic import (
    Every,
    Formula,
    Literal,
    Once,
    OneOf,
    Pairs,
    Some,
    Variable,
    all_of,
    negate,
)
from lookplangraph.scene.formulas.scoping import Key, Shared, bind_shared
from lookplangraph.scene.formulas.tree import Amount, Goal, Selector, Term


@lru_cache(maxsize=256)
def lower(goal: Goal) -> Formula:
    """The formula that a goal means. A goal that has no meaning is an `InputError`."""
    lowering, chosen = _Lowering(), dict[Key, Variable]()
    body = lowering.formula(goal, _Scope(bare=chosen, counted=chosen))
    return bind_shared(body, _by_variable(chosen))


@dataclass(frozen=True)
class _Scope:
    """The variables that the names in one part of a goal can refer to."""

    bare: dict[Key, Variable]
    """Where a new bare name is declared: in the whole goal, or in the `not` around it."""
    counted: dict[Key, Variable]
    """Where a new counted name is: the same, or else in the nearest `for`."""
    outer: Mapping[Key, Variable] = field(default_factory=dict)
    """The names declared outside the `not` that this scope is in."""
    loops: tuple[tuple[Selector, Variable], ...] = ()
    """The variables of the loops around this part, the innermost first."""

    def looping(self, selector: Selector) -> Variable | None:
        """The variable of the loop that a bare name refers to. It may leave the filters out."""
        for looped, variable in self.loops:
            if looped == selector:
                return variable
        for looped, variable in self.loops:
            if replace(looped, filters=()) == selector:
                return variable
        return None


class _Lowering:
    """Lowers one goal, and numbers its variables."""

    def __init__(self) -> None:
        self._fresh = count()

    def formula(self, goal: Goal, scope: _Scope) -> Formula:
        """Lower a goal that is not part of another, or is a loop's body."""
        self._declare(goal, scope)
        return self._part(goal, scope)

    def _declare(self, goal: Goal, scope: _Scope) -> None:
        """Make the variables of the names outside `not`, so that names under it can find them."""
        match goal:
            case tree.Fact():
                self._fact(goal, scope)
            case tree.And(parts) | tree.Or(parts) | tree.Then(parts):
                for part in parts:
                    self._declare(part, scope)
            case tree.For(term, body):
                self._declare(body, self._within(scope, term.selector))
            case tree.ForPairs(first, second, body):
                self._declare(body, self._within(scope, first, second))

    def _part(self, goal: Goal, scope: _Scope) -> Formula:
        match goal:
            case tree.Fact():
                return self._fact(goal, scope)
            case tree.Not(body):
                return self._negation(body, scope)
            case tree.And(parts):
                return all_of(self._part(part, scope) for part in parts)
            case tree.Or(parts):
                return OneOf(tuple(self._part(part, scope) for part in parts))
            case tree.Then(parts):
                staged = self._part(parts[0], scope)
                for part in parts[1:]:
                    staged = all_of([Once(staged), self._part(part, scope)])
                return staged
            case tree.For(term, body):
                inside = self._within(scope, term.selector)
                return _quantify(term, inside.loops[0][1], self._body(body, inside))
            case tree.ForPairs(first, second, body):
                inside = self._within(scope, first, second)
                variables = (inside.loops[0][1], inside.loops[1][1])
                return Pairs(variables, (first, second), self._body(body, inside))

    def _within(self, scope: _Scope, *selectors: Selector) -> _Scope:
        """The scope of a loop's body, with a new variable for each of the loop's selectors."""
        loops = tuple((selector, next(self._fresh)) for selector in selectors)
        return replace(scope, counted={}, loops=loops + scope.loops)

    def _body(self, body: Goal, scope: _Scope) -> Formula:
        lowered = self.formula(body, scope)
        return bind_shared(lowered, _by_variable(scope.counted), negatable=True)

    def _negation(self, body: Goal, scope: _Scope) -> Formula:
        """Names that occur only under `not` are chosen inside it, so they mean "any"."""
        own: dict[Key, Variable] = {}
        outer = {**scope.outer, **scope.bare, **scope.counted}
        inside = _Scope(own, own, outer, scope.loops)
        # `not ontop(all cup, table)` denies the fact of each cup in turn.
        in_turn: list[tuple[Selector, Variable]] = []
        if isinstance(body, tree.Fact):
            lowered = self._fact(body, inside, in_turn)
        else:
            lowered = self.formula(body, inside)
        result = negate(bind_shared(lowered, _by_variable(own), negatable=True))
        for selector, variable in in_turn:
            result = Every(variable, selector, result)
        return result

    def _fact(
        self, fact: tree.Fact, scope: _Scope, in_turn: list[tuple[Selector, Variable]] | None = None
    ) -> Formula:
        """Lower one fact.

        Under `not`, the caller passes `in_turn`. The terms with `all` or `each` are then added to
        it, so that their quantifiers can stand outside the negation.
        """
        last = fact.terms[-1]
        # In `inside(candle, each basket)`, each basket has a candle of its own.
        has_several_targets = len(fact.terms) == 2 and (last.universal or last.count != 1)
        variables: list[Variable] = []
        local: list[tuple[Term, Variable]] = []
        exact: list[tuple[Term, Variable]] = []
        for index, term in enumerate(fact.terms):
            variable = scope.looping(term.selector) if term.amount is Amount.THE else None
            if variable is None and not (has_several_targets and index == 0):
                variable = self._shared(term, scope, negated=in_turn is not None)
                if variable is not None and term.amount is Amount.EXACTLY:
                    exact.append((term, variable))
            if variable is None:
                variable = next(self._fresh)
                if term.universal and in_turn is not None:
                    in_turn.append((term.selector, variable))
                else:
                    local.append((term, variable))
            variables.append(variable)

        parts = [_with_quantifiers(Literal(fact.predicate, tuple(variables)), local)]
        for term, variable in exact:  # `exactly 2` also says that the fact holds of no more than 2.
            other = next(self._fresh)
            renamed = tuple(other if each == variable else each for each in variables)
            body = _with_quantifiers(Literal(fact.predicate, renamed), local)
            parts.append(Every(other, term.selector, negate(body), term.count))
        return all_of(parts)

    def _shared(self, term: Term, scope: _Scope, negated: bool) -> Variable | None:
        """The variable that a name keeps throughout the goal, if it is such a name."""
        if term.universal or term.amount is Amount.ANY:
            return None
        if term.amount is Amount.EXACTLY and (negated or term.count == 0):
            return None
        key = (term.selector, term.count)
        declared = scope.bare if term.amount is Amount.THE else scope.counted
        if key in scope.outer and (term.amount is Amount.THE or declared is scope.bare):
            return scope.outer[key]
        return declared.setdefault(key, next(self._fresh))


def _by_variable(declared: Mapping[Key, Variable]) -> Shared:
    return {variable: key for key, variable in declared.items()}


def _with_quantifiers(body: Formula, terms: list[tuple[Term, Variable]]) -> Formula:
    """Quantify the terms that belong to one fact alone. Those with `any` go innermost."""
    for term, variable in sorted(terms, key=lambda pair: pair[0].amount is not Amount.ANY):
        body = _quantify(term, variable, body)
    return body


def _quantify(term: Term, variable: Variable, body: Formula) -> Formula:
    """Wrap a body in the quantifier that a term's amount calls for."""
    if term.universal:
        return Every(variable, term.selector, body)
    enough = Some(variable, term.selector, body, term.count)
    if term.amount is not Amount.EXACTLY:
        return enough
    no_more = Every(variable, term.selector, negate(body), term.count)
    return all_of([enough, no_more]) if term.count else no_more
