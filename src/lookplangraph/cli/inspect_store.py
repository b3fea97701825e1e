"""`lookplangraph kept` and `history`: what a store holds, whether or not a robot is using it."""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lookplangraph.cli import options
from lookplangraph.cli.map_files import open_map
from lookplangraph.cli.session_options import store_beside
from lookplangraph.cli.terminal import say
from lookplangraph.errors import InputError
from lookplangraph.session.listing import ListedEntry, kept_by_kind
from lookplangraph.site import Site
from lookplangraph.site.history import TurnHistory
from lookplangraph.site.store import Store


def kept(
    scene: options.MapPath,
    memory: Annotated[
        Path | None, Option(metavar="FILE", help="The store. By default, the one beside the map.")
    ] = None,
    remove: Annotated[list[str] | None, Option(metavar="ID", help="Remove this first.")] = None,
    restore: Annotated[list[str] | None, Option(metavar="ID", help="Bring this back.")] = None,
    site: options.SitePath = None,
    as_json: Annotated[bool, Option("--json", help="Print the lists as JSON.")] = False,
) -> None:
    """List a site's rules, taught words, preferences, schedules and alarms."""
    store = Store(_existing(memory or store_beside(scene)), scratch=not (remove or restore))
    opened = Site(open_map(scene, site), store)
    with store.transaction():
        for entry_id in remove or ():
            opened.remove(entry_id)
        for entry_id in restore or ():
            opened.restore(entry_id)
    lists = kept_by_kind(opened)
    if as_json:
        print(json.dumps(lists, default=ListedEntry.to_json))
        return
    for kind, items in lists.items():
        for item in items:
            label, style = ("removed", "dim") if item.removed else (kind, "bold")
            say(label, f"{item.id}  {item.shown}", style)
    if not any(lists.values()):
        say("kept", "nothing", "dim")


def history(
    memory: Annotated[Path, Argument(metavar="FILE", help="The store that --memory named.")],
) -> None:
    """Print all that was said to the robot and what came of it, as JSON Lines."""
    sys.stdout.writelines(TurnHistory(Store(_existing(memory))).lines())


def _existing(memory: Path) -> Path:
    if not memory.expanduser().exists():
        raise InputError(f"{memory}: there is no such file. `serve --memory` makes one.")
    return memory
