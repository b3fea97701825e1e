"""Scores how well a phrase names each class of a scene, by its words and the site's classes."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from lookplangraph.knowledge.classes import Classes
from lookplangraph.knowledge.words import TWO_SENSES, singular
from lookplangraph.language.lexicon import PACKAGING, PARTS, PORTIONS

# The scale on which a phrase fits a class, from the best to the worst.
EXACT = 1.0
SYNONYM = 0.98
COVERS = 0.9
"""The phrase names the class's kind, as "table" does for `coffee_table`."""
PART = 0.8
"""The phrase is a part of the class's name, as "milk" is of `jug_of_milk`."""
LEARNT = 0.75
"""The words do not name the class, but the matcher or an attribute says that it is meant."""
GUESS = 0.6
"""The matcher thinks it possible. That is good enough for a question, and no more."""

_PER_WORD_LEFT_OVER = 0.06
"""This costs less than a step of the scale, since the map may still confirm such a word."""
_SHARED_WORD = 0.25
"""A second word of the class's name lifts the fit to that of a synonym."""
_UNPACKED = 0.1
"""To take "the milk carton" for the milk costs a step."""
_REORDERED = 0.01
"""This cost only breaks ties."""


@dataclass(frozen=True)
class NameFit:
    """How well a phrase names a class."""

    score: float
    left_over: tuple[str, ...] = ()
    """The phrase's words that the class does not account for."""
    basis: float = EXACT
    """The step of the scale at which the class itself was matched, whatever is left over."""


class _Split(NamedTuple):
    """One way to divide a phrase into the name of a class and other words."""

    head: str
    others: tuple[str, ...]
    cost: float


def name_fits(phrase: str, names: Collection[str], classes: Classes) -> dict[str, NameFit]:
    """The best fit of a phrase to each of some class names that it may mean."""
    best: dict[str, NameFit] = {}
    for head, others, cost in _splits(phrase):
        other_words = [word for word in others if word != "of"]
        for name in names:
            basis = _basis(head, name, classes)
            if not basis or may_be_in_another_sense(head, name, names):
                continue
            left_over = tuple(word for word in other_words if not _has_word(name, word))
            if len(left_over) < len(other_words):
                basis = min(basis + _SHARED_WORD, max(basis, SYNONYM))
            score = basis - cost - _PER_WORD_LEFT_OVER * math.sqrt(len(left_over))
            if name not in best or score > best[name].score:
                best[name] = NameFit(score, left_over, basis)
    return best


def may_be_in_another_sense(said: str, name: str, names: Collection[str]) -> bool:
    """Whether a word with two senses may not mean a class that it looks like.

    "Glasses" may not mean the map's glass, and "glass" may not mean its glasses.
    """
    if said in TWO_SENSES:
        return any(other.endswith(singular(said)) for other in names)
    last = name.rpartition("_")[2]
    return last in TWO_SENSES and singular(last) == said


def _splits(phrase: str) -> Iterator[_Split]:
    """Each way to divide a phrase. The head of `red_mug_of_tea` may be `tea_mug` or `mug`."""
    words = phrase.split("_")
    for start in range(len(words)):
        before = tuple(words[:start])
        yield _Split("_".join(words[start:]), before, 0)
        if "of" in words[start + 1 : -1]:
            of = words.index("of", start + 1)
            holder, held = words[start:of], words[of + 1 :]
            yield _Split("_".join(held + holder), before, 0)
            yield _Split("_".join(holder), (*before, *held), _REORDERED)
    rest, _, last = phrase.rpartition("_")
    if rest and last in PARTS:  # "the fridge door"
        for split in _splits(rest):
            yield _Split(split.head, split.others, _REORDERED)
    elif rest and singular(last) in PACKAGING | PORTIONS:  # "the milk carton"
        for split in _splits(rest):
            yield _Split(split.head, (*split.others, last), _UNPACKED)


def _basis(said: str, name: str, classes: Classes) -> float:
    """The step of the scale at which a head names a class, or 0 if it does not."""
    if _spelling(said) == _spelling(name):
        return EXACT
    is_other_sense = said in TWO_SENSES and classes.is_a(name, TWO_SENSES[said])
    if classes.canonical(said) == classes.canonical(name) or is_other_sense:
        return SYNONYM
    holder, _, held = name.partition("_of_")
    if classes.is_a(name, said) or (held and classes.is_a(holder, said)):
        return COVERS
    *first_words, last_word = map(singular, name.split("_"))
    if not held and last_word in PACKAGING:
        held = "_".join(first_words)
    return PART if held and classes.is_a(held, said) else 0


def _has_word(name: str, word: str) -> bool:
    """Whether a name has a word, or a form of it: `canned_food` has "can"."""
    one = singular(word)
    forms = {word, one, f"{one}s", f"{one}ed", f"{one}{one[-1:]}ed", f"{one}ing"}
    return not forms.isdisjoint(name.split("_"))


@lru_cache(maxsize=65536)
def _spelling(name: str) -> str:
    """One form for `tea_pots` and `teapot`."""
    return "".join(map(singular, name.split("_")))
