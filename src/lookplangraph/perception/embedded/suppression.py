"""Chooses, from a detector's hundreds of boxes, those that may each hold one whole thing."""

from dataclasses import dataclass

import numpy as np

from lookplangraph.models.onnx_graph import Array
from lookplangraph.perception import boxes
from lookplangraph.perception.embedded.labels import (
    CARRIERS,
    PAIRS,
    WITH_THEIR_VESSEL,
    Vocabulary,
)
from lookplangraph.space import Box

FAINTEST = -1.7
"""The least strength of a spot. Under it, nearly all boxes are parts or patches."""
MAX_SPOTS = 60
"""It bounds the time that a heap of things takes."""
SAME_BOX = 0.5
"""The overlap at which two boxes are taken for one."""
NESTED = 0.8
"""The share of a box that must lie in another, to be its part or its member."""
PLAUSIBLE = 1.5
"""A name is plausible for a spot if its log odds are within this of the best."""
WEAKER = 0.6
"""A box that is this much weaker than one around it is a part, such as a handle or a label."""
BACKDROP = 0.25
"""A box that fills this share of the picture may be a tote or a table, with things in it."""


@dataclass(frozen=True, eq=False)
class Spot:
    box: Box
    strength: float
    """The log odds that it holds a thing, whatever its name."""
    scores: Array
    """The detector's log odds for each name of the vocabulary."""

    @property
    def likeliest(self) -> int:
        """The number of the detector's best name for it."""
        return int(self.scores.argmax())

    def may_be(self, names: Array) -> bool:
        return bool((self.scores[names] > self.scores.max() - PLAUSIBLE).any())


def find_spots(
    proposed: Array, scores: Array, vocabulary: Vocabulary, size: boxes.Size
) -> list[Spot]:
    """The strongest first. `proposed` and `scores` have a row for each box."""
    carriers = vocabulary.among(CARRIERS)
    composite = carriers | vocabulary.among(PAIRS | WITH_THEIR_VESSEL)

    def is_group(spot: Spot) -> bool:
        members = [other for other in spots if boxes.within(other.box, spot.box) > NESTED]
        return len(members) > 1 and not spot.may_be(composite)

    def is_part(spot: Spot, whole: Spot) -> bool:
        if boxes.within(spot.box, whole.box) <= NESTED or is_backdrop(whole.box, size):
            return False
        is_load = carriers[whole.likeliest] and not carriers[spot.likeliest]
        return spot.strength < whole.strength - WEAKER and not is_load

    spots: list[Spot] = []
    for spot in _distinct(proposed, scores, vocabulary):
        is_whole = not is_group(spot) and not any(is_part(spot, other) for other in spots)
        if is_whole and vocabulary.portable[spot.likeliest]:
            spots.append(spot)
    return spots


def is_backdrop(box: Box, size: boxes.Size) -> bool:
    return boxes.area(box) >= BACKDROP * size[0] * size[1]


def _distinct(proposed: Array, scores: Array, vocabulary: Vocabulary) -> list[Spot]:
    """Of boxes that overlap much, the strongest."""
    # Several names that fit a little speak for a thing, though less than their sum would.
    strengths = np.log(np.exp(2 * scores[:, vocabulary.portable]).sum(axis=1)) / 2
    spots: list[Spot] = []
    for row in np.argsort(-strengths):
        if strengths[row] < FAINTEST or len(spots) == MAX_SPOTS:
            break
        box = tuple(proposed[row].tolist())
        if boxes.area(box) and all(boxes.overlap(box, spot.box) < SAME_BOX for spot in spots):
            spots.append(Spot(box, float(strengths[row]), scores[row]))
    return spots
