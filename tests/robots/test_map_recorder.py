import math

import pytest

from lookplangraph import InputError, load_scene
from lookplangraph.robots.map_recorder import MapRecorder

MAP = """\
# Surveyed in March.
agent: {at: hall}
places:
  - {id: hall, position: [0, 0], connects: [ward]}  # by the lifts
  - {id: ward, position: [6, 0]}
assets:
  - {id: desk, place: hall, position: [1, 1, 0.7]}
"""


@pytest.mark.parametrize("name", ["map.yaml", "map.json"])
def test_a_map_is_made_from_nothing(tmp_path, name):
    file = tmp_path / name
    MapRecorder(file).record_place("hall", (0, 0, 0))
    MapRecorder(file).record_place("ward", (6, 0, 1), ["hall"])
    MapRecorder(file).record_asset("bed", (5, 1, math.pi / 2), 0.8, None)
    scene = load_scene(file)
    assert scene.route("hall", "bed").places == ("hall", "ward")
    assert scene["bed"].position[:2] == pytest.approx((5, 1.8))
    assert scene["bed"].approach == pytest.approx((5, 1, 1.571))


def test_an_asset_that_is_recorded_again_keeps_its_height_and_the_file_its_comments(tmp_path):
    file = tmp_path / "map.yaml"
    file.write_text(MAP)
    scene = MapRecorder(file).record_asset("Desk", (2, 0, 0), 1, None)
    assert (len(scene.assets), scene["desk"].position) == (1, (3, 0, 0.7))
    assert file.read_text().startswith("# Surveyed in March.")
    assert "# by the lifts" in file.read_text()


def test_a_record_that_would_spoil_the_map_leaves_it_as_it_was(tmp_path):
    file = tmp_path / "map.yaml"
    file.write_text(MAP)
    with pytest.raises(InputError, match="wrad"):
        MapRecorder(file).record_place("store", (1, 2, 0), ["wrad"])
    assert file.read_text() == MAP
