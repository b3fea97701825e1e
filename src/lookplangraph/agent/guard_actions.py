"""The small actions that the guard takes of its own accord, and the way back from them."""

from collections.abc import Callable
from itertools import islice

from lookplangraph.agent.observer import Observer
from lookplangraph.agent.recovery import safe_ways_to_put_down
from lookplangraph.memory import Memory
from lookplangraph.planners.base import Correction, Feedback
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.hazards import is_running
from lookplangraph.scene.node import Relation, State
from lookplangraph.scene.simulator import Cause, Refusal
from lookplangraph.scene.wording import is_, sentence

MAX_SURFACES = 4
"""How many places are tried for a thing that must be set down."""

CarryOut = Callable[[Action, Correction], Feedback]
"""`Loop.do_safety_action`, which carries out an action that no planner chose."""
AskYesOrNo = Callable[[str], bool]
"""Puts a yes-or-no question to the user, and returns True for a yes."""


class GuardActions:
    """Moves the robot for the guard between two of a planner's steps.

    It remembers the doors that it opens, so that `go_back` can leave things as they were.
    """

    def __init__(self, memory: Memory, observer: Observer, carry_out: CarryOut) -> None:
        self._memory, self._scene = memory, memory.scene
        self._observer, self._carry_out = observer, carry_out
        self._opened: list[str] = []

    def do(self, action: Action, correction: Correction = Correction.REPAIR) -> Refusal | None:
        """Carry out an action, by default after whatever steps it needs first."""
        feedback = self._carry_out(action, correction)
        self._opened += [step.args[0] for step in feedback.executed if step.verb is Verb.OPEN]
        return feedback.refusal

    def look_at(self, node_id: str) -> Refusal | None:
        """Go to the asset where a node is and look at it, without opening anything."""
        site = self._scene.site(node_id)
        if site is None:
            return Refusal(Cause.ABSENT, f"{node_id} has no known place.", node_id)
        return self._go_to(site) or self.do(act(Verb.DISCOVER, site), Correction.CHECK)

    def empty_the_hand(self) -> bool:
        """Put what is held where no harm comes to it. Return False if that failed, or it fell."""
        item = self._scene.holding
        if item is None:
            return True
        for put in islice(safe_ways_to_put_down(self._scene, item), MAX_SURFACES):
            if self.do(put) is None:
                return True
            if self._scene.holding != item:
                break
        return False

    def prepare_to_open(self, node_id: str, *, may_stop_it: bool = False) -> Refusal | None:
        """Make sure that an appliance is not running, or else refuse to open it.

        One that the robot started is switched off. With `may_stop_it`, so is any other.
        """
        can_run = is_running(self._scene[node_id].gaining(State.TURNED_ON))
        if not can_run:
            return None
        refusal = self.see_whether_running(node_id)
        switch_off = act(Verb.TURN_OFF, node_id)
        is_ours = self._memory.safety.owes(switch_off)
        if is_ours or (may_stop_it and is_running(self._scene[node_id])):
            refusal = self.do(switch_off)
        return refusal or refuse_to_open_while_running(self._scene, act(Verb.OPEN, node_id))

    def go_back(self, site: str, held: str | None) -> Refusal | None:
        """Shut what was opened, take up what was set down, and return to where the robot stood.

        Every step is tried even if one fails, and the last failure is returned.
        """
        scene, refusal = self._scene, None
        for door in self._opened[::-1]:
            if door in scene and not scene[door].closed:
                refusal = self.do(act(Verb.CLOSE, door)) or refusal
        if held and held in scene and scene.holding != held:
            refusal = self.do(act(Verb.PICK_UP, held)) or refusal
        refusal = self._go_to(site) or refusal
        self._opened.clear()
        return refusal

    def _go_to(self, site: str) -> Refusal | None:
        if site == self._scene.agent_at:
            return None
        return self.do(act(Verb.GOTO, site))

    def see_whether_running(self, appliance: str) -> Refusal | None:
        """Look at an appliance unless its state is known, and refuse if the pictures are no use."""
        if self._memory.evident(State.TURNED_ON, appliance):
            return None
        refusal = None
        has_looked = (appliance, Relation.ONTOP) in self._memory.looks
        if not has_looked or appliance in self._observer.flaws:
            refusal = self.look_at(appliance)
        if appliance in self._observer.flaws:
            why = f"I could not see whether {is_(appliance, self._scene)} running."
            return Refusal(Cause.FORBIDDEN, why, appliance)
        return refusal


def refuse_to_open_while_running(scene: Scene, action: Action) -> Refusal | None:
    """Refuse an action if it would open an appliance that is believed to be running."""
    if action.verb is not Verb.OPEN or not is_running(scene[action.args[0]]):
        return None
    why = sentence(f"{is_(action.args[0], scene)} running, so it stays shut")
    return Refusal(Cause.FORBIDDEN, why, action.args[0])
