"""A run's traces, one file an episode.

A trace is written before its episode's line, and read only for an episode that has one. So a
kill at any moment leaves no episode without its trace, and playing the task again replaces it.
"""

import hashlib
import os
from pathlib import Path

from lookplangraph.errors import SetupError
from lookplangraph.tracing.trace import Trace

TRACES = "traces"


def write_trace(folder: Path, episode_id: str, packed: bytes | None) -> None:
    path = trace_path(folder, episode_id)
    try:
        if packed is None:
            path.unlink(missing_ok=True)
            return
        path.parent.mkdir(exist_ok=True)
        with path.open("wb") as file:
            file.write(packed)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise SetupError(f"{path}: cannot be written: {error.strerror}.") from None


def read_trace(folder: Path, episode_id: str) -> Trace | None:
    """None if the file is missing or damaged. A newer one is refused."""
    path = trace_path(folder, episode_id)
    try:
        return Trace.unpacked(path.read_bytes(), path)
    except (OSError, ValueError):
        return None


def trace_path(folder: Path, episode_id: str) -> Path:
    """An id may hold anything, so the file is named after its digest."""
    digest = hashlib.sha256(episode_id.encode(errors="surrogatepass")).hexdigest()
    return folder / TRACES / f"{digest[:16]}.json.gz"
