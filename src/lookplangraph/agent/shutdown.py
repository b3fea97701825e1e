"""Ends a task safely: stops the robot, puts things right, and tells a person what is left.

docs/safety.md has the table of what the robot may still do after each kind of ending.
"""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum

from lookplangraph.agent.cleanup import Cleanup
from lookplangraph.agent.control import CancelledError
from lookplangraph.agent.executor import ActionExecutor, DeclinedError
from lookplangraph.agent.guard import Guard
from lookplangraph.agent.observer import Observer
from lookplangraph.environments.base import StoppedError
from lookplangraph.errors import ContextOverflowError, SetupError
from lookplangraph.planners.base import Outcome, Stop
from lookplangraph.robots import RobotError, RobotWorld
from lookplangraph.scene.messages import plainly
from lookplangraph.scene.wording import the


class AllowedMotion(IntEnum):
    """What the robot may still do to put things right, once its task has ended."""

    NONE = 0
    """It is broken, was stopped from outside, or was halted in the middle of a motion."""
    SWITCH_OFF = 1
    """It was told to stop. It may only switch off what it started and stands at."""
    ANY = 2
    """It may drive, and open and shut doors."""


@dataclass
class TaskShutdown:
    """Brings one task to a safe end, whether it stops by itself or with an exception."""

    executor: ActionExecutor
    observer: Observer
    guard: Guard
    cleanup: Cleanup
    robot: RobotWorld | None
    """The real robot, which must be stopped. A simulated world has none."""
    on_crash: Callable[[Exception], None] | None

    def __post_init__(self) -> None:
        self.has_begun = False
        """Whether the task is over, and the robot is only putting things right."""
        self.was_interrupted = False
        """Whether Ctrl-C was pressed."""
        self.motion_lock = threading.RLock()
        """Held while the planner's thread moves the robot, which it does before a question."""
        self._memory = self.executor.memory
        self._allowed = AllowedMotion.ANY
        self._deferred_error: BaseException | None = None
        self._was_cut_short = False
        self._cleans_up = not getattr(self.executor.environment, "is_scored_as_left", False)

    def run_safely(self, task: Callable[[], Stop]) -> Stop:
        """Run a task, put things right however it ends, and return how things then stand."""
        try:
            stop = self._check_grip(task())
        except BaseException as error:
            stop = self._handle_exception(error)
        stop = self._clean_up(stop)
        stop = replace(stop, message=self._final_message(stop))
        if error_to_raise := self._deferred_error:
            if stop.message and (self.robot or self._memory.safety.alarms):
                error_to_raise.add_note(stop.message)
            raise error_to_raise
        return stop

    def defer(self, error: BaseException) -> None:
        """Keep an error that is a bug, to raise it once things are safe. The first one is kept."""
        if self._deferred_error is None:
            self._deferred_error = error

    def raise_alarms(self) -> list[str]:
        """Raise an alarm for each duty that is left, and return the alarms' texts."""
        self.has_begun = True
        return self.cleanup.raise_alarms() if self._cleans_up else []

    def _check_grip(self, stop: Stop) -> Stop:
        """Take back a `done` if something fell from the hand during the very last skill."""
        has_lost_grip = self.robot and self.robot.has_lost_grip(self._memory)
        if has_lost_grip and stop.outcome is Outcome.DONE:
            return Stop(Outcome.GAVE_UP, "The task is not done.")
        return stop

    def _handle_exception(self, error: BaseException) -> Stop:
        """Turn an exception into an outcome, and stop the robot unless it is already at rest."""
        self.has_begun = self._was_cut_short = True
        match error:
            case DeclinedError():
                return Stop(error.outcome, str(error))
            case StoppedError(outside=True):
                return self._halt(Outcome.CANCELLED, str(error), AllowedMotion.NONE)
            case CancelledError() | StoppedError():
                return self._halt(Outcome.CANCELLED, "Cancelled.", AllowedMotion.SWITCH_OFF)
            case SystemExit(__context__=BrokenPipeError() as closed_pipe):
                return self._handle_exception(closed_pipe)  # That is how Rich reports one.
            case KeyboardInterrupt():
                self.was_interrupted = True
                return self._halt(Outcome.GAVE_UP, "Interrupted.", AllowedMotion.SWITCH_OFF)
            case ContextOverflowError() | RobotError():
                return self._halt(Outcome.ERROR, str(error), AllowedMotion.ANY)
            case Exception() if self.on_crash and not isinstance(error, SetupError):
                why = f"{type(error).__name__}: {error}"
                stop = self._halt(Outcome.ERROR, why, AllowedMotion.ANY)
                self.on_crash(error)
                return stop
            case Exception():
                self.defer(error)
                return self._halt(Outcome.ERROR, "", AllowedMotion.ANY)
        self.defer(error)  # The program has been told to exit, which counts as a stop.
        return self._halt(Outcome.ERROR, "", AllowedMotion.SWITCH_OFF)

    def _halt(self, outcome: Outcome, why: str, allowed: AllowedMotion) -> Stop:
        """Stop the robot, narrow what it may still do, and say what is not certain."""
        self._allowed = min(self._allowed, allowed)
        with self.motion_lock:
            if self.robot is None:
                return Stop(outcome, why)
            report = self.robot.halt(self._memory)
        if report.fault:
            self._allowed = AllowedMotion.NONE
            self.cleanup.raise_alarm(report.fault)
            return Stop(outcome, _join_sentences(why, report.doubt, report.fault))
        if allowed is AllowedMotion.SWITCH_OFF and not report.is_steady:
            self._allowed = AllowedMotion.NONE
        return Stop(outcome, _join_sentences(why, "I was stopped.", report.doubt))

    def _clean_up(self, stop: Stop) -> Stop:
        """Do the open duties, as far as the robot may still move.

        A cancel may come while it drives to one. It then has a second go, in which it only
        switches off what it stands at.
        """
        self.has_begun = True
        for motion in (AllowedMotion.ANY, AllowedMotion.SWITCH_OFF):
            has_duties = self._cleans_up and self._memory.safety.duties
            if self._allowed is not motion or not has_duties:
                continue
            try:
                stop = self._do_duties(stop)
            except BaseException as error:
                later = self._handle_exception(error)
                outcome = later.outcome if stop.outcome is Outcome.DONE else stop.outcome
                stop = Stop(outcome, _join_sentences(stop.message, later.message))
        return stop

    def _do_duties(self, stop: Stop) -> Stop:
        if stop.outcome is not Outcome.DONE:
            self.executor.stop_waiting()
        if self._allowed is AllowedMotion.SWITCH_OFF:
            self.executor.ignore_the_cancel()
            if self.robot:
                self.robot.resume()
            self.cleanup.switch_off_within_reach()
        elif stop.outcome is not Outcome.DONE:
            self.cleanup.do_all_duties()
        elif not self.cleanup.after_success():
            why = "The task was carried out, but after putting things right I could not"
            return Stop(Outcome.GAVE_UP, f"{why} return to how it ended.")
        return stop

    def _final_message(self, stop: Stop) -> str:
        """Add what a person must know: what was moved aside, dropped, left on or is still held."""
        scene, is_done = self._memory.scene, stop.outcome is Outcome.DONE
        sentences = [stop.message]
        if not is_done:
            sentences += [self.guard.objection or "", *self.observer.describe_flaws()]
        sentences += [*self.guard.moves, *self.cleanup.report, *self._describe_drops()]
        if self._was_cut_short or stop.outcome is Outcome.STEP_LIMIT:
            sentences += self.executor.describe_left_behind()
        sentences += self.raise_alarms()
        if scene.holding:
            still = "" if is_done else "still "
            sentences.append(f"I am {still}holding {scene.holding}.")
        return _join_sentences(*(plainly(text, scene) for text in sentences))

    def _describe_drops(self) -> Iterator[str]:
        scene = self._memory.scene
        for item, site in self._memory.dropped.items():
            name = the(item, scene, placed=False) if item in scene else item
            fate = "found it again" if item in self._memory.seen else "have not found it"
            yield f"I dropped {name} at or on the way to {the(site, scene)}, and {fate}."


def _join_sentences(*sentences: str) -> str:
    """Join sentences into one message, leaving out any that it already contains."""
    message = ""
    for sentence in sentences:
        if sentence not in message:
            message = f"{message} {sentence}".strip()
    return message
