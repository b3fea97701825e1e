import math
from types import SimpleNamespace as Message

import pytest

from lookplangraph.perception.tf_tree import TfTree


def link(parent, child, time=0, x=0.0, yaw=0.0, sign=1):
    turn = Message(x=0, y=0, z=sign * math.sin(yaw / 2), w=sign * math.cos(yaw / 2))
    header = Message(frame_id=parent, stamp=Message(sec=time, nanosec=0))
    transform = Message(translation=Message(x=x, y=0, z=0), rotation=turn)
    return Message(transforms=[Message(header=header, child_frame_id=child, transform=transform)])


@pytest.fixture
def tree():
    tree = TfTree()
    tree.add(link("base", "/camera", x=1), fixed=True)
    tree.add(link("map", "base", time=10), fixed=False)
    tree.add(link("map", "base", time=12, x=4, yaw=math.pi / 2, sign=-1), fixed=False)
    return tree


@pytest.mark.parametrize(
    ("time", "point"), [(9, (1, 0)), (11, (2 + 0.5**0.5, 0.5**0.5)), (math.inf, (4, 1))]
)
def test_a_pose_is_interpolated_the_short_way_and_held_at_each_end(tree, time, point):
    assert tree.pose("camera", "map", time)[:2, 3] == pytest.approx(point)


def test_when_time_starts_again_the_old_future_is_forgotten(tree):
    tree.add(link("map", "base", time=1, x=7), fixed=False)
    assert tree.pose("base", "map", math.inf)[0, 3] == 7


def test_frames_coincide_only_at_one_spot_of_one_body(tree):
    tree.add(link("camera", "depth"), fixed=True)
    tree.add(link("camera", "infrared", x=0.015), fixed=True)
    frames = "camera", "depth", "infrared", "base", "stranger"
    assert [frame for frame in frames if tree.coincide("camera", frame)] == ["camera", "depth"]


def test_a_loop_of_frames_ends(tree):
    tree.add(link("camera", "map"), fixed=True)
    assert tree.top("camera", "earth") != "earth"
