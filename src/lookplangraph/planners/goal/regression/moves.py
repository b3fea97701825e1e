"""The put or the pick-up that brings an object to where some conditions want it."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from lookplangraph.planners.goal.affordances import Affordances
from lookplangraph.planners.goal.conditions import Condition, ConditionSet
from lookplangraph.planners.goal.errors import NoPlanError
from lookplangraph.scene.actions import RELATION_OF, Action, Verb, act
from lookplangraph.scene.formulas.tree import PLACEMENTS, Predicate
from lookplangraph.scene.node import Kind


class Moves:
    """Chooses moves that agree with all of a goal's conditions on an object."""

    def __init__(self, affordances: Affordances, goal: ConditionSet) -> None:
        self._affordances, self._scene, self._goal = affordances, affordances.scene, goal

    def meeting(self, condition: Condition) -> Action:
        """The put, or the pick-up, that meets one of the goal's conditions on where a thing is."""
        scene, goal, item = self._scene, self._goal, condition.subject
        conditions = list(goal.about(item))
        if Condition(Predicate.HOLDING, (item,)) in conditions:
            if scene.holding == item:
                raise NoPlanError(f"The goal asks for two things of {item} that cannot both hold.")
            return act(Verb.PICK_UP, item)
        carrier = goal.carrier(item)
        while carrier == scene[item].parent and carrier and scene[carrier].kind is Kind.OBJECT:
            if any(c.ids[1:] == (carrier,) and not c.holds(scene) for c in conditions):
                break
            # It is where it should be but in the wrong place, so what carries it must move.
            item, carrier = carrier, goal.carrier(carrier)
            conditions = [c for c in conditions if not c.carrier(scene)]
            conditions += goal.about(item)
        if carrier:
            return self._put(item, carrier, [c for c in conditions if c.ids[1:] == (carrier,)])
        places = (c.ids[1] for c in conditions if c.positive and c.predicate in PLACEMENTS)
        near = next(places, self._affordances.site(item))
        return self._affordances.surface(item, near, partial(self._suits, conditions))

    def load(self, precondition: Condition) -> Action:
        """The put that meets an operator's precondition, wherever the thing is to go later."""
        item, target = precondition.ids
        return self._put(item, target, [precondition])

    def unblock(self, moves: dict[str, Action]) -> set[str]:
        """The items that carry their own target. Adds the moves that take those targets out."""
        blocked, site = set(), self._affordances.site
        for item, move in list(moves.items()):
            chain = self._affordances.lineage(move.args[-1])
            if item in chain[1:]:
                blocked.add(item)
                between = chain[: chain.index(item)]
                if moves.keys().isdisjoint(between):
                    loose = min(between, key=lambda node: self._goal.carrier(node) is not None)
                    moves[loose] = self.aside(loose, site(item))
        if moves and len(blocked) == len(moves):
            inner = next(iter(moves.values())).args[-1]
            moves[inner] = self.aside(inner, site(inner))
            blocked.discard(inner)
        return blocked

    def aside(self, item: str, near: str) -> Action:
        """A way to put an item down for now, if possible where the goal does not forbid it."""
        bans = [condition for condition in self._goal.about(item) if not condition.positive]
        with suppress(NoPlanError):
            return self._affordances.surface(item, near, partial(self._suits, bans))
        return self._affordances.surface(item, near)

    def last_put(self) -> Action | None:
        """Where to leave the held thing, if it was picked up only to take it from somewhere."""
        held = self._scene.holding
        if held is None or held not in self._scene.origins:
            return None
        conditions = self._goal.about(held)
        taken_away = any(c.predicate in PLACEMENTS and not c.positive for c in conditions)
        if taken_away and Condition(Predicate.HOLDING, (held,)) not in conditions:
            with suppress(NoPlanError):
                suits = partial(self._suits, conditions)
                return self._affordances.surface(held, self._scene.agent_at, suits)
        return None

    def _put(self, item: str, target: str, conditions: Sequence[Condition]) -> Action:
        for put in self._affordances.puts(item, target):
            if self._suits(conditions, put):
                return put
        raise NoPlanError(f"{item} cannot be put at {target} in the way that is needed.")

    def _suits(self, conditions: Sequence[Condition], put: Action) -> bool:
        """Whether the conditions on where an object is would hold after a put."""
        scene, target = self._scene, put.args[1]

        def would_be_true(condition: Condition) -> bool:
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

        placing = (*PLACEMENTS, Predicate.DELIVERED)
        return all(would_be_true(c) == c.positive for c in conditions if c.predicate in placing)
