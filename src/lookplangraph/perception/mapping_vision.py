"""The interface of a vision system for mapping a room, and an adapter for any that gives boxes.

Mapping sees each object in many frames. So it first asks for boxes in every frame, and later for
one name for all the views of an object. `embedded/room_mapping.py` does this for the default
vision.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from PIL.Image import Image

from lookplangraph.errors import SetupError
from lookplangraph.knowledge.classes import Classes
from lookplangraph.models.usage import Usage
from lookplangraph.perception.base import Detection, Query, Vision
from lookplangraph.space import Box

SURE_ALONE = 0.85
"""The confidence that a chat model's detection needs, if no other frame agrees with it."""
FULL_SUPPORT = 0.5
"""A name is certain if its detections' total confidence is the root of this times the views."""
BOXLESS_TRIES = 3
"""A model that names objects in this many pictures without ever giving a box is given up on."""


@dataclass(frozen=True)
class TrackSummary:
    """All that a recording shows of one object, from which it is named. Lengths are in metres."""

    detections: Sequence[Detection]
    view_count: int
    """The number of frames in which it was in view, whether or not it was detected."""
    views: Iterable[tuple[Image, Box]]
    """Its pictures and its box in each, the best first. Each is decoded when it is asked for."""
    apparent_length: float
    """The longer side of its box in a picture, at its distance."""
    floor_length: float
    """The longer side of the floor that it covers."""
    top: float
    """How far above the floor it reaches."""
    is_surface: bool = False
    """Whether it was found as a level surface, so that it must be furniture."""


class MappingVision(Protocol):
    """What the mapping of a room asks of a vision system."""

    def detect(self, picture: Image) -> list[Detection]:
        """Find the boxes in one frame. Doubtful ones are welcome, as other frames weed them out."""
        ...

    def name(self, track: TrackSummary) -> tuple[str, float] | None:
        """Give an object's class and the confidence in it, or None if it should not be mapped."""
        ...


class VotingVision:
    """Maps with any vision system that gives boxes. The views of an object vote on its name."""

    def __init__(self, vision: Vision, classes: Classes) -> None:
        self._vision, self._classes = vision, classes
        self._has_given_a_box = False
        self._boxless_replies = 0

    def detect(self, picture: Image) -> list[Detection]:
        """Ask for the furniture and the objects in one frame, and keep those that have boxes."""
        query = Query(wanted=list(self._classes.declared), classes=self._classes, furniture=True)
        observation = self._vision.see([picture], query, Usage())
        detections = []
        for sighting in observation:
            if sighting.box:
                detections.append(Detection(sighting.cls, sighting.confidence, sighting.box))
        if detections:
            self._has_given_a_box = True
        elif observation.sightings:
            self._boxless_replies += 1
        if self._boxless_replies >= BOXLESS_TRIES and not self._has_given_a_box:
            raise SetupError("This vision model gives no usable boxes, so it cannot map a room.")
        return detections

    def name(self, track: TrackSummary) -> tuple[str, float] | None:
        """Choose the class whose detections have the most confidence in all."""
        votes: dict[str, list[Detection]] = defaultdict(list)
        for detection in track.detections:
            votes[self._classes.canonical(detection.cls)].append(detection)
        if not votes:
            return None
        winners = max(votes.values(), key=_total_confidence)
        if len(winners) == 1 and winners[0].confidence < SURE_ALONE:
            return None
        needed = (FULL_SUPPORT * max(track.view_count, 1)) ** 0.5
        return winners[0].cls, min(1.0, _total_confidence(winners) / needed)


def _total_confidence(detections: list[Detection]) -> float:
    return sum(detection.confidence for detection in detections)
