"""Connects the agent to a user's robot: in this process, over HTTP, on ROS 2 or in pyrobosim.

Start at `base.py`, which has the class that a user writes. An action reaches it in three steps:
`world.py` turns the action into a skill, `skill_runner.py` calls the skill within a time limit, and
`validation.py` checks what comes back. `interpretation.py` then works out what a failure says about
the map. `conformance.py` and `map_recorder.py` are behind `robot check` and `robot record`.
"""

from pathlib import Path
from typing import Any

from lookplangraph.errors import InputError, LookPlanGraphError, SetupError
from lookplangraph.imports import import_named
from lookplangraph.robots.base import Result, Robot, RobotError, Status
from lookplangraph.robots.skill_runner import describe_error
from lookplangraph.robots.world import RobotWorld

__all__ = ["Result", "Robot", "RobotError", "RobotWorld", "Status", "load_robot"]

ROBOT_FORMS = "module:Class, file.py:Class, http://HOST:PORT, ros2:CONFIG or pyrobosim:WORLD."


def load_robot(spec: str) -> Robot:
    """Make the robot that a spec names, in any of the forms that `--robot` takes."""
    return make_robot(find_robot(spec), spec)


def find_robot(spec: str) -> Any:
    """Find what a spec names: a robot, a robot's class, or a function that makes a robot.

    A user's class is not instantiated here, since its constructor may move the robot.
    """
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


def make_robot(found: Any, spec: str) -> Robot:
    """Turn what `find_robot` found into a robot, by calling it if it is a class or a function."""
    if isinstance(found, Robot):
        return found
    if isinstance(found, type) and not issubclass(found, Robot):
        raise InputError(f"{spec} is not a subclass of lookplangraph.Robot.")
    missing = sorted(getattr(found, "__abstractmethods__", ()))
    if missing:
        raise InputError(f"{spec} must define {' and '.join(missing)}.")
    try:
        robot = found() if callable(found) else found
    except LookPlanGraphError:
        raise
    except Exception as error:
        raise SetupError(f"Making {spec} raised {describe_error(error)}") from error
    if not isinstance(robot, Robot):
        raise InputError(f"{spec} gives {type(robot).__name__}, not a lookplangraph.Robot.")
    return robot
