"""Shows a benchmark's summary in the terminal."""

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
    table = Table("tasks", "n", "success", "strict", box=box.SIMPLE_HEAD)
    if compared:
        table.add_column("paper")
    for name, scores, suite in _rows(summary):
        cells = [str(scores.episodes), _interval(scores.success), _interval(scores.strict)]
        figure = [f"{paper[suite]:.2f}"] if suite in paper else []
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
        shown = {*summary.suites, *SPLITS}
    else:
        shown = set(summary.suites)
        rows.append(("all", summary.overall, None))
    tags = [
        (f"tag {tag}", scores, None)
        for tag, scores in summary.tags.items()
        if tag not in shown and scores.episodes < summary.overall.episodes
    ]
    return rows + tags[:MAX_TAG_ROWS]


def _details(scores: Scores) -> list[str]:
    means = {
        "Goal facts met": scores.facts_met,
        "Claimed done falsely": scores.false_done,
        "Plan length over reference": scores.length_ratio,
        "Travel (m)": scores.travel,
        "Looks": scores.looks,
        "Repairs": scores.repairs,
        "Language calls": scores.lm_calls,
        "Vision calls": scores.vlm_calls,
        "Tokens per action": scores.tokens_per_action,
        "Tokens per task": scores.tokens_per_task,
        f"Seconds ({scores.cached} cached left out)"
        if scores.cached
        else "Seconds": scores.seconds,
    }
    counts = {"Outcomes": scores.outcomes.items(), "Failures": scores.failures.items()}
    lines = {name: _interval(mean) for name, mean in means.items()} | {
        name: ", ".join(f"{kind} {n}" for kind, n in items if n) or "none"
        for name, items in counts.items()
    }
    return [f"{name:<30} {value}" for name, value in lines.items()]


def _interval(estimate: Estimate | None) -> str:
    if estimate is None:
        return "-"
    form = ",.0f" if estimate.mean >= 100 else ".2f"
    ends = "" if estimate.low is None else f" [{estimate.low:{form}}, {estimate.high:{form}}]"
    return f"{estimate.mean:{form}}{ends}"
