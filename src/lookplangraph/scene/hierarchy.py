"""The nodes of a scene, and what carries what."""

import copy
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Self

from lookplangraph.scene.domain import Domain
from lookplangraph.scene.formulas.tree import Predicate
from lookplangraph.scene.node import ABILITY_FOR, Kind, Node, Relation
from lookplangraph.scene.skills import Atom, Parameter


class Hierarchy:
    """The nodes of a scene as a forest, in which each node's parent is what carries it.

    This is the base class of `Scene`. It knows nothing of routes or rules, so the code for rules,
    hazards and wording can use it without importing `graph`, which imports them.
    """

    def __init__(
        self, nodes: Iterable[Node], *, holding: str | None, user_at: str | None, domain: Domain
    ) -> None:
        self.domain = domain
        """The site's states, classes and skills, for `Action.parse` and `parse_goal`."""
        self.revision = 0
        """A counter that grows whenever a node changes, so that a cache can tell."""
        self._nodes = {node.id: node for node in nodes}
        children = defaultdict(list)
        for node in self:
            if node.parent is not None:
                children[node.parent].append(node.id)
        self._children = {parent: tuple(ids) for parent, ids in children.items()}
        self.places = tuple(node.id for node in self if node.kind is Kind.PLACE)
        """The ids of the places."""
        self._index()
        self.holding = holding
        """The id of the object in the robot's hand, if there is one."""
        self.user = user_at if user_at in self.people else None
        """The person who gives the instructions, if the map lists them."""
        self.user_at = self[self.user].at if self.user else user_at
        self.origins: dict[str, tuple[str, ...]] = {}
        """For each object that the robot has moved, its ancestors before the first move."""

    def _index(self) -> None:
        """List the assets, doors and people afresh."""
        self.assets = tuple(node.id for node in self if node.kind is Kind.ASSET and node.parent)
        """The ids of the assets whose place is known."""
        self.doors = tuple(node.id for node in self if node.kind is Kind.DOOR)
        self.people = tuple(node.id for node in self if node.kind is Kind.PERSON)
        """The ids of the people."""
        self._doors_at: dict[str, list[str]] = {}
        for door in self.doors:
            for place in self[door].between or ():
                self._doors_at.setdefault(place, []).append(door)

    def __getitem__(self, node_id: str) -> Node:
        return self._nodes[node_id]

    def __contains__(self, node_id: object) -> bool:
        return node_id in self._nodes

    def __iter__(self) -> Iterator[Node]:
        return iter(self._nodes.values())

    def __len__(self) -> int:
        return len(self._nodes)

    def copy(self) -> Self:
        """A scene that can be changed without changing this one."""
        twin = copy.copy(self)
        twin._nodes = self._nodes.copy()
        twin._children = self._children.copy()
        twin.origins = self.origins.copy()
        return twin

    def objects(self) -> list[Node]:
        """All the things that can be carried, also those whose place is unknown."""
        return [node for node in self if node.kind is Kind.OBJECT]

    def fitting(self, parameter: Parameter) -> list[Node]:
        """The nodes that a skill can take for one of its parameters."""
        return [node for node in self if self.domain.fits(parameter, node)]

    def children(self, node_id: str) -> list[Node]:
        """The assets of a place, or the objects directly on or in a carrier."""
        return [self._nodes[child] for child in self._children.get(node_id, ())]

    def each_child(self, node_id: str) -> Iterator[Node]:
        """The children one by one, for a search that will stop early."""
        return (self._nodes[child] for child in self._children.get(node_id, ()))

    def contents(self, node_id: str) -> list[Node]:
        """All that a node carries, at any depth, each carrier before what it carries."""
        found, waiting = [], list(reversed(self._children.get(node_id, ())))
        while waiting:
            child = waiting.pop()
            found.append(self._nodes[child])
            waiting += reversed(self._children.get(child, ()))
        return found

    def ancestors(self, node_id: str) -> list[Node]:
        """A node's parent, that one's parent, and so on up to the place."""
        chain, node = [], self._nodes[node_id]
        while node.parent is not None:
            node = self._nodes[node.parent]
            chain.append(node)
        return chain

    def origin(self, node_id: str) -> tuple[str, ...]:
        """The ids of a node's ancestors before the robot moved it, nearest first.

        A thing that turns up in a box which the robot has moved came from where the box did.
        """
        carriers = []
        while node_id not in self.origins and (parent := self._nodes[node_id].parent):
            carriers.append(parent)
            node_id = parent
        return (*carriers, *self.origins.get(node_id, ()))

    def root(self, node_id: str) -> Node:
        """The asset or person that carries a node, or else the outermost object, or itself."""
        node = self._nodes[node_id]
        while node.kind is Kind.OBJECT and node.parent is not None:
            node = self._nodes[node.parent]
        return node

    def closed_around(self, node_id: str) -> list[Node]:
        """The closed containers that a node is in, outermost first."""
        containers = []
        for item, carrier in pairwise([self._nodes[node_id], *self.ancestors(node_id)]):
            if item.relation is Relation.INSIDE and carrier.closed:
                containers.append(carrier)
        return containers[::-1]

    def visible(self, node_id: str) -> list[Node]:
        """The children of a node that its own door does not hide."""
        children = self.children(node_id)
        if not self._nodes[node_id].closed:
            return children
        return [child for child in children if child.relation is not Relation.INSIDE]

    def in_view(self, node_id: str) -> list[Node]:
        """All that a node carries and that no door hides, each carrier before its load."""
        found, waiting = [], self.visible(node_id)[::-1]
        while waiting:
            found.append(waiting.pop())
            waiting += self.visible(found[-1].id)[::-1]
        return found

    def relation_after(self, placement: Atom) -> Relation | None:
        """Whether a skill's placement leaves its object on or in the carrier.

        `at` leaves it in the carrier's usual way. A thing that a person has is neither.
        """
        if placement.predicate is not Predicate.AT:
            return Relation(placement.predicate)
        carrier = self[placement.names[1]]
        for relation in Relation:
            if ABILITY_FOR[relation] in carrier.can:
                return relation
        return None
