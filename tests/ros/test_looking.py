import io
import math

import numpy as np
import pytest
from PIL import Image

from lookplangraph import InputError, SetupError
from lookplangraph.perception.ros_images import depth_of, picture_of
from lookplangraph.robots.ros2.ros_node import interface
from lookplangraph.robots.skill_runner import SkillRunner
from lookplangraph.space import in_map

PIXELS = np.arange(18, dtype="u1").reshape(2, 3, 3)
METRES = np.tile([[1.0, 1.5, 0], [2.0, 0.25, 3.0]], (8, 6))


def message(pixels, encoding, padding=0):
    rows = [row.tobytes() + b"\xff" * padding for row in pixels]
    return interface("sensor_msgs/msg/Image")(
        height=pixels.shape[0],
        width=pixels.shape[1],
        encoding=encoding,
        is_bigendian=int(pixels.dtype.byteorder == ">"),
        step=len(rows[0]),
        data=b"".join(rows),
    )


def info(focal=50.0):
    matrix = np.array([focal, 0, 2.5, 0, focal, 1.5, 0, 0, 1])
    return interface("sensor_msgs/msg/CameraInfo")(width=36, height=32, k=matrix)


@pytest.mark.parametrize("padding", [0, 3])
@pytest.mark.parametrize(("pixels", "encoding"), [(PIXELS, "rgb8"), (PIXELS[..., ::-1], "bgr8")])
def test_colour_encodings(pixels, encoding, padding):
    assert np.array_equal(picture_of(message(pixels, encoding, padding)), PIXELS)


@pytest.mark.parametrize("padding", [0, 3])
@pytest.mark.parametrize(
    ("readings", "encoding"),
    [
        ((METRES * 1000).astype("<u2"), "16UC1"),
        ((METRES * 1000).astype(">u2"), "16UC1"),
        (np.where(METRES > 0, METRES, np.inf).astype("<f4"), "32FC1"),
    ],
)
def test_depth_encodings_at_half_the_colour_images_size(readings, encoding, padding):
    depth = depth_of(message(readings, encoding, padding), info(), None)
    assert np.nan_to_num(depth.metres) == pytest.approx(METRES)
    assert depth.lens == (25, 25, 1, 0.5)


def test_a_frame_that_cannot_be_read_says_why():
    with pytest.raises(InputError, match="bayer_rggb8"):
        picture_of(message(PIXELS, "bayer_rggb8"))
    with pytest.raises(InputError, match="cannot hold 3x2 pixels of rgba8"):
        picture_of(message(PIXELS, "rgba8"))
    with pytest.raises(InputError, match="not calibrated"):
        depth_of(message(METRES.astype("<f4"), "32FC1"), info(focal=0.0), None)
    Image.fromarray(PIXELS).save(file := io.BytesIO(), "JPEG")
    cut_short = interface("sensor_msgs/msg/CompressedImage")(data=file.getvalue()[:200])
    with pytest.raises(InputError, match="no whole JPEG"):
        picture_of(cut_short)


@pytest.mark.parametrize("driver", ["realsense", "compressed"])
def test_the_camera_is_found_and_placed_in_the_map_by_its_mount(rigged, driver):
    rig = rigged(driver=driver)
    robot = rig.robot(camera={"mount": {"xyz": [0.1, 0, 1.2], "rpy": [0, math.pi / 4, 0]}})
    assert rig.goto(robot, "table0").ok
    pictures = robot.look(rig.scene["table0"])
    assert pictures.images[0].getpixel((5, 5)) == pytest.approx((255, 0, 0), abs=2)
    assert pictures.depths[0].metres == pytest.approx(1.0)
    on_the_table = in_map((0, 0, 0.7 * math.sqrt(2)), pictures.depths[0].camera_pose)
    assert on_the_table == pytest.approx((*rig.scene["table0"].position[:2], 0.5))


def test_a_silent_camera_ends_the_run_and_is_named(rigged):
    rig = rigged(camera="silent")
    robot = rig.robot()
    robot.camera._config = robot.config.model_copy(update={"patience": 1})
    episode = rig.start("near(apple)", robot).result()
    assert episode.outcome == "error"
    assert f"/{rig.namespace}/camera/color/image_raw is silent" in episode.message


def test_frames_that_are_lost_on_the_way_are_named_with_the_remedy(rigged):
    rig = rigged(camera="lossy")
    with pytest.raises(SetupError, match=r"0 frames of \S+depth\S+ came.*large_frames.xml"):
        rig.robot(patience=5).look(rig.scene["table0"])


def test_a_frame_from_before_the_robot_arrived_is_not_used(rigged):
    rig = rigged(camera="late")
    with pytest.raises(SetupError, match=r"stamped 3,6\d\d\.\d s ago"):
        rig.robot(patience=4).look(rig.scene["table0"])


def test_simulated_time_stamps_the_frames_and_times_the_waits(rigged):
    rig = rigged(sim_time=True)
    robot = rig.robot(use_sim_time=True)
    began = robot.clock()
    assert 0 < began < 10**6
    assert rig.goto(robot, "table0").ok
    assert robot.look(rig.scene["table0"]).images
    SkillRunner(robot).wait(100)
    assert robot.clock() >= began + 100
