"""Grounds a goal: chooses the nodes for its names, and among its alternatives, cheapest first."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from lookplangraph.planners.goal.binding import quantifiers
from lookplangraph.planners.goal.binding.backtracking import (
    Backtracking,
    Choice,
    Drafts,
    cheapest,
)
from lookplangraph.planners.goal.binding.candidates import Candidates
from lookplangraph.planners.goal.binding.cost_estimate import IMAGINED, CostEstimator
from lookplangraph.planners.goal.binding.draft import Chosen, PartialBinding
from lookplangraph.planners.goal.conditions import Condition, Sweep
from lookplangraph.planners.goal.errors import NoPlanError
from lookplangraph.planners.goal.run_state import RunState
from lookplangraph.scene.formulas import logic
from lookplangraph.scene.formulas.logic import Formula
from lookplangraph.scene.formulas.tree import Selector
from lookplangraph.scene.goals.description import noun
from lookplangraph.scene.goals.judge import NOTHING, Binding, Judge

SHORTLIST = 12
"""How many of a name's nodes are compared at a time, nearest first. It keeps a full shelf cheap."""
TOO_FEW = "There are too few"
"""How the reason begins when a count cannot be made up."""


class Start(NamedTuple):
    """What makes one start of the search differ from another."""

    turn: int = 0
    """Rotates the parts of each conjunction, for when early choices block later ones."""
    last_first: bool = False
    """Takes alternatives from the last, cheapest or not: a dear one may serve several parts."""


FIRST_START = Start()


@dataclass
class _Seat:
    """A name that one node must be chosen for."""

    role: logic.Some
    binding: Binding
    token: object
    """Seats that share a token get different nodes."""
    may_imagine: bool = False
    must_be_seen: bool = True
    rankings: dict[str, list[str]] = field(default_factory=dict)
    """The order in which to try the nodes, for each site that the agent may start from."""

    def filled_by(self, node_id: str) -> Binding:
        """The binding under which the role's body is judged, with this node in the seat."""
        return {**self.binding, self.role.variable: node_id}


class GoalBinder:
    """A lazy backtracking search. Each method yields the ways to extend a draft.

    With `imagine`, a name may stand for an object that memory lacks; it is added to the scene.
    """

    def __init__(
        self,
        estimator: CostEstimator,
        candidates: Candidates,
        progress: RunState | None = None,
        imagine: bool = False,
        start: Start = FIRST_START,
    ) -> None:
        self._estimator, self._affordances = estimator, estimator.affordances
        self._scene = self._affordances.scene
        self._candidates, self._progress, self._imagine = candidates, progress, imagine
        self._judge = Judge([self._scene], candidates)
        self._start, self._backtracking = start, Backtracking()
        self.reason = ""
        """Why the first choice that failed did."""

    @property
    def cut_short(self) -> bool:
        """Whether the search gave up before it had tried every choice."""
        return self._backtracking.cut_short

    def drafts(self, formula: Formula) -> Drafts:
        """The groundings of a goal, roughly the cheapest first. Each is made when asked for."""
        return self._expand(formula, {}, None, PartialBinding(0.0, self._scene.agent_at))

    def _expand(
        self, formula: Formula, binding: Binding, stage: Hashable, draft: PartialBinding
    ) -> Drafts:
        match formula:
            case logic.Literal():
                return self._literal(formula, binding, stage, draft)
            case logic.Differ():
                return iter([draft] if self._judge.holds(formula, binding) else [])
            case logic.AllOf(parts):
                return self._together([(part, binding) for part in parts], stage, draft)
            case logic.OneOf(parts):
                ways = [self._expand(part, binding, stage, draft) for part in parts]
                return chain(*ways[::-1]) if self._start.last_first else cheapest(ways)
            case logic.Once():
                return self._once(formula, binding, draft)
            case logic.Some():
                return self._fill((formula,), binding, stage, draft)
            case logic.Apart(roles):
                return self._fill(roles, binding, stage, draft)
            case logic.Every():
                return self._every(formula, binding, stage, draft)
            case logic.Pairs():
                return self._pairs(formula, binding, stage, draft)

    def _literal(
        self, literal: logic.Literal, binding: Binding, stage: Hashable, draft: PartialBinding
    ) -> Drafts:
        ids = tuple(binding[variable] for variable in literal.variables)
        if NOTHING in ids:
            if not literal.positive:
                yield draft
            return
        for way in Condition(literal.predicate, ids, literal.positive).plain_ways(self._scene):
            try:
                extended = draft
                for condition in way:
                    extended = self._estimator.add(extended, stage, condition)
                    for user in set(condition.ids).difference(ids):
                        extended = self._relying(extended, stage, user, Selector((user,)))
            except NoPlanError as error:
                self._fail(str(error))
            else:
                yield extended

    def _once(self, once: logic.Once, binding: Binding, draft: PartialBinding) -> Drafts:
        """A stage that was passed stays so, unless one of its `all` has since gained a member."""
        used = logic.mentioned(once)
        nodes = tuple(node for variable, node in binding.items() if variable in used)
        sizes = (
            len(self._candidates.existing(selector)) for selector in quantifiers.universal(once)
        )
        key = (id(once), nodes, *sizes)
        if key in draft.earlier or (self._progress and key in self._progress.passed):
            yield draft
            return
        for extended in self._expand(once.body, binding, key, draft):
            yield extended._replace(earlier=(*extended.earlier, key)).paying(1)

    def _fill(
        self, roles: Sequence[logic.Some], binding: Binding, stage: Hashable, draft: PartialBinding
    ) -> Drafts:
        for role in roles:
            if role.count > 1 and not self._has_enough(role, binding, stage, draft):
                return self._find_more(role, binding, stage, draft)
        if len(roles) > 1:
            roles = sorted(roles, key=lambda role: not self._judge.holds(role, binding))
        token = object()
        picks: list[Choice] = []
        for role in roles:
            seat = _Seat(role, binding, token, may_imagine=self._imagine)
            picks += [partial(self._pick, seat, stage)] * role.count
        return self._backtracking.in_turn(picks, draft)

    def _has_enough(
        self, role: logic.Some, binding: Binding, stage: Hashable, draft: PartialBinding
    ) -> bool:
        """Whether as many nodes as a count asks for could fill it, each taken alone."""
        known = self._candidates.existing(role.selector)
        if len(known) < role.count:
            return role.optional
        cases = ({**binding, role.variable: node_id} for node_id in known)
        workable = (c for c in cases if any(self._expand(role.body, c, stage, draft)))
        return len(list(islice(workable, role.count))) == role.count

    def _find_more(
        self, role: logic.Some, binding: Binding, stage: Hashable, draft: PartialBinding
    ) -> Drafts:
        """A count is made up before any of it is moved, so one stand-in does for all it lacks."""
        stand_in = self._candidates.imagine(role.selector) if self._imagine else None
        if stand_in:
            draft = self._relying(draft, stage, stand_in, role.selector).paying(IMAGINED)
            yield from self._expand(role.body, {**binding, role.variable: stand_in}, stage, draft)
        else:
            self._fail(f"{TOO_FEW} {noun(role.selector, plural=True)}.")

    def _every(
        self, every: logic.Every, binding: Binding, stage: Hashable, draft: PartialBinding
    ) -> Drafts:
        candidates = self._candidates
        members = candidates.existing(every.selector)
        if self._progress:
            members = list(
                dict.fromkeys([*members, *quantifiers.said_to_comply(every, candidates)])
            )
        within = quantifiers.suspects(every, binding, candidates)
        for sweep in quantifiers.sweeps(every, members, within, candidates):
            draft = draft.noting(stage, sweep)
        if every.spare:
            role = logic.Some(every.variable, every.selector, every.body)
            seat = _Seat(role, binding, object(), must_be_seen=within is None)
            picks = [partial(self._pick, seat, stage)] * (len(members) - every.spare)
            return self._backtracking.in_turn(picks, draft)
        lacking = quantifiers.too_few_to_share(every, members, candidates)
        if lacking:
            return self._find_more(lacking, {**binding, every.variable: members[0]}, stage, draft)
        if within is None:
            for member in members:
                draft = self._relying(draft, stage, member, every.selector)
        cases = [(every.body, {**binding, every.variable: member}) for member in members]
        return self._together(cases, stage, draft)

    def _pairs(
        self, pairs: logic.Pairs, binding: Binding, stage: Hashable, draft: PartialBinding
    ) -> Drafts:
        """Each member of the smaller side is given a partner of its own."""
        sides = list(zip(pairs.variables, pairs.selectors, strict=True))
        sides.sort(key=lambda side: len(self._candidates.existing(side[1])))
        (lead, leaders), partner = sides
        for selector in pairs.selectors:
            draft = draft.noting(stage, Sweep(selector, demands_members=True))
        role = logic.Some(*partner, logic.all_of([logic.Differ(pairs.variables), pairs.body]))
        cases = [{**binding, lead: member} for member in self._candidates.existing(leaders)]
        for case in cases:
            draft = self._relying(draft, stage, case[lead], leaders)
        cases.sort(key=lambda case: not self._judge.holds(role, case))
        token = object()
        picks = [partial(self._pick, _Seat(role, case, token), stage) for case in cases]
        return self._backtracking.in_turn(picks, draft)

    def _pick(self, seat: _Seat, stage: Hashable, draft: PartialBinding) -> Drafts:
        """Choose one node for a seat, among those that no seat with its token has claimed."""
        role = seat.role

        def having(node_id: str) -> Drafts:
            claimed = draft._replace(claims=draft.claims.insert((seat.token, node_id)))
            if seat.must_be_seen:
                claimed = self._relying(claimed, stage, node_id, role.selector)
            return self._expand(role.body, seat.filled_by(node_id), stage, claimed)

        if self.cut_short:
            return
        ranked = self._ranked(seat, draft.site)
        free = (node_id for node_id in ranked if (seat.token, node_id) not in draft.claims)
        any_free = False
        while shortlist := list(islice(free, SHORTLIST)):
            any_free = True
            yield from cheapest(map(having, shortlist))
        if role.optional and not any_free:
            yield from self._expand(role.body, seat.filled_by(NOTHING), stage, draft)
        stand_in = self._candidates.imagine(role.selector) if seat.may_imagine else None
        if stand_in:
            yield from (extended.paying(IMAGINED) for extended in having(stand_in))
        elif not any_free:
            self._fail(f"There is no {'other ' if ranked else ''}{noun(role.selector)}.")

    def _ranked(self, seat: _Seat, start: str) -> list[str]:
        """A seat's nodes: first those that need no work, then the nearest."""

        def promise(node_id: str) -> tuple[bool, float]:
            met = self._judge.holds(seat.role.body, seat.filled_by(node_id))
            site = self._scene.site(node_id)
            return not met, self._affordances.travel.metres(start, site) if site else math.inf

        if start not in seat.rankings:
            known = self._candidates.existing(seat.role.selector)
            seat.rankings[start] = sorted(known, key=promise) if len(known) > SHORTLIST else known
        return seat.rankings[start]

    def _fail(self, reason: str) -> None:
        self.reason = self.reason or reason

    def _relying(
        self, draft: PartialBinding, stage: Hashable, node_id: str, selector: Selector
    ) -> PartialBinding:
        if self._progress is None:
            return draft
        risk = self._estimator.risk(node_id, self._progress.seen)
        return draft.noting(stage, Chosen(node_id, selector)).paying(risk)

    def _together(
        self, cases: Sequence[tuple[Formula, Binding]], stage: Hashable, draft: PartialBinding
    ) -> Drafts:
        """Alternatives go last. What already holds goes early, so that it keeps its objects."""

        def order(case: tuple[Formula, Binding]) -> tuple[bool, ...]:
            formula, binding = case
            if isinstance(formula, logic.Literal | logic.Differ | logic.Once):
                return ()
            return logic.has_alternatives(formula), not self._judge.holds(formula, binding)

        choices = [partial(self._expand, *case, stage) for case in sorted(cases, key=order)]
        first = self._start.turn % max(len(choices), 1)
        return self._backtracking.in_turn(choices[first:] + choices[:first], draft)
