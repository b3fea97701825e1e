"""Plays one task and scores it. Of a task, the planner gets the instruction and the map."""

import time
import traceback
from collections.abc import Sequence

from lookplangraph.agent import PERFECT, Agent
from lookplangraph.bench.records import ScoredEpisode, Settings
from lookplangraph.bench.scoring.marks import diagnose, mark
from lookplangraph.bench.scoring.validator import judge, replay
from lookplangraph.environments.graph_world import GraphWorld
from lookplangraph.episode import Episode
from lookplangraph.errors import InputError, SetupError
from lookplangraph.events import Listener
from lookplangraph.formats import Task
from lookplangraph.memory import Memory
from lookplangraph.models.usage import Usage
from lookplangraph.planners.base import Outcome
from lookplangraph.planners.goal import solve
from lookplangraph.scene.actions import Action, Verb
from lookplangraph.scene.goals import parse_goal
from lookplangraph.tracing.recorder import Recorder

Played = tuple[ScoredEpisode, bytes | None]
"""An episode, and its trace packed as the folder stores it."""


def make_agent(settings: Settings, *, cache: bool = True) -> Agent:
    """The agent that a run's settings describe."""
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
    """A vision model is shown renderings of the true world."""
    if settings.vision in (None, PERFECT):
        return GraphWorld(task.world)
    from lookplangraph.environments.rendered import RenderedWorld  # slow to import

    return RenderedWorld(task.world, seed=settings.seed)


def play_recorded(
    task: Task, agent: Agent, settings: Settings, on_event: Listener | None = None
) -> Played:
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
    """A crash is the episode's `error`. A `SetupError` is not its fault, and passes through."""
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
    trace = "".join(traceback.format_exception(crashes[0])) if crashes else None
    return _score(task, episode, world, memory, trace)


def _score(
    task: Task, episode: Episode, world: GraphWorld, memory: Memory, trace: str | None
) -> ScoredEpisode:
    actions, reference = episode.actions, reference_plan(task)
    scored = ScoredEpisode(
        **dict(episode),
        tags=list(task.tags),
        gold_goal=task.goal,
        steps=sum(a.do != Verb.DISCOVER for a in actions),
        travel=round(world.travel, 3),
        looks=sum(a.do == Verb.DISCOVER or (a.do == Verb.PICK_UP and not a.ok) for a in actions),
        repairs=sum(a.repair for a in actions),
        traceback=trace,
    )
    if reference is not None:
        scored.reference_steps = sum(a.verb not in (Verb.DISCOVER, Verb.DONE) for a in reference)
        scored.reference_manipulations = sum(a.verb.manipulates for a in reference)
    if task.goal is None:
        scored.mark = mark(task, scored, world.history)
        return scored
    gold = parse_goal(task.goal, task.world.domain)
    try:
        verdict = judge(gold, world.history)
    except InputError as error:  # the goal is beyond the judge's limits
        scored.outcome, scored.message, scored.success = Outcome.ERROR, str(error), None
        return scored
    scored.success, scored.strict = verdict.success, verdict.strict
    scored.facts_met, scored.stray = verdict.facts_met, list(verdict.stray)
    scored.mark = mark(task, scored, world.history)
    scored.false_done = episode.outcome is Outcome.DONE and not verdict.success
    if not verdict.success:
        solved = None if reference is None else replay(task.world, reference)[0]
        scored.failure = diagnose(episode, gold, world.history, solved, memory, crashed=bool(trace))
    return scored


def reference_plan(task: Task) -> Sequence[Action] | None:
    """The task's own plan, or else the goal planner's for the true world, if there is one."""
    if task.reference or task.goal is None:
        return task.reference or None
    try:
        return solve(task.world, parse_goal(task.goal, task.world.domain))
    except InputError:  # the goal is beyond the planner's limits
        return None
