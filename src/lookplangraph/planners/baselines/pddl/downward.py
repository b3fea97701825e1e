"""Runs Fast Downward through unified-planning, which is slow to import."""

import sys
import threading
from functools import lru_cache
from pathlib import Path
from typing import Any

from unified_planning.engines import PlanGenerationResultStatus as Result
from unified_planning.io import PDDLReader
from unified_planning.model import InstantaneousAction, MinimizeActionCosts
from up_fast_downward import FastDownwardPDDLPlanner

from lookplangraph.planners.baselines.pddl.domain_text import BOOKKEEPING, SITE_SKILL
from lookplangraph.planners.baselines.pddl.problem_reader import read_problem
from lookplangraph.planners.baselines.pddl.solving import SolverResult, SolverStatus
from lookplangraph.planners.baselines.pddl.syntax import node_id
from lookplangraph.scene.actions import Action, Verb

MEMORY = "4G"
_CLOCK_TIME_FACTOR = 10
"""How many times its processor time a run may take on a busy machine."""
_OPTIMAL_SEARCHES = ("astar(lmcut())", "astar(blind())")
"""A* searches to try in turn. The faster, LM-cut, cannot handle running appliances."""
_KEEP_ALTERNATIVES = ["--condition-normalization-strategy", "axiomatize_disjunctions"]
"""Stops a goal's alternatives being multiplied out, which only the optimal searches need."""
_KILLED_FOR_TIME = 232
"""The exit status after SIGXCPU."""
_FINISH = f"{BOOKKEEPING}finish"
_STATUSES = {
    Result.UNSOLVABLE_PROVEN: SolverStatus.UNSOLVABLE,
    Result.UNSOLVABLE_INCOMPLETELY: SolverStatus.UNSOLVABLE,
    Result.TIMEOUT: SolverStatus.TIMED_OUT,
}
_LOCK = threading.Lock()
"""unified-planning keeps its expressions in one table, which threads cannot share."""


class _Engine(FastDownwardPDDLPlanner):  # type: ignore[misc]
    """Fast Downward with limits on time and memory, and no scratch file in the working folder."""

    def __init__(self, seconds: int, search: str | None) -> None:
        super().__init__(
            fast_downward_search_config=search,
            fast_downward_translate_options=None if search else _KEEP_ALTERNATIVES,
            log_level="warning",
        )
        self.skip_checks = True
        self._seconds = seconds

    def _base_cmd(self, plan_filename: str) -> list[str]:
        scratch = Path(plan_filename).with_name("task.sas")
        command = [*super()._base_cmd(plan_filename), "--sas-file", str(scratch)]
        if sys.platform != "win32":  # it rounds the time that is left down to whole seconds
            command += ["--overall-time-limit", f"{self._seconds + 1}s"]
        if sys.platform == "linux":
            command += ["--overall-memory-limit", MEMORY]
        return command

    def _result_status(self, problem: Any, plan: Any, retval: int, log_messages: Any) -> Any:
        if retval == _KILLED_FOR_TIME:
            return Result.TIMEOUT
        return super()._result_status(problem, plan, retval, log_messages)


def run_downward(
    problem_text: str, domain_text: str, layout: str, seconds: int, optimal: bool
) -> SolverResult:
    """Parse a problem, solve it, and translate the plan back into the robot's actions."""
    with _LOCK:
        problem = read_problem(problem_text, _read_domain(domain_text), layout)
        _prepare(problem)
        for search in _OPTIMAL_SEARCHES if optimal else (None,):
            result = _Engine(seconds, search).solve(problem, timeout=seconds * _CLOCK_TIME_FACTOR)
            if result.status is not Result.UNSUPPORTED_PROBLEM:
                break
    if result.plan is None:
        return SolverResult(_STATUSES.get(result.status, SolverStatus.FAILED))
    steps = (step for step in result.plan.actions if not step.action.name.startswith(BOOKKEEPING))
    return SolverResult(SolverStatus.SOLVED, list(map(_action, steps)))


@lru_cache(maxsize=4)
def _read_domain(text: str) -> Any:
    return PDDLReader().parse_problem_string(text)


def _prepare(problem: Any) -> None:
    """Make bookkeeping free, and the goal one fact, which every search can handle."""
    finished = problem.add_fluent("is-finished", default_initial_value=False)
    finish = InstantaneousAction(_FINISH)
    for goal in problem.goals:
        finish.add_precondition(goal)
    finish.add_effect(finished, True)
    problem.add_action(finish)
    problem.clear_goals()
    problem.add_goal(finished)
    costs = {action: int(not action.name.startswith(BOOKKEEPING)) for action in problem.actions}
    problem.add_quality_metric(MinimizeActionCosts(costs))


def _action(step: Any) -> Action:
    """Translate a step of a plan. The robot's arguments come first, and the rest say where from."""
    name = step.action.name
    ids = [node_id(parameter.object().name) for parameter in step.actual_parameters]
    if name.startswith(SITE_SKILL):
        _, _, skill = name.removeprefix(SITE_SKILL).partition("-")
        return Action(Verb.named(node_id(skill)), tuple(ids[:-1]))
    verb = next(verb for verb in Verb if name.replace("-", "_").startswith(verb))
    return Action(verb, tuple(ids[: verb.arity]))
