import json
from pathlib import Path

import jsonschema
import pytest
import yaml
from support import FLAT, flat

from lookplangraph.formats import scene_to_data
from lookplangraph.formats.scenes.schema import SceneFile

PUBLISHED = json.loads((Path(__file__).parents[2] / "docs" / "scene.schema.json").read_text())


def test_the_published_schema_is_current():
    assert SceneFile.model_json_schema() == PUBLISHED, "run scripts/write_schema.py"


@pytest.mark.slow
def test_the_schema_takes_typed_and_saved_scenes_and_catches_a_misspelt_key():
    jsonschema.validate(yaml.safe_load(FLAT), PUBLISHED)
    jsonschema.validate(scene_to_data(flat()), PUBLISHED)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(yaml.safe_load(FLAT.replace("inside", "insde")), PUBLISHED)
