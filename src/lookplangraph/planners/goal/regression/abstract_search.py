"""Finds which skills to use and in which order, taking for granted whatever can be done by hand.

This is a STRIPS problem over the conditions that only a skill can meet. It is solved by weighted A*
with the FF heuristic, which is the cost of a *relaxed* plan: one in which effects undo nothing.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

from networkx.utils import UnionFind

from lookplangraph.planners.goal.affordances import Affordances
from lookplangraph.planners.goal.conditions import Condition, ConditionSet, Operator
from lookplangraph.planners.goal.errors import NoPlanError, PlanningLimitError
from lookplangraph.planners.goal.regression.operators import OperatorTable
from lookplangraph.scene.graph import Scene

WIDTHS = (4, 16, 64)
"""How many nodes are tried for a skill's parameter: few at first, and more if that fails."""
ATTEMPTS = ((1.0, 300), (5.0, 20_000))
"""The heuristic's weight and the most states for each search: a careful one, then a greedy one."""

Facts = int
"""A set of conditions, with one bit for each. So `a & ~b` is the facts in `a` but not in `b`."""
Subproblem = tuple[Condition, ...]
"""A part of a goal that can be planned for without regard to the rest."""


class AbstractPlan(NamedTuple):
    """The operators that a goal needs, and those that could be applied now."""

    operators: Sequence[Operator]
    """All of them, in an order that works."""
    ready: Sequence[Operator]
    """Those of them that could just as well come first."""
    alternatives: Sequence[Operator]
    """Other operators that need no skill first, and might serve instead."""


class AbstractPlanner:
    """Finds abstract plans for the parts of one goal, and caches them."""

    def __init__(self, affordances: Affordances, goal: ConditionSet | None = None) -> None:
        self._goal = goal
        self._tables = [OperatorTable(affordances, goal, width) for width in WIDTHS]
        self._problems: dict[tuple[OperatorTable, Subproblem], _StripsProblem] = {}
        self.table = self._tables[0]

    def plan(self, scene: Scene, conditions: Subproblem) -> AbstractPlan:
        """A cheap plan from a scene. Raises `NoPlanError` with the need that cannot be met."""
        for table in self._tables:
            if (table, conditions) not in self._problems:
                self._problems[table, conditions] = _StripsProblem(table, conditions)
            problem = self._problems[table, conditions]
            facts = problem.facts(scene)
            if plan := problem.solve(facts):
                return plan
            if not table.is_incomplete:
                raise NoPlanError(problem.why_unsolvable(facts))
        raise PlanningLimitError(problem.why_unsolvable(facts))

    def operators_for(self, scene: Scene, condition: Condition) -> Sequence[Operator]:
        """The operators of a plan for one condition."""
        return self.plan(scene, (condition,)).operators

    def first_achievable(self, scene: Scene, operators: Iterable[Operator]) -> Operator:
        """The first operator whose preconditions can be met.

        If there is none, it raises `NoPlanError` with the reason for the first of them.
        """
        failures = []
        for operator in operators:
            needs = tuple(self.table.abstract(operator.preconditions))
            try:
                self.plan(scene, needs)
            except NoPlanError as error:
                reason = str(error)
                if not reason.startswith(f"{operator} needs"):
                    unmet = next(need for need in needs if not need.holds(scene))
                    reason = f"{operator} needs {unmet}. {reason}"
                failures.append(type(error)(reason))
            else:
                return operator
        raise failures[0]

    def subproblems(self, conditions: Iterable[Condition]) -> list[Subproblem]:
        """The independent parts of the goal that some of its conditions belong to."""
        return list(dict.fromkeys(self._subproblem_of[condition] for condition in conditions))

    @cached_property
    def _subproblem_of(self) -> dict[Condition, Subproblem]:
        """Two subjects belong together if one operator needs or changes something of both."""
        abstract = self.table.abstract(self._goal or ())
        coupled: UnionFind[str] = UnionFind()
        for condition in abstract:
            for operator in self.table.relevant([condition]):
                for other in self.table.abstract((*operator.preconditions, *operator.effects)):
                    coupled.union(condition.subject, other.subject)
        members = defaultdict(list)
        for condition in abstract:
            members[coupled[condition.subject]].append(condition)
        subproblem_of: dict[Condition, Subproblem] = {}
        for conditions in members.values():
            subproblem_of |= dict.fromkeys(conditions, tuple(conditions))
        return subproblem_of


class _StripsOperator(NamedTuple):
    """An operator with its preconditions, add effects and delete effects as sets of bits."""

    operator: Operator
    preconditions: Facts
    adds: Facts
    deletes: Facts
    cost: float

    def is_useful(self, facts: Facts) -> bool:
        """Whether it is applicable in a state, and adds something that the state lacks."""
        return not self.preconditions & ~facts and bool(self.adds & ~facts)

    def apply(self, facts: Facts) -> Facts:
        """The state after the operator."""
        return facts & ~self.deletes | self.adds


_Path = tuple[_StripsOperator, ...]


class _StripsProblem:
    """The search space of some conditions, with the operators that are relevant to them."""

    def __init__(self, table: OperatorTable, goal: Subproblem) -> None:
        self._table = table
        operators = table.relevant(goal)
        conditions = list(goal)
        for operator in operators:
            conditions += table.abstract(operator.preconditions)
        self._bits = {each: 1 << index for index, each in enumerate(dict.fromkeys(conditions))}
        self._goal = self._mask(goal)
        self._operators = sorted(map(self._compile, operators), key=lambda each: each.cost)
        self._plans: dict[Facts, AbstractPlan | None] = {}
        self._dead_end: Facts | None = None
        """The latest state from which the search found the goal to be out of reach."""

    def facts(self, scene: Scene) -> Facts:
        """Which of the problem's conditions hold in a scene."""
        return self._mask(condition for condition in self._bits if condition.holds(scene))

    def solve(self, facts: Facts) -> AbstractPlan | None:
        """A plan from a state, or none if there is provably none.

        Raises `PlanningLimitError` if the search is too large to tell.
        """
        if facts not in self._plans:
            path = self._search(facts)
            self._plans[facts] = None if path is None else self._as_plan(facts, path)
        return self._plans[facts]

    def why_unsolvable(self, facts: Facts) -> str:
        """The precondition that stays unmet, with the chain of needs that leads to it."""
        has_a_relaxed_plan = math.isfinite(self._ff_heuristic(facts))
        if has_a_relaxed_plan:  # So delete effects are to blame. Explain a state that they lead to.
            if self._dead_end is None:
                return "The skills that the goal needs undo one another's work."
            facts = self._dead_end
        reached, _ = self._relaxed_reachability(facts)
        unmet = [condition for condition, bit in self._bits.items() if not bit & reached]
        condition = next(each for each in unmet if self._bits[each] & self._goal)
        unmet_set, visited = set(unmet), {condition}
        chain: list[str] = []
        while achievers := self._table.achievers(condition):
            operator = min(achievers, key=lambda each: len(unmet_set & set(each.preconditions)))
            condition = next(need for need in operator.preconditions if need in unmet_set)
            chain.append(_saying_need(operator, condition, is_first=not chain))
            if condition in visited:
                return f"{', and '.join(chain)}: the needs go round in a circle."
            visited.add(condition)
        reason = self._table.why_unachievable(condition)
        if has_a_relaxed_plan:
            reason = f"Another step uses that up or undoes it. {reason}"
        return f"{', and '.join(chain)}. {reason}" if chain else reason

    def _search(self, start: Facts) -> _Path | None:
        for weight, limit in ATTEMPTS:
            for expanded, (facts, path) in enumerate(self._weighted_astar(start, weight)):
                if self._is_goal(facts):
                    return path
                if expanded > limit:
                    break
            else:
                return None  # Every state has been tried.
        raise PlanningLimitError("The site's skills can be combined in too many ways.")

    def _weighted_astar(self, start: Facts, weight: float) -> Iterator[tuple[Facts, _Path]]:
        """Each state that is no known dead end, with its path, in the order of expansion."""
        tie_breaker = count()
        frontier: list[tuple[float, float, int, Facts, _Path]] = [(0.0, 0.0, 0, start, ())]
        best_cost = {start: 0.0}
        closed = set()
        while frontier:
            *_, facts, path = heapq.heappop(frontier)
            if facts in closed:
                continue
            closed.add(facts)
            yield facts, path
            for operator in self._operators:
                if not operator.is_useful(facts):
                    continue
                successor = operator.apply(facts)
                cost = best_cost[facts] + operator.cost
                if cost >= best_cost.get(successor, math.inf):
                    continue
                best_cost[successor] = cost
                estimate = self._ff_heuristic(successor)
                if math.isinf(estimate):
                    self._dead_end = successor
                    continue
                priority = cost + weight * estimate, estimate, next(tie_breaker)
                heapq.heappush(frontier, (*priority, successor, (*path, operator)))

    def _ff_heuristic(self, facts: Facts) -> float:
        """The cost of a relaxed plan. If it is infinite, there is no real plan either."""
        reached, first_achievers = self._relaxed_reachability(facts)
        if not self._is_goal(reached):
            return math.inf
        wanted, cost = self._goal & ~facts, 0.0
        for operator, gained in reversed(first_achievers):
            if wanted & gained:
                wanted |= operator.preconditions & ~facts
                cost += operator.cost
        return cost

    def _relaxed_reachability(
        self, facts: Facts
    ) -> tuple[Facts, list[tuple[_StripsOperator, Facts]]]:
        """Grow the relaxed planning graph, layer by layer, until it has the goal or stops growing.

        Returns the facts reached, and each operator that first added some, with those that it did.
        """
        first_achievers = []
        layer = None
        while facts != layer and not self._is_goal(facts):
            layer = facts
            for operator in self._operators:
                gained = operator.adds & ~facts
                if gained and not operator.preconditions & ~layer:
                    first_achievers.append((operator, gained))
                    facts |= gained
        return facts, first_achievers

    def _as_plan(self, facts: Facts, path: _Path) -> AbstractPlan:
        ready = []
        for index, step in enumerate(path):
            moved_to_front = (step, *path[:index], *path[index + 1 :])
            if self._reaches_goal(facts, moved_to_front):
                ready.append(step.operator)
        useful = [each.operator for each in self._operators if each.is_useful(facts)]
        alternatives = [operator for operator in useful if operator not in ready]
        return AbstractPlan([step.operator for step in path], ready, alternatives)

    def _reaches_goal(self, facts: Facts, path: _Path) -> bool:
        """Whether a path works, with no step that gains nothing."""
        for operator in path:
            if not operator.is_useful(facts):
                return False
            facts = operator.apply(facts)
        return self._is_goal(facts)

    def _is_goal(self, facts: Facts) -> bool:
        return not self._goal & ~facts

    def _compile(self, operator: Operator) -> _StripsOperator:
        """An operator in bits. Its cost includes a guess at meeting its primitive preconditions."""
        adds = deletes = 0
        for effect in operator.effects:
            for condition, bit in self._bits.items():
                if condition.subject != effect.subject:
                    continue
                if effect.implies(condition):
                    adds |= bit
                if effect.undoes(condition):
                    deletes |= bit
        primitive = [need for need in operator.preconditions if need not in self._bits]
        cost = operator.cost + self._table.setup_cost(primitive)
        return _StripsOperator(operator, self._mask(operator.preconditions), adds, deletes, cost)

    def _mask(self, conditions: Iterable[Condition]) -> Facts:
        mask = 0
        for condition in conditions:
            mask |= self._bits.get(condition, 0)
        return mask


def _saying_need(operator: Operator, need: Condition, *, is_first: bool) -> str:
    """One link in a chain of needs. A treatment is no action, so it is not written as one."""
    if not operator.is_treatment:
        return f"{operator} needs {need}"
    to = "To" if is_first else "to"
    return f"{to} {operator.skill.verb} {operator.args[0]}, I need {need}"
