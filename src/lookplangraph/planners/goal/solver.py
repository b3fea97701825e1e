"""Makes one plan for a goal in a scene: it binds the goal's names to nodes, then finds the actions.

Bindings are tried in the order of their estimated cost, until one of them has a plan.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice

from lookplangraph.planners.goal.affordances import Affordances
from lookplangraph.planners.goal.binding.binder import GoalBinder
from lookplangraph.planners.goal.binding.candidates import Candidates
from lookplangraph.planners.goal.binding.cost_estimate import CostEstimator
from lookplangraph.planners.goal.conditions import GoalStage, PlanStep
from lookplangraph.planners.goal.errors import NoPlanError, PlanningLimitError, UnknownPlaceError
from lookplangraph.planners.goal.regression.abstract_search import AbstractPlanner
from lookplangraph.planners.goal.regression.plan_builder import PlanBuilder
from lookplangraph.planners.goal.run_state import RunState
from lookplangraph.scene.actions import RELATION_OF, Action, Verb
from lookplangraph.scene.formulas.logic import Formula, has_alternatives
from lookplangraph.scene.formulas.lowering import lower
from lookplangraph.scene.goals import Fact, Goal, Not, Predicate, Selector, Term
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Kind, State
from lookplangraph.scene.simulator import apply

MAX_BINDINGS = 20
"""How many bindings are tried when the work for each turns out to be impossible."""
RIVALS = 2
"""How many more bindings a plan that uses a site's skills is compared with."""
MAX_STEPS_TO_COMPARE = 40
"""A longer plan is not compared with rivals, since each takes as long again to make."""
ROTATIONS = (0, -1, 1, 2)
"""For each restart of the binder, which part of each conjunction it takes first."""


@dataclass
class StagedPlan:
    """A plan for a goal, split at the end of the goal's next stage."""

    stage: GoalStage
    """The next stage, with only the conditions whose nodes have a known place."""
    lost: list[str]
    """The nodes that this stage needs and whose place is unknown."""
    complete: bool
    """Whether every stage's nodes have a place that the robot can get to."""
    work: list[PlanStep] = field(default_factory=list)
    """The steps that meet the stage's conditions, except those on where the robot stands."""
    finish: list[PlanStep] = field(default_factory=list)
    """The rest of the stage's steps. For the last stage, they include tidying."""
    steps: list[PlanStep] = field(default_factory=list)
    """The steps of every stage."""


def solve(scene: Scene, goal: Goal) -> list[Action] | None:
    """A plan for a scene known in full, with tidying and no looks; none if none is found."""
    scene, formula = scene.copy(), lower(goal)
    steps: list[PlanStep] = []
    try:
        for _ in range(len(scene)):  # Each round undoes one lock.
            unlocking = plan_to_unlock(scene, formula)
            if unlocking is None:
                break
            for step in unlocking.steps:
                apply(scene, step.action)
            steps += unlocking.steps
        steps += make_plan(scene, formula).steps
    except NoPlanError:
        return None
    return [step.action for step in steps]


def make_plan(
    scene: Scene, formula: Formula, run: RunState | None = None, *, optimistic: bool = False
) -> StagedPlan:
    """The plan for the cheapest binding of a goal that works. Raises `NoPlanError` if none does.

    Without `run`, the scene is taken to be the whole truth. An `optimistic` plan may count on
    finding objects that the scene lacks.
    """
    return _Solver(scene, formula, run, optimistic).solve()


def plan_to_unlock(
    scene: Scene, formula: Formula, run: RunState | None = None
) -> StagedPlan | None:
    """If only locks are in a goal's way, a plan that undoes the first of them with a site's skill.

    The rest of the planner takes a lock to be final, so this is tried before `make_plan`.
    """
    effects = chain.from_iterable(skill.gives for skill in scene.domain.skills.values())
    if not any(effect.predicate is State.UNLOCKED for effect in effects):
        return None
    with suppress(NoPlanError):
        make_plan(scene, formula, run)
        return None
    locked = [node.id for node in scene if State.LOCKED in node.states]
    unlocked_scene = scene.copy()
    for lock in locked:
        unlocked_scene.gain(lock, State.UNLOCKED)
    with suppress(NoPlanError):
        for step in make_plan(unlocked_scene, formula, run).steps:
            if step.action.verb is Verb.OPEN and step.action.args[0] in locked:
                lock_term = Term(Selector(step.action.args, exact=True))
                return make_plan(scene, lower(Not(Fact(State.LOCKED, (lock_term,)))), run)
    return None


class _Solver:
    """One search for a plan, over the bindings of a goal."""

    def __init__(
        self, scene: Scene, formula: Formula, run: RunState | None, optimistic: bool
    ) -> None:
        if optimistic:
            scene = scene.copy()  # Placeholders for the objects yet to be found are added to it.
        self._scene = scene
        self._formula = formula
        self._run = run
        self._optimistic = optimistic
        affordances = Affordances(scene, run.given_up if run else frozenset())
        operators_for = partial(AbstractPlanner(affordances).operators_for, scene)
        self._estimator = CostEstimator(affordances, operators_for)
        self._candidates = Candidates(scene, run)
        self._failures: list[NoPlanError] = []

    def solve(self) -> StagedPlan:
        """Search the bindings, and restart in another order if the search hits a limit."""
        for rotation in ROTATIONS:
            binder = self._binder(rotation)
            plans = self._plans(binder)
            if first := next(plans, None):
                return self._shortest(first, plans, rotation)
            has_tried_all = not binder.hit_limit and len(self._failures) <= MAX_BINDINGS
            if has_tried_all:
                break
        reason = str(self._failures[0])
        if binder.hit_limit or any(isinstance(e, PlanningLimitError) for e in self._failures):
            raise PlanningLimitError(reason)
        raise NoPlanError(reason)

    def _binder(self, rotation: int, *, last_first: bool = False) -> GoalBinder:
        return GoalBinder(
            self._estimator,
            self._candidates,
            self._run,
            optimistic=self._optimistic,
            rotation=rotation,
            last_first=last_first,
        )

    def _plans(self, binder: GoalBinder) -> Iterator[StagedPlan]:
        """A plan for each binding that has one. Why the others have none is noted."""
        for binding in islice(binder.bindings(self._formula), MAX_BINDINGS):
            try:
                if self._optimistic:
                    self._check_possible_once_found(binding.stages())
                yield self._plan_stages(PlanBuilder(self._scene, self._run), binding.stages())
            except NoPlanError as error:
                self._failures.append(error)
        self._failures.append(NoPlanError(binder.reason or "The goal contradicts itself."))

    def _shortest(
        self, first: StagedPlan, further: Iterator[StagedPlan], rotation: int
    ) -> StagedPlan:
        """Compare the first plan with a few rivals, in the cases where cost estimates are poor.

        Those are plans with a site's skills, and goals with alternatives. Plans that have a search
        ahead of them cannot be compared.
        """
        if not (first.steps and first.complete):
            return first
        plans = [first]
        built_in_verbs = set(Verb)
        uses_site_skills = any(step.action.verb not in built_in_verbs for step in first.steps)
        if uses_site_skills and len(first.steps) <= MAX_STEPS_TO_COMPARE:
            plans += islice(further, RIVALS)
        if has_alternatives(self._formula):
            plans += islice(self._plans(self._binder(rotation, last_first=True)), 1)
        complete = [plan for plan in plans if plan.complete]
        return min(complete, key=lambda plan: len(plan.steps))

    def _check_possible_once_found(self, stages: list[GoalStage]) -> None:
        """Raise `NoPlanError` if the work would be impossible even with everything at hand."""
        plan = PlanBuilder(self._scene, self._run)
        scene = plan.scene
        for stage in stages:
            for node_id in stage.chosen:
                if scene.site(node_id):
                    continue
                root = scene.root(node_id)
                if root.kind is Kind.OBJECT:
                    _set_down_nearby(plan, node_id)
                else:
                    scene.locate(root.id, scene.here)
        self._plan_stages(plan, stages)

    def _plan_stages(self, plan: PlanBuilder, stages: list[GoalStage]) -> StagedPlan:
        """Achieve each stage in turn, as far as the places of its nodes are known."""
        result = _without_steps(plan, stages)
        for stage in stages:
            if self._run:
                stage.conditions = [c for c in stage.conditions if all(map(plan.scene.site, c.ids))]
            try:
                plan.achieve([c for c in stage.conditions if c.predicate is not Predicate.NEAR])
            except UnknownPlaceError as error:
                tools = {tool: Selector((plan.scene[tool].cls,)) for tool in error.node_ids}
                if self._run is None or not self._run.exhausted.isdisjoint(tools.values()):
                    raise
                if stage is result.stage:
                    stage.chosen |= tools
                    result.lost += tools
                result.complete = False
                break
            end_of_work = len(plan.steps)
            if stage is stages[-1]:
                plan.tidy()
            plan.achieve(stage.conditions)
            if stage is result.stage:
                result.work, result.finish = plan.steps[:end_of_work], plan.steps[end_of_work:]
        result.steps = plan.steps
        return result


def _without_steps(plan: PlanBuilder, stages: list[GoalStage]) -> StagedPlan:
    """A plan that has no steps yet, but knows which of the stages' nodes must be found."""
    scene, first = plan.scene, stages[0]
    used_first = {node_id for condition in first.conditions for node_id in condition.ids}
    complete = True
    for stage in stages:
        for node_id, selector in stage.chosen.items():
            if node_id in used_first:  # A name that stages share is chosen in the last of them.
                first.chosen[node_id] = selector
            if not (scene.site(node_id) and plan.affordances.reachable(node_id)):
                complete = False
    lost = [node_id for node_id in first.chosen if scene.site(node_id) is None]
    return StagedPlan(first, lost, complete)


def _set_down_nearby(plan: PlanBuilder, node_id: str) -> None:
    """Suppose that a thing lies on the nearest surface, whether or not the robot could put it."""
    scene = plan.scene
    unable = scene.unable
    scene.unable = frozenset()
    put = plan.affordances.best_put_down(node_id, scene.agent_at)
    scene.move(node_id, put.args[1], RELATION_OF[put.verb])
    scene.unable = unable
