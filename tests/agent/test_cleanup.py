"""Nothing is left running or open without an alarm, however a run ends."""

import pytest
from robot_support import done, scripted
from support import command, flat, scene_from

from lookplangraph import Agent, GraphWorld, InputError, Result, Robot, RobotWorld, Sighting, Status
from lookplangraph.memory import Memory
from lookplangraph.memory.safety_register import Duty, SafetyRegister

KITCHEN = """
agent: {at: kitchen}
places: [kitchen]
assets: [{id: table, place: kitchen}, {id: stove, place: kitchen, seconds: 0.01}]
objects: [{id: soup, ontop: stove}]
"""
WALKS_AWAY = "turn_on(stove); goto(table); goto(kitchen)"


class Cook(Robot):
    """A stand-in whose camera tells no states. `faults` replace what a skill does."""

    def __init__(self, **faults):
        self.is_on, self.faults, self.calls = False, faults, []

    def goto(self, target, route):
        return self.answer("goto")

    def look(self, asset):
        return [Sighting("soup")] * (asset.id == "stove")

    def stop(self):
        self.faults.get("stop", lambda: None)()

    def turn_on(self, target):
        self.is_on = True
        return self.answer("turn_on")

    def turn_off(self, target):
        self.is_on = "turn_off" in self.faults
        return self.answer("turn_off")

    def answer(self, skill):
        self.calls.append(skill)
        return self.faults.get(skill, Result.success)()


class FakeStore(dict):
    """A stand-in for a safety register's store."""

    def read(self):
        return list(self.values())

    def write(self, entry):
        self[entry.id] = entry

    def erase(self, entry):
        self.pop(entry.id, None)


def cook(plan, robot, safety=None, words="Heat the soup", max_steps=None, **options):
    memory = Memory(scene_from(KITCHEN), safety=safety)
    agent = Agent(scripted(plan) if plan else "goal", max_steps=max_steps)
    return agent.run(words, memory, RobotWorld(robot), **options), memory.safety


def raising(error):
    def fault(*args):
        raise error

    return fault


@pytest.mark.parametrize("max_steps", [1, 2, 40])
def test_the_stove_goes_off_at_a_step_limit_and_when_a_planner_is_done(max_steps):
    robot = Cook()
    episode, safety = cook(WALKS_AWAY, robot, max_steps=max_steps)
    assert (robot.is_on, safety.duties, safety.alarms) == (False, [], [])
    assert "stove was switched off." in episode.message


def test_what_the_map_had_on_is_switched_off_if_the_robot_switched_it_on():
    robot, scene = Cook(), scene_from(KITCHEN.replace("seconds", "states: [turned_on], seconds"))
    episode = Agent().run("", scene, RobotWorld(robot), goal="hot(soup); near(table)")
    assert (episode.outcome, robot.is_on, done(episode)[-1]) == ("done", False, "goto(table)")


@pytest.mark.parametrize(
    ("words", "goal"), [("Please turn the stove on", None), ("", "turned_on(stove)")]
)
def test_what_the_task_asks_to_have_on_stays_on(words, goal):
    robot = Cook()
    _, safety = cook(WALKS_AWAY, robot, words=words, goal=goal)
    assert (robot.is_on, safety.duties, safety.alarms) == (True, [], [])


@pytest.mark.parametrize("error", [BrokenPipeError(), InputError("The disk is full.")])
def test_the_stove_goes_off_though_every_listener_call_fails_from_then_on(error):
    robot = Cook()

    def fail_once_the_stove_is_reached(event):
        if len(robot.calls) > 1:
            raise error

    with pytest.raises(type(error)):
        cook(WALKS_AWAY, robot, on_event=fail_once_the_stove_is_reached)
    assert ("turn_on" in robot.calls, robot.is_on) == (True, False)


def test_the_robot_is_released_though_the_listener_exits_at_every_alarm():
    def exit_at_an_alarm(event):
        if event.type == "alarm":
            raise SystemExit

    safety, world = SafetyRegister(), RobotWorld(Cook())
    for unmapped in ("oven", "kettle", "iron"):
        safety.undertake(Duty(node=unmapped, do="turn_off"))
    memory = Memory(scene_from(KITCHEN), safety=safety)
    with pytest.raises(SystemExit):
        Agent().run("", memory, world, goal="near(table)", on_event=exit_at_an_alarm)
    assert Agent().run("", memory, world, goal="near(table)").outcome == "done"


def test_the_stove_goes_off_when_a_step_is_declined():
    robot = Cook()
    episode, _ = cook(WALKS_AWAY, robot, confirm=lambda action: not robot.is_on)
    assert (episode.outcome, robot.calls[-2:]) == ("gave_up", ["turn_on", "turn_off"])


def test_the_duty_is_stored_before_the_switch_is_touched():
    store, stored = FakeStore(), []
    robot = Cook(turn_on=lambda: stored.extend(store) or Result.success())
    cook(WALKS_AWAY, robot, SafetyRegister(store))
    assert (stored, store) == (["turn_off(stove)"], {})


def test_a_duty_that_cannot_be_stored_is_not_incurred():
    store, robot = FakeStore(), Cook()
    store.write = raising(InputError("The disk is full."))
    with pytest.raises(InputError, match="disk is full"):
        cook(WALKS_AWAY, robot, SafetyRegister(store))
    assert "turn_on" not in robot.calls


def test_a_duty_from_before_a_kill_comes_before_the_task():
    store = FakeStore()
    store.write(Duty(node="stove", do="turn_off"))
    episode, _ = cook(None, Cook(), SafetyRegister(store), goal="near(table)")
    assert (done(episode), store) == (["goto(stove)", "turn_off(stove)", "goto(table)"], {})


def test_a_switch_that_may_or_may_not_have_worked_is_switched_off():
    robot = Cook(turn_on=Result.failed)
    cook(WALKS_AWAY, robot)
    assert not robot.is_on


def test_an_alarm_stands_until_it_is_acknowledged():
    store, events = FakeStore(), []
    robot = Cook(turn_off=lambda: Result.failed("The knob is stuck."))
    episode, _ = cook(WALKS_AWAY, robot, SafetyRegister(store), on_event=events.append)
    (alarm,) = SafetyRegister(store).alarms
    assert "stove may still be on" in alarm.text and "knob is stuck" in alarm.text
    assert alarm.text in episode.message
    assert [event.id for event in events if event.type == "alarm"] == [alarm.id]
    _, safety = cook("goto(table)", Cook(), SafetyRegister(store))
    assert (safety.duties, safety.alarms) == ([], [alarm])
    safety.acknowledge(alarm.id)
    assert store == {}


def test_acknowledging_an_alarm_relieves_the_robot_of_the_duty():
    _, safety = cook(WALKS_AWAY, Cook(turn_off=Result.failed))
    safety.acknowledge(safety.alarms[0].id)
    assert done(cook("goto(table)", Cook(), safety)[0]) == ["goto(table)"]
    with pytest.raises(InputError, match="no open alarm"):
        safety.acknowledge("nothing")


def test_after_an_emergency_stop_nothing_moves_and_the_alarm_is_raised():
    robot = Cook()
    robot.faults["goto"] = lambda: Result.stopped() if robot.is_on else Result.success()
    episode, safety = cook(WALKS_AWAY, robot)
    assert (episode.outcome, robot.calls[-2:]) == ("cancelled", ["turn_on", "goto"])
    assert [alarm.duty for alarm in safety.alarms] == ["turn_off(stove)"]


def test_a_robot_that_cannot_be_stopped_is_an_alarm():
    robot = Cook(goto=raising(OSError("lost")), stop=raising(OSError("no link")))
    episode, safety = cook("goto(table)", robot)
    assert episode.outcome == "error"
    assert "may still be moving" in safety.alarms[0].text


@pytest.mark.parametrize("threaded", [False, True])
def test_the_fridge_is_shut_before_the_robot_waits_for_an_answer(threaded):
    class Curious(scripted("open(fridge_1); goto(fridge_1)")):
        def decide(self, feedback):
            if feedback and feedback.action.verb == "open":
                self.briefing.ask("Which milk?", ["this", "that"])
            return super().decide(feedback)

    world, doors, agent = GraphWorld(flat()), [], Agent(Curious)

    def ask(text, options):
        doors.append(world.scene["fridge_1"].closed)

    if threaded:
        agent.start("Get milk", flat(), world, ask=ask).result(60)
    else:
        agent.run("Get milk", flat(), world, ask=ask)
    assert doors == [True]


@pytest.mark.parametrize("max_steps", [2, 40])
def test_a_dropped_thing_is_in_the_final_message(max_steps):
    robot = Cook()
    robot.pick_up = lambda item: robot.answer("pick_up")
    robot.status = lambda: Status(holding=robot.calls[-1:] == ["pick_up"])
    episode, _ = cook("pick_up(soup); goto(table)", robot, max_steps=max_steps)
    report = "dropped the soup at or on the way to the table, and have not found it."
    assert report in episode.message


def test_a_thing_that_falls_during_the_last_skill_is_no_done():
    robot = Cook()
    robot.pick_up = lambda item: robot.answer("pick_up")
    robot.status = lambda: Status(holding=robot.calls[-1:] == ["pick_up"])
    episode, _ = cook("pick_up(soup); turn_off(stove)", robot)
    assert episode.outcome == "gave_up" and "dropped the soup" in episode.message


PRINTING_ROBOT = """
import os, signal, sys
from lookplangraph import Result, Robot, Sighting

class Cook(Robot):
    def goto(self, target, route): return Result.success()
    def look(self, asset): return [Sighting("soup")] * (asset.id == "stove")
    def stop(self): pass
    def turn_on(self, target):
        print("ROBOT on", file=sys.stderr, flush=True)
        self.then()
        return Result.success()
    def turn_off(self, target):
        print("ROBOT off", file=sys.stderr, flush=True)
        return Result.success()
    def then(self): pass

class Killed(Cook):
    def then(self): os.kill(os.getpid(), signal.SIGKILL)

class Unheard(Cook):
    def then(self):
        reader, writer = os.pipe()
        os.close(reader)
        os.dup2(writer, 1)
"""


def run_command(folder, robot, goal):
    (folder / "kitchen.yaml").write_text(KITCHEN)
    (folder / "cooks.py").write_text(PRINTING_ROBOT)
    options = ["--goal", goal, "--robot", f"cooks.py:{robot}", "--memory", "memory"]
    return command("run", "kitchen.yaml", *options, cwd=folder, timeout=120)


@pytest.mark.slow
def test_after_a_real_kill_the_next_command_switches_the_stove_off_first(tmp_path):
    assert run_command(tmp_path, "Killed", "hot(soup)").stderr == "ROBOT on\n"
    after = run_command(tmp_path, "Cook", "near(table)")
    assert (after.returncode, after.stderr) == (0, "ROBOT off\n")
    assert after.stdout.index("turn off the stove") < after.stdout.index("go to the table")


@pytest.mark.slow
def test_a_command_whose_output_is_closed_switches_the_stove_off_and_ends(tmp_path):
    assert run_command(tmp_path, "Unheard", "hot(soup)").stderr == "ROBOT on\nROBOT off\n"


@pytest.mark.parametrize(
    ("words", "stays_on"),
    [
        ("Turn on the stove", True),
        ("Turn on the stove, and turn off the lamp", True),
        ("Turn on the stove, warm the soup and turn it off", False),
        ("Switch the stove on. Afterwards switch off the stove.", False),
    ],
)
def test_a_planner_with_no_goal_leaves_on_only_what_the_words_leave_on(words, stays_on):
    robot = Cook()
    cook(WALKS_AWAY, robot, words=words)
    assert robot.is_on == stays_on


def test_a_planners_short_wait_does_not_cut_a_cycle_short():
    scene = scene_from(KITCHEN.replace("seconds: 0.01", "seconds: 2"))
    planner = scripted("turn_on(stove); wait(1); turn_off(stove)")
    episode = Agent(planner).run("Heat the soup", scene, RobotWorld(Cook()))
    assert [action.repair for action in episode.actions if action.do == "wait"] == [False, True]
