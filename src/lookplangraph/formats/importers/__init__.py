"""Recognises the maps of other mapping stacks and simulators, and converts them.

A new format is a module like `pyrobosim_world`, listed in `IMPORTERS`. `draft` names its parts and
joins its rooms; `detections` makes furniture and relations of bare boxes. A file with `places`,
`assets` or `agent` at its top is read as a scene file, and no importer is asked.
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
from lookplangraph.formats.scenes.site_file import SiteSource
from lookplangraph.scene.graph import Scene
from lookplangraph.versioning import refuse_newer

IMPORTERS: tuple[Importer, ...] = (spark_dsg, conceptgraphs, virtualhome, procthor, pyrobosim_world)
"""The first that recognises a file reads it."""

NATIVE = "lookplangraph scene"
PYROBOSIM = pyrobosim_world.NAME
_KNOWN = ", ".join([NATIVE, *(importer.NAME for importer in IMPORTERS)])
_FOR_MAP = {".pgm": "--floor", ".csv": "--inventory", ".mcap": "--recording", ".db3": "--recording"}
_BINARY = (".pkl", ".pickle", ".gz", ".pt", ".npz", ".sparkdsg", ".bson")


@dataclass(frozen=True)
class ImportedMap:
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
    file = MapFile(path, _read(path, max_bytes), labels, edges)
    if file.data is None or file.keys & {"places", "assets", "agent"}:
        _check_options(file, NATIVE)
        return ImportedMap(scene_from_data(file.data, str(path), site), NATIVE)
    if {"image", "resolution"} <= file.keys:
        raise InputError(
            f"{path}: this is an occupancy map. To find its rooms, run: "
            f"lookplangraph map --floor {path} -o site.yaml"
        )
    importer = next((each for each in IMPORTERS if each.recognises(file)), None)
    if importer is None:
        refuse_newer(file.data, path)
        raise InputError(f"{path}: the format is not recognised. The known ones are: {_KNOWN}.")
    _check_options(file, importer.NAME)
    try:
        scene, report = importer.convert(file)
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        cause = f"the field {error} is missing" if isinstance(error, KeyError) else str(error)
        raise InputError(f"{path}: this {importer.NAME} is damaged: {cause}.") from None
    if site is not None:
        scene = at_site(scene, site, str(path))
    return ImportedMap(scene, importer.NAME, report)


def _read(path: Path, max_bytes: int) -> object:
    if path.suffix.lower() in _BINARY:
        cause = "pickled, packed and binary maps are never opened"
        raise InputError(f"{path}: {cause}. Save it as one of: {_KNOWN}.")
    if option := _FOR_MAP.get(path.suffix.lower()):
        raise InputError(f"{path}: not a scene. To make one of it, use: lookplangraph map {option}")
    if path.suffix.lower() == ".jsonl":
        raise InputError(f"{path}: this is a task file, not a map. Give it to: lookplangraph bench")
    data = documents.parse_document(documents.read_text(path, max_bytes), str(path))
    # RobotHow keeps a start and an end graph in one file.
    return data.get("init_graph", data) if isinstance(data, dict) else data


def _check_options(file: MapFile, name: str) -> None:
    options = ("labels", file.labels, spark_dsg.NAME), ("edges", file.edges, conceptgraphs.NAME)
    for option, given, owner in options:
        if given and name != owner:
            raise InputError(f"{file.path}: --{option} is for {owner}, but this is a {name}.")
