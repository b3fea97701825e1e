"""What a robot notices of a room as it passes through, without a close look at anything."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lookplangraph.scene.node import Node, State
from lookplangraph.scene.observation import Observation


@dataclass(frozen=True)
class Survey:
    """What the robot noticed in one place.

    A field is none where the robot cannot tell. A field that is given is complete, so whatever it
    leaves out is not there.
    """

    place: str
    assets: tuple[Node, ...] | None = None
    """The furniture that stands here. Its states and contents are known only after a look."""
    people: tuple[Node, ...] | None = None
    doors: tuple[Node, ...] | None = None
    """Each is open or closed. That one is locked shows only when it is tried."""
    ways: tuple[str, ...] | None = None
    """The places that can be reached directly. Whether a mapped way is blocked shows when tried."""
    looks: Mapping[str, Observation] = field(default_factory=dict)
    """What each of the people has with them."""
    states: frozenset[State] | None = None
    """The states of the place itself."""
