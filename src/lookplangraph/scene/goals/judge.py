"""Whether an episode met its goal, and how much of it, by evaluating the goal's formula."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import islice, product
from typing import NamedTuple

import networkx as nx

from lookplangraph.errors import InputError
from lookplangraph.scene.formulas import logic
from lookplangraph.scene.formulas.logic import Formula, Variable
from lookplangraph.scene.formulas.lowering import lower
from lookplangraph.scene.formulas.tree import PLACEMENTS, Goal
from lookplangraph.scene.goals.facts import is_true
from lookplangraph.scene.goals.selection import Selection
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Kind

MAX_STEPS = 5_000_000
"""This is some seconds of work. A goal that needs more is refused, since it would seem to hang."""
Binding = Mapping[Variable, str]
"""The id of the node that each variable stands for."""
NOTHING = ""
"""What a name stands for when the scene has no such node."""


def holds(goal: Goal, history: Sequence[Scene]) -> bool:
    """Whether the goal is met. `history` is the scene at the start and after each action."""
    return Judge(history).holds(lower(goal), {})


def share_met(goal: Goal, history: Sequence[Scene]) -> float:
    """The share of the goal's facts that hold, under the most favourable choice of nodes."""
    judge = Judge(history)
    return 1.0 if judge.holds(lower(goal), {}) else judge.score(lower(goal), {}).share


class GoalScore(NamedTuple):
    """How many facts of a formula are met, out of how many."""

    met: int
    facts: int

    @property
    def share(self) -> float:
        """The share that is met, from 0 to 1."""
        return self.met / self.facts if self.facts else 1.0


def _total(scores: Iterable[GoalScore]) -> GoalScore:
    listed = list(scores)
    return GoalScore(sum(score.met for score in listed), sum(score.facts for score in listed))


def _best(scores: Iterable[GoalScore], count: int) -> GoalScore:
    """The sum of the best scores. One that is lacking counts as a fact not met."""
    best = sorted(scores, key=lambda score: -score.share)[: max(count, 0)]
    return _total([*best, GoalScore(0, max(count - len(best), 0))])


def largest_matching(edges: Iterable[tuple[Hashable, str]]) -> int:
    """The size of a maximum matching in a bipartite graph, by the Hopcroft-Karp algorithm."""
    graph: nx.Graph[Hashable] = nx.Graph()
    tagged = [((0, left), (1, right)) for left, right in edges]
    graph.add_edges_from(tagged)
    return len(nx.bipartite.hopcroft_karp_matching(graph, {left for left, _ in tagged})) // 2


class Judge:
    """A model checker for formulas, over the scenes that an episode went through.

    A `time` is a negative index into that history, so -1 is the end.
    """

    def __init__(self, history: Sequence[Scene], selection: Selection | None = None) -> None:
        self._history = history
        self._ids = (selection or Selection(history[0])).ids
        self._steps = 0
        self._first_held: dict[Hashable, tuple[int, bool]] = {}

    def holds(self, formula: Formula, binding: Binding, time: int = -1) -> bool:
        """Whether a formula holds at some time, with its free variables bound to these nodes."""
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise InputError("The goal has too many combinations of nodes to check in this scene.")
        match formula:
            case logic.Literal(predicate, variables, positive):
                ids = (binding[variable] for variable in variables)
                return is_true(self._history[time], predicate, *ids) == positive
            case logic.Differ((a, b), positive):
                return (binding[a] != binding[b] or binding[a] == NOTHING) == positive
            case logic.AllOf(parts):
                return all(self.holds(part, binding, time) for part in parts)
            case logic.OneOf(parts):
                return any(self.holds(part, binding, time) for part in parts)
            case logic.Once():
                return self._once(formula, binding, time)
            case logic.Some(count=count):
                return len(list(islice(self._fillers(formula, binding, time), count))) == count
            case logic.Every(variable, _, body, spare):
                failures = 0
                for node in self._narrowed(formula, binding, time):
                    if not self.holds(body, {**binding, variable: node}, time):
                        failures += 1
                    if failures > spare:
                        return False
                return True
            case logic.Apart():
                return self._can_fill_apart(formula, binding, time)
            case logic.Pairs(_, selectors):
                size = min(len(self._ids(selector)) for selector in selectors)
                return self._paired(formula, binding, time) == size

    def _can_fill_apart(self, apart: logic.Apart, binding: Binding, time: int) -> bool:
        """Whether each role can have its own nodes. A role for two nodes has two seats to fill."""
        edges = []
        for index, role in enumerate(apart.roles):
            fillers = list(self._fillers(role, binding, time))
            for seat, node in product(range(role.count), fillers):
                # Any number of seats can go without a node, so each gets a stand-in of its own.
                edges.append(((index, seat), node or f"#{index}#{seat}"))
        return largest_matching(edges) == sum(role.count for role in apart.roles)

    def _once(self, formula: logic.Once, binding: Binding, time: int) -> bool:
        """Whether a body held at some moment up to `time`. Each moment is tried only once."""
        key = (id(formula), *binding.items())
        moment, found = self._first_held.get(key, (-len(self._history) - 1, False))
        while not found and moment < time:
            moment += 1
            found = self.holds(formula.body, binding, moment)
        self._first_held[key] = (moment, found)
        return found and moment <= time

    def _fillers(self, some: logic.Some, binding: Binding, time: int) -> Iterable[str]:
        """The nodes for which the body of an existential quantifier holds."""
        nodes = self._narrowed(some, binding, time)
        if some.optional:
            nodes = [*nodes, *[NOTHING] * (some.count - len(self._ids(some.selector)))]
        return (
            node for node in nodes if self.holds(some.body, {**binding, some.variable: node}, time)
        )

    def _narrowed(
        self, loop: logic.Some | logic.Every, binding: Binding, time: int
    ) -> Iterable[str]:
        """The nodes that a quantifier need try.

        If its body says that a thing is on a known carrier, only that carrier's children can decide
        it. Likewise only a known thing's ancestors can be its carrier.
        """
        nodes, scene = self._ids(loop.selector), self._history[time]
        seeking = isinstance(loop, logic.Some)
        parts = logic.conjuncts(loop.body) if seeking else (loop.body,)
        for part in parts:
            if not isinstance(part, logic.Literal) or part.predicate not in PLACEMENTS:
                continue
            item, target = part.variables
            if part.positive != seeking or item == target:
                continue
            if any(person in nodes or person in binding.values() for person in scene.people):
                continue  # A person is at a spot without being its child.
            if item == loop.variable and binding[target] in scene:
                carrier = scene[binding[target]]
                near = scene.contents if carrier.kind is Kind.PLACE else scene.children
                return [node.id for node in near(carrier.id) if node.id in nodes]
            if target == loop.variable and binding[item] in scene:
                return [node.id for node in scene.ancestors(binding[item]) if node.id in nodes]
        return nodes

    def _paired(self, pairs: logic.Pairs, binding: Binding, time: int) -> int:
        """The number of pairs in the largest matching under which the body holds."""
        first, second = pairs.variables
        partners = logic.Some(second, pairs.selectors[1], pairs.body)
        edges = []
        for left in self._ids(pairs.selectors[0]):
            fitting = self._fillers(partners, {**binding, first: left}, time)
            edges += [(left, right) for right in fitting if right != left]
        return largest_matching(edges)

    def score(self, formula: Formula, binding: Binding) -> GoalScore:
        """How many of a formula's facts hold at the end. All do only if the formula holds."""
        met = self.holds(formula, binding)
        match formula:
            case logic.AllOf(parts):
                score = _total(self.score(part, binding) for part in parts)
            case logic.Apart(roles):
                score = _total(self.score(role, binding) for role in roles)
            case logic.OneOf(parts):
                score = _best((self.score(part, binding) for part in parts), 1)
            case logic.Some(count=count):
                score = _best(self._score_each(formula, binding), count)
            case logic.Every(selector=selector, spare=spare):
                score = _best(self._score_each(formula, binding), len(self._ids(selector)) - spare)
            case logic.Pairs(_, selectors):
                size = min(len(self._ids(selector)) for selector in selectors)
                score = GoalScore(self._paired(formula, binding, -1), size)
            case logic.Differ():
                score = GoalScore(0, 0)
            case _:
                score = GoalScore(met, 1)
        if not met and score.met == score.facts:
            return GoalScore(score.met, score.facts + 1)
        return score

    def _score_each(self, loop: logic.Some | logic.Every, binding: Binding) -> Iterable[GoalScore]:
        """The score of a quantifier's body for each of its nodes."""
        for node in self._ids(loop.selector):
            yield self.score(loop.body, {**binding, loop.variable: node})
