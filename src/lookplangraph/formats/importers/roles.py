"""Tells from a mapped thing's class whether it is furniture, and which room it points to.

The lists of classes are in the knowledge table `mapped_things`.
"""

from collections import Counter

from lookplangraph.knowledge import table
from lookplangraph.knowledge.classes import COMMON

_MARK_VOTES = 3
"""A thing that marks a room, as a stove does, outvotes two that only hint at one."""


def _classes(text: str) -> frozenset[str]:
    return frozenset(map(COMMON.canonical, text.split()))


_TABLE = table("mapped_things")
_STRUCTURE = _classes(_TABLE["structure"])
_FIXED = _classes(_TABLE["fixed"])
_PORTABLE = _classes(_TABLE["portable"])
_BUILT_IN = _classes(_TABLE["built_in"])
_ROOM_HINTS = {room: _classes(names) for room, names in _TABLE["room_hints"].items()}
_ROOM_MARKS = {room: _classes(names) for room, names in _TABLE["rooms"].items()}


def is_structure(cls: str) -> bool:
    """Whether it is a part of the building or a passer-by, which a scene leaves out."""
    return bool(COMMON.kinds(cls) & _STRUCTURE)


def is_fixed(cls: str) -> bool | None:
    """Whether it is furniture and not portable. It is None if the class does not tell."""
    kinds = COMMON.kinds(cls)
    if kinds & _FIXED:
        return True
    return False if kinds & _PORTABLE else None


def is_built_in(cls: str) -> bool:
    """Whether it may stand on other furniture or be set into it, and need not reach the floor."""
    kinds = COMMON.kinds(cls)
    return bool(kinds & _BUILT_IN) and "floor_lamp" not in kinds


def room_implied(cls: str) -> str | None:
    """The kind of room that a thing marks, as a stove marks a kitchen, if it marks any."""
    for room, marks in _ROOM_MARKS.items():
        if COMMON.kinds(cls) & marks:
            return str(room)
    return None


def room_suggested(cls: str) -> Counter[str]:
    """A thing's votes for the kind of room that it stands in."""
    votes = Counter(room for room, hints in _ROOM_HINTS.items() if COMMON.kinds(cls) & hints)
    if room := room_implied(cls):
        votes[room] += _MARK_VOTES
    return votes
