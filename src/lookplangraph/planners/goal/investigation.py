"""Which look a stage needs next: to find a thing, to confirm a fact, or to rule out more."""

from contextlib import suppress

from lookplangraph.memory import Memory
from lookplangraph.planners.goal.checks import Checks
from lookplangraph.planners.goal.conditions import Stage
from lookplangraph.planners.goal.endings import shut_ways
from lookplangraph.planners.goal.facilities import Facilities
from lookplangraph.planners.goal.failures import CutShortError, StuckError
from lookplangraph.planners.goal.outlook import Outlook
from lookplangraph.planners.goal.regression.partial_plan import PartialPlan, Step
from lookplangraph.planners.goal.search.search import Search
from lookplangraph.planners.goal.solver import Solution
from lookplangraph.planners.goal.verdict import doubts
from lookplangraph.scene.actions import Verb, act
from lookplangraph.scene.goals import Selector
from lookplangraph.scene.node import Kind


class Investigation:
    def __init__(self, memory: Memory, outlook: Outlook, checks: Checks, search: Search) -> None:
        self._memory, self._outlook, self._checks, self._search = memory, outlook, checks, search
        self.sought: list[Selector] = []
        """What the latest search was for."""

    def write_next_look(self, solution: Solution, plan: PartialPlan) -> None:
        stage = solution.stage
        if solution.lost:
            self.sought = list(dict.fromkeys(stage.chosen[node_id] for node_id in solution.lost))
            self._look_for_lost(solution, plan)
            return
        self._checks.confirm(plan, stage)
        if not plan.steps:
            self.sought = list(dict.fromkeys(sweep.selector for sweep in stage.sweeps))
            self._search.sweep(plan, stage.sweeps, self._outlook.candidates(plan.scene))

    def is_cut_off(self, stage: Stage) -> bool:
        """Whether there is no way to something that a stage still needs a look at."""
        reachable = Facilities(self._memory.scene).reachable
        in_doubt = (doubt.node_id for doubt in doubts(self._memory, stage))
        return bool(self._search.spots.skipped) or not all(map(reachable, in_doubt))

    def drive_to_a_new_way(self) -> list[Step]:
        """Where a way has proved shut, another may have opened. Empty if no room is left to try."""
        if not any(shut_ways(self._memory)):
            return []
        plan = self._outlook.empty_plan()
        with suppress(CutShortError, StuckError):
            if self._search.find_a_way(plan):
                return plan.steps
        return []

    def _look_for_lost(self, solution: Solution, plan: PartialPlan) -> None:
        """Furniture and people come first, as they may have the rest with them."""
        scene, search, progress = plan.scene, self._search, self._outlook.progress
        for root in (scene.root(node_id) for node_id in solution.lost if node_id in scene):
            if root.kind is not Kind.OBJECT and root.id not in search.gone:
                if not search.find_in_rooms(plan, root.id):
                    search.gone.append(root.id)
                return
        things = [
            solution.stage.chosen[node_id]
            for node_id in solution.lost
            if node_id not in search.gone
        ]
        if search.find(plan, list(dict.fromkeys(things)), self._outlook.candidates(scene)):
            return
        if any(shut_ways(self._memory)) and search.find_a_way(plan):
            return
        may_notice_furniture = not self._outlook.has_started and not self._memory.surveyed
        if may_notice_furniture:
            plan.perform(act(Verb.GOTO, scene.agent_at))
        elif not progress.widen_names():
            progress.exhausted.update(self.sought)
