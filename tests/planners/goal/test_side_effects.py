"""What the goal planner does about things that an act would affect and that were not asked for."""

import pytest
from cafe import errand
from support import scene_from

from lookplangraph.agent.intent import Intent
from lookplangraph.bench.scoring.validator import judge, replay
from lookplangraph.planners.goal import solve
from lookplangraph.scene.goals import parse_goal


def kitchen(objects, *appliances, site="{}"):
    assets = ", ".join(f"{{place: kitchen, id: {each}}}" for each in ("table", "desk", *appliances))
    return scene_from(f"""
        agent: {{at: kitchen}}
        places: [kitchen]
        people: [{{id: noor, at: kitchen}}]
        assets: [{assets}]
        objects: [{objects}]
        site: {site}
    """)


def planned(scene, text):
    """The plan for a scene known in full, which has no guard behind it, and where it leads."""
    goal = parse_goal(text, scene.domain)
    plan = solve(scene, goal)
    history, _, illegal = replay(scene, plan)
    assert illegal is None and judge(goal, history).strict
    return list(map(str, plan)), history[-1]


SOUP_AND_LAPTOP = "{id: soup, ontop: table}, {id: laptop, ontop: stove}"


def test_a_stray_is_moved_off_the_stove_and_the_user_is_told():
    _, end = planned(kitchen(SOUP_AND_LAPTOP, "stove"), "hot(soup)")
    assert "hot" not in end["laptop"].states
    episode, _ = errand("hot(soup)", kitchen(SOUP_AND_LAPTOP, "stove"))
    assert "I moved the laptop to the table, to keep it from being heated." in episode.message


def test_a_free_appliance_is_preferred_to_one_with_a_stray():
    plan, _ = planned(kitchen(SOUP_AND_LAPTOP, "stove", "hotplate"), "hot(soup)")
    assert "turn_on(hotplate)" in plan and "pick_up(laptop)" not in plan


def test_a_stray_that_may_not_be_moved_makes_the_goal_impossible():
    scene = kitchen(SOUP_AND_LAPTOP, "stove")
    episode, steps = errand("hot(soup)", scene, rules=["never move the laptop"])
    assert (episode.outcome, steps) == ("impossible", [])
    assert "I must move the laptop to keep it from being heated" in episode.message


@pytest.mark.parametrize("place", ["desk", "stove"])
def test_that_the_goal_says_where_a_thing_is_to_be_is_no_leave_to_heat_it(place):
    _, end = planned(kitchen(SOUP_AND_LAPTOP, "stove"), f"hot(soup); ontop(laptop, {place})")
    assert "hot" not in end["laptop"].states


@pytest.mark.parametrize(
    ("goal", "stray"), [("inside(box, bin)", "ring"), ("at(box, noor)", "knife")]
)
def test_a_stray_is_taken_out_of_what_is_binned_or_handed_over(goal, stray):
    scene = kitchen(f"{{id: box, ontop: table}}, {{id: {stray}, inside: box}}", "bin")
    plan, end = planned(scene, goal)
    assert end[stray].parent == "table"
    assert plan.count("pick_up(box)") == 1


@pytest.mark.parametrize(
    ("goal", "is_heated"),
    [("ontop(pan, stove)", False), ("ontop(pan, stove); inside(egg, pan); turned_on(stove)", True)],
)
def test_the_plan_foresees_what_the_guard_would_take_out_of_a_load(goal, is_heated):
    scene = kitchen("{id: pan, ontop: table}, {id: egg, inside: pan}", "stove, states: [turned_on]")
    plan = list(map(str, solve(scene, parse_goal(goal))))
    episode, steps = errand(goal, scene)
    assert ("pick_up(egg)" in plan) == ("pick_up(egg)" in steps) == (not is_heated)
    assert not any(action.repair and action.do == "pick_up" for action in episode.actions)


def test_nothing_is_set_aside_in_a_bin_or_on_a_lit_stove():
    scene = kitchen("{id: book, ontop: table}", "bin", "stove, states: [turned_on]")
    assert solve(scene, parse_goal("not at(book, table); not at(book, desk)")) is None


RUNNING = "washing_machine, states: [turned_on]"


def test_an_appliance_is_switched_off_before_it_is_opened_and_stays_off():
    scene = kitchen("{id: shirt, inside: washing_machine}", RUNNING)
    episode, steps = errand("ontop(shirt, table)", scene)
    assert steps.index("turn_off(washing_machine)") < steps.index("open(washing_machine)")
    assert "turn_on(washing_machine)" not in steps
    assert "I switched off the washing machine to open it." in episode.message


@pytest.mark.parametrize(
    ("reply", "outcome"), [("yes", "done"), ("no", "gave_up"), (None, "gave_up")]
)
def test_someone_who_can_answer_is_asked_before_their_cycle_is_cut_short(reply, outcome):
    scene, questions = kitchen("{id: shirt, inside: washing_machine}", RUNNING), []

    def ask(question, options):
        questions.append(question)
        return reply

    episode, steps = errand("ontop(shirt, table)", scene, ask=ask)
    assert questions == ["The washing machine is running. Shall I switch it off to open it?"]
    assert episode.outcome == outcome
    assert ("turn_off(washing_machine)" in steps) == (reply == "yes")


def test_a_site_machine_is_switched_off_before_it_is_opened():
    site = """{states: [[spun, unspun]], classes: {spinner: {can: [contain, open, switch, spin]}},
          skills: {spin: {takes: {tube: {class: tube}, machine: {can: spin}}, gives: spun(tube),
          needs: "inside(tube, machine); closed(machine); turned_on(machine); near(machine)"}}}"""
    scene = kitchen("{id: tube, ontop: table}", "spinner", site=site)
    plan, _ = planned(scene, "spun(tube); ontop(tube, desk)")
    after = plan.index("spin(tube, spinner)") + 1
    assert plan[after : after + 2] == ["turn_off(spinner)", "open(spinner)"]


def test_a_search_does_not_stop_an_appliance_to_look_inside():
    episode, steps = errand("holding(sock)", kitchen("", RUNNING))
    assert not any(step.startswith(("open", "turn_off")) for step in steps)
    assert "could not search the washing machine" in episode.message


def test_what_the_map_calls_on_is_switched_off_after_use():
    scene = kitchen("{id: soup, ontop: table}", "stove, states: [turned_on]")
    assert solve(scene, parse_goal("hot(soup)"))[-1].verb == "turn_off"


@pytest.mark.parametrize("goal", ["clean(all plate)", "clean(3 plate)"])
def test_an_appliance_waits_for_what_is_still_to_be_found(goal):
    mapped = "{id: plate_1, ontop: table}, {id: plate_2, ontop: table}"
    scene = kitchen(f"{mapped}, {{id: plate_3}}" if "3" in goal else mapped, "dishwasher")
    episode, steps = errand(
        goal, scene, kitchen(f"{mapped}, {{id: plate_3, ontop: desk}}", "dishwasher")
    )
    assert episode.success
    assert steps.count("turn_on(dishwasher)") == 1


def test_a_thing_is_heated_in_the_pan_that_the_goal_puts_on_the_stove():
    scene = kitchen("{id: egg, ontop: table}, {id: pan, ontop: desk}", "stove")
    plan, _ = planned(scene, "hot(egg); inside(egg, pan); ontop(pan, stove)")
    assert "put_on(egg, stove)" not in plan
    assert plan[-2:] == ["turn_on(stove)", "turn_off(stove)"]


BREWING = """{states: [[infused, plain]], skills: {infuse: {takes: {leaves: {class: sachet}},
          needs: "holding(leaves); hot(leaves)", gives: infused(leaves)}}}"""


def test_what_is_heated_because_a_skill_needs_it_is_no_stray():
    scene = kitchen("{id: sachet, ontop: table}", "microwave", site=BREWING)
    episode, steps = errand("infused(sachet)", scene)
    assert episode.success and steps.count("turn_on(microwave)") == 1


def test_a_treatment_is_given_up_if_the_guard_keeps_taking_the_thing_out(monkeypatch):
    monkeypatch.setattr(Intent, "asked", lambda self, hazard: set())
    episode, _ = errand("hot(sachet)", kitchen("{id: sachet, ontop: table}", "microwave"))
    assert episode.outcome == "gave_up"
    assert "It may not be safe to heat the sachet." in episode.message


def test_a_large_load_is_washed_in_one_run():
    plates = ", ".join(f"{{id: plate_{n}, ontop: table}}" for n in range(60))
    plan, _ = planned(kitchen(plates, "dishwasher"), "clean(all plate); ontop(all plate, desk)")
    assert plan.count("turn_on(dishwasher)") == 1


@pytest.mark.parametrize(
    ("thing", "appliance"),
    [("towel", "towel_warmer"), ("blanket", "warming_cabinet"), ("heat_pad", "microwave")],
)
def test_an_appliance_that_the_map_says_can_heat_is_used(thing, appliance):
    able = f"{appliance}, can: [contain, open, switch, heat]"
    plan, _ = planned(kitchen(f"{{id: {thing}, ontop: table}}", able), f"hot({thing})")
    assert f"turn_on({appliance})" in plan
