"""From a goal and a scene to a plan: ground the goal, then regress its conditions to actions."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from lookplangraph.planners.goal.affordances import Affordances
from lookplangraph.planners.goal.binding.binder import GoalBinder, Start
from lookplangraph.planners.goal.binding.candidates import Candidates
from lookplangraph.planners.goal.binding.cost_estimate import CostEstimator
from lookplangraph.planners.goal.conditions import Condition, GoalStage
from lookplangraph.planners.goal.errors import NoPlanError, PlanningLimitError, UnknownPlaceError
from lookplangraph.planners.goal.regression.abstract_search import AbstractPlanner
from lookplangraph.planners.goal.regression.plan_builder import PlanBuilder, PlanStep
from lookplangraph.planners.goal.run_state import RunState
from lookplangraph.scene.actions import RELATION_OF, Action, Verb
from lookplangraph.scene.formulas.logic import Formula, has_alternatives
from lookplangraph.scene.formulas.lowering import lower
from lookplangraph.scene.goals import Fact, Goal, Not, Predicate, Selector, Term
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Kind, State
from lookplangraph.scene.simulator import apply

MAX_DRAFTS = 20
"""How many groundings are tried when the work for each turns out to be impossible."""
RIVALS, MAX_STEPS_TO_COMPARE = 2, 40
"""How many more groundings a plan with a site's skills is compared with, if it is short."""
TURNS = (0, -1, 1, 2)
"""Which part of each conjunction is grounded first, in each new start of the search."""


@dataclass
class StagedPlan:
    """A plan for a goal, split at the end of the goal's next stage."""

    stage: GoalStage
    """The next stage, with only the conditions whose nodes have a known place."""
    lost: list[str]
    """The nodes that this stage needs and that have none."""
    complete: bool
    """Whether every stage's nodes have a place that the robot can get to."""
    work: list[PlanStep] = field(default_factory=list)
    """The steps that meet the stage's conditions, all but where to stand."""
    finish: list[PlanStep] = field(default_factory=list)
    """The rest of the stage. After the last, that includes tidying."""
    steps: list[PlanStep] = field(default_factory=list)
    """The steps of every stage."""


def solve(scene: Scene, goal: Goal) -> list[Action] | None:
    """A plan for a scene known in full, with tidying and no looks; none if none is found."""
    scene, formula, actions = scene.copy(), lower(goal), []
    try:
        for _ in range(len(scene)):
            unlocking = plan_to_unlock(scene, formula)
            if unlocking is None:
                break
            for step in unlocking.steps:
                apply(scene, step.action)
                actions.append(step.action)
        return [*actions, *(step.action for step in make_plan(scene, formula).steps)]
    except NoPlanError:
        return None


def empty_plan(scene: Scene, progress: RunState | None) -> PlanBuilder:
    """A plan with no steps yet, which knows what the run has left to restore and has given up."""
    if progress is None:
        return PlanBuilder(scene)
    return PlanBuilder(scene, progress.resting, progress.given_up)


def plan_to_unlock(
    scene: Scene, formula: Formula, progress: RunState | None = None
) -> StagedPlan | None:
    """If only locks are in a goal's way, a plan to undo the first of them by a skill."""
    effects = (effect for skill in scene.domain.skills.values() for effect in skill.gives)
    if not any(effect.predicate is State.UNLOCKED for effect in effects):
        return None
    with suppress(NoPlanError):
        make_plan(scene, formula, progress)
        return None
    locked = [node.id for node in scene if State.LOCKED in node.states]
    unlocked = scene.copy()
    for lock in locked:
        unlocked.gain(lock, State.UNLOCKED)
    with suppress(NoPlanError):
        steps = make_plan(unlocked, formula, progress).steps
        opened = (step.action.args[0] for step in steps if step.action.verb is Verb.OPEN)
        first = next((node_id for node_id in opened if node_id in locked), None)
        if first:
            undone = Not(Fact(State.LOCKED, (Term(Selector((first,), exact=True)),)))
            return make_plan(scene, lower(undone), progress)
    return None


def make_plan(
    scene: Scene, formula: Formula, progress: RunState | None = None, *, imagine: bool = False
) -> StagedPlan:
    """The plan for the cheapest grounding of a goal that works, or `NoPlanError`.

    Without `progress`, the scene is the whole truth. With `imagine`, the plan may count on finding
    things that the scene lacks.
    """
    scene = scene.copy() if imagine else scene
    affordances = Affordances(scene, progress.given_up if progress else frozenset())
    estimator = CostEstimator(
        affordances, partial(AbstractPlanner(affordances).operators_for, scene)
    )
    start = partial(GoalBinder, estimator, Candidates(scene, progress), progress, imagine)
    failures: list[NoPlanError] = []

    def workable(grounder: GoalBinder) -> Iterator[StagedPlan]:
        for draft in islice(grounder.drafts(formula), MAX_DRAFTS):
            try:
                if imagine:
                    _rehearse(empty_plan(scene, progress), draft.stages(), progress)
                yield _plan_stages(empty_plan(scene, progress), draft.stages(), progress)
            except NoPlanError as error:
                failures.append(error)
        failures.append(NoPlanError(grounder.reason or "The goal contradicts itself."))

    def rivals(first: StagedPlan, further: Iterator[StagedPlan], turn: int) -> Iterator[StagedPlan]:
        """Where estimates are poor: with a site's skills, and between alternatives."""
        is_by_hand = all(step.action.verb in set(Verb) for step in first.steps)
        if not is_by_hand and len(first.steps) <= MAX_STEPS_TO_COMPARE:
            yield from islice(further, RIVALS)
        if has_alternatives(formula):
            yield from islice(workable(start(Start(turn, last_first=True))), 1)

    for turn in TURNS:
        grounder = start(Start(turn))
        solutions = workable(grounder)
        if solution := next(solutions, None):
            return _shortest(solution, rivals(solution, solutions, turn))
        has_tried_all = not grounder.cut_short and len(failures) <= MAX_DRAFTS
        if has_tried_all:
            break
    reason = str(failures[0])
    unproven = grounder.cut_short or any(
        isinstance(error, PlanningLimitError) for error in failures
    )
    raise PlanningLimitError(reason) if unproven else NoPlanError(reason)


def _shortest(first: StagedPlan, rivals: Iterable[StagedPlan]) -> StagedPlan:
    """Plans that have a search ahead of them cannot be compared."""
    if not (first.steps and first.complete):
        return first
    complete = (rival for rival in rivals if rival.complete)
    return min([first, *complete], key=lambda each: len(each.steps))


def _rehearse(plan: PlanBuilder, stages: list[GoalStage], progress: RunState | None) -> None:
    """Raise `NoPlanError` if the work would be impossible even once everything is found."""
    scene = plan.scene
    for node_id in (node_id for stage in stages for node_id in stage.chosen):
        if scene.site(node_id):
            continue
        root = scene.root(node_id)
        if root.kind is not Kind.OBJECT:
            scene.locate(root.id, scene.here)
        else:
            _set_down_nearby(plan, node_id)
    _plan_stages(plan, stages, progress)


def _set_down_nearby(plan: PlanBuilder, node_id: str) -> None:
    """Suppose that a thing lies on the nearest surface, whether or not the robot could put it."""
    scene = plan.scene
    unable, scene.unable = scene.unable, frozenset()
    put = plan.affordances.surface(node_id, scene.agent_at)
    scene.move(node_id, put.args[1], RELATION_OF[put.verb])
    scene.unable = unable


def _plan_stages(
    plan: PlanBuilder, stages: list[GoalStage], progress: RunState | None
) -> StagedPlan:
    """Achieve each stage in turn, as far as the places of its nodes are known."""
    scene, first = plan.scene, stages[0]

    def located(condition: Condition) -> bool:
        return progress is None or all(map(scene.site, condition.ids))

    used = {node_id for condition in first.conditions for node_id in condition.ids}
    for later in stages[1:]:  # A name that stages share is chosen in the last of them.
        first.chosen |= {n: selector for n, selector in later.chosen.items() if n in used}
    needed = {node_id for stage in stages for node_id in stage.chosen}
    complete = all(scene.site(n) and plan.affordances.reachable(n) for n in needed)
    solution = StagedPlan(first, [n for n in first.chosen if scene.site(n) is None], complete)
    for stage in stages:
        stage.conditions = list(filter(located, stage.conditions))
        try:
            plan.achieve([c for c in stage.conditions if c.predicate is not Predicate.NEAR])
        except UnknownPlaceError as error:
            tools = {node_id: Selector((scene[node_id].cls,)) for node_id in error.node_ids}
            if progress is None or not progress.exhausted.isdisjoint(tools.values()):
                raise
            if stage is first:
                first.chosen |= tools
                solution.lost += tools
            solution.complete = False
            break
        worked = len(plan.steps)
        if stage is stages[-1]:
            plan.tidy()
        plan.achieve(stage.conditions)
        if stage is first:
            solution.work, solution.finish = plan.steps[:worked], plan.steps[worked:]
    solution.steps = plan.steps
    return solution
