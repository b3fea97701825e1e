"""Gathers evidence: a look before a thing is touched, and a look or an action to end a doubt."""

from collections import Counter
from contextlib import suppress

from lookplangraph.memory import Memory
from lookplangraph.planners.goal.conditions import Condition, Stage
from lookplangraph.planners.goal.failures import StuckError
from lookplangraph.planners.goal.grounding.candidates import Candidates
from lookplangraph.planners.goal.grounding.estimates import Estimator
from lookplangraph.planners.goal.regression.partial_plan import PartialPlan, Step
from lookplangraph.planners.goal.verdict import Doubt, doubts
from lookplangraph.scene.actions import Verb, act
from lookplangraph.scene.deeds import may_break_a_rule_unseen
from lookplangraph.scene.goals.tree import PLACEMENTS, Predicate
from lookplangraph.scene.node import Ability, Kind, Relation, State
from lookplangraph.scene.simulator import TREATMENTS, VERB_FOR

MAX_LOOKS = 4
"""How often a node is looked for where memory has it. A camera that misses it so often is blind."""
MAX_REDOS = 2
"""How often work is done just to be sure. What two tries leave in doubt, a third will too."""


class Checks:
    def __init__(self, memory: Memory) -> None:
        self._memory, self._scene = memory, memory.scene
        self._looks: Counter[str] = Counter()
        self._redos: Counter[Doubt] = Counter()
        self._peered: set[str] = set()
        self._picked_by_state: set[str] = set()

    def note_picks(self, stage: Stage, candidates: Candidates) -> None:
        """The nodes that a goal tells from others by a state are looked at before a touch."""
        filtered = {n: selector for n, selector in stage.chosen.items() if selector.filters}
        if filtered:
            self._picked_by_state = {n for n in filtered if candidates.states_in(filtered[n])}

    def unseen(self, step: Step) -> str | None:
        """A node that a step would touch or rely on, and that no look has shown yet."""
        for node_id in (*step.action.nodes[-1:], *step.about):
            if self._scene[node_id].kind is Kind.OBJECT and node_id not in self._memory.seen:
                return node_id
        touched = step.action.nodes if step.action.verb.manipulates else ()
        bearers = [*self._picked_by_state.intersection(touched), *self._state_bearers(step)]
        return next(filter(self._never_looked_at, bearers), None)

    def unsearched(self, step: Step) -> str | None:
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

    def look_into(self, plan: PartialPlan, node_id: str) -> None:
        """Write a look inside a container. It is tried once."""
        self._peered.add(node_id)
        plan.look(node_id, inside=True)

    def look_for(self, plan: PartialPlan, node_id: str) -> None:
        """Write a look at where memory has a node. Raises `StuckError` once that is pointless."""
        self.count_look(node_id)
        plan.look(node_id, inside=False)

    def count_look(self, node_id: str) -> None:
        self._looks[node_id] += 1
        if self._looks[node_id] > MAX_LOOKS:
            raise StuckError(f"{MAX_LOOKS} looks did not show it.")

    def confirm(self, plan: PartialPlan, stage: Stage) -> None:
        """Write the steps that end one doubt about a stage, if any can be ended."""

        def order(doubt: Doubt) -> tuple[bool, float]:
            trip = plan.facilities.trip(self._scene.agent_at, doubt.node_id)
            return not self._needs_a_look(doubt), trip

        believed = (d for d in doubts(self._memory, stage) if _believed(plan, d))
        for doubt in sorted(believed, key=order):
            trial = plan.copy()
            with suppress(StuckError):
                if self._needs_a_look(doubt):
                    self.look_for(trial, doubt.node_id)
                elif doubt.condition:
                    self._do_anyway(trial, doubt, doubt.condition, stage)
            if trial.steps and (trial.steps[-1].action.verb is Verb.DISCOVER or doubt.condition):
                plan.steps = trial.steps
                return

    def _needs_a_look(self, doubt: Doubt) -> bool:
        return doubt.condition is None or self._never_looked_at(doubt.node_id)

    def _never_looked_at(self, node_id: str) -> bool:
        is_asset = self._scene[node_id].kind is Kind.ASSET
        looked = (node_id, Relation.ONTOP) in self._memory.looks or node_id in self._looks
        return is_asset and not looked

    def _state_bearers(self, step: Step) -> list[str]:
        """The nodes whose states a site's skill needs, where only the map vouches for them."""
        skill = self._scene.domain.skills.get(step.action.verb)
        if skill is None or skill.by_hand:
            return []
        needs = skill.bind(skill.required, step.action.args)
        states = (need for need in needs if isinstance(need.predicate, State))
        return [s.names[0] for s in states if not self._memory.evident(s.predicate, *s.names)]

    def _do_anyway(
        self, trial: PartialPlan, doubt: Doubt, condition: Condition, stage: Stage
    ) -> None:
        """Bring about what may hold already.

        That is safe with built-in actions alone: a second dose is not like a second press of the
        off switch.
        """
        self._redos[doubt] += 1
        is_by_hand = not Estimator(trial.facilities).obstacle(condition)
        is_treatment = any(condition.state is state for _, state in TREATMENTS.values())
        if self._redos[doubt] > MAX_REDOS or not (is_by_hand or is_treatment):
            return
        subject, state = condition.subject, condition.state
        if state in VERB_FOR:
            trial.perform(act(VERB_FOR[state], subject))
        elif state:
            trial.scene.gain(subject, state.opposite)
            trial.achieve([c for c in stage.conditions if c.predicate is not Predicate.NEAR])
        elif condition.predicate in PLACEMENTS:
            trial.achieve([Condition(Predicate.HOLDING, (subject,))])
        elif condition.predicate is Predicate.NEAR and condition.positive:
            site = trial.facilities.site(subject)
            if self._scene[subject].kind is not Kind.PERSON:
                trial.perform(act(Verb.GOTO, site))
            elif self._never_looked_at(site):  # A robot's own detector may know the person.
                self.look_for(trial, site)


def _believed(plan: PartialPlan, doubt: Doubt) -> bool:
    """What memory says is not so needs work, not evidence."""
    return doubt.condition is None or doubt.condition.holds(plan.scene)
