"""Stale-map tasks for a recorded room, in which each mapped thing is put in a wrong place.

They serve `benchmarks/mapping.py stale` and the tests of mapping. They are no suite of `bench`,
since they need a recording that is not distributed, and a map that was drafted from it.
"""

from collections.abc import Iterator

from lookplangraph.bench.suites.stale import Staleness, make_stale
from lookplangraph.formats import Task
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import words

NAME = "recorded"
_MISTAKES = (Staleness.SAME_ROOM, Staleness.SAME_ROOM, Staleness.OTHER_ROOM, Staleness.HIDDEN)


def recorded_tasks(scene: Scene) -> Iterator[Task]:
    """Up to four tasks for each class of thing. `scene` is true of the recording."""
    for cls in dict.fromkeys(node.cls for node in scene.objects() if node.parent):
        for number, mistake in enumerate(_MISTAKES, start=1):
            instruction, goal = f"Pick up a {words(cls)}.", f"holding({cls})"
            task = Task(f"{NAME}_{cls}_{number}", instruction, scene, scene, goal, tags=(NAME,))
            if (stale := make_stale(task, number, mistake)) is not task:
                yield stale
