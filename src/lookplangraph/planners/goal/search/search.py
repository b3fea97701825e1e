"""Where to look next: for something that is wanted, or to be sure that there is no more."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from lookplangraph.memory import Memory
from lookplangraph.planners.goal.conditions import Sweep
from lookplangraph.planners.goal.failures import CutShortError
from lookplangraph.planners.goal.grounding.candidates import Candidates
from lookplangraph.planners.goal.regression.partial_plan import PartialPlan
from lookplangraph.planners.goal.search.hiding_places import Bounds, Spots, sources
from lookplangraph.planners.goal.search.hints import Ask, ask_for_hint
from lookplangraph.planners.goal.search.look_order import best_first_look
from lookplangraph.planners.goal.search.priors import Priors
from lookplangraph.planners.goal.search.room_search import RoomSearch
from lookplangraph.planners.goal.search.sweeps import Sweeps
from lookplangraph.planners.goal.verdict import listed
from lookplangraph.scene.goals import Selector
from lookplangraph.scene.goals.wording import noun
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Kind

LOOK, OPENING = 5.0, 3.0
"""What a look, and working a door for it, cost in metres of travel."""
IN_A_BOX = 0.3
"""The chance of being in a closed container, relative to being in view at the same asset."""
HINT_AT, HINT_AFTER, FEW_LEFT = 0.3, 8, 3
"""A hint is asked for once this share of belief is left, or after this many looks in vain,
unless there are only a few spots to go."""
ROOMS_OFFERED = 3
"""With "keep looking" and "stop", a question then has five options."""


class Search:
    """It raises `CutShortError` rather than go beyond `limit` looks and rooms."""

    def __init__(
        self,
        memory: Memory,
        priors: Priors,
        *,
        nearest_first: bool,
        everywhere: bool,
        limit: int | None,
        ask: Ask | None,
    ) -> None:
        self._scene, self._priors = memory.scene, priors
        self._nearest_first = nearest_first
        self._limit, self._spent = limit, 0
        self._ask, self._looks_in_vain = ask, Counter[Selector]()
        self._rooms = RoomSearch(memory)
        self.spots = Spots(memory)
        self.sweeps = Sweeps(memory, self.spots, priors, everywhere=everywhere)
        self.gone: list[str] = []
        """The assets and people that were not found in any room."""

    def find(self, plan: PartialPlan, sought: Sequence[Selector], candidates: Candidates) -> bool:
        """Write the look with the best chance for its cost. False if there is none left."""
        chances = self._chances(plan, sought, candidates)
        if self._wants_a_hint(chances, sought):
            likeliest = sorted(chances, key=chances.__getitem__, reverse=True)
            rooms = dict.fromkeys(filter(None, map(self._scene.place_of, likeliest)))
            self._take_hint(" or ".join(f"the {noun(s)}" for s in sought), list(rooms))
            chances = self._chances(plan, sought, candidates)
        if not chances:
            return self._explore(plan, [sources(s, candidates) for s in sought])
        self._looks_in_vain.update(sought)
        hinted = [spot for spot in chances if plan.facilities.site(spot) in self.spots.hinted]
        if hinted:
            chances = {spot: chances[spot] for spot in hinted}
        choose = self._nearest if self._nearest_first else self._likeliest
        self._look(plan, choose(plan, chances))
        return True

    def find_in_rooms(self, plan: PartialPlan, node_id: str) -> bool:
        """Take the next step towards an asset or a person. False if no room is left."""
        left, node = self._rooms.left(plan, node_id), self._scene[node_id]
        rooms = [spot for spot in left if spot in self._scene.places]
        if len(rooms) > FEW_LEFT and self.spots.hinted.isdisjoint(rooms):
            article = "" if node.kind is Kind.PERSON else "the "
            self._take_hint(article + words(node.name), rooms)
        going_on = self._rooms.find(plan, node_id, self.spots.hinted)
        if plan.steps or self._scene[node_id].at in self._scene.assets:
            self._spend()
        return going_on

    def find_a_way(self, plan: PartialPlan) -> bool:
        """Write a drive to a room that may have a way that the map lacks. False if none is left."""
        return self._explore(plan, [None])

    def sweep(self, plan: PartialPlan, sweeps: Iterable[Sweep], candidates: Candidates) -> None:
        """Write the next look, if any is needed, to rule out things that memory lacks."""
        spots, thorough = [], []
        for sweep in dict.fromkeys(sweeps):
            within = self.sweeps.bounds(sweep, candidates)
            for node_id in within or ():
                is_lost = self._scene[node_id].kind is Kind.ASSET and not self._scene.site(node_id)
                if is_lost and self.find_in_rooms(plan, node_id):
                    return
            suspects = self.sweeps.suspects(sweep, candidates)
            spots += [spot.id for spot in suspects if self.spots.missed(spot, plan)]
            if self.sweeps.is_thorough(sweep, candidates) and (sweep.demands_members or suspects):
                thorough.append(within)
        if spots:
            self._look(plan, self._nearest(plan, spots))
        else:
            self._explore(plan, thorough)

    def report(self, in_rooms: Iterable[str] = ()) -> str:
        """Where the agent has looked and where it could not, also for some assets or people."""
        looked = [room for node_id in in_rooms for room in self._rooms.searched(node_id)]
        sentences = [f"Looked in {listed(list(dict.fromkeys(looked)))}."] if looked else []
        spots = self.spots.looked_at()
        if spots:
            sentences.append(f"Looked at {listed(spots)}.")
        if self.spots.skipped:
            sentences.append(f"Could not search {listed(list(self.spots.skipped))}.")
        return " ".join(sentences) or "There was nowhere to look."

    def _chances(
        self, plan: PartialPlan, sought: Sequence[Selector], candidates: Candidates
    ) -> dict[str, float]:
        """For each spot that is worth a look, the chance that it shows something sought."""
        chances: dict[str, float] = defaultdict(float)
        for selector in sought:
            is_furniture = all(map(self._scene.domain.classes.is_furniture, selector.names))
            if is_furniture and not candidates.ids(Selector(selector.names)):
                continue
            belief = self._priors.about(selector, candidates)
            for spot in self.spots.within(sources(selector, candidates)):
                missed = self.spots.missed(spot, plan)
                if missed:
                    share = 1.0 if spot.kind is Kind.ASSET else IN_A_BOX
                    likelihood = belief.get(plan.facilities.site(spot.id), 0)
                    chances[spot.id] += missed * share * likelihood
        return chances

    def _wants_a_hint(self, chances: dict[str, float], sought: Sequence[Selector]) -> bool:
        if (
            self._ask is None
            or len(chances) <= FEW_LEFT
            or not self.spots.hinted.isdisjoint(chances)
        ):
            return False
        looks = max(self._looks_in_vain[selector] for selector in sought)
        belief_left = sum(chances.values()) / len(sought)
        return looks >= HINT_AFTER or (looks > 0 and belief_left < HINT_AT)

    def _take_hint(self, sought: str, rooms: list[str]) -> None:
        """A user who has no new hint is not asked again."""
        if self._ask is None:
            return
        spots = set(ask_for_hint(self._ask, self._scene, sought, rooms[:ROOMS_OFFERED]))
        if spots <= self.spots.hinted:
            self._ask = None
        self.spots.hinted |= spots

    def _explore(self, plan: PartialPlan, bounds: list[Bounds]) -> bool:
        """Write a drive to a room that may have furniture that the map lacks."""
        rooms = [room for within in bounds for room in self.spots.unseen_rooms(within)]
        going = self._rooms.explore(plan, rooms)
        if going:
            self._spend()
        return going

    def _spend(self) -> None:
        self._spent += 1
        if self._limit is not None and self._spent > self._limit:
            raise CutShortError(f"The search stopped at its limit of {self._limit} look(s).")

    def _nearest(self, plan: PartialPlan, spots: Iterable[str]) -> str:
        here, facilities = self._scene.agent_at, plan.facilities
        return min(spots, key=lambda spot: facilities.travel.metres(here, facilities.site(spot)))

    def _likeliest(self, plan: PartialPlan, chances: dict[str, float]) -> str:
        scene, metres = self._scene, plan.facilities.travel.metres
        here, sites = scene.agent_at, {spot: plan.facilities.site(spot) for spot in chances}
        effort = {spot: LOOK + OPENING if scene[spot].closed else LOOK for spot in chances}

        def cost(last: str | None, spot: str) -> float:
            return metres(sites[last] if last else here, sites[spot]) + effort[spot]

        return best_first_look(chances, cost)

    def _look(self, plan: PartialPlan, spot: str) -> None:
        self._spend()
        self.spots.look(plan, spot)
