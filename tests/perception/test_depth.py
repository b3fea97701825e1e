"""Rendered pictures with depth, read by the real embedded model."""

import ctypes.util
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from lookplangraph import Agent, Depth, InputError, Pictures
from lookplangraph.environments.rendered import RenderedWorld
from lookplangraph.formats import scene_from_data
from lookplangraph.models.usage import Usage
from lookplangraph.perception import DEFAULT_VISION, Query, load_vision
from lookplangraph.perception.denoising import denoised
from lookplangraph.perception.regions import find_regions
from lookplangraph.rendering.library import MeshLibrary
from lookplangraph.rendering.sweethome import DEBIAN_FOLDER
from lookplangraph.rendering.view import draw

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
    assert [s.cls for s in only] == ["apple", "apple"]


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


def test_objects_are_found_through_noise_and_holes(meshes):
    _, depth = draw(kitchen(*on_table("apple_1", "mug_1", "camera_1")), "table", meshes)
    dice = np.random.default_rng(0)
    metres = np.round(depth.metres + dice.normal(0, 0.002, depth.metres.shape), 3)
    metres[dice.random(metres.shape) < 0.01] = 0
    true, found = find_regions(depth), find_regions(denoised(replace(depth, metres=metres)))
    assert len(true) == 3
    for region in true:
        assert max((region.mask & r.mask).sum() / (region | r).mask.sum() for r in found) > 0.8


@pytest.mark.parametrize("reading", [0.0, np.nan, np.inf, 2.0])
def test_a_depth_image_of_nothing_shows_nothing(vision, reading):
    query = Query(kitchen()["cabinet"], depths=[Depth(np.full((48, 64), reading), 40, 0)])
    assert not vision.see([Image.new("RGB", (640, 480))], query, Usage()).sightings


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
