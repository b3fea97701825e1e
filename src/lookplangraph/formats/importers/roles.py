"""What a class says about a mapped thing's role."""

from collections import Counter

from lookplangraph.knowledge import table
from lookplangraph.knowledge.classes import canonical, kinds


def _names(text: str) -> frozenset[str]:
    return frozenset(map(canonical, text.split()))


_TABLE = table("mapped_things")
_STRUCTURE = _names(_TABLE["structure"])
_FIXED = _names(_TABLE["fixed"])
_PORTABLE = _names(_TABLE["portable"])
_BUILT_IN = _names(_TABLE["built_in"])
_HINTS = {room: _names(marks) for room, marks in _TABLE["room_hints"].items()}
_ROOM_OF = {room: _names(marks) for room, marks in _TABLE["rooms"].items()}


def is_structure(cls: str) -> bool:
    """Whether it is part of the building, or a passer-by."""
    return bool(kinds(cls) & _STRUCTURE)


def is_fixed(cls: str) -> bool | None:
    """Whether it is furniture, or none if the class does not tell."""
    covering = kinds(cls)
    if covering & _FIXED:
        return True
    return False if covering & _PORTABLE else None


def room_implied(cls: str) -> str | None:
    return next((room for room, marks in _ROOM_OF.items() if kinds(cls) & marks), None)


def room_suggested(cls: str) -> Counter[str]:
    """Votes for the kind of room that a thing stands in. A mark counts three times a hint."""
    votes = Counter(room for room, hints in _HINTS.items() if kinds(cls) & hints)
    if room := room_implied(cls):
        votes[room] += 3
    return votes


def is_built_in(cls: str) -> bool:
    """Whether it may stand on other furniture or be set into it, and need not reach the floor."""
    return bool(kinds(cls) & _BUILT_IN) and not kinds(cls) & {"floor_lamp"}
