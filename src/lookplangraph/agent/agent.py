"""`Agent`, the entry point that joins a planner to its models and runs instructions with them."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from lookplangraph import language
from lookplangraph.agent.control import Control
from lookplangraph.agent.live_run import Run
from lookplangraph.agent.model_events import ReportingModel
from lookplangraph.agent.task_runner import TaskOptions, TaskRunner
from lookplangraph.environments.base import Environment
from lookplangraph.environments.graph_world import GraphWorld
from lookplangraph.episode import Episode
from lookplangraph.errors import InputError
from lookplangraph.events import Listener
from lookplangraph.language import Ask, read
from lookplangraph.language.patterns import read_by_pattern
from lookplangraph.language.readings import Context, Reading
from lookplangraph.memory import Memory
from lookplangraph.models import DEFAULT_MODEL, load_model
from lookplangraph.models.base import Model
from lookplangraph.models.usage import Usage
from lookplangraph.perception import DEFAULT_VISION, Vision, load_vision
from lookplangraph.planners import check_options, find_planner
from lookplangraph.planners.base import Briefing, Planner
from lookplangraph.planners.goal import GoalPlanner
from lookplangraph.scene.actions import Action
from lookplangraph.scene.goals import parse_goal
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.rules import Rules

PERFECT = "perfect"
"""The spec of the vision that needs no model, since it reads the true graph."""
MAX_INSTRUCTION_LENGTH = 4000


class Agent:
    """A planner with its models. Models load at first use, and threads may share an agent."""

    def __init__(
        self,
        planner: str | type[Planner] = "goal",
        *,
        model: str | Model | None = None,
        vision: str | Vision | None = None,
        base_url: str | None = None,
        max_steps: int | None = None,
        options: Mapping[str, str] | None = None,
        cache: bool = True,
    ) -> None:
        """`planner` is a subclass of `Planner`, or a name that `--planner` takes.

        `model` and `vision` are specs such as `openai:NAME`, and default to the embedded reader
        and vision. `base_url` is the server of such a model, and `cache` reuses its replies.
        `max_steps` limits the decisions in a run, and `options` are the planner's own.
        """
        self._planner = find_planner(planner) if isinstance(planner, str) else planner
        self._options = dict(options or {})
        check_options(self._planner, self._options)
        self._max_steps = self._planner.max_steps if max_steps is None else max_steps
        if self._max_steps < 1:
            raise InputError("The step limit must be at least 1.")
        if model is None and self._planner.needs_model:
            model = DEFAULT_MODEL
        if isinstance(model, str):
            model = load_model(model, base_url=base_url, cache=cache)
        self.model = model
        self._needs_pictures = vision not in (None, PERFECT)
        self._vision: Vision | None = None
        if vision != PERFECT:
            vision = vision or DEFAULT_VISION
            if isinstance(vision, str):
                vision = load_vision(vision, base_url=base_url, cache=cache)
            self._vision = vision

    def run(
        self,
        instruction: str,
        scene: Scene | Memory,
        environment: Environment | None = None,
        *,
        goal: str | None = None,
        rules: Iterable[str] = (),
        confirm: Callable[[Action], bool] | None = None,
        it: str | None = None,
        ask: Ask | None = None,
        on_event: Listener | None = None,
        on_crash: Callable[[Exception], None] | None = None,
        id: str = "run",
    ) -> Episode:
        """Follow one instruction, starting from a map or from a memory.

        Without an `environment`, the map is also the true world. A `goal` is given to the planner
        in place of language understanding, and is scored where the environment knows the truth.
        `rules` are sentences such as "never turn on the stove". `confirm` is asked before every
        action, and a no ends the run. `it` and `ask` are as in `Briefing`.
        With `on_crash`, an exception in a planner is passed to it and the outcome is `error`.
        """
        options = TaskOptions(goal, rules, confirm, it, ask, on_event, on_crash, id)
        control = Control(cancellable=False)
        return self.prepare(instruction, scene, environment, control, options).run()

    def start(
        self,
        instruction: str,
        scene: Scene | Memory,
        environment: Environment | None = None,
        *,
        interactive: bool = False,
        goal: str | None = None,
        rules: Iterable[str] = (),
        confirm: Callable[[Action], bool] | bool | None = None,
        it: str | None = None,
        ask: Ask | None = None,
        on_event: Listener | None = None,
        on_crash: Callable[[Exception], None] | None = None,
        id: str = "run",
    ) -> Run:
        """As `run`, but in a thread of its own, from which the callbacks are then called.

        With `interactive`, a question waits for `Run.answer`, and with `confirm=True` as well, so
        does every action. Bad input and a busy robot raise here; other errors in `Run.result`.
        """
        control = Control(cancellable=True, interactive=interactive)
        run = Run(control, on_event)
        options = TaskOptions(goal, rules, confirm, it, ask, run._publish, on_crash, id)
        run._launch(self.prepare(instruction, scene, environment, control, options))
        return run

    def read(
        self,
        sentence: str,
        scene: Scene,
        context: Context,
        *,
        usage: Usage,
        notify: Listener,
        ask: Ask | None = None,
    ) -> Reading | None:
        """Read a sentence, for a run or for a session. `dispatch` then acts on the reading.

        Each call to a language model is counted in `usage` and reported to `notify`. It returns
        None if this agent's planner takes the words as they are, as the paper's planner does.
        """
        if not issubclass(self._planner, GoalPlanner):
            return None
        if reading := read_by_pattern(sentence, scene, context.it):
            return reading
        model = self.model and ReportingModel(self.model, notify, usage)
        accepts_a_part = self._options.get("partial") == "yes"
        return read(sentence, scene, model, context=context, ask=ask, partial=accepts_a_part)

    def load_reader(self, scene: Scene) -> None:
        """Load the embedded reader ahead of the first request, if this agent uses that reader."""
        if issubclass(self._planner, GoalPlanner) and self.model is None:
            language.prepare(scene)

    def check_fits(self, environment: Environment) -> None:
        """Raise `InputError` if this agent cannot work as asked in an environment."""
        if self._needs_pictures and type(environment) is GraphWorld:
            raise InputError("A vision model was asked for, but there are no pictures to read.")

    def prepare(
        self,
        instruction: str,
        scene: Scene | Memory,
        environment: Environment | None,
        control: Control,
        options: TaskOptions,
        *,
        reading: Reading | None = None,
    ) -> TaskRunner:
        """Check a task's arguments, and return its runner, which has claimed the robot.

        A session has read the instruction already, and passes its `reading`.
        """
        check_instruction(instruction, options.goal)
        if options.confirm is True and not control.interactive:
            raise InputError("confirm=True needs someone to answer: use start(interactive=True).")
        memory = scene if isinstance(scene, Memory) else Memory(scene)
        goal = options.goal
        if isinstance(goal, str):
            goal = parse_goal(goal, memory.scene.domain)
        task_rules = Rules().extended(options.rules, memory.scene).stated
        environment = environment or GraphWorld(memory.scene)
        self.check_fits(environment)
        return TaskRunner(
            planner=self._planner,
            briefing=Briefing(instruction, memory, self.model, goal, self._options, it=options.it),
            reading=reading,
            read=partial(self.read, instruction, memory.scene, Context(options.it)),
            environment=environment,
            vision=self._vision,
            max_steps=self._max_steps,
            rules=task_rules,
            control=control,
            options=options,
        )


def check_instruction(instruction: str, goal: object = None) -> None:
    """Raise `InputError` if an instruction is too long, or is empty and has no goal with it."""
    if not instruction.strip() and goal is None:
        raise InputError("Give an instruction, or a goal.")
    if len(instruction) > MAX_INSTRUCTION_LENGTH:
        raise InputError(f"An instruction has at most {MAX_INSTRUCTION_LENGTH:,} characters.")
