"""Charges the robot between tasks, and starts no task that the battery is unlikely to finish."""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from lookplangraph import clock
from lookplangraph.agent.control import CancelledError
from lookplangraph.environments.base import StoppedError
from lookplangraph.episode import Episode
from lookplangraph.events import Noted
from lookplangraph.language.readings import Request
from lookplangraph.planners.base import Outcome, Stop
from lookplangraph.robots import RobotError, RobotWorld
from lookplangraph.robots.base import CHARGE
from lookplangraph.scene.goals import Fact, Goal, Not, Predicate, Then
from lookplangraph.scene.node import Ability
from lookplangraph.scene.wording import the
from lookplangraph.session.goals import exactly
from lookplangraph.session.queue import CANCELLED, TurnQueue
from lookplangraph.session.turn import Turn
from lookplangraph.site import Site

RESERVE = 0.15
"""What no task is planned to use, so that the robot can always reach its dock."""
LOW = 0.4
"""Below this, a robot with nothing to do goes to charge."""
FULL = 0.9
"""No task waits for more than this."""
MARGIN = 1.5
"""A search or a retry makes a task longer than its plan."""
FEWEST_ACTIONS = 10
"""Even a shorter plan is allowed this many, since the map may be wrong."""
STALLED = timedelta(minutes=10)
"""A battery that has not gained in this long is not charging."""
GAUGE_SECONDS = 1.0
"""How often an idle robot's battery is read."""
_UNPLUGGED = 0.1
"""A robot that has lost this much at its dock must plug in again."""
_SMOOTHING = 0.3
"""The weight of the latest task in the moving average of what an action uses."""
_NOT_CHARGING = "The battery is low and is not charging. Please plug the robot in."


class BatteryManager:
    """Decides when the robot docks, and whether it has the charge for a task.

    It does nothing for a robot that does not report its level. Docking is a task of the robot's
    own in the queue, after which `finish_docking` plugs in. Only the worker's thread may call it.
    """

    def __init__(self, site: Site, queue: TurnQueue, robot: RobotWorld | None) -> None:
        self.level: float | None = None
        """The charge from 0 to 1, as last read."""
        self._site, self._queue, self._robot = site, queue, robot
        self._docked = False
        self._last_progress: float | None = None
        """When the level last rose at the dock, or when the robot last tried to dock."""
        self._highest_at_dock = 0.0
        self._read_at = 0.0
        self._waiting_task: Turn | None = None
        """The task that cannot start until the battery has reached `_needed_level`."""
        self._needed_level = 0.0

    def is_enough_for(self, turn: Turn, length_of: Callable[[Turn], int]) -> bool:
        """Whether a task may start now. If not, the robot goes to charge, or the task is refused.

        `length_of` estimates the number of actions in a task.
        """
        level = None if turn.record.own else self._read()
        if level is None or level >= FULL:
            return True
        is_new = turn is not self._waiting_task
        if is_new:
            use = self._site.settings.drain * MARGIN * max(length_of(turn), FEWEST_ACTIONS)
            self._waiting_task, self._needed_level = turn, min(FULL, RESERVE + use)
        needed = self._needed_level
        if level >= needed:
            self._waiting_task = None
            return True
        lack = f"My battery is at {level:.0%}, and this task needs about {needed:.0%}."
        if not (self._queue.standing and (self._may_dock or self._is_charging)):
            self._site.safety.raise_alarm(_NOT_CHARGING)
            self._queue.cancel(turn, Stop(Outcome.IMPOSSIBLE, f"{lack} It is not charging."))
            return False
        if is_new:
            self._queue.publish(turn, Noted(f"{lack} I will charge first."))
        if self._may_dock:
            self._go_to_dock()
        return False

    def check_while_idle(self) -> None:
        """Dock if the battery is low, unless someone has stopped the robot."""
        may_report_a_level = self.level is not None or self._docks
        is_time_to_read = time.monotonic() - self._read_at >= GAUGE_SECONDS
        if not (self._queue.standing and is_time_to_read and may_report_a_level):
            return
        level = self._read()
        if level is None or level >= LOW:
            return
        if self._may_dock and not self._queue.paused:
            self._go_to_dock()
        elif level < RESERVE and not self._is_charging:
            self._site.safety.raise_alarm(_NOT_CHARGING)

    def is_nearly_flat(self) -> bool:
        """Whether the robot should break off its task, and dock."""
        if self.level is None or not (self._queue.standing and self._docks):
            return False
        level = self._read()
        return level is not None and level < RESERVE

    def note_task(self, before: float | None, actions: int) -> None:
        """Learn what an action uses, from the level before a task and its number of actions.

        To be safe, a higher use is believed at once, and a lower one only gradually.
        """
        if not actions:
            return
        self._undock()
        if before is None:
            return
        with suppress(RobotError):
            after = self._read()
            if after is not None and after <= before:
                used, usual = (before - after) / actions, self._site.settings.drain
                average = usual + _SMOOTHING * (used - usual)
                self._site.change_settings(drain=max(used, average))

    def note_setting_out_for_dock(self) -> None:
        """Record an attempt to dock, so that one which crashes is not repeated at once."""
        self._last_progress = clock.now().timestamp()

    def finish_docking(self, turn: Turn, drive: Episode) -> Episode:
        """Plug in if a drive has reached the dock. How that goes decides the episode's outcome."""
        if drive.outcome is Outcome.DONE:
            stop = self._plug_in(turn)
            drive = drive.model_copy(update={"outcome": stop.outcome, "message": stop.message})
        self._docked, self._highest_at_dock = drive.outcome is Outcome.DONE, self.level or 0.0
        self._last_progress = None if turn.control.cancelled else clock.now().timestamp()
        return drive

    def _read(self) -> float | None:
        """Ask the robot for its level, and note whether that is rising at the dock."""
        self._read_at = time.monotonic()
        level = self.level = self._robot.status().battery if self._robot else None
        if self._docked and level is not None:
            if level > self._highest_at_dock:
                self._highest_at_dock, self._last_progress = level, clock.now().timestamp()
            elif level < self._highest_at_dock - _UNPLUGGED:
                self._undock()
        return level

    @property
    def _docks(self) -> tuple[str, ...]:
        """The assets that can charge it. A site's own skill `charge` is about other things."""
        scene = self._site.map
        if self._robot is None or CHARGE in scene.domain.skills:
            return ()
        return tuple(asset for asset in scene.assets if Ability.CHARGE in scene[asset].can)

    @property
    def _is_stalled(self) -> bool:
        """Whether it is too long since the robot tried to dock, or its level last rose there."""
        if self._last_progress is None:
            return False
        return clock.now().timestamp() - self._last_progress > STALLED.total_seconds()

    @property
    def _is_charging(self) -> bool:
        return self._docked and not self._is_stalled

    @property
    def _may_dock(self) -> bool:
        """Whether the robot may set out for a dock. After a failure, it waits before it retries."""
        has_just_failed = self._last_progress is not None and not self._is_stalled
        return bool(self._docks) and not (self._docked or has_just_failed)

    def _undock(self) -> None:
        self._docked, self._last_progress = False, None

    def _go_to_dock(self) -> None:
        """Queue the task of putting down any load, and then driving to a dock."""
        goal: Goal = Fact(Predicate.NEAR, (exactly(*self._docks),))
        if held := self._site.known.holding:
            holding = Fact(Predicate.HOLDING, (exactly(held),))
            goal = Then((Not(holding), goal))
        self._queue.add_own("Go and charge.", Request(goal))

    def _level_to_reach(self) -> float:
        """An idle robot charges fully. If a task is waiting, it takes only what that needs."""
        if self._queue.next is None:
            return FULL
        return self._needed_level if self._waiting_task else LOW

    def _plug_in(self, turn: Turn) -> Stop:
        """Call the robot's `charge`, and again while that raises the level and more is wanted.

        A robot whose `charge` returns at once is left to charge while it stands at the dock.
        """
        scene, robot = self._site.known, self._robot
        assert robot is not None
        robot.claim()
        turn.control.attach(robot.interrupt)
        try:
            while True:
                turn.control.check()
                before = self._read() or 0.0
                result = robot.charge(scene[scene.agent_at])
                turn.control.check()
                level = self._read() or 0.0
                if level <= before or level >= self._level_to_reach():
                    break
        except (CancelledError, StoppedError):
            return CANCELLED
        except RobotError as error:
            self._site.safety.raise_alarm(str(error))
            return Stop(Outcome.ERROR, str(error))
        finally:
            turn.control.attach(None)
            robot.release()
        if result.outcome == "stopped":
            return Stop(Outcome.CANCELLED, "I was stopped from outside.")
        if level <= before and result.outcome not in ("success", "unable"):
            return Stop(Outcome.GAVE_UP, f"I could not plug in. {result.message}".strip())
        return Stop(Outcome.DONE, f"I am at {the(scene.agent_at, scene)}, at {level:.0%}.")
