"""The commands `import` and `remembered`, and how every command opens and describes a map."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from lookplangraph.cli import options
from lookplangraph.cli.terminal import plain, say
from lookplangraph.errors import InputError
from lookplangraph.formats import save_scene, scene_to_data
from lookplangraph.formats.importers import IMPORTERS, NATIVE, ImportedMap, import_map
from lookplangraph.formats.importers.draft import ImportReport
from lookplangraph.formats.scenes.schema import SECTIONS
from lookplangraph.memory.differences import differences
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Kind
from lookplangraph.site import LastingMemory
from lookplangraph.site.store import Store

MAX_IMPORT_BYTES = 1024 * 2**20
"""Higher than for other commands, since a mapper's file may hold a whole mesh."""
_NAMES_SHOWN = 8
_FORMATS = ", ".join(importer.name for importer in IMPORTERS)


def import_(
    file: Annotated[Path, typer.Argument(help=f"One of: {_FORMATS}.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="SCENE", help="The scene file to write.")
    ],
    labels: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Names for Spark-DSG's numeric labels.")
    ] = None,
    edges: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="ConceptGraphs' edges, if not beside its objects."),
    ] = None,
) -> None:
    """Convert the map of a mapping stack or a simulator into a scene file."""
    check_is_not_an_input(output, file, labels, edges)
    imported = import_map(file, labels=labels, edges=edges, max_bytes=MAX_IMPORT_BYTES)
    _show(imported, stderr=False)
    save_scene(imported.scene, output)
    say("wrote", f"{output}: {summary(imported.scene)}", "bold green")


def remembered(
    scene: Annotated[Path, typer.Argument(help="The map that the robot was given.")],
    memory: Annotated[Path, typer.Option(metavar="FILE", help="What it has learned since.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="SCENE", help="Write the corrected map here."),
    ] = None,
    site: options.SitePath = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the differences and the corrected map as JSON.")
    ] = False,
) -> None:
    """List how memory differs from a map, and write out the map as memory now has it."""
    if output:
        check_is_not_an_input(output, scene, memory, site)
    if not memory.expanduser().exists():
        raise InputError(f"{memory}: there is no such file. `run --memory` makes one.")
    scene_map = open_map(scene, site)
    corrected = LastingMemory(Store(memory, scratch=True)).recall(scene_map, resume=True).scene
    found = differences(scene_map, corrected)
    if output:
        save_scene(corrected, output)
    if as_json:
        print(json.dumps({"differences": found, "scene": scene_to_data(corrected)}))
        return
    print("\n".join(map(plain, found)) or "Memory agrees with the map.")
    if output:
        say("wrote", f"{output}: {summary(corrected)}", "bold green")


def open_map(path: Path, site: Path | None = None) -> Scene:
    """Read a map in any known format. What an import guessed is told on standard error."""
    imported = import_map(path, site=site)
    if imported.format != NATIVE:
        _show(imported, stderr=True)
    return imported.scene


def summary(scene: Scene) -> str:
    """Count a scene's nodes in words, such as "2 places, 5 assets, 1 object"."""
    counts = Counter(node.kind for node in scene if node.parent or node.kind is not Kind.ASSET)
    return ", ".join(f"{n:,} {kind if n == 1 else SECTIONS[kind]}" for kind, n in counts.items())


def some(names: list[str]) -> str:
    """List the first few of some names, and count the rest."""
    shown = ", ".join(names[:_NAMES_SHOWN])
    more = len(names) - _NAMES_SHOWN
    return f"{shown} and {more:,} more" if more > 0 else shown


def check_is_not_an_input(output: Path, *inputs: Path | None) -> None:
    """Refuse to write a scene over a file that it is made from."""
    if any(path and path.resolve() == output.resolve() for path in inputs):
        raise InputError(f"{output} is one of the files being read. Write the scene elsewhere.")


def _show(imported: ImportedMap, *, stderr: bool) -> None:
    say("read", imported.format, "bold", stderr=stderr)
    show_report(imported.report, stderr=stderr)


def show_report(report: ImportReport, *, stderr: bool = False) -> None:
    """Tell what was inferred, dropped and left without a place."""
    for label, groups in ("inferred", report.inferred), ("dropped", report.dropped):
        for what, names in groups.items():
            say(label, f"{what}: {some(names)}", "blue", stderr=stderr)
    for why, names in report.unplaced.items():
        say("unknown", f"{why} Added with no place: {some(names)}", "yellow", stderr=stderr)
    for warning in report.warnings:
        say("warning", warning, "yellow", stderr=stderr)
