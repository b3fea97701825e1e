"""Nav2 drives, a camera's topics look, and the owner's servers do the rest."""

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
    not_carried_out,
)
from lookplangraph.robots.ros2.config import (
    TARGET_ID,
    UNDOCK,
    RosConfig,
    ServerConfig,
    is_name,
    load_config,
)
from lookplangraph.robots.ros2.localisation import NoPoseError, PoseTracker, fill_pose
from lookplangraph.robots.ros2.navigation import Navigator
from lookplangraph.robots.ros2.ros_node import RosNode, interface, process_arguments, wait_for
from lookplangraph.robots.ros2.topics import BatteryTopic, StateTopic
from lookplangraph.scene.node import Node

SKILL = "lookplangraph_interfaces/action/Skill"
_TOPIC_LAG = 2.0
"""The seconds by which a topic may trail the result that it should agree with."""
_HAND_AFTER = {"pick_up": True, "put_on": False, "put_inside": False, "hand_over": False}


class RosRobot(ProxyRobot):
    """The robot of `--robot ros2:FILE`. It has a node of its own."""

    def __init__(self, config_file: str | Path) -> None:
        link, config = _linked(load_config(Path(config_file)))
        self.link, self.config = link, config
        self.timeout, self.runs_whole_cycle = config.timeout, config.runs_whole_cycle
        self.stopping_time = config.patience + _TOPIC_LAG
        self._stopping = threading.Event()
        self._running = threading.Lock()
        self._lost: ServerLostError | None = None
        self._is_docked = False
        self.tracker, self.battery = PoseTracker(link, config), BatteryTopic(link, config)
        self.camera = RosCamera(link, config, self.tracker.tf)
        self.navigator = Navigator(link, config, self.tracker, self._stopping)
        self.hand = None
        if config.holding:
            self.hand = StateTopic(link, [config.resolve(config.holding)], ["std_msgs/msg/Bool"])
        self._servers: dict[ServerConfig, ActionClient | TriggerClient] = {}
        for server in config.skills.values():
            if TARGET_ID not in server.name:
                self.connect(server)

    def goto(self, target: Node, route: Sequence[Node]) -> Result:
        with self._skill():
            if self.offers(UNDOCK) and (self._is_docked or self.battery.is_charging()):
                undocked = self._ask(UNDOCK, [])
                if not undocked.ok:
                    return undocked
            self._is_docked = False
            return self.navigator.goto(target, route)

    def look(self, asset: Node) -> View | Result:
        with self._skill():
            aimed = self._ask("look", [asset]) if self.offers("look") else Result.success()
            if not aimed.ok:
                return aimed
            shot = self.camera.shoot(self._stopping)
            if shot is None:
                return Result.stopped()
            try:
                pose = self.tracker.camera_pose(shot.color)
            except NoPoseError as error:
                if shot.depth is not None:
                    self.link.warn(f"What is seen gets no position in the map. {error}")
                pose = None
            return shot.pictures(pose)

    def offers(self, skill: str) -> bool:
        return skill in self.config.skills

    def perform(self, skill: str, *nodes: Node) -> Result:
        if not self.offers(skill):
            return Result.unmet("unable", f"The robot's configuration maps no server to {skill}.")
        with self._skill():
            result = self._ask(skill, nodes)
            self._is_docked = self._is_docked or (result.ok and skill == CHARGE)
            if result.ok and self.hand and skill in _HAND_AFTER:
                wait_for(lambda: self._holding() == _HAND_AFTER[skill], _TOPIC_LAG)
            return result

    def stop(self) -> None:
        self._stopping.set()
        if not self._running.acquire(timeout=self.config.patience):
            raise RobotError(f"The server did not end its goal within {self.config.patience:g} s.")
        self._running.release()
        if self._lost:
            raise RobotError("The server that had the goal cannot be reached.")

    def status(self) -> Status:
        pose = self.tracker.floor_pose()
        at = self.navigator.standing_at(pose) if pose else None
        return Status(at, self._holding(), pose, self.battery.level())

    def clock(self) -> float:
        return self.link.running_clock(self.config.patience)

    def connect(self, server: ServerConfig) -> ActionClient | TriggerClient:
        """Our side of a skill's server, which is made once."""
        if server not in self._servers:
            link, name, patience = self.link, self.config.resolve(server.name), self.config.patience
            if server.action:
                self._servers[server] = ActionClient(link, name, SKILL, patience)
            else:
                self._servers[server] = TriggerClient(link, name, patience)
        return self._servers[server]

    @contextmanager
    def _skill(self) -> Iterator[None]:
        """While a skill is in here, `stop` reaches it and waits for it."""
        self._stopping.clear()
        with self._running:
            self._lost = None
            try:
                yield
            except ServerLostError as error:
                self._lost = error
                raise

    def _holding(self) -> bool | None:
        message = self.hand.latest(self.config.patience) if self.hand else None
        return None if message is None else bool(message.data)

    def _ask(self, skill: str, nodes: Sequence[Node]) -> Result:
        mapped = self.config.skills[skill]
        if TARGET_ID not in mapped.name:
            return self._request(self.connect(mapped), skill, nodes)
        target = nodes[-1].id if nodes else ""
        name = mapped.name.replace(TARGET_ID, target)
        with suppress(NoServerError):
            if is_name(name):
                own = ServerConfig(action=name) if mapped.action else ServerConfig(service=name)
                return self._request(self.connect(own), skill, nodes)
        return Result.unmet("unable", f"Nothing serves {name}, for {skill} with {target}.")

    def _request(
        self, server: ActionClient | TriggerClient, skill: str, nodes: Sequence[Node]
    ) -> Result:
        if isinstance(server, TriggerClient):
            end = server.trigger(self._stopping)
        else:
            goal = server.type.Goal(skill=skill, arguments=list(map(self._argument, nodes)))
            end = server.pursue(goal, self._stopping)
        if end.state not in ("succeeded", "aborted"):
            return not_carried_out(end, server.name)
        outcome: Any = getattr(end.result, "outcome", "")
        if outcome in ("", "success"):
            outcome = "success" if end.state == "succeeded" else "failed"
        if outcome not in get_args(Ending):
            raise RobotError(f"{server.name} ended {skill} with the unknown outcome {outcome!r}.")
        return Result(outcome, end.result.message)

    def _argument(self, node: Node) -> Any:
        argument = interface("lookplangraph_interfaces/msg/Argument")(
            id=node.id,
            class_name=node.cls,
            attributes=list(node.attributes),
            source_id=node.source_id or "",
        )
        seen = node.seen
        position = (seen and seen.map_position) or node.position
        if position:
            argument.pose.header.frame_id = self.config.map_frame
            argument.pose.header.stamp = self.link.stamp()
            fill_pose(argument.pose.pose, position, node.yaw or 0.0)
        if seen and seen.sighting.box:
            left, top, right, bottom = (max(0, round(edge)) for edge in seen.sighting.box)
            argument.box.x_offset, argument.box.y_offset = left, top
            argument.box.width, argument.box.height = right - left, bottom - top
        return argument


def _linked(config: RosConfig) -> tuple[RosNode, RosConfig]:
    """Start the node. A launch file's namespace and `use_sim_time` then count as the file's own."""
    name = f"lookplangraph_robot_{secrets.token_hex(3)}"
    own = ["-r", f"__node:={name}"]  # A launch file's name is for the agent's node.
    if config.use_sim_time:
        own += ["-p", "use_sim_time:=true"]
    link = RosNode(name, process_arguments(), f"/{config.namespace}", own)
    launched = {
        "namespace": link.node.get_namespace().strip("/"),
        "use_sim_time": link.node.get_parameter("use_sim_time").value,
    }
    return link, config.model_copy(update=launched)
