"""Calls a robot's methods one at a time, within a time limit, and stops them.

The methods are a user's code, which may raise or never return. So each call gets its own thread.
"""

import math
import threading
import time
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Self

from lookplangraph.environments.base import StoppedError
from lookplangraph.errors import InputError
from lookplangraph.robots.base import MAX_MESSAGE, Result, Robot, RobotError, Status
from lookplangraph.robots.proxy import ProxyRobot, method_for
from lookplangraph.robots.validation import Answer, checked_result, checked_status, checked_view
from lookplangraph.scene.domain import BUILT_IN, Domain

_STOP_AGAIN_AFTER = 0.5
"""Seconds between calls to `stop`. A skill that was only starting may have missed the first."""
_CLOCK_TICK = 0.05
"""Seconds between readings of the clock during a wait. It may be a simulator's, and run fast."""


class BackgroundCall:
    """Runs a function in a daemon thread, so that one which hangs cannot keep the program alive."""

    def __init__(self, function: Callable[..., Any], *args: Any) -> None:
        self.value: Any = None
        self.error: BaseException | None = None
        self.is_abandoned = False
        self._work = partial(function, *args)
        self._ended = threading.Event()
        self._ended_or_abandoned = threading.Event()

    def start(self) -> Self:
        """Start the thread, and return at once."""
        threading.Thread(target=self._run, daemon=True).start()
        return self

    def ended(self, within: float = 0.0) -> bool:
        """Whether the function has returned or raised, after waiting up to `within` seconds."""
        return self._ended.wait(min(within, threading.TIMEOUT_MAX))

    def ended_or_abandoned(self, within: float) -> bool:
        """Like `ended`, but the wait is also over if another thread abandons the call."""
        return self._ended_or_abandoned.wait(min(within, threading.TIMEOUT_MAX))

    def abandon(self) -> None:
        """Mark a call that has not ended as unwanted. If it has not begun, it never will."""
        if not self.ended():
            self.is_abandoned = True
            self._ended_or_abandoned.set()

    def _run(self) -> None:
        try:
            if not self.is_abandoned:
                self.value = self._work()
        except BaseException as error:
            self.error = error
        self._ended.set()
        self._ended_or_abandoned.set()


class SkillRunner:
    """Runs a robot's skills off the main thread, and stops the robot if one raises or overruns."""

    def __init__(
        self, robot: Robot, timeout: float | None = None, domain: Domain = BUILT_IN
    ) -> None:
        self.robot = robot
        self.domain = domain
        self.timeout = robot.timeout if timeout is None else timeout
        if not is_duration(self.timeout) or not is_duration(robot.stopping_time):
            raise InputError("A robot's time limits must be numbers of seconds above zero.")
        self.interrupted = threading.Event()
        """While it is set, no skill starts."""
        self._latest_skill: BackgroundCall | None = None
        self._time_limit = self.timeout
        """That of the latest skill."""
        self._interrupting_stop: BackgroundCall | None = None
        self._starting = threading.Lock()
        self._stopping = threading.Lock()

    def call(self, skill: str, *args: Any) -> Answer:
        """Run a skill to its end. One that raises or overruns counts as a failed attempt."""
        return self.finish(skill, self.start(skill, *args))

    def start(self, skill: str, *args: Any) -> BackgroundCall:
        """Start a skill without waiting for it. Give the call that is returned to `finish`."""
        with self._starting:
            if self.interrupted.is_set():
                raise StoppedError(f"The run was stopped before {skill}.")
            if self._latest_skill and not self._latest_skill.ended():
                raise RobotError(f"An earlier skill is still running, so {skill} was not started.")
            self._latest_skill = BackgroundCall(method_for(self.robot, skill), *args)
            self._time_limit = self.timeout + self._expected_seconds(skill, args)
            if isinstance(self.robot, ProxyRobot):
                self.robot.skill_time_limit = self._time_limit
            return self._latest_skill.start()

    def finish(self, skill: str, call: BackgroundCall) -> Answer:
        """Wait for a skill that was started, and return its checked answer."""
        time_limit = self._time_limit
        try:
            is_in_time = call.ended_or_abandoned(time_limit)
        except BaseException:  # Such as Ctrl-C.
            self.stop()
            raise
        if isinstance(call.error, RobotError):
            raise call.error
        if not is_in_time:
            self.stop()
            return Result.failed(f"{skill} was stopped after {time_limit:g} s.")
        if call.is_abandoned:
            with self._stopping:  # This waits for the thread that is stopping the robot.
                if not call.ended():
                    self._stop_until_ended(call)
            return Result.stopped(f"{skill} was stopped.")
        if call.error:
            self.stop()
            return Result.failed(f"{skill} raised {describe_error(call.error)}")
        if skill == "look":
            return checked_view(call.value)
        return checked_result(skill, call.value)

    def status(self) -> Status:
        """Ask the robot for its status. Any fault in the answer is a `RobotError`."""
        call = BackgroundCall(self.robot.status).start()
        if not call.ended(self.timeout):
            raise RobotError(f"status did not return within {self.timeout:g} s.")
        if isinstance(call.error, RobotError):
            raise call.error
        if call.error:
            raise RobotError(f"status raised {describe_error(call.error)}")
        return checked_status(call.value)

    def wait(self, seconds: float) -> None:
        """Let time pass on the robot's clock. An interruption raises `StoppedError`."""
        clock = self.robot.clock if isinstance(self.robot, ProxyRobot) else time.monotonic
        end = clock() + seconds
        while clock() < end:
            if self.interrupted.wait(_CLOCK_TICK):
                raise StoppedError("The run was stopped.")

    def interrupt(self) -> None:
        """Begin to stop the robot, and return at once. No skill starts until `resume`."""
        with self._starting:
            if self.interrupted.is_set():
                return
            self.interrupted.set()
            if self._latest_skill:
                self._latest_skill.abandon()
            self._interrupting_stop = BackgroundCall(self.stop).start()

    def resume(self) -> None:
        """Allow skills again. It first waits for the interruption's `stop`, which would hit one."""
        with self._starting:
            if self._interrupting_stop:
                self._interrupting_stop.ended(math.inf)
            self.interrupted.clear()

    def stop(self) -> None:
        """Stop the robot, and return only once no skill is running."""
        call = self._latest_skill
        with self._stopping:
            if call:
                call.abandon()
            self._stop_until_ended(call)

    def _expected_seconds(self, skill: str, args: tuple[Any, ...]) -> float:
        """How long a skill is known to take, which is added to its time limit."""
        if skill == "turn_on" and self.robot.runs_whole_cycle:
            return self.domain.seconds(args[0])
        declared = self.domain.skills.get(skill)
        if declared and declared.seconds:
            return declared.seconds
        return 0.0

    def _stop_until_ended(self, call: BackgroundCall | None) -> None:
        """Call the robot's `stop` again and again, until the skill returns or the time is up."""
        limit = self.robot.stopping_time
        deadline = time.monotonic() + limit
        while True:
            stopping = BackgroundCall(self.robot.stop).start()
            if not stopping.ended(limit):
                raise _may_still_be_moving("stop did not return.")
            if stopping.error:
                raise _may_still_be_moving(f"stop raised {describe_error(stopping.error)}")
            if call is None or call.ended(min(_STOP_AGAIN_AFTER, limit)):
                return
            if time.monotonic() > deadline:
                raise _may_still_be_moving(f"a skill ran on for {limit:g} s after stop.")


def is_duration(value: object) -> bool:
    """Whether a value is a finite number of seconds above zero."""
    return isinstance(value, int | float) and math.isfinite(value) and value > 0


def describe_error(error: BaseException) -> str:
    """Describe an exception from a user's code, with the file and line that raised it."""
    if isinstance(error, RobotError):
        return f"an error: {error}"
    text = f"{type(error).__name__}: {str(error)[:MAX_MESSAGE]}"
    frames = traceback.extract_tb(error.__traceback__)
    if frames:
        text += f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})"
    return f"{text}."


def _may_still_be_moving(cause: str) -> RobotError:
    return RobotError(f"The robot may still be moving: {cause}")
