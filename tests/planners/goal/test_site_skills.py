from dataclasses import replace

import pytest
from cafe import cafe, errand
from random_sites import random_site
from support import flat

from lookplangraph import GraphWorld
from lookplangraph.bench.scoring.validator import replay
from lookplangraph.formats import scene_from_data
from lookplangraph.planners.goal import solve
from lookplangraph.scene.goals import holds, parse_goal


def uses(steps, *verbs):
    return [step for step in steps if step.partition("(")[0] in verbs]


def test_needs_are_met_by_built_in_actions_and_the_machine_is_switched_off_again():
    episode, steps = errand("brewed(cup); delivered(cup)")
    assert (episode.outcome, episode.success) == ("done", True)
    assert uses(steps, "turn_on", "turn_off", "brew", "hand_over") == [
        *("turn_on(sink)", "turn_off(sink)", "turn_on(brewer)", "brew(cup, brewer)"),
        *("turn_off(brewer)", "hand_over(cup, noor)"),
    ]


def test_a_need_that_is_used_up_is_met_again():
    episode, steps = errand("watered(all plant)")
    assert episode.success
    assert [step[:4] for step in uses(steps, "fill", "water")] == ["fill", "wate"] * 2


def test_a_chain_of_thirty_skills():
    skills = {
        f"step{n}": {
            "takes": {"part": {"class": "widget"}},
            "needs": "holding(part)" + f"; stage{n - 1}(part)" * (n > 0),
            "gives": f"stage{n}(part)",
        }
        for n in range(30)
    }
    scene = scene_from_data(
        {
            "site": {"states": [[f"stage{n}", f"before{n}"] for n in range(30)], "skills": skills},
            "agent": {"at": "bench"},
            "places": [{"id": "shop"}],
            "assets": [{"id": "bench", "place": "shop"}],
            "objects": [{"id": "widget", "ontop": "bench"}],
        }
    )
    episode, steps = errand("stage29(widget)", scene)
    assert episode.success
    assert steps[2:] == [f"step{n}(widget)" for n in range(30)]


def test_a_tool_whose_place_is_unknown_is_searched_for():
    episode, _ = errand("watered(plant)", cafe("{id: jug, ontop: shelf}", "{id: jug}"), cafe())
    assert (episode.outcome, episode.success) == ("done", True)


def test_a_need_is_not_taken_on_the_word_of_the_map():
    hopeful = cafe("ontop: shelf}", "ontop: shelf, states: [filled]}")
    episode, steps = errand("watered(plant_2)", hopeful, cafe())
    assert episode.success
    assert uses(steps, "fill", "water") == ["fill(jug, tap)", "water(plant_2, jug)"]


class Stateless(GraphWorld):
    """Like most cameras, it tells what is there and no states."""

    def look(self, asset):
        full = super().look(asset)
        bare = tuple(replace(sighting, states=frozenset()) for sighting in full.sightings)
        return replace(full, sightings=bare, states=frozenset(), exact=False)


def test_a_state_that_no_look_confirms_is_made_true_again_by_its_skill():
    hopeful = cafe("plant_2, place: hall", "plant_2, place: hall, states: [watered]")
    episode, steps = errand("watered(plant_2)", hopeful, cafe(), world=Stateless)
    assert (episode.outcome, episode.success) == ("done", True)
    assert uses(steps, "fill", "water") == ["fill(jug, tap)", "water(plant_2, jug)"]


def test_so_is_a_state_that_another_skill_needs():
    hopeful = cafe("ontop: shelf}", "ontop: shelf, states: [filled]}")
    _, steps = errand("watered(plant_2)", hopeful, cafe(), world=Stateless)
    assert uses(steps, "fill", "water") == ["fill(jug, tap)", "water(plant_2, jug)"]


def test_a_skill_that_wants_confirming_is_never_repeated_just_to_be_sure():
    scene = cafe(
        *("plant_2, place: hall", "plant_2, place: hall, states: [watered]"),
        *("    water:\n", "    water:\n      confirm: true\n"),
    )
    episode, steps = errand("watered(plant_2)", scene, world=Stateless)
    assert (episode.outcome, uses(steps, "water")) == ("gave_up", [])
    assert "could not confirm that the plant in the hall is watered" in episode.message


@pytest.mark.parametrize(
    ("goal", "lacks", "rule", "reason"),
    [
        ("watered(plant)", "tap", None, "jug filled. To fill, I need a thing that can fill"),
        ("brewed(cup)", "sink", None, "needs the cup to be clean. Nothing on the map can"),
        ("brewed(cup)", None, "never brew", '"never brew" forbids'),
        ("brewed(jug)", None, None, "I need a cup, not the jug"),
        ("polished(cup)", None, None, "can make the cup polished"),
    ],
)
def test_what_no_chain_reaches_is_impossible_at_once(goal, lacks, rule, reason):
    scene = cafe(f"  - {{id: {lacks}, place: kitchen}}\n", "") if lacks else cafe()
    episode, steps = errand(goal, scene, rules=[rule] if rule else [])
    assert (episode.outcome, steps) == ("impossible", [])
    assert reason in episode.message


@pytest.mark.parametrize("skill", ["fill", "pick_up"])
def test_a_skill_that_the_robot_lacks_is_known_before_it_sets_off(skill):
    scene = cafe()
    scene.unable = frozenset({skill})
    episode, steps = errand("watered(plant)", scene, cafe())
    assert (episode.outcome, steps) == ("impossible", [])
    assert f"no skill to {skill.replace('_', ' ')}" in episode.message


@pytest.mark.slow
def test_plans_at_random_sites_are_legal_and_meet_their_goals():
    solved = 0
    for seed in range(25):
        scene, text = random_site(seed)
        goal = parse_goal(text, scene.domain)
        if (plan := solve(scene, goal)) is not None:
            history, _, illegal = replay(scene, plan)
            assert illegal is None and holds(goal, history), seed
            solved += 1
    assert solved > 12


class Timed(GraphWorld):
    timed = True


@pytest.mark.parametrize(("goal", "seconds"), [("hot(cup)", 90), ("hot(cup) for 20 s", 20)])
def test_an_appliance_is_waited_for_on_a_robot_only(goal, seconds):
    episode, steps = errand(goal, world=Timed)
    assert episode.success
    assert steps[-3:] == ["turn_on(microwave)", f"wait({seconds})", "turn_off(microwave)"]
    assert not uses(errand(goal)[1], "wait")


def test_what_is_only_switched_on_is_not_waited_for():
    episode, steps = errand("turned_on(microwave)", flat(), world=Timed)
    assert episode.success
    assert not uses(steps, "wait", "turn_off")
