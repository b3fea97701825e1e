"""Means with 95% intervals."""

import math
import statistics
from collections.abc import Iterable

from pydantic import BaseModel

_Z = statistics.NormalDist().inv_cdf(0.975)
_T_FEW = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776}


class Estimate(BaseModel):
    mean: float
    low: float | None
    high: float | None
    """The ends of the 95% interval. One measurement of a quantity has none."""
    n: int


def rate(outcomes: Iterable[bool | None]) -> Estimate | None:
    """The share that is true, with Wilson's interval. Nones are left out."""
    known = [outcome for outcome in outcomes if outcome is not None]
    if not known:
        return None
    n, share = len(known), sum(known) / len(known)
    centre = (n * share + _Z**2 / 2) / (n + _Z**2)
    half = _Z * math.sqrt(n * share * (1 - share) + _Z**2 / 4) / (n + _Z**2)
    return Estimate(mean=share, low=_tidy(centre - half), high=_tidy(centre + half), n=n)


def average(
    values: Iterable[float | None], floor: float = 0.0, ceiling: float = math.inf
) -> Estimate | None:
    """The mean, with Student's interval cut to the possible range. Nones are left out."""
    known = [value for value in values if value is not None]
    if not known:
        return None
    n, mean = len(known), statistics.fmean(known)
    if n == 1:
        return Estimate(mean=mean, low=None, high=None, n=n)
    half = _student(n - 1) * statistics.stdev(known) / math.sqrt(n)
    low, high = max(floor, mean - half), min(ceiling, mean + half)
    return Estimate(mean=mean, low=_tidy(low), high=_tidy(high), n=n)


def _student(freedom: int) -> float:
    """The 97.5th percentile of Student's t, by its series in 1/freedom, to within 0.2%."""
    return _T_FEW.get(freedom) or _Z + 2.3723 / freedom + 2.8225 / freedom**2 + 2.5558 / freedom**3


def _tidy(value: float) -> float:
    return round(value, 6) + 0.0
