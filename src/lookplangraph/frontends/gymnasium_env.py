"""The graph world as a Gymnasium environment, with text for observations and actions."""

from collections.abc import Sequence
from typing import Any

from lookplangraph.agent.executor import ActionExecutor
from lookplangraph.agent.intent import Intent
from lookplangraph.agent.loop import Loop
from lookplangraph.agent.observer import Observer
from lookplangraph.environments.graph_world import GraphWorld
from lookplangraph.errors import InputError, require
from lookplangraph.formats import Task
from lookplangraph.memory import Memory
from lookplangraph.memory.text_view import MemoryView
from lookplangraph.planners.base import Correction
from lookplangraph.planners.paper.choices import valid_actions
from lookplangraph.scene.actions import Action, Verb
from lookplangraph.scene.goals import holds, parse_goal
from lookplangraph.scene.simulator import check

require("gymnasium", "gym")

import gymnasium  # noqa: E402

Texts = dict[str, str]
Info = dict[str, Any]


class _AnyText(gymnasium.spaces.Text):
    """Text in any script and of any length. Its samples are short and in ASCII."""

    def __init__(self) -> None:
        super().__init__(max_length=64, min_length=0)

    def contains(self, x: Any) -> bool:
        """Whether a value is in this space, as any string is."""
        return isinstance(x, str)


class GraphEnv(gymnasium.Env[Texts, str]):
    """Lets a policy play tasks. The reward is 1 for saying `done` while the task's goal holds.

    Observations and `info` are made from the agent's memory alone. Actions are not repaired, and
    there is no guard: each step is exactly the policy's action, in a world that is only simulated.
    """

    def __init__(self, tasks: Sequence[Task], max_steps: int = 200) -> None:
        if not tasks or max_steps < 1:
            raise InputError("The environment needs at least one task and one step.")
        without_goal = [task.id for task in tasks if task.goal is None]
        if without_goal:
            raise InputError(f"The task {without_goal[0]} has no goal to reward.")
        self._tasks = {task.id: task for task in tasks}
        self._max_steps, self._steps_left = max_steps, 0
        self.action_space = _AnyText()
        self.observation_space = gymnasium.spaces.Dict(  # type: ignore[assignment]
            {part: _AnyText() for part in ("instruction", "memory", "feedback")}
        )

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Texts, Info]:
        """Start a task drawn at random, or the one whose id is the option `task`."""
        super().reset(seed=seed)
        drawn = list(self._tasks)[self.np_random.integers(len(self._tasks))]
        chosen = (options or {}).get("task", drawn)
        if chosen not in self._tasks:
            raise InputError(f"There is no task {chosen}.")
        self._task = self._tasks[chosen]
        self._world, self._memory = GraphWorld(self._task.world), Memory(self._task.map)
        executor = ActionExecutor(self._memory, self._world, Intent(self._memory))
        self._loop = Loop(executor, Observer(executor))
        self._goal = parse_goal(self._task.goal or "", self._task.world.domain)
        self._steps_left = self._max_steps
        return self._observe("")

    def step(self, action: str) -> tuple[Texts, float, bool, bool, Info]:
        """Take an action such as `pick_up(mug_1)`. One that fails only gets its feedback."""
        if self._steps_left == 0:
            raise gymnasium.error.ResetNeeded("No episode is under way: call reset.")
        try:
            parsed = Action.parse(action)
        except InputError as error:
            done, feedback = False, str(error)
        else:
            done = parsed.verb is Verb.DONE
            feedback = "" if done else self._act(parsed)
        self._steps_left = 0 if done else self._steps_left - 1
        won = done and holds(self._goal, self._world.history)
        observation, info = self._observe(feedback)
        truncated = not done and self._steps_left == 0
        return observation, float(won), done, truncated, info

    def _act(self, action: Action) -> str:
        refusal = self._loop.carry_out(action, Correction.NONE).refusal
        return refusal.message if refusal else "OK."

    def _observe(self, feedback: str) -> tuple[Texts, Info]:
        view = MemoryView.of(self._memory)
        offered = valid_actions(view, repaired=False)
        legal = [action for action in offered if not check(view.memory.scene, action)]
        texts = {"instruction": self._task.instruction, "memory": view.text(), "feedback": feedback}
        return texts, {"actions": (*map(str, legal), Verb.DONE.value)}
