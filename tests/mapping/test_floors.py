import math

import networkx as nx
import numpy as np
import pytest
import shapely
import yaml
from PIL import Image
from support import command

from benchmarks.mapping import room_scores
from lookplangraph import load_scene
from lookplangraph.errors import InputError
from lookplangraph.formats.importers import import_map
from lookplangraph.mapping.occupancy import read_grid
from lookplangraph.mapping.scene_draft import from_floor


def plan():
    """Two rooms of 4 by 4 m with a table each, above a corridor of 8 by 1.5 m. A cell is 5 cm."""
    greys = np.full((140, 190), 205, np.uint8)
    greys[8:126, 8:176] = 0
    greys[10:90, 10:90] = greys[10:90, 94:174] = greys[94:124, 10:174] = 254
    greys[90:94, 20:38] = greys[90:94, 140:158] = 254
    greys[40:56, 40:60] = greys[40:56, 120:140] = 0
    return greys


def with_unknown_as_transparent(greys):
    is_unknown = greys == 205
    colour, alpha = np.where(is_unknown, 255, greys), np.where(is_unknown, 0, 255)
    return np.dstack([colour, colour, colour, alpha]).astype(np.uint8)


def saved(tmp_path, picture, name="map.pgm", **keys):
    Image.fromarray(picture).save(tmp_path / name)
    usual = {"image": name, "resolution": 0.05, "origin": [0, 0, 0], "free_thresh": 0.196}
    (tmp_path / "map.yaml").write_text(yaml.safe_dump(usual | keys))
    return tmp_path / "map.yaml"


def test_the_command_finds_rooms_doorways_and_free_spots(tmp_path):
    path = saved(tmp_path, plan())
    assert command("map", "--floor", path, "-o", tmp_path / "site.json").returncode == 0
    scene, grid = load_scene(tmp_path / "site.json"), read_grid(path)
    assert sorted(scene.places) == ["corridor", "room_1", "room_2"]
    assert sorted(scene.floor.connections) == [("corridor", "room_1"), ("corridor", "room_2")]
    assert sorted(round(scene[door].position[0]) for door in scene.doors) == [1, 7]
    for place in map(scene.__getitem__, scene.places):
        outline = shapely.Polygon(place.outline)
        assert outline.area == pytest.approx(16 if place.cls == "room" else 12.3, rel=0.06)
        assert outline.contains(shapely.Point(place.position[:2]))
        assert grid.at(grid.clearance, place.position) > 0.5


@pytest.mark.parametrize(
    ("picture", "keys"),
    [
        (255 - plan(), {"negate": 1}),
        (plan(), {"free_thresh": 0.25, "mode": "trinary"}),
        (plan(), {"image": "/on/the/robot/map.pgm"}),
        (np.dstack([plan()] * 3), {"name": "map.png"}),
        (with_unknown_as_transparent(plan()), {"name": "map.png", "mode": "scale"}),
        (np.select([plan() == 254, plan() == 0], [0, 100], 255).astype("u1"), {"mode": "raw"}),
        (plan().repeat(2, 0).repeat(2, 1), {"resolution": 0.025}),
    ],
)
def test_each_way_of_saving_a_map_gives_the_same_floor(tmp_path, picture, keys):
    assert np.array_equal(read_grid(saved(tmp_path, picture, **keys)).free, plan()[::-1] == 254)


def test_the_origin_moves_and_turns_the_rooms(tmp_path):
    grid = read_grid(saved(tmp_path, plan(), origin=[10, 20, math.pi / 2]))
    outline = shapely.Polygon(from_floor(grid, "map").scene["corridor"].outline)
    assert outline.centroid.coords[0] == pytest.approx((10 - 1.55, 20 + 4.6), abs=0.1)


def test_the_outline_of_a_ring_of_corridors_leaves_out_the_room_within(tmp_path):
    greys = np.zeros((300, 300), np.uint8)
    greys[10:290, 10:290] = 254
    greys[40:260, 40:260] = 0
    greys[44:256, 44:256] = greys[40:44, 140:158] = 254
    scene = from_floor(read_grid(saved(tmp_path, greys)), "map").scene
    outlines = {place: shapely.Polygon(scene[place].outline) for place in scene.places}
    assert [place for place in outlines if shapely.contains_xy(outlines[place], 7, 7)] == ["room"]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"image": "lost.pgm"}, "lost.pgm: no such file"),
        ({"resolution": 0}, "resolution should be greater than 0"),
        ({"free_thresh": 0}, "no cell of map.pgm is free"),
        ({"resolution": 0.005}, "no room"),
    ],
)
def test_a_faulty_map_is_named(tmp_path, keys, cause):
    with pytest.raises(InputError, match=cause):
        from_floor(read_grid(saved(tmp_path, plan(), **keys)), "map")


def test_import_points_an_occupancy_map_to_map(tmp_path):
    with pytest.raises(InputError, match="lookplangraph map --floor"):
        import_map(saved(tmp_path, plan()))


def test_a_real_office_floor(shared_data):
    folder = shared_data / "floors" / "3ne"
    grid = read_grid(folder / "3ne.yaml")
    scene = from_floor(grid, "3ne").scene
    assert min(room_scores(scene, grid, np.array(Image.open(folder / "rooms.png"))[::-1])) > 0.9
    assert nx.is_connected(nx.Graph(scene.floor.connections))
