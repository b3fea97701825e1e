"""The built-in states, abilities and verbs, as enumerations that a site can add words to.

A site's word is an instance of the enumeration without being one of its members, so it goes
wherever a member does. Equal words are one object.
"""

from enum import StrEnum
from functools import cache
from typing import Any, Self, TypeVar

from lookplangraph.knowledge import table


class Relation(StrEnum):
    """How an object rests on what carries it. A site cannot add to these."""

    ONTOP = "ontop"
    INSIDE = "inside"


class ExtensibleEnum(StrEnum):
    """An enumeration of strings to which a site can add words of its own."""

    @classmethod
    def named(cls, word: str) -> Self:
        """The member with this value or, if there is none, a site's word of the same type."""
        return _word(cls, word, None)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return _word, (type(self), self.value, vars(self).get("_opposite"))

    def __deepcopy__(self, memo: Any) -> Self:
        return self


W = TypeVar("W", bound=ExtensibleEnum)


def _word(kind: type[W], word: str, opposite: str | None) -> W:
    """The one object for a word. This wrapper gives the cached function's result its type."""
    known: W = _interned(kind, word, opposite)
    return known


@cache
def _interned(kind: type[ExtensibleEnum], word: str, opposite: str | None) -> Any:
    if word in set(kind):
        return kind(word)
    new = str.__new__(kind, word)
    vars(new).update(_name_=word.upper(), _value_=word, _opposite=opposite)
    return new


class Ability(ExtensibleEnum):
    """What a node can do or have done to it, such as carry things, open or heat."""

    SUPPORT = "support"
    CONTAIN = "contain"
    OPEN = "open"
    SWITCH = "switch"
    HEAT = "heat"
    COOL = "cool"
    WASH = "wash"
    CHARGE = "charge"


class State(ExtensibleEnum):
    """A condition that a node can be in. Each has an opposite, which excludes it."""

    OPEN = "open"
    CLOSED = "closed"
    TURNED_ON = "turned_on"
    TURNED_OFF = "turned_off"
    HOT = "hot"
    COLD = "cold"
    CLEAN = "clean"
    DIRTY = "dirty"
    LOCKED = "locked"
    UNLOCKED = "unlocked"

    @classmethod
    def pair(cls, first: str, second: str) -> tuple["State", "State"]:
        """Two states of a site's own, of which a node has at most one."""
        return _word(cls, first, second), _word(cls, second, first)

    @property
    def opposite(self) -> "State":
        """The state that a node loses when it gains this one."""
        own = vars(self).get("_opposite")
        return _word(State, own, self.value) if own else _OPPOSITES[self]


_PAIRS = {State(first): State(second) for first, second in table("skills")["states"]}
_OPPOSITES = _PAIRS | {second: first for first, second in _PAIRS.items()}


class Verb(ExtensibleEnum):
    """The name of an action, such as `pick_up`."""

    GOTO = "goto"
    PICK_UP = "pick_up"
    PUT_ON = "put_on"
    PUT_INSIDE = "put_inside"
    OPEN = "open"
    CLOSE = "close"
    TURN_ON = "turn_on"
    TURN_OFF = "turn_off"
    HAND_OVER = "hand_over"
    DISCOVER = "discover"
    WAIT = "wait"
    DONE = "done"

    @property
    def arity(self) -> int:
        """How many arguments a built-in verb takes. A `Domain` knows it of a site's verbs too."""
        if self.manipulates:
            return len(table("skills")["skills"][self]["takes"])
        return 0 if self is Verb.DONE else 1

    @property
    def manipulates(self) -> bool:
        """Whether it is a skill that changes the world, be it built in or a site's own."""
        return self not in _HARMLESS


_HARMLESS = frozenset({Verb.GOTO, Verb.DISCOVER, Verb.WAIT, Verb.DONE})
