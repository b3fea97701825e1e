"""What needs no ROS. The rest is in tests/ros."""

import sys
from pathlib import Path

import pytest

from lookplangraph import InputError, SetupError, load_robot
from lookplangraph.robots.ros2.config import RosConfig, load_config

EXAMPLE = Path(__file__).parents[2] / "ros/lookplangraph_bringup/config/robot.yaml"


def config_from(text, folder):
    (folder / "robot.yaml").write_text(text)
    return load_config(folder / "robot.yaml")


def test_the_example_names_every_key_and_sets_the_defaults(tmp_path):
    assert load_config(EXAMPLE).model_dump(exclude={"format"}) == RosConfig().model_dump(
        exclude={"format"}
    )
    keys = [*RosConfig.model_fields, *type(RosConfig().camera).model_fields]
    assert [key for key in keys if f"{key}:" not in EXAMPLE.read_text()] == []


def test_an_empty_file_is_read_without_a_warning(tmp_path, caplog):
    assert config_from("", tmp_path) == RosConfig()
    assert caplog.text == ""


def test_names_are_in_the_namespace_unless_they_start_with_a_slash(tmp_path):
    config = config_from("namespace: /robot_1/\nskills: {Pick up: /arm/skill}", tmp_path)
    assert config.resolve(config.navigate) == "/robot_1/navigate_to_pose"
    assert config.resolve(config.skills["pick_up"].name) == "/arm/skill"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("camera: {colour: image}", "Did you mean color"),
        ("camera: {mount: {xyz: [0, 0, 1], rpy: [0, 30, 0]}}", "looks like degrees"),
        ("navigate: navigate to pose", "not a ROS name"),
        ("skills: {goto: base/skill}", "goto, which is built in"),
        ("skills: {open: {action: a, service: b}}", "either an action or a service"),
        ("skills: [pick_up]", "map each skill to its server"),
        ("format: 2", "upgrade"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=f"(?i){message}"):
        config_from(text, tmp_path)


def test_without_ros_the_error_says_where_it_comes_from(monkeypatch):
    monkeypatch.setitem(sys.modules, "rclpy", None)
    with pytest.raises(SetupError, match="Source your ROS 2"):
        load_robot(f"ros2:{EXAMPLE}")
