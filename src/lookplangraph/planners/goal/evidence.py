"""Gathers evidence: a look before a thing is touched, and a look or an action to end a doubt."""

from collections import Counter
from contextlib import suppress

from lookplangraph.memory import Memory
from lookplangraph.planners.goal.binding.candidates import Candidates
from lookplangraph.planners.goal.conditions import Condition, GoalStage
from lookplangraph.planners.goal.errors import NoPlanError, NotVisibleError
from lookplangraph.planners.goal.regression.plan_builder import PlanBuilder, PlanStep
from lookplangraph.planners.goal.run_state import RunState
from lookplangraph.planners.goal.verdict import UnconfirmedFact, doubts
from lookplangraph.scene.actions import Verb, act
from lookplangraph.scene.formulas.tree import PLACEMENTS, Predicate
from lookplangraph.scene.node import Ability, Kind, Relation
from lookplangraph.scene.simulator import VERB_FOR
from lookplangraph.scene.simulator.breaches import may_break_a_rule_unseen

MAX_LOOKS = 4
"""How often a node is looked for where memory has it. A camera that misses it so often is blind."""
MAX_REDOS = 2
"""How often work is done just to be sure. What two tries leave in doubt, a third will too."""


class EvidenceChecker:
    """Sees to it that no step, and no `done`, rests on the word of the map or of an earlier run."""

    def __init__(self, memory: Memory, progress: RunState) -> None:
        self._memory, self._scene, self._progress = memory, memory.scene, progress
        self._looks: Counter[tuple[str, str | None]] = Counter()
        self._redos: Counter[Condition] = Counter()
        self._peered: set[str] = set()
        self._picked_by_state: set[str] = set()

    # Before a step

    def note_picks(self, stage: GoalStage, candidates: Candidates) -> None:
        """The nodes that a goal tells from others by a state are looked at before a touch."""
        filtered = {n: selector for n, selector in stage.chosen.items() if selector.filters}
        if filtered:
            self._picked_by_state = {n for n in filtered if candidates.states_in(filtered[n])}

    def unseen(self, step: PlanStep) -> str | None:
        """A node that a step would touch or rely on, and that no look has shown yet."""
        for node_id in (*step.action.nodes[-1:], *step.about):
            if self._scene[node_id].kind is Kind.OBJECT and node_id not in self._memory.seen:
                return node_id
        touched = step.action.nodes if step.action.verb.manipulates else ()
        bearers = [need.subject for need in self._unconfirmed_preconditions(step)]
        bearers += self._picked_by_state.intersection(touched)
        return next(filter(self._never_looked_at, bearers), None)

    def doubts_a_precondition(self, step: PlanStep) -> bool:
        """Whether a state that a skill needs, and no look shows, is first to be made anew."""
        return any(map(self._doubt, self._unconfirmed_preconditions(step)))

    def unsearched(self, step: PlanStep) -> str | None:
        """A container that a step would carry or run, and that may hide what a rule protects."""
        scene, action = self._scene, step.action
        if not may_break_a_rule_unseen(scene, action):
            return None
        for target in action.args:
            for node in (scene[target], *scene.contents(target)):
                was_looked_into = (node.id, Relation.INSIDE) in self._memory.looks
                if Ability.CONTAIN in node.can and not (was_looked_into or node.id in self._peered):
                    return node.id
        return None

    def note_done(self, step: PlanStep) -> None:
        """What a skill has just given is no longer in doubt."""
        effects = step.operator.effects if step.operator else ()
        doubted = self._progress.doubted
        doubted -= {c for c in doubted if any(effect.implies(c) for effect in effects)}

    # Looks

    def look_into(self, plan: PlanBuilder, node_id: str) -> None:
        """Add a look inside a container. It is tried once."""
        self._peered.add(node_id)
        plan.look(node_id, inside=True)

    def look_for(self, plan: PlanBuilder, node_id: str) -> None:
        """Add a look at where memory has a node. Raises `NoPlanError` once that is pointless."""
        self.count_look(node_id)
        plan.look(node_id, inside=False)

    def count_look(self, node_id: str) -> None:
        """Raises `NotVisibleError` if another look at a node's site would show nothing new."""
        node, site = self._scene[node_id], self._scene.site(node_id)
        self._looks[node_id, site] += 1
        is_same_picture = (node.parent, node.relation) in self._memory.exhausted
        if is_same_picture or self._looks[node_id, site] > MAX_LOOKS:
            raise NotVisibleError("My looks did not show it.")

    # Before `done`

    def confirm(self, plan: PlanBuilder, stage: GoalStage) -> list[PlanStep] | None:
        """The steps that end one doubt about a stage, or none if no doubt can be ended.

        The list is empty if a state is now to be made true again, which takes a new plan.
        """

        def order(doubt: UnconfirmedFact) -> tuple[bool, float]:
            trip = plan.affordances.trip(self._scene.agent_at, doubt.node_id)
            return not self._needs_a_look(doubt), trip

        for doubt in sorted(doubts(self._memory, stage), key=order):
            condition, trial = doubt.condition, plan.copy()
            if condition and not condition.holds(plan.scene):
                continue  # That needs work, and not evidence.
            with suppress(NoPlanError):
                if condition is None or self._needs_a_look(doubt):
                    self.look_for(trial, doubt.node_id)
                elif condition.needs_a_skill and self._doubt(condition):
                    return []
                elif not condition.needs_a_skill and self._may_redo(condition):
                    self._do_anyway(trial, condition)
                if trial.steps:
                    return trial.steps
        return None

    def _needs_a_look(self, doubt: UnconfirmedFact) -> bool:
        return doubt.condition is None or self._never_looked_at(doubt.node_id)

    def _never_looked_at(self, node_id: str) -> bool:
        is_asset = self._scene[node_id].kind is Kind.ASSET
        looked = (node_id, Relation.ONTOP) in self._memory.looks or (
            node_id,
            node_id,
        ) in self._looks
        return is_asset and not looked

    def _unconfirmed_preconditions(self, step: PlanStep) -> list[Condition]:
        """The states that a step's skill needs, and for which there is no evidence."""
        needs = step.operator.preconditions if step.operator else ()
        states = (need for need in needs if need.state and need.positive)
        return [need for need in states if not self._memory.evident(need.predicate, need.subject)]

    def _doubt(self, condition: Condition) -> bool:
        """Have plans take a state not to hold, so that its skill is used. False if it is not to be.

        A skill that a site wants confirmed, such as giving a dose, is never repeated to be sure.
        """
        careful = (skill for skill in self._scene.domain.skills.values() if skill.confirm)
        if any(given.predicate is condition.state for skill in careful for given in skill.gives):
            return False
        if not self._may_redo(condition):
            return False
        self._progress.first_states.setdefault(
            condition.subject, self._scene[condition.subject].states
        )
        self._progress.doubted.add(condition)
        return True

    def _may_redo(self, condition: Condition) -> bool:
        self._redos[condition] += 1
        return self._redos[condition] <= MAX_REDOS

    def _do_anyway(self, trial: PlanBuilder, condition: Condition) -> None:
        """Bring about by hand what may hold already."""
        subject, state = condition.subject, condition.state
        if state:
            trial.perform(act(VERB_FOR[state], subject))
        elif condition.predicate in PLACEMENTS:
            trial.achieve([Condition(Predicate.HOLDING, (subject,))])
        elif condition.predicate is Predicate.NEAR and condition.positive:
            site = trial.affordances.site(subject)
            if self._scene[subject].kind is not Kind.PERSON:
                trial.perform(act(Verb.GOTO, site))
            elif self._never_looked_at(site):  # A robot's own detector may know the person.
                self.look_for(trial, site)
