"""A part of every day, and the words that give one: "between 21:00 and 07:00", "after 9pm"."""

import re
from dataclasses import dataclass
from datetime import time

from lookplangraph.errors import InputError

MIDNIGHT, MORNING, NOON = time(0), time(6), time(12)

_HOURS_IN_LETTERS = "one two three four five six seven eight nine ten eleven twelve".split()
_HALF_OF_DAY = r"[ap]\.?m\b(?:\.(?!\s+(?-i:[A-Z])))?|in the (?:morning|afternoon|evening)|at night"
_TIME = (
    rf"(?:(?:12 )?(?:noon|midday|midnight)|(?:\d{{1,2}}(?:[:.]\d\d)?|{'|'.join(_HOURS_IN_LETTERS)})"
    rf"(?: ?o['\u2019]? ?clock)?(?: ?(?:{_HALF_OF_DAY}))?)(?![\w:])"
)
_DAILY = r"(?:(?:every|each) (?:day|night)|daily|at night|overnight)"
_PERIOD = re.compile(
    rf"(?:\b{_DAILY},? )?\b(?:"
    rf"(?P<outside>except |outside )?(?:between|from) (?P<start>{_TIME})"
    rf" ?(?:and|to|until|till|[-\u2013]) ?(?P<end>{_TIME})"
    rf"|after (?P<after>{_TIME})(?: (?:and|or) before (?P<and_before>{_TIME}))?"
    rf"|before (?P<before>{_TIME})(?: (?:and|or) after (?P<or_after>{_TIME}))?"
    rf")(?:,? {_DAILY})?",
    re.IGNORECASE,
)
_SAY_IT_SO = 'Write the hours like "between 21:00 and 07:00" or "after 9pm".'


@dataclass(frozen=True)
class Hours:
    """From one time of day up to another, which may be on the next day."""

    start: time
    end: time

    def __contains__(self, moment: time) -> bool:
        if self.start < self.end:
            return self.start <= moment < self.end
        return moment >= self.start or moment < self.end

    def __str__(self) -> str:
        start, end = ("midnight" if t == MIDNIGHT else f"{t:%H:%M}" for t in (self.start, self.end))
        return f"from {start} until {end}"


def split_hours(text: str) -> tuple[str, Hours | None, str]:
    """The text before the hours that a sentence gives, those hours, and the text after them.

    Hours that could be read in two ways are an error.
    """
    text = " ".join(text.split())
    found = _PERIOD.search(text)
    if found is None:
        return text, None, ""
    if _PERIOD.search(text, found.end()):
        raise InputError("it gives two spans of time. Give a rule for each.")
    hours = _hours(found)
    if hours.start == hours.end:
        raise InputError(f"its hours start and end at the same time. {_SAY_IT_SO}")
    return text[: found.start()], hours, text[found.end() :]


def _hours(period: re.Match[str]) -> Hours:
    """With no end, a ban lasts until the next morning, or until midnight if it starts by noon."""
    first = period["start"] or period["after"] or period["or_after"]
    last = period["end"] or period["and_before"] or period["before"]
    if first and last:
        start, end = _both(first, last)
        return Hours(end, start) if period["outside"] else Hours(start, end)
    if last:
        return Hours(MIDNIGHT, _only(_readings(last), last))
    start = _only(_readings(first), first)
    return Hours(start, MIDNIGHT if MORNING <= start < NOON else MORNING)


def _both(first: str, last: str) -> tuple[time, time]:
    """One end can show what the other means: "from 1 to 3pm", "from 21:00 to 7:00"."""
    starts, ends = _readings(first), _readings(last)
    on_24_hour_clock = all(re.fullmatch(r"\d+[:.]\d\d", text) for text in (first, last))
    if on_24_hour_clock and min(len(starts), len(ends)) == 1:
        return _as_written(first), _as_written(last)
    if len(starts) > 1 and len(ends) == 1:
        same_half = [t for t in starts if (t < NOON) == (ends[0] < NOON) and t < ends[0]]
        starts = same_half or starts
    return _only(starts, first), _only(ends, last)


def _as_written(text: str) -> time:
    hour, minute = map(int, re.split(r"[:.]", text))
    return time(hour % 24, minute)


def _readings(text: str) -> list[time]:
    """The times that some words could mean. "Nine" has two."""
    text = text.lower()
    if "midnight" in text or "midday" in text or re.search(r"\bnoon", text):
        return [MIDNIGHT if "midnight" in text else NOON]
    parts = re.match(r"(\d+|[a-z]+?(?=\b|[ap]\.?m|o.?clock))(?:[:.](\d\d))?(.*)", text)
    assert parts is not None
    digits, minutes, rest = parts.groups()
    hour = int(digits) if digits.isdigit() else _HOURS_IN_LETTERS.index(digits) + 1
    minute = int(minutes or 0)
    half = re.search(r"[ap](?=\.?m)|morning|afternoon|evening|night", rest)
    is_morning = half is not None and half[0] in ("a", "morning")
    if minute > 59 or (hour, minute) > (24, 0) or (is_morning and hour > 12):
        raise InputError(f'"{text}" is no time of day.')
    if hour > 12 or (digits.startswith("0") and not half):
        return [time(hour % 24, minute)]
    morning, evening = time(hour % 12, minute), time(hour % 12 + 12, minute)
    if half is None:
        return [morning, evening]
    is_small_hours = half[0] == "night" and morning < MORNING
    return [morning if is_morning or is_small_hours else evening]


def _only(readings: list[time], text: str) -> time:
    if len(readings) > 1:
        raise InputError(f'"{text}" could be in the morning or in the evening. Add am or pm.')
    return readings[0]
