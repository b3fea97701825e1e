"""What the unplayed part of a comparison is likely to cost."""

from dataclasses import dataclass

from lookplangraph.bench.compare.grid import Cell
from lookplangraph.bench.compare.standins import SPEAKERS, can_read
from lookplangraph.bench.compare.standins.tokens import rough_count
from lookplangraph.bench.records import ScoredEpisode
from lookplangraph.bench.running.player import play
from lookplangraph.bench.suites.selection import sample
from lookplangraph.models import is_served
from lookplangraph.scene.actions import Verb

TRIALS = 3
"""Episodes to scale up: enough for the order of magnitude, and quick with a stand-in."""
LOOK_TOKENS = 1500
"""Assumed for one look through a server: the picture, the prompt and the reply."""


@dataclass(frozen=True)
class Forecast:
    episodes: int
    calls: int
    tokens: int


def forecast(cell: Cell) -> Forecast | None:
    """Scales up a few of the cell's own episodes, or failing those, the stand-in's.

    There is none for a planner that has neither. It calls no model, and its trials have
    perfect vision. A vision model is counted only if it is a server's.
    """
    pays_to_look = is_served(cell.settings.vision)
    if cell.pictures:
        looks = len(cell.pictures) - len(cell.looks()) if pays_to_look else 0
        return Forecast(looks, looks, looks * LOOK_TOKENS)
    trials = cell.episodes()
    ended = {episode.id for episode in trials}
    pending = [task for task in cell.tasks if task.id not in ended]
    if not pending:
        return Forecast(0, 0, 0)
    if cell.settings.model is None and not pays_to_look:
        return Forecast(len(pending), 0, 0)
    can_stand_in = cell.method.planner in SPEAKERS and all(can_read(task.map) for task in pending)
    if len(trials) < TRIALS and can_stand_in:
        trials = [
            play(
                task,
                cell.agent(cell.stand_in(task, rough_count)),
                gold_goals=cell.settings.gold_goals,
            )
            for task in sample(pending, TRIALS, cell.settings.seed)
        ]
    if not trials:
        return None
    costs = [(episode.usage.lm_calls, episode.tokens) for episode in trials]
    costs += map(_looking, trials if pays_to_look else ())
    calls, tokens = (round(sum(c) * len(pending) / len(trials)) for c in zip(*costs, strict=True))
    return Forecast(len(pending), calls, tokens)


def _looking(episode: ScoredEpisode) -> tuple[int, int]:
    """The vision calls and tokens of an episode; with perfect vision, those that it was spared."""
    if episode.usage.vlm_calls:
        return episode.usage.vlm_calls, episode.usage.vlm_tokens
    looks = sum(action.do == Verb.DISCOVER and action.ok for action in episode.actions)
    return looks, looks * LOOK_TOKENS
