"""Reads a time of day, such as "9pm", "17:05" or "half past three", for rules and for schedules.

Libraries for dates give one guess for "nine". This gives both of its meanings, so that a rule can
refuse what is ambiguous, and a schedule can take whichever comes next.
"""

import re
from datetime import time

from lookplangraph.errors import InputError

_UP_TO_NINETEEN = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "ninety": 90}
_NUMBER_WORDS = {word: value for value, word in enumerate(_UP_TO_NINETEEN)} | _TENS
_AMOUNT_WORDS = _NUMBER_WORDS | {"half": 0.5, "quarter": 0.25, "couple": 2, "other": 2}

NUMBER = (
    r"(?:\d{1,4}(?:\.\d)?"
    rf"|(?:twenty|thirty|forty|fifty)[ -](?:{'|'.join(_UP_TO_NINETEEN[1:10])})"
    rf"|{'|'.join(_NUMBER_WORDS)})"
)
"""The pattern of a number, in digits or in words."""

_HOUR_WORD = "|".join(_UP_TO_NINETEEN[1:13])
_NAMED = r"(?:12 |twelve )?(?:noon|midday|midnight)"
_OCLOCK = r" ?o['\u2019]? ?clock"
# The dot after "p.m" is left alone if it ends a sentence.
_AM_OR_PM = r"[ap]\.?m\b(?:\.(?!\s+(?-i:[A-Z])))?"
_PART_OF_DAY = r"in the (?:morning|afternoon|evening)|at night"
_SPOKEN = (
    rf"(?P<named>{_NAMED})"
    rf"|(?:(?P<offset>half|(?:a )?quarter|{NUMBER})(?: minutes)? (?P<way>past|to) "
    r"|(?P<half>half ))?"
    rf"(?P<hour>\d{{1,2}}|{_HOUR_WORD})(?:[:.](?P<digits>\d\d)| (?:oh )?(?P<minutes>{NUMBER})\b)?"
    rf"(?:{_OCLOCK})?(?: ?(?P<am_or_pm>{_AM_OR_PM}))?"
)
_TIME = re.compile(rf"(?:{_SPOKEN})(?: ?(?P<part>{_PART_OF_DAY}))?")

SPOKEN_TIME = re.sub(r"\(\?P<\w+>", "(?:", _SPOKEN)
"""The pattern of a time of day in any form, "ten to five" and "six thirty" included."""
PLAIN_TIME = (
    rf"(?:{_NAMED}|(?:\d{{1,2}}(?:[:.]\d\d)?|{_HOUR_WORD})"
    rf"(?:{_OCLOCK})?(?: ?(?:{_AM_OR_PM}|{_PART_OF_DAY}))?)(?![\w:])"
)
"""The pattern of a time of day that can stand in a range, where "ten to five" is two times."""

_FIRST_WAKING_HOUR = 7
_AMBIGUOUS_AT_NIGHT = 5
"""Said of the night, an earlier hour is after midnight, and a later one is before it."""
_MINUTES_IN_A_DAY = 24 * 60


def amount_in(text: str) -> float:
    """The sum of the numbers in some lower-case words. It is one if they have none: "an hour"."""
    numbers: list[float] = []
    for word in re.findall(r"\d+(?:\.\d)?|[a-z]+", text):
        if word[0].isdigit():
            numbers.append(float(word))
        elif word in _AMOUNT_WORDS:
            numbers.append(_AMOUNT_WORDS[word])
    return sum(numbers) if numbers else 1.0


def times_meant(text: str, context: str = "") -> list[time]:
    """The one or two times that a match of `SPOKEN_TIME` or `PLAIN_TIME` can mean.

    `context` is other words of the sentence, such as "tomorrow morning", which may settle the half
    of the day. Of two times, the one in the waking day comes first. An impossible time such as
    25:00 raises `InputError`.
    """
    text = text.lower()
    match = _TIME.fullmatch(text)
    if match is None:
        raise InputError(f'"{text}" is no time of day.')
    if match["named"]:
        return [time(0) if "midnight" in text else time(12)]

    hour, minutes = int(amount_in(match["hour"])), _minutes_in(match)
    part_of_day = match["part"] or ""
    if match["am_or_pm"]:
        part_of_day = "morning" if match["am_or_pm"].startswith("a") else "afternoon"
    if minutes > 59 or (hour, minutes) > (24, 0) or ("morning" in part_of_day and hour > 12):
        raise InputError(f'"{text}" is no time of day.')

    is_on_24_hour_clock = hour > 12 or (match["hour"].startswith("0") and not part_of_day)
    hours = [hour] if is_on_24_hour_clock else _hours_meant(hour, part_of_day or context)
    if match["way"] == "to":
        minutes = -minutes
    return [_time_at(each * 60 + minutes) for each in hours]


def _minutes_in(match: re.Match[str]) -> int:
    """The minutes past the hour, or to it."""
    if after_the_hour := match["digits"] or match["minutes"]:
        return int(amount_in(after_the_hour))
    if match["offset"]:
        amount = amount_in(match["offset"])
        return int(amount * 60 if amount < 1 else amount)
    return 30 if match["half"] else 0


def _hours_meant(hour: int, part_of_day: str) -> list[int]:
    """The hours from 0 to 23 that an hour of the twelve-hour clock can be."""
    morning, evening = hour % 12, hour % 12 + 12
    if "night" in part_of_day:
        if morning == _AMBIGUOUS_AT_NIGHT:
            return [evening, morning]
        return [morning] if morning < _AMBIGUOUS_AT_NIGHT else [evening]
    if "morning" in part_of_day:
        return [morning]
    if "afternoon" in part_of_day or "evening" in part_of_day:
        return [evening]
    return [morning, evening] if morning >= _FIRST_WAKING_HOUR else [evening, morning]


def _time_at(minutes_after_midnight: int) -> time:
    hour, minute = divmod(minutes_after_midnight % _MINUTES_IN_A_DAY, 60)
    return time(hour, minute)
