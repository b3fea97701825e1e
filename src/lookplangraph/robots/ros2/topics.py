"""Subscriptions that suit themselves to whoever publishes."""

import time
from collections import deque
from collections.abc import Sequence
from typing import Any

from lookplangraph.robots.ros2.config import BATTERY_TOPICS, RosConfig
from lookplangraph.robots.ros2.ros_node import RosNode, interface, ros, wait_for

_LOOK_AGAIN = 0.2
"""Seconds between searches for a publisher that has not appeared."""


def published(link: RosNode, topics: Sequence[str], types: Sequence[str]) -> tuple[str, str] | None:
    """The first of the topics that is published with one of the types, and that type."""
    for topic in topics:
        for publisher in link.publishers(topic):
            if publisher.topic_type in types:
                return topic, publisher.topic_type
    return None


def why_missing(link: RosNode, topics: Sequence[str], types: Sequence[str]) -> str:
    """Why none of the topics is published with one of the types, as a sentence."""
    for topic in topics:
        for publisher in link.publishers(topic):
            return f"{topic} is a {publisher.topic_type}, not a {' or '.join(types)}."
    return f"Nothing publishes {' or '.join(topics)}."


class Subscription:
    """The latest few messages of a topic."""

    def __init__(self, link: RosNode, topic: str, type_name: str, qos: Any, keep: int = 1) -> None:
        self.topic, self._link, self._qos = topic, link, qos
        self._messages: deque[Any] = deque(maxlen=keep)
        self.received = 0
        self.heard_at = 0.0
        """When the last message came, by `time.monotonic`."""
        self._subscription = link.node.create_subscription(
            interface(type_name), topic, self._receive, qos
        )

    def messages(self) -> list[Any]:
        """Newest first."""
        return list(self._messages.copy())[::-1]

    def why_silent(self) -> str:
        qos = ros("rclpy.qos")
        publishers = self._link.publishers(self.topic)
        for publisher in publishers:
            verdict, reason = qos.qos_check_compatible(publisher.qos_profile, self._qos)
            if verdict == qos.QoSCompatibility.ERROR:
                reason = reason.removeprefix("ERROR: ").rstrip("; ")
                return f"{self.topic} has a mismatched QoS: {reason}."
        return f"{self.topic} is silent." if publishers else f"Nothing publishes {self.topic}."

    def close(self) -> None:
        self._link.node.destroy_subscription(self._subscription)

    def _receive(self, message: Any) -> None:
        self.heard_at = time.monotonic()
        self._messages.append(message)
        self.received += 1


class StateTopic:
    """A topic whose last message stays true, so one that was latched earlier is wanted too."""

    def __init__(self, link: RosNode, topics: Sequence[str], types: Sequence[str]) -> None:
        self._link, self._topics, self._types = link, topics, types
        self.stream: Subscription | None = None
        self._waited = False
        self._timer = link.call(self._start_searching)

    def latest(self, patience: float) -> Any:
        """The last message, if any. The first is waited for once: discovery can take seconds."""
        if patience and not self._waited:
            wait_for(self._messages, patience)
            self._waited = True
        return next(iter(self._messages()), None)

    def why_silent(self) -> str:
        if self.stream is None:
            return why_missing(self._link, self._topics, self._types)
        return self.stream.why_silent()

    def _messages(self) -> list[Any]:
        return self.stream.messages() if self.stream else []

    def _start_searching(self) -> Any:
        wall_clock = ros("rclpy.clock").Clock()
        return self._link.node.create_timer(_LOOK_AGAIN, self._subscribe, clock=wall_clock)

    def _subscribe(self) -> None:
        found = published(self._link, self._topics, self._types)
        if found is None:
            return
        qos = ros("rclpy.qos")
        offered = [publisher.qos_profile for publisher in self._link.publishers(found[0])]
        wanted = qos.QoSProfile(depth=1, reliability=qos.ReliabilityPolicy.BEST_EFFORT)
        if all(each.reliability == qos.ReliabilityPolicy.RELIABLE for each in offered):
            wanted.reliability = qos.ReliabilityPolicy.RELIABLE
        if all(each.durability == qos.DurabilityPolicy.TRANSIENT_LOCAL for each in offered):
            wanted.durability = qos.DurabilityPolicy.TRANSIENT_LOCAL
        self.stream = Subscription(self._link, *found, wanted)
        self._timer.cancel()


STALE = 60.0
"""The seconds after which a reading says nothing. A TurtleBot 4 sends one every few seconds."""
_SURELY_PERCENT = 1.5
"""The message asks for a share from 0 to 1, but some drivers send up to 100."""


class BatteryTopic:
    """Listens for the battery's state, and never waits for it: many robots publish none."""

    def __init__(self, link: RosNode, config: RosConfig) -> None:
        names = [config.battery] if config.battery else BATTERY_TOPICS
        topics = [config.resolve(name) for name in names if name.lower() != "none"]
        self.topic = StateTopic(link, topics, ["sensor_msgs/msg/BatteryState"])
        self._full = 1.0

    def level(self) -> float | None:
        """From 0 to 1. Nothing if it is not measured, or has not been heard for a while."""
        state, stream = self.topic.latest(0), self.topic.stream
        if state is None or stream is None or time.monotonic() - stream.heard_at > STALE:
            return None
        if not 0 <= state.percentage <= 100:  # What is not measured is NaN.
            return None
        if state.percentage > _SURELY_PERCENT:
            self._full = 100.0
        return min(float(state.percentage) / self._full, 1.0)

    def is_charging(self) -> bool:
        """Whether the robot last said that it is on its charger."""
        state = self.topic.latest(0)
        return state is not None and state.power_supply_status in (
            state.POWER_SUPPLY_STATUS_CHARGING,
            state.POWER_SUPPLY_STATUS_FULL,
        )
