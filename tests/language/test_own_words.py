"""People's own words, judged by what happens in the world."""

import pytest
from outcomes import changes, first_option
from support import scene_from

from lookplangraph import Agent, GraphWorld
from lookplangraph.language import Context, read
from lookplangraph.language.grounding import ground
from lookplangraph.language.grounding.finder import CandidateFinder
from lookplangraph.language.prohibitions import rules_in
from lookplangraph.language.reader.coverage import WordCoverage
from lookplangraph.language.reader.drafting import draft_from
from lookplangraph.language.reader.markup import Flag
from lookplangraph.language.reader.noun_phrases import NounPhraseParser
from lookplangraph.language.readings import Doubt, Request
from lookplangraph.language.text import split_words
from lookplangraph.scene.goals import goal_objects
from lookplangraph.scene.rules import Rule
from training.corpus import read_sentence

pytestmark = pytest.mark.slow

HOME = """\
agent: {at: lounge}
user: {at: armchair}
places:
  - {id: lounge, attributes: [downstairs]}
  - {id: kitchen, attributes: [downstairs]}
  - {id: nursery, attributes: [upstairs]}
people:
  - {id: ivy, at: kitchen}
  - {id: omar, at: nursery}
assets:
  - {id: armchair, place: lounge}
  - {id: sideboard, place: lounge, can: [support]}
  - {id: counter, place: kitchen}
  - {id: microwave, place: kitchen}
  - {id: trash_can, place: kitchen}
  - {id: lamp_1, place: lounge, states: [turned_on]}
  - {id: lamp_2, place: kitchen, states: [turned_on]}
  - {id: lamp_3, place: nursery, states: [turned_on]}
objects:
  - {id: apron, ontop: counter}
  - {id: pen, ontop: counter}
  - {id: vase, ontop: counter}
  - {id: laptop, ontop: sideboard}
  - {id: keyboard, ontop: sideboard}
  - {id: towel_1, ontop: counter}
  - {id: towel_2, ontop: counter}
  - {id: battery_1, ontop: counter, attributes: [flat]}
  - {id: battery_2, ontop: counter, attributes: [charged]}
  - {id: flapjack_1, ontop: counter, attributes: [peanut]}
  - {id: flapjack_2, ontop: counter, attributes: [raisin]}
  - {id: pills_1, ontop: sideboard, attributes: ["Ivy's"]}
  - {id: pills_2, ontop: sideboard, attributes: ["Omar's"]}
  - {id: किताब, ontop: sideboard}
"""


@pytest.fixture
def home():
    return scene_from(HOME)


def changed(instruction, scene, **options):
    """The ids of what a run moved or switched."""
    world = GraphWorld(scene.copy())
    Agent().run(instruction, scene, world, **options)
    return {
        n.id
        for n in scene
        if (n.parent, n.states) != (world.scene[n.id].parent, world.scene[n.id].states)
    }


@pytest.mark.parametrize(
    ("instruction", "meant"),
    [
        ("Fetch my pinny, would you?", "apron"),
        ("Pass me a biro.", "pen"),
        ("Bring me something to write with.", "pen"),
        ("Put the dead battery on the sideboard.", "battery_1"),
        ("Bring me the little vase.", "vase"),
        ("Switch off all the lamps in here.", "lamp_1"),
        ("Switch off all the lamps upstairs.", "lamp_3"),
        ("Switch off every lamp except in the nursery.", "lamp_1 lamp_2"),
    ],
)
def test_just_what_was_meant_changes(home, instruction, meant):
    assert changed(instruction, home) == set(meant.split())


@pytest.mark.parametrize(
    "instruction",
    [
        "Throw away all the expired pills.",
        "Throw away the broken laptop.",
        "Bring me the small towel.",
        "Bring me my keys.",
        "Put the vase on top of the microwave.",
        "dinnae bring the vase",
        "I'll want the vase on the sideboard next Tuesday.",
    ],
)
def test_what_is_not_fully_understood_moves_nothing(home, instruction):
    assert changed(instruction, home) == set()


def test_an_allergy_is_never_ignored(home):
    assert "flapjack_1" not in changed("Get me a flapjack, but I'm allergic to peanuts.", home)


@pytest.mark.parametrize(
    ("line", "dropped"),
    [
        ("do dinnae fetch [the vase|bring]", ["dinnae"]),
        ("do don't fetch [the vase|bring]", ["n't"]),
        ("do switch [all the lamps|off] off upstairs", ["upstairs"]),
        ("do fetch [a flapjack|bring], I react to [peanuts]", ["peanuts"]),
        ("do fetch [the vase|bring] tomorrow", ["tomorrow"]),
        ("do I can't get up, so fetch [the vase|bring]", []),
        ("do fetch [the raisin flapjack|bring], I hate [peanuts]", []),
    ],
)
def test_the_words_that_a_markup_drops_are_found(home, line, dropped):
    markup, phrases, finder = read_sentence(line), NounPhraseParser(home), CandidateFinder(home)
    for span in filter(markup.is_idle, markup.spans):
        span.flags.add(Flag.IDLE)
    reading = ground(draft_from(markup, phrases, finder), finder)
    assert WordCoverage(markup, phrases, finder.index).dropped(reading) == dropped


@pytest.mark.parametrize(
    ("instruction", "meant"), [("Throw the vase away.", "vase"), ("Give Ivy her pills.", "pills_1")]
)
def test_a_grave_request_is_confirmed_where_someone_can_answer(home, instruction, meant):
    assert changed(instruction, home, ask=lambda question, options: "no") == set()
    assert changed(instruction, home, ask=lambda question, options: "yes") == {meant}


def test_an_ordinary_request_is_not_confirmed(home):
    assert changed("Bring me the vase.", home, ask=lambda question, options: "no") == {"vase"}


def test_the_rest_of_a_request_is_offered(home):
    sentence = "Bring me the vase and repair the laptop."
    doubt = read(sentence, home)
    assert isinstance(doubt, Doubt) and doubt.impossible and "repair the laptop" in doubt.message
    assert doubt.settle("yes") == read("Bring me the vase.", home)
    partly = read("Bring me the vase and phone my daughter.", home, partial=True)
    assert partly == doubt.settle("yes")


def things(reading, scene):
    assert isinstance(reading, Request), reading
    return {node.id for node in goal_objects(reading.goal, scene)}


def test_to_put_a_thing_here_is_to_bring_it(home):
    reading = read("Put the vase here", home, ask=lambda question, options: options[0])
    assert reading == read("Bring me the vase.", home)


def test_my_follows_the_speaker(home):
    for speaker, own in (("ivy", "pills_1"), ("omar", "pills_2")):
        reading = read("Put my pills on the counter.", home, context=Context(speaker=speaker))
        assert things(reading, home) == {own}


def test_an_answer_about_a_word_is_learnt_and_a_choice_is_not(home):
    def first(question, options):
        return next(
            option
            for option in options
            if "vase" in option or option == "yes" or "raisin" in option
        )

    assert read("Bring me the flapjack.", home, ask=first).learned == {}
    learned = read("Bring me the bud holder.", home, ask=first).learned
    assert learned == {"bud holder": "vase"}
    assert things(read("Fetch the bud holder.", home, context=Context(words=learned)), home) == {
        "vase"
    }


def test_a_name_in_another_script_keeps_its_letters(home):
    assert split_words("the किताब, please") == ["the", "किताब", ",", "please"]
    assert things(read("Bring me the किताब", home, ask=lambda q, o: o[0]), home) == {"किताब"}


def test_to_load_an_appliance_and_start_it_is_to_treat_the_load(home):
    done = changes("Put the raisin flapjack in the microwave and start it.", home)
    assert done == ["raisin flapjack hot", "raisin flapjack inside microwave"]


BEDROOM = """\
agent: {at: bedroom}
places: [{id: bedroom}]
assets:
  - {id: bedside_table, place: bedroom}
  - {id: wardrobe, place: bedroom, attributes: ["Arthur's"], can: [contain, open]}
objects:
  - {id: pill_box, ontop: bedside_table, attributes: ["Arthur's"]}
  - {id: hearing_aid, ontop: bedside_table, attributes: ["Arthur's"]}
  - {id: basket, ontop: bedside_table, attributes: ["Mrs Patel's"]}
  - {id: book, ontop: bedside_table}
"""


@pytest.mark.parametrize(
    ("instruction", "person"),
    [
        ("Bring Arthur his hearing aid", "Arthur"),
        ("Take the book to Arthur", "Arthur"),
        ("Give the book to Mrs Patel", "Mrs Patel"),
    ],
)
def test_someone_whom_the_map_lacks_is_not_taken_for_their_belongings(instruction, person):
    scene = scene_from(BEDROOM)
    episode = Agent().run(instruction, scene, GraphWorld(scene))
    assert episode.outcome == "unclear" and not episode.actions
    assert f"does not say where {person} is" in episode.message


def test_a_bin_is_not_searched_for():
    scene = scene_from(BEDROOM)
    episode = Agent().run("Throw the book away.", scene, GraphWorld(scene))
    assert episode.outcome in ("impossible", "unclear") and not episode.actions


def test_to_take_two_out_is_to_take_both_out(home):
    assert changed("Take both towels off the counter.", home, ask=lambda q, o: o[0]) == {
        "towel_1",
        "towel_2",
    }


@pytest.mark.parametrize("sentence", ["Do not unplug the lamps", "Only Ivy may be given pills"])
def test_a_rule_that_cannot_be_kept_is_refused_as_a_rule(home, sentence):
    refusal = read(sentence, home)
    assert not refusal.options and "rule" in refusal.message


def test_a_freely_worded_rule_may_use_any_name_that_a_typed_one_may(home):
    sentence = "Metal must never go into the microwave, please"
    [rule] = rules_in(read(sentence, home), sentence, home)
    assert rule.clauses == Rule.read("never put metal in the microwave", home).clauses


@pytest.mark.parametrize(
    "sentence",
    [
        "Has Ivy had her pills?",
        "Has Ivy had any pills?",
        "Is Ivy all right?",
        "Is Ivy asleep in the kitchen?",
        "Does Omar have the laptop?",
        "Has Ivy eaten the flapjack?",
        "Is the battery safe to swallow?",
        "How many pills has Ivy taken?",
        "If Ivy is awake, take her the vase",
        "Unless Omar is asleep, switch off the lamp in the nursery",
    ],
)
def test_what_no_map_or_camera_could_tell_is_neither_answered_nor_acted_on(home, sentence):
    episode = Agent().run(sentence, home, GraphWorld(home), ask=lambda _, options: options[0])
    assert episode.outcome in ("impossible", "unclear") and not episode.actions


@pytest.mark.parametrize(
    "sentence",
    ["Is Ivy in the kitchen?", "Do we have any towels?", "Is there a vase on the counter?"],
)
def test_what_the_map_can_tell_is_answered(home, sentence):
    assert Agent().run(sentence, home, GraphWorld(home)).message.startswith("Yes")


@pytest.mark.parametrize("sentence", ["Are we out of towels?", "Have the towels run out?"])
def test_what_is_there_has_not_run_out(home, sentence):
    assert Agent().run(sentence, home, GraphWorld(home)).message.startswith("No.")


def test_a_person_is_in_their_room_and_in_no_other(home):
    reply = Agent().run("Is Ivy in the nursery?", home, GraphWorld(home)).message
    assert reply.startswith("No. Ivy is in the kitchen.")
    checked = Agent().run("Go and check whether Ivy is in the kitchen.", home, GraphWorld(home))
    assert not checked.message.startswith("Yes")
    assert changes("If Ivy is in the kitchen, take her the pen.", home, ask=first_option) == [
        "pen with ivy"
    ]
    assert changes("If Ivy is in the nursery, take her the pen.", home, ask=first_option) == []


@pytest.mark.parametrize(
    ("recipient", "is_given"), [("mrs_patel", True), ("mrs_lee", False), ("omar", False)]
)
def test_medicine_goes_to_no_one_but_its_owner_without_a_question(recipient, is_given):
    scene = scene_from(f"""
agent: {{at: lounge}}
places: [lounge]
people: [{{id: {recipient}, at: lounge}}]
assets: [{{id: table, place: lounge}}]
objects: [{{id: insulin, ontop: table, attributes: ["Mrs Patel's"]}}]
""")
    done = changes(f"Give the insulin to {recipient.replace('_', ' ')}.", scene)
    assert bool(done) == is_given
