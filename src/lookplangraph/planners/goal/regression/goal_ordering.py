"""Orders subgoals: the jobs that could be done next, each with its cost and any reason to wait."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from enum import IntFlag, auto
from typing import NamedTuple

from lookplangraph.planners.goal.affordances import Affordances
from lookplangraph.planners.goal.conditions import Condition, ConditionSet, Operator
from lookplangraph.planners.goal.errors import NoPlanError, UnknownPlaceError
from lookplangraph.planners.goal.regression.abstract_search import AbstractPlanner, Subproblem
from lookplangraph.planners.goal.regression.moves import Moves
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.formulas.tree import Predicate
from lookplangraph.scene.node import Kind
from lookplangraph.scene.simulator import VERB_FOR

NO_WORK_THERE, WILL_RETURN = 0.2, 0.5
"""Tie-breaks, in actions: against a move that ends where no other starts, and against a trip
to a site that another move will bring the robot to anyway."""
PRIMITIVES_AT_ONCE, PRIMITIVE_BATCH = 40, 10
"""Up to this many primitive subgoals are ordered together. More go in batches, in linear time."""
COUPLED_AT_ONCE, COUPLED_BATCH = 6, 2
"""The same for things whose skills depend on one another, as watering does on one full can."""


class Wait(IntFlag):
    """Reasons to put a job off, from the slightest to the best."""

    NONE = 0
    MAY_RIDE = auto()
    """The item is yet to be filled, or is in something that will be moved."""
    TARGET_BUSY = auto()
    """A skill is yet to be used on its target."""
    FILLS_HAND = auto()
    STILL_NEEDED = auto()
    """Other work needs this door or switch as it is, or will pass by it."""
    OFF_PLAN = auto()
    """It is not the next step of the abstract plan, so only a lookahead would choose it."""
    LOADING = MAY_RIDE | TARGET_BUSY
    """More is to go into this appliance first."""


class Subtask(NamedTuple):
    """One thing to do next: a move, the working of a door or switch, or an operator."""

    wait: Wait
    cost: float
    """Of starting now."""
    action: Action
    operator: Operator | None = None
    shared_with: tuple[str, ...] = ()
    """The other things that the operator's action is for, as one wash serves a whole load."""
    only_fetch: bool = False
    """Whether to stop at the pick-up that a put needs, so that a door can be shut first."""


class Subgoals:
    """What the unmet conditions of a goal regress to in one scene.

    A condition that needs a skill is replaced by the operators that can come first, and by the
    placements that those need.
    """

    def __init__(
        self,
        affordances: Affordances,
        goal: ConditionSet,
        skills: AbstractPlanner,
        unmet: Sequence[Condition],
    ) -> None:
        self._affordances, self._scene, self._goal = affordances, affordances.scene, goal
        self._skills, self._moves = skills, Moves(affordances, goal)
        self._primitive = [c for c in unmet if skills.table.is_primitive(c)]
        self._ready: list[Operator] = []
        self._later: list[Operator] = []
        self._alternatives: list[Operator] = []
        self._loads: dict[str, Condition] = {}
        """For each item, the placement that a ready operator still needs."""
        self._reserved: set[str] = set()
        """The nodes that an operator is yet to be used on."""
        self._too_large: list[Subproblem] = []
        for subproblem in skills.subproblems(c for c in unmet if not skills.table.is_primitive(c)):
            self._regress(subproblem)
        self._note_loads()

    @property
    def has_choice_of_skills(self) -> bool:
        """Whether a site's own skills are in play. A greedy order serves them poorly."""
        operators = (*self._ready, *self._alternatives, *self._shortcuts())
        return any(operator.skill.by is None for operator in operators)

    def batches(self) -> list[list[Condition]]:
        """If there is too much to order at once, parts to achieve in turn; otherwise none."""
        if self._too_large:
            subjects = (c.subject for c in self._too_large[0] if not c.holds(self._scene))
            about = {subject: self._goal.about(subject) for subject in subjects}
            return self._in_batches(about, COUPLED_BATCH)
        about = {c.subject: self._goal.about(c.subject) for c in self._primitive}
        about = {subject: each for subject, each in about.items() if subject not in self._reserved}
        about |= {item: [load] for item, load in self._loads.items()}
        return self._in_batches(about, PRIMITIVE_BATCH) if len(about) > PRIMITIVES_AT_ONCE else []

    def jobs(self) -> tuple[list[Subtask], set[str]]:
        """The jobs, the best first, and the nodes whose doors and switches they still need."""
        moves = {item: self._moves.load(load) for item, load in self._loads.items()}
        for condition in self._primitive:
            if not condition.state and condition.subject not in self._reserved:
                move = self._moves.meeting(condition)
                moves.setdefault(move.args[0], move)
        blocked = self._moves.unblock(moves)
        targets = self._lineages(target for move in moves.values() for target in move.args[1:])
        visited = targets | self._lineages(self._reserved) | self._ancestors(moves)
        controls = [condition for condition in self._primitive if condition.state]
        around_controls = self._ancestors(condition.subject for condition in controls)
        jobs = [
            *self._moving(moves, blocked, targets),
            *self._applying(),
            *self._switching(controls, visited, visited | around_controls),
            *self._loading_early(),
        ]
        needed = targets | self._reserved | self._ancestors(moves) | around_controls
        return sorted(jobs, key=lambda job: (job.wait, job.cost)), needed

    def _regress(self, subproblem: Subproblem) -> None:
        scene = self._scene
        if len({c.subject for c in subproblem if not c.holds(scene)}) > COUPLED_AT_ONCE:
            self._too_large.append(subproblem)
            return
        plan = self._skills.plan(scene, subproblem)
        used = dict.fromkeys(node_id for operator in plan.operators for node_id in operator.args)
        if lost := [node_id for node_id in used if scene.site(node_id) is None]:
            raise UnknownPlaceError(lost)
        self._reserved.update(used)
        self._ready += plan.ready
        self._later += (operator for operator in plan.operators if operator not in plan.ready)
        self._alternatives += (o for o in plan.alternatives if all(map(scene.site, o.args)))

    def _note_loads(self) -> None:
        """An item serves one operator at a time. The one where it is to stay comes last."""
        scene, claims, chosen = self._scene, dict[str, str](), []

        def order(operator: Operator) -> tuple[bool, bool]:
            places = operator.placements(scene)
            stays = any(self._goal.carrier(need.subject) == need.ids[1] for need in places)
            return stays, not all(need.holds(scene) for need in places)

        for operator in sorted(self._ready, key=order):
            wanted = {need.subject: need.ids[1] for need in operator.placements(scene)}
            if all(claims.get(item, target) == target for item, target in wanted.items()):
                claims |= wanted
                chosen.append(operator)
            else:
                self._alternatives.append(operator)
        self._ready = chosen
        for need in (need for operator in chosen for need in operator.placements(scene)):
            carriers = self._ancestors([need.subject]) if need.nested else ()
            rides_along = any(claims.get(carrier) == need.ids[1] for carrier in carriers)
            if need.holds(scene) or rides_along:
                continue
            if need.nested and need.ids[1] in self._goal.destinations(need.subject)[1:]:
                self._reserved.discard(need.subject)  # The egg gets to the stove in its pan.
            else:
                self._loads[need.subject] = need

    def _moving(
        self, moves: dict[str, Action], blocked: set[str], targets: set[str]
    ) -> Iterator[Subtask]:
        """What is in the hand is put down before anything else is fetched."""
        here, held = self._scene.agent_at, self._scene.holding
        site, trip = self._affordances.site, self._affordances.trip
        if held in moves and held not in blocked:
            yield Subtask(Wait.NONE, trip(here, moves[held].args[-1]), moves[held])
            return
        starts = set(map(site, moves))
        for item, move in moves.items():
            if item in blocked:
                continue
            target = move.args[-1]
            wait, cost = Wait.NONE, trip(here, item)
            if item in targets or not self._ancestors([item]).isdisjoint(moves):
                wait |= Wait.MAY_RIDE
            if item not in self._reserved and self._reserved & self._lineages([target]):
                wait |= Wait.TARGET_BUSY
            if move.verb is Verb.PICK_UP and (len(moves) > 1 or self._ready):
                wait |= Wait.FILLS_HAND
            if site(target) not in starts:
                cost += NO_WORK_THERE
            if site(item) in targets and site(item) != here:
                cost += WILL_RETURN
            yield Subtask(wait, cost, move, only_fetch=True)

    def _applying(self) -> Iterator[Subtask]:
        """An appliance is loaded in full before it is started."""
        scene = self._scene
        placements = (need for operator in self._ready for need in operator.placements(scene))
        being_loaded = {need.ids[1] for need in placements if not need.holds(scene)}
        loads = defaultdict(list)
        for operator in self._ready:
            if all(need.holds(scene) for need in operator.placements(scene)):
                loads[operator.action].append(operator.args[0])
        shared = {action: tuple(items) for action, items in loads.items()}
        for operator in self._ready:
            places = operator.placements(scene)
            if any(not need.holds(scene) for need in places):
                wait = Wait.OFF_PLAN
            elif any(need.ids[1] in being_loaded for need in places):
                wait = Wait.LOADING
            else:
                wait = Wait.NONE
            action = operator.action
            yield Subtask(wait, self._approach(operator), action, operator, shared.get(action, ()))
        for operator in (*self._alternatives, *self._shortcuts()):
            yield Subtask(Wait.OFF_PLAN, self._approach(operator), operator.action, operator)

    def _loading_early(self) -> Iterator[Subtask]:
        """To bring a thing to where a later operator needs it may save a trip."""
        scene = self._scene
        for need in dict.fromkeys(
            need for later in self._later for need in later.placements(scene)
        ):
            if not need.holds(scene) and self._skills.table.is_primitive(need):
                trip = self._affordances.trip(scene.agent_at, need.subject)
                with suppress(NoPlanError):
                    yield Subtask(Wait.OFF_PLAN, trip, self._moves.load(need))

    def _shortcuts(self) -> Iterator[Operator]:
        """The operators that do just what is asked, though it could be done by hand as well."""
        table = self._skills.table
        for operator in (o for condition in self._primitive for o in table.achievers(condition)):
            as_asked = all(e in self._goal.about(e.subject) for e in operator.effects if e.positive)
            is_near = (
                n.holds(self._scene) or table.is_primitive(n) for n in operator.preconditions
            )
            if as_asked and all(is_near) and all(map(self._scene.site, operator.args)):
                yield operator

    def _approach(self, operator: Operator) -> float:
        """The cost of the trip to where the work for an operator begins."""
        needs = [need for need in operator.preconditions if need.positive]
        to_hold = [
            n for n in needs if n.predicate is Predicate.HOLDING and not n.holds(self._scene)
        ]
        to_reach = [need for need in needs if need.predicate is Predicate.NEAR]
        first = next((need.subject for need in (*to_hold, *to_reach)), operator.args[-1])
        return self._affordances.trip(self._scene.agent_at, first)

    def _switching(
        self, controls: list[Condition], visited: set[str], busy: set[str]
    ) -> Iterator[Subtask]:
        here = self._scene.agent_at
        for condition in controls:
            assert condition.state is not None
            node_id, site = condition.subject, self._affordances.site(condition.subject)
            will_pass_by = site != here and site in visited
            wait = Wait.STILL_NEEDED if node_id in busy or will_pass_by else Wait.NONE
            action = act(VERB_FOR[condition.state], node_id)
            yield Subtask(wait, self._affordances.trip(here, node_id), action)

    def _in_batches(
        self, about: dict[str, Sequence[Condition]], size: int
    ) -> list[list[Condition]]:
        """The conditions on a few subjects at a time: site by site, and furniture last."""
        scene, affordances = self._scene, self._affordances

        def order(subject: str) -> tuple[bool, float, str]:
            stays = scene[subject].kind is not Kind.OBJECT
            return stays, affordances.trip(scene.agent_at, subject), affordances.site(subject)

        subjects = sorted(about, key=order)
        batches = (subjects[start : start + size] for start in range(0, len(subjects), size))
        return [[c for subject in batch for c in about[subject]] for batch in batches]

    def _ancestors(self, node_ids: Iterable[str]) -> set[str]:
        return {node.id for node_id in node_ids for node in self._scene.ancestors(node_id)}

    def _lineages(self, node_ids: Iterable[str]) -> set[str]:
        return {each for node_id in node_ids for each in self._affordances.lineage(node_id)}
