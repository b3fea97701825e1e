"""The errors that a user can cause or mend. Anything else that is raised is our bug."""

import difflib
import importlib
import shlex
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Literal


class LookPlanGraphError(Exception):
    """An error whose message is written for the user."""


class InputError(LookPlanGraphError):
    """A file, goal or option is wrong."""


class SetupError(LookPlanGraphError):
    """A package, model, server or robot cannot be had."""


class ContextOverflowError(LookPlanGraphError):
    """A prompt is longer than the model can read. It ends one episode, not the run."""


@contextmanager
def file_errors(
    path: Path, doing: Literal["read", "written"], kind: type[LookPlanGraphError] = InputError
) -> Iterator[None]:
    """Turn an `OSError` into an error for the user that names the file and the cause."""
    try:
        yield
    except OSError as error:
        raise kind(f"{path}: cannot be {doing}: {error.strerror or error}.") from None


def error_in_words(error: BaseException) -> str:
    """An exception and its notes, as a person is told of them. A bug is named by its type."""
    text = str(error)
    if not isinstance(error, LookPlanGraphError):
        text = f"{type(error).__name__}: {error}"
    return " ".join([text, *getattr(error, "__notes__", ())])


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which command adds it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        # This interpreter's pip finds lookplangraph installed, so it fetches only the extra.
        raise SetupError(
            f"This needs the package {error.name}. To add it, run: "
            f'{shlex.quote(sys.executable)} -m pip install "lookplangraph[{extra}]"'
        ) from error


def suggestion(word: str, known: Iterable[str]) -> str:
    """Return a "Did you mean" sentence to append to a message, or "" if no word is close."""
    close = difflib.get_close_matches(word, list(known), n=1, cutoff=0.7)
    return f" Did you mean {close[0]}?" if close else ""
