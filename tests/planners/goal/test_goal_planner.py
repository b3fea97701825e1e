import random
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pytest
from goal_worlds import cases, play, random_goal, stale_map
from support import ASSETS as CARRIERS
from support import FLAT, ScriptedModel, flat

from lookplangraph.agent import Agent
from lookplangraph.bench.scoring.validator import judge
from lookplangraph.environments.base import Execution
from lookplangraph.environments.graph_world import GraphWorld
from lookplangraph.formats import scene_from_data
from lookplangraph.memory import Memory
from lookplangraph.planners.goal import solve
from lookplangraph.scene.actions import Verb
from lookplangraph.scene.goals import parse_goal
from lookplangraph.scene.node import State
from lookplangraph.scene.simulator import Cause, Refusal


def looks(episode):
    return [action.args[0] for action in episode.actions if action.do == "discover"]


def strict(goal, world):
    return judge(parse_goal(goal), world.history).strict


def office(objects):
    """Thirty studies and a kitchen along one corridor."""
    rooms = [f"study_{n}" for n in range(30)]
    assets = [
        {"id": f"{c}_{n}", "place": r} for n, r in enumerate(rooms) for c in ("desk", "shelf")
    ]
    assets += [{"id": name, "place": "kitchen"} for name in ("fridge_1", "counter_1")]
    places = [{"id": "hall", "connects": [*rooms, "kitchen"]}]
    places += [{"id": room} for room in (*rooms, "kitchen")]
    things = [{"id": name, "ontop": at} for name, at in objects.items()]
    return scene_from_data(
        {"agent": {"at": "hall"}, "places": places, "assets": assets, "objects": things}
    )


def failing(when):
    """A world in which the skills that `when` picks out fail."""

    class Faulty(GraphWorld):
        def execute(self, action, belief):
            if when(action, self.scene):
                return Execution(action, Refusal(Cause.FAILED, "The skill failed."))
            return super().execute(action, belief)

    return Faulty


def overlooking(rate, dice):
    """A world whose detector misses some objects and reports no doors or switches."""

    class Blurry(GraphWorld):
        def look(self, asset):
            full = super().look(asset)
            kept = tuple(s for s in full.sightings if dice.random() >= rate)
            return replace(full, sightings=kept, states=frozenset(), miss_rate=rate, exact=False)

    return Blurry


def test_a_goal_that_the_map_calls_met_is_checked():
    goal = "inside(milk, fridge)"
    episode, world = play(goal, flat())
    assert (episode.outcome, looks(episode)) == ("done", ["fridge_1"])
    assert strict(goal, world)
    episode, world = play(goal, flat(), flat("{id: milk_1, ontop: desk_1}"))
    assert episode.outcome == "done"
    assert strict(goal, world)


@pytest.mark.parametrize("environment", [GraphWorld, overlooking(0.2, random.Random(0))])
def test_a_door_that_the_map_calls_shut_is_checked(environment):
    truth = flat()
    truth.gain("fridge_1", State.OPEN)
    episode, _ = play("closed(fridge)", flat(), truth, environment=environment)
    assert (episode.outcome, episode.success) == ("done", True)


def test_all_checks_the_states_that_pick_out_furniture():
    scene = flat()
    scene.gain("lamp_1", State.TURNED_OFF)
    episode, _ = play("turned_off(all lamp[is turned_on])", scene, flat())
    assert (episode.outcome, episode.success) == ("done", True)


def test_what_is_shut_in_an_unmapped_box_is_found():
    truth = flat("{id: box_1, inside: cupboard_1}, {id: keys_1, inside: box_1}")
    episode, world = play("ontop(keys, desk)", flat(""), truth)
    assert episode.outcome == "done"
    assert strict("ontop(keys, desk)", world)


def test_an_exhausted_search_says_where_it_looked_and_shuts_the_doors():
    episode, world = play("ontop(banana, desk)", flat())
    assert episode.outcome == "not_found"
    assert "no banana" in episode.message
    assert all(asset.removesuffix("_1") in episode.message for asset in CARRIERS)
    assert "lamp_1" not in [action.args[0] for action in episode.actions]
    assert world.scene["fridge_1"].closed and world.scene["cupboard_1"].closed


@pytest.mark.parametrize(
    ("goal", "rule", "reason"),
    [
        ("clean(mug)", None, "can make the mug clean"),
        ("clean(spoon)", None, "can make a spoon clean"),
        ("turned_on(apple)", None, "cannot be turned on"),
        ("ontop(fridge, table)", None, "cannot be moved"),
        ("ontop(mug, desk[peter])", None, "no peter desk"),
        ("ontop(mug, desk); ontop(mug, counter)", None, "cannot both hold"),
        ("ontop(mug, desk) then hot(mug); inside(mug, fridge); closed(fridge)", None, "undoes"),
        ("hot(mug)", "never turn on the microwave", "may use"),
        ("ontop(mug, desk)", "stay out of the study", "out of the study"),
        ("ontop(milk, table)", "never open the fridge", "forbids me to open"),
    ],
)
def test_the_impossible_is_refused_before_anything_moves(goal, rule, reason):
    scene = flat()
    scene.rules = scene.rules.extended([rule] if rule else [], scene)
    episode, _ = play(goal, scene)
    assert (episode.outcome, episode.actions) == ("impossible", [])
    assert reason in episode.message


def test_a_narrower_class_is_used_only_when_there_is_no_plain_one():
    butter = "{id: butter_knife_1, ontop: table_1}"
    for truth in (butter, butter + ", {id: knife_1, inside: cupboard_1}"):
        for goal in ("ontop(knife, desk)", "ontop(all knife, desk)"):
            episode, _ = play(goal, flat(butter), flat(truth))
            assert (episode.outcome, episode.success) == ("done", True)


def test_all_looks_everywhere_in_a_large_building_whose_map_has_been_right():
    mapped = {"book_1": "shelf_3", "book_2": "shelf_7"}
    truth = office({**mapped, "book_3": "desk_20"})
    episode, _ = play("ontop(all book, desk_0)", office(mapped), truth)
    assert (episode.outcome, episode.success) == ("done", True)


def test_common_sense_beats_nearest_first():
    scene, truth = office({}), office({"banana_1": "counter_1"})
    assert looks(play("holding(banana)", scene, truth)[0]) == ["counter_1"]
    assert len(looks(play("holding(banana)", scene, truth, search="nearest")[0])) > 20


def test_a_source_confines_the_search():
    episode, _ = play("holding(pen[from study_4])", office({"pen_1": "desk_9"}))
    assert (episode.outcome, sorted(looks(episode))) == ("not_found", ["desk_4", "shelf_4"])


def test_strong_habits_outweigh_the_map():
    memory = Memory(office({"wallet_1": "desk_2"}))
    memory.habits["wallet"] = Counter(shelf_17=6)
    world = GraphWorld(office({"wallet_1": "shelf_17"}))
    assert looks(Agent().run("", memory, world, goal="holding(wallet)")) == ["shelf_17"]


def test_a_model_places_a_class_that_the_table_lacks():
    model, world = ScriptedModel("fruit"), GraphWorld(office({"quince_1": "counter_1"}))
    episode = Agent(model=model).run("", office({}), world, goal="holding(quince)")
    assert (looks(episode), len(model.requests)) == (["counter_1"], 1)


def test_a_miss_lowers_belief_and_does_not_erase_it():
    episodes = [
        play("ontop(mug, desk)", flat(), environment=overlooking(0.3, random.Random(seed)))[0]
        for seed in range(30)
    ]
    assert any(looks(episode).count("table_1") > 1 for episode in episodes)
    assert sum(episode.success for episode in episodes) >= 28


def test_an_old_picture_is_read_only_once():
    class Album(GraphWorld):
        def look(self, asset):
            return replace(super().look(asset), miss_rate=0.4, exact=False, live=False)

    episode, _ = play("holding(banana)", flat(), environment=Album)
    to_see_if_it_runs = ["microwave_1"]
    assert sorted(looks(episode)) == sorted([*CARRIERS, *to_see_if_it_runs])


def test_what_is_held_at_the_start_is_from_nowhere():
    scene = flat("{id: book_1}")
    scene.holding = "book_1"
    episode, _ = play("ontop(book, table) then holding(book[from table])", scene)
    assert episode.outcome == "not_found"


def test_a_failing_grasp_is_planned_around_or_reported():
    slippery = failing(lambda action, _: str(action) == "pick_up(mug_1)")
    two = flat("{id: mug_1, ontop: table_1}, {id: mug_2, ontop: desk_1}")
    episode, _ = play("ontop(mug, counter)", two, environment=slippery)
    assert (episode.outcome, episode.success) == ("done", True)
    episode, _ = play("ontop(mug, counter)", flat(), environment=slippery)
    assert episode.outcome == "gave_up"
    assert "pick up the mug kept failing" in episode.message


def test_a_blocked_way_is_gone_around():
    def through_the_block(action, scene):
        route = action.verb is Verb.GOTO and scene.route(scene.agent_at, action.args[0])
        return route and set(route.places) == {"hall", "kitchen"}

    scene = flat()
    scene.floor = type(scene.floor)([scene[place] for place in scene.places], [])
    episode, _ = play("ontop(mug, counter)", scene, environment=failing(through_the_block))
    assert (episode.outcome, episode.success) == ("done", True)
    assert ["study"] in [action.args for action in episode.actions]


def test_a_door_that_will_not_shut_is_reported():
    stuck = failing(lambda action, _: action.verb is Verb.CLOSE)
    episode, _ = play("ontop(milk, table)", flat(), environment=stuck)
    assert episode.success
    assert "fridge may still be open: please shut it" in episode.message
    episode, _ = play(
        "ontop(mug, table)", flat("{id: mug_1, inside: cupboard_1}"), environment=stuck
    )
    assert "cupboard is left open" in episode.message


@pytest.mark.slow
def test_random_goals_on_stale_maps_with_failing_skills():
    solvable = 0
    for seed, dice, truth in cases(120):
        goal = random_goal(truth, dice)
        flaky = failing(lambda *_, dice=dice: dice.random() < 0.2)
        episode, _ = play(goal, stale_map(truth, dice), truth, environment=flaky)
        assert episode.success or episode.outcome != "done", (seed, goal)
        if solve(truth, parse_goal(goal)) is not None:
            solvable += 1
            assert episode.success, (seed, goal, episode.message)
    assert solvable > 60


@pytest.mark.slow
def test_a_search_with_a_given_goal_never_imports_torch(tmp_path):
    (tmp_path / "flat.yaml").write_text(FLAT)
    code = (
        "import sys, pathlib; from lookplangraph.agent import Agent;"
        "from lookplangraph.formats import load_scene;"
        "episode = Agent().run('', load_scene(pathlib.Path('flat.yaml')), goal='holding(quince)');"
        "print(episode.outcome, 'torch' in sys.modules)"
    )
    result = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    assert result.stdout.split() == ["not_found", "False"], result.stderr
