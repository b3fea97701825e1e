"""Looks before an act that cannot be undone, whichever planner chose it.

All that the act affects is seen first. What was not asked for and could be harmed, or is covered
by a rule, is moved aside. Where that cannot be done, the guard asks, or else refuses.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from lookplangraph.agent.actor import Actor, DeclinedError
from lookplangraph.agent.looking import Eyes
from lookplangraph.agent.recovery import safe_ways_to_put_down
from lookplangraph.events import Noted
from lookplangraph.planners.base import Correction, Feedback, Outcome
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.hazards import (
    STATE_AFTER,
    Fate,
    Hazard,
    harmed,
    hazards,
    is_packet,
    is_running,
    ruins,
)
from lookplangraph.scene.node import ABILITY_FOR, Ability, Kind, Node, Relation, State
from lookplangraph.scene.simulator import Cause, Refusal, apply, check, forbidden, malformed

ACCEPTED_RISK = 0.001
"""Looks go on until the chance that they all missed a thing is no more than this."""
MAX_LOOKS = 10
"""How often the guard looks for one act, not counting a look for each door that it opens."""
WORST_RISK = 0.1
"""If that many looks leave a greater chance than this, the guard could not see."""
MAX_SURFACES = 4
"""How many places are tried for a thing that must be set down."""

Do = Callable[[Action, Correction], Feedback]
"""Carries out one of the guard's own actions."""


class Guard:
    """Stands between every planner's action and the robot. It leaves the robot as it found it."""

    def __init__(
        self, actor: Actor, eyes: Eyes, do: Do, ask: Callable[[str], bool] | None = None
    ) -> None:
        """`ask` puts a yes-or-no question to the user. It is absent where no one can answer."""
        self._actor, self._eyes, self._carry_out, self._ask = actor, eyes, do, ask
        self._memory, self._scene, self._intent = actor.memory, actor.memory.scene, actor.intent
        self._plan: Sequence[Action] = ()
        self._foreseen: dict[str, Action] | None = None
        self._answers: dict[str, bool] = {}
        self._opened: list[str] = []
        self._suspects: dict[str, str] = {}
        """What came into view with no word on what carries it, by the lid that had been opened."""
        self.moves: list[str] = []
        """A sentence for each thing that was moved aside."""
        self.objection: str | None = None
        """Why it last refused an action."""

    def foresee(self, plan: Sequence[Action]) -> None:
        """Take in a new plan. If it ruins what a request names, that is confirmed at once."""
        self._plan, self._foreseen = plan, None
        if self._intent.is_given:
            return
        ahead = (h for action in self._ahead().values() for h in hazards(self._scene, action))
        if not any(hazard.fate in STATE_AFTER for hazard in ahead):
            return
        future = self._scene.copy()
        for action in plan:
            if check(future, action):
                return
            for hazard in hazards(future, action):
                self._confirm_named_harm(hazard)
            apply(future, action)

    def prepare(self, action: Action) -> Refusal | None:
        """Make it safe to do an action that is legal now, or say why it must not be done."""
        if not action.verb.manipulates or check(self._scene, action):
            return None
        site, held = self._scene.agent_at, self._scene.holding
        refusal = self._make_safe(action)
        restoring = self._restore(site, held)
        if refusal:
            self.objection = refusal.message
        return refusal or restoring

    def veto(self, action: Action) -> Refusal | None:
        """For the robot's own chores, which never need an act that cannot be undone."""
        if hazards(self._scene, action):
            return Refusal(Cause.FORBIDDEN, f"{action} could not be undone.")
        return self._while_running(action) or self._blind_grasp(action)

    def _make_safe(self, action: Action) -> Refusal | None:
        if action.verb is Verb.OPEN:
            return self._before_opening(action.args[0])
        if action.verb in (Verb.PICK_UP, Verb.CLOSE):
            return self._blind_grasp(action) or self._prepare_early(action)
        for hazard in hazards(self._scene, action):
            if not self._inspect(hazard):
                holder = hazard.holder.name
                trouble = f"The robot could not see all that {holder} holds"
                if refusal := self._ask_or_refuse(f"{trouble}, which would be {hazard.fate}."):
                    return refusal
        self._clear_the_way(action)
        return forbidden(self._as_feared(), action) or self._settle_what_is_left(action)

    # Doors and grasps

    def _before_opening(self, node_id: str, *, may_stop_it: bool = False) -> Refusal | None:
        """A running appliance is never opened. The robot stops only one that it started."""
        node = self._scene[node_id]
        if not is_running(node.gaining(State.TURNED_ON)):
            return None
        was_looked_at = (node_id, Relation.ONTOP) in self._memory.looks
        if not (was_looked_at or self._memory.evident(State.TURNED_ON, node_id)):
            self._look(node_id)
        switch_off = act(Verb.TURN_OFF, node_id)
        is_ours = any(duty.action == switch_off for duty in self._memory.ledger.duties)
        must_stop_it = is_ours or (may_stop_it and is_running(self._scene[node_id]))
        refusal = self._do(switch_off) if must_stop_it else None
        return refusal or self._while_running(act(Verb.OPEN, node_id))

    def _while_running(self, action: Action) -> Refusal | None:
        if action.verb is not Verb.OPEN or not is_running(self._scene[action.args[0]]):
            return None
        node = self._scene[action.args[0]]
        return Refusal(Cause.FORBIDDEN, f"{node.name} is running, so it is not opened.", node.id)

    def _blind_grasp(self, action: Action) -> Refusal | None:
        """The arm is not sent to a position that cannot be right."""
        fault = self._eyes.misplaced.get(action.args[0]) if action.verb is Verb.PICK_UP else None
        if fault is None:
            return None
        return Refusal(Cause.FORBIDDEN, f"{self._scene[action.args[0]].name} {fault}")

    # Looking

    def _ahead(self) -> dict[str, Action]:
        """The final acts that the plan leads to, by what holds the things that each affects."""
        if self._foreseen is None:
            scene = self._scene
            acts = (action for action in self._plan if action.verb.manipulates)
            known = (action for action in acts if not malformed(scene, action))
            self._foreseen = {h.holder.id: each for each in known for h in hazards(scene, each)}
        return self._foreseen

    def _prepare_early(self, action: Action) -> None:
        """It is easiest before a box is picked up, and before an appliance's door is shut."""
        node = self._scene[action.args[0]]
        if node.can.isdisjoint(ABILITY_FOR.values()):
            return
        start = act(Verb.TURN_ON, node.id)
        planned = self._ahead().get(node.id)
        leads_there = (planned == start) == (action.verb is Verb.CLOSE)
        if planned and (not leads_there or malformed(self._scene, planned)):
            planned = None
        is_loaded = any(item.id in self._memory.handled for item in self._scene.children(node.id))
        likely = start if action.verb is Verb.CLOSE and is_loaded else None
        if final := planned or likely:
            was_seen = all(map(self._inspect, hazards(self._scene, final)))
            if was_seen and planned:
                self._clear_the_way(planned)

    def _inspect(self, hazard: Hazard) -> bool:
        """Look until all that a hazard affects has been seen. False if that cannot be done."""
        scene, holder = self._scene, hazard.holder.id
        if self._needs_no_look(hazard):
            return True
        is_casual = hazard.fate is Fate.HANDED_OVER and not scene.rules
        a_glance_will_do = is_casual or (scene.holding == holder and not self._unseen(holder, 1))
        risk = 1 if a_glance_will_do else ACCEPTED_RISK
        looks_left, tried = MAX_LOOKS, set()
        while (unseen := self._unseen(holder, risk)) and looks_left:
            if scene.holding == holder and not self._set_down(holder):
                return False
            doors = [n.id for n, side in unseen if side is Relation.INSIDE and self._may_be_shut(n)]
            if door := next((node_id for node_id in doors if node_id not in tried), None):
                tried.add(door)
                if not self._look_behind(door):
                    return False
            elif doors or self._look(holder):
                return False
            else:
                looks_left -= 1
        return not self._unseen(holder, max(risk, WORST_RISK))

    def _needs_no_look(self, hazard: Hazard) -> bool:
        scene, holder = self._scene, self._scene[hazard.holder.id]
        if hazard.by.id == holder.id:  # Whatever is shut in with it running is past helping.
            seen_on = is_running(holder) and self._memory.evident(State.TURNED_ON, holder.id)
            return seen_on and holder.closed
        if scene.rules:
            return False
        is_open_in_hand = holder.id == scene.holding and not holder.closed
        is_plain_gift = hazard.fate is Fate.HANDED_OVER and is_open_in_hand
        return is_plain_gift or is_packet(holder, scene.domain.classes)

    def _unseen(self, holder: str, risk: float) -> list[tuple[Node, Relation]]:
        """The tops and insides in a holder where the looks may, with this risk, have missed."""
        scene, memory, unseen = self._scene, self._memory, []
        for node in (scene[holder], *scene.contents(holder)):
            if node.id != holder and not scene.rules and is_packet(node, scene.domain.classes):
                continue
            for side in (side for side in Relation if ABILITY_FOR[side] in node.can):
                missed = math.prod(memory.looks.get((node.id, side), ()))
                may_learn_more = missed > risk and (node.id, side) not in memory.exhausted
                door_in_doubt = side is Relation.INSIDE and not self._knows_door(node)
                if missed >= 1 or may_learn_more or door_in_doubt:
                    unseen.append((node, side))
        return unseen

    def _knows_door(self, node: Node) -> bool:
        return Ability.OPEN not in node.can or self._memory.evident(State.OPEN, node.id)

    def _may_be_shut(self, node: Node) -> bool:
        return node.closed or not self._knows_door(node)

    def _look_behind(self, door: str) -> bool:
        """Open a door or a lid, and look. False if that cannot be done."""
        was_seen, seen_before = door in self._memory.seen, set(self._memory.seen)
        if self._scene[door].kind is Kind.OBJECT and not was_seen:
            return self._look(door) is None
        if self._before_opening(door, may_stop_it=True) or self._do(act(Verb.OPEN, door)):
            return False
        if self._look(door):
            return False
        if self._scene[door].kind is Kind.OBJECT:
            revealed = (self._memory.seen - seen_before) & self._eyes.unrelated
            self._suspects |= dict.fromkeys(sorted(revealed), door)
        return True

    def _look(self, node_id: str) -> Refusal | None:
        """At the asset where a node is, without opening anything."""
        site = self._scene.site(node_id)
        if site is None:
            return Refusal(Cause.ABSENT, f"{node_id} has no known place.", node_id)
        drive = None if site == self._scene.agent_at else self._do(act(Verb.GOTO, site))
        return drive or self._do(act(Verb.DISCOVER, site), Correction.CHECK)

    # Moving aside

    def _clear_the_way(self, action: Action) -> None:
        while (stray := next(self._strays(action), None)) and self._move_aside(*stray):
            pass

    def _strays(self, action: Action) -> Iterator[tuple[Node, Hazard]]:
        """What must not be there when an action is done, and was not asked to be."""
        scene = self._as_feared()
        breach = forbidden(scene, action)
        for hazard in hazards(scene, action):
            asked = self._intent.asked(hazard)
            protected = [node for node in hazard.affected if breach and node.id == breach.node]
            for node in (*protected, *harmed(scene, hazard, asked)):
                load = (item.id for item in scene.contents(node.id))
                if node.id != hazard.holder.id and asked.isdisjoint((node.id, *load)):
                    yield node, hazard

    def _as_feared(self) -> Scene:
        """Memory, with each thing that may be under a lid taken to be there."""
        if not self._suspects:
            return self._scene
        scene, memory = self._scene.copy(), self._memory
        for item, lid in self._suspects.items():
            is_untouched = item in memory.seen and item not in memory.handled
            if is_untouched and lid in scene and scene[item] not in scene.ancestors(lid):
                scene.move(item, lid, Relation.INSIDE)
        return scene

    def _move_aside(self, stray: Node, hazard: Hazard) -> bool:
        """False if it is still in harm's way."""
        scene = self._scene
        if scene.holding and not self._set_down(scene.holding):
            return False
        lid = self._suspects.get(stray.id)
        if lid and scene[lid].closed and self._do(act(Verb.OPEN, lid)):
            return False
        if is_running(hazard.holder) and scene.closed_around(stray.id):
            self._before_opening(hazard.holder.id, may_stop_it=True)
        if self._do(act(Verb.PICK_UP, stray.id)):
            return stray.id not in scene or scene.site(stray.id) is None
        self._suspects.pop(stray.id, None)
        if not self._set_down(stray.id):
            return False
        surface = scene[scene[stray.id].parent or stray.id].name
        sentence = f"{stray.name} was moved to {surface}, so that it would not be {hazard.fate}."
        self.moves.append(sentence)
        self._actor.notify(Noted(sentence))
        return True

    def _set_down(self, item: str) -> bool:
        """Put what is held where no harm comes to it. False if it is still in the hand."""
        scene = self._scene
        for put in islice(safe_ways_to_put_down(scene, item), MAX_SURFACES):
            if self._do(put) is None:
                return True
            if scene.holding != item:
                break
        return False

    # Asking

    def _settle_what_is_left(self, action: Action) -> Refusal | None:
        scene = self._as_feared()
        for hazard in hazards(scene, action):
            self._confirm_named_harm(hazard)
            for node in harmed(scene, hazard, self._intent.asked(hazard)):
                trouble = f"{node.name} would be {hazard.fate} too, which was not asked for."
                if node.id == hazard.holder.id:
                    trouble = f"{hazard.by.name} is running, and could ruin {node.name}."
                if refusal := self._ask_or_refuse(trouble):
                    return refusal
        return None

    def _confirm_named_harm(self, hazard: Hazard) -> None:
        """Words may have been misheard or misread, so they alone never ruin a thing."""
        if self._intent.is_given:
            return
        classes = self._scene.domain.classes
        victims = [node for node in hazard.affected if ruins(hazard.by, hazard.fate, node, classes)]
        asked = self._intent.asked(hazard) if victims else ()
        for node in (node for node in victims if node.id in asked):
            trouble = f"{node.name} could be ruined if it is {hazard.fate} by {hazard.by.name}."
            if self._ask is None:
                unasked = "No one is there to confirm it, so it was not done."
                raise DeclinedError(f"{trouble} {unasked}", Outcome.IMPOSSIBLE)
            if self._ask_or_refuse(trouble):
                raise DeclinedError(f"{trouble} That was not confirmed.")

    def _ask_or_refuse(self, trouble: str) -> Refusal | None:
        """Each question is put once in a run."""
        if trouble not in self._answers:
            question = f"{trouble} Shall I go ahead?"
            self._answers[trouble] = self._ask is not None and self._ask(question)
        return None if self._answers[trouble] else Refusal(Cause.FORBIDDEN, trouble)

    # Its own actions

    def _do(self, action: Action, correction: Correction = Correction.REPAIR) -> Refusal | None:
        feedback = self._carry_out(action, correction)
        self._opened += (step.args[0] for step in feedback.executed if step.verb is Verb.OPEN)
        return feedback.refusal

    def _restore(self, site: str, held: str | None) -> Refusal | None:
        """Shut what the guard opened, take up what it set down, and go back."""
        scene, refusal = self._scene, None
        opened, self._opened = self._opened, []
        for door in reversed(opened):
            if door in scene and not scene[door].closed:
                refusal = self._do(act(Verb.CLOSE, door)) or refusal
        if held and held in scene and scene.holding != held:
            refusal = self._do(act(Verb.PICK_UP, held)) or refusal
        if scene.agent_at != site:
            refusal = self._do(act(Verb.GOTO, site)) or refusal
        self._opened.clear()
        return refusal
