"""Sums a run up, as `summary.json` stores it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from pydantic import BaseModel

from lookplangraph.bench.intervals import Estimate, average, rate
from lookplangraph.bench.published import DYNAMIC_SUITES, STATIC_SUITES
from lookplangraph.bench.run_records import Failure, Mark, ScoredEpisode
from lookplangraph.bench.tags import PARTS, STALE, UNIMPLIED
from lookplangraph.planners.base import Outcome
from lookplangraph.scene.names import slug

MAX_TAG_ROWS = 24
REST = "(the rest)"


class Scores(BaseModel):
    """The figures of some episodes. Each is a mean over those that have it, or none."""

    episodes: int
    instructions: int | None = None
    """How many of them differ, case and punctuation aside."""
    success: Estimate | None
    strict: Estimate | None
    facts_met: Estimate | None
    false_done: Estimate | None
    length_ratio: Estimate | None
    travel: Estimate | None
    looks: Estimate | None
    repairs: Estimate | None
    lm_calls: Estimate | None
    vlm_calls: Estimate | None
    tokens_per_action: Estimate | None
    tokens_per_task: Estimate | None
    seconds: Estimate | None
    cached: int
    outcomes: dict[Outcome, int]
    failures: dict[Failure, int]
    marks: dict[Mark, int] = {}
    crashes: int = 0
    """The episodes in which the planner raised an exception, whatever their marks."""


class Summary(BaseModel):
    """A run's scores, with the settings and versions that gave them."""

    format: Literal[1] = 1
    tasks: int
    complete: bool
    """Whether every task has its episode."""
    overall: Scores
    suites: dict[str, dict[str, Scores]]
    """For each suite: `all`, `dev` and `test`; where tasks differ so, `implied` and `stale`."""
    tags: dict[str, Scores]
    in_no_suite: Scores | None = None
    """Where only some tasks are a suite's: the others."""
    breakdown: dict[str, Scores] = {}
    """The overall figure by split, or else by the commonest tags. No episode is left out."""
    settings: dict[str, Any]
    versions: dict[str, str]


def summarise(
    episodes: Sequence[ScoredEpisode],
    tasks: int,
    settings: Mapping[str, Any],
    versions: Mapping[str, str],
) -> Summary:
    """The scores of a run's episodes: overall, by suite and by tag."""
    tags = sorted({tag for episode in episodes for tag in episode.tags})
    suites = [name for name in (*STATIC_SUITES, *DYNAMIC_SUITES) if name in tags]
    outside = _untagged(episodes, suites) if suites else []
    breakdown = _divided(episodes, PARTS if suites else _telling_tags(episodes))
    return Summary(
        tasks=tasks,
        complete=len(episodes) == tasks,
        overall=score(episodes),
        suites={name: _parts(_tagged(episodes, name)) for name in suites},
        tags={tag: score(_tagged(episodes, tag)) for tag in tags},
        in_no_suite=score(outside) if outside else None,
        breakdown={name: score(part) for name, part in breakdown.items()},
        settings=dict(settings),
        versions=dict(versions),
    )


def score(episodes: Sequence[ScoredEpisode]) -> Scores:
    """The figures of some episodes."""
    outcomes = Counter(e.outcome for e in episodes)
    failures = Counter(e.failure for e in episodes)
    marks = Counter(e.mark for e in episodes)
    return Scores(
        episodes=len(episodes),
        instructions=len({slug(e.instruction) for e in episodes}),
        success=rate(e.success for e in episodes),
        strict=rate(e.strict for e in episodes),
        facts_met=average((e.facts_met for e in episodes), ceiling=1.0),
        false_done=rate(e.false_done for e in episodes),
        length_ratio=average(e.length_ratio for e in episodes),
        travel=average(e.travel for e in episodes),
        looks=average(e.looks for e in episodes),
        repairs=average(e.repairs for e in episodes),
        lm_calls=average(e.usage.lm_calls for e in episodes),
        vlm_calls=average(e.usage.vlm_calls for e in episodes),
        tokens_per_action=average(e.tokens_per_action for e in episodes),
        tokens_per_task=average(e.tokens for e in episodes),
        seconds=average(e.seconds for e in episodes if not e.cached),
        cached=sum(e.cached for e in episodes),
        outcomes={outcome: outcomes[outcome] for outcome in Outcome},
        failures={failure: failures[failure] for failure in Failure},
        marks={mark: marks[mark] for mark in Mark},
        crashes=sum(e.traceback is not None for e in episodes),
    )


def _tagged(episodes: Sequence[ScoredEpisode], tag: str) -> list[ScoredEpisode]:
    return [episode for episode in episodes if tag in episode.tags]


def _untagged(episodes: Sequence[ScoredEpisode], tags: Sequence[str]) -> list[ScoredEpisode]:
    return [episode for episode in episodes if set(tags).isdisjoint(episode.tags)]


def _telling_tags(episodes: Sequence[ScoredEpisode]) -> list[str]:
    """The commonest of those that only some episodes have."""
    counts = Counter(tag for episode in episodes for tag in sorted(set(episode.tags)))
    telling = [tag for tag, count in counts.most_common() if count < len(episodes)]
    return sorted(telling[:MAX_TAG_ROWS])


def _divided(
    episodes: Sequence[ScoredEpisode], tags: Sequence[str]
) -> dict[str, Sequence[ScoredEpisode]]:
    """The episodes of each tag and, if that leaves only some out, those too."""
    parts: dict[str, Sequence[ScoredEpisode]] = {tag: _tagged(episodes, tag) for tag in tags}
    rest = _untagged(episodes, tags)
    if len(rest) < len(episodes):
        parts[REST] = rest
    return {name: part for name, part in parts.items() if part}


def _parts(suite: Sequence[ScoredEpisode]) -> dict[str, Scores]:
    parts = {"all": suite} | _divided(suite, PARTS)
    if _tagged(suite, UNIMPLIED):
        for name, part in list(parts.items()):
            parts[f"{name} implied"] = [e for e in part if UNIMPLIED not in e.tags]
    stale = _tagged(suite, STALE)
    if 0 < len(stale) < len(suite):
        parts |= {"stale": stale, "fresh": [e for e in suite if STALE not in e.tags]}
    return {name: score(part) for name, part in parts.items() if part}
