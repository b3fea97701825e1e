"""The embedded reader, with its committed adapter."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lookplangraph.language import NotUnderstoodError, understand
from lookplangraph.language.matcher.exemplars import EXEMPLARS
from lookplangraph.language.matcher.network import MATCHER_ADAPTER
from lookplangraph.language.reader.network import ADAPTER
from lookplangraph.scene.goals import matching, parse_goal, selectors

pytestmark = pytest.mark.slow

CASES = {
    "Put the milk away.": "inside(milk, fridge)",
    "Could you pop a banana in the refrigerator, please?": "inside(banana, fridge)",
    "put teh bannana on the cofee table": "ontop(banana, coffee_table)",
    "Put two apples in the fridge.": "inside(2 apple, fridge)",
    "Put exactly two apples in the fridge.": "inside(exactly 2 apple, fridge)",
    "Move all the books to the bookshelf.": "at(all book, bookshelf)",
    "Put one apple in each bowl.": "inside(1 apple, each bowl)",
    "Put two apples in the fridge and the rest in the sink.": (
        "inside(2 apple#1, fridge); inside(1 apple#2, sink)"
    ),
    "Put all the fruit except the banana in the fridge.": "inside(all fruit[not banana], fridge)",
    "Make sure no mug is left in the sink.": "not at(all mug, any sink)",
    "Bring me an apple or a banana.": "delivered(apple|banana)",
    "Put the vase in the cabinet or the sink.": "inside(vase, cabinet|sink)",
    "Put the red mug on Peter's desk.": "ontop(mug[red], desk[peter])",
    "Bring me the cup from the sink.": "delivered(mug[from sink])",
    "Turn off every light in the kitchen.": "turned_off(all light[from kitchen])",
    "Put the dirty plate in the sink.": "inside(plate[is dirty], sink)",
    "Put a warm potato on the dining table.": "hot(potato); ontop(potato, dining_table)",
    "Wash the vase, then put it in the cabinet.": "clean(vase); inside(vase, cabinet)",
    "Open the fridge, then turn on the TV.": "open(fridge) then open(fridge); turned_on(tv)",
    "Open the cabinet and then close it.": "open(cabinet) then closed(cabinet)",
    "Inspect the vase by the light of the desk lamp": "holding(vase); turned_on(desk_lamp)",
    "Carry a bowl with a spoon in it to the sink.": "at(bowl, sink); inside(spoon, bowl)",
    "Bring me something to wipe up with.": "delivered(sponge)",
    "Throw the banana away.": "at(banana, trash_can)",
    "Fetch me the stapler": "delivered(stapler)",
    "I walk to the living room, grab the remote, switch on the TV and sit down.": "turned_on(tv)",
    "Put everything on the dining table in the sink.": (
        "inside(all object[from dining_table], sink)"
    ),
    "Switch off all the lamps except the one in the living room.": (
        "turned_off(all lamp[not floor_lamp])"
    ),
    "Put a mug on the counter.": "ontop(mug[not from counter], counter)",
    "Cook the potato in the microwave.": "hot(potato)",
    "put the fruit in the fridge, but not the banana": "inside(all fruit[not banana], fridge)",
    "Turn on the telly": "turned_on(tv)",
    "Go to the kitchen.": "near(kitchen)",
    "Find the banana and hold on to it.": "holding(banana)",
    "pass the remote": "delivered(remote_control)",
    "I'm hungry, get me a banana": "delivered(banana)",
    "Why don't you put the milk in the fridge?": "inside(milk, fridge)",
    "Do me a favour and stick the milk in the fridge": "inside(milk, fridge)",
    "Microwave the potato.": "hot(potato)",
    "Heat the potato. Use the microwave.": "hot(potato)",
    "Give the potato a minute in the microwave.": "hot(potato) for 60 s",
    "Put the milk in the fridge. Do the same with the banana.": (
        "inside(milk, fridge); inside(banana, fridge)"
    ),
    "Put these things in the fridge: the milk and the banana.": (
        "inside(milk, fridge); inside(banana, fridge)"
    ),
    "Put the vase in the sink, no wait, in the cabinet.": "inside(vase, cabinet)",
    "Swap the vase and the milk.": "at(vase, counter); at(milk, coffee_table)",
    "1. grab the vase 2. put it in the cabinet": "inside(vase, cabinet)",
    "Take out the milk.": "holding(milk)",
    "Put these in the fridge: milk and the banana": "inside(milk, fridge); inside(banana, fridge)",
    "I'm thirsty, get me a milk": "delivered(milk)",
    "milk -> fridge": "inside(milk, fridge)",
}


@pytest.mark.parametrize(("instruction", "goal"), CASES.items())
def test_it_reads_each_part_of_the_goal_language(house, instruction, goal):
    assert str(understand(instruction, house)) == goal


@pytest.mark.parametrize(
    ("instruction", "goal"),
    [
        ("Put each spoon in its own bowl.", "for pairs spoon, bowl (inside(spoon, bowl))"),
        ("Get the milk out.", "holding(milk)"),
    ],
)
def test_where_it_is_less_sure_the_right_reading_is_offered_first(house, instruction, goal):
    assert str(understand(instruction, house, ask=lambda question, options: options[0])) == goal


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


def test_everything_that_is_switched_includes_furniture(house):
    goal = understand("Turn everything off.", house)
    switched = {node.id for s in selectors(goal) for node in matching(s, house)}
    assert {"ceiling_lamp_1", "floor_lamp_1", "tv_1"} <= switched


def test_a_bare_it_means_what_the_caller_says(house):
    assert str(understand("Put it on the sofa.", house, it="mug_2")) == "ontop(mug_2, sofa)"


def test_case_quotes_and_line_ends_do_not_matter(house):
    typed = "\ufeffPUT THE RED MUG ON PETER\u2019S DESK\r\n"
    assert understand(typed, house) == understand("Put the red mug on Peter's desk", house)


def test_threads_get_the_same_goals(house):
    with ThreadPoolExecutor(4) as pool:
        goals = pool.map(lambda text: str(understand(text, house)), list(CASES)[:8])
    assert list(goals) == list(CASES.values())[:8]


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
