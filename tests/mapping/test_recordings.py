import io
import json
import math
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from recorded_tasks import recorded_tasks
from scipy.spatial.transform import Rotation
from support import ScriptedModel, command
from toy_room import LENS, SIZE, THINGS, ColourVision, photograph, poses, record

from lookplangraph import Agent, load_scene, save_scene
from lookplangraph.environments.recorded import RecordedWorld
from lookplangraph.errors import InputError, SetupError
from lookplangraph.formats import load_domain
from lookplangraph.knowledge.classes import COMMON
from lookplangraph.mapping.occupancy import Grid
from lookplangraph.mapping.recording import read_recording
from lookplangraph.mapping.scene_draft import from_recording
from lookplangraph.memory import Memory
from lookplangraph.perception import for_mapping, vision_for
from lookplangraph.scene.domain import BUILT_IN

CARRIED = [("backpack", "floor"), ("kettle", "table"), ("kettle", "table"), ("radio", "cabinet")]


def drafted(recording, floor=None):
    return from_recording(recording, floor, for_mapping(ColourVision(), COMMON), "walk", BUILT_IN)


def carried(scene):
    return sorted((node.cls, scene[node.parent].cls) for node in scene.objects())


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    return read_recording(record(tmp_path_factory.mktemp("walk")))


@pytest.fixture(scope="module")
def mapped(walk):
    return drafted(walk)


def test_each_real_thing_is_one_node_with_its_place_and_size(mapped):
    scene = mapped.scene
    assert list(scene.places) == ["kitchen"] and carried(scene) == CARRIED
    assert sorted(scene.assets) == ["cabinet_1", "floor_1", "fridge_1", "table_1"]
    for cls, _, low, high in THINGS:
        middle = np.add(low, high)[:2] / 2
        assert any(node.cls == cls and math.dist(node.position[:2], middle) < 0.2 for node in scene)
    assert scene["table_1"].size == pytest.approx((1.2, 0.8, 0.74), abs=0.15)
    for asset in map(scene.__getitem__, scene.assets):
        x, y, yaw = asset.approach
        assert mapped.floor.at(mapped.floor.clearance, (x, y)) >= 0.3
        assert np.dot(np.subtract(asset.position[:2], (x, y)), (math.cos(yaw), math.sin(yaw))) > 0
    assert set(mapped.close_ups) == {node.id for node in scene} - {"kitchen", "floor_1"}


@pytest.mark.parametrize("tilt", [(90, 0, 0), (180, 0, 0), (25, -50, 110)])
def test_up_is_found_in_any_world(tmp_path, tilt):
    world = np.eye(4)
    world[:3, :3] = Rotation.from_euler("xyz", tilt, degrees=True).as_matrix()
    world[:3, 3] = 3, 4, 5
    frames = read_recording(record(tmp_path, pose=lambda pose: world @ pose)).keyframes
    assert [frame.position[2] for frame in frames] == pytest.approx([1.4] * len(frames), abs=0.03)


def test_a_camera_on_its_side_gives_the_same_map(tmp_path):
    turn = np.array([[0, 1, 0, 0], [-1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
    record(tmp_path, pose=lambda pose: pose @ turn)
    for path in tmp_path.glob("*.png"):
        Image.open(path).transpose(Image.Transpose.ROTATE_270).save(path)
    np.savetxt(tmp_path / "camera-intrinsics.txt", [[120, 0, 59.5], [0, 120, 79.5], [0, 0, 1]])
    recording = read_recording(tmp_path)
    assert {frame.size for frame in recording.keyframes} == {SIZE}
    assert carried(drafted(recording).scene) == CARRIED


def test_a_longer_recording_of_one_room_keeps_no_more_frames(tmp_path, walk):
    assert len(read_recording(record(tmp_path, count=90)).keyframes) <= 1.3 * len(walk.keyframes)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"pose": lambda pose: pose * np.nan}, "30 frames with no pose"),
        ({"pose": np.linalg.inv}, "is inverted"),
        ({"pose": lambda pose: pose @ np.diag([1, -1, -1, 1])}, "as phones and OpenGL do"),
        ({"pose": np.transpose}, "transposed"),
        ({"depth": lambda depth: depth * 5}, "scale"),
        ({"depth": lambda depth: depth // 10}, "scale"),
        ({"depth": lambda depth: depth[:90]}, "cannot be aligned"),
        ({"depth": lambda depth: np.roll(depth, 22, axis=1)}, "not aligned"),
    ],
)
def test_a_faulty_recording_gets_an_error_that_names_the_cause(tmp_path, fault, cause):
    with pytest.raises(InputError, match=cause):
        read_recording(record(tmp_path, **fault))


@pytest.mark.parametrize("count", [1, 4])
def test_frames_that_do_not_overlap_are_no_fault(tmp_path, count):
    recording = read_recording(record(tmp_path, count=count))
    assert len(recording.keyframes) == count and drafted(recording).scene.places


def test_a_frame_with_no_pose_is_left_out_and_reported(tmp_path):
    (record(tmp_path) / "frame-7.pose.txt").unlink()
    assert read_recording(tmp_path).skipped == {"frames with no pose": ["frame-7"]}


def test_a_recording_must_be_in_the_frame_of_its_floor(walk):
    free = np.ones((70, 80), bool)
    assert carried(drafted(walk, Grid(free, ~free, 0.05)).scene) == CARRIED
    with pytest.raises(InputError, match="not in the map's frame"):
        drafted(walk, Grid(free, ~free, 0.05, (20, 0, 0)))


def write_bag(path, *, depth_frame="optical", with_tf=True):
    """The walk as a robot publishes it. Its localiser's correction comes seldom."""
    rosbag2 = pytest.importorskip("rosbags.rosbag2")
    from rosbags.typesys import Stores, get_typestore

    store, topics = get_typestore(Stores.LATEST), {}

    def make(kind, *values):
        return next(cls for name, cls in store.types.items() if name.endswith(f"/{kind}"))(*values)

    def header(seconds, frame):
        return make("Header", make("Time", int(seconds), int(seconds % 1 * 1e9)), frame)

    def publish(topic, seconds, message):
        kind = message.__msgtype__
        topics[topic] = topics.get(topic) or bag.add_connection(topic, kind, typestore=store)
        bag.write(topics[topic], int(seconds * 1e9), store.serialize_cdr(message, kind))

    def link(topic, seconds, parent, child, pose):
        turn = make("Quaternion", *Rotation.from_matrix(pose[:3, :3]).as_quat())
        transform = make("Transform", make("Vector3", *pose[:3, 3]), turn)
        stamped = make("TransformStamped", header(seconds, parent), child, transform)
        if with_tf:
            publish(topic, seconds + 0.05, make("TFMessage", [stamped]))

    def image(seconds, frame, pixels, encoding):
        data = pixels.view(np.uint8).ravel()
        return make(
            "Image", header(seconds, frame), *SIZE[::-1], encoding, 0, len(data) // SIZE[1], data
        )

    correction, mount = np.eye(4), np.eye(4)
    correction[:2, 3], mount[0, 3] = (1, 2), 0.1
    matrix = np.array([LENS[0], 0, LENS[2], 0, LENS[1], LENS[3], 0, 0, 1.0])
    lens = "", np.zeros(5), matrix, np.zeros(9), np.zeros(12), 0, 0
    with rosbag2.Writer(path, version=8) as bag:
        link("/tf_static", 0, "base", "optical", mount)
        for number, pose in enumerate(poses()):
            now, (colours, depth) = 1 + number / 4, photograph(pose)
            if number % 10 == 0:
                link("/tf", now, "map", "odom", correction)
            link(
                "/tf", now, "odom", "base", np.linalg.inv(correction) @ pose @ np.linalg.inv(mount)
            )
            region = make("RegionOfInterest", 0, 0, 0, 0, False)
            publish(
                "/info", now, make("CameraInfo", header(now, "optical"), *SIZE[::-1], *lens, region)
            )
            publish("/colour", now, image(now, "optical", colours, "rgb8"))
            publish("/depth", now + 0.1, image(now + 0.01, depth_frame, depth, "16UC1"))
    return path


def test_a_bag_gives_the_frames_that_a_folder_does(tmp_path, walk):
    frames = read_recording(write_bag(tmp_path / "bag")).keyframes
    assert np.allclose([f.pose for f in frames], [f.pose for f in walk.keyframes], atol=1e-3)
    assert frames[5].jpeg == walk.keyframes[5].jpeg


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"depth_frame": "infrared"}, "not aligned with colour"),
        ({"with_tf": False}, "has no poses"),
    ],
)
def test_a_faulty_bag_gets_an_error_that_names_the_cause(tmp_path, fault, cause):
    with pytest.raises(InputError, match=cause):
        read_recording(write_bag(tmp_path / "bag", **fault))


def test_in_the_recorded_world_each_misplaced_thing_is_taken_from_where_it_is(walk, mapped):
    tasks = list(recorded_tasks(mapped.scene))
    assert len(tasks) == 9
    for task in tasks:
        memory, world = Memory(task.map), RecordedWorld(walk, task.map)
        episode = Agent(vision=ColourVision()).run("", memory, world, goal=task.goal)
        scene = memory.scene
        assert episode.outcome == "done"
        assert (scene[scene.holding].cls, scene[scene.agent_at].cls) in CARRIED


def test_what_shows_on_other_furniture_is_noted_there_but_is_no_evidence(walk, mapped):
    stale = mapped.scene.copy()
    for kettle in ("kettle_1", "kettle_2"):
        stale.move(kettle, None)
    memory = Memory(stale)
    Agent(vision=ColourVision()).run("", memory, RecordedWorld(walk, stale), goal="holding(radio)")
    assert "kettle" in [node.cls for node in memory.scene.children("table_1")]
    assert set(memory.seen) == {"radio_1"}


def test_a_served_model_is_asked_for_furniture_and_must_give_boxes(walk):
    model = ScriptedModel('{"objects": [{"name": "sofa"}]}')
    with pytest.raises(SetupError, match="no usable boxes"):
        from_recording(walk, None, for_mapping(vision_for(model), COMMON), "walk", BUILT_IN)
    assert "each piece of furniture" in model.requests[0].messages[0].text


def test_a_marker_on_a_thing_goes_into_the_map(walk):
    aruco = pytest.importorskip("cv2").aruco
    family = aruco.getPredefinedDictionary(aruco.DICT_4X4_50)
    marker = np.pad(aruco.generateImageMarker(family, 17, 30), 5, constant_values=255)

    def stuck_on_the_backpack(frame):
        picture, file = frame.picture().resize((640, 480), Image.Resampling.NEAREST), io.BytesIO()
        yellow = np.argwhere(np.abs(np.asarray(picture, int) - (200, 200, 0)).max(axis=2) < 60)
        if len(yellow) > 8000:
            row, column = np.median(yellow, axis=0).astype(int) - 20
            picture.paste(Image.fromarray(marker), (column, row))
        picture.save(file, "JPEG", quality=95)
        return replace(frame, jpeg=file.getvalue(), size=picture.size)

    marked = replace(walk, keyframes=list(map(stuck_on_the_backpack, walk.keyframes)))
    vision = for_mapping(ColourVision(), COMMON)
    scene = from_recording(marked, None, vision, "walk", load_domain({"markers": "4x4_50"})).scene
    assert [(node.cls, node.marker) for node in scene if node.marker] == [("backpack", 17)]


@pytest.mark.slow
def test_the_embedded_vision_maps_a_real_sofa_and_finds_the_backpack_on_it(tmp_path, shared_data):
    pytest.importorskip("onnxruntime")
    folder, source = tmp_path / "walk", shared_data / "lounge"
    folder.mkdir()
    (folder / "camera-intrinsics.txt").symlink_to(source / "camera-intrinsics.txt")
    for number in (198, 201, 207, 222, 225):
        for path in source.glob(f"frame-{number:06}.*"):
            (folder / path.name).symlink_to(path)
    site = tmp_path / "site.yaml"
    assert command("map", "--recording", folder, "-o", site).returncode == 0
    scene = load_scene(site)
    assert ("backpack", "sofa") in carried(scene)
    assert (tmp_path / "site.pictures" / "close-ups" / "backpack_1.jpg").exists()
    scene.move("backpack_1", None)
    save_scene(scene, site)
    run = command("run", site, "--goal", "holding(backpack)", "--recording", folder, "--json")
    assert json.loads(run.stdout)["outcome"] == "done"


def test_a_later_task_allows_for_what_an_earlier_one_moved(walk, mapped):
    scene = mapped.scene
    world, agent = RecordedWorld(walk, scene), Agent(vision=ColourVision())
    for goal in "ontop(radio, table)", "ontop(radio, floor)":
        memory = Memory(scene)
        assert agent.run("", memory, world, goal=goal).outcome == "done"
        scene = memory.scene
    answer = agent.run("Take stock.", scene, world).answer
    assert answer.endswith("Nothing there is new, moved or missing.")
