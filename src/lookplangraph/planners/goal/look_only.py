"""Goes and looks, so that a question or a condition can be answered from a fresh memory."""

from collections.abc import Sequence
from dataclasses import replace

from lookplangraph.planners.base import Briefing
from lookplangraph.planners.goal.conditions import GoalStage
from lookplangraph.planners.goal.planner import GoalPlanner
from lookplangraph.planners.goal.regression.plan_builder import PlanStep
from lookplangraph.planners.goal.solver import StagedPlan
from lookplangraph.scene.actions import RELATION_OF
from lookplangraph.scene.formulas import logic
from lookplangraph.scene.goals import Selector, Term
from lookplangraph.scene.goals.description import named
from lookplangraph.scene.node import Kind, Relation
from lookplangraph.scene.wording import listed

_ANYTHING = logic.AllOf(())


class LookOnlyPlanner(GoalPlanner):
    """Finds what each term names and looks at it. It moves nothing, and shuts what it opens.

    A bare name is one such thing, and `all` is every one. The outcome is `done` once they have
    been seen, whether or not the camera could tell their states.
    """

    def __init__(self, briefing: Briefing, terms: Sequence[Term | Selector]) -> None:
        super().__init__(replace(briefing, spoken=True))
        self.goal = None
        self._outlook.forgone = frozenset(RELATION_OF)
        self._terms = [Term(t) if isinstance(t, Selector) else t for t in terms]

    def _set_out(self) -> None:
        formula = logic.all_of(_exists(n, term) for n, term in enumerate(self._terms))
        self._aim(formula, [term.selector for term in self._terms])

    def _success(self, stage: GoalStage) -> str:
        return f"I looked at {listed([named(term, self.memory.map) for term in self._terms])}."

    def _investigate(self, solution: StagedPlan) -> list[PlanStep] | None:
        plan, looks = self._outlook.empty_plan(), self.memory.looks
        scene, chosen = plan.scene, solution.stage.chosen
        furniture = [n for n in chosen if n in scene and scene[n].kind is Kind.ASSET]
        unseen = [n for n in furniture if (n, Relation.ONTOP) not in looks]
        if solution.lost or not unseen:
            return super()._investigate(solution)
        nearest = min(unseen, key=lambda n: plan.affordances.trip(scene.agent_at, n))
        self._checks.look_for(plan, nearest)
        return plan.steps


def _exists(variable: int, term: Term) -> logic.Formula:
    if term.universal:
        return logic.Every(variable, term.selector, _ANYTHING)
    return logic.Some(variable, term.selector, _ANYTHING, term.count)
