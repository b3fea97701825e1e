"""What the unplayed part of a comparison is likely to cost."""

from dataclasses import dataclass, replace

from lookplangraph.bench.compare.grid import Cell
from lookplangraph.bench.compare.standins import SPEAKERS
from lookplangraph.bench.compare.standins.tokens import rough_count
from lookplangraph.bench.player import play
from lookplangraph.bench.selection import sample

TRIALS = 3


@dataclass(frozen=True)
class Forecast:
    episodes: int
    calls: int
    tokens: int


def forecast(cell: Cell) -> Forecast | None:
    """Scales up a few of the cell's own episodes, or failing those, the stand-in's.

    There is none for a planner that has neither. It calls no model, and its trials have
    perfect vision. Only the language model is counted.
    """
    trials = cell.episodes()
    ended = {episode.id for episode in trials}
    pending = [task for task in cell.tasks if task.id not in ended]
    if not pending:
        return Forecast(0, 0, 0)
    if len(trials) < TRIALS and cell.method.planner in SPEAKERS:
        blind = replace(cell, settings=cell.settings.model_copy(update={"vision": None}))
        trials = [
            play(task, blind.agent(cell.stand_in(task, rough_count)), gold_goals=False)
            for task in sample(pending, TRIALS, cell.settings.seed)
        ]
    if not trials:
        return None
    scale = len(pending) / len(trials)
    calls = sum(episode.usage.lm_calls for episode in trials)
    tokens = sum(episode.tokens for episode in trials)
    return Forecast(len(pending), round(scale * calls), round(scale * tokens))
