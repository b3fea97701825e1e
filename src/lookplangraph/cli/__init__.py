"""The `lookplangraph` command. Each file here is one command: it parses, calls and prints.

A command's module is imported only when that command is used, so that each starts quickly.
"""

import gc
import io
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from importlib.metadata import version
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from lookplangraph.cli.options import ungrouped
from lookplangraph.cli.terminal import show_error
from lookplangraph.errors import LookPlanGraphError

COMMANDS = {
    "demo": "demo:demo",
    "run": "run:run",
    "chat": "chat:chat",
    "serve": "serve:serve",
    "mcp": "mcp:mcp",
    "ros": "ros:ros",
    "download": "download:download",
    "look": "look:look",
    "check": "check:check",
    "map": "map:map_",
    "import": "maps:import_",
    "remembered": "maps:remembered",
    "kept": "inspect_store:kept",
    "history": "inspect_store:history",
    "robot": "robot:robot",
    "bench": "research.bench:bench",
    "compare": "research.compare:compare",
    "versus": "research.versus:versus",
    "report": "research.report:report",
    "pddl": "research.pddl:pddl",
    "meshes": "research.meshes:app",
}
"""For each command, its module in this package, and its function or its group of subcommands."""
_SETTINGS = {"ros": {"allow_extra_args": True, "ignore_unknown_options": True}}
"""With these, what follows `--ros-args` reaches ROS."""


@cache
def _loaded(name: str) -> Any:
    module, _, attribute = COMMANDS[name].partition(":")
    found = getattr(import_module(f"{__name__}.{module}"), attribute)
    holder = typer.Typer(rich_markup_mode=None)
    if isinstance(found, typer.Typer):
        holder.add_typer(found, name=name)
    else:
        holder.command(name, context_settings=_SETTINGS.get(name))(ungrouped(found))
    return typer.main.get_group(holder).commands[name]


class _OnDemand(Mapping[str, Any]):
    """The commands by name. Each is loaded when it is looked up."""

    def __getitem__(self, name: str) -> Any:
        return _loaded(name)

    def __iter__(self) -> Iterator[str]:
        return iter(COMMANDS)

    def __len__(self) -> int:
        return len(COMMANDS)


class _Commands(TyperGroup):
    """The top level of the command."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands: Any = _OnDemand()


app = typer.Typer(
    cls=_Commands, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
)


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
    """The entry point. An error that the user can mend is one line, and the exit status 2."""
    gc.freeze()  # What is imported lasts to the end, so no collection need pass over it again.
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal that lacks a letter is no crash
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="lookplangraph")
    except LookPlanGraphError as error:
        show_error(error)
        sys.exit(2)
