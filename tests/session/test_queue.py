"""Several requests at once, stopping, and what outlasts a restart."""

import re
import shutil
from datetime import timedelta

import pytest
from care_home import PATIENCE, at_rest, held_up, home, say, until

from lookplangraph import Agent, InputError, Outcome, Planner, RobotWorld, Session, Site, Stop
from lookplangraph.planners.goal import GoalPlanner

VASE = "goal: ontop(vase, desk)"
PAPER = "goal: ontop(newspaper, desk)"
CASE = "goal: ontop(case_1, desk)"


def picks(robot):
    """The ids of the things that the robot has picked up, in order."""
    return re.findall(r"pick_up\((\w+)\)", " ".join(robot.calls))


def states(session):
    return [turn.state for turn in session.queue]


def test_tasks_wait_their_turn_while_questions_and_rules_do_not(session, robot):
    first = held_up(session, robot, VASE)
    second, third = session.say(PAPER, speaker="Tom"), session.say(CASE)
    assert "fridge" in say(session, "Where is the milk?").answer
    assert "asked for by Tom" in say(session, "What's in the queue?").answer
    assert say(session, "never touch the cases").outcome == "noted"
    assert states(session) == ["running", "waiting", "waiting"]
    robot.go.set()
    outcomes = [turn.result(PATIENCE).outcome for turn in (first, second, third)]
    assert (outcomes, picks(robot)) == (["done", "done", "impossible"], ["vase_1", "newspaper_1"])


@pytest.mark.parametrize(
    ("at", "order"), [("goto", ["case_1", "vase_1"]), ("pick_up", ["vase_1", "case_1"])]
)
def test_an_urgent_task_interrupts_only_when_the_hand_is_empty(session, robot, at, order):
    first = held_up(session, robot, VASE, at)
    session.say(PAPER)
    urgent = session.say(CASE, urgent=True)
    until(lambda: urgent.state == "waiting")
    robot.go.set()
    at_rest(session)
    assert picks(robot) == [*order, "newspaper_1"]
    assert [event["type"] for event in first.log].count("began") == 1
    assert (first.result().outcome, str(first.result().actions[0])) == ("done", "goto(table)")


def test_a_task_is_cancelled_or_moved_up_by_its_id_or_in_words(session, robot):
    held_up(session, robot, VASE)
    paper = session.say(PAPER)
    session.say(CASE)
    mug = session.say("goal: ontop(mug_1, desk)")
    soup = session.say("goal: ontop(soup, desk)")
    session.cancel(paper.id)
    assert say(session, "Oh, never mind the soup.").outcome == "noted"
    assert "next" in say(session, "do the mug first").message
    robot.go.set()
    at_rest(session)
    assert picks(robot) == ["vase_1", "mug_1", "case_1"]
    assert [t.result().outcome for t in (paper, soup, mug)] == ["cancelled", "cancelled", "done"]


@pytest.mark.parametrize("words", ["Stop, wrong one!", "emergency stop", "no no no", "cancel"])
def test_a_stop_calls_no_model_and_holds_the_queue_until_carry_on(start, robot, words):
    class Deaf(Agent):
        def read(self, *args, **options):
            raise AssertionError("Nothing is read.")

    session = start(Deaf())
    first, second = held_up(session, robot, VASE), session.say(PAPER)
    assert session.say(words) is first
    assert first.result(PATIENCE).outcome == "cancelled"
    until(lambda: states(session) == ["held"])
    assert (robot.calls, session.busy) == (["goto(table)"], False)
    say(session, "OK, you can carry on now.")
    assert (second.result(PATIENCE).outcome, picks(robot)) == ("done", ["newspaper_1"])


def test_after_a_stop_a_new_request_runs_and_the_held_ones_stay_held(session, robot):
    held_up(session, robot, VASE)
    session.say(PAPER)
    session.stop()
    assert say(session, CASE).outcome == "done"
    assert (picks(robot), states(session)) == (["case_1"], ["held"])


def test_a_task_that_was_told_to_wait_is_taken_up_again(session, robot):
    held_up(session, robot, VASE, "goto(desk)")
    assert session.say("Hang on a moment").result(PATIENCE).outcome == "cancelled"
    until(lambda: states(session) == ["interrupted"])
    say(session, "go on")
    at_rest(session)
    assert robot.place_of("vase_1") == "desk"


def test_a_stop_from_a_stranger_is_obeyed_before_the_name_is_checked(session, robot):
    task = held_up(session, robot, VASE)
    with pytest.raises(InputError, match="no one called"):
        session.say("wait!", speaker="visitor")
    assert task.result(PATIENCE).outcome == "cancelled"


@pytest.mark.parametrize("how", ["kill", "shutdown"])
def test_after_a_restart_nothing_is_lost_and_nothing_moves_unasked(start, robot, tmp_path, how):
    session = start()
    say(session, "never turn on the stove")
    done = say(session, CASE, id="done")
    task = held_up(session, robot, "goal: ontop(mug[from table], desk)", "goto(desk)", id="a")
    session.say(PAPER, speaker="edith", id="b")
    shutil.copy(tmp_path / "memory", tmp_path / "as killed")
    session.close()
    assert task.result().outcome == "cancelled"
    if how == "kill":
        shutil.copy(tmp_path / "as killed", tmp_path / "memory")
    calls = robot.calls[:]

    session = start()
    until(lambda: states(session) == ["interrupted", "held"])
    assert "mug[from table]" in session.offer
    assert session.say(CASE, id="done").result() == done
    assert "stove" in say(session, "what are the rules?").answer
    assert robot.calls == calls
    say(session, "carry on")
    assert [session.turn(each).result(PATIENCE).outcome for each in "ab"] == ["done", "done"]
    assert (robot.place_of("mug_1"), picks(robot)) == ("desk", ["case_1", "mug_1", "newspaper_1"])
    assert say(session, "goal: turned_on(stove)").outcome == "impossible"


def test_what_a_kill_left_on_is_switched_off_before_anything_is_asked(start, robot, tmp_path):
    session = start()
    held_up(session, robot, "goal: hot(soup)", "turn_off")
    shutil.copy(tmp_path / "memory", tmp_path / "as killed")
    world = robot.scene.copy()
    session.close()
    shutil.copy(tmp_path / "as killed", tmp_path / "memory")
    robot.scene = world
    assert "turned_on" in robot.scene["stove"].states
    session = start()
    at_rest(session)
    assert "turned_off" in robot.scene["stove"].states
    until(lambda: states(session) == ["interrupted"])


def test_a_task_that_waits_for_an_answer_makes_way_in_time(start, robot, time):
    session = start(confirm=True)
    first, second = session.say(VASE), session.say(PAPER)
    until(lambda: first.asking_since and second.state == "waiting")
    time.advance(timedelta(minutes=1))
    until(lambda: second.question)
    assert session.say("yes to all") is second
    assert (second.result(PATIENCE).outcome, states(session)) == ("done", ["interrupted"])


def test_ask_me_first_confirms_the_reading_and_not_each_drive(session, robot):
    say(session, "Ask me first")
    for reply, outcome in ("no thanks", "unclear"), ("yes please", "done"):
        turn = session.say(VASE)
        assert "vase" in until(lambda: turn.question).text and robot.calls == []  # noqa: B023
        session.say(reply)
        assert turn.result(PATIENCE).outcome == outcome


@pytest.mark.parametrize("broken", ["stop", "status"])
def test_a_robot_that_does_not_answer_is_an_alarm_until_it_is_acknowledged(start, robot, broken):
    def fault():
        robot.halted.set()
        raise OSError("The cable is out.")

    session = start()
    task = held_up(session, robot, VASE)
    setattr(robot, broken, fault)
    session.stop()
    task.wait(PATIENCE)
    session.close()
    delattr(robot, broken)
    session = start()
    assert "The cable is out." in session.alarms[0].text
    say(session, "I've seen the alarm")
    assert session.alarms == []


def test_a_store_that_cannot_be_written_is_found_before_the_robot_moves(session, robot, tmp_path):
    (tmp_path / "memory").unlink()
    with pytest.raises(InputError, match="cannot be written"):
        session.say(VASE)
    assert (robot.calls, session.queue) == ([], [])
    with pytest.raises(InputError, match="cannot be"):
        Site(home(), tmp_path)


def test_a_stop_gets_through_when_the_store_has_failed(session, robot, tmp_path):
    task = held_up(session, robot, VASE)
    (tmp_path / "memory").unlink()
    session.say("stop")
    assert task.wait(PATIENCE) and robot.calls == ["goto(table)"]
    assert "cannot be written" in session.alarms[0].text


def test_one_program_takes_requests_and_a_single_run_may_share_its_store(session, robot, tmp_path):
    say(session, "never touch the vase")
    with pytest.raises(InputError, match="another program"):
        Session(Site(home(), tmp_path / "memory"))
    with Session(Site(home(), tmp_path / "memory"), RobotWorld(robot), standing=False) as single:
        assert say(single, VASE).outcome == "impossible"
        assert say(single, PAPER).outcome == "done"
    assert "desk" in session.consult("the newspaper")


def test_a_rule_that_was_given_at_the_start_can_be_removed_and_restored():
    site = Site(home(), rules=["never touch the vase"])
    [given] = site.rules()
    site.remove(given.id)
    assert site.rules() == [] and site.rules(with_removed=True)[0].removed
    site.restore(given.id)
    assert site.rules() == [given]


def test_a_turn_is_not_called_ended_before_it_has_its_last_event(session, monkeypatch):
    write, states_while_storing = session.site.history.write, []

    def watched_write(record, events=()):
        if record.ended:
            states_while_storing.append(session.turn(record.id).state)
        write(record, events)

    monkeypatch.setattr(session.site.history, "write", watched_write)
    turn = session.say(VASE)
    turn.wait(PATIENCE)
    assert states_while_storing == ["running"]
    assert (turn.state, turn.log[-1]["type"]) == ("ended", "ended")


def test_a_planner_that_exits_ends_its_own_task_alone(start):
    class Quitter(Planner):
        def decide(self, feedback):
            raise SystemExit

    session = start(Agent(Quitter))
    turns = [session.say("Dance"), session.say("Dance again")]
    assert all(turn.wait(PATIENCE) and turn.episode.outcome == "error" for turn in turns)


def test_a_subclass_of_the_goal_planner_gets_the_goal_and_another_planner_the_words(start):
    class Mine(GoalPlanner):
        pass

    class Echo(Planner):
        def decide(self, feedback):
            return Stop(Outcome.NOTED, self.briefing.instruction)

    with start(Agent(Mine)) as session:
        say(session, "Vases go on the desk")
        assert say(session, "tidy up").outcome == "done"
    assert say(start(Agent(Echo)), "Dance a jig").message == "Dance a jig"
