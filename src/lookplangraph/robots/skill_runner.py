"""Calls a robot's methods one at a time, within a time limit, and stops them.

The methods are a user's code, which may raise or never return. So each call gets its own thread.
"""

import math
import threading
import time
import traceback
from pathlib import Path
from typing import Any

from lookplangraph.background import BackgroundCall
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


class SkillCall(BackgroundCall[Any]):
    """One call to a skill, with the seconds that it is allowed."""

    def __init__(self, robot: Robot, skill: str, args: tuple[Any, ...], time_limit: float) -> None:
        super().__init__(method_for(robot, skill), *args)
        self.skill, self.time_limit = skill, time_limit
        self.is_abandoned = False
        self._ended_or_abandoned = threading.Event()
        self.add_done_callback(lambda _: self._ended_or_abandoned.set())

    def is_over_in_time(self) -> bool:
        """Wait until the skill ends or is abandoned. Return False if its time runs out first."""
        return self._ended_or_abandoned.wait(min(self.time_limit, threading.TIMEOUT_MAX))

    def abandon(self) -> None:
        """Mark a call that has not ended as unwanted. If it has not begun, it never will."""
        if not self.ended():
            self.is_abandoned = True
            self.cancel()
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
        self._latest_skill: SkillCall | None = None
        self._interrupting_stop: BackgroundCall[None] | None = None
        self._starting = threading.Lock()
        self._stopping = threading.Lock()

    def call(self, skill: str, *args: Any) -> Answer:
        """Run a skill to its end. One that raises or overruns counts as a failed attempt."""
        return self.finish(self.start(skill, *args))

    def start(self, skill: str, *args: Any) -> SkillCall:
        """Start a skill without waiting for it. Give the call that is returned to `finish`."""
        with self._starting:
            if self.interrupted.is_set():
                raise StoppedError(f"The run was stopped before {skill}.")
            if self._latest_skill and not self._latest_skill.ended():
                raise RobotError(f"An earlier skill is still running, so {skill} was not started.")
            time_limit = self.timeout + self._expected_seconds(skill, args)
            self._latest_skill = SkillCall(self.robot, skill, args, time_limit)
            if isinstance(self.robot, ProxyRobot):
                self.robot.skill_time_limit = time_limit
            return self._latest_skill.start()

    def finish(self, call: SkillCall) -> Answer:
        """Wait for a skill that was started, and return its checked answer."""
        skill = call.skill
        try:
            is_in_time = call.is_over_in_time()
        except BaseException:  # Such as Ctrl-C.
            self.stop()
            raise
        if isinstance(call.error, RobotError):
            raise call.error
        if not is_in_time:
            self.stop()
            return Result.failed(f"{skill} was stopped after {call.time_limit:g} s.")
        if call.is_abandoned:
            with self._stopping:  # This waits for the thread that is stopping the robot.
                if not call.ended():
                    self._stop_until_ended(call)
            return Result.stopped(f"{skill} was stopped.")
        if call.error:
            self.stop()
            return Result.failed(f"{skill} raised {describe_error(call.error)}")
        if skill == "look":
            return checked_view(call.result())
        return checked_result(skill, call.result())

    def status(self) -> Status:
        """Ask the robot for its status. Any fault in the answer is a `RobotError`."""
        call = BackgroundCall(self.robot.status).start()
        if not call.ended(self.timeout):
            raise RobotError(f"status did not return within {self.timeout:g} s.")
        if isinstance(call.error, RobotError):
            raise call.error
        if call.error:
            raise RobotError(f"status raised {describe_error(call.error)}")
        return checked_status(call.result())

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

    def _stop_until_ended(self, call: SkillCall | None) -> None:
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
