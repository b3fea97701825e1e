import pytest
from support import FLAT, command

from lookplangraph import load_scene
from lookplangraph.errors import InputError
from lookplangraph.formats import load_domain, scene_to_data
from lookplangraph.formats.importers.draft import ImportReport
from lookplangraph.formats.scenes.editor import SceneDocument
from lookplangraph.mapping.inventory import add_rows, scene_for
from lookplangraph.mapping.inventory_rows import read_inventory
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Kind

SHEET = """\
item,place,room,owner,quantity
pill box,bedside table,bedroom,Zoë,1
mug,cupboard,kitchen,,2
tape,toolbox,kitchen,,1
toolbox,counter,kitchen,,1
"""


def stocked(tmp_path, content, base=None, site=None):
    path, report = tmp_path / "things.csv", ImportReport()
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    rows = read_inventory(path, report, load_domain(site).classes)
    if base:
        document = SceneDocument(base, "home.yaml")
    else:
        document = scene_for(rows, tmp_path / "site.yaml", site, report)
    add_rows(document, rows, report)
    return document.scene(), report


def test_a_sheet_alone_makes_a_scene(tmp_path):
    scene, _ = stocked(tmp_path, SHEET)
    assert {(n.cls, n.relation, n.parent) for n in scene.objects()} == {
        ("pill_box", "ontop", "bedside_table"),
        ("mug", "inside", "cupboard"),
        ("tape", "inside", "toolbox_1"),
        ("toolbox", "ontop", "counter"),
    }
    assert scene["pill_box_1"].attributes == ("Zoë's",) and "mug_2" in scene


@pytest.mark.parametrize(
    "content",
    [
        SHEET.encode("utf-8-sig"),
        SHEET.replace(",", "\t").encode("utf-16"),
        SHEET.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        "sep=,\nStock list,,\n\n" + SHEET + ",,,,\nTotal,,,,5\n",
        SHEET.replace(
            "item,place,room,owner,quantity", "Item Name, Location, Room, Belongs to, Qty (pcs)"
        ),
        SHEET.replace("mug,cupboard,kitchen,,2", '"Mugs", In the cupboard ,Kitchen,n/a,2.0'),
        SHEET.replace(
            "pill box,bedside table,bedroom,Zoë,1", "Zoë\u2019s pill box,bedside table,bedroom"
        ),
    ],
)
def test_a_sheet_as_people_save_it_gives_the_same_scene(tmp_path, content):
    clean, _ = stocked(tmp_path, SHEET)
    as_saved, _ = stocked(tmp_path, content)
    assert scene_to_data(as_saved) == scene_to_data(clean)


def test_unknown_and_ambiguous_places_are_listed_and_never_guessed(tmp_path):
    base = FLAT.replace("id: counter_1", "id: table_2")
    rows = "item,place,room\nfork,table,\nspoon,fridg,kitchen\nsaw,desk,attic\npen,lamp,kitchen\n"
    scene, report = stocked(tmp_path, rows, base)
    assert [scene[f"{cls}_1"].parent for cls in ("fork", "spoon", "saw", "pen")] == [None] * 4
    assert dict(report.unplaced) == {
        "table may be table_1 or table_2.": ["fork"],
        "there is no fridg in kitchen. Did you mean fridge_1?": ["spoon"],
        "there is no room attic.": ["saw"],
        "there is no lamp in kitchen.": ["pen"],
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b\n1,2\n", "no column is headed item"),
        ("item,place\n", "no items"),
        (SHEET.replace(",2", ",2.5"), "row 3: the quantity should be a whole number"),
        (SHEET.replace(",2", ",5000"), "row 3: the quantity is over the limit"),
    ],
)
def test_a_faulty_sheet_is_named(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        stocked(tmp_path, content)


def test_adding_to_a_scene_keeps_its_comments_its_things_and_a_copy(tmp_path):
    home, sheet = tmp_path / "home.yaml", tmp_path / "things.csv"
    home.write_text(f"# Surveyed in May\n{FLAT}")
    sheet.write_text("item,place,owner,quantity\nmug,table,Ana,2\n")
    assert command("map", "--scene", home, "--inventory", sheet, "-o", home).returncode == 0
    mugs = [(n.parent, n.attributes) for n in load_scene(home).objects() if n.cls == "mug"]
    assert mugs == [("table_1", ("Ana's",))] * 2
    assert home.read_text().startswith("# Surveyed in May\n")
    assert (tmp_path / "home.yaml.1.bak").read_text() == f"# Surveyed in May\n{FLAT}"


HEADER = "item,place,room,owner\nbook,armchair,lounge\n"


@pytest.mark.parametrize(
    "cell", ["by the armchair", "Under an armchair", "next to the armchair", "in front of armchair"]
)
def test_a_thing_near_furniture_goes_to_that_furniture_and_is_listed(tmp_path, cell):
    scene, report = stocked(tmp_path, f"{HEADER}slipper,{cell},lounge\n")
    assert list(scene.assets) == ["armchair"] and scene["slipper_1"].parent == "armchair"
    assert list(report.inferred.values()) == [["slipper"]]


@pytest.mark.parametrize("base", [None, FLAT], ids=["alone", "on a map"])
@pytest.mark.parametrize("cell", ["left of the sink", "ask the nurse", "sofa or bed", "lost"])
def test_a_remark_in_the_place_column_makes_no_furniture(tmp_path, cell, base):
    scene, report = stocked(tmp_path, f"item,place,room\ncomb,{cell},kitchen\n", base)
    assert slug(cell) not in scene and scene["comb_1"].parent is None
    assert list(report.unplaced.values()) == [["comb"]]


def test_furniture_keeps_its_class_under_a_long_name_and_an_unknown_kind_is_listed(tmp_path):
    rows = "pen,table by the window,hall\nsock,chest of drawers,hall\nkey,Kommode,hall\n"
    scene, report = stocked(tmp_path, f"item,place,room\n{rows}")
    assert [scene[asset].cls for asset in scene.assets] == ["table", "chest_of_drawers", "kommode"]
    assert list(report.inferred.values()) == [["kommode"]]


@pytest.mark.parametrize(
    ("rows", "where"),
    [
        ("James (person),armchair,lounge\n", "armchair"),
        ("James (Person),,lounge\n", "lounge"),
        ("James,in the armchair,lounge\nmug,armchair,lounge,James\n", "armchair"),
        ("comb,with James,lounge\n", "lounge"),
    ],
)
def test_a_sheet_can_put_a_person_on_the_map(tmp_path, rows, where):
    scene, report = stocked(tmp_path, HEADER + rows)
    assert (scene["james"].kind, scene["james"].at) == (Kind.PERSON, where)
    assert list(scene.assets) == ["armchair"] and not report.warnings
    assert not any(node.id.startswith("jam") for node in scene.objects())


def test_a_thing_can_be_with_a_person_who_has_a_role(tmp_path):
    scene, _ = stocked(tmp_path, f'{HEADER}key,with Rose,lounge\n"Rose (person, nurse)",,lounge\n')
    assert scene["key_1"].parent == "rose" and scene["rose"].attributes == ("nurse",)


def test_an_owner_who_is_not_on_the_map_is_named_with_the_way_to_add_them(tmp_path):
    [warning] = stocked(tmp_path, SHEET)[1].warnings
    assert '"Zoë (person)"' in warning


@pytest.mark.parametrize("row", [",microwave,lounge", "Microwave,,lounge"])
def test_furniture_with_nothing_on_it_can_be_in_either_column(tmp_path, row):
    scene, report = stocked(tmp_path, f"{HEADER}{row}\n,,lounge\n")
    assert sorted(scene.assets) == ["armchair", "microwave"] and len(list(scene.objects())) == 1
    assert report.dropped == {"rows with no item": ["row 4"]}


def test_furniture_that_rows_put_things_both_on_and_in_can_do_both(tmp_path):
    base = "agent: hall\nplaces: [hall]\nassets: [{id: piano, place: hall, can: [open]}]\n"
    scene, _ = stocked(tmp_path, "item,place\nvase,on the piano\nkey,in the piano\n", base)
    assert scene["piano"].can == {"open", "support", "contain"}


def test_a_plural_with_no_count_is_one_thing_that_keeps_its_name(tmp_path):
    rows = "Dentures,table,\nBlood pressure tablets,table,1\nMugs,table,2\n"
    rows += "Pegs,basket\nBaskets,table\n"
    scene, _ = stocked(tmp_path, f"item,place,quantity\n{rows}")
    ids = {"dentures_1", "blood_pressure_tablets_1", "mug_1", "mug_2", "pegs_1", "baskets_1"}
    assert {node.id for node in scene.objects()} == ids and scene["pegs_1"].parent == "baskets_1"


@pytest.mark.parametrize("base", [None, FLAT], ids=["new", "on the map already"])
@pytest.mark.parametrize("item", ["Dirty blue mug", "Blue mug (dirty)"])
def test_dirty_is_a_state_and_no_part_of_a_name(tmp_path, item, base):
    scene, _ = stocked(tmp_path, f"item,place\n{item},table\nCold cream,table\n", base)
    assert (scene["mug_1"].states, scene["mug_1"].attributes) == ({"dirty"}, ("blue",))
    assert "cold_cream_1" in scene


def test_only_a_person_who_was_not_marked_as_one_is_reported_as_inferred(tmp_path):
    _, report = stocked(tmp_path, f"{HEADER}Rose (person),,lounge\ncomb,with James,lounge\n")
    assert report.inferred == {"people": ["james"]}


def test_a_sites_own_furniture_can_have_a_row_to_itself(tmp_path):
    site = {"classes": {"credenza": {"kind": "cabinet"}}}
    scene, _ = stocked(tmp_path, f"{HEADER}Credenza,,lounge\n", site=site)
    assert scene["credenza"].kind is Kind.ASSET
