"""What one look reports. It names classes, and never the true world's ids."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from PIL.Image import Image
from pydantic import Field, InstanceOf

from lookplangraph.knowledge.enumerations import Ability, Relation, State
from lookplangraph.space import Box, Point, Pose, as_box, as_pose, as_position, in_map

Picture = InstanceOf[Image]
_NOT_IN_JSON = Field(exclude=True)
ORDINARY_MISS_RATE = 0.2
"""The share of objects that a detector is assumed to miss, unless it gives its own rate."""
UNSEARCHED_RISK = 0.1
"""A place counts as not seen if all the looks that it is worth leave a greater risk of a miss."""


class Thoroughness(NamedTuple):
    """When a place has had enough looks from a camera that can overlook things."""

    risk: float
    """It has had enough once an object there would have been missed less often than this."""
    looks: int
    """It has had enough after this many looks, whatever the risk."""


TO_FIND = Thoroughness(0.05, 3)
"""Enough to say that a thing was not found."""
TO_RULE_OUT = Thoroughness(0.001, 10)
"""Enough where one more thing would make `done` false, or an action harmful."""


@dataclass(frozen=True)
class Sighting:
    """One object that a look showed. Two mugs are two sightings."""

    cls: str
    """Its class, such as `mug`."""
    relation: Relation | None = None
    """How it rests on the asset, or on the sighting that carries it; none if that is not known."""
    attributes: tuple[str, ...] = ()
    states: frozenset[State] = frozenset()
    can: frozenset[Ability] | None = None
    """None leaves the abilities to be inferred from the class."""
    confidence: float = 1.0
    """How sure the detector is, from 0 to 1."""
    contents: tuple["Sighting", ...] = ()
    """What is seen on or in it."""
    box: Box | None = None
    """Left, top, right and bottom, in the pixels of its picture."""
    position: Point | None = None
    """The centre of its visible surface: metres to the camera's right, down and ahead."""
    size: tuple[float, float] | None = None
    """Its width and height as the camera sees it, in metres."""
    view: int = 0
    """Which of the observation's pictures and camera poses it belongs to."""
    marker: int | None = None
    """The number of the marker that was read on it."""

    def __post_init__(self) -> None:
        if self.box is not None:
            object.__setattr__(self, "box", as_box(self.box))
        if self.position is not None:
            object.__setattr__(self, "position", as_position(self.position))


@dataclass(frozen=True)
class Seen:
    """A sighting with its picture and the camera's pose, which an arm needs in order to grasp."""

    sighting: Sighting
    picture: Annotated[Picture | None, _NOT_IN_JSON] = field(default=None, compare=False)
    camera_pose: Pose | None = None
    """The 4x4 transform from the camera's optical frame to the map, row by row."""

    @property
    def map_position(self) -> Point | None:
        """Where the thing is on the map, if it was measured by a camera whose pose is known."""
        if self.sighting.position is None or self.camera_pose is None:
            return None
        return in_map(self.sighting.position, self.camera_pose)


@dataclass(frozen=True)
class Observation:
    """What is visible at one asset."""

    sightings: tuple[Sighting, ...] = ()
    """The objects directly on or in the asset."""
    states: frozenset[State] = frozenset()
    """The states of the asset itself."""
    miss_rate: float = ORDINARY_MISS_RATE
    """How often this detector overlooks an object that is there. An `exact` one never does."""
    exact: bool = False
    """Whether classes, attributes and states are reported in full and as the map spells them."""
    live: bool = True
    """False for pictures taken before the run, which do not show what the agent has done."""
    pictures: Annotated[Sequence[Picture], _NOT_IN_JSON] = field(default=(), compare=False)
    """The picture of each view, if they are kept."""
    camera_poses: Sequence[Pose | None] = ()
    """The camera's pose in each view, where it is known."""

    def __post_init__(self) -> None:
        poses = tuple(None if pose is None else as_pose(pose) for pose in self.camera_poses)
        object.__setattr__(self, "camera_poses", poses)
        if self.exact:
            object.__setattr__(self, "miss_rate", 0.0)

    def __iter__(self) -> Iterator[Sighting]:
        """Every sighting, at any depth."""
        for sighting in self.sightings:
            yield sighting
            yield from Observation(sighting.contents)

    def seen(self, sighting: Sighting) -> Seen:
        """One of the sightings, with its own picture and pose."""
        view = sighting.view
        picture = self.pictures[view] if 0 <= view < len(self.pictures) else None
        pose = self.camera_poses[view] if 0 <= view < len(self.camera_poses) else None
        return Seen(sighting, picture, pose)
