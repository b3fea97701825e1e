"""What one look reports. It names classes, never the world's ids."""

from collections.abc import Iterator
from dataclasses import dataclass

from lookplangraph.scene.node import Ability, Relation, State


@dataclass(frozen=True)
class Sighting:
    """One object. Two mugs are two sightings."""

    cls: str
    relation: Relation | None = None
    """How it rests on the asset, or on the sighting that carries it; none if that is not known."""
    attributes: tuple[str, ...] = ()
    states: frozenset[State] = frozenset()
    can: frozenset[Ability] | None = None
    """None leaves the abilities to be inferred from the class."""
    confidence: float = 1.0
    contents: tuple["Sighting", ...] = ()


@dataclass(frozen=True)
class Observation:
    """What is visible at one asset."""

    sightings: tuple[Sighting, ...] = ()
    states: frozenset[State] = frozenset()
    """The states of the asset itself."""
    miss_rate: float = 0.0
    """How often this detector overlooks an object that is there."""
    exact: bool = False
    """Whether classes, attributes and states are reported in full and as the map spells them."""
    live: bool = True
    """False for pictures taken before the run, which do not show what the agent has done."""

    def __iter__(self) -> Iterator[Sighting]:
        """Every sighting, at any depth."""
        for sighting in self.sightings:
            yield sighting
            yield from Observation(sighting.contents)
