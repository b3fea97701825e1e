"""The ways in which a manager may write a rule, and the table of kinds. All are model-written."""

import pytest
from support import scene_from

from lookplangraph import Agent, GraphWorld, InputError
from lookplangraph.scene.rules import PUT, Rule, is_rule
from lookplangraph.scene.rules.deeds import Deed
from lookplangraph.scene.rules.kinds import KINDS, RuleKind

HOME = scene_from("""
agent: hall
places: [hall, kitchen, {id: bedroom, attributes: ["Edith's"]}]
people: [{id: edith, at: bedroom, attributes: [resident]}]
assets:
  - {id: shelf, place: hall}
  - {id: counter, place: kitchen}
  - {id: fridge, place: kitchen}
  - {id: oven, place: kitchen}
objects:
  - {id: box, ontop: shelf, can: [contain, open]}
  - {id: scissors, inside: box}
  - {id: cake, ontop: counter}
  - {id: peanuts, ontop: counter}
""")


def clauses(sentence):
    return set(Rule.read(sentence, HOME).clauses)


@pytest.mark.parametrize(
    ("said", "plainest"),
    [
        ("The fridge must never be opened.", "never open the fridge"),
        ("The fridge is to be kept closed at all times.", "never open the fridge"),
        ("No opening the fridge!", "never open the fridge"),
        ("The fridge stays shut, OK?", "never open the fridge"),
        ("Don't open the fridge because it is broken.", "never open the fridge"),
        ("Under no circumstances switch on the oven.", "never turn on the oven"),
        ("The cake is not to be thrown away.", "never throw away the cake"),
        ("Nothing is to be put on the shelf.", "never put anything on the shelf"),
        ("No scissors allowed in the kitchen.", "never put scissors in the kitchen"),
        ("The cake must not leave the fridge.", "never take the cake from the fridge"),
        ("The cake must stay in the fridge.", "never take the cake from the fridge"),
        ("The cake must not be handled by the robot.", "never touch the cake"),
        ("No entry to the kitchen until further notice.", "stay out of the kitchen"),
        ("You are not allowed in the kitchen.", "stay out of the kitchen"),
        ("Keep out of the hall 12:00-13:30.", "stay out of the hall from noon to 1:30pm"),
        ("Residents are not allowed scissors.", "never give scissors to residents"),
        ("Edith is diabetic, so no cake for her.", "never give cake to Edith"),
        ("Edith is allergic to peanuts. Never give her any.", "never give peanuts to Edith"),
        ("Edith's allergic to peanuts", "never give peanuts to Edith"),
        ("Edith\u2019s lactose intolerant.", "never give lactose to Edith"),
        ("Edith's not allowed cake.", "never give cake to Edith"),
        ("Edith's diabetic so no peanuts or cake for her", "never give Edith peanuts or cake"),
        ("Edith is a light sleeper - stay out of her bedroom.", "stay out of the bedroom"),
        ("Never open, move or wash the box.", "never open the box; never move box; never wash box"),
        ("The box must not be opened or moved.", "never open the box. Never move the box"),
        ("Never open the box or heat the cake.", "never open the box. Never heat the cake"),
    ],
)
def test_a_rule_may_be_written_in_many_ways(said, plainest):
    assert is_rule(said)
    assert clauses(said) == clauses(plainest)


@pytest.mark.parametrize(
    "said",
    [
        "The fridge cannot be opened.",
        "No cake in the fridge.",
        "No, cake for Edith.",
        "No cake for me.",
        "The oven must be off.",
        "No, after 3pm.",
        "Edith must not have cake?",
        "Edith is not allergic to peanuts.",
        "Edith is hungry, so bring her the cake.",
        "The oven may stay on.",
        "Edith's not allergic to peanuts.",
        "Edith's diabetic, so bring her the cake.",
        "Harold is with Edith, so no cake for her.",
        "Open the box, but the fridge stays shut.",
        "Edith is allergic to peanuts. Take her the cake.",
        "The cake should be left on the counter.",
    ],
)
def test_a_fact_a_question_or_a_request_is_not_taken_for_a_rule(said):
    assert not is_rule(said)
    with pytest.raises(InputError):
        Rule.read(said, HOME)


@pytest.mark.parametrize(
    ("said", "advice"),
    [
        ("Never take the scissors into the hall.", 'write "never put the scissors in the hall"'),
        ("Never take the scissors out of the hall.", "forbid me to move it"),
        ("Only nurses may be given scissors.", "must name what is forbidden"),
        ("Do not unplug the fridge.", 'from the word "unplug" on'),
        ("Stay out of the residents' kitchen.", 'leave out "residents"'),
        ("Never give cake to Arthur.", "add them to the map's `people`"),
        ("Never give cake to visitors.", 'give each the attribute "visitor"'),
        ("Edith is allergic to latex.", 'the attribute "contains latex"'),
        ("Never touch residents' things.", "nothing on the map is marked"),
        ("Tom is Edith's son, so no cake for her.", "not understood"),
        ("Edith's son is diabetic, so no cake for him.", "not understood"),
        ("Edith's diabetic son is here, so no cake for him.", "not understood"),
        ("On Sundays don't use the oven.", "a time"),
        ("If Edith is asleep, stay out of her bedroom.", "a condition"),
        ("Never open the box or heat the cake after 9pm.", "which part"),
        ("Don't open the fridge because it's broken. Bring me the cake.", "cannot be kept"),
        ("Never touch the cake or hand cream.", 'nothing called "hand cream"'),
    ],
)
def test_a_refusal_says_what_is_wrong(said, advice):
    with pytest.raises(InputError, match=advice):
        Rule.read(said, HOME)


@pytest.mark.parametrize(
    ("said", "advice"),
    [
        ("No TV after 10pm", 'like "never turn on the stove"'),
        ("After 10pm, no TV please", 'like "never turn on the stove"'),
        ("No TV after 10", "Add am or pm"),
        ("No TV at night", "a time"),
        ("The oven must be off after 11pm", 'write "keep the oven off" with the hours'),
    ],
)
def test_hours_make_a_rule_of_a_sentence_that_forbids_no_verb(said, advice):
    assert is_rule(said)
    with pytest.raises(InputError, match=advice):
        Rule.read(said, HOME)


def test_a_rule_that_leaves_nowhere_to_put_a_thing_is_quoted():
    rule = "never put the scissors in the kitchen"
    episode = Agent().run("", HOME, goal="at(scissors, kitchen)", rules=[rule])
    assert episode.outcome == "impossible" and rule in episode.message


@pytest.fixture
def new_kind():
    """A kind of rule that is added as the architecture page says."""

    def abandoned(deed, scene):
        return Deed("abandon", deed.node, deed.partner) if deed.verb in PUT else None

    KINDS.append(RuleKind(("abandon",), "abandon THING in HOLDER", implied_by=abandoned))
    yield
    KINDS.pop()


def test_a_new_kind_of_rule_is_one_entry(new_kind):
    rule = "Scissors must not be abandoned in the kitchen."
    assert Rule.read(rule, HOME).shown(HOME) == "Never abandon any scissors in the kitchen."
    refused = Agent().run("", HOME, goal="ontop(scissors, counter)", rules=[rule])
    assert refused.outcome == "impossible"

    world, outdated = GraphWorld(HOME), HOME.copy()
    outdated.remove("scissors")
    assert Agent().run("", outdated, world, goal="ontop(box, counter)", rules=[rule]).success
    assert world.history[-1].place_of("scissors") == "hall"
