"""The scene graph: what is where, and where the agent is."""

import copy
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from lookplangraph.scene.floor import FloorPlan, Route
from lookplangraph.scene.node import Kind, Node, Relation, State
from lookplangraph.scene.rules import Rules


class Scene:
    """Places hold assets, and assets carry objects, which may carry others.

    A scene changes in place. Its nodes are immutable, so `copy` is cheap.
    The constructor trusts its input; `formats` checks what comes from a file.
    """

    def __init__(
        self,
        nodes: Iterable[Node],
        agent_at: str,
        *,
        connections: Iterable[tuple[str, str]] = (),
        holding: str | None = None,
        user_at: str | None = None,
    ) -> None:
        self._nodes = {node.id: node for node in nodes}
        children = defaultdict(list)
        for node in self:
            if node.parent is not None:
                children[node.parent].append(node.id)
        self._children = {parent: tuple(ids) for parent, ids in children.items()}
        self.places = tuple(node.id for node in self if node.kind is Kind.PLACE)
        self.assets = tuple(node.id for node in self if node.kind is Kind.ASSET)
        self.floor = FloorPlan([self[place] for place in self.places], connections)
        self.rules = Rules()
        self.agent_at = agent_at
        self.holding = holding
        self.user_at = user_at
        self.origins: dict[str, tuple[str, ...]] = {}
        """For each object that the agent has moved, its ancestors before the first move."""

    def __getitem__(self, node_id: str) -> Node:
        return self._nodes[node_id]

    def __contains__(self, node_id: object) -> bool:
        return node_id in self._nodes

    def __iter__(self) -> Iterator[Node]:
        return iter(self._nodes.values())

    def __len__(self) -> int:
        return len(self._nodes)

    def copy(self) -> "Scene":
        twin = copy.copy(self)
        twin._nodes = self._nodes.copy()
        twin._children = self._children.copy()
        twin.origins = self.origins.copy()
        return twin

    def objects(self) -> list[Node]:
        return [node for node in self if node.kind is Kind.OBJECT]

    def children(self, node_id: str) -> list[Node]:
        return [self._nodes[child] for child in self._children.get(node_id, ())]

    def contents(self, node_id: str) -> list[Node]:
        """All that a node carries, at any depth, each carrier before what it carries."""
        return [n for child in self.children(node_id) for n in (child, *self.contents(child.id))]

    def ancestors(self, node_id: str) -> list[Node]:
        """A node's parent, that one's parent, and so on up to the place."""
        chain, node = [], self._nodes[node_id]
        while node.parent is not None:
            node = self._nodes[node.parent]
            chain.append(node)
        return chain

    def origin(self, node_id: str) -> tuple[str, ...]:
        """The ids of a node's ancestors before the agent moved it, nearest first."""
        if node_id in self.origins:
            return self.origins[node_id]
        return tuple(node.id for node in self.ancestors(node_id))

    def root(self, node_id: str) -> Node:
        """The asset that carries a node, or else the outermost object. An asset is its own."""
        node = self._nodes[node_id]
        while node.kind is Kind.OBJECT and node.parent is not None:
            node = self._nodes[node.parent]
        return node

    def site(self, node_id: str) -> str | None:
        """Where the agent must be to touch a node; none if that is not known."""
        root = self.root(node_id)
        if root.kind is not Kind.OBJECT:
            return root.id
        return self.agent_at if root.id == self.holding else None

    def place_of(self, node_id: str) -> str | None:
        site = self.site(node_id)
        return site and (self._nodes[site].parent or site)

    def closed_around(self, node_id: str) -> list[Node]:
        """The closed containers that a node is in, outermost first."""
        chain = [self._nodes[node_id], *self.ancestors(node_id)]
        shut = pairwise(chain)
        return [box for item, box in shut if item.relation is Relation.INSIDE and box.closed][::-1]

    def in_reach(self, node_id: str) -> bool:
        return self.site(node_id) == self.agent_at and not self.closed_around(node_id)

    def visible(self, node_id: str) -> list[Node]:
        """The children of a node that its own door does not hide."""
        closed = self._nodes[node_id].closed
        return [c for c in self.children(node_id) if not (closed and c.relation is Relation.INSIDE)]

    def route(self, start: str, end: str) -> Route | None:
        """The shortest way between two places or assets that the rules allow."""
        return self.floor.route(self[start], self[end], self.rules.off_limits)

    def put(self, node: Node) -> None:
        """Add an object, or replace the node that has this id."""
        old = self._nodes.get(node.id)
        if old is None or old.parent != node.parent:
            if old is not None:
                self._detach(old)
            if node.parent is not None:
                self._children[node.parent] = (*self._children.get(node.parent, ()), node.id)
        self._nodes[node.id] = node

    def move(self, node_id: str, parent: str | None, relation: Relation | None = None) -> None:
        """Give an object a new carrier, or none. Its mapped pose no longer holds."""
        self.put(replace(self[node_id], parent=parent, relation=relation, position=None, yaw=None))

    def gain(self, node_id: str, *states: State) -> None:
        self.put(self[node_id].gaining(*states))

    def remove(self, node_id: str) -> None:
        """Delete an object. The place of what it carried becomes unknown."""
        for child in self.children(node_id):
            self.move(child.id, None)
        self._detach(self._nodes.pop(node_id))

    def _detach(self, node: Node) -> None:
        if node.parent is not None:
            siblings = self._children[node.parent]
            self._children[node.parent] = tuple(i for i in siblings if i != node.id)
