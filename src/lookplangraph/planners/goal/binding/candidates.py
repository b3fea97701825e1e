"""The nodes that a goal's names may stand for, given that memory may lack some objects."""

from dataclasses import replace

from lookplangraph.knowledge import table
from lookplangraph.knowledge.words import singular
from lookplangraph.planners.goal.run_state import RunState
from lookplangraph.scene.formulas.tree import Filter, Like, Selector, Was
from lookplangraph.scene.goals.selection import Selection
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of
from lookplangraph.scene.node import Ability, Kind, Node, State
from lookplangraph.scene.resolver import is_only_an_id

_PLACEHOLDER_ABILITIES = frozenset({Ability.SUPPORT, Ability.CONTAIN, Ability.OPEN, Ability.SWITCH})
"""What a thing of which nothing is known may turn out to be able to do."""


class Candidates(Selection):
    """Matches selectors to nodes, allowing for what a run has changed and has searched for.

    Without a `RunState`, the scene is taken to be the whole truth.
    """

    def __init__(self, scene: Scene, run: RunState | None) -> None:
        super().__init__(scene)
        self.scene = scene
        self._run = run
        self._placeholders = 0
        self._may_be_more: dict[Selector, bool] = {}

    def first_states(self, node: Node) -> frozenset[State]:
        """The states that a node had before the robot changed any."""
        if self._run is None:
            return node.states
        return self._run.first_states.get(node.id, node.states)

    def covers(self, name: str, node_id: str) -> bool:
        """Whether a name may stand for a node.

        While names are taken literally, a class such as `knife` does not cover a `butter_knife`.
        A kind such as `fruit` always covers its members.
        """
        if not super().covers(name, node_id):
            return False
        node = self.scene[node_id]
        if self._run is None or not self._run.literal_names or node.kind is not Kind.OBJECT:
            return True
        classes = self.scene.domain.classes
        if classes.canonical(node.cls) == classes.canonical(name):
            return True
        is_class = bool(classes.abilities(name)) or singular(node.cls).endswith(singular(name))
        return not is_class and name not in table("housekeeping")["also_classes"]

    def existing(self, selector: Selector) -> list[str]:
        """The matching nodes, without those that a whole search did not turn up."""
        if self._run and selector in self._run.exhausted:
            return [node_id for node_id in self.ids(selector) if self.scene.site(node_id)]
        return list(self.ids(selector))

    # Objects that memory may lack

    def may_be_more(self, selector: Selector) -> bool:
        """Whether looking on and in furniture could find a match that memory lacks."""
        if self._run is None:
            return False
        if selector not in self._may_be_more:
            self._may_be_more[selector] = bool(self.object_names(selector))
        return self._may_be_more[selector]

    def is_open_ended(self, selector: Selector) -> bool:
        """Whether the building may have matches that the map lacks. It has no unmapped rooms."""
        for name in selector.names:
            if not is_only_an_id(name, self.scene) and self._kinds_named(name) != {Kind.PLACE}:
                return True
        return False

    def object_names(self, selector: Selector) -> list[str]:
        """The selector's names that are, or may be, classes or kinds of objects."""
        names = []
        for name in selector.names:
            kinds = self._kinds_named(name)
            if not is_only_an_id(name, self.scene) and (not kinds or Kind.OBJECT in kinds):
                names.append(name)
        return names

    def add_placeholder(self, selector: Selector) -> str | None:
        """Add a node that stands for a match yet to be found, and return its id.

        Returns none if no search could find another match.
        """
        if not self._run or selector in self._run.exhausted or not self.may_be_more(selector):
            return None
        name = self.object_names(selector)[0]
        similar = self.ids(replace(selector, filters=()))
        can = frozenset[Ability]() if similar else _PLACEHOLDER_ABILITIES
        for node_id in similar:
            can |= self.scene[node_id].can
        can |= self.scene.domain.classes.abilities(name)
        self._placeholders += 1
        placeholder = f"{name}?{self._placeholders}"
        self.scene.put(Node(placeholder, Kind.OBJECT, class_of(name), can=can))
        return placeholder

    def _kinds_named(self, name: str) -> set[Kind]:
        return {self.scene[node_id].kind for node_id in self.ids(Selector((name,)))}

    # Selectors that tell nodes apart by their state, such as "the dirty plates"

    def states_in(self, selector: Selector) -> list[State]:
        """The states by which a selector tells nodes apart."""
        return [state for test in selector.filters for state in self._states_tested(test)]

    def in_any_state(self, selector: Selector) -> list[str]:
        """The nodes that would match if states did not matter."""
        other_tests = tuple(test for test in selector.filters if not self._states_tested(test))
        return list(self.ids(replace(selector, filters=other_tests)))

    def furniture_by_state(self, selector: Selector) -> tuple[str, ...]:
        """The assets that a selector tells apart by a state, which the map may have wrong."""
        if self._run is None or not self.states_in(selector):
            return ()
        node_ids = self.in_any_state(selector)
        return tuple(node_id for node_id in node_ids if self.scene[node_id].kind is Kind.ASSET)

    def _states_tested(self, test: Filter) -> list[State]:
        states = self.scene.domain.states
        if isinstance(test, Like):
            return [states[name] for name in test.names if name in states]
        if isinstance(test, Was):
            return [test.state]
        return []
