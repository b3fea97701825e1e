"""All that is done about a failed skill.

It is tried again, by another route or with the hand freed, before the planner hears of it. If the
planner's next try fails in the same way, it is given up. Every step obeys the owner's rules.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise

from lookplangraph.memory import Memory
from lookplangraph.memory.from_actions import DriveFailure
from lookplangraph.planners.base import Feedback, GivenUp
from lookplangraph.planners.repair import repair, ways_to_put_down
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Kind
from lookplangraph.scene.simulator import Cause, Refusal, check

TRIES = 4
"""How often a skill is tried in one way."""
OTHER_WAYS = 3
"""How many other routes, or places to put something down, are tried."""
STRIKES = 2
"""How often a planner may choose an action in vain. The first failure may have corrected memory."""
MAX_CALLS = 4
"""How often a person is tried for from one spot. A search tries the room, and then each seat."""
MAX_DROPS = 5
"""How often a thing may slip from the hand. One drop in five must not end most errands."""
_MAY_BE_BLOCKED = (Cause.FAILED, Cause.NO_PATH)


@dataclass
class Recovery:
    """Tries a skill until it works, or until it is clear that it will not."""

    memory: Memory
    """`attempt` keeps it up to date."""
    attempt: Callable[[Action, bool], Refusal | None]
    """Asks the environment once. The flag marks a step that the planner did not choose."""
    _strikes: dict[Action, Counter[Hashable]] = field(default_factory=lambda: defaultdict(Counter))
    _drops: Counter[str] = field(default_factory=Counter)

    @property
    def scene(self) -> Scene:
        return self.memory.scene

    def perform(self, action: Action, is_repair: bool) -> Refusal | None:
        refusal = self._persist(action, is_repair)
        held = self.scene.holding
        if refusal and refusal.cause is Cause.HAND_FULL and held and action.verb != Verb.PICK_UP:
            return self._with_free_hand(action, held, is_repair, refusal)
        return refusal

    def shut_again(self, steps: Sequence[Action], executed: Sequence[Action]) -> None:
        """After a failed drive through a door that was opened for it, leave that as it was."""
        failed_between = len(steps) > 1 and executed[-1:] == steps[:1]
        if failed_between and check(self.scene, steps[-1]) is None:
            self.perform(steps[-1], is_repair=True)

    def reviewed(self, feedback: Feedback) -> Feedback:
        """With word of what is given up, if this failure was one too many."""
        action, refusal = feedback.action, feedback.refusal
        if refusal is None or not action.args:
            self._strikes.pop(action, None)
            return feedback
        if refusal.cause is Cause.NOT_HELD and refusal.node:
            return replace(feedback, given_up=self._count_drop(refusal.node))
        return replace(feedback, given_up=self._count_strike(action, refusal))

    def _count_drop(self, item: str) -> GivenUp | None:
        """That is the fault of the grip, and not of wherever the item was going."""
        self._drops[item] += 1
        if self._drops[item] < MAX_DROPS:
            return None
        return GivenUp(Verb.PICK_UP, item, f"{item} kept slipping from the hand.")

    def _count_strike(self, action: Action, refusal: Refusal) -> GivenUp | None:
        """A refusal for a new reason, or at a new place, is news and counts afresh."""
        scene, strikes = self.scene, self._strikes[action]
        circumstances = (refusal.cause, refusal.node, scene.agent_at, scene.floor.blocked)
        strikes[circumstances] += 1
        is_elsewhere = refusal.cause is Cause.ABSENT and refusal.node in scene.people
        if strikes[circumstances] < (MAX_CALLS if is_elsewhere else STRIKES):
            return None
        return GivenUp(action.verb, action.args[-1], f"{action} kept failing. {refusal.message}")

    def _persist(self, action: Action, is_repair: bool) -> Refusal | None:
        refusal = self._retry(action, is_repair)
        for _ in range(OTHER_WAYS if action.verb is Verb.GOTO else 0):
            if refusal is None or not self._finds_detour(action.args[0], refusal):
                break
            refusal = self._retry(action, is_repair)
        return refusal

    def _retry(self, action: Action, is_repair: bool) -> Refusal | None:
        for _ in range(TRIES):
            refusal = self.attempt(action, is_repair)
            if refusal is None or refusal.cause is not Cause.FAILED:
                break
        return refusal

    def _finds_detour(self, target: str, refusal: Refusal) -> bool:
        """After a failed drive, whether another route is worth a try."""
        route = self.scene.route(self.scene.agent_at, target)
        if route is None or refusal.cause not in _MAY_BE_BLOCKED:
            return False
        if isinstance(refusal, DriveFailure) and refusal.blocked:
            return True
        has_choice = any(self._can_go_round(leg, target) for leg in pairwise(route.places))
        return has_choice and self._drives_room_by_room(target)

    def _drives_room_by_room(self, target: str) -> bool:
        """Finds the block for a robot that does not name it. True once in the target's room."""
        scene, blocks = self.scene, 0
        while (route := scene.route(scene.agent_at, target)) and len(route.places) > 1:
            leg = route.places[0], route.places[1]
            refusal = self._retry(act(Verb.GOTO, leg[1]), is_repair=True)
            if refusal is None:
                continue
            blocks += 1
            may_go_on = refusal.cause in _MAY_BE_BLOCKED and blocks <= OTHER_WAYS
            if not (may_go_on and self._can_go_round(leg, target)):
                return False
            self.memory.avoid(*leg)
        return route is not None

    def _can_go_round(self, leg: tuple[str, str], target: str) -> bool:
        scene = self.scene
        ends = scene[scene.agent_at], scene[target]
        return scene.floor.without(*leg).route(*ends, scene.rules.off_limits) is not None

    def _with_free_hand(
        self, action: Action, held: str, is_repair: bool, refusal: Refusal
    ) -> Refusal | None:
        """For a robot whose one hand also works doors: put down, act, and fetch the thing again."""
        scene = self.scene
        site = action.args[0] if action.verb is Verb.GOTO else scene.agent_at
        puts = safe_ways_to_put_down(scene, held)
        if all(self._reach(put) for put in islice(puts, OTHER_WAYS)):
            return refusal
        failure = self._reach(action, is_repair) or self._reach(act(Verb.PICK_UP, held))
        return failure or (None if scene.agent_at == site else self._reach(act(Verb.GOTO, site)))

    def _reach(self, action: Action, is_repair: bool = True) -> Refusal | None:
        """Do an action after whatever it needs."""
        steps = repair(self.scene, action)
        if isinstance(steps, Refusal):
            return steps
        failures = (self._persist(step, is_repair or step != action) for step in steps)
        return next(filter(None, failures), None)


def safe_ways_to_put_down(scene: Scene, item: str) -> Iterator[Action]:
    """The allowed ways to free the hand, on or in furniture that is no appliance and no bin."""
    for put in ways_to_put_down(scene, item):
        carrier = scene[put.args[1]]
        is_plain = carrier.kind is Kind.ASSET and not scene.domain.treatments_of(carrier.can)
        if is_plain and not isinstance(repair(scene, put), Refusal):
            yield put
