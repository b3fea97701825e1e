"""Finds the time in a request: "at six", "in ten minutes", "every weekday at 8".

Patterns find the phrase, and `dateutil` does the calendar's arithmetic.
"""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from dateutil import parser, tz
from dateutil.relativedelta import relativedelta
from dateutil.rrule import rrulestr

from lookplangraph import clock
from lookplangraph.errors import InputError

SHORTEST_REPEAT = timedelta(minutes=1)
LONGEST_WAIT = timedelta(days=366)

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_VALUES = {word: value for value, word in enumerate(_SMALL)}
_VALUES |= {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "ninety": 90}
_SHARES = {"half": 0.5, "quarter": 0.25, "couple": 2.0, "other": 2.0}
_DAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}

_DIGIT = "|".join(_SMALL[1:10])
_NUMBER = (
    rf"(?:\d{{1,4}}(?:\.\d)?|(?:twenty|thirty|forty|fifty)[ -](?:{_DIGIT})|{'|'.join(_VALUES)})"
)
_HOUR = rf"(?:\d{{1,2}}|{'|'.join(_SMALL[1:13])})"
_UNIT = r"(?:seconds?|secs?|minutes?|mins?|hours?|hrs?|days?|weeks?)"
_AMOUNT = rf"(?:{_NUMBER}(?: and a half)?|half an?|(?:a )?quarter of an|a couple of|an?)"
_SPAN = rf"{_AMOUNT} ?{_UNIT}(?: and a half|(?: and)? {_NUMBER} ?{_UNIT})?"
_DAY = rf"(?:{'|'.join(_DAYS)})"
_DAY_LIST = rf"{_DAY}s?(?:(?:,| and|, and| to) {_DAY}s?)*"
_PART = r"(?:morning|afternoon|evening|night)"
_MONTH = (
    r"(?:january|february|march|april|may|june|july|august|september|october|november|december)"
)
_NTH = r"\d{1,2}(?:st|nd|rd|th)?"
_CLOCK = re.compile(
    r"(?P<named>(?:12 |twelve )?(?:noon|midday|midnight))"
    rf"|(?:(?P<offset>half|(?:a )?quarter|{_NUMBER})(?: minutes)? (?P<way>past|to) |"
    rf"(?P<half>half ))?"
    rf"(?P<hour>{_HOUR})(?:[:.](?P<digits>\d\d)| (?:oh )?(?P<minutes>{_NUMBER})\b)?"
    r"(?P<oclock> ?o['\u2019 ]?clock)?(?: ?(?P<half_day>[ap])\.?m\b\.?)?",
    re.IGNORECASE,
)
_UNNAMED_CLOCK = re.sub(r"\(\?P<\w+>", "(?:", _CLOCK.pattern)
_PIECES = {
    "delay": rf"in (?:about |around )?{_SPAN}(?:['\u2019]?s? time)?|{_SPAN} from now",
    "interval": rf"(?:every|each) (?:other |{_AMOUNT} |half )?(?:minutes?|mins?|hours?)|hourly",
    "repeat": (
        rf"(?:every|each) (?:(?:other day|day|weekday|week day|working day|weekend|{_DAY_LIST})"
        rf"(?: {_PART})?|{_PART})|daily|nightly"
        rf"|(?:on |at )?(?:weekdays|weekends|(?={_DAY}s){_DAY_LIST})"
    ),
    "day": (
        rf"(?:today|tonight|(?:the day after )?tomorrow|(?:on|next|this) {_DAY})(?: {_PART})?"
        rf"|on (?:the )?{_NTH}(?: of)? {_MONTH}(?: \d{{4}})?|on {_MONTH} {_NTH}(?:,? \d{{4}})?"
        r"|on \d{4}-\d\d-\d\d"
    ),
    "part": rf"(?:in the|this|at) {_PART}",
    "clock": rf"(?:at (?:about |around )?|around )(?:{_UNNAMED_CLOCK})(?: sharp)?",
    "after": (
        r"(?:when|once|after|as soon as) (?:the |my |our )?(?P<appliance>\w+(?: \w+){0,2}?)"
        r"(?:['\u2019]s| is| has)? (?:finish(?:es|ed)|done|end(?:s|ed)|stop(?:s|ped))(?: running)?"
    ),
}
_PIECE = re.compile(
    "|".join(rf"\b(?P<{name}>{pattern})(?![\w'\u2019:])" for name, pattern in _PIECES.items()),
    re.IGNORECASE,
)
_EDGE = re.compile(
    r"(?:[\s,.;:!?]|\b(?:please|thanks|thank you|and|then|ok|okay|hey|robot|so|for me)\b)*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class TimePhrase:
    """The words of a request that say when, by what each piece gives."""

    rest: str
    """The request without them."""
    pieces: dict[str, str]
    leading: bool
    """Whether they come first, so that they surely cover the whole request."""

    @property
    def appliance(self) -> str | None:
        """The name of the appliance whose end it waits for."""
        return self.pieces.get("appliance")


@dataclass(frozen=True)
class Timing:
    """When something is first due, and how it repeats. `Schedule` explains the fields."""

    due: datetime
    start: datetime | None = None
    repeats: str | None = None
    repeats_in_words: str | None = None


def time_phrase(text: str) -> TimePhrase | None:
    """The time that a sentence gives, if it gives one."""
    found = [match for match in _PIECE.finditer(text) if _counts(match, text)]
    pieces: dict[str, str] = {}
    for match in found:
        for name, said in match.groupdict().items():
            if said:  # A piece that is given twice is kept as one that cannot be read.
                pieces[name] = f"{pieces[name]}; {said}" if name in pieces else said.casefold()
    if set(pieces) <= {"part"} or (pieces.keys() == {"day"} and pieces["day"] == "today"):
        return None
    rest = text
    for match in reversed(found):
        rest = f"{rest[: match.start()].rstrip(' ,')} {rest[match.end() :].lstrip(' ,')}"
    rest = re.sub(r"\s+(?=[.!?])", "", rest).strip().lstrip(".:; ")
    return TimePhrase(rest, pieces, leading=_is_edge(text[: found[0].start()]))


def _counts(match: re.Match[str], text: str) -> bool:
    """In mid-sentence, a bare number is no time: "at six degrees", "at one end"."""
    if not match["clock"] or re.search(r":|clock|[\d ][ap]\.?m\b|noon|mid", match["clock"].lower()):
        return True
    if _is_edge(text[: match.start()]):
        return not re.match(r" (?:end|side|corner|of|degrees?)\b", text[match.end() :])
    return _is_edge(text[match.end() :])


def _is_edge(text: str) -> bool:
    return bool(_EDGE.fullmatch(_PIECE.sub(" ", text)))


def timing_of(phrase: TimePhrase, now: datetime) -> Timing:
    """When a phrase that is said at some moment falls due. It raises `InputError` if unclear."""
    pieces, now = phrase.pieces, now.astimezone(clock.zone())
    stands_alone = pieces.keys() & {"delay", "interval"}
    mixed = (stands_alone and len(pieces) > 1) or {"day", "repeat"} <= pieces.keys()
    if mixed or any(";" in said for said in pieces.values()):
        raise InputError("That gives more than one time. Ask for each on its own.")
    if stands_alone:
        return _after_a_span(pieces, now)
    if "clock" not in pieces:
        raise InputError(f'At what time? Say it again with one, such as "{_example(pieces)}".')
    times = _times_of_day(pieces["clock"], " ".join(pieces.values()))
    if "repeat" in pieces:
        return _repeating(pieces["repeat"], times[0], now)
    if "day" in pieces or pieces.get("part", "").startswith("this"):
        day = _date(pieces.get("day", "today"), now.date())
        if "night" in pieces.get("day", "") and times[0].hour < 5:
            day += timedelta(days=1)
        walls = [datetime.combine(day, each) for each in times]
        if _mentions_weekday(pieces.get("day", "")):
            walls = [walls[0], walls[0] + timedelta(days=7)]
    else:
        days = (now.date(), now.date() + timedelta(days=1))
        walls = sorted(datetime.combine(day, each) for day in days for each in times)
    later = [moment for moment in map(_on_the_wall, walls) if moment.timestamp() > now.timestamp()]
    if not later:
        raise InputError(f"{in_words(_on_the_wall(walls[0]))} has passed.")
    return Timing(later[0])


def next_time(repeats: str, start: datetime, after: datetime) -> tuple[datetime, datetime]:
    """The first time after a moment that a recurrence gives: as a new `start`, and as it falls.

    Days follow the clock on the wall. Hours and minutes are counted in real time.
    """
    in_real_time = "MINUTELY" in repeats
    for wall in rrulestr(repeats, dtstart=start):
        moment = wall.replace(tzinfo=UTC) if in_real_time else _on_the_wall(wall)
        if moment.timestamp() > after.timestamp():
            return wall, moment
    raise InputError("That schedule never comes round.")


def in_words(moment: datetime) -> str:
    """A moment as it is shown back, such as "Monday 4 January 2027 at 08:00 GMT"."""
    local = moment.astimezone(clock.zone())
    return f"{local:%A} {local.day} {local:%B %Y} at {local:%H:%M %Z}".strip()


def _on_the_wall(wall: datetime) -> datetime:
    """A time that the clocks skip comes just as much later. One that they repeat is the first."""
    return tz.resolve_imaginary(wall.replace(tzinfo=clock.zone()))


def _example(pieces: dict[str, str]) -> str:
    return f"{pieces.get('repeat') or pieces.get('day')} at 8"


def _after_a_span(pieces: dict[str, str], now: datetime) -> Timing:
    said = pieces.get("delay") or pieces["interval"].replace("hourly", "every hour")
    span, now = span_in(said), now.astimezone(UTC)
    if span > LONGEST_WAIT:
        raise InputError(f"A request can wait at most {LONGEST_WAIT.days} days.")
    if "delay" in pieces:
        if span.days and not span.seconds:  # "In two days" keeps the time of day.
            return Timing(_on_the_wall(now.astimezone(clock.zone()).replace(tzinfo=None) + span))
        return Timing(now + span)
    if span < SHORTEST_REPEAT:
        raise InputError("A request can repeat at most once a minute.")
    repeats = f"FREQ=MINUTELY;INTERVAL={round(span.total_seconds() / 60)}"
    due = (now + span).replace(microsecond=0)
    return Timing(due, due.replace(tzinfo=None), repeats, said)


def span_in(said: str) -> timedelta:
    """The length of time that some words give, which is zero if they give none."""
    seconds = 0.0
    for part in re.finditer(rf"(.*?)(?<![a-z])({_UNIT})\b( and a half)?", said):
        amount = _amount(part[1]) + (0.5 if part[3] else 0)
        seconds += amount * _UNITS[part[2][0]]
    return timedelta(seconds=seconds)


def _amount(said: str) -> float:
    """The number in some words, which is one if they give none: "an hour", "every hour"."""
    values = _VALUES | _SHARES
    found = re.findall(r"\d+(?:\.\d)?|[a-z]+", said)
    numbers = [
        float(w) if w[0].isdigit() else values[w] for w in found if w[0].isdigit() or w in values
    ]
    return sum(numbers) if numbers else 1.0


def _times_of_day(said: str, context: str) -> list[time]:
    """What a clock's reading can mean. Of two, the one in the waking day comes first."""
    match = _CLOCK.search(re.sub(r"^(?:at )?(?:about |around )?", "", said))
    assert match is not None
    if match["named"]:
        return [time(0 if "night" in match["named"] else 12)]
    hour, minute = int(_amount(match["hour"])), 30 if match["half"] else 0
    if match["digits"] or match["minutes"]:
        minute = int(_amount(match["digits"] or match["minutes"]))
    elif match["offset"]:
        amount = _amount(match["offset"])
        minute = int(amount * 60 if amount < 1 else amount)
    if hour > 23 or minute > 59 or (match["half_day"] == "a" and hour > 12):
        raise InputError(f'"{said}" is no time of day.')
    morning, evening = hour % 12, hour % 12 + 12
    if hour > 12 or match["hour"].startswith("0"):
        hours = [hour]
    elif match["half_day"]:
        hours = [morning if match["half_day"] == "a" else evening]
    elif "night" in context:
        hours = [morning if morning < 5 else evening]
    elif "morning" in context:
        hours = [morning]
    elif "afternoon" in context or "evening" in context:
        hours = [evening]
    else:
        hours = [morning, evening] if morning >= 7 else [evening, morning]
    total = -minute if match["way"] == "to" else minute
    return [time(*divmod((each * 60 + total) % 1440, 60)) for each in hours]


def _mentions_weekday(said: str) -> bool:
    return any(day in said for day in _DAYS)


def _date(said: str, today: date) -> date:
    if said.startswith(("today", "tonight")):
        return today
    if "tomorrow" in said:
        return today + timedelta(days=2 if "after" in said else 1)
    if _mentions_weekday(said):
        weekday = next(number for number, day in enumerate(_DAYS) if day in said)
        return today + relativedelta(days=int(said.startswith("next")), weekday=weekday)
    try:
        day = parser.parse(said.replace("the ", ""), default=datetime.combine(today, time())).date()
    except (ValueError, OverflowError):
        raise InputError(f'"{said}" is no date.') from None
    has_year = re.search(r"\d{4}", said)
    return day if has_year or day >= today else day + relativedelta(years=1)


def _repeating(said: str, at: time, now: datetime) -> Timing:
    named = [number for number, day in enumerate(_DAYS) if day in said]
    if "weekend" in said:
        named = [5, 6]
    elif re.search(r"week ?day|working", said):
        named = [0, 1, 2, 3, 4]
    elif span := re.search(rf"({_DAY})s? to ({_DAY})", said):
        first, last = _DAYS.index(span[1]), _DAYS.index(span[2])
        named += [(first + step) % 7 for step in range((last - first) % 7)]
    if named:
        days = ",".join(_DAYS[number][:2].upper() for number in sorted(set(named)))
        repeats = f"FREQ=WEEKLY;BYDAY={days}"
    else:
        repeats = f"FREQ=DAILY;INTERVAL={2 if 'other' in said else 1}"
    start, due = next_time(repeats, datetime.combine(now.date(), at), now)
    shown = re.sub(_DAY, lambda day: day[0].title(), said)
    return Timing(due, start, repeats, f"{shown} at {at:%H:%M}")
