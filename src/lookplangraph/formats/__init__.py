"""Reads and writes the files that users keep: scenes, sites and tasks, and other programs' maps.

Start at `scenes/`. `task_file.py` is a benchmark's tasks, and `importers/` converts other maps.
All of them read text with `documents.py`, and check its fields with the types of `fields.py`.
"""

from lookplangraph.formats.scenes.scene_file import (
    load_scene,
    save_scene,
    scene_from_data,
    scene_to_data,
)
from lookplangraph.formats.scenes.site_file import load_domain
from lookplangraph.formats.task_file import Task, load_tasks, save_tasks

__all__ = [
    "Task",
    "load_domain",
    "load_scene",
    "load_tasks",
    "save_scene",
    "save_tasks",
    "scene_from_data",
    "scene_to_data",
]
