"""`lookplangraph check`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from lookplangraph.cli import options
from lookplangraph.cli.terminal import plain
from lookplangraph.formats import load_scene, scene_to_data


def check(
    scene: Annotated[Path, typer.Argument(help="A scene file, in YAML or JSON.")],
    as_json: options.AsJson = False,
) -> None:
    """Check a scene file. With --json, print it as understood, with every default filled in."""
    loaded = load_scene(scene)
    if as_json:
        print(json.dumps(scene_to_data(loaded)))
        return
    objects = loaded.objects()
    counts = {"place": len(loaded.places), "asset": len(loaded.assets), "object": len(objects)}
    summary = ", ".join(f"{n:,} {kind}{'' if n == 1 else 's'}" for kind, n in counts.items())
    print(plain(f"{scene} is a valid scene: {summary}."))
    if unplaced := [node.name for node in objects if loaded.site(node.id) is None]:
        more = f" and {len(unplaced) - 10:,} more" if len(unplaced) > 10 else ""
        print(plain(f"Place unknown: {', '.join(unplaced[:10])}{more}."))
