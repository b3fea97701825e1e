"""Looks classes, furniture and rooms up in the table of where things are usually kept."""

from dataclasses import dataclass
from functools import lru_cache

from lookplangraph.knowledge import table
from lookplangraph.knowledge.classes import COMMON, Classes

_TIERS = (1.0, 0.4, 0.12)
"""The weights of the usual, the less usual and the occasional."""
_TABLE = table("usual_places")


@dataclass(frozen=True)
class UsualPlaces:
    """How usual it is, from 0 to 1, for a group of things to be at furniture and in rooms."""

    furniture: dict[str, float]
    rooms: dict[str, float]

    def at(self, cls: str, classes: Classes) -> float | None:
        """How usual it is at furniture of a class; none if the table does not list that class."""
        for name in _lookup_keys(cls, classes):
            if name in self.furniture:
                return self.furniture[name]
        return None


def _key(name: str) -> str:
    return COMMON.canonical(name).replace("_", "")


def _weights(tiers: list[list[str]]) -> dict[str, float]:
    weighted = zip(tiers, _TIERS, strict=False)
    return {_key(name): weight for names, weight in weighted for name in names}


@lru_cache(maxsize=8192)
def _lookup_keys(cls: str, classes: Classes) -> list[str]:
    """The names under which a class may be listed, the most specific first."""
    parts = cls.split("_")
    endings = ["_".join(parts[start:]) for start in range(len(parts))]
    wider = sorted(classes.kinds(cls), key=lambda kind: (-len(classes.kinds(kind)), kind))
    return [_key(name) for name in (*endings, *wider)]


GROUPS = {
    name: UsualPlaces(_weights(entry["furniture"]), _weights(entry["rooms"]))
    for name, entry in _TABLE["groups"].items()
}
GROUP_OF = {thing: name for name, entry in _TABLE["groups"].items() for thing in entry["things"]}
"""The name of each listed thing's group. `group_of` also places things that are not listed."""
NOT_OWNERS = frozenset(_TABLE["not_owners"])
"""Words of an attribute that name no owner, so a search does not match things to rooms by them."""
_GROUP_OF_KEY: dict[str, str] = {_key(thing): name for thing, name in GROUP_OF.items()}


def group_of(cls: str, classes: Classes) -> str | None:
    """The group of the table that a class belongs to, such as "chilled food".

    A class that is not listed takes the group of its kind, or of any word in it (`apple_slice`).
    """
    unnumbered = cls.rstrip("0123456789_") or cls
    for word in (unnumbered, *cls.split("_")):
        for name in _lookup_keys(word, classes):
            if name in _GROUP_OF_KEY:
                return _GROUP_OF_KEY[name]
    return None


def room_types(name: str, furniture: set[str], classes: Classes) -> set[str]:
    """What a room is for, judged by its name or else by the classes of its furniture.

    A room with a kitchen's furniture counts as a kitchen too, whatever its name says.
    """
    kinds = set[str]().union(*map(classes.kinds, furniture))
    by_name, by_furniture = set(), set()
    for room, signs in _TABLE["rooms"].items():
        if any(word in signs["named"] for word in name.split("_")):
            by_name.add(room)
        if kinds.intersection(signs["furniture"]):
            by_furniture.add(room)
    if by_name:
        by_furniture &= {"kitchen"}
    return set(map(_key, by_name | by_furniture))
