"""What holds for every planner that asks a model, each driven by scripted replies."""

import json

import pytest
from support import BAKERY, ScriptedModel, flat, scene_from

from lookplangraph import Agent, GraphWorld

PLANNERS = ["lookplangraph", "react", "llm-as-planner", "sayplan", "sayplan-lite"]


def run(planner, steps, scene, goal=None, world=None):
    """Give a planner the same steps, in its own format."""
    steps = [*steps.split("; "), "done"]
    replies = {
        "llm-as-planner": ["\n".join(steps)],
        "sayplan": [json.dumps({"command": "plan", "plan": steps})],
        "sayplan-lite": ["plan", "\n".join(steps)],
    }
    model = ScriptedModel(*replies.get(planner, steps))
    return Agent(planner, model=model).run("Do it.", scene, world, goal=goal), model


def done(episode):
    return [f"{a.do}({', '.join(a.args)})" for a in episode.actions if a.ok]


@pytest.mark.parametrize("planner", PLANNERS)
def test_a_class_stands_for_the_one_node_that_fits(planner):
    scene = flat("{id: mug_1, ontop: table_1}, {id: mug_2, ontop: desk_1}")
    steps = "goto(table); pick_up(mug_1); goto(refrigerator); open(fridge); put_inside(mug, fridge)"
    assert run(planner, steps, scene, "inside(mug_1, fridge_1)")[0].success


@pytest.mark.parametrize("planner", PLANNERS)
def test_a_class_that_several_nodes_fit_is_not_guessed_at(planner):
    scene = flat("{id: mug_1, ontop: table_1}, {id: mug_2, ontop: table_1}")
    episode, model = run(planner, "goto(table_1); pick_up(mug)", scene)
    assert not any(action.do == "pick_up" for action in episode.actions)
    assert "could be any of 2" in episode.message + model.prompts[-1]


@pytest.mark.parametrize("steps", ["goto(hall); ", "open(table_1); ", "goto(study); goto(hall); "])
@pytest.mark.parametrize("planner", ["lookplangraph", "react"])
def test_a_model_that_repeats_itself_is_told_so_and_then_stopped(planner, steps):
    episode, model = run(planner, (steps * 100)[:-2], flat())
    assert episode.outcome == "gave_up" and episode.usage.lm_calls < 20
    assert "You are repeating" in model.prompts[-1]


@pytest.mark.parametrize("planner", ["llm-as-planner", "sayplan"])
def test_a_plan_that_repeats_itself_is_stopped(planner):
    episode, _ = run(planner, "; ".join(["goto(study)"] * 100), flat())
    assert episode.outcome == "gave_up" and len(episode.actions) == 2


@pytest.mark.parametrize("planner", PLANNERS)
def test_a_sites_own_skills_doors_and_people_are_shown_and_can_be_used(planner):
    steps = (
        "open(back_door); goto(oven_1); pick_up(loaf_1); goto(slicer_1); put_on(loaf_1, slicer_1); "
        "turn_on(slicer_1); slice(loaf, slicer); pick_up(loaf_1); goto(shop); "
        "hand_over(loaf_1, ada)"
    )
    episode, model = run(planner, steps, scene_from(BAKERY), "sliced(loaf); at(loaf, ada)")
    assert episode.success
    prompt = "\n".join(message.text for message in model.requests[-1].messages)
    assert "slice(bread, machine), to slice or cut up. bread: loaf. machine: slicer." in prompt
    assert "Needs ontop(bread, machine); turned_on(machine); near(machine). Gives sliced" in prompt
    assert "hand_over(object, person)" in prompt
    assert "between shop and bakehouse" in prompt or "between: [shop, bakehouse]" in prompt


def test_the_papers_planner_offers_a_sites_skills_and_repairs_them():
    steps = "goto(bakehouse); slice(loaf_1, slicer_1); pick_up(loaf_1); hand_over(loaf_1, ada)"
    episode, model = run("lookplangraph", steps, scene_from(BAKERY), "sliced(loaf); at(loaf, ada)")
    assert episode.success
    for step, request in zip(steps.split("; "), model.requests, strict=False):
        assert step in request.choices


def test_sayplans_path_planner_opens_the_doors_on_the_way():
    episode, _ = run("sayplan", "pick_up(loaf_1)", scene_from(BAKERY))
    assert done(episode)[:3] == ["open(back_door)", "goto(bakehouse)", "close(back_door)"]
    assert done(episode)[-1] == "pick_up(loaf_1)"


@pytest.mark.parametrize("planner", PLANNERS)
def test_an_appliance_is_waited_for_where_it_takes_real_time(planner):
    scene = flat("{id: mug_1, inside: microwave_1}")
    world = GraphWorld(scene)
    world.timed = True
    steps = "goto(microwave_1); turn_on(microwave_1); turn_off(microwave_1)"
    episode, _ = run(planner, steps, scene, world=world)
    assert [action.do for action in episode.actions[-3:]] == ["turn_on", "wait", "turn_off"]


@pytest.mark.parametrize(
    ("appliance", "goal", "steps", "ending"),
    [
        ("microwave_1", "hot(mug) for 20 s", "; turn_off(microwave_1)", "wait(20) turn_off"),
        ("stove_1", "hot(mug); holding(mug)", "; pick_up(mug_1)", "wait(30) pick_up"),
        ("stove_1", "hot(mug); turned_on(stove)", "", "turn_on wait(30)"),
        ("stove_1", "turned_on(stove)", "", "discover turn_on"),
    ],
)
def test_the_agent_keeps_time_for_a_planner_that_does_not(appliance, goal, steps, ending):
    scene = scene_from(f"""
        agent: {{at: {appliance}}}
        places: [kitchen]
        assets: [{{id: {appliance}, place: kitchen, seconds: 30}}]
        objects: [{{id: mug_1, {"ontop" if "stove" in appliance else "inside"}: {appliance}}}]
    """)
    world = GraphWorld(scene)
    world.timed = True
    episode, _ = run(
        "lookplangraph", f"discover({appliance}); turn_on({appliance}){steps}", scene, goal, world
    )
    actions = [f"wait({a.args[0]})" if a.do == "wait" else a.do for a in episode.actions]
    assert ending in " ".join(actions)
    assert ("wait" in ending) == any(a.do == "wait" for a in episode.actions)
