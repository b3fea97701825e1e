import json
import math
import threading
from dataclasses import replace

import pytest
from ros.rig import PATIENCE, soon
from support import command

from lookplangraph import SetupError, Sighting
from lookplangraph.robots.skill_runner import SkillRunner
from lookplangraph.scene.observation import Seen

ARM = {"pick_up": "arm/skill", "put_on": "arm/skill", "brew": "arm/skill"}
RAISED = ((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 2), (0, 0, 0, 1))


def test_a_skills_goal_has_its_name_and_each_arguments_id_class_pose_and_box(rigged):
    rig = rigged()
    seen = Seen(Sighting("apple", box=(10, 20, 40, 80), position=(1, 0, 0.5)), camera_pose=RAISED)
    apple, desk = replace(rig.scene["gala"], seen=seen), rig.scene["my_desk"]
    assert SkillRunner(rig.robot(skills=ARM)).call("brew", apple, desk).ok
    assert rig["skills"] == [
        [
            "brew",
            {"id": "gala", "class": "apple", "position": [1, 0, 2.5], "box": [10, 20, 30, 60]},
            {"id": "my_desk", "class": "desk", "position": [*desk.position], "box": [0, 0, 0, 0]},
        ]
    ]


def test_a_skills_end_becomes_its_result_and_the_hand_its_status(rigged):
    rig = rigged(outcomes=["abort", "absent"])
    robot = rig.robot(skills=ARM, holding="gripper/holding")
    assert robot.status().holding is False
    results = [robot.pick_up(rig.scene["gala"]) for _ in range(3)]
    assert [result.outcome for result in results] == ["failed", "absent", "success"]
    assert results[0].message == "It broke."
    assert robot.status().holding is True


def test_stop_cancels_a_skills_goal(rigged):
    rig = rigged(outcomes=["stall"])
    runner = SkillRunner(rig.robot(skills=ARM))
    call = runner.start("pick_up", rig.scene["gala"])
    soon(lambda: rig["skills"])
    runner.stop()
    assert call.result().outcome == "stopped"


def test_a_trigger_serves_for_a_simple_skill(rigged):
    rig = rigged()
    robot = rig.robot(skills={"turn_on": {"service": "{id}/on"}})
    assert robot.turn_on(replace(rig.scene["gala"], id="lamp")).ok
    assert rig["skills"] == [["lamp/on"]]


@pytest.mark.parametrize("server", [{"service": "lamp/on"}, {"action": "arm/skill"}])
def test_a_server_that_never_answers_is_given_up_and_the_next_request_works(rigged, server):
    rig = rigged(outcomes=["silent"])
    robot, lamp = rig.robot(skills={"turn_on": server}, timeout=0.5), rig.scene["gala"]
    robot.stopping_time = 0.5
    with pytest.raises(SetupError, match=r"did not answer a (call|goal) within 1 s"):
        robot.turn_on(lamp)
    with pytest.raises(SetupError, match="cannot be reached"):
        robot.stop()
    assert SkillRunner(robot, timeout=PATIENCE).call("turn_on", lamp).ok


def test_a_skill_that_is_allowed_longer_is_waited_for_longer(rigged):
    rig = rigged(outcomes=["stall"])
    robot = rig.robot(skills=ARM, timeout=0.1)
    robot.stopping_time = 0.1
    call = SkillRunner(robot, timeout=PATIENCE).start("pick_up", rig.scene["gala"])
    soon(lambda: rig["skills"])
    assert not call.ended(1)
    robot.stop()
    assert call.ended(PATIENCE)
    assert call.result().outcome == "stopped"


def test_a_node_whose_thread_is_stuck_is_given_up_and_does_nothing_late(rigged, monkeypatch):
    ros_node = rigged().robot().ros_node
    stuck, release, done = threading.Event(), threading.Event(), []
    ros_node.call(ros_node.node.create_timer, 0.01, lambda: stuck.set() or release.wait(PATIENCE))
    assert stuck.wait(PATIENCE)
    with monkeypatch.context() as patch:
        patch.setattr("lookplangraph.robots.ros2.ros_node._STUCK", 0.2)
        with pytest.raises(SetupError, match="has not responded"):
            ros_node.call(done.append, "late")
    release.set()
    ros_node.call(done.append, "next")
    assert done == ["next"]


def test_a_skill_that_is_not_mapped_is_known_before_the_robot_sets_off(rigged):
    rig = rigged()
    robot = rig.robot()
    assert robot.pick_up(rig.scene["gala"]).outcome == "unable"
    episode = rig.start("ontop(gala, my_desk)", robot).result(PATIENCE)
    assert (episode.outcome, rig["goals"]) == ("impossible", [])


STALE_MAP = """\
agent: {at: kitchen}
places:
  - {id: kitchen, position: [0.6, 0.25], connects: [bathroom]}
  - {id: bathroom, position: [-1.9, 2.25]}
assets:
  - {id: table, place: kitchen, position: [0.85, -0.5]}
  - {id: counter, place: bathroom, position: [-2.45, 2.5]}
objects: [{id: mug, ontop: table}]
"""


def test_a_whole_task_with_a_stale_map_real_frames_and_the_embedded_vision(
    rigged, shared_data, tmp_path
):
    frames = {"table0": "cleargrasp123_transparent", "counter0": "cleargrasp130_opaque"}
    rig = rigged(frames={at: str(shared_data / "rgbd" / stem) for at, stem in frames.items()})
    mount = {"xyz": [0.2, 0, 1.2], "rpy": [0, math.radians(46), 0]}
    spec = rig.spec(skills=ARM, holding="gripper/holding", camera={"mount": mount})
    (tmp_path / "map.yaml").write_text(STALE_MAP)
    goal = "ontop(mug, table)"
    result = command("run", tmp_path / "map.yaml", "--goal", goal, "--robot", spec, "--json")
    assert result.returncode == 0, result.stdout + result.stderr
    looks = [a["args"] for a in json.loads(result.stdout)["actions"] if a["do"] == "discover"]
    assert (looks[0], ["counter"] in looks) == (["table"], True)
    [(grasp, mug), (release, _, table)] = rig["skills"]
    assert (grasp, mug["class"], release, table["id"]) == ("pick_up", "mug", "put_on", "table")
    assert mug["position"] == pytest.approx([-2.45, 2.5, 0.75], abs=0.4)
    assert min(mug["box"][2:]) > 50
    assert rig["facing"] == "table0"
