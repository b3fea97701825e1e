import pytest

from lookplangraph.bench.scoring.intervals import average, rate


@pytest.mark.parametrize(("hits", "n"), [(0, 10), (1, 1), (18, 29), (514, 514)])
def test_a_rate_agrees_with_scipy(hits, n):
    expected = pytest.importorskip("scipy.stats").binomtest(hits, n).proportion_ci(method="wilson")
    ours = rate([True] * hits + [False] * (n - hits) + [None])
    assert (ours.low, ours.high) == pytest.approx(tuple(expected), abs=1e-6) and ours.n == n


@pytest.mark.parametrize("n", [2, 5, 6, 12, 300])
def test_a_mean_agrees_with_scipy(n):
    values = [100 + i % 7 for i in range(n)]
    expected = pytest.importorskip("scipy.stats").ttest_1samp(values, 0).confidence_interval()
    ours = average(values)
    assert ours.high - ours.low == pytest.approx(expected.high - expected.low, rel=0.002)


def test_too_few_values_give_no_interval():
    assert rate([None]) is None and average([]) is None and average([3.0]).low is None
