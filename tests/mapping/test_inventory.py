import pytest
from support import FLAT, command

from lookplangraph import load_scene
from lookplangraph.errors import InputError
from lookplangraph.formats import scene_to_data
from lookplangraph.formats.importers.draft import ImportReport
from lookplangraph.formats.scenes.editor import SceneDocument
from lookplangraph.mapping.inventory import add_items, read_inventory, scene_for

SHEET = """\
item,place,room,owner,quantity
pill box,bedside table,bedroom,Zoë,1
mug,cupboard,kitchen,,2
tape,toolbox,kitchen,,1
toolbox,counter,kitchen,,1
"""


def stocked(tmp_path, content, base=None):
    path, report = tmp_path / "things.csv", ImportReport()
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    items = read_inventory(path, report)
    document = (
        SceneDocument(base, "home.yaml") if base else scene_for(items, tmp_path / "site.yaml", None)
    )
    add_items(document, items, report)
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
    assert scene_to_data(stocked(tmp_path, content)[0]) == scene_to_data(
        stocked(tmp_path, SHEET)[0]
    )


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
