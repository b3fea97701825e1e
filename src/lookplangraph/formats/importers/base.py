"""What an importer is given, and what it must provide."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lookplangraph.formats.fields import top_keys
from lookplangraph.formats.importers.draft import ImportReport
from lookplangraph.knowledge.classes import Classes
from lookplangraph.scene.graph import Scene


@dataclass(frozen=True)
class MapFile:
    """A file to import, with any other files that `import`'s options named."""

    path: Path
    data: Any
    """Its content, as parsed JSON or YAML. From YAML, numbers are still text."""
    classes: Classes
    """The known classes, with the site's own among them."""
    labels: Path | None = None
    edges: Path | None = None

    @property
    def keys(self) -> set[str]:
        """The keys at the top of the file, as slugs."""
        return set(top_keys(self.data))


@dataclass(frozen=True)
class Importer:
    """Reads one other program's format."""

    name: str
    """The format's name, for messages and for the help."""
    recognises: Callable[[MapFile], bool]
    """Tells by a file's content whether it is in this format."""
    convert: Callable[[MapFile], tuple[Scene, ImportReport]]
    """It need not check the data: a `KeyError` or the like is reported as a damaged file."""
    options: tuple[str, ...] = ()
    """Which of `labels` and `edges` it uses. For other formats, they are refused."""


def node_keys(graph: Any) -> set[str]:
    """The keys of the first of a graph's `nodes`, by which formats of graphs are told apart."""
    match graph:
        case {"nodes": [dict() as node, *_]}:
            return set(node)
    return set()
