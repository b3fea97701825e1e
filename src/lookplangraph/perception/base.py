"""The interface of a vision system: pictures and a query go in, and an observation comes out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol, Self

from PIL.Image import Image

from lookplangraph.knowledge import table
from lookplangraph.knowledge.classes import COMMON, Classes
from lookplangraph.models.base import Model
from lookplangraph.models.onnx_graph import Array
from lookplangraph.models.usage import Usage
from lookplangraph.perception.depth import Depth
from lookplangraph.scene.node import Node
from lookplangraph.scene.observation import Observation, Sighting
from lookplangraph.space import Box

SURE = 0.6
"""The confidence from which a sighting needs no other support. Most false ones have less."""
USUAL_LENGTH = {
    name: metres for metres, names in table("sights")["lengths"].items() for name in names.split()
}
"""For each everyday object, about how many metres its longest side is."""


@dataclass(frozen=True)
class Query:
    """What the agent tells the vision system when it looks. Classes are given as slugs."""

    asset: Node | None = None
    """The piece of furniture that the pictures show, if that is known."""
    wanted: Sequence[str] = ()
    """The classes that the task needs."""
    expected: Sequence[str] = ()
    """The classes that memory has at this asset."""
    only: bool = False
    """Whether to report the wanted classes and no others."""
    depths: Sequence[Depth] = ()
    """A depth image for each picture, or none at all."""
    classes: Classes = COMMON
    """The known classes, with the site's own among them. The default is for a lone picture."""
    furniture: bool = False
    """Whether to report furniture and appliances too, as when a room is mapped."""


@dataclass(frozen=True, eq=False)
class Detection:
    """A named box in one picture, which has not yet been placed in space."""

    cls: str
    """The likeliest class, from this picture alone."""
    confidence: float
    box: Box
    objectness: float = 0.0
    """The log odds that the box holds any object at all, from a detector that gives them."""
    scores: Array | None = None
    """The log odds of each of that detector's labels, where they are kept."""


class Vision(Protocol):
    """Anything that can list the objects in pictures. It is all that a new vision must provide."""

    def see(self, pictures: Sequence[Image], query: Query, usage: Usage) -> Observation:
        """Report the objects in pictures of one asset, and count the model's calls in `usage`."""
        ...


@dataclass(frozen=True)
class ModelVision(Vision):
    """The base class of the vision systems that put their questions to a chat model."""

    model: Model

    def through(self, wrap: Callable[[Model], Model]) -> Self:
        """Return a copy whose model is wrapped, so that its calls can be counted or recorded."""
        return replace(self, model=wrap(self.model))


def with_each_sighting(
    observation: Observation, change: Callable[[Sighting], Sighting]
) -> Observation:
    """Copy an observation with a change made to every sighting, however deeply it is nested."""

    def changed(sightings: Sequence[Sighting]) -> tuple[Sighting, ...]:
        return tuple(replace(new, contents=changed(new.contents)) for new in map(change, sightings))

    return replace(observation, sightings=changed(observation.sightings))
