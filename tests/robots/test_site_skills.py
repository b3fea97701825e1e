"""A site's own skills, doors, people and time, on a robot in this process and over HTTP."""

import time

import pytest
from robot_support import CAFE, Barista, serving
from support import command

from lookplangraph import (
    Action,
    Agent,
    Observation,
    Result,
    RobotWorld,
    SetupError,
    Sighting,
    Status,
    load_robot,
)
from lookplangraph.memory import Memory


def play(world, scene, plan):
    """Execute actions one by one, as the loop would. It gives memory and the last refusal."""
    memory = Memory(scene)
    world.begin(memory)
    for action in (Action.parse(text, scene.domain) for text in plan.split(";")):
        if refusal := world.execute(action, memory.scene).refusal:
            memory.record_refusal(action, refusal)
            break
        memory.record_action(action)
    return memory, refusal


def test_a_declared_skill_is_the_method_of_that_name(connect, cafe):
    robot = Barista()
    memory, _ = play(connect(robot), cafe, "goto(machine); brew(cup_1, machine)")
    assert robot.calls[-1] == "brew(cup_1, machine)"
    assert (robot.last[0].states, robot.last[1].can) == ({"unbrewed"}, {"support", "brew"})
    assert "brewed" in memory.scene["cup_1"].states


def test_a_detector_may_report_the_sites_states_and_no_others(connect, cafe):
    robot = Barista(look=[Sighting("cup", states={"brewed"})])
    world = connect(robot)
    memory, _ = play(world, cafe, "goto(machine); discover(machine)")
    memory.observe("machine", world.look(cafe["machine"]))
    assert memory.scene["cup_1"].states == {"brewed"}
    robot.answers["look"] = Observation(states={"brewd"})
    with pytest.raises(SetupError, match="Did you mean brewed"):
        play(world, cafe, "goto(machine); discover(machine)")


@pytest.mark.parametrize("goal", ["brewed(cup)", "ontop(cup, bench)"])
def test_what_a_robot_cannot_do_is_known_before_it_sets_off(connect, cafe, goal):
    robot = Barista()
    robot.brew = None
    episode = Agent().run("", cafe, connect(robot), goal=goal)
    assert (episode.outcome, robot.calls) == ("impossible", [])


def test_a_server_offers_no_method_that_is_not_a_declared_skill(cafe):
    robot = Barista()
    with serving(robot) as server:
        remote = load_robot(server.url)
        assert remote.perform("brew", cafe["cup_1"], cafe["machine"]).outcome == "unable"
        remote._skills.append("answer")
        with pytest.raises(SetupError, match="400"):
            remote.perform("answer", cafe["cup_1"])
    assert robot.calls == []


@pytest.mark.slow
def test_robot_check_reads_the_sites_skills(tmp_path):
    (tmp_path / "cafe.yaml").write_text(CAFE)
    (tmp_path / "bot.py").write_text(
        "from lookplangraph import Robot\n"
        "class Bot(Robot):\n"
        "    def goto(self, target, route): ...\n"
        "    def look(self, asset): ...\n"
        "    def stop(self): ...\n"
        "    def brew(self, cup): ...\n"
    )
    result = command("robot", "check", "bot.py:Bot", "--site", "cafe.yaml", cwd=tmp_path)
    assert result.returncode == 1
    assert "brew cannot be called as brew(self, cup, machine)" in result.stdout


@pytest.mark.parametrize(
    ("answers", "plan", "cause", "node"),
    [
        ({"goto": Result("closed", blocked="yard")}, "goto(bench)", "closed", "gate"),
        ({"goto": Result.unmet("locked")}, "goto(bench)", "locked", "gate"),
        ({"goto": Result.unmet("absent")}, "goto(bench)", "absent", "bench"),
        ({"look": Result.unmet("absent")}, "goto(bench); discover(bench)", "absent", "bench"),
        (
            {"brew": Result.unmet("absent")},
            "goto(machine); brew(cup_1, machine)",
            "absent",
            "cup_1",
        ),
        (
            {"hand_over": Result.unmet("absent")},
            "goto(machine); pick_up(cup_1); hand_over(cup_1, noor)",
            "absent",
            "noor",
        ),
    ],
)
def test_a_refusal_names_the_door_furniture_or_person_at_fault(cafe, answers, plan, cause, node):
    _, refusal = play(RobotWorld(Barista(**answers)), cafe, plan)
    assert (refusal.cause, refusal.node) == (cause, node)


def test_a_hand_that_stays_full_has_handed_nothing_over(cafe):
    robot = Barista()
    robot.status = lambda: Status(holding="pick_up(cup_1)" in robot.calls)
    plan = "goto(machine); pick_up(cup_1); hand_over(cup_1, noor)"
    memory, refusal = play(RobotWorld(robot), cafe, plan)
    assert (refusal.cause, memory.scene.holding) == ("failed", "cup_1")


def test_the_agent_waits_unless_the_robot_runs_the_whole_cycle(connect, cafe):
    robot, plan = Barista(), "goto(microwave); turn_on(microwave); wait({})"
    began = time.monotonic()
    play(connect(robot), cafe, plan.format(0.3))
    assert time.monotonic() - began >= 0.3
    robot.runs_whole_cycle = True
    world = connect(robot)
    play(world, cafe, plan.format(86400))
    assert (world.timed, robot.last[0].seconds) == (False, 0.3)


@pytest.mark.slow
def test_a_skills_own_seconds_are_added_to_its_time_limit(cafe):
    robot = Barista()
    robot.brew = lambda cup, machine: time.sleep(2.2) or Result.success()
    cafe.agent_at = "machine"
    assert play(RobotWorld(robot, timeout=2), cafe, "brew(cup_1, machine)")[1] is None
