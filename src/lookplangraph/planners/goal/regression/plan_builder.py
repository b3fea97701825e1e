"""A plan under construction, which grows by means-ends analysis."""

import copy
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager, suppress
from typing import NamedTuple

from lookplangraph.planners.goal.affordances import Affordances, GivenUp, is_at_work
from lookplangraph.planners.goal.conditions import Condition, ConditionSet, Control, Operator
from lookplangraph.planners.goal.errors import (
    ActionRefusedError,
    NoPlanError,
    PlanningLimitError,
    UnknownPlaceError,
)
from lookplangraph.planners.goal.regression.abstract_search import AbstractPlanner
from lookplangraph.planners.goal.regression.goal_ordering import Subgoals, Subtask
from lookplangraph.planners.goal.regression.moves import Moves
from lookplangraph.planners.goal.regression.side_effects import Tidying
from lookplangraph.planners.goal.regression.strays import Stray, first_stray
from lookplangraph.planners.goal.travel import passage
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.formulas.tree import Predicate
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Ability, State
from lookplangraph.scene.simulator import TOGGLES, Cause, Refusal, apply, check
from lookplangraph.scene.wording import the

JOBS_PER_CONDITION, SPARE_JOBS = 12, 80
"""With more jobs than this, the conditions are undoing one another."""
MAX_ROUNDS = 200
"""Likewise, how often one action's preconditions may be met before it is given up."""
MAX_NESTING = 8
"""How deep subgoals may lie within subgoals. Deeper than this, they go round in a circle."""
TIDYING_PASSES = 3
"""To shut a box may take opening its cupboard, which then has to be shut in another pass."""
ROLLOUTS, MAX_ROLLOUT_JOBS = 5, 1_500
"""How many rival jobs a lookahead tries, and how many jobs it may simulate for one goal."""


class PlanStep(NamedTuple):
    """One action of a plan, with what the planner needs to know when it is carried out."""

    action: Action
    tidying: bool = False
    """Whether it only restores something, and is not needed for the goal."""
    rests: Mapping[Control, State] = {}
    """The state in which to leave the door or switch that this step works."""
    about: tuple[str, ...] = ()
    """The nodes that it is meant to treat or that it relies on, which should be seen first."""
    operator: Operator | None = None
    """What it is the action of, unless it is done by hand for its own sake."""
    remark: str = ""
    """What the user should be told once it is done."""
    interrupts: bool = False
    """Whether it switches off an appliance that was found running."""


class PlanBuilder:
    """Legal steps, and a scratch scene that shows what they lead to.

    Each method adds steps, or raises `NoPlanError`. `resting` has the doors and switches that
    earlier plans have left to restore. A plan that is not `careful` adds only what makes an action
    legal: it restores nothing on leaving, and moves nothing out of harm's way.
    """

    def __init__(
        self,
        scene: Scene,
        resting: Mapping[Control, State] = {},
        given_up: GivenUp = frozenset(),
        *,
        careful: bool = True,
    ) -> None:
        self.scene = scene.copy()
        self.affordances = Affordances(self.scene, given_up)
        self.steps: list[PlanStep] = []
        self.cost = 0.0
        """Of the steps so far, in actions."""
        self._careful = careful
        self._tidying = Tidying(self.scene, resting)
        self._goal = ConditionSet(self.scene, ())
        self._needed = frozenset[str]()
        """The nodes that work still to come will need. Their doors and switches are let be."""
        self._nesting = 0
        self._jobs_done = 0

    def copy(self) -> "PlanBuilder":
        """A plan with the same steps, in which more can be tried out."""
        twin = copy.copy(self)
        twin.scene, twin.steps = self.scene.copy(), self.steps.copy()
        twin.affordances = self.affordances.for_copy(twin.scene)
        twin._tidying = self._tidying.for_copy(twin.scene)
        return twin

    def respect(self, conditions: Iterable[Condition]) -> None:
        """Set the goal: the conditions that tidying and appliances must not undo."""
        self._goal = ConditionSet(self.scene, conditions)
        self._tidying.respect(self._goal)

    def achieve(self, conditions: Sequence[Condition]) -> None:
        """Make some conditions the goal, and add the steps that make them hold together."""
        self.respect(conditions)
        self._meet(conditions)

    def perform(self, action: Action, *, tidying: bool = False) -> None:
        """Add an action, after whatever it needs first."""
        self._add(PlanStep(action, tidying))

    def go(self, site: str, *, tidying: bool = False) -> None:
        """Drive to a site. A closed door on the way is shut again, unless it is wanted open."""
        scene, wanted = self.scene, self._tidying.wanted
        if site == scene.agent_at:
            return
        self._tidy_here()
        opening = bool(scene.doors) and self.affordances.travel.worth_opening(scene.agent_at, site)
        for action in passage(scene, site, opening=opening):
            door = action.args[0], Ability.OPEN
            if action.verb is not Verb.CLOSE:
                self.perform(action, tidying=tidying)
            elif wanted.get(door) is not State.OPEN and not self.affordances.obstacle(action):
                self.perform(action, tidying=door not in wanted)

    def look(self, node_id: str, *, inside: bool) -> None:
        """Go and look at a node, and into it if asked."""
        scene = self.scene
        root = scene.root(node_id).id
        with self._needing([node_id]):
            if root == scene.holding:  # A look shows nothing in the hand.
                self.perform(self.affordances.surface(root, scene.agent_at))
            site = self.affordances.site(node_id)
            self.go(site)
            doors = scene.closed_around(node_id)
            if inside and scene[node_id].closed:
                doors.append(scene[node_id])
            for door in doors:
                self.perform(act(Verb.OPEN, door.id))
            self.perform(act(Verb.DISCOVER, site))

    def tidy(self) -> None:
        """Go back to whatever is still open or running."""
        self._tidy_here()
        scene, affordances = self.scene, self.affordances
        left = list(self._tidying.resting)
        while left := [key for key in left if self._can_restore(key)]:
            nearest = min(left, key=lambda key: affordances.trip(scene.agent_at, key[0]))
            left.remove(nearest)
            self.go(affordances.site(nearest[0]), tidying=True)
            self._tidy_here()

    # Meeting conditions

    def _meet(self, conditions: Sequence[Condition]) -> None:
        """Where to stand comes last, since any other work would undo it."""
        goal = ConditionSet(
            self.scene, (c for c in conditions if c.predicate is not Predicate.NEAR)
        )
        if self._nesting > MAX_NESTING:
            raise NoPlanError(f"What is needed for {conditions[0]} goes round in a circle.")
        self._nesting += 1
        self._complete(goal, AbstractPlanner(self.affordances, goal), self._nesting == 1)
        if put := Moves(self.affordances, goal).last_put():
            self.perform(put, tidying=True)
        self._stand([c for c in conditions if c.predicate is Predicate.NEAR])
        self._nesting -= 1

    def _complete(self, goal: ConditionSet, skills: AbstractPlanner, look_ahead: bool) -> None:
        """Regress what is unmet to jobs, do the best of them, and start again."""
        for _ in range(SPARE_JOBS + JOBS_PER_CONDITION * len(goal)):
            unmet = [condition for condition in goal if not condition.holds(self.scene)]
            if not unmet:
                return
            subgoals = Subgoals(self.affordances, goal, skills, unmet)
            if batches := subgoals.batches():
                self._meet_in_turn(batches)
                continue
            jobs, needed = subgoals.jobs()
            job = jobs[0]
            if look_ahead and len(jobs) > 1 and subgoals.has_choice_of_skills:
                job = self._best_by_rollout(jobs, needed, goal, skills)
            self._do(job, needed, goal)
        raise NoPlanError(f"What the goal asks of {unmet[0].subject} undoes another part of it.")

    def _meet_in_turn(self, batches: list[list[Condition]]) -> None:
        """That a later batch fails proves nothing, since an earlier one may be to blame."""
        self._meet(batches[0])
        try:
            for batch in batches[1:]:
                self._meet(batch)
        except UnknownPlaceError:
            raise
        except NoPlanError as error:
            raise PlanningLimitError(str(error)) from error

    def _best_by_rollout(
        self, jobs: list[Subtask], needed: set[str], goal: ConditionSet, skills: AbstractPlanner
    ) -> Subtask:
        """The job after which the greedy order gives the cheapest plan: a rollout algorithm."""
        costs: dict[Subtask, float] = {}
        for job in jobs[:ROLLOUTS]:
            if self._jobs_done > MAX_ROLLOUT_JOBS:
                break
            trial = self.copy()
            with suppress(NoPlanError):
                trial._do(job, needed, goal)
                trial._complete(goal, skills, look_ahead=False)
                trial.tidy()
                costs[job] = round(trial.cost, 6)
            self._jobs_done = trial._jobs_done
        return min(costs, key=costs.__getitem__, default=jobs[0])

    def _do(self, job: Subtask, needed: set[str], goal: ConditionSet) -> None:
        self._jobs_done += 1
        action, subject = job.action, job.action.args[0]
        with self._needing(needed):
            if job.operator:
                self._apply(job.operator, job.shared_with)
                return
            with self._cleared_for(action):
                is_wanted_open = any(c.state is State.OPEN for c in goal.about(subject))
                if action.verb is Verb.TURN_ON and not is_wanted_open:
                    self._restore((subject, Ability.OPEN))
                self.perform(act(Verb.PICK_UP, subject) if job.only_fetch else action)

    def _apply(self, operator: Operator, shared_with: tuple[str, ...]) -> None:
        """Meet an operator's preconditions, and take its action. An appliance is not left on."""
        action, meant = operator.action, (*operator.args, *shared_with)
        named = (node_id for need in operator.preconditions for node_id in need.ids)
        about = tuple(dict.fromkeys((*meant, *named)))
        with self._needing(about), self._cleared_for(action, frozenset(meant)):
            self._meet(operator.preconditions)
            self._add(PlanStep(action, about=about, operator=operator))
            self.cost += operator.cost - 1
            if action.verb is Verb.TURN_ON:
                self._restore((action.args[0], Ability.SWITCH))

    def _stand(self, conditions: list[Condition]) -> None:
        """Go to the nearest site at which the `near` conditions hold."""
        scene, start = self.scene, self.scene.agent_at
        if all(condition.holds(scene) for condition in conditions):
            return
        named = [self.affordances.site(c.subject) for c in conditions if c.positive]
        trial = copy.copy(scene)  # Only the agent's site changes, so the nodes can be shared.
        for sites in (named, (*scene.places, *scene.assets)):
            for site in sorted(sites, key=lambda site: self.affordances.travel.metres(start, site)):
                trial.agent_at = site
                if all(condition.holds(trial) for condition in conditions):
                    self.go(site)
                    return
        raise NoPlanError("The robot cannot be in all those places at once.")

    # Meeting an action's preconditions

    def _add(self, step: PlanStep) -> None:
        """The simulator names one unmet precondition at a time, and each is met in its turn."""
        scene, action = self.scene, step.action
        for _ in range(MAX_ROUNDS):
            refusal = self.affordances.refusal(action) or check(scene, action)
            if refusal:
                self._regress(step, refusal)
            elif action.verb is Verb.OPEN and is_at_work(scene[action.args[0]]):
                self._stop(action.args[0], tidying=step.tidying)
            else:
                is_drive = action.verb is Verb.GOTO
                self.cost += (
                    self.affordances.trip(scene.agent_at, action.args[0]) if is_drive else 1
                )
                self.steps.append(step._replace(rests=self._tidying.note(action)))
                apply(scene, action)
                return
        raise NoPlanError(f"What {action} needs cannot all hold at once.")

    def _regress(self, step: PlanStep, refusal: Refusal) -> None:
        """Meet the precondition that a refusal is about."""
        action, node_id = step.action, refusal.node
        match refusal.cause:
            case Cause.AWAY if node_id:
                self.go(node_id, tidying=step.tidying)
            case Cause.CLOSED if action.verb is Verb.GOTO:
                self.go(action.args[0], tidying=step.tidying)
            case Cause.CLOSED if node_id:
                self.perform(act(Verb.OPEN, node_id), tidying=step.tidying)
            case Cause.NOT_HELD if node_id:
                self.perform(act(Verb.PICK_UP, node_id))
            case Cause.HAND_FULL if node_id and action != act(Verb.PICK_UP, node_id):
                near = self.affordances.site(action.args[0])
                self.perform(Moves(self.affordances, self._goal).aside(node_id, near))
            case Cause.UNMET:
                self._meet((step.operator or self._operator_for(action)).preconditions)
            case _:
                raise ActionRefusedError(refusal)

    def _stop(self, appliance: str, *, tidying: bool) -> None:
        """Switch an appliance off, so that it can be opened."""
        was_found_running = (appliance, Ability.SWITCH) not in self._tidying.resting
        step = PlanStep(act(Verb.TURN_OFF, appliance), tidying)
        if was_found_running:
            remark = f"I switched off {the(appliance, self.scene)} to open it."
            step = step._replace(remark=remark, interrupts=True)
        self._add(step)

    def _operator_for(self, action: Action) -> Operator:
        """The first way to meet a skill's needs on the nodes that an action names."""
        skill = self.scene.domain.skills[action.verb]
        binding = {p.name: node_id for p, node_id in zip(skill.takes, action.args, strict=True)}
        planner = AbstractPlanner(self.affordances, self._goal)
        return planner.first_achievable(self.scene, planner.table.ground(skill, binding))

    @contextmanager
    def _cleared_for(self, action: Action, meant: Set[str] = frozenset()) -> Iterator[None]:
        """First move aside what an action would harm, or what a rule keeps from it.

        `meant` has the things that an operator is for. What would only lose a state that the goal
        wants is put back afterwards.
        """
        scene = self.scene
        spoiled = self._tidying.spoiled(action, shut=bool(meant)) if action.verb in TOGGLES else []
        displaced = [scene[item] for item in spoiled if item not in meant]
        clearing = [Condition.apart(node.id, action.args[0]) for node in displaced]
        with self._needing(action.args[:1]):
            if clearing:
                self._meet(clearing)
            while self._careful:
                stray = first_stray(self.affordances, self._goal, action, meant)
                if stray is None:
                    break
                self._move_aside(stray)
        yield
        homeless = [node for node in displaced if not self._goal.carrier(node.id)]
        if homeless and action.verb is Verb.TURN_ON:  # A fridge would have to stay open.
            self._meet([Condition.placement_of(node) for node in homeless])

    def _move_aside(self, stray: Stray) -> None:
        name = the(stray.condition.subject, self.scene, placed=False)
        try:
            self._meet([stray.condition])
        except NoPlanError as error:
            raise NoPlanError(f"I must move {name} {stray.purpose}, and cannot. {error}") from error
        where = the(self.affordances.site(stray.condition.subject), self.scene)
        remark = f"I moved {name} to {where}, {stray.purpose}."
        self.steps[-1] = self.steps[-1]._replace(remark=remark)

    # Tidying

    @contextmanager
    def _needing(self, node_ids: Iterable[str]) -> Iterator[None]:
        """For a while, leave these nodes' doors and switches as they are when driving off."""
        before = self._needed
        self._needed = before.union(node_ids)
        try:
            yield
        finally:
            self._needed = before

    def _tidy_here(self) -> None:
        """Leave the doors and switches here as they should be, but for those still needed."""
        for _ in range(TIDYING_PASSES if self._careful else 0):
            length = len(self.steps)
            for key in self._tidying.due_here():
                parts = (self.scene[key[0]], *self.scene.contents(key[0]))
                if self._needed.isdisjoint(part.id for part in parts):
                    self._restore(key)
            if len(self.steps) == length:
                return

    def _restore(self, key: Control) -> None:
        action = self._tidying.restoring(key)
        if action and self._can_restore(key):
            with suppress(NoPlanError):
                self.perform(action, tidying=key not in self._tidying.wanted)

    def _can_restore(self, key: Control) -> bool:
        action = self._tidying.restoring(key)
        return bool(action and self.scene.site(key[0]) and not self.affordances.obstacle(action))
