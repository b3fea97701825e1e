"""Charging between tasks."""

from datetime import timedelta

from care_home import HOME, PATIENCE, at_rest, home, say, until
from robot_support import serving
from support import scene_from

from lookplangraph import Result, RobotWorld, Session, Site, load_robot

TASKS = [f"goal: ontop(vase, {spot})" for spot in ("desk", "sofa", "table", "shelf")]


def test_it_works_all_day_and_is_never_flat(start, robot):
    robot.battery, robot.drain = 0.5, 0.03
    session, levels = start(), []
    session.listen(lambda event: levels.append(robot.battery))
    turns = [session.say(task) for task in TASKS * 3]
    assert {turn.result(PATIENCE).outcome for turn in turns} == {"done"}
    assert "charge(dock)" in robot.calls and min(levels) > 0.1


def test_it_puts_its_load_down_before_it_docks(start, robot):
    robot.battery = 1.0
    session = start()
    say(session, "goal: holding(vase)")
    robot.battery = 0.2
    until(lambda: robot.battery >= 0.9)
    assert (robot.scene.holding, robot.scene.agent_at) == (None, "dock")
    at_rest(session)
    assert "of my own accord" in say(session, "Who asked for that?").answer


def test_a_robot_over_http_tells_its_battery_and_charges(robot):
    robot.battery = 0.2
    with serving(robot) as server, Session(Site(home()), RobotWorld(load_robot(server.url))):
        until(lambda: robot.battery >= 0.9)


def test_a_task_waits_for_a_dock_that_charges_slowly(start, robot):
    robot.battery, robot.charge = 0.1, lambda dock: Result.success()
    session = start()
    turn = session.say(TASKS[0])
    until(lambda: robot.scene.agent_at == "dock" and session.running is None)
    assert turn.episode is None and robot.calls == ["goto(dock)"]
    robot.battery = 0.6
    assert turn.result(PATIENCE).outcome == "done"


def test_a_dock_that_does_not_charge_is_an_alarm(start, robot, time):
    robot.battery, robot.charge = 0.1, lambda dock: Result.success()
    session = start()
    turn = session.say(TASKS[0])
    until(lambda: robot.scene.agent_at == "dock" and session.running is None)
    time.advance(timedelta(minutes=11))
    assert turn.result(PATIENCE).outcome == "impossible"
    assert "not charging" in session.alarms[0].text and robot.calls == ["goto(dock)"]


def test_with_no_dock_it_starts_no_task_that_it_is_unlikely_to_finish(start, robot):
    robot.battery = 0.1
    session = start(scene=scene_from(HOME.replace(", can: [charge]", "")))
    refused = say(session, TASKS[0])
    assert (refused.outcome, robot.calls) == ("impossible", []) and "10%" in refused.message


def test_a_robot_that_was_stopped_does_not_drive_off_to_charge(start, robot):
    robot.battery = 1.0
    session = start()
    session.stop()
    robot.battery = 0.1
    assert "battery" in until(lambda: session.alarms)[0].text
    assert robot.calls == []
