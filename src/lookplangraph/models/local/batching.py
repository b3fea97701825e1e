"""Joins the work of several threads into one call."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

PATIENCE = 0.02
"""Seconds that a batch waits for a seated thread that has not yet submitted."""


class Batcher(Generic[Item, Result]):
    """Whichever thread finds the worker free runs all that is waiting, its own work included."""

    def __init__(self, work: Callable[[Sequence[Item]], list[Result]], seats: int) -> None:
        self._work = work
        self._seats = seats
        self._seated = 0
        self._busy = False
        self._waiting: list[tuple[Sequence[Item], Future[list[Result]]]] = []
        self._changed = threading.Condition()

    @contextmanager
    def seat(self) -> Iterator[None]:
        """Announces a thread that is about to submit, perhaps many times."""
        with self._changed:
            self._changed.wait_for(lambda: self._seated < self._seats)
            self._seated += 1
        try:
            yield
        finally:
            with self._changed:
                self._seated -= 1
                self._changed.notify_all()

    def submit(self, items: Sequence[Item]) -> list[Result]:
        future: Future[list[Result]] = Future()
        with self._changed:
            self._waiting.append((items, future))
            self._changed.notify_all()
            self._changed.wait_for(lambda: future.done() or not self._busy)
            if future.done():
                return future.result()
            self._busy = True
        try:
            self._run_waiting()
        finally:
            with self._changed:
                self._busy = False
                self._changed.notify_all()
        return future.result()

    def _run_waiting(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: len(self._waiting) >= self._seated, PATIENCE)
            batch, self._waiting = self._waiting, []
        try:
            results = iter(self._work([item for items, _ in batch for item in items]))
        except BaseException as error:  # Ctrl-C too: nobody may be left waiting
            for _, future in batch:
                future.set_exception(error)
        else:
            for items, future in batch:
                future.set_result([next(results) for _ in items])
