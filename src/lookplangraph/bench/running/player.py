"""Plays one task in a simulated world, and has the episode scored.

The planner is given only the task's instruction and its map, and the goal if gold goals were asked
for. The true world stays with the environment and the validator.
"""

import time
import traceback

from lookplangraph.agent import PERFECT, Agent
from lookplangraph.bench.records import ScoredEpisode, Settings
from lookplangraph.bench.scoring.marks import score_episode
from lookplangraph.environments.graph_world import GraphWorld
from lookplangraph.episode import Episode
from lookplangraph.errors import SetupError
from lookplangraph.events import Listener
from lookplangraph.formats import Task
from lookplangraph.memory import Memory
from lookplangraph.models.usage import Usage
from lookplangraph.planners.base import Outcome
from lookplangraph.tracing.recorder import Recorder

TracedEpisode = tuple[ScoredEpisode, bytes | None]
"""A scored episode, and its trace packed as the folder stores it."""


def make_agent(settings: Settings, *, cache: bool = True) -> Agent:
    """Make the agent that a run's settings describe."""
    return Agent(
        settings.planner,
        model=settings.model,
        vision=settings.vision,
        base_url=settings.base_url,
        max_steps=settings.max_steps,
        options=settings.options,
        cache=cache,
    )


def make_world(task: Task, settings: Settings) -> GraphWorld:
    """Make a task's world. With a vision model, each look is a rendering of the true scene."""
    if settings.vision in (None, PERFECT):
        return GraphWorld(task.world)
    from lookplangraph.environments.rendered import RenderedWorld  # slow to import

    return RenderedWorld(task.world, seed=settings.seed)


def play_recorded(
    task: Task, agent: Agent, settings: Settings, on_event: Listener | None = None
) -> TracedEpisode:
    """Play a task in the world that the settings call for, and record its trace."""
    world, recorder = make_world(task, settings), Recorder(on_event)
    episode = play(task, agent, world, gold_goals=settings.gold_goals, on_event=recorder)
    trace = recorder.finish(episode, task.goal)
    return episode, trace.packed() if trace else None


def play(
    task: Task,
    agent: Agent,
    world: GraphWorld | None = None,
    *,
    gold_goals: bool,
    on_event: Listener | None = None,
) -> ScoredEpisode:
    """Play a task and return the scored episode.

    An exception in the planner ends the episode as an `error`, with its traceback. A `SetupError`,
    such as a server that is down, is no fault of the planner's and is raised.
    """
    memory, world = Memory(task.map), world or GraphWorld(task.world)
    world.is_scored_as_left = True
    goal = task.goal if gold_goals else None
    crashes: list[BaseException] = []
    started = time.perf_counter()
    try:
        episode = agent.run(
            task.instruction,
            memory,
            world,
            goal=goal,
            on_event=on_event,
            on_crash=crashes.append,
            id=task.id,
        )
    except SetupError:
        raise
    except (Exception, SystemExit) as error:  # outside the loop, as in a planner's constructor
        crashes.append(error)
        episode = Episode(
            id=task.id,
            instruction=task.instruction,
            outcome=Outcome.ERROR,
            message=f"{type(error).__name__}: {error}",
            success=None,
            goal=None,
            actions=[],
            usage=Usage(),
            seconds=round(time.perf_counter() - started, 4),
        )
    crash = "".join(traceback.format_exception(crashes[0])) if crashes else None
    return score_episode(task, episode, world, memory, crash, gold_goals=gold_goals)
