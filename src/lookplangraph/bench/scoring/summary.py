"""Sums a run up: the figures that `summary.json` stores, and the table that shows them."""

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
    SPLITS,
    STALE,
    UNIMPLIED,
    Failure,
    Mark,
    ScoredEpisode,
)
from lookplangraph.bench.scoring.intervals import (
    Estimate,
    average,
    format_percent,
    format_quantity,
    rate,
)
from lookplangraph.planners.base import Outcome
from lookplangraph.scene.names import slug

MAX_TAG_ROWS = 24
"""The most tags that get a row in the table of a user's own tasks."""
REST = "(the rest)"
"""The name of the row for the episodes that no other row counts."""


class Scores(BaseModel):
    """The scores of a group of episodes. Each is a mean over the episodes that it applies to."""

    episodes: int
    instructions: int | None = None
    """How many different instructions they have, case and punctuation aside."""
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
    """How many tasks the run was given."""
    complete: bool
    """Whether every task has its episode."""
    overall: Scores
    """The scores of all the episodes."""
    suites: dict[str, dict[str, Scores]]
    """The scores of each suite's parts, such as `all`, `dev`, `test` and `stale`."""
    tags: dict[str, Scores]
    """The scores of the episodes with each tag."""
    in_no_suite: Scores | None = None
    """The scores of the tasks that belong to no suite, if others do."""
    breakdown: dict[str, Scores] = {}
    """The overall scores divided by split, or else by the commonest tags."""
    settings: dict[str, Any]
    """The settings that the run was made with."""
    versions: dict[str, str]
    """The versions of Python and of the packages that bear on the results."""


def summarise(
    episodes: Sequence[ScoredEpisode],
    tasks: int,
    settings: Mapping[str, Any],
    versions: Mapping[str, str],
) -> Summary:
    """Score a run's episodes overall, by suite and by tag. `tasks` is the size of the whole run."""
    tags = sorted(_count_tags(episodes))
    suites = [name for name in (*STATIC_SUITES, *DYNAMIC_SUITES) if name in tags]
    outside = _untagged(episodes, suites) if suites else []
    breakdown = _grouped_by_tag(episodes, SPLITS if suites else _distinguishing_tags(episodes))
    by_suite = {name: _suite_parts(_tagged(episodes, name)) for name in suites}
    by_tag = {tag: average_scores(_tagged(episodes, tag)) for tag in tags}
    return Summary(
        tasks=tasks,
        complete=len(episodes) == tasks,
        overall=average_scores(episodes),
        suites=by_suite,
        tags=by_tag,
        in_no_suite=average_scores(outside) if outside else None,
        breakdown={name: average_scores(part) for name, part in breakdown.items()},
        settings=dict(settings),
        versions=dict(versions),
    )


def average_scores(episodes: Sequence[ScoredEpisode]) -> Scores:
    """Average the scores of some episodes."""
    outcomes = Counter(episode.outcome for episode in episodes)
    failures = Counter(episode.failure for episode in episodes)
    marks = Counter(episode.mark for episode in episodes)
    return Scores(
        episodes=len(episodes),
        instructions=len({slug(episode.instruction) for episode in episodes}),
        success=rate(episode.success for episode in episodes),
        strict=rate(episode.strict for episode in episodes),
        facts_met=average((episode.facts_met for episode in episodes), ceiling=1.0),
        false_done=rate(episode.false_done for episode in episodes),
        length_ratio=average(episode.length_ratio for episode in episodes),
        travel=average(episode.travel for episode in episodes),
        looks=average(episode.looks for episode in episodes),
        repairs=average(episode.repairs for episode in episodes),
        lm_calls=average(episode.usage.lm_calls for episode in episodes),
        vlm_calls=average(episode.usage.vlm_calls for episode in episodes),
        tokens_per_action=average(episode.tokens_per_action for episode in episodes),
        tokens_per_task=average(episode.tokens for episode in episodes),
        seconds=average(episode.seconds for episode in episodes if not episode.cached),
        cached=sum(episode.cached for episode in episodes),
        outcomes={outcome: outcomes[outcome] for outcome in Outcome},
        failures={failure: failures[failure] for failure in Failure},
        marks={mark: marks[mark] for mark in Mark},
        crashes=sum(episode.traceback is not None for episode in episodes),
    )


def _tagged(episodes: Sequence[ScoredEpisode], tag: str) -> list[ScoredEpisode]:
    return [episode for episode in episodes if tag in episode.tags]


def _untagged(episodes: Sequence[ScoredEpisode], tags: Sequence[str]) -> list[ScoredEpisode]:
    return [episode for episode in episodes if set(tags).isdisjoint(episode.tags)]


def _count_tags(episodes: Sequence[ScoredEpisode]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for episode in episodes:
        counts.update(sorted(set(episode.tags)))
    return counts


def _distinguishing_tags(episodes: Sequence[ScoredEpisode]) -> list[str]:
    """The commonest tags that tell episodes apart, because not all of them have the tag."""
    counts = _count_tags(episodes)
    telling = [tag for tag, count in counts.most_common() if count < len(episodes)]
    return sorted(telling[:MAX_TAG_ROWS])


def _grouped_by_tag(
    episodes: Sequence[ScoredEpisode], tags: Sequence[str]
) -> dict[str, Sequence[ScoredEpisode]]:
    """Group episodes by tag. If only some have none of the tags, those form a last group."""
    parts: dict[str, Sequence[ScoredEpisode]] = {tag: _tagged(episodes, tag) for tag in tags}
    rest = _untagged(episodes, tags)
    if len(rest) < len(episodes):
        parts[REST] = rest
    return {name: part for name, part in parts.items() if part}


def _suite_parts(suite: Sequence[ScoredEpisode]) -> dict[str, Scores]:
    """Score one suite's episodes as a whole, by split, and by what else divides them."""
    parts = {"all": suite} | _grouped_by_tag(suite, SPLITS)
    if _tagged(suite, UNIMPLIED):
        for name, part in list(parts.items()):
            parts[f"{name} implied"] = _untagged(part, [UNIMPLIED])
    stale, fresh = _tagged(suite, STALE), _untagged(suite, [STALE])
    if stale and fresh:
        parts |= {"stale": stale, "fresh": fresh}
    return {name: average_scores(part) for name, part in parts.items() if part}


# The summary as text, for the terminal and the HTML report


def score_table(summary: Summary) -> list[list[str]]:
    """Lay the scores out as a heading, a row for each suite, and an indented row for each part."""
    paper = _paper_figures(summary)
    table = [["tasks", "n", "success", "strict", "crashes", "paper"]]

    def add_row(name: str, scores: Scores, paper_figure: str = "") -> None:
        rates = format_percent(scores.success), format_percent(scores.strict)
        table.append([name, str(scores.episodes), *rates, str(scores.crashes), paper_figure])

    for suite, parts in summary.suites.items():
        for part, scores in parts.items():
            if part == "all":
                add_row(suite, scores, paper.get(suite, ""))
            else:
                add_row(f"  {part}", scores)
    suite_sizes = [parts["all"].episodes for parts in summary.suites.values()]
    is_one_whole_suite = suite_sizes == [summary.overall.episodes]
    if not is_one_whole_suite:
        if summary.in_no_suite:
            add_row("other tasks", summary.in_no_suite)
        add_row("overall", summary.overall)
        for part, scores in summary.breakdown.items():
            add_row(f"  {part}", scores)
    if not paper:
        return [row[:-1] for row in table]
    return table


def table_notes(summary: Summary) -> list[str]:
    """List the notes that must be shown under `score_table`, so that it is not misread."""
    notes = ["Brackets are 95% intervals. Strict: nothing else was moved or left changed."]
    success, strict = summary.overall.success, summary.overall.strict
    if success and strict and strict.mean < success.mean:
        notes.append(
            "An episode that met its goal but not strictly is marked wrong, though it is no "
            "failure. Its `stray` in episodes.jsonl lists what else it changed."
        )
    if summary.overall.instructions is not None:
        suites = {name: parts["all"] for name, parts in summary.suites.items()}
        counts = []
        for name, scores in (suites or {"scored": summary.overall}).items():
            counts.append(f"{scores.instructions:,} in {scores.episodes:,} {name} tasks")
        notes.append(f"Distinct instructions: {'; '.join(counts)}.")
    if sum(part.episodes for part in summary.breakdown.values()) > summary.overall.episodes:
        notes.append("A task with several tags is counted in the row of each.")
    notes += _notes_on_paper(summary)
    if summary.settings.get("gold_goals"):
        notes.append("Gold goals were given, so understanding was not tested.")
    if stopped := summary.overall.outcomes.get(Outcome.STEP_LIMIT):
        limit = summary.settings.get("max_steps")
        notes.append(f"Episodes that a step limit ended: {stopped:,}. The run's limit was {limit}.")
    notes += _notes_on_authors_tasks(summary)
    return notes


def _notes_on_paper(summary: Summary) -> Iterator[str]:
    method, compared = _paper_method(summary), set(_paper_figures(summary))
    if compared.intersection(DYNAMIC_SUITES):
        yield (
            f"Paper: the authors' {method} with Llama 3.2 90B Vision / with GPT-4o, on their "
            f"tasks and pictures. Vision here: {summary.settings.get('vision')}."
        )
    if compared.intersection(STATIC_SUITES):
        yield f"Paper: the authors' {method} with Llama 3.3."
    if compared:
        yield NOT_THEIR_TASKS
    if "robothow" in compared:
        yield ROBOTHOW_DIFFERS


def _notes_on_authors_tasks(summary: Summary) -> Iterator[str]:
    if AUTHORS in summary.tags:
        yield "A goal is what the authors' task changes, apart from the agent's place."
    if NO_BASE in summary.tags:
        yield (
            "No base graph was given, so the scene is made of every node that the file mentions. "
            "That is not the paper's scene: give --base FILE to use it."
        )
    if NO_CHANGE in summary.tags:
        yield f"Not scored, as they change nothing: {summary.tags[NO_CHANGE].episodes:,}."


def other_measures(scores: Scores) -> dict[str, str]:
    """Write out the figures that `score_table` leaves out, each under its title."""
    cached = f" ({scores.cached} cached left out)" if scores.cached else ""
    return {
        "Goal facts met": format_percent(scores.facts_met),
        "Claimed done falsely": format_percent(scores.false_done),
        "Plan length over reference": format_quantity(scores.length_ratio),
        "Travel (m)": format_quantity(scores.travel),
        "Looks": format_quantity(scores.looks),
        "Repairs": format_quantity(scores.repairs),
        "Language calls": format_quantity(scores.lm_calls),
        "Vision calls": format_quantity(scores.vlm_calls),
        "Tokens per action": format_quantity(scores.tokens_per_action),
        "Tokens per task": format_quantity(scores.tokens_per_task),
        "Seconds": format_quantity(scores.seconds) + cached,
        "Marks": _counts(scores.marks.items()),
        "Outcomes": _counts(scores.outcomes.items()),
        "Failures": _counts(scores.failures.items()),
    }


def _paper_method(summary: Summary) -> str:
    """The paper's method to set beside this run: the same one if it has it, or else its own."""
    planner = str(summary.settings.get("planner")).lower()
    return planner if planner in STATIC else "lookplangraph"


def _paper_figures(summary: Summary) -> dict[str, str]:
    """The paper's success rates for this run's suites. It has none for maps made stale."""
    if summary.settings.get("stale"):
        return {}
    method = _paper_method(summary)
    figures = {}
    for suite in summary.suites:
        if suite in STATIC_SUITES:
            figures[suite] = f"{STATIC[method][suite]:.0%}"
        else:
            with_llama, with_gpt = DYNAMIC[method][suite]
            figures[suite] = f"{with_llama:.0%} / {with_gpt:.0%}"
    return figures


def _counts(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{kind} {n:,}" for kind, n in counts if n) or "none"
