"""One thing that was said, which any thread may watch and wait for."""

import re
import threading
import time
from collections.abc import Iterator, Sequence
from datetime import datetime

from lookplangraph.agent.control import WAKE_SECONDS, Control
from lookplangraph.episode import Episode
from lookplangraph.events import Ended, Event, Json, ModelReplied, Questioned
from lookplangraph.language.readings import Reading, Request
from lookplangraph.models.usage import Usage
from lookplangraph.site.entries import StoredGoal
from lookplangraph.site.history import TurnRecord, TurnStage
from lookplangraph.tracing.recorder import Recorder


class Turn:
    """What `Session.say` returns: a request, a question or a remark, and what comes of it."""

    def __init__(self, record: TurnRecord, interactive: bool, log: Sequence[Json] = ()) -> None:
        self.record = record
        self.control = Control(cancellable=True, interactive=interactive)
        self.log = list(log)
        """Every event so far as JSON, those from before a restart included."""
        self.stored = len(self.log)
        """How many of those are in the store."""
        self.reading: Reading | None = None
        """What it calls for. There is none if the planner reads for itself."""
        self.usage = Usage()
        """What it took to read, and to carry out before it was last set aside."""
        self.calls: list[ModelReplied] = []
        """Those to the language model that read it."""
        self.recorder: Recorder | None = None
        """It makes the replay of the latest stretch on the robot."""
        self.makes_way = threading.Event()
        """Set once the next thing that was said may be read: this one is read, or is asking."""
        self.asking_since: datetime | None = None
        self.sets_aside = False
        """Whether its run is being cancelled only so that it can be taken up again later."""
        self.episode: Episode | None = None
        """The record of it, once it has ended."""
        self.error: BaseException | None = None
        self._events: list[Event] = []
        self._news = threading.Condition()

    @property
    def id(self) -> str:
        """What the history, the queue and the routes call it."""
        return self.record.id

    @property
    def text(self) -> str:
        """What was said."""
        return self.record.text

    @property
    def question(self) -> Questioned | None:
        """The question or confirmation that it is waiting on."""
        return self.control.question

    @property
    def state(self) -> str:
        """`reading`, `asking`, `waiting`, `running`, `held`, `interrupted` or `ended`."""
        record = self.record
        if record.stage is not TurnStage.ENDED and self.question:
            return "asking"
        if record.stage is TurnStage.WAITING and record.held:
            return "interrupted" if record.started else "held"
        return record.stage.value

    def events(self) -> Iterator[Event]:
        """Every event from the first, as it happens. Nothing ever waits for a reader."""
        count = 0
        while True:
            with self._news:
                while count == len(self._events):
                    self._news.wait(WAKE_SECONDS)
                event = self._events[count]
            yield event
            if isinstance(event, Ended):
                return
            count += 1

    def wait(self, timeout: float | None = None) -> bool:
        """Wait for the end, and tell whether it has come."""
        began = time.monotonic()
        with self._news:
            while self.episode is None and (timeout is None or time.monotonic() - began < timeout):
                self._news.wait(WAKE_SECONDS)
        return self.episode is not None

    def result(self, timeout: float | None = None) -> Episode:
        """Wait for the episode. It raises what `Agent.run` would, or else `TimeoutError`."""
        self.wait(timeout)
        if self.episode is None:
            raise TimeoutError(f"The request is still {self.state} after {timeout:g} s.")
        if self.error:
            raise self.error
        return self.episode

    def publish(self, event: Event) -> None:
        """Let those who are watching hear an event."""
        with self._news:
            self._events.append(event)
            if isinstance(event, Ended):
                self.episode = event.episode
            self._news.notify_all()


def stored_goal(reading: Reading | None) -> StoredGoal | None:
    """A request's goal, if that says all of it. Any other is read again after a restart."""
    if isinstance(reading, Request) and not reading.bans:
        return StoredGoal.of(reading.goal)
    return None


def split_goal(line: str) -> tuple[str, str | None]:
    """The instruction and the goal. What follows `goal:` at the start of a line is the goal."""
    label = re.search(r"(?im)^\W*goal\s*:", line)
    return (line[: label.start()].strip(), line[label.end() :]) if label else (line, None)
