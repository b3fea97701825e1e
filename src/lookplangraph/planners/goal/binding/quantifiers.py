"""What an `all` or a "none" asks beyond the members that memory knows.

The map may lack a member, or have one in the wrong state. These functions read a universal
quantifier, and say where the robot must look and which other nodes count.
"""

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
    """For "shut all the doors that are open", the doors that memory calls shut already.

    They count as members, so that each is checked to be shut. The same goes for switches.
    """
    scene, body = candidates.scene, every.body
    if every.spare or not isinstance(body, logic.Literal) or body.variables != (every.variable,):
        return []
    state = Condition(body.predicate, (), body.positive).state
    if state not in VERB_FOR or candidates.states_in(every.selector) != [state.opposite]:
        return []
    others = candidates.in_any_state(every.selector)
    return [node_id for node_id in others if state in scene[node_id].states and scene.site(node_id)]


def where_members_matter(
    every: logic.Every, scope: Binding, candidates: Candidates
) -> tuple[str, ...] | None:
    """The nodes in which an unknown member would make the formula false.

    For "no mug is in the sink", that is the sink. The result is none if a member anywhere would
    matter, and empty if none could.
    """
    body = every.body
    inner_selectors = {}
    while isinstance(body, logic.Every):
        inner_selectors[body.variable] = body.selector
        body = body.body
    if not isinstance(body, logic.Literal) or body.positive:
        return None
    if body.predicate is Predicate.HOLDING:
        return ()
    if body.predicate not in PLACEMENTS:
        return None
    item, target = body.variables
    if target == every.variable:  # Nothing is to be on the members.
        return None if item in inner_selectors else ()
    if target in inner_selectors:  # The members are to be on none of some things.
        if candidates.may_be_more(inner_selectors[target]):
            return None
        return tuple(candidates.existing(inner_selectors[target]))
    if scope[target] == NOTHING:
        return ()
    return (scope[target],)


def sweeps(
    every: logic.Every, members: list[str], within: tuple[str, ...] | None, candidates: Candidates
) -> Iterator[Sweep]:
    """The searches that rule out a member which memory lacks, or has in the wrong state."""
    has_objects = any(candidates.scene[member].kind is Kind.OBJECT for member in members)
    may_be_misplaced = has_objects or candidates.may_be_more(every.selector)
    if within is None or (within and may_be_misplaced):
        demands_members = not every.spare and _asks_something_of(every.variable, every.body)
        yield Sweep(every.selector, within, demands_members)
    if furniture := candidates.furniture_by_state(every.selector):
        yield Sweep(every.selector, furniture)


def too_few_to_share(
    every: logic.Every, members: list[str], candidates: Candidates
) -> logic.Some | None:
    """For "two candles in each basket", the role of the candles if there are too few for all."""
    role = every.body
    if not isinstance(role, logic.Some) or role.optional:
        return None
    literals = [part for part in logic.conjuncts(role.body) if isinstance(part, logic.Literal)]
    in_each = (role.variable, every.variable)
    if not any(literal.positive and literal.variables == in_each for literal in literals):
        return None
    if any(candidates.scene[member].kind is Kind.PLACE for member in members):
        return None
    if len(candidates.existing(role.selector)) >= role.count * len(members):
        return None
    return role


def universal(formula: Formula) -> Iterator[Selector]:
    """The selectors that a formula quantifies over with `all` or `for pairs`."""
    if isinstance(formula, logic.Every):
        yield formula.selector
    if isinstance(formula, logic.Pairs):
        yield from formula.selectors
    for part in logic.inner(formula):
        yield from universal(part)


def _asks_something_of(variable: logic.Variable, body: Formula) -> bool:
    """Whether a quantifier's body wants something for each member, as opposed to forbidding it."""
    if isinstance(body, logic.Literal):
        return body.positive and variable in body.variables
    asks = [_asks_something_of(variable, part) for part in logic.inner(body)]
    if isinstance(body, logic.OneOf):
        return all(asks)
    return any(asks) or body == logic.AllOf(())
