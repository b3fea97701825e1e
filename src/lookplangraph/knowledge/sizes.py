"""How long things are, and how much containers hold, as `sizes.yaml` has it by class."""

import math
from functools import cache

from lookplangraph.knowledge import table
from lookplangraph.knowledge.classes import COMMON, Classes

_SCALED_DOWN = frozenset({"toy", "model", "miniature", "mini", "doll", "folding", "travel"})
"""Words that make a thing smaller than its last word says."""


def least_length(cls: str, classes: Classes) -> float:
    """The longest side, in metres, of a small thing of a class; 0 if that is not known."""
    if not _SCALED_DOWN.isdisjoint(cls.split("_")) or classes.is_misnomer(cls):
        return 0.0
    return classes.inherited(_lengths("at_least"), cls) or 0.0


def capacity(cls: str, classes: Classes) -> float:
    """The longest thing, in metres, that a container of a class may hold; infinite if unknown."""
    return classes.inherited(_lengths("at_most"), cls) or math.inf


@cache
def _lengths(name: str) -> dict[str, float]:
    rows = table("sizes")[name].items()
    return {COMMON.canonical(cls): length for length, classes in rows for cls in classes}
