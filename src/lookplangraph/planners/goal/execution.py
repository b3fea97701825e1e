"""The steps that are queued, for as long as nothing shows them to be wrong."""

from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress

from lookplangraph.memory import Memory
from lookplangraph.planners.base import Feedback
from lookplangraph.planners.goal.errors import NoPlanError, NotVisibleError
from lookplangraph.planners.goal.evidence import EvidenceChecker
from lookplangraph.planners.goal.regression.plan_builder import PlanStep
from lookplangraph.planners.goal.replanning import Replanner
from lookplangraph.planners.goal.waits import Waits
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.node import Kind, Node
from lookplangraph.scene.wording import the


class PlanExecutor:
    """Hands out a plan's steps, and drops the rest of them when it is time to plan again."""

    def __init__(
        self, memory: Memory, outlook: Replanner, checks: EvidenceChecker, waits: Waits
    ) -> None:
        self._scene, self._outlook, self._checks, self._waits = memory.scene, outlook, checks, waits
        self.steps: deque[PlanStep] = deque()
        self._matters: Callable[[Node], bool] | None = None
        self._building: object = None
        self._in_view: set[Node] = set()
        self._unloaded: set[str] = set()

    def follow(
        self, steps: Iterable[PlanStep], matters: Callable[[Node], bool] | None = None
    ) -> None:
        """Queue some steps. With `matters`, a look ends them only by news of such a node."""
        self.steps, self._matters = deque(steps), matters

    def is_ready(self) -> bool:
        """Whether there is a next step. A look goes before one that relies on the map's word."""
        while self.steps:
            if unseen := self._checks.unseen(self.steps[0]):
                self._look_for(unseen)
            elif self._checks.doubts_a_precondition(self.steps[0]):
                self.steps.clear()
            elif not self._look_inside():
                return True
        return False

    def begin_next(self) -> Action:
        """The next action. What it could show to be wrong is noted, for `take_in`."""
        action = self.steps[0].action
        self._building, self._in_view = self._building_on(action), self._in_view_of(action)
        self._outlook.has_started = True
        return action

    def take_in(self, feedback: Feedback) -> PlanStep | None:
        """Go on, unless a failure, a look, a drive or a statement has changed what is believed.

        This returns the step, if it was carried out.
        """
        if given_up := feedback.given_up:
            self._outlook.do_without([given_up.verb], given_up.node_id, given_up.reason)
        if feedback.refusal:
            self.steps.clear()
            return None
        has_lost_a_load = self._note_unloading(feedback)
        step = self.steps.popleft()
        self._outlook.progress.resting.update(step.rests)
        self._checks.note_done(step)
        if feedback.was_told:
            self.steps.clear()
        self.steps.extendleft(self._waits.after(step))
        news = self._in_view_of(step.action) ^ self._in_view
        if self._matters:
            news = set(filter(self._matters, news))
        is_pointless = has_lost_a_load and step.operator is None
        if news or is_pointless or self._building_on(step.action) != self._building:
            self.steps.clear()
        return step

    def _note_unloading(self, feedback: Feedback) -> bool:
        """Whether the loop's guard has taken out something that the plan was about to treat.

        The second time, the treatment is given up, or the two would undo each other for ever.
        """
        chores = (action for action in feedback.executed if action != feedback.action)
        taken = {chore.args[0] for chore in chores if chore.verb is Verb.PICK_UP}
        taken.discard(self._scene.holding or "")
        for step in self.steps if taken else ():
            unloaded = taken.intersection(step.about)
            if not (unloaded and step.operator and step.operator.skill.by):
                continue
            for item in sorted(unloaded & self._unloaded):
                verb, name = step.operator.skill.verb, the(item, self._scene, placed=False)
                self._outlook.do_without([verb], item, f"It may not be safe to {verb} {name}.")
            self._unloaded |= unloaded
            return True
        return False

    def _building_on(self, action: Action) -> object:
        """What is believed of the building, which a drive may correct."""
        if action.verb is not Verb.GOTO:
            return None
        scene = self._scene
        people = [(scene[person].states, scene[person].at) for person in scene.people]
        return scene.floor, scene.assets, scene.doorways(), people

    def _in_view_of(self, action: Action) -> set[Node]:
        """What a look is expected to show, less the details that no plan depends on."""
        if action.verb is not Verb.DISCOVER:
            return set()
        nodes = (self._scene[action.args[0]], *self._scene.contents(action.args[0]))
        return {Node(n.id, n.kind, n.cls, n.parent, n.relation, n.can, n.states) for n in nodes}

    def _look_for(self, node_id: str) -> None:
        """A look from here keeps the plan. One that takes a drive replaces it."""
        scene = self._scene
        try:
            if scene.in_reach(node_id) and scene.root(node_id).kind is Kind.ASSET:
                self._checks.count_look(node_id)
                self.steps.appendleft(PlanStep(act(Verb.DISCOVER, scene.agent_at)))
            else:
                plan = self._outlook.empty_plan()
                self._checks.look_for(plan, node_id)
                self.follow(plan.steps)
        except NoPlanError as error:
            self.steps.clear()
            if scene[node_id].kind is not Kind.OBJECT:
                return
            if isinstance(error, NotVisibleError):
                self._outlook.progress.unseeable.add(node_id)
            else:
                skills = (*scene.domain.skills.values(), *scene.domain.treatments)
                reason = f"I could not see {the(node_id, scene, placed=False)}. {error}"
                self._outlook.do_without([skill.verb for skill in skills], node_id, reason)

    def _look_inside(self) -> bool:
        """Into what may hide a thing that a rule protects. False if nothing needs or allows it."""
        while container := self._checks.unsearched(self.steps[0]):
            plan = self._outlook.empty_plan()
            with suppress(NoPlanError):
                self._checks.look_into(plan, container)
                self.follow(plan.steps)
                return True
        return False
