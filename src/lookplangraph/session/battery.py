"""When the robot must charge, and whether it has enough left for a task."""

from datetime import datetime, timedelta

from lookplangraph import clock
from lookplangraph.robots import RobotError, RobotWorld
from lookplangraph.robots.base import CHARGE
from lookplangraph.scene.goals import Fact, Goal, Not, Predicate, Selector, Term, Then
from lookplangraph.scene.node import Ability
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
_UNPLUGGED = 0.1
"""A robot that has lost this much at its dock must plug in again."""
_SMOOTHING = 0.3


class Battery:
    """The gauge of a robot that has one. Only the worker's thread uses it."""

    def __init__(self, site: Site, world: RobotWorld | None) -> None:
        self.level: float | None = None
        """As last read."""
        self.docked = False
        self._site, self._world = site, world
        self._gained: datetime | None = None
        """When the level last rose at the dock, or when the robot last tried to dock."""
        self._highest = 0.0

    def read(self) -> float | None:
        """Ask the robot. It raises `RobotError` if the robot does not answer."""
        self.level = self._world.status().battery if self._world else None
        if self.docked and self.level is not None and self.level > self._highest:
            self._highest, self._gained = self.level, clock.now()
        if self.docked and self.level is not None and self.level < self._highest - _UNPLUGGED:
            self.undock()
        return self.level

    @property
    def docks(self) -> list[str]:
        """The assets that can charge it. A site's own skill `charge` is about other things."""
        scene = self._site.known
        if self._world is None or CHARGE in scene.domain.skills:
            return []
        return [asset for asset in scene.assets if Ability.CHARGE in scene[asset].can]

    @property
    def is_stalled(self) -> bool:
        """Whether docking has been tried, and has done no good for a long time."""
        if self._gained is None:
            return False
        return clock.now().timestamp() - self._gained.timestamp() > STALLED.seconds

    @property
    def may_dock(self) -> bool:
        """After a failure, it does not try again at once."""
        return bool(self.docks) and not self.docked and (self._gained is None or self.is_stalled)

    def is_nearly_flat(self) -> bool:
        """Whether a task should be left for the dock. A robot with no gauge is not asked."""
        level = self.read() if self.level is not None and self.docks else None
        return level is not None and level < RESERVE

    def needed_for(self, actions: int) -> float:
        """The level at which a plan of some length is likely to be finished."""
        drain = self._site.settings.drain * MARGIN
        return min(FULL, RESERVE + drain * max(actions, FEWEST_ACTIONS))

    def docking_goal(self) -> Goal:
        """The load is put down first."""
        at_a_dock = Fact(Predicate.NEAR, (Term(Selector(tuple(self.docks), exact=True)),))
        if (held := self._site.known.holding) is None:
            return at_a_dock
        put_down = Not(Fact(Predicate.HOLDING, (Term(Selector((held,), exact=True)),)))
        return Then((put_down, at_a_dock))

    def note_docking(self, *, docked: bool) -> None:
        """The robot has tried to dock."""
        self.docked, self._gained, self._highest = docked, clock.now(), self.level or 0.0

    def undock(self) -> None:
        """The robot is not plugged in, and may try to dock at any time."""
        self.docked, self._gained = False, None

    def note_task(self, before: float | None, actions: int) -> None:
        """The robot has left its dock for a task. What that used is learned from."""
        if actions:
            self.undock()
        if before is None or not actions:
            return
        try:
            after = self.read()
        except RobotError:
            return
        if after is not None and after <= before:
            used, usual = (before - after) / actions, self._site.settings.drain
            self._site.change_settings(drain=max(used, usual + _SMOOTHING * (used - usual)))
