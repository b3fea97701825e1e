"""Chooses the looks that a stage needs: to find a thing, confirm a fact, or finish a sweep."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from lookplangraph.memory import Memory
from lookplangraph.planners.goal.affordances import Affordances
from lookplangraph.planners.goal.conditions import GoalStage, PlanStep
from lookplangraph.planners.goal.errors import NoPlanError, SearchStoppedError
from lookplangraph.planners.goal.evidence import EvidenceChecker, unconfirmed_facts
from lookplangraph.planners.goal.object_search.search import ObjectSearch
from lookplangraph.planners.goal.outcomes import ways_found_shut
from lookplangraph.planners.goal.regression.plan_builder import PlanBuilder
from lookplangraph.planners.goal.replanning import Replanner
from lookplangraph.planners.goal.run_state import RunState
from lookplangraph.planners.goal.solver import StagedPlan
from lookplangraph.scene.actions import Verb
from lookplangraph.scene.goals import Selector
from lookplangraph.scene.node import Kind, Node


class SensingPlanner:
    """Plans the looks and drives that add to what is known, once no known work is left to do."""

    def __init__(
        self,
        memory: Memory,
        run: RunState,
        replanner: Replanner,
        evidence: EvidenceChecker,
        search: ObjectSearch,
    ) -> None:
        self._memory = memory
        self._run = run
        self._replanner = replanner
        self._evidence = evidence
        self._search = search
        self.sought: list[Selector] = []
        """What the latest search was for."""

    def next_steps(self, staged: StagedPlan) -> list[PlanStep] | None:
        """The next steps for a plan's stage, or none if there is nothing left to find out.

        The list is empty if something was settled without a step, so that a new plan is due.
        """
        stage, plan = staged.stage, self._replanner.new_plan()
        plan.protect(stage.conditions)
        if staged.lost:
            self.sought = selectors_of(staged.lost, stage)
            self._seek_lost(staged, plan)
            return plan.steps
        if not staged.work:  # Otherwise the work is only waiting for a sweep, and will be evidence.
            steps = self._evidence.confirm(plan, stage)
            if steps is not None:
                return steps
        if not stage.sweeps:
            return None
        self.sought = list(dict.fromkeys(sweep.selector for sweep in stage.sweeps))
        candidates = self._replanner.candidates(plan.scene)
        self._search.sweep(plan, stage.sweeps, candidates)
        if not plan.steps:
            self._try_a_survey(plan)
        for sweep in stage.sweeps:
            if not plan.steps:
                self._search.check_furniture(plan, sweep, candidates)
        return plan.steps or None

    def relevance_test(self, steps: list[PlanStep]) -> Callable[[Node], bool] | None:
        """For a tour of several looks, a test of whether a node may be what is sought.

        Such a tour goes on past any other surprise, since planning it again would take long.
        """
        if sum(step.action.verb is Verb.DISCOVER for step in steps) < 2:
            return None
        names = tuple(name for selector in self.sought for name in selector.names)
        known = self._replanner.candidates().ids(Selector(names))
        domain = self._memory.scene.domain

        def may_be_sought(node: Node) -> bool:
            return node.id in known or any(domain.covers(name, node) for name in names)

        return may_be_sought

    def is_cut_off(self, stage: GoalStage) -> bool:
        """Whether there is no way to something that a stage still needs a look at."""
        scene = self._memory.scene
        to_see = [fact.node_id for fact in unconfirmed_facts(self._memory, stage)]
        if stage.sweeps:
            to_see += scene.places
        return not all(map(Affordances(scene).reachable, to_see))

    def seek_another_way(self) -> list[PlanStep]:
        """Where a way has proved shut, another may have opened. This gives a drive to find out.

        The list is empty if no way has proved shut, or no room is left to try.
        """
        if not ways_found_shut(self._memory):
            return []
        plan = self._replanner.new_plan()
        with suppress(SearchStoppedError, NoPlanError):
            if self._search.find_a_way(plan):
                return plan.steps
        return []

    def _seek_lost(self, staged: StagedPlan, plan: PlanBuilder) -> None:
        """Add the next steps of the search for what a stage lacks, or record that it has failed."""
        scene, search = plan.scene, self._search
        for node_id in staged.lost:  # Furniture and people come first: they may have the rest.
            if node_id not in scene:
                continue
            root = scene.root(node_id)
            if root.kind is not Kind.OBJECT and root.id not in search.gone:
                if not search.find_in_rooms(plan, root.id):
                    search.gone.append(root.id)
                return
        objects = [node_id for node_id in staged.lost if node_id not in search.gone]
        sought = selectors_of(objects, staged.stage)
        if search.find(plan, sought, self._replanner.candidates(scene)):
            return
        if ways_found_shut(self._memory) and search.find_a_way(plan):
            return
        if self._try_a_survey(plan) or self._run.widen_names():
            return
        self._run.exhausted.update(self.sought)

    def _try_a_survey(self, plan: PlanBuilder) -> bool:
        """Add a drive on the spot, if it is not yet known whether this robot surveys rooms."""
        if self._run.has_acted or self._memory.surveyed:
            return False
        plan.survey(plan.scene.agent_at)
        return True


def selectors_of(node_ids: Iterable[str], stage: GoalStage) -> list[Selector]:
    """The selectors that some of a stage's nodes were chosen for, without repeats."""
    return list(dict.fromkeys(stage.chosen[node_id] for node_id in node_ids))
