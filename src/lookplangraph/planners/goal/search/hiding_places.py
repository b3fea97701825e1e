"""Where a thing could be, and how sure the looks so far are that it is not there."""

import math
from collections import Counter
from collections.abc import Iterable

from lookplangraph.memory import Memory
from lookplangraph.planners.goal.failures import StuckError
from lookplangraph.planners.goal.grounding.candidates import Candidates
from lookplangraph.planners.goal.regression.partial_plan import PartialPlan
from lookplangraph.scene.actions import Verb, act
from lookplangraph.scene.goals import From, Selector
from lookplangraph.scene.node import ABILITY_FOR, Ability, Kind, Node, Relation

SURE_ENOUGH = 0.05
"""A spot is done with once an object there would be missed less often than this."""
MAX_LOOKS = 3
"""Or after this many looks: a camera that has missed a thing thrice will go on missing it."""
MAX_VISITS = 3 * MAX_LOOKS
"""Ends the visits to a spot where something always goes wrong before the look."""

Bounds = tuple[str, ...] | None
"""The places or furniture to search; none means the whole building."""


class Spots:
    """A spot is an asset, or an object known at first hand that could hide something."""

    def __init__(self, memory: Memory) -> None:
        self._memory, self._scene = memory, memory.scene
        self._visits: Counter[str] = Counter()
        self.hinted: set[str] = set()
        """The places and assets that the user has pointed to."""
        self.skipped: dict[str, None] = {}
        """The spots that could not be searched, in order."""

    def within(self, bounds: Iterable[str] | None) -> list[Node]:
        scene = self._scene
        named = set(bounds or ())
        named |= {scene.site(n) or n for n in named if scene[n].kind is Kind.OBJECT}
        pointed_to = named | self.hinted
        assets = [scene[a] for a in scene.assets if a in pointed_to or self._could_carry(scene[a])]
        seen = (scene[node_id] for node_id in self._memory.seen)
        boxes = [n for n in seen if (_hides(n) or self._only_held(n)) and self._is_about(n)]
        spots = [*assets, *sorted(boxes, key=lambda box: box.id)]
        if bounds is None:
            return spots
        return [s for s in spots if s.id in named or not named.isdisjoint(scene.origin(s.id))]

    def looked_at(self) -> list[str]:
        return [s.id for s in self.within(None) if (s.id, Relation.ONTOP) in self._memory.looks]

    def unseen_rooms(self, bounds: Bounds) -> list[str]:
        """Those that may have furniture that the map lacks."""
        unseen = (place for place in self._scene.places if place not in self._memory.surveyed)
        return [place for place in unseen if bounds is None or place in bounds]

    def miss_rates(self, spot: Node) -> list[float]:
        """Of each look so far."""
        return self._memory.looks.get((spot.id, _side(spot)), [])

    def missed(self, spot: Node, plan: PartialPlan) -> float:
        """The chance that an object at a spot is unnoticed; 0 if another look will not help."""
        self.skipped.pop(spot.id, None)
        rates = self.miss_rates(spot)
        if math.prod(rates) < SURE_ENOUGH:
            return 0.0
        is_blind = 1.0 in rates
        if is_blind or not self._can_look(spot, plan):
            self.skipped[spot.id] = None
            return 0.0
        if spot.closed and _hides(spot) and not _can_open(spot, plan):
            self.skipped[spot.id] = None
            top_was_seen = (spot.id, Relation.ONTOP) in self._memory.looks
            return 0.0 if top_was_seen else 1.0
        spent = len(rates) >= MAX_LOOKS or (spot.id, _side(spot)) in self._memory.exhausted
        return 0.0 if spent else math.prod(rates)

    def look(self, plan: PartialPlan, spot_id: str) -> None:
        self._visits[spot_id] += 1
        spot = self._scene[spot_id]
        plan.look(spot_id, inside=_hides(spot) and _can_open(spot, plan))

    def _could_carry(self, asset: Node) -> bool:
        """A lamp or a door could not, unless the map says so. Unheard-of furniture could."""
        if not asset.can.isdisjoint(ABILITY_FOR.values()) or self._scene.children(asset.id):
            return True
        was_laden = asset.id in self._memory.map and self._memory.map.children(asset.id)
        return bool(was_laden) or not (asset.can or self._scene.domain.classes.is_known(asset.cls))

    def _is_about(self, box: Node) -> bool:
        """Whether an object has a known place, and nobody has it."""
        with_someone = self._scene.root(box.id).kind is Kind.PERSON
        return box.kind is Kind.OBJECT and bool(self._scene.site(box.id)) and not with_someone

    def _only_held(self, node: Node) -> bool:
        """Whether an object could carry things, and has been in the hand but never in view."""
        carries = not node.can.isdisjoint(ABILITY_FOR.values())
        return carries and (node.id, Relation.ONTOP) not in self._memory.looks

    def _can_look(self, spot: Node, plan: PartialPlan) -> bool:
        scene, facilities = self._scene, plan.facilities
        if self._visits[spot.id] >= MAX_VISITS:
            return False
        root, look = scene.root(spot.id).id, act(Verb.DISCOVER, facilities.site(spot.id))
        try:
            first = facilities.surface(root, scene.agent_at) if root == scene.holding else look
        except StuckError:
            return False
        openings = (act(Verb.OPEN, door.id) for door in scene.closed_around(spot.id))
        return not any(map(facilities.obstacle, (first, *openings)))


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


def _can_open(spot: Node, plan: PartialPlan) -> bool:
    return not plan.facilities.obstacle(act(Verb.OPEN, spot.id))


def _hides(node: Node) -> bool:
    return Ability.OPEN in node.can and Ability.CONTAIN in node.can


def _side(spot: Node) -> Relation:
    return Relation.INSIDE if _hides(spot) else Relation.ONTOP
