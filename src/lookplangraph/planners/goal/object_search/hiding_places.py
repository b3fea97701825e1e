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
from lookplangraph.scene.goals import From, Selector
from lookplangraph.scene.node import ABILITY_FOR, Ability, Kind, Node, Relation, State

MAX_TRIES = 9
"""How often the robot sets out for a spot where something always goes wrong before the look."""
UNSEARCHED = 0.1
"""A spot counts as not searched if all the looks that it is worth leave a greater risk."""

Bounds = tuple[str, ...] | None
"""The places or furniture to search; none means the whole building."""


class HidingPlace(NamedTuple):
    """Where one look is aimed: at a piece of furniture or an object, and behind its door or not."""

    node_id: str
    side: Relation


class Rigour(NamedTuple):
    """When a spot is done with, for a camera that can overlook things."""

    risk: float
    """Once an object there would have been missed less often than this."""
    looks: int
    """Or after this many looks."""


TO_FIND = Rigour(0.05, 3)
"""Enough to say that a thing was not found."""
TO_RULE_OUT = Rigour(0.001, 10)
"""Enough to say `done`, where one more thing would make that false."""


class HidingPlaces:
    """The spots of a building: its furniture, and the seen objects that can carry others."""

    def __init__(self, memory: Memory) -> None:
        self._memory, self._scene = memory, memory.scene
        self._tries: Counter[HidingPlace] = Counter()
        self.hinted: set[str] = set()
        """The places and assets that the user has pointed to."""
        self.skipped: dict[HidingPlace, None] = {}
        """The spots that could not be searched, in order."""

    def of(self, selector: Selector, bounds: Bounds, candidates: Candidates) -> list[HidingPlace]:
        """Where a match could be. A container that is too small for it is not opened."""
        scene = self._scene
        known = [scene[n] for n in candidates.ids(Selector(selector.names)) if n in scene]
        length = _least_length(selector, known, candidates)
        has_held_one = {holder for node in known for holder in scene.origin(node.id)}
        spots = []
        for node in self._carriers(bounds):
            is_pointed_to = node.id in has_held_one or node.id in self.hinted
            if _hides(node) and (is_pointed_to or length < _capacity(node)):
                spots.append(HidingPlace(node.id, Relation.INSIDE))
            elif not _hides(node) or Ability.SUPPORT in node.can or math.isinf(length):
                spots.append(HidingPlace(node.id, Relation.ONTOP))
        return spots

    def looked_at(self) -> list[str]:
        """The furniture that has had a look."""
        return [n for n in self._scene.assets if (n, Relation.ONTOP) in self._memory.looks]

    def unseen_rooms(self, bounds: Bounds) -> list[str]:
        """Those that may have furniture that the map lacks."""
        unseen = (place for place in self._scene.places if place not in self._memory.surveyed)
        return [place for place in unseen if bounds is None or place in bounds]

    def lost_furniture(self, bounds: Bounds) -> list[str]:
        """What could carry things, and is not where it was thought to be."""
        scene = self._scene
        nodes = scene if bounds is None else map(scene.__getitem__, bounds)
        lost = (node for node in nodes if node.kind is Kind.ASSET and node.parent is None)
        return [node.id for node in lost if bounds or self._could_carry(node)]

    def looks(self, spot: HidingPlace) -> int:
        """How many looks have shown a spot."""
        return len(self._memory.looks.get(spot, ()))

    def risk(self, spot: HidingPlace) -> float:
        """The chance that every look so far has missed an object that is at a spot."""
        return math.prod(self._memory.looks.get(spot, ()))

    def worth_a_look(self, spot: HidingPlace, plan: PlanBuilder, rigour: Rigour) -> bool:
        """Whether a spot is not yet done with, and a look could help. It notes what is skipped."""
        memory = self._memory
        self.skipped.pop(spot, None)
        if self.risk(spot) <= rigour.risk:
            return False
        is_blind = 1.0 in memory.looks.get(spot, ())
        if is_blind or not self._can_get_to(spot, plan):
            self.skipped[spot] = None
            return False
        if spot in memory.exhausted:
            return False
        if not self._can_see_into(spot, plan):  # It may turn out to be open, or to have stopped.
            self.skipped[spot] = None
            return (spot.node_id, Relation.ONTOP) not in memory.looks
        is_spent = self.looks(spot) >= rigour.looks
        if is_spent and rigour is TO_RULE_OUT and self.risk(spot) > UNSEARCHED:
            self.skipped[spot] = None
        return not is_spent

    def set_out_for(self, spot: HidingPlace) -> None:
        """Count a try, so that a spot where no look ever comes about is given up."""
        self._tries[spot] += 1

    def look(self, plan: PlanBuilder, spot: HidingPlace) -> None:
        """Add the steps of a look at a spot."""
        goes_inside = spot.side is Relation.INSIDE and self._can_see_into(spot, plan)
        if goes_inside and self._may_be_shut(spot.node_id):
            plan.scene.gain(spot.node_id, State.CLOSED)
        plan.look(spot.node_id, inside=goes_inside)

    def _can_see_into(self, spot: HidingPlace, plan: PlanBuilder) -> bool:
        if spot.side is Relation.ONTOP or not self._may_be_shut(spot.node_id):
            return True
        return _may_open(plan.scene[spot.node_id], plan)

    def _may_be_shut(self, node_id: str) -> bool:
        """A door that only the map calls open is opened anyway, if a look has not shown it."""
        was_looked_at = (node_id, Relation.ONTOP) in self._memory.looks
        is_in_doubt = was_looked_at and not self._memory.evident(State.OPEN, node_id)
        return self._scene[node_id].closed or is_in_doubt

    def _carriers(self, bounds: Iterable[str] | None) -> list[Node]:
        scene = self._scene
        named = set(bounds or ())
        named |= {scene.site(n) or n for n in named if scene[n].kind is Kind.OBJECT}
        pointed_to = named | self.hinted
        assets = [scene[a] for a in scene.assets if a in pointed_to or self._could_carry(scene[a])]
        seen = (scene[node_id] for node_id in self._memory.seen)
        objects = [node for node in seen if _carries(node) and self._is_standing_about(node)]
        carriers = [*assets, *sorted(objects, key=lambda node: node.id)]
        if bounds is None:
            return carriers
        return [n for n in carriers if n.id in named or not named.isdisjoint(scene.origin(n.id))]

    def _could_carry(self, asset: Node) -> bool:
        """A lamp or a door could not, unless the map says so. Unheard-of furniture could."""
        if _carries(asset) or self._scene.children(asset.id):
            return True
        was_laden = asset.id in self._memory.map and self._memory.map.children(asset.id)
        return bool(was_laden) or not (asset.can or self._scene.domain.classes.is_known(asset.cls))

    def _is_standing_about(self, node: Node) -> bool:
        """Whether an object has a known place, and nobody has it."""
        with_someone = self._scene.root(node.id).kind is Kind.PERSON
        return bool(self._scene.site(node.id)) and not with_someone

    def _can_get_to(self, spot: HidingPlace, plan: PlanBuilder) -> bool:
        scene, affordances = self._scene, plan.affordances
        if self._tries[spot] - self.looks(spot) >= MAX_TRIES:
            return False
        root, look = scene.root(spot.node_id).id, act(Verb.DISCOVER, affordances.site(spot.node_id))
        try:
            first = affordances.surface(root, scene.agent_at) if root == scene.holding else look
        except NoPlanError:
            return False
        doors = scene.closed_around(spot.node_id)
        return not affordances.obstacle(first) and all(_may_open(door, plan) for door in doors)


def sources(selector: Selector, candidates: Candidates) -> Bounds:
    """The furniture or places that a `from` filter confines a search to."""
    for test in selector.filters:
        if not isinstance(test, From) or test.negated:
            continue
        if candidates.may_be_more(test.source):
            outer = sources(test.source, candidates)
            if outer:
                return outer
            continue
        named = tuple(candidates.ids(test.source))
        if all(candidates.scene[source].kind is not Kind.OBJECT for source in named):
            return named
    return None


def _least_length(selector: Selector, known: list[Node], candidates: Candidates) -> float:
    """Of the smallest object that a selector could mean. Infinite if it means only furniture."""
    objects = [node for node in known if node.kind is Kind.OBJECT]
    lengths = [max(node.size) if node.size else sizes.least_length(node.cls) for node in objects]
    lengths += map(sizes.least_length, candidates.object_names(selector))
    return min(lengths, default=math.inf)


def _capacity(container: Node) -> float:
    """With a size, that is the diagonal, along which a thin thing may lie."""
    return math.hypot(*container.size) if container.size else sizes.capacity(container.cls)


def _may_open(node: Node, plan: PlanBuilder) -> bool:
    """A search never stops an appliance that is running."""
    return not is_at_work(node) and not plan.affordances.obstacle(act(Verb.OPEN, node.id))


def _carries(node: Node) -> bool:
    return not node.can.isdisjoint(ABILITY_FOR.values())


def _hides(node: Node) -> bool:
    return Ability.OPEN in node.can and Ability.CONTAIN in node.can
