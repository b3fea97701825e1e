"""The names, or *labels*, that compete for each box in a picture, and their prior odds.

The built-in labels are in `knowledge/sights.yaml`, which explains each of the groups below.
"""

from collections.abc import Container

import numpy as np

from lookplangraph.knowledge import table
from lookplangraph.models.onnx_graph import Array
from lookplangraph.perception.base import USUAL_LENGTH, Query
from lookplangraph.perception.class_names import caption
from lookplangraph.scene.node import Relation

_SIGHTS = table("sights")
SURROUNDINGS = tuple(_SIGHTS["surroundings"].split())
PEOPLE = tuple(_SIGHTS["people"].split())
BUILT_IN = (*USUAL_LENGTH, *SURROUNDINGS, *PEOPLE)
FURNITURE: dict[str, list[float]] = _SIGHTS["furniture"]
"""For each kind, the least and the most metres of its length, and then of its top's height."""
FOR_MAPPING = tuple(dict.fromkeys([*BUILT_IN, *FURNITURE, *_SIGHTS["fittings"].split()]))
PAIRS = frozenset(_SIGHTS["pairs"].split())
WITH_THEIR_VESSEL = frozenset(_SIGHTS["with_their_vessel"].split())
CARRIERS = {
    name: Relation(relation)
    for relation, names in _SIGHTS["carriers"].items()
    for name in names.split()
}
"""The objects that are seen to carry others, each with how its load rests."""
_STANDS_FOR = {cls: names.split() for cls, names in _SIGHTS["stands_for"].items()}

ASKED_BONUS = 1.5
"""The log odds that a label gains if the task wants it, or if the map has it here. It gains no more
for both, or a robot that is sent to where an object no longer is would imagine it there."""
SIZE_SPREAD = 0.55
"""The standard deviation of the logarithm of a class's length."""
MOST_SIZE_PENALTY = 3.0
"""The most log odds that an odd size costs, since toys and fragments come in any size."""


class LabelSet:
    """The built-in labels, and any that a query adds. Each array has an entry for each label.

    A class is *asked about* if the query wants or expects it. It *covers* the labels that would
    count as it, as `fruit` covers `apple`.
    """

    def __init__(self, query: Query) -> None:
        self.classes = query.classes
        self._only_wanted = query.only
        asked = dict.fromkeys([*query.wanted, *query.expected])
        names = list(BUILT_IN)
        for cls in asked:
            names += self._extra_labels(cls)
        self.names = list(dict.fromkeys(names))
        self.captions = [caption(name) for name in self.names]

        self._covered = {cls: self._covered_by(cls) for cls in asked}
        self.is_asked = np.zeros(len(self.names), bool)
        for covered in self._covered.values():
            self.is_asked |= covered
        self.is_reported = (self.is_asked | ~self.among(SURROUNDINGS)) & ~self.among(PEOPLE)
        self._lengths = usual_lengths(self.names)

    def among(self, names: Container[str]) -> Array:
        """Which of the labels are among some names."""
        return np.array([name in names for name in self.names])

    def prior(self, length: float | None) -> Array:
        """The log odds of each label before the picture is read, for an object of some metres."""
        bonus = ASKED_BONUS * self.is_asked
        if length is None:
            return bonus
        deviations = np.nan_to_num(np.log(length / self._lengths) / SIZE_SPREAD, nan=1)
        return bonus - np.minimum(deviations**2 / 2, MOST_SIZE_PENALTY)

    def choose(self, probabilities: Array) -> tuple[str, float] | None:
        """Choose an object's class from the probability of each label, in the query's own words.

        The class comes with the total probability of the labels that agree with it. There is none
        if the likeliest label is one that is never reported.
        """
        best = int(probabilities.argmax())
        if not self.is_reported[best]:
            return None
        label = self.names[best]
        covering = [cls for cls, covered in self._covered.items() if covered[best]]
        if not covering:
            agreeing = [self.classes.alike(label, other) for other in self.names]
            return label, float(probabilities[agreeing].sum())
        asked = min(covering, key=lambda cls: self._breadth(cls, label))
        is_narrower = self.classes.is_a(label, asked) and not self.classes.is_a(asked, label)
        cls = label if is_narrower and not self._only_wanted else asked
        return cls, float(probabilities[self._covered[asked]].sum())

    def _breadth(self, cls: str, label: str) -> tuple[bool, int]:
        """Rank the classes that cover a label: the narrowest first, and mere stand-ins last."""
        only_stands_for_it = not self.classes.is_a(label, cls)
        return only_stands_for_it, int(self._covered[cls].sum())

    def _extra_labels(self, cls: str) -> list[str]:
        """The labels that a class needs. A kind such as `fruit` needs none beside its members."""
        if cls in self.classes.declared:
            return [cls, *self.classes.declared[cls].names]
        if any(self.classes.is_a(label, cls) for label in BUILT_IN):
            return []
        return [cls]

    def _covered_by(self, cls: str) -> Array:
        stand_ins = _STANDS_FOR.get(self.classes.canonical(cls), ())
        return np.array([name in stand_ins or self.classes.is_a(name, cls) for name in self.names])


def usual_lengths(names: list[str]) -> Array:
    """The usual length of each of some labels, in metres, or NaN where that is not known."""
    return np.array([USUAL_LENGTH.get(name, np.nan) for name in names])
