import math
from itertools import permutations

import pytest
from goal_worlds import cases, crowded_scene, quantified_goal, random_goal, reachable_goal
from support import flat

from lookplangraph.bench.scoring.validator import judge, replay
from lookplangraph.planners.goal import solve
from lookplangraph.planners.goal.travel import Travel
from lookplangraph.scene.goals import parse_goal


def solved(scene, text):
    """The plan and its verdict. An illegal step fails the test."""
    goal = parse_goal(text)
    plan = solve(scene, goal)
    if plan is None:
        return None, None
    history, _, illegal = replay(scene, plan)
    assert illegal is None, text
    return " ".join(map(str, plan)), judge(goal, history)


@pytest.mark.parametrize(
    ("objects", "goal", "expected"),
    [
        (None, "inside(milk, fridge)", ""),
        (
            None,
            "not inside(milk, fridge)",
            "goto(fridge_1) open(fridge_1) pick_up(milk_1) close(fridge_1) goto(table_1) "
            "put_on(milk_1, table_1)",
        ),
        (
            None,
            "hot(mug); ontop(mug, counter)",
            "goto(table_1) pick_up(mug_1) goto(microwave_1) open(microwave_1) "
            "put_inside(mug_1, microwave_1) close(microwave_1) turn_on(microwave_1) "
            "turn_off(microwave_1) open(microwave_1) pick_up(mug_1) close(microwave_1) "
            "goto(counter_1) put_on(mug_1, counter_1)",
        ),
        (
            None,
            "cold(mug); inside(mug, fridge)",
            "goto(table_1) pick_up(mug_1) goto(fridge_1) open(fridge_1) "
            "put_inside(mug_1, fridge_1) close(fridge_1)",
        ),
        (
            None,
            "ontop(bowl, desk); inside(mug, bowl)",
            "goto(table_1) pick_up(mug_1) put_inside(mug_1, bowl_1) pick_up(bowl_1) "
            "goto(desk_1) put_on(bowl_1, desk_1)",
        ),
        (
            "{id: mug_1, ontop: desk_1}, {id: mug_2, inside: fridge_1}, "
            "{id: mug_3, ontop: table_1}",
            "ontop(mug, counter)",
            "goto(table_1) pick_up(mug_3) goto(counter_1) put_on(mug_3, counter_1)",
        ),
        (
            "{id: plate_1, ontop: table_1}, {id: plate_2, ontop: plate_1}",
            "ontop(plate_1, plate_2)",
            "goto(table_1) pick_up(plate_2) put_on(plate_2, table_1) pick_up(plate_1) "
            "put_on(plate_1, plate_2)",
        ),
    ],
)
def test_plans_are_short(objects, goal, expected):
    assert solved(flat(objects), goal)[0] == expected


def test_several_things_share_one_run():
    plan, verdict = solved(flat(), "hot(mug); hot(apple)")
    assert verdict.strict
    assert plan.count("turn_on") == 1


def test_the_fridge_stays_open_only_when_closing_it_would_undo_the_goal():
    together, verdict = solved(flat(), "hot(mug); inside(mug, fridge)")
    assert verdict.success
    assert "close(fridge_1)" not in together
    in_turn, verdict = solved(flat(), "hot(mug) then inside(mug, fridge)")
    assert verdict.strict
    assert in_turn.endswith("close(fridge_1)")


@pytest.mark.parametrize("more", ["", "; inside(ice, microwave)"])
def test_what_an_appliance_would_spoil_is_taken_out_and_put_back(more):
    scene = flat("{id: ice_1, inside: microwave_1, states: [cold]}, {id: mug_1, ontop: table_1}")
    plan, verdict = solved(scene, "hot(mug); cold(ice)" + more)
    assert verdict.strict
    assert "fridge" not in plan


def test_one_move_can_serve_several_alternatives():
    eggs = ", ".join(f"{{id: egg_{n}, inside: bowl_1}}" for n in range(3))
    goal = "for each egg (inside(egg, fridge) or (inside(egg, bowl); inside(bowl, fridge)))"
    plan, verdict = solved(flat(f"{{id: bowl_1, ontop: table_1}}, {eggs}"), goal)
    assert verdict.strict
    assert plan.count("pick_up") == 1


def test_a_matching_keeps_the_pairs_that_already_hold():
    baskets = ", ".join(f"{{id: basket_{n}, ontop: table_1}}" for n in (1, 2))
    scene = flat(f"{baskets}, {{id: egg_1, inside: basket_2}}, {{id: egg_2, ontop: desk_1}}")
    for goal in ("for pairs egg, basket (inside(egg, basket))", "inside(1 egg, each basket)"):
        plan, verdict = solved(scene, goal)
        assert verdict.strict
        assert plan.count("pick_up") == 1


@pytest.mark.parametrize(
    "goal",
    [
        "hot(mug); inside(mug, fridge); closed(fridge)",
        "inside(mug, bowl); inside(bowl, mug)",
        "holding(mug); holding(apple)",
        "ontop(keys, table)",
        "ontop(2 mug, desk)",
        "ontop(fridge, table)",
    ],
)
def test_no_plan(goal):
    assert solve(flat(), parse_goal(goal)) is None


@pytest.mark.slow
def test_whatever_a_random_walk_achieves_is_solved():
    for seed, dice, scene in cases(60):
        goal = reachable_goal(scene, dice)
        _, verdict = solved(scene, goal)
        assert verdict and verdict.success, (seed, goal)


@pytest.mark.slow
def test_nested_counts_and_matchings_that_can_hold_are_solved():
    for seed, dice, scene in cases(30, first=75, make=crowded_scene):
        goal = quantified_goal(scene, dice)
        _, verdict = solved(scene, goal)
        assert verdict and verdict.success, (seed, goal)


@pytest.mark.slow
def test_every_plan_for_a_random_goal_meets_it():
    verdicts = [solved(scene, random_goal(scene, dice))[1] for _, dice, scene in cases(250)]
    found = list(filter(None, verdicts))
    assert len(found) > 120
    assert all(verdict.success for verdict in found)


@pytest.mark.parametrize("rules", [[], ["stay out of the hall"], ["stay out of the study"]])
def test_travel_agrees_with_the_scene_routes(rules):
    scene = flat()
    scene.rules = scene.rules.extended(rules, scene)
    travel = Travel(scene)
    for start, end in permutations((*scene.places, *scene.assets), 2):
        route = scene.route(start, end)
        assert travel.metres(start, end) == pytest.approx(route.length if route else math.inf)


@pytest.mark.slow
def test_a_contradiction_among_many_named_objects_ends_the_search():
    logs = ", ".join(f"{{id: log_{n}, ontop: table_1, can: [support]}}" for n in range(6))
    stack = "; ".join(f"ontop(log#{n + 1}, log#{n})" for n in range(1, 6))
    scene = flat(logs)
    assert solved(scene, stack)[1].strict
    assert solved(scene, f"{stack}; ontop(2 log#4, any log#5)") == (None, None)
