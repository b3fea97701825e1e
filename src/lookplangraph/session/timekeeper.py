"""The thread that watches the clock: it queues scheduled tasks, and times questions out."""

import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from lookplangraph import clock
from lookplangraph.errors import InputError, error_in_words
from lookplangraph.planners.base import Outcome, Question, Stop
from lookplangraph.scene.node import State
from lookplangraph.session.phrases.times import moment_in_words, next_time
from lookplangraph.session.queue import TurnQueue
from lookplangraph.session.turn import Turn
from lookplangraph.site import Site
from lookplangraph.site.entries import Schedule
from lookplangraph.site.history import TurnRecord

TICK_SECONDS = 0.25
LATEST_START = timedelta(minutes=10)
"""A schedule that is noticed later than this, as after the computer has slept, was missed."""
ANSWER_LIMIT = timedelta(minutes=15)
"""For how long a question waits for its answer."""
ANSWER_LIMIT_WHEN_BLOCKING = timedelta(seconds=30)
"""For how long a task may keep the robot for a question of its own, while other tasks wait."""


class Timekeeper:
    """Does what must happen when time passes and no one says anything.

    When a schedule is due, it stores a turn for it, and passes that turn's record to `accept`.
    """

    def __init__(self, site: Site, queue: TurnQueue, accept: Callable[[TurnRecord], None]) -> None:
        self._site = site
        self._queue = queue
        self._accept = accept
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name="lookplangraph clock", daemon=True)

    def start(self) -> None:
        """Report each schedule that was due while no program was running, and start the thread."""
        self._start_due_schedules(latest_start=timedelta(0))
        self._thread.start()

    def stop(self) -> None:
        """End the thread. Once this returns, nothing more will be put in the queue."""
        self._stopped.set()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        while not self._stopped.wait(TICK_SECONDS):
            try:
                self._start_due_schedules(LATEST_START)
                for turn in self._queue.turns:
                    self._time_out_question(turn)
            except Exception as error:
                self._site.safety.raise_alarm(error_in_words(error))

    def _start_due_schedules(self, latest_start: timedelta) -> None:
        now = clock.now()
        due = [schedule for schedule in self._site.schedules if self._is_due(schedule, now)]
        for schedule in sorted(due, key=lambda each: (each.due or now).timestamp()):
            self._start_schedule(schedule, now, _report_if_missed(schedule, now, latest_start))

    def _is_due(self, schedule: Schedule, now: datetime) -> bool:
        """Whether a schedule's time has come, or its appliance is known to have finished early."""
        if appliance := schedule.after:
            scene = self._site.known
            if appliance in scene and State.TURNED_ON not in scene[appliance].states:
                return True
        return schedule.due is not None and schedule.due.timestamp() <= now.timestamp()

    def _start_schedule(self, schedule: Schedule, now: datetime, missed: str | None) -> None:
        """Queue a schedule's task, or end it with the report that it was `missed`."""
        site, queue = self._site, self._queue
        if missed:
            site.safety.raise_alarm(missed)
        elif queue.paused:
            site.safety.raise_alarm(f'"{schedule.text}" is due, but I was stopped. Say "carry on".')
        record = _record_for(schedule, now)
        # The turn is stored and the schedule moved on in one write, so that no task runs twice.
        with queue.changed, site.store.transaction():
            if site.schedules.get(schedule.id) is None:  # It has just been removed.
                return
            self._move_on(schedule, now)
            if missed:
                queue.finish(Turn(record, interactive=False), Stop(Outcome.CANCELLED, missed))
                return
            site.history.write(record)
        self._accept(record)

    def _move_on(self, schedule: Schedule, now: datetime) -> None:
        """Give a schedule its next time, or delete it if it does not repeat."""
        if schedule.repeats and schedule.start:
            start, due = next_time(schedule.repeats, schedule.start, now)
            self._site.schedules.put(schedule.model_copy(update={"start": start, "due": due}))
        else:
            self._site.schedules.erase(schedule.id)

    def _time_out_question(self, turn: Turn) -> None:
        """Stop waiting for the answer to a turn's question, if that has taken too long."""
        question, since = turn.question, turn.asking_since
        if question is None or since is None:
            return
        waited = timedelta(seconds=clock.now().timestamp() - since.timestamp())
        if turn is not self._queue.running:
            if waited > ANSWER_LIMIT:
                asked = Question(question.text, question.options)
                message = "No one answered, so nothing was done."
                self._queue.cancel(turn, Stop(Outcome.UNCLEAR, message, question=asked))
            return

        limit = ANSWER_LIMIT_WHEN_BLOCKING if self._queue.next else ANSWER_LIMIT
        if waited <= limit and not self._queue.urgent_task_waiting_for(turn):
            return
        if question.free:  # It only asked for a hint, and can search without one.
            with suppress(InputError):
                turn.control.answer(question.id, None)
        else:
            why = 'No one answered, so this is set aside. Say "carry on" to take it up again.'
            self._queue.set_aside(turn, why, held=True)


def _record_for(schedule: Schedule, now: datetime) -> TurnRecord:
    """The record of the turn that a schedule makes when it is due."""
    return TurnRecord(
        id=f"{schedule.id}-{int((schedule.due or now).timestamp())}",
        text=schedule.text,
        speaker=schedule.speaker,
        scheduled=True,
        goal=schedule.goal,
        rank=now.timestamp(),
    )


def _report_if_missed(schedule: Schedule, now: datetime, latest_start: timedelta) -> str | None:
    """The text of the alarm for a schedule whose time passed too long ago to start it now."""
    if schedule.due is None or now.astimezone(UTC) - schedule.due <= latest_start:
        return None
    times = f"on {moment_in_words(schedule.due)}"
    if schedule.repeats and schedule.start:
        _, following = next_time(schedule.repeats, schedule.start, schedule.due)
        if following.timestamp() <= now.timestamp():
            times += " and each time since"
    return f'Missed: "{schedule.text}" was due {times}, while I was not running. It was not done.'
