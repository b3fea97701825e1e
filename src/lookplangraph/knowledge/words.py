"""Singulars and plurals of names. The last word of `coffee_mugs` is the one that changes."""

from functools import lru_cache

from lookplangraph.knowledge import table

_PLURALS: dict[str, str] = table("words")["irregular"]
_SINGULARS = {many: one for one, many in _PLURALS.items()}
_KEEP_THEIR_E = frozenset(table("words")["keep_their_e"].split())
PLURAL_IN_FORM = frozenset(table("words")["plural_in_form"].split())
UNCOUNTED = frozenset(table("words")["uncounted"].split())
TWO_SENSES: dict[str, str] = table("words")["two_senses"]
"""For a plural such as "glasses", the other thing that it names."""

_ENDINGS = {"ies": "y", "knives": "knife", "lves": "lf", "oes": "o"} | {
    f"{hiss}es": hiss for hiss in ("ss", "sh", "ch", "x")
}
"""The endings of plurals that do more than add an s, each with that of the singular."""


def class_name(name: str) -> str:
    """A name in the singular, where it has one. Unlike `singular`, it is fit to show."""
    last = name.rpartition("_")[2]
    return name if last in PLURAL_IN_FORM or last.endswith(("us", "is")) else _one(name)


@lru_cache(maxsize=4096)
def singular(name: str) -> str:
    """A rough singular that a name and its plural share. It is for comparing, not for showing."""
    one = _one(name)
    return one.removesuffix("ie") + "y" if one.endswith("ie") else one


def plural(name: str) -> str:
    """The plural of a name, such as `bread_knives`. One that is plural already stays as it is."""
    start, joint, last = name.rpartition("_")
    if last in _PLURALS:
        return start + joint + _PLURALS[last]
    if name.endswith(("ss", "sh", "ch", "x")):
        return name + "es"
    if name.endswith("lf"):
        return name[:-1] + "ves"
    if name.endswith("y") and not name.endswith(("ay", "ey", "oy", "uy")):
        return name[:-1] + "ies"
    return name if name.endswith("s") or name[-1:].isdigit() else name + "s"


def _one(name: str) -> str:
    """The singular of a name by the regular rules and the table of irregular nouns."""
    start, joint, last = name.rpartition("_")
    if last in _SINGULARS:
        return start + joint + _SINGULARS[last]
    if last in _PLURALS or not last.endswith("s") or last.endswith("ss"):
        return name
    if last[:-1] not in _KEEP_THEIR_E and not last.endswith("shoes"):
        for ending, single in _ENDINGS.items():
            if last.endswith(ending):
                return name.removesuffix(ending) + single
    return name[:-1]
