"""The thread that watches the clock, for schedules and for questions that no one answers."""

import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta

from lookplangraph import clock
from lookplangraph.errors import InputError
from lookplangraph.planners.base import Outcome, Question, Stop
from lookplangraph.session.handlers import schedules
from lookplangraph.session.queue import Queue, explained
from lookplangraph.session.turn import Turn
from lookplangraph.site import Site
from lookplangraph.site.entries import Schedule
from lookplangraph.site.history import TurnRecord

TICK_SECONDS = 0.25
PATIENCE = timedelta(seconds=30)
"""For how long a task may keep the robot for a question of its own, while others wait."""
UNANSWERED = timedelta(minutes=15)
"""After this long, a request whose meaning no one has settled is dropped."""


class Timekeeper:
    """`take` is given each turn that a schedule has stored."""

    def __init__(self, site: Site, queue: Queue, take: Callable[[TurnRecord], None]) -> None:
        self._site, self._queue, self._take = site, queue, take
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name="lookplangraph clock", daemon=True)

    def start(self) -> None:
        """Report each time that passed while no program was running, and then keep watch."""
        self._take_due(late=timedelta(0))
        self._thread.start()

    def stop(self) -> None:
        """Return once nothing more will be put in the queue."""
        self._stopped.set()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        while not self._stopped.wait(TICK_SECONDS):
            try:
                self._take_due(schedules.LATE)
                for turn in self._queue.turns:
                    self._check_question(turn)
            except Exception as error:
                self._site.safety.raise_alarm(explained(error))

    def _take_due(self, late: timedelta) -> None:
        now = clock.now()
        due = [each for each in self._site.schedules if schedules.is_due(each, self._site, now)]
        for each in sorted(due, key=lambda each: (each.due or now).timestamp()):
            self._take_one(each, now, schedules.missed(each, now, late))

    def _take_one(self, each: Schedule, now: datetime, missed: str | None) -> None:
        """The turn is stored and the schedule moved on in one write, so that none runs twice."""
        site, queue, record = self._site, self._queue, schedules.turn_for(each, now)
        if missed:
            site.safety.raise_alarm(missed)
        elif queue.paused:
            site.safety.raise_alarm(f'"{each.text}" is due, but I was stopped. Say "carry on".')
        with queue.changed, site.store.transaction():
            if site.schedules.get(each.id) is None:  # It has just been removed.
                return
            schedules.advance(each, site, now)
            if missed:
                queue.finish(Turn(record, interactive=False), Stop(Outcome.CANCELLED, missed))
                return
            site.history.write(record)
        self._take(record)

    def _check_question(self, turn: Turn) -> None:
        question, since = turn.question, turn.asking_since
        if question is None or since is None:
            return
        waited = timedelta(seconds=clock.now().timestamp() - since.timestamp())
        if turn is not self._queue.running:
            if waited > UNANSWERED:
                asked = Question(question.text, question.options)
                message = "No one answered, so nothing was done."
                self._queue.cancel(turn, Stop(Outcome.UNCLEAR, message, question=asked))
            return
        other = self._queue.next
        is_overtaken = other and other.record.urgent and not turn.record.urgent
        if not (is_overtaken or waited > (PATIENCE if other else UNANSWERED)):
            return
        if question.free:  # It only asked for a hint, and can search without one.
            with suppress(InputError):
                turn.control.answer(question.id, None)
        else:
            why = 'No one answered, so this is set aside. Say "carry on" to take it up again.'
            self._queue.set_aside(turn, why, held=True)
