"""Geometry, on depth images that are worked out by hand: blocks on a table, seen from above."""

import numpy as np
import pytest
from PIL import Image

from lookplangraph import Depth, InputError, Observation, Pictures, Sighting
from lookplangraph.knowledge.classes import COMMON
from lookplangraph.perception import Query
from lookplangraph.perception.base import Detection
from lookplangraph.perception.embedded.sightings import SightingBuilder
from lookplangraph.perception.embedded.view_association import merge_views
from lookplangraph.perception.images import load_depth
from lookplangraph.perception.point_cloud import PointCloud
from lookplangraph.rendering.sensor import with_sensor_noise
from lookplangraph.scene.node import Kind, Node

LENS, SIZE = (500, 500, 319.5, 239.5), (640, 480)
BLOCK = (370, 190, 470, 290)


def table(block=0.9):
    metres = np.ones(SIZE[::-1])
    metres[BLOCK[1] : BLOCK[3], BLOCK[0] : BLOCK[2]] = block
    return Depth(metres, pitch=90, intrinsics=LENS)


@pytest.mark.parametrize("step", [1, 4])
def test_a_loose_box_gives_the_thing_and_not_the_table_at_any_resolution(step):
    _, noisy = with_sensor_noise(Image.new("RGB", SIZE), table(), seed=0)
    assert 0.01 < np.isnan(noisy.metres).mean() < 0.1
    depth = Depth(noisy.metres[::step, ::step], pitch=90, intrinsics=LENS).aligned_with(SIZE)
    cluster = PointCloud(depth, SIZE).cluster((340, 180, 480, 320))
    assert cluster.centre == pytest.approx((0.18, 0, 0.9), abs=0.008)


def test_a_thing_with_no_readings_is_placed_on_the_surface_around_it():
    cluster = PointCloud(table(block=0), SIZE).cluster(BLOCK, see_through=True)
    assert cluster.centre == pytest.approx((0.18, 0, 0.9), abs=0.02)


def test_a_thing_in_the_room_behind_is_not_on_the_asset():
    level = Depth(np.ones(SIZE[::-1]), pitch=0, intrinsics=LENS)
    downward = level.rays()[..., 1].clip(1e-3)
    to_the_table, to_the_wall = 0.3 / downward, 3.0
    metres = np.where(to_the_table < 1.4, to_the_table, to_the_wall)
    near, far = (300, 340, 340, 390), (400, 200, 420, 230)
    metres[340:390, 300:340], metres[200:230, 400:420] = 1.0, 2.6
    cloud = PointCloud(Depth(metres, pitch=0, intrinsics=LENS), SIZE)
    detections = [Detection("mug", 0.9, near), Detection("can", 0.9, far)]

    def seen(asset):
        builder = SightingBuilder(detections, Image.new("RGB", SIZE), cloud, Query(asset))
        return [sighting.cls for sighting in builder.observation()]

    assert seen(Node("table", Kind.ASSET, "table")) == ["mug"]
    assert seen(None) == ["mug", "can"]


def test_two_views_count_a_thing_once_and_like_things_in_two_places_twice():
    def views(cls, position):
        first = Sighting("mug", position=(0, 0, 1), confidence=0.9)
        second = Sighting(cls, position=position, confidence=0.5, view=1)
        return [Observation((first,)), Observation((second,))]

    moved = np.eye(4)
    moved[0, 3] = 0.5
    poses = [Depth(np.ones((20, 20)), 40, camera_pose=pose) for pose in (np.eye(4), moved)]
    assert [s.cls for s in merge_views(views("jar", (-0.5, 0, 1)), poses, COMMON)] == ["mug"]
    assert [s.cls for s in merge_views(views("mug", (0, 0, 1)), poses, COMMON)] == ["mug", "mug"]
    assert [s.cls for s in merge_views(views("cup", (0, 0, 1)), [None, None], COMMON)] == ["mug"]


def test_depth_files_of_every_kind_give_the_same_metres(tmp_path):
    millimetres = np.full((48, 64), 1500, np.uint16)
    Image.fromarray(millimetres).save(tmp_path / "a.png")
    Image.fromarray(millimetres / np.float32(1000)).save(tmp_path / "b.tiff")
    np.save(tmp_path / "c.npy", millimetres[..., None])
    for name in ("a.png", "b.tiff", "c.npy"):
        assert load_depth(tmp_path / name, LENS).metres == pytest.approx(1.5)
    with pytest.raises(InputError, match="millimetres"):
        load_depth(tmp_path / "a.png", LENS, scale=1)
    Image.new("RGB", SIZE).save(tmp_path / "coloured.png")
    with pytest.raises(InputError, match="not a depth image"):
        load_depth(tmp_path / "coloured.png", LENS)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Depth(np.ones((48, 64), np.uint16), 40, 0), "metres as floats"),
        (lambda: Depth(np.ones((48, 64, 3)), 40, 0), "rows and columns"),
        (lambda: Depth(np.ones((48, 64)), 0.7, 0), "degrees"),
        (lambda: Pictures([], [Depth(np.ones((48, 64)), 40, 0)]), "every picture"),
        (lambda: Pictures([Image.new("L", (9, 9))], [Depth(np.ones((48, 64)), 40, 0)]), "aligned"),
    ],
)
def test_unusable_depth_is_refused_with_its_cause(make, cause):
    with pytest.raises(InputError, match=cause):
        make()


def test_an_unsure_sighting_is_dropped_where_another_view_shows_its_place_empty():
    unsure = Observation((Sighting("mug", position=(0, 0, 1), confidence=0.5),))

    def with_second_view(metres):
        depths = [Depth(np.full((20, 20), m), 40, camera_pose=np.eye(4)) for m in (1.0, metres)]
        return merge_views([unsure, Observation()], depths, COMMON)

    assert not with_second_view(1.0)
    assert with_second_view(0.3) == unsure.sightings
