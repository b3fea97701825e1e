"""What the robot does with each kind of thing that is said, with the embedded reader."""

import re
from contextlib import ExitStack
from pathlib import Path

import pytest
from cafe import cafe
from support import play

from lookplangraph import Agent, GraphWorld, Session, Site
from lookplangraph.bench.running.player import play as score
from lookplangraph.formats import load_tasks

pytestmark = pytest.mark.slow

MANUAL = (Path(__file__).parents[2] / "docs" / "requests.md").read_text()
EXAMPLES = re.findall(r"^\| (.+?) \| .+ \| `(\w+)` \|$", MANUAL, re.MULTILINE)
FREE = {"goto", "discover"}


def run(sentence, scene, truth=None, **settings):
    return Agent().run(sentence, scene, GraphWorld(truth or scene), **settings)


def changes(episode):
    return [f"{a.do}({', '.join(a.args)})" for a in episode.actions if a.do not in FREE]


@pytest.fixture
def chat_in():
    """Opens a session whose `follow` says one thing, and gives its episode."""
    with ExitStack() as stack:

        def chat_in(scene, truth=None):
            chat = stack.enter_context(Session(Site(scene), GraphWorld(truth or scene)))
            chat.follow = lambda sentence: chat.say(sentence).result(120)
            return chat

        yield chat_in


def test_the_manual_shows_every_outcome_of_reading():
    assert {o for _, o in EXAMPLES} == {"done", "noted", "answered", "impossible", "unclear"}


@pytest.mark.parametrize(("sentence", "outcome"), EXAMPLES)
def test_the_manuals_examples_end_as_it_says_and_only_done_changes_anything(
    house, sentence, outcome
):
    episode = run(sentence, house)
    assert episode.outcome == outcome, episode.message
    assert bool(changes(episode)) == (outcome == "done")


def test_an_answer_says_what_it_rests_on(house):
    truth = play(house.copy(), "goto(fridge_1); open(fridge_1)")
    believed = run("Is the fridge closed?", house, truth)
    assert believed.answer.startswith("Yes.") and "map" in believed.answer
    assert believed.actions == []
    seen = run("Go and check whether the fridge is closed.", house, truth)
    assert seen.answer.startswith("No.") and "looked" in seen.answer


def test_a_condition_is_settled_by_the_world_and_not_by_the_map(house):
    truth = play(house.copy(), "goto(tv_1); turn_on(tv_1)")
    sentence = "If the TV is on, switch off the floor lamp, otherwise open the cabinet."
    assert changes(run(sentence, house, truth)) == ["turn_off(floor_lamp_1)"]
    assert changes(run(sentence, house)) == ["open(cabinet_1)"]


def test_a_ban_binds_its_own_request_alone(house, chat_in):
    chat = chat_in(house)
    refused = chat.follow("Heat the potato without using the microwave or the stove.")
    assert (refused.outcome, changes(refused)) == ("impossible", [])
    assert chat.follow("Heat the potato.").outcome == "done"


def test_in_a_chat_a_prohibition_becomes_a_rule(house, chat_in):
    chat = chat_in(house)
    assert "floor lamp" in chat.follow("On no account is the floor lamp to be turned off").message
    refused = chat.follow("Turn off the floor lamp.")
    assert (refused.outcome, changes(refused)) == ("impossible", [])


def test_a_fact_is_where_the_robot_looks_first(house, chat_in):
    truth = play(house.copy(), "goto(counter_1); pick_up(milk_1); goto(sofa_1)")
    play(truth, "put_on(milk_1, sofa_1); goto(hall)")
    chat = chat_in(house, truth)
    assert chat.follow("The milk is on the sofa now.").actions == []
    episode = chat.follow("Put it in the fridge.")
    assert (episode.outcome, episode.actions[0].args[0]) == ("done", "sofa_1")


def test_undoing_reverses_the_last_task(house, chat_in):
    chat = chat_in(house)
    assert chat.follow("Undo that.").outcome == "unclear"
    chat.follow("Put the vase in the cabinet.")
    assert chat.follow("Put it back.").outcome == "done"
    scene = chat.site.known
    assert scene["vase_1"].parent == "coffee_table_1"
    assert "closed" in scene["cabinet_1"].states


def test_a_doubt_is_asked_or_handed_back(house):
    unasked = run("Bring me the mug.", house)
    assert (unasked.question.text, unasked.actions) == ("Which mug?", [])
    asked = run("Bring me the mug.", house, ask=lambda question, options: options[1])
    assert changes(asked)[0] == "pick_up(mug_2)"


@pytest.mark.parametrize(
    "sentence", ["Put the vase and the stapler in the sink.", "Put all the pears in the fridge."]
)
def test_where_a_thing_is_not_to_be_found_nothing_is_moved_and_nothing_is_done(house, sentence):
    episode = run(sentence, house)
    assert episode.outcome == "not_found"
    assert not any(change.startswith("pick_up") for change in changes(episode))


def test_an_account_lists_the_steps_that_it_skips(house):
    episode = run("I walk to the living room, switch on the TV and sit on the sofa.", house)
    assert changes(episode) == ["turn_on(tv_1)"]
    assert '"sit"' in episode.message


@pytest.mark.parametrize(
    ("sentence", "last"),
    [
        ("Water the plant in the lounge.", "water(plant_1, jug)"),
        ("Give Noor the scissors.", "hand_over(scissors, noor)"),
        ("Take the scissors to the nurse.", "hand_over(scissors, noor)"),
    ],
)
def test_a_sites_own_verbs_and_people_need_no_training(sentence, last):
    episode = run(sentence, cafe())
    assert episode.outcome == "done"
    assert last in changes(episode)


def test_no_known_hard_case_is_wrong(shared_data):
    tasks = load_tasks(shared_data.parent / "cases" / "requests.jsonl")
    marks = {task.id: score(task, Agent(), gold_goals=False).mark for task in tasks}
    assert [name for name, mark in marks.items() if mark == "wrong"] == []
    doable = [marks[task.id] for task in tasks if task.goal]
    assert doable.count("right") >= 0.8 * len(doable)
