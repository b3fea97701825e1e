"""The hours of the day in which a rule holds, such as "between 21:00 and 07:00" or "after 9pm"."""

import re
from dataclasses import dataclass
from datetime import time

from lookplangraph.errors import InputError
from lookplangraph.scene.time_of_day import PLAIN_TIME, times_meant

MIDNIGHT, MORNING, NOON = time(0), time(6), time(12)

_DAILY = r"(?:(?:every|each) (?:day|night)|daily|at night|overnight)"
_BARE_RANGE = r"(?=\d\d?(?::\d\d| ?[ap]m)+ ?(?:[-\u2013]|to ))"
"""With no "from", a range must start as only a time does: "12:00-13:30", but not "rooms 1-4"."""
_PERIOD = re.compile(
    rf"(?:\b{_DAILY},? )?\b(?:"
    rf"(?P<outside>except |outside )?(?:between |from |{_BARE_RANGE})(?P<start>{PLAIN_TIME})"
    rf" ?(?:and|to|until|till|[-\u2013]) ?(?P<end>{PLAIN_TIME})"
    rf"|after (?P<after>{PLAIN_TIME})(?: (?:and|or) before (?P<and_before>{PLAIN_TIME}))?"
    rf"|before (?P<before>{PLAIN_TIME})(?: (?:and|or) after (?P<or_after>{PLAIN_TIME}))?"
    rf")(?:,? {_DAILY})?",
    re.IGNORECASE,
)
_HOUR_AND_MINUTE = re.compile(r"\d+[:.]\d\d")
_HOW_TO_WRITE_HOURS = 'Write the hours like "between 21:00 and 07:00" or "after 9pm".'


@dataclass(frozen=True)
class Hours:
    """A part of every day: from one time up to another, which may be on the next day."""

    start: time
    end: time

    def __contains__(self, moment: time) -> bool:
        if self.start < self.end:
            return self.start <= moment < self.end
        return moment >= self.start or moment < self.end

    def __str__(self) -> str:
        return f"from {_in_words(self.start)} until {_in_words(self.end)}"


def split_hours(text: str) -> tuple[str, Hours | None, str]:
    """Split a sentence into the text before the hours that it gives, those hours, and the rest.

    Hours that could be read in two ways raise `InputError`.
    """
    text = " ".join(text.split())
    period = _PERIOD.search(text)
    if period is None:
        return text, None, ""
    if _PERIOD.search(text, period.end()):
        raise InputError("it gives two spans of time. Give a rule for each.")
    hours = _hours_of(period)
    if hours.start == hours.end:
        raise InputError(f"its hours start and end at the same time. {_HOW_TO_WRITE_HOURS}")
    return text[: period.start()], hours, text[period.end() :]


def _hours_of(period: re.Match[str]) -> Hours:
    """The hours that a match of `_PERIOD` gives.

    With no start, they begin at midnight. With no end, they last until the next morning, or only
    until midnight if they start in the morning.
    """
    first = period["start"] or period["after"] or period["or_after"]
    last = period["end"] or period["and_before"] or period["before"]
    if first and last:
        start, end = _start_and_end(first, last)
        return Hours(end, start) if period["outside"] else Hours(start, end)
    if last:
        return Hours(MIDNIGHT, _unambiguous(times_meant(last), last))
    start = _unambiguous(times_meant(first), first)
    return Hours(start, MIDNIGHT if MORNING <= start < NOON else MORNING)


def _start_and_end(first: str, last: str) -> tuple[time, time]:
    """Read both ends of a range. One can settle the other: "1 to 3pm", or "21:00 to 7:00"."""
    starts, ends = times_meant(first), times_meant(last)
    both_have_minutes = _HOUR_AND_MINUTE.fullmatch(first) and _HOUR_AND_MINUTE.fullmatch(last)
    if both_have_minutes and 1 in (len(starts), len(ends)):
        return _on_24_hour_clock(first), _on_24_hour_clock(last)
    if len(ends) == 1:
        end = ends[0]
        for start in starts:
            is_in_same_half = (start < NOON) == (end < NOON)
            if is_in_same_half and start < end:
                return start, end
    return _unambiguous(starts, first), _unambiguous(ends, last)


def _on_24_hour_clock(text: str) -> time:
    hour, minute = map(int, re.split(r"[:.]", text))
    return time(hour % 24, minute)


def _unambiguous(times: list[time], text: str) -> time:
    if len(times) > 1:
        raise InputError(f'"{text}" could be in the morning or in the evening. Add am or pm.')
    return times[0]


def _in_words(moment: time) -> str:
    return "midnight" if moment == MIDNIGHT else f"{moment:%H:%M}"
