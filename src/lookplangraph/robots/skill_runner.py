"""Calls a robot's skills one at a time, within a time limit, and stops them."""

from __future__ import annotations

import math
import threading
import time
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from lookplangraph.environments.base import StoppedError
from lookplangraph.errors import InputError
from lookplangraph.robots.base import MAX_MESSAGE, Result, Robot, RobotError, Status
from lookplangraph.robots.proxy import ProxyRobot, method_for
from lookplangraph.robots.validation import Answer, as_result, as_status, as_view
from lookplangraph.scene.domain import BUILT_IN, Domain

_STOP_AGAIN_AFTER = 0.5
"""A skill that was only starting may have missed the first `stop`."""
_CLOCK_TICK = 0.05
"""How often a wait reads the clock, which may be a simulator's."""


class SkillRunner:
    """Calls a robot's skills off the main thread, each within its time limit."""

    def __init__(
        self, robot: Robot, timeout: float | None = None, domain: Domain = BUILT_IN
    ) -> None:
        self.robot, self.domain = robot, domain
        self.timeout = robot.timeout if timeout is None else timeout
        if not is_duration(self.timeout) or not is_duration(robot.stopping_time):
            raise InputError("A robot's time limits must be numbers of seconds above zero.")
        self._job: BackgroundCall | None = None
        self._limit = self.timeout
        self._starting = threading.Lock()
        self._stopping = threading.Lock()
        self._interruption: BackgroundCall | None = None
        self.interrupted = threading.Event()
        """While it is set, no skill starts."""

    def call(self, skill: str, *args: Any) -> Answer:
        """Run a skill. One that raises or overruns counts as a failed attempt."""
        return self.finish(skill, self.start(skill, *args))

    def start(self, skill: str, *args: Any) -> BackgroundCall:
        with self._starting:
            if self.interrupted.is_set():
                raise StoppedError(f"The run was stopped before {skill}.")
            if self._job and not self._job.ended():
                raise RobotError(f"An earlier skill is still running, so {skill} was not started.")
            self._job = BackgroundCall(method_for(self.robot, skill), *args)
            self._limit = self.timeout + self._own_seconds(skill, args)
            return self._job.start()

    def finish(self, skill: str, job: BackgroundCall) -> Answer:
        limit = self._limit
        try:
            in_time = job.settled(limit)
        except BaseException:
            self.stop()
            raise
        if isinstance(job.error, RobotError):
            raise job.error
        if not in_time:
            self.stop()
            return Result.failed(f"{skill} was stopped after {limit:g} s.")
        if job.stopped:
            with self._stopping:  # Whoever gave the job up is stopping the robot.
                if not job.ended():
                    self._stop_until_ended(job)
            return Result.stopped(f"{skill} was stopped.")
        if job.error:
            self.stop()
            return Result.failed(f"{skill} raised {explain(job.error)}")
        return as_view(job.value) if skill == "look" else as_result(skill, job.value)

    def wait(self, seconds: float) -> None:
        clock = self.robot.clock if isinstance(self.robot, ProxyRobot) else time.monotonic
        end = clock() + seconds
        while clock() < end:
            if self.interrupted.wait(_CLOCK_TICK):
                raise StoppedError("The run was stopped.")

    def interrupt(self) -> None:
        """Have the robot halted, without waiting for it. No skill starts until `resume`."""
        with self._starting:
            if self.interrupted.is_set():
                return
            self.interrupted.set()
            if self._job:
                self._job.give_up()
            self._interruption = BackgroundCall(self.stop).start()

    def resume(self) -> None:
        """Allow skills again, once the interruption's `stop` can no longer hit one."""
        with self._starting:
            if self._interruption:
                self._interruption.ended(math.inf)
            self.interrupted.clear()

    def stop(self) -> None:
        """Halt the robot, and return only once no skill is running."""
        job = self._job
        with self._stopping:
            if job:
                job.give_up()
            self._stop_until_ended(job)

    def _own_seconds(self, skill: str, args: tuple[Any, ...]) -> float:
        """How long a skill is known to take, which is added to its time limit."""
        if skill == "turn_on" and self.robot.runs_whole_cycle:
            return self.domain.seconds(args[0])
        declared = self.domain.skills.get(skill)
        return declared.seconds if declared and declared.seconds else 0.0

    def _stop_until_ended(self, job: BackgroundCall | None) -> None:
        limit = self.robot.stopping_time
        deadline = time.monotonic() + limit
        while True:
            stopping = BackgroundCall(self.robot.stop).start()
            if not stopping.ended(limit) or stopping.error:
                why = f"raised {explain(stopping.error)}" if stopping.error else "did not return."
                raise RobotError(f"The robot may still be moving: stop {why}")
            if job is None or job.ended(min(_STOP_AGAIN_AFTER, limit)):
                return
            if time.monotonic() > deadline:
                raise RobotError(
                    f"The robot may still be moving: a skill ran on for {limit:g} s after stop."
                )

    def status(self) -> Status:
        job = BackgroundCall(self.robot.status).start()
        if not job.ended(self.timeout):
            raise RobotError(f"status did not return within {self.timeout:g} s.")
        if isinstance(job.error, RobotError):
            raise job.error
        if job.error:
            raise RobotError(f"status raised {explain(job.error)}")
        return as_status(job.value)


def is_duration(value: object) -> bool:
    """Whether a value is a finite number of seconds above zero."""
    return isinstance(value, int | float) and math.isfinite(value) and value > 0


class BackgroundCall:
    """A call in a thread of its own, which does not keep the program alive."""

    def __init__(self, function: Callable[..., Any], *args: Any) -> None:
        self.value: Any = None
        self.error: BaseException | None = None
        self.stopped = False
        self._work = partial(function, *args)
        self._ended = threading.Event()
        self._settled = threading.Event()

    def start(self) -> BackgroundCall:
        threading.Thread(target=self._run, daemon=True).start()
        return self

    def ended(self, within: float = 0.0) -> bool:
        return self._ended.wait(min(within, threading.TIMEOUT_MAX))

    def settled(self, within: float) -> bool:
        """Whether it has ended or been given up."""
        return self._settled.wait(min(within, threading.TIMEOUT_MAX))

    def give_up(self) -> None:
        """Unless it has ended, mark it as stopped and wake whoever waits for it to settle."""
        if not self.ended():
            self.stopped = True
            self._settled.set()

    def _run(self) -> None:
        try:
            self.value = None if self.stopped else self._work()
        except BaseException as error:
            self.error = error
        self._ended.set()
        self._settled.set()


def explain(error: BaseException) -> str:
    """An exception from a user's code, with the line that raised it."""
    if isinstance(error, RobotError):
        return f"an error: {error}"
    frames = traceback.extract_tb(error.__traceback__)
    where = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {str(error)[:MAX_MESSAGE]}{where}."
