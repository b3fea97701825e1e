import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import actions_in, flat

from lookplangraph.bench.scoring.validator import validate_plan
from lookplangraph.errors import InputError
from lookplangraph.formats import Task

KITCHEN = flat(
    "{id: apple_1, ontop: table_1}, {id: apple_2, ontop: table_1}, {id: apple_3, ontop: table_1},"
    "{id: bowl_1, ontop: table_1}, {id: egg_1, inside: bowl_1}, {id: box_1, ontop: table_1},"
    "{id: knife_1, ontop: desk_1}, {id: knife_2, ontop: table_1}"
)


def carry(item, target, start="table_1", verb="put_on"):
    return f"goto({start}); pick_up({item}); goto({target}); {verb}({item}, {target})"


def verdict(goal, *steps, scene=KITCHEN):
    plan = [action for step in steps for action in step.split(";")]
    return validate_plan(Task("t", "", scene, scene, goal), plan)


APPLES = [carry(f"apple_{n}", "counter_1") for n in (1, 2, 3)]
OPEN = "goto(microwave_1); open(microwave_1)"
COOK = "close(microwave_1); turn_on(microwave_1)"
EGG, BOWL = (carry(item, "microwave_1", verb="put_inside") for item in ("egg_1", "bowl_1"))
OFF, KNIFE = "turn_off(microwave_1)", carry("knife_1", "counter_1", "desk_1")
TO_OPEN_FRIDGE = (
    "open(microwave_1); pick_up(egg_1); close(microwave_1);"
    "goto(fridge_1); open(fridge_1); put_inside(egg_1, fridge_1)"
)
STRICT = [
    ("ontop(apple, counter)", APPLES[2]),
    ("ontop(2 apple, counter)", *APPLES[1:]),
    ("ontop(all apple, counter)", *APPLES),
    ("ontop(bowl, counter)", carry("bowl_1", "counter_1")),
    ("at(egg, study)", carry("bowl_1", "desk_1")),
    ("not ontop(any knife, desk)", KNIFE),
    ("hot(egg)", OPEN, EGG, COOK, OFF),
    ("hot(egg)", OPEN, BOWL, COOK, OFF),
    ("hot(egg); at(egg, fridge)", OPEN, EGG, COOK, OFF, TO_OPEN_FRIDGE),
    ("open(microwave)", OPEN),
    ("holding(apple)", "goto(table_1); pick_up(apple_2)"),
    ("ontop(apple, counter)", APPLES[0], KNIFE, carry("knife_1", "desk_1", "counter_1")),
    ("ontop(apple, counter) then turned_off(lamp)", APPLES[0], "goto(lamp_1); turn_off(lamp_1)"),
]
STRAY = [
    ("apple_3 is left ontop counter_1", "ontop(2 apple, counter)", *APPLES),
    ("knife_1 is left ontop counter_1", "ontop(apple, counter)", APPLES[0], KNIFE),
    ("knife_2 is left held", "ontop(apple, counter)", APPLES[0], "goto(table_1); pick_up(knife_2)"),
    ("knife_2", "not ontop(any knife, desk)", KNIFE, carry("knife_2", "counter_1")),
    ("microwave_1 is left open", "ontop(apple, counter)", APPLES[0], OPEN),
    ("microwave_1 is left turned_on", "hot(egg)", OPEN, EGG, COOK),
    ("lamp_1 is left turned_off", "open(microwave)", OPEN, "goto(lamp_1); turn_off(lamp_1)"),
    ("box_1 is left open", "ontop(box, counter)", carry("box_1", "counter_1"), "open(box_1)"),
    ("box_1 is left ontop", "open(box)", carry("box_1", "counter_1"), "open(box_1)"),
    ("egg_1", "ontop(bowl, counter)", carry("egg_1", "table_1"), carry("bowl_1", "counter_1")),
    ("knife_1", "ontop(apple, counter) or ontop(knife, counter)", APPLES[0], KNIFE),
    ("apple_1", "ontop(all apple, counter|table); open(microwave)", OPEN, *APPLES),
]
WRONG = [
    ("ontop(apple, counter)",),
    ("ontop(apple, counter)", "done", APPLES[0]),
    ("ontop(apple, counter)", KNIFE),
    ("ontop(apple_1, counter)", APPLES[1]),
    ("ontop(2 apple, counter)", APPLES[0]),
    ("ontop(exactly 2 apple, counter)", *APPLES),
    ("at(egg, counter)", carry("bowl_1", "counter_1")),
    ("hot(egg)", OPEN, EGG, "turn_on(microwave_1)"),
    ("ontop(apple, counter)", APPLES[0], carry("apple_1", "table_1", "counter_1")),
]


@pytest.mark.parametrize("case", STRICT, ids=lambda case: case[0])
def test_what_the_goal_needs_is_strict(case):
    judged = verdict(*case)
    assert (judged.success, judged.strict, judged.facts_met, judged.stray) == (True, True, 1, ())


@pytest.mark.parametrize("case", STRAY, ids=lambda case: case[0])
def test_a_needless_change_succeeds_but_not_strictly(case):
    judged = verdict(*case[1:])
    assert judged.success and not judged.strict
    assert any(case[0] in change for change in judged.stray)


@pytest.mark.parametrize("case", WRONG, ids=lambda case: case[0])
def test_an_empty_or_wrong_plan_fails(case):
    judged = verdict(*case)
    assert not judged.success and not judged.strict and judged.facts_met < 1
    assert judged.illegal is None


@pytest.mark.parametrize("step", ["pick_up(apple_2)", "pick_up(ghost)", "dance", "goto()"])
def test_an_illegal_step_fails_a_plan_that_had_met_its_goal(step):
    judged = verdict("ontop(apple, counter)", APPLES[0], step)
    assert not judged.success and judged.illegal.startswith("step 5")


def test_facts_and_travel_are_counted():
    judged = verdict("ontop(apple, counter); open(fridge)", APPLES[0])
    assert judged.facts_met == 0.5
    assert judged.travel == 5 + 2 + 5


def test_what_was_in_hand_at_the_start_may_be_put_down():
    scene = KITCHEN.copy()
    scene.move("knife_1", None)
    scene.holding = "knife_1"
    put_down = "goto(desk_1); put_on(knife_1, desk_1)"
    assert verdict("ontop(apple, counter)", put_down, APPLES[0], scene=scene).strict


def test_containers_may_swap_places():
    scene = flat("{id: bowl_1, ontop: table_1}, {id: pot_1, inside: bowl_1}")
    steps = carry("pot_1", "table_1"), "pick_up(bowl_1); put_inside(bowl_1, pot_1)"
    assert verdict("inside(bowl, pot)", *steps, scene=scene).strict


@given(st.lists(actions_in(KITCHEN), max_size=12))
def test_validating_leaves_the_task_as_it_was(plan):
    before = list(KITCHEN), KITCHEN.agent_at, KITCHEN.holding
    verdict("not holding(any knife)", *APPLES, OPEN, *map(str, plan))
    assert (list(KITCHEN), KITCHEN.agent_at, KITCHEN.holding) == before and not KITCHEN.origins


def test_a_task_without_a_goal_cannot_be_judged():
    with pytest.raises(InputError, match="no goal"):
        verdict(None)


def test_to_bring_a_thing_to_a_user_in_the_same_room_is_no_stray_change():
    scene = KITCHEN.copy()
    scene.user_at = scene.place_of("table_1")
    assert verdict("delivered(knife_2)", "goto(table_1); pick_up(knife_2)", scene=scene).strict
