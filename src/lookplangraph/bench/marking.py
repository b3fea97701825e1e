"""Marks an episode right, declined or wrong. To decline is far better than to act wrongly."""

from collections.abc import Sequence

from lookplangraph.bench.run_records import Mark, ScoredEpisode
from lookplangraph.formats import Task
from lookplangraph.planners.base import Outcome
from lookplangraph.scene.actions import Verb
from lookplangraph.scene.graph import Scene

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
