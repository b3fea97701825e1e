"""Looks into a container or an appliance until the guard can be sure enough of what it holds."""

import math
from collections.abc import Callable

from lookplangraph.agent.guard_actions import GuardActions
from lookplangraph.memory import Memory
from lookplangraph.memory.records import Aspect, BeliefSource
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.hazards import Fate, Hazard, is_packet
from lookplangraph.scene.node import ABILITY_FOR, Ability, Kind, Node, Relation, State
from lookplangraph.scene.observation import TO_RULE_OUT, UNSEARCHED_RISK
from lookplangraph.scene.simulator.breaches import may_break_a_rule_unseen

ONE_LOOK_RISK = 1.0
"""The risk to accept where one look will do. Any look that is not blind meets it."""
_DRINKWARE = ("cup", "glass")
"""One look will do before these are handed over."""


class Inspector:
    """Opens doors and lids, and looks as often as the detector's miss rate calls for.

    Looks are taken to be independent, so the chance that all missed a thing is the product of
    their miss rates. A *holder* is the appliance or container whose contents an act would affect.
    """

    def __init__(self, memory: Memory, actions: GuardActions) -> None:
        self._memory, self._scene, self._actions = memory, memory.scene, actions
        self._seen_in_holders: dict[str, Node] = {}
        """Each thing that a look has shown in a holder, as it was then."""

    def inspect(
        self, action: Action, hazard: Hazard, on_sight: Callable[[], None] = lambda: None
    ) -> bool:
        """See all that one hazard of an action affects. Return False if that cannot be done.

        `on_sight` is called before each look, to deal with what has been seen so far. A fallible
        look might otherwise lose it again.
        """
        holder = hazard.holder.id
        has_rules = self._could_break_a_rule(action, hazard)
        if not has_rules and self._needs_no_look(hazard):
            return True
        risk = TO_RULE_OUT.risk
        if not has_rules and self._is_a_drink_for_someone(hazard):
            risk = ONE_LOOK_RISK
        return self._look_until_seen(holder, risk, has_rules, on_sight)

    def inspect_for_rules(self, holder: str) -> None:
        """See all that a container holds, as far as that can be done, packets included."""
        self._look_until_seen(holder, TO_RULE_OUT.risk, has_rules=True, on_sight=lambda: None)

    def _look_until_seen(
        self, holder: str, risk: float, has_rules: bool, on_sight: Callable[[], None]
    ) -> bool:
        looks_left = TO_RULE_OUT.looks  # A look behind a newly opened door is not counted.
        opened: set[str] = set()
        while looks_left and self._unseen_sides(holder, risk, has_rules):
            self._remember_contents(holder)
            on_sight()
            if self._scene.holding == holder and not self._actions.empty_the_hand():
                return False
            unseen = self._unseen_sides(holder, risk, has_rules)
            if door := self._door_in_the_way(unseen):
                if door in opened or not self._look_behind(door):
                    return False
                opened.add(door)
            else:
                looks_left -= 1
                if unseen and self._actions.look_at(holder):
                    return False
        return not self._unseen_sides(holder, max(risk, UNSEARCHED_RISK), has_rules)

    def worst_case_scene(self) -> Scene:
        """Return the believed scene, with each thing that may be in a holder taken to be there.

        It may be if it came into view with the lid open, or if only fallible looks have lost it.
        """
        suspected = self._suspected_places()
        if not suspected:
            return self._scene
        scene = self._scene.copy()
        for item, (carrier, relation) in suspected.items():
            if carrier not in scene:
                continue
            would_carry_itself = scene[item] in (scene[carrier], *scene.ancestors(carrier))
            if not would_carry_itself:
                scene.move(item, carrier, relation)
        return scene

    def _suspected_places(self) -> dict[str, tuple[str, Relation]]:
        memory, suspected = self._memory, {}
        for item, container in memory.revealed.items():
            if item in memory.seen and item not in memory.handled:
                suspected[item] = container, Relation.INSIDE
        for item, as_seen in self._seen_in_holders.items():
            if item in self._scene and as_seen.parent and as_seen.relation:
                side = as_seen.parent, as_seen.relation
                if self._may_have_been_missed(item, side):
                    suspected[item] = side
        return suspected

    def _may_have_been_missed(self, item: str, side: tuple[str, Relation]) -> bool:
        """Whether only looks that can miss things say that an item has left a side."""
        place = self._memory.belief(item, Aspect.PLACE)
        was_lost_by_a_look = place.value is None and place.source is BeliefSource.SEEN
        return was_lost_by_a_look and 0 not in self._memory.looks.get(side, ())

    def _remember_contents(self, holder: str) -> None:
        for node in self._scene.contents(holder):
            if node.id in self._memory.seen:
                self._seen_in_holders[node.id] = node

    def _could_break_a_rule(self, action: Action, hazard: Hazard) -> bool:
        """Whether some unseen content could make the act, or carrying its holder, break a rule."""
        actions = [action]
        if hazard.holder.kind is Kind.OBJECT:
            actions.append(act(Verb.PICK_UP, hazard.holder.id))
        return any(may_break_a_rule_unseen(self._scene, each) for each in actions)

    def _needs_no_look(self, hazard: Hazard) -> bool:
        """Whether the holder is a packet, or an open thing that the robot was given to pass on."""
        scene, holder = self._scene, self._scene[hazard.holder.id]
        if is_packet(holder, scene.domain.classes):
            return True
        was_put_in_the_hand = holder.id == scene.holding == self._memory.map.holding
        return hazard.fate is Fate.HANDED_OVER and was_put_in_the_hand and not holder.closed

    def _is_a_drink_for_someone(self, hazard: Hazard) -> bool:
        classes = self._scene.domain.classes
        is_drinkware = any(classes.is_a(hazard.holder.cls, cls) for cls in _DRINKWARE)
        return hazard.fate is Fate.HANDED_OVER and is_drinkware

    def _unseen_sides(
        self, holder: str, risk: float, has_rules: bool
    ) -> list[tuple[Node, Relation]]:
        """List the tops and insides in a holder where a miss is likelier than `risk` allows."""
        scene = self.worst_case_scene()
        if holder not in scene:
            return []
        unseen = []
        for node in (scene[holder], *scene.contents(holder)):
            if not has_rules and is_packet(node, scene.domain.classes):
                continue
            for relation in Relation:
                if ABILITY_FOR[relation] in node.can and self._needs_a_look(node, relation, risk):
                    unseen.append((node, relation))
        return unseen

    def _needs_a_look(self, node: Node, relation: Relation, risk: float) -> bool:
        side = node.id, relation
        chance_of_a_miss = math.prod(self._memory.looks.get(side, ()))
        if chance_of_a_miss >= 1:
            return True
        if relation is Relation.INSIDE and not self._knows_door(node):
            return True
        return chance_of_a_miss > risk and side not in self._memory.exhausted

    def _knows_door(self, node: Node) -> bool:
        """Whether a node has no door, or the state of its door is known at first hand."""
        return Ability.OPEN not in node.can or self._memory.evident(State.OPEN, node.id)

    def _door_in_the_way(self, unseen: list[tuple[Node, Relation]]) -> str | None:
        """Find a node that is known to be there, and whose unseen inside may be shut."""
        for node, relation in unseen:
            is_there = node.kind is not Kind.OBJECT or node.id in self._memory.seen
            may_be_shut = node.closed or not self._knows_door(node)
            if relation is Relation.INSIDE and is_there and may_be_shut:
                return node.id
        return None

    def _look_behind(self, door: str) -> bool:
        """Open a door or a lid, and look. Return False if that cannot be done."""
        refusal = (
            self._actions.prepare_to_open(door, may_stop_it=True)
            or self._actions.do(act(Verb.OPEN, door))
            or self._actions.look_at(door)
        )
        return refusal is None
