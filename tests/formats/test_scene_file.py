import json
import re

import pytest
from hypothesis import given
from support import FLAT, flat, flats, scene_from

from lookplangraph.errors import InputError
from lookplangraph.formats import load_scene, save_scene, scene_from_data, scene_to_data
from lookplangraph.formats.documents import MAX_BYTES

CLEAN = scene_to_data(flat())
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
TOWER = "".join(f"  - {{id: box_{n + 1}, inside: box_{n}}}\n" for n in range(60))


def load(tmp_path, content):
    path = tmp_path / "home.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_scene(path)


def test_defaults_follow_from_the_id_and_the_class():
    scene = flat()
    assert scene["fridge_1"].cls == "fridge"
    assert scene["fridge_1"].can == {"contain", "open", "cool"}
    assert scene["microwave_1"].states == {"closed", "turned_off"}
    assert scene["keys_1"].parent is None


@pytest.mark.parametrize(
    "content",
    [
        FLAT.encode("utf-8-sig"),
        FLAT.encode("utf-16"),
        FLAT.replace("\n", "\r\n"),
        FLAT.replace("  - ", "\xa0\xa0- "),
        FLAT.replace("[turned_on]", "[on]"),
        FLAT.replace("[turned_on]", "Turned On"),
        FLAT.replace("ontop: table_1", "On Top: Table 1").replace("places", "Places"),
        FLAT.replace("[kitchen, study]", "[Kitchen, STUDY, ]"),
        FLAT.replace("{id: keys_1}", "{id: keys_1, ontop: , states: null}"),
        FLAT.replace("{id: mug_1, ontop: table_1}", "{<<: {ontop: table_1}, id: mug_1}"),
        f"---\n{FLAT}\n---\n",
        json.dumps(CLEAN, indent="\t"),
        "// the flat\n" + json.dumps(CLEAN, indent="\t").replace(",\n", ', // a "note": here\n'),
        json.dumps(CLEAN, indent=1).replace("{", "{ /* a\nnote */", 1).replace("\n}", ",\n}"),
    ],
    ids=range(14),
)
def test_an_ordinary_file_reads_like_a_clean_one(tmp_path, content):
    assert scene_to_data(load(tmp_path, content)) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_accents_and_signs_survive_each_encoding(tmp_path, encoding):
    mark = "\ufeff" * (encoding == "utf-16-be")
    text = mark + FLAT.replace("[red]", "[Zoë\u2019s 5 € crème]")
    assert load(tmp_path, text.encode(encoding))["apple_1"].attributes == ("Zoë\u2019s 5 € crème",)


def test_slashes_within_a_json_string_are_not_a_comment(tmp_path):
    text = "// note\n" + json.dumps(CLEAN).replace('"red"', '"a // b /* c */"')
    assert load(tmp_path, text)["apple_1"].attributes == ("a // b /* c */",)


def test_names_may_have_spaces_accents_or_only_digits(tmp_path):
    text = """
        agent: {at: salle a manger}
        places: [Salle à Manger]
        assets: [{id: 007, class: Café Table, place: SALLE À MANGER}]
        objects: [{id: no, ontop: 007}, {id: чашка 1, ontop: 007}]
        """
    scene = load(tmp_path, text)
    assert scene[scene.agent_at].name == "Salle à Manger"
    assert scene["007"].cls == "cafe_table"
    assert [node.cls for node in scene.children("007")] == ["no", "чашка"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (FLAT.replace("inside: bowl_1", "inside: bowl_2"), "apple_1: inside: .* mean bowl_1"),
        (FLAT + "  - {id: Mug 1}", "Mug 1: the object mug_1 has this id"),
        (FLAT.replace("bowl_1, ontop: table_1", "bowl_1, ontop: apple_1"), "bowl_1: .*cycle"),
        (FLAT.replace("attributes", "atributes"), "apple_1 .*atributes.* mean attributes"),
        (FLAT.replace("[kitchen, study]", "[kitchen]"), "study: it is unreachable from hall"),
        (FLAT.replace("[turned_on]", "[opn]"), "lamp_1: states .* mean open"),
        (FLAT.replace("[turned_on]", "[on, off]"), "lamp_1: it cannot be both"),
        (FLAT.replace("keys_1}", "keys_1, inside: hall}"), "keys_1: .*listed under places"),
        (FLAT.replace("desk_1, place: study", "desk_1"), "desk_1: place is missing"),
        (FLAT.replace("2.0, 1.5", "null, 1.5"), "table_1: position .*number"),
        (f"```yaml\n{FLAT}```", "Remove the Markdown fence"),
        (FLAT.replace("2.0, 1.5", "nan, 1.5"), "table_1: position .*finite"),
        (FLAT.replace("{at: hall}", "{at: hall, holding: mug_1}"), "mug_1: it is held"),
        (FLAT.replace("format: 1", "format: 2"), "Upgrade lookplangraph"),
        (FLAT + "objects: []", "objects is given twice"),
        (FLAT.replace("  - {id: study}", "\t- {id: study}"), "line 7.*not tabs"),
        (FLAT + "  - {id: box_0}\n" + TOWER, "limit of 50"),
        ("[" * 100_000, "nested more than"),
        ("a: " + "[" * 100_000, "nest"),
        (BOMB, "aliases expand"),
        ("a: &a [*a]", "alias"),
        ("", "empty"),
        ("[1, 2]", "should be a mapping"),
        (b"\x89PNG\0\0", "not a text file"),
    ],
    ids=range(24),
)
def test_a_broken_scene_is_refused_with_file_node_and_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=rf"home\.yaml.*{message}"):
        load(tmp_path, content)


def test_an_oversized_or_missing_file_is_refused(tmp_path):
    with (tmp_path / "home.yaml").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(InputError, match="limit of 64 MB"):
        load_scene(tmp_path / "home.yaml")
    with pytest.raises(InputError, match=re.escape("Did you mean home.yaml")):
        load_scene(tmp_path / "home.yml")


@pytest.mark.slow
@given(flats())
def test_a_scene_survives_being_written(scene):
    assert list(scene_from_data(scene_to_data(scene))) == list(scene)


@pytest.mark.parametrize("name", ["scene.yaml", "scene.json"])
def test_a_saved_scene_opens_whole(tmp_path, name):
    scene = scene_from(
        FLAT.replace("keys_1}", "'No', source_id: '007', attributes: ['a, b', '~']}")
    )
    save_scene(scene, tmp_path / name)
    assert list(load_scene(tmp_path / name)) == list(scene)


MEASURED = """
agent: hall
places: [{id: hall, outline: [[0, 0], [4, 0], [4, 3]]}]
assets: [{id: table, place: hall, size: [1.2, 0.8, 0.7]}]
objects: [{id: box_1, ontop: table, marker: 0}, {id: box_2, marker: 17}]
site: {markers: DICT_APRILTAG_36h11}
"""


def test_outlines_sizes_and_markers_survive_saving(tmp_path):
    save_scene(load(tmp_path, MEASURED), tmp_path / "saved.json")
    scene = load_scene(tmp_path / "saved.json")
    assert scene["hall"].outline == ((0, 0), (4, 0), (4, 3))
    assert scene["table"].size == (1.2, 0.8, 0.7)
    assert (scene["box_1"].marker, scene["box_2"].marker) == (0, 17)
    assert scene.domain.site["markers"] == "apriltag_36h11"


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("marker: 0", "marker: 17", "box_1 has the marker 17 already"),
        (", [4, 3]]", "]", "three or more corners"),
        ("0.8, 0.7", "0.8", r"size should be \[x, y, z\]"),
        ("DICT_APRILTAG_36h11", "qr", "should name a dictionary"),
    ],
)
def test_a_wrong_measure_or_marker_is_named(tmp_path, right, wrong, cause):
    with pytest.raises(InputError, match=cause):
        load(tmp_path, MEASURED.replace(right, wrong))
