"""How other threads follow a task, answer its questions, tell it facts and cancel it."""

import math
import secrets
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, TypeVar

from lookplangraph.background import BackgroundCall
from lookplangraph.episode import Episode
from lookplangraph.errors import InputError
from lookplangraph.events import Ended, Event, Listener, Questioned, Replied
from lookplangraph.language import Ask
from lookplangraph.language.readings import Statement
from lookplangraph.planners.base import Suggestions
from lookplangraph.scene.actions import Action
from lookplangraph.scene.names import slug

T = TypeVar("T")
WAKE_SECONDS = 0.05
"""The longest that a thread waits without waking, so that Ctrl-C is noticed promptly.

Python runs a signal's handler only in the main thread, and a signal that the system hands to
another thread does not wake it.
"""
YES, YES_TO_ALL, NO = "yes", "yes to all", "no"
"""The replies to a confirmation."""
_FILLER_WORDS = {"the", "one", "please", ""}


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
    """The thread-safe handle through which other threads steer one task.

    They call `cancel`, `answer` and `tell`. The task's own thread calls the other methods.
    """

    def __init__(self, *, cancellable: bool, interactive: bool = False) -> None:
        """A task that is not `cancellable` does all of its work in the caller's thread."""
        self.interactive = interactive
        """Whether some thread will answer questions."""
        self._cancellable = cancellable
        self._cancelled: Future[None] = Future()
        self._open_questions: dict[str, tuple[Questioned, Future[str | None]]] = {}
        self._statements: list[Statement] = []
        self._lock = threading.RLock()
        self._stop_robot: Callable[[], None] | None = None

    # For other threads

    def cancel(self) -> None:
        """Stop the robot at once, and make the task end at its next `check`."""
        with self._lock:
            if self.cancelled:
                return
            if self._stop_robot:
                self._stop_robot()
            self._open_questions.clear()
            self._cancelled.set_result(None)

    def answer(self, question_id: str, reply: str | bool | None) -> None:
        """Answer an open question. It raises `InputError` for a reply that fits no option."""
        with self._lock:
            if question_id not in self._open_questions:
                raise InputError("That question is not open: it was answered, or the run is over.")
            question, awaited = self._open_questions[question_id]
            awaited.set_result(_checked_reply(reply, question))
            del self._open_questions[question_id]

    def tell(self, statement: Statement) -> None:
        """Pass on what someone has just stated. Memory takes it in before the next decision."""
        with self._lock:
            self._statements.append(statement)

    @property
    def cancelled(self) -> bool:
        """Whether the task has been cancelled."""
        return self._cancelled.done()

    @property
    def question(self) -> Questioned | None:
        """The question that is waiting for an answer, if there is one."""
        with self._lock:
            for question, _ in self._open_questions.values():
                return question
        return None

    # For the task's own thread

    def attach(self, stop_robot: Callable[[], None] | None) -> None:
        """Set the function with which a cancel stops the robot.

        The task sets it to None before it releases the robot, so that a late cancel cannot stop
        the next task.
        """
        with self._lock:
            self._stop_robot = stop_robot

    def check(self) -> None:
        """Raise `CancelledError` if the task has been cancelled."""
        if self.cancelled:
            raise CancelledError

    def pause(self, seconds: float) -> None:
        """Sleep for some time, or until the task is cancelled."""
        wait([self._cancelled], seconds)

    def take_statements(self) -> list[Statement]:
        """Return the statements that have come since the last call, the oldest first."""
        with self._lock:
            statements, self._statements = self._statements, []
        return statements

    def unless_cancelled(self, function: Callable[..., T], *args: Any) -> T:
        """Make a slow call that moves nothing, such as one to a model, and return its result.

        The call runs in a thread of its own, so that a cancel can abandon it without waiting.
        """
        if not self._cancellable:
            return function(*args)
        self.check()
        return self._await(BackgroundCall(function, *args).start("lookplangraph thought"))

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
        """Put a question to the callback `user`, or else wait for a thread to `answer` it."""
        question = Questioned(
            id=secrets.token_hex(4),
            text=text,
            options=tuple(options),
            confirmation=confirmation,
            free=not options or isinstance(options, Suggestions),
            action=action,
        )
        awaited: Future[str | None] = Future()
        with self._lock:
            self.check()
            if user is None:
                self._open_questions[question.id] = question, awaited
        notify(question)
        reply = user(text, options) if user else self._await(awaited)
        notify(Replied(question.id, reply))
        return reply

    def _await(self, outcome: Future[T]) -> T:
        either: list[Future[Any]] = [outcome, self._cancelled]
        wait(either, return_when=FIRST_COMPLETED)
        self.check()
        return outcome.result()


def _checked_reply(reply: str | bool | None, question: Questioned) -> str | None:
    """Turn a reply into one of a question's options, or into free text where that is allowed."""
    if isinstance(reply, bool):
        reply = YES if reply else NO
    if reply is None:
        return NO if question.confirmation else None
    if not isinstance(reply, str):
        raise InputError(f"A reply is text, not {type(reply).__name__}.")
    option = option_meant(reply, question.options, whole=question.confirmation)
    if option is not None:
        return option
    if question.free:
        return reply.strip() or None
    raise InputError(f"That is not one of the options: {'; '.join(question.options)}.")


def option_meant(reply: str, options: Sequence[str], *, whole: bool = False) -> str | None:
    """Find the option that a reply repeats, or else the only one that has all of its words.

    With `whole`, a part of an option will not do, so that "to" cannot pass for "yes to all".
    """
    if reply in options:
        return reply
    said = set(slug(reply).split("_")) - _FILLER_WORDS
    if not said:
        return None
    words_of = {option: set(slug(option).split("_")) for option in options}
    fitting = [option for option, words in words_of.items() if said == words]
    if not fitting and not whole:
        fitting = [option for option, words in words_of.items() if said <= words]
    return fitting[0] if len(fitting) == 1 else None
