"""A site's own words. They correct slips of spelling, and tell the network what is on the map."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from enum import IntFlag, auto
from functools import cache
from itertools import chain

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from lookplangraph.language.matcher.exemplars import is_exemplar
from lookplangraph.language.reader.verbs import ways_to_say
from lookplangraph.language.text import dictionary, is_english, split_words, stem
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of
from lookplangraph.scene.node import Ability, Kind

_COMMON_WORDS = 6000
"""A slip may be corrected to one of so many of the commonest English words, or to a site's word."""
_MIN_LENGTH_FOR_ONE_SLIP = 4
_SMALL_WORDS = 30
"""A shorter word is corrected only if it is one of so many commonest words, jumbled: "teh"."""
_MIN_LENGTH_FOR_TWO_SLIPS = 7
_MAX_NAME_WORDS = 5


class Hint(IntFlag):
    """What the map says of the name that a word belongs to. This is a gazetteer feature."""

    FIRST = auto()
    """The word begins the name."""
    PLACE = auto()
    THING = auto()
    PERSON = auto()
    CARRIES = auto()
    OPENS = auto()
    SWITCHES = auto()
    SKILL = auto()


_NO_HINT = Hint(0)
_BY_KIND = {Kind.PLACE: Hint.PLACE, Kind.PERSON: Hint.PERSON}
_BY_ABILITY = {
    Ability.SUPPORT: Hint.CARRIES,
    Ability.CONTAIN: Hint.CARRIES,
    Ability.OPEN: Hint.OPENS,
    Ability.SWITCH: Hint.SWITCHES,
}


class SiteVocabulary:
    """The names of a site's nodes and skills, and the other words that its map uses."""

    def __init__(self, names: Iterable[tuple[str, Hint]], other_words: Iterable[str] = ()) -> None:
        self._hints: dict[tuple[str, ...], Hint] = defaultdict(lambda: _NO_HINT)
        self._words = set(chain.from_iterable(map(split_words, other_words)))
        for name, hint in names:
            words = split_words(name)
            self._words.update(words)
            self._hints[tuple(map(stem, words))] |= hint
            if words and Hint.THING in hint:  # A coffee table is also "the table".
                self._hints[(stem(words[-1]),)] |= hint

    def hints(self, words: list[str]) -> list[Hint]:
        """The hint for each word of a sentence. Names are found by greedy longest match."""
        stems = list(map(stem, words))
        hints: list[Hint] = []
        while len(hints) < len(words):
            if name := self._longest_name_at(stems, len(hints)):
                hints.append(self._hints[name] | Hint.FIRST)
                hints += [self._hints[name]] * (len(name) - 1)
            else:
                hints.append(_NO_HINT)
        return hints

    def correct_spelling(self, word: str) -> str:
        """The word that a slip stands for, by edit distance. A real word is never changed."""
        if self._is_spelt_right(word):
            return word
        if len(word) < _MIN_LENGTH_FOR_ONE_SLIP:
            commonest = _common_words()[:_SMALL_WORDS]
            return next((each for each in commonest if sorted(each) == sorted(word)), word)
        own = sorted(self._words | {f"{each}s" for each in self._words})
        if close := _within(1, word, own):
            is_unambiguous = len(set(map(stem, close))) == 1
            return close[0] if is_unambiguous else word
        if close := _within(1, word, _common_words()):
            return close[0]
        if len(word) < _MIN_LENGTH_FOR_TWO_SLIPS or dictionary().candidates(word):
            return word
        # Two words that are two slips apart may be two drugs, so only an everyday word is taken.
        for each in _within(2, word, own):
            if each in dictionary() and each[0] == word[0]:
                return each
        return word

    def _longest_name_at(self, stems: list[str], start: int) -> tuple[str, ...]:
        for length in range(_MAX_NAME_WORDS, 0, -1):
            name = tuple(stems[start : start + length])
            if name in self._hints:
                return name
        return ()

    def _is_spelt_right(self, word: str) -> bool:
        """Whether it is English, the site's own, a known nickname, or clipped like "calc"."""
        if is_english(word) or word in self._words or word.removesuffix("s") in self._words:
            return True
        is_clipped = any(own.startswith(word) and len(own) > len(word) + 2 for own in self._words)
        return is_clipped or is_exemplar([word])


def vocabulary_of(scene: Scene) -> SiteVocabulary:
    """The vocabulary of a scene's classes, ids, attributes and skills."""
    names: set[tuple[str, Hint]] = set()
    attributes: set[str] = set()
    for node in scene:
        hint = _BY_KIND.get(node.kind, Hint.THING)
        for ability in node.can & _BY_ABILITY.keys():
            hint |= _BY_ABILITY[ability]
        synonyms = scene.domain.classes.names(node.cls)
        names.update((name, hint) for name in (node.cls, class_of(node.id), *synonyms))
        attributes.update(node.attributes)
    for skill in scene.domain.site_skills:
        names.update((text, Hint.SKILL) for text in ways_to_say(skill))
    return SiteVocabulary(names, attributes)


def _within(slips: int, word: str, known: list[str]) -> list[str]:
    """The known words that are at most some slips from a word, the nearest first."""
    found = extract(word, known, scorer=OSA.distance, score_cutoff=slips)
    return [each for each, _, _ in found]


@cache
def _common_words() -> list[str]:
    counts = Counter(dictionary().word_frequency.dictionary)
    return [word for word, _ in counts.most_common(_COMMON_WORDS)]
