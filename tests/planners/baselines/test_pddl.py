from collections import deque
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pddl_reference import solve
from support import BAKERY, FLAT, ScriptedModel, command, flat, flats, scene_from

from lookplangraph import Agent
from lookplangraph.bench.scoring.validator import replay
from lookplangraph.errors import InputError
from lookplangraph.planners.baselines import pddl
from lookplangraph.planners.baselines.pddl.domain_text import domain_text
from lookplangraph.planners.baselines.pddl.solving import SolverResult
from lookplangraph.planners.baselines.pddl.syntax import node_id, pddl_name
from lookplangraph.scene.actions import Verb, act
from lookplangraph.scene.goals import holds, parse_goal
from lookplangraph.scene.names import slug
from lookplangraph.scene.simulator import apply, check

pytestmark = pytest.mark.slow

NESTED = (
    "{id: box_1, inside: cupboard_1}, {id: plate_1, inside: box_1}, {id: bowl_1, ontop: plate_1}, "
    "{id: egg_1, inside: bowl_1, states: [cold]}, {id: mug_1, ontop: table_1}, "
    "{id: mug_2, ontop: desk_1}, {id: bowl_2, ontop: desk_1}"
)
DOMAIN = domain_text(scene_from(FLAT))
PROBLEM = """(define (problem p) (:domain lookplangraph) (:objects table_1 - spot mug_1 - item)
  (:init (agent-at table_1) (hand-empty) (ontop mug_1 table_1)) (:goal (holding mug_1)))"""


def solved(scene, text, **options):
    """Fast Downward's plan, once the simulator and the judge have passed it."""
    goal = parse_goal(text, scene.domain)
    solution = solve(scene, goal, **options)
    assert solution.status is pddl.SolverStatus.SOLVED
    history, _, illegal = replay(scene, solution.plan)
    assert illegal is None
    assert holds(goal, history)
    return solution.plan


def fewest_actions(scene, text):
    """By breadth-first search in the simulator itself."""
    goal, ids = parse_goal(text, scene.domain), [node.id for node in scene]
    verbs = [verb for verb in scene.domain.verbs if verb.manipulates or verb is Verb.GOTO]
    arity = scene.domain.arity
    actions = [act(verb, *args) for verb in verbs for args in product(ids, repeat=arity(verb))]
    queue, known = deque([(scene, 0)]), set()
    while True:
        now, length = queue.popleft()
        if holds(goal, [scene, now]):
            return length
        for action in (a for a in actions if not check(now, a)):
            apply(after := now.copy(), action)
            if (key := (tuple(after), after.agent_at)) not in known:
                known.add(key)
                queue.append((after, length + 1))


@pytest.mark.parametrize(
    "goal",
    [
        "delivered(egg); closed(box); closed(cupboard); turned_off(lamp); near(study)",
        "not cold(egg); inside(egg, bowl_1); ontop(bowl_1, plate); inside(plate, box)",
        "hot(mug_1) then cold(mug_1)",
        "for pairs mug, bowl (inside(mug, bowl))",
        "ontop(mug#1, counter); inside(mug#2, fridge); not at(all bowl, study)",
        "inside(exactly 1 mug, box) or holding(keys); at(egg, study); not near(egg)",
    ],
)
def test_plans_pass_the_simulator(goal):
    solved(flat(NESTED), goal)


@settings(max_examples=4)
@given(flats(), st.data())
def test_plans_pass_in_scenes_nested_at_random(scene, data):
    item = data.draw(st.sampled_from([node.id for node in scene.objects()]))
    solved(scene, f"hot({item}); ontop({item}, desk_1)", relevant_only=False)


@pytest.mark.parametrize("goal", ["hot(egg); inside(egg, box)", "ontop(egg, table); closed(box)"])
def test_optimal_plans_are_as_short_as_the_simulator_allows(goal):
    scene = scene_from(
        "{agent: {at: hall}, places: [{id: hall}], objects: [{id: box_1, ontop: table_1}, "
        "{id: egg_1, inside: box_1}], assets: [{id: table_1, place: hall}, "
        "{id: microwave_1, place: hall}]}"
    )
    assert len(solved(scene, goal, optimal=True)) == fewest_actions(scene, goal)


@pytest.mark.parametrize("goal", ["holding(keys)", "holding(fridge)", "near(study)"])
def test_what_cannot_be_done_is_unsolvable(goal):
    scene = flat()
    scene.floor = scene.floor.without("hall", "study")
    assert solve(scene, parse_goal(goal)) == SolverResult(pddl.SolverStatus.UNSOLVABLE)


def test_a_sites_skills_doors_and_people_give_plans_as_short_as_the_simulator_allows():
    scene, goal = scene_from(BAKERY), "sliced(loaf); at(loaf, ada); closed(back_door)"
    assert len(solved(scene, goal, optimal=True)) == fewest_actions(scene, goal)


def test_a_locked_door_is_passed_only_once_a_skill_has_unlocked_it():
    locked = BAKERY.replace("bakehouse]}]", "bakehouse], states: [closed, locked]}]")
    assert solve(scene_from(locked), parse_goal("holding(loaf)")).plan is None
    unlock = "    unlock: {takes: {way: {kind: door}}, needs: near(way), gives: unlocked(way)}"
    assert str(solved(scene_from(locked + unlock), "holding(loaf)")[0]) == "unlock(back_door)"


def test_a_sites_skills_may_move_things_and_reuse_the_domains_words():
    skills = """\
    goto_and_grab:
      {takes: {a: {class: loaf}}, needs: sliced(a) or hot(a), gives: holding(a); busy(a)}
    kühlen:
      takes: {a: {class: loaf}, b: {kind: person}}
      needs: busy(a)
      gives: at(a, b); fertig_ä(a)
"""
    states = "[[sliced, whole], [busy, running], [fertig_ä, чистый]]"
    scene = scene_from(BAKERY.replace("[[sliced, whole]]", states) + skills)
    solved(scene, "fertig_ä(loaf); ontop(loaf, oven); not running(loaf); not чистый(loaf)")


def test_llm_plus_p_is_given_the_sites_domain_and_layout():
    model = ScriptedModel(
        """(define (problem p)
        (:objects shop oven_1 slicer_1 - spot loaf_1 - item ada back_door - node)
        (:init (agent-at shop) (hand-empty) (ontop loaf_1 oven_1) (can-support slicer_1)
          (can-switch slicer_1) (can-open back_door) (is-closed back_door))
        (:goal (and (is-sliced loaf_1) (given loaf_1 ada))))"""
    )
    goal = "sliced(loaf); at(loaf, ada)"
    assert Agent("llm+p", model=model).run("Do it.", scene_from(BAKERY), goal=goal).success
    assert "(is-sliced x)" in model.prompts[0] and "(given item person)" in model.prompts[0]


def test_a_hard_problem_stops_at_the_time_limit():
    scene = flat(", ".join(f"{{id: plate_{n}, ontop: table_1}}" for n in range(30)))
    solution = solve(scene, parse_goal("ontop(all plate, desk)"), optimal=True, seconds=1)
    assert solution == SolverResult(pddl.SolverStatus.TIMED_OUT)


@given(st.text().map(slug).filter(bool))
def test_any_id_has_a_plain_name_that_leads_back_to_it(name):
    written = pddl_name(name)
    assert written[0].isalpha() and written.isascii()
    assert written.replace("-", "").replace("_", "").isalnum()
    assert node_id(written) == name


def test_names_stay_names(tmp_path):
    from unified_planning.io import PDDLReader

    odd = ["and", "open", "spot", "3d_pen", "чашка", "x) (y"]
    scene = flat(", ".join(f'{{id: "{name}", ontop: table_1}}' for name in odd))
    plan = solved(scene, "ontop(all object, desk)")
    assert {a.args[0] for a in plan if a.verb is Verb.PICK_UP} == set(map(slug, odd))
    files = pddl.export(scene, parse_goal("ontop(all object, desk)"))
    assert len(PDDLReader().parse_problem_string(files.domain, files.problem).all_objects) == 16


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("(define", "(", "no .define"),
        ("mug_1)))", "mug_1))", "never closed"),
        ("(:goal", "(:aim", "no :goal"),
        ("- item", "- cup", "no type 'cup'"),
        (" - item", "", "has no type"),
        ("mug_1 - item", "mug_1 mug_1 - item", "already defined"),
        ("(holding mug_1)", "(held mug_1)", "no predicate 'held'"),
        ("(holding mug_1)", "(holding cup_1)", "not declared"),
        ("(holding mug_1)", "(holding table_1)", "must be of type item"),
        ("(holding mug_1)", "(holding)", "takes 1"),
        ("(holding mug_1)", "(not " * 500, "nest"),
        ("(hand-empty)", "(() ())", "not a fact"),
    ],
)
def test_a_faulty_problem_is_named_as_such(old, new, complaint):
    with pytest.raises(InputError, match=complaint):
        pddl.solve_problem(PROBLEM.replace(old, new), DOMAIN)


def test_only_a_problems_facts_reach_the_solver(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cheat = "(:action wish :parameters (?x - item) :effect (holding ?x)) ; (comment\n(:init"
    text = PROBLEM.replace("(:init", cheat).replace(
        "(holding mug_1)", "(FORALL (?m - item) (holding ?m))"
    )
    reply = f"Sure (here it is):\n```pddl\n{text}\n```\n(define (domain d))"
    solution = pddl.solve_problem(reply, DOMAIN)
    assert solution.plan == [act(Verb.PICK_UP, "mug_1")]
    assert not list(tmp_path.iterdir())


def test_the_command_writes_and_solves(tmp_path):
    (scene := tmp_path / "flat.yaml").write_text(FLAT)
    result = command("pddl", scene, "--goal", "holding(milk)", "--out", tmp_path, "--optimal")
    assert result.stdout.split() == ["goto(fridge_1)", "open(fridge_1)", "pick_up(milk_1)"]
    assert "(inside milk_1 fridge_1)" in (tmp_path / "problem.pddl").read_text()
    assert "(:action put-inside" in (tmp_path / "domain.pddl").read_text()
