from importlib.resources import files

import numpy as np
import pytest

from lookplangraph import Agent, RobotWorld
from lookplangraph.formats.importers import import_map
from lookplangraph.formats.scenes.scene_file import scene_from_data, scene_to_data
from lookplangraph.robots.conformance import Trial
from lookplangraph.robots.pyrobosim_robot import PyRoboSim
from lookplangraph.robots.skill_runner import SkillRunner

pytestmark = pytest.mark.slow

WORLD = files("pyrobosim") / "data" / "roscon_2024_workshop_world.yaml"


@pytest.fixture
def sim():
    np.random.seed(0)
    return PyRoboSim(WORLD)


def pursue(goal, sim, **options):
    return Agent().run("", import_map(WORLD).scene, RobotWorld(sim), goal=goal, **options)


def where(sim, name):
    return sim.world.get_object_by_name(name).parent.parent.name


def test_the_adapter_conforms(sim):
    assert [f.text for f in Trial(sim, import_map(WORLD).scene).run() if f.wrong] == []


def test_a_moved_can_goes_into_a_shut_bin_although_doors_need_a_free_hand():
    np.random.seed(0)
    sim = PyRoboSim(file := WORLD.with_name("test_world.yaml"))
    sim.world.update_object("soda", loc="counter0_right")
    episode = Agent().run("", import_map(file).scene, RobotWorld(sim), goal="inside(coke, trash)")
    assert (episode.outcome, episode.success, where(sim, "soda")) == ("done", True, "trash")
    assert not sim.world.get_location_by_name("trash").is_open


def test_success_is_judged_from_pyrobosim(sim):
    def put_on(item, target):
        result = sim.put_inside(item, target)
        sim.world.update_object("bread0", loc="desk")  # Someone takes it at once.
        return result

    sim.put_on = put_on
    episode = pursue("ontop(bread, table)", sim)
    assert (episode.outcome, episode.success) == ("done", False)


def test_paths_keep_out_of_a_forbidden_room_past_shut_and_locked_doors(sim):
    [locked] = sim.world.get_hallways_from_rooms("dining", "kitchen")
    [shut] = sim.world.get_hallways_from_rooms("dining", "office")
    sim.world.close_location(locked)
    sim.world.lock_location(locked)
    sim.world.close_location(shut)
    visited, set_pose = set(), sim.robot.set_pose
    sim.robot.set_pose = lambda pose: set_pose(pose) or visited.add(sim.robot.location.name)
    episode = pursue("holding(soda)", sim, rules=["stay out of the trash"])
    assert episode.success
    assert "office" in visited
    assert "trash" not in visited


@pytest.mark.parametrize("mapped", [True, False])
def test_a_hallway_that_was_shut_is_opened_and_left_as_found(sim, mapped):
    hallways = [hall for hall in sim.world.hallways if "office" in hall.name]
    for hallway in hallways:
        sim.world.close_location(hallway)
    data = scene_to_data(import_map(WORLD).scene)
    scene = scene_from_data(data if mapped else data | {"doors": []})
    episode = Agent().run("", scene, RobotWorld(sim), goal="near(desk)")
    assert (episode.outcome, episode.success) == ("done", True)
    assert [action.do for action in episode.actions if action.ok].count("open") == 1
    assert not any(hallway.is_open for hallway in hallways)


def test_a_drive_that_overruns_is_cancelled_in_pyrobosim():
    sim, scene = PyRoboSim(WORLD, realtime_factor=0.2), import_map(WORLD).scene
    answer = SkillRunner(sim, timeout=1).call(
        "goto", scene["desk"], [scene["dining"], scene["office"]]
    )
    assert "was stopped" in answer.message
    assert not sim.robot.is_moving()
    assert sim.status().at != "desk"
