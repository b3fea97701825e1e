"""Which skills to use, in which order, if whatever can be done by hand is taken for granted.

This is weighted A* over the conditions that only a skill can meet, each of which is one bit. Its
heuristic is the cost of a relaxed plan: one in which no effect ever undoes a condition.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

import networkx as nx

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
"""A set of conditions, as bits."""
Subproblem = tuple[Condition, ...]


class AbstractPlan(NamedTuple):
    """The operators that a goal needs, and those that could be applied now."""

    operators: Sequence[Operator]
    """In an order that works."""
    ready: Sequence[Operator]
    """Those of them that could just as well come first."""
    alternatives: Sequence[Operator]
    """Other operators that need no skill first, and might serve instead."""


class AbstractPlanner:
    """Finds abstract plans for the parts of one goal, and remembers them."""

    def __init__(self, affordances: Affordances, goal: ConditionSet | None = None) -> None:
        self._goal = goal
        self._tables = [OperatorTable(affordances, goal, width) for width in WIDTHS]
        self._problems: dict[tuple[OperatorTable, Subproblem], _Problem] = {}
        self.table = self._tables[0]

    def plan(self, scene: Scene, conditions: Subproblem) -> AbstractPlan:
        """A cheap plan from a scene, or `NoPlanError` with the need that cannot be met."""
        for table in self._tables:
            if (table, conditions) not in self._problems:
                self._problems[table, conditions] = _Problem(table, conditions)
            problem = self._problems[table, conditions]
            facts = problem.facts(scene)
            if plan := problem.solve(facts):
                return plan
            if not table.narrowed:
                raise problem.failure(facts)
        raise PlanningLimitError(str(problem.failure(facts)))

    def operators_for(self, scene: Scene, condition: Condition) -> Sequence[Operator]:
        """The operators of a plan for one condition."""
        return self.plan(scene, (condition,)).operators

    def first_achievable(self, scene: Scene, operators: Iterable[Operator]) -> Operator:
        """The first operator whose preconditions can be met, or `NoPlanError` about the first."""
        failures = []
        for operator in operators:
            needs = tuple(n for n in operator.preconditions if not self.table.is_primitive(n))
            try:
                self.plan(scene, needs)
            except NoPlanError as error:
                need = next(need for need in needs if not need.holds(scene))
                is_traced = str(error).startswith(f"{operator} needs")
                failures.append(
                    error if is_traced else type(error)(f"{operator} needs {need}. {error}")
                )
            else:
                return operator
        raise failures[0]

    def subproblems(self, conditions: Iterable[Condition]) -> list[Subproblem]:
        """The independent parts of the goal that some of its conditions belong to."""
        return list(dict.fromkeys(self._subproblem_of[condition] for condition in conditions))

    @cached_property
    def _subproblem_of(self) -> dict[Condition, Subproblem]:
        """Two subjects belong together if one operator needs or changes something of both."""
        table = self.table
        abstract = [c for c in self._goal or () if not table.is_primitive(c)]
        coupling: nx.Graph[str] = nx.Graph()
        for condition in abstract:
            coupling.add_node(condition.subject)
            for operator in table.relevant([condition]):
                touched = (*operator.preconditions, *operator.effects)
                others = (c.subject for c in touched if not table.is_primitive(c))
                coupling.add_edges_from((condition.subject, other) for other in others)
        component = {
            n: i for i, nodes in enumerate(nx.connected_components(coupling)) for n in nodes
        }
        members = defaultdict(list)
        for condition in abstract:
            members[component[condition.subject]].append(condition)
        return {c: part for part in map(tuple, members.values()) for c in part}


class _Transition(NamedTuple):
    """An operator in the form that STRIPS gives it."""

    operator: Operator
    needs: Facts
    adds: Facts
    deletes: Facts
    cost: float

    def is_applicable(self, facts: Facts) -> bool:
        """Whether its preconditions are among some facts."""
        return not self.needs & ~facts

    def apply(self, facts: Facts) -> Facts:
        """The facts after it."""
        return facts & ~self.deletes | self.adds


_Path = tuple[_Transition, ...]


class _Problem:
    """The search space of some conditions and of the operators that are relevant to them."""

    def __init__(self, table: OperatorTable, goal: Subproblem) -> None:
        self._table = table
        operators = table.relevant(goal)
        mentioned = [*goal, *(need for operator in operators for need in operator.preconditions)]
        abstract = [c for c in dict.fromkeys(mentioned) if c in goal or not table.is_primitive(c)]
        self._bits = {condition: 1 << index for index, condition in enumerate(abstract)}
        self._goal = self._mask(goal)
        self._transitions = sorted(map(self._transition, operators), key=lambda each: each.cost)
        self._solutions: dict[Facts, AbstractPlan | None] = {}
        self._dead_end: Facts | None = None

    def facts(self, scene: Scene) -> Facts:
        """Which of the problem's conditions hold in a scene."""
        return self._mask(condition for condition in self._bits if condition.holds(scene))

    def solve(self, facts: Facts) -> AbstractPlan | None:
        """None if there is provably no plan. Raises `PlanningLimitError` if that stays open."""
        if facts not in self._solutions:
            path = self._search(facts)
            self._solutions[facts] = None if path is None else self._as_plan(facts, path)
        return self._solutions[facts]

    def failure(self, facts: Facts) -> NoPlanError:
        """Why there is no plan: the precondition that stays unmet, traced back from the goal."""
        is_used_up = math.isfinite(self._heuristic(facts))
        if is_used_up:
            if self._dead_end is None:
                return NoPlanError("The skills that the goal needs undo one another's work.")
            facts = self._dead_end
        reached, _ = self._relaxed_reachability(facts)
        unmet = {condition for condition, bit in self._bits.items() if not bit & reached}
        condition = next(c for c in self._bits if c in unmet and self._bits[c] & self._goal)
        trail, visited = [], {condition}
        while achievers := self._table.achievers(condition):
            operator = min(achievers, key=lambda each: len(unmet.intersection(each.preconditions)))
            condition = next(need for need in operator.preconditions if need in unmet)
            trail.append(f"{operator} needs {condition}")
            if condition in visited:
                return NoPlanError(f"{', and '.join(trail)}: the needs go round in a circle.")
            visited.add(condition)
        reason = self._table.why_unachievable(condition)
        if is_used_up:
            reason = f"Another step uses that up or undoes it. {reason}"
        return NoPlanError(f"{', and '.join(trail)}. {reason}" if trail else reason)

    def _as_plan(self, facts: Facts, path: _Path) -> AbstractPlan:
        ready = [
            transition.operator
            for index, transition in enumerate(path)
            if self._reaches_goal(facts, (transition, *path[:index], *path[index + 1 :]))
        ]
        useful = (t for t in self._transitions if t.is_applicable(facts) and t.adds & ~facts)
        alternatives = [each.operator for each in useful if each.operator not in ready]
        return AbstractPlan([transition.operator for transition in path], ready, alternatives)

    def _reaches_goal(self, facts: Facts, path: _Path) -> bool:
        """Whether a path works, with no step that gains nothing."""
        for transition in path:
            if not transition.is_applicable(facts) or not transition.adds & ~facts:
                return False
            facts = transition.apply(facts)
        return not self._goal & ~facts

    def _search(self, start: Facts) -> _Path | None:
        for weight, limit in ATTEMPTS:
            for expanded, (facts, path) in enumerate(self._best_first(start, weight)):
                if not self._goal & ~facts:
                    return path
                if expanded > limit:
                    break
            else:
                return None
        raise PlanningLimitError("The site's skills can be combined in too many ways.")

    def _best_first(self, start: Facts, weight: float) -> Iterator[tuple[Facts, _Path]]:
        """Each state that is no known dead end, with its path, in the order of weighted A*."""
        order = count()
        frontier: list[tuple[float, float, int, Facts, _Path]] = [(0.0, 0.0, 0, start, ())]
        cheapest, closed = {start: 0.0}, set()
        while frontier:
            *_, facts, path = heapq.heappop(frontier)
            if facts in closed:
                continue
            closed.add(facts)
            yield facts, path
            for transition in self._transitions:
                after, cost = transition.apply(facts), cheapest[facts] + transition.cost
                is_progress = transition.is_applicable(facts) and transition.adds & ~facts
                if not is_progress or cost >= cheapest.get(after, math.inf):
                    continue
                cheapest[after], estimate = cost, self._heuristic(after)
                if math.isinf(estimate):
                    self._dead_end = after
                else:
                    priority = cost + weight * estimate, estimate, next(order)
                    heapq.heappush(frontier, (*priority, after, (*path, transition)))

    def _heuristic(self, facts: Facts) -> float:
        """The cost of a relaxed plan, as in the FF planner. Infinite proves that there is none."""
        reached, first_achievers = self._relaxed_reachability(facts)
        if self._goal & ~reached:
            return math.inf
        wanted, cost = self._goal & ~facts, 0.0
        for transition, gained in reversed(first_achievers):
            if wanted & gained:
                wanted |= transition.needs & ~facts
                cost += transition.cost
        return cost

    def _relaxed_reachability(self, facts: Facts) -> tuple[Facts, list[tuple[_Transition, Facts]]]:
        """All that can be gained if nothing is lost, and the transitions that first gain it."""
        first_achievers, before = [], None
        while facts != before and self._goal & ~facts:
            before = facts
            for transition in self._transitions:
                if transition.adds & ~facts and transition.is_applicable(before):
                    first_achievers.append((transition, transition.adds & ~facts))
                    facts |= transition.adds
        return facts, first_achievers

    def _transition(self, operator: Operator) -> _Transition:
        touched = [(e, c) for e in operator.effects for c in self._bits if c.subject == e.subject]
        adds = self._mask(condition for effect, condition in touched if effect.implies(condition))
        deletes = self._mask(condition for effect, condition in touched if effect.undoes(condition))
        primitive = (need for need in operator.preconditions if need not in self._bits)
        cost = operator.cost + self._table.setup_cost(primitive)
        return _Transition(operator, self._mask(operator.preconditions), adds, deletes, cost)

    def _mask(self, conditions: Iterable[Condition]) -> Facts:
        mask = 0
        for condition in conditions:
            mask |= self._bits.get(condition, 0)
        return mask
