"""An empty file is enough, where Nav2, the localiser and the camera behave as the real ones do."""

import math
import re
from dataclasses import replace

import pytest
import yaml
from ros.rig import PATIENCE, soon
from ros.test_commands import invoke
from typer.testing import CliRunner

from lookplangraph import load_scene
from lookplangraph.cli import app
from lookplangraph.space import in_map

HOME = """\
agent: {at: hall}
places:
  - {id: hall, position: [0, 0], connects: [lounge]}
  - {id: lounge, position: [5, 0], connects: [bedroom]}
  - {id: bedroom, position: [10, 0]}
assets:
  - {id: bed, place: bedroom, position: [11.2, 1.2]}
"""
ROOMS = [[-2, -2, 2, 2], [2.5, -2.5, 7.5, 2.5], [7.7, -2.3, 12.3, 2.3]]
DOORWAYS = [[1.9, -0.5, 2.6, 0.5], [7.4, -0.5, 7.8, 0.5]]
TABLE, BED = [4.3, -0.7, 5.7, 0.7], [10.2, 0.2, 12.2, 2.2]
BOX_ROOM = [[-2, -2, 3.85, 2], [4, -1, 6, 1]]
"""The lounge is small and shut, and the hall's floor comes up to its wall."""


@pytest.fixture
def home(rigged, tmp_path):
    def furnished(*furniture, floor=ROOMS + DOORWAYS, **settings):
        rig = rigged(floor=floor, furniture=furniture, stops_short=0.24, **settings)
        (tmp_path / "home.yaml").write_text(HOME)
        rig.scene = load_scene(tmp_path / "home.yaml")
        return rig

    return furnished


def metres_from(rig, node):
    return math.dist(rig["pose"][:2], rig.scene[node].position[:2])


@pytest.mark.parametrize("has_planner", [True, False])
def test_a_table_in_the_middle_of_a_room_does_not_block_the_way(home, has_planner):
    rig = home(TABLE, has_planner=has_planner)
    robot = rig.robot()
    assert rig.goto(robot, "bedroom").ok
    assert metres_from(rig, "bedroom") < 0.3
    assert ("aborted" in rig.drives()) != has_planner


def test_a_room_on_the_way_is_passed_without_stopping_at_its_centre(home):
    rig = home(pace=1)
    assert rig.goto(rig.robot(), "bedroom").ok
    assert rig.drives() == ["cancelled", "succeeded"]


def test_a_room_with_a_table_in_the_middle_is_arrived_in(home):
    rig = home(TABLE)
    assert rig.start("near(lounge)").result(PATIENCE).outcome == "done"
    assert metres_from(rig, "lounge") < 1.3


@pytest.mark.parametrize("size", [None, (2, 2, 0.5)])
def test_a_large_bed_is_reached_whether_or_not_the_map_knows_its_size(home, size):
    rig = home(BED)
    rig.scene.put(replace(rig.scene["bed"], size=size))
    robot = rig.robot()
    assert rig.goto(robot, "bed").ok
    assert (robot.status().at, "aborted" in rig.drives()) == ("bed", False)
    x, y, _ = rig["goals"][-1]["pose"]
    assert not size or max(11.2 - x, 1.2 - y) > 1.25  # The goal itself is clear of the bed.


def test_a_chair_on_the_approach_pose_leads_to_another(home):
    rig = home([10.9, 0.9, 11.5, 1.5], [9.5, 0.6, 10.8, 1.8])
    rig.scene.put(replace(rig.scene["bed"], approach=(10.3, 1.2, 0)))
    assert rig.goto(rig.robot(), "bed").ok
    x, y, yaw = rig["goals"][-1]["pose"]
    assert yaw == pytest.approx(math.atan2(1.2 - y, 11.2 - x))
    assert metres_from(rig, "bed") < 1.7


def test_a_drive_that_sticks_near_the_furniture_leads_to_another_spot(rigged):
    rig = rigged(drives=["stick"])
    assert rig.goto(rig.robot(), "counter0").ok
    assert rig.drives() == ["aborted", "succeeded"]
    assert rig["goals"][0]["pose"] != rig["goals"][1]["pose"]


@pytest.mark.parametrize("codes", [True, False])
@pytest.mark.parametrize("target", ["bedroom", "bed"])
def test_a_shut_door_is_still_a_blocked_way_even_with_no_error_codes(home, target, codes):
    rig = home(floor=ROOMS + DOORWAYS[:1], has_error_codes=codes)
    result = rig.goto(rig.robot(), target)
    assert (result.outcome, result.blocked) == ("no_path", "bedroom")


def test_the_other_side_of_a_wall_is_not_the_room(home):
    rig = home(floor=BOX_ROOM)
    result = rig.goto(rig.robot(), "lounge")
    assert (result.outcome, result.blocked) == ("no_path", "lounge")


@pytest.mark.parametrize("localiser", ["tf alone", "topic alone"])
def test_the_pose_comes_from_tf_or_else_from_a_topic(rigged, tmp_path, localiser):
    rig = rigged(localiser=localiser)
    assert rig.goto(rig.robot(), "bathroom").ok
    assert invoke("robot", "record", rig.spec(), tmp_path / "map.yaml", "--place", "wc")[0] == 0
    assert load_scene(tmp_path / "map.yaml")["wc"].position == pytest.approx(
        rig.scene["bathroom"].position, abs=0.01
    )


@pytest.mark.parametrize("driver", ["orbbec", "gazebo", "stretch"])
def test_the_first_look_has_positions_though_amcl_dates_its_transform_ahead(rigged, driver):
    rig = rigged(driver=driver, camera_in_tf="level")
    [depth] = rig.robot().look(rig.scene["table0"]).depths
    assert in_map((0, 0, 1), depth.camera_pose) == pytest.approx((1, 0, 1.2), abs=1e-6)


def test_a_camera_with_no_depth_still_looks_and_tf_says_which_way_is_up(rigged):
    rig = rigged(driver="turtlebot4", camera_in_tf="on its side")
    pictures = rig.robot().look(rig.scene["table0"])
    assert (len(pictures.images), pictures.depths, pictures.turns) == (1, (), [3])


@pytest.mark.parametrize(
    ("driver", "advice"),
    [("unaligned realsense", "align_depth.enable:=true"), ("turtlebot4", "i_pipeline_type: RGBD")],
)
def test_check_ends_with_how_to_get_depth(rigged, driver, advice):
    status, output = invoke("robot", "check", rigged(driver=driver).spec())
    assert status == 0, output
    assert advice in output.partition("conforms")[2]
    assert "infra1/image_rect_raw (" not in output


def test_check_prints_the_lines_that_choose_another_camera(rigged):
    rig = rigged(driver="stretch")
    output = CliRunner().invoke(app, ["robot", "check", rig.spec()]).output
    assert re.search(r"found\s+look: \S+/camera/color/image_raw", output)
    [lines] = re.findall(r"camera:\n  color: \S+gripper\S+\n  depth: \S+gripper\S+", output)
    assert rig.robot(**yaml.safe_load(lines)).look(rig.scene["table0"]).depths


@pytest.mark.parametrize(("sent", "level"), [(0.5, 0.5), (80.0, 0.8), (math.nan, None)])
def test_the_battery_is_in_the_status(rigged, monkeypatch, sent, level):
    robot = rigged(battery=sent).robot()
    soon(robot.battery.latest)
    assert robot.status().battery == pytest.approx(level)
    monkeypatch.setattr("lookplangraph.robots.ros2.topics.BATTERY_STALE_AFTER", 0)
    assert robot.status().battery is None


def test_the_drive_after_charging_undocks_first(rigged):
    rig = rigged()
    robot = rig.robot(skills={"charge": "arm/skill", "undock": "arm/skill"})
    assert rig.goto(robot, "table0").ok
    assert robot.charge(rig.scene["table0"]).ok
    assert rig.goto(robot, "bathroom").ok
    assert rig.goto(robot, "bedroom").ok
    assert [skill[0] for skill in rig["skills"]] == ["charge", "undock"]


def test_a_launch_files_namespace_and_clock_reach_the_node_that_drives(rigged, monkeypatch):
    rig = rigged(sim_time=True)
    launched = ["-r", "__node:=agent", "-r", f"__ns:=/{rig.namespace}", "-p", "use_sim_time:=true"]
    monkeypatch.setattr("sys.argv", ["lookplangraph", "ros", "--ros-args", *launched])
    robot = rig.robot(namespace="")
    assert robot.ros_node.node.get_name() != "agent"
    assert robot.clock() < 10**6
    assert rig.goto(robot, "table0").ok
