"""Chooses the next looks: to find something that is wanted, or to be sure that there is no more."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress

from lookplangraph.planners.base import Briefing
from lookplangraph.planners.goal.binding.candidates import Candidates
from lookplangraph.planners.goal.conditions import Sweep
from lookplangraph.planners.goal.errors import NoPlanError, SearchStoppedError
from lookplangraph.planners.goal.object_search.hiding_places import (
    Bounds,
    HidingPlace,
    HidingPlaces,
    bounds_of,
)
from lookplangraph.planners.goal.object_search.hints import ask_for_hint
from lookplangraph.planners.goal.object_search.look_order import LookOrder
from lookplangraph.planners.goal.object_search.priors import Priors
from lookplangraph.planners.goal.object_search.rooms import RoomSearch, nearest_first
from lookplangraph.planners.goal.regression.plan_builder import PlanBuilder
from lookplangraph.planners.goal.run_state import RunState
from lookplangraph.scene.actions import Verb, act
from lookplangraph.scene.goals import Selector
from lookplangraph.scene.goals.description import named
from lookplangraph.scene.node import Kind
from lookplangraph.scene.observation import TO_FIND, TO_RULE_OUT
from lookplangraph.scene.simulator import forbidden
from lookplangraph.scene.simulator.breaches import kept_from
from lookplangraph.scene.wording import listed, several, the

IN_A_BOX = 0.3
"""The chance that a thing is in an object, relative to being in view at the same asset."""
HINT_AT_CHANCE, HINT_AFTER_LOOKS = 0.3, 8
"""The user is asked for a hint once only this chance is left, or after so many looks in vain."""
FEW_LEFT = 3
"""With no more places than this to go, it is quicker to look than to ask."""
ROOMS_OFFERED = 3
"""How many rooms a request for a hint offers. With "keep looking" and "stop", that makes five."""
LARGE_BUILDING, SINGLE_LOOKS, TOUR_GROWTH = 100, 16, 4
"""Choosing a look takes time in proportion to the building. So where there are more assets than
this, only the first looks are chosen one by one. The rest are planned in tours, each this many
times as long as the last, which keeps the time of a whole search nearly linear."""
MAX_FURNITURE_CHECKS = 20
"""To be sure that no furniture has been moved into a room, a robot that cannot see a room's
furniture drives up to the rest. With more pieces than a flat has, that would take too long."""


class ObjectSearch:
    """Adds looks to plans, for all the searches of one task.

    It raises `SearchStoppedError` rather than go beyond `limit` looks. With `nearest_first`, it
    ignores where things are likely to be, which is only for comparison.
    """

    def __init__(
        self,
        briefing: Briefing,
        run: RunState,
        priors: Priors,
        *,
        nearest_first: bool,
        limit: int | None,
    ) -> None:
        self._memory = briefing.memory
        self._scene = briefing.memory.scene
        self._ask = briefing.ask
        self._note = briefing.note
        self._run = run
        self._priors = priors
        self._nearest_first = nearest_first
        self._limit = limit
        self._places = HidingPlaces(briefing.memory)
        self._rooms = RoomSearch(briefing.memory, run)
        self._looks_spent = 0
        self._looks_in_vain: Counter[Selector] = Counter()
        self._has_named_rules = False
        self._tour: dict[HidingPlace, int] = {}
        """The places that the latest plan goes to, each with how many looks it had had before."""
        self.gone: list[str] = []
        """The assets and people that were not found in any room."""

    # Finding a thing

    def find(self, plan: PlanBuilder, sought: Sequence[Selector], candidates: Candidates) -> bool:
        """Add the looks with the best chance for their cost. Returns false if none is left."""
        chances = self._chances(plan, sought, candidates)
        if self._wants_a_hint(chances, sought):
            likeliest = sorted(chances, key=chances.__getitem__, reverse=True)
            rooms = dict.fromkeys(self._scene.place_of(place.node_id) for place in likeliest)
            what = listed([named(selector, self._scene) for selector in sought], "or")
            self._take_hint(plan, what, list(filter(None, rooms)))
            if plan.steps:
                return True
            chances = self._chances(plan, sought, candidates)
        if not chances:
            return self._explore(plan, [bounds_of(selector, candidates) for selector in sought])
        self._looks_in_vain.update(sought)
        site, pointed_to = plan.affordances.site, self._places.hinted
        hinted = {place: chances[place] for place in chances if site(place.node_id) in pointed_to}
        self._add_looks(plan, hinted or chances, by_chance=not self._nearest_first)
        return True

    def find_in_rooms(self, plan: PlanBuilder, node_id: str) -> bool:
        """Take the next step towards an asset or a person. Returns false if no room is left."""
        sites = self._rooms.sites_left(plan, node_id)
        rooms = [site for site in sites if site in self._scene.places]
        if len(rooms) > FEW_LEFT and self._places.hinted.isdisjoint(rooms):
            self._take_hint(plan, the(node_id, self._scene), rooms)
            if plan.steps:
                return True
        site = self._rooms.try_next(plan, node_id, self._places.hinted)
        if plan.steps or site in self._scene.assets:
            self._spend_look()
        return site is not None

    def find_a_way(self, plan: PlanBuilder) -> bool:
        """Add a drive to a room that may have a way that the map lacks. False if none is left."""
        return self._explore(plan, [None])

    def _chances(
        self, plan: PlanBuilder, sought: Sequence[Selector], candidates: Candidates
    ) -> dict[HidingPlace, float]:
        """For each place that is worth a look, the chance that it shows something sought."""
        scene, places = self._scene, self._places
        chances: dict[HidingPlace, float] = defaultdict(float)
        for selector in sought:
            is_furniture = all(map(scene.domain.classes.is_furniture, selector.names))
            if is_furniture and not candidates.ids(Selector(selector.names)):
                continue  # Furniture that the map lacks is found by exploring rooms.
            places.discount_looks(selector, candidates)
            prior = self._priors.about(selector, candidates)
            for place in places.of(selector, bounds_of(selector, candidates), candidates):
                if places.is_worth_a_look(place, plan, TO_FIND):
                    share = 1.0 if scene[place.node_id].kind is Kind.ASSET else IN_A_BOX
                    at_its_site = prior.get(plan.affordances.site(place.node_id), 0)
                    chances[place] += places.risk(place) * share * at_its_site
        self._name_rules()
        return chances

    def _wants_a_hint(self, chances: dict[HidingPlace, float], sought: Sequence[Selector]) -> bool:
        has_a_hint = any(place.node_id in self._places.hinted for place in chances)
        if self._ask is None or has_a_hint or len(chances) <= FEW_LEFT:
            return False
        looks = max(self._looks_in_vain[selector] for selector in sought)
        chance_left = sum(chances.values()) / len(sought)
        return looks >= HINT_AFTER_LOOKS or (looks > 0 and chance_left < HINT_AT_CHANCE)

    def _take_hint(self, plan: PlanBuilder, sought: str, rooms: list[str]) -> None:
        """Ask where to look. A user who has no new hint is not asked again.

        A reply may be slow, so if anything is still open, this only adds the steps that shut it.
        """
        if self._ask is None:
            return
        plan.tidy()
        if plan.steps:
            return
        sites = set(ask_for_hint(self._ask, self._scene, sought, rooms[:ROOMS_OFFERED]))
        if sites <= self._places.hinted:
            self._ask = None
        self._places.hinted |= sites

    # Making sure that there is no more

    def sweep(self, plan: PlanBuilder, sweeps: Iterable[Sweep], candidates: Candidates) -> None:
        """Add the next looks, if any are needed, to rule out things that memory lacks.

        The known furniture comes first, then any that has moved, and then any that the map lacks.
        """
        to_look_at: dict[HidingPlace, float] = {}
        lost_furniture: list[str] = []
        to_explore: list[Bounds] = []
        for sweep in sweeps:
            bounds = _sweep_bounds(sweep, candidates)
            places = self._places_of(sweep, candidates)
            self._places.discount_looks(sweep.selector, candidates)
            for place in places:
                if self._places.is_worth_a_look(place, plan, TO_RULE_OUT):
                    to_look_at[place] = 1.0
            if bounds or places:
                lost_furniture += self._places.lost_furniture(bounds)
            if sweep.demands_members or places:
                to_explore.append(bounds)
        if to_look_at:
            self._name_rules()
            self._add_looks(plan, to_look_at, by_chance=False)
            return
        for asset in dict.fromkeys(lost_furniture):
            if self.find_in_rooms(plan, asset):
                return
        self._explore(plan, to_explore)

    def check_furniture(self, plan: PlanBuilder, sweep: Sweep, candidates: Candidates) -> None:
        """Add the next drive, if any is needed, to rule out furniture moved into a swept room.

        This is for a robot that does not survey rooms. It drives up to each piece where the map has
        it, and tries in the swept rooms for any that is not there.
        """
        rooms = self._rooms_in_doubt(sweep, candidates)
        if not rooms:
            return
        for asset in self._places.unconfirmed_furniture(sweep.selector, candidates):
            is_lost = self._scene.site(asset) is None
            if is_lost and not set(rooms).isdisjoint(self._rooms.sites_left(plan, asset)):
                self._spend_look()
                self._rooms.try_next(plan, asset, hinted=rooms)
                return
        if reachable := nearest_first(plan, self.unchecked_furniture(sweep, candidates)):
            self._spend_look()
            plan.go(reachable[0])

    def unchecked_furniture(self, sweep: Sweep, candidates: Candidates) -> list[str]:
        """The furniture that `check_furniture` has yet to drive up to, or could not.

        The map is taken at its word if there is too much, and for what a rule puts out of bounds.
        """
        if not self._rooms_in_doubt(sweep, candidates):
            return []
        scene = self._scene
        furniture = []
        for asset in self._places.unconfirmed_furniture(sweep.selector, candidates):
            if scene.site(asset) and not forbidden(scene, act(Verb.GOTO, asset)):
                furniture.append(asset)
        return furniture if len(furniture) <= MAX_FURNITURE_CHECKS else []

    def _rooms_in_doubt(self, sweep: Sweep, candidates: Candidates) -> list[str]:
        """The rooms that a sweep is confined to, if this robot cannot see what stands in them."""
        bounds = _sweep_bounds(sweep, candidates)
        if bounds is None or self._memory.surveyed or self._run.only_looks:
            return []
        return self._places.unsurveyed_rooms(bounds)

    def unsearched(self, plan: PlanBuilder, sweep: Sweep, candidates: Candidates) -> list[str]:
        """The furniture, containers and rooms that a finished sweep could not search."""
        places = self._places_of(sweep, candidates)
        skipped = [place.node_id for place in places if place in self._places.skipped]
        rooms = self.unsurveyed(sweep, candidates)
        return skipped + [room for room in rooms if not plan.affordances.reachable(room)]

    def unsurveyed(self, sweep: Sweep, candidates: Candidates) -> list[str]:
        """The rooms in which furniture that the map lacks could matter to a sweep."""
        if not candidates.is_open_ended(sweep.selector):
            return []
        return self._places.unsurveyed_rooms(_sweep_bounds(sweep, candidates))

    def may_have_overlooked(self, sweep: Sweep, candidates: Candidates) -> bool:
        """Whether a finished sweep leaves a risk that no look can lessen, as with old photos."""
        places = self._places_of(sweep, candidates)
        return any(self._places.risk(place) > TO_RULE_OUT.risk for place in places)

    def _places_of(self, sweep: Sweep, candidates: Candidates) -> list[HidingPlace]:
        if sweep.within is None and not candidates.may_be_more(sweep.selector):
            return []
        return self._places.of(sweep.selector, _sweep_bounds(sweep, candidates), candidates)

    # What both kinds of search share

    def note_sightings(self, node_ids: Iterable[str]) -> None:
        """Take in the objects that the latest look has shown."""
        self._places.note_sightings(node_ids)

    def report(self, sought_in_rooms: Iterable[str] = ()) -> str:
        """Say where the robot has looked, and where it could not.

        `sought_in_rooms` has the assets and people for which the searched rooms are to be named.
        """
        rooms = [room for node_id in sought_in_rooms for room in self._rooms.searched(node_id)]
        furniture = self._places.looked_at()
        if not rooms and not furniture:
            rooms = [room for room in self._scene.places if room in self._memory.surveyed]
        lists = {
            "I looked in": rooms,
            "I looked at": furniture,
            "I could not search": [place.node_id for place in self._places.skipped],
        }
        sentences = []
        for opening, node_ids in lists.items():
            if node_ids:
                sentences.append(f"{opening} {several(dict.fromkeys(node_ids), self._scene)}.")
        return " ".join(sentences) or "There was nowhere to look."

    def _name_rules(self) -> None:
        """When the first search begins, tell the user which places a rule keeps it from."""
        if not self._has_named_rules:
            self._has_named_rules = True
            for sentence in kept_from(self._scene):
                self._note(sentence)

    def _explore(self, plan: PlanBuilder, bounds: list[Bounds]) -> bool:
        """Add a drive to a room that may have furniture that the map lacks."""
        rooms = [room for each in bounds for room in self._places.unsurveyed_rooms(each)]
        is_going = self._rooms.explore(plan, rooms)
        if is_going:
            self._spend_look()
        return is_going

    def _add_looks(
        self, plan: PlanBuilder, chances: dict[HidingPlace, float], *, by_chance: bool
    ) -> None:
        """Add one look, or a tour of several. Unless they go `by_chance`, they go by distance."""
        length = self._spend_on_tour()
        order = LookOrder(self._scene, plan.affordances, chances)
        if length > 1:
            tour = order.room_by_room(
                order.most_promising(length) if by_chance else chances, length
            )
        elif by_chance:
            tour = [order.best_next()]
        else:
            tour = [order.nearest()]
        self._tour = {place: self._places.looks(place) for place in tour}
        first, *rest = tour
        self._places.count_try(first)
        self._places.add_look(plan, first)
        with suppress(NoPlanError):  # The next tour will find that place to be barred.
            for place in rest:
                self._places.add_look(plan, place)

    def _spend_on_tour(self) -> int:
        """Count the looks of the last tour and the first of the next, and return the next's length.

        A tour ends when it finds something, so only now is it known how many looks it made.
        """
        made = sum(self._places.looks(place) > before for place, before in self._tour.items())
        self._looks_spent += max(made - 1, 0)
        self._spend_look()
        if len(self._scene.assets) <= LARGE_BUILDING or self._looks_spent <= SINGLE_LOOKS:
            return 1
        if self._limit is None:
            return TOUR_GROWTH * made
        return min(TOUR_GROWTH * made, 1 + self._limit - self._looks_spent)

    def _spend_look(self) -> None:
        self._looks_spent += 1
        if self._limit is not None and self._looks_spent > self._limit:
            raise SearchStoppedError(f"The search stopped at its limit of {self._limit} look(s).")


def _sweep_bounds(sweep: Sweep, candidates: Candidates) -> Bounds:
    if sweep.within is None:
        return bounds_of(sweep.selector, candidates)
    return sweep.within
