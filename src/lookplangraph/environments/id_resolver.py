"""Works out which node of the true scene the agent means by one of its own ids.

The agent makes up ids for the objects that it finds, and may take one mug for another. So, like a
real gripper, the world takes the object that is where and as the agent believes.
"""

from collections.abc import Iterator

from lookplangraph.scene.graph import Scene
from lookplangraph.scene.likeness import agreement, could_be, looks, sighting_of
from lookplangraph.scene.node import Kind, Node


class IdResolver:
    """Finds an object by its class, place and appearance, and any other node by its id."""

    def __init__(self, truth: Scene) -> None:
        self._truth = truth
        self._true_ids: dict[str, str] = {}
        """The true id behind each id that the agent has acted on."""
        self._used: set[str] = set()
        """The true ids that have been acted on."""

    def remember(self, true_ids: dict[str, str]) -> None:
        """Note what the ids of a successful action stood for, to prefer the same from now on."""
        self._true_ids |= true_ids
        self._used.update(true_ids.values())

    def resolve(self, believed: Node, belief: Scene, *, by_hand: bool = True) -> str | None:
        """Return a believed node's true id, or None if nothing fits it.

        For a skill that is done `by_hand`, an object must be within reach.
        """
        truth = self._truth
        if believed.kind is not Kind.OBJECT:
            exists = believed.id in truth and truth[believed.id].kind is believed.kind
            return believed.id if exists else None
        if believed.id == belief.holding:
            return truth.holding
        carrier = None
        if believed.parent:
            carrier = self._true_ids.get(believed.parent) or self.resolve(
                belief[believed.parent], belief, by_hand=by_hand
            )
        if not by_hand or belief.site(believed.id) == belief.agent_at:
            exact = self._exact_match(believed, belief, carrier)
            if exact and (not by_hand or truth.in_reach(exact)):
                return exact
        return self._best_match(believed, belief, carrier, by_hand)

    def _exact_match(self, believed: Node, belief: Scene, carrier: str | None) -> str | None:
        """Find an object that is just where and as the agent believes, which spares a search."""
        truth, known = self._truth, self._true_ids.get(believed.id)

        def is_alike(node: Node) -> bool:
            same_spot = (node.parent, node.relation) == (carrier, believed.relation)
            return same_spot and (node.cls, node.states) == (believed.cls, believed.states)

        if known and known in truth and is_alike(truth[known]):
            return known
        wanted = looks(sighting_of(belief, believed))
        for node in self._namesake_and_neighbours(believed.id, carrier):
            is_free = node.id not in self._used and node.attributes == believed.attributes
            if is_free and is_alike(node) and looks(sighting_of(truth, node)) == wanted:
                return node.id
        return None

    def _namesake_and_neighbours(self, node_id: str, carrier: str | None) -> Iterator[Node]:
        if node_id in self._truth:
            yield self._truth[node_id]
        if carrier:
            yield from self._truth.each_child(carrier)

    def _best_match(
        self, believed: Node, belief: Scene, carrier: str | None, by_hand: bool
    ) -> str | None:
        """Find the object at hand that is most like a believed one."""
        truth, expected = self._truth, sighting_of(belief, believed)
        known, believed_site = self._true_ids.get(believed.id), belief.site(believed.id)
        site = truth.agent_at if by_hand else believed_site
        candidates = [
            node
            for node in self._objects_at_hand(site, by_hand)
            if could_be(expected, node, classes=truth.domain.classes)
        ]
        if by_hand and believed_site != belief.agent_at:
            # The agent thinks that it is elsewhere, so no mere look-alike will do.
            candidates = [node for node in candidates if node.id == (known or believed.id)]
        # Two things that the agent believes to stand side by side are not one and the same.
        neighbours = belief.children(believed.parent) if believed.parent else []
        taken = {self._true_ids.get(neighbour.id) for neighbour in neighbours} - {known}

        def fit(node: Node) -> tuple[int, ...]:
            same_class, same_attributes, *details = agreement(expected, sighting_of(truth, node))
            spot = node.parent == carrier, node.relation == believed.relation
            tie_breaks = node.id == known, node.id not in self._used, node.id == believed.id
            return same_class, same_attributes, *spot, node.id not in taken, *details, *tie_breaks

        return max(candidates, key=fit).id if candidates else None

    def _objects_at_hand(self, site: str | None, by_hand: bool) -> Iterator[Node]:
        """Yield the objects that a skill could act on, at a site or with the people there."""
        truth = self._truth
        people = [person for person in truth.people if truth.site(person) == site]
        for carrier in filter(None, [site, truth.holding, *people]):
            for node in truth.contents(carrier):
                if node.kind is not Kind.OBJECT:
                    continue
                if truth.in_reach(node.id) or (not by_hand and truth.site(node.id) == site):
                    yield node
