"""Reads numbers and measures by their value, so that "half a litre" equals "500 ml"."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from lookplangraph.knowledge import table
from lookplangraph.knowledge.words import singular

_NUMBERS: dict[str, float] = table("english")["numbers"]
_ORDINALS: dict[str, int] = table("english")["ordinals"]
_DIGITS = re.compile(r"(\d{1,9}(?:\.\d{1,9}|/[1-9]\d?)?)(st|nd|rd|th)?")
_MULTIPLIERS = ("dozen", "hundred", "thousand")
_SPELT_OUT = 4
"""A unit of this many letters counts as one of it even with no number, as in "the litre bag"."""


@dataclass(frozen=True)
class Quantity:
    """A number in the words from `start` up to `end`, with its unit if it has one."""

    start: int
    end: int
    number: float
    dimension: str | None = None
    """What the unit measures, such as volume or time."""
    unit: float = 1
    ordinal: bool = False

    @property
    def size(self) -> float:
        """The amount, in the dimension's smallest unit."""
        return round(self.number * self.unit, 6)


def quantities(words: Sequence[str]) -> list[Quantity]:
    """All the quantities in some words, from left to right."""
    found, position = [], 0
    while position < len(words):
        if quantity := quantity_at(words, position):
            found.append(quantity)
            position = quantity.end
        else:
            position += 1
    return found


def quantity_at(words: Sequence[str], start: int) -> Quantity | None:
    """The quantity that begins at one of some words, if any does."""
    word = words[start]
    if word in _ORDINALS:
        return Quantity(start, start + 1, _ORDINALS[word], ordinal=True)
    if digits := _DIGITS.fullmatch(word):
        number, end = float(Fraction(digits[1])), start + 1
        if digits[2]:
            return Quantity(start, end, number, ordinal=True)
    else:
        number, end = _spelt_number(words, start)
    if end == start:
        return _bare_unit(word, start)
    if list(words[end : end + 3]) == ["and", "a", "half"]:
        number, end = number + 0.5, end + 3
    has_article = word in ("half", "quarter") and list(words[end : end + 1]) in (["a"], ["an"])
    unit_at = end + 1 if has_article else end
    if unit_at < len(words) and (unit := _unit(words[unit_at])):
        return Quantity(start, unit_at + 1, number, *unit)
    return Quantity(start, end, number)


def _bare_unit(word: str, position: int) -> Quantity | None:
    unit = _unit(word)
    if unit is None or len(word) < _SPELT_OUT:
        return None
    dimension, size = unit
    if dimension == "length":  # A meter may be an instrument.
        return None
    return Quantity(position, position + 1, 1, dimension, size)


def _spelt_number(words: Sequence[str], start: int) -> tuple[float, int]:
    """The number that some words spell, such as "two hundred and five", and where it ends."""
    total, end = 0.0, start
    limit = math.inf  # The next word must be worth less than this.
    for word in words[start:]:
        value = _NUMBERS.get(word)
        if value is not None and word in _MULTIPLIERS:
            total, limit = (total or 1.0) * value, value
        elif value is not None and value < limit:
            total += value
            limit = 10 if value >= 20 else 0  # Only a digit can follow "twenty", and none "twelve".
        elif not (word == "and" and limit >= 100 and end > start):
            break
        end += 1
    if end > start and words[end - 1] == "and":
        end -= 1
    return total, end


def _unit(word: str) -> tuple[str, float] | None:
    """The dimension and the size of the unit that a word names."""
    return _units().get(word) or _units().get(singular(word))


@cache
def _units() -> dict[str, tuple[str, float]]:
    found: dict[str, tuple[str, float]] = {}
    for dimension, units in table("english")["units"].items():
        for names, size in units.items():
            found |= dict.fromkeys(names.split(), (dimension, size))
    return found
