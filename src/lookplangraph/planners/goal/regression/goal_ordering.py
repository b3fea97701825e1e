"""Decides which of a goal's unmet conditions to work on next.

The order is greedy: the nearest subtask comes first, unless there is a reason to put it off.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from enum import IntFlag, auto
from typing import NamedTuple

from lookplangraph.planners.goal.affordances import Affordances
from lookplangraph.planners.goal.conditions import Condition, ConditionSet, Operator
from lookplangraph.planners.goal.errors import NoPlanError, UnknownPlaceError
from lookplangraph.planners.goal.regression.abstract_search import AbstractPlanner, Subproblem
from lookplangraph.planners.goal.regression.moves import MoveChooser
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.formulas.tree import Predicate
from lookplangraph.scene.node import Kind
from lookplangraph.scene.simulator import VERB_FOR

NO_WORK_THERE = 0.2
"""A tie-break, in actions, against a move that ends where no other move starts."""
WILL_RETURN = 0.5
"""A tie-break against a trip to a site that another move will bring the robot to anyway."""
PRIMITIVES_AT_ONCE, PRIMITIVE_BATCH = 40, 10
"""Up to this many primitive subgoals are ordered together. More go in batches, in linear time."""
COUPLED_AT_ONCE, COUPLED_BATCH = 6, 2
"""The same for things whose skills depend on one another, as watering plants does on one can."""


class Deferral(IntFlag):
    """The reasons to put a subtask off. Subtasks are sorted by them, so later ones weigh more."""

    NONE = 0
    MAY_RIDE = auto()
    """The item is yet to be filled, or is in something that will be moved."""
    TARGET_BUSY = auto()
    """A skill is yet to be used on the move's target."""
    FILLS_HAND = auto()
    """The item is to stay in the hand, which other work still needs."""
    STILL_NEEDED = auto()
    """Other work needs this door or switch as it is, or will pass by it."""
    OFF_PLAN = auto()
    """It is not the next step of the abstract plan, so only a lookahead would choose it."""
    LOADING = MAY_RIDE | TARGET_BUSY
    """More is to go into this appliance before it starts."""


class Subtask(NamedTuple):
    """One thing that could be done next: a move, a door or switch to work, or an operator."""

    deferral: Deferral
    cost: float
    """The cost of starting it now, which is mostly the drive."""
    action: Action
    operator: Operator | None = None
    shared_with: tuple[str, ...] = ()
    """All the things that the operator's action is for, as one wash serves a whole load."""
    only_fetch: bool = False
    """Whether to stop at the pick-up that a put needs, so that a door can be shut first."""


class GoalOrdering:
    """Works out the subtasks that a goal's unmet conditions come to in one scene, and their order.

    A condition that needs a skill is replaced by the operators that can come first, and by the
    placements that those need. A new one is made after each subtask.
    """

    def __init__(
        self,
        affordances: Affordances,
        goal: ConditionSet,
        skills: AbstractPlanner,
        unmet: Sequence[Condition],
    ) -> None:
        self._affordances = affordances
        self._scene = affordances.scene
        self._goal = goal
        self._skills = skills
        self._moves = MoveChooser(affordances, goal)
        self._primitive = list(filter(skills.table.is_primitive, unmet))
        self._ready: list[Operator] = []
        """The operators of the abstract plans that could come first."""
        self._later: list[Operator] = []
        self._alternatives: list[Operator] = []
        self._loads: dict[str, Condition] = {}
        """For each item, the placement that a ready operator still needs."""
        self._reserved: set[str] = set()
        """The nodes that an operator is yet to be used on."""
        self._too_large: list[Subproblem] = []
        for subproblem in skills.subproblems(skills.table.abstract(unmet)):
            self._add_abstract_plan(subproblem)
        self._find_loads(self._assign_items())

    @property
    def has_choice_of_skills(self) -> bool:
        """Whether a site's own skills are in play. A greedy order serves them poorly."""
        operators = (*self._ready, *self._alternatives, *self._shortcuts())
        return not all(operator.is_treatment for operator in operators)

    def batches(self) -> list[list[Condition]]:
        """If there is too much to order at once, the parts to achieve in turn; otherwise none."""
        by_subject: dict[str, Sequence[Condition]] = {}
        if self._too_large:
            for condition in self._too_large[0]:
                if not condition.holds(self._scene):
                    by_subject[condition.subject] = self._goal.about(condition.subject)
            return self._in_batches(by_subject, COUPLED_BATCH)
        for condition in self._primitive:
            if condition.subject not in self._reserved:
                by_subject[condition.subject] = self._goal.about(condition.subject)
        for item, load in self._loads.items():
            by_subject[item] = [load]
        if len(by_subject) <= PRIMITIVES_AT_ONCE:
            return []
        return self._in_batches(by_subject, PRIMITIVE_BATCH)

    def subtasks(self) -> tuple[list[Subtask], set[str]]:
        """The subtasks, the best first, and the nodes whose doors and switches they still need."""
        moves = {item: self._moves.for_precondition(load) for item, load in self._loads.items()}
        for condition in self._primitive:
            if not condition.state and condition.subject not in self._reserved:
                move = self._moves.for_goal(condition.subject)
                moves.setdefault(move.args[0], move)
        blocked = self._moves.unblock(moves)

        puts = [move for move in moves.values() if move.verb is not Verb.PICK_UP]
        targets = self._with_carriers([put.args[1] for put in puts])
        sources = self._carriers(moves)
        to_visit = targets | sources | self._with_carriers(self._reserved)
        toggles = [condition for condition in self._primitive if condition.state]
        around_toggles = self._carriers(condition.subject for condition in toggles)
        subtasks = [
            *self._move_subtasks(moves, blocked, targets),
            *self._operator_subtasks(),
            *self._toggle_subtasks(toggles, to_visit, to_visit | around_toggles),
            *self._early_loads(),
        ]
        subtasks.sort(key=lambda subtask: (subtask.deferral, subtask.cost))
        return subtasks, targets | sources | self._reserved | around_toggles

    # From the abstract plans to what the robot must do by hand

    def _add_abstract_plan(self, subproblem: Subproblem) -> None:
        scene = self._scene
        subjects = {condition.subject for condition in subproblem if not condition.holds(scene)}
        if len(subjects) > COUPLED_AT_ONCE:
            self._too_large.append(subproblem)
            return
        plan = self._skills.plan(scene, subproblem)
        used = [node_id for operator in plan.operators for node_id in operator.args]
        lost = [node_id for node_id in dict.fromkeys(used) if scene.site(node_id) is None]
        if lost:
            raise UnknownPlaceError(lost)
        self._reserved.update(used)
        self._ready += plan.ready
        self._later += [operator for operator in plan.operators if operator not in plan.ready]
        self._alternatives += filter(self._is_located, plan.alternatives)

    def _assign_items(self) -> dict[str, str]:
        """Keep only those ready operators that agree on where each item goes, and return where.

        An item can serve one operator at a time. The one where it is to stay comes last.
        """
        scene = self._scene

        def order(operator: Operator) -> tuple[bool, bool]:
            placements = operator.placements(scene)
            stays = any(self._goal.carrier(need.subject) == need.ids[1] for need in placements)
            return stays, not self._is_loaded(operator)

        target_of: dict[str, str] = {}
        compatible = []
        for operator in sorted(self._ready, key=order):
            wanted = {need.subject: need.ids[1] for need in operator.placements(scene)}
            if all(target_of.get(item, target) == target for item, target in wanted.items()):
                target_of |= wanted
                compatible.append(operator)
            else:
                self._alternatives.append(operator)
        self._ready = compatible
        return target_of

    def _find_loads(self, target_of: dict[str, str]) -> None:
        """Note the placements that the ready operators need, and that no other move will meet."""
        for need in self._unmet_placements(self._ready):
            item, target = need.ids
            if need.nested:
                if any(target_of.get(carrier) == target for carrier in self._carriers([item])):
                    continue  # What carries it is going there.
                if target in self._goal.destinations(item)[1:]:
                    self._reserved.discard(item)  # The goal puts the egg in a pan, and that there.
                    continue
            self._loads[item] = need

    def _unmet_placements(self, operators: Iterable[Operator]) -> Iterator[Condition]:
        for operator in operators:
            for need in operator.placements(self._scene):
                if not need.holds(self._scene):
                    yield need

    def _is_loaded(self, operator: Operator) -> bool:
        """Whether every thing that an operator needs is in its place."""
        return all(need.holds(self._scene) for need in operator.placements(self._scene))

    def _is_located(self, operator: Operator) -> bool:
        return all(map(self._scene.site, operator.args))

    # The subtasks of each kind

    def _move_subtasks(
        self, moves: dict[str, Action], blocked: set[str], targets: set[str]
    ) -> Iterator[Subtask]:
        """What is in the hand is put down before anything else is fetched."""
        here, held = self._scene.agent_at, self._scene.holding
        site, trip = self._affordances.site, self._affordances.trip
        if held in moves and held not in blocked:
            yield Subtask(Deferral.NONE, trip(here, moves[held].args[-1]), moves[held])
            return
        starts = set(map(site, moves))
        for item, move in moves.items():
            if item in blocked:
                continue
            target = move.args[-1]
            deferral = Deferral.NONE
            if item in targets or not self._carriers([item]).isdisjoint(moves):
                deferral |= Deferral.MAY_RIDE
            if item not in self._reserved and self._reserved & self._with_carriers([target]):
                deferral |= Deferral.TARGET_BUSY
            if move.verb is Verb.PICK_UP and (len(moves) > 1 or self._ready):
                deferral |= Deferral.FILLS_HAND
            cost = trip(here, item)
            if site(target) not in starts:
                cost += NO_WORK_THERE
            if site(item) in targets and site(item) != here:
                cost += WILL_RETURN
            yield Subtask(deferral, cost, move, only_fetch=True)

    def _operator_subtasks(self) -> Iterator[Subtask]:
        """An appliance is loaded in full before it is started."""
        being_loaded = {need.ids[1] for need in self._unmet_placements(self._ready)}
        items_for = defaultdict(list)
        for operator in filter(self._is_loaded, self._ready):
            items_for[operator.action].append(operator.args[0])
        shared_with = {action: tuple(items) for action, items in items_for.items()}
        for operator in self._ready:
            if not self._is_loaded(operator):
                deferral = Deferral.OFF_PLAN
            elif any(need.ids[1] in being_loaded for need in operator.placements(self._scene)):
                deferral = Deferral.LOADING
            else:
                deferral = Deferral.NONE
            action, cost = operator.action, self._trip_to_start(operator)
            yield Subtask(deferral, cost, action, operator, shared_with.get(action, ()))
        for operator in (*self._alternatives, *self._shortcuts()):
            cost = self._trip_to_start(operator)
            yield Subtask(Deferral.OFF_PLAN, cost, operator.action, operator)

    def _toggle_subtasks(
        self, conditions: list[Condition], to_visit: set[str], in_use: set[str]
    ) -> Iterator[Subtask]:
        """A door or switch is left until other work is done with it, or passes by it."""
        here = self._scene.agent_at
        for condition in conditions:
            assert condition.state is not None
            node_id = condition.subject
            site = self._affordances.site(node_id)
            will_pass_by = site != here and site in to_visit
            deferral = Deferral.STILL_NEEDED if node_id in in_use or will_pass_by else Deferral.NONE
            action = act(VERB_FOR[condition.state], node_id)
            yield Subtask(deferral, self._affordances.trip(here, node_id), action)

    def _early_loads(self) -> Iterator[Subtask]:
        """Bringing a thing now to where a later operator needs it may save a trip."""
        for need in dict.fromkeys(self._unmet_placements(self._later)):
            if self._skills.table.is_primitive(need):
                trip = self._affordances.trip(self._scene.agent_at, need.subject)
                with suppress(NoPlanError):
                    yield Subtask(Deferral.OFF_PLAN, trip, self._moves.for_precondition(need))

    def _shortcuts(self) -> Iterator[Operator]:
        """The operators that do just what the goal asks, where it could also be done by hand."""
        table = self._skills.table
        for condition in self._primitive:
            for operator in table.achievers(condition):
                gains = [effect for effect in operator.effects if effect.positive]
                if not all(gain in self._goal.about(gain.subject) for gain in gains):
                    continue
                unmet = [need for need in operator.preconditions if not need.holds(self._scene)]
                if all(map(table.is_primitive, unmet)) and self._is_located(operator):
                    yield operator

    def _trip_to_start(self, operator: Operator) -> float:
        """The cost of the trip to what an operator needs held, or else to where it is applied."""
        scene, trip = self._scene, self._affordances.trip
        needs = [need for need in operator.preconditions if need.positive]
        for need in needs:
            if need.predicate is Predicate.HOLDING and not need.holds(scene):
                return trip(scene.agent_at, need.subject)
        for need in needs:
            if need.predicate is Predicate.NEAR:
                return trip(scene.agent_at, need.subject)
        return trip(scene.agent_at, operator.args[-1])

    def _in_batches(
        self, by_subject: dict[str, Sequence[Condition]], size: int
    ) -> list[list[Condition]]:
        """The conditions on a few subjects at a time: site by site, and furniture last."""
        scene, affordances = self._scene, self._affordances

        def order(subject: str) -> tuple[bool, float, str]:
            is_fixed = scene[subject].kind is not Kind.OBJECT
            return is_fixed, affordances.trip(scene.agent_at, subject), affordances.site(subject)

        batches: list[list[Condition]] = []
        for index, subject in enumerate(sorted(by_subject, key=order)):
            if index % size == 0:
                batches.append([])
            batches[-1] += by_subject[subject]
        return batches

    def _carriers(self, node_ids: Iterable[str]) -> set[str]:
        """All that carries any of some nodes, at any depth."""
        return {carrier.id for node_id in node_ids for carrier in self._scene.ancestors(node_id)}

    def _with_carriers(self, node_ids: Sequence[str] | set[str]) -> set[str]:
        return self._carriers(node_ids).union(node_ids)
