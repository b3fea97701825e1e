"""How a task ends: the robot is stopped, things are put right, and a person is told the rest."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum

from lookplangraph.agent.cleanup import Cleanup
from lookplangraph.agent.control import CancelledError, Control
from lookplangraph.agent.executor import ActionExecutor, DeclinedError
from lookplangraph.agent.guard import Guard
from lookplangraph.agent.observer import Observer
from lookplangraph.environments.base import StoppedError
from lookplangraph.errors import ContextOverflowError, SetupError
from lookplangraph.planners.base import Outcome, Stop
from lookplangraph.robots import RobotError, RobotWorld
from lookplangraph.scene.messages import plainly
from lookplangraph.scene.wording import the


class Freedom(IntEnum):
    """What the robot may still do to put things right, once its task has ended."""

    NONE = 0
    """It is broken, was stopped from outside, or was halted in the middle of a motion."""
    TO_SWITCH_OFF = 1
    """It was told to stop. It may only switch off what it started and stands at."""
    TO_MOVE = 2


@dataclass
class TaskShutdown:
    """Brings one task to a safe end, whether it stops by itself or with an exception."""

    actor: ActionExecutor
    eyes: Observer
    guard: Guard
    caretaker: Cleanup
    robot: RobotWorld | None
    on_crash: Callable[[Exception], None] | None

    def __post_init__(self) -> None:
        self.has_begun = False
        """Whether the task is over, and the robot is only putting things right."""
        self.was_interrupted = False
        """Whether Ctrl-C was pressed."""
        self.crash: BaseException | None = None
        """The first error that is a bug, ours or a caller's. It is raised last of all."""
        self.moving = threading.RLock()
        """Held while a planner's thread moves the robot, as it does before a question."""
        self._memory = self.actor.memory
        self._freedom = Freedom.TO_MOVE
        self._was_cut_short = False
        self._puts_right = not getattr(self.actor.environment, "is_scored_as_left", False)

    def after(self, task: Callable[[], Stop]) -> Stop:
        """Run a task, put things right however it ends, and say how they stand."""
        try:
            stop = self._with_the_hand_checked(task())
        except BaseException as error:
            stop = self._broken_off(error)
        stop = self._with_the_state_of_things(self._wound_up(stop))
        if self.crash:
            if stop.message and (self.robot or self._memory.safety.alarms):
                self.crash.add_note(stop.message)
            raise self.crash
        return stop

    def raise_alarms(self) -> list[str]:
        """For whatever is still to be put right. Gives their texts."""
        self.has_begun = True
        return self.caretaker.raise_alarms() if self._puts_right else []

    def _with_the_hand_checked(self, stop: Stop) -> Stop:
        """A thing may have fallen during the very last skill."""
        has_lost_grip = self.robot and self.robot.has_lost_grip(self._memory)
        if has_lost_grip and stop.outcome is Outcome.DONE:
            return Stop(Outcome.GAVE_UP, "The task is not done.")
        return stop

    def _broken_off(self, error: BaseException) -> Stop:
        """The outcome that an exception makes."""
        self.has_begun = self._was_cut_short = True
        match error:
            case DeclinedError():
                return Stop(error.outcome, str(error))
            case StoppedError(outside=True):
                return self._halted(Outcome.CANCELLED, str(error), Freedom.NONE)
            case CancelledError() | StoppedError():
                return self._halted(Outcome.CANCELLED, "Cancelled.", Freedom.TO_SWITCH_OFF)
            case SystemExit(__context__=BrokenPipeError() as closed_pipe):
                return self._broken_off(closed_pipe)  # That is how Rich reports one.
            case KeyboardInterrupt():
                self.was_interrupted = True
                return self._halted(Outcome.GAVE_UP, "Interrupted.", Freedom.TO_SWITCH_OFF)
            case ContextOverflowError() | RobotError():
                return self._halted(Outcome.ERROR, str(error), Freedom.TO_MOVE)
            case Exception() if self.on_crash and not isinstance(error, SetupError):
                why = f"{type(error).__name__}: {error}"
                stop = self._halted(Outcome.ERROR, why, Freedom.TO_MOVE)
                self.on_crash(error)
                return stop
        self.crash = self.crash or error
        freedom = Freedom.TO_MOVE if isinstance(error, Exception) else Freedom.TO_SWITCH_OFF
        return self._halted(Outcome.ERROR, "", freedom)

    def _halted(self, outcome: Outcome, why: str, freedom: Freedom) -> Stop:
        """Stop the robot, and say what is not certain."""
        self._freedom = min(self._freedom, freedom)
        with self.moving:
            if self.robot is None:
                return Stop(outcome, why)
            halt = self.robot.halt(self._memory)
        if halt.fault or (freedom is Freedom.TO_SWITCH_OFF and not halt.is_steady):
            self._freedom = Freedom.NONE
        if halt.fault:
            self.caretaker.raise_alarm(halt.fault)
        halted = "" if halt.fault else "The robot was stopped."
        return Stop(outcome, _joined(why, halted, halt.doubt, halt.fault or ""))

    def _wound_up(self, stop: Stop) -> Stop:
        """Put things right, as far as the ending allows. A stop that comes now narrows that."""
        self.has_begun = True
        for freedom in (Freedom.TO_MOVE, Freedom.TO_SWITCH_OFF):
            if self._freedom is freedom and self._puts_right and self._memory.safety.duties:
                try:
                    stop = self._put_right(stop)
                except BaseException as error:
                    later = self._broken_off(error)
                    outcome = later.outcome if stop.outcome is Outcome.DONE else stop.outcome
                    stop = Stop(outcome, _joined(stop.message, later.message))
        return stop

    def _put_right(self, stop: Stop) -> Stop:
        if stop.outcome is not Outcome.DONE:
            self.actor.stop_waiting()
        if self._freedom is Freedom.TO_SWITCH_OFF:
            self.actor.control, self.actor.confirm = Control(cancellable=False), None
            if self.robot:
                self.robot.resume()
            self.caretaker.switch_off_within_reach()
        elif stop.outcome is not Outcome.DONE:
            self.caretaker.put_right()
        elif not self.caretaker.after_success():
            why = "The task was carried out, but after putting things right I could not"
            return Stop(Outcome.GAVE_UP, f"{why} return to how it ended.")
        return stop

    def _with_the_state_of_things(self, stop: Stop) -> Stop:
        """Add what a person must know: what was moved aside, dropped, left on or is still held."""
        news = [*self.guard.moves, *self.caretaker.report, *self._drops()]
        if stop.outcome is not Outcome.DONE:
            news = [self.guard.objection or "", *self.eyes.troubles(), *news]
        if self._was_cut_short or stop.outcome is Outcome.STEP_LIMIT:
            news += self.actor.left_behind()
        news += self.raise_alarms()
        if held := self._memory.scene.holding:
            still = "" if stop.outcome is Outcome.DONE else "still "
            news.append(f"I am {still}holding {held}.")
        said = (plainly(text, self._memory.scene) for text in (stop.message, *news))
        return replace(stop, message=_joined(*said))

    def _drops(self) -> Iterator[str]:
        scene = self._memory.scene
        for item, site in self._memory.dropped.items():
            name = the(item, scene, placed=False) if item in scene else item
            fate = "found it again" if item in self._memory.seen else "have not found it"
            yield f"I dropped {name} at or on the way to {the(site, scene)}, and {fate}."


def _joined(*sentences: str) -> str:
    """One message, without what it has said already."""
    message = ""
    for sentence in sentences:
        if sentence not in message:
            message = f"{message} {sentence}".strip()
    return message
