"""Finds and names the objects in one picture, with two zero-shot models.

The *detector* (OWL-ViT) proposes boxes and scores every label for each. The *matcher* (SigLIP 2) is
slower and more exact, and scores close-ups of a few boxes. Their log odds are weighted and added.
"""

import numpy as np
from PIL import Image

from lookplangraph.models.layers import softmax
from lookplangraph.models.onnx_graph import Array
from lookplangraph.models.usage import Usage
from lookplangraph.models.vision.captions import Captions
from lookplangraph.models.vision.detector import Detector
from lookplangraph.models.vision.matcher import Matcher
from lookplangraph.perception import boxes
from lookplangraph.perception.base import Detection
from lookplangraph.perception.embedded.labels import CARRIERS, LabelSet
from lookplangraph.perception.embedded.suppression import (
    NonMaximumSuppression,
    RegionProposal,
    is_huge,
    whole_objects,
    without_duplicates,
)
from lookplangraph.perception.images import close_up
from lookplangraph.perception.point_cloud import PointCloud

SUPPRESSION = NonMaximumSuppression(least_objectness=-1.7, most_boxes=60, same_box_iou=0.5)
"""Fainter boxes are nearly all parts or patches. The cap bounds the time that a heap takes."""
LONGEST_OBJECT = 1.1
"""Anything that is longer than this many metres is furniture."""
CLOSE_UPS, MOST_CLOSE_UPS = 6, 10
"""How many close-ups a picture gets, and how many if more boxes may be of a class asked about."""
LOAD_OVERLAP = 0.5
"""The least share of the smaller box that a carrier and its load have in common."""

DETECTOR_WEIGHT, MATCHER_WEIGHT = 1.0, 0.7
"""What the log odds of each model count for in the name of a box that had a close-up."""
DETECTOR_WEIGHT_ALONE = 2.0
"""What the detector's log odds count for in the name of a box that had none."""
EVEN_OBJECTNESS, OBJECTNESS_SLOPE = -1.5, 2.0
"""The objectness at which a box is as likely as not to hold an object, and how fast that grows."""
EVEN_MATCH, MATCH_SLOPE = 9.0, 0.3
"""The same two numbers for how well a close-up matches its best label."""
UNCHECKED_PENALTY = 1.0
"""The log odds that a box loses by having had no close-up."""
LEAST_CONFIDENCE, LEAST_CONFIDENCE_IF_HUGE = 0.38, 0.6
"""Most detections with less confidence are false. A huge box needs more: it is often furniture."""


class Recogniser:
    """Holds the detector and the matcher. Each model is loaded when it is first used."""

    def __init__(self, detector: Detector, matcher: Matcher) -> None:
        self.detector, self.matcher = detector, matcher
        self._detector_captions = Captions(detector)
        self._matcher_captions = Captions(matcher)

    def prepare(self, captions: list[str]) -> None:
        """Run every part of both models once, so that no later look has anything to download."""
        for model in (self.detector, self.matcher):
            model.embed(captions[:1])  # The text encoders are needed for a name that is new.
        blank = Image.new("RGB", (32, 32))
        self.propose(blank, captions)
        self.match(blank, captions)

    def propose(self, picture: Image.Image, captions: list[str]) -> tuple[Array, Array]:
        """Run the detector, and give its boxes and the log odds of every caption for each."""
        proposals = self.detector.propose(picture)
        return proposals.boxes, proposals.scores(self._detector_captions.vectors(captions))

    def match(self, crop: Image.Image, captions: list[str]) -> Array:
        """Run the matcher, and give the log odds that a close-up shows each caption."""
        return self._matcher_captions.vectors(captions) @ self.matcher.view(crop)

    def detect(
        self, picture: Image.Image, cloud: PointCloud | None, labels: LabelSet, usage: Usage
    ) -> list[Detection]:
        """Find one named box for each object. Depth adds the size, as one more clue to a name."""
        all_boxes, scores = self.propose(picture, labels.captions)
        usage.count_pass(len(all_boxes))
        distinct = SUPPRESSION.apply(all_boxes, scores, labels.is_reported)
        lengths: dict[RegionProposal, float | None] = {}
        for proposal in whole_objects(distinct, labels, picture.size):
            length = cloud.length(proposal.box) if cloud else None
            if length is None or length < LONGEST_OBJECT:
                lengths[proposal] = length

        matches = self._match_close_ups(picture, list(lengths), labels, usage)
        detections = []
        for proposal, length in lengths.items():
            detection = _named(proposal, matches.get(proposal), length, labels)
            if detection and _is_credible(detection, picture.size):
                detections.append(detection)
        return without_duplicates(detections, labels.classes, picture.size)

    def _match_close_ups(
        self, picture: Image.Image, proposals: list[RegionProposal], labels: LabelSet, usage: Usage
    ) -> dict[RegionProposal, Array]:
        """Score close-ups of a few proposals, first of those that may be a class asked about."""
        asked = [proposal for proposal in proposals if proposal.may_be(labels.is_asked)]
        others = [proposal for proposal in proposals if proposal not in asked]
        allowed = min(max(len(asked), CLOSE_UPS), MOST_CLOSE_UPS)
        is_carrier = labels.among(CARRIERS)
        matches = {}
        for proposal in [*asked, *others][:allowed]:
            match = self.match(close_up(picture, proposal.box), labels.captions)
            usage.count_pass(self.matcher.tokens)
            if is_carrier[proposal.best_label] and _has_load(proposal, proposals):
                # The close-up of a full bowl matches its fruit best, which must not rename it.
                match = match.clip(max=match[is_carrier].max())
            matches[proposal] = match
        return matches


def sigmoid(log_odds: float) -> float:
    """Convert log odds to a probability."""
    return float(1 / (1 + np.exp(-log_odds)))


def _has_load(carrier: RegionProposal, proposals: list[RegionProposal]) -> bool:
    """Whether a stronger proposal overlaps much of this one, or this one much of that."""
    for other in proposals:
        overlap = max(
            boxes.share_within(other.box, carrier.box), boxes.share_within(carrier.box, other.box)
        )
        if other.objectness > carrier.objectness and overlap > LOAD_OVERLAP:
            return True
    return False


def _named(
    proposal: RegionProposal, match: Array | None, length: float | None, labels: LabelSet
) -> Detection | None:
    """Name a proposal. Its confidence is the chance of an object, times that of the name."""
    object_odds = OBJECTNESS_SLOPE * (proposal.objectness - EVEN_OBJECTNESS)
    if match is None:
        label_odds = DETECTOR_WEIGHT_ALONE * proposal.scores
        object_odds -= UNCHECKED_PENALTY
    else:
        label_odds = DETECTOR_WEIGHT * proposal.scores + MATCHER_WEIGHT * match
        object_odds += MATCH_SLOPE * (match.max() - EVEN_MATCH)
    chosen = labels.choose(softmax(label_odds + labels.prior(length)))
    if chosen is None:
        return None
    cls, agreement = chosen
    return Detection(cls, agreement * sigmoid(object_odds), proposal.box, proposal.objectness)


def _is_credible(detection: Detection, picture_size: boxes.Size) -> bool:
    if is_huge(detection.box, picture_size):
        return detection.confidence >= LEAST_CONFIDENCE_IF_HUGE
    return detection.confidence >= LEAST_CONFIDENCE
