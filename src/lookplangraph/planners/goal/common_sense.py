"""Looks classes, furniture and rooms up in the table of where things are usually kept."""

from dataclasses import dataclass
from functools import lru_cache

from lookplangraph.planners.goal.haunts import ROOMS, TABLE
from lookplangraph.scene.classes import canonical, kinds
from lookplangraph.scene.names import class_of

_TIERS = (1.0, 0.4, 0.12)


@dataclass(frozen=True)
class Haunts:
    """How usual it is, from 0 to 1, for a group of things to be at furniture and in rooms."""

    furniture: dict[str, float]
    rooms: dict[str, float]

    def at(self, cls: str) -> float | None:
        return next(
            (self.furniture[name] for name in _readings(cls) if name in self.furniture), None
        )


def _key(name: str) -> str:
    return canonical(name).replace("_", "")


def _tiers(text: str) -> dict[str, float]:
    tiers = zip(text.split("|"), _TIERS, strict=False)
    return {_key(name): weight for names, weight in tiers for name in names.split()}


@lru_cache(maxsize=8192)
def _readings(cls: str) -> list[str]:
    """The names under which a class may be listed, the most specific first."""
    parts = cls.split("_")
    endings = ["_".join(parts[start:]) for start in range(len(parts))]
    wider = sorted(kinds(cls), key=lambda kind: (-len(kinds(kind)), kind))
    return [_key(name) for name in (*endings, *wider)]


GROUPS = {name: Haunts(_tiers(at), _tiers(rooms)) for name, (_, at, rooms) in TABLE.items()}
GROUP_OF = {thing: name for name, (things, _, _) in TABLE.items() for thing in things.split()}
_GROUP_OF_KEY = {_key(thing): name for thing, name in GROUP_OF.items()}


@lru_cache(maxsize=8192)
def group_of(cls: str) -> str | None:
    """The group of a class, or of its kind, or else of any word in it (`apple_slice`)."""
    parts = [reading for word in cls.split("_") for reading in _readings(word)]
    names = (*_readings(class_of(cls)), *parts)
    return next((_GROUP_OF_KEY[name] for name in names if name in _GROUP_OF_KEY), None)


def room_types(name: str, furniture: set[str]) -> set[str]:
    """What a room is for, from its name and the classes of its furniture. It may be several."""
    said, has = set(name.split("_")), set[str]().union(*map(kinds, furniture))
    named = {room for room, (names, _) in ROOMS.items() if said.intersection(names.split())}
    fitted = {room for room, (_, signs) in ROOMS.items() if has.intersection(signs.split())}
    return set(map(_key, named | (fitted & {"kitchen"}) if named else fitted))
