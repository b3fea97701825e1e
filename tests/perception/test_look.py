"""The commands, with the real embedded vision model."""

import json
import shutil

import pytest
from support import command
from typer.testing import CliRunner

from lookplangraph.cli import app
from lookplangraph.cli.demo import FLAT
from lookplangraph.errors import InputError

EMPTY_ROOM = """\
format: 1
agent: {at: desk}
places: [{id: room}]
assets: [{id: desk, place: room}, {id: table, place: room}]
"""


def test_look_names_things_unasked_and_a_bad_file_costs_no_other(tmp_path):
    (tmp_path / "broken.jpg").write_text("not a picture")
    desk = FLAT / "pictures" / "desk.jpg"
    result = command("look", tmp_path / "broken.jpg", desk, "--json")
    assert result.returncode == 2 and "broken.jpg: not a picture" in result.stderr
    seen = json.loads(result.stdout)
    seen["objects"].sort(key=lambda found: found["class"])  # the order varies with number format
    objects = [{"class": "camera", "count": 1}, {"class": "laptop", "count": 1}]
    assert seen == {"image": str(desk), "objects": objects}


def test_given_classes_are_told_from_their_look_alikes():
    desk = FLAT / "pictures" / "desk.jpg"
    result = command("look", desk, "--classes", "laptop, tv, camera, Cell Phone, banana")
    assert result.stdout == f"{desk}: laptop, camera\n"


def test_a_run_over_real_photos_finds_what_the_map_lacks(shared_data, tmp_path):
    (tmp_path / "map.yaml").write_text(EMPTY_ROOM)
    shutil.copy(shared_data / "photos" / "000000196608.jpg", tmp_path / "desk.jpg")
    shutil.copy(shared_data / "photos" / "000000458756.jpg", tmp_path / "table.jpg")
    goal = "ontop(banana, desk)"
    result = command("run", tmp_path / "map.yaml", "--photos", tmp_path, "--goal", goal, "--json")
    episode = json.loads(result.stdout)
    assert (episode["outcome"], episode["success"]) == ("done", None)
    assert [(action["do"], *action["args"]) for action in episode["actions"][-4:]] == [
        ("discover", "table"),
        ("pick_up", "banana_1"),
        ("goto", "desk"),
        ("put_on", "banana_1", "desk"),
    ]


@pytest.mark.parametrize(
    "options", [["--classes", " , "], ["--classes", "a b c d e f"], ["--vision", "perfect"]]
)
def test_bad_options_are_refused_before_any_model_is_loaded(options):
    result = CliRunner().invoke(app, ["look", "a.jpg", *options])
    assert isinstance(result.exception, InputError)
    assert options[0] in str(result.exception)
