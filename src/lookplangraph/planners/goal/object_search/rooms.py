"""Goes from room to room: for furniture or a person that has moved, or to see what is new."""

from collections.abc import Collection, Iterable

from lookplangraph.memory import Memory
from lookplangraph.planners.goal.regression.plan_builder import PlanBuilder
from lookplangraph.planners.goal.run_state import RunState
from lookplangraph.scene.actions import Verb, act
from lookplangraph.scene.node import Ability, Kind


class RoomSearch:
    """Keeps track of the rooms that have been tried. Its guesses go into `progress`."""

    def __init__(self, memory: Memory, progress: RunState) -> None:
        self._memory, self._scene, self._progress = memory, memory.scene, progress
        self._entered: set[str] = set()
        self._tried: dict[str, set[str]] = {}

    def left(self, plan: PlanBuilder, node_id: str) -> list[str]:
        """Where an asset or a person may still be, the nearest first.

        After the rooms, a person may be at a desk, a bed or the like.
        """
        scene, ruled_out = self._scene, self._ruled_out(node_id)
        rooms = _by_distance(plan, (place for place in scene.places if place not in ruled_out))
        if rooms or scene[node_id].kind is Kind.ASSET:
            return rooms
        seats = (asset for asset in scene.assets if Ability.SUPPORT in scene[asset].can)
        return _by_distance(plan, (seat for seat in seats if seat not in ruled_out))

    def try_next(self, plan: PlanBuilder, node_id: str, hinted: Collection[str]) -> str | None:
        """Take the next step towards an asset or a person, and return the spot, if any is left.

        A robot that cannot tell what is in a room supposes that it is here, and tries.
        """
        scene, left = self._scene, self.left(plan, node_id)
        if scene[node_id].kind is Kind.PERSON:
            named = _by_distance(plan, sorted(set(hinted) - self._ruled_out(node_id)))
            left = sorted(named, key=lambda spot: spot in scene.assets) + left
        if not left:
            return None
        spot = next((spot for spot in left if spot in hinted), left[0])
        if spot in scene.places and not (spot == scene.here and spot in self._entered):
            self._enter(plan, spot)
            return spot
        self._tried.setdefault(node_id, set()).add(spot)
        self._progress.guesses[node_id] = spot
        if scene[node_id].kind is Kind.ASSET:
            plan.scene.locate(node_id, spot)
            plan.go(node_id)
        return spot

    def explore(self, plan: PlanBuilder, places: Iterable[str]) -> bool:
        """Add a drive to one of some rooms, if this robot notices the furniture in a room."""
        if not self._memory.surveyed:
            return False
        left = _by_distance(plan, (place for place in places if place not in self._entered))
        if left:
            self._enter(plan, left[0])
        return bool(left)

    def searched(self, node_id: str) -> list[str]:
        """The rooms in which an asset or a person was not found."""
        ruled_out = self._ruled_out(node_id)
        return [place for place in self._scene.places if place in ruled_out]

    def _ruled_out(self, node_id: str) -> set[str]:
        surveyed = self._memory.surveyed if self._scene[node_id].kind is Kind.ASSET else ()
        return {*self._tried.get(node_id, ()), *self._memory.not_at.get(node_id, ()), *surveyed}

    def _enter(self, plan: PlanBuilder, place: str) -> None:
        self._entered.add(place)
        plan.go(place)
        if not plan.steps:
            plan.perform(act(Verb.GOTO, place))


def _by_distance(plan: PlanBuilder, spots: Iterable[str]) -> list[str]:
    affordances, start = plan.affordances, plan.scene.agent_at
    reachable = filter(affordances.reachable, spots)
    return sorted(reachable, key=lambda spot: affordances.travel.metres(start, spot))
