"""Reads the numbers that a user sets in the environment."""

import math
import os
from contextlib import suppress

from lookplangraph.errors import InputError


def positive_setting(variable: str, default: float, unit: str) -> float:
    """The number in an environment variable, or the default."""
    given = os.environ.get(variable) or default
    with suppress(ValueError):
        if 0 < float(given) < math.inf:
            return float(given)
    raise InputError(f"{variable} is {given!r}; it must be a number of {unit}, above zero.")
