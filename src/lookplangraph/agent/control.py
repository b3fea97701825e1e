"""How other threads reach into a run: they cancel it, and they answer its questions."""

import math
import secrets
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, TypeVar

from lookplangraph.episode import Episode
from lookplangraph.errors import InputError
from lookplangraph.events import Ended, Event, Listener, Questioned, Replied
from lookplangraph.planners.base import Suggestions
from lookplangraph.scene.actions import Action
from lookplangraph.scene.names import slug

T = TypeVar("T")
Ask = Callable[[str, Sequence[str]], str | None]

WAKE_SECONDS = 0.05
"""No wait of the main thread is longer. Python runs a signal's handler only in that thread, and a
signal that the system hands to another thread does not wake it."""
YES, YES_TO_ALL, NO = "yes", "yes to all", "no"
"""The replies to a confirmation."""


class CancelledError(BaseException):
    """Unwinds a cancelled run. As with Ctrl-C, a planner's `except Exception` lets it pass."""


class EventLog:
    """The events of one task, which any number of threads may follow while it runs."""

    def __init__(self) -> None:
        self.episode: Episode | None = None
        """The record of the task, once its last event has come."""
        self._events: list[Event] = []
        self._changed = threading.Condition()

    def append(self, event: Event) -> None:
        """Add an event, and wake the threads that wait for one. It never waits for them."""
        with self._changed:
            self._events.append(event)
            if isinstance(event, Ended):
                self.episode = event.episode
            self._changed.notify_all()

    def follow(self) -> Iterator[Event]:
        """Yield every event from the first to `Ended`, and wait for those that have not come."""
        position = 0
        while True:
            with self._changed:
                while position == len(self._events):
                    self._changed.wait(WAKE_SECONDS)
                event = self._events[position]
            yield event
            if isinstance(event, Ended):
                return
            position += 1

    def wait(self, timeout: float | None = None) -> bool:
        """Wait for the task to end, for at most `timeout` seconds. Return whether it has ended."""
        deadline = math.inf if timeout is None else time.monotonic() + timeout
        with self._changed:
            while self.episode is None and time.monotonic() < deadline:
                self._changed.wait(WAKE_SECONDS)
        return self.episode is not None


class Control:
    """One run's switch: other threads cancel the run and answer its questions through it."""

    def __init__(self, *, cancellable: bool, interactive: bool = False) -> None:
        self.interactive = interactive
        """Whether some thread will answer questions."""
        self._cancellable = cancellable
        self._cancelled: Future[None] = Future()
        self._open: dict[str, tuple[Questioned, Future[str | None]]] = {}
        self._lock = threading.RLock()
        self._stop_robot: Callable[[], None] | None = None

    def attach(self, stop_robot: Callable[[], None] | None) -> None:
        """Say what a cancel must call. It is taken away before another run may have the robot."""
        with self._lock:
            self._stop_robot = stop_robot

    def cancel(self) -> None:
        with self._lock:
            if self._cancelled.done():
                return
            if self._stop_robot:
                self._stop_robot()
            self._open.clear()
            self._cancelled.set_result(None)

    @property
    def cancelled(self) -> bool:
        """Whether a cancel has come."""
        return self._cancelled.done()

    def pause(self, seconds: float) -> None:
        """Let some time pass, unless a cancel comes."""
        if seconds:
            wait([self._cancelled], seconds)

    def check(self) -> None:
        if self._cancelled.done():
            raise CancelledError

    def unless_cancelled(self, function: Callable[..., T], *args: Any) -> T:
        """Make a slow call that moves nothing. A cancel does not wait for it, but abandons it."""
        if not self._cancellable:
            return function(*args)
        self.check()
        outcome: Future[T] = Future()

        def call() -> None:
            try:
                outcome.set_result(function(*args))
            except BaseException as error:
                outcome.set_exception(error)

        threading.Thread(target=call, name="lookplangraph thought", daemon=True).start()
        return self._await(outcome)

    def ask(
        self,
        notify: Listener,
        text: str,
        options: Sequence[str],
        *,
        user: Ask | None = None,
        confirmation: bool = False,
        action: Action | None = None,
    ) -> str | None:
        """Put a question to a `user`, or else wait for another thread to `answer` it."""
        free = takes_any_words(options)
        question = Questioned(
            secrets.token_hex(4), text, tuple(options), confirmation, free, action
        )
        awaited: Future[str | None] = Future()
        with self._lock:
            self.check()
            if user is None:
                self._open[question.id] = question, awaited
        notify(question)
        reply = user(text, options) if user else self._await(awaited)
        notify(Replied(question.id, reply))
        return reply

    def answer(self, question_id: str, reply: str | bool | None) -> None:
        with self._lock:
            if question_id not in self._open:
                raise InputError("That question is not open: it was answered, or the run is over.")
            question, awaited = self._open[question_id]
            awaited.set_result(_meant(reply, question))
            del self._open[question_id]

    @property
    def question(self) -> Questioned | None:
        """The one that waits for an answer."""
        with self._lock:
            return next((question for question, _ in self._open.values()), None)

    def _await(self, outcome: Future[T]) -> T:
        either: list[Future[Any]] = [outcome, self._cancelled]
        wait(either, return_when=FIRST_COMPLETED)
        self.check()
        return outcome.result()


def _meant(reply: str | bool | None, question: Questioned) -> str | None:
    if isinstance(reply, bool):
        reply = YES if reply else NO
    if reply is None:
        return NO if question.confirmation else None
    if not isinstance(reply, str):
        raise InputError(f"A reply is text, not {type(reply).__name__}.")
    option = option_meant(reply, question.options)
    if option is None and question.free:
        return reply.strip() or None
    if option is None:
        raise InputError(f"That is not one of the options: {'; '.join(question.options)}.")
    return option


def takes_any_words(options: Sequence[str]) -> bool:
    return not options or isinstance(options, Suggestions)


def option_meant(reply: str, options: Sequence[str]) -> str | None:
    """The option that a reply repeats, or else the only one that has all of the reply's words."""
    if reply in options:
        return reply
    said = set(slug(reply).split("_")) - {"the", "one", "please", ""}
    worded = {option: set(slug(option).split("_")) for option in options}
    same = [option for option, words in worded.items() if said == words]
    fitting = same or [option for option, words in worded.items() if said <= words]
    return fitting[0] if said and len(fitting) == 1 else None
