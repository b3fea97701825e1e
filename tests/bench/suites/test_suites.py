from collections import Counter

import pytest

from lookplangraph.bench.scoring.validator import replay, validate_plan
from lookplangraph.bench.suites import SUITES, load_suite
from lookplangraph.bench.suites.robothow import UNIMPLIED_LABELS
from lookplangraph.errors import InputError
from lookplangraph.formats import load_tasks, save_tasks, scene_to_data
from lookplangraph.formats.documents import read_document
from lookplangraph.scene.goals import holds, matching, parse_goal, selectors
from lookplangraph.scene.node import Relation

pytestmark = pytest.mark.slow

DEV = """
    spill other_pen flat_phone budget warm_lunch two_guests after_meeting closing_time unwell
    keyboards
"""
SIZES = {"behavior": 179, "robothow": 305, "office": 30}


@pytest.fixture(scope="module")
def tasks():
    return {task.id: task for task in load_suite("grasif")}


def test_grasif_is_the_three_suites(tasks):
    assert set(SUITES) == {*SIZES, "grasif", "dynamic-home", "dynamic-behavior", "requests"}
    assert len(tasks) == 514
    assert list(tasks) == [task.id for name in SIZES for task in load_suite(name)]


@pytest.mark.parametrize(("name", "dev"), [("behavior", 60), ("robothow", 102), ("office", 10)])
def test_a_third_of_each_suite_is_for_development(name, dev):
    tags = Counter(tag for task in load_suite(name) for tag in task.tags)
    author = "people-written" if name == "robothow" else "model-written"
    assert tags[name] == tags[author] == SIZES[name]
    assert (tags["dev"], tags["test"]) == (dev, SIZES[name] - dev)


def test_the_split_never_changes():
    dev = [task.id.removeprefix("office_") for task in load_suite("office") if "dev" in task.tags]
    assert dev == DEV.split()


def test_every_reference_plan_passes_strictly(tasks):
    verdicts = {name: validate_plan(task, task.reference) for name, task in tasks.items()}
    assert {name: verdict for name, verdict in verdicts.items() if not verdict.strict} == {}


def test_doing_nothing_fails_every_task(tasks):
    assert [name for name, task in tasks.items() if validate_plan(task, []).success] == []


def test_every_name_in_a_goal_is_in_its_scene(tasks):
    for task in tasks.values():
        for selector in selectors(parse_goal(task.goal)):
            assert matching(selector, task.world), (task.id, selector)


def test_names_are_plain_words(tasks):
    classes = {node.cls for task in tasks.values() for node in task.world}
    assert {"candle", "bottle_of_wine", "coffee_maker", "ceiling_lamp"} <= classes
    assert [cls for cls in classes if not cls.replace("_", "").isalpha() or "_n_" in cls] == []


def test_the_office_is_on_sayplans_scale():
    office = load_suite("office")
    scene = office[0].world
    assert sum(scene[place].cls != "corridor" for place in scene.places) == 37
    assert len(scene) == 200
    assert all(scene[name].position for name in (*scene.places, *scene.assets))
    assert sum("simple" in task.tags for task in office) == 15
    assert sum("long" in task.tags for task in office) == 15


def test_every_unimplied_label_names_a_task(tasks):
    labelled = [
        name for names in read_document(UNIMPLIED_LABELS)["unimplied"].values() for name in names
    ]
    tagged = [name for name, task in tasks.items() if "unimplied" in task.tags]
    assert sorted(f"robothow_{name}" for name in labelled) == sorted(tagged)


@pytest.mark.parametrize(
    ("name", "goal"),
    [
        ("1047_2", "inside(plate, dishwasher); turned_on(dishwasher)"),  # ON a dishwasher is in it
        ("755_2", "ontop(saucepan, oven); turned_on(oven)"),  # the oven is also the stove
        ("152_2", "inside(food, fridge)"),  # the door was left open
        ("383_1", "turned_on(dishwasher)"),  # it starts loaded
        ("1073_1", "turned_on(4 light)"),  # three are on already
        ("617_2", "holding(novel)"),
        ("323_2", "open(toilet)"),
    ],
)
def test_robothow_goals_are_cleaned(tasks, name, goal):
    assert tasks[f"robothow_{name}"].goal == goal


def test_like_objects_are_not_told_apart(tasks):
    plan = ["goto(grocery_shelf_1)", "pick_up(egg_4)", "goto(checkout_1)"]
    plan += ["put_on(egg_4, checkout_1)", "goto(shopping_cart_1)", "pick_up(money_1)"]
    plan += ["goto(checkout_1)", "put_on(money_1, checkout_1)"]
    assert validate_plan(tasks["behavior_buy_eggs"], plan).strict


def test_the_floors_of_two_rooms_are_told_apart(tasks):
    task = tasks["behavior_putting_bike_in_garage"]
    carry = ["goto(floor_2)", "pick_up(bicycle_1)"]
    assert not validate_plan(task, [*carry, "put_on(bicycle_1, floor_2)"]).success
    assert validate_plan(task, [*carry, "goto(floor_1)", "put_on(bicycle_1, floor_1)"]).success


def test_what_rides_on_a_plate_in_the_fridge_is_in_the_fridge(tasks):
    task = tasks["behavior_putting_meal_in_fridge_at_work"]
    scene = task.world.copy()
    scene.move("plate_1", "electric_refrigerator_1", Relation.INSIDE)
    assert holds(parse_goal(task.goal), [task.world, scene])


def test_one_basket_cannot_take_anothers_candle(tasks):
    task = tasks["behavior_assembling_gift_baskets"]
    history = replay(task.world, task.reference)[0]
    history[-1].move("candle_1", history[-1]["candle_2"].parent, Relation.INSIDE)
    assert not holds(parse_goal(task.goal), history)


def test_tasks_survive_a_task_file(tasks, tmp_path):
    sample = list(tasks.values())[::20]
    save_tasks(sample, tmp_path / "tasks.jsonl")
    for before, read in zip(sample, load_tasks(tmp_path / "tasks.jsonl"), strict=True):
        assert (read.goal, read.reference, read.tags) == (
            before.goal,
            before.reference,
            before.tags,
        )
        assert scene_to_data(read.world) == scene_to_data(before.world)


def test_an_unknown_suite_is_named():
    with pytest.raises(InputError, match="Did you mean behavior"):
        load_suite("behaviour")
