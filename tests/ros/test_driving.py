import math
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from ros.rig import PATIENCE, StandInProcess, soon

from lookplangraph.robots.ros2.ros_node import interface

SHORT_LEASE = str(Path(__file__).with_name("short_lease.xml"))


def test_a_drive_stops_facing_the_asset(rigged):
    rig = rigged()
    robot = rig.robot()
    assert (robot.status().at, robot.status().pose) == (None, pytest.approx((0, 0, 0)))
    assert rig.goto(robot, "counter0").ok
    [(x, y, yaw)] = [goal["pose"] for goal in rig["goals"]]
    ahead = x + 0.8 * math.cos(yaw), y + 0.8 * math.sin(yaw)
    assert ahead == pytest.approx(rig.scene["counter0"].position[:2])
    assert robot.status().at == "counter0"


def test_an_approach_pose_is_used_as_it_is(rigged):
    rig = rigged()
    rig.scene.put(replace(rig.scene["table0"], approach=(0.1, -0.5, 0.25)))
    assert rig.goto(rig.robot(), "table0").ok
    assert rig["pose"] == pytest.approx([0.1, -0.5, 0.25])


def test_each_end_of_a_goal_becomes_its_result(rigged):
    rig = rigged(drives=["reject", "abort", "no_path", "lie"])
    robot = rig.robot()
    results = [rig.goto(robot, "bedroom") for _ in range(4)]
    assert [result.outcome for result in results] == ["unable", "failed", "no_path", "failed"]
    assert results[2].blocked == "bedroom"
    assert "the pose is elsewhere" in results[3].message


def test_an_aborted_goal_is_tried_again_and_a_blocked_way_gone_round(rigged):
    rig = rigged(drives=["abort", "no_path"])
    episode = rig.start("near(bedroom)").result(PATIENCE)
    assert (episode.outcome, rig.drives()[-1]) == ("done", "succeeded")
    assert rig["goals"][2]["pose"][:2] == pytest.approx(rig.scene["bathroom"].position[:2])


def test_a_cancel_in_mid_drive_waits_for_the_answer(rigged):
    rig = rigged(drives=["stall"])
    run = rig.start("near(my_desk)")
    rig.until_stalled()
    run.cancel()
    assert (run.result(PATIENCE).outcome, rig.drives()) == ("cancelled", ["cancelled"])


@pytest.mark.parametrize("operator", ["cancels", "drives"])
def test_an_operator_who_takes_over_ends_the_run(rigged, operator):
    rig = rigged(drives=["stall"])
    run, other = rig.start("near(my_desk)"), rig.robot()
    rig.until_stalled()
    if operator == "drives":
        assert rig.goto(other, "table0").ok
    else:
        cancel, ros_node = interface("action_msgs/srv/CancelGoal"), other.ros_node
        name = "navigate_to_pose/_action/cancel_goal"
        client = ros_node.call(ros_node.node.create_client, cancel, name)
        soon(client.service_is_ready)
        ros_node.call(client.call_async, cancel.Request())
    episode = run.result(PATIENCE)
    assert (episode.outcome, len(episode.actions)) == ("cancelled", 1)
    assert "stopped from outside" in episode.message


def test_two_robots_keep_to_their_namespaces_and_a_killed_server_ends_only_its_run(rigged):
    with closing(StandInProcess(FASTDDS_DEFAULT_PROFILES_FILE=SHORT_LEASE)) as doomed:
        first, second = rigged(doomed, drives=["stall"]), rigged()
        run = first.start("near(my_desk)")
        first.until_stalled()
        assert (len(first["goals"]), second["goals"]) == (1, [])
        doomed.process.kill()
        assert second.start("near(counter0)").result(PATIENCE).outcome == "done"
        assert second["facing"] == "counter0"
        episode = run.result(PATIENCE)
    assert episode.outcome == "error"
    assert f"/{first.namespace}/navigate_to_pose died during a goal" in episode.message


def test_with_no_server_the_run_names_it(rigged):
    rig = rigged()
    episode = rig.start("near(bedroom)", rig.robot(navigate="go", patience=1)).result(PATIENCE)
    assert episode.outcome == "error"
    assert "/go as a nav2_msgs/action/NavigateToPose" in episode.message
