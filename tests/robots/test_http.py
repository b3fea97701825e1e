"""Every server here is our own, on a free loopback port."""

import base64
import http.client
import json
import re
import signal
import socket
import subprocess
import sys
import threading

import numpy as np
import pytest
from PIL import Image
from robot_support import TOY, TOY_MAP, at_first, pursue, serving, toy

from lookplangraph import (
    Action,
    Depth,
    InputError,
    Observation,
    Pictures,
    Result,
    SetupError,
    Sighting,
    load_robot,
    load_scene,
)
from lookplangraph.robots.http import client
from lookplangraph.robots.http.messages import (
    MAX_REQUEST_BYTES,
    TOKEN_VARIABLE,
    DepthImage,
    RobotDescription,
)
from lookplangraph.robots.http.server import REMEMBERED_CALLS, check_exposure

TIDY = "inside(mug, cupboard)"
POSE = ((0, 0, 1, 3), (-1, 0, 0, 0), (0, -1, 0, 1), (0, 0, 0, 1))
OPEN = {"skill": "open", "target": {"id": "cupboard", "kind": "asset", "cls": "cupboard"}}


@pytest.fixture(autouse=True)
def no_token(monkeypatch):
    monkeypatch.delenv(TOKEN_VARIABLE, raising=False)


def send(server, method, path, body=None, headers=None):
    connection = http.client.HTTPConnection(*server.server_address)
    connection.request(method, f"/v1/{path}", body and json.dumps(body), headers or {})
    response = connection.getresponse()
    return response.status, json.load(response)


def ticket(server):
    return f"calls/{send(server, 'POST', 'calls')[1]['id']}"


@pytest.mark.slow
def test_the_command_serves_a_robot_until_it_is_told_to_end():
    line = [sys.executable, "-u", "-m", "lookplangraph", "robot", "serve", TOY, "--port", "0"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]
            assert pursue(TIDY, load_robot(url)).outcome == "done"
        finally:
            process.send_signal(signal.SIGTERM)
        assert "stopped" in process.stdout.read()
    assert process.returncode == 0


def test_every_reply_lost_once_changes_nothing(monkeypatch):
    local, remote, lost = toy(), toy(), set()
    real_send = client.RemoteRobot._send

    def lossy(self, method, path, *rest):
        reply = real_send(self, method, path, *rest)
        lost.symmetric_difference_update({path})
        if path in lost:
            raise ConnectionResetError
        return reply

    monkeypatch.setattr(client.RemoteRobot, "_send", lossy)
    monkeypatch.setattr(client, "_RETRY_PAUSE", 0)
    with serving(remote) as server:
        assert pursue(TIDY, load_robot(server.url)).actions == pursue(TIDY, local).actions
        assert remote.calls == local.calls


def test_a_ticket_starts_one_motion_at_most():
    robot = toy()
    with serving(robot) as server:
        first = ticket(server)
        twins = [threading.Thread(target=send, args=(server, "PUT", first, OPEN)) for _ in range(5)]
        for twin in twins:
            twin.start()
        for twin in twins:
            twin.join()
        assert send(server, "PUT", first, OPEN)[1]["result"]["outcome"] == "success"
        assert send(server, "PUT", first, OPEN | {"skill": "close"})[0] == 409
        late = ticket(server)
        send(server, "POST", "stop")
        assert send(server, "PUT", late, OPEN)[1]["result"]["outcome"] == "failed"
        for _ in range(REMEMBERED_CALLS):
            last = ticket(server)
        assert send(server, "PUT", first, OPEN)[0] == 410
    with serving(robot) as restarted:
        assert send(restarted, "PUT", last, OPEN)[0] == 410
    assert robot.calls.count("open") == 1


def test_a_ticket_is_void_once_a_later_one_is_issued():
    robot = toy()
    with serving(robot) as server:
        overtaken, _ = ticket(server), ticket(server)
        assert send(server, "PUT", overtaken, OPEN)[1]["stopped"]
        assert robot.calls == []


def test_a_slow_skill_is_reported_as_running_and_then_its_fault(monkeypatch):
    monkeypatch.setattr("lookplangraph.robots.http.server.POLL_SECONDS", 0.01)
    finish = threading.Event()
    with serving(toy(open=lambda skill, door: finish.wait(60))) as server:
        call = ticket(server)
        assert send(server, "PUT", call, OPEN)[1] == {"state": "running"}
        monkeypatch.undo()
        finish.set()
        reply = send(server, "PUT", call, OPEN)[1]
    assert reply["state"] == "fault" and "open returned bool" in reply["message"]


@pytest.mark.parametrize(("server_limit", "client_limit"), [(0.5, None), (None, 0.5)])
def test_either_side_stops_a_skill_that_overruns(server_limit, client_limit):
    robot = toy(goto=at_first(1, lambda skill, *args: robot.halted.wait() and Result.failed()))
    with serving(robot, timeout=server_limit) as server:
        assert pursue("near(table)", load_robot(server.url), client_limit).outcome == "done"
    assert robot.calls[:3] == ["goto", "stop", "goto"]


def test_nodes_and_pictures_cross_unchanged():
    table, given = load_scene(TOY_MAP)["table"], []
    robot = toy(look=lambda skill, asset: given.append(asset) or Image.new("RGB", (40, 30), "red"))
    with serving(robot) as server:
        [picture] = load_robot(server.url).look(table)
    assert given == [table]
    assert picture.size == (40, 30)
    assert picture.getpixel((5, 5)) == pytest.approx((255, 0, 0), abs=3)


def test_depth_crosses_with_its_picture():
    metres = np.linspace(0, 2, 24 * 32, dtype=np.float32).reshape(24, 32)
    view = Pictures([Image.new("RGB", (64, 48))], [Depth(metres, 40, 25)])
    with serving(toy(look=lambda skill, asset: view)) as server:
        [depth] = load_robot(server.url).look(load_scene(TOY_MAP)["table"]).depths
    assert (depth.field_of_view, depth.pitch) == (40, 25)
    np.testing.assert_array_equal(depth.metres, view.depths[0].metres)


def test_a_cameras_intrinsics_and_pose_cross_with_a_picture_of_its_own_size():
    depth = Depth(
        np.full((36, 64), 800), intrinsics=(1400, 1400, 960, 540), camera_pose=POSE, scale=1e-3
    )
    view = Pictures([Image.new("RGB", (1920, 1080))], [depth])
    with serving(toy(look=lambda skill, asset: view)) as server:
        got = load_robot(server.url).look(load_scene(TOY_MAP)["table"])
    assert got.images[0].size == (1920, 1080)
    assert (got.depths[0].lens, got.depths[0].camera_pose) == (view.depths[0].lens, POSE)


def test_a_picture_from_a_camera_on_its_side_keeps_its_turns(connect):
    world = connect(toy(look=lambda skill, asset: Pictures([Image.new("RGB", (8, 6))], turns=[1])))
    scene = load_scene(TOY_MAP)
    scene.agent_at = "table"
    assert world.execute(Action.parse("discover(table)"), scene).refusal is None
    assert list(world.look(scene["table"]).turns) == [1]


def test_depth_may_be_sent_as_whole_millimetres():
    units = base64.b64encode(np.full((16, 16), 750, "<u2").tobytes()).decode()
    sent = DepthImage(width=16, units=units, intrinsics=(20, 20, 8, 8))
    np.testing.assert_allclose(sent.depth().metres, 0.75)


@pytest.mark.slow
@pytest.mark.parametrize("remote", [False, True])
def test_a_detectors_box_position_and_picture_come_back_to_the_arm(remote):
    noise = np.random.default_rng(0).integers(0, 255, (1080, 1920, 3), np.uint8)
    apple = Sighting("apple", box=np.array([1500, 20, 1600, 90]), position=[0.1, 0.2, 1])
    view, given = Observation((apple,), pictures=[noise], camera_poses=[np.array(POSE)]), []
    robot = toy(
        look=lambda skill, asset: view,
        pick_up=lambda skill, item: given.append(item) or skill(item),
    )
    with serving(robot) as server:
        assert (
            pursue("holding(apple)", load_robot(server.url) if remote else robot).outcome == "done"
        )
    seen = given[0].seen
    assert (seen.sighting.box, seen.picture.size) == ((1500, 20, 1600, 90), (1920, 1080))
    assert seen.map_position == pytest.approx((4, -0.1, 0.8))


def test_a_stop_by_another_client_ends_the_run_without_a_retry():
    def drive(skill, *args):
        threading.Thread(target=send, args=(server, "POST", "stop")).start()
        robot.halted.wait()
        return Result.failed()

    robot = toy(goto=drive)
    with serving(robot) as server:
        episode = pursue(TIDY, load_robot(server.url))
    assert (episode.outcome, robot.calls.count("goto")) == ("cancelled", 1)


def test_a_token_is_demanded_once_set_and_is_needed_off_loopback(monkeypatch):
    secret = "correct horse battery"
    with serving(toy(), secret) as server:
        monkeypatch.setenv(TOKEN_VARIABLE, "another secret")
        with pytest.raises(SetupError, match="401") as refusal:
            load_robot(server.url)
        assert "secret" not in str(refusal.value)
        assert send(server, "POST", "calls")[0] == 401
        monkeypatch.setenv(TOKEN_VARIABLE, secret)
        assert load_robot(server.url).status().at == "hall"
    for host, token in [("0.0.0.0", None), ("", None), ("robot.invalid", "short")]:
        with pytest.raises(InputError, match=TOKEN_VARIABLE):
            check_exposure(host, token)  # It only compares text: nothing is bound.
    check_exposure("0.0.0.0", secret)


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        ({"skill": "__init__"}, {}, 400),
        ({"skill": "open"}, {}, 400),
        (["open"], {}, 400),
        (None, {"Content-Length": str(MAX_REQUEST_BYTES + 1)}, 413),
        (None, {"Content-Length": "-1"}, 411),
        (OPEN, {"Origin": "null"}, 403),
        (OPEN, {"Host": "robot.invalid"}, 403),
    ],
)
def test_a_bad_request_moves_nothing(body, headers, status):
    robot = toy()
    with serving(robot) as server:
        assert send(server, "PUT", ticket(server), body, headers)[0] == status
        assert robot.calls == []


def test_a_robot_that_does_not_answer_is_one_clear_error(monkeypatch):
    monkeypatch.setattr(client, "PATIENCE", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(SetupError, match="does not answer"):
            load_robot(f"http://127.0.0.1:{ours.getsockname()[1]}")


def test_a_robot_with_a_later_protocol_asks_for_an_upgrade():
    with pytest.raises(InputError, match="Upgrade lookplangraph"):
        RobotDescription.model_validate_json('{"format": 2}')
