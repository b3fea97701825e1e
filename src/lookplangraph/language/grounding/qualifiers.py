"""Accounts for the words of a name besides its class, where the map says them in so many words.

Numbers, codes and owners match by value or not at all. Other words are left to the matcher.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from functools import cached_property
from itertools import pairwise

from lookplangraph.knowledge.words import singular
from lookplangraph.language import lexicon
from lookplangraph.language.quantities import Quantity, quantities
from lookplangraph.language.text import split_words, stem
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of, slug
from lookplangraph.scene.node import Node

_SMALL_WORDS = frozenset("the of and s with for in on".split())
_SILENT = lexicon.PACKAGING | lexicon.PORTIONS | lexicon.NUMBERING
_OWNED = frozenset(["seat", "door"])
"""Parts that a person may have as well: "Ana's seat" is not Ana."""


class Sort(Enum):
    """What kind of qualifier."""

    WORD = auto()
    NUMBER = auto()
    """With or without a unit."""
    CODE = auto()
    """Such as the letter of "bay A", or "M6"."""
    OWNER = auto()


class Verdict(IntEnum):
    """From the best to the worst."""

    CONFIRMED = auto()
    NEARBY = auto()
    """It is true of where the node is."""
    LOOSE = auto()
    """The map does not say, but it is a mere look, such as "small"."""
    UNSURE = auto()
    """The map does not say, and it matters."""
    DENIED = auto()


@dataclass(frozen=True)
class Qualifier:
    """Words of a name that tell which one of a class is meant."""

    words: tuple[str, ...]
    sort: Sort = Sort.WORD
    quantity: Quantity | None = None

    def __str__(self) -> str:
        return " ".join(self.words) + "'s" * (self.sort is Sort.OWNER)


def take_apart(words: Sequence[str]) -> tuple[list[str], list[Qualifier]]:
    """The words that may name a class, and the numbers, codes and owners among them."""
    rest, found = list(words), list[Qualifier]()
    if rest[-2:-1] == ["s"] and rest[:-2] and rest[-1] in lexicon.PARTS - _OWNED:
        del rest[-2:]
    if "s" in rest[1:-1]:
        cut = rest.index("s", 1)
        owner = [word for word in rest[:cut] if word not in lexicon.TITLES] or rest[:cut]
        found.append(Qualifier(tuple(owner[-1:]), Sort.OWNER))
        rest = [*owner[:-1], *rest[cut + 1 :]]
    for quantity in reversed(quantities(rest)):
        is_name = quantity.ordinal and rest[quantity.end :][:1] == ["aid"]
        if not is_name and quantity.end - quantity.start < len(rest):
            found.append(
                Qualifier(tuple(rest[quantity.start : quantity.end]), Sort.NUMBER, quantity)
            )
            del rest[quantity.start : quantity.end]
    while len(rest) > 1 and (len(rest[-1]) == 1 or rest[-1] in lexicon.NUMBERING):
        last = rest.pop()
        if len(last) == 1:
            found.append(Qualifier((last,), Sort.CODE))
    letters = [word for word in rest if len(word) == 1 and word.isascii() and word not in "aisot"]
    codes = [word for word in rest if (_has_digit(word) or word in letters) and len(rest) > 1]
    found += [Qualifier((code,), Sort.CODE) for code in codes]
    return [word for word in rest if word not in codes] or rest, found


def described_by(words: Sequence[str]) -> list[Qualifier]:
    """Words that are known to be no part of a class's name."""
    rest, found = take_apart([*words, "thing"])
    for word in rest[:-1]:
        is_silent = singular(word) in _SILENT and word not in lexicon.NEGATING
        if word not in _SMALL_WORDS | lexicon.TITLES and not is_silent:
            found.append(Qualifier((word,), Sort.CODE if len(word) == 1 else Sort.WORD))
    return found


def _has_digit(word: str) -> bool:
    return any(map(str.isdigit, word))


class Profile:
    """All that the map says of one node, as words."""

    def __init__(self, node: Node, scene: Scene) -> None:
        self.node, self.scene = node, scene
        texts = (*node.attributes, node.cls, class_of(node.id), *node.states)
        self._phrases = [split_words(text) for text in texts]
        self.words = {slug(word) for phrase in self._phrases for word in phrase} - {""}
        self.stems = set(map(self._key, self.words))

    def judge(self, qualifier: Qualifier, said: Sequence[str]) -> Verdict:
        """What the map's own words make of a qualifier. `said` is the whole name."""
        if qualifier.quantity:
            return self._judge_number(qualifier.quantity, said)
        keys = set(map(self._key, qualifier.words))
        if keys <= self._stems_as_in(said):
            return Verdict.CONFIRMED
        if self._contradicts(qualifier):
            return Verdict.DENIED
        return Verdict.NEARBY if keys <= self._around else Verdict.UNSURE

    def unexplained(self, said: Sequence[str]) -> set[str]:
        """The words that single this node out, and that were not said."""
        classes = self.scene.domain.classes
        name = self.node.cls.split("_")
        name = name if len(name) > 1 and not classes.is_a("_".join(said), self.node.cls) else []
        attributes = [word for text in self.node.attributes for word in slug(text).split("_")]
        own = {word for word in (*name[:-1], *attributes) if not _has_digit(word)} - _SMALL_WORDS
        keys = set(map(self._key, said))
        return {w for w in own if self._key(w) not in keys and w not in _SILENT | lexicon.COLOURS}

    @property
    def owners(self) -> set[str]:
        """The names that its attributes give as its owner's."""
        pairs = (pair for phrase in self._phrases for pair in pairwise(phrase))
        people = {class_of(person) for person in self.scene.people} - {self.node.id}
        return {slug(word) for word, ending in pairs if ending == "'s"} | (people & self.words)

    def _key(self, word: str) -> str:
        return stem(self.scene.domain.classes.canonical(word))

    def _stems_as_in(self, said: Sequence[str]) -> set[str]:
        """The map's "nut-free" does not confirm "nut", nor its "nuts" the "nut" of "nut-free"."""
        is_negated = not lexicon.NEGATING.isdisjoint(said)
        alike = (p for p in self._phrases if lexicon.NEGATING.isdisjoint(p) != is_negated)
        return {self._key(slug(word)) for phrase in alike for word in phrase}

    def _judge_number(self, said: Quantity, name: Sequence[str]) -> Verdict:
        own = [quantity for phrase in self._phrases for quantity in quantities(phrase)]
        if said.dimension:
            alike = [quantity for quantity in own if quantity.dimension == said.dimension]
            if any(quantity.size == said.size for quantity in alike):
                return Verdict.CONFIRMED
            return Verdict.DENIED if alike else Verdict.UNSURE
        numbers = {quantity.number for quantity in own}
        counter = self.node.id.rpartition("_")[2]
        has_own_number = not all(quantity.dimension for quantity in own)
        is_count = "size" not in name and not (said.ordinal and self.node.attributes)
        if counter.isdecimal() and not has_own_number and is_count:
            numbers.add(int(counter))
        if said.number in numbers:
            return Verdict.CONFIRMED
        around = [q for a in self._ancestors for q in quantities(a.id.split("_")) if a.cls in name]
        if any(quantity.number == said.number for quantity in around):
            return Verdict.NEARBY
        return Verdict.DENIED if numbers and not said.ordinal else Verdict.UNSURE

    def _contradicts(self, qualifier: Qualifier) -> bool:
        word = qualifier.words[0]
        if qualifier.sort is Sort.OWNER:
            is_titled = any(not lexicon.TITLES.isdisjoint(phrase) for phrase in self._phrases)
            return is_titled or bool(self.owners)
        if qualifier.sort is Sort.CODE:
            return any(len(own) == 1 or _has_digit(own) for own in self.words - {"s"})
        if word in lexicon.COLOURS:
            return not lexicon.COLOURS.isdisjoint(self.words) and word not in ("gray", "grey")
        state = self.scene.domain.states.get(lexicon.STATE_WORDS.get(word, (word,))[0])
        return bool(state and state.opposite in self.node.states)

    @cached_property
    def _ancestors(self) -> list[Node]:
        return self.scene.ancestors(self.node.id)

    @cached_property
    def _around(self) -> set[str]:
        return {key for other in self._ancestors for key in Profile(other, self.scene).stems}
