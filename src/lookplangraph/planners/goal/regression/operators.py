"""Instantiates skills as operators, which planning textbooks call grounding the action schemas.

A building has too many nodes to instantiate every skill with all of them. So only the operators
that could bring about a given condition are made, with only the most promising nodes.
"""

import heapq
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice, product

from lookplangraph.knowledge import table
from lookplangraph.knowledge.classes import Classes
from lookplangraph.planners.goal.affordances import Affordances
from lookplangraph.planners.goal.binding.binder import GoalBinder
from lookplangraph.planners.goal.binding.candidates import Candidates
from lookplangraph.planners.goal.binding.cost_estimate import LOST, CostEstimator
from lookplangraph.planners.goal.conditions import Condition, ConditionSet, Operator
from lookplangraph.planners.goal.errors import NoPlanError, PlanningLimitError
from lookplangraph.planners.goal.regression.side_effects import first_stray
from lookplangraph.scene.actions import Action
from lookplangraph.scene.domain import BUILT_IN
from lookplangraph.scene.formulas.lowering import lower
from lookplangraph.scene.formulas.tree import Predicate
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.hazards import STATE_AFTER, is_made_for, ruins
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Node
from lookplangraph.scene.skills import Atom, Parameter, Skill
from lookplangraph.scene.wording import a

MAX_VARIANTS = 6
"""How many ways are tried to meet a skill's needs, if they have an `or` or an amount."""
MAX_OPERATORS = 5_000
"""With more operators than this for one goal, no search would end in seconds."""

# Costs, in actions.
SECONDS_PER_ACTION = 60.0
"""A skill that takes this long costs as much as one more action."""
PICK_AND_PUT = 2.0
"""Moving a thing, without the travel."""
MAKESHIFT = 4.0
"""Washing a shirt in the sink, so that a washing machine is worth a short drive."""
LAST_RESORT = 30.0
"""Cooling a thing in the freezer, so that any other appliance in the building is better."""
UNFIT = 200.0
"""Washing a shirt in the dishwasher, so that any other skill that will do is better."""

Arguments = Mapping[str, str]
"""The node that has been chosen for each of some of a skill's parameters."""


class OperatorTable:
    """Makes operators on demand, working backwards from the conditions that it is asked about.

    A parameter that the condition leaves open is tried with the `width` most promising nodes.
    `goal` tells where things are to end up. Without one, an appliance that is unfit for an item is
    merely costly; with one, it is ruled out unless the goal puts the item there.
    """

    def __init__(self, affordances: Affordances, goal: ConditionSet | None, width: int) -> None:
        self._affordances = affordances
        self._scene = affordances.scene
        self._allows_unfit = goal is None
        self._goal = goal or ConditionSet(self._scene, ())
        self._width = width
        self._by_hand = CostEstimator(affordances)
        self._achievers: dict[Condition, list[Operator]] = {}
        self._why_not_by_hand: dict[Condition, str | None] = {}
        self._why_not_by_skill: dict[Condition, str] = {}
        self.is_incomplete = False
        """Whether any node that fits a parameter has been left untried."""

    def is_primitive(self, condition: Condition) -> bool:
        """Whether the robot can bring a condition about by hand."""
        if condition not in self._why_not_by_hand:
            self._why_not_by_hand[condition] = self._by_hand.why_not_by_hand(condition)
        return self._why_not_by_hand[condition] is None

    def abstract(self, conditions: Iterable[Condition]) -> list[Condition]:
        """Those of some conditions that only a skill could bring about."""
        return [condition for condition in conditions if not self.is_primitive(condition)]

    def achievers(self, condition: Condition) -> list[Operator]:
        """The operators that have a condition among their effects."""
        if condition not in self._achievers:
            self._achievers[condition] = list(self._find_achievers(condition))
        return self._achievers[condition]

    def relevant(self, goal: Iterable[Condition]) -> list[Operator]:
        """The achievers of a goal's conditions, those of their preconditions, and so on."""
        found: dict[Operator, None] = {}
        subgoals = list(goal)
        while subgoals:
            for operator in self.achievers(subgoals.pop()):
                if operator not in found:
                    found[operator] = None
                    subgoals += operator.preconditions
            if len(found) > MAX_OPERATORS:
                raise PlanningLimitError("The site's skills can be applied in too many ways.")
        return list(found)

    def why_unachievable(self, condition: Condition) -> str:
        """Why nothing brings about a condition that has no achiever."""
        by_hand = self._by_hand.why_not_by_hand(condition)
        reasons = filter(None, (by_hand, self._why_not_by_skill.get(condition)))
        return " ".join(dict.fromkeys(reasons))

    def instantiate(self, skill: Skill, fixed: Arguments) -> list[Operator]:
        """A skill's operators that have some fixed arguments. Raises `NoPlanError` if none do."""
        choices = [self._choices(skill, parameter, fixed) for parameter in skill.takes]
        operators: list[Operator] = []
        reason = f"The map has too few of the things that {skill.verb} takes."
        for args in product(*choices):
            if len(set(args)) < len(args):
                continue
            try:
                operators += self._operators(skill, args)
            except NoPlanError as error:
                reason = str(error)
        if not operators:
            raise NoPlanError(reason)
        return operators

    def setup_cost(self, preconditions: Iterable[Condition]) -> float:
        """A guess at the cost of meeting primitive preconditions, from the scene as it is.

        A thing that the goal wants elsewhere also has to be taken there afterwards.
        """
        scene, trip = self._scene, self._affordances.trip
        cost = 0.0
        for need in preconditions:
            target = need.carrier(scene)
            if not need.holds(scene):
                start = need.subject if target else scene.agent_at
                cost += PICK_AND_PUT + trip(start, need.ids[-1])
            destinations = self._goal.destinations(need.subject)
            if target and destinations and target not in destinations:
                cost += PICK_AND_PUT + trip(destinations[0], target)
        return min(cost, LOST)

    def _find_achievers(self, condition: Condition) -> Iterator[Operator]:
        domain = self._scene.domain
        for skill in (*domain.site_skills, *domain.treatments):
            for effect in skill.gives:
                given = Condition(effect.predicate, condition.ids, effect.positive)
                if not given.implies(condition):
                    continue
                fixed = dict(zip(effect.names, condition.ids, strict=True))
                try:
                    yield from self.instantiate(skill, fixed)
                except NoPlanError as error:
                    self._why_not_by_skill.setdefault(condition, str(error))

    def _choices(self, skill: Skill, parameter: Parameter, fixed: Arguments) -> list[str]:
        """The nodes to try for one parameter, the most promising if there are many."""
        scene = self._scene
        wanted = "machine for that" if skill.by and parameter.can else words(parameter.wanted)
        if parameter.name in fixed:
            node_id = fixed[parameter.name]
            if not scene.domain.fits(parameter, scene[node_id]):
                raise NoPlanError(f"To {skill.verb}, I need {a(wanted)}, not {node_id}.")
            return [node_id]
        fitting = self._affordances.fitting(parameter)
        if not fitting:
            raise NoPlanError(f"To {skill.verb}, I need {a(wanted)}, and the map has none.")
        if len(fitting) <= self._width:
            return fitting
        self.is_incomplete = True

        def effort(node_id: str) -> tuple[int, float]:
            """How many other skills would have to be used first, and then the cost."""
            arguments = {**fixed, parameter.name: node_id}
            needs = _as_conditions(skill, _substitute(skill.required, arguments))
            other_skills = sum(need.needs_a_skill and not need.holds(scene) for need in needs)
            cost = self.setup_cost(needs) + self._penalty(skill, tuple(arguments.values()))
            return other_skills, cost

        return heapq.nsmallest(self._width, fitting, key=effort)

    def _operators(self, skill: Skill, args: tuple[str, ...]) -> list[Operator]:
        """One operator for each way to meet a skill's needs. Raises if it is not allowed."""
        action = Action(skill.by, args[-1:]) if skill.by else Action(skill.verb, args)
        obstacle = self._affordances.obstacle(action)
        if skill.by and not obstacle:
            obstacle = self._treatment_obstacle(skill, *args)
        if obstacle:
            raise NoPlanError(obstacle)
        effects = _as_conditions(skill, skill.bind(skill.gives, args))
        cost = 1 + (skill.seconds or 0) / SECONDS_PER_ACTION + self._penalty(skill, args)
        variants = self._preconditions(skill, args)
        return [Operator(skill, args, action, needs, effects, cost) for needs in variants]

    def _preconditions(self, skill: Skill, args: tuple[str, ...]) -> list[tuple[Condition, ...]]:
        """The alternative sets of conditions under which a skill works."""
        needs = skill.needs_of(args) if skill.further else None
        if needs is None:
            return [_as_conditions(skill, skill.bind(skill.required, args))]
        # Whether other skills can meet each condition is left for the abstract search to find out.
        estimator = CostEstimator(self._affordances, operators_for=lambda condition: ())
        binder = GoalBinder(estimator, self._candidates)
        bindings = islice(binder.bindings(lower(needs)), MAX_VARIANTS)
        variants = [tuple(binding.stages()[-1].conditions) for binding in bindings]
        if not variants:
            raise NoPlanError(f"{Action(skill.verb, args)} needs {needs}. {binder.reason}")
        return variants

    @cached_property
    def _candidates(self) -> Candidates:
        return Candidates(self._scene, None)

    def _penalty(self, skill: Skill, args: tuple[str, ...]) -> float:
        """The extra cost for nodes that must be searched for, and for an unsuitable appliance."""
        scene = self._scene
        penalty = LOST * sum(scene.site(node_id) is None for node_id in args)
        if skill.by:
            item, appliance = args
            if not self._is_sent_there(item, appliance):
                penalty += _unsuitability(scene, skill, item, appliance)
                penalty += self._clearing_cost(item, Action(skill.by, (appliance,)))
        return penalty

    # Choosing an appliance for a treatment

    def _treatment_obstacle(self, treatment: Skill, item: str, appliance: str) -> str | None:
        if obstacle := self._affordances.treatment_obstacle(treatment, item, appliance):
            return obstacle
        if self._allows_unfit or self._is_sent_there(item, appliance):
            return None
        if is_unfit(self._scene, treatment, item, appliance):
            return f"{appliance} is not meant for it. To use it anyway, ask to put it there."
        return None

    def _is_sent_there(self, item: str, appliance: str) -> bool:
        """Whether the goal puts an item in an appliance, or an earlier stage has."""
        was_put_there = item in self._scene.origins and self._scene[item].parent == appliance
        return was_put_there or appliance in self._goal.destinations(item)

    def _clearing_cost(self, item: str, start: Action) -> float:
        """The cost of taking out of an appliance what is not meant to be treated with an item."""
        try:
            stray = first_stray(self._affordances, self._goal, start, [item])
        except NoPlanError:
            return LOST
        if stray is None:
            return 0.0
        return PICK_AND_PUT if self.is_primitive(stray.condition) else LOST


def is_unfit(scene: Scene, treatment: Skill, item: str, appliance: str) -> bool:
    """Whether an item is known not to belong in an appliance. One of an unknown class is not."""
    classes, cls = scene.domain.classes, scene[item].cls
    for fate, state in STATE_AFTER.items():
        if state is treatment.state and ruins(scene[appliance], fate, scene[item], classes):
            return True
    if _made_for(scene[appliance], classes) is None:
        return False
    if is_made_for(scene[appliance], scene[item], classes):
        return False
    return any(map(BUILT_IN.classes.is_known, classes.kinds(cls)))


def _unsuitability(scene: Scene, treatment: Skill, item: str, appliance: str) -> float:
    """How much worse an appliance is for an item than one that is made for it, in actions."""
    classes, cls = scene.domain.classes, scene[item].cls
    housekeeping = table("housekeeping")
    if is_unfit(scene, treatment, item, appliance):
        return UNFIT
    if classes.is_among(scene[appliance].cls, housekeeping["last_resort"]):
        return LAST_RESORT
    made_for = _made_for(scene[appliance], classes)
    if made_for is not None:
        return 0.0 if classes.is_among(cls, made_for) else LAST_RESORT
    return MAKESHIFT if classes.is_among(cls, housekeeping["particular"]) else 0.0


def _made_for(appliance: Node, classes: Classes) -> list[str] | None:
    """The kinds of thing that an appliance takes. It is none if the appliance takes all sorts."""
    purposes: dict[str, list[str]] = table("housekeeping")["made_for"]
    for cls, kinds in purposes.items():
        if classes.is_a(appliance.cls, cls):
            return kinds
    return None


def _substitute(atoms: Iterable[Atom], arguments: Arguments) -> Iterator[Atom]:
    """Put nodes in place of parameters, and leave out the atoms that have an open parameter."""
    for atom in atoms:
        if all(name in arguments for name in atom.names):
            yield atom._replace(names=tuple(arguments[name] for name in atom.names))


def _as_conditions(skill: Skill, atoms: Iterable[Atom]) -> tuple[Condition, ...]:
    """An appliance treats what it holds at any depth, so a treatment's `at` is a nested one."""
    is_treatment = skill.by is not None
    return tuple(
        Condition(*atom, nested=is_treatment and atom.predicate is Predicate.AT) for atom in atoms
    )
