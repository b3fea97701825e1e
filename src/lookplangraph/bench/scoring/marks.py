"""Scores one episode: its figures, its mark, and the likeliest cause if it failed."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from lookplangraph.bench.records import Failure, Mark, ScoredEpisode
from lookplangraph.bench.scoring.validator import judge, replay
from lookplangraph.environments.graph_world import GraphWorld
from lookplangraph.episode import Episode
from lookplangraph.errors import InputError
from lookplangraph.formats import Task
from lookplangraph.language.drafts import Marker
from lookplangraph.language.model_reader.reply import WrittenReading
from lookplangraph.language.readings import Request
from lookplangraph.memory import Memory
from lookplangraph.planners.base import Outcome
from lookplangraph.planners.goal import solve
from lookplangraph.scene.actions import Action, Verb
from lookplangraph.scene.goals import (
    Goal,
    Selector,
    goal_objects,
    holds,
    matching,
    names,
    parse_goal,
    rewrite,
)
from lookplangraph.scene.graph import Scene

_LOOKING_VERBS = (Verb.GOTO, Verb.DISCOVER, Verb.WAIT, Verb.OPEN, Verb.CLOSE)
"""The actions that count as only looking around, so long as every door is left as it was."""


def score_episode(
    task: Task,
    episode: Episode,
    world: GraphWorld,
    memory: Memory,
    crash: str | None,
    *,
    gold_goals: bool,
) -> ScoredEpisode:
    """Score an episode from the world and memory that it left. `crash` is any traceback."""
    looks = [action for action in episode.actions if action.do == Verb.DISCOVER]
    failed_grasps = [a for a in episode.actions if a.do == Verb.PICK_UP and not a.ok]
    scored = ScoredEpisode(
        **dict(episode),
        tags=list(task.tags),
        gold_goal=task.goal,
        steps=len(episode.actions) - len(looks),
        travel=round(world.travel, 3),
        looks=len(looks) + len(failed_grasps),
        repairs=sum(action.repair for action in episode.actions),
        traceback=crash,
    )
    reference = _reference_plan(task)
    if reference is not None:
        verbs = [action.verb for action in reference]
        scored.reference_steps = sum(verb not in (Verb.DISCOVER, Verb.DONE) for verb in verbs)
        scored.reference_manipulations = sum(verb.manipulates for verb in verbs)
    if task.goal is None:
        scored.mark = _mark(task, scored, world.history)
        return scored
    gold = parse_goal(task.goal, task.world.domain)
    try:
        verdict = judge(gold, world.history)
    except InputError as error:  # the goal is beyond the judge's limits
        scored.outcome, scored.message, scored.success = Outcome.ERROR, str(error), None
        return scored
    scored.success, scored.strict = verdict.success, verdict.strict
    scored.facts_met, scored.stray = verdict.facts_met, list(verdict.stray)
    scored.mark = _mark(task, scored, world.history)
    scored.false_done = episode.outcome is Outcome.DONE and not verdict.success
    if not verdict.success:
        solved = None if reference is None else replay(task.world, reference).history
        scored.failure = _likeliest_cause(scored, gold, world.history, solved, memory)
        if gold_goals and scored.failure in (Failure.UNDERSTANDING, Failure.NAMING):
            scored.failure = Failure.EXECUTION  # There was nothing to understand.
    return scored


def _reference_plan(task: Task) -> Sequence[Action] | None:
    """The task's own plan, or else the goal planner's plan for the true world, if there is one."""
    if task.reference:
        return task.reference
    if task.goal is None:
        return None
    try:
        return solve(task.world, parse_goal(task.goal, task.world.domain))
    except InputError:  # the goal is beyond the planner's limits
        return None


def _mark(task: Task, episode: ScoredEpisode, history: Sequence[Scene]) -> Mark | None:
    """Mark an episode. A task with neither a goal nor an expectation gets no mark.

    A robot that cannot do a task had far better hold back than act wrongly, so the two are told
    apart.
    """
    held_back = episode.outcome is not Outcome.DONE and not _changed_anything(episode, history)
    if held_back and episode.traceback:
        return Mark.CRASHED
    if task.expect:
        return Mark.RIGHT if held_back else Mark.WRONG
    if task.goal is None:
        return None
    if episode.strict:
        return Mark.RIGHT
    return Mark.DECLINED if held_back and not episode.success else Mark.WRONG


def _changed_anything(episode: ScoredEpisode, history: Sequence[Scene]) -> bool:
    if any(action.ok and action.do not in _LOOKING_VERBS for action in episode.actions):
        return True
    start, end = history[0], history[-1]
    return any(node.closed != end[node.id].closed for node in start)


def _likeliest_cause(
    episode: ScoredEpisode,
    gold: Goal,
    truth: Sequence[Scene],
    solved: Sequence[Scene] | None,
    memory: Memory,
) -> Failure:
    """Guess why an episode failed, trying the stages in order: reading, seeing, searching, acting.

    `truth` is the world's history, and `solved` is the history that the reference plan would have
    given it.
    """
    outcome, start = episode.outcome, truth[0]
    if outcome is Outcome.ERROR:
        # An error that is no crash is a prompt that overflowed the model's context.
        return Failure.EXECUTION if episode.traceback else Failure.LIMIT
    had_no_goal = episode.goal is None
    misread = outcome is Outcome.UNCLEAR or _misread(episode.goal, gold, truth, solved)
    if (misread or had_no_goal) and _misnamed(episode, gold, solved):
        return Failure.NAMING
    if misread or (episode.reply and had_no_goal):
        return Failure.UNDERSTANDING
    if outcome is Outcome.STEP_LIMIT:
        return Failure.LIMIT
    unfound = _never_seen(gold, start, memory)
    if episode.usage.vlm_calls:
        believes_goal_met = holds(gold, [memory.map, memory.scene])
        if believes_goal_met or _looked_right_at(unfound, start, memory):
            return Failure.SEEING
    if outcome is Outcome.NOT_FOUND or _wrongly_mapped(unfound, start, memory.map):
        return Failure.SEARCH
    went_smoothly = all(action.ok for action in episode.actions)
    if outcome is Outcome.DONE and had_no_goal and went_smoothly:
        return Failure.UNDERSTANDING
    return Failure.EXECUTION


def _misread(
    text: str | None, gold: Goal, truth: Sequence[Scene], solved: Sequence[Scene] | None
) -> bool:
    """Whether the planner met a wrong goal, or had one that the reference plan does not meet."""
    if text is None or text == str(gold):
        return False
    try:
        understood = parse_goal(text, truth[0].domain)
        return holds(understood, truth) or (solved is not None and not holds(understood, solved))
    except InputError:
        return True


def _misnamed(episode: Episode, gold: Goal, solved: Sequence[Scene] | None) -> bool:
    """Whether the model's reply was right, and only the matching of its names to nodes failed."""
    if episode.reply is None or solved is None:
        return False
    start = solved[0]
    try:
        draft = WrittenReading(episode.reply, start).draft()
        if not isinstance(draft, Request) or draft.beyond:
            return False
        unsaid = [name for name in names(gold) if name not in names(draft.goal)]
        as_meant = rewrite(draft.goal, partial(_read_charitably, unsaid=unsaid, scene=start))
        if episode.goal and holds(parse_goal(episode.goal, start.domain), solved):
            return False
        return holds(as_meant, solved) and not holds(as_meant, [start])
    except InputError:
        return False


def _read_charitably(said: Selector, unsaid: Sequence[str], scene: Scene) -> Selector:
    """Let a word that names nothing in the scene stand for whatever else the gold goal names."""
    filters = tuple(test for test in said.filters if not isinstance(test, Marker))
    stand_ins = () if matching(Selector(said.names), scene) else unsaid
    return replace(said, names=(*said.names, *stand_ins), filters=filters)


def _never_seen(gold: Goal, world: Scene, memory: Memory) -> list[str]:
    """The ids of the goal's objects, where the robot saw nothing at all of their class."""
    seen = {memory.scene[name].cls for name in memory.seen if name in memory.scene}
    return [node.id for node in goal_objects(gold, world) if node.cls not in seen]


def _looked_right_at(objects: Sequence[str], world: Scene, memory: Memory) -> bool:
    return any((world[name].parent, world[name].relation) in memory.looks for name in objects)


def _wrongly_mapped(objects: Sequence[str], world: Scene, mapped: Scene) -> bool:
    return any(name not in mapped or mapped.site(name) != world.site(name) for name in objects)
