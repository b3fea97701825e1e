"""Estimates what a binding would cost to carry out, without making its plan.

The estimate follows the robot from one condition to the next, and adds up the drives, doors, picks
and puts. It ignores the ways in which conditions help or hinder one another. Costs are in actions.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Hashable, Sequence
from contextlib import suppress
from typing import NamedTuple

from rpds import HashTrieMap, HashTrieSet, List

from lookplangraph.planners.goal.affordances import Affordances
from lookplangraph.planners.goal.conditions import Condition, GoalStage, Operator, Sweep
from lookplangraph.planners.goal.errors import NoPlanError
from lookplangraph.scene.actions import RELATION_OF, Action, Verb, act
from lookplangraph.scene.formulas.tree import PLACEMENTS, Predicate, Selector
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Ability, Kind, State
from lookplangraph.scene.simulator import TOGGLES, VERB_FOR

FIRST_MOVE = 3.0
"""The cost of disturbing one more object, so that a new plan keeps to those already moved."""
PUTTING_ASIDE = 2.0
"""The cost of a drive to some surface and a put."""
BY_SKILLS = 1.0
"""Added for a condition that needs a skill, so that one which holds already is preferred."""
UNSEEN, UNSEEN_PER_METRE = 0.2, 0.001
"""The cost of relying on what is only mapped. It breaks ties: a look nearby risks the least."""
UNREACHABLE, LOST, NOT_IN_MEMORY = 300.0, 500.0, 1000.0
"""The cost of relying on a thing that is out of bounds, of unknown place, or not known to exist.

Each is higher than the cost of any ordinary task, and than the one before.
"""
_HAND = ""
"""The subject under which `holding` is also filed, so that two held things are seen to clash."""


class ChosenNode(NamedTuple):
    """A node that a stage relies on, with the selector that it was chosen for."""

    node_id: str
    selector: Selector


Requirement = Condition | ChosenNode | Sweep


class PartialBinding(NamedTuple):
    """A node of the binder's search: the choices made so far, and their estimated cost.

    It is immutable, so that the search can go back to an earlier one. Its collections are
    persistent data structures, so extending one does not copy them.
    """

    cost: float
    site: str
    """Where the robot will be after the work so far."""
    moved: HashTrieMap[str, str] = HashTrieMap()
    """The site of each object that will have been moved."""
    conditions: HashTrieMap[tuple[Hashable, str], tuple[Condition, ...]] = HashTrieMap()
    """The conditions so far, by stage and subject."""
    requirements: List[tuple[Hashable, Requirement]] = List()
    """All that each stage needs, the latest first."""
    earlier_stages: tuple[Hashable, ...] = ()
    """The keys of the stages before the last, in order."""
    taken: HashTrieSet[tuple[object, str]] = HashTrieSet()
    """The nodes that have been used, for each group of variables that need different nodes."""

    def requiring(self, stage: Hashable, requirement: Requirement) -> PartialBinding:
        """The same binding, with one more thing that a stage needs."""
        return self._replace(requirements=self.requirements.push_front((stage, requirement)))

    def costing(self, extra: float) -> PartialBinding:
        """The same binding, at a higher cost."""
        return self._replace(cost=self.cost + extra)

    def stages(self) -> list[GoalStage]:
        """The goal with its nodes chosen: what must hold at each moment, in order."""
        stages = {key: GoalStage(key) for key in (*self.earlier_stages, None)}
        for key, requirement in reversed(list(self.requirements)):
            if isinstance(requirement, Condition):
                stages[key].conditions.append(requirement)
            elif isinstance(requirement, ChosenNode):
                stages[key].chosen[requirement.node_id] = requirement.selector
            elif requirement not in stages[key].sweeps:
                stages[key].sweeps.append(requirement)
        return list(stages.values())


class CostEstimator:
    """Adds conditions to partial bindings, with the estimated cost of meeting each.

    `operators_for` gives the operators for a condition that cannot be met by hand, or raises
    `NoPlanError`. Without it, such a condition counts as impossible.
    """

    def __init__(
        self,
        affordances: Affordances,
        operators_for: Callable[[Condition], Sequence[Operator]] | None = None,
    ) -> None:
        self.affordances = affordances
        self._operators_for = operators_for
        self._scene = affordances.scene
        self._travel = affordances.travel

    def add(self, binding: PartialBinding, stage: Hashable, condition: Condition) -> PartialBinding:
        """Extend a binding by one condition. Raises `NoPlanError` if that cannot be met."""
        conditions = binding.conditions
        on_subject = conditions.get((stage, condition.subject), ())
        if condition in on_subject:
            return binding
        if condition.predicate is Predicate.HOLDING and condition.positive:
            if (stage, _HAND) in conditions:
                raise NoPlanError("I have only one hand.")
            conditions = conditions.insert((stage, _HAND), (condition,))
        self._check_consistent(binding, stage, condition)
        conditions = conditions.insert((stage, condition.subject), (*on_subject, condition))
        must_be_put_back = condition.subject in binding.moved and condition.carrier(self._scene)
        if must_be_put_back or not condition.holds(self._scene):
            binding = self._meet(binding, condition)
        return binding._replace(conditions=conditions).requiring(stage, condition)

    def why_not_by_hand(self, condition: Condition) -> str | None:
        """Why the robot could not bring a condition about by hand. It is none if it could."""
        try:
            self._meet_by_hand(PartialBinding(0.0, self._scene.agent_at), condition)
        except NoPlanError as error:
            return str(error)
        return None

    def risk(self, node_id: str, seen: Collection[str]) -> float:
        """The cost of relying on a node to be where memory has it."""
        site = self._scene.site(node_id)
        if site is None:
            return LOST
        if node_id in seen:
            return 0.0
        metres = self._travel.metres(self._scene.agent_at, site)
        if math.isinf(metres):
            return UNREACHABLE
        if self._scene[node_id].kind is not Kind.OBJECT:
            return 0.0
        return UNSEEN + UNSEEN_PER_METRE * metres

    def _check_consistent(
        self, binding: PartialBinding, stage: Hashable, condition: Condition
    ) -> None:
        """Raise `NoPlanError` if a condition contradicts another, or puts a thing in itself."""
        item = condition.subject
        for other in binding.conditions.get((stage, item), ()):
            if condition.contradicts(other, self._scene):
                raise NoPlanError(f"The goal asks for two things of {item} that cannot both hold.")
        carrier = condition.carrier(self._scene)
        while carrier is not None:
            if carrier == item:
                raise NoPlanError(f"{item} cannot be on or in itself, or what it carries.")
            carrier = self._wanted_carrier(binding, stage, carrier)

    def _wanted_carrier(self, binding: PartialBinding, stage: Hashable, item: str) -> str | None:
        for condition in binding.conditions.get((stage, item), ()):
            if carrier := condition.carrier(self._scene):
                return carrier
        return None

    def _meet(self, binding: PartialBinding, condition: Condition) -> PartialBinding:
        """Add the cost of meeting a condition by hand, or else by skills."""
        try:
            return self._meet_by_hand(binding, condition)
        except NoPlanError:
            if self._operators_for is None:
                raise
        for operator in self._operators_for(condition):
            binding = self._apply(binding, operator)
        return binding.costing(BY_SKILLS)

    def _apply(self, binding: PartialBinding, operator: Operator) -> PartialBinding:
        """Add the fetching that an operator needs, the trip to it, and its own cost."""
        for need in operator.preconditions:
            if not need.state and not need.holds(self._scene):
                with suppress(NoPlanError):  # Then an earlier operator meets it.
                    binding = self._meet_by_hand(binding, need)
        site = self._site_of(binding, operator.args[-1])
        if self.affordances.reachable(site):
            binding = binding.costing(self._travel.cost(binding.site, site))._replace(site=site)
        return binding.costing(operator.cost)

    def _meet_by_hand(self, binding: PartialBinding, condition: Condition) -> PartialBinding:
        item = condition.subject
        if state := condition.state:
            return self._perform(binding, self._toggle(item, state))
        if condition.predicate is Predicate.NEAR:
            if not condition.positive:
                return binding
            return self._perform(binding, act(Verb.GOTO, self.affordances.site(item)))
        if not condition.positive and item in binding.moved:
            return binding
        binding = self._fetch(binding, item)
        if condition.predicate is Predicate.HOLDING and condition.positive:
            return binding
        if condition.predicate not in PLACEMENTS or not condition.positive:
            return binding.costing(PUTTING_ASIDE)
        binding = self._perform(binding, self._put(condition))
        return binding._replace(moved=binding.moved.insert(item, binding.site))

    def _toggle(self, node_id: str, state: State) -> Action:
        """The action on a door or switch that gives a node a state."""
        if state not in VERB_FOR:
            usable = " that I may use" if self._scene.rules else ""
            raise NoPlanError(f"Nothing on the map{usable} can make {node_id} {words(state)}.")
        verb = VERB_FOR[state]
        ability, _ = TOGGLES[verb]
        if ability not in self._scene[node_id].can:
            raise NoPlanError(f"{node_id} cannot be {words(state.replace('open', 'opened'))}.")
        return act(verb, node_id)

    def _fetch(self, binding: PartialBinding, item: str) -> PartialBinding:
        if self._scene[item].kind is not Kind.OBJECT:
            raise NoPlanError(f"{item} cannot be moved.")
        if item == self._scene.holding:
            return binding
        was_moved = item in self._scene.origins or item in binding.moved
        return self._perform(binding, act(Verb.PICK_UP, item), 0 if was_moved else FIRST_MOVE)

    def _put(self, placement: Condition) -> Action:
        """The action that meets a placement once its item is held."""
        item, target = placement.ids
        if self._scene[target].kind is Kind.PLACE:
            return act(Verb.GOTO, target)
        for put in self.affordances.puts(item, target):
            if placement.predicate.value in (Predicate.AT, RELATION_OF.get(put.verb)):
                return put
        raise NoPlanError(self._why_no_put(placement))

    def _why_no_put(self, placement: Condition) -> str:
        item, target = placement.ids
        if placement.predicate is Predicate.ONTOP:
            verb, where = Verb.PUT_ON, "on"
        elif placement.predicate is Predicate.INSIDE:
            verb, where = Verb.PUT_INSIDE, "inside"
        elif Ability.SUPPORT in self._scene[target].can:
            verb, where = Verb.PUT_ON, "on or in"
        else:
            verb, where = Verb.PUT_INSIDE, "on or in"
        if self._scene[target].kind is Kind.PERSON:
            verb = Verb.HAND_OVER
        obstacle = self.affordances.obstacle(act(verb, item, target))
        return obstacle or f"Nothing can go {where} {target}."

    def _perform(self, binding: PartialBinding, action: Action, extra: float = 0) -> PartialBinding:
        """Add the cost of an action, with the drive and the doors that it needs."""
        if obstacle := self.affordances.obstacle(action):
            raise NoPlanError(obstacle)
        site = self._site_of(binding, action.args[-1])
        doors = self.affordances.door_cost(action)
        cost = binding.cost + self._travel.cost(binding.site, site) + doors + 1 + extra
        return binding._replace(cost=cost, site=site)

    def _site_of(self, binding: PartialBinding, node_id: str) -> str:
        return binding.moved.get(node_id) or self.affordances.site(node_id)
