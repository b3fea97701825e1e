"""What someone states while a task is under way reaches the planner, and never blinds the guard."""

import pytest
from robot_support import done, scripted
from support import flat

from lookplangraph import Agent, GraphWorld
from lookplangraph.agent.control import Control
from lookplangraph.agent.task_runner import TaskOptions
from lookplangraph.language.readings import ReportedFact, Statement
from lookplangraph.scene.goals import Selector
from lookplangraph.scene.node import State


def stated(subject, where=None, **details):
    place = Selector((where,)) if where else None
    return Statement((ReportedFact(Selector((subject,)), where=place, **details),))


def run(planner, scene_map, truth, goal, statement, after):
    """Run a task, and make the statement as soon as the action `after` has first been done."""
    control, world = Control(cancellable=False), GraphWorld(truth)
    to_say = [statement] if statement else []

    def listen(event):
        if event.type == "acted" and str(event.action) == after and to_say:
            control.tell(to_say.pop())

    options = TaskOptions(goal=goal, on_event=listen)
    episode = Agent(planner).prepare("Do it", scene_map, world, control, options).run()
    assert not to_say
    return episode, world.scene


@pytest.mark.parametrize("mapped", ["{id: milk, inside: fridge_1}", ""], ids=["mapped", "new"])
def test_the_planner_goes_straight_to_where_a_thing_is_said_to_be(mapped):
    task = "goal", flat(mapped), flat("{id: milk, ontop: desk_1}"), "holding(milk)"
    searching, _ = run(*task, statement=None, after=None)
    first_step = done(searching)[0]
    told, _ = run(*task, statement=stated("milk", "desk_1"), after=first_step)
    assert done(told) == [first_step, "goto(desk_1)", "discover(desk_1)", "pick_up(milk)"]
    assert len(done(searching)) > len(done(told))


def test_a_statement_is_no_evidence_that_the_task_is_done():
    scene = flat("{id: milk, inside: fridge_1}")
    untrue = stated("milk", "desk_1")
    episode, end = run("goal", scene, scene, "ontop(milk, desk_1)", untrue, "goto(fridge_1)")
    assert (episode.outcome, end["milk"].parent) == ("done", "desk_1")


def test_the_guard_looks_again_for_a_stray_that_is_said_to_have_gone():
    scene = flat("{id: soup, ontop: table_1}, {id: phone, inside: microwave_1}")
    plan = "open(microwave_1); discover(microwave_1); put_inside(soup, microwave_1);"
    planner = scripted(f"{plan} turn_on(microwave_1)")
    untrue = stated("phone", "desk_1")
    _, end = run(planner, scene, scene, "hot(soup)", untrue, "pick_up(soup)")
    assert [node.id for node in end if State.HOT in node.states] == ["soup"]


def test_a_running_appliance_that_is_said_to_be_off_is_not_opened_as_it_runs():
    scene = flat("{id: soup, ontop: table_1}")
    plan = "put_inside(soup, microwave_1); turn_on(microwave_1); open(microwave_1)"
    untrue = stated("microwave_1", state=State.TURNED_OFF)
    goal = "turned_on(microwave_1)"  # So it is no duty, which would be switched off in any case.
    _, end = run(scripted(plan), scene, scene, goal, untrue, "turn_on(microwave_1)")
    assert end["microwave_1"].states == {"closed", "turned_on"}
