import threading

import pytest
from robot_support import TOY_MAP, ToyRobot, toy
from support import command

from lookplangraph import Result, Robot, Sighting, Status, load_scene
from lookplangraph.robots.conformance import Trial, inspect_class


def wrongs(findings):
    return " ".join(finding.text for finding in findings if finding.wrong)


@pytest.fixture
def scene():
    return load_scene(TOY_MAP)


def test_the_example_passes_and_a_trial_leaves_things_as_they_were(scene):
    robot = toy()
    assert wrongs([*inspect_class(ToyRobot), *Trial(robot, scene).run()]) == ""
    assert (robot.things, robot.shut) == (ToyRobot().things, {"cupboard"})
    assert {"pick_up", "put_on", "open", "close"} <= set(robot.calls)


def test_mistakes_in_the_class_are_named():
    class Muddled(Robot):
        timeout = "long"

        def go_to(self, target, route): ...
        async def look(self, asset): ...
        def put_on(self, item): ...

    found = wrongs(inspect_class(Muddled))
    for text in (
        "Should go_to have this name?",
        "look must be a plain function",
        "put_on cannot be called as put_on(self, item, target)",
        "stop(self) is not defined",
        "timeout must be a number",
    ):
        assert text in found


@pytest.mark.slow
def test_without_move_the_robot_is_not_even_made(tmp_path):
    (tmp_path / "homing.py").write_text(
        "from lookplangraph import Robot\n"
        "class Arm(Robot):\n"
        "    def __init__(self): open('moved', 'w')\n"
        "    def goto(self, target, route): ...\n"
        "    def look(self, asset): ...\n"
        "    def stop(self): ...\n"
    )
    assert command("robot", "check", "homing:Arm", cwd=tmp_path).returncode == 0
    assert not (tmp_path / "moved").exists()
    result = command("robot", "check", "homing:Arm", "--move", TOY_MAP, cwd=tmp_path)
    assert result.returncode == 1
    assert "goto returned NoneType" in result.stdout


@pytest.mark.parametrize(
    ("faults", "message"),
    [
        ({"pick_up": lambda skill, item: Result.success()}, "not there gave success"),
        ({"put_on": lambda skill, *args: Result.failed()}, 'not Result.unmet("not_held")'),
        ({"look": lambda skill, asset: [Sighting("sock")]}, "should see the map's apple"),
        ({"goto": lambda skill, *args: Result.success()}, "status says at='hall'"),
        ({"open": lambda skill, door: {}["hinge"]}, "open raised KeyError"),
        ({"stop": lambda skill: 1 / 0}, "stop raised ZeroDivisionError"),
    ],
)
def test_a_trial_finds_dishonest_skills(scene, faults, message):
    assert message in wrongs(Trial(toy(**faults), scene).run())


def test_a_trial_keeps_the_rules(scene):
    scene.rules = scene.rules.extended(["stay out of the kitchen"], scene)
    robot, visited = toy(), set()
    robot.status = lambda: visited.add(robot.at) or Status()
    assert wrongs(Trial(robot, scene).run()) == ""
    assert visited == {"hall", "desk"}


def test_a_trial_finds_a_drive_that_ignores_stop(scene):
    release = threading.Event()

    def deaf(skill, *args):
        return release.wait() if "close" in robot.calls else skill(*args)

    robot = toy(goto=deaf)
    robot.stopping_time = 0.3
    assert "ran on for 0.3 s after stop" in wrongs(Trial(robot, scene).run())
    release.set()
