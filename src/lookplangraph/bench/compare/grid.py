"""A comparison is a grid of cells. Each is one run of the shared runner, in a folder of its own."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path

from lookplangraph.agent import PERFECT, Agent
from lookplangraph.bench import suites
from lookplangraph.bench.augmentation.suite import Picture, run_augmentation, select_pictures
from lookplangraph.bench.compare.budget import Meter, Watched
from lookplangraph.bench.compare.methods import (
    ABLATIONS,
    OURS,
    Method,
    find_method,
    limited,
    with_options,
)
from lookplangraph.bench.compare.standins import SPEAKERS, STAND_IN, StandIn, can_read
from lookplangraph.bench.compare.standins.tokens import Counter, exact_counter
from lookplangraph.bench.published import (
    ABLATION_SUITE,
    AUGMENTATION_SUITE,
    DYNAMIC_SUITES,
    STATIC_SUITES,
)
from lookplangraph.bench.records import NO_CHANGE, STALE, ScoredEpisode, ScoredLook, Settings
from lookplangraph.bench.running.folder import read_episodes, read_records
from lookplangraph.bench.running.provenance import step_limit
from lookplangraph.bench.running.runner import run_benchmark
from lookplangraph.bench.suites.selection import select_tasks
from lookplangraph.errors import InputError
from lookplangraph.formats import Task
from lookplangraph.models import DEFAULT_MODEL, is_served, load_model
from lookplangraph.models.base import Model
from lookplangraph.perception import DEFAULT_VISION, ModelVision, Vision, load_vision
from lookplangraph.planners import find_planner
from lookplangraph.scene.goals import parse_goal

PICTURED_SUITES = (*DYNAMIC_SUITES, AUGMENTATION_SUITE)


@dataclass(frozen=True)
class Cell:
    """One method on one suite with one model."""

    model: str
    """The model whose tables it is in. `settings.model` is none if the method does without."""
    suite: str
    """A suite's name, or a task file's."""
    stale: bool
    method: Method
    settings: Settings
    tasks: Sequence[Task]
    folder: Path
    pictures: Sequence[Picture] = ()
    """The augmentation suite has these in place of tasks."""

    def __str__(self) -> str:
        model = self.settings.model or "no language model"
        return f"{self.method.name} on {self.suite_label} with {model}"

    @property
    def suite_label(self) -> str:
        return f"{self.suite} (stale)" if self.stale else self.suite

    @property
    def served(self) -> bool:
        """Whether a server answers for the language model or the vision model."""
        return is_served(self.settings.model) or is_served(self.settings.vision)

    def episodes(self) -> list[ScoredEpisode]:
        return [] if self.pictures else read_episodes(self.folder)

    def looks(self) -> list[ScoredLook]:
        return read_records(self.folder, ScoredLook) if self.pictures else []

    def agent(self, model: Model | None, vision: Vision | None = None) -> Agent:
        """Without a `vision`, it reads the true graph."""
        settings = self.settings
        assert settings.max_steps is not None
        return Agent(
            limited(find_planner(settings.planner), settings.max_steps),
            model=model,
            vision=vision or PERFECT,
            max_steps=settings.max_steps + 1,
            options=settings.options,
        )

    def stand_in(self, task: Task, count: Counter) -> StandIn:
        assert task.goal is not None
        return StandIn(SPEAKERS[self.method.planner](parse_goal(task.goal, task.map.domain)), count)


def paper_suites() -> list[str]:
    return [*STATIC_SUITES, *PICTURED_SUITES]


def lay_out(
    out: Path,
    models: Sequence[str],
    sources: Sequence[str],
    methods: Sequence[str],
    shared: Settings,
    archives: Sequence[Path] = (),
) -> list[Cell]:
    """The cells, suite by suite. `shared.stale` adds the tasks whose maps can be made wrong.

    Each of `shared.options` goes to the methods that have it. With no `models`, the embedded one
    serves the methods that need a model.
    """
    chosen = list({method.name: method for method in map(find_method, methods)}.values())
    chosen = with_options(chosen, shared.options)
    for model in set(models) - {STAND_IN}:
        load_model(model, base_url=shared.base_url)
    _vision(shared, Meter(), cache=False)  # A misspelt one is refused before any run.
    cells = []
    for settings in _variants(sources, shared):
        suite = Path(settings.source).name
        pictures = select_pictures(settings) if settings.source == AUGMENTATION_SUITE else []
        tasks = [] if pictures else select_tasks(settings, archives)
        tasks = [task for task in tasks if not settings.stale or STALE in task.tags]
        tasks = [task for task in tasks if NO_CHANGE not in task.tags]
        if not (tasks or pictures):
            continue
        settings = settings.model_copy(update={"max_steps": shared.max_steps or step_limit(tasks)})
        suite_folder = f"{suite}-stale" if settings.stale else suite
        belonging = [method for method in chosen if _belongs(method, suite, settings.stale)]
        for model, method in product(dict.fromkeys(models or [DEFAULT_MODEL]), belonging):
            is_used = method.needs_model or (model in models and model != STAND_IN)
            own = _settings_of(method, model if is_used else None, settings)
            folder = out.joinpath(*map(_folder_name, (model, suite_folder, method.name)))
            cells.append(Cell(model, suite, settings.stale, method, own, tasks, folder, pictures))
    _check(cells)
    return cells


def _settings_of(method: Method, model: str | None, shared: Settings) -> Settings:
    own = {"model": model, "planner": method.planner, "options": dict(method.options)}
    return shared.model_copy(update=own)


def run_cell(
    cell: Cell,
    meter: Meter,
    *,
    workers: int,
    cache: bool,
    on_progress: Callable[[Sequence[ScoredEpisode | ScoredLook]], None] = lambda episodes: None,
) -> None:
    """Play what the cell's folder lacks. `BudgetSpentError` leaves it ready to resume."""
    vision = _vision(cell.settings, meter, cache)
    workers = workers if cell.served else 1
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
    real = None if spec in (None, STAND_IN) else _model(spec, cell.settings.base_url, cache)
    count = exact_counter() if spec == STAND_IN else None

    def agent_for(task: Task) -> Agent:
        model = cell.stand_in(task, count) if count else real
        return cell.agent(model and Watched(model, meter, cell.folder), vision)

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


def _vision(settings: Settings, meter: Meter, cache: bool) -> Vision | None:
    """One for all of a cell's episodes. A server's tokens are charged to the budget."""
    if settings.vision is None or settings.vision == PERFECT:
        return None
    vision = load_vision(settings.vision, base_url=settings.base_url, cache=cache)
    if is_served(settings.vision) and isinstance(vision, ModelVision):
        return vision.through(lambda model: Watched(model, meter))
    return vision


@cache
def _model(spec: str, base_url: str | None, cache: bool) -> Model:
    return load_model(spec, base_url=base_url, cache=cache)


def _variants(sources: Sequence[str], shared: Settings) -> Iterator[Settings]:
    known = *suites.SUITES, AUGMENTATION_SUITE
    named = [name.lower() if name.lower() in known else name for name in sources]
    parts = (part for name in named for part in (STATIC_SUITES if name == "grasif" else [name]))
    listed = list(dict.fromkeys(parts))
    if shared.vision and not set(listed) & set(PICTURED_SUITES):
        raise InputError("A vision model was asked for, but these tasks have no pictures to read.")
    for source in listed:
        pictured = source in PICTURED_SUITES
        vision = (shared.vision or DEFAULT_VISION) if pictured else None
        fresh = shared.model_copy(update={"source": source, "stale": False, "vision": vision})
        yield fresh
        if shared.stale and not pictured:
            yield fresh.model_copy(update={"stale": True})


def _belongs(method: Method, suite: str, stale: bool) -> bool:
    """Of the paper's suites, the ablations run on one, and augmentation has one method."""
    if method.name in ABLATIONS:
        return not stale and (suite == ABLATION_SUITE or suite not in paper_suites())
    return suite != AUGMENTATION_SUITE or method.name == OURS


def _folder_name(name: str) -> str:
    return "".join(c if c.isalnum() or c in "+-_." else "_" for c in name)


def _check(cells: Sequence[Cell]) -> None:
    if not cells:
        raise InputError(f"Nothing to run: the ablations are for the {ABLATION_SUITE} suite.")
    if len({cell.folder for cell in cells}) < len(cells):
        raise InputError("Two of the models or task files would share a folder. Rename one.")
    for cell in cells:
        if any(task.goal is None for task in cell.tasks):
            raise InputError(f"Every task of {cell.suite} needs a goal, to be scored against.")
        if cell.settings.model != STAND_IN:
            continue
        if cell.method.planner not in SPEAKERS:
            raise InputError(f"There is no stand-in for {cell.method.name}. Name a real --model.")
        if not all(can_read(task.map) for task in cell.tasks):
            raise InputError(f"{cell.suite} has doors, people or a site, which no stand-in reads.")
