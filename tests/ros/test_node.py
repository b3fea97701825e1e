"""`lookplangraph ros` in its own process, between this one and the stand-in."""

import json
import signal
import subprocess
import sys
from contextlib import closing

import pytest
from ros.rig import PATIENCE, WORLD, Rig, soon

from lookplangraph import LastingMemory
from lookplangraph.robots.ros2.ros_node import RosNode, interface, ros
from lookplangraph.robots.ros2.topics import Subscription

TEXT = "std_msgs/msg/String"


class Client:
    def __init__(self, rig, memory, *options):
        line = [sys.executable, "-m", "lookplangraph", "ros", WORLD, "--robot", rig.spec()]
        line += ["--memory", memory]
        self.process = subprocess.Popen([*line, *options, "--ros-args", "-r", "__node:=agent"])
        self.rig, self.ros_node = rig, RosNode("client", namespace=f"/{rig.namespace}")
        self.ros_node.call(self._connect, self.ros_node.node)
        soon(lambda: self._action.server_is_ready() and self._requests.get_subscription_count())
        soon(self.markers.messages)

    def _connect(self, node):
        qos = ros("rclpy.qos")
        latched = qos.QoSProfile(depth=1, durability=qos.DurabilityPolicy.TRANSIENT_LOCAL)
        self._type = interface("lookplangraph_interfaces/action/FollowInstruction")
        self._action = ros("rclpy.action").ActionClient(
            node, self._type, "agent/follow_instruction"
        )
        self._requests = node.create_publisher(interface(TEXT), "agent/request", 10)
        self._replies = Subscription(self.ros_node, "agent/reply", TEXT, 10, keep=100)
        markers = "agent/markers", "visualization_msgs/msg/MarkerArray"
        self.alarms = Subscription(self.ros_node, "agent/alarms", TEXT, latched)
        self.markers = Subscription(self.ros_node, *markers, latched)

    def send(self, **request):
        """The goal's handle, and a function that waits for its state and its result."""
        self.feedback = heard = []
        goal, hear = self._type.Goal(**request), lambda message: heard.append(message.feedback)
        sent = self.ros_node.call(self._action.send_goal_async, goal, hear)
        soon(sent.done)
        ending = self.ros_node.call(sent.result().get_result_async)

        def end():
            soon(ending.done)
            states = {4: "succeeded", 5: "cancelled", 6: "aborted"}
            return states[ending.result().status], ending.result().result

        return sent.result(), end

    def say(self, text):
        self._requests.publish(interface(TEXT)(data=text))

    def ask(self, text):
        earlier = len(self._replies.messages())
        self.say(text)
        return soon(lambda: self._replies.messages()[: -earlier or None])[-1].data

    def close(self):
        self.process.kill()
        self.process.wait()
        self.ros_node.close()


@pytest.fixture(scope="module")
def node(stand_in, tmp_path_factory):
    rig = Rig(stand_in, "served", tmp_path_factory.mktemp("node"), {})
    with closing(Client(rig, tmp_path_factory.mktemp("store") / "memory", "--confirm")) as client:
        yield client


def confirm_all(node):
    soon(lambda: any(each.type == "question" for each in node.feedback))
    node.say("yes to all")


def test_the_action_gives_feedback_and_the_episode(node):
    _, end = node.send(goal="near(counter0)")
    confirm_all(node)
    state, result = end()
    assert (state, result.outcome, node.rig["facing"]) == ("succeeded", "done", "counter0")
    assert json.loads(result.episode_json)["goal"] == "near(counter0)"
    acted = soon(lambda: [each for each in node.feedback if each.type == "acted"])
    assert json.loads(acted[0].event_json)["args"] == ["counter0"]


def test_a_wrong_goal_is_aborted_with_its_cause(node):
    state, result = node.send(goal="near(")[1]()
    assert (state, result.outcome) == ("aborted", "error")
    assert "The goal is wrong" in result.message


def test_a_second_goal_waits_and_a_cancel_reaches_nav2(node):
    node.rig.stand_in.tell(drives=["stall"])
    handle, end = node.send(goal="near(my_desk)")
    confirm_all(node)
    node.rig.until_stalled()
    second, second_end = node.send(goal="near(table0)")
    assert "near(table0)" in node.ask("What are you doing?")
    node.ros_node.call(second.cancel_goal_async)
    assert second_end()[0] == "cancelled"
    node.ros_node.call(handle.cancel_goal_async)
    state, result = end()
    assert (state, result.outcome, node.rig.drives()[-1]) == ("cancelled",) * 3


def test_a_spoken_request_is_asked_about_carried_out_and_stopped(node):
    assert node.ask("Go to the table").startswith("May I")
    assert node.ask("yes to all").startswith("Done")
    assert node.rig["facing"] == "table0"
    node.rig.stand_in.tell(drives=["stall"])
    assert node.ask("Go to the desk").startswith("May I")
    node.say("Yes.")
    node.rig.until_stalled()
    assert node.ask("Stop!").startswith("Cancelled")
    assert node.rig.drives()[-1] == "cancelled"


def test_memory_is_published_as_markers(node):
    [array] = node.markers.messages()
    at = {each.text: each.pose.position for each in array.markers if each.ns.endswith("names")}
    assert (at["my_desk"].x, at["my_desk"].y) == pytest.approx((3.15, 3.65))
    assert (at["soda"].x, at["soda"].y) == pytest.approx((3.15, 3.65))
    assert {each.header.frame_id for each in array.markers} == {"map"}


def test_ending_the_node_stops_the_robot_and_tells_the_client(node):
    node.rig.stand_in.tell(drives=["stall"])
    _, end = node.send(goal="near(counter0)")
    confirm_all(node)
    node.rig.until_stalled()
    node.process.send_signal(signal.SIGTERM)
    assert end()[1].outcome == "cancelled"
    assert (node.process.wait(PATIENCE), node.rig.drives()[-1]) == (0, "cancelled")


def test_an_alarm_is_published_until_it_is_acknowledged(stand_in, tmp_path):
    LastingMemory(tmp_path / "memory").safety.raise_alarm("The stove may still be on.")
    with closing(Client(Rig(stand_in, "alarmed", tmp_path, {}), tmp_path / "memory")) as node:
        assert "stove" in json.loads(soon(node.alarms.messages)[0].data)[0]["text"]
        node.say("Acknowledge the alarm")
        soon(lambda: node.alarms.messages()[0].data == "[]")
