"""Runs one task, from its instruction to its episode.

However the task ends, the robot is not left moving, and nothing is left running without an alarm.
"""

import threading
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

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
from lookplangraph.errors import error_in_words
from lookplangraph.events import Began, Ended, Event, Listener, ModelReplied, Noted
from lookplangraph.language import Ask
from lookplangraph.language.readings import Reading
from lookplangraph.models.usage import Usage
from lookplangraph.perception import Vision
from lookplangraph.planners.base import Briefing, Outcome, Planner, Stop
from lookplangraph.robots import RobotWorld
from lookplangraph.scene.actions import Action
from lookplangraph.scene.goals import Goal, holds
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.rules import Rule
from lookplangraph.scene.wording import in_words


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a run. A robot has been told to stop, and `episode` says how things stand."""

    def __init__(self, episode: Episode) -> None:
        super().__init__(episode.message)
        self.episode = episode


@dataclass(frozen=True)
class TaskOptions:
    """What a caller may say about one task. `Agent.run` explains each field."""

    goal: str | Goal | None = None
    rules: Iterable[str] = ()
    confirm: Callable[[Action], bool] | bool | None = None
    it: str | None = None
    ask: Ask | None = None
    on_event: Listener | None = None
    on_crash: Callable[[Exception], None] | None = None
    id: str = "run"


@dataclass
class TaskRunner:
    """Runs one task on a robot, and stops the robot and puts things right however the task ends.

    It builds the loop and the parts around it, and connects them to the caller's callbacks.
    The robot is claimed when the runner is made and released by `run`, so `run` must be called.
    """

    planner: type[Planner]
    briefing: Briefing
    """The planner gets a copy of this, whose model and callbacks send events."""
    reading: Reading | None
    """The reading of the instruction, if the caller has made it."""
    read: Callable[..., Reading | None]
    """`Agent.read` for this instruction. It is used if there is neither a reading nor a goal."""
    environment: Environment
    vision: Vision | None
    max_steps: int
    rules: Sequence[Rule]
    """The rules for this task alone, which bind it beside those that its memory has."""
    control: Control
    options: TaskOptions

    def __post_init__(self) -> None:
        self._memory = self.briefing.memory
        self._robot = self.environment if isinstance(self.environment, RobotWorld) else None
        self._can_ask = bool(self.options.ask or self.control.interactive)
        self._usage = Usage()
        self._started = time.perf_counter()
        self._event_lock = threading.RLock()
        self._task_rules: list[Rule] = []
        """The rules that this task has put in force, and that end with it."""
        self._is_all_confirmed = False
        self._declined: Action | None = None
        self._reader_reply: str | None = None
        self._assemble()
        if self._robot:
            self._robot.claim()
            self.control.attach(self._robot.interrupt)

    def _assemble(self) -> None:
        given = self.briefing.goal
        intent = Intent(self._memory, self.briefing.instruction, given, is_given=given is not None)
        self._executor = ActionExecutor(
            self._memory,
            self.environment,
            intent,
            notify=self._notify,
            control=self.control,
            confirm=self._confirm_action if self.options.confirm else None,
        )
        vision = self.vision and ReportingVision.of(self.vision, self._notify_unless_cancelled)
        observer = Observer(self._executor, vision, self._usage)
        self._loop = Loop(self._executor, observer, self._ask_yes_or_no if self._can_ask else None)
        self._cleanup = Cleanup(self._executor, self._loop.do_safety_action)
        self._shutdown = TaskShutdown(
            self._executor,
            observer,
            self._loop.guard,
            self._cleanup,
            self._robot,
            self.options.on_crash,
        )

    # The course of a task

    def run(self) -> Episode:
        """Run the task to its end. A bug, ours or a caller's, is raised once things are safe."""
        try:
            self._begin()
            episode = self._episode(self._shutdown.run_safely(self._follow_instruction))
        except BaseException as error:
            try:
                self._shutdown.raise_alarms()
            finally:
                self._end(self._episode(Stop(Outcome.ERROR, error_in_words(error)), scored=False))
            raise
        self._end(episode)
        if self._shutdown.was_interrupted:
            raise Interrupted(episode)
        return episode

    def _begin(self) -> None:
        self._add_task_rules(self.rules)
        if self._robot:
            try:
                self._robot.begin(self._memory)
            except StoppedError:
                self.control.cancel()
        self._notify(Began(self._memory, self._true_history(), self.briefing.instruction))
        self._started = time.perf_counter()

    def _follow_instruction(self) -> Stop:
        """Read the instruction and dispatch on the reading, or else leave it to the planner."""
        self._cleanup.before_the_task()
        briefing = self._planner_briefing()
        reading = None
        if briefing.goal is None:
            reading = self.reading or self._read_instruction(briefing.ask)
        if reading is None:
            planner = self.control.unless_cancelled(self.planner, briefing)
            stop = self._loop.run(planner, self.max_steps)
        else:
            dispatcher = Dispatcher(
                briefing, self._loop, self.planner, self.max_steps, self._add_task_rules
            )
            stop = dispatcher.follow(reading)
        self.control.check()
        return stop

    def _read_instruction(self, ask: Ask | None) -> Reading | None:
        def notify(event: Event) -> None:
            self._notify_unless_cancelled(event)
            if isinstance(event, ModelReplied):
                self._reader_reply = event.reply.text

        read = partial(self.read, usage=self._usage, notify=notify, ask=ask)
        return self.control.unless_cancelled(read)

    def _planner_briefing(self) -> Briefing:
        notify, model = self._notify_unless_cancelled, self.briefing.model
        return replace(
            self.briefing,
            model=model and ReportingModel(model, notify, self._usage),
            note=lambda text: notify(Noted(text)),
            ask=self._ask if self._can_ask else None,
            timed=self._executor.timed,
        )

    def _add_task_rules(self, rules: Sequence[Rule]) -> None:
        self._task_rules += rules
        self._memory.add_rules(rules)

    def _episode(self, stop: Stop, *, scored: bool = True) -> Episode:
        given_goal, history = self.briefing.goal, self._true_history()
        understood = self._executor.intent.goal
        success = None
        if scored and given_goal is not None and history:
            success = holds(given_goal, history)
        return Episode(
            id=self.options.id,
            instruction=self.briefing.instruction,
            outcome=stop.outcome,
            message=stop.message,
            success=success,
            goal=None if understood is None else str(understood),
            reply=self._reader_reply,
            answer=stop.answer,
            question=stop.question,
            actions=self._executor.actions,
            usage=replace(self._usage),
            seconds=round(time.perf_counter() - self._started, 4),
            cached=self._usage.cached_calls > 0,
        )

    def _end(self, episode: Episode) -> None:
        """Release the robot, and only then send `Ended`, so that a listener can start a task."""
        self.control.attach(None)
        self._memory.remove_rules(self._task_rules)
        try:
            if self._robot:
                self._robot.release()
        finally:
            self._notify(Ended(episode))

    def _true_history(self) -> Sequence[Scene]:
        """The true scenes so far. There are none where the environment does not know the truth."""
        return getattr(self.environment, "history", None) or ()

    # Questions and confirmations

    def _ask(self, text: str, options: Sequence[str], *, confirmation: bool = False) -> str | None:
        """Put a question to the user, but first shut any fridge, since the wait may be long."""
        with self._shutdown.motion_lock:
            self.control.check()
            self._cleanup.shut_doors()
        notify, user = self._notify_unless_cancelled, self.options.ask
        return self.control.ask(notify, text, options, user=user, confirmation=confirmation)

    def _ask_yes_or_no(self, question: str) -> bool:
        return self._ask(question, (YES, NO), confirmation=True) == YES

    def _confirm_action(self, action: Action) -> bool:
        """Whether an action may go ahead, when the caller has asked to confirm each one.

        Once the task is over, a duty is done without asking, unless the user has declined it.
        """
        if self._shutdown.has_begun:
            if action == self._declined:
                return False
            if self._memory.safety.owes(action):
                return True
        is_confirmed = self._ask_to_confirm(action)
        if not is_confirmed:
            self._declined = action
        return is_confirmed

    def _ask_to_confirm(self, action: Action) -> bool:
        if callable(self.options.confirm):
            return self.control.unless_cancelled(self.options.confirm, action)
        if self._is_all_confirmed:
            return True
        text = f"May I {in_words(action, self._memory.scene)}?"
        reply = self.control.ask(
            self._notify, text, (YES, YES_TO_ALL, NO), confirmation=True, action=action
        )
        self._is_all_confirmed = reply == YES_TO_ALL
        return reply != NO

    # Events

    def _notify(self, event: Event) -> None:
        """Send an event to the caller's listener.

        During the shutdown, a listener's error is kept until the end, so that a closed pipe cannot
        keep the robot from switching a stove off.
        """
        if self.options.on_event is None:
            return
        with self._event_lock:
            try:
                self.options.on_event(event)
            except Exception as error:
                if isinstance(event, Ended) or not self._shutdown.has_begun:
                    raise
                self._shutdown.defer(error)

    def _notify_unless_cancelled(self, event: Event) -> None:
        """Send an event from a call that a cancel may have abandoned, or else end that call."""
        with self._event_lock:
            self.control.check()
            self._notify(event)
