"""The names that compete for each box in a picture."""

from collections.abc import Container, Sequence

import numpy as np

from lookplangraph.knowledge import table
from lookplangraph.models.onnx_graph import Array
from lookplangraph.perception.base import Query
from lookplangraph.perception.class_names import USUAL_LENGTH
from lookplangraph.scene.node import Relation

_SIGHTS = table("sights")
SURROUNDINGS = tuple(_SIGHTS["surroundings"].split())
PEOPLE = tuple(_SIGHTS["people"].split())
BUILT_IN = (*USUAL_LENGTH, *SURROUNDINGS, *PEOPLE)
FURNITURE: dict[str, list[float]] = _SIGHTS["furniture"]
"""Each with the least and the most metres of its length, and of its top's height."""
FOR_MAPPING = tuple(dict.fromkeys([*BUILT_IN, *FURNITURE, *_SIGHTS["fittings"].split()]))
PAIRS = frozenset(_SIGHTS["pairs"].split())
WITH_THEIR_VESSEL = frozenset(_SIGHTS["with_their_vessel"].split())
CARRIERS = {n: Relation(how) for how, names in _SIGHTS["carriers"].items() for n in names.split()}
_STANDS_FOR = {cls: names.split() for cls, names in _SIGHTS["stands_for"].items()}

HEAD_START = 1.5
"""The log odds that a name gains by being wanted or on the map here. It gains no more by being
both: a robot that is sent to where a thing no longer is would then imagine it."""
SIZE_SPREAD = 0.55
"""The standard deviation of the logarithm of a class's length."""
SIZE_LIMIT = 3.0
"""The most log odds that an odd size costs: toys and fragments have any size."""


class Vocabulary:
    """The built-in names, and any that a query adds. Arrays have an entry for each name."""

    def __init__(self, query: Query) -> None:
        self._query, self._classes = query, query.classes
        self._asked = list(dict.fromkeys([*query.wanted, *query.expected]))
        added = [name for cls in self._asked for name in self._names_lacking(cls)]
        self.names = list(dict.fromkeys([*BUILT_IN, *added]))
        self._covered = {cls: self._covered_by(cls) for cls in self._asked}
        self.asked = self._any_of(self._asked)
        self.portable = (self.asked | ~self.among(SURROUNDINGS)) & ~self.among(PEOPLE)
        self._hints = HEAD_START * self.asked
        self._lengths = np.array([USUAL_LENGTH.get(name, np.nan) for name in self.names])

    def among(self, names: Container[str]) -> Array:
        return np.array([name in names for name in self.names])

    def prior(self, length: float | None) -> Array:
        """The log odds of each name before the picture is read, for a thing of so many metres."""
        if length is None:
            return np.asarray(self._hints)
        oddness = np.nan_to_num(np.log(length / self._lengths) / SIZE_SPREAD, nan=1)
        return np.asarray(self._hints - np.minimum(oddness**2 / 2, SIZE_LIMIT))

    def choose(self, shares: Array) -> tuple[str, float] | None:
        """What to call a thing, in the asker's words, and the share of the names that agree."""
        best = int(shares.argmax())
        if not self.portable[best]:
            return None
        name, classes = self.names[best], self._classes
        covering = [cls for cls in self._asked if self._covered[cls][best]]
        if not covering:
            agreeing = [classes.alike(name, other) for other in self.names]
            return name, float(shares[agreeing].sum())
        asked = min(covering, key=lambda cls: self._breadth(cls, name))
        narrower = classes.is_a(name, asked) and not classes.is_a(asked, name)
        cls = name if narrower and not self._query.only else asked
        return cls, float(shares[self._covered[asked]].sum())

    def _breadth(self, cls: str, name: str) -> tuple[bool, int]:
        """A mug is first a `mug`, then a `cup`, and last what it merely stands for."""
        return not self._classes.is_a(name, cls), int(self._covered[cls].sum())

    def _names_lacking(self, cls: str) -> tuple[str, ...]:
        """A kind, such as `fruit`, needs no name of its own: its members have theirs."""
        if cls in self._classes.declared:
            return cls, *self._classes.declared[cls].names
        return () if any(self._classes.is_a(name, cls) for name in BUILT_IN) else (cls,)

    def _covered_by(self, cls: str) -> Array:
        others = _STANDS_FOR.get(self._classes.canonical(cls), ())
        return np.array([name in others or self._classes.is_a(name, cls) for name in self.names])

    def _any_of(self, classes: Sequence[str]) -> Array:
        none = np.zeros(len(self.names), bool)
        return np.asarray(np.any([none, *(self._covered[cls] for cls in classes)], axis=0))
