"""Reduces a detector's hundreds of boxes to one for each object.

Non-maximum suppression drops the boxes that repeat a stronger one. That leaves boxes around parts,
such as a handle, and around groups. They are dropped in two passes: `whole_objects` before the
boxes are named, which saves close-ups, and `without_duplicates` once their names are known.
"""

from dataclasses import dataclass

import numpy as np

from lookplangraph.knowledge.classes import Classes
from lookplangraph.models.onnx_graph import Array
from lookplangraph.perception import boxes
from lookplangraph.perception.base import Detection
from lookplangraph.perception.embedded.labels import CARRIERS, PAIRS, WITH_THEIR_VESSEL, LabelSet
from lookplangraph.space import Box

NESTED = 0.8
"""The share of a box that must lie in another, for it to be a part or a member of that."""
PLAUSIBLE = 1.5
"""A label is plausible for a box if its log odds are within this of the best."""
PART_MARGIN = 0.6
"""A box whose objectness is this much under that of a box around it is a part, such as a handle."""
HUGE = 0.25
"""A box that fills this share of the picture may be a crate or a table, with objects in it."""

STANDS_OUT = 0.7
"""An object within another's box is in front of it, and no part of it, if it is this sure."""
FRAGMENT = 0.6
"""A box with under this share of the confidence of a like box that it touches is part or shadow."""
BOXED_TWICE = 0.65
"""Two like objects are one, if this share of the smaller box lies in the larger."""
OBJECTNESS_WEIGHT = 0.25
"""What objectness adds to a detection's rank. It is higher for whole objects than for parts."""
SIDE_BY_SIDE = 1.2
"""Two shoes are one pair if their boxes touch when one is grown by this factor."""


@dataclass(frozen=True, eq=False)
class RegionProposal:
    """A box from the detector that may hold an object, and has not been named yet."""

    box: Box
    objectness: float
    """The log odds that it holds an object, whatever its name."""
    scores: Array
    """The detector's log odds for each label."""

    @property
    def best_label(self) -> int:
        """The index of the label that the detector finds likeliest."""
        return int(self.scores.argmax())

    def may_be(self, labels: Array) -> bool:
        """Whether any of the labels in a mask is nearly as likely as the best."""
        return bool((self.scores[labels] > self.scores.max() - PLAUSIBLE).any())


@dataclass(frozen=True)
class NonMaximumSuppression:
    """Greedy non-maximum suppression: of boxes that overlap much, only the strongest is kept."""

    least_objectness: float
    most_boxes: int
    same_box_iou: float

    def apply(self, all_boxes: Array, scores: Array, is_object: Array) -> list[RegionProposal]:
        """Choose among a detector's boxes, and give the strongest first.

        `all_boxes` and `scores` have a row for each box. `is_object` marks the labels that count.
        """
        # Several labels that fit a little speak for an object, though less than their sum would.
        objectness = np.log(np.exp(2 * scores[:, is_object]).sum(axis=1)) / 2
        kept: list[RegionProposal] = []
        for row in np.argsort(-objectness):
            if objectness[row] < self.least_objectness or len(kept) == self.most_boxes:
                break
            box = tuple(all_boxes[row].tolist())
            is_repeat = any(boxes.iou(box, other.box) >= self.same_box_iou for other in kept)
            if boxes.area(box) and not is_repeat:
                kept.append(RegionProposal(box, float(objectness[row]), scores[row].copy()))
        return kept


def is_huge(box: Box, picture_size: boxes.Size) -> bool:
    """Whether a box fills so much of its picture that it may be furniture."""
    width, height = picture_size
    return boxes.area(box) >= HUGE * width * height


def whole_objects(
    proposals: list[RegionProposal], labels: LabelSet, picture_size: boxes.Size
) -> list[RegionProposal]:
    """Drop the proposals that are groups, parts or background. They come strongest first."""
    is_carrier = labels.among(CARRIERS)
    is_composite = is_carrier | labels.among(PAIRS | WITH_THEIR_VESSEL)
    kept: list[RegionProposal] = []

    def is_group(proposal: RegionProposal) -> bool:
        members = sum(boxes.share_within(other.box, proposal.box) > NESTED for other in kept)
        return members > 1 and not proposal.may_be(is_composite)

    def is_part(proposal: RegionProposal, whole: RegionProposal) -> bool:
        is_nested = boxes.share_within(proposal.box, whole.box) > NESTED
        if not is_nested or is_huge(whole.box, picture_size):
            return False
        is_load = is_carrier[whole.best_label] and not is_carrier[proposal.best_label]
        return proposal.objectness < whole.objectness - PART_MARGIN and not is_load

    for proposal in proposals:
        if not labels.is_reported[proposal.best_label] or is_group(proposal):
            continue
        if not any(is_part(proposal, other) for other in kept):
            kept.append(proposal)
    return kept


def without_duplicates(
    detections: list[Detection], classes: Classes, picture_size: boxes.Size
) -> list[Detection]:
    """Keep one of the named boxes for each object, and give the surest first."""
    kept: list[Detection] = []
    for detection in sorted(detections, key=_rank, reverse=True):
        if not any(_is_same_object(detection, other, classes, picture_size) for other in kept):
            kept.append(detection)
    return kept


def _rank(detection: Detection) -> tuple[bool, float]:
    """Rank by confidence, except that a pair of shoes, or a potted plant, outranks its halves."""
    if detection.cls in PAIRS | WITH_THEIR_VESSEL:
        return True, boxes.area(detection.box)
    return False, detection.confidence + OBJECTNESS_WEIGHT * detection.objectness


def _is_same_object(
    detection: Detection, surer: Detection, classes: Classes, picture_size: boxes.Size
) -> bool:
    """Whether a detection shows nothing but the object of one that ranks higher."""
    if detection.cls == surer.cls and detection.cls in PAIRS:
        return boxes.intersection(boxes.grown(detection.box, SIDE_BY_SIDE), surer.box) > 0
    inner, outer = sorted((detection, surer), key=lambda each: boxes.area(each.box))
    covered = boxes.share_within(inner.box, outer.box)
    if classes.alike(inner.cls, outer.cls):
        is_fragment = detection.confidence < FRAGMENT * surer.confidence
        return covered > BOXED_TWICE or (is_fragment and covered > 0)
    if covered < NESTED:
        return False
    if outer.cls in WITH_THEIR_VESSEL:
        return True
    if detection.confidence >= STANDS_OUT:
        return False
    if outer.cls in CARRIERS:  # A bowl in a bowl's box is that bowl, but an apple is its load.
        return inner.cls in CARRIERS
    lies_on_furniture = detection is inner and is_huge(outer.box, picture_size)
    return not lies_on_furniture
