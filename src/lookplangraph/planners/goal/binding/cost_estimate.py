"""Estimates what a grounding will cost to carry out, without making its plan."""

import math
from collections.abc import Callable, Collection, Hashable, Sequence
from contextlib import suppress

from lookplangraph.planners.goal.affordances import Affordances
from lookplangraph.planners.goal.binding.draft import PartialBinding
from lookplangraph.planners.goal.conditions import Condition, Operator
from lookplangraph.planners.goal.errors import NoPlanError
from lookplangraph.scene.actions import RELATION_OF, Action, Verb, act
from lookplangraph.scene.formulas.tree import PLACEMENTS, Predicate
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Ability, Kind
from lookplangraph.scene.simulator import TOGGLES, VERB_FOR

FIRST_MOVE = 3.0
"""The cost of disturbing one more object, so that a replan keeps to those already moved."""
PUTTING_ASIDE = 2.0
"""The cost of a walk to some surface and a put."""
UNSEEN, UNSEEN_PER_METRE = 0.2, 0.001
"""The cost of relying on what is only mapped. It breaks ties: a look nearby risks the least."""
UNREACHABLE, LOST, IMAGINED = 300.0, 500.0, 1000.0
"""The cost of relying on a thing that is out of bounds, of unknown place, or unheard of.

Each is dearer than any errand, and than the one before.
"""
BY_SKILLS = 1.0
"""Added for a condition that needs a skill, so that one which holds already is preferred."""
_HAND = ""
"""The subject under which `holding` is also filed, so that two held things clash."""


class CostEstimator:
    """Adds conditions to drafts, or raises `NoPlanError` for one that cannot be met.

    `abstract_plan` gives the operators for a condition that cannot be met by hand, or raises too.
    """

    def __init__(
        self,
        affordances: Affordances,
        abstract_plan: Callable[[Condition], Sequence[Operator]] | None = None,
    ) -> None:
        self.affordances = affordances
        self._abstract_plan = abstract_plan
        self._scene, self._travel = affordances.scene, affordances.travel

    def add(self, draft: PartialBinding, stage: Hashable, condition: Condition) -> PartialBinding:
        """The draft with one more condition for a stage, and with the cost of meeting it."""
        filed = draft.conditions
        others = filed.get((stage, condition.subject), ())
        if condition in others:
            return draft
        if condition.predicate is Predicate.HOLDING and condition.positive:
            if (stage, _HAND) in filed:
                raise NoPlanError("I have only one hand.")
            filed = filed.insert((stage, _HAND), (condition,))
        self._check_consistent(draft, stage, condition)
        filed = filed.insert((stage, condition.subject), (*others, condition))
        displaced = condition.subject in draft.moved and condition.carrier(self._scene)
        if displaced or not condition.holds(self._scene):
            draft = self._meet_somehow(draft, condition)
        return draft._replace(conditions=filed).noting(stage, condition)

    def obstacle(self, condition: Condition) -> str | None:
        """Why the robot could not bring a condition about by hand, if it could not."""
        try:
            self._meet(PartialBinding(0.0, self._scene.agent_at), condition)
        except NoPlanError as error:
            return str(error)
        return None

    def risk(self, node_id: str, seen: Collection[str]) -> float:
        """The cost of relying on a node's being where memory has it."""
        scene, site = self._scene, self._scene.site(node_id)
        if site is None:
            return LOST
        if node_id in seen:
            return 0.0
        metres = self._travel.metres(scene.agent_at, site)
        if math.isinf(metres):
            return UNREACHABLE
        return UNSEEN + UNSEEN_PER_METRE * metres if scene[node_id].kind is Kind.OBJECT else 0.0

    def _meet_somehow(self, draft: PartialBinding, condition: Condition) -> PartialBinding:
        try:
            return self._meet(draft, condition)
        except NoPlanError:
            if self._abstract_plan is None:
                raise
        for operator in self._abstract_plan(condition):
            draft = self._apply(draft, operator)
        return draft.paying(BY_SKILLS)

    def _apply(self, draft: PartialBinding, operator: Operator) -> PartialBinding:
        """The fetching that an operator needs, the trip to it, and its own cost."""
        for need in operator.preconditions:
            if not need.state and not need.holds(self._scene):
                with suppress(NoPlanError):  # Then it is left to an earlier operator.
                    draft = self._meet(draft, need)
        target = operator.args[-1]
        site = draft.moved.get(target) or self.affordances.site(target)
        if self.affordances.reachable(site):
            draft = draft.paying(self._travel.cost(draft.site, site))._replace(site=site)
        return draft.paying(operator.cost)

    def _check_consistent(
        self, draft: PartialBinding, stage: Hashable, condition: Condition
    ) -> None:
        scene, item = self._scene, condition.subject
        if any(condition.clashes(c, scene) for c in draft.conditions.get((stage, item), ())):
            raise NoPlanError(f"The goal asks for two things of {item} that cannot both hold.")
        carrier = condition.carrier(scene)
        while carrier is not None:
            if carrier == item:
                raise NoPlanError(f"{item} cannot be on or in itself, or what it carries.")
            above = (c.carrier(scene) for c in draft.conditions.get((stage, carrier), ()))
            carrier = next(filter(None, above), None)

    def _meet(self, draft: PartialBinding, condition: Condition) -> PartialBinding:
        item, state = condition.subject, condition.state
        if state in VERB_FOR:
            verb = VERB_FOR[state]
            if TOGGLES[verb][0] not in self._scene[item].can:
                raise NoPlanError(f"{item} cannot be {words(state.replace('open', 'opened'))}.")
            return self._perform(draft, act(verb, item))
        if state:
            usable = " that I may use" if self._scene.rules else ""
            raise NoPlanError(f"Nothing on the map{usable} can make {item} {words(state)}.")
        if condition.predicate is Predicate.NEAR:
            there = act(Verb.GOTO, self.affordances.site(item))
            return self._perform(draft, there) if condition.positive else draft
        if not condition.positive and item in draft.moved:
            return draft
        draft = self._fetch(draft, item)
        if condition.predicate is Predicate.HOLDING and condition.positive:
            return draft
        if condition.predicate not in PLACEMENTS or not condition.positive:
            return draft.paying(PUTTING_ASIDE)
        return self._perform(draft, self._put(condition)).moving(item)

    def _put(self, condition: Condition) -> Action:
        item, target = condition.ids
        if self._scene[target].kind is Kind.PLACE:
            return act(Verb.GOTO, target)
        for put in self.affordances.puts(item, target):
            if condition.predicate.value in (Predicate.AT, RELATION_OF.get(put.verb)):
                return put
        verb = Verb.PUT_ON if condition.predicate is Predicate.ONTOP else Verb.PUT_INSIDE
        if self._scene[target].kind is Kind.PERSON:
            verb = Verb.HAND_OVER
        elif condition.predicate is Predicate.AT and Ability.SUPPORT in self._scene[target].can:
            verb = Verb.PUT_ON
        where = {"ontop": "on", "inside": "inside"}.get(condition.predicate, "on or in")
        obstacle = self.affordances.obstacle(act(verb, item, target))
        raise NoPlanError(obstacle or f"Nothing can go {where} {target}.")

    def _fetch(self, draft: PartialBinding, item: str) -> PartialBinding:
        if self._scene[item].kind is not Kind.OBJECT:
            raise NoPlanError(f"{item} cannot be moved.")
        if item == self._scene.holding:
            return draft
        disturbed = item in self._scene.origins or item in draft.moved
        return self._perform(draft, act(Verb.PICK_UP, item), 0 if disturbed else FIRST_MOVE)

    def _perform(self, draft: PartialBinding, action: Action, extra: float = 0) -> PartialBinding:
        obstacle = self.affordances.obstacle(action)
        if obstacle:
            raise NoPlanError(obstacle)
        target = action.args[-1]
        site = draft.moved.get(target) or self.affordances.site(target)
        doors = self.affordances.doors(target, RELATION_OF.get(action.verb))
        cost = draft.cost + self._travel.cost(draft.site, site) + doors + 1 + extra
        return draft._replace(cost=cost, site=site)
