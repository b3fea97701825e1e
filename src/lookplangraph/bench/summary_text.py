"""A summary's figures as text, for the terminal and for reports."""

from collections.abc import Iterable, Iterator

from lookplangraph.bench.intervals import Estimate
from lookplangraph.bench.paired import Comparison
from lookplangraph.bench.published import (
    DYNAMIC,
    DYNAMIC_SUITES,
    NOT_THEIR_TASKS,
    ROBOTHOW_DIFFERS,
    STATIC,
    STATIC_SUITES,
)
from lookplangraph.bench.summary import Scores, Summary
from lookplangraph.bench.tags import AUTHORS, NO_BASE, NO_CHANGE
from lookplangraph.planners.base import Outcome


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
