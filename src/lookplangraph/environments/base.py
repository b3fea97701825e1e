"""What the agent acts in: a graph, photos, a simulator or a robot."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from PIL.Image import Image

from lookplangraph.errors import InputError
from lookplangraph.perception.depth import Depth
from lookplangraph.scene.actions import Action
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Node
from lookplangraph.scene.observation import Observation
from lookplangraph.scene.simulator import Refusal
from lookplangraph.scene.survey import Survey


class StoppedError(Exception):
    """The run was told to stop, so the action is not tried again."""

    def __init__(self, message: str, *, outside: bool = False) -> None:
        super().__init__(message)
        self.outside = outside
        """Whether the robot itself reported it, as after an emergency stop."""


@dataclass(frozen=True)
class Execution:
    action: Action
    """What was asked, in the world's own ids. It is for the record; no planner sees it."""
    refusal: Refusal | None = None
    """Why it failed, in the agent's ids, naming nothing that the agent has not seen."""
    surveys: tuple[Survey, ...] = ()
    """What was noticed of the rooms that a drive led through."""


@dataclass(frozen=True)
class Move:
    """A thing that is no longer as old pictures show it."""

    thing: Node
    pictured_at: str | None
    left_at: str | None
    """The asset that it is at now. There is none while it is held."""


@dataclass(frozen=True)
class Pictures:
    """Camera images of one asset. With none, the look shows nothing either way."""

    images: Sequence[Image] = ()
    depths: Sequence[Depth] = ()
    """One for each image, or none."""
    live: bool = True
    """False for pictures taken before the run."""
    moves: Sequence[Move] = ()
    """For such pictures, all that the robot has moved since they were taken, in any run."""
    turns: Sequence[int] = ()
    """For a camera with no depth: the anticlockwise quarter turns that set each image upright."""

    def __post_init__(self) -> None:
        if self.turns and len(self.turns) != len(self.images):
            raise InputError("Give the turns of every picture, or of none.")
        if self.depths and len(self.depths) != len(self.images):
            raise InputError("Give a depth image for every picture, or for none.")
        pairs = zip(self.images, self.depths, strict=False)
        aligned = tuple(depth.aligned_with(image.size) for image, depth in pairs)
        object.__setattr__(self, "depths", aligned)


def as_spelt(action: Action, scene: Scene) -> Action:
    """Return an action with each id spelt as the map spells it, for an episode's record."""
    names = [scene[arg].name if arg in action.nodes else arg for arg in action.args]
    return Action(action.verb, tuple(names))


class Environment(Protocol):
    def execute(self, action: Action, belief: Scene) -> Execution:
        """Carry out a well-formed action. `belief` says what its ids mean; leave it unchanged."""
        ...

    def look(self, asset: Node) -> Observation | Pictures:
        """After a successful `discover`: pictures for the vision model, or what was detected."""
        ...
