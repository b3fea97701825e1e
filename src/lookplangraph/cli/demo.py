"""`lookplangraph demo`: `run` or `serve` in a small flat that ships with the package."""

from pathlib import Path
from typing import Annotated

import typer

from lookplangraph.agent import PERFECT
from lookplangraph.cli import options
from lookplangraph.cli.map_files import open_map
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
    address: ConsoleAddress,
    agent_options: options.AgentOptions,
    as_json: options.AsJson = False,
    report: options.ReportPath = None,
) -> None:
    """Follow an instruction in a small flat where someone has moved the milk."""
    if serve and (as_json or report):
        raise InputError("The console has its own replays: drop --json and --report, or --serve.")
    if not serve and address != ConsoleAddress():
        raise InputError("--host and --port are for the console: add --serve.")
    if not as_json:
        say("flat", f"its map, true world and pictures are in {FLAT}", "dim")
    if serve:
        _serve(instruction, address, agent_options)
        return
    if not as_json:
        say("asked", instruction, "bold cyan")
    run(
        FLAT / "map.yaml",
        instruction,
        session_options=SessionOptions(world=FLAT / "world.yaml", photos=FLAT / "pictures"),
        agent_options=agent_options,
        as_json=as_json,
        report=report,
    )


def _serve(suggestion: str, address: ConsoleAddress, agent_options: options.AgentOptions) -> None:
    with address.listen() as listener:
        scene_map, truth = open_map(FLAT / "map.yaml"), open_map(FLAT / "world.yaml")
        world = GraphWorld(truth) if agent_options.vision == PERFECT else _PicturedFlat(truth)
        session = Session(Site(scene_map), world, agent_options.agent(), pace=SIMULATED_PACE)
        run_console(session, listener, suggestion)


class _PicturedFlat(GraphWorld):
    """The demo's world for the console, where many tasks soon put the pictures out of date.

    A look gives an asset's picture while that is still true, and otherwise reads the true graph.
    """

    def __init__(self, truth: Scene) -> None:
        super().__init__(truth)
        self._as_pictured = truth
        self._photos = PhotoWorld(FLAT / "pictures", truth)

    def look(self, asset: Node) -> Observation | Pictures:
        """The asset's picture, or else what is truly there."""
        real = self.scene[asset.id]
        if real.closed or _contents(self.scene, asset) != _contents(self._as_pictured, asset):
            return super().look(asset)
        return self._photos.look(real)


def _contents(scene: Scene, asset: Node) -> set[tuple[str, str | None]]:
    return {(node.id, node.parent) for node in scene.contents(asset.id)}
