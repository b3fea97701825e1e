"""The one loop that every planner runs in: decide, check, act, look."""

from collections.abc import Callable, Sequence
from functools import partial

from lookplangraph.agent.executor import ActionExecutor
from lookplangraph.agent.guard import Guard
from lookplangraph.agent.identity import IdentityCheck
from lookplangraph.agent.observer import Observer
from lookplangraph.agent.recovery import Recovery
from lookplangraph.events import Chose, Planned, Refused, Understood
from lookplangraph.planners.base import Correction, Feedback, Outcome, Planner, Stop
from lookplangraph.planners.repair import repair
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.goals import Goal
from lookplangraph.scene.goals.description import intention
from lookplangraph.scene.node import Kind
from lookplangraph.scene.simulator import Cause, Refusal, check, forbidden, malformed

MAX_REPAIRS = 200
"""Ends a repair that a look keeps undoing."""
_THROUGH_A_DOOR = [Verb.OPEN, Verb.GOTO, Verb.CLOSE]


class Loop:
    """Takes a planner's decisions, one at a time, past the simulator and the guard to the robot."""

    def __init__(
        self, actor: ActionExecutor, eyes: Observer, ask: Callable[[str], bool] | None = None
    ) -> None:
        """`ask` lets the guard put a yes-or-no question to the user."""
        self._actor, self._eyes = actor, eyes
        self._memory, self._notify = actor.memory, actor.notify
        self._recovery = Recovery(actor.memory, actor.attempt)
        self.guard = Guard(actor, eyes, self.do_chore, ask)
        self._identities = IdentityCheck(
            actor, eyes, partial(self.do_chore, correction=Correction.REPAIR), ask
        )
        self._chores: list[Feedback] = []
        """What was done of the robot's own accord since the planner last heard."""
        self._plan: Sequence[Action] = ()
        self._steps = 0
        """The decisions so far, of all the planners that one task has followed."""
        self.goal: Goal | None = None
        """As the planner last understood it."""

    def run(self, planner: Planner, max_steps: int) -> Stop:
        """Follow a planner until it stops, or has made too many decisions."""
        feedback = None
        while self._steps < max_steps:
            self._steps += 1
            decision = self._actor.control.unless_cancelled(planner.decide, feedback)
            _check_type(decision)
            self._report_thoughts(planner)
            if not isinstance(decision, Stop) and decision.verb is Verb.DONE:
                decision = Stop(Outcome.DONE, "The planner says that the task is done.")
            if isinstance(decision, Stop):
                doubt = self._identities.before_done() if decision.outcome is Outcome.DONE else None
                if doubt is None:
                    return decision
                feedback = Feedback(act(Verb.DONE), doubt, [], [])
                continue
            self._notify(Chose(decision))
            self._chores.clear()
            with self._memory.supposing(planner.guesses):
                feedback = self.carry_out(
                    decision, planner.correction, planner.wanted, screen=self._screen
                )
            feedback = self._recovery.reviewed(feedback)
        return Stop(Outcome.STEP_LIMIT, f"Not finished after the limit of {max_steps} steps.")

    def announce(self, goal: Goal) -> None:
        """Make it known what the task is understood to be."""
        if goal is not self.goal:
            self.goal = self._actor.intent.goal = goal
            self._notify(Understood(goal, intention(goal, self._memory.scene)))

    def _screen(self, step: Action) -> Refusal | None:
        return self._identities.before(step) or self.guard.prepare(step)

    def do_chore(self, action: Action, correction: Correction) -> Feedback:
        """Carry out an action that no planner chose, to make something safe or to put it right."""
        feedback = self.carry_out(action, correction, screen=self.guard.veto, is_chore=True)
        self._chores.append(feedback)
        return feedback

    def carry_out(
        self,
        action: Action,
        correction: Correction,
        wanted: Sequence[str] = (),
        *,
        screen: Callable[[Action], Refusal | None] = lambda step: None,
        is_chore: bool = False,
    ) -> Feedback:
        """Execute an action and its repairs, checking each against what is believed by then.

        `screen` has the last word on each step. It may do chores first.
        """
        executed: list[Action] = []
        seen: list[str] = []
        while True:
            steps = self._checked(action, correction, executed)
            if isinstance(steps, Refusal):
                self._notify(Refused(action, steps))
                return Feedback(action, steps, executed, seen)
            for step in steps:
                earlier = len(self._chores)
                refusal = screen(step)
                for chore in self._chores[earlier:]:
                    executed += chore.executed
                    seen += chore.seen
                if refusal:
                    self._notify(Refused(step, refusal))
                    return Feedback(action, refusal, executed, seen)
                if refusal := self._recovery.perform(step, is_repair=is_chore or step != action):
                    self._recovery.shut_again(steps, executed)
                    return Feedback(action, refusal, executed, seen)
                executed.append(step)
                if step.verb is Verb.DISCOVER:
                    seen += self._eyes.look(step.args[0], wanted)
            if action in steps:
                return Feedback(action, None, executed, seen)

    def _checked(
        self, action: Action, correction: Correction, executed: list[Action]
    ) -> list[Action] | Refusal:
        """The next steps towards an action, or why the simulator refuses it."""
        scene = self._memory.scene
        if correction is Correction.NONE:
            return malformed(scene, action) or forbidden(scene, action) or [action]
        if correction is Correction.CHECK:
            return check(scene, action) or self._unseen(action) or [action]
        return self._repaired(action, executed)

    def _repaired(self, action: Action, executed: list[Action]) -> list[Action] | Refusal:
        """What to do before checking again: one step, or a door's opening, passing and shutting."""
        scene = self._memory.scene
        if len(executed) > MAX_REPAIRS:
            return Refusal(Cause.FAILED, f"Repairs did not make {action} possible.")
        steps = repair(scene, action)
        if isinstance(steps, Refusal):
            return steps
        if refusal := self._unseen(steps[0]):
            look = act(Verb.DISCOVER, scene.agent_at)
            has_just_looked = executed[-1:] == [look]
            return refusal if has_just_looked or check(scene, look) else [look]
        verbs = [step.verb for step in steps[:3]]
        passes_door = verbs == _THROUGH_A_DOOR and steps[0].args == steps[2].args
        return steps[:3] if passes_door else steps[:1]

    def _unseen(self, action: Action) -> Refusal | None:
        """A blind grasp is no way to search."""
        scene = self._memory.scene
        for target in filter(scene.in_reach, action.nodes):
            if scene[target].kind is Kind.OBJECT and target not in self._memory.seen:
                look = act(Verb.DISCOVER, scene.agent_at)
                message = f"{target} has not been seen: {look} must show it first."
                return Refusal(Cause.UNSEEN, message, target)
        return None

    def _report_thoughts(self, planner: Planner) -> None:
        if planner.goal is not None:
            self.announce(planner.goal)
        if planner.plan and planner.plan is not self._plan:
            self._plan = planner.plan
            self._notify(Planned(tuple(planner.plan)))
            self.guard.foresee(planner.plan)


def _check_type(decision: object) -> None:
    """Name the likeliest mistake in a user's own planner, before it fails somewhere obscure."""
    is_action = isinstance(decision, Action) and isinstance(decision.verb, Verb)
    if not is_action and not isinstance(decision, Stop):
        raise TypeError(
            f"`decide` returned {decision!r}. It must return a Stop, or an action that is made "
            'like Action.parse("pick_up(mug_1)").'
        )
