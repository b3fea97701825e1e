import re

from ros.rig import PATIENCE
from typer.testing import CliRunner

from lookplangraph import load_scene
from lookplangraph.cli import app


def invoke(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    return result.exit_code, " ".join(result.output.split())


def test_check_lists_what_it_finds_and_moves_nothing(rigged):
    rig = rigged()
    skills = {"pick_up": "arm/skill", "turn_on": {"service": "lamp/on"}}
    spec = rig.spec(skills=skills, holding="gripper/holding", camera={"mount": {"xyz": "0 0 1.1"}})
    status, output = invoke("robot", "check", spec)
    assert status == 0, output
    for name in "navigate_to_pose tf camera/color/image_raw arm/skill lamp/on".split():
        assert f"/{rig.namespace}/{name}" in output
    assert "1.10 m above the floor" in output
    assert (rig["goals"], rig["skills"]) == ([], [])


def test_check_names_what_is_missing_or_of_a_mismatched_qos(rigged):
    rig = rigged()
    faults = {"skills": {"pick_up": "arm/grasp"}, "pose": "odom", "camera": {"reliable": True}}
    status, output = invoke("robot", "check", rig.spec(**faults, patience=5))
    assert status == 1
    assert f"nothing serves /{rig.namespace}/arm/grasp" in output
    assert re.search(f"Of that type there is [^.]*/{rig.namespace}/arm/skill", output)
    assert f"Nothing publishes /{rig.namespace}/odom" in output
    assert "image_raw has a mismatched QoS" in output


def test_a_map_is_made_on_the_spot_and_then_driven(rigged, tmp_path):
    rig, file = rigged(), tmp_path / "map.yaml"
    teleop = rig.robot()
    assert invoke("robot", "record", rig.spec(), file, "--place", "hall")[0] == 0
    assert rig.goto(teleop, "my_desk").ok
    assert invoke("robot", "record", rig.spec(), file, "--asset", "bench")[0] == 0
    assert rig.goto(teleop, "table0").ok
    rig.scene = load_scene(file)
    assert rig.start("near(bench)").result(PATIENCE).outcome == "done"
    assert rig["facing"] == "my_desk"
