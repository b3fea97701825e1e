"""Means with their 95% confidence intervals, and the ways in which tables write them."""

import math
import statistics
from collections.abc import Iterable, Mapping

from pydantic import BaseModel

_Z = statistics.NormalDist().inv_cdf(0.975)
_STUDENT_T = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776}
"""The 97.5th percentile of Student's t, for degrees of freedom that are too few for the series."""


class Estimate(BaseModel):
    """The mean of `n` measurements, with its 95% confidence interval."""

    mean: float
    low: float | None
    high: float | None
    """The ends of the interval. A single measurement of a quantity has none."""
    n: int


def rate(outcomes: Iterable[bool | None]) -> Estimate | None:
    """Estimate the share that is true, with Wilson's score interval. `None` is left out."""
    known = [outcome for outcome in outcomes if outcome is not None]
    if not known:
        return None
    n = len(known)
    share = sum(known) / n
    centre = (n * share + _Z**2 / 2) / (n + _Z**2)
    half = _Z * math.sqrt(n * share * (1 - share) + _Z**2 / 4) / (n + _Z**2)
    return Estimate(mean=share, low=_rounded(centre - half), high=_rounded(centre + half), n=n)


def average(
    values: Iterable[float | None], floor: float = 0.0, ceiling: float = math.inf
) -> Estimate | None:
    """Estimate a mean, with Student's t interval cut to the possible range. `None` is left out."""
    known = [value for value in values if value is not None]
    if not known:
        return None
    n, mean = len(known), statistics.fmean(known)
    if n == 1:
        return Estimate(mean=mean, low=None, high=None, n=n)
    half = _student_t(n - 1) * statistics.stdev(known) / math.sqrt(n)
    low, high = max(floor, mean - half), min(ceiling, mean + half)
    return Estimate(mean=mean, low=_rounded(low), high=_rounded(high), n=n)


def _student_t(freedom: int) -> float:
    """The 97.5th percentile of Student's t, by its series in 1/freedom, to within 0.2%."""
    if freedom in _STUDENT_T:
        return _STUDENT_T[freedom]
    return _Z + 2.3723 / freedom + 2.8225 / freedom**2 + 2.5558 / freedom**3


def _rounded(value: float) -> float:
    return round(value, 6) + 0.0  # Adding zero turns -0.0 into 0.0.


def paired_difference(first: Mapping[str, bool], second: Mapping[str, bool]) -> Estimate | None:
    """Estimate the first rate less the second, on the tasks that both have.

    The interval is Newcombe's, for paired proportions. Unlike Student's, it does not shrink to a
    point when a few tasks all end alike.
    """
    pairs = [(first[task], second[task]) for task in first if task in second]
    first_rate = rate(pair[0] for pair in pairs)
    second_rate = rate(pair[1] for pair in pairs)
    if first_rate is None or second_rate is None:
        return None
    correlation = _phi_coefficient(pairs)

    def margin(first_end: float | None, second_end: float | None) -> float:
        assert first_end is not None and second_end is not None
        a, b = abs(first_end - first_rate.mean), abs(second_end - second_rate.mean)
        return math.sqrt(max(a * a - 2 * correlation * a * b + b * b, 0))

    mean = first_rate.mean - second_rate.mean
    low = mean - margin(first_rate.low, second_rate.high)
    high = mean + margin(first_rate.high, second_rate.low)
    return Estimate(mean=mean, low=low, high=high, n=len(pairs))


def _phi_coefficient(pairs: list[tuple[bool, bool]]) -> float:
    """The correlation of two yes-or-no outcomes, with Newcombe's correction for continuity."""
    both, neither = pairs.count((True, True)), pairs.count((False, False))
    first, second = pairs.count((True, False)), pairs.count((False, True))
    margins = (both + first) * (second + neither) * (both + second) * (first + neither)
    excess: float = both * neither - first * second
    if excess > 0:
        excess = max(excess - len(pairs) / 2, 0)
    return excess / math.sqrt(margins) if margins else 0.0


def format_share(share: Estimate | float | None, sign: str = "") -> str:
    """Write a rate as `0.62 [0.44, 0.77]`, with three places where two would make it perfect."""
    if share is None:
        return ""
    mean = share.mean if isinstance(share, Estimate) else share
    places = 3 if 0.995 <= mean < 0.9995 else 2
    text = f"{mean:{sign}.{places}f}"
    if isinstance(share, Estimate):
        text += _brackets(share, f"{sign}.2f")
    return text


def format_percent(share: Estimate | None) -> str:
    """Write a rate as `62.0% [44.0, 77.3]`."""
    if share is None:
        return "-"
    return f"{share.mean:.1%}" + _brackets(share, ".1f", scale=100)


def format_quantity(estimate: Estimate | None) -> str:
    """Write a mean as `1,989 [1,700, 2,278]`, with two decimals if it is small."""
    if estimate is None:
        return "-"
    form = ",.0f" if estimate.mean >= 100 else ".2f"
    return f"{estimate.mean:{form}}" + _brackets(estimate, form)


def format_difference(estimate: Estimate, scale: int) -> str:
    """Write a difference as `+3.0 [-1.2, +7.2]`, after multiplying it by `scale`."""
    return f"{scale * estimate.mean:+,.1f}" + _brackets(estimate, "+,.1f", scale)


def _brackets(estimate: Estimate, form: str, scale: int = 1) -> str:
    if estimate.low is None or estimate.high is None:
        return ""
    return f" [{scale * estimate.low:{form}}, {scale * estimate.high:{form}}]"
