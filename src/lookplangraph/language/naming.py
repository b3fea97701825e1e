"""How well a phrase names each class of a scene."""

import difflib
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from lookplangraph.language.lexicon import COLOURS, loosely
from lookplangraph.language.meaning import is_ordinary, similarities
from lookplangraph.scene.classes import canonical, is_a, is_known, kinds
from lookplangraph.scene.names import singular

EXACT = 1.0
COVERS = 0.9
"""The phrase names the class's kind: "table" for `coffee_table`."""
PART = 0.8
"""The phrase is part of the class's name: "milk" for `jug_of_milk`."""
LOOSE = 0.75
GUESS = 0.6

_PER_WORD_LEFT_OVER = 0.06
_SAME_MEANING = 0.6
_SIMILAR_FURNITURE = 0.45
_PACKAGING = frozenset("bag bottle box can carton container jar jug pack roll".split())
_PARTS = frozenset("basin button door lid switch tank top".split())


@dataclass(frozen=True)
class Fit:
    score: float
    left_over: tuple[str, ...] = ()
    """The phrase's words that the class does not account for."""


def fits(phrase: str, classes: Collection[str], listed: bool = False) -> dict[str, Fit]:
    """The classes that a phrase may mean. With `listed`, it is known to mean one of them."""
    found = _by_words(phrase, classes)
    if not found and (respelt := _respelt(phrase, classes)) != phrase:
        found = _by_words(respelt, classes)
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
    for end in range(1, len(words)):
        if not COLOURS.intersection(words[:end]) and "of" not in words and "s" not in words:
            yield "_".join(words[:end]), tuple(words[end:]), 0.2


def _by_words(phrase: str, classes: Collection[str]) -> dict[str, Fit]:
    found: dict[str, Fit] = {}
    head = phrase.rpartition("_")[2]
    for name, left_over, doubt in readings(phrase):
        if doubt > 0.1 and is_known(head) and head not in _PACKAGING:
            continue  # a coffee table is no coffee, but a milk jug is milk
        for cls in classes:
            if score := _score(name, cls):
                own = cls.split("_")
                left = tuple(
                    word for word in left_over if singular(word) not in own and word != "of"
                )
                score -= doubt + _PER_WORD_LEFT_OVER * len(left) ** 0.5
                if cls not in found or score > found[cls].score:
                    found[cls] = Fit(score, left)
    return found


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
    if held and f"_{singular(name)}_" in f"_{'_'.join(own)}_":
        return PART
    if own[-1] in _PACKAGING and own[:-1] and is_a("_".join(own[:-1]), name):
        return PART
    if rank is not None:
        return LOOSE - 0.01 * rank
    if len(name) > 3 and not is_known(name) and singular(name) in own:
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
        if len(word) < 4 or is_known(word) or is_ordinary(word):
            return word
        close = difflib.get_close_matches(singular(word), sorted(vocabulary), n=1, cutoff=0.75)
        return close[0] if close else word

    return "_".join(map(mend, phrase.split("_")))


def _by_meaning(phrase: str, classes: list[str], listed: bool) -> dict[str, Fit]:
    """Two different things that common sense knows, such as a pear and a plum, are never one."""
    if is_known(phrase):
        classes = [cls for cls in classes if not is_known(cls)]
    floor = _SIMILAR_FURNITURE if listed else _SAME_MEANING
    scores = zip(classes, similarities(singular(phrase), classes), strict=True)
    left_over = tuple(phrase.split("_")[:-1])
    return {cls: Fit(score * LOOSE, left_over) for cls, score in scores if score >= floor}
