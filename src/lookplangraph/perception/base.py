"""What a vision system offers: pictures in, an observation out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol, Self

from PIL.Image import Image

from lookplangraph.knowledge.classes import COMMON, Classes
from lookplangraph.models.base import Model
from lookplangraph.models.usage import Usage
from lookplangraph.perception.depth import Depth
from lookplangraph.scene.node import Node
from lookplangraph.scene.observation import Observation


@dataclass(frozen=True)
class Query:
    """What the agent knows when it looks. Names are class slugs."""

    asset: Node | None = None
    wanted: Sequence[str] = ()
    """What the task needs."""
    expected: Sequence[str] = ()
    """What memory has at this asset."""
    only: bool = False
    """Report the wanted classes and no others."""
    depths: Sequence[Depth] = ()
    """A depth image for each picture, or none."""
    classes: Classes = COMMON
    """With the site's own names and kinds."""
    furniture: bool = False
    """Report furniture and appliances too, as when a room is mapped."""


class Vision(Protocol):
    def see(self, pictures: Sequence[Image], query: Query, usage: Usage) -> Observation:
        """Read pictures of one asset, counting the model's calls in `usage`."""
        ...


@dataclass(frozen=True)
class ModelVision(Vision):
    """Vision that talks to a chat model."""

    model: Model

    def through(self, wrap: Callable[[Model], Model]) -> Self:
        """The same vision, with its model wrapped so that calls can be counted or recorded."""
        return replace(self, model=wrap(self.model))
