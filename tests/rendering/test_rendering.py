import ctypes.util
import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from lookplangraph.cli import app
from lookplangraph.environments.rendered import RenderedWorld
from lookplangraph.errors import InputError, SetupError
from lookplangraph.formats import scene_from_data
from lookplangraph.rendering.arrangement import arrange
from lookplangraph.rendering.asset_view import draw
from lookplangraph.rendering.library import USUAL_METRES, MeshLibrary
from lookplangraph.rendering.studio import load_mujoco
from lookplangraph.rendering.sweethome import CATALOGUE, DEBIAN_FOLDER, FurnitureLibrary
from lookplangraph.scene.actions import Action

pytestmark = pytest.mark.slow
needs_gl = pytest.mark.skipif(
    not any(map(ctypes.util.find_library, ["OSMesa", "EGL"])), reason="needs libosmesa6"
)
needs_furniture = pytest.mark.skipif(
    not DEBIAN_FOLDER.is_dir(), reason="needs Debian's sweethome3d-furniture"
)


def pyramid(folder, name, height=0.15, encoding="utf-8", newline="\n"):
    """A magenta model, a colour that no furniture has."""
    corners = [(-1, 0, -1), (1, 0, -1), (1, 0, 1), (-1, 0, 1), (0, 3, 0)]
    lines = [f"v {x * height / 3} {y * height / 3} {z * height / 3}" for x, y, z in corners]
    lines += ["mtllib paint.mtl", "usemtl paint", "f 1 5 2", "f 2 5 3", "f 3 5 4", "f 4 5 1"]
    (folder / "paint.mtl").write_text("newmtl paint\nKd 1 0 1\n")
    (folder / name).write_text("\n".join(lines), encoding=encoding, newline=newline)
    return folder / name


def magenta(image):
    red, green, blue = np.asarray(image, int).transpose(2, 0, 1)
    return int(((red > 60) & (blue > 60) & (green < red / 3)).sum())


def scene_of(assets, objects=()):
    placed = [{"place": "room", **asset} for asset in assets]
    data = {"agent": {"at": "room"}, "places": [{"id": "room"}], "assets": placed}
    return scene_from_data({"format": 1, **data, "objects": list(objects)})


@pytest.fixture(scope="module")
def meshes(tmp_path_factory):
    library = MeshLibrary(tmp_path_factory.mktemp("cache"))
    assert list(library.install([pyramid(tmp_path_factory.mktemp("own"), "Cup.obj")])) == ["cup"]
    return library


@needs_gl
def test_the_rendered_world_shows_the_effect_of_each_action(meshes):
    scene = scene_of([{"id": "fridge"}, {"id": "table"}], [{"id": "mug_1", "inside": "fridge"}])
    world = RenderedWorld(scene, meshes=meshes)

    def after(asset, *actions):
        for text in actions:
            assert world.execute(Action.parse(text), world.scene.copy()).refusal is None
        return magenta(*world.look(scene[asset]).images)

    assert after("fridge", "goto(fridge)") == 0
    assert after("fridge", "open(fridge)") > 500
    assert after("fridge", "pick_up(mug_1)") == 0
    assert after("table", "goto(table)", "put_on(mug_1, table)") > 500


@needs_gl
@pytest.mark.parametrize(
    ("asset", "relation"),
    [(asset, "ontop") for asset in ("counter", "shelf", "sofa", "bed", "floor", "cabinet")]
    + [(asset, "inside") for asset in ("sink", "microwave")],
)
def test_an_object_is_in_view_on_every_kind_of_furniture(meshes, asset, relation):
    doors = {"can": ["support", "contain", "open"], "states": ["open"]}
    fields = doors if asset in ("cabinet", "microwave") else {"can": ["support", "contain"]}
    scene = scene_of([{"id": asset, **fields}], [{"id": "cup_1", relation: asset}])
    assert magenta(draw(scene, asset, meshes)[0]) > 500


@needs_gl
def test_a_seed_repeats_its_pictures_and_a_second_look_is_a_new_view(meshes):
    scene = scene_of([{"id": "table"}], [{"id": "cup_1", "ontop": "table"}])

    def looks(seed, count):
        world = RenderedWorld(scene, seed=seed, meshes=meshes)
        return [world.look(scene["table"]).images[0].tobytes() for _ in range(count)]

    first = looks(1, 2)
    assert first[:1] == looks(1, 1)
    assert len({*first, *looks(2, 1)}) == 3


@needs_gl
def test_the_camera_has_a_real_sensors_noise_and_holes(meshes):
    scene = scene_of([{"id": "table"}], [{"id": "cup_1", "ontop": "table"}])
    [sensed] = RenderedWorld(scene, meshes=meshes).look(scene["table"]).depths
    _, exact = draw(scene, "table", meshes, noise=False)
    assert not np.isnan(exact.metres).any()
    assert 0.01 < np.isnan(sensed.metres).mean() < 0.1
    assert 0.001 < np.nanmedian(np.abs(sensed.metres - exact.metres)) < 0.01


@settings(max_examples=15)
@given(st.sampled_from(["table", "shelf", "sofa"]), st.integers(0, 20), st.integers(0, 99))
def test_any_number_of_objects_stand_apart_on_the_furniture(meshes, asset, count, seed):
    scene = scene_of([{"id": asset}], [{"id": f"cup_{n}", "ontop": asset} for n in range(count)])
    stage = arrange(scene, asset, meshes.mesh, seed)
    assert len(stage.props) == count
    assert all(abs(prop.position[0]) < stage.furniture.width / 2 for prop in stage.props)
    for a, b in combinations(stage.props, 2):
        assert math.dist(a.position, b.position) >= a.mesh.radius + b.mesh.radius


def test_a_bowl_shows_its_contents_and_a_closed_box_does_not(meshes):
    carriers = [{"id": "bowl_1", "ontop": "table"}, {"id": "box_1", "ontop": "table"}]
    cups = [{"id": "cup_1", "inside": "bowl_1"}, {"id": "cup_2", "inside": "box_1"}]
    stage = arrange(scene_of([{"id": "table"}], carriers + cups), "table", meshes.mesh, 0)
    at = {prop.node.id: prop.position for prop in stage.props}
    assert set(at) == {"bowl_1", "box_1", "cup_1"}
    assert at["cup_1"][:2] == at["bowl_1"][:2] and at["cup_1"][2] > at["bowl_1"][2]


def test_an_open_box_buries_nothing(meshes):
    box = {"id": "box_1", "ontop": "table", "states": ["open"]}
    scene = scene_of([{"id": "table"}], [box, {"id": "cup_1", "inside": "box_1"}])
    box, cup = arrange(scene, "table", meshes.mesh, 0).props
    assert cup.position[2] == pytest.approx(box.position[2] + box.mesh.size[2])


@needs_gl
def test_the_world_says_what_it_cannot_draw(meshes, tmp_path):
    scene = scene_of([{"id": "table"}], [{"id": n, "ontop": "table"} for n in ("mug", "zither")])
    assert RenderedWorld(scene, meshes=meshes).unmodelled == ["zither"]
    with pytest.raises(SetupError, match="meshes install"):
        RenderedWorld(scene, meshes=MeshLibrary(tmp_path))


def test_a_missing_gl_library_names_the_package(monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.delenv("MUJOCO_GL", raising=False)
    monkeypatch.setattr(ctypes.util, "find_library", lambda name: None)
    with pytest.raises(SetupError, match="libosmesa6"):
        load_mujoco()


def test_the_command_installs_a_folder_of_models_as_people_save_them(tmp_path, monkeypatch):
    monkeypatch.setenv("LOOKPLANGRAPH_CACHE", str(tmp_path / "cache"))
    pyramid(tmp_path, "Party Hat.OBJ", encoding="utf-8-sig", newline="\r\n")
    pyramid(tmp_path, "cone.obj", height=150)
    assert CliRunner().invoke(app, ["meshes", "install", str(tmp_path)]).exit_code == 0
    library = MeshLibrary()
    assert library.classes == ["cone", "party_hat"]
    assert library.mesh("party_hat").size == pytest.approx([0.1, 0.1, 0.15])
    assert library.mesh("cone").size.max() == pytest.approx(USUAL_METRES)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.obj", b"", "OBJ model"),
        ("a.obj", b"\xff\x00junk", "OBJ model"),
        ("a.obj", b"v 0 0 0\nf 1 2 9\n", "OBJ model"),
        ("a.sh3f", b"junk", "not a Sweet Home 3D"),
        ("a.stl", b"solid", "give .sh3f or .obj"),
    ],
)
def test_a_bad_model_file_is_refused_by_name(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        list(MeshLibrary(tmp_path / "cache").install([tmp_path / name]))


def test_a_damaged_cache_says_how_to_mend_it(tmp_path):
    (tmp_path / "cup.npz").write_bytes(b"junk")
    with pytest.raises(SetupError, match="meshes install"):
        MeshLibrary(tmp_path).mesh("cup")


@needs_furniture
def test_debians_libraries_hold_the_whole_catalogue_with_credits(tmp_path):
    libraries = [FurnitureLibrary(path) for path in DEBIAN_FOLDER.glob("*.sh3f")]
    assert all(any(entry.model in lib for lib in libraries) for entry in CATALOGUE.values())
    meshes = MeshLibrary(tmp_path)
    assert sorted(meshes.install(only=["milk", "banana"])) == ["banana", "milk"]
    assert meshes.mesh("milk_carton").size[2] == pytest.approx(0.265, abs=0.01)
    assert any(part.texture for part in meshes.mesh("milk").parts)
    assert "Attribution" in meshes.credit("banana").licence
