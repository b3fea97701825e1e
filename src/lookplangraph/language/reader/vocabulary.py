"""A site's own words. They mend slips of spelling, and show the network what is there."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from enum import IntFlag, auto
from functools import cache

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from lookplangraph.knowledge.enumerations import Ability
from lookplangraph.language.matcher.exemplars import is_exemplar
from lookplangraph.language.reader.verbs import ways_to_say
from lookplangraph.language.text import dictionary, split_words, stem
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of
from lookplangraph.scene.node import Kind

_COMMON_WORDS = 6000
"""How many of the most frequent English words a slip may be mended to, besides the site's."""
_SMALL_WORDS = 30
"""A shorter word is mended only if it is one of so many commonest ones, jumbled: "teh"."""
_SHORTEST_MENDED = 4
_SHORTEST_WITH_TWO_SLIPS = 7
_LONGEST_NAME = 5


class Hint(IntFlag):
    """What a word is part of the name of."""

    FIRST = auto()
    PLACE = auto()
    THING = auto()
    PERSON = auto()
    CARRIES = auto()
    OPENS = auto()
    SWITCHES = auto()
    SKILL = auto()


_KINDS = {Kind.PLACE: Hint.PLACE, Kind.PERSON: Hint.PERSON}
_ABILITIES = {
    Ability.SUPPORT: Hint.CARRIES,
    Ability.CONTAIN: Hint.CARRIES,
    Ability.OPEN: Hint.OPENS,
    Ability.SWITCH: Hint.SWITCHES,
}


class SiteVocabulary:
    def __init__(self, names: Iterable[tuple[str, Hint]], other_words: Iterable[str] = ()) -> None:
        self._names: dict[tuple[str, ...], Hint] = defaultdict(lambda: Hint(0))
        self._words = {word for text in other_words for word in split_words(text)}
        for name, hint in names:
            words = split_words(name)
            self._words.update(words)
            self._names[tuple(map(stem, words))] |= hint
            if words and Hint.THING in hint:
                self._names[(stem(words[-1]),)] |= hint

    def hints(self, words: list[str]) -> list[Hint]:
        """For each word, what the longest name that it is in stands for."""
        stems, hints = list(map(stem, words)), list[Hint]()
        while len(hints) < len(words):
            at = len(hints)
            runs = (tuple(stems[at : at + length]) for length in range(_LONGEST_NAME, 0, -1))
            name = next((run for run in runs if run in self._names), ())
            hint = self._names.get(name, Hint(0))
            hints += [hint | Hint.FIRST, *[hint] * (len(name) - 1)] if name else [hint]
        return hints

    def mend(self, word: str) -> str:
        """The word that a slip stands for. A real word is never changed."""
        is_real = (
            word in self._words or word.removesuffix("s") in self._words or word in dictionary()
        )
        if is_real or not word.isalpha():
            return word
        longer = (known for known in self._words if len(known) > len(word) + 2)
        if is_exemplar([word]) or any(known.startswith(word) for known in longer):
            return word  # A nickname, or a clipped word such as "calc".
        if len(word) < _SHORTEST_MENDED:
            return next((w for w in _common()[:_SMALL_WORDS] if sorted(w) == sorted(word)), word)
        own = sorted(self._words | {f"{known}s" for known in self._words})
        for known in (own, _common()):
            if close := _within(1, word, known):
                return close[0] if len(set(map(stem, close))) == 1 or known is not own else word
        if len(word) < _SHORTEST_WITH_TWO_SLIPS or dictionary().candidates(word):
            return word
        # Two slips apart may be two drugs, so only an everyday word is reached that way.
        return next(
            (w for w in _within(2, word, own) if w in dictionary() and w[0] == word[0]), word
        )


def vocabulary_of(scene: Scene) -> SiteVocabulary:
    names: set[tuple[str, Hint]] = set()
    for node in scene:
        hint = _KINDS.get(node.kind, Hint.THING)
        for ability in node.can & _ABILITIES.keys():
            hint |= _ABILITIES[ability]
        others = scene.domain.classes.names(node.cls)
        names |= {(name, hint) for name in (node.cls, class_of(node.id), *others)}
    names |= {
        (text, Hint.SKILL) for skill in scene.domain.site_skills for text in ways_to_say(skill)
    }
    return SiteVocabulary(names, {text for node in scene for text in node.attributes})


def _within(slips: int, word: str, known: list[str]) -> list[str]:
    found = extract(word, known, scorer=OSA.distance, score_cutoff=slips)
    return [match for match, _, _ in found]


@cache
def _common() -> list[str]:
    counts = Counter(dictionary().word_frequency.dictionary)
    return [word for word, _ in counts.most_common(_COMMON_WORDS)]
