"""The shape of a scene file."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, NonNegativeFloat, NonNegativeInt, model_validator

from lookplangraph.formats.fields import FileEntry, Name, Names, Seconds, Version, listed
from lookplangraph.formats.scenes.site_file import SITE_KEYS, SiteEntry, Word

MAX_NODES = 500_000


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


def _approach(value: Any) -> Any:
    value = value.split(",") if isinstance(value, str) else value
    if not isinstance(value, list | tuple) or len(value) != 3:
        raise ValueError("should be [x, y, yaw], in metres and radians")
    return value


def _size(value: Any) -> Any:
    value = value.split(",") if isinstance(value, str) else value
    if not isinstance(value, list | tuple) or len(value) != 3:
        raise ValueError("should be [x, y, z], in metres")
    return value


def _outline(value: Any) -> Any:
    corners = value if isinstance(value, list | tuple) else []
    if len(corners) < 3 or not all(isinstance(c, list | tuple) and len(c) == 2 for c in corners):
        raise ValueError("should be three or more corners, like [[0, 0], [4, 0], [4, 3], [0, 3]]")
    return value


def _two_places(value: Any) -> Any:
    value = listed(value)
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise ValueError("should be two places, like [hall, kitchen]")
    return value


def _word(value: Any) -> Any:
    """Other YAML readers give `on` and `off` as true and false."""
    return str(value) if isinstance(value, bool) else value


_Words = Annotated[list[Annotated[Word, BeforeValidator(_word)]], BeforeValidator(listed)]
_Size = Annotated[
    tuple[NonNegativeFloat, NonNegativeFloat, NonNegativeFloat], BeforeValidator(_size)
]
_Outline = Annotated[tuple[tuple[float, float], ...], BeforeValidator(_outline)]
_Way = Annotated[tuple[Name, Name], BeforeValidator(_two_places)]


class NodeEntry(FileEntry):
    short_key = "id"

    id: Name
    cls: Name | None = Field(None, alias="class", description="By default, the id less its number.")
    attributes: Annotated[list[str], BeforeValidator(listed)] = []
    position: Annotated[tuple[float, float, float], BeforeValidator(_position)] | None = Field(
        None, description="Metres, z up."
    )
    yaw: float | None = Field(None, description="Radians.")
    source_id: str | None = Field(None, description="Its name in the map that it came from.")
    marker: NonNegativeInt | None = Field(None, description="Of its ArUco or AprilTag marker.")


class SpotEntry(NodeEntry):
    approach: Annotated[tuple[float, float, float], BeforeValidator(_approach)] | None = Field(
        None, description="Where a robot's base stands: x and y in metres, and yaw in radians."
    )


class PlaceEntry(SpotEntry):
    connects: Names = Field([], description="Both ways. With none in the file, all places connect.")
    states: _Words = []
    outline: _Outline | None = Field(None, description="The corners of its floor, in metres.")


class ThingEntry(NodeEntry):
    can: _Words | None = Field(None, description="Left out, it is inferred from the class.")
    states: _Words = []
    seconds: Seconds | None = Field(None, description="How long it runs on a robot.")
    size: _Size | None = Field(None, description="Metres along its own x, y and z.")


class AssetEntry(SpotEntry, ThingEntry):
    place: Name


class ObjectEntry(ThingEntry):
    ontop: Name | None = None
    inside: Name | None = None
    at: Name | None = Field(None, description="The person who has it.")


class DoorEntry(SpotEntry, ThingEntry):
    between: _Way = Field(description="It joins them. It is closed unless stated.")


class PersonEntry(SpotEntry, ThingEntry):
    at: Name | None = Field(None, description="A place or an asset. Left out, it is unknown.")


class UserEntry(FileEntry):
    short_key = "at"

    at: Name = Field(description="A place or an asset. For the user, also one of the people.")


class AgentEntry(UserEntry):
    holding: Name | None = None


class SceneFile(FileEntry):
    """A lookplangraph scene: places, the assets in them, and the objects that those carry."""

    format: Version = 1
    agent: AgentEntry
    user: UserEntry | None = None
    places: Annotated[list[PlaceEntry], BeforeValidator(_entries)]
    assets: Annotated[list[AssetEntry], BeforeValidator(_entries)] = []
    objects: Annotated[list[ObjectEntry], BeforeValidator(_entries)] = []
    doors: Annotated[list[DoorEntry], BeforeValidator(_entries)] = []
    people: Annotated[list[PersonEntry], BeforeValidator(_entries)] = []
    blocked: list[_Way] = Field([], description="Ways between places that cannot be taken now.")
    site: SiteEntry | None = None

    @model_validator(mode="before")
    @classmethod
    def _declarations_are_under_site(cls, data: Any) -> Any:
        for key in SITE_KEYS:
            if isinstance(data, dict) and key in data:
                raise ValueError(f"has {key} at its top. In a scene, indent it under `site:`")
        return data
