"""One thing that was said to a session, which any thread may watch and wait for."""

import re
import threading
from collections.abc import Iterator, Sequence
from datetime import datetime

from lookplangraph import clock
from lookplangraph.agent.control import Control, EventLog
from lookplangraph.episode import ActionRecord, Episode
from lookplangraph.events import Acted, Ended, Event, Json, ModelReplied, Questioned
from lookplangraph.language.readings import Reading
from lookplangraph.models.usage import Usage
from lookplangraph.planners.base import Stop
from lookplangraph.site.history import TurnRecord, TurnStage
from lookplangraph.tracing.recorder import Recorder

_GOAL_LABEL = re.compile(r"^\W*goal\s*:", re.IGNORECASE | re.MULTILINE)


class Turn:
    """What `Session.say` returns: one request, question or remark, and what comes of it.

    Any thread may follow its events, and wait for its result.
    """

    def __init__(self, record: TurnRecord, interactive: bool, log: Sequence[Json] = ()) -> None:
        """`interactive` says whether someone can answer questions. `log` is its stored events."""
        self.record = record
        self.control = Control(cancellable=True, interactive=interactive)
        self.log = list(log)
        """Every event so far as JSON, those from before a restart included."""
        self.stored_events = len(self.log)
        """How many of those are in the store."""
        self.reading: Reading | None = None
        """What it was read to mean. There is none if the agent's planner takes the bare words."""
        self.usage = Usage()
        """What it cost to read, and to carry out before it was last set aside."""
        self.model_calls: list[ModelReplied] = []
        """The calls to a language model that were made to read it."""
        self.recorder: Recorder | None = None
        """Makes the replay of its latest stretch on the robot."""
        self.next_may_be_read = threading.Event()
        """Set once this turn has been read or is waiting, so that it holds up no later one."""
        self.asking_since: datetime | None = None
        self.is_being_set_aside = False
        """Whether its task is being cancelled only so that it can be taken up again later."""
        self.error: BaseException | None = None
        """What ended it, if an exception did."""
        self._events = EventLog()
        if log and log[-1]["type"] == Ended.type:  # It is from the history, and has long ended.
            self.publish(Ended(Episode.model_validate(log[-1]["episode"])))

    @property
    def id(self) -> str:
        """The id by which the session, the history and the console's routes know it."""
        return self.record.id

    @property
    def text(self) -> str:
        """What was said."""
        return self.record.text

    @property
    def question(self) -> Questioned | None:
        """The question or confirmation that it is waiting on, if there is one."""
        return self.control.question

    @property
    def episode(self) -> Episode | None:
        """The record of how it went, once it has ended."""
        return self._events.episode

    @property
    def state(self) -> str:
        """`reading`, `asking`, `waiting`, `running`, `held`, `interrupted` or `ended`."""
        record, stage = self.record, self.record.stage
        if self.episode is not None:
            return "ended"
        if stage is TurnStage.ENDED:  # Its end is being stored, and has not been announced yet.
            return "running" if record.started else "reading"
        if self.question:
            return "asking"
        if stage is TurnStage.WAITING and record.held:
            return "interrupted" if record.started else "held"
        return stage.value

    @property
    def is_held(self) -> bool:
        """Whether it is ready to run, but waits for someone to say "carry on"."""
        return self.state in ("held", "interrupted")

    @property
    def actions(self) -> list[ActionRecord]:
        """All that the robot has done for it so far."""
        return [ActionRecord(**event) for event in self.log.copy() if event["type"] == Acted.type]

    def events(self) -> Iterator[Event]:
        """Yield every event from the first, as it happens. The robot never waits for a reader."""
        return self._events.follow()

    def wait(self, timeout: float | None = None) -> bool:
        """Wait for the turn to end, for at most `timeout` seconds. Return whether it has ended."""
        return self._events.wait(timeout)

    def result(self, timeout: float | None = None) -> Episode:
        """Wait for the episode. It raises what `Agent.run` would, or else `TimeoutError`.

        A turn that asks a question does not end until that is answered or has timed out.
        """
        self.wait(timeout)
        if self.episode is None:
            raise TimeoutError(f"The request is still {self.state} after {timeout:g} s.")
        if self.error:
            raise self.error
        return self.episode

    def publish(self, event: Event) -> None:
        """Pass an event to the threads that follow this turn."""
        self._events.append(event)

    def episode_ending_in(self, stop: Stop) -> Episode:
        """The episode of this turn if it ends off the robot, as a question or a refusal does."""
        seconds = clock.now().timestamp() - self.record.asked.timestamp()
        return Episode(
            id=self.id,
            instruction=split_goal(self.text)[0],
            outcome=stop.outcome,
            message=stop.message,
            success=None,
            goal=None,
            answer=stop.answer,
            question=stop.question,
            actions=self.actions,
            usage=Usage(),
            seconds=round(max(0, seconds), 4),
        )


def split_goal(text: str) -> tuple[str, str | None]:
    """Split what was said into an instruction and the formal goal that follows `goal:`, if any."""
    label = _GOAL_LABEL.search(text)
    if label is None:
        return text, None
    return text[: label.start()].strip(), text[label.end() :]
