"""A user's robot as an environment: in this process, over HTTP, on ROS 2 or in pyrobosim.

Start at `base.py`, the class that a user writes. `world.py` turns the agent's actions into its
skills, `driver.py` calls them within time limits, and `refusals.py` says what a failure teaches.
"""

from pathlib import Path
from typing import Any

from lookplangraph.errors import InputError, LookPlanGraphError, SetupError
from lookplangraph.imports import import_named
from lookplangraph.robots.base import Result, Robot, RobotError, Status
from lookplangraph.robots.skill_runner import explain
from lookplangraph.robots.world import RobotWorld

__all__ = ["Result", "Robot", "RobotError", "RobotWorld", "Status", "load_robot"]


ROBOT_FORMS = "module:Class, file.py:Class, http://HOST:PORT, ros2:CONFIG or pyrobosim:WORLD."


def load_robot(spec: str) -> Robot:
    """The robot that a spec names, in any of the forms that `--robot` takes."""
    return make_robot(find_robot(spec), spec)


def make_robot(found: Any, spec: str) -> Robot:
    """The robot itself, from the robot, class or function that `find_robot` found."""
    if isinstance(found, type) and not issubclass(found, Robot):
        raise InputError(f"{spec} is not a subclass of lookplangraph.Robot.")
    if missing := sorted(getattr(found, "__abstractmethods__", ())):
        raise InputError(f"{spec} must define {' and '.join(missing)}.")
    try:
        is_maker = callable(found) and not isinstance(found, Robot)
        robot = found() if is_maker else found
    except LookPlanGraphError:
        raise
    except Exception as error:
        raise SetupError(f"Making {spec} raised {explain(error)}") from error
    if not isinstance(robot, Robot):
        raise InputError(f"{spec} gives {type(robot).__name__}, not a lookplangraph.Robot.")
    return robot


def find_robot(spec: str) -> Any:
    """What a spec names, without making a user's class: a robot, its class or a function."""
    scheme, _, rest = spec.strip().partition(":")
    if scheme.lower() in ("http", "https"):
        from lookplangraph.robots.http.client import RemoteRobot

        return RemoteRobot(spec.strip())
    if scheme.lower() == "pyrobosim":
        from lookplangraph.robots.pyrobosim_robot import PyRoboSim

        return PyRoboSim(rest)
    if scheme.lower() == "ros2" and rest:
        from lookplangraph.robots.ros2.ros_robot import RosRobot

        return RosRobot(Path(rest).expanduser())
    if not rest or rest.isdigit():
        raise InputError(f"Write the robot {spec} as {ROBOT_FORMS}")
    return import_named(spec.strip())
