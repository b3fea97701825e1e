"""What the next plan may count on: memory, less what has been given up or is in doubt."""

from collections.abc import Iterable
from dataclasses import replace

from lookplangraph.memory import Memory
from lookplangraph.planners.goal.choosing.candidates import Candidates, Progress
from lookplangraph.planners.goal.facilities import Facilities
from lookplangraph.planners.goal.script import Control, Script
from lookplangraph.planners.goal.searching.priors import Priors
from lookplangraph.planners.goal.solver import Plan, make_plan, plan_to_unlock
from lookplangraph.planners.goal.stuck import StuckError
from lookplangraph.scene.goals.logic import Formula
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import State
from lookplangraph.scene.rules import Ban, Rules


class Outlook:
    def __init__(self, memory: Memory, priors: Priors, progress: Progress) -> None:
        self._memory, self._priors, self.progress = memory, priors, progress
        self._given_up: set[Ban] = set()
        self.setbacks: list[str] = []
        """A sentence for each thing that was given up."""
        self.resting: dict[Control, State] = {}
        """The state in which to leave each door and switch that has been worked."""
        self.forgone: frozenset[str] = frozenset()
        """The skills that plans are not to use."""
        self.has_started = False

    def plan(self, formula: Formula) -> Plan:
        """Make do with the things in memory if they suffice; otherwise count on finding more."""
        unlocking = plan_to_unlock(self._believed(), formula, self.progress, self.resting)
        if unlocking:
            return unlocking
        scene = self.scene()
        try:
            return make_plan(scene, formula, self.progress, self.resting)
        except StuckError:
            if not self.has_started and self._only_rules_forbid(scene, formula):
                raise
        return make_plan(scene, formula, self.progress, self.resting, imagine=True)

    def script(self) -> Script:
        return Script(self.scene(), self.resting)

    def candidates(self, scene: Scene | None = None) -> Candidates:
        """In memory, unless another scene is given."""
        return Candidates(self._memory.scene if scene is None else scene, self.progress)

    def do_without(self, verbs: Iterable[str], node_id: str, reason: str) -> None:
        self._given_up.update((verb, node_id) for verb in verbs)
        self.setbacks.append(reason)

    def scene(self) -> Scene:
        """Memory, less the mapped places that habit speaks against or that cannot be reached."""
        scene = self._believed()
        better_sought = [*self._priors.outweighed(), *self.out_of_bounds(scene)]
        if not (better_sought or self.forgone):
            return scene
        scene = scene.copy()
        scene.unable |= self.forgone
        for node_id in better_sought:
            scene.move(node_id, None)
        return scene

    def out_of_bounds(self, scene: Scene) -> list[str]:
        """The unseen objects that the map has at furniture to which there is no way."""
        rules, reachable = scene.rules, Facilities(scene).reachable
        if not (rules or scene.doors or scene.floor.blocked):
            return []
        barred = (asset for asset in scene.assets if not reachable(asset))
        mapped = (node.id for asset in barred for node in scene.contents(asset))
        return [node_id for node_id in mapped if node_id not in self._memory.seen]

    def _believed(self) -> Scene:
        """Memory, with a ban on each action that has been given up."""
        if not self._given_up:
            return self._memory.scene
        scene = self._memory.scene.copy()
        scene.rules = replace(scene.rules, banned=scene.rules.banned | self._given_up)
        return scene

    def _only_rules_forbid(self, scene: Scene, formula: Formula) -> bool:
        if not scene.rules:
            return False
        free = scene.copy()
        free.rules = Rules()
        try:
            make_plan(free, formula, self.progress)
        except StuckError:
            return False
        return True
