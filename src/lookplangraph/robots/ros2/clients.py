"""Clients for ROS actions and services. Every wait for a server has a time limit.

DDS can lose a reply without either side noticing, and a server can die or hang. So a client gives
up with `ServerLostError` if its server disappears, or if no reply comes in the time allowed.
"""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from lookplangraph.robots.base import Result, RobotError
from lookplangraph.robots.ros2.ros_node import RosNode, interface, ros, wait_for
from lookplangraph.robots.ros2.topics import Subscription

_DISCOVERY = 1.0
"""Seconds for a server to discover a new client. Until it has, DDS drops its replies."""
_CHECK_EVERY = 0.1
"""Seconds between checks that a server is still there."""
_STATUS_LAG = 0.3
"""Seconds by which the news of another client's goal may trail the end of ours."""
_KEPT_STATUSES = 5


class NoServerError(RobotError):
    """Nothing serves a name, so no request was sent."""


class ServerLostError(RobotError):
    """A server was sent a request and has not answered it, so the robot may still be moving."""


@dataclass
class WaitLimits:
    """What ends a wait for a server. All the clients of one robot share it."""

    patience: float
    """The seconds for a server to appear, and to accept or reject a goal."""
    reply_seconds: float
    """The seconds for a server to finish a request. The robot sets it for each skill."""
    stopping: threading.Event = field(default_factory=threading.Event)
    """While it is set, no request is sent, and a running goal is cancelled."""


@dataclass(frozen=True)
class GoalOutcome:
    """How a request to a server ended, and the server's result message if it sent one.

    `replaced` means that the server aborted our goal in favour of another client's. `far_enough`
    means that we cancelled the goal because it had got far enough.
    """

    state: Literal["succeeded", "aborted", "cancelled", "rejected", "replaced", "far_enough"]
    result: Any = None


class ServerClient(ABC):
    """The waiting that the clients of actions and of services have in common."""

    def __init__(self, ros_node: RosNode, name: str, type_name: str, limits: WaitLimits) -> None:
        self.name = name
        self.type_name = type_name
        self.type = interface(type_name)
        self._ros_node = ros_node
        self._limits = limits

    @abstractmethod
    def is_ready(self) -> bool:
        """Whether a server has been discovered."""

    def await_ready(self) -> bool:
        """Wait for the server to appear. It returns False if the robot is told to stop first."""
        stopping = self._limits.stopping
        if not wait_for(lambda: stopping.is_set() or self.is_ready(), self._limits.patience):
            raise NoServerError(f"Nothing serves {self.name} as a {self.type_name}.")
        return not stopping.is_set()

    def _await_reply(
        self,
        future: Any,
        request: str,
        seconds: float,
        is_served: Callable[[], bool] = lambda: True,
        meanwhile: Callable[[], None] = lambda: None,
    ) -> Any:
        """Wait for the reply to a request, calling `meanwhile` a few times a second."""
        deadline = time.monotonic() + seconds
        while not wait_for(future.done, _CHECK_EVERY):
            meanwhile()
            if not is_served() and not future.done():
                raise ServerLostError(f"The server of {self.name} died during {request}.")
            if time.monotonic() > deadline:
                raise ServerLostError(f"{self.name} did not answer {request} within {seconds:g} s.")
        return future.result()


class ActionClient(ServerClient):
    """Sends goals to a ROS action, such as Nav2's, and waits for their ends."""

    def __init__(self, ros_node: RosNode, name: str, type_name: str, limits: WaitLimits) -> None:
        super().__init__(ros_node, name, type_name, limits)
        make_client = ros("rclpy.action").ActionClient
        self._client = ros_node.call(make_client, ros_node.node, self.type, name)
        self._statuses = Subscription(
            ros_node,
            f"{name}/_action/status",
            "action_msgs/msg/GoalStatusArray",
            ros("rclpy.qos").qos_profile_action_status_default,
            keep=_KEPT_STATUSES,
        )

    def is_ready(self) -> bool:
        """Whether a server has been discovered, along with its topic of goal statuses."""
        return bool(self._client.server_is_ready() and self.server_ids())

    def server_ids(self) -> set[bytes]:
        """Identify the action's servers. A restarted one has a new id, and knows no old goal."""
        publishers = self._ros_node.publishers(self._statuses.topic)
        return {bytes(publisher.endpoint_gid) for publisher in publishers}

    def run(self, goal: Any, is_enough: Callable[[], bool] = lambda: False) -> GoalOutcome:
        """Send a goal and wait for its end. It is cancelled on a stop, or once `is_enough`."""
        if not self.await_ready():
            return GoalOutcome("cancelled")
        server_ids = self.server_ids()
        handle = self._send(goal)
        if not handle.accepted:
            return GoalOutcome("rejected")
        stopping = self._limits.stopping
        cancellation = None

        def cancel_if_wanted() -> None:
            nonlocal cancellation
            is_pending = cancellation is not None and not _was_refused(cancellation)
            if not is_pending and (stopping.is_set() or is_enough()):
                cancellation = self._ros_node.call(handle.cancel_goal_async)

        try:
            reply = self._await_reply(
                self._ros_node.call(handle.get_result_async),
                "a goal",
                self._limits.reply_seconds,
                is_served=lambda: bool(server_ids & self.server_ids()),
                meanwhile=cancel_if_wanted,
            )
        except ServerLostError:
            self._ros_node.call(handle.cancel_goal_async)  # The server may only be slow.
            raise
        statuses = interface("action_msgs/msg/GoalStatus")
        if reply.status == statuses.STATUS_SUCCEEDED:
            return GoalOutcome("succeeded", reply.result)
        if reply.status == statuses.STATUS_CANCELED:
            had_enough = cancellation is not None and not stopping.is_set()
            return GoalOutcome("far_enough" if had_enough else "cancelled", reply.result)
        was_replaced = wait_for(lambda: self._was_replaced(handle), _STATUS_LAG)
        return GoalOutcome("replaced" if was_replaced else "aborted", reply.result)

    def _send(self, goal: Any) -> Any:
        """Send a goal, and return its handle once the server has accepted or rejected it."""
        sent = self._ros_node.call(self._client.send_goal_async, goal)
        try:
            return self._await_reply(sent, "a goal", self._limits.patience)
        except ServerLostError:
            self._ros_node.call(sent.add_done_callback, _cancel_if_accepted)
            raise

    def _was_replaced(self, handle: Any) -> bool:
        """Nav2 aborts a goal when it is given a later one, as by an operator in RViz."""
        accepted_at: dict[bytes, tuple[int, int]] = {}
        for message in self._statuses.messages():
            for status in message.status_list:
                goal_id, stamp = status.goal_info.goal_id, status.goal_info.stamp
                accepted_at.setdefault(bytes(goal_id.uuid), (stamp.sec, stamp.nanosec))
        ours = accepted_at.get(bytes(handle.goal_id.uuid))
        return ours is not None and max(accepted_at.values()) > ours


class TriggerClient(ServerClient):
    """Calls a `std_srvs/Trigger` service. Unlike a goal, a call cannot be cancelled."""

    def __init__(self, ros_node: RosNode, name: str, limits: WaitLimits) -> None:
        super().__init__(ros_node, name, "std_srvs/srv/Trigger", limits)
        self._client = ros_node.call(ros_node.node.create_client, self.type, name)
        self._is_first_call = True

    def is_ready(self) -> bool:
        """Whether the service has been discovered."""
        return bool(self._client.service_is_ready())

    def trigger(self) -> GoalOutcome:
        """Call the service, and wait for its reply."""
        if not self.await_ready():
            return GoalOutcome("cancelled")
        if self._is_first_call and self._limits.stopping.wait(_DISCOVERY):
            return GoalOutcome("cancelled")
        self._is_first_call = False
        call = self._ros_node.call(self._client.call_async, self.type.Request())
        reply = self._await_reply(call, "a call", self._limits.reply_seconds, self.is_ready)
        return GoalOutcome("succeeded" if reply.success else "aborted", reply)


def not_carried_out(outcome: GoalOutcome, server: str) -> Result:
    """The result of a skill whose goal was rejected, replaced or cancelled."""
    if outcome.state == "rejected":
        return Result.unmet("unable", f"{server} rejected the goal. Is its node active?")
    if outcome.state == "replaced":
        return Result.stopped(f"Another client gave {server} a goal.")
    return Result.stopped(f"The goal of {server} was cancelled.")


def _was_refused(cancellation: Any) -> bool:
    return bool(cancellation.done() and not cancellation.result().goals_canceling)


def _cancel_if_accepted(sent: Any) -> None:
    if sent.result().accepted:
        sent.result().cancel_goal_async()
