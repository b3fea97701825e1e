"""Forecasts what a comparison will cost in tokens, and plays its cells within a budget."""

import functools
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from lookplangraph.agent import PERFECT, Agent
from lookplangraph.bench.augmentation.suite import run_augmentation
from lookplangraph.bench.compare.grid import GridCell
from lookplangraph.bench.compare.standins import (
    STAND_IN,
    STAND_INS,
    can_read,
    exact_counter,
    rough_count,
)
from lookplangraph.bench.records import ScoredEpisode, ScoredLook, Settings
from lookplangraph.bench.running.folder import read_file
from lookplangraph.bench.running.player import play
from lookplangraph.bench.running.runner import run_benchmark
from lookplangraph.bench.suites.selection import sample
from lookplangraph.errors import SetupError
from lookplangraph.formats import Task
from lookplangraph.formats.documents import write_text
from lookplangraph.models import is_served, load_model
from lookplangraph.models.base import Model, Reply, Request
from lookplangraph.perception import ModelVision, Vision, load_vision
from lookplangraph.scene.actions import Verb

PROMPTS = "prompts.json"
"""The file in a cell's folder that records its largest prompt."""
TRIALS = 3
"""How many episodes a forecast is scaled up from, which is enough for the order of magnitude."""
LOOK_TOKENS = 1500
"""The assumed cost of one look through a server: the picture, the prompt and the reply."""


class BudgetSpentError(SetupError):
    """Stops a run whose tokens are spent. The episode that raised it is played on resuming."""


class _Prompts(BaseModel):
    """The contents of `prompts.json`."""

    format: Literal[1] = 1
    largest: int = 0


def largest_prompt(folder: Path) -> int:
    """Read the length in tokens of the longest prompt that a cell's model has answered, or 0."""
    return (read_file(folder / PROMPTS, _Prompts) or _Prompts()).largest


class TokenBudget:
    """Counts the tokens that a whole comparison spends, on any number of threads."""

    def __init__(self, limit: int | None) -> None:
        self._limit = limit
        self._spent = 0
        self._largest_prompts: dict[Path, int] = {}
        self._lock = threading.Lock()

    def check(self) -> None:
        """Raise `BudgetSpentError` if no further call may be made."""
        if self._limit is not None and self._spent >= self._limit:
            message = f"{self._spent:,} tokens are spent; the budget is {self._limit:,}."
            raise BudgetSpentError(message)

    def charge(self, reply: Reply, folder: Path | None) -> None:
        """Count a reply, unless it came from the cache, and note its prompt in a cell's folder."""
        with self._lock:
            if not reply.cached:
                self._spent += reply.prompt_tokens + reply.completion_tokens
            if folder is None:
                return
            if folder not in self._largest_prompts:
                self._largest_prompts[folder] = largest_prompt(folder)
            if reply.prompt_tokens > self._largest_prompts[folder]:
                self._largest_prompts[folder] = reply.prompt_tokens
                stored = _Prompts(largest=reply.prompt_tokens)
                write_text(folder / PROMPTS, stored.model_dump_json())


@dataclass
class BudgetedModel:
    """Wraps a model so that its calls are charged to a budget, and refused once that is spent."""

    model: Model
    budget: TokenBudget
    folder: Path | None = None
    """The cell's folder, in which the largest prompt is noted."""

    @property
    def name(self) -> str:
        """The wrapped model's name."""
        return self.model.name

    def complete(self, request: Request) -> Reply:
        """Pass a request on to the model, if the budget allows."""
        self.budget.check()
        reply = self.model.complete(request)
        self.budget.charge(reply, self.folder)
        return reply


def run_cell(
    cell: GridCell,
    budget: TokenBudget,
    *,
    workers: int,
    cache: bool,
    on_progress: Callable[[Sequence[ScoredEpisode | ScoredLook]], None],
) -> None:
    """Play what a cell's folder lacks. After `BudgetSpentError`, the cell can be resumed."""
    vision = _vision(cell.settings, budget, cache)
    if not cell.served:
        workers = 1  # A local model answers one prompt at a time.
    if cell.pictures:
        run_augmentation(
            cell.pictures,
            cell.folder,
            cell.settings,
            workers=workers,
            vision=vision,
            on_progress=on_progress,
        )
        return
    spec = cell.settings.model
    real_model = None if spec in (None, STAND_IN) else _model(spec, cell.settings.base_url, cache)
    count_tokens = exact_counter() if spec == STAND_IN else None

    def agent_for(task: Task) -> Agent:
        model = cell.stand_in(task, count_tokens) if count_tokens else real_model
        return cell.agent(model and BudgetedModel(model, budget, cell.folder), vision)

    run_benchmark(
        cell.tasks,
        cell.folder,
        cell.settings,
        workers=workers,
        cache=cache,
        agent_for=agent_for,
        notes={"steps": "the robot's actions, repairs included"},
        on_progress=on_progress,
    )


def _vision(settings: Settings, budget: TokenBudget, cache: bool) -> Vision | None:
    """Load the vision for all of a cell's episodes. A server's tokens are charged to the budget."""
    if settings.vision is None or settings.vision == PERFECT:
        return None
    vision = load_vision(settings.vision, base_url=settings.base_url, cache=cache)
    if is_served(settings.vision) and isinstance(vision, ModelVision):
        return vision.through(lambda model: BudgetedModel(model, budget))
    return vision


@functools.cache
def _model(spec: str, base_url: str | None, cache: bool) -> Model:
    """Load each language model once, however many cells use it."""
    return load_model(spec, base_url=base_url, cache=cache)


@dataclass(frozen=True)
class CostForecast:
    """What the rest of a cell is likely to take, in episodes, model calls and tokens."""

    episodes: int
    calls: int
    tokens: int


def forecast(cell: GridCell) -> CostForecast | None:
    """Estimate the cost of a cell's unplayed tasks, without calling any model.

    It scales up the cell's own episodes or, if there are too few, some that the stand-in plays with
    perfect vision. It returns `None` for a planner that has neither. A vision model is counted only
    if it is a server's.
    """
    pays_to_look = is_served(cell.settings.vision)
    if cell.pictures:
        looks = len(cell.pictures) - len(cell.looks()) if pays_to_look else 0
        return CostForecast(looks, looks, looks * LOOK_TOKENS)
    trials = cell.episodes()
    ended = {episode.id for episode in trials}
    pending = [task for task in cell.tasks if task.id not in ended]
    if not pending or (cell.settings.model is None and not pays_to_look):
        return CostForecast(len(pending), 0, 0)
    has_stand_in = cell.method.planner in STAND_INS and all(can_read(task.map) for task in pending)
    if len(trials) < TRIALS and has_stand_in:
        trials = []
        for task in sample(pending, TRIALS, cell.settings.seed):
            agent = cell.agent(cell.stand_in(task, rough_count))
            trials.append(play(task, agent, gold_goals=cell.settings.gold_goals))
    if not trials:
        return None
    calls = sum(episode.usage.lm_calls for episode in trials)
    tokens = sum(episode.tokens for episode in trials)
    if pays_to_look:
        for look_calls, look_tokens in map(_cost_of_looks, trials):
            calls += look_calls
            tokens += look_tokens
    scale = len(pending) / len(trials)
    return CostForecast(len(pending), round(calls * scale), round(tokens * scale))


def _cost_of_looks(episode: ScoredEpisode) -> tuple[int, int]:
    """An episode's vision calls and tokens or, with perfect vision, what they would have been."""
    if episode.usage.vlm_calls:
        return episode.usage.vlm_calls, episode.usage.vlm_tokens
    looks = sum(action.do == Verb.DISCOVER and action.ok for action in episode.actions)
    return looks, looks * LOOK_TOKENS
