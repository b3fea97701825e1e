"""The paper's tables in Markdown, with our figures beside theirs."""

from collections.abc import Iterable, Iterator, Sequence

from tabulate import tabulate

from lookplangraph.agent import PERFECT
from lookplangraph.bench import published
from lookplangraph.bench.augmentation.suite import score_looks
from lookplangraph.bench.compare.budget import largest_prompt
from lookplangraph.bench.compare.grid import Cell
from lookplangraph.bench.compare.methods import ABLATIONS, OURS
from lookplangraph.bench.compare.standins import STAND_IN
from lookplangraph.bench.compare.standins.tokens import TOKENIZER
from lookplangraph.bench.records import NO_BASE, STALE, Failure, ScoredEpisode
from lookplangraph.bench.scoring.intervals import Estimate, format_share, paired_difference
from lookplangraph.bench.scoring.summary import average_scores
from lookplangraph.planners.base import Outcome

Row = Sequence[str]

_MEASURES = ("Strict success", "Success", "Tasks", f"Strict, less {OURS}", "At limit", "Crashes")
_COSTS = ("Calls a task", "Tokens a call", "Largest prompt", "Tokens an action", "Over context")
_LEGEND = f"""\
Brackets hold 95% intervals. Strict success also needs nothing else moved or left open, and is the
measure to set beside the paper's. Differences are paired by task. Tokens count prompts and replies.
"At limit" counts the episodes that a step limit ended. What was not run is left out.

{published.NOT_THEIR_TASKS}
{published.ROBOTHOW_DIFFERS}"""
_CEILING = f"""\
These are ceilings, not a model's results: a script that knows the goal gave every reply.
Tokens are those of {TOKENIZER}."""


def report(cells: Sequence[Cell]) -> str:
    """All the tables, for each model in turn."""
    parts = [_LEGEND]
    for model in dict.fromkeys(cell.model for cell in cells):
        parts += _Tables([cell for cell in cells if cell.model == model]).sections()
    return "\n\n".join(parts) + "\n"


class _Tables:
    """One model's results."""

    def __init__(self, cells: Sequence[Cell]) -> None:
        self._episodes = {cell.folder: cell.episodes() for cell in cells}
        self._cells = [cell for cell in cells if self._episodes[cell.folder] or cell.looks()]
        self._model, self._settings = cells[0].model, cells[0].settings

    def sections(self) -> Iterator[str]:
        """The headings, notes and tables. A table with no row of ours is left out."""
        settings = self._settings
        if self._model == STAND_IN:
            yield from ("## Ceilings, with a scripted stand-in", _CEILING)
        else:
            yield f"## {self._model}"
        drawn = f"A sample of {settings.sample} tasks a suite" if settings.sample else "All tasks"
        tagged = f" tagged {', '.join(settings.tags)}" if settings.tags else ""
        if settings.excluded_tags:
            tagged += f", less those tagged {', '.join(settings.excluded_tags)}"
        yield f"{drawn}{tagged}, seed {settings.seed}."
        yield from self._notes()
        head = "Suite", "Method"
        yield from _table("Static", (*head, "Paper", *_MEASURES), self._static())
        yield from _table("Stale maps", (*head, *_MEASURES), self._stale())
        theirs = "Paper, Llama 90B", "Paper, GPT-4o"
        heading: Row = (*head, *theirs, *_MEASURES, "Strict, stale half")
        yield from _table("Dynamic", heading, self._dynamic())
        heading = "Vision", "Node F1", "Edge F1", "All right"
        yield from _table("Graph augmentation", heading, self._augmentation())
        tokens = "Paper, tokens an action", "Tokens an action"
        yield from _table("Ablations", (*head, "Paper", *_MEASURES, *tokens), self._ablations())
        yield from _table("Cost", (*head, *_COSTS, "Crashes"), self._costs())
        heading = *head, "Most robot actions", "Model", "Vision", "Options"
        yield from _table("Settings", heading, self._each_setting())

    def _notes(self) -> Iterator[str]:
        if self._settings.gold_goals:
            yield "Gold goals were given, so understanding was not tested. The paper gives none."
        played = self._played()
        unaided = dict.fromkeys(cell.method.name for cell in played if cell.settings.model is None)
        if unaided:
            yield f"Run with no language model or stand-in: {', '.join(unaided)}."
        if baseless := dict.fromkeys(c.suite for c in played if NO_BASE in c.tasks[0].tags):
            files = ", ".join(baseless)
            yield f"With no base graph, the scene of {files} is every node that the file mentions."

    def _played(self) -> list[Cell]:
        return [cell for cell in self._cells if not cell.pictures]

    def _methods(self, *, stale: bool, dynamic: bool) -> Iterator[Cell]:
        """The cells of one table of success, less the ablations."""
        for cell in self._played():
            is_dynamic = cell.suite in published.DYNAMIC_SUITES
            if (cell.stale, is_dynamic) == (stale, dynamic) and cell.method.name not in ABLATIONS:
                yield cell

    def _static(self) -> Iterator[Row]:
        for cell in self._methods(stale=False, dynamic=False):
            theirs = published.STATIC.get(cell.method.name, {}).get(cell.suite)
            yield cell.suite, cell.method.name, format_share(theirs), *self._measures(cell)

    def _stale(self) -> Iterator[Row]:
        for cell in self._methods(stale=True, dynamic=False):
            yield cell.suite, cell.method.name, *self._measures(cell)

    def _dynamic(self) -> Iterator[Row]:
        for cell in self._methods(stale=False, dynamic=True):
            theirs = published.DYNAMIC.get(cell.method.name, {}).get(cell.suite, (None, None))
            stale = average_scores(
                [e for e in self._episodes[cell.folder] if STALE in e.tags]
            ).strict
            measures = self._measures(cell)
            yield (
                cell.suite,
                cell.method.name,
                *map(format_share, theirs),
                *measures,
                format_share(stale),
            )

    def _augmentation(self) -> Iterator[Row]:
        for cell in self._cells:
            if looks := cell.looks():
                scores = score_looks(looks)
                name = f"Ours: {cell.settings.vision}, {len(looks)} views"
                yield (
                    name,
                    *map(format_share, (scores.f1["node"], scores.f1["edge"], scores.all_right)),
                )
                for name, theirs in published.AUGMENTATION.items():
                    yield f"Paper, on its own pictures: {name}", *map(format_share, theirs)

    def _ablations(self) -> Iterator[Row]:
        ablated = {cell.suite for cell in self._played() if cell.method.name in ABLATIONS}
        for cell in self._played():
            if cell.suite in ablated and not cell.stale and cell.method.name in published.ABLATED:
                success, tokens = published.ABLATED[cell.method.name]
                is_theirs = cell.suite == published.ABLATION_SUITE
                rate, cost = (format_share(success), f"{tokens:,}") if is_theirs else ("", "")
                ours = _whole(average_scores(self._episodes[cell.folder]).tokens_per_action)
                yield cell.suite, cell.method.name, rate, *self._measures(cell), cost, ours

    def _costs(self) -> Iterator[Row]:
        for cell in self._played():
            episodes = self._episodes[cell.folder]
            scores, calls = (
                average_scores(episodes),
                sum(episode.usage.lm_calls for episode in episodes),
            )
            yield (
                cell.suite_label,
                cell.method.name,
                f"{calls / len(episodes):.1f}",
                f"{sum(episode.tokens for episode in episodes) / calls:,.0f}" if calls else "",
                f"{largest_prompt(cell.folder):,}" if calls else "",
                _whole(scores.tokens_per_action),
                str(sum(map(_overflowed, episodes))),
                str(scores.crashes),
            )

    def _each_setting(self) -> Iterator[Row]:
        for cell in self._played():
            settings = cell.settings
            options = " ".join(f"{name}={value}" for name, value in settings.options.items())
            models = settings.model or "none", settings.vision or PERFECT
            yield cell.suite_label, cell.method.name, str(settings.max_steps), *models, options

    def _measures(self, cell: Cell) -> Row:
        episodes = self._episodes[cell.folder]
        scores, planned = average_scores(episodes), len(cell.tasks)
        ours = self._episodes.get(cell.folder.with_name(OURS), [])
        gap = paired_difference(_verdicts(episodes), _verdicts(ours))
        gap = None if cell.method.name == OURS else gap
        paired = "" if gap is None or gap.n == len(episodes) else f", n={gap.n}"
        return (
            format_share(scores.strict),
            format_share(scores.success.mean if scores.success else None),
            f"{len(episodes)} of {planned}" if len(episodes) < planned else str(len(episodes)),
            format_share(gap, "+") + paired,
            str(scores.outcomes[Outcome.STEP_LIMIT]),
            str(scores.crashes),
        )


def _verdicts(episodes: Iterable[ScoredEpisode]) -> dict[str, bool]:
    return {episode.id: bool(episode.strict) for episode in episodes}


def _overflowed(episode: ScoredEpisode) -> bool:
    ended_by_error = episode.outcome is Outcome.ERROR and episode.traceback is None
    return ended_by_error and episode.failure in (Failure.LIMIT, None)


def _whole(estimate: Estimate | None) -> str:
    return f"{estimate.mean:,.0f}" if estimate else ""


def _table(title: str, head: Row, rows: Iterable[Row]) -> Iterator[str]:
    """A table under its title, or nothing if it has no rows."""
    if cells := [[text.replace("|", r"\|") for text in row] for row in rows]:
        yield f"### {title}\n\n{tabulate(cells, head, tablefmt='github', disable_numparse=True)}"
