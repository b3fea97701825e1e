"""How far `all` and "none" must look for things that memory lacks, and what that leaves open."""

import math
from collections.abc import Iterator

from lookplangraph.memory import Memory
from lookplangraph.planners.goal.conditions import Sweep
from lookplangraph.planners.goal.grounding.candidates import Candidates
from lookplangraph.planners.goal.search.hiding_places import Bounds, Spots, sources
from lookplangraph.planners.goal.search.priors import Priors
from lookplangraph.planners.goal.verdict import listed
from lookplangraph.scene.goals.wording import noun
from lookplangraph.scene.node import Node

SMALL_BUILDING = 50
"""With at most this many spots, `all` looks everywhere even if the map has proved right."""
LIKELY = 0.1
"""A spot with this share of the belief is looked at even in a large building."""


class Sweeps:
    def __init__(self, memory: Memory, spots: Spots, priors: Priors, *, everywhere: bool) -> None:
        self._memory, self._scene, self._spots, self._priors = memory, memory.scene, spots, priors
        self._everywhere = everywhere

    def barred(self, sweep: Sweep, candidates: Candidates) -> list[str]:
        """The spots that a finished sweep could not look at, though the goal names them."""
        within = self.bounds(sweep, candidates)
        return [
            spot.id for spot in self._spots.within(within or ()) if spot.id in self._spots.skipped
        ]

    def limits(self, sweep: Sweep, candidates: Candidates) -> Iterator[str]:
        """How a finished sweep falls short of a proof that memory lacks nothing."""
        suspects, things = self.suspects(sweep, candidates), noun(sweep.selector, plural=True)
        skipped = [spot.id for spot in suspects if spot.id in self._spots.skipped]
        if skipped:
            yield f"Could not search {listed(skipped)} for more {things}."
        looks = filter(None, map(self._spots.miss_rates, suspects))
        if any(math.prod(miss_rates) > 0 for miss_rates in looks):
            yield f"The camera can overlook things, so there may be more {things}."
        rooms = self._spots.unseen_rooms(self.bounds(sweep, candidates))
        if suspects and not self.is_thorough(sweep, candidates):
            looked, spots = len(self._spots.looked_at()), len(self._spots.within(None))
            yield f"Looked at {looked} of {spots} places, so there may be more {things}."
        elif rooms and candidates.is_open_ended(sweep.selector):
            yield f"In {listed(rooms)}, furniture that the map lacks was not looked for."

    def bounds(self, sweep: Sweep, candidates: Candidates) -> Bounds:
        return sources(sweep.selector, candidates) if sweep.within is None else sweep.within

    def is_thorough(self, sweep: Sweep, candidates: Candidates) -> bool:
        """A sweep looks everywhere, unless the building is large and its map has been right."""
        if self._everywhere or self.bounds(sweep, candidates) is not None:
            return True
        has_members = any(map(self._scene.site, candidates.ids(sweep.selector)))
        is_small = len(self._spots.within(None)) <= SMALL_BUILDING
        return not has_members or is_small or self._surprised()

    def suspects(self, sweep: Sweep, candidates: Candidates) -> list[Node]:
        """Where to look. At the least: the rooms of the known members, and the likeliest spots."""
        scene, selector = self._scene, sweep.selector
        if sweep.within is None and not candidates.may_be_more(selector):
            return []
        spots = self._spots.within(self.bounds(sweep, candidates))
        if self.is_thorough(sweep, candidates):
            return spots
        rooms = {place for n in candidates.ids(selector) for place in scene.origin(n)[-1:]}
        belief = self._priors.about(selector, candidates)
        return [s for s in spots if scene.place_of(s.id) in rooms or belief.get(s.id, 0) >= LIKELY]

    def _surprised(self) -> bool:
        """Whether any look has contradicted the map."""
        memory = self._memory

        def misplaced(node_id: str) -> bool:
            mapped = memory.map[node_id].parent
            return mapped is not None and self._scene.origin(node_id)[:1] != (mapped,)

        if memory.missing or self._scene.assets != memory.map.assets:
            return True
        return any(n not in memory.map or misplaced(n) for n in memory.seen)
