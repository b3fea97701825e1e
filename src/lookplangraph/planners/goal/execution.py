"""Execution monitoring: hands out a plan's steps for as long as nothing shows the plan to be wrong.

It also inserts what a plan leaves out: a look before a step, and the wait for an appliance.
"""

from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress

from lookplangraph.planners.base import Briefing, Feedback
from lookplangraph.planners.goal.conditions import GoalStage, PlanStep
from lookplangraph.planners.goal.errors import NoPlanError, NotVisibleError
from lookplangraph.planners.goal.evidence import EvidenceChecker
from lookplangraph.planners.goal.replanning import Replanner
from lookplangraph.planners.goal.run_state import RunState
from lookplangraph.scene.actions import Action, Verb, act, wait
from lookplangraph.scene.goals import facts_of, matching
from lookplangraph.scene.node import Kind, Node, State
from lookplangraph.scene.simulator import run_seconds
from lookplangraph.scene.wording import is_, sentence, the

_OPPOSITE_DOOR_VERB = {Verb.OPEN: Verb.CLOSE, Verb.CLOSE: Verb.OPEN}


class PlanExecutor:
    """A queue of steps, which is emptied whenever it is time to plan again."""

    def __init__(
        self, briefing: Briefing, run: RunState, replanner: Replanner, evidence: EvidenceChecker
    ) -> None:
        self._briefing = briefing
        self._scene = briefing.memory.scene
        self._run = run
        self._replanner = replanner
        self._evidence = evidence
        self._waits = _ApplianceWaits(briefing)
        self.steps: deque[PlanStep] = deque()
        self.changes: set[Action] = set()
        """What the robot has done to the world, without the doors that it has put back."""
        self.remarks: list[str] = []
        """A sentence on each thing that the robot did unasked, and that the user should know."""
        self._is_relevant: Callable[[Node], bool] | None = None
        self._expected_layout: object = None
        self._expected_view: set[Node] = set()
        self._unloaded: set[str] = set()
        """The things that the guard has taken out of an appliance that was to treat them."""
        self._may_interrupt: set[str] = set()
        """The running appliances that the user has allowed to be switched off."""

    def follow(
        self, steps: Iterable[PlanStep], is_relevant: Callable[[Node], bool] | None = None
    ) -> None:
        """Replace the queue with some steps.

        Any surprise in a look ends them, or with `is_relevant` only one about such a node.
        """
        self.steps = deque(steps)
        self._is_relevant = is_relevant

    def wait_at_end_of(self, stage: GoalStage) -> list[str]:
        """Queue the wait for what a stage has running. Returns what to switch off after it."""
        waits, to_switch_off = self._waits.at_end_of(stage)
        self.follow(waits)
        return to_switch_off

    # Before a step

    def prepare_next(self) -> bool:
        """Get the evidence and the leave that the next step needs. False if a new plan is due."""
        while self.steps:
            step = self.steps[0]
            if unseen := self._evidence.first_unseen(step):
                self._look_first(unseen)
            elif self._evidence.doubt_a_precondition(step):
                self.steps.clear()
            elif not self._look_into_containers_first(step):
                return self._has_leave(step)
        return False

    def start_next(self) -> Action:
        """The next action. What memory expects of it is noted, to be compared afterwards."""
        action = self.steps[0].action
        self._expected_layout = self._layout(action)
        self._expected_view = self._view(action)
        self._run.has_acted = True
        return action

    def _look_first(self, node_id: str) -> None:
        """A look from here keeps the plan. One that takes a drive replaces it."""
        scene = self._scene
        try:
            if scene.in_reach(node_id) and scene.root(node_id).kind is Kind.ASSET:
                self._evidence.count_look(node_id)
                self.steps.appendleft(PlanStep(act(Verb.DISCOVER, scene.agent_at)))
            else:
                plan = self._replanner.new_plan()
                self._evidence.look_for(plan, node_id)
                self.follow(plan.steps)
        except NoPlanError as error:
            self.steps.clear()
            if scene[node_id].kind is Kind.OBJECT:
                self._do_without_seeing(node_id, error)

    def _do_without_seeing(self, item: str, error: NoPlanError) -> None:
        """An object that looks did not show is sought elsewhere. One out of sight is not used."""
        if isinstance(error, NotVisibleError):
            self._run.not_visible.add(item)
            return
        domain = self._scene.domain
        verbs = [skill.verb for skill in (*domain.skills.values(), *domain.treatments)]
        reason = f"I could not see {the(item, self._scene, placed=False)}. {error}"
        self._run.give_up(verbs, item, reason)

    def _look_into_containers_first(self, step: PlanStep) -> bool:
        """Queue a look into what may hide a thing that a rule protects. Returns whether it did."""
        while container := self._evidence.unsearched_container(step):
            plan = self._replanner.new_plan()
            with suppress(NoPlanError):
                self._evidence.look_into(plan, container)
                self.follow(plan.steps)
                return True
        return False

    def _has_leave(self, step: PlanStep) -> bool:
        """Where someone can answer, ask before stopping an appliance that someone else started."""
        ask = self._briefing.ask
        if not step.interrupts or ask is None:
            return True
        appliance = step.action.args[0]
        if appliance in self._may_interrupt or act(Verb.TURN_ON, appliance) in self.changes:
            return True
        is_running = sentence(f"{is_(appliance, self._scene)} running")
        if ask(f"{is_running} Shall I switch it off to open it?", ("yes", "no")) == "yes":
            self._may_interrupt.add(appliance)
            return True
        self._run.give_up([Verb.OPEN], appliance, f"{is_running} I have left it to finish.")
        self.follow([])
        return False

    # After a step

    def take_feedback(self, feedback: Feedback) -> None:
        """Go on to the next step, unless a failure, a surprise or a statement outdates the plan."""
        if given_up := feedback.given_up:
            self._run.give_up([given_up.verb], given_up.node_id, given_up.reason)
        if feedback.refusal:
            self.steps.clear()
            return
        was_unloaded = self._note_unloading(feedback)
        step = self.steps.popleft()
        self._record(step)
        if feedback.was_told:
            self.steps.clear()
        self.steps.extendleft(self._waits.after(step))
        if self._was_surprising(step.action) or (was_unloaded and step.operator is None):
            self.steps.clear()

    def _record(self, step: PlanStep) -> None:
        self._run.final_states.update(step.final_states)
        self._evidence.note_done(step)
        if step.remark:
            self.remarks.append(step.remark)
            self._briefing.note(step.remark)
        action = step.action
        if action.verb in _OPPOSITE_DOOR_VERB:
            undone = Action(_OPPOSITE_DOOR_VERB[action.verb], action.args)
            if undone in self.changes:
                self.changes.remove(undone)
                return
        if action.verb.manipulates:
            self.changes.add(action)

    def _note_unloading(self, feedback: Feedback) -> bool:
        """Whether the loop's guard has taken out something that the plan was about to treat.

        The second time, the treatment is given up, or the two would undo each other for ever.
        """
        taken_out = set()
        for action in feedback.executed:
            if action.verb is Verb.PICK_UP and action != feedback.action:
                taken_out.add(action.args[0])
        taken_out.discard(self._scene.holding or "")
        if not taken_out:
            return False
        for step in self.steps:
            unloaded = taken_out.intersection(step.relies_on)
            if unloaded and step.operator and step.operator.is_treatment:
                verb = step.operator.skill.verb
                for item in sorted(unloaded & self._unloaded):
                    name = the(item, self._scene, placed=False)
                    self._run.give_up([verb], item, f"It may not be safe to {verb} {name}.")
                self._unloaded |= unloaded
                return True
        return False

    def _was_surprising(self, action: Action) -> bool:
        """Whether a look or a drive has shown something other than memory expected."""
        surprises = self._view(action) ^ self._expected_view
        if self._is_relevant:
            surprises = set(filter(self._is_relevant, surprises))
        return bool(surprises) or self._layout(action) != self._expected_layout

    def _layout(self, action: Action) -> object:
        """For a drive, what is believed of the ways, the furniture and the people."""
        if action.verb is not Verb.GOTO:
            return None
        scene = self._scene
        people = [(scene[person].states, scene[person].at) for person in scene.people]
        return scene.floor, scene.assets, scene.doorways(), people

    def _view(self, action: Action) -> set[Node]:
        """For a look, what is believed to be there, without the details that no plan depends on."""
        if action.verb is not Verb.DISCOVER:
            return set()
        asset = action.args[0]
        return {
            Node(node.id, node.kind, node.cls, node.parent, node.relation, node.can, node.states)
            for node in (self._scene[asset], *self._scene.contents(asset))
        }


class _ApplianceWaits:
    """Makes the `wait` steps that a goal calls for, where appliances take real time.

    The agent only keeps a cycle from being cut short. It cannot know how long a stage must last.
    """

    def __init__(self, briefing: Briefing) -> None:
        self._briefing = briefing
        self._scene = briefing.memory.scene
        self._finished: set[str] = set()
        """The appliances that have had their time since they were last switched on."""

    def after(self, step: PlanStep) -> list[PlanStep]:
        """The wait for a treatment that a step has started, if it has."""
        if step.action.verb is Verb.TURN_ON:
            self._finished.discard(step.action.args[0])
        if step.operator and step.operator.is_treatment:
            return self._wait_for([step.action.args[0]])
        return []

    def at_end_of(self, stage: GoalStage) -> tuple[list[PlanStep], list[str]]:
        """The wait for what a stage has running, and the appliances to switch off afterwards.

        The last stage leaves them on, unless a time was asked for.
        """
        running = [c.subject for c in stage.conditions if c.state is State.TURNED_ON]
        if stage.key is not None or not self._briefing.timed:
            return self._wait_for(running), []
        limited = list(filter(self._has_a_time_limit, running))
        return self._wait_for(limited), limited

    def _has_a_time_limit(self, appliance: str) -> bool:
        goal = self._briefing.goal
        for fact in facts_of(goal) if goal else ():
            if fact.seconds:
                named = matching(fact.terms[0].selector, self._scene)
                if any(node.id == appliance for node in named):
                    return True
        return False

    def _wait_for(self, appliances: list[str]) -> list[PlanStep]:
        due = [appliance for appliance in appliances if appliance not in self._finished]
        if not self._briefing.timed or not due:
            return []
        self._finished.update(due)
        seconds = max(run_seconds(self._scene, appliance, self._briefing.goal) for appliance in due)
        return [PlanStep(wait(seconds))] if seconds else []
