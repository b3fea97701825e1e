"""Compares two runs on the tasks that they share: by how much they differ, and on which tasks."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any, Literal

from pydantic import BaseModel

from lookplangraph.bench.records import Mark, ScoredEpisode
from lookplangraph.bench.running.folder import EPISODES, differences, read_episodes, read_manifest
from lookplangraph.bench.scoring.intervals import (
    Estimate,
    average,
    format_difference,
    paired_difference,
)
from lookplangraph.errors import InputError

EpisodePair = tuple[ScoredEpisode, ScoredEpisode]
"""The episodes of one task in the first run and in the second."""


def _has_mark(episode: ScoredEpisode, mark: Mark) -> bool | None:
    return None if episode.mark is None else episode.mark is mark


VERDICTS: Mapping[str, Callable[[ScoredEpisode], bool | None]] = {
    "strict": lambda episode: episode.strict,
    "success": lambda episode: episode.success,
    "false_done": lambda episode: episode.false_done,
    "right": partial(_has_mark, mark=Mark.RIGHT),
    "wrong": partial(_has_mark, mark=Mark.WRONG),
    "crashed": lambda episode: episode.traceback is not None,
}
"""The yes-or-no measures of an episode. Each gives `None` where it does not apply."""
COSTS: Mapping[str, Callable[[ScoredEpisode], float]] = {
    "steps": lambda episode: episode.steps,
    "travel": lambda episode: episode.travel,
    "tokens": lambda episode: episode.tokens,
}
"""The measures of what an episode cost."""


class MeasureGap(BaseModel):
    """How two runs differ in one measure, over the shared tasks for which both have it."""

    first: float
    second: float
    difference: Estimate
    """The first run's mean less the second's."""
    only_first: list[str] = []
    only_second: list[str] = []
    """For a yes-or-no measure, the ids of the tasks where it holds in that run alone."""


class Comparison(BaseModel):
    """How two runs differ, on the tasks that they share."""

    format: Literal[1] = 1
    shared: int
    """How many tasks have the same id, instruction and goal in both runs."""
    unshared: tuple[int, int]
    """How many more episodes each run has."""
    verdicts: dict[str, MeasureGap]
    costs: dict[str, MeasureGap]
    settings: dict[str, tuple[Any, Any]] = {}
    """The settings in which the runs differ, each with both of its values."""
    altered: list[str] = []
    """The shared tasks that differ in another way, as a stale map does from a fresh one."""


def compare_runs(first: str | Path, second: str | Path) -> Comparison:
    """Compare the runs in two folders that `bench` or `compare` wrote, task by task."""
    episodes = _finished_episodes(Path(first)), _finished_episodes(Path(second))
    comparison = compare_episodes(*episodes)
    if not comparison.shared:
        raise InputError(f"{first} and {second} have no task of the same id, instruction and goal.")
    first_manifest, second_manifest = read_manifest(Path(first)), read_manifest(Path(second))
    if first_manifest and second_manifest:
        comparison.settings = differences(first_manifest.settings, second_manifest.settings)
        altered = differences(first_manifest.tasks, second_manifest.tasks)
        comparison.altered = [one.id for one, _ in _pairs(*episodes) if one.id in altered]
    return comparison


def compare_episodes(first: Sequence[ScoredEpisode], second: Sequence[ScoredEpisode]) -> Comparison:
    """Compare two runs' episodes, paired by task."""
    pairs = _pairs(first, second)
    unshared = len(first) - len(pairs), len(second) - len(pairs)
    comparison = Comparison(shared=len(pairs), unshared=unshared, verdicts={}, costs={})
    for name, verdict in VERDICTS.items():
        if gap := _verdict_gap(pairs, verdict):
            comparison.verdicts[name] = gap
    for name, cost in COSTS.items():
        if gap := _cost_gap(pairs, cost):
            comparison.costs[name] = gap
    return comparison


def gap_table(comparison: Comparison) -> list[list[str]]:
    """Lay a comparison out as a heading and a row for each measure. The runs are A and B."""
    table = [["measure", "n", "A", "B", "A less B"]]
    for gaps, scale, unit in (comparison.verdicts, 100, "%"), (comparison.costs, 1, ""):
        for name, gap in gaps.items():
            means = f"{scale * gap.first:,.1f}{unit}", f"{scale * gap.second:,.1f}{unit}"
            difference = format_difference(gap.difference, scale)
            table.append([name.replace("_", " "), str(gap.difference.n), *means, difference])
    return table


def _finished_episodes(folder: Path) -> list[ScoredEpisode]:
    if episodes := read_episodes(folder):
        return episodes
    inner = min(folder.glob(f"*/*/*/{EPISODES}"), default=None)
    hint = f" Name one of the runs inside it, such as {inner.parent}." if inner else ""
    raise InputError(f"{folder} holds no episodes.{hint}")


def _pairs(first: Sequence[ScoredEpisode], second: Sequence[ScoredEpisode]) -> list[EpisodePair]:
    def task(episode: ScoredEpisode) -> tuple[str, str, str | None]:
        return episode.id, episode.instruction, episode.gold_goal

    partners = {task(episode): episode for episode in second}
    return [(episode, partners[task(episode)]) for episode in first if task(episode) in partners]


def _verdict_gap(
    pairs: list[EpisodePair], verdict: Callable[[ScoredEpisode], bool | None]
) -> MeasureGap | None:
    first, second = {}, {}
    for one, other in pairs:
        in_first, in_second = verdict(one), verdict(other)
        if in_first is not None and in_second is not None:
            first[one.id], second[other.id] = in_first, in_second
    difference = paired_difference(first, second)
    if difference is None:
        return None
    return MeasureGap(
        first=fmean(first.values()),
        second=fmean(second.values()),
        difference=difference,
        only_first=[task for task in first if first[task] and not second[task]],
        only_second=[task for task in first if second[task] and not first[task]],
    )


def _cost_gap(
    pairs: list[EpisodePair], cost: Callable[[ScoredEpisode], float]
) -> MeasureGap | None:
    first = [cost(episode) for episode, _ in pairs]
    second = [cost(episode) for _, episode in pairs]
    difference = average(map(operator.sub, first, second), floor=-math.inf)
    if difference is None:
        return None
    return MeasureGap(first=fmean(first), second=fmean(second), difference=difference)
