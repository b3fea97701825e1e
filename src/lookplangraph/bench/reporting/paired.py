"""Two runs on the tasks that they share: how far apart they are, and which tasks changed sides."""

import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from lookplangraph.bench.records import Mark, ScoredEpisode
from lookplangraph.bench.running.folder import EPISODES, read_episodes, read_manifest
from lookplangraph.bench.scoring.intervals import Estimate, average, rate
from lookplangraph.errors import InputError

Pair = tuple[ScoredEpisode, ScoredEpisode]

VERDICTS: Mapping[str, Callable[[ScoredEpisode], bool | None]] = {
    "strict": lambda episode: episode.strict,
    "success": lambda episode: episode.success,
    "false_done": lambda episode: episode.false_done,
    "right": lambda episode: episode.mark is Mark.RIGHT if episode.mark else None,
    "wrong": lambda episode: episode.mark is Mark.WRONG if episode.mark else None,
    "crashed": lambda episode: episode.traceback is not None,
}
COSTS: Mapping[str, Callable[[ScoredEpisode], float]] = {
    "steps": lambda episode: episode.steps,
    "travel": lambda episode: episode.travel,
    "tokens": lambda episode: episode.tokens,
}


class Gap(BaseModel):
    """One measure, over the shared tasks for which both runs have it."""

    first: float
    second: float
    difference: Estimate
    """The first less the second."""
    only_first: list[str] = []
    only_second: list[str] = []
    """For a verdict, the tasks where it holds in that run alone."""


class Comparison(BaseModel):
    """How two runs differ, on the tasks that they share."""

    format: Literal[1] = 1
    shared: int
    """How many tasks have the same id, instruction and goal in both runs."""
    unshared: tuple[int, int]
    """How many more episodes each run has."""
    verdicts: dict[str, Gap]
    costs: dict[str, Gap]
    settings: dict[str, tuple[Any, Any]] = {}
    """Those in which the runs differ."""
    altered: list[str] = []
    """The shared tasks that differ in another way, as a stale map does from a fresh one."""


def compare_runs(first: str | Path, second: str | Path) -> Comparison:
    """Compare the runs in two folders that `bench` or `compare` wrote."""
    episodes = _finished_episodes(Path(first)), _finished_episodes(Path(second))
    comparison = compare_episodes(*episodes)
    if not comparison.shared:
        raise InputError(f"{first} and {second} have no task of the same id, instruction and goal.")
    one, other = read_manifest(Path(first)), read_manifest(Path(second))
    if one and other:
        names = {**one.settings, **other.settings}
        settings = {name: (one.settings.get(name), other.settings.get(name)) for name in names}
        comparison.settings = {name: (a, b) for name, (a, b) in settings.items() if a != b}
        ids = (episode.id for episode, _ in _pairs(*episodes))
        comparison.altered = [id for id in ids if one.tasks.get(id) != other.tasks.get(id)]
    return comparison


def compare_episodes(first: Sequence[ScoredEpisode], second: Sequence[ScoredEpisode]) -> Comparison:
    """Compare two runs' episodes, paired by task."""
    pairs = _pairs(first, second)
    verdicts = {name: _verdict_gap(pairs, verdict) for name, verdict in VERDICTS.items()}
    costs = {name: _cost_gap(pairs, cost) for name, cost in COSTS.items()}
    return Comparison(
        shared=len(pairs),
        unshared=(len(first) - len(pairs), len(second) - len(pairs)),
        verdicts={name: gap for name, gap in verdicts.items() if gap},
        costs={name: gap for name, gap in costs.items() if gap},
    )


def _finished_episodes(folder: Path) -> list[ScoredEpisode]:
    if episodes := read_episodes(folder):
        return episodes
    inner = min(folder.glob(f"*/*/*/{EPISODES}"), default=None)
    hint = f" Name one of the runs inside it, such as {inner.parent}." if inner else ""
    raise InputError(f"{folder} holds no episodes.{hint}")


def _pairs(first: Sequence[ScoredEpisode], second: Sequence[ScoredEpisode]) -> list[Pair]:
    def task(episode: ScoredEpisode) -> tuple[str, str, str | None]:
        return episode.id, episode.instruction, episode.gold_goal

    partners = {task(episode): episode for episode in second}
    return [(episode, partners[task(episode)]) for episode in first if task(episode) in partners]


def _verdict_gap(pairs: list[Pair], verdict: Callable[[ScoredEpisode], bool | None]) -> Gap | None:
    judged = [(a, b) for a, b in pairs if verdict(a) is not None and verdict(b) is not None]
    first = {a.id: bool(verdict(a)) for a, _ in judged}
    second = {b.id: bool(verdict(b)) for _, b in judged}
    difference = paired_difference(first, second)
    if difference is None:
        return None
    return Gap(
        first=sum(first.values()) / len(judged),
        second=sum(second.values()) / len(judged),
        difference=difference,
        only_first=[task for task in first if first[task] and not second[task]],
        only_second=[task for task in first if second[task] and not first[task]],
    )


def _cost_gap(pairs: list[Pair], cost: Callable[[ScoredEpisode], float]) -> Gap | None:
    difference = average((cost(a) - cost(b) for a, b in pairs), floor=-math.inf)
    if difference is None:
        return None
    first = sum(cost(a) for a, _ in pairs) / len(pairs)
    second = sum(cost(b) for _, b in pairs) / len(pairs)
    return Gap(first=first, second=second, difference=difference)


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
