"""`lookplangraph map`, which makes a scene from the sources in `mapping/sources.py`."""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import make_dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import rich.progress
from rich.console import Console
from typer import Option

from lookplangraph.cli import options
from lookplangraph.cli.map_files import check_is_not_an_input, show_report, summary
from lookplangraph.cli.terminal import say
from lookplangraph.errors import InputError
from lookplangraph.formats.scenes.editor import SceneDocument
from lookplangraph.mapping import Progress
from lookplangraph.mapping.sources import SOURCES, MapBuilder, MapSource
from lookplangraph.perception import DEFAULT_VISION, load_vision
from lookplangraph.scene.wording import listed

SECONDS_BETWEEN_LINES = 10


def _option_for(source: type[MapSource]) -> tuple[str, Any, None]:
    """The name, the type and the default of a source's option."""
    option = Option(metavar=source.metavar, help=source.help)
    return source.option, Annotated[Path | None, option], None


SourceOptions: Any = make_dataclass("SourceOptions", map(_option_for, SOURCES))
"""A group with one option for each source. `with_groups_expanded` spreads it out for Typer."""


def map_(
    output: Annotated[
        Path, Option("--output", "-o", metavar="SCENE", help="The YAML or JSON file to write.")
    ],
    sources: SourceOptions,
    scene: Annotated[
        Path | None, Option("--scene", metavar="SCENE", help="A scene to add the spreadsheet to.")
    ] = None,
    site: options.SitePath = None,
    vision: Annotated[
        str, Option(metavar="SPEC", help="`embedded`, or a served model as openai:NAME.")
    ] = DEFAULT_VISION,
    base_url: options.BaseUrl = None,
) -> None:
    """Make a scene from an occupancy map, a camera's recording or a spreadsheet."""
    given = {source: getattr(sources, source.option) for source in SOURCES}
    paths = {source: path for source, path in given.items() if path}
    _check_paths(paths, output, scene, site)
    options.warn_of_unused_server(base_url, vision)

    with _showing_progress() as progress:
        get_vision = partial(load_vision, vision, base_url=base_url)
        builder = MapBuilder(paths, output, site, get_vision, progress)
        if scene:
            builder.started = SceneDocument.read(scene, site)
        made = builder.build()
    for report in builder.reports:
        show_report(report)

    _keep_earlier(output)
    builder.document.save(output)
    builder.save_pictures()
    say("wrote", f"{output}: {summary(made)}", "bold green")
    advice = f"To correct this draft, run `lookplangraph serve {output}` and choose Edit."
    say("next", advice, "dim")


def _check_paths(
    paths: dict[type[MapSource], Path], output: Path, scene: Path | None, site: Path | None
) -> None:
    if not paths:
        flags = listed([f"--{source.option}" for source in SOURCES])
        raise InputError(f"Give at least one of {flags}.")
    for source in paths:
        if scene and source.starts_a_scene:
            raise InputError(f"--{source.option} makes a new scene, so it cannot go with --scene.")
    if output.is_dir():
        raise InputError(f"{output} is a folder. Name the scene's file, such as site.yaml.")
    check_is_not_an_input(output, *paths.values(), site)


def _keep_earlier(output: Path) -> None:
    """Copy a file that is about to be overwritten to the first free name such as `x.yaml.1.bak`."""
    if not output.is_file():
        return
    number = 1
    while Path(f"{output}.{number}.bak").exists():
        number += 1
    copy = shutil.copy(output, f"{output}.{number}.bak")
    say("kept", f"the earlier {output} as {copy}", "yellow")


@contextmanager
def _showing_progress() -> Iterator[Progress]:
    """Show a bar on a terminal. In a log, write a line for each stage, and one now and then."""
    console = Console(stderr=True)
    last_stage, last_time = "", 0.0
    disable = not console.is_terminal
    with rich.progress.Progress(console=console, transient=True, disable=disable) as bar:
        row = bar.add_task("", total=1, visible=False)

        def show(stage: str, share: float) -> None:
            nonlocal last_stage, last_time
            bar.update(row, description=stage, completed=share, visible=True)
            is_due = stage != last_stage or time.monotonic() - last_time > SECONDS_BETWEEN_LINES
            if is_due and not console.is_terminal:
                last_stage, last_time = stage, time.monotonic()
                print(f"{stage}: {share:.0%}", file=sys.stderr)

        yield show
