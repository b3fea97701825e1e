"""`lookplangraph map`"""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from rich.console import Console
from rich.progress import Progress as Bar
from typer import Option

from lookplangraph.cli import options
from lookplangraph.cli.maps import show_report, summary
from lookplangraph.cli.terminal import say
from lookplangraph.errors import InputError, require
from lookplangraph.formats.importers.draft import ImportReport
from lookplangraph.formats.scenes.editor import SceneDocument
from lookplangraph.formats.scenes.scene_file import at_site, data_text, scene_to_data
from lookplangraph.formats.scenes.site_file import domain_of
from lookplangraph.mapping.inventory import add_items, read_inventory, scene_for
from lookplangraph.mapping.pictures import PictureFolder
from lookplangraph.perception import DEFAULT_VISION, for_mapping, load_vision

if TYPE_CHECKING:
    from lookplangraph.mapping.recording import Progress
    from lookplangraph.mapping.scene_draft import Mapped

SECONDS_BETWEEN_LINES = 10


def map_(
    output: Annotated[
        Path, Option("--output", "-o", metavar="SCENE", help="The YAML or JSON file to write.")
    ],
    floor: Annotated[
        Path | None, Option(metavar="MAP.yaml", help="An occupancy map, in map_server's format.")
    ] = None,
    recording: Annotated[
        Path | None,
        Option(metavar="DIR|BAG", help="Posed colour and depth frames, or a ROS 2 bag."),
    ] = None,
    inventory: Annotated[
        Path | None, Option(metavar="FILE.csv", help="A spreadsheet of things and their places.")
    ] = None,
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
    _check(output, floor, recording, inventory, scene, site)
    options.warn_of_unused_server(base_url, vision)
    listed = ImportReport()
    items = read_inventory(inventory, listed) if inventory else []
    mapped = _draft(floor, recording, site, vision, base_url) if floor or recording else None
    if mapped:
        show_report(mapped.report)
        drafted = at_site(mapped.scene, site, str(output)) if site else mapped.scene
        document = SceneDocument(data_text(scene_to_data(drafted), output.suffix), str(output))
    else:
        document = SceneDocument.read(scene, site) if scene else scene_for(items, output, site)
    add_items(document, items, listed)
    show_report(listed)

    made = document.scene()
    if output.is_file():
        copies = (Path(f"{output}.{number}.bak") for number in count(1))
        copy = shutil.copy(output, next(copy for copy in copies if not copy.exists()))
        say("kept", f"the earlier {output} as {copy}", "yellow")
    document.save(output)
    if mapped:
        pictures = PictureFolder(output)
        pictures.write_floor(mapped.floor)
        pictures.write_close_ups(mapped.close_ups)
    say("wrote", f"{output}: {summary(made)}", "bold green")
    say(
        "next", f"To correct this draft, run `lookplangraph serve {output}` and choose Edit.", "dim"
    )


def _check(
    output: Path,
    floor: Path | None,
    recording: Path | None,
    inventory: Path | None,
    scene: Path | None,
    site: Path | None,
) -> None:
    if not (floor or recording or inventory):
        raise InputError("Give at least one of --floor, --recording and --inventory.")
    if scene and (floor or recording):
        raise InputError("--scene takes only an --inventory. Drop --floor and --recording.")
    if output.resolve() in [path.resolve() for path in (floor, inventory, site) if path]:
        raise InputError(f"{output} is one of the files being read. Write the scene elsewhere.")
    if output.is_dir():
        raise InputError(f"{output} is a folder. Name the scene's file, such as site.yaml.")


def _draft(
    floor: Path | None, recording: Path | None, site: Path | None, vision: str, base_url: str | None
) -> "Mapped | None":
    require("scipy", "map")
    from lookplangraph.mapping.occupancy import read_grid
    from lookplangraph.mapping.recording import read_recording
    from lookplangraph.mapping.scene_draft import from_floor, from_recording

    grid = read_grid(floor) if floor else None
    if recording is None:
        return from_floor(grid, str(floor)) if grid else None
    domain = domain_of(None, "", site)
    eyes = for_mapping(load_vision(vision, base_url=base_url), domain.classes)
    with showing_progress() as progress:
        frames = read_recording(recording, progress)
        return from_recording(
            frames, grid, eyes, str(recording), progress, domain.site.get("markers")
        )


@contextmanager
def showing_progress() -> Iterator["Progress"]:
    """A bar on a terminal; in a log, a line for each stage and now and then."""
    console = Console(stderr=True)
    last_stage, last_time = "", 0.0
    with Bar(console=console, transient=True, disable=not console.is_terminal) as bar:
        row = bar.add_task("starting", total=1)

        def show(stage: str, share: float) -> None:
            nonlocal last_stage, last_time
            bar.update(row, description=stage, completed=share)
            is_due = stage != last_stage or time.monotonic() - last_time > SECONDS_BETWEEN_LINES
            if is_due and not console.is_terminal:
                last_stage, last_time = stage, time.monotonic()
                print(f"{stage}: {share:.0%}", file=sys.stderr)

        yield show
