"""Ending on Ctrl-C, SIGTERM or SIGHUP, with no way for the signal to be lost."""

import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self

from lookplangraph.agent.control import WAKE_SECONDS

_NAMES = ("SIGINT", "SIGTERM", "SIGHUP")


class Signals:
    """While its block lasts, being told to end sets `received`, and the program ends in order.

    A handler that raised could be swallowed by whatever the main thread was doing. And a signal
    that the system hands to another thread wakes no sleeper, so `wait` sleeps only briefly.
    """

    def __init__(self) -> None:
        self.received = False
        self._earlier: dict[int, Any] = {}

    def __enter__(self) -> Self:
        for number in (getattr(signal, name) for name in _NAMES if hasattr(signal, name)):
            if signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler):
                self._earlier[number] = signal.signal(number, self._receive)
        return self

    def __exit__(self, *exception: object) -> None:
        for number, handler in self._earlier.items():
            signal.signal(number, handler)

    def wait(self, until: Callable[[], object] = lambda: False) -> None:
        """Return once a signal has come, or a condition holds."""
        while not (self.received or until()):
            time.sleep(WAKE_SECONDS / 5)

    def _receive(self, *details: object) -> None:
        self.received = True


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    """For a main thread that drives the robot itself: being told to end is as Ctrl-C."""
    numbers = [getattr(signal, name) for name in _NAMES if hasattr(signal, name)]
    numbers = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
