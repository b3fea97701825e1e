"""The example sites do what their comments say, with the goal planner in a simulated world."""

from pathlib import Path

import pytest

from lookplangraph import Agent, GraphWorld, load_scene, save_scene
from lookplangraph.formats import scene_to_data
from lookplangraph.planners.site_check import declaration_warnings, map_warnings

SITES = Path(__file__).parents[1] / "examples" / "sites"


def play(site, goal, rules=()):
    """The episode, the site's own skills in the order of their use, and the world at the end."""
    scene = load_scene(SITES / f"{site}.yaml")
    world = GraphWorld(scene)
    episode = Agent().run("", scene, world, goal=goal, rules=rules)
    own = {skill.verb for skill in scene.domain.site_skills}
    return episode, [a.do for a in episode.actions if a.do in own], world.history[-1]


@pytest.mark.parametrize("path", sorted(SITES.glob("*.yaml")), ids=lambda path: path.stem)
def test_a_site_gets_no_warning_and_is_saved_whole(path, tmp_path):
    scene = load_scene(path)
    assert [*declaration_warnings(scene.domain), *map_warnings(scene)] == []
    save_scene(scene, tmp_path / "saved.json")
    assert scene_to_data(load_scene(tmp_path / "saved.json")) == scene_to_data(scene)


def test_the_can_is_filled_for_each_plant_and_the_door_is_left_shut():
    episode, skills, end = play("greenhouse", "watered(all tomato_plant)")
    assert (episode.outcome, episode.success) == ("done", True)
    assert skills == ["fill", "water", "fill", "water"]
    assert end["glasshouse_door"].closed


def test_a_tray_is_watered_after_it_is_sown():
    episode, skills, _ = play("greenhouse", "watered(seed_tray); sown(seed_tray)")
    assert episode.success
    assert skills.index("sow") < skills.index("water")


def test_a_tool_is_used_and_then_handed_to_a_person_named_by_her_role():
    episode, skills, end = play("greenhouse", "at(secateurs, gardener); pruned(tomato_plant_1)")
    assert (episode.success, skills, end["secateurs"].parent) == (True, ["prune"], "imogen")


@pytest.mark.parametrize(
    ("sample", "before"), [("sample_1", ["cap", "log_in", "spin"]), ("sample_2", ["spin"])]
)
def test_a_sample_gets_just_the_steps_that_it_lacks(sample, before):
    episode, skills, _ = play("laboratory", f"analysed({sample})")
    assert (episode.success, sorted(skills[:-1]), skills[-1]) == (True, before, "analyse")


def test_a_rule_against_a_needed_skill_ends_the_task_before_it_starts():
    episode, _, _ = play("laboratory", "analysed(sample_1)", rules=["never spin"])
    assert (episode.outcome, episode.actions) == ("impossible", [])
    assert "sample to be spun" in episode.message


def test_a_locked_door_is_named():
    episode, _, _ = play("laboratory", "delivered(reagent)")
    assert episode.outcome == "impossible"
    assert "store door is locked" in episode.message
