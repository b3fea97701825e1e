"""A node of the scene graph: a place, an asset, an object, a door or a person."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from lookplangraph.knowledge import table
from lookplangraph.knowledge.enumerations import Ability as Ability
from lookplangraph.knowledge.enumerations import Relation as Relation
from lookplangraph.knowledge.enumerations import State as State

if TYPE_CHECKING:  # A sighting holds a picture, which a stored or sent node leaves out.
    from lookplangraph.scene.observation import Seen
else:
    Seen = Any

Position = tuple[float, float, float]


class Kind(StrEnum):
    """The five sorts of node. An asset is furniture or an appliance; an object can be carried."""

    PLACE = "place"
    ASSET = "asset"
    OBJECT = "object"
    DOOR = "door"
    PERSON = "person"


ABILITY_FOR = {Relation.ONTOP: Ability.SUPPORT, Relation.INSIDE: Ability.CONTAIN}
"""The ability that a node needs in order to carry something on it, or in it."""

RESTING_STATE = {Ability(can): State(state) for can, state in table("skills")["resting"].items()}
"""Unless stated, what can open is closed and what can switch is off."""


def with_resting_states(can: frozenset[Ability], states: frozenset[State]) -> frozenset[State]:
    """A node's states, with the resting state of each ability for which none is stated."""
    for ability, resting in RESTING_STATE.items():
        if ability in can and resting.opposite not in states:
            states |= {resting}
    return states


@dataclass(frozen=True, slots=True)
class Node:
    """A place, an asset, an object, a door or a person. `id` and `cls` are slugs."""

    id: str
    """It is unique in its scene, such as `mug_1`."""
    kind: Kind
    """It equals `"place"`, `"asset"`, `"object"`, `"door"` or `"person"`."""
    cls: str
    """Its class, such as `coffee_table`."""
    parent: str | None = None
    """An asset's place or an object's carrier; none if it is held or its place is unknown."""
    relation: Relation | None = None
    """How an object rests on its carrier; none if a person has it."""
    can: frozenset[Ability] = frozenset()
    """Its abilities, such as `open`, `contain` or `heat`."""
    states: frozenset[State] = frozenset()
    """Such as `closed`, `turned_on` or `dirty`."""
    attributes: tuple[str, ...] = ()
    """Words that tell it from others of its class, such as `blue` or `Edith's`."""
    position: Position | None = None
    """x, y and z on the map, in metres."""
    yaw: float | None = None
    """Its turn about the vertical, in radians."""
    source_id: str | None = None
    """What the map that it was imported from calls it."""
    spelling: str | None = None
    """The id as its file spells it, where that is not the slug."""
    between: tuple[str, str] | None = None
    """The two places that a door joins."""
    at: str | None = None
    """The place or asset where a person is; none if that is not known."""
    seconds: float | None = None
    """How long this appliance runs on a robot, where its class does not say."""
    approach: tuple[float, float, float] | None = None
    """Where a robot's base stands to work here: x and y in metres, and yaw in radians."""
    outline: tuple[tuple[float, float], ...] | None = None
    """The corners of a place's floor, in order: x and y in metres."""
    size: tuple[float, float, float] | None = None
    """Metres along its own x, y and z. `yaw` turns its x from the map's."""
    marker: int | None = None
    """The number of the ArUco or AprilTag marker that is stuck on it."""
    seen: Seen | None = field(default=None, compare=False, repr=False)
    """An object's latest sighting, with its picture."""

    @property
    def name(self) -> str:
        """The id, as its file spells it."""
        return self.spelling or self.id

    @property
    def closed(self) -> bool:
        """Whether it has a door or a lid that is shut."""
        return State.CLOSED in self.states

    @property
    def can_carry(self) -> bool:
        """Whether things can be put on or in it."""
        return Ability.SUPPORT in self.can or Ability.CONTAIN in self.can

    def gaining(self, *states: State) -> "Node":
        """A copy of this node that has these states, and not their opposites."""
        kept = self.states - {state.opposite for state in states}
        return replace(self, states=kept.union(states))
