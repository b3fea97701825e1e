"""`lookplangraph check`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from lookplangraph.cli import options
from lookplangraph.cli.maps import open_map, some, summary
from lookplangraph.cli.terminal import plain
from lookplangraph.formats import scene_to_data


def check(
    scene: Annotated[Path, typer.Argument(help="A scene file, in YAML or JSON.")],
    as_json: options.AsJson = False,
) -> None:
    """Check a scene file. With --json, print it as understood, with what was inferred."""
    loaded = open_map(scene)
    if as_json:
        print(json.dumps(scene_to_data(loaded)))
        return
    print(plain(f"{scene} is a valid scene: {summary(loaded)}."))
    if unplaced := [node.name for node in loaded.objects() if loaded.site(node.id) is None]:
        print(plain(f"Place unknown: {some(unplaced)}."))
