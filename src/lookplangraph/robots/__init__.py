"""A user's own robot as an environment: in this process, over HTTP, or in pyrobosim."""

from lookplangraph.robots.base import Result, Robot, RobotError, Status
from lookplangraph.robots.loading import load_robot
from lookplangraph.robots.world import RobotWorld

__all__ = ["Result", "Robot", "RobotError", "RobotWorld", "Status", "load_robot"]
