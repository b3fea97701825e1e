"""Grounds skills into operators: the ways in which one could bring about a given condition."""

import heapq
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice, product

from lookplangraph.planners.goal import housekeeping
from lookplangraph.planners.goal.affordances import Affordances
from lookplangraph.planners.goal.binding.binder import GoalBinder
from lookplangraph.planners.goal.binding.candidates import Candidates
from lookplangraph.planners.goal.binding.cost_estimate import LOST, CostEstimator
from lookplangraph.planners.goal.conditions import Condition, ConditionSet, Operator
from lookplangraph.planners.goal.errors import NoPlanError, PlanningLimitError
from lookplangraph.planners.goal.regression.strays import first_stray
from lookplangraph.scene.actions import Action
from lookplangraph.scene.formulas.lowering import lower
from lookplangraph.scene.formulas.tree import Predicate
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Ability
from lookplangraph.scene.skills import Atom, Parameter, Skill
from lookplangraph.scene.wording import a

SECONDS_PER_ACTION = 60.0
"""A skill that takes this long costs as much as one more action."""
PICK_AND_PUT = 2.0
"""The cost, in actions, of moving a thing, without the travel."""
MAX_VARIANTS = 6
"""How many ways are tried to meet needs that have an `or` or an amount."""
MAX_OPERATORS = 5_000
"""With more operators than this for one goal, no search would end in seconds."""

Binding = Mapping[str, str]
"""The node that is chosen for each of some parameters."""


class OperatorTable:
    """Grounds skills on demand, backwards from the conditions that are asked about.

    A parameter that the condition leaves open is tried with the `width` most promising nodes.
    `goal` tells where things are to end up. Without one, an unfit appliance is only dear.
    """

    def __init__(self, affordances: Affordances, goal: ConditionSet | None, width: int) -> None:
        self._affordances, self._scene = affordances, affordances.scene
        self._goal, self._width = goal, width
        self._no_goal = ConditionSet(self._scene, ())
        self._by_hand = CostEstimator(affordances)
        self._achievers: dict[Condition, list[Operator]] = {}
        self._obstacles: dict[Condition, str | None] = {}
        self._rejections: dict[Condition, str] = {}
        self.narrowed = False
        """Whether any node that fits a parameter was left untried."""

    def is_primitive(self, condition: Condition) -> bool:
        """Whether the robot can bring a condition about by hand."""
        return self._obstacle(condition) is None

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
        reasons = (self._obstacle(condition), self._rejections.get(condition))
        return " ".join(dict.fromkeys(filter(None, reasons)))

    def ground(self, skill: Skill, binding: Binding) -> list[Operator]:
        """A skill's operators that extend a binding, or `NoPlanError` with why there is none."""
        choices = [self._choices(skill, parameter, binding) for parameter in skill.takes]
        operators, reason = [], f"The map has too few of the things that {skill.verb} takes."
        for args in product(*choices):
            if len(set(args)) == len(args):
                try:
                    operators += self._operators(skill, args)
                except NoPlanError as error:
                    reason = str(error)
        if not operators:
            raise NoPlanError(reason)
        return operators

    def setup_cost(self, preconditions: Iterable[Condition]) -> float:
        """A guess at the cost of meeting primitive preconditions, from the scene as it is."""
        scene, trip, cost = self._scene, self._affordances.trip, 0.0
        for need in preconditions:
            target = need.carrier(scene)
            if not need.holds(scene):
                cost += PICK_AND_PUT + trip(
                    need.subject if target else scene.agent_at, need.ids[-1]
                )
            destinations = self._goal.destinations(need.subject) if self._goal else []
            if target and destinations and target not in destinations:
                cost += PICK_AND_PUT + trip(destinations[0], target)
        return min(cost, LOST)

    def _obstacle(self, condition: Condition) -> str | None:
        if condition not in self._obstacles:
            self._obstacles[condition] = self._by_hand.obstacle(condition)
        return self._obstacles[condition]

    def _find_achievers(self, condition: Condition) -> Iterator[Operator]:
        domain = self._scene.domain
        for skill in (*domain.site_skills, *domain.treatments):
            for effect in skill.gives:
                if Condition(effect.predicate, condition.ids, effect.positive).implies(condition):
                    binding = dict(zip(effect.names, condition.ids, strict=True))
                    try:
                        yield from self.ground(skill, binding)
                    except NoPlanError as error:
                        self._rejections.setdefault(condition, str(error))

    def _choices(self, skill: Skill, parameter: Parameter, binding: Binding) -> list[str]:
        scene, wanted = self._scene, words(parameter.wanted)
        if skill.by and parameter.can:
            wanted = "machine for that"
        if parameter.name in binding:
            node_id = binding[parameter.name]
            if not scene.domain.fits(parameter, scene[node_id]):
                raise NoPlanError(f"To {skill.verb}, I need {a(wanted)}, not {node_id}.")
            return [node_id]
        fitting = self._affordances.fitting(parameter)
        if not fitting:
            raise NoPlanError(f"To {skill.verb}, I need {a(wanted)}, and the map has none.")
        if len(fitting) <= self._width:
            return fitting
        self.narrowed = True

        def promise(node_id: str) -> tuple[int, float]:
            known = {**binding, parameter.name: node_id}
            needs = _conditions(skill, _about_known(skill.required, known))
            by_other_skills = [n for n in needs if n.needs_a_skill and not n.holds(scene)]
            cost = self.setup_cost(needs) + self._penalty(skill, list(known.values()))
            return len(by_other_skills), cost

        return heapq.nsmallest(self._width, fitting, key=promise)

    def _operators(self, skill: Skill, args: tuple[str, ...]) -> list[Operator]:
        """One for each way to meet the skill's needs, or `NoPlanError` if it is not allowed."""
        action = Action(skill.by, args[-1:]) if skill.by else Action(skill.verb, args)
        obstacle = self._affordances.obstacle(action)
        if skill.by and not obstacle:
            obstacle = self._affordances.treatment_obstacle(skill, *args)
            if not obstacle and self._goal is not None and self._is_unfit(skill, *args):
                obstacle = f"{args[1]} is not meant for it. To use it anyway, ask to put it there."
        if obstacle:
            raise NoPlanError(obstacle)
        effects = _conditions(skill, skill.bind(skill.gives, args))
        cost = 1 + (skill.seconds or 0) / SECONDS_PER_ACTION + self._penalty(skill, args)
        variants = self._preconditions(skill, args)
        return [Operator(skill, args, action, needs, effects, cost) for needs in variants]

    def _penalty(self, skill: Skill, args: Iterable[str]) -> float:
        """For nodes that must be searched for, and for an appliance that does not suit its item."""
        scene = self._scene
        first, *others = args
        penalty = LOST * sum(scene.site(node_id) is None for node_id in (first, *others))
        if skill.by and not self._is_asked_for(first, others[0]):
            penalty += housekeeping.misuse(scene, first, others[0], Ability(skill.verb))
            penalty += self._clearing_cost(first, Action(skill.by, (others[0],)))
        return penalty

    def _clearing_cost(self, item: str, start: Action) -> float:
        """Of taking out of an appliance what is not meant to be treated with an item."""
        try:
            stray = first_stray(self._affordances, self._goal or self._no_goal, start, [item])
        except NoPlanError:
            return LOST
        if stray is None:
            return 0.0
        return PICK_AND_PUT if self.is_primitive(stray.condition) else LOST

    def _is_unfit(self, skill: Skill, item: str, appliance: str) -> bool:
        """An appliance that would harm an item is used only if the goal has the item put there."""
        is_harmful = housekeeping.is_unfit(self._scene, item, appliance, Ability(skill.verb))
        return is_harmful and not self._is_asked_for(item, appliance)

    def _is_asked_for(self, item: str, appliance: str) -> bool:
        was_put_there = item in self._scene.origins and self._scene[item].parent == appliance
        return was_put_there or bool(self._goal and appliance in self._goal.destinations(item))

    def _preconditions(self, skill: Skill, args: tuple[str, ...]) -> list[tuple[Condition, ...]]:
        """The alternative sets of conditions under which a skill works."""
        needs = skill.needs_of(args) if skill.further else None
        if needs is None:
            return [_conditions(skill, skill.bind(skill.required, args))]
        trusting = CostEstimator(self._affordances, abstract_plan=lambda condition: ())
        grounder = GoalBinder(trusting, self._candidates)
        drafts = islice(grounder.drafts(lower(needs)), MAX_VARIANTS)
        variants = [tuple(draft.stages()[-1].conditions) for draft in drafts]
        if not variants:
            raise NoPlanError(f"{Action(skill.verb, args)} needs {needs}. {grounder.reason}")
        return variants

    @cached_property
    def _candidates(self) -> Candidates:
        return Candidates(self._scene, None)


def _about_known(atoms: Iterable[Atom], binding: Binding) -> Iterator[Atom]:
    """Those atoms whose parameters all have a node, as facts about these nodes."""
    for atom in atoms:
        if all(name in binding for name in atom.names):
            yield atom._replace(names=tuple(binding[name] for name in atom.names))


def _conditions(skill: Skill, atoms: Iterable[Atom]) -> tuple[Condition, ...]:
    """An appliance treats what it holds at any depth, so a treatment's `at` is a nested one."""
    is_treatment = skill.by is not None
    return tuple(
        Condition(*atom, nested=is_treatment and atom.predicate is Predicate.AT) for atom in atoms
    )
