"""Finds the time in a request, such as "at six", "in ten minutes" or "every weekday at 8".

`find_time` takes the words that say when out of a sentence, and `timing_of` works out the moment
that they mean. `dateutil` does the arithmetic of the calendar. Libraries that search free text for
dates take any number for one, so that "table 6" would put a request off.
"""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from dateutil import parser, tz
from dateutil.relativedelta import relativedelta
from dateutil.rrule import rrulestr

from lookplangraph import clock
from lookplangraph.errors import InputError
from lookplangraph.scene.time_of_day import NUMBER, SPOKEN_TIME, amount_in, times_meant

SHORTEST_REPEAT = timedelta(minutes=1)
LONGEST_WAIT = timedelta(days=366)
MORE_THAN_ONE_TIME = "That gives more than one time. Ask for each on its own."

_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_SECONDS_BY_INITIAL = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_END_OF_SMALL_HOURS = 5
"""An earlier hour of "tonight" or "Friday night" is after midnight, so it is on the next day."""

_UNIT = r"(?:seconds?|secs?|minutes?|mins?|hours?|hrs?|days?|weeks?)"
_AMOUNT = rf"(?:{NUMBER}(?: and a half)?|half an?|(?:a )?quarter of an|a couple of|an?)"
_SPAN = rf"{_AMOUNT} ?{_UNIT}(?: and a half|(?: and)? {NUMBER} ?{_UNIT})?"
_DAY = rf"(?:{'|'.join(_WEEKDAYS)})"
_DAY_LIST = rf"{_DAY}s?(?:(?:,| and|, and| to) {_DAY}s?)*"
_PART = r"(?:morning|afternoon|evening|night)"
_MONTH = (
    r"(?:january|february|march|april|may|june|july|august|september|october|november|december)"
)
_NTH = r"\d{1,2}(?:st|nd|rd|th)?"
_AT = r"(?:at (?:about |around )?|around )"
_PIECE_PATTERNS = {
    # "in ten minutes"
    "delay": rf"in (?:about |around )?{_SPAN}(?:['\u2019]?s? time)?|{_SPAN} from now",
    # "every two hours"
    "interval": rf"(?:every|each) (?:other |{_AMOUNT} |half )?(?:minutes?|mins?|hours?)|hourly",
    # "every weekday"
    "repeat": (
        rf"(?:every|each) (?:(?:other day|day|weekday|week day|working day|weekend|{_DAY_LIST})"
        rf"(?: {_PART})?|{_PART})|daily|nightly"
        rf"|(?:on |at )?(?:weekdays|weekends|(?={_DAY}s){_DAY_LIST})"
    ),
    # "tomorrow", "on 20 January"
    "day": (
        rf"(?:today|tonight|(?:the day after )?tomorrow|(?:on|next|this) {_DAY})(?: {_PART})?"
        rf"|on (?:the )?{_NTH}(?: of)? {_MONTH}(?: \d{{4}})?|on {_MONTH} {_NTH}(?:,? \d{{4}})?"
        r"|on \d{4}-\d\d-\d\d"
    ),
    # "in the evening"
    "part": rf"(?:in the|this|at) {_PART}",
    # "at six"
    "clock": rf"{_AT}(?:{SPOKEN_TIME})(?: sharp)?",
    # "when the dishwasher finishes"
    "after": (
        r"(?:when|once|after|as soon as) (?:the |my |our )?(?P<appliance>\w+(?: \w+){0,2}?)"
        r"(?:['\u2019]s| is| has)? (?:finish(?:es|ed)|done|end(?:s|ed)|stop(?:s|ped))(?: running)?"
    ),
}
_PIECE = re.compile(
    "|".join(rf"\b(?P<{name}>{each})(?![\w'\u2019:])" for name, each in _PIECE_PATTERNS.items()),
    re.IGNORECASE,
)
_ONLY_FILLERS = re.compile(
    r"(?:[\s,.;:!?]|\b(?:please|thanks|thank you|and|then|ok|okay|hey|robot|so|for me)\b)*",
    re.IGNORECASE,
)
_SURELY_A_TIME = re.compile(r":|clock|[\d ][ap]\.?m\b|noon|mid", re.IGNORECASE)
_MIDNIGHT = re.compile(r"midnight|\b(?:12|twelve)(?:[:.]00)? ?a\.?m")
_COUNTED_NOUN = re.compile(r" (?:end|side|corner|of|degrees?)\b")


@dataclass(frozen=True)
class TimePhrase:
    """The words of a request that say when it is to be done."""

    rest: str
    """The request without those words."""
    pieces: dict[str, str]
    """The words in lower case, under the names in `_PIECE_PATTERNS`, such as `day` and `clock`."""
    leading: bool
    """Whether they open the sentence, so that they surely cover the whole request."""

    @property
    def part_of_day(self) -> str | None:
        """The word such as "evening" that goes with the day or the time, if there is one."""
        said = " ".join(self.pieces.get(name, "") for name in ("day", "repeat", "part"))
        match = re.search(_PART, said)
        return match[0] if match else None

    @property
    def may_be_either_midnight(self) -> bool:
        """Whether it may mean the start of a day or its end, as "on Friday at midnight" may."""
        names_a_day = "day" in self.pieces or bool(_weekdays_in(self.pieces.get("repeat", "")))
        is_midnight = _MIDNIGHT.search(self.pieces.get("clock", "")) is not None
        return names_a_day and is_midnight and self.part_of_day is None


@dataclass(frozen=True)
class Timing:
    """When something is first due, and how it repeats. `Schedule` explains the fields."""

    due: datetime
    start: datetime | None = None
    repeats: str | None = None
    repeats_in_words: str | None = None


def find_time(text: str) -> TimePhrase | None:
    """The words in a sentence that put it off until later, if there are any."""
    matches = [match for match in _PIECE.finditer(text) if _is_a_time(match, text)]
    pieces: dict[str, str] = {}
    for match in matches:
        for name, said in match.groupdict().items():
            if said and name in pieces:
                pieces[name] += f"; {said}"  # `timing_of` refuses a piece that is given twice.
            elif said:
                pieces[name] = said.casefold()
    # "This morning" or "today" alone usually describes a thing: "the mug that I used today".
    if set(pieces) <= {"part"} or pieces == {"day": "today"}:
        return None

    rest = text
    for match in reversed(matches):
        rest = f"{rest[: match.start()].rstrip(' ,')} {rest[match.end() :].lstrip(' ,')}"
    rest = re.sub(r"\s+(?=[.!?])", "", rest).strip().lstrip(".:; ")
    return TimePhrase(rest, pieces, leading=_says_nothing_else(text[: matches[0].start()]))


def timing_of(phrase: TimePhrase, now: datetime) -> Timing:
    """When a phrase that is said at `now` falls due. It raises `InputError` if that is unclear."""
    pieces, now = phrase.pieces, now.astimezone(clock.zone())
    is_a_span = "delay" in pieces or "interval" in pieces
    is_mixed = (is_a_span and len(pieces) > 1) or ("day" in pieces and "repeat" in pieces)
    if is_mixed or any(";" in said for said in pieces.values()):
        raise InputError(MORE_THAN_ONE_TIME)
    if "delay" in pieces:
        return _after_a_delay(pieces["delay"], now)
    if "interval" in pieces:
        return _at_intervals(pieces["interval"].replace("hourly", "every hour"), now)
    if "clock" not in pieces:
        day = pieces.get("repeat") or pieces.get("day")
        raise InputError(f'At what time? Say it again with one, such as "{day} at 8".')

    time_of_day = re.sub(rf"^{_AT}| sharp$", "", pieces["clock"])
    if re.match(r"24(?! (?:minutes|past|to))", time_of_day):  # It can only end a range of hours.
        raise InputError(f'"{time_of_day}" is no time of day.')
    times = times_meant(time_of_day, context=" ".join(pieces.values()))
    is_next_day = phrase.part_of_day in ("evening", "night") and times[0].hour < _END_OF_SMALL_HOURS
    if "repeat" in pieces:
        return _on_certain_days(pieces["repeat"], times[0], is_next_day, now)
    wall_times = _wall_times(pieces, times, is_next_day, now.date())
    candidates = [_in_site_zone(each) for each in wall_times]
    for moment in candidates:
        if moment.timestamp() > now.timestamp():
            return Timing(moment)
    raise InputError(f"{moment_in_words(candidates[0])} has passed.")


def next_time(repeats: str, start: datetime, after: datetime) -> tuple[datetime, datetime]:
    """The first occurrence of a recurrence rule after some moment.

    It is returned twice: with no time zone, to be the rule's new `start`, and as the real moment.
    Days follow the clock on the wall, while hours and minutes are counted in real time.
    """
    counts_real_time = "MINUTELY" in repeats
    for wall_time in rrulestr(repeats, dtstart=start):
        moment = wall_time.replace(tzinfo=UTC) if counts_real_time else _in_site_zone(wall_time)
        if moment.timestamp() > after.timestamp():
            return wall_time, moment
    raise InputError("That schedule never comes round.")


def span_in(text: str) -> timedelta:
    """The length of time that some lower-case words give, which is zero if they give none."""
    seconds = 0.0
    for amount, unit, and_a_half in re.findall(rf"(.*?)(?<![a-z])({_UNIT})\b( and a half)?", text):
        count = amount_in(amount) + (0.5 if and_a_half else 0)
        seconds += count * _SECONDS_BY_INITIAL[unit[0]]
    return timedelta(seconds=seconds)


def moment_in_words(moment: datetime) -> str:
    """A moment as it is shown to a person, such as "Monday 4 January 2027 at 08:00 GMT"."""
    local = moment.astimezone(clock.zone())
    return f"{local:%A} {local.day} {local:%B %Y} at {local:%H:%M %Z}".strip()


def _is_a_time(match: re.Match[str], text: str) -> bool:
    """A bare number is a time only at either end of a sentence, unlike "at six degrees"."""
    if not match["clock"] or _SURELY_A_TIME.search(match["clock"]):
        return True
    before, after = text[: match.start()], text[match.end() :]
    if _says_nothing_else(before):
        return not _COUNTED_NOUN.match(after)
    return _says_nothing_else(after)


def _says_nothing_else(text: str) -> bool:
    """Whether some words are only times and politeness."""
    return bool(_ONLY_FILLERS.fullmatch(_PIECE.sub(" ", text)))


def _in_site_zone(wall_time: datetime) -> datetime:
    """The moment at which the site's clocks show a time.

    A time that the clocks skip comes as much later as they jump. Of one that they repeat, it is
    the first.
    """
    return tz.resolve_imaginary(wall_time.replace(tzinfo=clock.zone()))


def _span_within_limit(text: str) -> timedelta:
    span = span_in(text)
    if span > LONGEST_WAIT:
        raise InputError(f"A request can wait at most {LONGEST_WAIT.days} days.")
    return span


def _after_a_delay(said: str, now: datetime) -> Timing:
    span = _span_within_limit(said)
    if span.days and not span.seconds:  # "In two days" keeps the time of day.
        return Timing(_in_site_zone(now.replace(tzinfo=None) + span))
    return Timing(now.astimezone(UTC) + span)


def _at_intervals(said: str, now: datetime) -> Timing:
    span = _span_within_limit(said)
    if span < SHORTEST_REPEAT:
        raise InputError("A request can repeat at most once a minute.")
    repeats = f"FREQ=MINUTELY;INTERVAL={round(span.total_seconds() / 60)}"
    due = (now.astimezone(UTC) + span).replace(microsecond=0)
    return Timing(due, due.replace(tzinfo=None), repeats, said)


def _on_certain_days(said: str, at: time, is_next_day: bool, now: datetime) -> Timing:
    """The timing of "every day", "on Saturdays" and the like, at one time of day."""
    if weekdays := _weekdays_in(said):
        initials = [_WEEKDAYS[(number + is_next_day) % 7][:2].upper() for number in weekdays]
        repeats = f"FREQ=WEEKLY;BYDAY={','.join(initials)}"
    else:
        repeats = f"FREQ=DAILY;INTERVAL={2 if 'other' in said else 1}"
    start, due = next_time(repeats, datetime.combine(now.date(), at), now)
    capitalised = re.sub(_DAY, lambda day: day[0].title(), said)
    that_night = " that night" if weekdays and is_next_day and "night" not in said else ""
    return Timing(due, start, repeats, f"{capitalised} at {at:%H:%M}{that_night}")


def _weekdays_in(said: str) -> list[int]:
    """The days of the week that some words name, in order, with 0 for Monday."""
    if "weekend" in said:
        return [5, 6]
    if re.search(r"week ?day|working", said):
        return [0, 1, 2, 3, 4]
    named = {number for number, day in enumerate(_WEEKDAYS) if day in said}
    if day_range := re.search(rf"({_DAY})s? to ({_DAY})", said):
        first, last = _WEEKDAYS.index(day_range[1]), _WEEKDAYS.index(day_range[2])
        named |= {(first + step) % 7 for step in range((last - first) % 7)}
    return sorted(named)


def _wall_times(
    pieces: dict[str, str], times: list[time], is_next_day: bool, today: date
) -> list[datetime]:
    """The dates and times that a phrase for one occasion can mean, the likeliest first."""
    if "day" not in pieces and not pieces.get("part", "").startswith("this"):
        tomorrow = today + timedelta(days=1)
        return sorted(datetime.combine(day, each) for day in (today, tomorrow) for each in times)
    said = pieces.get("day", "today")
    day = _date_in(said, today)
    if is_next_day:
        day += timedelta(days=1)
    if _weekdays_in(said):  # Said on a Monday at nine, "on Monday at 8" is next week.
        this_week = datetime.combine(day, times[0])
        return [this_week, this_week + timedelta(days=7)]
    return [datetime.combine(day, each) for each in times]


def _date_in(said: str, today: date) -> date:
    """The date that a `day` piece means. With no year, it is the next such date."""
    if said.startswith(("today", "tonight")):
        return today
    if "tomorrow" in said:
        return today + timedelta(days=2 if "after" in said else 1)
    if weekdays := _weekdays_in(said):
        days_to_skip = 1 if said.startswith("next") else 0
        return today + relativedelta(days=days_to_skip, weekday=weekdays[0])
    try:
        day = parser.parse(said.replace("the ", ""), default=datetime.combine(today, time())).date()
    except (ValueError, OverflowError):
        raise InputError(f'"{said}" is no date.') from None
    has_year = re.search(r"\d{4}", said)
    if day < today and not has_year:
        return day + relativedelta(years=1)
    return day
