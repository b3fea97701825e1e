"""The word tables in `knowledge/` that reading uses, ready to look things up in."""

from functools import cache

from lookplangraph.knowledge import table
from lookplangraph.knowledge.classes import canonical, kinds
from lookplangraph.knowledge.words import singular


def _english(key: str) -> frozenset[str]:
    return frozenset(table("english")[key].split())


DEFINITE, INDEFINITE, FILLER = map(_english, ("definite", "indefinite", "filler"))
ALL, EACH, FEW, PAIRS = map(_english, ("all", "each", "few", "pairs"))
ANOTHER, REST, EXACTLY = map(_english, ("another", "rest", "exactly"))
PRONOUNS, POSSESSIVE = map(_english, ("pronoun", "possessive"))
SEVERAL, SPEAKER = map(_english, ("several", "speaker"))
ANYTHING, EVERYWHERE = map(_english, ("anything", "everywhere"))
COLLECTIVE, IDLE_IN_A_NEED = map(_english, ("collective", "idle_in_a_need"))
LOCATING, UNFINISHED = map(_english, ("locating", "unfinished"))
BLOCKED, PASSABLE, USES = map(_english, ("blocked", "passable", "uses"))

REVERSING, NEGATING, FUNCTION_WORDS = map(_english, ("reversing", "negating", "function_words"))
PEOPLE, LATER, EXCEPTING = map(_english, ("people", "later", "excepting"))
NUMBERING, TITLES, COLOURS = map(_english, ("numbering", "titles", "colours"))
PACKAGING, PORTIONS, PARTS = map(_english, ("packaging", "portions", "parts"))
PERSONAL, ORDINARY_WASTE = map(_english, ("personal", "ordinary_waste"))

STATE_WORDS: dict[str, tuple[str, bool]] = {
    word: (state, sort == "treated")
    for state, sorts in table("english")["states"].items()
    for sort, listed in sorts.items()
    for word in listed.split()
}
"""For a word, the state that it names, and whether that is to be brought about."""


@cache
def _storage() -> dict[str, tuple[str, ...]]:
    rows = table("storage").items()
    return {canonical(key): tuple(row.split()) for keys, row in rows for key in keys.split()}


def homes(cls: str) -> tuple[str, ...]:
    """Where things of a class are put away, the best first."""
    covered = kinds(cls).union(*(kinds(part) for part in cls.split("_of_")))
    return next((row for key, row in _storage().items() if key in covered), ())


def is_plural(word: str) -> bool:
    looks_singular = word.endswith(("us", "is", "ss", "ie")) or len(word) < 3
    return singular(word) != word and not looks_singular
