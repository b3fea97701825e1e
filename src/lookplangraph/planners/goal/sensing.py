"""Which look a stage needs next: to find a thing, to confirm a fact, or to rule out more."""

from collections.abc import Callable
from contextlib import suppress

from lookplangraph.memory import Memory
from lookplangraph.planners.goal.affordances import Affordances
from lookplangraph.planners.goal.conditions import GoalStage
from lookplangraph.planners.goal.errors import NoPlanError, SearchStoppedError
from lookplangraph.planners.goal.evidence import EvidenceChecker
from lookplangraph.planners.goal.object_search.search import Search
from lookplangraph.planners.goal.outcomes import shut_ways
from lookplangraph.planners.goal.regression.plan_builder import PlanBuilder, PlanStep
from lookplangraph.planners.goal.replanning import Replanner
from lookplangraph.planners.goal.solver import StagedPlan
from lookplangraph.planners.goal.verdict import doubts
from lookplangraph.scene.actions import Verb, act
from lookplangraph.scene.goals import Selector
from lookplangraph.scene.node import Kind, Node


class SensingPlanner:
    """Finds the steps that add to what is known, when no known work is left to do."""

    def __init__(
        self, memory: Memory, outlook: Replanner, checks: EvidenceChecker, search: Search
    ) -> None:
        self._memory, self._outlook, self._checks, self._search = memory, outlook, checks, search
        self.sought: list[Selector] = []
        """What the latest search was for."""

    def next_steps(self, solution: StagedPlan, *, confirming: bool) -> list[PlanStep] | None:
        """The next steps, or none if there is nothing left to find out.

        The list is empty if something was settled without a step, so that a new plan is due.
        """
        stage, plan = solution.stage, self._outlook.empty_plan()
        plan.respect(stage.conditions)
        if solution.lost:
            self.sought = list(dict.fromkeys(stage.chosen[node_id] for node_id in solution.lost))
            self._look_for_lost(solution, plan)
            return plan.steps
        steps = self._checks.confirm(plan, stage) if confirming else None
        if steps is not None or not stage.sweeps:
            return steps
        self.sought = list(dict.fromkeys(sweep.selector for sweep in stage.sweeps))
        self._search.sweep(plan, stage.sweeps, self._outlook.candidates(plan.scene))
        if not plan.steps and self._may_notice_furniture():
            plan.perform(act(Verb.GOTO, plan.scene.agent_at))
        return plan.steps or None

    def _may_notice_furniture(self) -> bool:
        """Until it has driven once, it is not known whether the robot reports what a room holds."""
        return not self._outlook.has_started and not self._memory.surveyed

    def what_matters(self, steps: list[PlanStep]) -> Callable[[Node], bool] | None:
        """For a tour of several looks, a test of whether a node may be what is sought."""
        if sum(step.action.verb is Verb.DISCOVER for step in steps) < 2:
            return None
        names = tuple(name for selector in self.sought for name in selector.names)
        known, domain = self._outlook.candidates().ids(Selector(names)), self._memory.scene.domain
        return lambda node: node.id in known or any(domain.covers(name, node) for name in names)

    def is_cut_off(self, stage: GoalStage) -> bool:
        """Whether there is no way to something that a stage still needs a look at."""
        reachable = Affordances(self._memory.scene).reachable
        in_doubt = [doubt.node_id for doubt in doubts(self._memory, stage)]
        in_doubt += self._memory.scene.places if stage.sweeps else ()
        return not all(map(reachable, in_doubt))

    def drive_to_a_new_way(self) -> list[PlanStep]:
        """Where a way has proved shut, another may have opened. Empty if no room is left to try."""
        if not any(shut_ways(self._memory)):
            return []
        plan = self._outlook.empty_plan()
        with suppress(SearchStoppedError, NoPlanError):
            if self._search.find_a_way(plan):
                return plan.steps
        return []

    def _look_for_lost(self, solution: StagedPlan, plan: PlanBuilder) -> None:
        """Furniture and people come first, as they may have the rest with them."""
        scene, search, progress = plan.scene, self._search, self._outlook.progress
        for root in (scene.root(node_id) for node_id in solution.lost if node_id in scene):
            if root.kind is not Kind.OBJECT and root.id not in search.gone:
                if not search.find_in_rooms(plan, root.id):
                    search.gone.append(root.id)
                return
        lost = (node_id for node_id in solution.lost if node_id not in search.gone)
        things = list(dict.fromkeys(solution.stage.chosen[node_id] for node_id in lost))
        if search.find(plan, things, self._outlook.candidates(scene)):
            return
        if any(shut_ways(self._memory)) and search.find_a_way(plan):
            return
        if self._may_notice_furniture():
            plan.perform(act(Verb.GOTO, scene.agent_at))
        elif not progress.widen_names():
            progress.exhausted.update(self.sought)
