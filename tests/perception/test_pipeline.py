"""A scripted stand-in for vision shows when the robot looks twice."""

import numpy as np
import pytest
from PIL import Image
from support import flat

from lookplangraph import Agent, GraphWorld, Observation, Pictures, Sighting
from lookplangraph.perception import Query
from lookplangraph.perception.pipeline import combine_looks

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
        (True, [[UNSURE], [UNSURE]], "discover discover pick_up"),
        (False, [[UNSURE], [UNSURE]], "discover discover pick_up"),
        (False, [[UNSURE], []], "discover discover"),
        (False, [[SURE, Sighting("key", confidence=0.3)]], "discover pick_up"),
    ],
)
def test_doubt_about_a_wanted_thing_earns_one_more_view(mapped, views, expected):
    assert actions(mapped, *views) == expected.split()


@pytest.mark.parametrize("views", [[[UNSURE], []], [[], [UNSURE]]])
def test_the_map_is_no_support_for_a_faint_sighting(views):
    assert "pick_up" not in actions(True, *views)


def look_from(x, *sightings, picture=None):
    pose = np.eye(4)
    pose[0, 3] = x
    picture = picture or Image.effect_noise((64, 64), 64)
    return Observation(sightings, pictures=[picture], camera_poses=[pose])


def test_a_sighting_from_the_first_look_keeps_its_own_picture_and_pose():
    first = look_from(0, Sighting("apple", confidence=0.9, position=(0, 0, 1)))
    second = look_from(0.5, Sighting("mug", confidence=0.9, position=(0, 0, 1)))
    both = combine_looks(first, second, Query(wanted=["apple"]))
    mug, apple = map(both.seen, both.sightings)
    assert (apple.map_position, mug.map_position) == ((0, 0, 1), (0.5, 0, 1))
    assert apple.picture is first.pictures[0] and mug.picture is second.pictures[0]


def test_a_faint_sighting_in_a_bad_first_picture_is_no_support_for_one_in_the_second():
    dark, good = look_from(0, UNSURE, picture=Image.new("L", (64, 64))), look_from(0, UNSURE)
    assert not combine_looks(dark, good, Query(wanted=["apple"])).sightings
