"""Recognises the maps of other mapping stacks and simulators, and converts them to scenes.

To add a format, write a module that defines an `Importer` (see `base.py`), and list it in
`IMPORTERS` below. docs/architecture.md has a short example. Most importers fill the `MapDraft`
of `draft.py`, which names the nodes and joins the rooms. If a map has only labelled boxes,
`arrangement.py` works out the furniture, the rooms, and what is on what.
"""

from dataclasses import dataclass, field
from pathlib import Path

from lookplangraph.errors import InputError
from lookplangraph.formats import documents
from lookplangraph.formats.importers import (
    conceptgraphs,
    procthor,
    pyrobosim_world,
    spark_dsg,
    virtualhome,
)
from lookplangraph.formats.importers.base import Importer, MapFile
from lookplangraph.formats.importers.draft import ImportReport
from lookplangraph.formats.scenes.scene_file import at_site, scene_from_data
from lookplangraph.formats.scenes.site_file import SiteSource, load_domain
from lookplangraph.scene.graph import Scene
from lookplangraph.versioning import refuse_newer

IMPORTERS = [
    spark_dsg.IMPORTER,
    conceptgraphs.IMPORTER,
    virtualhome.IMPORTER,
    procthor.IMPORTER,
    pyrobosim_world.IMPORTER,
]
"""The first that recognises a file reads it."""

NATIVE = "lookplangraph scene"
_NATIVE_KEYS = {"places", "assets", "agent"}
"""A file with one of these at its top is a scene file, and no importer is asked."""
_FOR_MAP = {".pgm": "--floor", ".csv": "--inventory", ".mcap": "--recording", ".db3": "--recording"}
"""The files that are for `lookplangraph map`, with the option that takes each."""
_BINARY = (".pkl", ".pickle", ".gz", ".pt", ".npz", ".sparkdsg", ".bson")


@dataclass(frozen=True)
class ImportedMap:
    """A scene, with the name of the format that it came from and what was guessed on the way."""

    scene: Scene
    format: str
    report: ImportReport = field(default_factory=ImportReport)


def import_map(
    path: str | Path,
    *,
    labels: Path | None = None,
    edges: Path | None = None,
    site: SiteSource | None = None,
    max_bytes: int = documents.MAX_BYTES,
) -> ImportedMap:
    """Read a map in any known format, with a report of what was inferred and dropped."""
    path = Path(path)
    _check_suffix(path)
    data = documents.parse_document(documents.read_text(path, max_bytes), str(path))
    file = MapFile(path, data, load_domain(site).classes, labels, edges)
    if data is None or file.keys & _NATIVE_KEYS:
        _check_options(file, NATIVE)
        return ImportedMap(scene_from_data(data, str(path), site), NATIVE)
    importer = _importer_for(file)
    _check_options(file, importer.name)
    try:
        scene, report = importer.convert(file)
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        cause = f"the field {error} is missing" if isinstance(error, KeyError) else str(error)
        raise InputError(f"{path}: this {importer.name} is damaged: {cause}.") from None
    if site is not None:
        scene = at_site(scene, site, str(path))
    return ImportedMap(scene, importer.name, report)


def _importer_for(file: MapFile) -> Importer:
    path = file.path
    if {"image", "resolution"} <= file.keys:
        raise InputError(
            f"{path}: this is an occupancy map. To find its rooms, run: "
            f"lookplangraph map --floor {path} -o site.yaml"
        )
    for importer in IMPORTERS:
        if importer.recognises(file):
            return importer
    refuse_newer(file.data, path)
    raise InputError(f"{path}: the format is not recognised. The known ones are: {_known()}.")


def _check_suffix(path: Path) -> None:
    """Refuse the files that are often given in place of a map, and say what to do with them."""
    suffix = path.suffix.lower()
    if suffix in _BINARY:
        cause = "pickled, packed and binary maps are never opened"
        raise InputError(f"{path}: {cause}. Save it as one of: {_known()}.")
    if suffix in _FOR_MAP:
        command = f"lookplangraph map {_FOR_MAP[suffix]}"
        raise InputError(f"{path}: not a scene. To make one of it, use: {command}")
    if suffix == ".jsonl":
        raise InputError(f"{path}: this is a task file, not a map. Give it to: lookplangraph bench")


def _check_options(file: MapFile, format_name: str) -> None:
    for option, given in (("labels", file.labels), ("edges", file.edges)):
        users = [importer.name for importer in IMPORTERS if option in importer.options]
        if given and format_name not in users:
            cause = f"--{option} is for {' or '.join(users)}, but this is a {format_name}"
            raise InputError(f"{file.path}: {cause}.")


def _known() -> str:
    return ", ".join([NATIVE, *(importer.name for importer in IMPORTERS)])
