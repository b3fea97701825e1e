"""Makes each new plan from memory, adjusted by what this run has guessed, doubted and given up.

The planner deals with an uncertain world by *determinisation*: it plans as if one scene were true,
and plans again when that proves wrong. The adjustments go into a copy, so memory is only read.
"""

from contextlib import suppress
from dataclasses import replace

from lookplangraph.memory import Memory
from lookplangraph.planners.goal.affordances import Affordances
from lookplangraph.planners.goal.binding.candidates import Candidates
from lookplangraph.planners.goal.errors import NoPlanError
from lookplangraph.planners.goal.object_search.priors import Priors
from lookplangraph.planners.goal.regression.plan_builder import PlanBuilder
from lookplangraph.planners.goal.run_state import RunState
from lookplangraph.planners.goal.solver import StagedPlan, make_plan, plan_to_unlock
from lookplangraph.scene.actions import RELATION_OF, Verb
from lookplangraph.scene.formulas.logic import Formula
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Ability, State
from lookplangraph.scene.rules import Rules
from lookplangraph.scene.simulator import apply
from lookplangraph.scene.simulator.breaches import breach


class Replanner:
    """Gives the rest of the goal planner its plans, and the scene that they start from."""

    def __init__(self, memory: Memory, run: RunState, priors: Priors) -> None:
        self._memory = memory
        self._run = run
        self._priors = priors

    def plan_for(self, formula: Formula) -> StagedPlan:
        """A plan for a goal, or `NoPlanError`.

        If there is none while some states are doubted, they cannot be made true again, and so the
        doubts are dropped.
        """
        self._drop_settled_assumptions()
        if self._run.doubted:
            with suppress(NoPlanError):
                return self._plan_for(formula)
            self._run.doubted.clear()
        return self._plan_for(formula)

    def rule_in_the_way(self, formula: Formula) -> str | None:
        """If only rules leave a goal without a plan, the first breach in the plan without them."""
        scene = self._assumed_scene().copy()
        plan = self._plan_without_rules(scene, formula)
        for step in plan.steps if plan else ():
            if found := breach(scene, step.action):
                return found.message
            apply(scene, step.action)
        return None

    def new_plan(self) -> PlanBuilder:
        """A plan with no steps yet, which starts from the scene that the planner assumes."""
        return PlanBuilder(self._assumed_scene(), self._run)

    def candidates(self, scene: Scene | None = None) -> Candidates:
        """What names stand for in a scene, which is memory's unless another is given."""
        return Candidates(self._memory.scene if scene is None else scene, self._run)

    def out_of_reach(self, scene: Scene) -> list[str]:
        """The unseen objects that a scene has at furniture to which there is no way."""
        given_up = self._run.given_up
        may_have_barriers = scene.rules or scene.doors or scene.floor.blocked or given_up
        if not may_have_barriers:
            return []
        affordances, seen = Affordances(scene, given_up), self._memory.seen
        objects: list[str] = []
        for asset in scene.assets:
            if not affordances.reachable(asset):
                objects += [node.id for node in scene.contents(asset) if node.id not in seen]
        return objects

    def _plan_for(self, formula: Formula) -> StagedPlan:
        """Make do with the things in memory if they suffice; otherwise count on finding more."""
        if unlocking := plan_to_unlock(self._with_guesses_and_doubts(), formula, self._run):
            return unlocking
        scene = self._assumed_scene()
        try:
            return make_plan(scene, formula, self._run)
        except NoPlanError:
            # What a rule forbids is refused at once, without a search for a way round the rule.
            if not self._run.has_acted and self._plan_without_rules(scene, formula):
                raise
        return make_plan(scene, formula, self._run, optimistic=True)

    def _plan_without_rules(self, scene: Scene, formula: Formula) -> StagedPlan | None:
        """If there are rules, the plan that there would be without them."""
        if not scene.rules:
            return None
        without_rules = scene.copy()
        without_rules.rules = Rules()
        try:
            return make_plan(without_rules, formula, self._run)
        except NoPlanError:
            return None

    def _assumed_scene(self) -> Scene:
        """The scene to plan from. An object has no place in it if its mapped one is of no use.

        That is so if habit speaks against the place, the robot cannot get there, or no look shows
        the object there. A plan then searches for the object, or makes do with another.
        """
        scene, run = self._with_guesses_and_doubts(), self._run
        to_seek = [*self._priors.likelier_elsewhere(), *self.out_of_reach(scene)]
        for node_id in run.not_visible:
            if node_id in scene and node_id not in self._memory.seen:
                to_seek.append(node_id)
        if not (to_seek or run.only_looks):
            return scene
        scene = scene.copy()
        if run.only_looks:
            scene.unable |= frozenset(RELATION_OF)
        for node_id in to_seek:
            scene.move(node_id, None)
        return scene

    def _with_guesses_and_doubts(self) -> Scene:
        """Memory, with the run's guesses and doubts, and with the doors that would not open."""
        scene, run = self._memory.scene, self._run
        jammed = [door for door in scene.doors if (Verb.OPEN, door) in run.given_up]
        if not (jammed or run.guesses or run.doubted):
            return scene
        scene = scene.copy()
        for door in jammed:
            scene.put(replace(scene[door], can=scene[door].can - {Ability.OPEN}))
        for node_id, site in run.guesses.items():
            scene.locate(node_id, site)
        for condition in run.doubted:
            if isinstance(condition.predicate, State) and condition.subject in scene:
                make_false = scene.lose if condition.positive else scene.gain
                make_false(condition.subject, condition.predicate)
        return scene

    def _drop_settled_assumptions(self) -> None:
        """A guess or a doubt lasts until memory has evidence either way."""
        memory, run = self._memory, self._run
        for node_id, site in list(run.guesses.items()):
            if memory.scene.site(node_id) or site in memory.not_at.get(node_id, ()):
                del run.guesses[node_id]
        run.doubted = {c for c in run.doubted if not memory.evident(c.predicate, *c.ids)}
