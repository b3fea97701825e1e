"""`lookplangraph demo`"""

from pathlib import Path
from typing import Annotated

import typer

from lookplangraph.cli import options
from lookplangraph.cli.acting import Acting
from lookplangraph.cli.run import run
from lookplangraph.cli.terminal import say

FLAT = Path(__file__).parents[1] / "demo"


def demo(
    instruction: Annotated[
        str, typer.Argument(help="What to do in the flat.")
    ] = "Put the milk in the fridge.",
    *,
    thinking: options.Thinking,
    as_json: options.AsJson = False,
    report: options.ReportPath = None,
) -> None:
    """Follow an instruction in a small flat where someone has moved the milk."""
    if not as_json:
        say("flat", f"its map, true world and pictures are in {FLAT}", "dim")
        say("asked", instruction, "bold cyan")
    run(
        FLAT / "map.yaml",
        instruction,
        photos=FLAT / "pictures",
        acting=Acting(world=FLAT / "world.yaml"),
        thinking=thinking,
        as_json=as_json,
        report=report,
    )
