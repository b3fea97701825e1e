"""Shows a benchmark's summary in the terminal."""

from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from lookplangraph.bench.intervals import Estimate
from lookplangraph.bench.paper import STATIC
from lookplangraph.bench.summary import SPLITS, Scores, Summary
from lookplangraph.cli.terminal import plain

MAX_TAG_ROWS = 12


def show_summary(summary: Summary) -> None:
    console = Console(markup=False, highlight=False)
    method = str(summary.settings["planner"]).lower()
    method = method if method in STATIC else "lookplangraph"
    paper = {} if summary.settings["stale"] else STATIC[method]
    compared = any(suite in paper for suite in summary.suites)
    table = Table("tasks", "n", "success", "strict", box=box.SIMPLE_HEAD, show_edge=False)
    if compared:
        table.add_column("paper")
    for name, scores, suite in _rows(summary):
        cells = [str(scores.episodes), _percent(scores.success), _percent(scores.strict)]
        figure = [f"{paper[suite]:.0%}"] if suite in paper else []
        table.add_row(Text(plain(name)), *cells, *figure)
    console.print(table)
    notes = ["Brackets are 95% intervals. Strict: nothing else was moved or left changed."]
    if compared:
        notes.append(
            f"Paper: the authors' {method} with Llama 3.3, on their tasks; ours are rebuilt."
        )
    if summary.settings["gold_goals"]:
        notes.append("Gold goals were given, so understanding was not tested.")
    for line in (*notes, "", *_details(summary.overall)):
        console.print(line, soft_wrap=True)


def _rows(summary: Summary) -> list[tuple[str, Scores, str | None]]:
    """Each row's name and scores, and the suite whose figure in the paper stands beside it."""
    rows: list[tuple[str, Scores, str | None]] = []
    for suite, parts in summary.suites.items():
        for part, scores in parts.items():
            whole = part == "all"
            rows.append((suite if whole else f"  {part}", scores, suite if whole else None))
    if len(summary.suites) == 1 and rows[0][1].episodes == summary.overall.episodes:
        return rows
    tags = [
        (f"  {tag}", scores, None)
        for tag, scores in summary.tags.items()
        if (tag in SPLITS or not summary.suites) and scores.episodes < summary.overall.episodes
    ]
    return [*rows, ("overall", summary.overall, None), *tags[:MAX_TAG_ROWS]]


def _details(scores: Scores) -> list[str]:
    cached = f" ({scores.cached} cached left out)" if scores.cached else ""
    lines = {
        "Goal facts met": _percent(scores.facts_met),
        "Claimed done falsely": _percent(scores.false_done),
        "Plan length over reference": _interval(scores.length_ratio),
        "Travel (m)": _interval(scores.travel),
        "Looks": _interval(scores.looks),
        "Repairs": _interval(scores.repairs),
        "Language calls": _interval(scores.lm_calls),
        "Vision calls": _interval(scores.vlm_calls),
        "Tokens per action": _interval(scores.tokens_per_action),
        "Tokens per task": _interval(scores.tokens_per_task),
        "Seconds": _interval(scores.seconds) + cached,
        "Outcomes": _counts(scores.outcomes.items()),
        "Failures": _counts(scores.failures.items()),
    }
    return [f"{name:<28}{value}" for name, value in lines.items()]


def _counts(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{kind} {n:,}" for kind, n in counts if n) or "none"


def _percent(share: Estimate | None) -> str:
    if share is None:
        return "-"
    if share.low is None or share.high is None:
        return f"{share.mean:.1%}"
    return f"{share.mean:.1%} [{100 * share.low:.1f}, {100 * share.high:.1f}]"


def _interval(estimate: Estimate | None) -> str:
    if estimate is None:
        return "-"
    form = ",.0f" if estimate.mean >= 100 else ".2f"
    ends = "" if estimate.low is None else f" [{estimate.low:{form}}, {estimate.high:{form}}]"
    return f"{estimate.mean:{form}}{ends}"
