"""Our verdicts beside two outside judges.

Run with `-s` to see the counts. A spoiled plan is a reference that is cut short, lacks a step, has
a wrong name or moves one thing too many. bddl judges the scene that our simulator leaves, under any
numbering of like objects. VirtualHome runs each plan itself, and walks to whatever it is to touch.

The known differences, which are the only ones allowed:

- exact counts: `stacking_wood` wants all six logs on the table or on logs, but exactly two of each.
- unforeseen carrier: bddl passes an object on a carrier that the activity never gives it.
- load left behind: when VirtualHome picks up a book, the bookmark on it stays behind.
- opening what is on, step with no effect: VirtualHome will not open a running appliance, or close
  what is closed.
"""

from collections import Counter

import pytest
from bench.suites import bddl_judge, virtualhome_judge
from bench.suites.spoiling import after, spoiled

from lookplangraph.bench.scoring.validator import replay, validate_plan
from lookplangraph.bench.suites import load_suite
from lookplangraph.bench.suites.archives import EAI_EVAL
from lookplangraph.bench.suites.robothow import read_programs
from lookplangraph.scene.actions import Verb
from lookplangraph.scene.goals import holds, parse_goal
from lookplangraph.scene.simulator import TOGGLES

pytestmark = pytest.mark.slow


def plans(task, rounds):
    yield "reference", task.reference
    for plan in spoiled(task, rounds):
        yield "spoiled", plan


def agreement(ours, theirs):
    return ours == theirs and ("both pass" if ours else "both fail")


def show(judge, tally):
    for (kind, result), count in sorted(tally.items()):
        print(f"{judge}, {kind} plans, {result}: {count}")


def test_bddl_agrees(tmp_path):
    bddl, tally = bddl_judge.unpack(tmp_path), Counter()
    for task in load_suite("behavior"):
        name, goal = task.id.removeprefix("behavior_"), parse_goal(task.goal)
        evaluator = bddl_judge.Evaluator(bddl, name, task.world)
        flat_evaluator = bddl_judge.Evaluator(bddl, name, task.world, geometric=False)
        for kind, plan in plans(task, rounds=3):
            scene = after(task.world, plan)
            ours, theirs = holds(goal, [task.world, scene]), evaluator.accepts(scene)
            result = agreement(ours, theirs)
            if not result and ours and name == "stacking_wood":
                result = "exact counts"
            elif not result and theirs and not flat_evaluator.accepts(scene):
                result = "unforeseen carrier"
            assert result, (task.id, ours, [str(action) for action in plan])
            tally[kind, result] += 1
    show("bddl", tally)
    assert tally["reference", "both pass"] == 178
    assert tally["spoiled", "both fail"] > 1500
    assert tally["spoiled", "both pass"] > 300
    assert tally["spoiled", "unforeseen carrier"] < 60


def test_virtualhome_agrees():
    tasks, tally = {task.id: task for task in load_suite("robothow")}, Counter()
    for program in read_programs(EAI_EVAL.fetch()):
        if task := tasks.get(f"robothow_{program.name}"):
            apartment = virtualhome_judge.Apartment(program, task.world)
            for kind, plan in plans(task, rounds=1):
                ours = validate_plan(task, plan).success
                state, complaint = apartment.run(apartment.script(plan))
                theirs = not complaint and virtualhome_judge.goal_holds(task.goal, state)
                result = agreement(ours, theirs) or (ours and objection(task, plan, complaint))
                assert result, (task.id, ours, complaint, [str(action) for action in plan])
                tally[kind, result] += 1
    show("VirtualHome", tally)
    assert tally["reference", "both pass"] >= 300
    assert tally["spoiled", "both fail"] > 800
    assert tally["spoiled", "both pass"] > 250


def objection(task, plan, complaint):
    """Which rule that only VirtualHome has made it fail a plan that we pass."""
    for scene, action in zip(replay(task.world, plan)[0], plan, strict=False):
        node = scene[action.args[-1]]
        blamed = f"({node.source_id})" in (complaint or "")
        if blamed and action.verb is Verb.OPEN and "turned_on" in node.states:
            return "opening what is on"
        if blamed and action.verb in TOGGLES and TOGGLES[action.verb][1] in node.states:
            return "step with no effect"
        if not complaint and action.verb is Verb.PICK_UP and scene.children(node.id):
            return "load left behind"
    return None
