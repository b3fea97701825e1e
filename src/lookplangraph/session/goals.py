"""Goals that a session makes for itself: to undo a task, or to take one up again."""

from collections.abc import Mapping
from dataclasses import replace

from lookplangraph.agent.dispatch import NOTHING_TO_UNDO
from lookplangraph.language.drafts import all_of
from lookplangraph.language.readings import Doubt, Reading, Request
from lookplangraph.scene.goals import (
    Fact,
    From,
    Goal,
    Predicate,
    Selector,
    Term,
    Was,
    matching,
    rewrite,
)
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Ability, Kind, Node
from lookplangraph.scene.simulator import VERB_FOR
from lookplangraph.scene.wording import is_, sentence
from lookplangraph.site.entries import StoredGoal
from lookplangraph.site.history import NodeSnapshot

Snapshots = Mapping[str, NodeSnapshot]
"""Each node that a task has handled, by id, as it was before the task."""


def exactly(*node_ids: str) -> Term:
    """The term of a goal that means one of these very nodes, and no other of their class."""
    return Term(Selector(node_ids, exact=True))


def placement(target: Node, preposition: str | None) -> Predicate:
    """How a thing goes at a target. What is to go "in" a table or "on" a box goes as it can."""
    can_support, can_contain = Ability.SUPPORT in target.can, Ability.CONTAIN in target.can
    if can_support and (preposition in ("on", "onto") or not can_contain):
        return Predicate.ONTOP
    return Predicate.INSIDE if can_contain else Predicate.AT


def stored_goal(reading: Reading | None) -> StoredGoal | None:
    """A request's goal, if that says all of it. Any other turn is read again after a restart."""
    if isinstance(reading, Request) and not reading.bans:
        return StoredGoal.of(reading.goal)
    return None


def request_to_undo(before: Snapshots, scene: Scene) -> Request | Doubt:
    """The request that reverses a task, or a doubt that says why there is nothing to reverse."""
    facts, remarks = facts_to_restore(before, scene)
    if facts:
        return Request(all_of(facts), remarks=tuple(remarks))
    return Doubt(" ".join(remarks) or NOTHING_TO_UNDO, impossible=bool(remarks))


def facts_to_restore(before: Snapshots, scene: Scene) -> tuple[list[Goal], list[str]]:
    """The facts that held before a task and no longer do, and a sentence on each lasting change.

    Things can be moved back, and doors and switches reset. What was heated or washed stays so.
    """
    facts: list[Goal] = []
    remarks = []
    for node_id, was in before.items():
        if not _is_still_mapped(node_id, was, scene):
            continue
        node, thing = scene[node_id], exactly(node_id)
        has_moved = (was.parent, was.relation) != (node.parent, node.relation)
        if node.kind is Kind.OBJECT and has_moved:
            if was.parent is None:
                facts.append(Fact(Predicate.HOLDING, (thing,)))
            else:
                facts.append(Fact(Predicate(was.relation or "at"), (thing, exactly(was.parent))))
        for state in sorted(node.states):
            if state in was.states:
                continue
            if state in VERB_FOR:
                facts.append(Fact(state.opposite, (thing,)))
            else:
                change = f"{is_(node_id, scene)} {words(state)}"
                remarks.append(sentence(f"{change}: that cannot be undone"))
    return facts, remarks


def goal_as_first_meant(goal: Goal, before: Snapshots, scene: Scene) -> Goal:
    """The goal of a task that has already moved things, for planning it afresh.

    "The mug on the table" must still mean the mug that was there when the task began. So each
    description that now fits other nodes is replaced by the ids that it fitted then.
    """
    if not before:
        return goal
    start = _scene_before(before, scene)

    def pinned(selector: Selector) -> Selector:
        if not any(isinstance(test, From | Was) for test in selector.filters):
            return selector
        meant_then = _ids(matching(selector, start))
        if not meant_then or meant_then == _ids(matching(selector, scene)):
            return selector
        return Selector(meant_then, tag=selector.tag, exact=True)

    return rewrite(goal, pinned)


def _scene_before(before: Snapshots, scene: Scene) -> Scene:
    """A copy of a scene, in which the nodes that a task has handled are as they were."""
    start, known_states = scene.copy(), scene.domain.states
    for node_id, was in before.items():
        if not _is_still_mapped(node_id, was, scene):
            continue
        states = frozenset(known_states[word] for word in was.states if word in known_states)
        start.put(replace(scene[node_id], states=states))
        would_contain_itself = was.parent in _ids(start.contents(node_id))
        if scene[node_id].kind is Kind.OBJECT and not would_contain_itself:
            start.move(node_id, was.parent, was.relation)
    return start


def _is_still_mapped(node_id: str, was: NodeSnapshot, scene: Scene) -> bool:
    """Whether the scene still has both a node and whatever carried it."""
    return node_id in scene and (was.parent is None or was.parent in scene)


def _ids(nodes: list[Node]) -> tuple[str, ...]:
    return tuple(node.id for node in nodes)
