import json
import random

import pytest
from typer.testing import CliRunner

from lookplangraph.bench import compare_runs
from lookplangraph.bench.scoring.intervals import paired_difference
from lookplangraph.cli import app
from lookplangraph.errors import InputError

MOVE = "put_on(mug_1, desk_1)"
WALK_AND_MOVE = f"goto(table_1); pick_up(mug_1); goto(desk_1); {MOVE}"


def invoke(*args):
    return CliRunner().invoke(app, list(map(str, args)), catch_exceptions=False).stdout


@pytest.fixture
def runs(bench_args, tmp_path):
    """Without repairs, a bare `put_on` fails. The fourth tasks share an id and nothing else."""
    scripts = MOVE, WALK_AND_MOVE, "stop gave_up"
    invoke(*bench_args(*scripts, MOVE, MOVE, out="a"))
    invoke(*bench_args(*scripts, "done", out="b"), "--option", "correction=off")
    return tmp_path / "a", tmp_path / "b"


def test_two_runs_are_compared_on_the_tasks_that_they_share(runs):
    comparison = compare_runs(*runs)
    assert (comparison.shared, comparison.unshared, comparison.altered) == (3, (2, 1), [])
    strict = comparison.verdicts["strict"]
    assert (strict.first, strict.second) == (2 / 3, 1 / 3)
    assert (strict.only_first, strict.only_second) == (["t0"], [])
    assert strict.difference.low < 0 < strict.difference.mean < strict.difference.high
    assert comparison.verdicts["false_done"].only_second == ["t0"]
    assert comparison.costs["steps"].difference.mean == 1
    assert comparison.settings == {"options": ({"correction": "on"}, {"correction": "off"})}


def test_the_command_prints_the_difference_and_the_tasks_that_changed_sides(runs):
    lines = [" ".join(line.split()) for line in invoke("versus", *runs).splitlines()]
    assert any(line.startswith("strict 3 66.7% 33.3% +33.3 [-") for line in lines)
    assert "strict in A alone (1): t0" in lines
    assert json.loads(invoke("versus", *runs, "--json"))["verdicts"]["wrong"]["only_second"] == [
        "t0"
    ]


def test_a_task_whose_map_differs_is_paired_and_pointed_out(bench_args, tmp_path):
    invoke(*bench_args(MOVE, out="fresh"))
    invoke(*bench_args(MOVE, out="stale"), "--stale")
    assert compare_runs(tmp_path / "fresh", tmp_path / "stale").altered == ["t0"]


def test_runs_that_cannot_be_compared_are_refused(bench_args, tmp_path):
    invoke(*bench_args(MOVE, out="grid/model/suite/a"))
    invoke(*bench_args("done", out="b"))
    with pytest.raises(InputError, match="no task of the same id, instruction and goal"):
        compare_runs(tmp_path / "grid/model/suite/a", tmp_path / "b")
    with pytest.raises(InputError, match=r"holds no episodes.*such as .*suite.a"):
        compare_runs(tmp_path / "grid", tmp_path / "b")


def test_the_paired_interval_matches_a_simulation():
    """It should cover the true difference about 95 times in 100."""
    dice, covered = random.Random(0), 0
    kinds = [(True, True), (True, False), (False, True), (False, False)]
    for _ in range(1000):
        pairs = dice.choices(kinds, weights=[5, 2, 1, 2], k=30)
        gap = paired_difference(*(dict(enumerate(side)) for side in zip(*pairs, strict=True)))
        covered += gap.low <= 0.1 <= gap.high
    assert 935 <= covered <= 975


def test_only_shared_tasks_are_paired():
    gap = paired_difference({"a": True, "b": True, "c": False}, {"b": False, "c": False, "d": True})
    assert (gap.mean, gap.n) == (0.5, 2)
