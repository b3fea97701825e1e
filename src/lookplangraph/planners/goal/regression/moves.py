"""Chooses the put, or the pick-up, that brings an object to where a goal wants it."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from lookplangraph.planners.goal.affordances import Affordances
from lookplangraph.planners.goal.conditions import Condition, ConditionSet
from lookplangraph.planners.goal.errors import NoPlanError
from lookplangraph.scene.actions import RELATION_OF, Action, Verb, act
from lookplangraph.scene.formulas.tree import PLACEMENTS, Predicate
from lookplangraph.scene.node import Kind

_PLACING = (*PLACEMENTS, Predicate.DELIVERED)


class MoveChooser:
    """Chooses moves that agree with all of a goal's conditions on an object, and not only one."""

    def __init__(self, affordances: Affordances, goal: ConditionSet) -> None:
        self._affordances = affordances
        self._scene = affordances.scene
        self._goal = goal

    def for_goal(self, item: str) -> Action:
        """The put, or the pick-up, that meets the goal's conditions on where an item is."""
        if Condition(Predicate.HOLDING, (item,)) in self._goal.about(item):
            if self._scene.holding == item:
                raise NoPlanError(f"The goal asks for two things of {item} that cannot both hold.")
            return act(Verb.PICK_UP, item)
        item, conditions = self._what_to_move(item)
        if carrier := self._goal.carrier(item):
            return self._put(item, carrier, _naming(carrier, conditions))
        rooms = [c.ids[1] for c in conditions if c.positive and c.predicate in PLACEMENTS]
        near = rooms[0] if rooms else self._affordances.site(item)
        return self._put_down(item, near, conditions)

    def for_precondition(self, placement: Condition) -> Action:
        """The put that meets an operator's precondition, wherever the thing is to go later."""
        item, target = placement.ids
        return self._put(item, target, [placement])

    def aside(self, item: str, near: str) -> Action:
        """A way to put an item down for now, if possible where the goal does not forbid it."""
        bans = [condition for condition in self._goal.about(item) if not condition.positive]
        with suppress(NoPlanError):
            return self._put_down(item, near, bans)
        return self._affordances.best_put_down(item, near)

    def last_put(self) -> Action | None:
        """Where to leave the held thing, if it was picked up only to take it from somewhere."""
        held = self._scene.holding
        if held is None or held not in self._scene.origins:
            return None
        conditions = self._goal.about(held)
        is_taken_away = any(c.predicate in PLACEMENTS and not c.positive for c in conditions)
        if is_taken_away and Condition(Predicate.HOLDING, (held,)) not in conditions:
            with suppress(NoPlanError):
                return self._put_down(held, self._scene.agent_at, conditions)
        return None

    def unblock(self, moves: dict[str, Action]) -> set[str]:
        """Return the items that cannot move yet, because they carry their own target.

        To put a tray on the plate that lies on it, the plate must come off first. Such moves are
        added to `moves`, which has the move for each item.
        """
        site = self._affordances.site
        blocked = set()
        for item, move in list(moves.items()):
            stack = self._affordances.lineage(move.args[-1])
            if item not in stack[1:]:
                continue
            blocked.add(item)
            above = stack[: stack.index(item)]
            if moves.keys().isdisjoint(above):
                loose = min(above, key=lambda node_id: self._goal.carrier(node_id) is not None)
                moves[loose] = self.aside(loose, site(item))
        if moves and len(blocked) == len(moves):  # Each waits for another, so break the circle.
            target = next(iter(moves.values())).args[-1]
            moves[target] = self.aside(target, site(target))
            blocked.discard(target)
        return blocked

    def _what_to_move(self, item: str) -> tuple[str, list[Condition]]:
        """The object to move for an item's sake, and the conditions that its move must meet.

        If an egg is rightly in its pan but in the wrong room, that is the pan.
        """
        scene = self._scene
        conditions = list(self._goal.about(item))
        while carrier := self._goal.carrier(item):
            if carrier != scene[item].parent or scene[carrier].kind is not Kind.OBJECT:
                break
            if not all(condition.holds(scene) for condition in _naming(carrier, conditions)):
                break
            item = carrier
            conditions = [condition for condition in conditions if not condition.carrier(scene)]
            conditions += self._goal.about(item)
        return item, conditions

    def _put(self, item: str, target: str, conditions: Sequence[Condition]) -> Action:
        for put in self._affordances.puts(item, target):
            if self._would_meet(conditions, put):
                return put
        raise NoPlanError(f"{item} cannot be put at {target} in the way that is needed.")

    def _put_down(self, item: str, near: str, conditions: Sequence[Condition]) -> Action:
        return self._affordances.best_put_down(item, near, partial(self._would_meet, conditions))

    def _would_meet(self, conditions: Sequence[Condition], put: Action) -> bool:
        """Whether the conditions on where an object is would hold after a put."""
        placings = [condition for condition in conditions if condition.predicate in _PLACING]
        return all(self._is_true_after(put, each) == each.positive for each in placings)

    def _is_true_after(self, put: Action, condition: Condition) -> bool:
        """Whether a put makes a condition's fact true, be the fact wanted or forbidden."""
        scene, target = self._scene, put.args[1]
        if condition.nested:
            return condition.ids[1] in self._affordances.lineage(target)
        if condition.predicate is Predicate.DELIVERED:
            where = scene.place_of(scene.user_at or target)
        else:
            where = condition.ids[1]
        if where and scene[where].kind is Kind.PLACE:
            return scene.place_of(target) == where
        relation = RELATION_OF.get(put.verb)
        return where == target and condition.predicate.value in (Predicate.AT, relation)


def _naming(carrier: str, conditions: Sequence[Condition]) -> list[Condition]:
    """The conditions that relate their subject to a given carrier."""
    return [condition for condition in conditions if condition.ids[1:] == (carrier,)]
