"""The scene graph: what is where, and where the robot is."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise, starmap
from typing import NamedTuple

from lookplangraph.scene.actions import Verb
from lookplangraph.scene.domain import BUILT_IN, Domain
from lookplangraph.scene.floor import FloorPlan, Route, Way, way
from lookplangraph.scene.hierarchy import Hierarchy
from lookplangraph.scene.node import Ability, Kind, Node, Relation, State
from lookplangraph.scene.rules import Rules

MAX_DEPTH = 50
"""How many objects may be stacked or nested in one another."""


class Doorways(NamedTuple):
    """The ways between places that a door stands in the way of."""

    closed: dict[Way, str]
    """The ways whose door the robot may open, each with that door's id."""
    barred: frozenset[Way]
    """The ways whose door is locked, or which a rule forbids it to open or pass."""
    shut: frozenset[Way]
    """The closed and the barred ways together."""


class Scene(Hierarchy):
    """A building's nodes, the ways between its places, the robot's place, and the owner's rules.

    Places hold assets, and assets carry objects, which may carry others. Doors join places, and
    people are at places or assets. `scene["mug_1"]` gives a `Node` by its id, `"mug_1" in scene`
    tests for one, and `for node in scene` goes through all of them.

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
        domain: Domain = BUILT_IN,
    ) -> None:
        super().__init__(nodes, holding=holding, user_at=user_at, domain=domain)
        doorways = filter(None, (self[door].between for door in self.doors))
        self.floor = FloorPlan([self[place] for place in self.places], [*connections, *doorways])
        self.rules = Rules(domain=domain)
        self.unable: frozenset[str] = frozenset()
        """The skills that this robot does not have."""
        self._doorways: tuple[object, Doorways] | None = None
        """The cached doorways, with the rules and the lacking skills that they were found for."""
        self.agent_at = agent_at
        """The id of the place or the asset where the robot is."""

    def site(self, node_id: str) -> str | None:
        """The id of the place or asset where the robot must be to touch a node.

        It is none if that is not known. Anywhere in a place will do for its doors, and for a person
        who is at no asset.
        """
        root = self.root(node_id)
        if root.id == self.holding:
            return self.agent_at
        if root.kind is Kind.OBJECT or (root.kind is Kind.ASSET and not root.parent):
            return None
        if root.kind in (Kind.ASSET, Kind.PLACE):
            return root.id
        spots = root.between or ((root.at,) if root.at else ())
        if self.here in spots:
            return self.agent_at
        return min(spots, key=self._remoteness, default=None)

    def _remoteness(self, spot: str) -> tuple[float, float]:
        """A key to sort spots by: first the doors to open on the way, and then the metres."""
        route = self.route(self.agent_at, spot)
        return (len(route.doors), route.length) if route else (math.inf, math.inf)

    @property
    def here(self) -> str:
        """The place that the robot is in."""
        return self._nodes[self.agent_at].parent or self.agent_at

    def place_of(self, node_id: str) -> str | None:
        """The id of the place that a node is in; none if that is not known."""
        site = self.site(node_id)
        return site and (self._nodes[site].parent or site)

    def in_reach(self, node_id: str) -> bool:
        """Whether the robot can touch a node from where it is, with no door in the way."""
        return self.site(node_id) == self.agent_at and not self.closed_around(node_id)

    def route(self, start: str, end: str, *, opening: bool = False) -> Route | None:
        """The shortest route that the rules allow from one node to another, if there is one.

        It leads through closed doors only if no other route exists, or if `opening` is true.
        """
        first, last = self.site(start), self.site(end)
        if first is None or last is None:
            return None
        ends, avoid = (self[first], self[last]), self.rules.off_limits
        if not self.doors:
            return self.floor.route(*ends, avoid)
        closed, barred, shut = self.doorways()
        route = None if opening else self.floor.route(*ends, avoid, shut)
        route = route or self.floor.route(*ends, avoid, barred)
        if route is None:
            return None
        ways = starmap(way, pairwise(route.places))
        doors = tuple(closed[each] for each in ways if each in closed)
        return replace(route, doors=doors)

    def metres_between(self, first: str, last: str, *, opening: bool = False) -> float:
        """The length of the shortest allowed route between two places; infinite if there is none.

        It leads through closed doors only with `opening`.
        """
        avoid = self.rules.off_limits
        if last in avoid:
            return math.inf
        if first == last:
            return 0.0
        barred = frozenset[Way]()
        if self.doors:
            barred = self.doorways().barred if opening else self.doorways().shut
        return self.floor.distance(first, last, avoid, barred)

    def doors_at(self, place: str) -> list[Node]:
        """The doors that lead out of a place."""
        return [self[door] for door in self._doors_at.get(place, ())]

    def doors_between(self, a: str, b: str) -> list[Node]:
        """The doors that join two places."""
        return [door for door in self.doors_at(a) if door.between in ((a, b), (b, a))]

    def doorways(self) -> Doorways:
        """The ways that doors close or bar now. Of several doors in one way, the easiest counts."""
        circumstances = self.rules.in_force, self.unable
        if self._doorways is None or circumstances != self._doorways[0]:
            self._doorways = circumstances, self._find_doorways(map(self.__getitem__, self.doors))
        return self._doorways[1]

    def _update_doorways(self, ends: Way) -> None:
        """Bring the cached doorways up to date after a change to the doors of one way.

        To go through every door again would make a tour of the building quadratic.
        """
        if self._doorways is None or self._doorways[0] != (self.rules.in_force, self.unable):
            self._doorways = None
            return
        circumstances, before = self._doorways
        here = self._find_doorways(self.doors_between(*ends))
        closed = before.closed.copy()
        closed.pop(ends, None)
        barred = (before.barred - {ends}) | here.barred
        shut = (before.shut - {ends}) | here.shut
        self._doorways = circumstances, Doorways(closed | here.closed, barred, shut)

    def _find_doorways(self, doors: Iterable[Node]) -> Doorways:
        with_a_door: set[Way] = set()
        standing_open: set[Way] = set()
        openable: dict[Way, str] = {}
        for door in doors:
            if not door.between:
                continue
            ends = way(*door.between)
            with_a_door.add(ends)
            if self.rules.bans(Verb.GOTO, door):
                continue
            if not door.closed:
                standing_open.add(ends)
            elif self._may_open(door):
                openable[ends] = door.id
        shut = frozenset(with_a_door - standing_open)
        closed = {ends: door_id for ends, door_id in openable.items() if ends in shut}
        return Doorways(closed, shut.difference(closed), shut)

    def _may_open(self, door: Node) -> bool:
        if State.LOCKED in door.states or Ability.OPEN not in door.can:
            return False
        return Verb.OPEN not in self.unable and not self.rules.bans(Verb.OPEN, door)

    def put(self, node: Node) -> None:
        """Add a node that is not a place, or replace the one that has this id."""
        old = self._nodes.get(node.id)
        self._nodes[node.id] = node
        self.revision += 1
        if node.between and old is not None and old.between == node.between:
            self._update_doorways(way(*node.between))
        elif node.kind is Kind.DOOR:
            self._doorways = None
            self._index()
        if node.id == self.user:
            self.user_at = node.at
        if old is not None and old.parent == node.parent:
            return
        if old is not None:
            self._detach(old)
        if node.parent is not None:
            self._children[node.parent] = (*self._children.get(node.parent, ()), node.id)
        if node.kind is not Kind.OBJECT:
            self._index()

    def move(self, node_id: str, parent: str | None, relation: Relation | None = None) -> None:
        """Give an object a new carrier, or none. Its pose and its last sighting no longer hold."""
        node = self[node_id]
        self.put(
            replace(node, parent=parent, relation=relation, position=None, yaw=None, seen=None)
        )

    def locate(self, node_id: str, spot: str | None) -> None:
        """Say where an asset or a person now is, or with `None` that this is not known.

        The `spot` is a place for an asset, and a place or an asset for a person.
        """
        node = self[node_id]
        if spot == (node.at or node.parent):
            return
        unposed = replace(node, position=None, yaw=None, approach=None)
        if node.kind is Kind.PERSON:
            self.put(replace(unposed, at=spot))
            return
        if self.agent_at == node_id:
            self.agent_at = self.here
        for person in self.people:
            if self[person].at == node_id:
                self.locate(person, node.parent)
        for item in self.contents(node_id):
            self.move(item.id, item.parent, item.relation)
        self.put(replace(unposed, parent=spot))

    def gain(self, node_id: str, *states: State) -> None:
        """Give a node these states, and take their opposites away."""
        node = self[node_id]
        if not node.states.issuperset(states):
            self.put(node.gaining(*states))

    def lose(self, node_id: str, *states: State) -> None:
        """Take these states away from a node."""
        self.put(replace(self[node_id], states=self[node_id].states.difference(states)))

    def remove(self, node_id: str) -> None:
        """Delete an object. The place of what it carried becomes unknown."""
        for child in self.children(node_id):
            self.move(child.id, None)
        self._detach(self._nodes.pop(node_id))
        self.revision += 1

    def _detach(self, node: Node) -> None:
        if node.parent is not None:
            siblings = self._children[node.parent]
            index = siblings.index(node.id)
            self._children[node.parent] = siblings[:index] + siblings[index + 1 :]
