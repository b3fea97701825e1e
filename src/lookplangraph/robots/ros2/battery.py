"""The charge that is left, from a `sensor_msgs/BatteryState` topic."""

import time

from lookplangraph.robots.ros2.config import BATTERY_TOPICS, Config
from lookplangraph.robots.ros2.link import Link
from lookplangraph.robots.ros2.topics import StateTopic

STALE = 60.0
"""The seconds after which a reading says nothing. A TurtleBot 4 sends one every few seconds."""
_SURELY_PERCENT = 1.5
"""The message asks for a share from 0 to 1, but some drivers send up to 100."""


class Battery:
    """Listens for the battery's state, and never waits for it: many robots publish none."""

    def __init__(self, link: Link, config: Config) -> None:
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
