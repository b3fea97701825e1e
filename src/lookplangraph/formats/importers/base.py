"""What an importer is given, and what it must offer."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from lookplangraph.formats.importers.draft import ImportReport
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug


@dataclass(frozen=True)
class MapFile:
    path: Path
    data: Any
    """Its content, as parsed JSON or YAML."""
    labels: Path | None = None
    edges: Path | None = None

    @property
    def keys(self) -> set[str]:
        """Those at its top, as slugs."""
        return set(map(slug, self.data)) if isinstance(self.data, dict) else set()

    @property
    def node_keys(self) -> set[str]:
        """Those of the first of its `nodes`, where it is a graph."""
        match self.data:
            case {"nodes": [dict() as node, *_]}:
                return set(node)
        return set()


class Importer(Protocol):
    """A module of this package. Most fill a `Draft`, and return its `finished` form."""

    NAME: str

    def recognises(self, file: MapFile) -> bool: ...

    def convert(self, file: MapFile) -> tuple[Scene, ImportReport]: ...
