"""The goal planner's cycle: plan, act, look, and plan again, until the evidence allows an end."""

from collections.abc import Iterable

from lookplangraph.planners import NUMBER
from lookplangraph.planners.base import Briefing, Correction, Feedback, Planner, Stop
from lookplangraph.planners.goal.conditions import Condition, GoalStage, PlanStep
from lookplangraph.planners.goal.errors import NoPlanError, SearchStoppedError
from lookplangraph.planners.goal.evidence import EvidenceChecker
from lookplangraph.planners.goal.execution import PlanExecutor
from lookplangraph.planners.goal.object_search.priors import (
    Priors,
    group_by_embedding,
    group_by_model,
)
from lookplangraph.planners.goal.object_search.search import ObjectSearch
from lookplangraph.planners.goal.outcomes import OutcomeReporter
from lookplangraph.planners.goal.replanning import Replanner
from lookplangraph.planners.goal.run_state import RunState
from lookplangraph.planners.goal.sensing import SensingPlanner, selectors_of
from lookplangraph.planners.goal.solver import StagedPlan
from lookplangraph.scene.actions import RELATION_OF, Action, Verb
from lookplangraph.scene.formulas.logic import Formula
from lookplangraph.scene.formulas.lowering import lower
from lookplangraph.scene.goals import Predicate, Selector, describe, selectors
from lookplangraph.scene.hazards import fates_in
from lookplangraph.scene.names import class_of
from lookplangraph.scene.node import Ability, Kind, State
from lookplangraph.scene.simulator import TOGGLES

MAX_FAILURES = 20
"""With more things than this given up, the robot itself is at fault. Tidying gets as many again."""
MAX_WANTED = 24
"""How many of the goal's classes the camera looks out for from the start. Each slows a look."""


class GoalPlanner(Planner):
    """Plans for a goal in code, and plans again whenever a look or a failure corrects memory."""

    correction = Correction.CHECK
    max_steps = 100_000
    choices = {
        "search": ("likeliest", "nearest"),
        "looks": ("unlimited", NUMBER),
        "partial": ("no", "yes"),  # For the reading of a request, which comes before the planner.
    }

    def __init__(self, briefing: Briefing) -> None:
        super().__init__(briefing)
        memory, looks = self.memory, self.option("looks")
        run = self._run = RunState(memory.seen, literal_names=not briefing.spoken)
        priors = Priors(memory, self._guess_group)
        search = self._search = ObjectSearch(
            briefing,
            run,
            priors,
            nearest_first=self.option("search") == "nearest",
            limit=None if looks == "unlimited" else int(looks),
        )
        self._replanner = Replanner(memory, run, priors)
        self._evidence = EvidenceChecker(memory, run)
        self._executor = PlanExecutor(briefing, run, self._replanner, self._evidence)
        self._sensing = SensingPlanner(memory, run, self._replanner, self._evidence, search)
        self._outcomes = OutcomeReporter(memory, run, self._replanner, search)
        self._ending: Stop | None = None
        """How the task ends, once that is decided. The robot tidies up before it says so."""
        self._achieved: list[Condition] = []
        """What the tidying at the end must not undo."""

    def decide(self, feedback: Feedback | None) -> Action | Stop:
        """The next step of the plan. A new plan is made when none is left."""
        if feedback is None:
            self._start()
        elif feedback.action.verb is Verb.DONE:  # The loop has found a reason to doubt the claim.
            self._ending = None
        else:
            self._search.note_sightings(feedback.seen)
            self._executor.take_feedback(feedback)
        while not self._executor.prepare_next():
            if self._ending is None:
                self._replan()
            elif not self._queue_tidying():
                return self._outcomes.with_side_effects(self._ending, self._executor.remarks)
            self.planned_actions = tuple(step.action for step in self._executor.steps)
        self.guessed_places = self._guesses_tried_by(self._executor.steps[0])
        action = self._executor.start_next()
        if self._has_filters:
            self._note_first_states(action)
        return action

    def _formula_and_selectors(self) -> tuple[Formula, list[Selector]]:
        """What is to be made true, and the selectors that it names."""
        assert self.goal is not None, "An instruction is read before it is planned for."
        return lower(self.goal), list(selectors(self.goal))

    def _start(self) -> None:
        self._formula, named = self._formula_and_selectors()
        self._has_filters = any(selector.filters for selector in named)
        self._look_out_for(named)
        self.wanted = self.wanted[:MAX_WANTED]

    def _replan(self) -> None:
        """Make one piece of progress: queue steps, settle something, or decide on the ending."""
        if len(self._run.failures) > MAX_FAILURES:
            self._ending = self._outcomes.too_many_failures()
            return
        try:
            self._advance(self._replanner.plan_for(self._formula))
        except SearchStoppedError as error:
            self._ending = self._outcomes.search_stopped(error, self._sensing.sought)
        except NoPlanError as error:
            if not self._queue_drive_to_another_way():
                self._ending = self._outcomes.no_plan(error, self._formula)

    def _advance(self, staged: StagedPlan) -> None:
        """Within a stage, the work that is known comes first, then the looks, then the rest."""
        stage = staged.stage
        self._evidence.note_choices(stage, self._replanner.candidates())
        if work := self._work_before_looking(staged):
            self._executor.follow(work)
            return
        looks = self._sensing_steps(staged)
        if looks is not None:
            self._executor.follow(looks, self._sensing.relevance_test(looks))
            return
        if self._try_last_resort(stage):
            return
        if rest := staged.work or staged.finish:
            self._executor.follow(rest)
        else:
            self._end_stage(stage)

    def _work_before_looking(self, staged: StagedPlan) -> list[PlanStep]:
        """The work that need not wait for a search.

        While more may turn up, no appliance is started, since that could be part of its load. The
        work then ends with the last put before the start.
        """
        if not (staged.lost or staged.stage.sweeps):
            return staged.work
        end = 0
        for index, step in enumerate(staged.work):
            action = step.action
            if action.verb is Verb.TURN_ON and fates_in(self.memory.scene[action.args[0]]):
                return staged.work[:end]
            if action.verb in RELATION_OF:
                end = index + 1
        return staged.work

    def _sensing_steps(self, staged: StagedPlan) -> list[PlanStep] | None:
        self._look_out_for(selectors_of(staged.lost, staged.stage))
        return self._sensing.next_steps(staged)

    def _try_last_resort(self, stage: GoalStage) -> bool:
        """Before a stage ends, try a wider sense of a name, or a new way to a shut room."""
        candidates = self._replanner.candidates()
        lacks_members = any(not candidates.ids(sweep.selector) for sweep in stage.sweeps)
        if lacks_members and self._run.widen_names():
            return True
        return self._sensing.is_cut_off(stage) and self._queue_drive_to_another_way()

    def _queue_drive_to_another_way(self) -> bool:
        drive = self._sensing.seek_another_way()
        self._executor.follow(drive)
        return bool(drive)

    def _end_stage(self, stage: GoalStage) -> None:
        """When nothing more can be done for a stage, weigh the evidence, and go on or end."""
        self._outcomes.weigh(stage)
        to_switch_off = self._executor.wait_at_end_of(stage)
        if stage.key is not None and not self._outcomes.unconfirmed:
            self._run.passed_stages.add(stage.key)
            return
        self._ending = self._outcomes.finished(self._success_message(stage))
        for appliance in to_switch_off:
            self._run.final_states[appliance, Ability.SWITCH] = State.TURNED_OFF
        self._achieved = [c for c in stage.conditions if c.subject not in to_switch_off]

    def _success_message(self, stage: GoalStage) -> str:
        """The message for `done`. A goal that already held is not reported as work."""
        assert self.goal is not None
        start = self.memory.map
        positions = [c for c in stage.conditions if c.predicate is Predicate.NEAR]
        had_to_drive = not all(condition.holds(start) for condition in positions)
        if self._executor.changes or self._run.passed_stages or had_to_drive:
            return f"Done: {describe(self.goal, start)}."
        return f"There was nothing to do: {describe(self.goal, start)}."

    def _queue_tidying(self) -> bool:
        """Queue the shutting and switching off that is left. Returns false if there is none."""
        if not self._run.final_states or len(self._run.failures) > 2 * MAX_FAILURES:
            return False
        plan = self._replanner.new_plan()
        plan.protect(self._achieved)
        plan.tidy()
        self._executor.follow(plan.steps)
        return bool(plan.steps)

    def _guesses_tried_by(self, step: PlanStep) -> dict[str, str]:
        """The guesses that a step puts to the test. The others stay within the planner."""
        if not self._run.guesses:
            return {}
        scene = self.memory.scene
        involved = {scene.root(node_id).id for node_id in (*step.action.nodes, *step.relies_on)}
        tried = {}
        for node_id, site in self._run.guesses.items():
            looks_there = step.action.verb is Verb.DISCOVER and site in involved
            if node_id in involved or looks_there:
                tried[node_id] = site
        return tried

    def _note_first_states(self, action: Action) -> None:
        """Note the states that an action may change, since the goal may pick nodes out by them."""
        scene = self.memory.scene
        skill = scene.domain.skills.get(action.verb)
        is_site_skill = skill is not None and not skill.by_hand
        if action.verb not in TOGGLES and not is_site_skill:
            return
        for target in action.args:
            for node in (scene[target], *scene.contents(target)):
                if node.kind is not Kind.OBJECT or node.id in self.memory.seen:
                    self._run.first_states.setdefault(node.id, node.states)
                    self._outcomes.before_changing(node.id)
        if action.verb in TOGGLES:
            _, new_state = TOGGLES[action.verb]
            appliance = scene[action.args[0]].gaining(new_state)
            for treatment in scene.domain.started_by(action.verb, appliance):
                self._outcomes.before_treating(appliance.id, treatment.state)

    def _look_out_for(self, sought: Iterable[Selector]) -> None:
        """Tell the camera the classes of the objects that some selectors' names stand for."""
        scene, candidates = self.memory.scene, self._replanner.candidates()
        classes = list(self.wanted)
        for selector in sought:
            for name in selector.names:
                nodes = [scene[node_id] for node_id in candidates.ids(Selector((name,)))]
                classes += [node.cls for node in nodes if node.kind is Kind.OBJECT]
                if not nodes:
                    classes.append(class_of(name))
        self.wanted = list(dict.fromkeys(classes))

    def _guess_group(self, cls: str) -> str | None:
        """Guess what a class is usually kept with, using only a model that is loaded anyway."""
        if self.briefing.model:
            return group_by_model(self.briefing.model, cls)
        if self.briefing.spoken:  # Then the reader has loaded the encoder.
            return group_by_embedding(cls)
        return None
