"""The one loop that every planner runs in: decide, check, act, look."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from lookplangraph.agent.executor import ActionExecutor
from lookplangraph.agent.guard import Guard
from lookplangraph.agent.guard_actions import AskYesOrNo
from lookplangraph.agent.identity import IdentityCheck
from lookplangraph.agent.observer import Observer
from lookplangraph.agent.recovery import Recovery
from lookplangraph.agent.statements import record_statement
from lookplangraph.events import Chose, Noted, Planned, Refused, Understood
from lookplangraph.planners.base import Correction, Feedback, Outcome, Planner, Stop
from lookplangraph.planners.repair import repair
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.goals import Goal
from lookplangraph.scene.goals.description import intention
from lookplangraph.scene.node import Kind
from lookplangraph.scene.simulator import Cause, Refusal, check, forbidden, malformed

MAX_REPAIRS = 200
"""The most steps that one action may take. It ends a repair that a look keeps undoing."""
_THROUGH_A_DOOR = [Verb.OPEN, Verb.GOTO, Verb.CLOSE]

SafetyCheck = Callable[[Action], Refusal | None]
"""Is called just before a step, and may refuse it. It may also carry out safety actions first."""


class Loop:
    """Takes a planner's decisions, one at a time, past the simulator and the guard to the robot."""

    def __init__(
        self, executor: ActionExecutor, observer: Observer, ask: AskYesOrNo | None = None
    ) -> None:
        """`ask` lets the guard put a question to the user. It is None where no one can answer."""
        self._executor, self._observer = executor, observer
        self._memory, self._notify = executor.memory, executor.notify
        self._recovery = Recovery(executor.memory, executor.attempt)
        self.guard = Guard(executor, observer, self.do_safety_action, ask)
        self._identity_check = IdentityCheck(executor, observer, self.do_safety_action, ask)
        self._safety_actions: list[Feedback] = []
        """The result of each safety action since the planner's last decision."""
        self._plan: Sequence[Action] = ()
        self._decisions = 0
        """The number of decisions so far, by all the planners that this task has used."""
        self._announced_goal: Goal | None = None

    def run(self, planner: Planner, max_steps: int) -> Stop:
        """Follow a planner until it stops, or has made too many decisions."""
        feedback: Feedback | None = None
        while self._decisions < max_steps:
            self._decisions += 1
            if self._take_in_statements() and feedback:
                feedback = replace(feedback, was_told=True)
            decision = self._decide(planner, feedback)
            if isinstance(decision, Action):
                feedback = self._follow(decision, planner)
            elif decision.outcome is not Outcome.DONE:
                return decision
            elif doubt := self._identity_check.before_done():
                feedback = Feedback(act(Verb.DONE), doubt, [], [])
            else:
                self._executor.let_appliances_finish()
                return decision
        return Stop(Outcome.STEP_LIMIT, f"Not finished after the limit of {max_steps} steps.")

    def announce(self, goal: Goal) -> None:
        """Tell the guard and the user what the task's goal is understood to be."""
        if goal is not self._announced_goal:
            self._announced_goal = self._executor.intent.goal = goal
            self._notify(Understood(goal, intention(goal, self._memory.scene)))

    def do_safety_action(self, action: Action, correction: Correction) -> Feedback:
        """Carry out an action that no planner chose, to make something safe or to put it right."""
        feedback = self.carry_out(action, correction, screen=self.guard.veto, is_own=True)
        self._safety_actions.append(feedback)
        return feedback

    def carry_out(
        self,
        action: Action,
        correction: Correction,
        wanted: Sequence[str] = (),
        *,
        screen: SafetyCheck = lambda step: None,
        is_own: bool = False,
    ) -> Feedback:
        """Execute an action and its repairs, checking each against what is believed by then.

        Any look keeps an eye out for the `wanted` classes. `screen` has the last word on each step,
        and `is_own` marks an action that no planner chose.
        """
        executed: list[Action] = []
        seen: list[str] = []
        while True:
            steps = self._next_steps(action, correction, executed)
            if isinstance(steps, Refusal):
                self._notify(Refused(action, steps))
                return Feedback(action, steps, executed, seen)
            for step in steps:
                count_before = len(self._safety_actions)
                refusal = screen(step)
                for safety_action in self._safety_actions[count_before:]:
                    executed += safety_action.executed
                    seen += safety_action.seen
                if refusal:
                    self._notify(Refused(step, refusal))
                    return Feedback(action, refusal, executed, seen)
                refusal = self._recovery.perform(step, is_repair=is_own or step != action)
                if refusal:
                    self._recovery.shut_door_again(steps, executed)
                    return Feedback(action, refusal, executed, seen)
                executed.append(step)
                if step.verb is Verb.DISCOVER:
                    seen += self._observer.look(step.args[0], wanted)
            if action in steps:
                return Feedback(action, None, executed, seen)

    def _take_in_statements(self) -> bool:
        """Put into memory what has been stated since the last decision. Return False if nothing.

        This is the one moment at which neither the planner nor the guard is relying on memory.
        """
        statements = self._executor.control.take_statements()
        for statement in statements:
            self._notify(Noted(record_statement(statement, self._memory).message))
        return bool(statements)

    def _decide(self, planner: Planner, feedback: Feedback | None) -> Action | Stop:
        """Get a planner's next decision, and announce any new goal or plan that it has."""
        decision = self._executor.control.unless_cancelled(planner.decide, feedback)
        _check_type(decision)
        if planner.goal is not None:
            self.announce(planner.goal)
        if planner.planned_actions and planner.planned_actions is not self._plan:
            self._plan = planner.planned_actions
            self._notify(Planned(tuple(planner.planned_actions)))
            self.guard.review_plan(planner.planned_actions)
        if isinstance(decision, Action) and decision.verb is Verb.DONE:
            return Stop(Outcome.DONE, "The planner says that the task is done.")
        return decision

    def _follow(self, action: Action, planner: Planner) -> Feedback:
        """Carry out the action that a planner chose, under the guard."""
        self._notify(Chose(action))
        self._safety_actions.clear()
        with self._memory.supposing(planner.guessed_places):
            feedback = self.carry_out(
                action, planner.correction, planner.wanted, screen=self._screen
            )
        return self._recovery.review(feedback)

    def _screen(self, step: Action) -> Refusal | None:
        return self._identity_check.before(step) or self.guard.prepare(step)

    def _next_steps(
        self, action: Action, correction: Correction, executed: list[Action]
    ) -> list[Action] | Refusal:
        """Return the next steps towards an action, or why the simulator refuses it."""
        scene = self._memory.scene
        if correction is Correction.NONE:
            return malformed(scene, action) or forbidden(scene, action) or [action]
        if correction is Correction.CHECK:
            return check(scene, action) or self._refuse_unseen(action) or [action]
        return self._next_repair(action, executed)

    def _next_repair(self, action: Action, executed: list[Action]) -> list[Action] | Refusal:
        """Return the first step of an action's repair, after which the rest is worked out afresh.

        Opening a door, driving through it and shutting it again go together.
        """
        scene = self._memory.scene
        if len(executed) > MAX_REPAIRS:
            return Refusal(Cause.FAILED, f"Repairs did not make {action} possible.")
        steps = repair(scene, action)
        if isinstance(steps, Refusal):
            return steps
        if refusal := self._refuse_unseen(steps[0]):
            look = act(Verb.DISCOVER, scene.agent_at)
            has_just_looked = executed[-1:] == [look]
            if has_just_looked or check(scene, look):
                return refusal
            return [look]
        verbs = [step.verb for step in steps[:3]]
        passes_door = verbs == _THROUGH_A_DOOR and steps[0].args == steps[2].args
        return steps[:3] if passes_door else steps[:1]

    def _refuse_unseen(self, action: Action) -> Refusal | None:
        """Refuse to touch an object that no look has shown, so that no planner searches by feel."""
        scene = self._memory.scene
        for target in filter(scene.in_reach, action.nodes):
            if scene[target].kind is Kind.OBJECT and target not in self._memory.seen:
                look = act(Verb.DISCOVER, scene.agent_at)
                message = f"{target} has not been seen: {look} must show it first."
                return Refusal(Cause.UNSEEN, message, target)
        return None


def _check_type(decision: object) -> None:
    """Name the likeliest mistake in a user's own planner, before it fails somewhere obscure."""
    is_action = isinstance(decision, Action) and isinstance(decision.verb, Verb)
    if not is_action and not isinstance(decision, Stop):
        raise TypeError(
            f"`decide` returned {decision!r}. It must return a Stop, or an action that is made "
            'like Action.parse("pick_up(mug_1)").'
        )
