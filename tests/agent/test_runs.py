"""A run in progress: its events, its questions, and cancelling it at any moment."""

import json
import os
import re
import signal
import subprocess
import sys
import threading
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from robot_support import CAFE, TOY, TOY_MAP, Barista, scripted, toy
from support import ScriptedModel, flat, scene_from

from lookplangraph import (
    Agent,
    Event,
    GraphWorld,
    InputError,
    Interrupted,
    LastingMemory,
    Observation,
    Outcome,
    Planner,
    Result,
    RobotWorld,
    Session,
    SetupError,
    Sighting,
    Site,
    Stop,
    load_scene,
)
from lookplangraph.planners.base import Suggestions
from lookplangraph.scene.simulator import Cause, Refusal

TIDY = "inside(mug, cupboard)"
PATIENCE = 60


def start(robot, goal=TIDY, agent=None, **options):
    agent = agent or Agent()
    return agent.start("Tidy", load_scene(TOY_MAP), RobotWorld(robot), goal=goal, **options)


def first(run, kind):
    return next(event for event in run.events() if event.type == kind)


def skills(robot):
    return [call for call in robot.calls if call != "stop"]


class Gate:
    """A call that blocks until the test lets it go."""

    def __init__(self):
        self.entered, self.opened = threading.Event(), threading.Event()

    def __call__(self, *args):
        self.entered.set()
        assert self.opened.wait(PATIENCE)


def asking(options):
    class Asking(Planner):
        def decide(self, feedback):
            return Stop(Outcome.NOTED, str(self.briefing.ask("Which?", options)))

    return Agent(Asking)


def test_start_and_run_give_the_same_events_and_episode():
    heard = []
    played = Agent().run("", flat(), goal="inside(mug, fridge)", on_event=heard.append)
    run = Agent().start("", flat(), goal="inside(mug, fridge)")
    assert run.result(PATIENCE).actions == played.actions
    forms = [json.loads(json.dumps(event.to_json())) for event in run.events()]
    assert forms[:-1] == [event.to_json() for event in heard[:-1]]
    assert [form["type"] for form in forms[:2]] == ["began", "understood"]
    assert forms[-1]["episode"]["outcome"] == "done"
    acted = [[form["do"], form["args"]] for form in forms if form["type"] == "acted"]
    assert acted == [[action.do, action.args] for action in played.actions]


def test_a_reader_that_stalls_holds_up_nothing_and_misses_nothing():
    run = start(toy())
    stalled = run.events()
    began = next(stalled)
    assert run.result(PATIENCE).outcome == "done"
    assert [began, *stalled] == list(run.events())


@pytest.mark.slow
@settings(max_examples=60)
@given(point=st.integers(0, 75), goal=st.sampled_from([TIDY, "ontop(plate, desk)"]))
def test_a_cancel_at_any_point_starts_no_skill_and_tells_how_things_stand(point, goal):
    """The points are every event, and the start and the end of every skill."""
    ready, points, at_cancel = threading.Event(), count(), []

    def tick(event=None):
        ready.wait()
        if next(points) == point and getattr(event, "type", "") != "ended":
            at_cancel.append(skills(robot))
            run.cancel()

    def ticking(skill, *args):
        tick()
        result = skill(*args)
        tick()
        return result

    names = ("goto", "look", "pick_up", "put_on", "put_inside", "open", "close")
    robot, lasting = toy(**dict.fromkeys(names, ticking)), LastingMemory()
    robot.stopping_time = PATIENCE
    with lasting.episode(load_scene(TOY_MAP)) as memory:
        run = Agent().start("", memory, RobotWorld(robot), goal=goal, on_event=tick)
        ready.set()
        episode = run.result(PATIENCE)
    assert episode.outcome == ("cancelled" if at_cancel else "done")
    if at_cancel:
        assert skills(robot) == at_cancel[0]
        assert "stop" in robot.calls
        assert ("holding" in episode.message) == (robot.hand is not None)
        unsure = "the cupboard was cut short" in episode.message
        assert unsure or ("cupboard is still open" in episode.message) == (not robot.shut)
        assert (lasting.content.agent.holding is None) == (robot.hand is None)
    assert [event.type for event in run.events()].count("ended") == 1


@pytest.mark.parametrize("moment", ["reading", "model", "look", "question", "confirmation"])
def test_a_cancel_waits_for_no_slow_call(moment):
    gate = Gate()

    class Slow(Planner):
        def __init__(self, briefing):
            gate()

        def decide(self, feedback):
            raise AssertionError("it was cancelled")

    class Eyes:
        def see(self, *args):
            gate()
            return Observation((Sighting("mug"),))

    model = ScriptedModel("goto(table)")
    model.complete = lambda request: gate() or ScriptedModel.complete(model, request)
    agent, options = {
        "reading": (Agent(Slow), {}),
        "model": (Agent("react", model=model), {"goal": None}),
        "look": (Agent(vision=Eyes()), {}),
        "question": (asking(["a", "b"]), {"ask": gate}),
        "confirmation": (Agent(), {"confirm": lambda action: gate() or True}),
    }[moment]
    robot = toy(look=lambda skill, asset: Image.new("RGB", (8, 8)))
    heard = []
    run = start(robot, agent=agent, on_event=heard.append, **options)
    assert gate.entered.wait(PATIENCE)
    run.cancel()
    assert run.result(PATIENCE / 2).outcome == "cancelled"
    assert "stop" in robot.calls
    calls, events = list(robot.calls), list(run.events())
    gate.opened.set()
    for thread in threading.enumerate():
        if thread.name == "lookplangraph thought":
            thread.join(PATIENCE)
    assert (robot.calls, heard) == (calls, events)


def test_a_cancel_says_what_is_held_open_and_running():
    plan = "turn_on(microwave_1); open(fridge_1); pick_up(milk_1); goto(hall)"
    gate = Gate()
    run = Agent(scripted(plan)).start(
        "Go", flat(), confirm=lambda action: str(action) != "goto(hall)" or gate()
    )
    assert gate.entered.wait(PATIENCE)
    run.cancel()
    assert run.result(PATIENCE).message == (
        "Cancelled. The microwave may still be on: please switch it off. "
        "The fridge may still be open: please shut it. I am still holding the milk."
    )
    gate.opened.set()


def test_a_cancel_ends_a_wait_and_the_switching_off_is_on_record():
    robot = Barista()
    robot.open = robot.close = robot.put_inside = lambda *nodes: Result.success()
    run = Agent().start("", scene_from(CAFE), RobotWorld(robot), goal="hot(soup) for 600 s")
    next(e for e in run.events() if e.type == "acting" and e.to_json()["do"] == "wait")
    threading.Timer(0.1, run.cancel).start()
    episode = run.result(PATIENCE)
    ending = [(str(action), action.ok) for action in episode.actions[-2:]]
    assert ending == [("wait(600)", False), ("turn_off(microwave)", True)]
    assert episode.outcome == "cancelled" and "running" not in episode.message


def test_a_rule_that_comes_while_a_confirmation_is_open_outweighs_the_yes():
    world = GraphWorld(flat())
    with Session(Site(flat()), world, confirm=True) as session:
        turn = session.say("goal: holding(mug)")
        for event in turn.events():
            if event.type == "question":
                if "pick up" in event.text:
                    session.say("never move the mug").result(PATIENCE)
                session.answer(event.id, "yes")
    assert (turn.result().outcome, world.scene.holding) == ("impossible", None)


def test_a_rule_that_lapses_just_before_an_action_does_not_skip_its_confirmation(monkeypatch):
    verdicts = iter([Refusal(Cause.FORBIDDEN, "Not before seven.")])
    monkeypatch.setattr("lookplangraph.agent.executor.forbidden", lambda *_: next(verdicts, None))
    robot = toy()
    start(robot, confirm=lambda action: False).result(PATIENCE)
    assert skills(robot) == []


def test_a_robot_that_was_stopped_from_outside_is_not_retried():
    robot = toy(goto=lambda skill, *args: Result.stopped("The red button."))
    episode = start(robot).result(PATIENCE)
    assert (episode.outcome, skills(robot)) == ("cancelled", ["goto"])
    assert "stopped from outside. The red button." in episode.message
    assert [(action.do, action.ok) for action in episode.actions] == [("goto", False)]


def test_a_robot_takes_one_run_at_a_time_and_an_old_cancel_spares_the_next():
    robot = toy()
    waiting = start(robot, interactive=True, confirm=True)
    with pytest.raises(SetupError, match="already has a run"):
        start(robot)
    with pytest.raises(TimeoutError):
        waiting.result(0.01)
    waiting.answer(first(waiting, "question").id, False)
    first(waiting, "ended")
    later = start(robot, interactive=True, confirm=True)
    waiting.cancel()
    later.answer(first(later, "question").id, "Yes to all")
    assert (waiting.result(0).outcome, later.result(PATIENCE).outcome) == ("gave_up", "done")


def test_each_action_waits_for_its_own_yes():
    robot = toy()
    run, asked = start(robot, interactive=True, confirm=True), []
    for event in run.events():
        if event.type == "question":
            assert len(skills(robot)) == len(asked)
            asked.append(event.text)
            run.answer(event.id, "yes")
    assert run.result().outcome == "done"
    assert "May I put the mug in the cupboard?" in asked


@pytest.mark.parametrize(
    ("options", "reply", "meant"),
    [
        (["red mug", "blue mug"], "The BLUE one, please", "blue mug"),
        (["mug", "big mug"], "mug", "mug"),
        (["red mug", "blue mug"], None, "None"),
        (Suggestions(["hall", "stop"]), "try the shed", "try the shed"),
    ],
)
def test_a_question_is_answered_once_from_another_thread(options, reply, meant):
    run = asking(options).start("Fetch", flat(), interactive=True)
    question = first(run, "question")
    assert (question.text, question.to_json()["options"]) == ("Which?", list(options))
    run.answer(question.id, reply)
    with pytest.raises(InputError, match="not open"):
        run.answer(question.id, reply)
    assert run.result(PATIENCE).message == meant


@pytest.mark.parametrize("reply", ["mug", "not the red one", "", 1, True])
def test_a_reply_that_fits_no_one_option_leaves_the_question_open(reply):
    run = asking(["red mug", "blue mug"]).start("Fetch", flat(), interactive=True)
    question = first(run, "question")
    with pytest.raises(InputError):
        run.answer(question.id, reply)
    assert run.question == question
    run.cancel()
    assert (run.result(PATIENCE).outcome, run.question) == ("cancelled", None)


@pytest.mark.parametrize("reply", ["to", "yes to", "the one to"])
def test_a_scrap_of_yes_to_all_confirms_nothing(reply):
    robot = toy()
    run = start(robot, interactive=True, confirm=True)
    try:
        with pytest.raises(InputError, match="not one of the options"):
            run.answer(first(run, "question").id, reply)
    finally:
        run.cancel()
    assert (run.result(PATIENCE).outcome, skills(robot)) == ("cancelled", [])


def test_bad_input_raises_at_once_and_a_crash_still_ends_the_events():
    with pytest.raises(InputError, match="interactive=True"):
        Agent().start("Go", flat(), confirm=True)
    robot = toy()
    run = start(robot, agent=Agent(scripted("fly(away)")))
    assert first(run, "ended").episode.outcome == "error"
    with pytest.raises(InputError, match="no action fly"):
        run.result()
    assert start(robot).result(PATIENCE).outcome == "done"


def test_ctrl_c_while_waiting_for_the_result_cancels():
    run = start(toy(), interactive=True, confirm=True)
    with pytest.raises(Interrupted) as caught:
        threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
        run.result()
    assert caught.value.episode.outcome == "cancelled"


@pytest.mark.slow
def test_a_program_that_ends_first_stops_its_robot():
    program = f"""
from lookplangraph import *
robot = load_robot({TOY!r})
robot.stop = lambda: print("stopped")
run = Agent().start("", load_scene({str(TOY_MAP)!r}), RobotWorld(robot), goal="near(mug)",
                    interactive=True, confirm=True)
"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "stopped" in ended.stdout, ended.stderr


def test_the_manual_lists_every_event_with_its_keys():
    page = (Path(__file__).parents[2] / "docs" / "running.md").read_text().partition("## Events")[2]
    rows = re.findall(r"^\| `(\w+)` \| (`.*?) \|", page, re.MULTILINE)
    keys = {kind: {"type", *re.findall(r"\w+", listed)} for kind, listed in rows}
    assert keys.keys() == {kind.type for kind in Event.__subclasses__()}
    run = start(toy(), interactive=True, confirm=True)
    run.answer(first(run, "question").id, "yes to all")
    assert all(event.to_json().keys() == keys[event.type] for event in run.events())
