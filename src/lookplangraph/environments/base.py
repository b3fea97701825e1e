"""What the agent acts in: a graph, photos, a simulator or a robot."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from PIL.Image import Image

from lookplangraph.scene.actions import Action
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Node
from lookplangraph.scene.observation import Observation
from lookplangraph.scene.simulator import Refusal


@dataclass(frozen=True)
class Execution:
    action: Action
    """What was asked, in the world's own ids. It is for the record; no planner sees it."""
    refusal: Refusal | None = None
    """Why it failed, in the agent's ids, naming nothing that the agent has not seen."""


@dataclass(frozen=True)
class Pictures:
    """Camera images of one asset. With none, the look shows nothing either way."""

    images: Sequence[Image] = ()
    live: bool = True
    """False for pictures taken before the run."""


class Environment(Protocol):
    def execute(self, action: Action, belief: Scene) -> Execution:
        """Carry out a well-formed action. `belief` says what its ids mean; leave it unchanged."""
        ...

    def look(self, asset: Node) -> Observation | Pictures:
        """After a successful `discover`: pictures for the vision model, or what was detected."""
        ...
