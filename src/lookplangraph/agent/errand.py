"""One instruction from its briefing to its episode.

However it ends, the robot is not left moving, and nothing is left running without an alarm.
"""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from lookplangraph.agent import intake
from lookplangraph.agent.actor import Actor, DeclinedError
from lookplangraph.agent.control import NO, YES, YES_TO_ALL, CancelledError, Control
from lookplangraph.agent.intent import Intent
from lookplangraph.agent.looking import Eyes
from lookplangraph.agent.loop import Loop
from lookplangraph.agent.model_events import ReportingModel, ReportingVision
from lookplangraph.agent.putting_right import Caretaker
from lookplangraph.agent.spoken_actions import in_words
from lookplangraph.environments.base import Environment, StoppedError
from lookplangraph.episode import Episode
from lookplangraph.errors import ContextOverflowError, LookPlanGraphError, SetupError
from lookplangraph.events import Asked, Began, Ended, Event, Listener, Noted
from lookplangraph.models.usage import Metered, Usage
from lookplangraph.perception import Vision
from lookplangraph.planners.base import Briefing, Outcome, Planner, Stop
from lookplangraph.robots import RobotError, RobotWorld
from lookplangraph.scene.actions import Action
from lookplangraph.scene.goals import holds
from lookplangraph.scene.graph import Scene


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a run. A robot has been told to stop, and `episode` says how things stand."""

    def __init__(self, episode: Episode) -> None:
        super().__init__(episode.message)
        self.episode = episode


class Freedom(IntEnum):
    """What the robot may still do to put things right, once its task has ended."""

    NONE = 0
    """It is broken, was stopped from outside, or was halted in the middle of a motion."""
    TO_SWITCH_OFF = 1
    """It was told to stop. It may only switch off what it started and stands at."""
    TO_MOVE = 2


@dataclass
class Errand:
    """Runs one task on a robot, and stops the robot and puts things right however the task ends.

    Making one claims the robot, and `play` gives it back.
    """

    id: str
    planner: type[Planner]
    briefing: Briefing
    """With the caller's own model and `ask`, which the planner gets wrapped."""
    environment: Environment
    vision: Vision | None
    max_steps: int
    control: Control
    confirm: Callable[[Action], bool] | bool | None
    on_event: Listener | None
    on_crash: Callable[[Exception], None] | None

    def __post_init__(self) -> None:
        self._memory = self.briefing.memory
        self._usage = Usage()
        self._started = time.perf_counter()
        self._telling = threading.RLock()
        self._interrupted = False
        self._all_confirmed = False
        self._declined: Action | None = None
        self._was_cut_short = self._is_winding_up = False
        self._freedom = Freedom.TO_MOVE
        self._puts_right = not getattr(self.environment, "is_scored_as_left", False)
        self._crash: BaseException | None = None
        self._moving = threading.RLock()
        """Held while a planner's thread moves the robot, as it does before a question."""
        self._latest_reply: str | None = None
        self._reading_reply: str | None = None
        confirm = self._confirmed if self.confirm else None
        vision = self.vision and ReportingVision.of(self.vision, self._notify_unless_cancelled)
        self._actor = Actor(self._memory, self.environment, self._notify, self.control, confirm)
        given = self.briefing.goal
        self._actor.intent = Intent(
            self._memory, self.briefing.instruction, given, given is not None
        )
        self._eyes = Eyes(self._actor, vision, self._usage)
        self._can_ask = bool(self.briefing.ask or self.control.interactive)
        self._loop = Loop(self._actor, self._eyes, self._ask_leave if self._can_ask else None)
        self._caretaker = Caretaker(self._actor, self._loop.do_chore)
        self._robot = self.environment if isinstance(self.environment, RobotWorld) else None
        if self._robot:
            self._robot.claim()
            self.control.attach(self._robot.interrupt)

    def play(self) -> Episode:
        """Run the task to its end. An error in our code or a caller's is raised after that."""
        try:
            episode = self._episode(self._to_an_end())
        except BaseException as error:
            self._is_winding_up = True
            self._caretaker.raise_alarms()
            message = " ".join([_explained(error), *getattr(error, "__notes__", ())])
            self._end(self._episode(Stop(Outcome.ERROR, message), scored=False))
            raise
        self._end(episode)
        if self._interrupted:
            raise Interrupted(episode)
        return episode

    def _to_an_end(self) -> Stop:
        self._begin()
        try:
            stop = self._work()
        except BaseException as error:
            stop = self._broken_off(error)
        stop = self._with_the_state_of_things(self._wound_up(stop))
        if self._crash:
            if stop.message and (self._robot or self._memory.ledger.alarms):
                self._crash.add_note(stop.message)
            raise self._crash
        return stop

    def _work(self) -> Stop:
        self._caretaker.before_the_task()
        planner = self.control.unless_cancelled(intake.begin, self.planner, self._briefed())
        self._reading_reply = self._latest_reply
        stop = self._loop.run(planner, self.max_steps)
        self.control.check()
        return stop

    def _broken_off(self, error: BaseException) -> Stop:
        """The ending that an exception makes. One that is a bug is kept, to be raised last."""
        self._was_cut_short = True
        match error:
            case DeclinedError():
                return Stop(error.outcome, str(error))
            case StoppedError(outside=True):
                return self._halted(Outcome.CANCELLED, str(error), Freedom.NONE)
            case CancelledError() | StoppedError():
                return self._halted(Outcome.CANCELLED, "Cancelled.", Freedom.TO_SWITCH_OFF)
            case KeyboardInterrupt():
                self._interrupted = True
                return self._halted(Outcome.GAVE_UP, "Interrupted.", Freedom.TO_SWITCH_OFF)
            case ContextOverflowError() | RobotError():
                return self._halted(Outcome.ERROR, str(error), Freedom.TO_MOVE)
            case Exception() if self.on_crash and not isinstance(error, SetupError):
                stop = self._halted(Outcome.ERROR, _explained_crash(error), Freedom.TO_MOVE)
                self.on_crash(error)
                return stop
        self._crash = self._crash or error
        freedom = Freedom.TO_MOVE if isinstance(error, Exception) else Freedom.TO_SWITCH_OFF
        return self._halted(Outcome.ERROR, "", freedom)

    def _wound_up(self, stop: Stop) -> Stop:
        """Put things right, as far as the way that the task ended allows."""
        self._is_winding_up = True
        for freedom in (Freedom.TO_MOVE, Freedom.TO_SWITCH_OFF):
            if self._freedom is not freedom or not (
                self._puts_right and self._memory.ledger.duties
            ):
                continue
            try:
                stop = self._put_right(stop)
            except BaseException as error:
                later = self._broken_off(error)
                outcome = later.outcome if stop.outcome is Outcome.DONE else stop.outcome
                stop = Stop(outcome, _joined(stop.message, later.message))
        return stop

    def _put_right(self, stop: Stop) -> Stop:
        if stop.outcome is not Outcome.DONE:
            self._actor.stop_waiting()
        if self._freedom is Freedom.TO_SWITCH_OFF:
            self._actor.control, self._actor.confirm = Control(cancellable=False), None
            if self._robot:
                self._robot.resume()
            self._caretaker.switch_off_within_reach()
        elif stop.outcome is not Outcome.DONE:
            self._caretaker.put_right()
        elif not self._caretaker.after_success():
            why = "The task was carried out, but after putting things right the robot could not"
            return Stop(Outcome.GAVE_UP, f"{why} return to how it had ended.")
        return stop

    def _begin(self) -> None:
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
            model=model and ReportingModel(Metered(model, self._usage), notify),
            note=lambda text: notify(Noted(text)),
            ask=self._ask if self._can_ask else None,
            timed=self._actor.timed,
        )

    def _ask(self, text: str, options: Sequence[str], *, confirmation: bool = False) -> str | None:
        """Put a question to the user. No fridge stands open while the robot waits."""
        with self._moving:
            self.control.check()
            self._caretaker.shut_doors()
        notify, user = self._notify_unless_cancelled, self.briefing.ask
        return self.control.ask(notify, text, options, user=user, confirmation=confirmation)

    def _ask_leave(self, question: str) -> bool:
        return self._ask(question, (YES, NO), confirmation=True) == YES

    def _confirmed(self, action: Action) -> bool:
        """With `confirm`, only a last switching off or shutting goes unasked, unless declined."""
        is_owed = any(duty.action == action for duty in self._memory.ledger.duties)
        if self._is_winding_up and (is_owed or action == self._declined):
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
        reply = self.control.ask(self._notify, text, (YES, YES_TO_ALL, NO), confirmation=True)
        self._all_confirmed = reply == YES_TO_ALL
        return reply != NO

    def _halted(self, outcome: Outcome, why: str, freedom: Freedom) -> Stop:
        """Stop the robot, and say what is not certain."""
        self._is_winding_up = True
        self._freedom = min(self._freedom, freedom)
        with self._moving:
            if self._robot is None:
                return Stop(outcome, why)
            halt = self._robot.halt(self._memory)
        if halt.fault or (freedom is Freedom.TO_SWITCH_OFF and not halt.is_steady):
            self._freedom = Freedom.NONE
        if halt.fault:
            self._caretaker.raise_alarm(halt.fault)
            return Stop(outcome, _joined(why, halt.doubt, halt.fault))
        return Stop(outcome, _joined(why, "The robot was stopped.", halt.doubt))

    def _with_the_state_of_things(self, stop: Stop) -> Stop:
        """Add what a person must know: what was moved aside, dropped, left on or is still held."""
        scene, guard = self._memory.scene, self._loop.guard
        news = [*guard.moves, *self._caretaker.report, *self._drops()]
        if stop.outcome is not Outcome.DONE:
            news = [guard.objection or "", *self._eyes.troubles(), *news]
        if self._was_cut_short or stop.outcome is Outcome.STEP_LIMIT:
            news += self._actor.left_behind()
        if self._puts_right:
            news += self._caretaker.raise_alarms()
        if scene.holding:
            still = "" if stop.outcome is Outcome.DONE else "still "
            news.append(f"The robot is {still}holding {scene.holding}.")
        return replace(stop, message=_joined(stop.message, *news))

    def _drops(self) -> Iterator[str]:
        scene = self._memory.scene
        for item, site in self._memory.dropped.items():
            name = scene[item].name if item in scene else item
            fate = "found it again" if item in self._memory.seen else "has not found it"
            yield f"The robot dropped {name} at or on the way to {scene[site].name}, and {fate}."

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
                if isinstance(event, Ended) or not self._is_winding_up:
                    raise
                self._crash = self._crash or error

    def _notify_unless_cancelled(self, event: Event) -> None:
        """For calls that a cancel abandons: they end at their next word, which no one hears."""
        with self._telling:
            self.control.check()
            if isinstance(event, Asked):
                self._latest_reply = event.reply.text
            self._notify(event)


def _explained(error: BaseException) -> str:
    return str(error) if isinstance(error, LookPlanGraphError) else _explained_crash(error)


def _explained_crash(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


def _joined(*sentences: str) -> str:
    """One message, without what it has said already."""
    message = ""
    for sentence in sentences:
        if sentence not in message:
            message = f"{message} {sentence}".strip()
    return message
