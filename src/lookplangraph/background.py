"""Runs a function in another thread, so that its caller can stop waiting for it."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from typing import Any, Self, TypeVar

T = TypeVar("T")


class BackgroundCall(Future[T]):
    """A call to a function, and the future of its result. If cancelled in time, it never begins.

    It is used in place of a thread pool, which would keep the program alive for a call that hangs.
    """

    def __init__(self, function: Callable[..., T], *args: Any) -> None:
        super().__init__()
        self._work = partial(function, *args)

    def start(self, thread_name: str | None = None) -> Self:
        """Make the call in a new daemon thread, and return at once."""
        threading.Thread(target=self.run, name=thread_name, daemon=True).start()
        return self

    def run(self) -> None:
        """Make the call in this thread, and keep whatever it returns or raises."""
        if self.set_running_or_notify_cancel():
            try:
                self.set_result(self._work())
            except BaseException as error:
                self.set_exception(error)

    def ended(self, within: float = 0.0) -> bool:
        """Whether the call is over, after waiting for up to `within` seconds."""
        return bool(wait([self], min(within, threading.TIMEOUT_MAX)).done)

    @property
    def error(self) -> BaseException | None:
        """What the function has raised so far. Unlike `exception`, this never waits or raises."""
        return self.exception() if self.done() and not self.cancelled() else None
