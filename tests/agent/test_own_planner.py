"""A planner of a user's own, written with the public interface alone."""

import pytest
from support import FLAT, scene_from

from lookplangraph import Action, Agent, Planner


@pytest.mark.parametrize("decision", [None, "pick_up(milk)", Action("pick_up", ("milk",))])
def test_a_decision_of_the_wrong_type_is_told_how_to_make_an_action(decision):
    class Mistaken(Planner):
        def decide(self, feedback):
            return decision

    with pytest.raises(TypeError, match=r"Action\.parse"):
        Agent(Mistaken).run("Fetch the milk", scene_from(FLAT))
