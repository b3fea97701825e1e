"""Vision for mapping a room: boxes in each frame, and then one name for all the views of a thing.

It wraps the vision that tasks use. `embedded/room.py` is the embedded one's.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from PIL.Image import Image

from lookplangraph.errors import SetupError
from lookplangraph.knowledge.classes import Classes
from lookplangraph.models.onnx_graph import Array
from lookplangraph.models.usage import Usage
from lookplangraph.perception.base import Query, Vision
from lookplangraph.space import Box

SURE_ALONE, PER_VIEW = 0.85, 0.5
"""A chat model's one sighting counts from this confidence on, and each further one adds to it."""
BOXLESS_TRIES = 3
"""A model that names things in this many pictures before it boxes one is given up on."""


@dataclass(frozen=True, eq=False)
class Detection:
    """A box in one picture that may hold a thing or a piece of furniture."""

    box: Box
    cls: str
    """The likeliest name, from this picture alone."""
    confidence: float
    scores: Array | None = None
    """The log odds of every name, from a detector that gives them."""


@dataclass(frozen=True)
class Evidence:
    """All that a recording shows of one thing. Lengths are in metres."""

    detections: Sequence[Detection]
    shown: int
    """In how many frames it was in view, detected or not."""
    views: Iterable[tuple[Image, Box]]
    """Its best pictures first. Each is decoded when it is asked for."""
    span: float
    """The longer side of its box in a picture, at its distance."""
    length: float
    """Its longer side on the floor."""
    top: float
    """How far above the floor it reaches."""
    is_surface: bool = False
    """Whether it was found as a level surface, so that it must be furniture."""


class RoomVision(Protocol):
    """What mapping asks of a vision system."""

    def detect(self, picture: Image) -> list[Detection]:
        """Generous guesses, since other views will weed them out."""
        ...

    def name(self, evidence: Evidence) -> tuple[str, float] | None:
        """A class and the confidence in it, or nothing for what should not be mapped."""
        ...


@dataclass
class VotingVision:
    """Any vision that gives boxes, such as a served model's. The views of a thing vote."""

    vision: Vision
    classes: Classes
    usage: Usage = field(default_factory=Usage)
    _tries_left: float = BOXLESS_TRIES

    def detect(self, picture: Image) -> list[Detection]:
        query = Query(wanted=list(self.classes.declared), classes=self.classes, furniture=True)
        sightings = self.vision.see([picture], query, self.usage)
        found = [Detection(seen.box, seen.cls, seen.confidence) for seen in sightings if seen.box]
        self._tries_left = math.inf if found else self._tries_left - bool(sightings.sightings)
        if not self._tries_left:
            raise SetupError("This vision model gives no usable boxes, so it cannot map a room.")
        return found

    def name(self, evidence: Evidence) -> tuple[str, float] | None:
        votes: dict[str, list[Detection]] = defaultdict(list)
        for detection in evidence.detections:
            votes[self.classes.canonical(detection.cls)].append(detection)
        winners = max(
            votes.values(), key=lambda group: sum(d.confidence for d in group), default=[]
        )
        if not winners or (len(winners) == 1 and winners[0].confidence < SURE_ALONE):
            return None
        support = sum(detection.confidence for detection in winners)
        return winners[0].cls, min(1.0, support / (PER_VIEW * max(evidence.shown, 1)) ** 0.5)
