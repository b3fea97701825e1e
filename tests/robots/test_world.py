import signal
import threading
import time

import pytest
from PIL import Image
from robot_support import TOY_MAP, ToyRobot, at_first, done, pursue, scripted, toy

from lookplangraph import (
    Agent,
    InputError,
    Interrupted,
    Observation,
    Result,
    RobotWorld,
    SetupError,
    Sighting,
    Status,
    load_robot,
    load_scene,
)
from lookplangraph.agent.recovery import TRIES

TIDY = "inside(mug, cupboard)"


def slips(skill, *args):
    return Result.failed("It slipped.")


class Numb(ToyRobot):
    def status(self):
        return Status()


def test_a_robot_finds_a_moved_mug_and_gets_nodes_with_poses_and_routes():
    drives = []

    def goto(skill, target, route):
        drives.append((target.id, target.position, [place.id for place in route]))
        return skill(target, route)

    robot = toy(goto=goto)
    episode = pursue(TIDY, robot)
    assert (episode.outcome, episode.success) == ("done", None)
    assert robot.things["cupboard"] == ["plate", "mug"]
    assert drives[0] == ("table", (4.5, 1.0, 0.7), ["hall", "kitchen"])


def test_pictures_go_to_the_vision_model():
    class Eyes:
        def see(self, pictures, query, usage):
            assert [picture.mode for picture in pictures] == ["RGB"]
            return Observation((Sighting("apple"),))

    world = RobotWorld(toy(look=lambda skill, asset: Image.new("L", (8, 8))))
    episode = Agent(vision=Eyes()).run("", load_scene(TOY_MAP), world, goal="holding(apple)")
    assert episode.outcome == "done"
    assert "holding the apple" in episode.message


@pytest.mark.parametrize("skill", ["goto", "look", "pick_up", "open", "put_inside"])
@pytest.mark.parametrize("fault", [slips, lambda skill, *args: 1 / 0])
def test_a_skill_that_fails_or_raises_is_tried_again(skill, fault):
    robot = toy(**{skill: at_first(TRIES - 1, fault)})
    assert pursue(TIDY, robot).outcome == "done"
    assert "mug" in robot.things["cupboard"]
    assert ("stop" in robot.calls) == (fault is not slips)


def test_a_skill_that_never_works_is_reported_with_what_is_held():
    robot = toy(put_inside=slips)
    episode = pursue(TIDY, robot)
    assert episode.outcome != "done"
    assert "still holding the mug" in episode.message
    assert TRIES <= robot.calls.count("put_inside") <= 4 * TRIES


def test_another_instance_is_taken_when_one_cannot_be_grasped():
    robot = toy(pick_up=lambda skill, item: slips(skill) if robot.at == "table" else skill(item))
    robot.things["table"].append("mug")
    assert pursue(TIDY, robot).outcome == "done"
    assert robot.things["desk"] == ["book"]


@pytest.mark.parametrize("says_where", [True, False])
def test_a_blocked_way_is_driven_around_unless_a_rule_closes_the_other(says_where):
    def goto(skill, target, route):
        if [place.id for place in route[:2]] != ["hall", "kitchen"]:
            return skill(target, route)
        return Result.unmet("no_path", blocked=route[1]) if says_where else Result.failed()

    assert pursue("holding(apple)", toy(goto=goto)).outcome == "done"
    robot = toy(goto=goto)
    assert pursue("holding(apple)", robot, rules=["stay out of the study"]).outcome != "done"
    assert robot.at == "hall"


def test_a_robot_that_needs_its_hand_for_doors_puts_down_and_fetches_again():
    robot = toy(open=lambda skill, door: Result.unmet("hand_full") if robot.hand else skill(door))
    plan = scripted("pick_up(apple_1); put_inside(apple_1, cupboard)")
    episode = Agent(plan).run("go", load_scene(TOY_MAP), RobotWorld(robot))
    assert robot.things["cupboard"] == ["plate", "apple"]
    assert "put_on(apple_1, table)" in done(episode)


def test_a_missed_grasp_that_claims_success_is_not_believed():
    robot = toy(pick_up=lambda skill, item: Result.success())
    assert pursue("holding(apple)", robot).outcome != "done"


def test_an_object_dropped_on_the_way_is_noticed_and_found():
    def dropping(skill, target, route):
        if robot.hand and robot.calls.count("pick_up") == 1:
            robot.things["table"].append(robot.hand)
            robot.hand = None
        return skill(target, route)

    robot = toy(goto=dropping)
    assert pursue(TIDY, robot).outcome == "done"
    assert "mug" in robot.things["cupboard"]


@pytest.mark.parametrize("base", [ToyRobot, Numb])
@pytest.mark.parametrize("skill", ["pick_up", "put_inside"])
def test_a_skill_that_worked_but_reported_failure_loses_nothing(base, skill):
    robot = toy(base, **{skill: at_first(1, lambda skill, *args: slips(skill(*args)))})
    assert pursue(TIDY, robot).outcome == "done"
    assert (robot.things["cupboard"], robot.hand) == (["plate", "mug"], None)


def test_a_full_hand_that_the_map_does_not_know_is_never_passed_over():
    robot, numb = toy(), toy(Numb)
    robot.hand = numb.hand = "brick"
    with pytest.raises(SetupError, match="holding something"):
        pursue(TIDY, robot)
    assert robot.calls == []
    episode = pursue(TIDY, numb)
    assert episode.outcome == "error"
    assert "holding something" in episode.message


def test_a_skill_that_overruns_is_stopped_before_the_next_starts():
    def stuck(skill, *args):
        robot.halted.wait()
        time.sleep(0.05)
        robot.calls.append("came to rest")
        return Result.success()

    robot = toy(goto=at_first(1, stuck))
    episode = pursue("near(table)", robot, timeout=0.5)
    assert robot.calls[:4] == ["goto", "stop", "came to rest", "goto"]
    assert (episode.outcome, episode.actions[0].ok) == ("done", False)


def test_nothing_is_started_while_a_skill_ignores_stop():
    release = threading.Event()
    robot = toy(goto=lambda skill, *args: release.wait())
    robot.stopping_time = 0.1
    world = RobotWorld(robot, timeout=0.2)
    first, second = (Agent().run("", load_scene(TOY_MAP), world, goal=TIDY) for _ in range(2))
    release.set()
    assert (first.outcome, second.outcome) == ("error", "error")
    assert "may still be moving" in first.message
    assert robot.calls.count("goto") == 1


def test_ctrl_c_stops_the_robot_and_says_what_it_holds():
    def interrupted(skill, *args):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        robot.halted.wait()

    robot = toy(open=interrupted, put_inside=interrupted)
    robot.shut.clear()
    with pytest.raises(Interrupted) as caught:
        Agent(scripted("pick_up(apple_1); open(cupboard)")).run(
            "go", load_scene(TOY_MAP), RobotWorld(robot)
        )
    assert robot.halted.is_set()
    assert caught.value.episode.message == (
        "Interrupted. I was stopped. The step to open the cupboard was cut short, "
        "and may or may not have happened. I am still holding the apple."
    )


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"pick_up": lambda skill, item: True}, "pick_up returned bool"),
        ({"look": lambda skill, asset: ["mug"]}, "look returned str"),
        ({"look": lambda skill, asset: [Sighting("mug", "under")]}, "relation"),
    ],
)
def test_an_answer_that_means_nothing_ends_the_run_without_a_retry(fault, message):
    robot = toy(**fault)
    episode = pursue(TIDY, robot)
    assert episode.outcome == "error"
    assert message in episode.message
    assert robot.calls.count(*fault) == 1


def test_a_declined_action_is_not_done():
    robot = toy()
    episode = pursue(TIDY, robot, confirm=lambda action: action.verb != "pick_up")
    assert episode.outcome == "gave_up"
    assert "look" in robot.calls
    assert "pick_up" not in robot.calls


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("robot", "module:Class"),
        ("pathlib:Path", "not a subclass"),
        ("lookplangraph:Robot", "must define goto and look and stop"),
        ("math:pi", "gives float"),
        (f"pyrobosim:{TOY_MAP}", "not a pyrobosim world"),
    ],
)
def test_a_wrong_robot_is_refused_with_its_cause(spec, message):
    with pytest.raises(InputError, match=message):
        load_robot(spec)


@pytest.mark.parametrize(
    ("at", "arrived"), [("hall", False), ("cupboard", False), ("kitchen", True), ("bay 9", True)]
)
def test_a_drive_that_claims_success_is_checked_against_the_status(at, arrived):
    robot = toy()
    robot.status = lambda: Status(at=at)
    assert (pursue("near(table)", robot).outcome == "done") == arrived
