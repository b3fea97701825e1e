"""The embedded vision as it maps a room: the detector on every frame, close-ups once a thing."""

from itertools import islice

import numpy as np
from PIL.Image import Image

from lookplangraph.knowledge.classes import Classes
from lookplangraph.models.onnx_graph import Array
from lookplangraph.perception import boxes
from lookplangraph.perception.class_names import USUAL_LENGTH, caption
from lookplangraph.perception.embedded.closeups import close_up
from lookplangraph.perception.embedded.labels import (
    FOR_MAPPING,
    FURNITURE,
    SIZE_SPREAD,
)
from lookplangraph.perception.embedded.recognition import Recogniser
from lookplangraph.perception.mapping_vision import Detection, Evidence

FAINTEST, MOST_BOXES, SAME_BOX = -2.4, 40, 0.55
"""The least log odds of a box, the most boxes in a frame, and the overlap at which two are one."""
LEAST_SUPPORT, LEAST_TOTAL, UNSEEN_VIEWS = 0.05, 0.45, 1
"""A thing's support is its detections' total confidence, over its views and so many more. Under
these, it gets no close-up: so a thing that was seen once and weakly is left out."""
CLOSE_UPS, SETTLED, HOPELESS = 4, 0.9, 0.2
"""The most close-ups of a thing. They end once its name is this sure, or it is this unlikely."""
DETECTOR_WEIGHT, MATCHER_WEIGHT = 1.2, 1.0
"""What each model's log odds count for in a name."""
EVEN_SUPPORT, SUPPORT_WEIGHT = 0.1, 1.5
"""The support at which a thing is as likely as not there, and how fast that chance grows."""
EVEN_MATCH, MATCH_WEIGHT = 12.5, 0.5
"""The same for how well the close-ups match its name."""
NEARLY_AS_LIKELY = 0.25
"""A thing gets the narrower of two names, if that has this share of the wider one's chance."""
SLACK = 0.2
"""The logarithm of the factor by which furniture may leave its range of sizes, at a cost of 1/2."""
SIZE_LIMIT = 8.0
"""The most log odds that an odd size costs."""


class EmbeddedRoomVision:
    """Furniture, things and the parts of a building compete for every box."""

    def __init__(self, recogniser: Recogniser, classes: Classes) -> None:
        self._recogniser, self._classes = recogniser, classes
        self._names = list(dict.fromkeys([*FOR_MAPPING, *classes.declared]))
        self._names.remove("counter")
        self._captions = [caption(name) for name in self._names]
        mapped = {*USUAL_LENGTH, *FURNITURE, *classes.declared}
        self._is_mapped = np.array([name in mapped for name in self._names])
        self._is_furniture = np.array([name in FURNITURE for name in self._names])
        self._lengths = np.array([USUAL_LENGTH.get(name, np.nan) for name in self._names])
        self._ranges = np.array([FURNITURE.get(name, [np.nan] * 4) for name in self._names])

    def detect(self, picture: Image) -> list[Detection]:
        proposed, scores = self._recogniser.proposals(picture, self._captions)
        strengths = np.log(np.exp(2 * scores[:, self._is_mapped]).sum(axis=1)) / 2
        found: list[Detection] = []
        for row in np.argsort(-strengths):
            if strengths[row] < FAINTEST or len(found) == MOST_BOXES:
                break
            box = tuple(proposed[row].tolist())
            if boxes.area(box) and all(boxes.overlap(box, other.box) < SAME_BOX for other in found):
                name = self._names[scores[row].argmax()]
                found.append(Detection(box, name, _chance(strengths[row]), scores[row].copy()))
        return found

    def name(self, evidence: Evidence) -> tuple[str, float] | None:
        confidences = [detection.confidence for detection in evidence.detections]
        support = sum(confidences) / (evidence.shown + UNSEEN_VIEWS)
        if evidence.is_surface:
            support = max(support, 2 * EVEN_SUPPORT)
        elif support < LEAST_SUPPORT or sum(confidences) < LEAST_TOTAL:
            return None
        log_odds = self._size_prior(evidence)
        if evidence.detections:
            scores = np.array([detection.scores for detection in evidence.detections])
            log_odds += DETECTOR_WEIGHT * np.average(scores, axis=0, weights=confidences)
        matches, chosen = [], None
        for picture, box in islice(evidence.views, CLOSE_UPS):
            matches.append(self._recogniser.match(close_up(picture, box), self._captions))
            match = np.mean(matches, axis=0)
            total = log_odds + MATCHER_WEIGHT * match
            shares = np.exp(total - np.logaddexp.reduce(total))
            best = self._best_name(shares)
            agreeing = [self._classes.alike(self._names[best], name) for name in self._names]
            agreement = shares[agreeing].sum()
            is_there = _chance(
                SUPPORT_WEIGHT * np.log(support / EVEN_SUPPORT)
                + MATCH_WEIGHT * (match[best] - EVEN_MATCH)
            )
            chosen = (
                (self._names[best], float(agreement * is_there)) if self._is_mapped[best] else None
            )
            if agreement > SETTLED or is_there * shares[self._is_mapped].sum() < HOPELESS:
                break
        return chosen

    def _best_name(self, shares: Array) -> int:
        """A backpack is found when a bag is asked for, but not the other way round."""
        first, second = np.argsort(-shares)[:2].tolist()
        is_narrower = self._classes.is_a(self._names[second], self._names[first])
        is_close = shares[second] > NEARLY_AS_LIKELY * shares[first]
        return int(second if is_narrower and is_close and not self._is_furniture[first] else first)

    def _size_prior(self, evidence: Evidence) -> Array:
        """The log odds of each name, given only how large the thing is and how high it reaches."""
        as_thing = np.log(evidence.span / self._lengths) / SIZE_SPREAD
        measured = np.maximum([evidence.length, evidence.top], 0.01)
        outside = np.log(measured / measured.clip(self._ranges[:, ::2], self._ranges[:, 1::2]))
        as_furniture = np.linalg.norm(outside, axis=1) / SLACK
        oddness = np.nan_to_num(np.fmin(np.abs(as_thing), as_furniture), nan=1)
        prior = -np.minimum(oddness**2 / 2, SIZE_LIMIT)
        return np.asarray(prior - SIZE_LIMIT * (evidence.is_surface & ~self._is_furniture))


def _chance(log_odds: float) -> float:
    return float(1 / (1 + np.exp(-log_odds)))
