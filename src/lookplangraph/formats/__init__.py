"""The files that users write: scenes, sites and tasks, and other tools' maps in `importers`.

Start at `scene_file.load_scene`. It decodes with `documents`, and checks against `scene_schema`.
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
