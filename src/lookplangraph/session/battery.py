"""Charging between tasks, and starting none that the battery is unlikely to finish."""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from lookplangraph import clock
from lookplangraph.agent.control import CancelledError
from lookplangraph.environments.base import StoppedError
from lookplangraph.events import Noted
from lookplangraph.language.readings import Request
from lookplangraph.planners.base import Outcome, Stop
from lookplangraph.robots import RobotError, RobotWorld
from lookplangraph.robots.base import CHARGE
from lookplangraph.scene.goals import Fact, Goal, Not, Predicate, Selector, Term, Then
from lookplangraph.scene.node import Ability
from lookplangraph.scene.wording import the
from lookplangraph.session.queue import CANCELLED, Queue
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
STALLED = timedelta(minutes=10)
"""A battery that has not gained in this long is not charging."""
GAUGE_SECONDS = 1.0
"""How often an idle robot's battery is read."""
_UNPLUGGED = 0.1
"""A robot that has lost this much at its dock must plug in again."""
_SMOOTHING = 0.3
_NOT_CHARGING = "The battery is low and is not charging. Please plug the robot in."


class BatteryManager:
    """Minds the battery of a robot that tells its level. Only the worker's thread may call it."""

    def __init__(self, site: Site, queue: Queue, robot: RobotWorld | None) -> None:
        self.level: float | None = None
        """As last read."""
        self._site, self._queue, self._robot = site, queue, robot
        self._docked = False
        self._gained: float | None = None
        """When the level last rose at the dock, or when the robot last tried to dock."""
        self._highest = 0.0
        self._read_at = 0.0
        self._waiting: tuple[Turn, float] | None = None
        """The task that waits for the battery, with the level that it needs."""

    def suffices_for(self, turn: Turn, length: Callable[[Turn], int]) -> bool:
        """If not, the robot goes to charge, or else the turn is refused.

        `length` gives the number of actions that a task is expected to take.
        """
        level = None if turn.record.own else self._read()
        if level is None or level >= FULL:
            return True
        is_new = self._waiting is None or self._waiting[0] is not turn
        if self._waiting is None or is_new:
            use = self._site.settings.drain * MARGIN * max(length(turn), FEWEST_ACTIONS)
            self._waiting = turn, min(FULL, RESERVE + use)
        needed = self._waiting[1]
        if level >= needed:
            self._waiting = None
            return True
        lack = f"The battery is at {level:.0%}, and this task needs about {needed:.0%}."
        if not (self._queue.standing and (self._may_dock or self._is_charging)):
            self._site.safety.raise_alarm(_NOT_CHARGING)
            self._queue.cancel(turn, Stop(Outcome.IMPOSSIBLE, f"{lack} It is not charging."))
            return False
        if is_new:
            self._queue.tell(turn, Noted(f"{lack} I will charge first."))
        if self._may_dock:
            self._go_to_dock()
        return False

    def mind_while_idle(self) -> None:
        """Dock if the battery is low, unless someone has stopped the robot."""
        has_a_gauge = self.level is not None or self._docks
        is_time = time.monotonic() - self._read_at >= GAUGE_SECONDS
        level = self._read() if self._queue.standing and is_time and has_a_gauge else None
        if level is None or level >= LOW:
            return
        if self._may_dock and not self._queue.paused:
            self._go_to_dock()
        elif level < RESERVE and not self._is_charging:
            self._site.safety.raise_alarm(_NOT_CHARGING)

    def is_nearly_flat(self) -> bool:
        """Whether a task should be left for the dock. A robot with no gauge is not asked."""
        can_dock = self._queue.standing and self.level is not None and self._docks
        level = self._read() if can_dock else None
        return level is not None and level < RESERVE

    def note_task(self, before: float | None, actions: int) -> None:
        """Learn from what a task has used. A rise is believed at once, and a fall slowly."""
        if not actions:
            return
        self._undock()
        with suppress(RobotError):
            after = None if before is None else self._read()
            if before is not None and after is not None and after <= before:
                used, usual = (before - after) / actions, self._site.settings.drain
                self._site.change_settings(drain=max(used, usual + _SMOOTHING * (used - usual)))

    def note_docking(self) -> None:
        """The robot sets out for its dock. Until it has plugged in, that counts as a failure."""
        self._gained = clock.now().timestamp()

    def after_the_drive(self, turn: Turn, drive: Stop) -> Stop:
        """Plug in if the robot has reached its dock, and say how the docking has ended."""
        stop = self._plug_in(turn) if drive.outcome is Outcome.DONE else drive
        self._docked, self._highest = stop.outcome is Outcome.DONE, self.level or 0.0
        self._gained = None if turn.control.cancelled else clock.now().timestamp()
        return stop

    def _read(self) -> float | None:
        self._read_at = time.monotonic()
        level = self.level = self._robot.status().battery if self._robot else None
        if self._docked and level is not None:
            if level > self._highest:
                self._highest, self._gained = level, clock.now().timestamp()
            elif level < self._highest - _UNPLUGGED:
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
        return self._gained is not None and clock.now().timestamp() - self._gained > STALLED.seconds

    @property
    def _is_charging(self) -> bool:
        return self._docked and not self._is_stalled

    @property
    def _may_dock(self) -> bool:
        """After a failure, it does not try again at once."""
        has_just_failed = self._gained is not None and not self._is_stalled
        return bool(self._docks) and not (self._docked or has_just_failed)

    def _undock(self) -> None:
        self._docked, self._gained = False, None

    def _go_to_dock(self) -> None:
        """The load is put down first."""
        goal: Goal = Fact(Predicate.NEAR, (Term(Selector(self._docks, exact=True)),))
        if held := self._site.known.holding:
            holding = Fact(Predicate.HOLDING, (Term(Selector((held,), exact=True)),))
            goal = Then((Not(holding), goal))
        self._queue.add_own("Go and charge.", Request(goal))

    def _plug_in(self, turn: Turn) -> Stop:
        """`charge` is called again for as long as that raises the level and no task can start."""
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
                needed = self._waiting[1] if self._waiting else LOW
                if level <= before or level >= (needed if self._queue.next else FULL):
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
            return Stop(Outcome.CANCELLED, "The robot was stopped from outside.")
        if level <= before and result.outcome not in ("success", "unable"):
            return Stop(Outcome.GAVE_UP, f"I could not plug in. {result.message}".strip())
        return Stop(Outcome.DONE, f"I am at {the(scene.agent_at, scene)}, at {level:.0%}.")
