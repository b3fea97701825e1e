"""The nodes that a name may stand for, in a memory that can lack some."""

from dataclasses import replace

from lookplangraph.knowledge import table
from lookplangraph.knowledge.words import singular
from lookplangraph.planners.goal.run_state import RunState
from lookplangraph.scene.formulas.tree import Filter, Like, Selector, Was
from lookplangraph.scene.goals.selection import Selection
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of
from lookplangraph.scene.node import Ability, Kind, Node, State

_HOPED_FOR = frozenset({Ability.SUPPORT, Ability.CONTAIN, Ability.OPEN, Ability.SWITCH})
"""What a thing of which nothing is known may turn out to be able to do."""


class Candidates(Selection):
    """Without a `RunState`, the scene is the whole truth."""

    def __init__(self, scene: Scene, progress: RunState | None) -> None:
        super().__init__(scene)
        self.scene, self._progress = scene, progress
        self._imagined = 0
        self._movable: dict[Selector, bool] = {}

    def first_states(self, node: Node) -> frozenset[State]:
        """The states that a node had before the robot changed any."""
        known = self._progress.first_states if self._progress else {}
        return known.get(node.id, node.states)

    def covers(self, name: str, node_id: str) -> bool:
        """As in a goal, except that a name is at first taken literally."""
        if not super().covers(name, node_id):
            return False
        node, progress = self.scene[node_id], self._progress
        if progress is None or not progress.literal_names or node.kind is not Kind.OBJECT:
            return True
        classes = self.scene.domain.classes
        if classes.canonical(node.cls) == classes.canonical(name):
            return True
        is_class = bool(classes.abilities(name)) or singular(node.cls).endswith(singular(name))
        return not is_class and name not in table("housekeeping")["also_classes"]

    def existing(self, selector: Selector) -> list[str]:
        """The matching nodes, less those that a whole search did not turn up."""
        if self._progress and selector in self._progress.exhausted:
            return [node_id for node_id in self.ids(selector) if self.scene.site(node_id)]
        return list(self.ids(selector))

    def may_be_more(self, selector: Selector) -> bool:
        """Whether looking on and in furniture could find a match that memory lacks."""
        if self._progress is None:
            return False
        if selector not in self._movable:
            self._movable[selector] = bool(self.object_names(selector))
        return self._movable[selector]

    def is_open_ended(self, selector: Selector) -> bool:
        """Whether a selector names a class or a kind, and not only particular nodes."""
        scene = self.scene
        return any(name not in scene or scene[name].cls == name for name in selector.names)

    def furniture_by_state(self, selector: Selector) -> tuple[str, ...]:
        """The assets that a selector tells apart by a state, which the map may have wrong."""
        if self._progress is None or not self.states_in(selector):
            return ()
        nodes = self.in_any_state(selector)
        return tuple(node_id for node_id in nodes if self.scene[node_id].kind is Kind.ASSET)

    def states_in(self, selector: Selector) -> list[State]:
        """The states by which a selector tells nodes apart."""
        return [state for test in selector.filters for state in self._tested(test)]

    def in_any_state(self, selector: Selector) -> list[str]:
        """The nodes that would match if states did not matter."""
        lasting = tuple(test for test in selector.filters if not self._tested(test))
        return list(self.ids(replace(selector, filters=lasting)))

    def _tested(self, test: Filter) -> list[State]:
        states = self.scene.domain.states
        if isinstance(test, Like):
            return [states[name] for name in test.names if name in states]
        return [test.state] if isinstance(test, Was) else []

    def object_names(self, selector: Selector) -> list[str]:
        """The selector's names that are, or may be, classes or kinds of objects."""
        scene = self.scene

        def open_ended(name: str) -> bool:
            nodes = [scene[node_id] for node_id in self.ids(Selector((name,)))]
            if name in scene and scene[name].cls != name:
                return False
            return not nodes or any(node.kind is Kind.OBJECT for node in nodes)

        return list(filter(open_ended, selector.names))

    def imagine(self, selector: Selector) -> str | None:
        """Add a stand-in for a match that is yet to be found, if one may be."""
        if not self._progress or selector in self._progress.exhausted:
            return None
        if not self.may_be_more(selector):
            return None
        name = self.object_names(selector)[0]
        kin = [self.scene[node_id].can for node_id in self.ids(replace(selector, filters=()))]
        can = frozenset[Ability]().union(*kin) if kin else _HOPED_FOR
        can |= self.scene.domain.classes.abilities(name)
        self._imagined += 1
        node_id = f"{name}?{self._imagined}"
        self.scene.put(Node(node_id, Kind.OBJECT, class_of(name), can=can))
        return node_id
