"""Makes a schedule of a request for later. The timekeeper queues it when it is due."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

from lookplangraph import clock
from lookplangraph.errors import InputError
from lookplangraph.language.readings import Conditional, Reading, Remark, Request
from lookplangraph.language.wording import read_back
from lookplangraph.planners.base import Outcome
from lookplangraph.scene.node import Ability, Node, State
from lookplangraph.scene.wording import the
from lookplangraph.session.goals import stored_goal
from lookplangraph.session.listing import schedule_in_words
from lookplangraph.session.phrases.patterns import without_politeness
from lookplangraph.session.phrases.times import MORE_THAN_ONE_TIME, TimePhrase, timing_of
from lookplangraph.session.turn_reader import TurnReader, UnclearError
from lookplangraph.site.entries import Schedule, id_for

_EXCEPTED_TIME = re.compile(
    r"\b(?:except|excluding|apart from|other than|not|bar) (?:for |on |at |the )*"
    r"(?:\w+days?|weekends?|today|tomorrow|tonight)\b",
    re.IGNORECASE,
)
_SECOND_CLAUSE = re.compile(r"\b(?:and|then|but|now|first|that|which|who|i|we|he|she|they|you)\b")
_I_WOULD_LIKE = re.compile(r"^(?:i|we)(?:'d| would)? (?:like|want|need)\b")
_MIDNIGHTS = {"the start of that day": "in the morning", "the end of that day": "at night"}
_SEARCHED_FOR_START = 200
"""How many of the latest turns are looked through for the one that started an appliance."""


def schedule(reader: TurnReader, phrase: TimePhrase, reading: Reading | None) -> Remark | None:
    """Store a request for the time that it gives, and return the reply.

    `reading` is that of the request without its time. The result is `None` if the request waited
    for an appliance that has just finished, so that it is to be done now.
    """
    timing = _timing(reader, phrase)
    if timing is None:
        return None
    new = Schedule(
        id=schedule_id_of(reader.turn.id),
        speaker=reader.speaker,
        text=phrase.rest,
        goal=stored_goal(reading),
        **timing,
    )

    shown = schedule_in_words(new, reader.scene)
    if _may_cover_only_a_part(phrase):
        reader.confirm(f"Is the time meant for all of it? I would do {shown}")
    # A turn that is read again after a restart must not bring back a schedule that was removed.
    if not reader.site.schedules.get(new.id, even_removed=True):
        reader.site.schedules.put(new)
    if isinstance(reading, Request | Conditional):
        shown = f"{shown} {read_back(reading, reader.scene)}"
    return Remark(f"Scheduled: {shown}")


def schedule_id_of(turn_id: str) -> str:
    """The id of the schedule that a turn makes, by which "cancel that" finds it."""
    return id_for("schedule", turn_id)


def check_no_day_is_excepted(phrase: TimePhrase) -> None:
    """Refuse "every day except Sunday", since a schedule would keep only its "every day"."""
    if exception := _EXCEPTED_TIME.search(phrase.rest):
        raise UnclearError(
            f'I cannot keep to "{exception[0]}". Name the days, as in "every weekday at 9". '
            "Nothing was scheduled."
        )


def _may_cover_only_a_part(phrase: TimePhrase) -> bool:
    """Whether the time comes late in a sentence of several clauses: "do this and that at six"."""
    request = _I_WOULD_LIKE.sub("", without_politeness(phrase.rest))
    return not phrase.leading and _SECOND_CLAUSE.search(request) is not None


def _timing(reader: TurnReader, phrase: TimePhrase) -> dict[str, Any] | None:
    """The fields of a schedule that say when it is due."""
    if appliance := phrase.pieces.get("appliance"):
        if phrase.pieces.keys() != {"after", "appliance"}:
            raise UnclearError(MORE_THAN_ONE_TIME)
        return _timing_after_appliance(reader, appliance)
    if phrase.may_be_either_midnight:
        part = reader.ask("Which midnight?", _MIDNIGHTS)
        phrase = replace(phrase, pieces=phrase.pieces | {"part": part})
    try:
        return vars(timing_of(phrase, reader.turn.record.asked))
    except InputError as error:
        raise UnclearError(f"{error} Nothing was scheduled.") from None


def _timing_after_appliance(reader: TurnReader, name: str) -> dict[str, Any] | None:
    """The fields of a schedule that waits for an appliance, or `None` if it has just finished."""
    appliances = [node for node in reader.nodes_named(name) if Ability.SWITCH in node.can]
    if not appliances:
        raise UnclearError(f'I cannot tell when "{name}" has finished. Give a time instead.')
    running = [node for node in appliances if State.TURNED_ON in node.states]
    appliance = reader.choose(name, running or appliances)
    own_rank = reader.turn.record.rank
    earlier_turns = [turn for turn in reader.queue.active if turn.record.rank < own_rank]
    if not running:  # A task that was asked for earlier may yet start it.
        for turn in earlier_turns:
            reader.wait_for(turn)

    appliance = reader.site.recall().scene[appliance.id]
    if State.TURNED_ON in appliance.states:
        return {"after": appliance.id, "due": _expected_end(appliance, reader)}
    for turn in earlier_turns:
        if turn.record.outcome is Outcome.DONE and appliance.id in turn.record.switched_on:
            return None
    raise UnclearError(
        f"I do not know that {the(appliance, reader.scene)} is running. Nothing was scheduled."
    )


def _expected_end(appliance: Node, reader: TurnReader) -> datetime | None:
    """One cycle after the robot started an appliance, or else one from now, to be safe."""
    cycle = timedelta(seconds=reader.scene.domain.seconds(appliance))
    now = clock.now().astimezone(UTC)
    for record in reader.site.history.latest(_SEARCHED_FOR_START):
        started = record.switched_on.get(appliance.id)
        if started and started.astimezone(UTC) + cycle > now:
            return started.astimezone(UTC) + cycle
    return now + cycle if cycle else None
