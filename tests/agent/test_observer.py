"""Pictures and measurements that must not be taken at their word."""

import numpy as np
import pytest
from PIL import Image, ImageEnhance, ImageFilter
from robot_support import done
from support import flat, scene_from

from lookplangraph import (
    Agent,
    GraphWorld,
    Observation,
    Pictures,
    Result,
    Robot,
    RobotWorld,
    Sighting,
)
from lookplangraph.memory import Memory
from lookplangraph.perception.quality import flaw

SPOILT = {
    "too dark": lambda picture: ImageEnhance.Brightness(picture).enhance(0.1),
    "blown out": lambda picture: picture.point(lambda level: level * 30),
    "too blurred": lambda picture: picture.filter(ImageFilter.GaussianBlur(picture.width / 60)),
    "blank": lambda picture: Image.new("RGB", picture.size, "grey"),
}


def test_real_pictures_pass_and_spoilt_ones_do_not(shared_data):
    files = [*shared_data.glob("photos/*.jpg"), *shared_data.glob("lounge/*0.color.jpg")]
    pictures = [Image.open(file).convert("RGB") for file in sorted(files)]
    assert len(pictures) > 80 and not any(map(flaw, pictures))
    for name, spoil in SPOILT.items():
        assert {flaw(spoil(picture)) for picture in pictures[::12]} == {name}


def test_a_search_in_the_dark_erases_nothing_and_says_why_it_failed():
    class Night(GraphWorld):
        def look(self, asset):
            return Pictures([Image.new("RGB", (64, 48))])

    class Guessing:
        def see(self, pictures, query, usage):
            return Observation((Sighting("keys", confidence=0.3),), miss_rate=0.25)

    memory = Memory(flat())
    episode = Agent(vision=Guessing()).run("", memory, Night(flat()), goal="holding(keys)")
    assert episode.outcome != "done" and "were too dark" in episode.message
    assert [n.parent for n in memory.scene.objects()] == [n.parent for n in flat().objects()]


class Arm(Robot):
    """A stand-in that reports one view."""

    def __init__(self, view):
        self.view = view

    def look(self, asset):
        return self.view

    def goto(self, target, route):
        return Result.success()

    def pick_up(self, item):
        return Result.success()

    def stop(self):
        pass


TABLE = "{agent: {at: table}, places: [a], assets: [{id: table, place: a, position: [10.8, 5, 0]}]}"
POSE = np.array([[0, -0.6, 0.8, 10], [-1, 0, 0, 5], [0, -0.8, -0.6, 1.3], [0, 0, 0, 1]])


def grasp(pose=POSE, scale=1, size=0.1):
    mug = Sighting("mug", position=(0, 0, scale), size=(size * scale, size * scale))
    robot = Arm(Observation((mug,), camera_poses=[pose]))
    return Agent().run("", scene_from(TABLE), RobotWorld(robot), goal="holding(mug)")


def test_a_sound_pose_and_scale_are_grasped_at():
    assert grasp().outcome == "done"
    assert grasp(size=0.02).outcome == "done", "A doll's mug, at an ordinary distance."


@pytest.mark.parametrize(
    ("mistake", "named"),
    [
        ({"pose": POSE @ np.diag([1, -1, -1, 1])}, "y up and z backwards"),
        ({"pose": np.linalg.inv(POSE)}, "is inverted"),
        ({"pose": np.array([POSE[0], POSE[2], -POSE[1], POSE[3]])}, "world whose y is up"),
        ({"pose": np.vstack([POSE[:3] * (1, 1, 1, 1000), POSE[3]])}, "in millimetres"),
        ({"scale": 0.2}, "depth scale"),
        ({"scale": 10}, "depth scale"),
    ],
)
def test_a_position_that_cannot_be_right_stops_the_grasp_and_names_the_mistake(mistake, named):
    episode = grasp(**mistake)
    assert (episode.outcome, "pick_up(mug_1)" in done(episode)) == ("gave_up", False)
    assert named in episode.message


def test_a_plain_list_may_have_missed_something():
    memory = Memory(scene_from(TABLE))
    Agent().run("", memory, RobotWorld(Arm([Sighting("mug")])), goal="holding(mug)")
    assert memory.looks["table", "ontop"] == [0.2]
