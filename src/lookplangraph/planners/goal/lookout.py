"""Goes and looks, so that a question or a condition can be answered from a fresh memory."""

from collections.abc import Sequence

from lookplangraph.planners.base import Briefing
from lookplangraph.planners.goal.planner import GoalPlanner
from lookplangraph.planners.goal.regression.partial_plan import PartialPlan
from lookplangraph.planners.goal.solver import Solution
from lookplangraph.scene.actions import RELATION_OF
from lookplangraph.scene.goals import Selector, Term, logic
from lookplangraph.scene.goals.wording import noun
from lookplangraph.scene.node import Kind, Relation

_ANYTHING = logic.AllOf(())


class Lookout(GoalPlanner):
    """Finds what each term names and looks at it. It moves nothing, and shuts what it opens.

    A bare name is one such thing, and `all` is every one. The outcome is `done` once they have
    been seen, whether or not the camera could tell their states.
    """

    def __init__(
        self, briefing: Briefing, terms: Sequence[Term | Selector], *, spoken: bool = True
    ) -> None:
        super().__init__(briefing, spoken=spoken)
        self.goal = None
        self._outlook.forgone = frozenset(RELATION_OF)
        self._terms = [Term(t) if isinstance(t, Selector) else t for t in terms]

    def _set_out(self) -> None:
        formula = logic.all_of(_exists(n, term) for n, term in enumerate(self._terms))
        selectors = [term.selector for term in self._terms]
        self._has_filters = any(selector.filters for selector in selectors)
        named = [name for selector in selectors for name in selector.names]
        self._aim(formula, named, f"Looked at the {' and the '.join(map(noun, selectors))}.")

    def _investigate(self, solution: Solution, plan: PartialPlan) -> None:
        scene, looks = plan.scene, self.memory.looks
        furniture = [n for n in solution.stage.chosen if n in scene and scene[n].kind is Kind.ASSET]
        unseen = [n for n in furniture if (n, Relation.ONTOP) not in looks]
        if unseen and not solution.lost:
            nearest = min(unseen, key=lambda n: plan.facilities.trip(scene.agent_at, n))
            self._checks.look_for(plan, nearest)
        else:
            super()._investigate(solution, plan)


def _exists(variable: int, term: Term) -> logic.Formula:
    if term.universal:
        return logic.Every(variable, term.selector, _ANYTHING)
    return logic.Some(variable, term.selector, _ANYTHING, term.count)
