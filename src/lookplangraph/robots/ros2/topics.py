"""Subscriptions to topics, which can also say why nothing is heard."""

import time
from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple

from lookplangraph.robots.ros2.config import BATTERY_TOPICS, RosConfig, is_none
from lookplangraph.robots.ros2.ros_node import RosNode, interface, ros, wait_for

BATTERY_STALE_AFTER = 60.0
"""The seconds after which a reading says nothing. A TurtleBot 4 sends one every few seconds."""
_SURELY_PERCENT = 1.5
"""`BatteryState` asks for a share from 0 to 1, but some drivers send up to 100."""
_LOOK_AGAIN = 0.2
"""Seconds between searches for a publisher that has not appeared."""


class TypedTopic(NamedTuple):
    """A topic's name, and the type of its messages."""

    name: str
    type_name: str


def published(ros_node: RosNode, topics: Sequence[str], types: Sequence[str]) -> TypedTopic | None:
    """The first of the topics that is published with one of the types."""
    for topic in topics:
        for publisher in ros_node.publishers(topic):
            if publisher.topic_type in types:
                return TypedTopic(topic, publisher.topic_type)
    return None


def why_missing(ros_node: RosNode, topics: Sequence[str], types: Sequence[str]) -> str:
    """Say in a sentence why none of the topics is published with one of the types."""
    for topic in topics:
        publishers = ros_node.publishers(topic)
        if publishers:
            return f"{topic} is a {publishers[0].topic_type}, not a {' or '.join(types)}."
    return f"Nothing publishes {' or '.join(topics)}."


class Subscription:
    """Keeps the latest few messages of a topic, for any thread to read."""

    def __init__(
        self, ros_node: RosNode, topic: str, type_name: str, qos: Any, keep: int = 1
    ) -> None:
        self.topic = topic
        self.received = 0
        self.heard_at = 0.0
        """When the last message came, by `time.monotonic`."""
        self._ros_node = ros_node
        self._qos = qos
        self._messages: deque[Any] = deque(maxlen=keep)
        self._subscription = ros_node.call(
            ros_node.node.create_subscription, interface(type_name), topic, self._receive, qos
        )

    def messages(self) -> list[Any]:
        """The messages that are kept, the newest first."""
        return list(reversed(self._messages.copy()))

    def latest(self) -> Any:
        """The newest message, or None if none has come."""
        return self._messages[-1] if self._messages else None

    def why_silent(self) -> str:
        """Say in a sentence why no message has come, such as a mismatch of QoS."""
        publishers = self._ros_node.publishers(self.topic)
        if not publishers:
            return f"Nothing publishes {self.topic}."
        qos = ros("rclpy.qos")
        for publisher in publishers:
            verdict, reason = qos.qos_check_compatible(publisher.qos_profile, self._qos)
            if verdict == qos.QoSCompatibility.ERROR:
                reason = reason.removeprefix("ERROR: ").rstrip("; ")
                return f"{self.topic} has a mismatched QoS: {reason}."
        return f"{self.topic} is silent."

    def close(self) -> None:
        """Unsubscribe."""
        self._ros_node.call(self._ros_node.node.destroy_subscription, self._subscription)

    def _receive(self, message: Any) -> None:
        self.heard_at = time.monotonic()
        self._messages.append(message)
        self.received += 1


class StateTopic:
    """Follows a topic whose last message stays true, such as whether the hand is full.

    It subscribes to the first of some topics to be published, and matches the publisher's QoS, so
    that it also gets a message that was latched earlier.
    """

    def __init__(self, ros_node: RosNode, topics: Sequence[str], types: Sequence[str]) -> None:
        self._ros_node = ros_node
        self._topics = topics
        self._types = types
        self._has_waited = False
        self.subscription: Subscription | None = None
        """None until a publisher has been found."""
        ros_node.call(self._start_searching)

    def latest(self, patience: float = 0) -> Any:
        """The last message, if any. The first is waited for once: discovery can take seconds."""
        if patience and not self._has_waited:
            wait_for(self.latest, patience)
            self._has_waited = True
        return self.subscription.latest() if self.subscription else None

    def why_silent(self) -> str:
        """Say in a sentence why no message has come."""
        if self.subscription is None:
            return why_missing(self._ros_node, self._topics, self._types)
        return self.subscription.why_silent()

    def _start_searching(self) -> None:
        wall_clock = ros("rclpy.clock").Clock()
        node = self._ros_node.node
        self._timer = node.create_timer(_LOOK_AGAIN, self._try_to_subscribe, clock=wall_clock)

    def _try_to_subscribe(self) -> None:
        found = published(self._ros_node, self._topics, self._types)
        if found is None:
            return
        qos = ros("rclpy.qos")
        offered = [publisher.qos_profile for publisher in self._ros_node.publishers(found.name)]
        wanted = qos.QoSProfile(depth=1, reliability=qos.ReliabilityPolicy.BEST_EFFORT)
        if all(each.reliability == qos.ReliabilityPolicy.RELIABLE for each in offered):
            wanted.reliability = qos.ReliabilityPolicy.RELIABLE
        if all(each.durability == qos.DurabilityPolicy.TRANSIENT_LOCAL for each in offered):
            wanted.durability = qos.DurabilityPolicy.TRANSIENT_LOCAL
        self.subscription = Subscription(self._ros_node, found.name, found.type_name, wanted)
        self._timer.cancel()


class BatteryTopic(StateTopic):
    """Follows the battery's state. It never waits for a message, since many robots send none."""

    def __init__(self, ros_node: RosNode, config: RosConfig) -> None:
        names = [config.battery] if config.battery else BATTERY_TOPICS
        topics = [config.resolve(name) for name in names if not is_none(name)]
        super().__init__(ros_node, topics, ["sensor_msgs/msg/BatteryState"])
        self._full_reading = 1.0

    def level(self) -> float | None:
        """The charge from 0 to 1, or None if it is not measured or has not been heard lately."""
        state = self.latest()
        if state is None or self.subscription is None:
            return None
        if time.monotonic() - self.subscription.heard_at > BATTERY_STALE_AFTER:
            return None
        if not 0 <= state.percentage <= 100:  # What is not measured is NaN.
            return None
        if state.percentage > _SURELY_PERCENT:
            self._full_reading = 100.0
        return min(float(state.percentage) / self._full_reading, 1.0)

    def is_charging(self) -> bool:
        """Whether the robot last said that it is on its charger."""
        state = self.latest()
        if state is None:
            return False
        on_charger = state.POWER_SUPPLY_STATUS_CHARGING, state.POWER_SUPPLY_STATUS_FULL
        return state.power_supply_status in on_charger
