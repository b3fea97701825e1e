"""A stand-in for a robot's own nodes: Nav2, a localiser, a camera, a battery and an arm.

It runs as a process of its own. Each line of its input is a JSON object of settings, and is
answered with a line about its state. A `namespace` among them starts a fresh robot there.
"""

import json
import math
import queue
import sys
import threading
import time
from dataclasses import dataclass, field
from importlib.resources import files

import rclpy
import shapely
from camera_drivers import OPTICAL, messages, topics_of
from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped, TransformStamped
from lookplangraph_interfaces.action import Skill
from nav2_msgs.action import ComputePathToPose, NavigateToPose
from navfn import Costmap
from pyrobosim.core import WorldYamlLoader
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from rclpy.task import Future
from rclpy.time import Time
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import BatteryState
from std_msgs.msg import Bool, Header
from std_srvs.srv import Trigger
from tf2_msgs.msg import TFMessage

WORLD = files("pyrobosim") / "data" / "test_world.yaml"
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
FAILED_TO_MAKE_PROGRESS, NO_VALID_PATH = 105, 208
ODOM = (1.0, 2.0)
"""Where the odometry's origin is in the map. Its x points along the map's y."""
CAMERA_TURNS = {"level": (-0.5, 0.5, -0.5, 0.5), "on its side": (0, 0.5**0.5, 0, 0.5**0.5)}
TIME_SPEED = 200
"""Simulated seconds in a real one."""


@dataclass
class StandInSettings:
    """How the stand-in is built, and what it is to get wrong."""

    namespace: str
    drives: list[str] = field(default_factory=list)
    """How the next drives go wrong: stall, reject, abort, no_path, stick or lie."""
    outcomes: list[str] = field(default_factory=list)
    """How the next skills go wrong: stall, silent (never answer), abort, or what is unmet."""
    floor: list[list[float]] = field(default_factory=list)
    furniture: list[list[float]] = field(default_factory=list)
    """Rectangles, in place of pyrobosim's world."""
    stops_short: float = 0
    """Nav2's goal checker allows up to 0.25 m."""
    pace: int = 4
    """Cells of a path in a tick."""
    has_planner: bool = True
    has_error_codes: bool = True
    localiser: str = "amcl"
    """Or `tf alone`, as slam_toolbox is until the robot has moved, or `topic alone`."""
    driver: str = "realsense"
    camera: str = "working"
    """Or silent, late, or lossy: its depth never arrives."""
    camera_in_tf: str | None = None
    frames: dict[str, str] = field(default_factory=dict)
    """For a piece of furniture, the stem of a real frame's files."""
    battery: float | None = None
    sim_time: bool = False


class StandInRobot:
    """One node with all the servers and topics. Each action's goal is run by a generator."""

    def __init__(self, world, settings):
        self.world, self.settings, self.costmap = world, settings, costmap_of(world, settings)
        self.at, self.goals, self.skills, self.holding = (0.0, 0.0, 0.0), [], [], False
        self.running, self.born = [], time.monotonic()
        self.node = node = rclpy.create_node("robot", namespace=f"/{settings.namespace}")
        publisher = node.create_publisher
        self.clock = settings.sim_time and publisher(Clock, "/clock", 1)
        self.tf = settings.localiser != "topic alone" and publisher(TFMessage, "tf", 100)
        self.pose = publisher(PoseWithCovarianceStamped, "amcl_pose", LATCHED)
        if settings.camera_in_tf:
            turn = CAMERA_TURNS[settings.camera_in_tf]
            mount = link(self.header("base_link"), OPTICAL, (0, 0, 1.2), turn)
            publisher(TFMessage, "tf_static", LATCHED).publish(TFMessage(transforms=[mount]))
        if settings.battery is not None:
            battery = publisher(BatteryState, "battery_state", qos_profile_sensor_data)
            state = BatteryState(percentage=settings.battery)
            node.create_timer(0.2, lambda: battery.publish(state))
        self.camera = [
            (publisher(type(messages(None)[kind]), topic, qos_profile_sensor_data), kind, frame)
            for topic, (kind, frame) in topics_of(settings.driver).items()
        ]
        self.servers = [self.serve(Skill, "arm/skill", self.skill)]
        if settings.has_planner:
            self.servers.append(self.serve(ComputePathToPose, "compute_path_to_pose", self.plan))
        self.servers.append(
            self.serve(NavigateToPose, "navigate_to_pose", self.drive, goal_callback=self.admit)
        )
        node.create_service(
            Trigger, "lamp/on", self.switch, callback_group=ReentrantCallbackGroup()
        )
        self.hand = publisher(Bool, "gripper/holding", LATCHED)
        node.create_timer(0.02, self.tick)
        node.create_timer(0.1, self.broadcast)
        node.create_timer(0.2, self.stream)
        self.report()

    def serve(self, action, name, steps, **options):
        """`steps` is a generator, which is advanced once a tick and returns the result."""

        async def execute(handle):
            self.running.append((steps(handle), ending := Future()))
            return await ending

        options["cancel_callback"] = lambda handle: CancelResponse.ACCEPT
        options["callback_group"] = ReentrantCallbackGroup()
        return ActionServer(self.node, action, name, execute, **options)

    def tick(self):
        if self.clock:
            self.clock.publish(Clock(clock=self.header().stamp))
        for steps, ending in list(self.running):
            try:
                next(steps)
            except StopIteration as end:
                self.running.remove((steps, ending))
                ending.set_result(end.value)

    def admit(self, goal):
        if self.settings.drives[:1] == ["reject"]:
            self.settings.drives.pop(0)
            return GoalResponse.REJECT
        return GoalResponse.ACCEPT

    def plan(self, handle):
        yield
        wanted, result = handle.request.goal.pose.position, ComputePathToPose.Result()
        path = self.costmap.path(self.at[:2], (wanted.x, wanted.y))
        if not path or self.settings.drives[:1] == ["no_path"]:
            handle.abort()
            return result
        for x, y in path:
            stamped = PoseStamped()
            stamped.pose.position.x, stamped.pose.position.y = x, y
            result.path.poses.append(stamped)
        handle.succeed()
        return result

    def drive(self, handle):
        wanted, settings = handle.request.pose.pose, self.settings
        x, y = wanted.position.x, wanted.position.y
        yaw = 2 * math.atan2(wanted.orientation.z, wanted.orientation.w)
        self.goals.append(record := {"pose": [x, y, yaw], "state": "driving"})
        fault = settings.drives.pop(0) if settings.drives else None

        def aborted(code):
            record["state"] = "aborted"
            handle.abort()
            return NavigateToPose.Result(error_code=code * settings.has_error_codes)

        path = self.costmap.path(self.at[:2], (x, y))
        if fault in ("abort", "no_path") or not path:
            return aborted(FAILED_TO_MAKE_PROGRESS if fault == "abort" else NO_VALID_PATH)
        stop = next(
            n for n, at in enumerate(path) if math.dist(at, path[-1]) <= settings.stops_short
        )
        ahead = [*path[: stop : settings.pace], path[stop]]
        if fault == "lie":
            ahead = []
        elif fault == "stall":
            ahead = ahead[: len(ahead) // 2]
        while ahead or fault == "stall":
            if handle.is_cancel_requested:
                record["state"] = "cancelled"
                handle.canceled()
                return NavigateToPose.Result()
            if self.goals[-1] is not record:  # As Nav2 does, when it is given another goal.
                return aborted(0)
            if ahead:
                self.at = (*ahead.pop(0), yaw)
                self.report()
            else:
                record["state"] = "stalled"
            yield
        if fault == "stick":
            return aborted(FAILED_TO_MAKE_PROGRESS)
        record["state"] = "succeeded"
        handle.succeed()
        return NavigateToPose.Result()

    def skill(self, handle):
        name, outcomes = handle.request.skill, self.settings.outcomes
        self.skills.append([name, *map(argument_as_data, handle.request.arguments)])
        outcome = outcomes.pop(0) if outcomes else ""
        while outcome in ("stall", "silent"):
            if handle.is_cancel_requested and outcome == "stall":
                handle.canceled()
                return Skill.Result()
            yield
        if outcome:
            handle.abort()
            return Skill.Result(outcome="" if outcome == "abort" else outcome, message="It broke.")
        self.holding = {"pick_up": True, "put_on": False}.get(name, self.holding)
        self.report()
        handle.succeed()
        return Skill.Result()

    async def switch(self, request, response):
        self.skills.append(["lamp/on"])
        if self.settings.outcomes[:1] == ["silent"]:
            self.settings.outcomes.pop(0)
            await Future()
        response.success = True
        return response

    def header(self, frame="map", ago=0):
        seconds = (time.monotonic() - self.born) * TIME_SPEED + 1 if self.clock else time.time()
        return Header(frame_id=frame, stamp=Time(nanoseconds=int((seconds - ago) * 1e9)).to_msg())

    def report(self):
        estimate = PoseWithCovarianceStamped(header=self.header())
        pose, (x, y, yaw) = estimate.pose.pose, self.at
        pose.position.x, pose.position.y = x, y
        pose.orientation.z, pose.orientation.w = math.sin(yaw / 2), math.cos(yaw / 2)
        if self.settings.localiser != "tf alone":
            self.pose.publish(estimate)
        self.broadcast()
        self.hand.publish(Bool(data=self.holding))

    def broadcast(self):
        """As AMCL does, it dates its own transform a second ahead."""
        if not self.tf:
            return
        x, y, yaw = self.at
        base = y - ODOM[1], ODOM[0] - x, 0
        links = [
            link(self.header("map", ago=-1), "odom", (*ODOM, 0), about_z(math.pi / 2)),
            link(self.header("odom"), "base_link", base, about_z(yaw - math.pi / 2)),
        ]
        self.tf.publish(TFMessage(transforms=links))

    def stream(self):
        mode = self.settings.camera
        stamp = self.header(ago=3600 if mode == "late" else 0).stamp
        for topic, kind, frame in self.camera:
            is_lost = mode == "silent" or (mode == "lossy" and kind == "depth")
            if topic.get_subscription_count() and not is_lost:
                message = messages(self.settings.frames.get(self.facing()))[kind]
                message.header = Header(frame_id=frame, stamp=stamp)
                topic.publish(message)

    def facing(self):
        """The furniture nearest to the spot just ahead."""
        x, y, yaw = self.at
        spot = x + 0.8 * math.cos(yaw), y + 0.8 * math.sin(yaw)
        return min(
            self.world.locations, key=lambda at: math.dist(spot, (at.pose.x, at.pose.y))
        ).name

    def state(self):
        return {
            "pose": self.at,
            "facing": self.facing(),
            "goals": self.goals,
            "skills": self.skills,
        }

    def close(self):
        for server in self.servers:
            server.destroy()
        self.node.destroy_node()


def argument_as_data(argument):
    at, box = argument.pose.pose.position, argument.box
    return {
        "id": argument.id,
        "class": argument.class_name,
        "position": [at.x, at.y, at.z] if argument.pose.header.frame_id == "map" else None,
        "box": [box.x_offset, box.y_offset, box.width, box.height],
    }


def costmap_of(world, settings):
    if settings.floor:
        floor = [shapely.box(*each) for each in settings.floor]
        return Costmap(floor, [shapely.box(*each) for each in settings.furniture], radius=0.25)
    floor = [part.polygon for part in (*world.rooms, *world.hallways)]
    return Costmap(floor, [location.polygon for location in world.locations], radius=0.1)


def about_z(yaw):
    return 0, 0, math.sin(yaw / 2), math.cos(yaw / 2)


def link(header, child, xyz, quaternion):
    stamped = TransformStamped(header=header, child_frame_id=child)
    at, turn = stamped.transform.translation, stamped.transform.rotation
    at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w = map(float, (*xyz, *quaternion))
    return stamped


def listen(lines, executor):
    for line in sys.stdin:
        lines.put(json.loads(line))
        executor.wake()
    lines.put(None)


def main():
    world = WorldYamlLoader().from_file(WORLD)
    world.robots[0].stop_sensor_threads()
    rclpy.init()
    executor, lines, robot = SingleThreadedExecutor(), queue.Queue(), None
    threading.Thread(target=listen, args=(lines, executor), daemon=True).start()
    while True:
        executor.spin_once(timeout_sec=0.1)
        if lines.empty():
            continue
        if (settings := lines.get()) is None:
            return
        if "namespace" in settings:
            if robot:
                executor.remove_node(robot.node)
                robot.close()
            robot = StandInRobot(world, StandInSettings(**settings))
            executor.add_node(robot.node)
        vars(robot.settings).update(settings)
        print(json.dumps(robot.state()), flush=True)


if __name__ == "__main__":
    main()
