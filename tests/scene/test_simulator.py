import random

import pytest
from cafe import cafe
from hypothesis import given
from hypothesis import strategies as st
from support import actions_in, flat, flats, play, scene_from

from lookplangraph.errors import InputError
from lookplangraph.formats import scene_to_data
from lookplangraph.planners.repair import repair
from lookplangraph.scene.actions import Action
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import State
from lookplangraph.scene.rules import Rules
from lookplangraph.scene.simulator import Cause, Refusal, apply, check

WITH_BOWL = "goto(table_1); pick_up(bowl_1)"


def repaired(scene, action):
    steps = repair(scene, Action.parse(action))
    return steps if isinstance(steps, Refusal) else "; ".join(map(str, steps))


@pytest.mark.parametrize(
    ("before", "action", "cause", "advice"),
    [
        ("goto(hall)", "pick_up(mug_1)", Cause.AWAY, "goto(table_1)"),
        ("goto(hall)", "pick_up(mugg_1)", Cause.UNKNOWN, "Did you mean mug_1"),
        ("goto(hall)", "pick_up(keys_1)", Cause.ABSENT, "look for it"),
        ("goto(hall)", "pick_up(table_1)", Cause.UNABLE, "for objects"),
        ("goto(hall)", "goto(mug_1)", Cause.UNABLE, "goto(table_1)"),
        ("goto(fridge_1)", "pick_up(milk_1)", Cause.CLOSED, "fridge_1 is closed"),
        ("goto(table_1)", "open(table_1)", Cause.UNABLE, "no door"),
        ("goto(table_1)", "put_on(mug_1, table_1)", Cause.NOT_HELD, "pick it up"),
        (WITH_BOWL, "pick_up(mug_1)", Cause.HAND_FULL, "bowl_1"),
        (WITH_BOWL, "put_inside(bowl_1, bowl_1)", Cause.UNABLE, "what it carries"),
        (WITH_BOWL, "put_inside(bowl_1, table_1)", Cause.UNABLE, "Use put_on"),
        (f"{WITH_BOWL}; goto(fridge_1)", "put_inside(bowl_1, fridge_1)", Cause.CLOSED, "open it"),
    ],
)
def test_an_illegal_action_gets_a_reason_to_act_on(before, action, cause, advice):
    refusal = check(play(flat(), before), Action.parse(action))
    assert refusal.cause is cause
    assert advice in refusal.message


def test_appliances_treat_contents_at_any_depth_but_not_while_open():
    scene = play(flat(), f"{WITH_BOWL}; goto(microwave_1); open(microwave_1)")
    play(scene, "put_inside(bowl_1, microwave_1); turn_on(microwave_1)")
    assert not scene["apple_1"].states
    play(scene, "close(microwave_1); turn_on(microwave_1)")
    assert scene["apple_1"].states == {"hot"}
    play(scene, "open(microwave_1); pick_up(bowl_1); goto(fridge_1); open(fridge_1)")
    play(scene, "put_inside(bowl_1, fridge_1); close(fridge_1)")
    assert scene["apple_1"].states == {"cold"}
    assert scene.origin("apple_1") == ("bowl_1", "table_1", "kitchen")


def test_repair_walks_opens_and_frees_the_hand():
    assert repaired(play(flat(), WITH_BOWL), "pick_up(milk_1)") == (
        "put_on(bowl_1, table_1); goto(fridge_1); open(fridge_1); pick_up(milk_1)"
    )


def test_repair_closes_the_microwave_before_starting_it():
    scene = play(flat(), "goto(microwave_1); open(microwave_1); goto(hall)")
    assert repaired(scene, "turn_on(microwave_1)") == (
        "goto(microwave_1); close(microwave_1); turn_on(microwave_1)"
    )


def test_repair_takes_a_thing_out_of_what_is_held():
    assert repaired(play(flat(), WITH_BOWL), "pick_up(apple_1)") == (
        "put_on(bowl_1, table_1); pick_up(apple_1)"
    )


def test_repair_obeys_the_rules():
    scene = flat()
    scene.rules = Rules().extended(["never open the fridge", "stay out of the study"], scene)
    assert repaired(scene, "pick_up(milk_1)").cause is Cause.FORBIDDEN
    assert repaired(scene, "turn_off(lamp_1)").cause is Cause.FORBIDDEN


def test_travel_is_floor_distance_along_connected_places():
    scene = scene_from(
        """
        agent: a
        places:
          - {id: a, position: [0, 0], connects: b}
          - {id: b, position: [3, 0], connects: c}
          - {id: c, position: [3, 4]}
        assets: [{id: shelf, place: c, position: [3, 5, 9]}]
        """
    )
    route = scene.route("a", "shelf")
    assert (route.places, route.length) == (("a", "b", "c"), 8)
    assert flat().route("table_1", "counter_1").length == 5
    assert flat().route("study", "kitchen").length == 10


@pytest.mark.parametrize("text", ["I think we should eat", "fly(mug_1)", "put_on(mug_1)", ""])
def test_what_is_not_an_action_is_refused(text):
    with pytest.raises(InputError):
        Action.parse(text)


@pytest.mark.slow
@given(flats(), st.data())
def test_repairs_are_legal_and_no_object_is_lost_doubled_or_made_to_carry_itself(scene, data):
    objects = sorted(node.id for node in scene.objects())
    for action in data.draw(st.lists(actions_in(scene), min_size=10, max_size=25)):
        before = scene_to_data(scene)
        steps = repair(scene, action)
        assert scene_to_data(scene) == before
        if isinstance(steps, Refusal):
            assert check(scene, action) is not None
            continue
        assert steps[-1] == action
        for step in steps:
            assert check(scene, step) is None
            apply(scene, step)
            roots = [*scene.assets, *filter(None, [scene.holding])]
            found = [node.id for root in roots for node in scene.contents(root)]
            assert sorted([*found, *roots[len(scene.assets) :]]) == objects


def test_what_is_held_at_the_start_came_from_nowhere():
    scene = flat()
    scene.holding = "keys_1"
    assert play(scene, "goto(desk_1); put_on(keys_1, desk_1)").origin("keys_1") == ()


def test_routes_after_doors_were_worked_are_those_of_a_fresh_scene():
    scene, dice = cafe(), random.Random(0)
    for _ in range(60):
        scene.gain(
            dice.choice(scene.doors),
            dice.choice([State.OPEN, State.CLOSED, State.LOCKED, State.UNLOCKED]),
        )
        fresh = Scene(scene, scene.agent_at, connections=scene.floor.connections)
        for place in scene.places:
            assert scene.route("store", place) == fresh.route("store", place)
