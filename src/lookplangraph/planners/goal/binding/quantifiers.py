"""What an `all` asks beyond its known members: where to look for more, and who else counts."""

from collections.abc import Iterator

from lookplangraph.planners.goal.binding.candidates import Candidates
from lookplangraph.planners.goal.conditions import Condition, Sweep
from lookplangraph.scene.formulas import logic
from lookplangraph.scene.formulas.logic import Formula
from lookplangraph.scene.formulas.tree import PLACEMENTS, Predicate, Selector
from lookplangraph.scene.goals.judge import NOTHING, Binding
from lookplangraph.scene.node import Kind
from lookplangraph.scene.simulator import VERB_FOR


def said_to_comply(every: logic.Every, candidates: Candidates) -> list[str]:
    """To shut all that are open is to have all shut, so those that the map calls shut count too."""
    scene, body = candidates.scene, every.body
    if every.spare or not isinstance(body, logic.Literal) or body.variables != (every.variable,):
        return []
    state = Condition(body.predicate, (), body.positive).state
    if state not in VERB_FOR or candidates.states_in(every.selector) != [state.opposite]:
        return []
    others = candidates.in_any_state(every.selector)
    return [node_id for node_id in others if state in scene[node_id].states and scene.site(node_id)]


def suspects(
    every: logic.Every, binding: Binding, candidates: Candidates
) -> tuple[str, ...] | None:
    """For "nothing is in X", the nodes to look in; none if a member anywhere would matter."""
    body, inner = every.body, {}
    while isinstance(body, logic.Every):
        inner[body.variable], body = body.selector, body.body
    if not isinstance(body, logic.Literal) or body.positive:
        return None
    if body.predicate not in PLACEMENTS:
        return () if body.predicate is Predicate.HOLDING else None
    item, target = body.variables
    if target == every.variable:
        return None if item in inner else ()
    if target not in inner:
        return (binding[target],) if binding[target] != NOTHING else ()
    if candidates.may_be_more(inner[target]):
        return None
    return tuple(candidates.existing(inner[target]))


def sweeps(
    every: logic.Every, members: list[str], within: tuple[str, ...] | None, candidates: Candidates
) -> Iterator[Sweep]:
    """The looks that rule out a member which memory lacks, or has in the wrong state."""
    has_objects = any(candidates.scene[member].kind is Kind.OBJECT for member in members)
    may_have_strayed = has_objects or candidates.may_be_more(every.selector)
    if within is None or (within and may_have_strayed):
        demands_members = not every.spare and _asks_something_of(every.variable, every.body)
        yield Sweep(every.selector, within, demands_members)
    furniture = candidates.furniture_by_state(every.selector)
    if furniture:
        yield Sweep(every.selector, furniture)


def too_few_to_share(
    every: logic.Every, members: list[str], candidates: Candidates
) -> logic.Some | None:
    """For "two candles in each basket", the candles, if there are too few to go round."""
    role = every.body
    if not isinstance(role, logic.Some) or role.optional:
        return None
    placed_in_each = any(
        part.positive and part.variables == (role.variable, every.variable)
        for part in logic.conjuncts(role.body)
        if isinstance(part, logic.Literal)
    )
    if not placed_in_each or any(candidates.scene[m].kind is Kind.PLACE for m in members):
        return None
    enough = len(candidates.existing(role.selector)) >= role.count * len(members)
    return None if enough else role


def universal(formula: Formula) -> Iterator[Selector]:
    """The selectors all of whose nodes a formula speaks of."""
    if isinstance(formula, logic.Every):
        yield formula.selector
    if isinstance(formula, logic.Pairs):
        yield from formula.selectors
    for part in logic.inner(formula):
        yield from universal(part)


def _asks_something_of(variable: logic.Variable, body: Formula) -> bool:
    """Whether a loop's body wants something for each member, as opposed to forbidding it."""
    if isinstance(body, logic.Literal):
        return body.positive and variable in body.variables
    asks = [_asks_something_of(variable, part) for part in logic.inner(body)]
    if isinstance(body, logic.OneOf):
        return all(asks)
    return any(asks) or body == logic.AllOf(())
