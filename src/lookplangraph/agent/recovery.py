"""Recovers from a failed skill before the planner hears of it.

The skill is tried again, by another route or with the hand freed. If the planner then chooses it
again and it fails in the same way, it is given up. Every step obeys the owner's rules.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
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
MAX_FAILURES = 2
"""How often a planner may choose an action in vain. The first failure may have corrected memory."""
MAX_CALLS = 4
"""How often a person is sought from one spot. A search tries the room, and then each seat."""
MAX_DROPS = 5
"""How often a thing may slip from the hand. One drop in five must not end most tasks."""
_MAY_BE_BLOCKED = (Cause.FAILED, Cause.NO_PATH)


class Recovery:
    """Tries a skill until it works, or until it is clear that it will not."""

    def __init__(self, memory: Memory, attempt: Callable[[Action, bool], Refusal | None]) -> None:
        """`attempt` is `ActionExecutor.attempt`, which tries an action once and updates memory."""
        self._memory, self._scene, self._attempt = memory, memory.scene, attempt
        self._failures: dict[Action, Counter[Hashable]] = defaultdict(Counter)
        """How often each action has failed in each set of circumstances since it last worked."""
        self._drops: Counter[str] = Counter()

    def perform(self, action: Action, is_repair: bool) -> Refusal | None:
        """Carry out one step with retries and detours, and return its last failure, if any."""
        refusal = self._try_every_route(action, is_repair)
        held = self._scene.holding
        needs_the_hand = refusal is not None and refusal.cause is Cause.HAND_FULL
        if not needs_the_hand or held is None or action.verb == Verb.PICK_UP:
            return refusal
        # This robot's one hand also works doors, so it must put its load down meanwhile.
        site = action.args[0] if action.verb is Verb.GOTO else self._scene.agent_at
        if not self._put_down(held):
            return refusal
        return self._act_and_fetch_again(action, held, site, is_repair)

    def shut_door_again(self, steps: Sequence[Action], executed: Sequence[Action]) -> None:
        """Shut a door that was opened for a drive that then failed.

        `steps` are the opening, the drive and the shutting. For a single step this does nothing.
        """
        failed_after_opening = len(steps) > 1 and executed[-1:] == steps[:1]
        if failed_after_opening and check(self._scene, steps[-1]) is None:
            self.perform(steps[-1], is_repair=True)

    def review(self, feedback: Feedback) -> Feedback:
        """Count a decision's failure, and mark the action as given up if that was one too many."""
        action, refusal = feedback.action, feedback.refusal
        if refusal is None or not action.args:
            self._failures.pop(action, None)
            return feedback
        if refusal.cause is Cause.NOT_HELD and refusal.node:
            return replace(feedback, given_up=self._count_drop(refusal.node))
        return replace(feedback, given_up=self._count_failure(action, refusal))

    def _count_drop(self, item: str) -> GivenUp | None:
        """Count a drop against picking the item up, and not against wherever it was going."""
        self._drops[item] += 1
        if self._drops[item] < MAX_DROPS:
            return None
        return GivenUp(Verb.PICK_UP, item, f"{item} kept slipping from the hand.")

    def _count_failure(self, action: Action, refusal: Refusal) -> GivenUp | None:
        """Count a failure. One for a new reason, or at a new place, starts a count of its own."""
        scene, counts = self._scene, self._failures[action]
        circumstances = (refusal.cause, refusal.node, scene.agent_at, scene.floor.blocked)
        counts[circumstances] += 1
        is_person_absent = refusal.cause is Cause.ABSENT and refusal.node in scene.people
        limit = MAX_CALLS if is_person_absent else MAX_FAILURES
        if counts[circumstances] < limit:
            return None
        return GivenUp(action.verb, action.args[-1], f"{action} kept failing. {refusal.message}")

    def _try_every_route(self, action: Action, is_repair: bool) -> Refusal | None:
        """Retry an action and, if it is a drive, go on to try other routes."""
        refusal = self._retry(action, is_repair)
        if action.verb is not Verb.GOTO:
            return refusal
        for _ in range(OTHER_WAYS):
            if refusal is None or not self._find_detour(action.args[0], refusal):
                break
            refusal = self._retry(action, is_repair)
        return refusal

    def _retry(self, action: Action, is_repair: bool) -> Refusal | None:
        """Repeat an action for as long as it fails with no particular cause."""
        for _ in range(TRIES):
            refusal = self._attempt(action, is_repair)
            if refusal is None or refusal.cause is not Cause.FAILED:
                break
        return refusal

    def _find_detour(self, target: str, refusal: Refusal) -> bool:
        """After a failed drive, find where the route is blocked. Return whether to drive again."""
        route = self._scene.route(self._scene.agent_at, target)
        if route is None or refusal.cause not in _MAY_BE_BLOCKED:
            return False
        if isinstance(refusal, DriveFailure) and refusal.blocked:
            return True  # Memory knows of the block now, so this route already avoids it.
        has_choice = any(self._can_go_round(leg, target) for leg in pairwise(route.places))
        return has_choice and self._drive_room_by_room(target)

    def _drive_room_by_room(self, target: str) -> bool:
        """Find the block for a robot that does not name it. Return True in the target's room."""
        scene, blocks = self._scene, 0
        while route := scene.route(scene.agent_at, target):
            if len(route.places) <= 1:
                return True
            here, next_room = route.places[:2]
            refusal = self._retry(act(Verb.GOTO, next_room), is_repair=True)
            if refusal is None:
                continue
            blocks += 1
            may_go_on = refusal.cause in _MAY_BE_BLOCKED and blocks <= OTHER_WAYS
            if not (may_go_on and self._can_go_round((here, next_room), target)):
                return False
            self._memory.avoid(here, next_room)
        return False

    def _can_go_round(self, leg: tuple[str, str], target: str) -> bool:
        scene = self._scene
        start, end = scene[scene.agent_at], scene[target]
        return scene.floor.without(*leg).route(start, end, scene.rules.off_limits) is not None

    def _put_down(self, item: str) -> bool:
        for put in islice(safe_ways_to_put_down(self._scene, item), OTHER_WAYS):
            if self._do_with_repairs(put) is None:
                return True
        return False

    def _act_and_fetch_again(
        self, action: Action, item: str, site: str, is_repair: bool
    ) -> Refusal | None:
        """Do an action with the hand free, pick the item up again, and end up at `site`."""
        if refusal := self._do_with_repairs(action, is_repair):
            return refusal
        if refusal := self._do_with_repairs(act(Verb.PICK_UP, item)):
            return refusal
        if self._scene.agent_at == site:
            return None
        return self._do_with_repairs(act(Verb.GOTO, site))

    def _do_with_repairs(self, action: Action, is_repair: bool = True) -> Refusal | None:
        """Do an action after whatever steps it needs, and stop at the first that fails."""
        steps = repair(self._scene, action)
        if isinstance(steps, Refusal):
            return steps
        for step in steps:
            if refusal := self._try_every_route(step, is_repair or step != action):
                return refusal
        return None


def safe_ways_to_put_down(scene: Scene, item: str) -> Iterator[Action]:
    """Yield the allowed ways to free the hand, on or in furniture that is no appliance or bin."""
    for put in ways_to_put_down(scene, item):
        carrier = scene[put.args[1]]
        is_plain = carrier.kind is Kind.ASSET and not scene.domain.treatments_of(carrier.can)
        if is_plain and not isinstance(repair(scene, put), Refusal):
            yield put
