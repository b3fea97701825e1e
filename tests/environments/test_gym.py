import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FLAT, actions_in, flat, scene_from

from lookplangraph.errors import InputError
from lookplangraph.formats import Task

gymnasium = pytest.importorskip("gymnasium")
from gymnasium.utils.env_checker import check_env  # noqa: E402

from lookplangraph.environments.gym import GraphEnv  # noqa: E402

MAP = flat("{id: mug_1, ontop: table_1}, {id: bowl_1, ontop: table_1}")
WORLD = flat("{id: mug_1, ontop: counter_1}, {id: bowl_1, ontop: table_1}")
TASK = Task("mug", "Réchauffe… no, put the mug on the desk.", MAP, WORLD, "ontop(mug, desk)")
OTHER = Task("lamp", "Lamp off.", MAP, WORLD, "turned_off(lamp)")


@pytest.mark.filterwarnings("error")
def test_passes_gymnasiums_checker():
    check_env(gymnasium.make("lookplangraph/Graph-v0", tasks=[TASK, OTHER]).unwrapped)


def test_a_look_corrects_the_map_and_only_done_is_rewarded():
    env = GraphEnv([OTHER, TASK])
    seen, info = env.reset(options={"task": "mug"})
    for action in ["goto(counter_1)", "discover(counter_1)", "pick_up(mug_1)", "goto(study)"]:
        seen, reward, done, _, info = env.step(action)
        assert (seen["feedback"], reward, done) == ("OK.", 0, False)
    assert "goto(desk_1)" in info["actions"] and "put_on(mug_1, desk_1)" not in info["actions"]
    env.step("goto(desk_1)")
    assert env.step("put_on(mug_1, desk_1)")[1:4] == (0, False, False)
    assert env.step("done")[1:4] == (1, True, False)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step("done")


def test_a_step_is_the_policys_action_alone_with_no_guard():
    scene = flat("{id: phone_1, inside: microwave_1}")
    env = GraphEnv([Task("t", "Cook the phone.", scene, scene, "hot(phone)")])
    env.reset()
    for action in ["goto(microwave_1)", "turn_on(microwave_1)"]:
        assert env.step(action)[0]["feedback"] == "OK."
    assert env.step("done")[1] == 1


def test_a_drive_shows_the_furniture_that_the_map_lacks():
    grown = scene_from(FLAT.replace("assets:", "assets:\n  - {id: piano, place: study}"))
    env = GraphEnv([Task("t", "Go.", MAP, grown, "near(desk)")])
    assert "goto(piano)" not in env.reset()[1]["actions"]
    assert "goto(piano)" in env.step("goto(study)")[4]["actions"]


def test_a_false_done_earns_nothing_and_nonsense_costs_a_step():
    env = GraphEnv([TASK], max_steps=2)
    env.reset()
    assert env.step("done")[1:4] == (0, True, False)
    env.reset()
    assert "no action fly" in env.step("fly(moon)")[0]["feedback"]
    assert env.step("goto(moon)")[1:4] == (0, False, True)


@pytest.mark.slow
@given(st.lists(actions_in(MAP).map(str), max_size=25))
def test_worlds_that_differ_only_out_of_sight_look_the_same(plan):
    worlds = [
        flat(f"{{id: bowl_1, ontop: table_1}}, {hidden}")
        for hidden in (
            "{id: mug_1, inside: cupboard_1}",
            "{id: mug_7, inside: fridge_1}, {id: gem}",
        )
    ]
    goals = "ontop(mug, desk)", "holding(gem)"
    envs = [GraphEnv([Task("t", "Go.", MAP, w, g)]) for w, g in zip(worlds, goals, strict=True)]
    assert envs[0].reset() == envs[1].reset()
    for action in plan:
        if action not in ("open(cupboard_1)", "open(fridge_1)"):
            assert envs[0].step(action) == envs[1].step(action)


def test_a_task_without_a_goal_is_refused():
    with pytest.raises(InputError, match="idle has no goal"):
        GraphEnv([Task("idle", "Relax.", MAP, MAP)])
