"""Lays a comparison out as a grid, with a cell for each method on each suite with each model.

Each cell is one run of the shared runner, in a folder of its own.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path

from lookplangraph.agent import PERFECT, Agent
from lookplangraph.bench.augmentation.suite import Picture, select_pictures
from lookplangraph.bench.compare.standins import (
    STAND_IN,
    STAND_INS,
    StandInModel,
    TokenCounter,
    can_read,
)
from lookplangraph.bench.published import (
    ABLATION_SUITE,
    AUGMENTATION_SUITE,
    DYNAMIC_SUITES,
    STATIC,
    STATIC_SUITES,
)
from lookplangraph.bench.records import NO_CHANGE, STALE, ScoredEpisode, ScoredLook, Settings
from lookplangraph.bench.running.folder import read_episodes, read_records
from lookplangraph.bench.running.provenance import default_options, step_limit
from lookplangraph.bench.suites import SUITES
from lookplangraph.bench.suites.selection import select_tasks
from lookplangraph.errors import InputError, suggestion
from lookplangraph.formats import Task
from lookplangraph.models import DEFAULT_MODEL, is_served, load_model
from lookplangraph.models.base import Model
from lookplangraph.perception import DEFAULT_VISION, Vision, load_vision
from lookplangraph.planners import PLANNERS, check_options, find_planner
from lookplangraph.planners.base import Briefing, Feedback, Outcome, Planner, Stop
from lookplangraph.scene.actions import Action, Verb
from lookplangraph.scene.goals import parse_goal

OURS = "lookplangraph"
"""The paper's own method, which the others are measured against."""
ABLATIONS = {
    "memory-json": {"memory": "json"},
    "full-graph": {"graph": "full"},
    "no-priors": {"priors": "off"},
    "no-correction": {"correction": "off"},
}
"""The paper's ablations, each with the options that turn its planner into that method."""
PAPER_METHODS = (*STATIC, *ABLATIONS)
PICTURED_SUITES = (*DYNAMIC_SUITES, AUGMENTATION_SUITE)
"""The suites that need a vision model."""
PAPER_SUITES = (*STATIC_SUITES, *PICTURED_SUITES)


@dataclass(frozen=True)
class ComparedMethod:
    """A planner with particular options, under the name that the tables give it."""

    name: str
    planner: str
    options: Mapping[str, str] = field(default_factory=dict)


def find_method(name: str) -> ComparedMethod:
    """Look up a planner or an ablation by name, or a user's own planner by `module:Class`."""
    known = [*PLANNERS, *ABLATIONS]
    name = name if ":" in name else name.strip().lower()
    if name in ABLATIONS:
        return ComparedMethod(name, OURS, ABLATIONS[name])
    if ":" not in name and name not in known:
        hint = suggestion(name, known) or f" Use {', '.join(known)} or module:Class."
        raise InputError(f"There is no method {name}.{hint}")
    find_planner(name)
    return ComparedMethod(name, name)


def _with_options(
    methods: Sequence[ComparedMethod], options: Mapping[str, str]
) -> list[ComparedMethod]:
    """Give each option to the methods that have it, and spell out the defaults of the others."""
    filled = []
    for method in methods:
        planner = find_planner(method.planner)
        given = {name: value for name, value in options.items() if name in planner.choices}
        check_options(planner, given)
        own = {**default_options(planner), **given, **method.options}
        filled.append(replace(method, options=own))
    for name in options:
        if not any(name in method.options for method in filled):
            raise InputError(f"None of these methods has the option {name}.")
    return filled


def with_action_limit(planner: type[Planner], limit: int) -> type[Planner]:
    """Make a subclass of a planner that stops after so many of the robot's actions.

    Repairs count too, since a limit on decisions would favour a planner whose walks and doors are
    added for free.
    """

    class Limited(planner):  # type: ignore[valid-type,misc]
        """The planner, with a count of the actions that were carried out or refused."""

        def __init__(self, briefing: Briefing) -> None:
            super().__init__(briefing)
            self._steps_taken = 0

        def decide(self, feedback: Feedback | None) -> Action | Stop:
            if feedback:
                refused = 1 if feedback.refusal else 0
                self._steps_taken += len(feedback.executed) + refused
            if self._steps_taken <= limit:
                decision: Action | Stop = super().decide(feedback)
                ends = isinstance(decision, Stop) or decision.verb is Verb.DONE
                if ends or self._steps_taken < limit:
                    return decision
            return Stop(Outcome.STEP_LIMIT, f"Not finished after the limit of {limit} steps.")

    return Limited


@dataclass(frozen=True)
class GridCell:
    """One run of a comparison: one method, on one suite, with one model."""

    model: str
    """The model in whose tables it is shown. `settings.model` is `None` if the method uses none."""
    suite: str
    """A suite's name, or a task file's."""
    method: ComparedMethod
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
        """The suite's name as the tables show it, which says whether its maps were made stale."""
        return f"{self.suite} (stale)" if self.settings.stale else self.suite

    @property
    def served(self) -> bool:
        """Whether a server answers for the language model or the vision model."""
        return is_served(self.settings.model) or is_served(self.settings.vision)

    def episodes(self) -> list[ScoredEpisode]:
        """Read the episodes that have ended so far."""
        return [] if self.pictures else read_episodes(self.folder)

    def looks(self) -> list[ScoredLook]:
        """Read the looks that have been scored so far, if the suite is of pictures."""
        return read_records(self.folder, ScoredLook) if self.pictures else []

    def agent(self, model: Model | None, vision: Vision | None = None) -> Agent:
        """Make the method's agent. Without a `vision`, its looks read the true graph."""
        settings = self.settings
        assert settings.max_steps is not None
        return Agent(
            with_action_limit(find_planner(settings.planner), settings.max_steps),
            model=model,
            vision=vision or PERFECT,
            max_steps=settings.max_steps + 1,
            options=settings.options,
        )

    def stand_in(self, task: Task, count: TokenCounter) -> StandInModel:
        """Make the scripted model for one task, which is told the task's goal."""
        assert task.goal is not None
        goal = parse_goal(task.goal, task.map.domain)
        return StandInModel(STAND_INS[self.method.planner](goal), count)


def lay_out_grid(
    out: Path,
    models: Sequence[str],
    sources: Sequence[str],
    methods: Sequence[str],
    shared: Settings,
    archives: Sequence[Path] = (),
) -> list[GridCell]:
    """List the cells of a comparison, suite by suite, and refuse any that could not be run.

    `sources` are suites or task files. With `shared.stale`, each is run a second time, on the tasks
    whose maps can be made wrong. With no `models`, the embedded one serves the methods that need a
    model.
    """
    distinct = {method.name: method for method in map(find_method, methods)}
    chosen = _with_options(list(distinct.values()), shared.options)
    _check_specs(models, shared)
    cells = []
    for settings in _suite_settings(sources, shared):
        suite = Path(settings.source).name
        is_augmentation = settings.source == AUGMENTATION_SUITE
        pictures = select_pictures(settings) if is_augmentation else []
        tasks = [] if is_augmentation else _scorable_tasks(settings, archives)
        if not (tasks or pictures):
            continue
        suite_folder = f"{suite}-stale" if settings.stale else suite
        max_steps = shared.max_steps or step_limit(tasks)
        for model, method in product(dict.fromkeys(models or [DEFAULT_MODEL]), chosen):
            if not _runs_on(method, suite, settings.stale):
                continue
            # A planner that can do without a model gets one only if a real one was asked for.
            is_real = model in models and model != STAND_IN
            gets_model = is_real or find_planner(method.planner).needs_model
            own = {
                "model": model if gets_model else None,
                "planner": method.planner,
                "options": dict(method.options),
                "max_steps": max_steps,
            }
            cell = GridCell(
                model=model,
                suite=suite,
                method=method,
                settings=settings.model_copy(update=own),
                tasks=tasks,
                folder=out.joinpath(*map(_folder_name, (model, suite_folder, method.name))),
                pictures=pictures,
            )
            cells.append(cell)
    _check_cells(cells)
    return cells


def _check_specs(models: Sequence[str], shared: Settings) -> None:
    """Refuse a misspelt model before any run starts."""
    for model in set(models) - {STAND_IN}:
        load_model(model, base_url=shared.base_url)
    if shared.vision and shared.vision != PERFECT:
        load_vision(shared.vision, base_url=shared.base_url, cache=False)


def _scorable_tasks(settings: Settings, archives: Sequence[Path]) -> list[Task]:
    tasks = [task for task in select_tasks(settings, archives) if NO_CHANGE not in task.tags]
    if settings.stale:
        return [task for task in tasks if STALE in task.tags]
    return tasks


def _suite_settings(sources: Sequence[str], shared: Settings) -> Iterator[Settings]:
    """Yield the settings of each suite, and of its stale variant if that was asked for."""
    listed: list[str] = []
    for source in sources:
        if source.lower() == "grasif":
            listed += STATIC_SUITES
        elif source.lower() in (*SUITES, AUGMENTATION_SUITE):
            listed.append(source.lower())
        else:
            listed.append(source)
    if shared.vision and set(listed).isdisjoint(PICTURED_SUITES):
        raise InputError("A vision model was asked for, but these tasks have no pictures to read.")
    for source in dict.fromkeys(listed):
        has_pictures = source in PICTURED_SUITES
        vision = (shared.vision or DEFAULT_VISION) if has_pictures else None
        fresh = shared.model_copy(update={"source": source, "stale": False, "vision": vision})
        yield fresh
        if shared.stale and not has_pictures:
            yield fresh.model_copy(update={"stale": True})


def _runs_on(method: ComparedMethod, suite: str, stale: bool) -> bool:
    """Whether a method is run on a suite.

    Of the paper's suites, the ablations run on only one. Single looks involve no planner, so they
    are scored only once.
    """
    if method.name in ABLATIONS:
        return not stale and (suite == ABLATION_SUITE or suite not in PAPER_SUITES)
    return suite != AUGMENTATION_SUITE or method.name == OURS


def _folder_name(name: str) -> str:
    return re.sub(r"[^\w+.-]", "_", name)


def _check_cells(cells: Sequence[GridCell]) -> None:
    if not cells:
        raise InputError(f"Nothing to run: the ablations are for the {ABLATION_SUITE} suite.")
    if len({cell.folder for cell in cells}) < len(cells):
        raise InputError("Two of the models or task files would share a folder. Rename one.")
    for cell in cells:
        if any(task.goal is None for task in cell.tasks):
            raise InputError(f"Every task of {cell.suite} needs a goal, to be scored against.")
        if cell.settings.model != STAND_IN:
            continue
        if cell.method.planner not in STAND_INS:
            raise InputError(f"There is no stand-in for {cell.method.name}. Name a real --model.")
        if not all(can_read(task.map) for task in cell.tasks):
            raise InputError(f"{cell.suite} has doors, people or a site, which no stand-in reads.")
