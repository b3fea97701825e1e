"""The class that a user writes for their robot. See docs/robot.md."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from PIL.Image import Image

from lookplangraph.environments.base import Pictures
from lookplangraph.errors import SetupError
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Node
from lookplangraph.scene.observation import Observation, Sighting

Unmet = Literal["absent", "away", "closed", "locked", "hand_full", "not_held", "no_path", "unable"]
"""The preconditions that a skill may find unmet."""
FloorPose = tuple[float, float, float]
"""x and y in metres, and yaw in radians."""
Ending = Literal["success", "failed", "stopped", Unmet]
"""The ways in which a skill can end."""

SKILLS = {
    "goto": ("target", "route"),
    "look": ("asset",),
    "pick_up": ("item",),
    "put_on": ("item", "target"),
    "put_inside": ("item", "target"),
    "open": ("target",),
    "close": ("target",),
    "turn_on": ("target",),
    "turn_off": ("target",),
    "hand_over": ("item", "person"),
}
"""Each built-in skill with its parameters."""
CHARGE = "charge"
"""The optional skill for docking. No plan uses it: the robot charges between tasks."""
MAX_MESSAGE = 500
"""How many characters of a robot's own message are kept. It reaches terminals and prompts."""


class RobotError(SetupError):
    """The robot cannot safely be given another command. It is never retried."""


@dataclass(frozen=True)
class Result:
    """How a skill ended."""

    outcome: Ending
    """`success`, `failed`, `stopped`, or the precondition that was unmet."""
    message: str = ""
    blocked: str | None = None
    """From `goto`: the id of the place on the route that could not be entered."""

    def __post_init__(self) -> None:
        if self.outcome not in get_args(Ending):
            raise ValueError(f"{self.outcome!r} is not one of {', '.join(get_args(Ending))}.")

    @staticmethod
    def success() -> "Result":
        """The skill did what it was asked."""
        return Result("success")

    @staticmethod
    def failed(message: str = "") -> "Result":
        """The robot tried and did not manage. Another try may work."""
        return Result("failed", message)

    @staticmethod
    def stopped(message: str = "") -> "Result":
        """The skill was told to stop. If the agent did not ask for that, the run ends."""
        return Result("stopped", message)

    @staticmethod
    def unmet(why: Unmet, message: str = "", *, blocked: Node | None = None) -> "Result":
        """A precondition does not hold, so the same call would fail again."""
        return Result(why, message, blocked.id if blocked else None)

    @property
    def ok(self) -> bool:
        """Whether the skill succeeded."""
        return self.outcome == "success"


@dataclass(frozen=True)
class Status:
    """What the robot can tell about itself. A field that it cannot tell is None."""

    at: str | None = None
    """The id or source id of the asset that it stands at, or else of the place that it is in."""
    holding: bool | None = None
    """Whether anything is in its hand."""
    pose: FloorPose | None = None
    """Its base in the map. Without `at`, it is taken to be in the nearest place."""
    battery: float | None = None
    """The charge that is left, from 0 for flat to 1 for full."""


View = Image | Sequence[Image] | Pictures | Sequence[Sighting] | Observation
"""What `look` may return: pictures for the vision model to read, or a detector's findings."""


class Robot(ABC):
    """The base class for your robot. Each skill is a method, which blocks until it has ended.

    Skills run one at a time, off the main thread. A skill that a site declares is a method of that
    name, which takes its nodes in order.
    """

    timeout: float = 120.0
    """The seconds after which a skill is stopped."""
    stopping_time: float = 10.0
    """The seconds that a skill may take to return after `stop`."""
    runs_whole_cycle: bool = False
    """Whether `turn_on` returns only when an appliance has finished. If not, the agent waits."""

    @abstractmethod
    def goto(self, target: Node, route: Sequence[Node]) -> Result:
        """Drive to a place or an asset. The owner's rules allow the places in `route`, in order."""

    @abstractmethod
    def look(self, asset: Node) -> View | Result:
        """Return pictures of the asset, or what your own detector sees there, or a failure."""

    @abstractmethod
    def stop(self) -> None:
        """Halt all motion and make the running skill return. It is called from another thread."""

    def pick_up(self, item: Node) -> Result:
        """Grasp an object. `item.seen` is its latest sighting."""
        return Result.unmet("unable", "This robot cannot pick things up.")

    def put_on(self, item: Node, target: Node) -> Result:
        """Put the object that is held on top of an asset or another object."""
        return Result.unmet("unable", "This robot cannot put one thing on another.")

    def put_inside(self, item: Node, target: Node) -> Result:
        """Put the object that is held into an open container."""
        return Result.unmet("unable", "This robot cannot put one thing inside another.")

    def open(self, target: Node) -> Result:
        """Open a door, a drawer or a lid."""
        return Result.unmet("unable", "This robot cannot open things.")

    def close(self, target: Node) -> Result:
        """Shut a door, a drawer or a lid."""
        return Result.unmet("unable", "This robot cannot close things.")

    def turn_on(self, target: Node) -> Result:
        """Switch an appliance on."""
        return Result.unmet("unable", "This robot cannot turn things on.")

    def turn_off(self, target: Node) -> Result:
        """Switch an appliance off."""
        return Result.unmet("unable", "This robot cannot turn things off.")

    def hand_over(self, item: Node, person: Node) -> Result:
        """Give the object that is held to a person."""
        return Result.unmet("unable", "This robot cannot hand things over.")

    def charge(self, dock: Node) -> Result:
        """Plug in at the dock, where it stands. It may return at once. The next `goto` unplugs."""
        return Result.unmet("unable", "This robot cannot plug itself in.")

    def status(self) -> Status:
        """Report on the robot, so that a missed grasp, a drop or a short drive is noticed."""
        return Status()

    def truth(self) -> Scene | None:
        """Return a simulator's true state, for scoring. No planner sees it."""
        return None
