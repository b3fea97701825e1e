"""The sources from which `lookplangraph map` makes a scene.

To add one, write a subclass of `MapSource` and list it in `SOURCES`. The command's option, its help
and its checks all follow from that. `InventorySource` is a short example.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from lookplangraph.errors import InputError, require
from lookplangraph.formats.importers.draft import ImportReport
from lookplangraph.formats.scenes.editor import SceneDocument
from lookplangraph.formats.scenes.scene_file import at_site, data_text, scene_to_data
from lookplangraph.formats.scenes.site_file import load_domain
from lookplangraph.mapping import Progress
from lookplangraph.mapping.inventory import add_rows, scene_for
from lookplangraph.mapping.inventory_rows import read_inventory
from lookplangraph.mapping.occupancy import Grid, read_grid
from lookplangraph.mapping.picture_folder import PictureFolder
from lookplangraph.perception import Vision, for_mapping
from lookplangraph.scene.domain import Domain
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.wording import listed

if TYPE_CHECKING:
    from lookplangraph.mapping.scene_draft import SceneDraft


@dataclass
class MapBuilder:
    """A map in the making. Each source reads its settings from this, and adds to it in turn."""

    paths: Mapping[type["MapSource"], Path]
    """The file or folder of each source that the user gave."""
    output: Path
    site: Path | None
    load_vision: Callable[[], Vision]
    progress: Progress
    started: SceneDocument | None = None
    """The scene file so far. There is none until a source, or the user, has given one."""
    floor: Grid | None = None
    close_ups: dict[str, bytes] = field(default_factory=dict)
    reports: list[ImportReport] = field(default_factory=list)
    """What the sources inferred or left out, to be shown to the user."""

    @cached_property
    def domain(self) -> Domain:
        """The classes and settings of the site's own file, with the built-in ones."""
        return load_domain(self.site)

    @property
    def document(self) -> SceneDocument:
        """The scene file so far, for a source that adds to it."""
        if self.started is None:
            raise InputError("There is no map to add to. Give one with --scene.")
        return self.started

    def build(self) -> Scene:
        """Read every source, and then let each add to the map. Nothing is written yet."""
        sources = [kind(self.paths[kind], self) for kind in SOURCES if kind in self.paths]
        for source in sources:
            source.add()
        try:
            return self.document.scene()
        except InputError as error:  # The map was sound until these sources added to it.
            added = [str(source.path) for source in sources if not source.starts_a_scene]
            raise InputError(f"After adding {listed(added)}: {error}") from None

    def start_from(self, scene: Scene) -> None:
        """Take a new scene as the map so far."""
        name = str(self.output)
        if self.site:
            scene = at_site(scene, self.site, name)
        self.started = SceneDocument(data_text(scene_to_data(scene), self.output.suffix), name)

    def start_from_draft(self, draft: "SceneDraft") -> None:
        """Take a drafted scene as the map so far, with its pictures and its report."""
        self.start_from(draft.scene)
        self.floor, self.close_ups = draft.floor, draft.close_ups
        self.reports.append(draft.report)

    def save_pictures(self) -> None:
        """Write the floor and the close-ups beside the scene, if a source gave any."""
        if self.floor is not None:
            folder = PictureFolder(self.output)
            folder.write_floor(self.floor)
            folder.write_close_ups(self.close_ups)


class MapSource(ABC):
    """One kind of input from which a map is made.

    All the given sources are constructed before any is added. So one that is quick to read should
    be read in `__init__`, where a fault in it shows before another source's slow work.
    """

    option: ClassVar[str]
    """The name of its option, without the dashes."""
    metavar: ClassVar[str]
    help: ClassVar[str]
    starts_a_scene: ClassVar[bool] = True
    """Whether it always makes a new scene, and so cannot add to one that `--scene` gives."""

    def __init__(self, path: Path, builder: MapBuilder) -> None:
        self.path, self.builder = path, builder

    @abstractmethod
    def add(self) -> None:
        """Give the builder a scene with `start_from`, or add entries to its `document`."""


class FloorSource(MapSource):
    """Gives rooms and doorways from the occupancy map that a robot navigates by."""

    option, metavar = "floor", "MAP.yaml"
    help = "An occupancy map, in map_server's format."

    def __init__(self, path: Path, builder: MapBuilder) -> None:
        super().__init__(path, builder)
        require("scipy", "map")
        self._grid = read_grid(path)

    def add(self) -> None:
        """Divide the floor into rooms, or leave that to a recording, which also furnishes them."""
        from lookplangraph.mapping.scene_draft import from_floor

        self.builder.floor = self._grid
        if RecordingSource not in self.builder.paths:
            self.builder.start_from_draft(from_floor(self._grid, str(self.path)))


class RecordingSource(MapSource):
    """Gives furniture and objects from a walk with a depth camera."""

    option, metavar = "recording", "DIR|BAG"
    help = "Posed colour and depth frames, or a ROS 2 bag."

    def add(self) -> None:
        """Map the recording, on the builder's floor if it has one."""
        require("scipy", "map")
        from lookplangraph.mapping.recording import read_recording
        from lookplangraph.mapping.scene_draft import from_recording

        builder, domain = self.builder, self.builder.domain
        vision = for_mapping(builder.load_vision(), domain.classes)
        recording = read_recording(self.path, builder.progress)
        source = str(self.path)
        draft = from_recording(recording, builder.floor, vision, source, domain, builder.progress)
        builder.start_from_draft(draft)


class InventorySource(MapSource):
    """Gives objects and people, with their places, from a spreadsheet."""

    option, metavar = "inventory", "FILE.csv"
    help = "A spreadsheet of things and their places."
    starts_a_scene = False

    def __init__(self, path: Path, builder: MapBuilder) -> None:
        super().__init__(path, builder)
        self._report = ImportReport()
        self._rows = read_inventory(path, self._report, builder.domain.classes)

    def add(self) -> None:
        """Add the rows to the map. If there is none yet, make one of the places that they name."""
        builder = self.builder
        if builder.started is None:
            builder.started = scene_for(self._rows, builder.output, builder.site, self._report)
        add_rows(builder.document, self._rows, self._report)
        builder.reports.append(self._report)


SOURCES: list[type[MapSource]] = [FloorSource, RecordingSource, InventorySource]
"""In the order in which they add to a map, so those that start a scene come first."""
