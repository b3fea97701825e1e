"""The LLM+P baseline (arXiv 2304.11477), which pairs a language model with a classical planner."""

from lookplangraph.errors import InputError
from lookplangraph.models.base import Request
from lookplangraph.planners.base import Briefing, Outcome, Stop
from lookplangraph.planners.baselines.base import Baseline, Script
from lookplangraph.planners.baselines.pddl.domain_text import site_predicates
from lookplangraph.planners.baselines.pddl.problem_text import domain_and_layout
from lookplangraph.planners.baselines.pddl.solving import require_solver, solve_problem
from lookplangraph.planners.baselines.prompt_text import graph_text
from lookplangraph.planners.templates import render

PROBLEM_TOKENS = 2048
"""Room for the nodes that a task needs. A whole large map does not fit."""
SOLVER_SECONDS = 60


class LlmPlusP(Baseline):
    """Has the model write the task as a PDDL problem, and Fast Downward find the plan."""

    def __init__(self, briefing: Briefing) -> None:
        super().__init__(briefing)
        require_solver()

    def script(self) -> Script:
        """Ask for a problem, solve it, and run the plan open loop."""
        scene = self.memory.scene
        domain, layout = domain_and_layout(scene)
        guide = render(
            "baselines/prompts/llm_p_site.jinja", scene=scene, predicates=site_predicates(scene)
        )
        messages = self.prompt("llm_p", graph=f"{guide}\n{graph_text(scene)}".lstrip())
        reply = self.model.complete(Request(messages, max_tokens=PROBLEM_TOKENS))
        try:
            solution = solve_problem(reply.text, domain, layout=layout, seconds=SOLVER_SECONDS)
        except InputError as error:
            cause = "It was cut short." if reply.truncated else error
            return Stop(Outcome.GAVE_UP, f"The model's PDDL problem cannot be used. {cause}")
        if solution.plan is None:
            return Stop(Outcome.GAVE_UP, f"No plan for the model's problem: {solution.status}.")
        return (yield from self.open_loop(solution.plan))
