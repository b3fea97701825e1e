"""Finds and names the things in one picture: boxes from a detector, then close-ups for doubts."""

from dataclasses import dataclass

import numpy as np
from PIL.Image import Image
from PIL.Image import new as new_image

from lookplangraph.models.onnx_graph import Array
from lookplangraph.models.usage import Usage
from lookplangraph.models.vision.captions import Captions
from lookplangraph.models.vision.detector import Detector
from lookplangraph.models.vision.matcher import Matcher
from lookplangraph.perception import boxes
from lookplangraph.perception.class_names import caption
from lookplangraph.perception.embedded.closeups import close_up
from lookplangraph.perception.embedded.labels import CARRIERS, Vocabulary
from lookplangraph.perception.embedded.suppression import Spot, find_spots, is_backdrop
from lookplangraph.perception.point_cloud import PointCloud
from lookplangraph.space import Box

CLOSE_UPS, MAX_CLOSE_UPS = 6, 10
"""How many a picture gets anyway, and with those that a task has reason to ask for."""
LARGEST = 1.1
"""Metres. Anything longer is furniture."""
DETECTOR_WEIGHT, MATCHER_WEIGHT, DETECTOR_ALONE = 1.0, 0.7, 2.0
"""What each model's log odds count for in a name: with a close-up, and the detector's without."""
EVEN_STRENGTH, STRENGTH_WEIGHT = -1.5, 2.0
"""The strength at which a spot is as likely as not a thing, and how fast that chance grows."""
EVEN_MATCH, MATCH_WEIGHT = 9.0, 0.3
"""The same for how well the close-up matches its best name."""
UNCHECKED = 1.0
"""The log odds that a spot loses by having had no close-up."""
LADEN = 0.5
"""The share of the smaller box that a carrier and its load have in common, at least."""
LEAST, LEAST_IF_HUGE = 0.38, 0.6
"""The confidence that a sighting needs. Under it, most are false. A huge box is often furniture."""


@dataclass(frozen=True, eq=False)
class Thing:
    cls: str
    confidence: float
    box: Box
    strength: float


class Recogniser:
    """Each model is loaded when it is first used."""

    def __init__(self, detector: Detector, matcher: Matcher) -> None:
        self.detector, self.matcher = detector, matcher
        self._detector_captions = Captions(detector)
        self._matcher_captions = Captions(matcher)

    def prepare(self, captions: list[str]) -> None:
        """Run every tower once. The text towers are needed for any name that is new in a task."""
        for model in (self.detector, self.matcher):
            model.embed(captions[:1])
        blank = new_image("RGB", (32, 32))
        self.proposals(blank, captions)
        self.match(blank, captions)

    def proposals(self, picture: Image, captions: list[str]) -> tuple[Array, Array]:
        """The detector's boxes, and for each the log odds of every caption."""
        proposals = self.detector.propose(picture)
        return proposals.boxes, proposals.scores(self._detector_captions.vectors(captions))

    def match(self, cutting: Image, captions: list[str]) -> Array:
        """The matcher's log odds that a close-up shows each caption."""
        return self._matcher_captions.vectors(captions) @ self.matcher.view(cutting)

    def things(
        self, picture: Image, relief: PointCloud | None, vocabulary: Vocabulary, usage: Usage
    ) -> list[Thing]:
        """Depth only adds each thing's size, as one more clue to its name."""
        captions = [caption(name) for name in vocabulary.names]
        proposed, scores = self.proposals(picture, captions)
        usage.count_pass(len(proposed))
        spots = find_spots(proposed, scores, vocabulary, picture.size)
        lengths = {spot: relief.span(spot.box) if relief else None for spot in spots}
        spots = [spot for spot in spots if (lengths[spot] or 0) < LARGEST]

        matches, carriers = {}, vocabulary.among(CARRIERS)
        for spot in _doubtful(spots, vocabulary):
            matches[spot] = self.match(close_up(picture, spot.box), captions)
            usage.count_pass(self.matcher.tokens)
            if carriers[spot.likeliest] and _is_laden(spot, spots):  # The load outshines it.
                matches[spot] = matches[spot].clip(max=matches[spot][carriers].max())
        named = (_named(spot, matches.get(spot), lengths[spot], vocabulary) for spot in spots)
        return [thing for thing in named if thing and _is_credible(thing, picture.size)]


def _doubtful(spots: list[Spot], vocabulary: Vocabulary) -> list[Spot]:
    """Those that may be something asked about come first."""
    asked = [spot for spot in spots if spot.may_be(vocabulary.asked)]
    others = [spot for spot in spots if spot not in asked]
    allowed = min(max(len(asked), CLOSE_UPS), MAX_CLOSE_UPS)
    return [*asked, *others][:allowed]


def _is_laden(spot: Spot, spots: list[Spot]) -> bool:
    """Whether a surer spot lies over much of this one, or it over much of that."""
    return any(
        other.strength > spot.strength
        and max(boxes.within(other.box, spot.box), boxes.within(spot.box, other.box)) > LADEN
        for other in spots
    )


def _named(
    spot: Spot, match: Array | None, length: float | None, vocabulary: Vocabulary
) -> Thing | None:
    is_a_thing = STRENGTH_WEIGHT * (spot.strength - EVEN_STRENGTH)
    if match is None:
        evidence = DETECTOR_ALONE * spot.scores
        is_a_thing -= UNCHECKED
    else:
        evidence = DETECTOR_WEIGHT * spot.scores + MATCHER_WEIGHT * match
        is_a_thing += MATCH_WEIGHT * (match.max() - EVEN_MATCH)
    log_odds = evidence + vocabulary.prior(length)
    shares = np.exp(log_odds - np.logaddexp.reduce(log_odds))
    chosen = vocabulary.choose(shares)
    if chosen is None:
        return None
    cls, agreement = chosen
    confidence = float(agreement / (1 + np.exp(-is_a_thing)))
    return Thing(cls, confidence, spot.box, spot.strength)


def _is_credible(thing: Thing, size: boxes.Size) -> bool:
    return thing.confidence >= (LEAST_IF_HUGE if is_backdrop(thing.box, size) else LEAST)
