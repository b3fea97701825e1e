import random
from dataclasses import replace

import pytest
from goal_worlds import cases, random_goal
from hypothesis import given
from hypothesis import strategies as st
from support import flat, play

from lookplangraph.errors import InputError
from lookplangraph.scene.actions import Action
from lookplangraph.scene.goals import (
    describe,
    holds,
    matching,
    names,
    parse_goal,
    rewrite,
    selectors,
    share_met,
    wanted_facts,
)

SHELVED = """
    {id: basket_1, ontop: table_1}, {id: basket_2, ontop: counter_1, attributes: ["Peter's"]},
    {id: candle_1, inside: basket_1}, {id: candle_2, inside: basket_2},
    {id: candle_3, inside: basket_2, attributes: [dark red]},
    {id: apple_1, inside: fridge_1, states: [cold]}, {id: pear_1, ontop: table_1, states: [dirty]},
    {id: mug_1, ontop: desk_1}, {id: cup_1, ontop: table_1}
"""


def history(scene, plan):
    scenes = [scene]
    for step in plan.split(";"):
        scenes.append(play(scenes[-1].copy(), str(Action.parse(step))))
    return scenes


@pytest.mark.parametrize(
    ("goal", "met"),
    [
        ("inside(apple, fridge); cold(apple_1); closed(fridge)", True),
        ("ontop(apple, fridge)", False),
        ("at(candle, table)", False),
        ("at(candle, kitchen); not at(mug, kitchen)", True),
        ("inside(candle[red], basket); ontop(basket, table)", False),
        ("inside(candle[red], basket[peter]); ontop(basket[peter], counter)", True),
        ("inside(2 candle, basket)", True),
        ("inside(2 candle, basket); ontop(basket, table)", False),
        ("inside(3 candle, basket)", False),
        ("inside(3 candle, any basket)", True),
        ("inside(all candle, basket)", False),
        ("inside(all candle, any basket)", True),
        ("inside(1 candle, each basket)", True),
        ("inside(2 candle, each basket)", False),
        ("inside(exactly 1 candle, each basket)", False),
        ("inside(exactly 2 candle, basket_2)", True),
        ("inside(exactly 1 candle, basket_2)", False),
        ("inside(exactly 0 apple, basket_2)", True),
        ("inside(candle#1, basket_1); inside(candle#2, basket_1)", False),
        ("inside(candle#1, basket_2); inside(candle#2, basket_2)", True),
        ("inside(2 candle#1, any basket); inside(2 candle#2, any basket)", False),
        ("inside(2 candle#1, any basket); inside(candle#2, basket_2)", True),
        ("not inside(any candle, basket_1)", False),
        ("not inside(candle, basket_1)", False),
        ("not ontop(all basket, table)", False),
        ("not for each basket (ontop(basket, table))", True),
        ("not inside(3 candle, basket)", True),
        ("inside(apple, cooler) or inside(apple, fridge)", True),
        ("(hot(egg) or cold(apple)); (cold(egg) or dirty(pear))", True),
        ("not inside(apple, fridge) or hot(apple)", False),
        ("for each basket (inside(1 candle, basket); at(basket, any table|counter))", True),
        ("for any basket (inside(2 candle, basket); ontop(basket, table))", False),
        ("for exactly 2 candle (inside(candle, basket_2))", True),
        ("for pairs candle, basket (inside(candle, basket))", True),
        ("for pairs candle[from counter], basket (inside(candle, basket))", False),
        ("ontop(fruit, table); inside(all fruit[not pear], fridge)", True),
        ("ontop(all fruit[is dirty], table); inside(all object[is cold], refrigerator)", True),
        ("ontop(cup, desk)", False),
        ("ontop(all spoon, table)", True),
        ("ontop(spoon, table)", False),
        ("delivered(pear); near(hall); not near(pear)", True),
    ],
)
def test_meaning(goal, met):
    scenes = [flat(SHELVED)]
    assert holds(parse_goal(goal), scenes) is met
    assert (share_met(parse_goal(goal), scenes) == 1) is met


@pytest.mark.parametrize(
    ("goal", "met"),
    [
        ("holding(pear) then ontop(pear, counter)", True),
        ("ontop(pear, counter) then holding(pear)", False),
        ("ontop(pear, table) then holding(pear) then near(counter)", True),
        ("holding(pear) then ontop(pear, table) then near(counter)", False),
        ("holding(object) then ontop(object, table)", False),
        ("ontop(pear[from table], counter)", True),
        ("ontop(pear[from counter], counter)", False),
        ("ontop(pear[not from study, from kitchen], counter)", True),
    ],
)
def test_order_and_origin(goal, met):
    plan = "goto(table_1); pick_up(pear_1); goto(counter_1); put_on(pear_1, counter_1)"
    assert holds(parse_goal(goal), history(flat(SHELVED), plan)) is met


@pytest.mark.parametrize(("user", "met"), [(None, True), ("kitchen", True), ("study", False)])
def test_a_held_thing_is_delivered_only_where_the_user_is(user, met):
    scene = flat(SHELVED)
    scene.user_at = user
    scenes = history(scene, "goto(table_1); pick_up(pear_1)")
    assert holds(parse_goal("delivered(pear)"), scenes) is met


@pytest.mark.parametrize(
    ("goal", "share"),
    [("hot(apple); inside(apple, fridge)", 1 / 2), ("inside(all candle, basket)", 2 / 3)],
)
def test_share_met(goal, share):
    assert share_met(parse_goal(goal), [flat(SHELVED)]) == pytest.approx(share)


@pytest.mark.parametrize(
    "text",
    [
        "Inside( 2 Spray Bottle , Café-Table ) ; TURNED ON(Lamp 1);",
        "\ufeffinside(2 spray_bottle,cafe_table)\r\n and turned_on(lamp_1)",
    ],
)
def test_other_spellings(text):
    assert str(parse_goal(text)) == "inside(2 spray_bottle, cafe_table); turned_on(lamp_1)"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "Expected a fact"),
        (
            "hot(egg); insde(egg, fridge)",
            "character 11. There is no fact insde. Did you mean inside",
        ),
        ("inside(egg)", "takes two names"),
        ("hot(egg", "its end. Expected `)`"),
        ("hot(egg) cold(milk)", "Expected `;`"),
        ("hot(-2 egg)", "whole number from 1"),
        ("hot(egg[is drty])", "Did you mean dirty"),
        ("for egg (hot(egg))", "After `for`"),
        ("not (hot(egg) then cold(egg))", "cannot stand under `not`"),
        ("(" * 5000 + "hot(egg)", "12 deep"),
        ("hot(egg);" * 201, "200 facts"),
        ("x" * 20_001, "20000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_errors_say_where_and_why(text, said):
    with pytest.raises(InputError) as error:
        parse_goal(text)
    assert said in str(error.value)


PIECES = "not or then for pairs all each exactly 2 hot( inside( a b from is ( ) [ ] , ; | # \x1b"


@given(st.lists(st.sampled_from(PIECES.split(" ")), max_size=12))
def test_any_text_is_a_goal_or_an_input_error(pieces):
    try:
        goal = parse_goal("inside(" + " ".join(pieces) + ", b)")
    except InputError as error:
        assert "\x1b" not in str(error)
    else:
        assert parse_goal(str(goal)) == goal


def test_random_goals_print_back_and_obey_negation():
    for seed, _, scene in cases(150):
        goal = parse_goal(random_goal(scene, random.Random(seed)))
        assert parse_goal(str(goal)) == goal
        assert describe(goal)
        if "then" not in str(goal) and "pairs" not in str(goal) and "#" not in str(goal):
            assert holds(parse_goal(f"not (({goal}) or hot(nothing))"), [scene]) is not holds(
                goal, [scene]
            ), goal


def test_names_are_listed_and_rewritten():
    goal = parse_goal("ontop(all cup[red, from sink], table); not hot(cup)")
    assert names(goal) == ["sink", "cup", "table"]
    new = {("cup",): ("mug", "glass"), ("sink",): ("basin",)}
    renamed = rewrite(goal, lambda old: replace(old, names=new.get(old.names, old.names)))
    assert str(renamed) == "ontop(all mug|glass[red, from basin], table); not hot(mug|glass)"


def test_an_exact_class_is_not_widened():
    (cup,) = selectors(parse_goal("hot(cup)"))
    assert [node.id for node in matching(cup, flat(SHELVED))] == ["cup_1"]
    assert [node.id for node in matching(cup, flat())] == ["mug_1"]


def test_plain_words():
    goal = parse_goal("clean(mug[red, from desk]) then ontop(2 knife, table); not open(any box)")
    assert describe(goal) == (
        "the red mug from the desk is clean, then two knives are on the table and no box is open"
    )


@pytest.mark.parametrize(
    ("goal", "wanted"),
    [
        ("hot(soup); not open(fridge)", ["hot(soup)"]),
        ("at(pills, edith) then not at(pills, edith)", ["at(pills, edith)"]),
        ("not (not hot(soup) or open(fridge))", ["hot(soup)"]),
        ("for each mug (clean(mug) or not dirty(mug))", ["clean(mug)"]),
    ],
)
def test_a_fact_is_wanted_even_if_another_part_of_the_goal_denies_it(goal, wanted):
    assert list(map(str, wanted_facts(parse_goal(goal)))) == wanted
