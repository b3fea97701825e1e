import pytest
from support import flat

from lookplangraph.bench.suites.stale import Staleness, make_stale
from lookplangraph.formats import Task, scene_from_data, scene_to_data

HOME = flat(
    "{id: mug_1, ontop: table_1}, {id: mug_2, ontop: counter_1}, {id: egg_1, ontop: desk_1}"
)
TASK = Task("mugs", "A mug to the desk.", HOME, HOME, "ontop(mug, desk)")


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("kind", Staleness)
def test_the_map_is_wrong_about_the_goals_objects_and_nothing_else(kind, seed):
    before = scene_to_data(HOME)
    stale = make_stale(TASK, seed, kind)
    mapped = scene_from_data(scene_to_data(stale.map))
    assert scene_to_data(stale.world) == before and stale.tags == ("stale", kind)
    assert mapped["egg_1"] == HOME["egg_1"]
    for mug in ("mug_1", "mug_2"):
        if kind is Staleness.MISSING:
            assert mug not in mapped
        else:
            rooms = {Staleness.SAME_ROOM: "kitchen", Staleness.OTHER_ROOM: "study"}
            assert mapped.place_of(mug) == rooms.get(kind)
            assert mapped.site(mug) not in ("table_1", "counter_1")


def test_the_seed_decides():
    maps = [[scene_to_data(make_stale(TASK, seed).map) for seed in range(20)] for _ in range(2)]
    assert maps[0] == maps[1]
    assert {make_stale(TASK, seed).tags[1] for seed in range(20)} == set(Staleness)


@pytest.mark.parametrize("goal", ["ontop(food_1, desk)", "ontop(food, desk)"])
def test_an_object_stays_listed_if_the_goal_would_mean_something_else_without_it(goal):
    home = flat("{id: food_1, ontop: table_1}, {id: rice_1, ontop: table_1}")
    task = Task("t", "", home, home, goal)
    assert all("food_1" in make_stale(task, seed).map for seed in range(20))


@pytest.mark.parametrize("goal", [None, "turned_off(lamp)"])
def test_a_task_that_needs_no_object_is_left_alone(goal):
    task = Task("t", "", HOME, HOME, goal)
    assert make_stale(task, 0) is task
