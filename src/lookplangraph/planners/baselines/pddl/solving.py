"""Solves PDDL problems. The solver itself is imported only when it is first needed."""

from dataclasses import dataclass
from enum import StrEnum

from lookplangraph.errors import require
from lookplangraph.scene.actions import Action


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


def solve_problem(
    problem: str, domain: str, *, layout: str = "", seconds: int = 60, optimal: bool = False
) -> SolverResult:
    """Solve a problem's text within `seconds` of processor time. A faulty one is an `InputError`.

    A model that writes a problem is not asked for the floor plan, so `layout` adds those facts to
    its starting state. An `optimal` plan has the fewest actions.
    """
    require_solver()
    from lookplangraph.planners.baselines.pddl.downward import run_downward

    return run_downward(problem, domain, layout, seconds, optimal)
