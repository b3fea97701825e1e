"""The word lists that the reader's code relies on. `knowledge/english.yaml` explains each one."""

from functools import cache

from lookplangraph.knowledge import table
from lookplangraph.knowledge.classes import Classes
from lookplangraph.knowledge.words import singular
from lookplangraph.scene.names import slug


def _english(key: str) -> frozenset[str]:
    return frozenset(table("english")[key].split())


# Determiners and pronouns
ARTICLES = _english("articles")
DEFINITE = _english("definite")
INDEFINITE = _english("indefinite")
ALL = _english("all")
EACH = _english("each")
FEW = _english("few")
PAIRS = _english("pairs")
ANOTHER = _english("another")
REST = _english("rest")
EXACTLY = _english("exactly")
FILLER = _english("filler")
POSSESSIVE = _english("possessive")
PRONOUNS = _english("pronoun")
PLURAL_PRONOUNS = _english("several")
SPEAKER_WORDS = _english("speaker")

# Nouns
ANYTHING = _english("anything")
EVERYWHERE = _english("everywhere")
COLLECTIVE = _english("collective")
PEOPLE = _english("people")
TITLES = _english("titles")
PACKAGING = _english("packaging")
PORTIONS = _english("portions")
PARTS = _english("parts")
PERSONAL = _english("personal")

# Words that describe
COLOURS = _english("colours")
NUMBERING = _english("numbering")
NEGATING = _english("negating")
ORDINARY_WASTE = _english("ordinary_waste")
BLOCKED = _english("blocked")
PASSABLE = _english("passable")

# Words by which a markup is checked and interpreted
FUNCTION_WORDS = _english("function_words")
IDLE_IN_A_NEED = _english("idle_in_a_need")
OPENING_A_CLAIM = _english("opening_a_claim")
IDLE_IN_A_CLAIM = _english("idle_in_a_claim")
EXISTENTIAL = _english("existential")
INTERROGATIVE = _english("interrogative")
_EMERGENCY = _english("emergency")
LOCATING = _english("locating")
UNFINISHED = _english("unfinished")
REVERSING = _english("reversing")
EXCEPTING = _english("excepting")
RETURNING = _english("returning")
LATER = _english("later")
USES = _english("uses")


def state_named_by(word: str) -> str:
    """The name of the state that a word such as "washed" gives. Any other word is unchanged."""
    return _state_words().get(word, (word, False))[0]


def names_a_treatment(word: str) -> bool:
    """Whether a word for a state says that it was brought about, as "heated" does."""
    return _state_words().get(word, (word, False))[1]


def may_be_an_emergency(sentence: str) -> bool:
    """Whether a sentence is a cry for help, or speaks of a fall, a fire or the like."""
    said = slug(sentence)
    is_a_cry = said in ("help", "help_me", "please_help", "fire")
    return is_a_cry or any(f"_{words}_" in f"_{said}_" for words in _EMERGENCY)


def usual_homes(name: str, classes: Classes) -> tuple[str, ...]:
    """The classes of furniture in which people put such a thing away, the best first."""
    kinds = set(classes.kinds(name))
    for part in name.split("_of_"):
        kinds |= classes.kinds(part)
    for things, homes in table("storage").items():
        if not kinds.isdisjoint(map(classes.canonical, things.split())):
            return tuple(homes.split())
    return ()


def is_plural(word: str) -> bool:
    """Whether a noun has the form of a plural."""
    looks_singular = word.endswith(("us", "is", "ss", "ie")) or len(word) < 3
    return singular(word) != word and not looks_singular


@cache
def _state_words() -> dict[str, tuple[str, bool]]:
    found: dict[str, tuple[str, bool]] = {}
    for state, lists in table("english")["states"].items():
        for sort, listed in lists.items():
            found |= dict.fromkeys(listed.split(), (state, sort == "treated"))
    return found
