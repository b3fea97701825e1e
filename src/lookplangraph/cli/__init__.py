"""The `lookplangraph` command. Each file here is one command: it parses, calls and prints."""

import io
import sys
from collections.abc import MutableMapping
from importlib.metadata import version
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from lookplangraph.cli.chat import chat
from lookplangraph.cli.check import check
from lookplangraph.cli.demo import demo
from lookplangraph.cli.look import look
from lookplangraph.cli.map import map_
from lookplangraph.cli.maps import import_, remembered
from lookplangraph.cli.mcp import mcp
from lookplangraph.cli.options import ungrouped
from lookplangraph.cli.robot import robot
from lookplangraph.cli.ros import PASSING_ON, ros
from lookplangraph.cli.run import run
from lookplangraph.cli.serve import serve
from lookplangraph.cli.terminal import complain
from lookplangraph.errors import LookPlanGraphError


class _Commands(TyperGroup):
    """Adds the research kit's commands on demand, so that running a robot loads none of it."""

    @property
    def commands(self) -> MutableMapping[str, Any]:
        from lookplangraph.cli import research

        return {**self._own, **typer.main.get_group(research.app).commands}

    @commands.setter
    def commands(self, own: MutableMapping[str, Any]) -> None:
        self._own = own

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        return self._own.get(cmd_name) or self.commands.get(cmd_name)


app = typer.Typer(
    cls=_Commands, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
)
app.command()(ungrouped(demo))
app.command()(ungrouped(run))
app.command()(ungrouped(chat))
app.command()(ungrouped(serve))
app.command()(ungrouped(mcp))
app.command(context_settings=PASSING_ON)(ungrouped(ros))
app.command()(look)
app.command()(check)
app.command("map")(map_)
app.command("import")(import_)
app.command()(remembered)
app.add_typer(robot, name="robot")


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
