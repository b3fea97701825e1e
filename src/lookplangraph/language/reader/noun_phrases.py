"""Parses a noun phrase into its determiners, its count, its states and the name that is left.

For example, "two of the dirty mugs" has the count 2, the state `dirty` and the name `mugs`.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise

from lookplangraph.knowledge.words import PLURAL_IN_FORM, TWO_SENSES, class_name, singular
from lookplangraph.language import lexicon
from lookplangraph.language.drafts import Made
from lookplangraph.language.quantities import Quantity, quantity_at
from lookplangraph.language.text import plain_words
from lookplangraph.scene.goals import Was
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of, slug
from lookplangraph.scene.node import Kind


class Determiner(Enum):
    """What the opening words of a phrase say about which things are meant."""

    DEFINITE = auto()
    INDEFINITE = auto()
    ALL = auto()
    EACH = auto()
    FEW = auto()
    ANOTHER = auto()
    REST = auto()
    EXACTLY = auto()
    NONE = auto()


_DETERMINERS = {
    Determiner.DEFINITE: lexicon.DEFINITE,
    Determiner.INDEFINITE: lexicon.INDEFINITE,
    Determiner.ALL: lexicon.ALL,
    Determiner.EACH: lexicon.EACH,
    Determiner.FEW: lexicon.FEW,
    Determiner.ANOTHER: lexicon.ANOTHER,
    Determiner.REST: lexicon.REST,
    Determiner.EXACTLY: lexicon.EXACTLY,
    Determiner.NONE: frozenset(["no"]),
}
_COMPARISONS = {
    ("at", "least"): (0, False),
    ("more", "than"): (1, False),
    ("over",): (1, False),
    ("fewer", "than"): (0, True),
    ("less", "than"): (0, True),
}
"""What each adds to the number after it, and whether it denies that there are so many."""
_LARGEST_COUNT = 1000
"""A larger number is part of a name, such as a year."""
_OWNER = re.compile(r"([^_]+)_s(?:_|$)")


@dataclass
class ParsedPhrase:
    """A noun phrase, taken apart."""

    said: list[str]
    name: list[str] = field(default_factory=list)
    """The words that name the thing. A pronoun has none."""
    determiners: set[Determiner] = field(default_factory=set)
    count: int | None = None
    states: list[Was] = field(default_factory=list)
    plural: bool = False
    owner: str | None = None
    """The person whom its "my" or "her" stands for."""

    @property
    def is_speaker(self) -> bool:
        """Whether it means the speaker, or the spot where they are."""
        return self.said[-1] in lexicon.SPEAKER_WORDS or self.said[-2:] == ["this", "room"]

    @property
    def is_other(self) -> bool:
        """Whether it means things besides those already mentioned: "another", "the rest"."""
        return bool(self.determiners & {Determiner.ANOTHER, Determiner.REST})


class NounPhraseParser:
    """Parses phrases as they are meant at one site, where "gloves" may be a single thing."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._classes = scene.domain.classes
        self._mapped_classes = {node.cls for node in scene}
        names = self._mapped_classes | {node.id for node in scene}
        self._all_names = " ".join(f"_{name}_" for name in names)
        nouns = Counter(node.cls.rpartition("_")[2] for node in scene)
        # With two nodes of class `key` on the map, "the keys" means both, and not one bunch.
        self._single_things = {word for word in PLURAL_IN_FORM if nouns[singular(word)] < 2}
        self._single_things.update(nouns)
        self._owners = {class_of(person).rpartition("_")[2] for person in scene.people}
        self._attribute_words: set[str] = set()
        self._adjectives: set[str] = set()
        for node in scene:
            for attribute in node.attributes:
                self._owners.update(_OWNER.findall(slug(attribute)))
                self._attribute_words.update(plain_words(attribute))
                if node.kind is Kind.OBJECT and attribute not in nouns:
                    self._adjectives.add(attribute)

    def parse(self, said: list[str]) -> ParsedPhrase:
        """Take the words of one phrase apart."""
        phrase = ParsedPhrase(said)
        words = list(filter(None, map(_spelt_as_in_names, said)))
        while words and (taken := self._read_determiner(words, phrase)):
            words = words[taken:]
        if len(words) == 1 and words[0] in lexicon.PRONOUNS:
            words = []
        phrase.name = self._read_states(_without_inner_articles(words), phrase)
        self._read_number(phrase)
        if phrase.plural and "some" in said:
            phrase.determiners.add(Determiner.FEW)
        if said[0] == "both" and phrase.plural and phrase.name:
            phrase.count = 2
        if said[0] in lexicon.INDEFINITE:  # "one of the mugs"
            phrase.determiners.discard(Determiner.DEFINITE)
        return phrase

    def lacks_its_noun(self, said: list[str]) -> bool:
        """Whether a phrase only says which one, as "the 29" or "green" may after "a tube"."""
        words = [word for word in said if word not in lexicon.DEFINITE | {"number"}]
        if len(words) != 1 or words[0] in self._mapped_classes:
            return False
        return words[0].isdigit() or words[0] in lexicon.COLOURS | self._adjectives

    def owner_among(self, words: list[str], position: int) -> str | None:
        """Whom a "his" or "her" stands for: the last one named before it, or the only one after."""
        if before := [word for word in words[:position] if word in self._owners]:
            return before[-1]
        after = self._owners.intersection(words[position:])
        return after.pop() if len(after) == 1 else None

    def is_part(self, phrase: ParsedPhrase) -> bool:
        """Whether it is a part of something, such as "the lid", and no thing of its own here."""
        name = "_".join(phrase.name)
        return name in lexicon.PARTS and name not in self._mapped_classes

    def _read_determiner(self, words: list[str], phrase: ParsedPhrase) -> int:
        """Note what the first words say of which or how many, and return how many words that is."""
        word = words[0]
        if word in lexicon.ANYTHING or (len(words) > 1 and self._is_name(words[:2])):
            return 0
        if taken := _read_comparison(words, phrase):
            return taken
        number = quantity_at(words, 0)
        if number and _is_a_count(number, words, phrase):
            phrase.count = int(number.number)
            if phrase.count == 1 and len(words) > 1:
                phrase.determiners.add(Determiner.INDEFINITE)
            return number.end
        if word == "second" and Determiner.INDEFINITE in phrase.determiners:
            phrase.determiners.add(Determiner.ANOTHER)
            return 1
        if word in lexicon.PAIRS:
            is_one_thing = word == "pair" and words[-1] in self._single_things
            phrase.count = phrase.count or (1 if is_one_thing else 2)
            return 1
        if number and number.dimension:
            return 0
        meant = {determiner for determiner, listed in _DETERMINERS.items() if word in listed}
        phrase.determiners |= meant
        is_filler = word in lexicon.FILLER and len(words) > 1
        return 1 if meant or is_filler else 0

    def _read_states(self, words: list[str], phrase: ParsedPhrase) -> list[str]:
        """Note the words that give a state, such as "dirty", and return the others."""
        kept: list[str] = []
        for word, following in pairwise(words):
            state = self.scene.domain.states.get(lexicon.state_named_by(word))
            if state is None or kept[-1:] == ["of"] or self._is_in_a_name(word, following):
                kept.append(word)
            elif lexicon.names_a_treatment(word) or Determiner.DEFINITE not in phrase.determiners:
                phrase.states.append(Made(state))
            else:
                phrase.states.append(Was(state))
        kept += words[-1:]  # The last word is the noun.
        return kept[1:] if kept[:1] in (["and"], ["but"]) else kept

    def _read_number(self, phrase: ParsedPhrase) -> None:
        """Note whether the phrase is singular or plural."""
        name = phrase.name
        if not name:
            phrase.plural = not lexicon.PLURAL_PRONOUNS.isdisjoint(phrase.said)
            return
        head = name[name.index("of", 1) - 1] if "of" in name[1:-1] else name[-1]
        if head in ("everything", "stuff", "whatever"):
            phrase.determiners.add(Determiner.ALL)
            return
        phrase.plural = lexicon.is_plural(head) and head not in self._single_things
        if phrase.plural and head == name[-1] and self._has_only_its_plural_sense(phrase):
            name[-1] = singular(head)

    def _has_only_its_plural_sense(self, phrase: ParsedPhrase) -> bool:
        """Whether "glasses" is for drinking: several are, none is for eyes, and no one owns it."""
        noun = phrase.name[-1]
        if noun not in TWO_SENSES or self._classes.is_misnomer("_".join(phrase.name[-2:])):
            return False
        has_several = sum(node.cls.endswith(singular(noun)) for node in self.scene) > 1
        has_other = any(self._classes.is_a(cls, TWO_SENSES[noun]) for cls in self._mapped_classes)
        is_owned = not (lexicon.POSSESSIVE | lexicon.PAIRS).isdisjoint(phrase.said)
        return has_several and not has_other and not is_owned

    def _is_in_a_name(self, word: str, following: str) -> bool:
        """Whether a word belongs to a name ("cold store", "hot dog"), and so gives no state."""
        if word in self._attribute_words:
            return True
        return self._is_name([word, following]) or self._is_name([word, class_name(following)])

    def _is_name(self, words: list[str]) -> bool:
        """Whether some words occur together in a name on the map, or are a known class."""
        name = "_".join(words)
        return f"_{name}_" in self._all_names or self._classes.is_known(name, whole=True)


def _read_comparison(words: list[str], phrase: ParsedPhrase) -> int:
    """Note an opening such as "more than two", and return how many words it has."""
    for opening, (more, is_denied) in _COMPARISONS.items():
        rest = words[len(opening) :]
        if tuple(words[: len(opening)]) == opening and rest and (number := quantity_at(rest, 0)):
            phrase.count = int(number.number) + more
            if is_denied:
                phrase.determiners.add(Determiner.NONE)
            return len(opening) + number.end
    return 0


def _is_a_count(number: Quantity, words: list[str], phrase: ParsedPhrase) -> bool:
    """Whether a number says how many, unlike those of "a 10 spanner" and "the 2019 report"."""
    rest = words[number.end :]
    is_measure = number.dimension or rest[:1] == ["mil"] or number.number % 1
    if is_measure or number.ordinal or phrase.count or number.number > _LARGEST_COUNT:
        return False
    has_article = phrase.determiners & {Determiner.DEFINITE, Determiner.INDEFINITE}
    is_singular = rest and not any(map(lexicon.is_plural, words))
    return not (has_article and is_singular and words[0].isdigit())


def _without_inner_articles(words: list[str]) -> list[str]:
    """Make "leg of table" of "leg of the table"."""
    kept = words[:1]
    for previous, word in pairwise(words):
        if previous != "of" or word not in lexicon.ARTICLES:
            kept.append(word)
    return kept


def _spelt_as_in_names(word: str) -> str:
    """A word as ids spell it, except that a number keeps its point. Punctuation becomes empty."""
    if word[0].isdigit() or word == "%":
        return word
    return "and" if word == "&" else slug(word)
