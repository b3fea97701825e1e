"""Requests for later: making a schedule, and putting it in the queue when it is due."""

import re
from datetime import UTC, datetime, timedelta

from lookplangraph import clock
from lookplangraph.errors import InputError
from lookplangraph.language.readings import Conditional, Reading, Remark, Request
from lookplangraph.language.wording import read_back
from lookplangraph.planners.base import Outcome
from lookplangraph.scene.node import Ability, Node, State
from lookplangraph.scene.wording import the
from lookplangraph.session.listing import schedule_in_words
from lookplangraph.session.phrases.patterns import without_politeness
from lookplangraph.session.phrases.times import TimePhrase, moment_in_words, next_time, timing_of
from lookplangraph.session.turn import stored_goal
from lookplangraph.session.turn_reader import TurnReader, UnclearError
from lookplangraph.site import Site
from lookplangraph.site.entries import Schedule, id_for
from lookplangraph.site.history import TurnRecord

LATE = timedelta(minutes=10)
"""A program that notices a time later than this, as after the computer slept, has missed it."""
_HAS_CLAUSES = re.compile(r"\b(?:and|then|but|now|first|that|which|who|i|we|he|she|they|you)\b")
_ASKS_POLITELY = re.compile(r"^(?:i|we)(?:'d| would)? (?:like|want|need)\b")
_RECENT = 200


def schedule(hearing: TurnReader, phrase: TimePhrase, reading: Reading | None) -> Remark | None:
    """Keep a request for the time that it gives. With no remark, that time has just come."""
    record = hearing.turn.record
    new = Schedule(
        id=id_for("schedule", record.id),
        speaker=record.speaker,
        text=phrase.rest,
        goal=stored_goal(reading),
        due=None,
    )
    if phrase.appliance:
        if phrase.pieces.keys() != {"after", "appliance"}:
            raise UnclearError("That gives more than one time. Ask for each on its own.")
        timed = _after_appliance(hearing, phrase.appliance, new)
        if timed is None:
            return None
    else:
        try:
            timed = new.model_copy(update=vars(timing_of(phrase, record.asked)))
        except InputError as error:
            raise UnclearError(f"{error} Nothing was scheduled.") from None
    shown = schedule_in_words(timed, hearing.scene)
    if not phrase.leading and _HAS_CLAUSES.search(
        _ASKS_POLITELY.sub("", without_politeness(phrase.rest))
    ):
        hearing.confirm(f"Is the time meant for all of it? I would do {shown}")
    if not hearing.site.schedules.get(timed.id, even_removed=True):
        hearing.site.schedules.put(timed)
    if isinstance(reading, Request | Conditional):
        shown = f"{shown} {read_back(reading, hearing.scene)}"
    return Remark(f"Scheduled: {shown}")


def is_due(each: Schedule, site: Site, now: datetime) -> bool:
    """Whether its time has come, or its appliance is known to have finished early."""
    scene = site.known if each.after else None
    if scene and each.after in scene and State.TURNED_ON not in scene[each.after or ""].states:
        return True
    return each.due is not None and each.due.timestamp() <= now.timestamp()


def turn_for(each: Schedule, now: datetime) -> TurnRecord:
    """The turn that a schedule makes when it is due."""
    return TurnRecord(
        id=f"{each.id}-{int((each.due or now).timestamp())}",
        text=each.text,
        speaker=each.speaker,
        scheduled=True,
        goal=each.goal,
        rank=now.timestamp(),
    )


def advance(each: Schedule, site: Site, now: datetime) -> None:
    """Move a schedule on to its next time, or drop it if it has none."""
    if each.repeats and each.start:
        start, due = next_time(each.repeats, each.start, now)
        site.schedules.put(each.model_copy(update={"start": start, "due": due}))
    else:
        site.schedules.erase(each.id)


def missed(each: Schedule, now: datetime, late: timedelta) -> str | None:
    """What to report, if a schedule's time passed more than `late` ago."""
    if each.due is None or now.astimezone(UTC) - each.due <= late:
        return None
    times = f"on {moment_in_words(each.due)}"
    if each.repeats and each.start:
        following = next_time(each.repeats, each.start, each.due)[1]
        times += " and each time since" if following.timestamp() <= now.timestamp() else ""
    return f'Missed: "{each.text}" was due {times}, while I was not running. It was not done.'


def _after_appliance(hearing: TurnReader, name: str, new: Schedule) -> Schedule | None:
    """Tasks that were asked for earlier may start the appliance, so they are waited for."""
    machines = [node for node in hearing.nodes(name) if Ability.SWITCH in node.can]
    if not machines:
        raise UnclearError(f'I cannot tell when "{name}" has finished. Give a time instead.')
    running = [node for node in machines if State.TURNED_ON in node.states]
    machine = hearing.one_of(name, running or machines)
    me = hearing.turn.record
    earlier = [turn for turn in hearing.queue.active if turn.record.rank < me.rank]
    for turn in [] if running else earlier:
        hearing.wait_for(turn)
    machine = hearing.site.recall().scene[machine.id]
    if State.TURNED_ON in machine.states:
        return new.model_copy(update={"after": machine.id, "due": _expected_end(machine, hearing)})
    if any(_ran(turn.record, machine) for turn in earlier):
        return None
    raise UnclearError(
        f"I do not know that {the(machine, hearing.scene)} is running. Nothing was scheduled."
    )


def _ran(record: TurnRecord, machine: Node) -> bool:
    return record.outcome is Outcome.DONE and machine.id in record.switched_on


def _expected_end(machine: Node, hearing: TurnReader) -> datetime | None:
    """One cycle after the robot started it, or else one cycle from now, which is never early."""
    cycle = timedelta(seconds=hearing.scene.domain.seconds(machine))
    now = clock.now().astimezone(UTC)
    for record in hearing.site.history.latest(_RECENT):
        started = record.switched_on.get(machine.id)
        if started and started.astimezone(UTC) + cycle > now:
            return started.astimezone(UTC) + cycle
    return now + cycle if cycle else None
