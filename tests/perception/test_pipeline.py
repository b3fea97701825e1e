"""A scripted stand-in for vision shows when the robot looks twice."""

import pytest
from PIL import Image
from support import flat

from lookplangraph import Agent, GraphWorld, Observation, Pictures, Sighting

SURE, UNSURE = Sighting("apple", confidence=0.9), Sighting("apple", confidence=0.4)


class Camera(GraphWorld):
    def look(self, asset):
        return Pictures([Image.effect_noise((64, 64), 64)])


class Views:
    """Gives its views of the table in turn, and sees nothing anywhere else."""

    def __init__(self, *views):
        self.views = list(views)

    def see(self, pictures, query, usage):
        shown = self.views.pop(0) if query.asset.id == "table_1" and self.views else ()
        return Observation(tuple(shown), miss_rate=0.04)


def actions(mapped, *views):
    apple = "{id: apple_1, ontop: table_1}"
    agent = Agent(vision=Views(*views))
    episode = agent.run("", flat(apple * mapped), Camera(flat(apple)), goal="holding(apple)")
    return [
        a.do for a in episode.actions if a.args in (["table_1"], ["apple_1"]) and a.do != "goto"
    ]


@pytest.mark.parametrize(
    ("mapped", "views", "expected"),
    [
        (True, [[SURE]], "discover pick_up"),
        (True, [[], [SURE]], "discover discover pick_up"),
        (True, [[UNSURE], []], "discover discover pick_up"),
        (False, [[UNSURE], [UNSURE]], "discover discover pick_up"),
        (False, [[UNSURE], []], "discover discover"),
        (False, [[SURE, Sighting("key", confidence=0.3)]], "discover pick_up"),
    ],
)
def test_doubt_about_a_wanted_thing_earns_one_more_view(mapped, views, expected):
    assert actions(mapped, *views) == expected.split()
