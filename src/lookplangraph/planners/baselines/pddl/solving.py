"""Solves PDDL problems. The solver itself is imported only when it is first needed."""

from dataclasses import dataclass
from enum import StrEnum

from lookplangraph.errors import require
from lookplangraph.planners.baselines.pddl.domain_text import domain_text
from lookplangraph.planners.baselines.pddl.problem_text import export
from lookplangraph.scene.actions import Action
from lookplangraph.scene.goals import Goal
from lookplangraph.scene.graph import Scene


class SolverStatus(StrEnum):
    """How a call of the solver ended, in words that can finish an error message."""

    SOLVED = "solved"
    UNSOLVABLE = "it is unsolvable"
    TIMED_OUT = "the solver ran out of time"
    FAILED = "the solver failed or ran out of memory"


@dataclass(frozen=True)
class SolverResult:
    """What the solver gave back. There is a plan only if the problem was solved."""

    status: SolverStatus
    plan: list[Action] | None = None


def require_solver() -> None:
    """Raise a `SetupError` that says what to install, unless Fast Downward is there."""
    require("up_fast_downward", "pddl")


def solve(
    scene: Scene,
    goal: Goal,
    *,
    seconds: int = 60,
    optimal: bool = False,
    relevant_only: bool = True,
) -> SolverResult:
    """Export a scene and a goal, and solve them. An `optimal` plan has the fewest actions."""
    files = export(scene, goal, relevant_only=relevant_only)
    return solve_problem(files.problem, files.domain, seconds=seconds, optimal=optimal)


def solve_problem(
    problem: str,
    domain: str | None = None,
    *,
    layout: str = "",
    seconds: int = 60,
    optimal: bool = False,
) -> SolverResult:
    """Solve a problem's text, which need not be trusted, within `seconds` of processor time.

    `layout` holds further facts to add to its starting state.
    """
    require_solver()
    from lookplangraph.planners.baselines.pddl.downward import run_downward

    return run_downward(problem, domain or domain_text(), layout, seconds, optimal)
