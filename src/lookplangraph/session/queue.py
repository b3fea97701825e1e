"""The turns that have not ended: their order, their events, and their record in the store."""

import logging
import secrets
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict

from lookplangraph import clock
from lookplangraph.agent.control import Control
from lookplangraph.episode import Episode
from lookplangraph.errors import error_in_words
from lookplangraph.events import Began, Ended, Event, Noted, Questioned, Replied
from lookplangraph.language.readings import Reading
from lookplangraph.models.usage import Usage
from lookplangraph.planners.base import Outcome, Stop
from lookplangraph.session.turn import Turn
from lookplangraph.site import Site
from lookplangraph.site.history import TurnRecord, TurnStage
from lookplangraph.site.store import StoreError
from lookplangraph.tracing.recorder import Recorder

TurnListener = Callable[[Turn, Event], None]
CANCELLED = Stop(Outcome.CANCELLED, "Cancelled.")
PROGRAM_ENDED = Stop(Outcome.CANCELLED, "The program ended first.")
_MOST_QUOTED = 5
_log = logging.getLogger(__name__)


class TurnQueue:
    """Holds each turn from when it is said until it ends, and decides which task runs next.

    A turn is added while it is still being read, becomes `ready` if it needs the robot, and leaves
    by `finish` or `end`. A *held* turn stays in the queue, but does not run until someone says
    "carry on". Any thread may call any method. A change is stored before anyone hears of it.
    """

    def __init__(self, site: Site, *, standing: bool) -> None:
        self.listeners: list[TurnListener] = []
        self.changed = threading.Condition()
        """The lock on the turns' order and stages. It also wakes the worker."""
        self.running: Turn | None = None
        """The turn that has the robot."""
        self.paused = standing and site.settings.paused
        """Whether someone has said stop, so that the robot starts nothing of its own accord."""
        self.closed = False
        self.standing = standing
        """False in a program that ends with its request, and so can keep nothing for later."""
        self._outlasts_program = standing and site.store.path is not None
        self._site = site
        self._turns: dict[str, Turn] = {}

    # What is in the queue.

    @property
    def turns(self) -> list[Turn]:
        """Every turn, in the order in which they will run."""
        return sorted(self._turns.copy().values(), key=self._priority)

    @property
    def active(self) -> list[Turn]:
        """The turns that will go on without anyone saying "carry on"."""
        return [turn for turn in self.turns if turn is self.running or not turn.record.held]

    @property
    def held(self) -> list[Turn]:
        """The turns that wait for someone to say "carry on"."""
        return [turn for turn in self.turns if turn.record.held]

    @property
    def next(self) -> Turn | None:
        """The task that the robot should start as soon as it is free."""
        for turn in self.active:
            if turn.record.stage is TurnStage.WAITING:
                return None if self.paused or self.closed else turn
        return None

    @property
    def questions(self) -> list[tuple[Turn, Questioned]]:
        """Each open question, with the turn that asks it."""
        return [(turn, question) for turn in self.turns if (question := turn.question)]

    @property
    def offer(self) -> str | None:
        """A sentence that offers the held tasks, if there are any."""
        held = self.held
        return f'Say "carry on" for {quoted(held)}.' if held else None

    def get(self, turn_id: str) -> Turn | None:
        """The turn with an id, unless it has ended."""
        return self._turns.get(turn_id)

    def find(self, turn_id: str) -> Turn | None:
        """The turn with an id, from the queue or else from the history."""
        if turn := self.get(turn_id):
            return turn
        record = self._site.history.get(turn_id)
        if record is None:
            return None
        return Turn(record, interactive=False, log=self._site.history.events(turn_id))

    def urgent_task_waiting_for(self, turn: Turn) -> Turn | None:
        """The next task, if it is urgent and the given turn is not."""
        waiting = self.next
        if waiting and waiting.record.urgent and not turn.record.urgent:
            return waiting
        return None

    # A turn's way through the queue.

    def add(self, turn: Turn) -> None:
        """Store a new turn, and put it at the back. If it cannot be stored, it is not added."""
        with self.changed:
            ranks = [other.record.rank for other in self._turns.values()]
            turn.record.rank = max(ranks, default=0) + 1
            self.save(turn)
            self.add_stored(turn)

    def add_stored(self, turn: Turn) -> None:
        """Take in a turn that the store has already."""
        with self.changed:
            self._turns[turn.id] = turn
            self.changed.notify_all()

    def add_own(self, text: str, reading: Reading) -> None:
        """Add a task that no one asked for, such as docking. It goes before all others."""
        record = TurnRecord(id=new_turn_id(), text=text, own=True, stage=TurnStage.WAITING)
        turn = Turn(record, interactive=self.standing)
        turn.reading = reading
        self.add(turn)

    def ready(self, turn: Turn) -> None:
        """Let a turn that has been read wait for the robot. A new request ends a pause."""
        with self.changed:
            if turn.control.cancelled:
                self.finish(turn, CANCELLED)
                return
            turn.record.stage = TurnStage.WAITING
            if self.paused and turn.record.scheduled:
                turn.record.held = True
            self.save(turn)
            if not turn.record.held:
                self._unpause()
            self.changed.notify_all()

    def start(self, turn: Turn) -> bool:
        """Give the robot to a turn. It returns False if that was meanwhile stopped or overtaken."""
        with self.changed:
            if self.next is not turn:
                return False
            self.running, turn.record.stage = turn, TurnStage.RUNNING
            if self.paused or self.closed:  # A stop came just now, and may have missed this turn.
                self.running, turn.record.stage = None, TurnStage.WAITING
                return False
            return True

    def publish(self, turn: Turn, event: Event) -> None:
        """Log one of a turn's events, and tell the listeners. What they raise ends the turn."""
        if turn.record.stage is TurnStage.ENDED:
            return
        self._add_to_replay(turn, event)
        logged = event
        if isinstance(event, Began) and any(each["type"] == Began.type for each in turn.log):
            logged = Noted("This task is taken up again.")
        turn.log.append(logged.to_json())
        if isinstance(event, Questioned):
            turn.asking_since = clock.now()
        elif isinstance(event, Replied):
            turn.asking_since = None
        turn.publish(logged)
        for listener in self.listeners:
            listener(turn, event)

    def save(self, turn: Turn) -> None:
        """Write a turn's record and its new events to the store."""
        with self._site.store.transaction():
            count = len(turn.log)
            self._site.history.write(turn.record, turn.log[turn.stored_events : count])
            turn.stored_events = count

    def finish(self, turn: Turn, stop: Stop) -> None:
        """End a turn that does not have the robot, with a reply."""
        self.end(turn, turn.episode_ending_in(stop))

    def fail(self, turn: Turn, error: BaseException) -> None:
        """End a turn on an error, which its `result` then raises."""
        turn.error = error
        self.finish(turn, Stop(Outcome.ERROR, error_in_words(error)))

    def end(self, turn: Turn, episode: Episode) -> None:
        """End a turn with its episode, or put it back in the queue if it was only set aside."""
        with self.changed:
            if turn.record.stage is TurnStage.ENDED:
                return
            turn.usage = _total(turn.usage, episode.usage)
            with_reading_counted = {
                "usage": turn.usage,
                "cached": turn.usage.cached_calls > 0,
                "reply": turn.model_calls[-1].reply.text if turn.model_calls else episode.reply,
            }
            episode = episode.model_copy(update=with_reading_counted)
            if turn.is_being_set_aside and episode.outcome is Outcome.CANCELLED:
                self._put_back(turn, episode)
            else:
                self._store_ending(turn, episode)
                self._announce_ending(turn, episode)
                self._turns.pop(turn.id, None)
            if turn is self.running:
                self.running = None
            turn.next_may_be_read.set()
            self.changed.notify_all()

    # What people do to the queue.

    def stop(self) -> Turn | None:
        """Cancel the task under way, which it returns, and hold the rest until "carry on"."""
        self.paused = True
        stopped = self.running
        if stopped:  # The robot is halted before any lock or write is waited for.
            stopped.is_being_set_aside = False
            stopped.control.cancel()
        with self.changed:
            self.paused = True  # Another thread may have ended the pause meanwhile.
            stopped = self.running or stopped or next(iter(self.active), None)
            others = [turn for turn in self.turns if turn is not stopped]
            for turn in others:
                turn.record.held = True
            self._save_or_alarm(others)
            for turn in others:
                if turn.record.own:
                    self.cancel(turn)
            self._store_pause()
            if stopped:
                self.cancel(stopped)
            return stopped

    def carry_on(self) -> list[Turn]:
        """End the pause, and release the held turns, which it returns."""
        with self.changed:
            held = self.held
            for turn in held:
                turn.record.held = False
            self._save_or_alarm(held)
            self._unpause()
            self.changed.notify_all()
            return held

    def cancel(self, turn: Turn, stop: Stop = CANCELLED) -> None:
        """Drop one turn. If it has the robot, it ends once the robot is at rest."""
        with self.changed:
            turn.is_being_set_aside = False
            if turn is not self.running:
                self.finish(turn, stop)
            turn.control.cancel()

    def move_up(self, turn: Turn) -> None:
        """Make a turn the next to run, even if it was held."""
        with self.changed:
            waiting = [other.record for other in self.turns if other is not self.running]
            turn.record.rank = min((record.rank for record in waiting), default=0) - 1
            if any(record.urgent for record in waiting):  # Urgency counts before rank.
                turn.record.urgent = True
            turn.record.held = False
            self.save(turn)
            self._unpause()
            self.changed.notify_all()

    def set_aside(self, turn: Turn, why: str, *, held: bool) -> None:
        """Take the robot from a turn, which goes back into the queue once the robot is at rest."""
        with self.changed:
            if turn is self.running and not turn.control.cancelled:
                turn.is_being_set_aside = True
                turn.record.held, turn.record.message = held, why
                turn.control.cancel()

    # Shutting down.

    def close(self) -> None:
        """Start no more tasks, and halt the one under way. The store keeps it if it can."""
        self.closed = True
        if running := self.running:
            is_worth_keeping = not (running.record.own or running.control.cancelled)
            if self._outlasts_program and is_worth_keeping:
                running.is_being_set_aside = True
            running.control.cancel()
        with self.changed:
            self.changed.notify_all()

    def release_waiters(self) -> None:
        """Once the worker has gone, end each turn for whoever waits on it in this program."""
        with self.changed:
            for turn in self.turns:
                if self._outlasts_program:
                    self._leave_for_next_start(turn)
                else:
                    self.cancel(turn, PROGRAM_ENDED)
            self._turns.clear()

    def _leave_for_next_start(self, turn: Turn) -> None:
        """The turn stays unfinished in the store, and only this program's copy of it ends."""
        self._save_or_alarm([turn])
        turn.record = turn.record.model_copy(update={"stage": TurnStage.ENDED})
        turn.control.cancel()
        turn.next_may_be_read.set()
        how_it_stands = turn.record.message if turn.record.started else PROGRAM_ENDED.message
        message = f"{how_it_stands} It is offered again at the next start.".strip()
        episode = turn.episode_ending_in(Stop(Outcome.CANCELLED, message))
        self._announce_ending(turn, episode.model_copy(update={"usage": turn.usage}))

    def _add_to_replay(self, turn: Turn, event: Event) -> None:
        """A replay starts when the robot does, with the calls to a model that read the turn."""
        can_be_looked_up = self.standing or self._site.store.path
        if isinstance(event, Began) and can_be_looked_up and turn is self.running:
            turn.recorder = Recorder()
            for call in turn.model_calls:
                turn.recorder(call)
        if turn.recorder:
            turn.recorder(event)

    def _put_back(self, turn: Turn, episode: Episode) -> None:
        turn.is_being_set_aside = False
        turn.record.stage = TurnStage.WAITING
        if self.closed:
            turn.record.message = episode.message
        else:
            turn.control = Control(cancellable=True, interactive=turn.control.interactive)
            turn.recorder, turn.asking_since = None, None
            self.publish(turn, Noted(turn.record.message))
        self._save_or_alarm([turn])

    def _store_ending(self, turn: Turn, episode: Episode) -> None:
        record = turn.record
        record.stage, record.ended, record.held = TurnStage.ENDED, clock.now(), False
        record.outcome, record.message = episode.outcome, episode.message
        record.answer, record.question = episode.answer, episode.question
        ended = Ended(episode).to_json()
        trace = turn.recorder.finish(episode) if turn.recorder else None
        with self._alarm_if_not_stored(), self._site.store.transaction():
            self._site.history.write(record, [*turn.log[turn.stored_events :], ended])
            if trace:
                self._site.history.add_replay(turn.id, trace)
        turn.log.append(ended)
        turn.stored_events = len(turn.log)

    def _announce_ending(self, turn: Turn, episode: Episode) -> None:
        ended = Ended(episode)
        for listener in self.listeners:
            try:
                listener(turn, ended)
            except BaseException:  # The turn has ended, whatever a listener makes of that.
                _log.exception("A listener failed.")
        turn.publish(ended)

    def _unpause(self) -> None:
        if self.paused:
            self.paused = False
            self._store_pause()

    def _store_pause(self) -> None:
        if self.standing:
            with self._alarm_if_not_stored():
                self._site.change_settings(paused=self.paused)

    def _save_or_alarm(self, turns: Sequence[Turn]) -> None:
        if turns:
            with self._alarm_if_not_stored(), self._site.store.transaction():
                for turn in turns:
                    self.save(turn)

    @contextmanager
    def _alarm_if_not_stored(self) -> Iterator[None]:
        """For changes, such as a stop, that must take effect even when the disk has failed."""
        try:
            yield
        except StoreError as error:
            self._site.safety.raise_alarm(str(error))

    def _priority(self, turn: Turn) -> tuple[bool, bool, bool, float]:
        """First the running turn, then the robot's own, then the urgent, and then by rank."""
        record = turn.record
        return turn is not self.running, not record.own, not record.urgent, record.rank


def new_turn_id() -> str:
    """A random id for a turn that was given none."""
    return secrets.token_hex(8)


def quoted(turns: Sequence[Turn]) -> str:
    """The words of the first few turns in quotation marks, for a message."""
    listed = ", ".join(f'"{turn.text}"' for turn in turns[:_MOST_QUOTED])
    left_out = len(turns) - _MOST_QUOTED
    return f"{listed} and {left_out} more" if left_out > 0 else listed


def _total(first: Usage, second: Usage) -> Usage:
    return Usage(**{name: count + getattr(second, name) for name, count in asdict(first).items()})
