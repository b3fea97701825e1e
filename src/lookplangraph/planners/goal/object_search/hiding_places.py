"""Where a thing could be, and how sure the looks so far are that it is not there."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from lookplangraph.knowledge import sizes
from lookplangraph.memory import Memory
from lookplangraph.planners.goal.affordances import is_at_work
from lookplangraph.planners.goal.binding.candidates import Candidates
from lookplangraph.planners.goal.errors import NoPlanError
from lookplangraph.planners.goal.regression.plan_builder import PlanBuilder
from lookplangraph.scene.actions import Verb, act
from lookplangraph.scene.goals import From, Predicate, Selector
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Ability, Kind, Node, Relation, State
from lookplangraph.scene.observation import TO_RULE_OUT, UNSEARCHED_RISK, Thoroughness

MAX_TRIES = 9
"""How often the robot sets out for a place where something always goes wrong before the look."""

Bounds = tuple[str, ...] | None
"""The rooms or furniture to search; none means the whole building."""


class HidingPlace(NamedTuple):
    """Where one look is aimed: at a piece of furniture or an object, and behind its door or not."""

    node_id: str
    side: Relation


class HidingPlaces:
    """Lists where a search can look, and keeps track of the places that it has had to skip.

    The places are the building's furniture, and the seen objects that can carry others.
    """

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._scene = memory.scene
        self._tries: Counter[HidingPlace] = Counter()
        self._last_sightings: dict[str, dict[HidingPlace, int]] = {}
        """For each object, the places around it when it was last seen, with their looks by then."""
        self._looks_discounted: Counter[HidingPlace] = Counter()
        """How many of a place's first looks say nothing against a thing that was seen there."""
        self.hinted: set[str] = set()
        """The rooms and assets that the user has pointed to."""
        self.skipped: dict[HidingPlace, None] = {}
        """The places that could not be searched, in order."""

    # Listing places

    def of(self, selector: Selector, bounds: Bounds, candidates: Candidates) -> list[HidingPlace]:
        """Where a match could be.

        A container that is too small for it is not opened, unless the map or the user says so.
        """
        scene = self._scene
        known_ids = candidates.ids(Selector(selector.names))
        known = [scene[node_id] for node_id in known_ids if node_id in scene]
        length = _least_length(selector, known, candidates)
        pointed_to = self.hinted.union(*(scene.origin(node.id) for node in known))
        is_furniture = math.isinf(length)
        places = []
        for carrier in self._carriers(bounds):
            has_a_door = Ability.OPEN in carrier.can and Ability.CONTAIN in carrier.can
            if has_a_door and (carrier.id in pointed_to or length < _capacity(carrier, scene)):
                places.append(HidingPlace(carrier.id, Relation.INSIDE))
            elif not has_a_door or Ability.SUPPORT in carrier.can or is_furniture:
                places.append(HidingPlace(carrier.id, Relation.ONTOP))
        return places

    def looked_at(self) -> list[str]:
        """The furniture that has had a look."""
        return list(filter(self._was_looked_at, self._scene.assets))

    def unsurveyed_rooms(self, bounds: Bounds) -> list[str]:
        """The rooms whose furniture has not been seen, so that they may have more than the map."""
        rooms = [room for room in self._scene.places if room not in self._memory.surveyed]
        return [room for room in rooms if bounds is None or room in bounds]

    def lost_furniture(self, bounds: Bounds) -> list[str]:
        """The furniture that is to be searched, and is not where it was thought to be."""
        scene = self._scene
        if bounds is None:
            return [node.id for node in scene if _is_lost(node) and self._could_carry(node)]
        return [node_id for node_id in bounds if _is_lost(scene[node_id])]

    def unconfirmed_furniture(self, selector: Selector, candidates: Candidates) -> list[str]:
        """The furniture that may be or may carry a match, and whose room this run has not seen."""
        named = candidates.ids(Selector(selector.names))
        unconfirmed = []
        for node in self._scene:
            if node.kind is not Kind.ASSET or self._memory.evident(Predicate.NEAR, node.id):
                continue
            if node.id in named or self._could_carry(node):
                unconfirmed.append(node.id)
        return unconfirmed

    def _carriers(self, bounds: Bounds) -> list[Node]:
        """The furniture and the objects, within some bounds, on or in which a thing could be."""
        scene = self._scene
        named = set(bounds or ())
        for node_id in bounds or ():
            if scene[node_id].kind is Kind.OBJECT:
                named.add(scene.site(node_id) or node_id)
        carriers = []
        for asset in scene.assets:
            if asset in named or asset in self.hinted or self._could_carry(scene[asset]):
                carriers.append(scene[asset])
        containers = [node_id for node_id in self._memory.seen if scene[node_id].can_carry]
        carriers += [scene[each] for each in sorted(containers) if self._is_lying_about(each)]
        if bounds is None:
            return carriers

        def is_or_was_within(node: Node) -> bool:
            around_it = [outer.id for outer in scene.ancestors(node.id)]
            return not named.isdisjoint((node.id, *around_it, *scene.origin(node.id)))

        return list(filter(is_or_was_within, carriers))

    def _could_carry(self, asset: Node) -> bool:
        """A lamp could not, unless the map has a thing on it. Furniture of unknown class could."""
        if asset.can_carry or self._scene.children(asset.id):
            return True
        if asset.id in self._memory.map and self._memory.map.children(asset.id):
            return True
        return not (asset.can or self._scene.domain.classes.is_known(asset.cls))

    def _is_lying_about(self, node_id: str) -> bool:
        """Whether an object has a known place, and no person has it."""
        is_with_someone = self._scene.root(node_id).kind is Kind.PERSON
        return bool(self._scene.site(node_id)) and not is_with_someone

    # Looking

    def looks(self, place: HidingPlace) -> int:
        """How many looks have shown a place."""
        return len(self._memory.looks.get(place, ()))

    def risk(self, place: HidingPlace) -> float:
        """The chance that the looks so far would all have missed an object at a place."""
        miss_rates = self._memory.looks.get(place, ())
        return math.prod(miss_rates[self._looks_discounted[place] :])

    def note_sightings(self, node_ids: Iterable[str]) -> None:
        """Note the objects that a look has just shown, in case later looks overlook them."""
        for node_id in node_ids:
            if node_id not in self._scene:
                continue
            carriers = self._scene.ancestors(node_id)
            places = [HidingPlace(carrier.id, side) for carrier in carriers for side in Relation]
            self._last_sightings[node_id] = {place: self.looks(place) for place in places}

    def discount_looks(self, selector: Selector, candidates: Candidates) -> None:
        """Where a match was seen and has since been lost, count only the looks since it was seen.

        Memory drops an object after two misses. For a fallible camera, that does not rule it out.
        """
        for node_id in candidates.ids(Selector(selector.names)):
            if node_id not in self._last_sightings or node_id in self._memory.handled:
                continue
            if node_id in self._scene and self._scene.site(node_id):
                continue
            for place, looks_by_then in self._last_sightings[node_id].items():
                if self._looks_discounted[place] < looks_by_then < self.looks(place):
                    self._looks_discounted[place] = looks_by_then

    def is_worth_a_look(self, place: HidingPlace, plan: PlanBuilder, need: Thoroughness) -> bool:
        """Whether a place needs another look and can have one. It updates `skipped`."""
        self.skipped.pop(place, None)
        if self.risk(place) <= need.risk:
            return False
        is_camera_blind = 1.0 in self._memory.looks.get(place, ())
        if is_camera_blind or not self._can_get_to(place, plan):
            self.skipped[place] = None
            return False
        if place in self._memory.exhausted:
            return False
        if not self._can_see_into(place, plan):
            self.skipped[place] = None
            return not self._was_looked_at(place.node_id)  # It may be open, or have stopped.
        if self.looks(place) < need.looks:
            return True
        if need is TO_RULE_OUT and self.risk(place) > UNSEARCHED_RISK:
            self.skipped[place] = None
        return False

    def count_try(self, place: HidingPlace) -> None:
        """Note that the robot sets out for a place, so that it gives up if no look comes about."""
        self._tries[place] += 1

    def add_look(self, plan: PlanBuilder, place: HidingPlace) -> None:
        """Add the steps of a look at a place to a plan."""
        inside = place.side is Relation.INSIDE and self._can_see_into(place, plan)
        if inside and self._may_be_shut(place.node_id):
            plan.scene.gain(place.node_id, State.CLOSED)
        plan.look(place.node_id, inside=inside)

    def _was_looked_at(self, node_id: str) -> bool:
        return (node_id, Relation.ONTOP) in self._memory.looks

    def _can_see_into(self, place: HidingPlace, plan: PlanBuilder) -> bool:
        if place.side is Relation.ONTOP or not self._may_be_shut(place.node_id):
            return True
        return _may_open(plan.scene[place.node_id], plan)

    def _may_be_shut(self, node_id: str) -> bool:
        """A door that only the map calls open counts as shut, once a look has failed to show it."""
        if self._scene[node_id].closed:
            return True
        return self._was_looked_at(node_id) and not self._memory.evident(State.OPEN, node_id)

    def _can_get_to(self, place: HidingPlace, plan: PlanBuilder) -> bool:
        scene, affordances = self._scene, plan.affordances
        if self._tries[place] - self.looks(place) >= MAX_TRIES:
            return False
        root = scene.root(place.node_id).id
        if root == scene.holding:
            try:
                first_action = affordances.best_put_down(root, scene.agent_at)
            except NoPlanError:
                return False
        else:
            first_action = act(Verb.DISCOVER, affordances.site(place.node_id))
        if affordances.obstacle(first_action):
            return False
        return all(_may_open(door, plan) for door in scene.closed_around(place.node_id))


def bounds_of(selector: Selector, candidates: Candidates) -> Bounds:
    """The furniture or rooms to which a `from` filter confines the search for a selector."""
    for test in selector.filters:
        if not isinstance(test, From) or test.negated:
            continue
        if candidates.may_be_more(test.source):  # Such as a box, which may have its own `from`.
            if outer := bounds_of(test.source, candidates):
                return outer
            continue
        sources = tuple(candidates.ids(test.source))
        if all(candidates.scene[source].kind is not Kind.OBJECT for source in sources):
            return sources
    return None


def _least_length(selector: Selector, known: list[Node], candidates: Candidates) -> float:
    """The length of the smallest object that a selector could mean; infinite for furniture."""
    classes = candidates.scene.domain.classes
    lengths = [sizes.least_length(name, classes) for name in candidates.object_names(selector)]
    for node in known:
        if node.kind is Kind.OBJECT:
            lengths.append(max(node.size) if node.size else sizes.least_length(node.cls, classes))
    return min(lengths, default=math.inf)


def _capacity(container: Node, scene: Scene) -> float:
    """The longest thing that fits. With a size, that is the diagonal, along which it may lie."""
    if container.size:
        return math.hypot(*container.size)
    return sizes.capacity(container.cls, scene.domain.classes)


def _may_open(node: Node, plan: PlanBuilder) -> bool:
    """A search never stops an appliance that is running."""
    return not is_at_work(node) and not plan.affordances.obstacle(act(Verb.OPEN, node.id))


def _is_lost(node: Node) -> bool:
    return node.kind is Kind.ASSET and node.parent is None
