"""The `lookplangraph` command. Each subcommand parses its options, calls the library and prints.

`COMMANDS` says which module has which subcommand, and `run.py` is the one to read first. A module
is imported only when its command is used, so that each starts quickly. The commands share
`options` and `session_options`, print through `terminal`, and ask through `keyboard`. One that
keeps a session open does so through `service`.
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

from lookplangraph.cli.options import with_groups_expanded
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
    "import": "map_files:import_",
    "remembered": "map_files:remembered",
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
_CONTEXT_SETTINGS = {"ros": {"allow_extra_args": True, "ignore_unknown_options": True}}
"""With these, what follows `--ros-args` reaches ROS."""


@cache
def _load_command(name: str) -> Any:
    """Import a command's module, and have Typer make a Click command of its function or group."""
    module, _, attribute = COMMANDS[name].partition(":")
    found = getattr(import_module(f"{__name__}.{module}"), attribute)
    holder = typer.Typer(rich_markup_mode=None)
    if isinstance(found, typer.Typer):
        holder.add_typer(found, name=name)
    else:
        register = holder.command(name, context_settings=_CONTEXT_SETTINGS.get(name))
        register(with_groups_expanded(found))
    return typer.main.get_group(holder).commands[name]


class _LazyCommands(Mapping[str, Any]):
    """The commands by name. Each is loaded when it is looked up."""

    def __getitem__(self, name: str) -> Any:
        return _load_command(name)

    def __iter__(self) -> Iterator[str]:
        return iter(COMMANDS)

    def __len__(self) -> int:
        return len(COMMANDS)


class _RootGroup(TyperGroup):
    """The `lookplangraph` command itself, whose subcommands are loaded on demand."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands: Any = _LazyCommands()


app = typer.Typer(
    cls=_RootGroup, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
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
