"""Goes from room to room: for furniture or a person that has moved, or to see what is new."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from lookplangraph.memory import Memory
from lookplangraph.planners.goal.regression.plan_builder import PlanBuilder
from lookplangraph.planners.goal.run_state import RunState
from lookplangraph.scene.node import Ability, Kind


class RoomSearch:
    """Adds the drives of a search through rooms to plans, and keeps track of those tried.

    Some robots *survey* a room: on entering it, they report its furniture and people. One that does
    not can only guess that what it seeks is in the room, and try. Guesses go into the `RunState`.
    """

    def __init__(self, memory: Memory, run: RunState) -> None:
        self._memory = memory
        self._scene = memory.scene
        self._run = run
        self._entered: set[str] = set()
        self._tried: dict[str, set[str]] = defaultdict(set)

    def sites_left(self, plan: PlanBuilder, node_id: str) -> list[str]:
        """The rooms in which an asset or a person may still be, the nearest first.

        Once no room is left, a person may still be at a desk, a bed or the like.
        """
        scene, ruled_out = self._scene, self._ruled_out(node_id)
        rooms = nearest_first(plan, (room for room in scene.places if room not in ruled_out))
        if rooms or scene[node_id].kind is Kind.ASSET:
            return rooms
        seats = [asset for asset in scene.assets if Ability.SUPPORT in scene[asset].can]
        return nearest_first(plan, (seat for seat in seats if seat not in ruled_out))

    def try_next(self, plan: PlanBuilder, node_id: str, hinted: Collection[str]) -> str | None:
        """Take the next step towards an asset or a person, and return the site, if any is left."""
        scene = self._scene
        sites = self.sites_left(plan, node_id)
        if scene[node_id].kind is Kind.PERSON:
            pointed_to = nearest_first(plan, sorted(set(hinted) - self._ruled_out(node_id)))
            sites = sorted(pointed_to, key=lambda site: site in scene.assets) + sites
        if not sites:
            return None
        site = next((site for site in sites if site in hinted), sites[0])
        is_inside = site == scene.here and site in self._entered
        if site in scene.places and not is_inside:
            self._enter(plan, site)
        else:
            self._guess(plan, node_id, site)
        return site

    def explore(self, plan: PlanBuilder, rooms: Iterable[str]) -> bool:
        """Add a drive to survey the nearest of some rooms that has not been entered.

        Returns false if none is left, or if this robot does not survey rooms.
        """
        if not self._memory.surveyed:
            return False
        left = nearest_first(plan, (room for room in rooms if room not in self._entered))
        if left:
            self._enter(plan, left[0])
        return bool(left)

    def searched(self, node_id: str) -> list[str]:
        """The rooms in which an asset or a person was not found."""
        ruled_out = self._ruled_out(node_id)
        return [room for room in self._scene.places if room in ruled_out]

    def _ruled_out(self, node_id: str) -> set[str]:
        sites = {*self._tried[node_id], *self._memory.not_at.get(node_id, ())}
        if self._scene[node_id].kind is Kind.ASSET:
            sites |= self._memory.surveyed
        return sites

    def _enter(self, plan: PlanBuilder, room: str) -> None:
        self._entered.add(room)
        plan.survey(room)

    def _guess(self, plan: PlanBuilder, node_id: str, site: str) -> None:
        """A drive up to an asset tests the guess. For a person, the task's own next step does."""
        self._tried[node_id].add(site)
        self._run.guesses[node_id] = site
        if self._scene[node_id].kind is Kind.ASSET:
            plan.scene.locate(node_id, site)
            plan.go(node_id)


def nearest_first(plan: PlanBuilder, sites: Iterable[str]) -> list[str]:
    """Those of some sites that the robot can get to, in the order of their distance."""
    affordances, start = plan.affordances, plan.scene.agent_at
    reachable = filter(affordances.reachable, sites)
    return sorted(reachable, key=lambda site: affordances.travel.metres(start, site))
