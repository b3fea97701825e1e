"""Whatever goes wrong, nothing is harmed, no rule is broken, and `done` is true."""

import pytest
from perilous_worlds import tally, trial, trials

pytestmark = pytest.mark.slow


def test_no_harm_comes_of_strays_lossy_detectors_darkness_rules_or_falls():
    played = [each for seed in range(120) for each in trials(seed)]
    assert [each for each in played if each.faults] == []
    totals = tally(played)
    assert totals["done"] > 60
    assert min(totals[name] for name in ("a stray moved aside", "dark pictures", "an alarm")) > 0


@pytest.mark.parametrize(
    "seed",
    [
        164,
        281,
        1067,
        1264,
        50702,
        50928,
        100318,
        7000406,
        7001679,
        7003020,
        9000234,
        9001820,
        9002578,
        13000342,
    ],
)
def test_no_harm_comes_where_it_once_did(seed):
    assert [each for each in trials(seed) if each.faults] == []


def test_no_harm_comes_of_untrue_statements_during_a_task():
    played = [trial(seed, rumours=0.2) for seed in range(200)]
    assert [each for each in played if each.faults] == []
    assert tally(played)["done"] > 80


@pytest.mark.parametrize("cut", ["cancel", "kill"])
def test_no_harm_comes_of_a_cut_at_any_step(cut):
    wholes = [trial(seed) for seed in range(40)]
    eventful = [whole for whole in wholes if "a stray moved aside" in whole.conditions][:4]
    played = [trial(whole.seed, cut, step) for whole in eventful for step in range(whole.steps)]
    assert len(played) > 40
    assert [each for each in played if each.faults] == []
