"""What people say beyond a plain request, with the embedded reader."""

import json
from datetime import timedelta

import pytest
from care_home import HOME, PATIENCE, at_rest, held_up, say, until
from support import scene_from

from lookplangraph import Agent
from lookplangraph.language.readings import Request
from lookplangraph.scene.goals import parse_goal
from lookplangraph.scene.wording import label
from lookplangraph.site import history

pytestmark = pytest.mark.slow


def scheduled(session):
    """The records of the scheduled tasks that have ended."""
    return [record for record in session.site.history.latest(99) if record.scheduled]


def places_of_mugs(robot):
    """Where the red mug and the blue mug truly are."""
    return [robot.place_of("mug_1"), robot.place_of("mug_2")]


def test_me_follows_whoever_is_speaking(session, robot, time):
    say(session, "Bring me the vase", speaker="edith")
    assert robot.place_of("vase_1") in ("edith", "sofa")
    assert say(session, "Hello, this is Tom.").message == "Hello, Tom."
    say(session, "Bring me the newspaper")
    assert robot.place_of("newspaper_1") in ("tom", "table")
    assert "by Edith" in say(session, "Who told you to move the vase?").answer
    time.advance(timedelta(hours=1))
    say(session, "Bring me the red case")
    assert robot.place_of("case_1") == "desk"
    assert "no one called" in say(session, "This is Harold").message


def test_a_question_blocks_no_one_and_the_next_words_answer_it(session, robot):
    asking = session.say("Put the mug on the desk", speaker="tom")
    until(lambda: asking.question)
    assert say(session, "goal: ontop(vase, desk)", speaker="edith").outcome == "done"
    assert session.say("the blue one", speaker="tom") is asking
    assert (asking.result(PATIENCE).outcome, robot.place_of("mug_2")) == ("done", "desk")
    assert list(session.site.words) == []


@pytest.mark.parametrize(
    "words",
    [
        "The crash box is the red case.",
        "When I say crash box, I mean the red case",
        "We call the red case the crash box",
        '"Crash box" means the red case.',
    ],
)
def test_a_word_is_taught_outright(session, robot, words):
    assert "red case" in say(session, words).message
    assert [(word.phrase, word.means) for word in session.site.words] == [("crash box", "case_1")]
    assert robot.calls == []


def test_a_taught_word_lasts_until_it_is_forgotten(start, robot):
    with start() as session:
        say(session, "The crash box is the red case.")
    session = start()
    assert "shelf" in say(session, "Where is the crash box?").answer
    assert say(session, "Put the crash box on the desk").outcome == "done"
    assert robot.place_of("case_1") == "desk"
    assert "Removed" in say(session, "Forget what crash box means").message
    assert list(session.site.words) == []


def test_a_preference_moves_nothing_until_things_are_put_away(session, robot):
    assert say(session, "Mugs go in the left cupboard.").outcome == "noted"
    assert say(session, "We keep newspapers on the shelf").outcome == "noted"
    assert say(session, "Newspapers go on the shelf, not the sofa").outcome == "noted"
    assert say(session, "The vase belongs in the attic").outcome == "unclear"
    assert robot.calls == []
    say(session, "Where is the red mug?")
    say(session, "Put it away")
    assert places_of_mugs(robot) == ["cupboard_1", "shelf"]
    say(session, "Could you tidy up the lounge, please?")
    assert [robot.place_of(i) for i in ("mug_2", "newspaper_1")] == ["cupboard_1", "shelf"]
    assert say(session, "tidy up").actions == []
    say(session, "Mugs live in the right cupboard")
    say(session, "yes, do it")
    assert places_of_mugs(robot) == ["cupboard_2"] * 2
    say(session, "Put the red mug on the desk")
    say(session, "Put the vase on the desk and put the red mug away")
    assert [robot.place_of(i) for i in ("vase_1", "mug_1")] == ["desk", "cupboard_2"]
    say(session, "Forget where the mugs go")
    assert say(session, "What have I taught you?").answer == "Newspapers go on the shelf."


@pytest.mark.parametrize("when", ["afterwards", "on the way"])
def test_a_correction_sends_the_same_thing_elsewhere(session, robot, when):
    if when == "afterwards":
        say(session, "Take the vase to the desk.")
    else:
        held_up(session, robot, "Take the vase to the desk.", "goto(desk)")
    assert say(session, "No, I meant the sofa.").outcome == "done"
    assert robot.place_of("vase_1") == "sofa"


def test_a_correction_puts_back_what_was_taken_by_mistake(session, robot):
    assert say(session, "No, I meant the sofa.").outcome == "unclear" and robot.calls == []
    say(session, "Put the red mug on the desk")
    assert say(session, "No, the blue one").outcome == "done"
    assert places_of_mugs(robot) == ["table", "desk"]
    calls = robot.calls[:]
    assert say(session, "I meant the conservatory").outcome == "unclear" and robot.calls == calls


def test_what_someone_states_during_a_task_reaches_that_task(session, robot):
    robot.scene.move("soup_1", "sofa", robot.scene["soup_1"].relation)
    task = held_up(session, robot, "goal: holding(soup)")
    assert say(session, "The soup is on the sofa.").outcome == "noted"
    robot.go.set()
    until(lambda: task.episode or task.question)
    assert robot.calls == ["goto(table)", "goto(sofa)", "pick_up(soup_1)"]


def test_being_out_of_something_is_answered_the_right_way_round(session):
    assert say(session, "Are we out of milk?").answer.startswith("No.")
    assert say(session, "Do we need milk?").answer.startswith("No.")
    assert say(session, "Is the milk all used up?").answer.startswith("No.")
    assert say(session, "Have we run out of bread?").answer.startswith("Yes.")


def test_the_history_tells_what_was_done_and_what_has_changed(session, robot, time):
    robot.scene.move("soup_1", "desk", robot.scene["soup_1"].relation)
    say(session, "goal: ontop(vase, desk)", speaker="tom")
    time.advance(timedelta(hours=5))
    say(session, "goal: ontop(newspaper, shelf)")
    morning = say(session, "What did you do this morning?").answer
    assert "09:00" in morning and "by Tom" in morning and "newspaper" not in morning
    assert "newspaper" in say(session, "Who asked for that?").answer
    assert "soup was no longer at the table" in say(session, "What's changed today?").answer
    assert "vase" in say(session, "What has changed?").answer
    time.advance(timedelta(days=1))
    assert "no task" in say(session, "what have you been up to today").answer
    assert "4 January" in say(session, "What happened yesterday?").answer


def test_the_history_is_limited_and_is_exported_whole(session, monkeypatch):
    monkeypatch.setattr(history, "KEPT_TURNS", 3)
    for number in range(5):
        say(session, "goal: near(desk)", id=str(number))
    turns = [json.loads(line) for line in session.site.history.lines()]
    assert [turn["id"] for turn in turns] == ["2", "3", "4"]
    assert turns[-1]["events"][-1]["episode"]["outcome"] == "done"
    assert session.turn("0") is None and session.site.history.events("0") == []


def test_a_request_for_later_runs_then_and_only_once(start, robot, time):
    with start() as session:
        shown = say(session, "Bring me the vase at six", speaker="edith").message
        assert "Monday 4 January 2027 at 18:00 GMT" in shown
        say(session, "In ten minutes, put the newspaper on the desk")
        say(session, "Cancel the newspaper")
        say(session, "In ten minutes, put the newspaper on the desk")
        say(session, "Actually, cancel that")
        say(session, "Never mind me")
    session = start()
    assert robot.calls == []
    time.advance(timedelta(hours=9))
    [record] = until(lambda: scheduled(session))
    assert (record.outcome, robot.place_of("vase_1") in ("edith", "sofa")) == ("done", True)
    assert (list(session.site.schedules), robot.place_of("newspaper_1")) == ([], "sofa")


def test_a_time_that_was_missed_is_reported_and_not_run_late(start, robot, time):
    with start() as session:
        say(session, "Put the newspaper on the desk every weekday at 8")
    time.advance(timedelta(days=4))
    session = start()
    assert "Tuesday 5 January 2027 at 08:00 GMT and each time since" in session.alarms[0].text
    assert "Monday 11 January" in say(session, "What's scheduled?").answer
    assert robot.calls == []
    time.advance(timedelta(days=2, hours=23))
    until(lambda: robot.place_of("newspaper_1") == "desk")


def test_a_stopped_robot_does_not_start_a_schedule(session, robot, time):
    say(session, "Put the vase on the desk in an hour")
    say(session, "stop")
    time.advance(timedelta(hours=1))
    until(lambda: [turn.state for turn in session.queue] == ["held"])
    assert robot.calls == [] and "is due" in session.alarms[0].text


def test_a_request_can_wait_for_an_appliance(session, robot, time):
    request = "When the dishwasher finishes, put the vase on the desk"
    assert say(session, request).outcome == "unclear"
    session.say("goal: turned_on(dishwasher)")
    assert "09:30" in say(session, request).message
    at_rest(session)
    assert robot.place_of("vase_1") == "table"
    time.advance(timedelta(minutes=30))
    until(lambda: robot.place_of("vase_1") == "desk")


def test_a_time_that_may_cover_only_part_of_a_request_is_asked_about(session):
    turn = session.say("Put the vase on the desk and put the newspaper on the shelf at six")
    assert "all of it" in until(lambda: turn.question).text
    session.say("no")
    assert (turn.result(PATIENCE).outcome, list(session.site.schedules)) == ("unclear", [])


def test_a_schedule_with_an_excepted_day_is_refused(session):
    turn = session.say("Put the vase on the desk every day except Sunday at 9")
    assert "Nothing was scheduled" in turn.result(PATIENCE).message


@pytest.mark.parametrize("day", ["On Friday", "Every Friday", "On 8 January"])
@pytest.mark.parametrize(("reply", "due"), [("the start", "Friday 8"), ("the end", "Saturday 9")])
def test_midnight_on_a_named_day_is_asked_about(session, day, reply, due):
    turn = session.say(f"{day} at midnight, put the vase on the desk")
    assert until(lambda: turn.question).text == "Which midnight?"
    session.say(reply)
    assert f"{due} January 2027 at 00:00" in turn.result(PATIENCE).message


def test_a_rule_with_hours_is_no_schedule(session):
    assert "21:00" in say(session, "Don't touch the milk after 9pm.").message
    assert (len(session.site.rules()), list(session.site.schedules)) == (1, [])


@pytest.mark.parametrize(
    "words",
    [
        "No TV after 10pm",
        "No TV between 22:00 and 07:00",
        "The stove must be off after 11pm",
        "The stove should be off overnight",
    ],
)
def test_a_rule_that_forbids_no_action_is_refused_as_a_rule(session, robot, words):
    assert "cannot be kept" in say(session, words).message
    assert (robot.calls, session.site.rules(), list(session.site.schedules)) == ([], [], [])


def test_a_program_that_cannot_wait_refuses_a_time(start, robot):
    refused = say(start(standing=False), "Put the vase on the desk at six")
    assert (refused.outcome, robot.calls) == ("impossible", [])


def test_a_rule_that_no_longer_fits_the_map_is_an_alarm_until_it_is_removed(start):
    with start() as session:
        say(session, "stay out of the lounge")
    remapped = scene_from(HOME.replace("lounge", "parlour_b"))
    with start(scene=remapped) as session:
        assert "stay out of the lounge" in session.alarms[0].text
        say(session, "remove the rule")
        say(session, "acknowledge the alarm")
    session = start(scene=remapped)
    assert say(session, "What are the rules?").answer == "There are no rules."
    assert session.alarms == []


@pytest.mark.parametrize(("phrase", "kept"), [("crash box", True), ("whatever", False)])
def test_an_answer_about_a_word_is_asked_for_once_if_the_word_is_a_name(start, phrase, kept):
    class Puzzled(Agent):
        """A stand-in reader that asks about the phrase, unless the site has been taught it."""

        def read(self, sentence, scene, context, *, ask, **reporting):
            if phrase not in context.words:
                ask(f'What is "{phrase}"?', [label("case_1", scene), "none of these"])
            return Request(parse_goal("near(case_1)"), learned={phrase: "case_1"})

    for asks in (True, not kept):
        with start(Puzzled()) as session:
            turn = session.say(f"Find the {phrase}")
            until(lambda: turn.question or turn.episode)  # noqa: B023
            assert bool(turn.question) == asks
            if asks:
                session.say("the first one")
            assert turn.result(PATIENCE).outcome == "done"
