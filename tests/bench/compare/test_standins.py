from dataclasses import replace

import pytest
from support import flat

from lookplangraph.agent import Agent
from lookplangraph.bench.compare.grid import (
    ABLATIONS,
    PAPER_METHODS,
    find_method,
    with_action_limit,
)
from lookplangraph.bench.compare.standins import STAND_INS, StandInModel, rough_count
from lookplangraph.bench.running.player import play
from lookplangraph.bench.suites.stale import Staleness, make_stale
from lookplangraph.formats import Task
from lookplangraph.planners import find_planner
from lookplangraph.planners.base import Outcome
from lookplangraph.scene.goals import parse_goal

pytestmark = pytest.mark.slow

SCENE = flat(
    "{id: box_1, inside: cupboard_1}, {id: egg_1, inside: box_1}, {id: mug_1, ontop: desk_1}, "
    "{id: old_one, class: mug, ontop: counter_1, attributes: [red]}, {id: pen_1, ontop: desk_1}"
)
TASK = Task("t", "Do it.", SCENE, SCENE, "hot(egg); delivered(egg); inside(all mug, fridge)")
LOOKING = ["lookplangraph", "react"]


def ceiling(name, task, limit=200):
    method = find_method(name)
    model = StandInModel(STAND_INS[method.planner](parse_goal(task.goal)), rough_count)
    planner = with_action_limit(find_planner(method.planner), limit)
    agent = Agent(planner, model=model, options=method.options, max_steps=limit + 1)
    episode = play(task, agent, gold_goals=False)
    assert episode.traceback is None
    return episode


@pytest.mark.parametrize("method", PAPER_METHODS)
def test_every_method_solves_a_task_on_a_correct_map(method):
    episode = ceiling(method, TASK)
    assert episode.outcome is Outcome.DONE and episode.strict


@pytest.mark.parametrize("kind", Staleness)
@pytest.mark.parametrize("method", [m for m in PAPER_METHODS if m not in (*ABLATIONS, "llm+p")])
def test_only_methods_that_look_survive_a_stale_map(method, kind):
    stale = make_stale(replace(TASK, goal="delivered(egg); inside(all mug[red], fridge)"), 0, kind)
    assert kind in stale.tags
    assert ceiling(method, stale).success == (method in LOOKING)


@pytest.mark.parametrize("method", LOOKING)
def test_a_map_that_says_the_goal_holds_is_checked(method):
    task = Task("t", "Do it.", flat("{id: pen_1, ontop: table_1}"), SCENE, "ontop(pen, table)")
    assert ceiling(method, task).strict


@pytest.mark.parametrize("method", ["lookplangraph", "react", "llm-as-planner", "sayplan"])
def test_the_limit_counts_the_robots_actions_whoever_chose_them(method):
    task = replace(TASK, goal="holding(egg)")
    needed = len(ceiling(method, task).actions)
    assert ceiling(method, task, needed).outcome is Outcome.DONE
    assert ceiling(method, task, needed - 1).outcome is Outcome.STEP_LIMIT
