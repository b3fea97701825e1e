"""Asks an action or a service for something, and never waits for one that has gone."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from lookplangraph.robots.base import Result, RobotError
from lookplangraph.robots.ros2.ros_node import RosNode, interface, ros, seconds_of, wait_for
from lookplangraph.robots.ros2.topics import Subscription

_DISCOVERY = 1.0
"""Seconds for a server to discover a new client. Until it has, DDS drops its replies."""
_CHECK_EVERY = 0.1
"""Seconds between checks that a server is still there."""
_STATUS_LAG = 0.3
"""Seconds by which the news of another client's goal may trail the end of ours."""
_KEPT_STATUSES = 5


class ServerLostError(RobotError):
    """A server has a request of ours, and cannot be heard."""


@dataclass(frozen=True)
class GoalOutcome:
    """How a goal ended. `replaced` is an abort in favour of another client's goal.

    `enough` is our own cancelling of a goal that had got far enough.
    """

    state: Literal["succeeded", "aborted", "cancelled", "rejected", "replaced", "enough"]
    result: Any = None


class ActionClient:
    """Our side of an action."""

    def __init__(self, link: RosNode, name: str, type_name: str, patience: float) -> None:
        self.name, self.type_name, self.type = name, type_name, interface(type_name)
        self._link, self._patience = link, patience
        self._client = link.call(ros("rclpy.action").ActionClient, link.node, self.type, name)
        status = f"{name}/_action/status", "action_msgs/msg/GoalStatusArray"
        qos = ros("rclpy.qos").qos_profile_action_status_default
        self._statuses = link.call(Subscription, link, *status, qos, _KEPT_STATUSES)

    def is_ready(self) -> bool:
        return bool(self._client.server_is_ready() and self.instances())

    def instances(self) -> set[bytes]:
        """Who serves it. A server that was restarted is another, and knows no goal of ours."""
        publishers = self._link.publishers(self._statuses.topic)
        return {bytes(publisher.endpoint_gid) for publisher in publishers}

    def await_ready(self, stopping: threading.Event) -> bool:
        """Wait for the server to appear. False if it was told to stop first."""
        return _wait_until_ready(self, stopping, self._patience)

    def pursue(
        self, goal: Any, stopping: threading.Event, is_enough: Callable[[], bool] = lambda: False
    ) -> GoalOutcome:
        """Send a goal and wait for its end. It is cancelled on `stopping`, or once `is_enough`."""
        if not self.await_ready(stopping):
            return GoalOutcome("cancelled")
        servers = self.instances()
        handle = self._send(goal)
        if not handle.accepted:
            return GoalOutcome("rejected")
        ending = self._link.call(handle.get_result_async)
        cancelling = None
        while not wait_for(ending.done, _CHECK_EVERY):
            is_asked = cancelling is not None and not _was_refused(cancelling)
            if not is_asked and (stopping.is_set() or is_enough()):
                cancelling = self._link.call(handle.cancel_goal_async)
            if not servers & self.instances() and not ending.done():
                raise ServerLostError(f"The server of {self.name} died during a goal.")
        answer, status = ending.result(), interface("action_msgs/msg/GoalStatus")
        if answer.status == status.STATUS_SUCCEEDED:
            return GoalOutcome("succeeded", answer.result)
        if answer.status == status.STATUS_CANCELED:
            is_ours = cancelling is not None and not stopping.is_set()
            return GoalOutcome("enough" if is_ours else "cancelled", answer.result)
        replaced = wait_for(lambda: self._was_replaced(handle), _STATUS_LAG)
        return GoalOutcome("replaced" if replaced else "aborted", answer.result)

    def _send(self, goal: Any) -> Any:
        sent = self._link.call(self._client.send_goal_async, goal)
        if not wait_for(sent.done, self._patience):
            self._link.call(sent.add_done_callback, _cancel_if_accepted)
            raise ServerLostError(f"{self.name} did not answer a goal within {self._patience:g} s.")
        return sent.result()

    def _was_replaced(self, handle: Any) -> bool:
        """Nav2 aborts a goal when it is given another, as by an operator in RViz."""
        heard = self._statuses.messages()
        goals = [status.goal_info for message in heard for status in message.status_list]
        ours = [goal for goal in goals if goal.goal_id == handle.goal_id]
        accepted = seconds_of(ours[0].stamp if ours else handle.stamp)
        return bool(ours) and any(seconds_of(goal.stamp) > accepted for goal in goals)


class TriggerClient:
    """Our side of a `std_srvs/Trigger`. A call cannot be cancelled."""

    type_name = "std_srvs/srv/Trigger"

    def __init__(self, link: RosNode, name: str, patience: float) -> None:
        self.name, self.type = name, interface(self.type_name)
        self._link, self._patience = link, patience
        self._client = link.call(link.node.create_client, self.type, name)
        self._is_new = True

    def is_ready(self) -> bool:
        return bool(self._client.service_is_ready())

    def trigger(self, stopping: threading.Event) -> GoalOutcome:
        if not _wait_until_ready(self, stopping, self._patience):
            return GoalOutcome("cancelled")
        if self._is_new and stopping.wait(_DISCOVERY):
            return GoalOutcome("cancelled")
        self._is_new = False
        call = self._link.call(self._client.call_async, self.type.Request())
        while not wait_for(call.done, _CHECK_EVERY):
            if not self.is_ready() and not call.done():
                raise ServerLostError(f"The server of {self.name} died during a call.")
        return GoalOutcome("succeeded" if call.result().success else "aborted", call.result())


class NoServerError(RobotError):
    """Nothing serves a name, so no request was sent."""

    def __init__(self, server: ActionClient | TriggerClient) -> None:
        super().__init__(f"Nothing serves {server.name} as a {server.type_name}.")


def not_carried_out(end: GoalOutcome, server: str) -> Result:
    """The result of a skill whose goal was rejected, replaced or cancelled."""
    if end.state == "rejected":
        return Result.unmet("unable", f"{server} rejected the goal. Is its node active?")
    if end.state == "replaced":
        return Result.stopped(f"Another client gave {server} a goal.")
    return Result.stopped(f"The goal of {server} was cancelled.")


def _wait_until_ready(
    server: ActionClient | TriggerClient, stopping: threading.Event, patience: float
) -> bool:
    """False if it was told to stop first."""
    if not wait_for(lambda: stopping.is_set() or server.is_ready(), patience):
        raise NoServerError(server)
    return not stopping.is_set()


def _was_refused(cancelling: Any) -> bool:
    return bool(cancelling.done() and not cancelling.result().goals_canceling)


def _cancel_if_accepted(sent: Any) -> None:
    if sent.result().accepted:
        sent.result().cancel_goal_async()
