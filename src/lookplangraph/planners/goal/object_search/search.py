"""Where to look next: for something that is wanted, or to be sure that there is no more."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress

from lookplangraph.planners.base import Briefing
from lookplangraph.planners.goal.binding.candidates import Candidates
from lookplangraph.planners.goal.conditions import Sweep
from lookplangraph.planners.goal.errors import NoPlanError, SearchStoppedError
from lookplangraph.planners.goal.object_search.hiding_places import (
    TO_FIND,
    TO_RULE_OUT,
    Bounds,
    HidingPlace,
    HidingPlaces,
    sources,
)
from lookplangraph.planners.goal.object_search.hints import ask_for_hint
from lookplangraph.planners.goal.object_search.look_order import (
    Cost,
    best_first_look,
    walking_order,
)
from lookplangraph.planners.goal.object_search.priors import Priors
from lookplangraph.planners.goal.object_search.rooms import RoomSearch
from lookplangraph.planners.goal.regression.plan_builder import PlanBuilder
from lookplangraph.scene.goals import Selector
from lookplangraph.scene.goals.description import named
from lookplangraph.scene.node import Kind, Relation
from lookplangraph.scene.simulator.breaches import kept_from
from lookplangraph.scene.wording import listed, several, the

LOOK, OPENING = 5.0, 3.0
"""What a look, and working a door for it, cost in metres of travel."""
IN_A_BOX = 0.3
"""The chance of being in an object, relative to being in view at the same asset."""
HINT_AT, HINT_AFTER, FEW_LEFT = 0.3, 8, 3
"""A hint is asked for once this share of belief is left, or after this many looks in vain,
unless there are only a few spots to go."""
ROOMS_OFFERED = 3
"""With "keep looking" and "stop", a question then has five options."""
LARGE_BUILDING, SINGLE_LOOKS, TOUR_GROWTH = 100, 16, 4
"""To choose a look takes time in proportion to the building. So where there are more assets than
this, only the first looks are chosen one by one. The rest are planned in tours, each this many
times as long as the last, which keeps the time of a whole search nearly linear."""


class Search:
    """Adds looks to plans. It raises `SearchStoppedError` rather than go beyond `limit` of them."""

    def __init__(
        self,
        briefing: Briefing,
        priors: Priors,
        rooms: RoomSearch,
        *,
        nearest_first: bool,
        limit: int | None,
    ) -> None:
        self._scene, self._priors, self._rooms = briefing.memory.scene, priors, rooms
        self._ask, self._note = briefing.ask, briefing.note
        self._nearest_first = nearest_first
        self._limit, self._spent = limit, 0
        self._looks_in_vain = Counter[Selector]()
        self._has_named_rules = False
        self.places = HidingPlaces(briefing.memory)
        self.tour: dict[HidingPlace, int] = {}
        """The spots that the latest plan goes to, each with how many looks it had had before."""
        self.gone: list[str] = []
        """The assets and people that were not found in any room."""

    def find(self, plan: PlanBuilder, sought: Sequence[Selector], candidates: Candidates) -> bool:
        """Add the looks with the best chance for their cost. False if there is none left."""
        chances = self._chances(plan, sought, candidates)
        if self._wants_a_hint(chances, sought):
            likeliest = sorted(chances, key=chances.__getitem__, reverse=True)
            rooms = dict.fromkeys(self._scene.place_of(spot.node_id) for spot in likeliest)
            what = listed([named(selector, self._scene) for selector in sought], "or")
            if not self._take_hint(plan, what, list(filter(None, rooms))):
                return True
            chances = self._chances(plan, sought, candidates)
        if not chances:
            return self._explore(plan, [sources(selector, candidates) for selector in sought])
        self._looks_in_vain.update(sought)
        site = plan.affordances.site
        hinted = {s: c for s, c in chances.items() if site(s.node_id) in self.places.hinted}
        self._look(plan, hinted or chances, by_chance=not self._nearest_first)
        return True

    def find_in_rooms(self, plan: PlanBuilder, node_id: str) -> bool:
        """Take the next step towards an asset or a person. False if no room is left."""
        rooms = [spot for spot in self._rooms.left(plan, node_id) if spot in self._scene.places]
        wants_a_hint = len(rooms) > FEW_LEFT and self.places.hinted.isdisjoint(rooms)
        if wants_a_hint and not self._take_hint(plan, the(node_id, self._scene), rooms):
            return True
        spot = self._rooms.try_next(plan, node_id, self.places.hinted)
        if plan.steps or spot in self._scene.assets:
            self._spend()
        return spot is not None

    def find_a_way(self, plan: PlanBuilder) -> bool:
        """Add a drive to a room that may have a way that the map lacks. False if none is left."""
        return self._explore(plan, [None])

    def sweep(self, plan: PlanBuilder, sweeps: Iterable[Sweep], candidates: Candidates) -> None:
        """Add the next looks, if any are needed, to rule out things that memory lacks."""
        spots: dict[HidingPlace, float] = {}
        to_explore: list[Bounds] = []
        lost: list[str] = []
        for sweep in dict.fromkeys(sweeps):
            bounds, suspects = _bounds(sweep, candidates), self._suspects(sweep, candidates)
            spots |= {s: 1.0 for s in suspects if self.places.worth_a_look(s, plan, TO_RULE_OUT)}
            lost += self.places.lost_furniture(bounds) if bounds or suspects else ()
            if sweep.demands_members or suspects:
                to_explore.append(bounds)
        if spots:
            self._name_rules()
            self._look(plan, spots, by_chance=False)
        elif not any(self.find_in_rooms(plan, node_id) for node_id in dict.fromkeys(lost)):
            self._explore(plan, to_explore)

    def unsearched(self, plan: PlanBuilder, sweep: Sweep, candidates: Candidates) -> list[str]:
        """The furniture, containers and rooms that a finished sweep could not search."""
        suspects = self._suspects(sweep, candidates)
        skipped = [spot.node_id for spot in suspects if spot in self.places.skipped]
        rooms = self.unsurveyed(sweep, candidates)
        return [*skipped, *(room for room in rooms if not plan.affordances.reachable(room))]

    def unsurveyed(self, sweep: Sweep, candidates: Candidates) -> list[str]:
        """The rooms in which furniture that the map lacks could matter to a sweep."""
        is_open_ended = candidates.is_open_ended(sweep.selector)
        return self.places.unseen_rooms(_bounds(sweep, candidates)) if is_open_ended else []

    def may_have_overlooked(self, sweep: Sweep, candidates: Candidates) -> bool:
        """Whether a finished sweep leaves a risk that no look can lessen, as with old photos."""
        suspects = self._suspects(sweep, candidates)
        return any(self.places.risk(spot) > TO_RULE_OUT.risk for spot in suspects)

    def report(self, in_rooms: Iterable[str] = ()) -> str:
        """Where the robot has looked and where it could not, also for some assets or people."""
        rooms = (room for node_id in in_rooms for room in self._rooms.searched(node_id))
        skipped = (spot.node_id for spot in self.places.skipped)
        lists = {
            "I looked in": dict.fromkeys(rooms),
            "I looked at": self.places.looked_at(),
            "I could not search": dict.fromkeys(skipped),
        }
        sentences = [f"{start} {several(ids, self._scene)}." for start, ids in lists.items() if ids]
        return " ".join(sentences) or "There was nowhere to look."

    def _suspects(self, sweep: Sweep, candidates: Candidates) -> list[HidingPlace]:
        if sweep.within is None and not candidates.may_be_more(sweep.selector):
            return []
        return self.places.of(sweep.selector, _bounds(sweep, candidates), candidates)

    def _chances(
        self, plan: PlanBuilder, sought: Sequence[Selector], candidates: Candidates
    ) -> dict[HidingPlace, float]:
        """For each spot that is worth a look, the chance that it shows something sought."""
        scene, places = self._scene, self.places
        chances: dict[HidingPlace, float] = defaultdict(float)
        for selector in sought:
            is_furniture = all(map(scene.domain.classes.is_furniture, selector.names))
            if is_furniture and not candidates.ids(Selector(selector.names)):
                continue
            belief = self._priors.about(selector, candidates)
            for spot in places.of(selector, sources(selector, candidates), candidates):
                if places.worth_a_look(spot, plan, TO_FIND):
                    share = 1.0 if scene[spot.node_id].kind is Kind.ASSET else IN_A_BOX
                    likelihood = belief.get(plan.affordances.site(spot.node_id), 0)
                    chances[spot] += places.risk(spot) * share * likelihood
        self._name_rules()
        return chances

    def _name_rules(self) -> None:
        """When a search begins, tell the user which places a rule keeps it from."""
        if not self._has_named_rules:
            self._has_named_rules = True
            for sentence in kept_from(self._scene):
                self._note(sentence)

    def _wants_a_hint(self, chances: dict[HidingPlace, float], sought: Sequence[Selector]) -> bool:
        has_a_hint = any(spot.node_id in self.places.hinted for spot in chances)
        if self._ask is None or has_a_hint or len(chances) <= FEW_LEFT:
            return False
        looks = max(self._looks_in_vain[selector] for selector in sought)
        belief_left = sum(chances.values()) / len(sought)
        return looks >= HINT_AFTER or (looks > 0 and belief_left < HINT_AT)

    def _take_hint(self, plan: PlanBuilder, sought: str, rooms: list[str]) -> bool:
        """Ask where to look. False if something must be shut first, since a reply may be slow.

        A user who has no new hint is not asked again.
        """
        if self._ask is None:
            return True
        plan.tidy()
        if plan.steps:
            return False
        spots = set(ask_for_hint(self._ask, self._scene, sought, rooms[:ROOMS_OFFERED]))
        if spots <= self.places.hinted:
            self._ask = None
        self.places.hinted |= spots
        return True

    def _explore(self, plan: PlanBuilder, bounds: list[Bounds]) -> bool:
        """Add a drive to a room that may have furniture that the map lacks."""
        rooms = [room for within in bounds for room in self.places.unseen_rooms(within)]
        going = self._rooms.explore(plan, rooms)
        if going:
            self._spend()
        return going

    def _look(
        self, plan: PlanBuilder, chances: dict[HidingPlace, float], *, by_chance: bool
    ) -> None:
        """Add one look, or a tour of several. Each look of a tour is counted once it is made."""
        made = sum(self.places.looks(spot) > before for spot, before in self.tour.items())
        self._spent += max(made - 1, 0)
        self._spend()
        is_time_to_tour = len(self._scene.assets) > LARGE_BUILDING and self._spent > SINGLE_LOOKS
        length = TOUR_GROWTH * made if is_time_to_tour else 1
        if self._limit is not None:
            length = min(length, 1 + self._limit - self._spent)
        cost = self._cost_of_looks(plan, chances)
        if length > 1:
            spots = self._tour_of(chances, length, cost if by_chance else None)
        elif by_chance:
            spots = [best_first_look(chances, cost)]
        else:
            metres, site = plan.affordances.travel.metres, plan.affordances.site
            spots = [min(chances, key=lambda s: metres(plan.scene.agent_at, site(s.node_id)))]
        self.tour = {spot: self.places.looks(spot) for spot in spots}
        self.places.set_out_for(spots[0])
        self.places.look(plan, spots[0])
        with suppress(NoPlanError):  # The next tour will find that spot to be barred.
            for spot in spots[1:]:
                self.places.look(plan, spot)

    def _tour_of(
        self,
        chances: dict[HidingPlace, float],
        length: int,
        cost: Cost | None,
    ) -> list[HidingPlace]:
        """Some spots, room by room: the most promising for their `cost`, or else the next ones."""
        scene, rank = self._scene, walking_order(self._scene)

        def position(spot: HidingPlace) -> tuple[int, str]:
            return rank[scene.place_of(spot.node_id) or scene.here], scene.site(spot.node_id) or ""

        spots: Iterable[HidingPlace] = chances
        if cost:
            spots = heapq.nlargest(length, chances, key=lambda s: chances[s] / cost(None, s))
        return heapq.nsmallest(length, spots, key=position)

    def _cost_of_looks(self, plan: PlanBuilder, spots: Iterable[HidingPlace]) -> Cost:
        """The cost, in metres, of going on to a spot: from another, or from where the robot is."""
        scene, metres = self._scene, plan.affordances.travel.metres
        sites = {spot: plan.affordances.site(spot.node_id) for spot in spots}

        def cost(last: HidingPlace | None, spot: HidingPlace) -> float:
            must_open = spot.side is Relation.INSIDE and scene[spot.node_id].closed
            trip = metres(sites[last] if last else scene.agent_at, sites[spot])
            return trip + LOOK + OPENING * must_open

        return cost

    def _spend(self) -> None:
        self._spent += 1
        if self._limit is not None and self._spent > self._limit:
            raise SearchStoppedError(f"The search stopped at its limit of {self._limit} look(s).")


def _bounds(sweep: Sweep, candidates: Candidates) -> Bounds:
    return sources(sweep.selector, candidates) if sweep.within is None else sweep.within
