"""How well a phrase names each class of a scene, by its words and the site's classes alone."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache

from lookplangraph.knowledge.classes import Classes
from lookplangraph.knowledge.words import TWO_SENSES, singular
from lookplangraph.language.lexicon import PACKAGING, PARTS, PORTIONS

EXACT = 1.0
SYNONYM = 0.98
COVERS = 0.9
"""The phrase names the class's kind: "table" for `coffee_table`."""
PART = 0.8
"""The phrase is part of the class's name: "milk" for `jug_of_milk`."""
LEARNT = 0.75
"""The words do not say so, but the matcher or an attribute does."""

_PER_WORD_LEFT_OVER = 0.06
"""Less than a step of the scale above, since the map may still confirm such a word."""
_SHARED_WORD = 0.25
"""A second word of the class's name lifts the fit to that of a synonym."""
_UNPACKED = 0.1
"""To take "the milk carton" for the milk costs a step."""
_REORDERED = 0.01
"""This only breaks ties."""


@dataclass(frozen=True)
class Fit:
    """How well a phrase names a class."""

    score: float
    left_over: tuple[str, ...] = ()
    """The phrase's words that the class does not account for."""
    basis: float = EXACT
    """How the class's own name was matched, whatever is left over."""


def fits(phrase: str, names: Collection[str], classes: Classes) -> dict[str, Fit]:
    """The names that a phrase may mean."""
    found: dict[str, Fit] = {}
    for head, others, doubt in splittings(phrase):
        for name in names:
            basis = _score(head, name, classes)
            if not basis or may_be_in_another_sense(head, name, names):
                continue
            said = [word for word in others if word != "of"]
            left = tuple(word for word in said if not _has_word(name, word))
            if len(left) < len(said):
                basis = min(basis + _SHARED_WORD, max(basis, SYNONYM))
            score = basis - doubt - _PER_WORD_LEFT_OVER * math.sqrt(len(left))
            if name not in found or score > found[name].score:
                found[name] = Fit(score, left, basis)
    return found


def splittings(phrase: str) -> Iterator[tuple[str, tuple[str, ...], float]]:
    """Ways to split a phrase into a name, other words and a doubt: `red mug of tea` is a `mug`."""
    words = phrase.split("_")
    for start in range(len(words)):
        yield "_".join(words[start:]), tuple(words[:start]), 0
        if "of" in words[start + 1 : -1]:
            of = words.index("of", start + 1)
            holder, held, rest = words[start:of], words[of + 1 :], words[:start]
            yield "_".join(held + holder), tuple(rest), 0
            yield "_".join(holder), (*rest, *held), _REORDERED
    *first, last = words
    if first and (last in PARTS or singular(last) in PACKAGING | PORTIONS):
        doubt = _REORDERED if last in PARTS else _UNPACKED
        kept = () if last in PARTS else (last,)
        yield from ((name, rest + kept, doubt) for name, rest, _ in splittings("_".join(first)))


def may_be_in_another_sense(said: str, name: str, names: Collection[str]) -> bool:
    """Where there is a glass, "glasses" is left to the matcher. So is "glass" for glasses."""
    if said in TWO_SENSES:
        return any(other.endswith(singular(said)) for other in names)
    last = name.rpartition("_")[2]
    return last in TWO_SENSES and singular(last) == said


def _has_word(name: str, word: str) -> bool:
    """Whether a name has a word, or a form of it: `canned_food` has "can"."""
    one = singular(word)
    forms = {word, one, f"{one}s", f"{one}ed", f"{one}{one[-1:]}ed", f"{one}ing"}
    return not forms.isdisjoint(name.split("_"))


def _score(said: str, name: str, classes: Classes) -> float:
    if _joined(said) == _joined(name):
        return EXACT
    is_other_sense = said in TWO_SENSES and classes.is_a(name, TWO_SENSES[said])
    if classes.canonical(said) == classes.canonical(name) or is_other_sense:
        return SYNONYM
    holder, _, held = name.partition("_of_")
    if classes.is_a(name, said) or (held and classes.is_a(holder, said)):
        return COVERS
    *contents, last = (singular(word) for word in name.split("_"))
    is_packed = bool(held) or last in PACKAGING
    return PART if is_packed and classes.is_a(held or "_".join(contents), said) else 0


@lru_cache(maxsize=65536)
def _joined(name: str) -> str:
    return "".join(map(singular, name.split("_")))
