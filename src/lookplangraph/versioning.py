"""The version of the stored formats. Every file that lookplangraph writes carries it."""

from typing import Any

from lookplangraph.errors import InputError

FORMAT = 1


def refuse_newer(data: Any, source: object) -> None:
    """Raise `InputError` if a file's data says that it is in a format newer than this release's.

    Call it before any other check, which would blame the keys that a later release added.
    """
    try:
        stated = float(data["format"])
    except (LookupError, TypeError, ValueError, OverflowError):
        return
    if stated > FORMAT:
        raise InputError(
            f"{source}: it is in format {stated:g}, and this release reads format {FORMAT}. "
            "Upgrade lookplangraph."
        )
