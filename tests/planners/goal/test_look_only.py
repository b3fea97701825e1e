import pytest
from support import flat

from lookplangraph import Agent, GraphWorld
from lookplangraph.memory import Memory
from lookplangraph.planners.goal import LookOnlyPlanner
from lookplangraph.scene.goals import parse_goal
from lookplangraph.scene.node import State


def look_at(term, truth):
    class Asked(LookOnlyPlanner):
        def __init__(self, briefing):
            super().__init__(briefing, parse_goal(f"near({term})").terms)

    memory, world = Memory(flat()), GraphWorld(truth)
    episode = Agent(Asked).run(
        "", memory, world, goal="near(hall)"
    )  # With a goal, nothing is read.
    assert [(n.parent, n.closed) for n in world.scene] == [(n.parent, n.closed) for n in truth]
    return episode, memory.scene


def test_furniture_is_looked_at():
    truth = flat()
    truth.gain("microwave_1", State.TURNED_ON)
    episode, believed = look_at("microwave", truth)
    assert [action.do for action in episode.actions] == ["goto", "discover"]
    assert State.TURNED_ON in believed["microwave_1"].states


@pytest.mark.parametrize("term", ["keys", "all keys", "all object[from cupboard]"])
def test_a_thing_is_found_and_left_where_it_is(term):
    episode, believed = look_at(term, flat("{id: keys_1, inside: cupboard_1}"))
    assert (episode.outcome, believed["keys_1"].parent) == ("done", "cupboard_1")


def test_what_is_not_there_is_not_found():
    assert look_at("banana", flat())[0].outcome == "not_found"
