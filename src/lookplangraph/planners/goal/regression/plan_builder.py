"""Builds a plan step by step, by means-ends analysis."""

import copy
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import contextmanager, suppress

from lookplangraph.planners.goal.affordances import Affordances, is_at_work
from lookplangraph.planners.goal.conditions import (
    Condition,
    ConditionSet,
    Operator,
    PlanStep,
    Toggle,
)
from lookplangraph.planners.goal.errors import (
    ActionRefusedError,
    NoPlanError,
    PlanningLimitError,
    UnknownPlaceError,
)
from lookplangraph.planners.goal.regression.abstract_search import AbstractPlanner
from lookplangraph.planners.goal.regression.goal_ordering import GoalOrdering, Subtask
from lookplangraph.planners.goal.regression.moves import MoveChooser
from lookplangraph.planners.goal.regression.side_effects import Stray, ToggleTracker, first_stray
from lookplangraph.planners.goal.run_state import RunState
from lookplangraph.planners.goal.travel import passage
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.formulas.tree import Predicate
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Ability, State
from lookplangraph.scene.simulator import TOGGLES, Cause, Refusal, apply, check
from lookplangraph.scene.wording import the

SUBTASKS_PER_CONDITION, SPARE_SUBTASKS = 12, 80
"""If a goal takes more subtasks than this, its conditions are undoing one another."""
MAX_ROUNDS = 200
"""If one action takes more rounds of preparation, its preconditions are undoing one another."""
MAX_NESTING = 8
"""How deep subgoals may lie within subgoals. Deeper than this, they go round in a circle."""
TIDYING_PASSES = 3
"""To shut a box may take opening its cupboard, which then has to be shut in another pass."""
ROLLOUTS, MAX_ROLLOUT_SUBTASKS = 5, 1_500
"""How many rival subtasks a lookahead tries, and how many it may simulate in all for one plan."""


class PlanBuilder:
    """A sequence of legal steps, with a copy of the scene that shows what they lead to.

    Each method adds steps, or raises `NoPlanError`. `run` tells which skills have been given up,
    and which doors and switches earlier plans have left to restore. A builder that is not `careful`
    adds only what makes an action legal: it restores nothing when it drives off, and moves nothing
    out of harm's way.
    """

    def __init__(self, scene: Scene, run: RunState | None = None, *, careful: bool = True) -> None:
        self.scene = scene.copy()
        self.affordances = Affordances(self.scene, run.given_up if run else frozenset())
        self.steps: list[PlanStep] = []
        self._cost = 0.0
        """The cost of the steps so far, in actions."""
        self._careful = careful
        self._toggles = ToggleTracker(self.scene, run.final_states if run else {})
        self._goal = ConditionSet(self.scene, ())
        self._in_use = frozenset[str]()
        """The nodes that work still to come will need. Their doors and switches are let be."""
        self._nesting = 0
        self._subtasks_done = 0

    def copy(self) -> "PlanBuilder":
        """An independent builder with the same steps, in which more can be tried out."""
        twin = copy.copy(self)
        twin.scene = self.scene.copy()
        twin.steps = self.steps.copy()
        twin.affordances = self.affordances.for_copy(twin.scene)
        twin._toggles = self._toggles.for_copy(twin.scene)
        return twin

    def protect(self, conditions: Iterable[Condition]) -> None:
        """Set the conditions that tidying and appliances must not undo."""
        self._goal = ConditionSet(self.scene, conditions)
        self._toggles.set_goal(self._goal)

    def achieve(self, conditions: Sequence[Condition]) -> None:
        """Add the steps that make some conditions hold together, and protect those conditions."""
        self.protect(conditions)
        self._meet(conditions)

    def perform(self, action: Action, *, tidying: bool = False) -> None:
        """Add an action, after whatever it needs first."""
        self._add(PlanStep(action, tidying))

    def go(self, site: str, *, tidying: bool = False) -> None:
        """Drive to a site. A closed door on the way is shut again, unless it is wanted open."""
        scene, wanted = self.scene, self._toggles.wanted
        if site == scene.agent_at:
            return
        self._tidy_here()
        opening = self.affordances.travel.is_worth_opening_doors(scene.agent_at, site)
        for action in passage(scene, site, opening=opening):
            door = action.args[0], Ability.OPEN
            if action.verb is not Verb.CLOSE:
                self.perform(action, tidying=tidying)
            elif wanted.get(door) is not State.OPEN and not self.affordances.obstacle(action):
                self.perform(action, tidying=door not in wanted)

    def look(self, node_id: str, *, inside: bool) -> None:
        """Go and look at a node, opening whatever hides it. With `inside`, open the node too."""
        scene = self.scene
        root = scene.root(node_id).id
        with self._using([node_id]):
            if root == scene.holding:  # A look shows nothing that is in the hand.
                self.perform(self.affordances.best_put_down(root, scene.agent_at))
            site = self.affordances.site(node_id)
            if site in scene.places:  # A person has it, so only a survey can show it.
                self.survey(site)
                return
            self.go(site)
            for door in self.affordances.shut_doors(node_id, inside=inside):
                self.perform(act(Verb.OPEN, door.id))
            self.perform(act(Verb.DISCOVER, site))

    def survey(self, site: str) -> None:
        """Drive to a site, if need be on the spot, since some robots then report on the room."""
        if site == self.scene.agent_at:
            self.perform(act(Verb.GOTO, site))
        else:
            self.go(site)

    def tidy(self) -> None:
        """Go back to whatever is still open or running, the nearest first, and restore it."""

        def trip_to(toggle: Toggle) -> float:
            return self.affordances.trip(self.scene.agent_at, toggle[0])

        self._tidy_here()
        left = list(self._toggles.to_restore)
        while left := list(filter(self._can_restore, left)):
            nearest = min(left, key=trip_to)
            left.remove(nearest)
            self.go(self.affordances.site(nearest[0]), tidying=True)
            self._tidy_here()

    # Meeting conditions

    def _meet(self, conditions: Sequence[Condition]) -> None:
        """Meet conditions. Where to stand comes last, since any other work would undo it."""
        if self._nesting > MAX_NESTING:
            raise NoPlanError(f"What is needed for {conditions[0]} goes round in a circle.")
        positions = [c for c in conditions if c.predicate is Predicate.NEAR]
        others = [c for c in conditions if c.predicate is not Predicate.NEAR]
        goal = ConditionSet(self.scene, others)
        self._nesting += 1
        self._complete(goal, AbstractPlanner(self.affordances, goal), look_ahead=self._nesting == 1)
        if put := MoveChooser(self.affordances, goal).last_put():
            self.perform(put, tidying=True)
        self._stand(positions)
        self._nesting -= 1

    def _complete(self, goal: ConditionSet, skills: AbstractPlanner, *, look_ahead: bool) -> None:
        """Do the best subtask for the conditions that are unmet, until none is."""
        for _ in range(SPARE_SUBTASKS + SUBTASKS_PER_CONDITION * len(goal)):
            unmet = [condition for condition in goal if not condition.holds(self.scene)]
            if not unmet:
                return
            ordering = GoalOrdering(self.affordances, goal, skills, unmet)
            if batches := ordering.batches():
                self._meet_in_turn(batches)
                continue
            subtasks, in_use = ordering.subtasks()
            best = subtasks[0]
            if look_ahead and len(subtasks) > 1 and ordering.has_choice_of_skills:
                best = self._best_by_rollout(subtasks, in_use, goal, skills)
            self._do(best, in_use, goal)
        raise NoPlanError(f"What the goal asks of {unmet[0].subject} undoes another part of it.")

    def _meet_in_turn(self, batches: list[list[Condition]]) -> None:
        """If a later batch fails, a plan may still exist, since an earlier one may be to blame."""
        self._meet(batches[0])
        try:
            for batch in batches[1:]:
                self._meet(batch)
        except UnknownPlaceError:
            raise
        except NoPlanError as error:
            raise PlanningLimitError(str(error)) from error

    def _best_by_rollout(
        self, subtasks: list[Subtask], in_use: set[str], goal: ConditionSet, skills: AbstractPlanner
    ) -> Subtask:
        """The subtask after which the greedy order gives the cheapest plan: a rollout algorithm."""
        costs: dict[Subtask, float] = {}
        for subtask in subtasks[:ROLLOUTS]:
            if self._subtasks_done > MAX_ROLLOUT_SUBTASKS:
                break
            trial = self.copy()
            with suppress(NoPlanError):
                trial._do(subtask, in_use, goal)
                trial._complete(goal, skills, look_ahead=False)
                trial.tidy()
                costs[subtask] = round(trial._cost, 6)  # So that rounding errors break no tie.
            self._subtasks_done = trial._subtasks_done
        return min(costs, key=costs.__getitem__, default=subtasks[0])

    def _do(self, subtask: Subtask, in_use: set[str], goal: ConditionSet) -> None:
        self._subtasks_done += 1
        action, subject = subtask.action, subtask.action.args[0]
        with self._using(in_use):
            if subtask.operator:
                self._apply(subtask.operator, subtask.shared_with)
                return
            with self._cleared_for(action):
                is_wanted_open = any(c.state is State.OPEN for c in goal.about(subject))
                if action.verb is Verb.TURN_ON and not is_wanted_open:
                    self._restore((subject, Ability.OPEN))
                self.perform(act(Verb.PICK_UP, subject) if subtask.only_fetch else action)

    def _apply(self, operator: Operator, shared_with: tuple[str, ...]) -> None:
        """Meet an operator's preconditions, and take its action. An appliance is not left on."""
        action, meant = operator.action, (*operator.args, *shared_with)
        needed = [node_id for need in operator.preconditions for node_id in need.ids]
        relies_on = tuple(dict.fromkeys((*meant, *needed)))
        with self._using(relies_on), self._cleared_for(action, frozenset(meant)):
            self._meet(operator.preconditions)
            self._add(PlanStep(action, relies_on=relies_on, operator=operator))
            self._cost += operator.cost - 1  # `_add` has counted one action.
            if action.verb is Verb.TURN_ON:
                self._restore((action.args[0], Ability.SWITCH))

    def _stand(self, conditions: list[Condition]) -> None:
        """Go to the nearest site at which some `near` conditions hold."""
        scene = self.scene
        if all(condition.holds(scene) for condition in conditions):
            return

        def distance(site: str) -> float:
            return self.affordances.travel.metres(scene.agent_at, site)

        named_sites = [self.affordances.site(c.subject) for c in conditions if c.positive]
        trial = copy.copy(scene)  # Only the robot's site changes, so the nodes can be shared.
        for sites in (named_sites, (*scene.places, *scene.assets)):
            for site in sorted(sites, key=distance):
                trial.agent_at = site
                if all(condition.holds(trial) for condition in conditions):
                    self.go(site)
                    return
        raise NoPlanError("I cannot be in all those places at once.")

    # Meeting an action's preconditions

    def _add(self, step: PlanStep) -> None:
        """Add a step once it is legal. The simulator names one unmet precondition at a time."""
        scene, action = self.scene, step.action
        for _ in range(MAX_ROUNDS):
            if refusal := self.affordances.refusal(action) or check(scene, action):
                self._meet_precondition(step, refusal)
            elif action.verb is Verb.OPEN and is_at_work(scene[action.args[0]]):
                self._switch_off_to_open(action.args[0], tidying=step.tidying)
            else:
                self._append(step)
                return
        raise NoPlanError(f"What {action} needs cannot all hold at once.")

    def _append(self, step: PlanStep) -> None:
        action = step.action
        if action.verb is Verb.GOTO:
            self._cost += self.affordances.trip(self.scene.agent_at, action.args[0])
        else:
            self._cost += 1
        self.steps.append(step._replace(final_states=self._toggles.record(action)))
        apply(self.scene, action)

    def _meet_precondition(self, step: PlanStep, refusal: Refusal) -> None:
        """Add the steps that remove the cause of a refusal."""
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
                self.perform(MoveChooser(self.affordances, self._goal).aside(node_id, near))
            case Cause.UNMET:
                operator = step.operator or self._operator_for(action)
                self._meet(operator.preconditions)
            case _:
                raise ActionRefusedError(refusal)

    def _switch_off_to_open(self, appliance: str, *, tidying: bool) -> None:
        step = PlanStep(act(Verb.TURN_OFF, appliance), tidying)
        was_found_running = (appliance, Ability.SWITCH) not in self._toggles.to_restore
        if was_found_running:
            remark = f"I switched off {the(appliance, self.scene)} to open it."
            step = step._replace(remark=remark, interrupts=True)
        self._add(step)

    def _operator_for(self, action: Action) -> Operator:
        """The first way to meet a skill's needs on the nodes that an action names."""
        skill = self.scene.domain.skills[action.verb]
        parameters = [parameter.name for parameter in skill.takes]
        planner = AbstractPlanner(self.affordances, self._goal)
        operators = planner.table.instantiate(
            skill, dict(zip(parameters, action.args, strict=True))
        )
        return planner.first_achievable(self.scene, operators)

    # Moving things out of harm's way

    @contextmanager
    def _cleared_for(self, action: Action, meant: Set[str] = frozenset()) -> Iterator[None]:
        """First move aside what an action would harm, or what a rule keeps from it.

        `meant` has the things that an operator is for. A thing that would only lose a state that
        the goal wants is put back afterwards, except into a fridge, which would cool it after all.
        """
        holder = action.args[0]
        displaced = []
        if action.verb in TOGGLES:
            spoiled = self._toggles.spoiled_by(action, door_shut=bool(meant))
            displaced = [self.scene[item] for item in spoiled if item not in meant]
        with self._using([holder]):
            if displaced:
                self._meet([Condition.outside(node.id, holder) for node in displaced])
            while self._careful:
                stray = first_stray(self.affordances, self._goal, action, meant)
                if stray is None:
                    break
                self._move_aside(stray)
        yield
        to_put_back = [node for node in displaced if not self._goal.carrier(node.id)]
        if to_put_back and action.verb is Verb.TURN_ON:
            self._meet([Condition.placement_of(node) for node in to_put_back])

    def _move_aside(self, stray: Stray) -> None:
        item = stray.condition.subject
        name = the(item, self.scene, placed=False)
        try:
            self._meet([stray.condition])
        except NoPlanError as error:
            raise NoPlanError(f"I must move {name} {stray.purpose}, and cannot. {error}") from error
        where = the(self.affordances.site(item), self.scene)
        remark = f"I moved {name} to {where}, {stray.purpose}."
        self.steps[-1] = self.steps[-1]._replace(remark=remark)

    # Tidying

    @contextmanager
    def _using(self, node_ids: Iterable[str]) -> Iterator[None]:
        """Within this context, leave these nodes' doors and switches as they are on driving off."""
        before = self._in_use
        self._in_use = before.union(node_ids)
        try:
            yield
        finally:
            self._in_use = before

    def _tidy_here(self) -> None:
        """Restore the doors and switches where the robot is, except those that are still in use."""
        if not self._careful:
            return
        for _ in range(TIDYING_PASSES):
            length = len(self.steps)
            for toggle in self._toggles.due_here():
                node_id, _ = toggle
                contents = [node.id for node in self.scene.contents(node_id)]
                if self._in_use.isdisjoint([node_id, *contents]):
                    self._restore(toggle)
            if len(self.steps) == length:
                return

    def _restore(self, toggle: Toggle) -> None:
        action = self._toggles.restoring_action(toggle)
        if action and self._can_restore(toggle):
            with suppress(NoPlanError):
                self.perform(action, tidying=toggle not in self._toggles.wanted)

    def _can_restore(self, toggle: Toggle) -> bool:
        action = self._toggles.restoring_action(toggle)
        if action is None or self.scene.site(toggle[0]) is None:
            return False
        return not self.affordances.obstacle(action)
