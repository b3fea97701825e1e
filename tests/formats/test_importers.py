"""Each format is imported from a real or faithful sample, and an instruction is followed in it."""

import json
import math
from importlib.util import find_spec
from itertools import permutations
from pathlib import Path

import pytest
from support import command

from lookplangraph import Agent, GraphWorld, InputError, load_scene
from lookplangraph.formats.importers import import_map
from lookplangraph.formats.importers.spark_dsg import read_labels
from lookplangraph.scene.goals import holds, parse_goal

KITCHEN = [
    ("floor", [3, 2, 0], [12, 8, 0.02]),
    ("ceiling", [3, 2, 2.6], [12, 8, 0.02]),
    ("white wall", [0, 2, 1.3], [0.05, 8, 2.6]),
    ("dining table", [2, 2, 0.37], [1.6, 0.9, 0.74]),
    ("table", [2.2, 2, 0.4], [1.0, 0.8, 0.7]),
    ("mug", [1.6, 2, 0.79], [0.1, 0.1, 0.1]),
    ("mug", [1.8, 2, 0.79], [0.1, 0.1, 0.1]),
    ("bowl", [2.5, 2, 0.79], [0.25, 0.25, 0.1]),
    ("apple", [2.5, 2, 0.83], [0.07, 0.07, 0.07]),
    ("refrigerator", [0.5, 1, 0.9], [0.7, 0.7, 1.8]),
    ("bed", [8, 2, 0.3], [2, 1.6, 0.6]),
    ("book", [9.2, 2, 0.65], [0.2, 0.15, 0.03]),
    ("slipper", [8, 4, 0.04], [0.25, 0.1, 0.08]),
]


def write(path, data):
    path.write_text(json.dumps(data))
    return path


def succeeds(scene, instruction, goal):
    """Whether the embedded reader and the goal planner bring the goal about."""
    world = GraphWorld(scene)
    Agent().run(instruction, scene, world)
    return holds(parse_goal(goal), world.history) and not holds(parse_goal(goal), [scene])


def conceptgraphs(folder, up=1, rows=KITCHEN, edges=((11, "on top of", 10), (3, "next to", 9))):
    objects = {
        f"object_{n + 1}": {
            "id": n,
            "object_tag": tag,
            "object_caption": "",
            "bbox_center": [x, y, z * up],
            "bbox_extent": size,
            "bbox_volume": math.prod(size),
        }
        for n, (tag, (x, y, z), size) in enumerate(rows)
    }
    relations = {
        f"edge_{n}": {"object_1_id": a, "object_2_id": b, "relationship": how, "num_detections": 2}
        for n, (a, how, b) in enumerate(edges)
    }
    write(folder / "edge_json_flat.json", relations)
    return write(folder / "obj_json_flat.json", objects)


@pytest.mark.slow
@pytest.mark.parametrize("up", [1, -1])
def test_conceptgraphs_gets_rooms_relations_and_no_duplicates(tmp_path, up):
    imported = import_map(conceptgraphs(tmp_path, up))
    scene = imported.scene
    assert {node.id: node.parent for node in scene if node.parent} == {
        "dining_table_1": "kitchen",
        "refrigerator_1": "kitchen",
        "bed_1": "bedroom",
        "floor_1": "bedroom",
        "mug_1": "dining_table_1",
        "mug_2": "dining_table_1",
        "bowl_1": "dining_table_1",
        "apple_1": "bowl_1",
        "book_1": "bed_1",
        "slipper_1": "floor_1",
    }
    assert (scene["book_1"].source_id, scene["book_1"].position) == ("11", (9.2, 2, 0.65))
    assert imported.report.dropped["duplicates"] == ["table (4) of 3"]
    assert len(imported.report.dropped["parts of the building and people"]) == 3
    assert succeeds(scene, "Chill the apple and put it on the bed", "cold(apple); at(apple, bed)")


def test_z_down_is_noticed_with_no_floor_and_no_edges(tmp_path):
    imported = import_map(conceptgraphs(tmp_path, -1, KITCHEN[3:], edges=()))
    assert imported.scene["mug_1"].parent == "dining_table_1"
    assert "z points down" in imported.report.warnings[0]


def test_edges_that_contradict_each_other_make_no_cycle(tmp_path):
    scene = import_map(conceptgraphs(tmp_path, edges=[(8, "in", 7), (7, "in", 8)])).scene
    assert scene.site("apple_1") == "dining_table_1"


@pytest.mark.slow
def test_an_old_spark_dsg_keeps_numeric_labels_until_they_are_named(shared_data, tmp_path):
    path = shared_data / "maps" / "spark_dsg_apartment.json"
    bare = import_map(path)
    assert {bare.scene[asset].cls for asset in bare.scene.assets} == {"5", "11", "16"}
    assert "stay numbers" in bare.report.warnings[0]
    (tmp_path / "labels.yaml").write_text("5: chair\n11: lamp\n16: table")
    named = import_map(path, labels=tmp_path / "labels.yaml")
    assert not named.report.warnings
    assert {named.scene[f"lamp_{n}"].source_id for n in (1, 2)} == {"O(11)", "O(84)"}
    assert succeeds(named.scene, "Turn on all the lamps", "turned_on(all lamp)")


@pytest.mark.slow
def test_a_new_spark_dsg_brings_its_labels_and_rooms_meet_through_waypoints(tmp_path):
    def node(symbol, layer, position, label=0, size=None, **more):
        box = {"type": "AABB", "dimensions": size, "world_P_center": position} if size else {}
        attributes = {"position": position, "semantic_label": label, "bounding_box": box, **more}
        return {"id": number(symbol), "layer": layer, "attributes": attributes}

    def number(symbol):
        return ord(symbol[0]) << 56 | int(symbol[1:])

    pairs = ["R0 p0", "R1 p1", "p0 p1", "p0 O1"]
    graph = {
        "metadata": {"labelspaces": {"_l2p0": [[1, "desk"], [2, "cup"]], "_l4p0": [[7, "lab"]]}},
        "nodes": [
            *(node(f"R{n}", 4, [6 * n, 0, 1], label=7 * n) for n in (0, 1)),
            *(node(f"p{n}", 3, [6 * n, 0, 1]) for n in (0, 1)),
            node("O1", 2, [1, 0, 0.4], 1, [1, 1, 0.8]),
            node("O2", 2, [7, 0, 0.4], 1, [1, 1, 0.8]),
            node("O3", 2, [7, 0, 0.85], 2, [0.1, 0.1, 0.1]),
            node("a0", 2, [5, 0, 1], type="AgentNodeAttributes"),
        ],
        "edges": [{"source": number(p[:2]), "target": number(p[3:])} for p in pairs],
    }
    scene = import_map(write(tmp_path / "dsg.json", graph)).scene
    assert (scene.agent_at, scene.floor.connections) == ("lab", (("lab", "room"),))
    assert [node.id for node in scene.ancestors("cup_1")] == ["desk_2", "lab"]
    assert succeeds(scene, "Bring me the cup", "holding(cup)")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.yaml", "total_semantic_labels: 2\nlabel_names:\n  - {label: 5, name: Office Chair}"),
        ("a.json", '{"5": "office chair"}'),
        ("a.csv", "\ufeffName;red;green;blue;alpha;ID\r\nOffice chair;1;2;3;4;5\r\n;;;;;\r\n"),
        ("a.csv", "sep=,\nOur labels,\nid,name\n5.0,office chair\n6.0,\n"),
    ],
)
def test_label_spaces_come_in_several_forms(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert read_labels(tmp_path / name) == {5: "office_chair"}


@pytest.mark.slow
def test_a_procthor_house_is_imported_saved_and_run(shared_data, tmp_path):
    house = shared_data / "maps" / "procthor_house.json"
    printed = command("import", house, "-o", tmp_path / "house.yaml").stdout
    assert "inferred on or in" in printed
    assert "dropped parts of the building" in printed
    scene = load_scene(tmp_path / "house.yaml")
    assert [node.id for node in scene.ancestors("pen_1")] == ["dresser_2", "bedroom"]
    assert (scene["pen_1"].relation, scene["toilet_paper_1"].relation) == ("inside", "ontop")
    assert scene["dresser_1"].source_id == "Dresser|2|0"
    assert scene["dresser_1"].position == pytest.approx((4.232, 2.930, 0.447), abs=1e-3)
    assert succeeds(scene, "Put the book in the bin", "inside(book, bin)")
    assert json.loads(command("run", house, "--goal", "at(pen, bin)", "--json").stdout)["success"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["test_world", "pddlstream_simple_world", "roscon_2024_workshop_world"]
)
def test_a_pyrobosim_world_gets_the_names_and_poses_that_pyrobosim_gives_it(name):
    core = pytest.importorskip("pyrobosim.core")
    path = Path(find_spec("pyrobosim").origin).parent / "data" / f"{name}.yaml"
    scene, world = import_map(path).scene, core.WorldYamlLoader().from_file(path)
    world.shutdown()
    by_source = {node.source_id: node for node in scene}
    entities = [*world.rooms, *world.hallways, *world.locations, *world.objects]
    assert set(by_source) == {entity.name for entity in entities}
    assert [by_source[hallway.name].closed for hallway in world.hallways] == [
        not hallway.is_open for hallway in world.hallways
    ]
    for location in world.locations:
        pose = location.pose
        assert by_source[location.name].position[:2] == pytest.approx((pose.x, pose.y), abs=1e-3)
    thing = scene.objects()[0].cls
    assert succeeds(scene, f"Fetch the {thing}", f"holding({thing})")


@pytest.mark.slow
def test_a_virtualhome_graph_is_recognised(tmp_path):
    def node(number, name, category, *properties):
        return {
            "id": number,
            "class_name": name,
            "category": category,
            "states": [],
            "properties": properties,
        }

    graph = {
        "nodes": [
            node(1, "kitchen", "Rooms"),
            node(2, "table", "Furniture", "SURFACES"),
            node(3, "mug", "Props", "GRABBABLE"),
            node(4, "wall", "Walls"),
        ],
        "edges": [
            *({"from_id": n, "relation_type": "INSIDE", "to_id": 1} for n in (2, 3, 4)),
            {"from_id": 3, "relation_type": "ON", "to_id": 2},
        ],
    }
    imported = import_map(write(tmp_path / "graph.json", graph))
    both = write(tmp_path / "program.json", {"init_graph": graph, "final_graph": {}})
    assert list(import_map(both).scene) == list(imported.scene)
    assert list(imported.report.dropped.values()) == [["wall"]]
    assert succeeds(imported.scene, "Pick up the mug", "holding(mug)")


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("map.json", {"grid": []}, "known ones are: .*Spark-DSG.*pyrobosim"),
        ("map.pkl.gz", {}, "never opened"),
        ("map.json", {"object_1": {"id": 1, "object_tag": "mug"}}, "'bbox_center' is missing"),
        ("map.json", {"edge_0": {"object_1_id": 1}}, "Give its obj_json file"),
        ("map.json", {"rooms": [3], "walls": []}, "house is damaged"),
        ("map.json", {"rooms": [], "walls": []}, "the house has no rooms"),
    ],
)
def test_what_cannot_be_imported_is_refused(tmp_path, name, data, message):
    with pytest.raises(InputError, match=message):
        import_map(write(tmp_path / name, data))


@pytest.mark.parametrize("order", list(permutations(range(3))))
@pytest.mark.parametrize("rows", [KITCHEN, KITCHEN[3:]], ids=["with a floor", "without"])
def test_conceptgraphs_extents_may_come_in_any_order(tmp_path, order, rows):
    def parents(rows):
        scene = import_map(conceptgraphs(tmp_path, rows=rows, edges=())).scene
        return {node.id: (node.parent, node.relation) for node in scene}

    assert parents(rows)["mug_1"] == ("dining_table_1", "ontop")
    assert parents([(tag, at, [size[n] for n in order]) for tag, at, size in rows]) == parents(rows)


def test_a_desk_of_unknown_heading_carries_what_is_on_its_far_end_and_no_more(tmp_path):
    rows = [
        ("desk", [0, 0, 0.37], [0.74, 0.8, 1.6]),
        ("desk", [0, 0.8, 0.37], [0.74, 0.8, 1.6]),
        ("mug", [0.6, 0.1, 0.79], [0.1, 0.08, 0.12]),
        ("slipper", [0.6, -0.6, 0.04], [0.08, 0.1, 0.25]),
    ]
    path = conceptgraphs(tmp_path, rows=rows, edges=())
    path.write_text(path.read_text().replace('"object_caption": ""', '"caption": "a red one"'))
    scene = import_map(path).scene
    assert (scene["mug_1"].parent, scene["slipper_1"].parent) == ("desk_1", "floor_1")
    assert "desk_2" in scene
    assert scene["mug_1"].attributes == ("a red one",)


def house(folder, objects=(), doors=(), rooms=("study",), **more):
    """A row of rooms, each five metres square."""

    def outline(left):
        return [{"x": left + x, "y": 0, "z": z} for x, z in [(0, 0), (0, 5), (5, 5), (5, 0)]]

    rooms = [{"id": r, "roomType": r, "floorPolygon": outline(5 * n)} for n, r in enumerate(rooms)]
    data = {"rooms": rooms, "walls": [], "doors": list(doors), "objects": list(objects), **more}
    return import_map(write(folder / "house.json", data)).scene


def furnishing(name, model, height=0.4, **more):
    return {"id": name, "assetId": model, "position": {"x": 1, "y": height, "z": 1}, **more}


@pytest.mark.parametrize(
    ("name", "model", "cls"),
    [
        ("2|0", "Countertop_L_10x8", "countertop"),
        ("2|0", "Dining_Table_221_1", "dining_table"),
        ("2|0", "TV_Stand_206_3", "tv_stand"),
        ("2|0", "RoboTHOR_side_table_havsta", "side_table"),
        ("small|2|0", "Apple_12", "apple"),
        ("Countertop_C_8x6|2|0", "Countertop_C_8x6", "countertop"),
        ("side_table-0 (reading room)", "0a1b2c3d", "side_table"),
        ("3d_printer-12 (lab)", "0a1b2c3d", "3d_printer"),
    ],
)
def test_a_generated_id_gives_a_plain_class(tmp_path, name, model, cls):
    scene = house(tmp_path, [furnishing(name, model)])
    assert [node.cls for node in scene if node.source_id == name] == [cls]


def test_holodeck_names_the_carrier_in_the_id(tmp_path):
    paperweight = furnishing("paperweight-0|side_table-0 (study)", "2a1b", 0.82, kinematic=True)
    scene = house(tmp_path, [paperweight, furnishing("side_table-0 (study)", "0a1b")])
    assert scene.origin("paperweight_1") == ("side_table_1", "study")


def test_a_house_keeps_its_inner_doors_and_not_its_frames_or_front_door(tmp_path):
    def door(first, second, openable, openness=0):
        sides = {"room0": first, "room1": second}
        return {"id": f"door|{first}|{second}", **sides, "openable": openable, "openness": openness}

    doors = [door("a", "b", True), door("b", "c", True, 1), door("c", "d", False)]
    doors += [door("exterior", "a", True), door("d", "d", True)]
    scene = house(tmp_path, doors=doors, rooms="abcde", open_room_pairs=[["a", "e"]])
    assert {scene[name].source_id: scene[name].closed for name in scene.doors} == {
        "door|a|b": True,
        "door|b|c": False,
    }
    assert scene.route("e", "d").doors == ("a_b_door",)


def test_virtualhome_keeps_its_doors(tmp_path):
    rooms = [{"id": n, "class_name": f"room{n}", "category": "Rooms"} for n in (1, 2, 3)]
    door = {"id": 4, "class_name": "door", "properties": ["CAN_OPEN"], "states": ["CLOSED"]}
    edges = [{"from_id": 4, "relation_type": "BETWEEN", "to_id": n} for n in (1, 2)]
    scene = import_map(write(tmp_path / "g.json", {"nodes": [*rooms, door], "edges": edges})).scene
    assert (scene["door_4"].between, scene["door_4"].closed) == (("room1", "room2"), True)
    assert scene.route("room1", "room3")


@pytest.fixture
def two_floors(tmp_path):
    def node(letter, index, layer, position, label=0):
        attributes = {"position": position, "semantic_label": label}
        return {"id": ord(letter) << 56 | index, "layer": layer, "attributes": attributes}

    nodes = [
        node("R", 0, 4, [0, 0, 1]),
        node("R", 1, 4, [2, 0, 4]),
        node("O", 59, 2, [1.6, 0, 0.5], 1),
        node("O", 60, 2, [0, 1, 0.5], 2**32 - 1),
        node("O", 61, 2, [0.1, 1, 3.5], 2),
    ]
    metadata = {"labelspaces": {"_l2p0": [[1, "table"], [2, "bed"]]}}
    return write(tmp_path / "dsg.json", {"metadata": metadata, "nodes": nodes})


def test_spark_dsg_keeps_things_on_their_floor_and_knows_the_mark_for_no_label(two_floors):
    imported = import_map(two_floors)
    scene = imported.scene
    assert (scene["table_1"].parent, scene["bed_1"].parent) == ("room_1", "room_2")
    assert scene["unlabelled_1"].source_id == "O(60)"
    assert not imported.report.warnings


def test_a_label_space_that_lacks_a_label_gets_a_warning(two_floors, tmp_path):
    (warning,) = import_map(two_floors, labels=write(tmp_path / "l.json", {1: "a"})).report.warnings
    assert "lacks the labels 2," in warning


@pytest.mark.parametrize("name", ["O59", "O(59)", "o_59"])
def test_a_source_id_names_its_node_in_a_goal(two_floors, name):
    scene = import_map(two_floors).scene
    episode = Agent().run("", scene, GraphWorld(scene), goal=f"near({name})")
    assert (episode.outcome, episode.actions[0].args) == ("done", ["table_1"])


def test_a_source_id_with_bars_is_not_read_as_alternatives(tmp_path):
    scene = house(tmp_path, [furnishing(f"Dresser|2|{n}", "Dresser_1") for n in (0, 1)])
    episode = Agent().run("", scene, GraphWorld(scene), goal="near(Dresser|2|1)")
    assert (episode.outcome, episode.actions[0].args) == ("done", ["dresser_2"])


def test_a_sites_own_classes_decide_what_is_furniture(tmp_path):
    rows = [
        ("floor", [0, 0, 0], [8, 8, 0.02]),
        ("zafu", [0, 0, 0.2], [0.4, 0.4, 0.4]),
        ("mug", [0, 0, 0.45], [0.1, 0.1, 0.1]),
        ("crutch", [2, 2, 0.05], [1.2, 0.1, 0.1]),
    ]
    path = conceptgraphs(tmp_path, rows=rows, edges=())
    by_size = import_map(path).scene
    assert (by_size["zafu_1"].kind, by_size["crutch_1"].kind) == ("object", "asset")
    site = {"classes": {"zafu": {"kind": "stool"}, "crutch": {"kind": "tool"}}}
    scene = import_map(path, site=site).scene
    assert (scene["zafu_1"].kind, scene["crutch_1"].kind) == ("asset", "object")
    assert scene["mug_1"].parent == "zafu_1"
