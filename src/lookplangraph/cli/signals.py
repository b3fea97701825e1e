"""Makes a command end in good order on Ctrl-C, SIGTERM or SIGHUP."""

import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self

from lookplangraph.agent.control import WAKE_SECONDS

POLL_SECONDS = WAKE_SECONDS / 5
_NAMES = ("SIGINT", "SIGTERM", "SIGHUP")
_ENDING_SIGNALS = [number for number in signal.Signals if number.name in _NAMES]
"""Windows has no SIGHUP."""


class Signals:
    """Catches those signals while its `with` block lasts, and only sets the flag `received`.

    An exception from a handler could be swallowed by whatever the main thread was doing. A signal
    that the system hands to another thread wakes no sleeper, so `wait` sleeps only briefly.
    """

    def __init__(self) -> None:
        self.received = False
        self._earlier_handlers: dict[int, Any] = {}

    def __enter__(self) -> Self:
        for number in _ENDING_SIGNALS:
            if signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler):
                self._earlier_handlers[number] = signal.signal(number, self._receive)
        return self

    def __exit__(self, *exception: object) -> None:
        for number, handler in self._earlier_handlers.items():
            signal.signal(number, handler)

    def wait(self, until: Callable[[], object] = lambda: False) -> None:
        """Return once a signal has come, or a condition holds."""
        while not (self.received or until()):
            time.sleep(POLL_SECONDS)

    def _receive(self, *details: object) -> None:
        self.received = True


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    """Make each of those signals raise `KeyboardInterrupt`, as Ctrl-C does.

    This is for a main thread that is itself inside the robot's skills, and so cannot watch a flag.
    """
    numbers = [number for number in _ENDING_SIGNALS if signal.getsignal(number) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
