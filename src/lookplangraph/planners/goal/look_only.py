"""A planner that only goes and looks, so that a question can be answered from a fresh memory."""

from collections.abc import Sequence
from dataclasses import replace

from lookplangraph.planners.base import Briefing
from lookplangraph.planners.goal.conditions import GoalStage, PlanStep
from lookplangraph.planners.goal.planner import GoalPlanner
from lookplangraph.planners.goal.solver import StagedPlan
from lookplangraph.scene.formulas import logic
from lookplangraph.scene.goals import Selector, Term
from lookplangraph.scene.goals.description import named
from lookplangraph.scene.node import Kind, Relation
from lookplangraph.scene.wording import listed

_ALWAYS_TRUE = logic.AllOf(())


class LookOnlyPlanner(GoalPlanner):
    """Finds what each term names and looks at it. It moves nothing, and shuts what it opens.

    A bare name is one such thing, and `all` is every one. The outcome is `done` once they have
    been seen, whether or not the camera could tell their states.
    """

    def __init__(self, briefing: Briefing, terms: Sequence[Term]) -> None:
        super().__init__(replace(briefing, spoken=True))
        self.goal = None
        self._run.only_looks = True
        self._terms = terms

    def _formula_and_selectors(self) -> tuple[logic.Formula, list[Selector]]:
        """The goal is only that each term's things exist, which takes seeing them."""
        parts: list[logic.Formula] = []
        for variable, term in enumerate(self._terms):
            if term.universal:
                parts.append(logic.Every(variable, term.selector, _ALWAYS_TRUE))
            else:
                parts.append(logic.Some(variable, term.selector, _ALWAYS_TRUE, term.count))
        return logic.all_of(parts), [term.selector for term in self._terms]

    def _success_message(self, stage: GoalStage) -> str:
        return f"I looked at {listed([named(term, self.memory.map) for term in self._terms])}."

    def _sensing_steps(self, staged: StagedPlan) -> list[PlanStep] | None:
        """Named furniture gets a look too. For a goal, the map's word that it exists would do."""
        plan = self._replanner.new_plan()
        scene = plan.scene
        unseen = []
        for node_id in staged.stage.chosen:
            is_furniture = node_id in scene and scene[node_id].kind is Kind.ASSET
            if is_furniture and (node_id, Relation.ONTOP) not in self.memory.looks:
                unseen.append(node_id)
        if staged.lost or not unseen:
            return super()._sensing_steps(staged)
        nearest = min(unseen, key=lambda asset: plan.affordances.trip(scene.agent_at, asset))
        self._evidence.look_for(plan, nearest)
        return plan.steps
