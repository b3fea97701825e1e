"""The `lookplangraph` command. Each file here is one command: it parses, calls and prints."""

import io
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from lookplangraph.cli import meshes
from lookplangraph.cli.bench import bench
from lookplangraph.cli.chat import chat
from lookplangraph.cli.check import check
from lookplangraph.cli.compare import compare
from lookplangraph.cli.demo import demo
from lookplangraph.cli.look import look
from lookplangraph.cli.map import map_
from lookplangraph.cli.maps import import_, remembered
from lookplangraph.cli.mcp import mcp
from lookplangraph.cli.options import ungrouped
from lookplangraph.cli.pddl import pddl
from lookplangraph.cli.report import report
from lookplangraph.cli.robot import robot
from lookplangraph.cli.ros import PASSING_ON, ros
from lookplangraph.cli.run import run
from lookplangraph.cli.serve import serve
from lookplangraph.cli.terminal import complain
from lookplangraph.cli.versus import versus
from lookplangraph.errors import LookPlanGraphError

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(ungrouped(demo))
app.command()(ungrouped(run))
app.command()(ungrouped(chat))
app.command()(ungrouped(serve))
app.command()(ungrouped(mcp))
app.command(context_settings=PASSING_ON)(ungrouped(ros))
app.command()(ungrouped(bench))
app.command()(ungrouped(compare))
app.command()(versus)
app.command()(report)
app.command()(look)
app.command()(check)
app.command("map")(map_)
app.command("import")(import_)
app.command()(remembered)
app.command()(pddl)
app.add_typer(robot, name="robot")
app.add_typer(meshes.app, name="meshes")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"lookplangraph {version('lookplangraph')}")
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Follow spoken-style instructions with a robot whose map is out of date."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal that lacks a letter is no crash
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="lookplangraph")
    except LookPlanGraphError as error:
        complain(error)
        sys.exit(2)
