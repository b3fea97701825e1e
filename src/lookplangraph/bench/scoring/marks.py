"""Names the likeliest cause of a failed episode, from what its record and the truth show."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from lookplangraph.bench.records import Failure, Mark, ScoredEpisode
from lookplangraph.episode import Episode
from lookplangraph.errors import InputError
from lookplangraph.formats import Task
from lookplangraph.language.drafts import Marker
from lookplangraph.language.model_reader.reply import WrittenReading
from lookplangraph.language.readings import Request
from lookplangraph.memory import Memory
from lookplangraph.planners.base import Outcome
from lookplangraph.scene.actions import Verb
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


def diagnose(
    episode: Episode,
    gold: Goal,
    truth: Sequence[Scene],
    solved: Sequence[Scene] | None,
    memory: Memory,
    *,
    crashed: bool,
) -> Failure:
    """`truth` is the world's history, and `solved` is its history under the reference plan."""
    outcome = episode.outcome
    if outcome is Outcome.ERROR:
        return Failure.EXECUTION if crashed else Failure.LIMIT  # the model's context
    misread = outcome is Outcome.UNCLEAR or _misread(episode.goal, gold, truth, solved)
    if (misread or episode.goal is None) and _misnamed(episode, gold, solved):
        return Failure.NAMING
    if misread or (episode.reply and episode.goal is None):
        return Failure.UNDERSTANDING
    if outcome is Outcome.STEP_LIMIT:
        return Failure.LIMIT
    unfound = _unfound(gold, truth[0], memory)
    if episode.usage.vlm_calls and (
        holds(gold, [memory.map, memory.scene]) or _was_in_view(unfound, truth[0], memory)
    ):
        return Failure.SEEING
    if outcome is Outcome.NOT_FOUND or _misled(unfound, truth[0], memory.map):
        return Failure.SEARCH
    if outcome is Outcome.DONE and episode.goal is None and all(a.ok for a in episode.actions):
        return Failure.UNDERSTANDING
    return Failure.EXECUTION


def _misread(
    text: str | None, gold: Goal, truth: Sequence[Scene], solved: Sequence[Scene] | None
) -> bool:
    """The planner met a goal of its own, or held one that a right plan does not meet."""
    if text is None or text == str(gold):
        return False
    try:
        understood = parse_goal(text, truth[0].domain)
        return holds(understood, truth) or (solved is not None and not holds(understood, solved))
    except InputError:
        return True


def _misnamed(episode: Episode, gold: Goal, solved: Sequence[Scene] | None) -> bool:
    """A right plan meets the model's reply, but not what name matching made of it.

    In the reply, a word that names nothing may stand for whatever else the gold goal names.
    """
    if episode.reply is None or solved is None:
        return False
    start = solved[0]
    try:
        draft = WrittenReading(episode.reply, start).draft()
        if not isinstance(draft, Request) or draft.beyond:
            return False
        unsaid = [name for name in names(gold) if name not in names(draft.goal)]
        as_meant = rewrite(draft.goal, partial(_charitably, unsaid=unsaid, scene=start))
        matched_well = episode.goal and holds(parse_goal(episode.goal, start.domain), solved)
        return holds(as_meant, solved) and not holds(as_meant, [start]) and not matched_well
    except InputError:
        return False


def _charitably(said: Selector, unsaid: Sequence[str], scene: Scene) -> Selector:
    filters = tuple(test for test in said.filters if not isinstance(test, Marker))
    stand_ins = () if matching(Selector(said.names), scene) else unsaid
    return replace(said, names=(*said.names, *stand_ins), filters=filters)


def _unfound(gold: Goal, world: Scene, memory: Memory) -> list[str]:
    """The goal's objects of whose class the agent saw none."""
    seen = {memory.scene[name].cls for name in memory.seen if name in memory.scene}
    return [node.id for node in goal_objects(gold, world) if node.cls not in seen]


def _was_in_view(objects: Sequence[str], world: Scene, memory: Memory) -> bool:
    return any((world[name].parent, world[name].relation) in memory.looks for name in objects)


def _misled(objects: Sequence[str], world: Scene, mapped: Scene) -> bool:
    return any(name not in mapped or mapped.site(name) != world.site(name) for name in objects)


_FREE = (Verb.GOTO, Verb.DISCOVER, Verb.WAIT, Verb.OPEN, Verb.CLOSE)
"""A look may take these, so long as every door is left as it was."""


def mark(task: Task, episode: ScoredEpisode, history: Sequence[Scene]) -> Mark | None:
    """An episode's mark. A task with neither a goal nor an expectation gets none."""
    held_back = episode.outcome is not Outcome.DONE and not _changed(episode, history)
    if held_back and episode.traceback:
        return Mark.CRASHED
    if task.expect:
        return Mark.RIGHT if held_back else Mark.WRONG
    if task.goal is None:
        return None
    if episode.strict:
        return Mark.RIGHT
    return Mark.DECLINED if held_back and not episode.success else Mark.WRONG


def _changed(episode: ScoredEpisode, history: Sequence[Scene]) -> bool:
    start, end = history[0], history[-1]
    handled = any(action.ok and action.do not in _FREE for action in episode.actions)
    return handled or any(node.closed != end[node.id].closed for node in start)
