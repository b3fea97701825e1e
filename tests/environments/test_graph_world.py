from support import flat, play

from lookplangraph import Action, GraphWorld
from lookplangraph.scene.simulator import Cause, apply


def attempt(truth, belief, plan):
    """The result of the last action of a plan."""
    world = GraphWorld(truth)
    for action in map(Action.parse, plan.split(";")):
        result = world.execute(action, belief)
        if result.refusal is None:
            apply(belief, action)
    return result


def test_a_node_is_bound_by_class_and_place_not_by_id():
    truth = flat("{id: mug_1, ontop: desk_1}, {id: mug_2, ontop: table_1}")
    result = attempt(truth, flat(), "goto(table_1); pick_up(mug_1)")
    assert (str(result.action), result.refusal) == ("pick_up(mug_2)", None)


def test_twins_are_told_apart_by_what_they_carry():
    truth = flat(
        "{id: bowl_1, ontop: table_1}, {id: bowl_2, ontop: table_1}, {id: apple_7, inside: bowl_2}"
    )
    assert attempt(truth, flat(), "goto(table_1); pick_up(bowl_1)").action.args == ("bowl_2",)


def test_two_believed_bowls_are_not_both_taken_for_one_true_bowl():
    rest = "{id: bowl_2, ontop: table_1}, {id: apple, ontop: table_1}, {id: egg, ontop: table_1}"
    truth = flat(f"{{id: bowl_1, ontop: table_1, states: [dirty]}}, {rest}")
    belief = flat(f"{{id: bowl_1, ontop: table_1, states: [clean]}}, {rest}")
    first = "goto(table_1); pick_up(apple); put_inside(apple, bowl_1)"
    second = f"{first}; pick_up(egg); put_inside(egg, bowl_2)"
    bowls = {attempt(truth, belief.copy(), plan).action.args[1] for plan in (first, second)}
    assert bowls == {"bowl_1", "bowl_2"}


def test_a_failure_reads_the_same_whatever_is_hidden():
    truths = ["{id: milk_1, inside: fridge_1}", "{id: milk_1, ontop: desk_1}", "{id: egg_1}"]
    refusals = {
        attempt(flat(truth), flat(), "goto(fridge_1); pick_up(milk_1)").refusal for truth in truths
    }
    assert [refusal.message for refusal in refusals] == ["fridge_1 is closed."]


def test_a_failure_speaks_in_the_agents_ids():
    truth = flat("{id: secret, class: mug, ontop: table_1}")
    refusal = attempt(truth, flat(), "goto(table_1); open(mug_1)").refusal
    assert (refusal.message, refusal.node) == ("mug_1 has no door or lid.", "mug_1")


def test_a_door_that_the_map_has_open_may_be_shut():
    belief = play(flat(), "goto(fridge_1); open(fridge_1); goto(hall)")
    assert attempt(flat(), belief, "goto(fridge_1); pick_up(milk_1)").refusal.cause is Cause.CLOSED
