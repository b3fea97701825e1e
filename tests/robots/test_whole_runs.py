"""Whole runs on a robot that tells of its building only by what its skills answer."""

import pytest
from robot_support import CAFE, Barista
from support import scene_from

from lookplangraph import Agent, Result, RobotWorld, Sighting


def run(goal, world, scene=None, **options):
    return Agent().run("", scene or scene_from(CAFE), world, goal=goal, **options)


def moves(robot):
    return [call for call in robot.calls if not call.startswith("goto")]


def test_a_sites_skill_is_planned_and_its_result_handed_over(connect):
    robot = Barista()
    episode = run("brewed(cup); at(cup, noor)", connect(robot))
    assert episode.outcome == "done"
    assert moves(robot) == ["brew(cup_1, machine)", "pick_up(cup_1)", "hand_over(cup_1, noor)"]


def test_a_person_who_is_absent_is_looked_for(connect):
    robot = Barista()
    in_the_yard = lambda: robot.calls[-1] == "goto(yard)"  # noqa: E731
    robot.hand_over = lambda *nodes: Result.success() if in_the_yard() else Result.unmet("absent")
    assert run("at(cup, noor)", connect(robot)).outcome == "done"
    assert robot.calls[-1] == "goto(yard)"


def test_a_person_who_is_nowhere_gets_nothing(connect):
    episode = run("at(cup, noor)", connect(Barista(hand_over=Result.unmet("absent"))))
    assert episode.outcome in ("not_found", "gave_up")
    assert "still holding the cup" in episode.message


def test_a_detector_may_say_where_a_person_is(connect):
    robot = Barista(look=[Sighting("cup"), Sighting("person", attributes=("Noor",))])
    assert run("at(cup, noor)", connect(robot)).outcome == "done"
    assert robot.calls == ["goto(machine)", "pick_up(cup_1)", "hand_over(cup_1, noor)"]


@pytest.mark.parametrize("locked", [False, True])
def test_a_door_that_is_found_shut_is_opened_and_shut_again_unless_it_is_locked(connect, locked):
    robot = Barista(open=Result.unmet("locked") if locked else Result.success())
    robot.open = lambda door: robot.answer("open", door)
    robot.close = lambda door: robot.answer("close", door)

    def goto(target, route):
        if len(route) > 1 and (locked or "open(gate)" not in robot.calls):
            return Result.unmet("closed", blocked=route[-1])
        return robot.answer("goto", target)

    robot.goto = goto
    episode = run("near(bench)", connect(robot))
    if locked:
        assert episode.outcome != "done"
        assert "gate" in episode.message
    else:
        assert episode.outcome == "done"
        assert moves(robot) == ["open(gate)", "close(gate)"]


def test_furniture_that_is_absent_is_tried_in_the_other_rooms(connect):
    robot, tried = Barista(), []

    def goto(target, route):
        if target.id == "bench":
            tried.append(target.parent)
        return Result.unmet("absent") if target.parent == "yard" else Result.success()

    robot.goto = goto
    assert run("near(bench)", connect(robot)).outcome == "done"
    assert tried == ["yard", "bar"]


@pytest.mark.parametrize("before", ["wait", "turn_off"])
def test_a_cancel_on_either_side_of_a_wait_leaves_no_appliance_running(before):
    robot = Barista()
    robot.open = robot.close = robot.put_inside = lambda *nodes: Result.success()
    world = RobotWorld(robot)
    run = Agent().start(
        "", scene_from(CAFE), world, goal="hot(soup)", interactive=True, confirm=True
    )
    for event in run.events():
        if event.type == "question":
            if "turn_on(microwave)" in robot.calls and ("wait" in event.text) == (before == "wait"):
                run.cancel()
            else:
                run.answer(event.id, True)
    episode = run.result()
    assert (episode.outcome, moves(robot)) == (
        "cancelled",
        ["turn_on(microwave)", "turn_off(microwave)"],
    )
    assert "microwave was switched off" in episode.message
