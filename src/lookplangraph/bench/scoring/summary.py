"""Sums a run up, as `summary.json` stores it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal

from pydantic import BaseModel

from lookplangraph.bench.published import (
    DYNAMIC,
    DYNAMIC_SUITES,
    NOT_THEIR_TASKS,
    ROBOTHOW_DIFFERS,
    STATIC,
    STATIC_SUITES,
)
from lookplangraph.bench.records import (
    AUTHORS,
    NO_BASE,
    NO_CHANGE,
    PARTS,
    STALE,
    UNIMPLIED,
    Failure,
    Mark,
    ScoredEpisode,
)
from lookplangraph.bench.reporting.paired import Comparison
from lookplangraph.bench.scoring.intervals import Estimate, average, rate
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


def score_table(summary: Summary) -> list[list[str]]:
    """The heading, then a row for each suite and, indented, for each of its parts."""
    paper = _paper(summary)
    table = [["tasks", "n", "success", "strict", "crashes", "paper"]]
    for name, scores, suite in _rows(summary):
        cells = str(scores.episodes), percent(scores.success), percent(scores.strict)
        table.append([name, *cells, str(scores.crashes), paper.get(suite, "")])
    return table if paper else [row[:-1] for row in table]


def table_notes(summary: Summary) -> list[str]:
    """What a reader of `score_table` must know."""
    notes = ["Brackets are 95% intervals. Strict: nothing else was moved or left changed."]
    wholes = {name: parts["all"] for name, parts in summary.suites.items()}
    if summary.overall.instructions is not None:
        counts = (
            f"{scores.instructions:,} in {scores.episodes:,} {name} tasks"
            for name, scores in (wholes or {"scored": summary.overall}).items()
        )
        notes.append(f"Distinct instructions: {'; '.join(counts)}.")
    if sum(part.episodes for part in summary.breakdown.values()) > summary.overall.episodes:
        notes.append("A task with several tags is counted in the row of each.")
    method, compared = _method(summary), set(_paper(summary))
    if compared.intersection(DYNAMIC_SUITES):
        notes.append(
            f"Paper: the authors' {method} with Llama 3.2 90B Vision / with GPT-4o, on their "
            f"tasks and pictures. Vision here: {summary.settings.get('vision')}."
        )
    if compared.intersection(STATIC_SUITES):
        notes.append(f"Paper: the authors' {method} with Llama 3.3.")
    notes += [NOT_THEIR_TASKS] if compared else []
    notes += [ROBOTHOW_DIFFERS] if "robothow" in compared else []
    if summary.settings.get("gold_goals"):
        notes.append("Gold goals were given, so understanding was not tested.")
    if stopped := summary.overall.outcomes.get(Outcome.STEP_LIMIT):
        limit = summary.settings.get("max_steps")
        notes.append(f"Episodes that a step limit ended: {stopped:,}. The run's limit was {limit}.")
    return [*notes, *_on_authors_tasks(summary)]


def _on_authors_tasks(summary: Summary) -> Iterator[str]:
    if AUTHORS in summary.tags:
        yield "A goal is what the authors' task changes, apart from the agent's place."
    if NO_BASE in summary.tags:
        yield (
            "No base graph was given, so the scene is made of every node that the file mentions. "
            "That is not the paper's scene: give --base FILE to use it."
        )
    if NO_CHANGE in summary.tags:
        yield f"Not scored, as they change nothing: {summary.tags[NO_CHANGE].episodes:,}."


def measures(scores: Scores) -> dict[str, str]:
    """The figures that the table leaves out, each under its title."""
    cached = f" ({scores.cached} cached left out)" if scores.cached else ""
    return {
        "Goal facts met": percent(scores.facts_met),
        "Claimed done falsely": percent(scores.false_done),
        "Plan length over reference": interval(scores.length_ratio),
        "Travel (m)": interval(scores.travel),
        "Looks": interval(scores.looks),
        "Repairs": interval(scores.repairs),
        "Language calls": interval(scores.lm_calls),
        "Vision calls": interval(scores.vlm_calls),
        "Tokens per action": interval(scores.tokens_per_action),
        "Tokens per task": interval(scores.tokens_per_task),
        "Seconds": interval(scores.seconds) + cached,
        "Marks": _counts(scores.marks.items()),
        "Outcomes": _counts(scores.outcomes.items()),
        "Failures": _counts(scores.failures.items()),
    }


def gap_table(comparison: Comparison) -> list[list[str]]:
    """The heading, then each measure of two runs, A and B. Rates differ in percentage points."""
    table = [["measure", "n", "A", "B", "A less B"]]
    for name, gap in {**comparison.verdicts, **comparison.costs}.items():
        scale, unit = (100, "%") if name in comparison.verdicts else (1, "")
        means = (f"{scale * mean:,.1f}{unit}" for mean in (gap.first, gap.second))
        difference = _signed(gap.difference, scale)
        table.append([name.replace("_", " "), str(gap.difference.n), *means, difference])
    return table


def _signed(estimate: Estimate, scale: int) -> str:
    mean = f"{scale * estimate.mean:+,.1f}"
    if estimate.low is None or estimate.high is None:
        return mean
    return f"{mean} [{scale * estimate.low:+,.1f}, {scale * estimate.high:+,.1f}]"


def share(rate: Estimate | float | None, sign: str = "") -> str:
    """Such as `0.62 [0.44, 0.77]`. It has three places where two would round it up to perfect."""
    if rate is None:
        return ""
    mean = rate.mean if isinstance(rate, Estimate) else rate
    text = f"{mean:{sign}.{3 if 0.995 <= mean < 0.9995 else 2}f}"
    if isinstance(rate, Estimate) and rate.low is not None and rate.high is not None:
        return f"{text} [{rate.low:{sign}.2f}, {rate.high:{sign}.2f}]"
    return text


def percent(share: Estimate | None) -> str:
    """Such as `62.0% [44.0, 77.3]`."""
    if share is None:
        return "-"
    if share.low is None or share.high is None:
        return f"{share.mean:.1%}"
    return f"{share.mean:.1%} [{100 * share.low:.1f}, {100 * share.high:.1f}]"


def interval(estimate: Estimate | None) -> str:
    """A quantity with its interval, such as `1,989 [1,700, 2,278]`."""
    if estimate is None:
        return "-"
    form = ",.0f" if estimate.mean >= 100 else ".2f"
    ends = "" if estimate.low is None else f" [{estimate.low:{form}}, {estimate.high:{form}}]"
    return f"{estimate.mean:{form}}{ends}"


def _method(summary: Summary) -> str:
    planner = str(summary.settings.get("planner")).lower()
    return planner if planner in STATIC else "lookplangraph"


def _paper(summary: Summary) -> dict[str, str]:
    """The paper's figures for the suites that were run as it ran them."""
    method = _method(summary)
    rates = {suite: (rate,) for suite, rate in STATIC[method].items()} | DYNAMIC[method]
    suites = () if summary.settings.get("stale") else summary.suites
    return {suite: " / ".join(f"{rate:.0%}" for rate in rates[suite]) for suite in suites}


def _rows(summary: Summary) -> list[tuple[str, Scores, str]]:
    """Each row's name and scores, and the suite whose figure in the paper stands beside it."""
    rows: list[tuple[str, Scores, str]] = []
    for suite, parts in summary.suites.items():
        for part, scores in parts.items():
            rows.append((suite, scores, suite) if part == "all" else (f"  {part}", scores, ""))
    if len(summary.suites) == 1 and rows[0][1].episodes == summary.overall.episodes:
        return rows
    if summary.in_no_suite:
        rows.append(("other tasks", summary.in_no_suite, ""))
    parts_of_all = [(f"  {name}", scores, "") for name, scores in summary.breakdown.items()]
    return [*rows, ("overall", summary.overall, ""), *parts_of_all]


def _counts(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{kind} {n:,}" for kind, n in counts if n) or "none"
