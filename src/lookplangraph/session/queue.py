"""The turns that have not ended: their order, their events, and their record in the store."""

import logging
import secrets
import threading
from collections.abc import Callable, Sequence
from dataclasses import asdict

from lookplangraph import clock
from lookplangraph.agent.control import Control
from lookplangraph.episode import ActionRecord, Episode
from lookplangraph.errors import InputError, LookPlanGraphError
from lookplangraph.events import Began, Ended, Event, Noted, Questioned, Replied
from lookplangraph.language.readings import Reading
from lookplangraph.models.usage import Usage
from lookplangraph.planners.base import Outcome, Stop
from lookplangraph.session.turn import Turn, split_goal
from lookplangraph.site import Site
from lookplangraph.site.history import TurnRecord, TurnStage
from lookplangraph.site.store import StoreError
from lookplangraph.tracing.recorder import Recorder

TurnListener = Callable[[Turn, Event], None]
CANCELLED = Stop(Outcome.CANCELLED, "Cancelled.")
_QUOTED = 5
_log = logging.getLogger(__name__)


class Queue:
    """Any thread may call any method. A change is in the store before anyone hears of it."""

    def __init__(self, site: Site, *, standing: bool) -> None:
        self.listeners: list[TurnListener] = []
        self.changed = threading.Condition()
        """It guards the order and the stages, and wakes the worker."""
        self.running: Turn | None = None
        """The one that has the robot."""
        self.paused = standing and site.settings.paused
        """Whether someone has said stop, so that the robot starts nothing of its own accord."""
        self.closed = False
        self.standing = standing
        """False in a program that ends with its request, and so can keep nothing for later."""
        self.lasts = standing and site.store.path is not None
        """Whether the next program to start will find what is left."""
        self._site = site
        self._turns: dict[str, Turn] = {}

    @property
    def turns(self) -> list[Turn]:
        """In the order in which they will run."""
        return sorted(self._turns.copy().values(), key=self._place)

    @property
    def active(self) -> list[Turn]:
        """Those that will go on without anyone saying "carry on"."""
        return [turn for turn in self.turns if turn is self.running or not turn.record.held]

    @property
    def next(self) -> Turn | None:
        """The task that the robot should start now."""
        ready = (turn for turn in self.active if turn.record.stage is TurnStage.WAITING)
        return None if self.paused or self.closed else next(ready, None)

    @property
    def questions(self) -> list[tuple[Turn, Questioned]]:
        """Each open question, with the turn that asks it."""
        return [(turn, question) for turn in self.turns if (question := turn.question)]

    @property
    def offer(self) -> str | None:
        """A sentence that offers the tasks which are held, if there are any."""
        held = [turn for turn in self.turns if turn.record.held]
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
        turn = Turn(record, interactive=False, log=self._site.history.events(turn_id))
        if turn.log and turn.log[-1]["type"] == Ended.type:
            turn.publish(Ended(Episode.model_validate(turn.log[-1]["episode"])))
        return turn

    def add_own(self, text: str, reading: Reading) -> None:
        """Add a task of the robot's own, which goes before all others."""
        record = TurnRecord(id=secrets.token_hex(8), text=text, own=True, stage=TurnStage.WAITING)
        turn = Turn(record, interactive=self.standing)
        turn.reading = reading
        self.add(turn)

    def add(self, turn: Turn) -> None:
        """Put a turn at the back. If it cannot be stored, this raises and it is not added."""
        with self.changed:
            ranks = [other.record.rank for other in self._turns.values()]
            turn.record.rank = max(ranks, default=0) + 1
            self.save(turn)
            self.adopt(turn)

    def adopt(self, turn: Turn) -> None:
        """Take in a turn that the store has already."""
        with self.changed:
            self._turns[turn.id] = turn
            self.changed.notify_all()

    def ready(self, turn: Turn) -> None:
        """A turn has been read, and waits for the robot. A new request ends a pause."""
        with self.changed:
            if turn.control.cancelled:
                self.finish(turn, CANCELLED)
                return
            turn.record.stage = TurnStage.WAITING
            turn.record.held |= self.paused and turn.record.scheduled
            self.save(turn)
            if not turn.record.held:
                self._set_paused(False)
            self.changed.notify_all()

    def start(self, turn: Turn) -> bool:
        """Give the robot to a turn, unless it has meanwhile been stopped or overtaken."""
        with self.changed:
            if self.next is not turn:
                return False
            self.running, turn.record.stage = turn, TurnStage.RUNNING
            if self.paused or self.closed:  # A stop came just now, and may have missed this turn.
                self.running, turn.record.stage = None, TurnStage.WAITING
                return False
            return True

    def stop(self) -> Turn | None:
        """Cancel the task under way, which it returns, and hold the rest until "carry on"."""
        self.paused = True
        stopped = self.running
        if stopped:  # The robot is halted before any lock or write is waited for.
            stopped.sets_aside = False
            stopped.control.cancel()
        with self.changed:
            self.paused = True
            stopped = self.running or stopped or next(iter(self.active), None)
            others = [turn for turn in self.turns if turn is not stopped]
            for turn in others:
                turn.record.held = True
            self._save_or_alarm(*others)
            for turn in others:
                if turn.record.own:
                    self.cancel(turn)
            self._set_paused(True, always=True)
            if stopped:
                self.cancel(stopped)
            return stopped

    def carry_on(self) -> list[Turn]:
        """End the pause, and release the turns that were held, which it returns."""
        with self.changed:
            held = [turn for turn in self.turns if turn.record.held]
            for turn in held:
                turn.record.held = False
            self._save_or_alarm(*held)
            self._set_paused(False)
            self.changed.notify_all()
            return held

    def cancel(self, turn: Turn, stop: Stop = CANCELLED) -> None:
        """Drop one turn. If it has the robot, it ends once the robot is at rest."""
        with self.changed:
            turn.sets_aside = False
            if turn is not self.running:
                self.finish(turn, stop)
            turn.control.cancel()

    def move_up(self, turn: Turn) -> None:
        """Make a turn the next to run, even if it was held."""
        with self.changed:
            others = [other for other in self.turns if other is not self.running]
            turn.record.rank = min((other.record.rank for other in others), default=0) - 1
            turn.record.urgent = any(other.record.urgent for other in [turn, *others])
            turn.record.held = False
            self.save(turn)
            self._set_paused(False)
            self.changed.notify_all()

    def set_aside(self, turn: Turn, why: str, *, held: bool) -> None:
        """Take the robot from a turn, which goes back into the queue."""
        with self.changed:
            if turn is self.running and not turn.control.cancelled:
                turn.sets_aside, turn.record.held, turn.record.message = True, held, why
                turn.control.cancel()

    def tell(self, turn: Turn, event: Event) -> None:
        """Add an event to a turn, and pass it on. What a listener raises ends the turn."""
        if turn.record.stage is TurnStage.ENDED:
            return
        self._record(turn, event)
        again = isinstance(event, Began) and any(e["type"] == event.type for e in turn.log)
        logged = Noted("This task is taken up again.") if again else event
        turn.log.append(logged.to_json())
        if isinstance(event, Questioned | Replied):
            turn.asking_since = clock.now() if isinstance(event, Questioned) else None
        turn.publish(logged)
        for listener in self.listeners:
            listener(turn, event)

    def save(self, turn: Turn) -> None:
        """Write a turn's record and its new events."""
        with self._site.store.transaction():
            count = len(turn.log)
            self._site.history.write(turn.record, turn.log[turn.stored : count])
            turn.stored = count

    def finish(self, turn: Turn, stop: Stop) -> None:
        """End a turn that does not have the robot."""
        episode = Episode(
            id=turn.id,
            instruction=split_goal(turn.text)[0],
            outcome=stop.outcome,
            message=stop.message,
            success=None,
            goal=None,
            answer=stop.answer,
            question=stop.question,
            actions=[],
            usage=Usage(),
            seconds=round(max(0, clock.now().timestamp() - turn.record.asked.timestamp()), 4),
        )
        self.end(turn, episode, actions_of(turn))

    def fail(self, turn: Turn, error: BaseException) -> None:
        """End a turn on an error, which its `result` raises."""
        turn.error = error
        self.finish(turn, Stop(Outcome.ERROR, explained(error)))

    def end(self, turn: Turn, episode: Episode, earlier: list[ActionRecord]) -> None:
        """A turn's run is over. `earlier` is what it did before it was last set aside."""
        with self.changed:
            if turn.record.stage is TurnStage.ENDED:
                return
            turn.usage = _total(turn.usage, episode.usage)
            whole = {
                "actions": [*earlier, *episode.actions],
                "usage": turn.usage,
                "reply": turn.calls[-1].reply.text if turn.calls else episode.reply,
                "cached": turn.usage.cached_calls > 0,
            }
            episode = episode.model_copy(update=whole)
            if turn.sets_aside and episode.outcome is Outcome.CANCELLED:
                self._put_back(turn, episode)
            else:
                self._close_record(turn, episode)
                self._announce(turn, Ended(episode))
                self._turns.pop(turn.id, None)
            if turn is self.running:
                self.running = None
            turn.makes_way.set()
            self.changed.notify_all()

    def abandon(self) -> None:
        """At shutdown: tell whoever waits for a turn. The store keeps it for the next start."""
        message = "The program ended first."
        with self.changed:
            for turn in self.turns:
                if not self.lasts:
                    self.cancel(turn, Stop(Outcome.CANCELLED, message))
                    continue
                self._save_or_alarm(turn)
                turn.record = turn.record.model_copy(update={"stage": TurnStage.ENDED})
                turn.control.cancel()
                turn.makes_way.set()
                self._announce(turn, Ended(_kept_for_later(turn, message)))
            self._turns.clear()

    def _record(self, turn: Turn, event: Event) -> None:
        """A replay starts when the robot does, with the calls to a model that read the turn."""
        is_kept = self.standing or self._site.store.path
        if isinstance(event, Began) and is_kept and turn is self.running:
            turn.recorder = Recorder()
            for call in turn.calls:
                turn.recorder(call)
        if turn.recorder:
            turn.recorder(event)

    def _put_back(self, turn: Turn, episode: Episode) -> None:
        record, turn.sets_aside = turn.record, False
        record.stage = TurnStage.WAITING
        if self.closed:
            record.message = episode.message
        else:
            turn.control = Control(cancellable=True, interactive=turn.control.interactive)
            turn.recorder, turn.asking_since = None, None
            self.tell(turn, Noted(record.message))
        self._save_or_alarm(turn)

    def _close_record(self, turn: Turn, episode: Episode) -> None:
        record = turn.record
        record.stage, record.ended, record.held = TurnStage.ENDED, clock.now(), False
        record.outcome, record.message = episode.outcome, episode.message
        record.answer, record.question = episode.answer, episode.question
        events = [*turn.log[turn.stored :], Ended(episode).to_json()]
        try:
            trace = turn.recorder.finish(episode) if turn.recorder else None
            with self._site.store.transaction():
                self._site.history.write(record, events)
                if trace:
                    self._site.history.add_replay(turn.id, trace)
        except StoreError as error:
            self._site.safety.raise_alarm(str(error))
        turn.log.append(events[-1])
        turn.stored = len(turn.log)

    def _announce(self, turn: Turn, ended: Ended) -> None:
        for listener in self.listeners:
            try:
                listener(turn, ended)
            except BaseException:  # The turn has ended, whatever a listener makes of that.
                _log.exception("A listener failed.")
        turn.publish(ended)

    def _save_or_alarm(self, *turns: Turn) -> None:
        """For changes that must take effect even when the disk has failed."""
        try:
            if turns:
                with self._site.store.transaction():
                    for turn in turns:
                        self.save(turn)
        except StoreError as error:
            self._site.safety.raise_alarm(str(error))

    def _set_paused(self, paused: bool, *, always: bool = False) -> None:
        is_news, self.paused = always or paused != self.paused, paused
        try:
            if is_news and self.standing:
                self._site.change_settings(paused=paused)
        except StoreError as error:
            self._site.safety.raise_alarm(str(error))

    def _place(self, turn: Turn) -> tuple[bool, bool, bool, float]:
        record = turn.record
        return turn is not self.running, not record.own, not record.urgent, record.rank


def actions_of(turn: Turn) -> list[ActionRecord]:
    """What the robot has done for a turn so far."""
    return [ActionRecord(**event) for event in turn.log if event["type"] == "acted"]


def explained(error: BaseException) -> str:
    """An error as a person is told of it."""
    if isinstance(error, LookPlanGraphError):
        return " ".join([str(error), *getattr(error, "__notes__", ())])
    return f"{type(error).__name__}: {error}"


def quoted(turns: Sequence[Turn]) -> str:
    """The words of the first few turns, for a message."""
    more = f" and {len(turns) - _QUOTED} more" if len(turns) > _QUOTED else ""
    return ", ".join(f'"{turn.text}"' for turn in turns[:_QUOTED]) + more


def _total(first: Usage, second: Usage) -> Usage:
    return Usage(**{name: count + getattr(second, name) for name, count in asdict(first).items()})


def _kept_for_later(turn: Turn, why: str) -> Episode:
    how_it_stands = turn.record.message if turn.record.started else why
    return Episode(
        id=turn.id,
        instruction=split_goal(turn.text)[0],
        outcome=Outcome.CANCELLED,
        message=f"{how_it_stands} It is offered again at the next start.".strip(),
        success=None,
        goal=None,
        actions=actions_of(turn),
        usage=turn.usage,
        seconds=0,
    )


def no_such_turn(turn_id: str) -> InputError:
    """The error for an id that is not in the queue."""
    return InputError(f"No request with the id {turn_id[:64]} is in the queue.")
