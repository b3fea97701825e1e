"""Which nodes a selector means: those that `resolver` finds for its names, once filtered.

A selector is a name in a goal, such as `mug[red, from sink]`.
"""

from __future__ import annotations

from lookplangraph.scene.formulas.tree import Filter, From, Goal, Like, Selector, Was, selectors
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Node, State
from lookplangraph.scene.resolver import NameIndex, has_attributes, splits


def matching(selector: Selector, scene: Scene) -> list[Node]:
    """The nodes that a name in a goal stands for, given the scene at the start of the task."""
    return [scene[node_id] for node_id in Selection(scene).ids(selector)]


def goal_objects(goal: Goal, scene: Scene) -> list[Node]:
    """The objects that some name in a goal could stand for."""
    selection = Selection(scene)
    named: set[str] = set()
    for selector in selectors(goal):
        named.update(selection.ids(selector))
    return [node for node in scene.objects() if node.id in named]


def selector_by_name(name: str, scene: Scene) -> Selector | None:
    """What a name means in the map's own words; none if it means no node.

    `red_mug` is first tried as a class, and then as a `mug` that has the attribute `red`.
    """
    selection = Selection(scene)
    for description, noun in splits(name):
        filters = (Like((description,)),) if description else ()
        selector = Selector((noun,), filters)
        if selection.ids(selector):
            return selector
    return None


class Selection(NameIndex):
    """Answers selectors about the scene at the start of a task, and remembers the answers."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self._answers: dict[Selector, dict[str, None]] = {}

    def ids(self, selector: Selector) -> dict[str, None]:
        """The ids of the matching nodes, as an ordered set."""
        if selector not in self._answers:
            found = self._unfiltered(selector)
            for test in selector.filters:
                found = [node_id for node_id in found if self.passes(self._scene[node_id], test)]
            self._answers[selector] = dict.fromkeys(found)
        return self._answers[selector]

    def passes(self, node: Node, test: Filter) -> bool:
        """Whether a node passes one of a selector's filters."""
        match test:
            case Was(state):
                found = state in self.first_states(node)
            case From(source):
                found = any(parent in self.ids(source) for parent in self._scene.origin(node.id))
            case Like(names):
                found = any(self._is_like(node, name) for name in names)
        return not found if test.negated else found

    def first_states(self, node: Node) -> frozenset[State]:
        """The states that a node had at the start. A planner overrides this in mid-task."""
        return node.states

    def _unfiltered(self, selector: Selector) -> list[str]:
        if selector.exact:
            return [name for name in selector.names if name in self._scene]
        if len(selector.names) > 1 and (found := self._by_source_id_with_bars(selector.names)):
            return found
        return [node_id for name in selector.names for node_id in self.named(name)]

    def _by_source_id_with_bars(self, names: tuple[str, ...]) -> list[str]:
        """ProcTHOR's `Dresser|2|0` is one node, though it parses as three alternatives."""
        found = []
        for node in self._scene:
            if node.source_id and tuple(map(slug, node.source_id.split("|"))) == names:
                found.append(node.id)
        return found

    def _is_like(self, node: Node, name: str) -> bool:
        if name in self.first_states(node) or node.id in self.ids(Selector((name,))):
            return True
        return has_attributes(name, node)
