"""A node of the scene graph, and the words that describe one."""

from dataclasses import dataclass, replace
from enum import StrEnum

Position = tuple[float, float, float]


class Kind(StrEnum):
    PLACE = "place"
    ASSET = "asset"
    OBJECT = "object"


class Relation(StrEnum):
    ONTOP = "ontop"
    INSIDE = "inside"


class Ability(StrEnum):
    SUPPORT = "support"
    CONTAIN = "contain"
    OPEN = "open"
    SWITCH = "switch"
    HEAT = "heat"
    COOL = "cool"
    WASH = "wash"


class State(StrEnum):
    OPEN = "open"
    CLOSED = "closed"
    TURNED_ON = "turned_on"
    TURNED_OFF = "turned_off"
    HOT = "hot"
    COLD = "cold"
    CLEAN = "clean"
    DIRTY = "dirty"

    @property
    def opposite(self) -> "State":
        return _OPPOSITES[self]


_PAIRS = {
    State.OPEN: State.CLOSED,
    State.TURNED_ON: State.TURNED_OFF,
    State.HOT: State.COLD,
    State.CLEAN: State.DIRTY,
}
_OPPOSITES = _PAIRS | {second: first for first, second in _PAIRS.items()}

ABILITY_FOR = {Relation.ONTOP: Ability.SUPPORT, Relation.INSIDE: Ability.CONTAIN}
"""What a target must be able to do to carry something in each way."""

RESTING_STATE = {Ability.OPEN: State.CLOSED, Ability.SWITCH: State.TURNED_OFF}
"""Unless stated, what can open is closed and what can switch is off."""


def with_resting_states(can: frozenset[Ability], states: frozenset[State]) -> frozenset[State]:
    resting = {s for a, s in RESTING_STATE.items() if a in can and s.opposite not in states}
    return states | resting if resting else states


@dataclass(frozen=True, slots=True)
class Node:
    """A place, an asset or an object. `id` and `cls` are slugs."""

    id: str
    kind: Kind
    cls: str
    parent: str | None = None
    """An asset's place or an object's carrier; none if the object is held or its place unknown."""
    relation: Relation | None = None
    can: frozenset[Ability] = frozenset()
    states: frozenset[State] = frozenset()
    attributes: tuple[str, ...] = ()
    position: Position | None = None
    yaw: float | None = None
    source_id: str | None = None
    spelling: str | None = None
    """The id as its file spells it, where that is not the slug."""

    @property
    def name(self) -> str:
        return self.spelling or self.id

    @property
    def closed(self) -> bool:
        return State.CLOSED in self.states

    def gaining(self, *states: State) -> "Node":
        """This node with the states gained and their opposites lost."""
        return replace(self, states=self.states - {s.opposite for s in states} | set(states))
