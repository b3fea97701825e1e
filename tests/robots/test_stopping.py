"""Stopping a robot from another thread, or from outside the agent."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from robot_support import TOY_MAP, toy

from lookplangraph import Action, Result, RobotWorld, SetupError, load_scene
from lookplangraph.environments.base import StoppedError
from lookplangraph.robots.skill_runner import SkillCall

DRIVE = Action.parse("goto(table)")


def test_an_interrupt_reaches_stop_during_a_skill_and_no_skill_follows_in_that_run():
    driving, arrive = threading.Event(), threading.Event()

    def drive(skill, *args):
        driving.set()
        arrive.wait()
        return skill(*args)

    robot, scene = toy(goto=drive), load_scene(TOY_MAP)
    robot.stopping_time = 60
    world = RobotWorld(robot)
    world.claim()
    with ThreadPoolExecutor() as pool:
        execution = pool.submit(world.execute, DRIVE, scene)
        assert driving.wait(60)
        world.interrupt()
        assert robot.halted.wait(60)
        arrive.set()
        assert not execution.exception().outside
    with pytest.raises(StoppedError):
        world.execute(DRIVE, scene)
    assert robot.calls.count("goto") == 1
    world.release()
    world.interrupt()
    assert world.execute(Action.parse("goto(desk)"), scene).refusal is None


def test_a_stop_from_outside_is_no_failure_to_try_again():
    world = RobotWorld(toy(goto=lambda skill, *args: Result.stopped("The red button is down.")))
    with pytest.raises(StoppedError, match=r"from outside\. The red button is down") as stop:
        world.execute(DRIVE, load_scene(TOY_MAP))
    assert stop.value.outside


def test_one_robot_takes_one_run_through_whichever_world():
    robot = toy()
    first, second = RobotWorld(robot), RobotWorld(robot)
    first.claim()
    for world in (first, second):
        with pytest.raises(SetupError, match="already has a run"):
            world.claim()
    first.release()
    second.claim()
    second.release()


def test_a_skill_that_is_abandoned_before_its_thread_runs_never_begins():
    robot = toy()
    call = SkillCall(robot, "open", (load_scene(TOY_MAP)["cupboard"],), time_limit=60)
    call.abandon()
    assert call.start().ended(60)
    assert (robot.calls, call.error) == ([], None)


@pytest.mark.parametrize("method", ["status", "stop"])
@pytest.mark.parametrize("fault", ["did not return", "raised OSError"])
def test_a_status_or_a_stop_that_hangs_or_raises_is_an_error(method, fault):
    release = threading.Event()

    def broken():
        if fault == "did not return":
            release.wait(60)
        raise OSError("no link")

    robot = toy()
    robot.timeout = robot.stopping_time = 0.1 if fault == "did not return" else 60
    setattr(robot, method, broken)
    with pytest.raises(SetupError, match=f"{method} {fault}"):
        getattr(RobotWorld(robot), method)()
    release.set()
