"""Files that are made once from a model's weights, and then kept in the cache folder."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from lookplangraph.errors import SetupError
from lookplangraph.paths import cache_folder

HEX_DIGIT = "[0-9a-f]"
"""Matches one character of a digest, in a glob pattern."""


def prepared_file(name: str, make: Callable[[], Iterable[bytes]], replaces: str = "") -> Path:
    """Find a file in the cache folder. The first process that needs it writes what `make` yields.

    The name must change with whatever the content depends on. `replaces` is a glob pattern for the
    names that other versions of this same file have. They are deleted when this one is written.
    """
    path = cache_folder() / name
    if path.exists():
        return path
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                _write_whole(path, make())
                if replaces:
                    _delete_other_versions(replaces, path)
    except OSError as error:
        raise SetupError(
            f"Could not prepare a model in {path.parent} ({error.strerror}). "
            "Set LOOKPLANGRAPH_CACHE to a folder that can be written."
        ) from error
    return path


def _write_whole(path: Path, chunks: Iterable[bytes]) -> None:
    """The draft's name is fixed, so that the next try writes over a large one that a kill left."""
    draft = path.with_suffix(".part")
    try:
        with draft.open("wb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _delete_other_versions(pattern: str, current: Path) -> None:
    for path in cache_folder().glob(pattern):
        if path != current:
            with suppress(OSError):
                path.unlink()
