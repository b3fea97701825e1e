"""Takes a noun phrase apart: which and how many, in what state, and the name that is left."""

import re
from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise

from lookplangraph.knowledge.enumerations import State
from lookplangraph.knowledge.words import PLURAL_IN_FORM, TWO_SENSES, class_name, singular
from lookplangraph.language import lexicon
from lookplangraph.language.drafts import Made
from lookplangraph.language.quantities import Quantity, quantity_at
from lookplangraph.scene.goals import Was
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of, slug

_COMPARISONS = {
    ("at", "least"): (0, False),
    ("more", "than"): (1, False),
    ("over",): (1, False),
    ("fewer", "than"): (0, True),
    ("less", "than"): (0, True),
}
"""What each adds to the number after it, and whether it denies that there are so many."""
_LARGEST_COUNT = 1000
_ARTICLES = ("a", "an", "the")


class Which(Enum):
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
    Which.DEFINITE: lexicon.DEFINITE,
    Which.INDEFINITE: lexicon.INDEFINITE,
    Which.ALL: lexicon.ALL,
    Which.EACH: lexicon.EACH,
    Which.FEW: lexicon.FEW,
    Which.ANOTHER: lexicon.ANOTHER,
    Which.REST: lexicon.REST,
    Which.EXACTLY: lexicon.EXACTLY,
    Which.NONE: frozenset(["no"]),
}


@dataclass
class Phrase:
    """A noun phrase, taken apart."""

    said: list[str]
    name: list[str] = field(default_factory=list)
    """Nothing, for a pronoun."""
    which: set[Which] = field(default_factory=set)
    count: int | None = None
    states: list[Was] = field(default_factory=list)
    plural: bool = False
    owner: str | None = None
    """Whom its "my" or "her" stands for."""

    @property
    def is_speaker(self) -> bool:
        return self.said[-1] in lexicon.SPEAKER or self.said[-2:] == ["this", "room"]


class NounPhraseParser:
    """Reads phrases as they are meant at one site, where "gloves" may be one thing."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        names = {name for node in scene for name in (node.cls, node.id)}
        self._names = "_" + "_ _".join(names) + "_"
        self._classes = {node.cls for node in scene}
        nouns = Counter(node.cls.rpartition("_")[2] for node in scene)
        # With two of class `key` on the map, "the keys" is both.
        self._one_thing = {w for w in PLURAL_IN_FORM if nouns[singular(w)] < 2} | set(nouns)
        self._adjectives = {text for node in scene.objects() for text in node.attributes} - set(
            nouns
        )
        owned = (slug(text) for node in scene for text in node.attributes)
        self._owners = {name for text in owned for name in re.findall(r"([^_]+)_s(?:_|$)", text)}
        self._owners |= {class_of(person).rpartition("_")[2] for person in scene.people}
        self._attributes = {
            w for n in scene for text in n.attributes for w in slug(text).split("_")
        }

    def read(self, said: list[str]) -> Phrase:
        words = [word for word in map(_plain, said) if word]
        phrase = Phrase(said)
        while words and (taken := self._determiner(words, phrase)):
            words = words[taken:]
        if len(words) == 1 and words[0] in lexicon.PRONOUNS:
            words = []
        words = [w for before, w in pairwise(["", *words]) if before != "of" or w not in _ARTICLES]
        phrase.name = self._without_states(words, phrase)
        head = " ".join(phrase.name).split(" of ")[0].rpartition(" ")[2]
        if not phrase.name:
            phrase.plural = not lexicon.SEVERAL.isdisjoint(said)
        elif head in ("everything", "stuff", "whatever"):
            phrase.which.add(Which.ALL)
        else:
            phrase.plural = lexicon.is_plural(head) and head not in self._one_thing
        if phrase.plural and phrase.name[-1:] == [head] and self._is_plainly_plural(phrase):
            phrase.name[-1] = singular(head)
        if phrase.plural and "some" in said:
            phrase.which.add(Which.FEW)
        if said[0] == "both" and phrase.plural and phrase.name:
            phrase.count = 2
        if said[0] in lexicon.INDEFINITE:  # "one of the mugs"
            phrase.which.discard(Which.DEFINITE)
        return phrase

    def lacks_its_noun(self, said: list[str]) -> bool:
        """Whether it only says which one, as "the 29" or "green" may after "a tube"."""
        words = [word for word in said if word not in lexicon.DEFINITE | {"number"}]
        if len(words) != 1 or words[0] in self._classes:
            return False
        return words[0].isdigit() or words[0] in lexicon.COLOURS | self._adjectives

    def owner_among(self, words: list[str], at: int) -> str | None:
        """Whom a "his" or "her" stands for: the last one named before it, or the only one after."""
        before, after = (
            [w for w in part if w in self._owners] for part in (words[:at], words[at:])
        )
        return before[-1] if before else after[0] if len(set(after)) == 1 else None

    def is_part(self, phrase: Phrase) -> bool:
        """Whether it is a part of something, such as "the lid", and no thing of its own here."""
        name = "_".join(phrase.name)
        return name in lexicon.PARTS and name not in self._classes

    def _is_plainly_plural(self, phrase: Phrase) -> bool:
        """Whether "glasses" is for drinking: several are, none is for eyes, and no one owns it."""
        noun, classes = phrase.name[-1], self._scene.domain.classes
        if noun not in TWO_SENSES or classes.is_misnomer("_".join(phrase.name[-2:])):
            return False
        has_several = sum(node.cls.endswith(singular(noun)) for node in self._scene) > 1
        has_other = any(classes.is_a(cls, TWO_SENSES[noun]) for cls in self._classes)
        is_owned = not (lexicon.POSSESSIVE | lexicon.PAIRS).isdisjoint(phrase.said)
        return has_several and not has_other and not is_owned

    def _determiner(self, words: list[str], phrase: Phrase) -> int:
        """Note what the first words say of which or how many. Returns how many words that took."""
        word = words[0]
        if word in lexicon.ANYTHING or (len(words) > 1 and self._is_name(words[:2])):
            return 0
        for opening, (more, denied) in _COMPARISONS.items():
            rest = words[len(opening) :]
            if tuple(words[: len(opening)]) == opening and rest and (n := quantity_at(rest, 0)):
                phrase.count = int(n.number) + more
                phrase.which |= {Which.NONE} if denied else set()
                return len(opening) + n.end
        if (number := quantity_at(words, 0)) and self._counts(number, words, phrase):
            phrase.count = int(number.number)
            phrase.which |= {Which.INDEFINITE} if phrase.count == 1 and words[1:] else set()
            return number.end
        if word == "second" and Which.INDEFINITE in phrase.which:
            phrase.which.add(Which.ANOTHER)
            return 1
        if word in lexicon.PAIRS:
            is_one_thing = word == "pair" and words[-1] in self._one_thing
            phrase.count = phrase.count or (1 if is_one_thing else 2)
            return 1
        meant = {which for which, listed in _DETERMINERS.items() if word in listed}
        if number and number.dimension:
            return 0
        phrase.which |= meant
        return int(bool(meant) or (word in lexicon.FILLER and len(words) > 1))

    def _counts(self, number: Quantity, words: list[str], phrase: Phrase) -> bool:
        """Whether a number says how many, unlike those of "a 10 spanner" or "the 2019 report"."""
        is_plain = not (number.dimension or number.ordinal) and number.number.is_integer()
        is_size = words[number.end : number.end + 1] == ["mil"]
        if not is_plain or is_size or phrase.count or number.number > _LARGEST_COUNT:
            return False
        has_article = bool(phrase.which & {Which.DEFINITE, Which.INDEFINITE})
        is_singular = words[number.end :] and not any(map(lexicon.is_plural, words))
        return not (has_article and is_singular and words[0].isdigit())

    def _is_name(self, words: list[str]) -> bool:
        name = "_".join(words)
        return f"_{name}_" in self._names or self._scene.domain.classes.is_known(name, whole=True)

    def _without_states(self, words: list[str], phrase: Phrase) -> list[str]:
        """A word of a thing's name ("cold store", "hot dog") says nothing of its state."""
        kept: list[str] = []
        for at, word in enumerate(words):
            state, treated = lexicon.STATE_WORDS.get(word, (word, False))
            known: State | None = self._scene.domain.states.get(state)
            is_named = word in self._attributes or any(
                self._is_name([word, form]) for form in _forms(words[at + 1 : at + 2])
            )
            if known is None or is_named or at == len(words) - 1 or "of" in kept[-1:]:
                kept.append(word)
            else:
                wanted = treated or Which.DEFINITE not in phrase.which
                phrase.states.append(Made(known) if wanted else Was(known))
        return [word for at, word in enumerate(kept) if at or word not in ("and", "but")]


def _forms(words: list[str]) -> list[str]:
    return [form for word in words for form in (word, class_name(word))]


def _plain(word: str) -> str:
    """A word as names spell it. A number keeps its point."""
    return word if word[0].isdigit() or word == "%" else "and" if word == "&" else slug(word)
