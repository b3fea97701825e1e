"""Nodes, actions and goals are said as a person would say them."""

import pytest

from lookplangraph import load_scene
from lookplangraph.formats import scene_from_data
from lookplangraph.scene.actions import Action
from lookplangraph.scene.goals import describe, parse_goal
from lookplangraph.scene.goals.description import intention
from lookplangraph.scene.simulator import apply
from lookplangraph.scene.wording import in_words, label, several, the

HOME = """
agent: {at: lounge}
user: {at: ann}
places:
  - {id: lounge, connects: [bathroom_1, bathroom_2, bay_a]}
  - {id: bathroom_1, attributes: [downstairs]}
  - {id: bathroom_2, attributes: [upstairs]}
  - {id: bay_a}
people: [{id: ann, at: lounge}, {id: edith, at: lounge}, {id: nurse_1, at: bay_a}]
assets:
  - {id: desk, place: lounge}
  - {id: coffee_table, place: lounge}
  - {id: bench_1, place: bay_a}
  - {id: bench_2, place: bay_a}
  - {id: shelf_1, place: bathroom_1}
  - {id: shelf_2, place: bathroom_2}
  - {id: microwave, place: lounge}
objects:
  - {id: mug_1, ontop: desk, attributes: [blue]}
  - {id: mug_2, ontop: desk, attributes: [red, chipped]}
  - {id: laptop_1, ontop: desk}
  - {id: laptop_2, ontop: coffee_table}
  - {id: pen_1, ontop: desk}
  - {id: pen_2, ontop: desk}
  - {id: pill_box_1, ontop: desk, attributes: [edith]}
  - {id: pill_box_2, ontop: desk, attributes: [ann]}
  - {id: letter_1, ontop: desk, attributes: [from the bank]}
  - {id: obj_17, class: scissors, ontop: desk}
  - {id: milk_1, ontop: desk}
  - {id: किताब_1, ontop: desk}
"""


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home.yaml").write_text(HOME, encoding="utf-8")
    return load_scene(tmp_path / "home.yaml")


@pytest.mark.parametrize(
    ("node", "said"),
    {
        "mug_1": "the blue mug",
        "laptop_2": "the laptop on the coffee table",
        "pen_1": "a pen",
        "pill_box_1": "Edith's pill box",
        "pill_box_2": "your pill box",
        "obj_17": "the scissors",
        "किताब_1": "the किताब",
        "bench_2": "bench 2",
        "shelf_2": "the shelf in the upstairs bathroom",
        "bay_a": "bay A",
        "edith": "Edith",
        "nurse_1": "the nurse",
        "ann": "you",
    }.items(),
)
def test_a_node_gets_the_fewest_words_that_tell_it_apart(home, node, said):
    assert the(node, home) == said


def test_a_label_says_all_that_is_known(home):
    assert label("mug_2", home) == "the red mug (chipped) on the desk"
    assert label("letter_1", home) == "the letter from the bank on the desk"


def test_like_things_are_counted(home):
    assert several(["pen_1", "milk_1", "pen_2"], home) == "two pens and the milk"


def test_a_thing_that_was_moved_is_still_known_by_where_it_came_from(home):
    home.agent_at = "desk"
    apply(home, Action.parse("pick_up(laptop_1)"))
    action = Action.parse("put_on(laptop_1, bench_1)")
    assert in_words(action, home) == "put the laptop from the desk on bench 1"


@pytest.mark.parametrize(
    ("goal", "promised", "described"),
    [
        ("delivered(mug_1)", "bring you the blue mug from the desk", "the blue mug is with you"),
        ("at(milk, edith)", "give the milk from the desk to Edith", "the milk is with Edith"),
        (
            "not at(mug_1, desk)",
            "take the blue mug off the desk",
            "the blue mug is not on the desk",
        ),
        ("near(bathroom_2)", "go to the upstairs bathroom", "I am in the upstairs bathroom"),
        (
            "not at(all object[from coffee_table], any coffee_table)",
            "take everything off the coffee table",
            "nothing is left on the coffee table",
        ),
        (
            "hot(milk); ontop(milk, bench_1)",
            "heat the milk from the desk and put it on bench 1",
            "the milk is hot and on bench 1",
        ),
        (
            "ontop(pen_1, bench_1); ontop(pen_2, bench_1)",
            "put two pens from the desk on bench 1",
            "two pens are on bench 1",
        ),
        (
            "inside(all plate[is dirty], microwave)",
            "put all the dirty plates in the microwave",
            "all the dirty plates are in the microwave",
        ),
    ],
)
def test_a_goal_is_promised_and_described(home, goal, promised, described):
    assert intention(parse_goal(goal), home) == promised
    assert describe(parse_goal(goal), home) == described


def test_goals_that_come_to_the_same_act_have_the_same_words(home):
    said = {intention(parse_goal(f"delivered({name})"), home) for name in ("pen_1", "pen_2")}
    assert said == {"bring you a pen from the desk"}
    goals = ("at(milk, bench_1)", "not at(milk, desk); at(milk, bench_1)")
    assert len({intention(parse_goal(goal), home) for goal in goals}) == 1


def test_every_node_but_a_twin_has_a_label_of_its_own(home):
    assert len({label(node, home) for node in home}) == len(home) - 1


def test_a_long_list_counts_the_things_that_it_leaves_out():
    classes = "mug book pen cup fork bowl plate towel".split()
    ids = [f"{cls}_1" for cls in classes] + ["apple_1", "apple_2", "pear_1", "pear_2"]
    scene = scene_from_data(
        {
            "agent": {"at": "hall"},
            "places": ["hall"],
            "assets": [{"id": "table", "place": "hall"}],
            "objects": [{"id": name, "ontop": "table"} for name in ids],
        }
    )
    goal = parse_goal("; ".join(f"clean({name})" for name in ids))
    assert several(ids, scene).endswith("the towel and 4 more")
    assert intention(goal, scene).endswith(" and 4 more")
    assert several(ids[:-2], scene).endswith("the towel and two apples")


@pytest.mark.parametrize(
    ("goal", "promise"),
    [
        ("at(all pill, doris)", "give all the pills (including Omar's) to Doris"),
        ("at(2 pill, doris)", "give two of Omar's pills to Doris"),
        ("at(all mug, doris)", "give all the mugs to Doris"),
    ],
)
def test_a_promise_says_whose_things_it_takes(goal, promise):
    pills = [{"id": f"pill_{n}", "attributes": ["Omar's"]} for n in range(3)]
    people = [{"id": name, "at": "hall"} for name in ("omar", "doris")]
    scene = scene_from_data(
        {"agent": "hall", "places": ["hall"], "people": people, "objects": [*pills, "mug"]}
    )
    assert intention(parse_goal(goal), scene) == promise
