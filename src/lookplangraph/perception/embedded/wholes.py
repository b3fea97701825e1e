"""One object gets one name: settles which of the named boxes are parts or groups of others."""

from lookplangraph.knowledge.classes import alike
from lookplangraph.perception import boxes
from lookplangraph.perception.embedded.labels import CARRIERS, PAIRS, WITH_THEIR_VESSEL
from lookplangraph.perception.embedded.recognition import Thing
from lookplangraph.perception.embedded.suppression import NESTED, is_backdrop

STANDS_OUT = 0.7
"""A thing within another's box is in front of it, not part of it, if it is this sure."""
FRAGMENT = 0.6
"""A box that touches a like thing, with under this share of its confidence, is part or shadow."""
TWICE_BOXED = 0.65
"""Two like things are one, if this share of the smaller's box lies in the larger's."""
WHOLENESS = 0.25
"""What the detector's strength adds to a thing's rank. It is higher for wholes than for parts."""
SIDE_BY_SIDE = 1.2
"""The two of a pair touch when one's box is grown by this much."""


def wholes(things: list[Thing], size: boxes.Size) -> list[Thing]:
    """The surest first."""
    kept: list[Thing] = []
    for thing in sorted(things, key=_rank, reverse=True):
        if not any(_same_object(thing, other, size) for other in kept):
            kept.append(thing)
    return kept


def _rank(thing: Thing) -> tuple[bool, float]:
    """A pair of shoes, or a plant with its pot, outranks its own halves."""
    if thing.cls in PAIRS | WITH_THEIR_VESSEL:
        return True, boxes.area(thing.box)
    return False, thing.confidence + WHOLENESS * thing.strength


def _same_object(thing: Thing, surer: Thing, size: boxes.Size) -> bool:
    inner, outer = sorted((thing, surer), key=lambda each: boxes.area(each.box))
    if thing.cls == surer.cls and thing.cls in PAIRS:
        return boxes.shared(boxes.grown(thing.box, SIDE_BY_SIDE), surer.box) > 0
    covered = boxes.within(inner.box, outer.box)
    if alike(inner.cls, outer.cls):
        is_faint = thing.confidence < FRAGMENT * surer.confidence
        return covered > (0 if is_faint else TWICE_BOXED)
    if covered < NESTED:
        return False
    if outer.cls in WITH_THEIR_VESSEL:
        return True
    if outer.cls in CARRIERS:
        return inner.cls in CARRIERS and thing.confidence < STANDS_OUT
    if is_backdrop(outer.box, size) and thing is inner:
        return False
    return thing.confidence < STANDS_OUT
