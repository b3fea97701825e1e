"""Writes the paper's tables in Markdown, with our figures beside theirs."""

from collections.abc import Iterable, Iterator, Sequence

from tabulate import tabulate

from lookplangraph.agent import PERFECT
from lookplangraph.bench import published
from lookplangraph.bench.augmentation.suite import score_looks
from lookplangraph.bench.compare.budget import largest_prompt
from lookplangraph.bench.compare.grid import ABLATIONS, OURS, GridCell
from lookplangraph.bench.compare.standins import STAND_IN, TOKENIZER
from lookplangraph.bench.records import NO_BASE, STALE, Failure, ScoredEpisode
from lookplangraph.bench.scoring.intervals import Estimate, format_share, paired_difference
from lookplangraph.bench.scoring.summary import average_scores
from lookplangraph.planners.base import Outcome

Row = Sequence[str]

_NAMES = ("Suite", "Method")
_MEASURES = ("Strict success", "Success", "Tasks", f"Strict, less {OURS}", "At limit", "Crashes")
_COSTS = ("Calls a task", "Tokens a call", "Largest prompt", "Tokens an action", "Over context")
_DYNAMIC_COLUMNS = (*_NAMES, "Paper, Llama 90B", "Paper, GPT-4o", *_MEASURES, "Strict, stale half")
_AUGMENTATION_COLUMNS = ("Vision", "Node F1", "Edge F1", "All right")
_ABLATION_COLUMNS = (*_NAMES, "Paper", *_MEASURES, "Paper, tokens an action", "Tokens an action")
_SETTINGS_COLUMNS = (*_NAMES, "Most robot actions", "Model", "Vision", "Options")
_LEGEND = f"""\
Brackets hold 95% intervals. Strict success also needs nothing else moved or left open, and is the
measure to set beside the paper's. Differences are paired by task. Tokens count prompts and replies.
"At limit" counts the episodes that a step limit ended. What was not run is left out.

{published.NOT_THEIR_TASKS}
{published.ROBOTHOW_DIFFERS}"""
_CEILING = f"""\
These are ceilings, not a model's results: a script that knows the goal gave every reply.
Tokens are those of {TOKENIZER}."""


def comparison_tables(cells: Sequence[GridCell]) -> str:
    """Write all the tables of a comparison, for each model in turn."""
    parts = [_LEGEND]
    for model in dict.fromkeys(cell.model for cell in cells):
        parts += _ModelTables([cell for cell in cells if cell.model == model]).sections()
    return "\n\n".join(parts) + "\n"


class _ModelTables:
    """Writes the tables of the cells that belong to one model."""

    def __init__(self, cells: Sequence[GridCell]) -> None:
        self._episodes = {cell.folder: cell.episodes() for cell in cells}
        self._played = [cell for cell in cells if self._episodes[cell.folder]]
        self._pictured = [cell for cell in cells if cell.pictures]
        self._model, self._settings = cells[0].model, cells[0].settings

    def sections(self) -> Iterator[str]:
        """Yield the heading, the notes and the tables. A table with no row of ours is left out."""
        if self._model == STAND_IN:
            yield from ("## Ceilings, with a scripted stand-in", _CEILING)
        else:
            yield f"## {self._model}"
        yield self._which_tasks()
        yield from self._notes()
        yield from _table("Static", (*_NAMES, "Paper", *_MEASURES), self._static())
        yield from _table("Stale maps", (*_NAMES, *_MEASURES), self._stale())
        yield from _table("Dynamic", _DYNAMIC_COLUMNS, self._dynamic())
        yield from _table("Graph augmentation", _AUGMENTATION_COLUMNS, self._augmentation())
        yield from _table("Ablations", _ABLATION_COLUMNS, self._ablations())
        yield from _table("Cost", (*_NAMES, *_COSTS, "Crashes"), self._costs())
        yield from _table("Settings", _SETTINGS_COLUMNS, self._each_setting())

    def _which_tasks(self) -> str:
        settings = self._settings
        text = f"A sample of {settings.sample} tasks a suite" if settings.sample else "All tasks"
        if settings.tags:
            text += f" tagged {', '.join(settings.tags)}"
        if settings.excluded_tags:
            text += f", less those tagged {', '.join(settings.excluded_tags)}"
        return f"{text}, seed {settings.seed}."

    def _notes(self) -> Iterator[str]:
        if self._settings.gold_goals:
            yield "Gold goals were given, so understanding was not tested. The paper gives none."
        unaided = [cell.method.name for cell in self._played if cell.settings.model is None]
        if unaided:
            yield f"Run with no language model or stand-in: {', '.join(dict.fromkeys(unaided))}."
        without_base = [cell.suite for cell in self._played if NO_BASE in cell.tasks[0].tags]
        if without_base:
            files = ", ".join(dict.fromkeys(without_base))
            yield f"With no base graph, the scene of {files} is every node that the file mentions."

    def _methods(self, *, stale: bool, dynamic: bool) -> Iterator[GridCell]:
        """Yield the cells for one table of success rates. The ablations have their own."""
        for cell in self._played:
            is_dynamic = cell.suite in published.DYNAMIC_SUITES
            if (cell.settings.stale, is_dynamic) == (
                stale,
                dynamic,
            ) and cell.method.name not in ABLATIONS:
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
            stale = [episode for episode in self._episodes[cell.folder] if STALE in episode.tags]
            row = cell.suite, cell.method.name, *map(format_share, theirs), *self._measures(cell)
            yield *row, format_share(average_scores(stale).strict)

    def _augmentation(self) -> Iterator[Row]:
        for cell in self._pictured:
            if looks := cell.looks():
                scores = score_looks(looks)
                ours = scores.f1["node"], scores.f1["edge"], scores.all_right
                yield f"Ours: {cell.settings.vision}, {len(looks)} views", *map(format_share, ours)
                for name, theirs in published.AUGMENTATION.items():
                    yield f"Paper, on its own pictures: {name}", *map(format_share, theirs)

    def _ablations(self) -> Iterator[Row]:
        ablated = {cell.suite for cell in self._played if cell.method.name in ABLATIONS}
        for cell in self._played:
            if (
                cell.suite in ablated
                and not cell.settings.stale
                and cell.method.name in published.ABLATED
            ):
                success, tokens = published.ABLATED[cell.method.name]
                is_theirs = cell.suite == published.ABLATION_SUITE
                rate, cost = (format_share(success), f"{tokens:,}") if is_theirs else ("", "")
                ours = _rounded_mean(average_scores(self._episodes[cell.folder]).tokens_per_action)
                yield cell.suite, cell.method.name, rate, *self._measures(cell), cost, ours

    def _costs(self) -> Iterator[Row]:
        for cell in self._played:
            episodes = self._episodes[cell.folder]
            scores = average_scores(episodes)
            calls = sum(episode.usage.lm_calls for episode in episodes)
            tokens = sum(episode.tokens for episode in episodes)
            yield (
                cell.suite_label,
                cell.method.name,
                f"{calls / len(episodes):.1f}",
                f"{tokens / calls:,.0f}" if calls else "",
                f"{largest_prompt(cell.folder):,}" if calls else "",
                _rounded_mean(scores.tokens_per_action),
                str(sum(map(_overflowed, episodes))),
                str(scores.crashes),
            )

    def _each_setting(self) -> Iterator[Row]:
        for cell in self._played:
            settings = cell.settings
            options = " ".join(f"{name}={value}" for name, value in settings.options.items())
            models = settings.model or "none", settings.vision or PERFECT
            yield cell.suite_label, cell.method.name, str(settings.max_steps), *models, options

    def _measures(self, cell: GridCell) -> Row:
        """Fill the columns that every table of success rates has."""
        episodes = self._episodes[cell.folder]
        scores, planned = average_scores(episodes), len(cell.tasks)
        return (
            format_share(scores.strict),
            format_share(scores.success.mean if scores.success else None),
            f"{len(episodes)} of {planned}" if len(episodes) < planned else str(len(episodes)),
            self._gap_to_ours(cell),
            str(scores.outcomes[Outcome.STEP_LIMIT]),
            str(scores.crashes),
        )

    def _gap_to_ours(self, cell: GridCell) -> str:
        """Write a cell's strict success less that of the paper's method, on the same tasks."""
        episodes = self._episodes[cell.folder]
        ours = self._episodes.get(cell.folder.with_name(OURS), [])
        gap = paired_difference(_strict_by_task(episodes), _strict_by_task(ours))
        if gap is None or cell.method.name == OURS:
            return ""
        text = format_share(gap, "+")
        return text if gap.n == len(episodes) else f"{text}, n={gap.n}"


def _strict_by_task(episodes: Iterable[ScoredEpisode]) -> dict[str, bool]:
    return {episode.id: bool(episode.strict) for episode in episodes}


def _overflowed(episode: ScoredEpisode) -> bool:
    """Whether an episode ended because a prompt was too long for the model's context."""
    ended_by_error = episode.outcome is Outcome.ERROR and episode.traceback is None
    return ended_by_error and episode.failure in (Failure.LIMIT, None)


def _rounded_mean(estimate: Estimate | None) -> str:
    return f"{estimate.mean:,.0f}" if estimate else ""


def _table(title: str, heading: Row, rows: Iterable[Row]) -> Iterator[str]:
    """Yield a table under its title, or nothing if it has no rows."""
    escaped = [[text.replace("|", r"\|") for text in row] for row in rows]
    if escaped:
        table = tabulate(escaped, heading, tablefmt="github", disable_numparse=True)
        yield f"### {title}\n\n{table}"
