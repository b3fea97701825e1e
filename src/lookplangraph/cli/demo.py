"""`lookplangraph demo`"""

from pathlib import Path
from typing import Annotated

import typer

from lookplangraph.cli import options
from lookplangraph.cli.report import ReportPath
from lookplangraph.cli.run import run
from lookplangraph.cli.terminal import say

FLAT = Path(__file__).parents[1] / "demo"


def demo(
    instruction: Annotated[
        str, typer.Argument(help="What to do in the flat.")
    ] = "Put the milk in the fridge.",
    planner: options.PlannerName = "goal",
    model: options.ModelSpec = None,
    vision: options.VisionSpec = None,
    base_url: options.BaseUrl = None,
    no_cache: options.NoCache = False,
    as_json: options.AsJson = False,
    report: ReportPath = None,
) -> None:
    """Follow an instruction in a small flat where someone has moved the milk."""
    if not as_json:
        say("flat", f"its map, true world and pictures are in {FLAT}", "dim")
        say("asked", instruction, "bold cyan")
    run(
        FLAT / "map.yaml",
        instruction,
        world=FLAT / "world.yaml",
        photos=FLAT / "pictures",
        planner=planner,
        model=model,
        vision=vision,
        base_url=base_url,
        no_cache=no_cache,
        as_json=as_json,
        report=report,
    )
