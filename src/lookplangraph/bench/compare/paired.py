"""The difference between two methods on the same tasks."""

import math
from collections.abc import Mapping

from lookplangraph.bench.intervals import Estimate, rate


def paired_difference(first: Mapping[str, bool], second: Mapping[str, bool]) -> Estimate | None:
    """The first's rate less the second's, on the tasks of both, with Newcombe's 95% interval.

    Unlike Student's, it does not shrink to a point when a few tasks all end alike.
    """
    pairs = [(first[task], second[task]) for task in first if task in second]
    one, other = rate(a for a, _ in pairs), rate(b for _, b in pairs)
    if one is None or other is None:
        return None
    correlation = _correlation(pairs)

    def margin(end: float | None, opposite_end: float | None) -> float:
        assert end is not None and opposite_end is not None
        a, b = abs(end - one.mean), abs(opposite_end - other.mean)
        return math.sqrt(max(a * a - 2 * correlation * a * b + b * b, 0))

    mean = one.mean - other.mean
    low, high = mean - margin(one.low, other.high), mean + margin(one.high, other.low)
    return Estimate(mean=mean, low=low, high=high, n=len(pairs))


def _correlation(pairs: list[tuple[bool, bool]]) -> float:
    """The phi coefficient, with Newcombe's correction for continuity."""
    both, first, second, neither = (
        pairs.count((a, b)) for a in (True, False) for b in (True, False)
    )
    margins = (both + first) * (second + neither) * (both + second) * (first + neither)
    excess: float = both * neither - first * second
    if excess > 0:
        excess = max(excess - len(pairs) / 2, 0)
    return excess / math.sqrt(margins) if margins else 0.0
