"""Given a goal, it plans, acts, looks and replans in code."""

from collections.abc import Iterable

from lookplangraph.planners import NUMBER
from lookplangraph.planners.base import Briefing, Correction, Feedback, Planner, Stop
from lookplangraph.planners.goal.conditions import Condition, GoalStage
from lookplangraph.planners.goal.errors import NoPlanError, SearchStoppedError
from lookplangraph.planners.goal.evidence import EvidenceChecker
from lookplangraph.planners.goal.execution import PlanExecutor
from lookplangraph.planners.goal.object_search.guessing import ask_model, nearest_group
from lookplangraph.planners.goal.object_search.priors import Priors
from lookplangraph.planners.goal.object_search.rooms import RoomSearch
from lookplangraph.planners.goal.object_search.search import Search
from lookplangraph.planners.goal.outcomes import OutcomeReporter
from lookplangraph.planners.goal.regression.plan_builder import PlanStep
from lookplangraph.planners.goal.replanning import Replanner
from lookplangraph.planners.goal.run_state import RunState
from lookplangraph.planners.goal.sensing import SensingPlanner
from lookplangraph.planners.goal.solver import StagedPlan
from lookplangraph.planners.goal.waits import Waits
from lookplangraph.scene.actions import RELATION_OF, Action, Verb
from lookplangraph.scene.formulas.logic import Formula
from lookplangraph.scene.formulas.lowering import lower
from lookplangraph.scene.goals import Predicate, Selector, describe, selectors
from lookplangraph.scene.hazards import is_running
from lookplangraph.scene.names import class_of
from lookplangraph.scene.node import Ability, Kind, State
from lookplangraph.scene.simulator import TOGGLES
from lookplangraph.scene.wording import is_, sentence

MAX_SETBACKS = 20
"""With more things than this given up, the robot itself is at fault. Tidying gets as many again."""
MAX_WANTED = 24
"""How many of the goal's classes the camera looks out for from the start. Each slows a look."""
_DOOR_INVERSES = {Verb.OPEN: Verb.CLOSE, Verb.CLOSE: Verb.OPEN}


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
        priors = Priors(memory, self._guess_group)
        self._progress = RunState(memory.seen, literal_names=not briefing.spoken)
        self.guesses = self._progress.guesses
        search = Search(
            briefing,
            priors,
            RoomSearch(memory, self._progress),
            nearest_first=self.option("search") == "nearest",
            limit=None if looks == "unlimited" else int(looks),
        )
        self._outlook = Replanner(memory, priors, self._progress)
        self._checks, self._waits = EvidenceChecker(memory, self._progress), Waits(briefing)
        self._agenda = PlanExecutor(memory, self._outlook, self._checks, self._waits)
        self._investigation = SensingPlanner(memory, self._outlook, self._checks, search)
        self._endings = OutcomeReporter(memory, self._outlook, search)
        self._ending: Stop | None = None
        self._kept: list[Condition] = []
        """What the tidying at the end must not undo."""
        self._changes: set[Action] = set()
        """What the robot has done to the world, less the doors that it has put back."""
        self._may_stop: set[str] = set()
        """The running appliances that the user has allowed to be switched off."""

    def decide(self, feedback: Feedback | None) -> Action | Stop:
        """The next step of the plan. A new plan is made when none is left."""
        if feedback is None:
            self._set_out()
        elif feedback.action.verb is Verb.DONE:  # The loop has found a reason to doubt the claim.
            self._ending = None
        elif step := self._agenda.take_in(feedback):
            self._note_done(step)
        while not (self._agenda.is_ready() and self._may_go_ahead()):
            if self._ending is None:
                self._think()
            elif not self._tidy():
                return self._endings.signed_off(self._ending)
            self.plan = tuple(step.action for step in self._agenda.steps)
        action = self._agenda.begin_next()
        if self._has_filters:
            self._note_first_states(action)
        return action

    def _set_out(self) -> None:
        assert self.goal is not None, "An instruction is read before it is planned for."
        self._aim(lower(self.goal), list(selectors(self.goal)))

    def _aim(self, formula: Formula, named: list[Selector]) -> None:
        self._formula = formula
        self._has_filters = any(selector.filters for selector in named)
        self._look_out_for(name for selector in named for name in selector.names)
        self.wanted = self.wanted[:MAX_WANTED]

    def _success(self, stage: GoalStage) -> str:
        """The message for `done`. A goal that already held is not reported as work."""
        assert self.goal is not None
        start = self.memory.map
        standing = (c for c in stage.conditions if c.predicate is Predicate.NEAR)
        has_worked = (
            self._changes or self._progress.passed or not all(c.holds(start) for c in standing)
        )
        opening = "Done" if has_worked else "There was nothing to do"
        return f"{opening}: {describe(self.goal, start)}."

    def _may_go_ahead(self) -> bool:
        """Where someone can answer, ask before cutting short what someone else has started."""
        step, ask = self._agenda.steps[0], self.briefing.ask
        appliance = step.action.args[0]
        is_own = Action(Verb.TURN_ON, (appliance,)) in self._changes
        if not step.interrupts or is_own or ask is None or appliance in self._may_stop:
            return True
        running = sentence(f"{is_(appliance, self.memory.scene)} running")
        if ask(f"{running} Shall I switch it off to open it?", ("yes", "no")) == "yes":
            self._may_stop.add(appliance)
            return True
        self._outlook.do_without([Verb.OPEN], appliance, f"{running} I have left it to finish.")
        self._agenda.follow([])
        return False

    def _note_done(self, step: PlanStep) -> None:
        action = step.action
        if step.remark:
            self._endings.remarks.append(step.remark)
            self.briefing.note(step.remark)
        inverse = Action(_DOOR_INVERSES.get(action.verb, action.verb), action.args)
        if action.verb in _DOOR_INVERSES and inverse in self._changes:
            self._changes.remove(inverse)
        elif action.verb.manipulates:
            self._changes.add(action)

    def _think(self) -> None:
        """Queue the next steps, or settle something, or decide how the episode ends."""
        if len(self._outlook.setbacks) > MAX_SETBACKS:
            self._ending = self._endings.worn_out()
            return
        try:
            self._advance(self._outlook.solve(self._formula))
        except SearchStoppedError as error:
            self._ending = self._endings.cut_short(error, self._investigation.sought)
        except NoPlanError as error:
            if not self._seek_a_way():
                self._ending = self._endings.stuck(error)

    def _advance(self, solution: StagedPlan) -> None:
        """First the work that is known, then the looks, and last where to stand."""
        stage, work = solution.stage, solution.work
        self._checks.note_picks(stage, self._outlook.candidates())
        may_find_more = bool(solution.lost or stage.sweeps)
        ready = self._before_any_appliance_starts(work) if may_find_more else work
        if ready:
            self._agenda.follow(ready)
            return
        looks = self._investigate(solution)
        if looks is not None:
            self._agenda.follow(looks, self._investigation.what_matters(looks))
        elif self._try_last_resort(stage):
            return
        elif work or solution.finish:
            self._agenda.follow(work or solution.finish)
        else:
            self._close(stage)

    def _before_any_appliance_starts(self, work: list[PlanStep]) -> list[PlanStep]:
        """The work up to the last put before a start, which must wait for the rest of its load."""
        scene, end = self.memory.scene, 0
        for index, action in enumerate(step.action for step in work):
            if action.verb is Verb.TURN_ON and is_running(
                scene[action.args[0]].gaining(State.TURNED_ON)
            ):
                return work[:end]
            if action.verb in RELATION_OF:
                end = index + 1
        return work

    def _investigate(self, solution: StagedPlan) -> list[PlanStep] | None:
        lost = (solution.stage.chosen[node_id] for node_id in solution.lost)
        self._look_out_for(name for selector in dict.fromkeys(lost) for name in selector.names)
        return self._investigation.next_steps(solution, confirming=not solution.work)

    def _try_last_resort(self, stage: GoalStage) -> bool:
        """Before a stage is closed, try a wider sense of a name, or a new way to a shut room."""
        candidates = self._outlook.candidates()
        lacks_members = any(not candidates.ids(sweep.selector) for sweep in stage.sweeps)
        if lacks_members and self._progress.widen_names():
            return True
        return self._investigation.is_cut_off(stage) and self._seek_a_way()

    def _seek_a_way(self) -> bool:
        drive = self._investigation.drive_to_a_new_way()
        self._agenda.follow(drive)
        return bool(drive)

    def _close(self, stage: GoalStage) -> None:
        """Nothing more can be done for a stage: weigh the evidence, and go on or end."""
        self._endings.weigh(stage)
        waiting, to_switch_off = self._waits.at_end_of(stage)
        self._agenda.follow(waiting)
        if stage.key is not None and not self._endings.findings.doubts:
            self._progress.passed.add(stage.key)
            return
        self._ending = self._endings.on_the_evidence(self._success(stage))
        for appliance in to_switch_off:
            self._outlook.progress.resting[appliance, Ability.SWITCH] = State.TURNED_OFF
        self._kept = [c for c in stage.conditions if c.subject not in to_switch_off]

    def _tidy(self) -> bool:
        """Queue the shutting and switching off that is left to do. False if there is none."""
        if not self._outlook.progress.resting or len(self._outlook.setbacks) > 2 * MAX_SETBACKS:
            return False
        plan = self._outlook.empty_plan()
        plan.respect(self._kept)
        plan.tidy()
        self._agenda.follow(plan.steps)
        return bool(plan.steps)

    def _note_first_states(self, action: Action) -> None:
        """A goal may pick a node out by a state that this action is about to change."""
        scene = self.memory.scene
        skill = scene.domain.skills.get(action.verb)
        if action.verb not in TOGGLES and (skill is None or skill.by_hand):
            return
        for target in action.args:
            for node in (scene[target], *scene.contents(target)):
                if node.kind is not Kind.OBJECT or node.id in self.memory.seen:
                    self._progress.first_states.setdefault(node.id, node.states)
                    self._endings.findings.before_changing(self.memory, node.id)

    def _look_out_for(self, named: Iterable[str]) -> None:
        """Tell the camera the classes of the objects that some names stand for."""
        scene, candidates = self.memory.scene, self._outlook.candidates()
        classes = list(self.wanted)
        for name in named:
            nodes = [scene[node_id] for node_id in candidates.ids(Selector((name,)))]
            classes += (node.cls for node in nodes if node.kind is Kind.OBJECT)
            if not nodes:
                classes.append(class_of(name))
        self.wanted = list(dict.fromkeys(classes))

    def _guess_group(self, cls: str) -> str | None:
        if self.briefing.model:
            return ask_model(self.briefing.model, cls)
        # The reader has loaded the encoder; with a given goal, torch is never imported.
        return nearest_group(cls) if self.briefing.spoken else None
