"""Numbers and measures in words, by value: "half a litre" is "500 ml"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from lookplangraph.knowledge import table
from lookplangraph.knowledge.words import singular

_NUMBERS: dict[str, float] = table("english")["numbers"]
_ORDINALS: dict[str, int] = table("english")["ordinals"]
_UNITS: dict[str, tuple[str, float]] = {
    name: (dimension, size)
    for dimension, units in table("english")["units"].items()
    for names, size in units.items()
    for name in names.split()
}
_DIGITS = re.compile(r"(\d{1,9}(?:\.\d{1,9}|/[1-9]\d?)?)(st|nd|rd|th)?")
_MULTIPLIERS = ("dozen", "hundred", "thousand")
_SPELT_OUT = 4
"""A unit of this many letters is one even without a number, as in "the litre bag"."""


@dataclass(frozen=True)
class Quantity:
    """A number in a run of words, with its unit if it has one."""

    start: int
    end: int
    number: float
    dimension: str | None = None
    unit: float = 1
    ordinal: bool = False

    @property
    def size(self) -> float:
        """In the dimension's smallest unit."""
        return round(self.number * self.unit, 6)


def quantities(words: Sequence[str]) -> list[Quantity]:
    found, at = [], 0
    while at < len(words):
        quantity = quantity_at(words, at)
        found += [quantity] if quantity else []
        at = quantity.end if quantity else at + 1
    return found


def quantity_at(words: Sequence[str], start: int) -> Quantity | None:
    word = words[start]
    digits = _DIGITS.fullmatch(word)
    if digits and digits[2]:
        return Quantity(start, start + 1, float(Fraction(digits[1])), ordinal=True)
    if word in _ORDINALS:
        return Quantity(start, start + 1, _ORDINALS[word], ordinal=True)
    number, end = (float(Fraction(digits[1])), start + 1) if digits else _spelt(words, start)
    if list(words[end : end + 3]) == ["and", "a", "half"] and end > start:
        number, end = number + 0.5, end + 3
    has_article = word in ("half", "quarter") and list(words[end : end + 1]) in (["a"], ["an"])
    at = end + 1 if has_article else end
    name = words[at] if at < len(words) else ""
    unit = _UNITS.get(name) or _UNITS.get(singular(name))
    if unit and end > start:
        return Quantity(start, at + 1, number, *unit)
    if unit and len(word) >= _SPELT_OUT and unit[0] != "length":  # A meter may be an instrument.
        return Quantity(start, start + 1, 1, *unit)
    return Quantity(start, end, number) if end > start else None


def _spelt(words: Sequence[str], start: int) -> tuple[float, int]:
    """The number that some words spell, and where it ends."""
    total, room, end = 0.0, float("inf"), start
    for word in words[start:]:
        value = _NUMBERS.get(word)
        if value is not None and word in _MULTIPLIERS:
            total, room = (total or 1.0) * value, value
        elif value is not None and value < room:
            total += value
            room = 10 if value >= 20 else 0  # Only a digit can follow "twenty", and none "twelve".
        elif not (word == "and" and room >= 100 and end > start):
            break
        end += 1
    ends_on_and = end > start and words[end - 1] == "and"
    return total, end - 1 if ends_on_and else end
