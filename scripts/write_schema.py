"""Writes docs/scene.schema.json from the models that read scene files."""

import json
from pathlib import Path

from lookplangraph.formats.scenes.schema import SceneFile

if __name__ == "__main__":
    path = Path(__file__).parents[1] / "docs" / "scene.schema.json"
    path.write_text(json.dumps(SceneFile.model_json_schema(), indent=1) + "\n")
