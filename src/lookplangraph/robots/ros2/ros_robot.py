"""A robot on ROS 2: Nav2 drives it, a camera's topics look, and the owner's servers do the rest."""

import secrets
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, get_args

from lookplangraph.robots.base import CHARGE, Ending, Result, RobotError, Status, View
from lookplangraph.robots.proxy import ProxyRobot
from lookplangraph.robots.ros2.camera import RosCamera
from lookplangraph.robots.ros2.clients import (
    ActionClient,
    NoServerError,
    ServerLostError,
    TriggerClient,
    WaitLimits,
    not_carried_out,
)
from lookplangraph.robots.ros2.config import (
    TARGET_ID,
    UNDOCK,
    RosConfig,
    ServerConfig,
    is_ros_name,
    load_config,
)
from lookplangraph.robots.ros2.localisation import NoPoseError, PoseTracker, fill_pose
from lookplangraph.robots.ros2.navigation import Navigator
from lookplangraph.robots.ros2.ros_node import RosNode, interface, process_arguments, wait_for
from lookplangraph.robots.ros2.topics import BatteryTopic, StateTopic
from lookplangraph.scene.node import Node

SKILL_ACTION = "lookplangraph_interfaces/action/Skill"
_TOPIC_LAG = 2.0
"""The seconds by which a topic may trail the result that it should agree with."""
_IS_HOLDING_AFTER = {"pick_up": True, "put_on": False, "put_inside": False, "hand_over": False}


class RosRobot(ProxyRobot):
    """Stands for a robot on ROS 2, for `--robot ros2:FILE`. It has a node of its own."""

    def __init__(self, config_file: str | Path) -> None:
        ros_node, config = _start_node(load_config(Path(config_file)))
        self.ros_node = ros_node
        self.config = config
        self.timeout = config.timeout
        self.stopping_time = config.patience + _TOPIC_LAG
        self.runs_whole_cycle = config.runs_whole_cycle
        self._limits = WaitLimits(config.patience, config.timeout)
        self._running = threading.Lock()
        self._has_lost_server = False
        self._is_docked = False

        self.tracker = PoseTracker(ros_node, config)
        self.battery = BatteryTopic(ros_node, config)
        self.camera = RosCamera(ros_node, config, self.tracker.tf)
        self.navigator = Navigator(ros_node, config, self.tracker, self._limits)
        self.hand: StateTopic | None = None
        if config.holding:
            topic = config.resolve(config.holding)
            self.hand = StateTopic(ros_node, [topic], ["std_msgs/msg/Bool"])
        self._clients: dict[ServerConfig, ActionClient | TriggerClient] = {}
        for server in config.skills.values():
            if TARGET_ID not in server.name:
                self.client_for(server)  # Discovery then has a head start.

    def goto(self, target: Node, route: Sequence[Node]) -> Result:
        """Leave the dock if need be, and have Nav2 drive along the route."""
        with self._running_skill():
            if self.offers(UNDOCK) and (self._is_docked or self.battery.is_charging()):
                undocked = self._run_on_server(UNDOCK, [])
                if not undocked.ok:
                    return undocked
            self._is_docked = False
            return self.navigator.goto(target, route)

    def look(self, asset: Node) -> View | Result:
        """Aim the camera if there is a server for that, and take a picture."""
        with self._running_skill():
            if self.offers("look"):
                aimed = self._run_on_server("look", [asset])
                if not aimed.ok:
                    return aimed
            capture = self.camera.capture(self._limits.stopping)
            if capture is None:
                return Result.stopped()
            try:
                pose = self.tracker.camera_pose(capture.color)
            except NoPoseError as error:
                if capture.depth is not None:
                    self.ros_node.warn(f"What is seen gets no position in the map. {error}")
                pose = None
            return capture.pictures(pose)

    def offers(self, skill: str) -> bool:
        """Whether the robot's file names a server for the skill."""
        return skill in self.config.skills

    def perform(self, skill: str, *nodes: Node) -> Result:
        """Send a skill to its server, and give the hand's topic time to catch up with it."""
        if not self.offers(skill):
            return Result.unmet("unable", f"The robot's configuration maps no server to {skill}.")
        with self._running_skill():
            result = self._run_on_server(skill, nodes)
            if result.ok and skill == CHARGE:
                self._is_docked = True
            if result.ok and self.hand and skill in _IS_HOLDING_AFTER:
                wait_for(lambda: self._is_holding() == _IS_HOLDING_AFTER[skill], _TOPIC_LAG)
            return result

    def stop(self) -> None:
        """Cancel the running goal. It raises `RobotError` unless the server confirms the end."""
        self._limits.stopping.set()
        if not self._running.acquire(timeout=self.config.patience):
            raise RobotError(f"The server did not end its goal within {self.config.patience:g} s.")
        self._running.release()
        if self._has_lost_server:
            raise RobotError("The server that had the goal cannot be reached.")

    def status(self) -> Status:
        """Report the pose, the hand, the battery, and the last drive's target if still there."""
        pose = self.tracker.floor_pose()
        at = self.navigator.standing_at(pose) if pose else None
        return Status(at, self._is_holding(), pose, self.battery.level())

    def clock(self) -> float:
        """ROS time in seconds, which is the simulator's if `use_sim_time` is set."""
        return self.ros_node.running_clock(self.config.patience)

    def client_for(self, server: ServerConfig) -> ActionClient | TriggerClient:
        """The client of a skill's server. It is made when it is first asked for."""
        if server not in self._clients:
            ros_node, name = self.ros_node, self.config.resolve(server.name)
            if server.action:
                self._clients[server] = ActionClient(ros_node, name, SKILL_ACTION, self._limits)
            else:
                self._clients[server] = TriggerClient(ros_node, name, self._limits)
        return self._clients[server]

    @contextmanager
    def _running_skill(self) -> Iterator[None]:
        """Mark a skill as running, so that `stop` reaches it and waits for it."""
        self._limits.stopping.clear()
        with self._running:
            # A skill that overruns is first told to stop. Only after that is its server given up.
            time_limit = self.skill_time_limit or self.timeout
            self._limits.reply_seconds = time_limit + self.stopping_time
            self._has_lost_server = False
            try:
                yield
            except ServerLostError:
                self._has_lost_server = True
                raise

    def _is_holding(self) -> bool | None:
        if self.hand is None:
            return None
        message = self.hand.latest(self.config.patience)
        return None if message is None else bool(message.data)

    def _run_on_server(self, skill: str, nodes: Sequence[Node]) -> Result:
        server = self.config.skills[skill]
        if TARGET_ID not in server.name:
            return self._request(server, skill, nodes)
        # Each thing has a server of its own. If one has none, the robot is not at fault.
        target = nodes[-1].id if nodes else ""
        name = server.name.replace(TARGET_ID, target)
        if is_ros_name(name):
            own = ServerConfig(action=name) if server.action else ServerConfig(service=name)
            with suppress(NoServerError):
                return self._request(own, skill, nodes)
        return Result.unmet("unable", f"Nothing serves {name}, for {skill} with {target}.")

    def _request(self, server: ServerConfig, skill: str, nodes: Sequence[Node]) -> Result:
        client = self.client_for(server)
        if isinstance(client, TriggerClient):
            end = client.trigger()
        else:
            arguments = [self._argument_message(node) for node in nodes]
            end = client.run(client.type.Goal(skill=skill, arguments=arguments))
        if end.state not in ("succeeded", "aborted"):
            return not_carried_out(end, client.name)
        outcome: Any = getattr(end.result, "outcome", "")
        if outcome in ("", "success"):
            outcome = "success" if end.state == "succeeded" else "failed"
        if outcome not in get_args(Ending):
            raise RobotError(f"{client.name} ended {skill} with the unknown outcome {outcome!r}.")
        return Result(outcome, end.result.message)

    def _argument_message(self, node: Node) -> Any:
        argument = interface("lookplangraph_interfaces/msg/Argument")(
            id=node.id,
            class_name=node.cls,
            attributes=list(node.attributes),
            source_id=node.source_id or "",
        )
        seen = node.seen
        position = seen.map_position if seen and seen.map_position else node.position
        if position:
            argument.pose.header.frame_id = self.config.map_frame
            argument.pose.header.stamp = self.ros_node.stamp()
            fill_pose(argument.pose.pose, position, node.yaw or 0.0)
        if seen and seen.sighting.box:
            left, top, right, bottom = (max(0, round(edge)) for edge in seen.sighting.box)
            argument.box.x_offset, argument.box.y_offset = left, top
            argument.box.width, argument.box.height = right - left, bottom - top
        return argument


def _start_node(config: RosConfig) -> tuple[RosNode, RosConfig]:
    """Start the node, and add a launch file's namespace and `use_sim_time` to the configuration."""
    name = f"lookplangraph_robot_{secrets.token_hex(3)}"
    overrides = ["-r", f"__node:={name}"]  # A launch file's name is for the agent's node.
    if config.use_sim_time:
        overrides += ["-p", "use_sim_time:=true"]
    ros_node = RosNode(name, process_arguments(), f"/{config.namespace}", overrides)
    launched = {
        "namespace": ros_node.node.get_namespace().strip("/"),
        "use_sim_time": ros_node.node.get_parameter("use_sim_time").value,
    }
    return ros_node, config.model_copy(update=launched)
