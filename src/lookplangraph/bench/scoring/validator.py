"""Judges what happened in the true world against a task's goal.

A plan succeeds if the goal holds. It succeeds strictly if it also made no stray change. To find
those, each move, door and switch is taken back in turn, and it is stray if the goal still holds
without it. Moves of one class, and moves to one place, are also taken back together.

Some changes are never stray: what rides on a moved object, what was put back, and the side effects
of heating, cooling and washing. Nor is a move that kept a thing from harm, such as taking a purse
out of the washing.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from lookplangraph.errors import InputError
from lookplangraph.formats import Task
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.goals import (
    Goal,
    has_stages,
    holds,
    parse_goal,
    share_met,
)
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.hazards import harmed, hazards, is_running
from lookplangraph.scene.node import Node, State
from lookplangraph.scene.simulator import VERB_FOR, apply, check

_DOORS_AND_SWITCHES = frozenset(VERB_FOR)


@dataclass(frozen=True)
class Verdict:
    """How well a plan or an episode met its goal in the true world."""

    success: bool
    """Whether the goal holds."""
    facts_met: float
    """The share of the goal's facts that hold."""
    stray: tuple[str, ...] = ()
    """The changes that the goal did not need, if it was met."""
    travel: float = 0.0
    """The distance that the robot drove, in metres."""
    illegal: str | None = None
    """The step at which the plan broke the world's rules, and why."""

    @property
    def strict(self) -> bool:
        """Whether the goal holds with no stray change."""
        return self.success and not self.stray


class ReplayedPlan(NamedTuple):
    """What happened when a plan was run in the simulator."""

    history: list[Scene]
    """The scene at the start, and after each step that was carried out."""
    travel: float
    illegal: str | None
    """The step that was refused and ended the plan, with the reason."""


def validate_plan(task: Task, plan: Iterable[Action | str]) -> Verdict:
    """Run a plan in a task's true world, and judge it against the task's goal.

    The plan must use the world's ids. Nothing is repaired, and one illegal step fails it.
    """
    if task.goal is None:
        raise InputError(f"The task {task.id} has no goal to check a plan against.")
    goal = parse_goal(task.goal, task.world.domain)
    history, travel, illegal = replay(task.world, plan)
    if illegal:
        return Verdict(False, share_met(goal, history), travel=travel, illegal=illegal)
    return judge(goal, history, travel)


def replay(world: Scene, plan: Iterable[Action | str]) -> ReplayedPlan:
    """Run a plan in the simulator, on copies of a scene, until it ends or a step is refused."""
    history, travel = [world], 0.0
    for number, step in enumerate(plan, start=1):
        try:
            action = Action.parse(step, world.domain) if isinstance(step, str) else step
        except InputError as error:
            return ReplayedPlan(history, travel, f"step {number}: {error}")
        scene = history[-1].copy()
        if refusal := check(scene, action):
            return ReplayedPlan(history, travel, f"step {number}, {action}: {refusal.message}")
        if action.verb is Verb.DONE:
            break
        if action.verb is Verb.GOTO:
            route = scene.route(scene.agent_at, action.args[0])
            travel += route.length if route else 0.0
        apply(scene, action)
        history.append(scene)
    return ReplayedPlan(history, travel, None)


def judge(goal: Goal, history: Sequence[Scene], travel: float = 0.0) -> Verdict:
    """Judge a history of scenes against a goal, and list its stray changes."""
    if not holds(goal, history):
        return Verdict(False, share_met(goal, history), travel=travel)
    moments = history if has_stages(goal) else (history[0], history[-1])
    stray: dict[_Change, None] = {}
    for group in _groups(_changes(history[0], history[-1])):
        if any(change in stray for change in group):
            continue
        undone = _without(group, moments)
        if not holds(goal, undone):
            continue
        if not any(_prevented_harm(change, undone[-1], history) for change in group):
            stray |= dict.fromkeys(group)
    return Verdict(True, 1.0, tuple(map(str, stray)), travel)


@dataclass(frozen=True)
class _Move:
    """An object that ended up somewhere other than where it started."""

    before: Node
    after: Node

    def __str__(self) -> str:
        where = f"{self.after.relation} {self.after.parent}" if self.after.parent else "held"
        return f"{self.after.id} is left {where}"

    def undo(self, scene: Scene, start: Scene) -> None:
        """Put the object back, with no heating, cooling or washing of it or of its load."""
        moved, home = self.before.id, self.before.parent
        if home is not None and scene[moved] in scene.ancestors(home):
            scene.move(home, None)  # it cannot go back into what it now carries
        scene.move(moved, home, self.before.relation)
        scene.origins.pop(moved, None)  # It was never moved, so it has not been brought to anyone.
        if scene.holding == moved:
            scene.holding = None
        for node in (scene[moved], *scene.contents(moved)):
            if node.id == moved or start[moved] in start.ancestors(node.id):
                untreated = start[node.id].states - _DOORS_AND_SWITCHES
                scene.put(replace(node, states=node.states & _DOORS_AND_SWITCHES | untreated))


@dataclass(frozen=True)
class _Toggle:
    """A door or a switch that ended up in the opposite state."""

    after: Node
    state: State

    def __str__(self) -> str:
        return f"{self.after.id} is left {self.state}"

    def undo(self, scene: Scene, start: Scene) -> None:
        """Work the door or switch, effects included: shutting a fridge cools what is in it."""
        if self.state in scene[self.after.id].states:
            apply(scene, act(VERB_FOR[self.state.opposite], self.after.id))


_Change = _Move | _Toggle


def _changes(start: Scene, end: Scene) -> Iterator[_Change]:
    """List the changes between two scenes. What was in hand at the start may be left anywhere."""
    for after in end:
        before = start[after.id]
        if after is before:
            continue
        moved = (after.parent, after.relation) != (before.parent, before.relation)
        if moved and after.id != start.holding:
            yield _Move(before, after)
        for state in sorted((after.states - before.states) & _DOORS_AND_SWITCHES):
            yield _Toggle(after, state)


def _groups(changes: Iterable[_Change]) -> Iterator[Sequence[_Change]]:
    """Yield each change alone, and then the moves that may only be needed for one another."""
    related: dict[tuple[str, str | None], list[_Change]] = defaultdict(list)
    for change in changes:
        yield [change]
        if isinstance(change, _Move):
            related["class", change.after.cls].append(change)
            related["target", change.after.parent].append(change)
    yield from (moves for moves in related.values() if len(moves) > 1)


def _prevented_harm(change: _Change, undone: Scene, history: Sequence[Scene]) -> bool:
    """Whether a move took a thing out of what was then run, binned or handed over, saving it."""
    if not isinstance(change, _Move):
        return False
    item, start = change.after.id, history[0]

    def would_harm(action: Action) -> bool:
        for hazard in hazards(undone, action):
            if any(node.id == item for node in harmed(undone, hazard, ())):
                return True
        return False

    for holder in undone.ancestors(item):
        was_moved = holder.parent != start[holder.id].parent
        if holder.parent and was_moved and would_harm(act(Verb.PUT_ON, holder.id, holder.parent)):
            return True
        if would_harm(act(Verb.TURN_ON, holder.id)):
            return any(is_running(scene[holder.id]) for scene in history)
    return False


def _without(changes: Sequence[_Change], history: Sequence[Scene]) -> list[Scene]:
    """The history as it would have been without some changes."""
    start, later = history[0], [scene.copy() for scene in history[1:]]
    for scene in later:
        for change in changes:
            change.undo(scene, start)
    return [start, *later]
