"""What a vision system offers: pictures in, an observation out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from PIL.Image import Image

from lookplangraph.models.usage import Usage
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


class Vision(Protocol):
    def see(self, pictures: Sequence[Image], query: Query, usage: Usage) -> Observation:
        """Read pictures of one asset, counting the model's calls in `usage`."""
        ...
