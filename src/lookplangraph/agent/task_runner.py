"""One instruction from its briefing to its episode.

However it ends, the robot is not left moving, and nothing is left running without an alarm.
"""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from lookplangraph.agent.cleanup import Cleanup
from lookplangraph.agent.control import NO, YES, YES_TO_ALL, Control
from lookplangraph.agent.dispatch import Dispatcher
from lookplangraph.agent.executor import ActionExecutor
from lookplangraph.agent.intent import Intent
from lookplangraph.agent.loop import Loop
from lookplangraph.agent.model_events import ReportingModel, ReportingVision
from lookplangraph.agent.observer import Observer
from lookplangraph.agent.shutdown import TaskShutdown
from lookplangraph.environments.base import Environment, StoppedError
from lookplangraph.episode import Episode
from lookplangraph.errors import LookPlanGraphError
from lookplangraph.events import Began, Ended, Event, Listener, ModelReplied, Noted
from lookplangraph.language.readings import Reading
from lookplangraph.models.usage import MeteredModel, Usage
from lookplangraph.perception import Vision
from lookplangraph.planners.base import Briefing, Outcome, Planner, Stop
from lookplangraph.robots import RobotWorld
from lookplangraph.scene.actions import Action
from lookplangraph.scene.goals import holds
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.rules import Rule
from lookplangraph.scene.wording import in_words


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a run. A robot has been told to stop, and `episode` says how things stand."""

    def __init__(self, episode: Episode) -> None:
        super().__init__(episode.message)
        self.episode = episode


@dataclass
class TaskRunner:
    """Runs one task on a robot, and stops the robot and puts things right however the task ends.

    Making one claims the robot, and `play` gives it back.
    """

    id: str
    planner: type[Planner]
    briefing: Briefing
    """With the caller's own model and `ask`, which the planner gets wrapped."""
    read: Callable[[Briefing], Reading | None]
    """What the instruction amounts to. With nothing, the planner gets the briefing as it is."""
    environment: Environment
    vision: Vision | None
    max_steps: int
    control: Control
    confirm: Callable[[Action], bool] | bool | None
    on_event: Listener | None
    on_crash: Callable[[Exception], None] | None
    rules: Sequence[Rule] = ()
    """They bind this task alone, besides those that its memory has."""

    def __post_init__(self) -> None:
        self._memory = self.briefing.memory
        self._usage = Usage()
        self._started = time.perf_counter()
        self._telling = threading.RLock()
        self._bound: list[Rule] = []
        self._all_confirmed = False
        self._declined: Action | None = None
        self._latest_reply: str | None = None
        self._reading_reply: str | None = None
        confirm = self._confirmed if self.confirm else None
        vision = self.vision and ReportingVision.of(self.vision, self._notify_unless_cancelled)
        self._actor = ActionExecutor(
            self._memory, self.environment, self._notify, self.control, confirm
        )
        given = self.briefing.goal
        self._actor.intent = Intent(
            self._memory, self.briefing.instruction, given, given is not None
        )
        self._eyes = Observer(self._actor, vision, self._usage)
        self._can_ask = bool(self.briefing.ask or self.control.interactive)
        self._loop = Loop(self._actor, self._eyes, self._ask_leave if self._can_ask else None)
        self._caretaker = Cleanup(self._actor, self._loop.do_chore)
        self._robot = self.environment if isinstance(self.environment, RobotWorld) else None
        self._ending = TaskShutdown(
            self._actor, self._eyes, self._loop.guard, self._caretaker, self._robot, self.on_crash
        )
        if self._robot:
            self._robot.claim()
            self.control.attach(self._robot.interrupt)

    def run(self) -> Episode:
        """Run the task to its end. An error in our code or a caller's is raised after that."""
        try:
            self._begin()
            episode = self._episode(self._ending.after(self._work))
        except BaseException as error:
            self._ending.raise_alarms()
            message = " ".join([_explained(error), *getattr(error, "__notes__", ())])
            self._end(self._episode(Stop(Outcome.ERROR, message), scored=False))
            raise
        self._end(episode)
        if self._ending.was_interrupted:
            raise Interrupted(episode)
        return episode

    def _work(self) -> Stop:
        self._caretaker.before_the_task()
        briefing = self._briefed()
        reading = self.control.unless_cancelled(self.read, briefing)
        self._reading_reply = self._latest_reply
        if reading is None:
            planner = self.control.unless_cancelled(self.planner, briefing)
            stop = self._loop.run(planner, self.max_steps)
        else:
            dispatcher = Dispatcher(briefing, self._loop, self.planner, self.max_steps, self._bind)
            stop = dispatcher.follow(reading)
        self.control.check()
        return stop

    def _bind(self, rules: Sequence[Rule]) -> None:
        self._bound += rules
        for rule in rules:
            self._memory.scene.rules = self._memory.scene.rules.adding(rule)

    def _begin(self) -> None:
        self._bind(self.rules)
        if self._robot:
            try:
                self._robot.begin(self._memory)
            except StoppedError:
                self.control.cancel()
        self._notify(Began(self._memory, self._history(), self.briefing.instruction))
        self._started = time.perf_counter()

    def _briefed(self) -> Briefing:
        notify, model = self._notify_unless_cancelled, self.briefing.model
        return replace(
            self.briefing,
            model=model and ReportingModel(MeteredModel(model, self._usage), notify),
            note=lambda text: notify(Noted(text)),
            ask=self._ask if self._can_ask else None,
            timed=self._actor.timed,
        )

    def _ask(self, text: str, options: Sequence[str], *, confirmation: bool = False) -> str | None:
        """Put a question to the user. No fridge stands open while the robot waits."""
        with self._ending.moving:
            self.control.check()
            self._caretaker.shut_doors()
        notify, user = self._notify_unless_cancelled, self.briefing.ask
        return self.control.ask(notify, text, options, user=user, confirmation=confirmation)

    def _ask_leave(self, question: str) -> bool:
        return self._ask(question, (YES, NO), confirmation=True) == YES

    def _confirmed(self, action: Action) -> bool:
        """With `confirm`, only a last switching off or shutting goes unasked, unless declined."""
        is_owed = any(duty.action == action for duty in self._memory.safety.duties)
        if self._ending.has_begun and (is_owed or action == self._declined):
            return action != self._declined
        if not self._has_leave(action):
            self._declined = action
            return False
        return True

    def _has_leave(self, action: Action) -> bool:
        if callable(self.confirm):
            return self.control.unless_cancelled(self.confirm, action)
        if self._all_confirmed:
            return True
        text = f"May I {in_words(action, self._memory.scene)}?"
        reply = self.control.ask(
            self._notify, text, (YES, YES_TO_ALL, NO), confirmation=True, action=action
        )
        self._all_confirmed = reply == YES_TO_ALL
        return reply != NO

    def _episode(self, stop: Stop, *, scored: bool = True) -> Episode:
        gold, history = self.briefing.goal, self._history()
        understood = gold if self._loop.goal is None else self._loop.goal
        success = None
        if scored and gold is not None and history:
            success = holds(gold, history)
        return Episode(
            id=self.id,
            instruction=self.briefing.instruction,
            outcome=stop.outcome,
            message=stop.message,
            success=success,
            goal=None if understood is None else str(understood),
            reply=self._reading_reply,
            answer=stop.answer,
            question=stop.question,
            actions=self._actor.actions,
            usage=replace(self._usage),
            seconds=round(time.perf_counter() - self._started, 4),
            cached=self._usage.cached_calls > 0,
        )

    def _end(self, episode: Episode) -> None:
        """The robot is free by the time that anyone hears of the end."""
        self.control.attach(None)
        self._memory.scene.rules = self._memory.scene.rules.without(self._bound)
        try:
            if self._robot:
                self._robot.release()
        finally:
            self._notify(Ended(episode))

    def _history(self) -> Sequence[Scene]:
        return getattr(self.environment, "history", None) or ()

    def _notify(self, event: Event) -> None:
        """A listener that breaks, as on a closed pipe, does not keep a stove from going off."""
        if self.on_event is None:
            return
        with self._telling:
            try:
                self.on_event(event)
            except Exception as error:
                if isinstance(event, Ended) or not self._ending.has_begun:
                    raise
                self._ending.crash = self._ending.crash or error

    def _notify_unless_cancelled(self, event: Event) -> None:
        """For calls that a cancel abandons: they end at their next word, which no one hears."""
        with self._telling:
            self.control.check()
            if isinstance(event, ModelReplied):
                self._latest_reply = event.reply.text
            self._notify(event)


def _explained(error: BaseException) -> str:
    for_the_user = isinstance(error, LookPlanGraphError)
    return str(error) if for_the_user else f"{type(error).__name__}: {error}"
