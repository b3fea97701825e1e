"""Qualifiers are the words of a name besides its class. This file checks them against the map.

Numbers, codes and owners match by value or not at all. A plain word that the map does not use is
left for the matcher to judge.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from functools import cached_property
from itertools import chain, pairwise

from lookplangraph.knowledge.words import singular
from lookplangraph.language import lexicon
from lookplangraph.language.quantities import Quantity, quantities
from lookplangraph.language.text import split_words, stem
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of, slug
from lookplangraph.scene.node import Node

_SMALL_WORDS = frozenset("the of and s with for in on".split())
_SILENT = lexicon.PACKAGING | lexicon.PORTIONS | lexicon.NUMBERING
"""These words do not tell one thing from another."""
_OWNED_PARTS = frozenset(["seat", "door"])
"""Parts that a person may have as well: "Ana's seat" is not Ana."""
_ONE_LETTER_WORDS = "aisot"
"""These letters occur in ordinary phrases ("t shirt"), so inside a name they are no codes."""


class QualifierKind(Enum):
    """How a qualifier is compared with the map."""

    WORD = auto()
    NUMBER = auto()
    """With or without a unit."""
    CODE = auto()
    """Such as the letter of "bay A", or "M6"."""
    OWNER = auto()


class Agreement(IntEnum):
    """How well the map bears out a qualifier for one node, from the best to the worst."""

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
    kind: QualifierKind = QualifierKind.WORD
    quantity: Quantity | None = None

    def __str__(self) -> str:
        text = " ".join(self.words)
        return f"{text}'s" if self.kind is QualifierKind.OWNER else text


def split_qualifiers(words: Sequence[str]) -> tuple[list[str], list[Qualifier]]:
    """Divide a name into the words that may give its class, and its owner, numbers and codes."""
    rest, owners = _split_owner(list(words))
    rest, numbers = _split_numbers(rest)
    rest, codes = _split_codes(rest)
    return rest, [*owners, *numbers, *codes]


def as_qualifiers(words: Sequence[str]) -> list[Qualifier]:
    """The qualifiers that some words make, if none of them is part of a class's name."""
    rest, found = split_qualifiers([*words, "thing"])
    for word in rest[:-1]:
        is_silent = singular(word) in _SILENT and word not in lexicon.NEGATING
        if not is_silent and word not in _SMALL_WORDS | lexicon.TITLES:
            kind = QualifierKind.CODE if len(word) == 1 else QualifierKind.WORD
            found.append(Qualifier((word,), kind))
    return found


def _split_owner(words: list[str]) -> tuple[list[str], list[Qualifier]]:
    """Take the owner out of `mrs_ali_s_cup`, where `s` is what is left of the apostrophe."""
    if len(words) > 2 and words[-2] == "s" and words[-1] in lexicon.PARTS - _OWNED_PARTS:
        words = words[:-2]  # "The kettle's lid" is the kettle.
    if "s" not in words[1:-1]:
        return words, []
    cut = words.index("s", 1)
    before = [word for word in words[:cut] if word not in lexicon.TITLES] or words[:cut]
    *adjectives, owner = before
    return adjectives + words[cut + 1 :], [Qualifier((owner,), QualifierKind.OWNER)]


def _split_numbers(words: list[str]) -> tuple[list[str], list[Qualifier]]:
    rest, found = list(words), []
    for quantity in reversed(quantities(words)):
        start, end = quantity.start, quantity.end
        is_first_aid = quantity.ordinal and rest[end : end + 1] == ["aid"]
        is_whole_name = end - start >= len(rest)
        if not is_first_aid and not is_whole_name:
            found.append(Qualifier(tuple(rest[start:end]), QualifierKind.NUMBER, quantity))
            del rest[start:end]
    return rest, found


def _split_codes(words: list[str]) -> tuple[list[str], list[Qualifier]]:
    rest, codes = list(words), []
    while len(rest) > 1 and (len(rest[-1]) == 1 or rest[-1] in lexicon.NUMBERING):
        last = rest.pop()
        if len(last) == 1:
            codes.append(last)
    if len(rest) > 1:
        codes += filter(_is_code, rest)
        rest = [word for word in rest if not _is_code(word)] or rest
    return rest, [Qualifier((code,), QualifierKind.CODE) for code in codes]


def _is_code(word: str) -> bool:
    is_letter = len(word) == 1 and word.isascii() and word not in _ONE_LETTER_WORDS
    return is_letter or _has_digit(word)


def _has_digit(word: str) -> bool:
    return any(map(str.isdigit, word))


class NodeProfile:
    """All the words that the map has for one node, against which qualifiers are checked."""

    def __init__(self, node: Node, scene: Scene) -> None:
        self.node = node
        self.scene = scene
        texts = (*node.attributes, node.cls, class_of(node.id), *node.states)
        self._phrases = [split_words(text) for text in texts]
        self.words = set(map(slug, chain.from_iterable(self._phrases))) - {""}

    def agreement(self, qualifier: Qualifier, name: Sequence[str]) -> Agreement:
        """How well the map's own words bear out a qualifier, which is a part of `name`."""
        if qualifier.quantity:
            return self._agreement_of_number(qualifier.quantity, name)
        keys = set(map(self._key, qualifier.words))
        if keys <= self._own_keys(negated=_is_negated(name)):
            return Agreement.CONFIRMED
        if self._contradicts(qualifier):
            return Agreement.DENIED
        return Agreement.NEARBY if keys <= self._keys_around else Agreement.UNSURE

    def confirms(self, qualifier: Qualifier, name: Sequence[str]) -> bool:
        """Whether the map says a qualifier of this very node."""
        return self.agreement(qualifier, name) is Agreement.CONFIRMED

    def confirms_all(self, qualifiers: Sequence[Qualifier], name: Sequence[str]) -> bool:
        """Whether there are qualifiers, and the map says each of them of this very node."""
        return bool(qualifiers) and all(self.confirms(each, name) for each in qualifiers)

    def unexplained(self, name: Sequence[str]) -> set[str]:
        """The words that single this node out, and that a name leaves unsaid."""
        own: set[str] = set()
        if not self.scene.domain.classes.is_a("_".join(name), self.node.cls):
            own.update(self.node.cls.split("_")[:-1])
        for attribute in self.node.attributes:
            own.update(slug(attribute).split("_"))
        own -= _SMALL_WORDS | _SILENT | lexicon.COLOURS
        said = set(map(self._key, name))
        return {word for word in own if not _has_digit(word) and self._key(word) not in said}

    @property
    def owners(self) -> set[str]:
        """The names that the node's attributes give as its owner's."""
        people = {class_of(person) for person in self.scene.people} - {self.node.id}
        owners = people & self.words
        for phrase in self._phrases:
            owners.update(slug(word) for word, ending in pairwise(phrase) if ending == "'s")
        return owners

    def _key(self, word: str) -> str:
        """One form for a word, its inflections and its synonyms."""
        return stem(self.scene.domain.classes.canonical(word))

    def _own_keys(self, negated: bool) -> set[str]:
        """The keys of the node's negated phrases, or of its others.

        The map's "nut-free" does not confirm "nut", nor its "nuts" the "nut" of "nut-free".
        """
        keys: set[str] = set()
        for phrase in self._phrases:
            if _is_negated(phrase) == negated:
                keys.update(self._key(slug(word)) for word in phrase)
        return keys

    def _agreement_of_number(self, said: Quantity, name: Sequence[str]) -> Agreement:
        own = list(chain.from_iterable(map(quantities, self._phrases)))
        if said.dimension:
            sizes = {quantity.size for quantity in own if quantity.dimension == said.dimension}
            if said.size in sizes:
                return Agreement.CONFIRMED
            return Agreement.DENIED if sizes else Agreement.UNSURE
        numbers = {quantity.number for quantity in own}
        # The 2 of `bed_2` makes it "bed 2", unless the map gives it another plain number.
        counter = self.node.id.rpartition("_")[2]
        has_plain_number = not all(quantity.dimension for quantity in own)
        may_mean_counter = "size" not in name and not (said.ordinal and self.node.attributes)
        if counter.isdecimal() and may_mean_counter and not has_plain_number:
            numbers.add(int(counter))
        if said.number in numbers:
            return Agreement.CONFIRMED
        if said.number in self._numbers_around(name):
            return Agreement.NEARBY
        return Agreement.DENIED if numbers and not said.ordinal else Agreement.UNSURE

    def _numbers_around(self, name: Sequence[str]) -> Iterator[float]:
        """The numbers of the node's holders that a name mentions, as "the room 4 bin" does."""
        for holder in self._ancestors:
            if holder.cls in name:
                yield from (quantity.number for quantity in quantities(holder.id.split("_")))

    def _contradicts(self, qualifier: Qualifier) -> bool:
        """Whether the node has another owner, code or colour, or is in the opposite state."""
        word = qualifier.words[0]
        if qualifier.kind is QualifierKind.OWNER:
            has_title = any(not lexicon.TITLES.isdisjoint(phrase) for phrase in self._phrases)
            return has_title or bool(self.owners)
        if qualifier.kind is QualifierKind.CODE:
            return any(len(own) == 1 or _has_digit(own) for own in self.words - {"s"})
        if word in lexicon.COLOURS:
            has_two_spellings = word in ("gray", "grey")
            return not has_two_spellings and not lexicon.COLOURS.isdisjoint(self.words)
        state = self.scene.domain.states.get(lexicon.state_named_by(word))
        return state is not None and state.opposite in self.node.states

    @cached_property
    def _ancestors(self) -> list[Node]:
        return self.scene.ancestors(self.node.id)

    @cached_property
    def _keys_around(self) -> set[str]:
        keys: set[str] = set()
        for holder in self._ancestors:
            keys.update(map(self._key, NodeProfile(holder, self.scene).words))
        return keys


def _is_negated(words: Sequence[str]) -> bool:
    return not lexicon.NEGATING.isdisjoint(words)
