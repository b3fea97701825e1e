"""The keys that a scene file may have. `docs/scene.schema.json` is made from these models."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, NonNegativeFloat, NonNegativeInt, model_validator

from lookplangraph.formats.fields import FileEntry, Name, Names, Seconds, Version, as_list, is_pair
from lookplangraph.formats.scenes.site_file import SITE_KEYS, SiteSection, Word
from lookplangraph.knowledge.words import plural
from lookplangraph.scene.node import Kind

MAX_NODES = 500_000
SECTIONS = {kind: plural(kind) for kind in Kind}
"""The key under which a file lists each kind of node."""


def _numbers(value: Any, lengths: tuple[int, ...], form: str) -> Any:
    """Accept a list, or numbers between commas, of one of the lengths."""
    if isinstance(value, str):
        value = value.split(",")
    if not isinstance(value, list | tuple) or len(value) not in lengths:
        raise ValueError(f"should be {form}")
    return value


def _position(value: Any) -> Any:
    numbers = _numbers(value, (2, 3), "[x, y] or [x, y, z], in metres, with decimal points")
    return numbers if len(numbers) == 3 else (*numbers, 0.0)


def _section(value: Any) -> Any:
    if isinstance(value, dict):
        raise ValueError("should be a list, with a dash before each entry")
    if isinstance(value, list) and len(value) > MAX_NODES:
        raise ValueError(f"has more than the limit of {MAX_NODES:,} entries")
    return as_list(value)


def _approach(value: Any) -> Any:
    return _numbers(value, (3,), "[x, y, yaw], in metres and radians")


def _size(value: Any) -> Any:
    return _numbers(value, (3,), "[x, y, z], in metres")


def _outline(value: Any) -> Any:
    corners = value if isinstance(value, list | tuple) else []
    if len(corners) < 3 or not all(is_pair(corner) for corner in corners):
        raise ValueError("should be three or more corners, like [[0, 0], [4, 0], [4, 3], [0, 3]]")
    return value


def _two_places(value: Any) -> Any:
    value = as_list(value)
    if not is_pair(value):
        raise ValueError("should be two places, like [hall, kitchen]")
    return value


def _word(value: Any) -> Any:
    """Other YAML readers give `on` and `off` as true and false."""
    return str(value) if isinstance(value, bool) else value


_Words = Annotated[list[Annotated[Word, BeforeValidator(_word)]], BeforeValidator(as_list)]
_Size = Annotated[
    tuple[NonNegativeFloat, NonNegativeFloat, NonNegativeFloat], BeforeValidator(_size)
]
_Outline = Annotated[tuple[tuple[float, float], ...], BeforeValidator(_outline)]
_Way = Annotated[tuple[Name, Name], BeforeValidator(_two_places)]


class NodeEntry(FileEntry):
    """What any node may have. A bare name stands for an entry with only its id."""

    short_key = "id"

    id: Name
    cls: Name | None = Field(
        None, alias="class", description="By default, the id without its number."
    )
    attributes: Annotated[list[str], BeforeValidator(as_list)] = []
    position: Annotated[tuple[float, float, float], BeforeValidator(_position)] | None = Field(
        None, description="Metres, z up."
    )
    yaw: float | None = Field(None, description="Radians.")
    source_id: str | None = Field(None, description="Its name in the map that it came from.")
    marker: NonNegativeInt | None = Field(None, description="Its ArUco or AprilTag number.")


class LocationEntry(NodeEntry):
    """A node that the robot can drive to."""

    approach: Annotated[tuple[float, float, float], BeforeValidator(_approach)] | None = Field(
        None, description="Where a robot's base stands: x and y in metres, and yaw in radians."
    )


class PlaceEntry(LocationEntry):
    """A room or a corridor."""

    connects: Names = Field([], description="Both ways. With none in the file, all places connect.")
    states: _Words = []
    outline: _Outline | None = Field(None, description="The corners of its floor, in metres.")


class ThingEntry(NodeEntry):
    """A node that has abilities and a size, which is any node but a place."""

    can: _Words | None = Field(None, description="Left out, it is inferred from the class.")
    states: _Words = []
    seconds: Seconds | None = Field(None, description="How long it runs on a robot.")
    size: _Size | None = Field(None, description="Metres along its own x, y and z.")


class AssetEntry(LocationEntry, ThingEntry):
    """A piece of furniture or an appliance, which stays in its place."""

    place: Name


class ObjectEntry(ThingEntry):
    """A thing that can be carried. With no `ontop`, `inside` or `at`, its place is unknown."""

    ontop: Name | None = None
    inside: Name | None = None
    at: Name | None = Field(None, description="The person who has it.")


class DoorEntry(LocationEntry, ThingEntry):
    """A door between two places. It is closed unless its states say otherwise."""

    between: _Way = Field(description="The two places that it joins.")


class PersonEntry(LocationEntry, ThingEntry):
    """A person, to whom the robot can bring things."""

    at: Name | None = Field(None, description="A place or an asset. Left out, it is unknown.")


class UserEntry(FileEntry):
    """Where the user is, which is what "bring me" refers to."""

    short_key = "at"

    at: Name = Field(description="A place or an asset. For the user, also one of the people.")


class AgentEntry(UserEntry):
    """Where the robot starts, and what is in its hand."""

    holding: Name | None = None


class SceneFile(FileEntry):
    """A lookplangraph scene: places, the assets in them, and the objects that those carry."""

    format: Version = 1
    agent: AgentEntry
    user: UserEntry | None = None
    places: Annotated[list[PlaceEntry], BeforeValidator(_section)]
    assets: Annotated[list[AssetEntry], BeforeValidator(_section)] = []
    objects: Annotated[list[ObjectEntry], BeforeValidator(_section)] = []
    doors: Annotated[list[DoorEntry], BeforeValidator(_section)] = []
    people: Annotated[list[PersonEntry], BeforeValidator(_section)] = []
    blocked: list[_Way] = Field([], description="Ways between places that cannot be taken now.")
    site: SiteSection | None = None

    @model_validator(mode="before")
    @classmethod
    def _declarations_are_under_site(cls, data: Any) -> Any:
        for key in SITE_KEYS:
            if isinstance(data, dict) and key in data:
                raise ValueError(f"has {key} at its top. In a scene, indent it under `site:`")
        return data
