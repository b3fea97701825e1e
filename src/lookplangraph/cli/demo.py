"""`lookplangraph demo`"""

from pathlib import Path
from typing import Annotated

import typer

from lookplangraph.agent import PERFECT
from lookplangraph.cli import options
from lookplangraph.cli.maps import open_map
from lookplangraph.cli.run import run
from lookplangraph.cli.serve import SIMULATED_PACE, ConsoleAddress, run_console
from lookplangraph.cli.session_options import SessionOptions
from lookplangraph.cli.terminal import say
from lookplangraph.environments.base import Pictures
from lookplangraph.environments.graph_world import GraphWorld
from lookplangraph.environments.photo_world import PhotoWorld
from lookplangraph.errors import InputError
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Node
from lookplangraph.scene.observation import Observation
from lookplangraph.session import Session
from lookplangraph.site import Site

FLAT = Path(__file__).parents[1] / "demo"


def demo(
    instruction: Annotated[
        str, typer.Argument(help="What to do in the flat.")
    ] = "Put the milk in the fridge.",
    *,
    serve: Annotated[
        bool, typer.Option("--serve", help="Open the flat in the operator's console.")
    ] = False,
    listening: ConsoleAddress,
    thinking: options.AgentOptions,
    as_json: options.AsJson = False,
    report: options.ReportPath = None,
) -> None:
    """Follow an instruction in a small flat where someone has moved the milk."""
    if serve and (as_json or report):
        raise InputError("The console has its own replays: drop --json and --report, or --serve.")
    if not serve and listening != ConsoleAddress():
        raise InputError("--host and --port are for the console: add --serve.")
    if not as_json:
        say("flat", f"its map, true world and pictures are in {FLAT}", "dim")
    if serve:
        _serve(instruction, listening, thinking)
        return
    if not as_json:
        say("asked", instruction, "bold cyan")
    run(
        FLAT / "map.yaml",
        instruction,
        acting=SessionOptions(world=FLAT / "world.yaml", photos=FLAT / "pictures"),
        thinking=thinking,
        as_json=as_json,
        report=report,
    )


def _serve(suggestion: str, listening: ConsoleAddress, thinking: options.AgentOptions) -> None:
    with listening.listen() as listener:
        scene_map, truth = open_map(FLAT / "map.yaml"), open_map(FLAT / "world.yaml")
        world = GraphWorld(truth) if thinking.vision == PERFECT else _PicturedFlat(truth)
        session = Session(Site(scene_map), world, thinking.agent(), pace=SIMULATED_PACE)
        run_console(session, listener, suggestion)


class _PicturedFlat(GraphWorld):
    """Shows an asset's picture while that is true, and reads the graph once things have moved."""

    def __init__(self, truth: Scene) -> None:
        super().__init__(truth)
        self._pictured, self._photos = truth, PhotoWorld(FLAT / "pictures", truth)

    def look(self, asset: Node) -> Observation | Pictures:
        real = self.scene[asset.id]
        if real.closed or _load(self.scene, asset) != _load(self._pictured, asset):
            return super().look(asset)
        return self._photos.look(real)


def _load(scene: Scene, asset: Node) -> set[tuple[str, str | None]]:
    return {(node.id, node.parent) for node in scene.contents(asset.id)}
