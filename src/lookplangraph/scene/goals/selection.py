"""Which nodes of a scene a selector means."""

from __future__ import annotations

from collections import defaultdict

from lookplangraph.knowledge.words import singular
from lookplangraph.scene.formulas.tree import Filter, From, Goal, Like, Selector, Was, selectors
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Kind, Node, State

ANY_OBJECT = "object"


def matching(selector: Selector, scene: Scene) -> list[Node]:
    """The nodes that a selector means, if this scene is the start."""
    return [scene[node_id] for node_id in Selection(scene).ids(selector)]


def goal_objects(goal: Goal, scene: Scene) -> list[Node]:
    """The objects that some name in a goal could stand for."""
    named = {node.id for selector in selectors(goal) for node in matching(selector, scene)}
    return [node for node in scene.objects() if node.id in named]


class Selection:
    """Answers selectors about the scene at the start, and remembers the answers."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._classes: dict[str, list[str]] = defaultdict(list)
        for node in scene:
            self._classes[node.cls].append(node.id)
        self._answers: dict[Selector, dict[str, None]] = {}

    def ids(self, selector: Selector) -> dict[str, None]:
        """The ids of the matching nodes, as an ordered set."""
        if selector not in self._answers:
            if selector.exact:
                named = [name for name in selector.names if name in self._scene]
            else:
                alternatives = (node_id for name in selector.names for node_id in self._named(name))
                named = self._by_barred_source_id(selector.names) or list(alternatives)
            self._answers[selector] = dict.fromkeys(
                node_id
                for node_id in named
                if all(self.passes(self._scene[node_id], test) for test in selector.filters)
            )
        return self._answers[selector]

    def passes(self, node: Node, test: Filter) -> bool:
        match test:
            case Was(state):
                found = state in self.first_states(node)
            case From(source):
                found = any(parent in self.ids(source) for parent in self._scene.origin(node.id))
            case Like(names):
                found = any(self._is_like(node, name) for name in names)
        return found != test.negated

    def first_states(self, node: Node) -> frozenset[State]:
        return node.states

    def covers(self, name: str, node_id: str) -> bool:
        """Whether a name that no node has exactly stands for this node's class."""
        return self._scene.domain.classes.is_a(self._scene[node_id].cls, name)

    def _named(self, name: str) -> list[str]:
        scene = self._scene
        whole_kind = {"door": scene.doors, "person": scene.people}.get(singular(name), ())
        by_id, by_class = [name] if name in scene else [], self._classes.get(name, [])
        if by_id or by_class:
            return [*by_id, *by_class, *whole_kind]
        if singular(name) == ANY_OBJECT:
            return [node.id for node in scene if node.kind is Kind.OBJECT]
        classes = [cls for cls in self._classes if _spelling(cls) == _spelling(name)]
        classes = classes or [c for c, ids in self._classes.items() if self.covers(name, ids[0])]
        of_class = [node_id for cls in classes for node_id in self._classes[cls]]
        return [*of_class, *whole_kind] or self._by_source_id(name) or self._by_role(name)

    def _by_source_id(self, name: str) -> list[str]:
        """`o59` and `o_59` are both `O(59)`."""
        sourced = [(node.id, slug(node.source_id)) for node in self._scene if node.source_id]
        same = [node_id for node_id, source in sourced if source == name]
        bare = name.replace("_", "")
        return same or [i for i, source in sourced if source.replace("_", "") == bare]

    def _by_barred_source_id(self, names: tuple[str, ...]) -> list[str]:
        """ProcTHOR's `Dresser|2|0` is one node, though it reads as three alternatives."""
        if len(names) == 1:
            return []
        sourced = ((node.id, node.source_id) for node in self._scene if node.source_id)
        return [i for i, source in sourced if tuple(map(slug, source.split("|"))) == names]

    def _by_role(self, name: str) -> list[str]:
        """The people who have this among their attributes, as a nurse does."""
        people = (self._scene[person] for person in self._scene.people)
        return [p.id for p in people if singular(name) in map(singular, map(slug, p.attributes))]

    def _is_like(self, node: Node, name: str) -> bool:
        if name in self.first_states(node) or node.id in self.ids(Selector((name,))):
            return True
        return _words(name) <= _words(slug(" ".join(node.attributes)))


def _spelling(name: str) -> str:
    return singular(name.replace("_", ""))


def _words(name: str) -> set[str]:
    """The words of a slug, such that `peter`, `peters` and `peter_s` are alike."""
    found = {singular(word) or word for word in name.split("_")}
    return found - {"s"} if "_s" in name else found
