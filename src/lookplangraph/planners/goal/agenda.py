"""The steps that are queued, for as long as nothing shows them to be wrong."""

from collections import deque
from collections.abc import Hashable
from contextlib import suppress

from lookplangraph.memory import Memory
from lookplangraph.planners.base import Feedback
from lookplangraph.planners.goal.checks import Checks
from lookplangraph.planners.goal.failures import StuckError
from lookplangraph.planners.goal.outlook import Outlook
from lookplangraph.planners.goal.regression.partial_plan import Step
from lookplangraph.planners.goal.waits import Waits
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.node import Kind
from lookplangraph.scene.simulator import TREATMENTS


class Agenda:
    def __init__(self, memory: Memory, outlook: Outlook, checks: Checks, waits: Waits) -> None:
        self._scene, self._outlook, self._checks, self._waits = memory.scene, outlook, checks, waits
        self.steps: deque[Step] = deque()
        self._expected: Hashable = None

    def is_ready(self) -> bool:
        """Whether there is a next step. A look goes before one that relies on the map's word."""
        while self.steps:
            unseen = self._checks.unseen(self.steps[0])
            if unseen:
                self._look_for(unseen)
            elif not self._look_inside():
                return True
        return False

    def begin_next(self) -> Action:
        action = self.steps[0].action
        self._expected = self._open_to_news(action)
        self._outlook.has_started = True
        return action

    def take_in(self, feedback: Feedback) -> None:
        """Go on with the plan, unless a failure, a look or a drive has changed what is believed."""
        given_up = feedback.given_up
        if given_up:
            self._outlook.do_without([given_up.verb], given_up.node_id, given_up.reason)
        if feedback.refusal:
            self.steps.clear()
            return
        if feedback.action == self.steps[0].action:
            step = self.steps.popleft()
            self._outlook.progress.resting.update(step.rests)
            self.steps.extendleft(self._waits.after(step))
        if self._open_to_news(feedback.action) != self._expected:
            self.steps.clear()

    def _open_to_news(self, action: Action) -> Hashable:
        """The beliefs that an action leaves as they are unless it shows them to be wrong."""
        scene = self._scene
        if action.verb is Verb.GOTO:
            fixtures = (scene[node_id] for node_id in (*scene.doors, *scene.people))
            return scene.floor, scene.assets, tuple((n.states, n.at) for n in fixtures)
        if action.verb is Verb.DISCOVER:
            in_view = (scene[action.args[0]], *scene.contents(action.args[0]))
            return tuple((n.id, n.parent, n.relation, n.states, n.can) for n in in_view)
        return None

    def _look_for(self, node_id: str) -> None:
        """A look from here keeps the plan. One that takes a drive replaces it."""
        scene = self._scene
        try:
            if scene.in_reach(node_id) and scene.root(node_id).kind is Kind.ASSET:
                self._checks.count_look(node_id)
                self.steps.appendleft(Step(act(Verb.DISCOVER, scene.agent_at)))
            else:
                plan = self._outlook.empty_plan()
                self._checks.look_for(plan, node_id)
                self.steps = deque(plan.steps)
        except StuckError as error:
            self.steps.clear()
            if scene[node_id].kind is Kind.OBJECT:
                verbs = [*scene.domain.skills, *TREATMENTS]
                self._outlook.do_without(verbs, node_id, f"{node_id} was not seen. {error}")

    def _look_inside(self) -> bool:
        """Into what may hide a thing that a rule protects. False if nothing needs or allows it."""
        while container := self._checks.unsearched(self.steps[0]):
            plan = self._outlook.empty_plan()
            with suppress(StuckError):
                self._checks.look_into(plan, container)
                self.steps = deque(plan.steps)
                return True
        return False
