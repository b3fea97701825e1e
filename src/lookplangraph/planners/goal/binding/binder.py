"""A backtracking search for the nodes that a goal's variables stand for, the cheapest first."""

import heapq
import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from operator import attrgetter

from lookplangraph.planners.goal.binding import quantifiers
from lookplangraph.planners.goal.binding.candidates import Candidates
from lookplangraph.planners.goal.binding.cost_estimate import (
    NOT_IN_MEMORY,
    ChosenNode,
    CostEstimator,
    PartialBinding,
)
from lookplangraph.planners.goal.conditions import Condition, Sweep
from lookplangraph.planners.goal.errors import NoPlanError
from lookplangraph.planners.goal.run_state import RunState
from lookplangraph.scene.formulas import logic
from lookplangraph.scene.formulas.logic import Formula
from lookplangraph.scene.formulas.tree import Selector
from lookplangraph.scene.goals.description import noun
from lookplangraph.scene.goals.judge import NOTHING, Binding, Judge

MAX_BACKTRACKS = 1_000
"""Ends the search on a goal that is built as a puzzle, in about a second."""
SHORTLIST = 12
"""How many of a name's nodes are compared at a time, nearest first. It keeps a full shelf cheap."""
TOO_FEW = "There are too few"
"""How the reason for a failure begins when a count cannot be made up."""

Extensions = Iterator[PartialBinding]
"""The ways to extend a partial binding, the cheapest first. Each is made when it is asked for."""
Choice = Callable[[PartialBinding], Extensions]


@dataclass
class _Slot:
    """A variable for which one node is to be chosen."""

    role: logic.Some
    scope: Binding
    """The nodes of the variables that are already bound."""
    group: object
    """Slots of one group get different nodes."""
    allows_placeholder: bool = False
    must_be_seen: bool = True
    rankings: dict[str, list[str]] = field(default_factory=dict)
    """The order in which to try the nodes, for each site that the robot may start from."""

    def scope_with(self, node_id: str) -> Binding:
        """The scope of the role's body, once this node fills the slot."""
        return {**self.scope, self.role.variable: node_id}


class GoalBinder:
    """Finds the bindings of a goal by lazy depth-first search, with a limit on backtracking.

    There is a method for each kind of formula. It takes the `scope`, which has the nodes of the
    variables bound around the formula, the key of the `stage` that the formula belongs to, and the
    partial binding `so_far`. It yields the ways to extend that so that the formula holds.

    When it is `optimistic`, a name may stand for an object that memory lacks, and a placeholder is
    added to the scene. The other two options vary the order, for a restart. `rotation` rotates the
    parts of each conjunction, since early choices may block later ones. `last_first` takes the last
    of some alternatives first whatever it costs, since a dear one may serve several parts.
    """

    def __init__(
        self,
        estimator: CostEstimator,
        candidates: Candidates,
        run: RunState | None = None,
        *,
        optimistic: bool = False,
        rotation: int = 0,
        last_first: bool = False,
    ) -> None:
        self._estimator = estimator
        self._candidates = candidates
        self._run = run
        self._optimistic = optimistic
        self._rotation = rotation
        self._last_first = last_first
        self._scene = estimator.affordances.scene
        self._judge = Judge([self._scene], candidates)
        self._backtracks = 0
        self.reason = ""
        """The reason for the first failure, which is told if no binding is found."""

    @property
    def hit_limit(self) -> bool:
        """Whether the search gave up before it had tried every choice."""
        return self._backtracks > MAX_BACKTRACKS

    def bindings(self, formula: Formula) -> Extensions:
        """The complete bindings of a goal, roughly the cheapest first."""
        return self._expand(formula, {}, None, PartialBinding(0.0, self._scene.agent_at))

    def _expand(
        self, formula: Formula, scope: Binding, stage: Hashable, so_far: PartialBinding
    ) -> Extensions:
        match formula:
            case logic.Literal():
                return self._literal(formula, scope, stage, so_far)
            case logic.Differ():
                return iter([so_far] if self._judge.holds(formula, scope) else [])
            case logic.AllOf(parts):
                return self._all_of([(part, scope) for part in parts], stage, so_far)
            case logic.OneOf(parts):
                ways = [self._expand(part, scope, stage, so_far) for part in parts]
                return chain(*reversed(ways)) if self._last_first else _cheapest_first(ways)
            case logic.Once():
                return self._once(formula, scope, so_far)
            case logic.Some():
                return self._some((formula,), scope, stage, so_far)
            case logic.Apart(roles):
                return self._some(roles, scope, stage, so_far)
            case logic.Every():
                return self._every(formula, scope, stage, so_far)
            case logic.Pairs():
                return self._pairs(formula, scope, stage, so_far)

    def _literal(
        self, literal: logic.Literal, scope: Binding, stage: Hashable, so_far: PartialBinding
    ) -> Extensions:
        ids = tuple(scope[variable] for variable in literal.variables)
        if NOTHING in ids:
            if not literal.positive:
                yield so_far
            return
        fact = Condition(literal.predicate, ids, literal.positive)
        for conditions in fact.alternatives(self._scene):
            extended = so_far
            try:
                for condition in conditions:
                    extended = self._estimator.add(extended, stage, condition)
                    for recipient in set(condition.ids).difference(ids):  # Of a delivery.
                        selector = Selector((recipient,))
                        extended = self._relying_on(recipient, selector, stage, extended)
            except NoPlanError as error:
                self._note_failure(str(error))
            else:
                yield extended

    def _all_of(
        self, parts: Sequence[tuple[Formula, Binding]], stage: Hashable, so_far: PartialBinding
    ) -> Extensions:
        """Alternatives go last. What already holds goes early, so that it keeps its objects."""

        def order(part: tuple[Formula, Binding]) -> tuple[bool, ...]:
            formula, scope = part
            if isinstance(formula, logic.Literal | logic.Differ | logic.Once):
                return ()
            return logic.has_alternatives(formula), not self._judge.holds(formula, scope)

        choices = [partial(self._expand, *part, stage) for part in sorted(parts, key=order)]
        first = self._rotation % max(len(choices), 1)
        return self._backtrack(choices[first:] + choices[:first], so_far)

    def _once(self, once: logic.Once, scope: Binding, so_far: PartialBinding) -> Extensions:
        """An earlier stage. Once passed it stays so, unless one of its `all` gains a member."""
        mentioned = logic.mentioned(once)
        nodes = tuple(node for variable, node in scope.items() if variable in mentioned)
        sizes = [len(self._candidates.existing(each)) for each in quantifiers.universal(once)]
        key = (id(once), nodes, *sizes)
        if key in so_far.earlier_stages or (self._run and key in self._run.passed_stages):
            yield so_far
            return
        for extended in self._expand(once.body, scope, key, so_far):
            yield extended._replace(earlier_stages=(*extended.earlier_stages, key)).costing(1)

    def _some(
        self, roles: Sequence[logic.Some], scope: Binding, stage: Hashable, so_far: PartialBinding
    ) -> Extensions:
        """Choose as many nodes as each role counts, and no node twice."""
        for role in roles:
            if role.count > 1 and not self._has_enough(role, scope, stage, so_far):
                return self._count_on_finding(role, scope, stage, so_far)
        if len(roles) > 1:
            roles = sorted(roles, key=lambda role: not self._judge.holds(role, scope))
        group = object()
        choices: list[Choice] = []
        for role in roles:
            slot = _Slot(role, scope, group, allows_placeholder=self._optimistic)
            choices += [partial(self._fill, slot, stage)] * role.count
        return self._backtrack(choices, so_far)

    def _has_enough(
        self, role: logic.Some, scope: Binding, stage: Hashable, so_far: PartialBinding
    ) -> bool:
        """Whether as many nodes as a role counts could fill it, each taken alone."""
        known = self._candidates.existing(role.selector)
        if len(known) < role.count:
            return role.optional
        workable = 0
        for node_id in known:
            if any(self._expand(role.body, {**scope, role.variable: node_id}, stage, so_far)):
                workable += 1
                if workable == role.count:
                    return True
        return False

    def _count_on_finding(
        self, role: logic.Some, scope: Binding, stage: Hashable, so_far: PartialBinding
    ) -> Extensions:
        """For a count that memory cannot make up. All are found before any is moved.

        So one placeholder is enough, however many are lacking.
        """
        placeholder = self._candidates.add_placeholder(role.selector) if self._optimistic else None
        if placeholder is None:
            self._note_failure(f"{TOO_FEW} {noun(role.selector, plural=True)}.")
            return
        so_far = self._relying_on(placeholder, role.selector, stage, so_far).costing(NOT_IN_MEMORY)
        yield from self._expand(role.body, {**scope, role.variable: placeholder}, stage, so_far)

    def _every(
        self, every: logic.Every, scope: Binding, stage: Hashable, so_far: PartialBinding
    ) -> Extensions:
        """Meet the body for each known member, and require a sweep for any others."""
        candidates = self._candidates
        members = candidates.existing(every.selector)
        if self._run:
            members += quantifiers.said_to_comply(every, candidates)
            members = list(dict.fromkeys(members))
        within = quantifiers.where_members_matter(every, scope, candidates)
        for sweep in quantifiers.sweeps(every, members, within, candidates):
            so_far = so_far.requiring(stage, sweep)
        if every.spare:
            role = logic.Some(every.variable, every.selector, every.body)
            slot = _Slot(role, scope, object(), must_be_seen=within is None)
            choices = [partial(self._fill, slot, stage)] * (len(members) - every.spare)
            return self._backtrack(choices, so_far)
        if scarce := quantifiers.too_few_to_share(every, members, candidates):
            first_scope = {**scope, every.variable: members[0]}
            return self._count_on_finding(scarce, first_scope, stage, so_far)
        if within is None:
            for member in members:
                so_far = self._relying_on(member, every.selector, stage, so_far)
        parts = [(every.body, {**scope, every.variable: member}) for member in members]
        return self._all_of(parts, stage, so_far)

    def _pairs(
        self, pairs: logic.Pairs, scope: Binding, stage: Hashable, so_far: PartialBinding
    ) -> Extensions:
        """Give each member of the smaller side a partner of its own from the larger side."""
        sides = list(zip(pairs.variables, pairs.selectors, strict=True))
        sides.sort(key=lambda side: len(self._candidates.existing(side[1])))
        (variable, selector), larger_side = sides
        for each in pairs.selectors:
            so_far = so_far.requiring(stage, Sweep(each, demands_members=True))
        scopes = []
        for member in self._candidates.existing(selector):
            so_far = self._relying_on(member, selector, stage, so_far)
            scopes.append({**scope, variable: member})
        body = logic.all_of([logic.Differ(pairs.variables), pairs.body])
        partner = logic.Some(*larger_side, body)
        scopes.sort(key=lambda each: not self._judge.holds(partner, each))
        group = object()
        choices = [partial(self._fill, _Slot(partner, each, group), stage) for each in scopes]
        return self._backtrack(choices, so_far)

    def _fill(self, slot: _Slot, stage: Hashable, so_far: PartialBinding) -> Extensions:
        """Choose one node for a slot, among those that no slot of its group has taken."""
        role = slot.role

        def filled_with(node_id: str) -> Extensions:
            extended = so_far._replace(taken=so_far.taken.insert((slot.group, node_id)))
            if slot.must_be_seen:
                extended = self._relying_on(node_id, role.selector, stage, extended)
            return self._expand(role.body, slot.scope_with(node_id), stage, extended)

        if self.hit_limit:
            return
        ranked = self._ranked(slot, so_far.site)
        free = (node_id for node_id in ranked if (slot.group, node_id) not in so_far.taken)
        any_free = False
        while shortlist := list(islice(free, SHORTLIST)):
            any_free = True
            yield from _cheapest_first(map(filled_with, shortlist))
        if role.optional and not any_free:
            yield from self._expand(role.body, slot.scope_with(NOTHING), stage, so_far)
        placeholder = slot.allows_placeholder and self._candidates.add_placeholder(role.selector)
        if placeholder:
            for extended in filled_with(placeholder):
                yield extended.costing(NOT_IN_MEMORY)
        elif not any_free:
            no = "no other" if ranked else "no"
            self._note_failure(f"There is {no} {noun(role.selector)}.")

    def _ranked(self, slot: _Slot, start: str) -> list[str]:
        """A slot's nodes. Among many, those that need no work come first, and then the nearest."""

        def rank(node_id: str) -> tuple[bool, float]:
            needs_work = not self._judge.holds(slot.role.body, slot.scope_with(node_id))
            site = self._scene.site(node_id)
            if site is None:
                return needs_work, math.inf
            return needs_work, self._estimator.affordances.travel.metres(start, site)

        if start not in slot.rankings:
            known = self._candidates.existing(slot.role.selector)
            if len(known) > SHORTLIST:
                known.sort(key=rank)
            slot.rankings[start] = known
        return slot.rankings[start]

    def _relying_on(
        self, node_id: str, selector: Selector, stage: Hashable, so_far: PartialBinding
    ) -> PartialBinding:
        """Record that a stage needs a node, at the risk that memory is wrong about it."""
        if self._run is None:
            return so_far
        risk = self._estimator.risk(node_id, self._run.seen)
        return so_far.requiring(stage, ChosenNode(node_id, selector)).costing(risk)

    def _backtrack(self, choices: Sequence[Choice], start: PartialBinding) -> Extensions:
        """Make each choice after the one before, and go back when one has no way left."""
        stack = [iter([start])]
        while stack:
            extended = next(stack[-1], None)
            if extended is None:
                stack.pop()
                if len(stack) > 1:
                    self._backtracks += 1
                if self.hit_limit:
                    return
            elif len(stack) > len(choices):
                yield extended
            else:
                stack.append(choices[len(stack) - 1](extended))

    def _note_failure(self, reason: str) -> None:
        self.reason = self.reason or reason


def _cheapest_first(streams: Iterable[Extensions]) -> Extensions:
    """Merge streams of bindings, each of which is in the order of cost."""
    return iter(heapq.merge(*streams, key=attrgetter("cost")))
