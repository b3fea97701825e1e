import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from robot_support import scripted
from support import BAKERY, actions_in, flat, flats, play, scene_from

from lookplangraph import Action, Agent, GraphWorld, InputError, Node, Result, Robot, RobotWorld
from lookplangraph.planners.base import Correction
from lookplangraph.scene.node import Kind
from lookplangraph.scene.rules import Rule, Rules, is_rule
from lookplangraph.scene.simulator import Cause, check

HOUSE = scene_from("""
agent: hall
places: [hall, kitchen, bedroom_1, {id: guest_bedroom}]
assets:
  - {id: hob_1, place: kitchen}
  - {id: cold_store, class: refrigerator, place: kitchen}
  - {id: light_1, place: kitchen}
  - {id: light_2, place: hall}
  - {id: desk_1, place: hall, attributes: [Peter]}
  - {id: desk_2, place: hall}
objects: [{id: mug_1, attributes: [red]}, mug_2, apple_1]
""")


def banned(sentence, verb):
    rules = Rules().extended([sentence], HOUSE)
    return {node.id for node in HOUSE if rules.bans(verb, node)}


@pytest.mark.parametrize(
    ("sentence", "verb", "ids"),
    [
        ("never turn on the stove", "turn_on", "hob_1"),
        ("never turn on the stove", "turn_off", ""),
        ("  Please, DON\u2019T switch the Stove on! ", "turn_on", "hob_1"),
        ("keep the fridge closed", "open", "cold_store"),
        ("do not turn off the kitchen light", "turn_off", "light_1"),
        ("never turn off the light in the hall", "turn_off", "light_2"),
        ("leave the lights on", "turn_off", "light_1 light_2"),
        ("never touch the red mug, or any fruit", "pick_up", "mug_1 apple_1"),
        ("never put anything on Peter's desk", "put_on", "desk_1"),
        ("stay away from the stove and never move mug_2", "pick_up", "hob_1 mug_2"),
        (
            "Don't touch the fruit. Never move mug_2; leave the hob alone.",
            "pick_up",
            "apple_1 mug_2 hob_1",
        ),
    ],
)
def test_a_rule_bans_what_it_names(sentence, verb, ids):
    assert is_rule(sentence)
    assert banned(sentence, verb) == set(ids.split())


@pytest.mark.parametrize(
    "sentence", ["stay out of the bedroom", "Never go into bedrooms.", "the bedroom is off-limits"]
)
def test_a_room_rule_closes_every_such_room(sentence):
    assert Rules().extended([sentence], HOUSE).off_limits == {"bedroom_1", "guest_bedroom"}


def test_a_rule_covers_objects_that_are_found_later():
    rules = Rules().extended(["never touch knives"], HOUSE)
    assert rules.bans("pick_up", Node("bread_knife_7", Kind.OBJECT, "bread_knife"))


@pytest.mark.parametrize(
    ("sentence", "message"),
    [
        ("", "not understood"),
        ("be careful", "not understood"),
        ("stay out of the garage", "nothing called"),
        ("stay out of the kitchn", "Did you mean kitchen"),
        ("never turn on the oven", "nothing called"),
        ("never turn on the stove after nine", "Add am or pm"),
        ("never touch the stove with a knife", "nothing called"),
        ("never turn on the stove or the unicorn", "unicorn"),
        ("never open the kitchen", "is a place"),
        ("never touch anything sharp", "name the things"),
        ("never " * 200, "longer than"),
    ],
)
def test_a_rule_that_cannot_be_kept_is_an_error(sentence, message):
    with pytest.raises(InputError, match=message):
        Agent().run("", HOUSE, goal="holding(mug)", rules=[sentence])


@pytest.mark.parametrize(
    "line", ["leave the mug on the table", "don't forget the milk", "turn on the stove"]
)
def test_an_instruction_is_not_taken_for_a_rule(line):
    assert not is_rule(line)


@pytest.mark.slow
@settings(max_examples=60)
@given(st.data(), flats(), st.sampled_from(Correction))
def test_no_planner_or_repair_breaks_a_rule(data, scene, correction):
    rules = ["never open the refrigerator", "stay out of the study", "never touch apples"]
    actions = data.draw(st.lists(actions_in(scene), min_size=5, max_size=25))
    world = GraphWorld(scene)
    Agent(scripted(";".join(map(str, actions)), correction)).run("go", scene, world, rules=rules)
    for state in world.history:
        assert state["fridge_1"].closed
        assert state.place_of(state.agent_at) != "study"
        assert not any(moved.startswith("apple") for moved in state.origins)


def test_the_goal_planner_says_that_a_rule_is_in_the_way():
    episode = Agent().run("", flat(), goal="holding(milk)", rules="never open the fridge")
    assert episode.outcome != "done"
    assert "rule" in episode.message


@pytest.mark.parametrize(
    ("rule", "allowed", "barred"),
    [
        ("never put anything on the plate", "ontop(plate, desk)", "ontop(mug, plate)"),
        ("never put anything in the bowl", "inside(bowl, cupboard)", "inside(mug, bowl)"),
    ],
)
def test_what_must_stay_empty_may_itself_be_put_down(rule, allowed, barred):
    scene = flat(
        ", ".join(f"{{id: {name}_1, ontop: table_1}}" for name in ("plate", "bowl", "mug"))
    )
    assert Agent().run("", scene, goal=allowed, rules=[rule]).success
    refused = Agent().run("", scene, goal=barred, rules=[rule])
    assert not refused.success and "rule" in refused.message


KITCHEN = """\
agent: hall
places: [{id: hall, connects: [kitchen]}, kitchen]
assets:
  - {id: table, place: hall}
  - {id: bed, place: hall}
  - {id: oven, place: kitchen, states: [open]}
  - {id: hob, place: kitchen, states: [on]}
  - {id: fridge, place: kitchen, states: [open]}
objects:
  - {id: dish, inside: oven, can: [contain]}
  - {id: bun, inside: dish}
  - {id: tray, ontop: table}
  - {id: cup, ontop: tray, can: [contain]}
  - {id: egg, inside: cup}
  - {id: mug, ontop: table}
"""


@pytest.mark.parametrize(
    ("rule", "before", "action"),
    [
        ("never put anything in the oven", "pick_up(mug); goto(oven)", "put_inside(mug, dish)"),
        ("never put anything on the table", "pick_up(mug)", "put_on(mug, tray)"),
        ("never put anything in the bed", "pick_up(mug); goto(bed)", "put_on(mug, bed)"),
        ("never take anything from the oven", "goto(oven)", "pick_up(bun)"),
        ("never move anything in the kitchen", "goto(oven)", "pick_up(bun)"),
        ("never move the egg", "goto(table)", "pick_up(tray)"),
        ("never heat the bun", "goto(oven); close(oven)", "turn_on(oven)"),
        ("never heat the egg", "pick_up(tray); goto(hob)", "put_on(tray, hob)"),
        ("never chill the egg", "pick_up(tray); goto(fridge)", "put_inside(tray, fridge)"),
    ],
)
def test_a_rule_holds_through_nesting_and_through_what_is_carried(rule, before, action):
    scene = play(scene_from(KITCHEN), f"goto(table); {before}")
    assert check(scene, Action.parse(action)) is None
    scene.rules = scene.rules.extended([rule], scene)
    assert check(scene, Action.parse(action)).cause is Cause.FORBIDDEN
    assert check(scene, Action.parse("goto(table)")) is None


@pytest.mark.parametrize(
    ("sentence", "shown"),
    [
        (
            "stay out of the bedrooms",
            "Never enter or pass through the bedroom or the guest bedroom.",
        ),
        ("never touch fruit", "Never touch any fruit (such as the apple)."),
        ("never move mug 2", "Never pick up the mug that is not red."),
        ("never touch knives", "Never touch any knife."),
        (
            "leave the lights on",
            "Never turn off the light in the kitchen or the light in the hall.",
        ),
        ("never take anything from the hall", "Never take anything from the hall."),
    ],
)
def test_a_rule_is_shown_back_with_the_nodes_that_it_binds(sentence, shown):
    assert Rule.read(sentence, HOUSE).shown(HOUSE) == shown


@pytest.mark.parametrize("state", ["open", "closed"])
def test_a_forbidden_door_is_gone_round_or_named(state):
    routes = []

    class Driver(Robot):
        def goto(self, target, route):
            routes.append([place.id for place in route])
            return Result.success()

        def look(self, asset):
            return []

        def stop(self):
            pass

    def run(ways):
        scene = scene_from(f"""
            agent: shop
            places: [shop, store, {{id: yard, connects: [{ways}]}}]
            doors: [{{id: fire_door, between: [shop, store], states: [{state}]}}]
            assets: [{{id: shelf, place: store}}]
        """)
        rule = "never go through the fire door"
        return Agent().run("", scene, RobotWorld(Driver()), goal="near(shelf)", rules=rule)

    detour, stuck = run("shop, store"), run("shop")
    assert (detour.outcome, routes) == ("done", [["shop", "yard", "store"]])
    assert (stuck.outcome, stuck.actions) == ("impossible", [])
    assert "rule" in stuck.message


def test_to_stay_away_from_a_person_is_not_to_go_where_they_are():
    scene = scene_from(BAKERY.replace("{id: ada, at: shop}", "{id: ada, at: oven_1}"))
    episode = Agent().run("", scene, goal="holding(loaf)", rules="stay away from Ada")
    assert (episode.outcome, episode.actions) == ("impossible", [])


def test_a_rule_on_a_sites_skill_knows_how_people_ask_for_it():
    scene = scene_from(BAKERY)
    assert Rule.read("never cut up the loaf", scene).shown(scene) == "Never slice any loaf."
    with pytest.raises(InputError, match="slice never takes oven"):
        Rule.read("never slice the oven", scene)
