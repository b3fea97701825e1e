"""Looks until all that a final act would affect has been seen in this run."""

import math
from collections.abc import Callable

from lookplangraph.agent.guard_actions import GuardActions
from lookplangraph.memory import Memory
from lookplangraph.memory.records import Aspect, BeliefSource
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.hazards import Fate, Hazard, is_packet
from lookplangraph.scene.node import ABILITY_FOR, Ability, Kind, Node, Relation, State
from lookplangraph.scene.simulator.breaches import may_break_a_rule_unseen

ACCEPTED_RISK = 0.001
"""Looks go on until the chance that they all missed a thing is no more than this."""
MAX_LOOKS = 10
"""How often the robot looks for one act, not counting a look for each door that it opens."""
WORST_RISK = 0.1
"""If that many looks leave a greater chance than this, the robot could not see."""
A_GLANCE = 1.0
"""The risk that any one look meets, unless it is blind."""
_DRINKWARE = ("cup", "glass")
"""One look will do before these are handed over."""


class Inspector:
    """Opens doors and lids, and looks as often as the detector's miss rate calls for."""

    def __init__(self, memory: Memory, chores: GuardActions) -> None:
        self._memory, self._scene, self._chores = memory, memory.scene, chores
        self._glimpsed: dict[str, Node] = {}
        """Each thing that was seen in a holder, as it was there."""

    def inspect(
        self, action: Action, hazard: Hazard, on_sight: Callable[[], None] = lambda: None
    ) -> bool:
        """See all that one hazard of an action affects. False if that cannot be done.

        `on_sight` deals with what has been seen so far, before a later look can lose it again.
        """
        scene, holder = self._scene, hazard.holder.id
        carrying = [act(Verb.PICK_UP, holder)] if hazard.holder.kind is Kind.OBJECT else []
        has_rules = any(may_break_a_rule_unseen(scene, each) for each in (action, *carrying))
        if self._needs_no_look(hazard, has_rules):
            return True
        is_a_drink = any(scene.domain.classes.is_a(hazard.holder.cls, cls) for cls in _DRINKWARE)
        is_casual = hazard.fate is Fate.HANDED_OVER and is_a_drink and not has_rules
        risk = A_GLANCE if is_casual else ACCEPTED_RISK
        looks_left, opened = MAX_LOOKS, set()
        while looks_left and self._unseen(holder, risk, has_rules):
            self._note_glimpses(holder)
            on_sight()
            if scene.holding == holder and not self._chores.empty_the_hand():
                return False
            unseen = self._unseen(holder, risk, has_rules)
            door = next((node.id for node, side in unseen if self._hides(node, side)), None)
            if door is None:
                looks_left -= 1
                if unseen and self._chores.look_at(holder):
                    return False
            elif door in opened or not self._look_behind(door):
                return False
            opened.add(door)
        return not self._unseen(holder, max(risk, WORST_RISK), has_rules)

    def as_feared(self) -> Scene:
        """Memory, with each thing that may be in a holder taken to be there.

        It may be if it came into view with the lid open, or if only fallible looks have lost it.
        """
        memory = self._memory
        feared = {
            item: (lid, Relation.INSIDE)
            for item, lid in memory.revealed.items()
            if item in memory.seen and item not in memory.handled
        }
        for item, node in self._glimpsed.items():
            if item in self._scene and node.parent and node.relation and self._was_lost(node):
                feared[item] = node.parent, node.relation
        scene = self._scene.copy() if feared else self._scene
        for item, (carrier, relation) in feared.items():
            if carrier in scene and scene[item] not in (scene[carrier], *scene.ancestors(carrier)):
                scene.move(item, carrier, relation)
        return scene

    def _note_glimpses(self, holder: str) -> None:
        for node in self._scene.contents(holder):
            if node.id in self._memory.seen:
                self._glimpsed[node.id] = node

    def _was_lost(self, node: Node) -> bool:
        """Whether looks that can miss things are all that says a thing has left its carrier."""
        spot, source, _ = self._memory.belief(node.id, Aspect.PLACE)
        rates = self._memory.looks.get((node.parent or "", node.relation or Relation.ONTOP), ())
        return spot is None and source is BeliefSource.SEEN and 0 not in rates

    def _needs_no_look(self, hazard: Hazard, has_rules: bool) -> bool:
        scene, holder = self._scene, self._scene[hazard.holder.id]
        was_put_in_the_hand = holder.id == scene.holding == self._memory.map.holding
        is_plain_gift = hazard.fate is Fate.HANDED_OVER and was_put_in_the_hand
        is_in_plain_view = is_plain_gift and not holder.closed
        return not has_rules and (is_in_plain_view or is_packet(holder, scene.domain.classes))

    def _unseen(self, holder: str, risk: float, has_rules: bool) -> list[tuple[Node, Relation]]:
        """The tops and insides in a holder where the looks may, with this risk, have missed."""
        scene, memory, unseen = self.as_feared(), self._memory, []
        if holder not in scene:
            return []
        for node in (scene[holder], *scene.contents(holder)):
            if not has_rules and is_packet(node, scene.domain.classes):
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

    def _hides(self, node: Node, side: Relation) -> bool:
        """Whether a door or a lid that is known to be there may be shut on a side."""
        is_there = node.kind is not Kind.OBJECT or node.id in self._memory.seen
        return is_there and side is Relation.INSIDE and (node.closed or not self._knows_door(node))

    def _look_behind(self, door: str) -> bool:
        """Open a door or a lid, and look. False if that cannot be done."""
        chores = self._chores
        if chores.ready_to_open(door, may_stop_it=True) or chores.do(act(Verb.OPEN, door)):
            return False
        return chores.look_at(door) is None
