"""A run in progress, which any thread may watch, answer and stop."""

import atexit
import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait

from lookplangraph.agent.control import WAKE_SECONDS, Control, EventLog
from lookplangraph.agent.task_runner import Interrupted
from lookplangraph.episode import Episode
from lookplangraph.events import Event, Listener, Questioned


class Run:
    """What `Agent.start` returns. If the program ends first, the run is cancelled."""

    def __init__(self, control: Control, on_event: Listener | None) -> None:
        self._control = control
        self._on_event = on_event
        self._log = EventLog()
        self._outcome: Future[Episode] = Future()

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
        ended = self._log.episode is not None
        try:
            limit = math.inf if ended or timeout is None else time.monotonic() + timeout
            while not self._outcome.done() and time.monotonic() < limit:
                wait([self._outcome], WAKE_SECONDS)
        except KeyboardInterrupt:
            self.cancel()
            raise Interrupted(self._outcome.result()) from None
        if not self._outcome.done():
            raise TimeoutError(f"The run is still going after {timeout:g} s.")
        return self._outcome.result()

    @property
    def question(self) -> Questioned | None:
        """The question or confirmation that the run is waiting on."""
        return self._control.question

    def _launch(self, play: Callable[[], Episode]) -> None:
        def work() -> None:
            try:
                self._outcome.set_result(play())
            except BaseException as error:
                self._outcome.set_exception(error)
            atexit.unregister(self._wind_up)

        atexit.register(self._wind_up)
        threading.Thread(target=work, name="lookplangraph run", daemon=True).start()

    def _wind_up(self) -> None:
        self.cancel()
        wait([self._outcome])

    def _hear(self, event: Event) -> None:
        """The callback comes first, so that whatever it saves is saved when a reader hears."""
        try:
            if self._on_event:
                self._on_event(event)
        finally:
            self._log.append(event)
