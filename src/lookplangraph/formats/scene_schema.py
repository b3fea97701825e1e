"""The shape of a scene file."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from lookplangraph.formats.fields import Entry, Name, Names, Version, listed, one_of
from lookplangraph.scene.node import Ability, State

MAX_NODES = 500_000

_STATE_WORDS = {
    "on": State.TURNED_ON,
    "true": State.TURNED_ON,
    "off": State.TURNED_OFF,
    "false": State.TURNED_OFF,
    "opened": State.OPEN,
    "shut": State.CLOSED,
}


def _position(value: Any) -> Any:
    value = value.split(",") if isinstance(value, str) else value
    if not isinstance(value, list | tuple) or len(value) not in (2, 3):
        raise ValueError("should be [x, y] or [x, y, z], in metres, with decimal points")
    return (*value, 0.0)[:3]


def _entries(value: Any) -> Any:
    if isinstance(value, dict):
        raise ValueError("should be a list, with a dash before each entry")
    if isinstance(value, list) and len(value) > MAX_NODES:
        raise ValueError(f"has more than the limit of {MAX_NODES:,} entries")
    return listed(value)


_Ability = Annotated[Ability, BeforeValidator(one_of(Ability, {"close": Ability.OPEN}))]
_State = Annotated[State, BeforeValidator(one_of(State, _STATE_WORDS))]


class NodeEntry(Entry):
    short_key = "id"

    id: Name
    cls: Name | None = Field(None, alias="class", description="By default, the id less its number.")
    attributes: Annotated[list[str], BeforeValidator(listed)] = []
    position: Annotated[tuple[float, float, float], BeforeValidator(_position)] | None = Field(
        None, description="Metres, z up."
    )
    yaw: float | None = Field(None, description="Radians.")
    source_id: str | None = Field(None, description="Its name in the map that it came from.")


class PlaceEntry(NodeEntry):
    connects: Names = Field([], description="Both ways. With none in the file, all places connect.")


class ThingEntry(NodeEntry):
    can: Annotated[list[_Ability], BeforeValidator(listed)] | None = Field(
        None, description="Left out, it is inferred from the class."
    )
    states: Annotated[list[_State], BeforeValidator(listed)] = []


class AssetEntry(ThingEntry):
    place: Name


class ObjectEntry(ThingEntry):
    ontop: Name | None = None
    inside: Name | None = None


class UserEntry(Entry):
    short_key = "at"

    at: Name = Field(description="A place or an asset.")


class AgentEntry(UserEntry):
    holding: Name | None = None


class SceneFile(Entry):
    """A lookplangraph scene: places, the assets in them, and the objects that those carry."""

    format: Version = 1
    agent: AgentEntry
    user: UserEntry | None = None
    places: Annotated[list[PlaceEntry], BeforeValidator(_entries)]
    assets: Annotated[list[AssetEntry], BeforeValidator(_entries)] = []
    objects: Annotated[list[ObjectEntry], BeforeValidator(_entries)] = []
