"""Goals and rules find nodes by the same names, and a site's class is as good as a built-in one."""

import pytest
from support import scene_from

from lookplangraph import Action, Agent
from lookplangraph.knowledge import sizes
from lookplangraph.scene.goals import Selector, matching, parse_goal
from lookplangraph.scene.goals.description import intention
from lookplangraph.scene.goals.selection import selector_by_name
from lookplangraph.scene.hazards import harmed, hazards, must_not_stay
from lookplangraph.scene.node import State
from lookplangraph.scene.resolver import covered, resolve
from lookplangraph.scene.rules import Rule

WARD = scene_from("""
agent: ward
places: [ward, {id: bedroom_east}]
people: [{id: mrs_patel, at: ward, attributes: [nurse]}, {id: arthur, at: ward}]
assets:
  - {id: coffee_table, place: ward, source_id: O(59)}
  - {id: fridge, place: ward}
objects:
  - {id: mug_1, ontop: coffee_table, attributes: [red]}
  - {id: mug_2, ontop: coffee_table, attributes: ["Arthur's"]}
  - {id: insulin, inside: fridge}
  - {id: pill_box, ontop: coffee_table}
  - {id: dosette_box, ontop: coffee_table}
  - {id: medicine_ball, ontop: coffee_table}
  - {id: milk_carton, inside: fridge}
  - {id: wine_glass, ontop: coffee_table}
  - {id: sherry, ontop: coffee_table}
""")


def in_a_rule(name, scene=WARD):
    return {node.id for node in covered(resolve(name, scene), scene)}


@pytest.mark.parametrize(
    "name",
    "mug_1 mugs cup red_mug arthurs_mug coffeetable o59 o_59 refrigerator nurses people objects"
    " medicine bedroom_east".split(),
)
def test_a_rule_covers_all_that_a_goal_means_by_the_same_name(name):
    in_a_goal = {node.id for node in matching(selector_by_name(name, WARD), WARD)}
    assert in_a_goal and in_a_goal <= in_a_rule(name)


@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("medicine", "insulin pill_box dosette_box"),
        ("milk", "milk_carton"),
        ("alcohol", "sherry"),
        ("bedrooms", "bedroom_east"),
        ("Patel", "mrs_patel"),
    ],
)
def test_a_rule_also_covers_packets_and_parts_of_names(name, ids):
    assert in_a_rule(name) == set(ids.split())


def test_a_goal_takes_only_the_closest_meaning():
    assert [node.id for node in matching(Selector(("medicine",)), WARD)] == ["insulin"]


KITCHEN = """
site:
  classes:
    zapper: {{kind: [microwave]}}
    maw: {{kind: [trash_can]}}
    spork: {{kind: [fork]}}
    zorbitol: {{kind: [medicine]}}
    snuggie: {{kind: [towel]}}
agent: kitchen
places: [kitchen]
people: [{{id: omar, at: kitchen}}]
assets:
  - {{id: table, place: kitchen}}
  - {{id: {microwave}_1, place: kitchen}}
  - {{id: {trash_can}_1, place: kitchen}}
objects:
  - {{id: tray, ontop: table}}
  - {{id: {aspirin}_1, ontop: tray}}
  - {{id: {fork}_1, inside: {microwave}_1}}
  - {{id: {towel}_1, inside: {microwave}_1}}
"""
BUILT_IN = {name: name for name in ("microwave", "trash_can", "fork", "aspirin", "towel")}
DECLARED = dict(zip(BUILT_IN, ("zapper", "maw", "spork", "zorbitol", "snuggie"), strict=True))


@pytest.mark.parametrize("cls", [BUILT_IN, DECLARED], ids=["built in", "declared"])
class TestAClassOfEitherSort:
    @pytest.fixture
    def scene(self, cls):
        return scene_from(KITCHEN.format(**cls))

    def test_in_goals(self, cls, scene):
        assert Agent().run("", scene, goal="ontop(all cutlery, table)").actions
        assert matching(Selector(("medicine",)), scene) == [scene[f"{cls['aspirin']}_1"]]

    @pytest.mark.parametrize(
        ("rule", "goal"),
        [
            ("never give medicine to Omar", "at({aspirin}, omar)"),
            ("never throw away the cutlery", "inside({fork}, {trash_can})"),
            ("never move anything metal", "holding({fork})"),
            ("never open the microwave", "holding({towel})"),
        ],
    )
    def test_in_rules(self, cls, scene, rule, goal):
        assert Agent().run("", scene, goal=goal.format(**cls)).success
        assert rule in Agent().run("", scene, goal=goal.format(**cls), rules=[rule]).message

    @pytest.mark.parametrize(
        ("action", "asked", "at_risk"),
        [
            ("turn_on({microwave}_1)", "{microwave}_1", "{fork}_1 {towel}_1"),
            ("put_inside(tray, {trash_can}_1)", "tray", "{aspirin}_1"),
            ("hand_over(tray, omar)", "tray", "{aspirin}_1"),
        ],
    )
    def test_in_hazards(self, cls, scene, action, asked, at_risk):
        [hazard] = hazards(scene, Action.parse(action.format(**cls)))
        found = harmed(scene, hazard, [asked.format(**cls)])
        assert [node.id for node in found] == at_risk.format(**cls).split()
        assert must_not_stay(scene[f"{cls['microwave']}_1"], State.TURNED_ON, scene.domain.classes)

    def test_in_wording(self, cls, scene):
        shown = Rule.read("never move medicines", scene).shown(scene)
        assert shown == f"Never pick up any medicine (such as the {cls['aspirin']})."
        promised = intention(parse_goal("ontop(cutlery, table)"), scene)
        assert promised == f"put the {cls['fork']} from the {cls['microwave']} on the table"

    def test_in_sizes(self, cls, scene):
        assert sizes.least_length(cls["fork"], scene.domain.classes) == 0.1


PANTRY = scene_from("""
agent: ward
places: [ward]
people: [{id: edith, at: ward}]
assets: [{id: table, place: ward}]
objects:
  - butter
  - yoghurt
  - ice_cream
  - {id: cheddar, attributes: [lactose-free]}
  - bread
  - {id: cake, attributes: [gluten-free, dairy-free]}
  - {id: soup, attributes: [contains milk]}
  - {id: stew, attributes: [with prawns]}
  - mayonnaise
  - apple
  - butter_knife
  - egg_cup
  - insulin_pen
  - blood_pressure_tablet
  - dishwasher_tablet
  - tablet_computer
""")


@pytest.mark.parametrize(
    ("rule", "ids"),
    [
        ("Edith is allergic to milk", "butter yoghurt ice_cream cheddar soup"),
        ("Edith has a dairy allergy", "butter yoghurt ice_cream cheddar soup"),
        ("Edith is lactose intolerant", "butter yoghurt ice_cream cake soup"),
        ("Edith must not have gluten", "bread"),
        ("Edith is allergic to wheat", "bread cake"),
        ("No eggs for Edith", "ice_cream cake mayonnaise"),
        ("Edith is allergic to shellfish", "stew"),
        ("Edith is allergic to sesame", ""),
        ("Never give medicine to Edith", "insulin_pen blood_pressure_tablet"),
    ],
)
def test_a_rule_covers_what_often_has_an_allergen_or_may_be_medicine(rule, ids):
    [clause] = Rule.read(rule, PANTRY).clauses
    assert {node.id for node in covered(clause.partners, PANTRY)} == set(ids.split())


def test_the_read_back_of_an_allergy_promises_only_what_is_known():
    shown = Rule.read("Edith must not have gluten", PANTRY).shown(PANTRY)
    assert shown == "Never give anything known to contain gluten (such as the bread) to Edith."
