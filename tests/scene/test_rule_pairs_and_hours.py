"""A rule about a pair, or about some hours, forbids just that. What cannot be kept is refused."""

import random
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest
from pydantic import TypeAdapter
from support import scene_from

from lookplangraph import Action, Agent, GraphWorld, InputError, clock
from lookplangraph.language.prohibitions import rules_in
from lookplangraph.language.readings import Ban, Prohibition
from lookplangraph.memory import Memory
from lookplangraph.planners.repair import repair
from lookplangraph.scene.goals import Selector
from lookplangraph.scene.rules import PUT, TOUCH, Rule
from lookplangraph.scene.simulator import Refusal, apply, forbidden

HOME = scene_from("""
site: {classes: {warfarin: {kind: [blood_thinner]}}}
agent: {at: lounge}
user: {at: omar}
places:
  - {id: lounge, connects: [kitchen, bedroom_1, bedroom_2]}
  - kitchen
  - {id: bedroom_1, connects: [bathroom]}
  - bedroom_2
  - bathroom
people: [{id: omar, at: lounge}, {id: edith, at: lounge}]
assets:
  - {id: table, place: lounge}
  - {id: counter, place: kitchen}
  - {id: microwave, place: kitchen}
  - {id: stove, place: kitchen}
  - {id: fridge, place: kitchen}
  - {id: bin, place: kitchen}
  - {id: bed, place: bedroom_1}
  - {id: shelf, place: bathroom}
objects:
  - {id: bowl, ontop: counter}
  - {id: walnuts, inside: bowl}
  - {id: soup, ontop: counter}
  - {id: plate, ontop: counter}
  - {id: fork_1, ontop: plate}
  - {id: fork_2, ontop: counter, attributes: [plastic]}
  - {id: mug, ontop: counter, attributes: [steel]}
  - {id: walnut_cake, ontop: counter}
  - {id: flapjack, ontop: counter, attributes: [nut-free]}
  - {id: snack_bar, ontop: counter, attributes: [contains peanuts]}
  - {id: almonds, ontop: counter}
  - {id: milk, inside: fridge}
  - {id: warfarin, ontop: table}
  - {id: book, ontop: bed, attributes: ["Edith's"]}
  - {id: towel, ontop: shelf}
""")
NIGHT = "stay out of the bedrooms between 21:00 and 07:00"


def run(goal, rule, world=None):
    return Agent().run("", HOME, world, goal=goal, rules=[rule])


def at_hour(hour, minute=0):
    return clock.set_to(datetime(2030, 1, 1, hour, minute, tzinfo=UTC))


@pytest.mark.parametrize(
    ("rule", "barred", "allowed"),
    [
        (
            "never give walnuts to Omar",
            "at(walnuts,omar) delivered(walnuts) at(walnut_cake,omar)",
            "at(walnuts,edith) at(almonds,omar) ontop(walnuts,table) at(milk,omar)",
        ),
        ("never give Omar nuts", "at(almonds,omar) at(snack_bar,omar)", "at(flapjack,omar)"),
        ("never give blood thinners to Edith", "at(warfarin,edith)", "at(warfarin,omar)"),
        (
            "never put metal in the microwave",
            "inside(fork_1,microwave) inside(mug,microwave)",
            "inside(fork_2,microwave) inside(mug,fridge) hot(soup)",
        ),
        ("never put the soup in the microwave", "inside(soup,microwave)", "hot(soup)"),
        ("never heat the soup in the microwave", "", "hot(soup) inside(soup,microwave)"),
        ("never put the soup in the bedrooms", "ontop(soup,bed)", "ontop(mug,bed)"),
        (
            "never put the soup in the lounge",
            "ontop(soup,table) at(soup,edith) delivered(soup)",
            "at(mug,edith) ontop(soup,bed)",
        ),
        ("never take the milk out of the fridge", "holding(milk)", "inside(soup,fridge)"),
        ("never throw away the book", "inside(book,bin)", "ontop(book,table)"),
        ("never touch Edith's things", "holding(book)", "holding(towel)"),
    ],
)
def test_a_rule_forbids_just_what_it_says(rule, barred, allowed):
    for goal in barred.split():
        episode = run(goal, rule)
        assert (episode.outcome, episode.actions) == ("impossible", []), goal
        assert f'"{rule}"' in episode.message
    for goal in allowed.split():
        assert run(goal, rule).success, goal


@pytest.mark.parametrize(
    ("rule", "goal", "stray", "carrier"),
    [
        ("never give walnuts to Omar", "at(bowl, omar)", "walnuts", "bowl"),
        ("never put metal in the microwave", "inside(plate, microwave)", "fork_1", "plate"),
        ("never throw away the forks", "inside(plate, bin)", "fork_1", "plate"),
    ],
)
@pytest.mark.parametrize("is_mapped", [True, False])
def test_what_a_pair_covers_is_taken_out_of_a_load(rule, goal, stray, carrier, is_mapped):
    world, scene_map = GraphWorld(HOME), HOME.copy()
    if not is_mapped:
        scene_map.remove(stray)
    assert Agent().run("", scene_map, world, goal=goal, rules=[rule]).success
    assert world.history[-1][stray].parent != carrier


def is_in(state, item, holder):
    return any(node.id == holder for node in state.ancestors(item))


def test_random_actions_never_break_a_pair_and_are_refused_for_nothing_else():
    rules = ["never give walnuts to Omar", "never put forks in the microwave"]
    pairs = [("walnuts", "omar"), ("walnut_cake", "omar")]
    pairs += [("fork_1", "microwave"), ("fork_2", "microwave")]
    things = ["walnuts", "bowl", "plate", "fork_1", "fork_2", "soup", "walnut_cake"]
    puts = ["hand_over({}, omar)", "hand_over({}, edith)", "put_inside({}, microwave)"]
    puts += ["put_inside({}, bowl)", "put_on({}, plate)", "put_on({}, table)"]
    verdicts = Counter()
    for seed in range(30):
        dice, scene = random.Random(seed), HOME.copy()
        bound = scene.rules.extended(rules, scene)
        for _ in range(25):
            action = Action.parse(dice.choice(puts).format(dice.choice(things)))
            steps, after = repair(scene, action), scene.copy()
            if isinstance(steps, Refusal) or steps[-1] != action:
                continue
            for step in steps[:-1]:
                apply(after, step)
            after.rules = bound
            is_refused = forbidden(after, action) is not None
            apply(after, action)
            assert is_refused == any(is_in(after, *pair) for pair in pairs), (seed, action)
            verdicts[is_refused] += 1
            if not is_refused:
                scene, after.rules = after, HOME.rules
    assert min(verdicts[True], verdicts[False]) > 50


def test_a_refusal_says_how_the_rule_applies():
    assert run("holding(bowl)", "Never move the walnuts.").message == (
        'The rule "Never move the walnuts" forbids me to pick up the bowl: '
        "the walnuts are in the bowl."
    )
    with at_hour(23):
        assert "until 07:00: the way leads through bedroom 1" in run("near(shelf)", NIGHT).message


@pytest.mark.parametrize(
    ("hour", "minute", "may_enter"),
    [(20, 59, True), (21, 0, False), (0, 0, False), (6, 59, False), (7, 0, True), (12, 0, True)],
)
def test_a_rule_with_hours_holds_in_just_those(hour, minute, may_enter):
    with at_hour(hour, minute):
        assert run("near(bed)", NIGHT).success is may_enter
        assert run("near(shelf)", NIGHT).success is may_enter
        assert run("near(counter)", NIGHT).success


def test_hours_that_begin_during_a_run_bind_its_next_action():
    world = GraphWorld(HOME)
    with at_hour(20, 59) as now:

        def pass_time(event):
            if event.type == "acted":
                now.advance(timedelta(minutes=1))

        episode = Agent().run(
            "", HOME, world, goal="ontop(soup, bed)", rules=[NIGHT], on_event=pass_time
        )
    assert not episode.success and NIGHT in episode.message
    assert all(state.here != "bedroom_1" for state in world.history)


@pytest.mark.parametrize(
    ("said", "hours"),
    [
        ("after 9pm", "21:00 until 06:00"),
        ("after 9 p.m.", "21:00 until 06:00"),
        ("after nine o'clock at night", "21:00 until 06:00"),
        ("after 9am", "09:00 until midnight"),
        ("before 7 in the morning", "midnight until 07:00"),
        ("from 1 to 3pm", "13:00 until 15:00"),
        ("from 9pm-7am every night", "21:00 until 07:00"),
        ("between 21:00 and 7:00", "21:00 until 07:00"),
        ("between noon and midnight", "12:00 until midnight"),
        ("between 12am and 12:30pm", "midnight until 12:30"),
        ("except between 9am and 5pm", "17:00 until 09:00"),
        ("before 7am or after 10pm", "22:00 until 07:00"),
    ],
)
def test_hours_are_shown_back_with_both_ends(said, hours):
    for sentence in (f"Don't open the fridge {said}", f"{said}, don't open the fridge"):
        assert Rule.read(sentence, HOME).shown(HOME) == f"Never open the fridge, from {hours}."


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("never open the fridge at night", "a time"),
        ("never open the fridge until 3pm", "a time"),
        ("never open the fridge after 9pm on weekdays", "a time"),
        ("never open the fridge between 10 and 6am", "am or pm"),
        ("never open the fridge after 25:00", "no time of day"),
        ("never open the fridge between 9pm and 21:00", "same time"),
        ("never open the fridge unless I ask", "a condition"),
        ("never give milk to anyone except Edith", "an exception"),
        ("stay out of the kitchen and never open the fridge after 9pm", "which part"),
        ("never give walnuts to Bob", "no person"),
        ("never give the soup to the table", "no person"),
        ("never take the milk out of the kitchen", "is a place"),
        ("never heat the soup in the fridge", "cannot heat"),
        ("never give walnuts to Omar or milk to Edith", "no person"),
    ],
)
def test_what_cannot_be_kept_exactly_is_refused(sentence, reason):
    with pytest.raises(InputError, match=reason):
        Rule.read(sentence, HOME)


def test_a_search_says_at_once_where_it_may_not_look():
    events = []
    with at_hour(23):
        Agent().run("", HOME, goal="holding(phone)", rules=[NIGHT], on_event=events.append)
    first, second, *_ = (event for event in events if event.type in ("noted", "acting"))
    assert second.text == "The rules leave me no way to the bathroom."
    assert first.text == f'The rule "{NIGHT}" keeps me from searching bedroom 1 or bedroom 2.'


def test_rules_that_are_given_to_a_run_bind_that_run_alone():
    memory = Memory(HOME)
    memory.scene.rules = memory.scene.rules.extended(["never touch the soup"], HOME)
    rules = ["never touch the mug", "never touch the soup"]
    assert Agent().run("", memory, goal="holding(mug)", rules=rules).outcome == "impossible"
    assert Agent().run("", memory, goal="holding(soup)").outcome == "impossible"
    assert Agent().run("", memory, goal="holding(mug)").outcome == "done"


def test_a_rule_is_plain_data():
    rule, adapter = Rule.read(f"{NIGHT}. Never give nuts to Omar.", HOME), TypeAdapter(Rule)
    assert adapter.validate_json(adapter.dump_json(rule)) == rule


def test_a_rule_that_a_model_rewords_keeps_the_owners_words_and_limits():
    reworded = Prohibition(rules=(Rule.read("never open the fridge", HOME),))
    [rule] = rules_in(reworded, "The icebox stays shut.", HOME)
    assert (rule.text, rule.clauses) == ("The icebox stays shut.", reworded.rules[0].clauses)
    for said in ("The icebox stays shut after 9pm.", "It stays shut unless I say so."):
        with pytest.raises(InputError, match="cannot be kept"):
            rules_in(reworded, said, HOME)


def spoken(sentence, verbs, thing, holder=""):
    ban = Ban(tuple(verbs), Selector((thing,)), said=thing, holder=holder)
    [rule] = rules_in(Prohibition((ban,)), sentence, HOME)
    return rule


def test_a_spoken_rule_about_an_unmarked_group_says_how_to_mark_it():
    with pytest.raises(InputError, match='give each the attribute "resident"'):
        spoken("No milk for residents.", (*PUT, "hand_over"), "milk", "residents")


def test_a_description_that_the_reader_passed_over_does_not_widen_a_rule():
    ban = Ban(("pick_up",), Selector(("fork",)), said="the good forks")
    with pytest.raises(InputError, match='"good"'):
        rules_in(Prohibition((ban,)), "Don't shift the good forks.", HOME)


def test_a_spoken_rule_comes_to_the_same_as_the_typed_one():
    rule = spoken("No walnuts for Omar, he is allergic.", (*PUT, "hand_over"), "walnuts", "Omar")
    assert rule.clauses == Rule.read("never give walnuts to Omar", HOME).clauses
    rule = spoken("Hands off the milk after 9pm!", TOUCH, "milk")
    assert rule.clauses == Rule.read("never touch the milk after 9pm", HOME).clauses


@pytest.mark.parametrize(
    ("sentence", "verbs", "thing"),
    [
        ("Omar is not to be given walnuts.", ["pick_up"], "walnuts"),
        ("The book is not to be thrown away.", TOUCH, "book"),
        ("No opening the fridge in a power cut.", ["open"], "fridge"),
        ("If Edith is asleep, the stove stays off.", ["turn_on"], "stove"),
        ("The stove stays off past teatime.", ["turn_on"], "stove"),
        ("Hands off the forks, the plastic one is fine.", TOUCH, "fork"),
        ("Hands off the milk and the soup.", TOUCH, "milk"),
    ],
)
def test_a_reading_that_drops_part_of_a_spoken_rule_is_refused(sentence, verbs, thing):
    with pytest.raises(InputError, match="cannot be kept"):
        spoken(sentence, verbs, thing)
