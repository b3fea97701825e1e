"""A run in progress, which any thread may watch, answer and stop."""

import atexit
import math
from collections.abc import Iterator

from lookplangraph.agent.control import Control, EventLog
from lookplangraph.agent.task_runner import Interrupted, TaskRunner
from lookplangraph.background import BackgroundCall
from lookplangraph.episode import Episode
from lookplangraph.events import Event, Listener, Questioned


class Run:
    """A task that is running in a thread of its own, as `Agent.start` returns it.

    If the program ends first, the task is cancelled.
    """

    def __init__(self, control: Control, on_event: Listener | None) -> None:
        self._control = control
        self._on_event = on_event
        self._log = EventLog()

    def events(self) -> Iterator[Event]:
        """Every event from the first, as it happens. The run never waits for a reader."""
        return self._log.follow()

    def answer(self, question_id: str, reply: str | bool | None) -> None:
        """Give one of the options, or None for no preference. A confirmation takes a bool too.

        Raises `InputError` if the question is not open, or if the reply fits no option.
        """
        self._control.answer(question_id, reply)

    def cancel(self) -> None:
        """Stop the robot, and start no further skill. It returns at once, and may be repeated."""
        self._control.cancel()

    def result(self, timeout: float | None = None) -> Episode:
        """Wait for the episode. It raises what `Agent.run` would, or else `TimeoutError`.

        Ctrl-C while it waits cancels the run.
        """
        try:
            if not self._log.wait(timeout):
                raise TimeoutError(f"The run is still going after {timeout:g} s.")
        except KeyboardInterrupt:
            self.cancel()
            raise Interrupted(self._outcome.result()) from None
        return self._outcome.result()

    @property
    def question(self) -> Questioned | None:
        """The question or confirmation that the run is waiting on."""
        return self._control.question

    def _launch(self, runner: TaskRunner) -> None:
        self._outcome = BackgroundCall(runner.run)
        atexit.register(self._cancel_and_wait)
        self._outcome.add_done_callback(lambda _: atexit.unregister(self._cancel_and_wait))
        self._outcome.start("lookplangraph run")

    def _cancel_and_wait(self) -> None:
        self.cancel()
        self._outcome.ended(math.inf)

    def _publish(self, event: Event) -> None:
        """Call the user's callback before any reader of `events` can hear of an event.

        Whatever the callback saves is then on disk by the time that a reader acts on it.
        """
        try:
            if self._on_event:
                self._on_event(event)
        finally:
            self._log.append(event)
