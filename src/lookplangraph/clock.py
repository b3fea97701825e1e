"""The time of day, for memory, rules and schedules. A test or a simulation can set it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache

from dateutil import tz


@dataclass
class SetClock:
    """A clock that stands still until it is moved."""

    time: datetime

    def advance(self, span: timedelta) -> None:
        """Let real time pass, so that an hour is an hour across a change of the clocks."""
        self.time = (self.time.astimezone(UTC) + span).astimezone(self.time.tzinfo)


_set_clock: SetClock | None = None


def zone() -> tzinfo:
    """Return the site's time zone: this computer's, unless the variable `TZ` names another."""
    if _set_clock and _set_clock.time.tzinfo:
        return _set_clock.time.tzinfo
    return _zone_named(os.environ.get("TZ"))


@cache
def _zone_named(name: str | None) -> tzinfo:
    """Look a zone up, once. That is slow, and a rule with hours asks the time for each action."""
    return tz.gettz(name) or tz.tzlocal()


def now() -> datetime:
    """Return the present moment, in the site's time zone."""
    return _set_clock.time if _set_clock else datetime.now(zone())


@contextmanager
def set_to(time: datetime) -> Iterator[SetClock]:
    """Set the clock of the whole program while the block lasts, to a time that has a zone."""
    global _set_clock
    earlier, _set_clock = _set_clock, SetClock(time)
    try:
        yield _set_clock
    finally:
        _set_clock = earlier
