"""Makes a command end in good order on Ctrl-C, SIGTERM or SIGHUP."""

import signal
import time
from collections.abc import Callable
from typing import Any, Self

from lookplangraph.agent.control import WAKE_SECONDS

POLL_SECONDS = WAKE_SECONDS / 5
_NAMES = ("SIGINT", "SIGTERM", "SIGHUP")
_ENDING_SIGNALS = [number for number in signal.Signals if number.name in _NAMES]
"""Windows has no SIGHUP."""


class Signals:
    """Catches those signals while its `with` block lasts, and sets the flag `received`.

    A flag is safer than an exception, which whatever the main thread was doing could swallow. But a
    main thread that is itself inside the robot's skills cannot watch one, so with `interrupt` each
    signal also raises `KeyboardInterrupt`.
    """

    def __init__(self, *, interrupt: bool = False) -> None:
        self.received = False
        self._interrupt = interrupt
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
        # A signal that the system hands to another thread wakes no sleeper, so each sleep is brief.
        while not (self.received or until()):
            time.sleep(POLL_SECONDS)

    def _receive(self, *details: object) -> None:
        self.received = True
        if self._interrupt:
            raise KeyboardInterrupt
