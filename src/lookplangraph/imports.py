"""Helpers for importing: a user's own class by its name, and this package quickly."""

import gc
import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lookplangraph.errors import InputError, LookPlanGraphError, suggestion


def import_named(path: str) -> Any:
    """Import the object at `module:Name` or `file.py:Name`. The working folder is searched too."""
    module_name, _, name = path.rpartition(":")
    if not module_name or not name:
        raise InputError(f"{path} should be written as module:Class.")
    folder = Path.cwd()
    if module_name.endswith(".py"):
        file = Path(module_name).resolve()
        folder, module_name = file.parent, file.stem
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    try:
        module = importlib.import_module(module_name)
    except LookPlanGraphError:
        raise
    except Exception as error:
        raise InputError(f"Cannot import {module_name}: {type(error).__name__}: {error}") from error
    if not hasattr(module, name):
        raise InputError(f"{module_name} has no {name}.{suggestion(name, dir(module))}")
    return getattr(module, name)


@contextmanager
def without_collecting() -> Iterator[None]:
    """Pause the garbage collector, whose passes take a quarter of an import and free nothing."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        # Freezing and thawing moves the new objects to the oldest generation, with no pass over
        # them. It is left out if the program has frozen objects itself, which must stay so.
        if not gc.get_freeze_count():
            gc.freeze()
            gc.unfreeze()
        if was_on:
            gc.enable()
