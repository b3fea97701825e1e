"""The default limit on an episode's steps, which is meant to stop only a planner that is lost."""

import math
from collections.abc import Sequence

from lookplangraph.formats import Task

_FOR_THE_TASK = 160
"""Enough for the longest reference plan of the suites."""
_FOR_A_SEARCH = 5
"""For each piece of furniture: go there, open it, look, close it, and one for what is in it."""


def step_limit(tasks: Sequence[Task]) -> int:
    """Enough steps to search all the furniture of the largest scene and then do the task.

    A fixed limit would rank a planner that searches below one that is shown the whole map.
    """
    largest = max((len(task.world.assets) + len(task.world.places) for task in tasks), default=0)
    return 100 * math.ceil((_FOR_THE_TASK + _FOR_A_SEARCH * largest) / 100)
