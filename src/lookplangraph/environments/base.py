"""The protocol of an environment, which is whatever the agent acts in, and what it returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from PIL.Image import Image

from lookplangraph.errors import InputError
from lookplangraph.memory.from_surveys import Survey
from lookplangraph.perception.depth import Depth
from lookplangraph.scene.actions import Action
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Node
from lookplangraph.scene.observation import Observation
from lookplangraph.scene.simulator import Refusal


class StoppedError(Exception):
    """An environment raises this for an action that was stopped, and must not be tried again."""

    def __init__(self, message: str, *, outside: bool = False) -> None:
        super().__init__(message)
        self.outside = outside
        """Whether the robot itself reported it, as after an emergency stop."""


@dataclass(frozen=True)
class Execution:
    """The result of asking an environment to carry out one action."""

    action: Action
    """What was asked, in the world's own ids. It is for the record; no planner sees it."""
    refusal: Refusal | None = None
    """Why it failed, in the agent's ids, naming nothing that the agent has not seen."""
    surveys: tuple[Survey, ...] = ()
    """What was noticed of the rooms that a drive led through."""


@dataclass(frozen=True)
class Move:
    """An object that the robot has moved since some old pictures were taken."""

    thing: Node
    pictured_at: str | None
    """The asset whose pictures show it."""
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
    """Carries out the agent's actions, and shows it what is at an asset.

    It may also have these attributes:

    - `history`: the true scenes so far, against which a given goal is scored.
    - `timed`: True if appliances take real time, so that the robot must wait for them.
    - `is_scored_as_left`: True if nothing may be put right after the planner has stopped.
    """

    def execute(self, action: Action, belief: Scene) -> Execution:
        """Carry out a well-formed action. `belief` says what its ids mean; leave it unchanged."""
        ...

    def look(self, asset: Node) -> Observation | Pictures:
        """After a successful `discover`, return pictures for the vision, or what was detected."""
        ...
