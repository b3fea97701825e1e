"""Answers from the store: what was done, who asked, what has changed, and what is kept."""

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
from lookplangraph.session.listing import kept_by_kind, keywords
from lookplangraph.session.phrases.patterns import first_match, without_politeness
from lookplangraph.session.phrases.times import moment_in_words, span_in
from lookplangraph.session.turn_reader import TurnReader
from lookplangraph.site.history import TurnRecord

MAX_LISTED = 12
"""An answer lists the latest of this many, and counts the rest."""
SEARCHED = 2000
"""How many of the latest turns "who asked for that?" looks through."""

_ASKING = r"(?:(?:tell|show|remind|give) me |do you (?:know|remember) |list |show )?"
_PERIOD = (
    r"(?: (?P<period>(?:so far )?today|so far|all day|this (?:morning|afternoon|evening|week)"
    r"|tonight"
    r"|yesterday(?: (?:morning|afternoon|evening))?|last night|overnight|lately|recently|earlier"
    r"|just now|last|(?:in|over|during|for) the (?:last|past) [\w ]+"
    r"|since (?:yesterday|this morning|last night)|while (?:i was|we were) \w+))?"
)
_DEEDS = (
    rf"{_ASKING}what(?: (?:tasks|jobs|work|else))?(?: did you (?:just )?(?:do|get done|get up to)"
    r"|(?: have you|'ve you| you have| you've) (?:just )?(?:done|been doing|been up to)| you did"
    rf"|(?: has|'s)? happened|(?: has|'s) been (?:done|happening|going on)| was done){_PERIOD}",
    rf"{_ASKING}(?:the |your )?(?:history|log){_PERIOD}",
    rf"(?:(?:did you do|have you done) anything|(?:did |has )?anything happen(?:ed)?){_PERIOD}",
)
_CHANGES = (
    rf"{_ASKING}(?:what(?: has|'s|s| is)? (?:changed|different|new|moved|been moved)"
    rf"|(?:has|did) anything (?:changed?|moved?)|(?:are there )?any changes){_PERIOD}",
)
_WHO = (
    rf"{_ASKING}who (?:asked|told|wanted|requested|ordered|sent|said)(?: you)?(?: for| to)?"
    rf"(?P<what>.*)",
    rf"{_ASKING}(?:whose (?:idea|request) was|who was) (?P<what>that|it|this)(?: for)?",
    rf"{_ASKING}(?:why|when) did you (?P<what>.+)",
    r"(?P<what>)why",
)
_QUEUE = (
    rf"{_ASKING}(?:what (?:are you|you're|you are) (?:doing|working on|up to)"
    rf"(?: (?:right )?now| next)?"
    r"|what(?:'s|s| is) (?:next|waiting|queued|left(?: to do)?|(?:in|on) (?:the|your) "
    r"(?:queue|list))"
    r"|(?:the |your )?queue|are you (?:busy|free))",
)
_KINDS = {
    "schedule": r"schedules?|scheduled|planned|coming up|timetable",
    "rule": r"rules",
    "word": r"words|nicknames|(?:have )?(?:i|we) taught you|you (?:been taught|learned|learnt)",
    "preference": r"preferences|where (?:do )?things (?:go|belong)",
    "alarm": r"alarms?",
}
_LISTING = (
    r"(?:what|what's|whats|which|is|are|there|any|anything|the|your|my|our|do|you|have|got|know|all"
    r"|show|list|tell|me|on|in|for|today|later|current|taught)"
)
_HOURS = {"morning": (0, 12), "afternoon": (12, 18), "evening": (18, 24), "tonight": (18, 24)}


def recount(hearing: TurnReader) -> str | None:
    """The answer, if the turn asks about the past, the queue or what is kept."""
    said = without_politeness(hearing.turn.text)
    if match := first_match(_DEEDS, said):
        return _deeds(hearing, match["period"] or ("last" if " just " in said else None))
    if match := first_match(_CHANGES, said):
        return _changes(hearing, match["period"])
    if match := first_match(_WHO, said):
        return _who(hearing, match["what"])
    if first_match(_QUEUE, said):
        return _queue(hearing)
    for kind, pattern in _KINDS.items():
        if re.fullmatch(rf"(?:{_LISTING} )*(?:{pattern})(?: {_LISTING})*", said):
            kinds = [kind, "preference"] if "taught you" in said else [kind]
            kept = kept_by_kind(hearing.site)
            lines = [item.shown for each in kinds for item in kept[each] if not item.removed]
            return "\n".join(lines) or f"There are no {kind}s."
    return None


def _deeds(hearing: TurnReader, period: str | None) -> str:
    history = hearing.site.history
    if period in ("last", "just now"):
        tasks = [record for record in history.latest(SEARCHED) if record.started][:1]
    else:
        tasks = [record for record in history.between(*_bounds(period)) if record.started]
    when = period if period and period != "last" else "today"
    lines = [_task(record, hearing.scene) for record in tasks]
    return _listed(lines) or f"I have carried out no task {when}."


def _changes(hearing: TurnReader, period: str | None) -> str:
    if period is None:
        lines = [
            plainly(line, hearing.scene) for line in differences(hearing.site.map, hearing.scene)
        ]
        return _listed(lines, "Compared with the map:") or "All that I have seen is as on the map."
    lines = []
    for record in hearing.site.history.between(*_bounds(period)):
        lines += [f"{_when(record.ended)}: {line}" for line in record.found]
        if record.before and record.outcome is Outcome.DONE and record.understood:
            lines.append(f"{_when(record.ended)}: I did this: {record.understood}.")
    return _listed(lines) or f"I have noticed no change {period}."


def _who(hearing: TurnReader, what: str) -> str:
    running = [hearing.queue.running.record] if hearing.queue.running else []
    tasks = [r for r in [*running, *hearing.site.history.latest(SEARCHED)] if r.started]
    wanted = keywords(what) - keywords(
        "do did done move moved put bring take turn switch on off go"
    )
    for record in tasks:
        if wanted <= keywords(" ".join([record.text, record.understood or "", *record.before])):
            return _task(record, hearing.scene)
    return "I have no such task in my history."


def _queue(hearing: TurnReader) -> str:
    others = [turn for turn in hearing.queue.turns if turn is not hearing.turn]
    lines = [
        f'{turn.state.capitalize()}: "{turn.text}", {_asker(turn.record, hearing.scene)}.'
        for turn in others
    ]
    return "\n".join(lines[:MAX_LISTED] + _more(lines, "later")) or "I have nothing to do."


def _task(record: TurnRecord, scene: Scene) -> str:
    ending = words(record.outcome) if record.outcome else "under way"
    return f'{_when(record.asked)}: "{record.text}", {_asker(record, scene)} ({ending}).'


def _asker(record: TurnRecord, scene: Scene) -> str:
    if record.own:
        return "of my own accord"
    who = the(record.speaker, scene) if record.speaker else "someone who gave no name"
    return f"{'scheduled' if record.scheduled else 'asked for'} by {who}"


def _when(moment: datetime | None) -> str:
    local = (moment or clock.now()).astimezone(clock.zone())
    return (
        f"At {local:%H:%M}"
        if local.date() == clock.now().date()
        else f"On {moment_in_words(local)}"
    )


def _listed(lines: Sequence[str], heading: str | None = None) -> str:
    shown = [*_more(lines, "earlier"), *lines[-MAX_LISTED:]]
    return "\n".join([heading, *shown] if heading and lines else shown)


def _more(lines: Sequence[str], which: str) -> list[str]:
    left_out = len(lines) - MAX_LISTED
    return [f"({left_out:,} {which} ones are left out.)"] if left_out > 0 else []


def _bounds(period: str | None) -> tuple[datetime, datetime]:
    """When a period starts and ends. One that is vague is the last twenty-four hours."""
    now, period = clock.now(), period or "today"
    midnight = datetime.combine(now.date(), time(), clock.zone())
    if span := span_in(period.partition("the ")[2]):
        return now - span, now
    if "week" in period:
        return midnight - timedelta(days=now.weekday()), now
    if re.search(r"\bnight|overnight", period):
        start, end = midnight - timedelta(hours=6), midnight + timedelta(hours=8)
    elif re.search("today|this|tonight|yesterday|so far|all day", period):
        day = midnight - timedelta(days=int("yesterday" in period))
        first, last = _HOURS.get(period.split()[-1], (0, 24))
        start, end = day + timedelta(hours=first), day + timedelta(hours=last)
    else:
        start, end = now - timedelta(days=1), now
    return start, now if period.startswith("since") else end
