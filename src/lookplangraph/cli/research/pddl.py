"""The `pddl` command, which exports a scene and a goal for classical planners."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from lookplangraph.cli import options
from lookplangraph.cli.map_files import open_map
from lookplangraph.cli.terminal import say
from lookplangraph.errors import InputError, suggestion
from lookplangraph.formats.documents import write_text
from lookplangraph.planners.baselines.pddl import export, solve_problem
from lookplangraph.scene.goals import Selector, matching, names, parse_goal


def pddl(
    scene: Annotated[Path, Argument(help="A scene file, in YAML or JSON.")],
    goal: Annotated[str, Option(metavar="TEXT", help="Such as inside(apple, fridge).")],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write domain.pddl and problem.pddl here.")
    ] = None,
    relevant_only: Annotated[
        bool, Option("--relevant-only", help="Leave out what the goal does not need.")
    ] = False,
    solve: Annotated[bool, Option("--solve", help="Print Fast Downward's plan.")] = False,
    optimal: Annotated[bool, Option("--optimal", help="Print a shortest plan.")] = False,
    seconds: Annotated[
        int, Option(min=1, max=86_400, help="The solver's limit on processor time.")
    ] = 60,
    site: options.SitePath = None,
) -> None:
    """Export a scene and a goal as PDDL, or solve them with Fast Downward."""
    if out is None and not (solve or optimal):
        raise InputError("Give --out DIR to write the files, or --solve to print a plan.")
    loaded = open_map(scene, site)
    parsed = parse_goal(goal, loaded.domain)
    for name in names(parsed):
        if not matching(Selector((name,)), loaded):
            hint = suggestion(name, {word for node in loaded for word in (node.id, node.cls)})
            say("note", f"The scene has no {name}.{hint}", "yellow", stderr=True)
    files = export(loaded, parsed, relevant_only=relevant_only)
    if out:
        write_text(out / "domain.pddl", files.domain)
        write_text(out / "problem.pddl", files.problem)
        say("wrote", f"domain.pddl and problem.pddl in {out}", "green", stderr=True)
    if solve or optimal:
        solution = solve_problem(files.problem, files.domain, seconds=seconds, optimal=optimal)
        if solution.plan is None:
            say("no plan", solution.status, "bold red", stderr=True)
            raise Exit(1)
        for action in solution.plan:
            print(action)
