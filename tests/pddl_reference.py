"""Solves a goal with Fast Downward, as a reference for the tests and the benchmarks."""

from lookplangraph.planners.baselines.pddl import export, solve_problem


def solve(scene, goal, *, relevant_only=True, **options):
    """Export a scene and a goal, and solve them. The options are those of `solve_problem`."""
    files = export(scene, goal, relevant_only=relevant_only)
    return solve_problem(files.problem, files.domain, **options)
