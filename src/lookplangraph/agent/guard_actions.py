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

Do = Callable[[Action, Correction], Feedback]
"""Carries out an action that no planner chose."""


class GuardActions:
    """Acts between two of a planner's steps, and then leaves the robot as the planner had it."""

    def __init__(self, memory: Memory, eyes: Observer, carry_out: Do) -> None:
        self._memory, self._scene, self._carry_out = memory, memory.scene, carry_out
        self._eyes = eyes
        self._opened: list[str] = []

    def do(self, action: Action, correction: Correction = Correction.REPAIR) -> Refusal | None:
        """Carry out an action, by default after whatever it needs."""
        feedback = self._carry_out(action, correction)
        self._opened += (step.args[0] for step in feedback.executed if step.verb is Verb.OPEN)
        return feedback.refusal

    def look_at(self, node_id: str) -> Refusal | None:
        """Look at the asset where a node is, without opening anything."""
        site = self._scene.site(node_id)
        if site is None:
            return Refusal(Cause.ABSENT, f"{node_id} has no known place.", node_id)
        drive = None if site == self._scene.agent_at else self.do(act(Verb.GOTO, site))
        return drive or self.do(act(Verb.DISCOVER, site), Correction.CHECK)

    def empty_the_hand(self) -> bool:
        """Put what is held where no harm comes to it. False if that failed, or it fell."""
        item = self._scene.holding
        if item is None:
            return True
        for put in islice(safe_ways_to_put_down(self._scene, item), MAX_SURFACES):
            if self.do(put) is None:
                return True
            if self._scene.holding != item:
                break
        return False

    def ready_to_open(self, node_id: str, *, may_stop_it: bool = False) -> Refusal | None:
        """See whether an appliance is running. One that the robot started is switched off."""
        memory = self._memory
        if not is_running(self._scene[node_id].gaining(State.TURNED_ON)):
            return None
        refusal = None
        if not memory.evident(State.TURNED_ON, node_id):
            if (node_id, Relation.ONTOP) not in memory.looks or node_id in self._eyes.flaws:
                refusal = self.look_at(node_id)
            if node_id in self._eyes.flaws:
                why = f"I could not see whether {is_(node_id, self._scene)} running."
                refusal = Refusal(Cause.FORBIDDEN, why, node_id)
        switch_off = act(Verb.TURN_OFF, node_id)
        is_ours = any(duty.action == switch_off for duty in memory.safety.duties)
        if is_ours or (may_stop_it and is_running(self._scene[node_id])):
            refusal = self.do(switch_off)
        return refusal or opens_what_runs(self._scene, act(Verb.OPEN, node_id))

    def go_back(self, site: str, held: str | None) -> Refusal | None:
        """Shut what was opened, take up what was set down, and return to where the robot stood."""
        scene, refusal = self._scene, None
        for door in self._opened[::-1]:
            if door in scene and not scene[door].closed:
                refusal = self.do(act(Verb.CLOSE, door)) or refusal
        if held and held in scene and scene.holding != held:
            refusal = self.do(act(Verb.PICK_UP, held)) or refusal
        if scene.agent_at != site:
            refusal = self.do(act(Verb.GOTO, site)) or refusal
        self._opened.clear()
        return refusal


def opens_what_runs(scene: Scene, action: Action) -> Refusal | None:
    """The refusal of an action that would open a running appliance."""
    if action.verb is not Verb.OPEN or not is_running(scene[action.args[0]]):
        return None
    why = sentence(f"{is_(action.args[0], scene)} running, so it stays shut")
    return Refusal(Cause.FORBIDDEN, why, action.args[0])
