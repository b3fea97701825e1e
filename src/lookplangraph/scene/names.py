"""One spelling for every name, so that `Café Table` and `cafe_table` are the same thing.

Ids, classes and the words of goals and rules are all kept as *slugs*: lower-case words joined by
underscores. `resolver` says which nodes a name stands for.
"""

import re
import unicodedata
from collections.abc import Iterable

_LATIN_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_SLUG = re.compile(r"[a-z0-9]+(_[a-z0-9]+)*")
_APOSTROPHE_S = re.compile(r"['\u2019][sS]\b")


def slug(name: str) -> str:
    """A name as lower-case words joined by underscores: safe in a goal, a prompt and a terminal."""
    if _SLUG.fullmatch(name):
        return name
    unaccented = _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", name).casefold())
    # Unicode's categories L, N and M are letters, numbers and marks such as vowel signs.
    spaced = "".join(char if unicodedata.category(char)[0] in "LNM" else " " for char in unaccented)
    return unicodedata.normalize("NFC", "_".join(spaced.split()))


def class_of(node_id: str) -> str:
    """An id without its number: `mug` for `mug_2`."""
    return node_id.rstrip("0123456789_") or node_id


def words(name: str) -> str:
    """A slug with spaces for its underscores, as a person would write it."""
    return name.replace("_", " ")


def words_in(texts: Iterable[str]) -> set[str]:
    """Every word in some texts, such as a node's attributes, spelt as a slug spells it."""
    return {word for text in texts for word in slug(text).split("_")}


def without_possessives(text: str) -> str:
    """A text with "Edith" for "Edith's", so that its slug has no stray "s"."""
    return _APOSTROPHE_S.sub("", text)
