"""What the next plan may count on: memory, less what has been given up or is in doubt."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from lookplangraph.memory import Memory
from lookplangraph.planners.goal.affordances import Affordances
from lookplangraph.planners.goal.binding.candidates import Candidates
from lookplangraph.planners.goal.errors import NoPlanError
from lookplangraph.planners.goal.object_search.priors import Priors
from lookplangraph.planners.goal.regression.plan_builder import PlanBuilder
from lookplangraph.planners.goal.run_state import RunState
from lookplangraph.planners.goal.solver import StagedPlan, empty_plan, make_plan, plan_to_unlock
from lookplangraph.scene.actions import Verb
from lookplangraph.scene.formulas.logic import Formula
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Ability, State
from lookplangraph.scene.rules import Rules


class Replanner:
    """The planner's own view of memory, from which it makes its plans. Memory is only read."""

    def __init__(self, memory: Memory, priors: Priors, progress: RunState) -> None:
        self._memory, self._priors, self.progress = memory, priors, progress
        self.setbacks: list[str] = []
        """A sentence for each thing that was given up."""
        self.forgone: frozenset[str] = frozenset()
        """The skills that plans are not to use."""
        self.has_started = False

    def solve(self, formula: Formula) -> StagedPlan:
        """A plan for a goal. A state that cannot be made true again is not doubted further."""
        self._drop_what_is_settled()
        if self.progress.doubted:
            with suppress(NoPlanError):
                return self._solve(formula)
            self.progress.doubted.clear()
        return self._solve(formula)

    def _solve(self, formula: Formula) -> StagedPlan:
        """Make do with the things in memory if they suffice; otherwise count on finding more."""
        if unlocking := plan_to_unlock(self._believed(), formula, self.progress):
            return unlocking
        scene = self.scene()
        try:
            return make_plan(scene, formula, self.progress)
        except NoPlanError:
            if not self.has_started and self._only_rules_forbid(scene, formula):
                raise
        return make_plan(scene, formula, self.progress, imagine=True)

    def empty_plan(self) -> PlanBuilder:
        """A plan that starts from the scene as the planner sees it."""
        return empty_plan(self.scene(), self.progress)

    def candidates(self, scene: Scene | None = None) -> Candidates:
        """What names stand for in memory, unless another scene is given."""
        return Candidates(self._memory.scene if scene is None else scene, self.progress)

    def do_without(self, verbs: Iterable[str], node_id: str, reason: str) -> None:
        """From now on, plan without using these skills on a node."""
        self.progress.given_up.update((verb, node_id) for verb in verbs)
        self.setbacks.append(reason)

    def scene(self) -> Scene:
        """Memory, less the mapped places that habit speaks against or that cannot be checked."""
        scene = self._believed()
        better_sought = [*self._priors.outweighed(), *self.out_of_bounds(scene)]
        better_sought += (
            n for n in self.progress.unseeable if n in scene and n not in self._memory.seen
        )
        if not (better_sought or self.forgone):
            return scene
        scene = scene.copy()
        scene.unable |= self.forgone
        for node_id in better_sought:
            scene.move(node_id, None)
        return scene

    def out_of_bounds(self, scene: Scene) -> list[str]:
        """The unseen objects that the map has at furniture to which there is no way."""
        given_up = self.progress.given_up
        if not (scene.rules or scene.doors or scene.floor.blocked or given_up):
            return []
        reachable = Affordances(scene, given_up).reachable
        barred = (asset for asset in scene.assets if not reachable(asset))
        mapped = (node.id for asset in barred for node in scene.contents(asset))
        return [node_id for node_id in mapped if node_id not in self._memory.seen]

    def _drop_what_is_settled(self) -> None:
        """A guess or a doubt lasts until memory knows better."""
        memory, progress = self._memory, self.progress
        for node_id, spot in list(progress.guesses.items()):
            if memory.scene.site(node_id) or spot in memory.not_at.get(node_id, ()):
                del progress.guesses[node_id]
        progress.doubted = {c for c in progress.doubted if not memory.evident(c.predicate, *c.ids)}

    def _believed(self) -> Scene:
        """Memory, with the planner's guesses and doubts, and the doors that it failed to open."""
        scene, progress = self._memory.scene, self.progress
        stuck = [door for door in scene.doors if (Verb.OPEN, door) in progress.given_up]
        if not (stuck or progress.guesses or progress.doubted):
            return scene
        scene = scene.copy()
        for door in stuck:
            scene.put(replace(scene[door], can=scene[door].can - {Ability.OPEN}))
        for node_id, spot in progress.guesses.items():
            scene.locate(node_id, spot)
        for state, (subject, *_), is_positive, _ in progress.doubted:
            if isinstance(state, State) and subject in scene:
                undo = scene.lose if is_positive else scene.gain
                undo(subject, state)
        return scene

    def _only_rules_forbid(self, scene: Scene, formula: Formula) -> bool:
        if not scene.rules:
            return False
        free = scene.copy()
        free.rules = Rules()
        try:
            make_plan(free, formula, self.progress)
        except NoPlanError:
            return False
        return True
