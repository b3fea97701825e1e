"""Answers questions about what was done, who asked, what has changed, and what is kept."""

import re
from collections.abc import Sequence
from datetime import datetime, time, timedelta

from lookplangraph import clock
from lookplangraph.memory.differences import differences
from lookplangraph.planners.base import Outcome
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.messages import plainly
from lookplangraph.scene.names import words
from lookplangraph.scene.wording import the
from lookplangraph.session.listing import entries_in_force, keywords
from lookplangraph.session.phrases.patterns import first_match, without_politeness
from lookplangraph.session.phrases.times import moment_in_words, span_in
from lookplangraph.session.turn_reader import TurnReader
from lookplangraph.site.history import TurnRecord

MAX_LISTED = 12
"""An answer has at most this many lines, and says how many it leaves out."""
SEARCHED = 2000
"""How many of the latest turns "who asked for that?" looks through."""

_TELL_ME = r"(?:(?:tell|show|remind|give) me |do you (?:know|remember) |list |show )?"
_PERIOD = (
    r"(?: (?P<period>(?:so far )?today|so far|all day|this (?:morning|afternoon|evening|week)"
    r"|tonight"
    r"|yesterday(?: (?:morning|afternoon|evening))?|last night|overnight|lately|recently|earlier"
    r"|just now|last|(?:in|over|during|for) the (?:last|past) [\w ]+"
    r"|since (?:yesterday|this morning|last night)|while (?:i was|we were) \w+))?"
)
_WHAT_WAS_DONE = (
    rf"{_TELL_ME}what(?: (?:tasks|jobs|work|else))?(?: did you (?:just )?(?:do|get done|get up to)"
    r"|(?: have you|'ve you| you have| you've) (?:just )?(?:done|been doing|been up to)| you did"
    rf"|(?: has|'s)? happened|(?: has|'s) been (?:done|happening|going on)| was done){_PERIOD}",
    rf"{_TELL_ME}(?:the |your )?(?:history|log){_PERIOD}",
    rf"(?:(?:did you do|have you done) anything|(?:did |has )?anything happen(?:ed)?){_PERIOD}",
)
_WHAT_HAS_CHANGED = (
    rf"{_TELL_ME}(?:what(?: has|'s|s| is)? (?:changed|different|new|moved|been moved)"
    rf"|(?:has|did) anything (?:changed?|moved?)|(?:are there )?any changes){_PERIOD}",
)
_WHO_ASKED = (
    rf"{_TELL_ME}who (?:asked|told|wanted|requested|ordered|sent|said)(?: you)?(?: for| to)?"
    rf"(?P<what>.*)",
    rf"{_TELL_ME}(?:whose (?:idea|request) was|who was) (?P<what>that|it|this)(?: for)?",
    rf"{_TELL_ME}(?:why|when) did you (?P<what>.+)",
    r"(?P<what>)why",
)
_WHAT_IS_QUEUED = (
    rf"{_TELL_ME}(?:what (?:are you|you're|you are) (?:doing|working on|up to)"
    rf"(?: (?:right )?now| next)?"
    r"|what(?:'s|s| is) (?:next|waiting|queued|left(?: to do)?|(?:in|on) (?:the|your) "
    r"(?:queue|list))"
    r"|(?:the |your )?queue|are you (?:busy|free))",
)
_WORDS_FOR_KIND = {
    "schedule": r"schedules?|scheduled|planned|coming up|timetable",
    "rule": r"rules",
    "word": r"words|nicknames|(?:have )?(?:i|we) taught you|you (?:been taught|learned|learnt)",
    "preference": r"preferences|where (?:do )?things (?:go|belong)",
    "alarm": r"alarms?",
}
_LIST_FILLER = (
    r"(?:what|what's|whats|which|is|are|there|any|anything|the|your|my|our|do|you|have|got|know|all"
    r"|show|list|tell|me|on|in|for|today|later|current|taught)"
)
"""Words that may stand around the name of a kind, as in "what are the rules"."""
_HOURS = {"morning": (0, 12), "afternoon": (12, 18), "evening": (18, 24), "tonight": (18, 24)}
_COMMON_VERBS = keywords("do did done move moved put bring take turn switch on off go")
"""These do not help to pick out a task, which may have been asked for with another verb."""


def answer(reader: TurnReader) -> str | None:
    """The answer to a turn, if it asks about the past, the queue or what the site keeps."""
    said = without_politeness(reader.turn.text)
    if match := first_match(_WHAT_WAS_DONE, said):
        default_period = "last" if " just " in said else "today"
        return _what_was_done(reader, match["period"] or default_period)
    if match := first_match(_WHAT_HAS_CHANGED, said):
        if match["period"] is None:
            return _changes_from_the_map(reader)
        return _changes_in_period(reader, match["period"])
    if match := first_match(_WHO_ASKED, said):
        return _who_asked(reader, match["what"])
    if first_match(_WHAT_IS_QUEUED, said):
        return _what_is_queued(reader)
    for kind, pattern in _WORDS_FOR_KIND.items():
        if re.fullmatch(rf"(?:{_LIST_FILLER} )*(?:{pattern})(?: {_LIST_FILLER})*", said):
            kinds = [kind, "preference"] if "taught you" in said else [kind]
            lines = [entry.shown for entry in entries_in_force(reader.site, kinds)]
            return "\n".join(lines) or f"There are no {kind}s."
    return None


def _what_was_done(reader: TurnReader, period: str) -> str:
    history = reader.site.history
    if period in ("last", "just now"):
        tasks = _tasks_among(history.latest(SEARCHED))[:1]
    else:
        tasks = _tasks_among(history.between(*_start_and_end(period)))
    if not tasks:
        return f"I have carried out no task {'today' if period == 'last' else period}."
    return _latest_lines([_task_line(record, reader.scene) for record in tasks])


def _changes_from_the_map(reader: TurnReader) -> str:
    lines = [plainly(line, reader.scene) for line in differences(reader.site.map, reader.scene)]
    if not lines:
        return "All that I have seen is as on the map."
    return f"Compared with the map:\n{_latest_lines(lines)}"


def _changes_in_period(reader: TurnReader, period: str) -> str:
    """What the robot found, was told and did in a period."""
    lines: list[str] = []
    for record in reader.site.history.between(*_start_and_end(period)):
        when = _when(record.ended or record.asked)
        lines.extend(f"{when}: {finding}" for finding in record.found)
        if record.before and record.outcome is Outcome.DONE and record.understood:
            lines.append(f"{when}: I did this: {record.understood}.")
    return _latest_lines(lines) or f"I have noticed no change {period}."


def _who_asked(reader: TurnReader, what: str) -> str:
    """The line of the latest task that has all the keywords of `what`."""
    records = reader.site.history.latest(SEARCHED)
    if running := reader.queue.running:
        records.insert(0, running.record)
    wanted = keywords(what) - _COMMON_VERBS
    for record in _tasks_among(records):
        description = " ".join([record.text, record.understood or "", *record.before])
        if wanted <= keywords(description):
            return _task_line(record, reader.scene)
    return "I have no such task in my history."


def _what_is_queued(reader: TurnReader) -> str:
    lines = []
    for turn in reader.queue.turns:
        if turn is not reader.turn:
            origin = _origin(turn.record, reader.scene)
            lines.append(f'{turn.state.capitalize()}: "{turn.text}", {origin}.')
    if len(lines) > MAX_LISTED:
        lines[MAX_LISTED:] = [f"({len(lines) - MAX_LISTED:,} later ones are left out.)"]
    return "\n".join(lines) or "I have nothing to do."


def _tasks_among(records: Sequence[TurnRecord]) -> list[TurnRecord]:
    """Those turns on which the robot set out, as opposed to questions and remarks."""
    return [record for record in records if record.started]


def _task_line(record: TurnRecord, scene: Scene) -> str:
    ending = words(record.outcome) if record.outcome else "under way"
    return f'{_when(record.asked)}: "{record.text}", {_origin(record, scene)} ({ending}).'


def _origin(record: TurnRecord, scene: Scene) -> str:
    """The words that say who wanted a task, such as "asked for by Tom"."""
    if record.own:
        return "of my own accord"
    who = the(record.speaker, scene) if record.speaker else "someone who gave no name"
    return f"scheduled by {who}" if record.scheduled else f"asked for by {who}"


def _when(moment: datetime) -> str:
    """The opening of a line, which gives the date too unless that is today."""
    local = moment.astimezone(clock.zone())
    if local.date() == clock.now().date():
        return f"At {local:%H:%M}"
    return f"On {moment_in_words(local)}"


def _latest_lines(lines: Sequence[str]) -> str:
    """The last few of some lines as one text, after a count of those that are left out."""
    left_out = len(lines) - MAX_LISTED
    if left_out > 0:
        lines = [f"({left_out:,} earlier ones are left out.)", *lines[-MAX_LISTED:]]
    return "\n".join(lines)


def _start_and_end(period: str) -> tuple[datetime, datetime]:
    """When a period starts and ends. A vague one, such as "lately", is the last 24 hours."""
    now = clock.now()
    midnight = datetime.combine(now.date(), time(), clock.zone())
    if span := span_in(period.partition("the ")[2]):  # "in the last two hours"
        return now - span, now
    if "week" in period:
        return midnight - timedelta(days=now.weekday()), now
    if re.search(r"\bnight|overnight", period):
        start, end = midnight - timedelta(hours=6), midnight + timedelta(hours=8)
    elif re.search("today|this|tonight|yesterday|so far|all day", period):
        day = midnight - timedelta(days=1) if "yesterday" in period else midnight
        first_hour, last_hour = _HOURS.get(period.split()[-1], (0, 24))
        start, end = day + timedelta(hours=first_hour), day + timedelta(hours=last_hour)
    else:
        start, end = now - timedelta(days=1), now
    if period.startswith("since"):
        return start, now
    return start, end
