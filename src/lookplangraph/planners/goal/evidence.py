"""Keeps steps, and the claim `done`, from resting on the word of the map or of an earlier run.

Only a look or the robot's own action in this run is *evidence*. A thing is looked at before it is
touched. A fact that no look can show, such as that a jug is filled, is made true again.
"""

import math
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from lookplangraph.memory import Memory
from lookplangraph.planners.goal.binding.candidates import Candidates
from lookplangraph.planners.goal.conditions import Condition, GoalStage, PlanStep
from lookplangraph.planners.goal.errors import NoPlanError, NotVisibleError
from lookplangraph.planners.goal.regression.plan_builder import PlanBuilder
from lookplangraph.planners.goal.run_state import RunState
from lookplangraph.scene.actions import Verb, act
from lookplangraph.scene.formulas.tree import PLACEMENTS, Predicate
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Ability, Kind, Relation
from lookplangraph.scene.observation import TO_RULE_OUT
from lookplangraph.scene.simulator import VERB_FOR
from lookplangraph.scene.simulator.breaches import may_break_a_rule_unseen
from lookplangraph.scene.wording import is_

MAX_LOOKS = 4
"""How often a node is looked for where memory has it. A camera that misses it so often is blind."""
MAX_REDOS = 2
"""How often work is done just to be sure. What two tries leave in doubt, a third will too."""


class UnconfirmedFact(NamedTuple):
    """Something that a stage of the goal needs, and for which there is no evidence."""

    node_id: str
    condition: Condition | None = None
    """What is unconfirmed about the node; none if the node has not even been seen."""

    def in_words(self, scene: Scene) -> str:
        """The words that follow "I could not confirm"."""
        if self.condition:
            return f"that {self.condition.in_words(scene)}"
        return f"where {is_(self.node_id, scene, placed=False)}"


def unconfirmed_facts(memory: Memory, stage: GoalStage) -> list[UnconfirmedFact]:
    """All that stands between memory and the claim that a stage holds."""
    scene = memory.scene
    facts = []
    for node_id in stage.chosen:
        if scene[node_id].kind is Kind.OBJECT and node_id not in memory.seen:
            facts.append(UnconfirmedFact(node_id))
    for condition in stage.conditions:
        # A condition on a node that was not chosen only keeps it out of somewhere. A sweep of that
        # place is the evidence for it.
        needs_evidence = condition.subject in stage.chosen
        if not condition.holds(scene) or (needs_evidence and not _has_evidence(memory, condition)):
            facts.append(UnconfirmedFact(condition.subject, condition))
    return facts


def _has_evidence(memory: Memory, condition: Condition) -> bool:
    """Whether a look or an action settled a fact. Only a perfect look settles a door or switch."""
    if not memory.evident(condition.predicate, *condition.ids):
        return False
    if condition.state not in VERB_FOR or condition.subject in memory.handled:
        return True
    miss_rates = memory.looks.get((condition.subject, Relation.ONTOP), [0.0])
    return 0.0 in miss_rates


class EvidenceChecker:
    """Says what evidence a step or a stage still lacks, and plans the steps that get it.

    It counts its looks and its repeated work, so that every doubt ends one way or the other.
    """

    def __init__(self, memory: Memory, run: RunState) -> None:
        self._memory = memory
        self._scene = memory.scene
        self._run = run
        self._looks: Counter[tuple[str, str | None]] = Counter()
        """How often each node has been looked for at each site."""
        self._redos: Counter[Condition] = Counter()
        self._tries_inside: Counter[str] = Counter()
        """How often the robot has set out to look into each container."""
        self._chosen_by_state: set[str] = set()

    # Before a step

    def note_choices(self, stage: GoalStage, candidates: Candidates) -> None:
        """Note the nodes that a goal tells from others by a state, so that they are seen first."""
        filtered = {node_id: each for node_id, each in stage.chosen.items() if each.filters}
        if filtered:
            self._chosen_by_state = {
                node_id for node_id, selector in filtered.items() if candidates.states_in(selector)
            }

    def first_unseen(self, step: PlanStep) -> str | None:
        """A node that a step would touch or rely on, and that no look has shown yet."""
        action = step.action
        for node_id in (*action.nodes[-1:], *step.relies_on):
            if self._scene[node_id].kind is Kind.OBJECT and node_id not in self._memory.seen:
                return node_id
        state_matters = [need.subject for need in self._unconfirmed_preconditions(step)]
        if action.verb.manipulates:
            state_matters += self._chosen_by_state.intersection(action.nodes)
        return next(filter(self._is_unseen_furniture, state_matters), None)

    def doubt_a_precondition(self, step: PlanStep) -> bool:
        """If a step's skill needs a state that no look shows, have plans make it true again.

        Returns whether it did, in which case a new plan is due.
        """
        return any(map(self._doubt, self._unconfirmed_preconditions(step)))

    def unsearched_container(self, step: PlanStep) -> str | None:
        """A container that a step would carry or run, and that may hide what a rule protects."""
        scene = self._scene
        if not may_break_a_rule_unseen(scene, step.action):
            return None
        for target in step.action.args:
            for node in (scene[target], *scene.contents(target)):
                if Ability.CONTAIN in node.can and self._needs_a_look_inside(node.id):
                    return node.id
        return None

    def _needs_a_look_inside(self, container: str) -> bool:
        """A camera that overlooks things must look several times, for as long as that helps."""
        inside = container, Relation.INSIDE
        miss_rates = self._memory.looks.get(inside, ())
        is_no_use = 1.0 in miss_rates or inside in self._memory.exhausted
        if is_no_use or self._tries_inside[container] >= TO_RULE_OUT.looks:
            return False
        return math.prod(miss_rates) > TO_RULE_OUT.risk

    def note_done(self, step: PlanStep) -> None:
        """Stop doubting whatever a step's skill has just brought about."""
        if step.operator is None:
            return
        for effect in step.operator.effects:
            self._run.doubted = {each for each in self._run.doubted if not effect.implies(each)}

    def _unconfirmed_preconditions(self, step: PlanStep) -> list[Condition]:
        """The states that a step's skill needs, and for which there is no evidence."""
        if step.operator is None:
            return []
        states = [need for need in step.operator.preconditions if need.state and need.positive]
        return [need for need in states if not self._memory.evident(need.predicate, need.subject)]

    # Looks

    def look_into(self, plan: PlanBuilder, node_id: str) -> None:
        """Add a look inside a container to a plan, and count the try."""
        self._tries_inside[node_id] += 1
        plan.look(node_id, inside=True)

    def look_for(self, plan: PlanBuilder, node_id: str) -> None:
        """Add a look at where memory has a node. Raises `NoPlanError` once that is pointless."""
        self.count_look(node_id)
        plan.look(node_id, inside=False)

    def count_look(self, node_id: str) -> None:
        """Count one more look for a node. Raises `NotVisibleError` if it would show nothing new."""
        node, site = self._scene[node_id], self._scene.site(node_id)
        self._looks[node_id, site] += 1
        is_same_picture = (node.parent, node.relation) in self._memory.exhausted
        limit = 1 if site in self._scene.places else MAX_LOOKS  # A survey overlooks nothing.
        if is_same_picture or self._looks[node_id, site] > limit:
            raise NotVisibleError("My looks did not show it.")

    def _is_unseen_furniture(self, node_id: str) -> bool:
        """Whether a node is an asset that has had no look, and for which none has been tried."""
        if self._scene[node_id].kind is not Kind.ASSET:
            return False
        was_tried = (node_id, node_id) in self._looks  # An asset is its own site.
        return not was_tried and (node_id, Relation.ONTOP) not in self._memory.looks

    # Before `done`

    def confirm(self, plan: PlanBuilder, stage: GoalStage) -> list[PlanStep] | None:
        """The steps that confirm one of a stage's facts, or none if no more can be confirmed.

        The list is empty if a state is now to be made true again, which takes a new plan.
        """

        def order(fact: UnconfirmedFact) -> tuple[bool, float]:
            trip = plan.affordances.trip(self._scene.agent_at, fact.node_id)
            return not self._needs_a_look(fact), trip

        for fact in sorted(unconfirmed_facts(self._memory, stage), key=order):
            condition = fact.condition
            if condition and not condition.holds(plan.scene):
                continue  # That needs work, and not evidence.
            trial = plan.copy()
            with suppress(NoPlanError):
                if condition is None or self._needs_a_look(fact):
                    self.look_for(trial, fact.node_id)
                elif condition.needs_a_skill:
                    if self._doubt(condition):
                        return []
                elif self._may_redo(condition):
                    self._redo_by_hand(trial, condition)
                if trial.steps:
                    return trial.steps
        return None

    def _needs_a_look(self, fact: UnconfirmedFact) -> bool:
        return fact.condition is None or self._is_unseen_furniture(fact.node_id)

    def _doubt(self, condition: Condition) -> bool:
        """Have plans take a state not to hold, so that its skill is used. Returns whether they do.

        A skill that a site wants confirmed, such as giving a dose, is never repeated to be sure.
        """
        for skill in self._scene.domain.skills.values():
            if skill.confirm and any(gain.predicate is condition.state for gain in skill.gives):
                return False
        if not self._may_redo(condition):
            return False
        subject = condition.subject
        self._run.first_states.setdefault(subject, self._scene[subject].states)
        self._run.doubted.add(condition)
        return True

    def _may_redo(self, condition: Condition) -> bool:
        self._redos[condition] += 1
        return self._redos[condition] <= MAX_REDOS

    def _redo_by_hand(self, plan: PlanBuilder, condition: Condition) -> None:
        """Start to bring about what may hold already. After a pick-up, a new plan has the put."""
        subject = condition.subject
        if condition.state:
            plan.perform(act(VERB_FOR[condition.state], subject))
        elif condition.predicate in PLACEMENTS:
            plan.achieve([Condition(Predicate.HOLDING, (subject,))])
        elif condition.predicate is Predicate.NEAR and condition.positive:
            site = plan.affordances.site(subject)
            if self._scene[subject].kind is not Kind.PERSON:
                plan.perform(act(Verb.GOTO, site))
            elif self._is_unseen_furniture(site):  # A robot's own detector may know the person.
                self.look_for(plan, site)
