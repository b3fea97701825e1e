"""The embedded reader, with its committed weights, judged by what happens in the world."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from outcomes import changes, differences, first_option, phrases

from lookplangraph import Agent, GraphWorld
from lookplangraph.language import NotUnderstoodError, understand
from lookplangraph.language.matcher.exemplars import EXEMPLARS
from lookplangraph.language.matcher.network import MATCHER_ADAPTER
from lookplangraph.language.reader.network import ADAPTER
from lookplangraph.scene.goals import parse_goal
from lookplangraph.scene.node import Relation

pytestmark = pytest.mark.slow

MILK_AND_BANANA = "milk inside fridge, banana inside fridge"
TWO_APPLES = "apple inside fridge, apple inside fridge"
THREE_APPLES = f"{TWO_APPLES}, apple inside fridge"
HEATED = "potato hot, potato inside microwave"

# What each instruction changes in the house, and nothing else may change. The user is on the sofa.
CASES = {
    "Put the milk away.": "milk inside fridge",
    "Could you pop a banana in the refrigerator, please?": "banana inside fridge",
    "put teh bannana on the cofee table": "banana ontop coffee_table",
    "Put two apples in the fridge.": TWO_APPLES,
    "Put exactly two apples in the fridge.": TWO_APPLES,
    "Move all the books to the bookshelf.": "book ontop bookshelf, book ontop bookshelf",
    "Put two apples in the fridge and the rest in the sink.": f"{TWO_APPLES}, apple inside sink",
    "Put all the fruit except the banana in the fridge.": THREE_APPLES,
    "put the fruit in the fridge, but not the banana": THREE_APPLES,
    "Put the red mug on Peter's desk.": "red mug ontop Peter's desk",
    "Bring me the cup from the sink.": "blue mug ontop sofa",
    "Turn off every light in the kitchen.": "ceiling_lamp turned_off",
    "Turn everything off.": "ceiling_lamp turned_off, floor_lamp turned_off",
    "Put the dirty plate in the sink.": "dirty plate inside sink",
    "Put a warm potato on the dining table.": "potato hot, potato ontop dining_table",
    "Open the fridge, then turn on the TV.": "fridge open, tv turned_on",
    "Inspect the vase by the light of the desk lamp": "vase held, desk_lamp turned_on",
    "Carry a bowl with a spoon in it to the sink.": "bowl inside sink, spoon inside bowl",
    "Bring me something to wipe up with.": "sponge ontop sofa",
    "Throw the banana away.": "banana inside trash_can",
    "I walk to the living room, grab the remote, switch on the TV and sit down.": "tv turned_on",
    "Put everything on the dining table in the sink.": (
        "bowl inside sink, bowl inside sink, spoon inside sink, spoon inside sink, "
        "clean plate inside sink, dirty plate inside sink"
    ),
    "Switch off all the lamps except the one in the living room.": "ceiling_lamp turned_off",
    "Put a mug on the counter.": "blue mug ontop counter",
    "Turn on the telly": "tv turned_on",
    "Find the banana and hold on to it.": "banana held",
    "pass the vase": "vase ontop sofa",
    "I'm hungry, get me a banana": "banana ontop sofa",
    "Why don't you put the milk in the fridge?": "milk inside fridge",
    "Do me a favour and stick the milk in the fridge": "milk inside fridge",
    "Cook the potato in the microwave.": HEATED,
    "Microwave the potato.": HEATED,
    "Heat the potato. Use the microwave.": HEATED,
    "Put the milk in the fridge. Do the same with the banana.": MILK_AND_BANANA,
    "Put these things in the fridge: the milk and the banana.": MILK_AND_BANANA,
    "Put these in the fridge: milk and the banana": MILK_AND_BANANA,
    "Put the vase in the sink, no wait, in the cabinet.": "vase inside cabinet",
    "Swap the vase and the milk.": "vase ontop counter, milk ontop coffee_table",
    "1. grab the vase 2. put it in the cabinet": "vase inside cabinet",
    "Take out the milk.": "milk held",
    "I'm thirsty, get me a milk": "milk ontop sofa",
    "milk -> fridge": "milk inside fridge",
}


def run(instruction, scene, truth=None, **options):
    """The episode, and the world as it is afterwards."""
    world = GraphWorld(truth or scene.copy())
    return Agent().run(instruction, scene, world, **options), world.scene


@pytest.mark.parametrize(("instruction", "expected"), CASES.items())
def test_just_what_was_asked_for_changes(house, instruction, expected):
    episode, after = run(instruction, house)
    assert (episode.outcome, differences(house, after)) == ("done", phrases(expected))


@pytest.mark.parametrize(
    ("instruction", "either"),
    [
        ("Bring me an apple or a banana.", ["apple ontop sofa", "banana ontop sofa"]),
        ("Put the vase in the cabinet or the sink.", ["vase inside cabinet", "vase inside sink"]),
    ],
)
def test_of_two_alternatives_one_is_done(house, instruction, either):
    [change] = changes(instruction, house)
    assert change in either


def test_an_alternative_serves_where_the_first_is_gone(house):
    for apple in ("apple_1", "apple_2", "apple_3"):
        house.remove(apple)
    assert changes("Bring me an apple or a banana.", house) == ["banana ontop sofa"]


@pytest.mark.parametrize(
    ("instruction", "cls"),
    [("Put one apple in each bowl.", "apple"), ("Put each spoon in its own bowl.", "spoon")],
)
def test_things_are_shared_out(house, instruction, cls):
    _, after = run(instruction, house, ask=first_option)
    for bowl in ("bowl_1", "bowl_2"):
        assert [node.cls for node in after.children(bowl)] == [cls]


def test_exactly_two_takes_a_third_out(house):
    for apple in ("apple_1", "apple_2", "apple_3"):
        house.move(apple, "fridge_1", Relation.INSIDE)
    _, after = run("Put exactly two apples in the fridge.", house)
    assert len(after.children("fridge_1")) == 2


def test_what_is_not_to_be_in_a_place_is_taken_out(house):
    _, after = run("Make sure no mug is left in the sink.", house)
    assert [node.id for node in after.children("sink_1")] == ["sponge_1"]


def test_a_thing_is_washed_before_it_is_put_away(house):
    assert {"vase clean", "vase inside cabinet"} <= set(
        changes("Wash the vase, then put it in the cabinet.", house)
    )


def test_steps_that_undo_each_other_are_both_done(house):
    episode, after = run("Open the cabinet and then close it.", house)
    done = [action.do for action in episode.actions if "cabinet_1" in action.args]
    assert [verb for verb in done if verb in ("open", "close")] == ["open", "close"]
    assert differences(house, after) == []


def test_going_somewhere_moves_only_the_robot(house):
    _, after = run("Go to the kitchen.", house)
    assert (after.here, differences(house, after)) == ("kitchen", [])


def test_a_thing_that_the_map_lacks_is_looked_for(house):
    truth = house.copy()
    truth.put(replace(house["book_1"], id="stapler_1", cls="stapler"))
    _, after = run("Fetch me the stapler", house, truth)
    assert after["stapler_1"].parent == "sofa_1"


def test_a_time_that_is_said_is_kept(house):
    goal = understand("Give the potato a minute in the microwave.", house)
    assert (goal.predicate, goal.seconds) == ("hot", 60)


def test_where_it_is_less_sure_the_right_reading_is_offered_first(house):
    assert changes("Get the milk out.", house, ask=first_option) == ["milk held"]


@pytest.mark.parametrize(
    ("instruction", "impossible", "reason"),
    [
        ("Slice the banana and put it in the fridge.", True, "slice"),
        ("Paint the kitchen.", True, "paint"),
        ("Put the fridge on the sofa.", True, "cannot be moved"),
        ("blorf snark wibble", False, "nothing|English|not clear|not sure"),
        ("Mach den Ofen nicht an", False, "English only"),
        ("Turn on the TV when Ana is back.", True, "when ana is back"),
        ("Never put the vase in the sink.", False, "prohibition"),
        ("The vase is in the sink.", False, "statement"),
        ("The milk has been left out.", False, "nothing|[Ss]hall I"),
        ("What is the capital of France?", False, "question"),
        ("Is the milk in the fridge?", False, "question"),
        ("is the tv on", False, "question"),
        ("Which lamps are on?", False, "question"),
        ("Check whether the milk is in the fridge.", False, "question"),
        ("Turn on the TV and put the vase.", False, "[Ss]hall I turn on|[Ss]hall I switch on"),
        ("?!", False, "no words"),
        ("Put it on the sofa.", False, '"it"'),
        ("Put the milk away. " * 30, False, "at most 125"),
    ],
)
def test_nonsense_and_the_undoable_are_refused(house, instruction, impossible, reason):
    with pytest.raises(NotUnderstoodError, match=reason) as refusal:
        understand(instruction, house)
    assert refusal.value.impossible == impossible


def test_a_bare_it_means_what_the_caller_says(house):
    goal = understand("Put it on the sofa.", house, it="mug_2")
    assert changes("", house, goal=goal) == ["blue mug ontop sofa"]


def test_case_quotes_and_line_ends_do_not_matter(house):
    typed = "\ufeffPUT THE RED MUG ON PETER\u2019S DESK\r\n"
    assert understand(typed, house) == understand("Put the red mug on Peter's desk", house)


def test_threads_get_the_same_goals(house):
    instructions = list(CASES)[:8]
    with ThreadPoolExecutor(4) as pool:
        goals = list(pool.map(lambda text: understand(text, house), instructions))
    assert goals == [understand(text, house) for text in instructions]


def test_any_words_give_a_well_formed_goal_or_a_refusal(house):
    words = sorted({word for text in CASES for word in text.split()} | {"0", "not", "all", "日本"})

    @settings(max_examples=60)
    @given(st.lists(st.sampled_from(words), min_size=1, max_size=14))
    def check(chosen):
        try:
            goal = understand(" ".join(chosen), house)
        except NotUnderstoodError:
            return
        assert parse_goal(str(goal)) == goal

    check()


def test_the_shipped_weights_are_small():
    assert sum(path.stat().st_size for path in (ADAPTER, MATCHER_ADAPTER, EXEMPLARS)) <= 25_000_000
