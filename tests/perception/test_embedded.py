"""Rendered and real pictures, read by the real embedded models."""

import ctypes.util
import json
from collections import Counter

import numpy as np
import pytest
from PIL import Image

from lookplangraph import Agent, Depth, Pictures, Result, Robot, RobotWorld, load_scene
from lookplangraph.cli.demo import FLAT
from lookplangraph.environments.rendered import RenderedWorld
from lookplangraph.formats import scene_from_data
from lookplangraph.knowledge.classes import Classes, SiteClass
from lookplangraph.models.usage import Usage
from lookplangraph.perception import DEFAULT_VISION, Query, boxes, load_vision
from lookplangraph.perception.images import load_image
from lookplangraph.perception.rotation import see_upright
from lookplangraph.rendering.asset_view import draw
from lookplangraph.rendering.library import MeshLibrary
from lookplangraph.rendering.sweethome import DEBIAN_FOLDER

pytestmark = pytest.mark.slow

CLASSES = ["apple", "banana", "bowl", "camera", "hamburger", "mug", "plate", "teddy_bear"]


@pytest.fixture(scope="module")
def meshes(tmp_path_factory):
    if not DEBIAN_FOLDER.is_dir() or not any(map(ctypes.util.find_library, ["OSMesa", "EGL"])):
        pytest.skip("needs Debian's sweethome3d-furniture and libosmesa6")
    library = MeshLibrary(tmp_path_factory.mktemp("meshes"))
    assert sorted(library.install(only=CLASSES)) == CLASSES
    return library


@pytest.fixture(scope="module")
def vision():
    return load_vision(DEFAULT_VISION)


def kitchen(*objects, door="closed"):
    cabinet = {"id": "cabinet", "place": "room", "states": [door]}
    assets = [{"id": "table", "place": "room"}, cabinet]
    data = {"agent": {"at": "room"}, "places": ["room"], "assets": assets, "objects": list(objects)}
    return scene_from_data(data)


def on_table(*ids):
    return [{"id": name, "ontop": "table"} for name in ids]


def look(vision, meshes, scene, asset, **query):
    picture, depth = draw(scene, asset, meshes)
    return vision.see([picture], Query(scene[asset], depths=[depth], **query), Usage())


def test_things_are_named_unasked_and_counted_and_a_false_hint_adds_none(vision, meshes):
    scene = kitchen(*on_table("apple_1", "apple_2", "camera_1", "teddy_bear_1"))
    seen = look(vision, meshes, scene, "table", wanted=["milk"], expected=["book"])
    assert sorted(s.cls for s in seen) == ["apple", "apple", "camera", "teddy_bear"]
    assert all(0.5 < s.confidence <= 1 for s in seen)
    only = look(vision, meshes, scene, "table", wanted=["fruit"], only=True)
    assert [s.cls for s in only] == ["fruit", "fruit"]


def test_a_load_is_told_from_its_carrier(vision, meshes):
    loads = {"id": "apple_1", "inside": "bowl_1"}, {"id": "hamburger_1", "ontop": "plate_1"}
    seen = look(vision, meshes, kitchen(*on_table("bowl_1", "plate_1"), *loads), "table")
    carried = {s.cls: [(c.cls, c.relation) for c in s.contents] for s in seen.sightings}
    assert carried == {"bowl": [("apple", "inside")], "plate": [("hamburger", "ontop")]}


@pytest.mark.parametrize(
    ("door", "shown"),
    [("open", {"apple": "inside", "camera": "ontop"}), ("closed", {"camera": "ontop"})],
)
def test_a_door_is_seen_and_what_is_inside_is_told_from_what_is_on_top(vision, meshes, door, shown):
    things = {"id": "apple_1", "inside": "cabinet"}, {"id": "camera_1", "ontop": "cabinet"}
    seen = look(vision, meshes, kitchen(*things, door=door), "cabinet")
    assert seen.states == {door}
    assert {s.cls: s.relation for s in seen} == shown


def test_the_right_colour_is_fetched_from_where_it_was_moved_to(vision, meshes):
    red, blue = ({"id": f"mug_{c}", "class": "mug", "attributes": [c]} for c in ("red", "blue"))
    stale = kitchen(red | {"ontop": "table"}, blue | {"inside": "cabinet"})
    truth = kitchen(red | {"inside": "cabinet"}, blue | {"ontop": "table"})
    world = RenderedWorld(truth, meshes=meshes)
    episode = Agent(vision=vision).run("", stale, world, goal="holding(mug_red)")
    assert (episode.outcome, world.scene.holding) == ("done", "mug_red")


@pytest.mark.parametrize("reading", [np.nan, 2.0])
def test_a_depth_image_of_nothing_shows_nothing(vision, reading):
    query = Query(kitchen()["cabinet"], depths=[Depth(np.full((48, 64), reading), 40, 0)])
    assert not vision.see([Image.new("RGB", (640, 480))], query, Usage()).sightings


@pytest.mark.parametrize("quarters", [1, 2])
def test_a_rolled_camera_sees_the_same_things_in_the_same_places(vision, meshes, quarters):
    scene = kitchen(*on_table("camera_1"))
    picture, depth = draw(scene, "table", meshes)
    [level] = vision.see([picture], Query(depths=[depth]), Usage())
    # A camera that is rolled clockwise gives a picture that is turned anticlockwise.
    turned = picture.rotate(90 * quarters, expand=True)
    lens = *depth.lens[:2], (turned.width - 1) / 2, (turned.height - 1) / 2
    readings = np.rot90(depth.metres, quarters)
    rolled = Depth(readings, pitch=depth.pitch, roll=90 * quarters, intrinsics=lens)
    [seen] = see_upright(vision, [turned], Query(depths=[rolled]), Usage())
    x, y, z = level.position
    assert seen.cls == level.cls == "camera"
    assert seen.position == pytest.approx((y, -x, z) if quarters == 1 else (-x, -y, z), abs=0.01)
    assert seen.box == pytest.approx(boxes.turned(level.box, picture.size, quarters), abs=1)


def test_a_sites_own_class_is_found_by_the_name_that_people_give_it(vision, meshes):
    classes = Classes({"unit_7": SiteClass(names=("plush_teddy",))})
    scene = kitchen(*on_table("teddy_bear_1", "apple_1"))
    seen = look(vision, meshes, scene, "table", wanted=["unit_7"], classes=classes, only=True)
    assert [s.cls for s in seen] == ["unit_7"]


def test_the_demos_pictures_show_nothing_that_is_not_in_its_flat(vision):
    stale, truth = load_scene(FLAT / "map.yaml"), load_scene(FLAT / "world.yaml")
    for asset in truth.assets:
        expected = [node.cls for node in stale.contents(asset)]
        picture = load_image(FLAT / "pictures" / f"{asset}.jpg")
        seen = vision.see([picture], Query(stale[asset], ["milk"], expected), Usage())
        there = [node.cls for node in truth.contents(asset)]
        assert len(list(seen)) == len(there)
        assert all(any(truth.domain.classes.is_a(s.cls, cls) for s in seen) for cls in there)


def real_frame(folder, name):
    camera = json.loads((folder / "cameras.json").read_text())[name]
    millimetres = np.asarray(Image.open(folder / f"{name}.depth.png"))
    picture = load_image(next(folder.glob(f"{name}.color.*")))
    return picture, Depth(millimetres, scale=0.001, **camera)


def test_a_real_frame_gives_what_is_there_and_no_more(vision, shared_data):
    picture, depth = real_frame(shared_data / "rgbd", "ucn0")
    wanted = ["bowl", "mug", "drill", "apple", "banana"]
    for depths in ([], [depth]):
        seen = vision.see([picture], Query(wanted=wanted, only=True, depths=depths), Usage())
        assert Counter(s.cls for s in seen) == {"bowl": 2, "mug": 2, "drill": 1}
        assert all(bool(s.position) == bool(depths) for s in seen)


def test_a_stale_map_makes_the_camera_imagine_nothing(vision, shared_data):
    picture, depth = real_frame(shared_data / "rgbd", "cleargrasp123_transparent")
    for absent in ("mug", "shoe"):
        query = Query(wanted=[absent], expected=[absent], only=True, depths=[depth])
        assert not vision.see([picture], query, Usage()).sightings


class Arm(Robot):
    """It sees one frame wherever it is, and notes what it is told to grasp."""

    def __init__(self, view):
        self.view, self.grasped = view, []

    def goto(self, target, route):
        return Result.success()

    def look(self, asset):
        return self.view

    def pick_up(self, item):
        self.grasped.append(item)
        return Result.success()

    def stop(self):
        pass


def test_an_arm_gets_a_box_and_a_position_and_is_not_sent_for_what_is_absent(vision, shared_data):
    picture, depth = real_frame(shared_data / "rgbd", "ucn0")
    arm = Arm(Pictures([picture], [depth]))
    room = {"agent": {"at": "table"}, "places": ["room"]}
    scene = scene_from_data(room | {"assets": [{"id": "table", "place": "room"}]})
    agent = Agent(vision=vision)
    assert agent.run("", scene, RobotWorld(arm), goal="holding(apple)").outcome != "done"
    assert agent.run("", scene, RobotWorld(arm), goal="holding(drill)").outcome == "done"
    [drill] = arm.grasped
    assert drill.seen.picture.size == picture.size
    left, top, right, bottom = drill.seen.sighting.box
    assert left < 360 < right and top < 110 < bottom
    assert drill.seen.sighting.position[2] == pytest.approx(depth.metres[110, 360], abs=0.05)


def test_clear_bottles_are_placed_where_their_painted_twins_stood(vision, shared_data):
    def positions(name):
        picture, depth = real_frame(shared_data / "rgbd", name)
        query = Query(wanted=["bottle"], only=True, depths=[depth])
        return np.array(sorted(s.position for s in vision.see([picture], query, Usage())))

    clear, painted = positions("cleargrasp080_transparent"), positions("cleargrasp080_opaque")
    assert len(clear) == len(painted) == 4
    assert np.linalg.norm(clear[:, None] - painted, axis=2).min(axis=1).max() < 0.05
