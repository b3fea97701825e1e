"""How well a phrase names each class of a scene."""

import difflib
import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from lookplangraph.language.lexicon import COLOURS, loosely
from lookplangraph.language.meaning import is_ordinary, similarities
from lookplangraph.scene.classes import canonical, is_a, is_furniture, is_known, kinds
from lookplangraph.scene.names import singular

EXACT = 1.0
COVERS = 0.9
"""The phrase names the class's kind: "table" for `coffee_table`."""
PART = 0.8
"""The phrase is part of the class's name: "milk" for `jug_of_milk`."""
LOOSE = 0.75
GUESS = 0.6
WEAK = 0.5
"""Below this, only the encoder sees a likeness."""

_PER_WORD_LEFT_OVER, _SHARED_WORD = 0.06, 0.25
_SAME_MEANING = 0.6
_SIMILAR_FURNITURE = 0.45
_PACKAGING = frozenset("bag bottle box can carton container jar jug pack roll".split())
_PARTS = frozenset("basin button door lid seat switch tank top".split())
_PIECES = frozenset("half head loaf piece slice".split())


@dataclass(frozen=True)
class Fit:
    score: float
    left_over: tuple[str, ...] = ()
    """The phrase's words that the class does not account for."""


def fits(phrase: str, classes: Collection[str], listed: bool = False) -> dict[str, Fit]:
    """The classes that a phrase may mean. With `listed`, it is known to mean one of them."""
    found = _by_words(phrase, classes)
    whole = any(not fit.left_over for fit in found.values())
    if not whole and (respelt := _respelt(phrase, classes)) != phrase:
        found |= {
            c: f
            for c, f in _by_words(respelt, classes).items()
            if c not in found or f.score > found[c].score
        }
    return found or _by_meaning(phrase, list(classes), listed)


def readings(phrase: str) -> Iterator[tuple[str, tuple[str, ...], float]]:
    """Ways to split a phrase into a name, other words and a doubt: `red mug of tea` is a `mug`."""
    words = phrase.split("_")
    for start in range(len(words)):
        yield "_".join(words[start:]), tuple(words[:start]), 0
        if "of" in words[start + 1 : -1]:
            of = words.index("of", start + 1)
            holder, held, rest = words[start:of], words[of + 1 :], words[:start]
            yield "_".join(held + holder), tuple(rest), 0
            yield "_".join(holder), (*rest, *held), 0.01
    if len(words) > 1 and words[-1] in _PARTS:
        yield "_".join(words[:-1]), (), 0.01
    if len(words) > 1 and singular(words[-1]) in _PACKAGING | _PIECES:
        yield from ((name, rest, 0.2) for name, rest, _ in readings("_".join(words[:-1])))


def _by_words(phrase: str, classes: Collection[str]) -> dict[str, Fit]:
    found: dict[str, Fit] = {}
    for name, others, doubt in readings(phrase):
        for cls in classes:
            score = _score(name, cls)
            if not score or _is_other_sort(name, others, cls):
                continue
            left = tuple(word for word in others if word != "of" and not _has_word(cls, word))
            if len(left) < len(others) - others.count("of"):
                score = min(score + _SHARED_WORD, max(score, EXACT - 0.02))
            score -= doubt + _PER_WORD_LEFT_OVER * math.sqrt(len(left))
            if cls not in found or score > found[cls].score:
                found[cls] = Fit(score, left)
    return found


def _has_word(cls: str, word: str) -> bool:
    """Whether a class's name has a word, or a form of it: `canned_food` has "can"."""
    stem = singular(word)
    forms = {word, stem, f"{stem}s", f"{stem}ed", f"{stem}{stem[-1:]}ed", f"{stem}ing"}
    return not forms.isdisjoint(cls.split("_"))


def _is_other_sort(name: str, others: tuple[str, ...], cls: str) -> bool:
    """A wine bottle is no `spray_bottle`, though a green bottle may be."""
    if not others or "_" not in cls or canonical(name) == canonical(cls) or is_furniture(cls):
        return False
    sort = others[-1]
    return is_known(sort) and sort not in {"glass", *COLOURS} and not _has_word(cls, sort)


def _score(name: str, cls: str) -> float:
    if _joined(name) == _joined(cls):
        return EXACT
    if canonical(name) == canonical(cls):
        return EXACT - 0.02
    rank = next((at for at, other in enumerate(loosely(name)) if is_a(cls, other)), None)
    holder, _, held = cls.partition("_of_")
    if is_a(cls, name) or (held and is_a(holder, name)):
        return COVERS - 0.005 * (rank or 0)
    own = [singular(word) for word in cls.split("_")]
    if held and is_a(held, name):
        return PART
    if own[-1] in _PACKAGING and own[:-1] and is_a("_".join(own[:-1]), name):
        return PART
    if rank is not None:
        return LOOSE - 0.01 * rank - 0.005 * (cls not in loosely(name))
    if not is_known(name) and _has_word(cls, name):
        return GUESS
    if len(name) > 3 and not is_known(cls) and _joined(cls).endswith(_joined(name)):
        return GUESS
    return GUESS if canonical(cls) in kinds(name) else 0


def _joined(name: str) -> str:
    return singular(name.replace("_", ""))


def _respelt(phrase: str, classes: Collection[str]) -> str:
    """The phrase with each unknown word replaced by a scene's word that is a slip away."""
    vocabulary = {word for cls in classes for name in kinds(cls) for word in name.split("_")}
    vocabulary |= {_joined(cls) for cls in classes}

    def mend(word: str) -> str:
        if len(word) < 4 or is_known(word) or singular(word) in vocabulary:
            return word
        close = difflib.get_close_matches(singular(word), sorted(vocabulary), n=1, cutoff=0.75)
        return close[0] if close and not is_ordinary(word) else word

    return "_".join(map(mend, phrase.split("_")))


def _by_meaning(phrase: str, classes: list[str], listed: bool) -> dict[str, Fit]:
    """Two different things that common sense knows, such as a pear and a plum, are never one."""
    if is_known(phrase):
        classes = [cls for cls in classes if not is_known(cls)]
    floor = _SIMILAR_FURNITURE if listed else _SAME_MEANING
    scores = zip(classes, similarities(singular(phrase), classes), strict=True)
    left_over = tuple(phrase.split("_")[:-1])
    return {cls: Fit(score * LOOSE, left_over) for cls, score in scores if score >= floor}
