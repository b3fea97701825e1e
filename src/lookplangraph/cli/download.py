"""`lookplangraph download`: fetches and prepares the models ahead of any task."""

from pathlib import Path
from typing import Annotated

import typer

from lookplangraph import language
from lookplangraph.cli import options
from lookplangraph.cli.map_files import open_map
from lookplangraph.cli.terminal import say
from lookplangraph.formats import load_domain
from lookplangraph.models import load_model
from lookplangraph.models.download import PINS, downloaded, fetch
from lookplangraph.paths import cache_folder
from lookplangraph.perception import DEFAULT_VISION, Query, load_vision
from lookplangraph.perception.embedded import EmbeddedVision
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Kind, Node

_PREPARED = ("captions", "encoders", "vision")
"""The parts of the cache folder that hold what is made from the models."""


def download(
    scene: Annotated[
        Path | None, typer.Argument(help="The site's map, whose own classes are prepared too.")
    ] = None,
    site: options.SitePath = None,
    model: Annotated[
        str | None, typer.Option(metavar="SPEC", help="A local: model to download as well.")
    ] = None,
    vision: Annotated[
        str, typer.Option(metavar="SPEC", help="The vision that the robot will use.")
    ] = DEFAULT_VISION,
) -> None:
    """Download and prepare all that a site needs, so that no task needs the network."""
    known = open_map(scene, site) if scene else _empty_map(site)
    vision_model = load_vision(vision, cache=False)
    chat_models = _local_models(model, None if vision == DEFAULT_VISION else vision)
    language.prepare(known)
    if isinstance(vision_model, EmbeddedVision):
        classes = known.domain.classes
        names = dict.fromkeys([*classes.declared, *(thing.cls for thing in known.objects())])
        vision_model.prepare(Query(wanted=list(names), classes=classes))
    embedded = {name: folder for name in PINS if (folder := downloaded(name))}
    _show_sizes(embedded | {name: fetch(name) for name in chat_models})


def _show_sizes(folders: dict[str, Path]) -> None:
    """Print where each model lies and how large it is, and then the total."""
    sizes = {name: _megabytes(folder) for name, folder in folders.items()}
    for name, folder in folders.items():
        say("model", f"{name}: {sizes[name]:,.0f} MB in {folder}")
    prepared = sum(_megabytes(cache_folder() / part) for part in _PREPARED)
    say("prepared", f"{prepared:,.0f} MB in {cache_folder()}")
    total = (sum(sizes.values()) + prepared) / 1000
    say("ready", f"{total:.1f} GB in all. Nothing more will be downloaded.", "bold green")


def _empty_map(site: Path | None) -> Scene:
    domain = load_domain(site)
    return Scene([Node("room", Kind.PLACE, "room")], "room", domain=domain)


def _local_models(*specs: str | None) -> list[str]:
    """The hub ids or folders of those specs that run in this process."""
    names = (load_model(spec, cache=False).name for spec in specs if spec)
    return [name.removeprefix("local:") for name in names if name.startswith("local:")]


def _megabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6
