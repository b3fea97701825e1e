"""Tells from a mapped thing's class whether it is furniture, and which room it points to.

The lists of classes are in the knowledge table `mapped_things`.
"""

from collections import Counter

from lookplangraph.knowledge import table
from lookplangraph.knowledge.classes import Classes

_MARK_VOTES = 3
"""A thing that marks a room, as a stove does, outvotes two that only hint at one."""

_TABLE = table("mapped_things")


def is_structure(cls: str, classes: Classes) -> bool:
    """Whether it is a part of the building or a passer-by, which a scene leaves out."""
    return classes.is_among(cls, _TABLE["structure"].split())


def is_fixed(cls: str, classes: Classes) -> bool | None:
    """Whether it is furniture and not portable. It is None if the class does not tell."""
    if classes.is_among(cls, _TABLE["fixed"].split()):
        return True
    return False if classes.is_among(cls, _TABLE["portable"].split()) else None


def is_built_in(cls: str, classes: Classes) -> bool:
    """Whether it may stand on other furniture or be set into it, and need not reach the floor."""
    return classes.is_among(cls, _TABLE["built_in"].split()) and not classes.is_a(cls, "floor_lamp")


def room_implied(cls: str, classes: Classes) -> str | None:
    """The kind of room that a thing marks, as a stove marks a kitchen, if it marks any."""
    return next(iter(_rooms_with(cls, "rooms", classes)), None)


def room_suggested(cls: str, classes: Classes) -> Counter[str]:
    """A thing's votes for the kind of room that it stands in."""
    votes = Counter(_rooms_with(cls, "room_hints", classes))
    if room := room_implied(cls, classes):
        votes[room] += _MARK_VOTES
    return votes


def _rooms_with(cls: str, section: str, classes: Classes) -> list[str]:
    """The rooms under which a section of the table lists a class."""
    return [room for room, names in _TABLE[section].items() if classes.is_among(cls, names.split())]
