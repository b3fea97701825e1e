"""The embedded vision as it is used to map a room.

The detector runs on every frame. The slower matcher runs only on a few close-ups of each object,
once the frames' detections have been joined into tracks.
"""

from itertools import islice

import numpy as np
from PIL.Image import Image

from lookplangraph.knowledge.classes import Classes
from lookplangraph.models.layers import softmax
from lookplangraph.models.onnx_graph import Array
from lookplangraph.perception.base import USUAL_LENGTH, Detection
from lookplangraph.perception.class_names import caption
from lookplangraph.perception.embedded.labels import (
    FOR_MAPPING,
    FURNITURE,
    SIZE_SPREAD,
    usual_lengths,
)
from lookplangraph.perception.embedded.recognition import Recogniser, sigmoid
from lookplangraph.perception.embedded.suppression import NonMaximumSuppression
from lookplangraph.perception.images import close_up
from lookplangraph.perception.mapping_vision import TrackSummary

SUPPRESSION = NonMaximumSuppression(least_objectness=-2.4, most_boxes=40, same_box_iou=0.55)
"""It keeps fainter boxes than a single look does, since other frames will weed them out."""
LEAST_SUPPORT = 0.05
"""A track's *support* is the mean confidence of its views. With less than this, it is left out."""
LEAST_TOTAL_CONFIDENCE = 0.45
"""A track whose detections add up to less is left out too: it was seen once, and weakly."""
MOST_CLOSE_UPS = 4
SETTLED, HOPELESS = 0.9, 0.2
"""Close-ups end early once the name is this sure, or once an object is this unlikely."""

DETECTOR_WEIGHT, MATCHER_WEIGHT = 1.2, 1.0
"""What the log odds of each model count for in a name."""
EVEN_SUPPORT, SUPPORT_SLOPE = 0.1, 1.5
"""The support at which an object is as likely as not to be there, and how fast that grows."""
EVEN_MATCH, MATCH_SLOPE = 12.5, 0.5
"""The same two numbers for how well the close-ups match the name."""
NEARLY_AS_LIKELY = 0.25
"""An object gets the narrower of two names, if that has this share of the wider one's chance."""
FURNITURE_SPREAD = 0.2
"""The standard deviation of the log of the factor by which furniture leaves its range of sizes."""
MOST_SIZE_PENALTY = 8.0
"""The most log odds that an odd size costs."""


class EmbeddedMappingVision:
    """Detects and names furniture and objects. The parts of a building compete, but are dropped."""

    def __init__(self, recogniser: Recogniser, classes: Classes) -> None:
        self._recogniser, self._classes = recogniser, classes
        self._names = list(dict.fromkeys([*FOR_MAPPING, *classes.declared]))
        self._names.remove("counter")  # It would take the boxes of `kitchen_counter`.
        self._captions = [caption(name) for name in self._names]
        mapped = {*USUAL_LENGTH, *FURNITURE, *classes.declared}
        self._is_mapped = np.array([name in mapped for name in self._names])
        self._is_furniture = np.array([name in FURNITURE for name in self._names])
        self._lengths = usual_lengths(self._names)
        ranges = np.array([FURNITURE.get(name, [np.nan] * 4) for name in self._names])
        self._least_sizes, self._most_sizes = ranges[:, ::2], ranges[:, 1::2]

    def detect(self, picture: Image) -> list[Detection]:
        """Run the detector on one frame, and keep each box's score for every label."""
        all_boxes, scores = self._recogniser.propose(picture, self._captions)
        detections = []
        for proposal in SUPPRESSION.apply(all_boxes, scores, self._is_mapped):
            name, confidence = self._names[proposal.best_label], sigmoid(proposal.objectness)
            detections.append(Detection(name, confidence, proposal.box, scores=proposal.scores))
        return detections

    def name(self, track: TrackSummary) -> tuple[str, float] | None:
        """Name an object from its size, its detections, and close-ups of its best views."""
        support = _support(track)
        if support is None:
            return None
        prior = self._size_prior(track) + self._detector_odds(track)
        matches, chosen = [], None
        for picture, box in islice(track.views, MOST_CLOSE_UPS):
            matches.append(self._recogniser.match(close_up(picture, box), self._captions))
            match = np.mean(matches, axis=0)
            probabilities = softmax(prior + MATCHER_WEIGHT * match)
            best = self._best_label(probabilities)
            agreeing = [self._classes.alike(self._names[best], name) for name in self._names]
            agreement = float(probabilities[agreeing].sum())
            support_odds = SUPPORT_SLOPE * np.log(support / EVEN_SUPPORT)
            is_there = sigmoid(support_odds + MATCH_SLOPE * (match[best] - EVEN_MATCH))

            chosen = (self._names[best], agreement * is_there) if self._is_mapped[best] else None
            worth_mapping = is_there * probabilities[self._is_mapped].sum()
            if agreement > SETTLED or worth_mapping < HOPELESS:
                break
        return chosen

    def _detector_odds(self, track: TrackSummary) -> Array:
        """The log odds of each label, averaged over a track's detections by their confidence."""
        if not track.detections:
            return np.zeros(len(self._names))
        scores = np.array([detection.scores for detection in track.detections])
        weights = [detection.confidence for detection in track.detections]
        return np.asarray(DETECTOR_WEIGHT * np.average(scores, axis=0, weights=weights))

    def _size_prior(self, track: TrackSummary) -> Array:
        """The log odds of each label, given only an object's size and how high it reaches."""
        as_object = np.abs(np.log(track.apparent_length / self._lengths)) / SIZE_SPREAD
        measured = np.maximum([track.floor_length, track.top], 0.01)
        out_of_range = np.log(measured / measured.clip(self._least_sizes, self._most_sizes))
        as_furniture = np.linalg.norm(out_of_range, axis=1) / FURNITURE_SPREAD
        deviations = np.nan_to_num(np.fmin(as_object, as_furniture), nan=1)
        prior = -np.minimum(deviations**2 / 2, MOST_SIZE_PENALTY)
        if track.is_surface:
            prior[~self._is_furniture] -= MOST_SIZE_PENALTY
        return np.asarray(prior)

    def _best_label(self, probabilities: Array) -> int:
        """Choose the likeliest label, or the runner-up if that is narrower and not far behind.

        A backpack on the map is found when a bag is asked for, but not the other way round.
        """
        first, second = map(int, np.argsort(-probabilities)[:2])
        is_narrower = self._classes.is_a(self._names[second], self._names[first])
        is_close = probabilities[second] > NEARLY_AS_LIKELY * probabilities[first]
        if is_narrower and is_close and not self._is_furniture[first]:
            return second
        return first


def _support(track: TrackSummary) -> float | None:
    """How steadily an object was detected, or None if it is not worth a close-up."""
    total = sum(detection.confidence for detection in track.detections)
    support = total / (track.view_count + 1)  # One view more keeps a single lucky view low.
    if track.is_surface:  # Depth has shown that something is there.
        return max(support, 2 * EVEN_SUPPORT)
    if support < LEAST_SUPPORT or total < LEAST_TOTAL_CONFIDENCE:
        return None
    return support
