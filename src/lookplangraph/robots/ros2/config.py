"""Reads the YAML file that follows `--robot ros2:`. Every key has a default."""

import math
import re
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    field_validator,
    model_validator,
)

from lookplangraph.formats.documents import read_document
from lookplangraph.formats.fields import FileEntry, Version
from lookplangraph.scene.names import slug

POSE_TOPICS = ("amcl_pose", "pose")
"""Where AMCL and slam_toolbox publish the pose."""
BATTERY_TOPICS = ("battery_state", "battery")
"""Where a TurtleBot and a Stretch publish the battery's state."""
UNDOCK = "undock"
"""The server under `skills:` that leaves the charger, before a drive."""
TARGET_ID = "{id}"
"""In a server's name, it stands for the id of the skill's last argument."""

_NAME = re.compile(r"/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", re.ASCII)


def is_ros_name(text: str) -> bool:
    """Whether a text can name a topic, a service or an action."""
    return _NAME.fullmatch(text) is not None


def is_none(name: str) -> bool:
    """Whether the file says `none` in place of a topic, to do without it."""
    return name.lower() == "none"


def _checked_name(text: str) -> str:
    if not is_ros_name(text.replace(TARGET_ID, "id")):
        raise ValueError(f"is {text!r}, which is not a ROS name such as arm/skill or /arm/skill")
    return text


def _checked_angle(radians: float) -> float:
    if abs(radians) > math.tau:
        raise ValueError(f"should be in radians, and {radians:g} looks like degrees")
    return radians


def _three_numbers(given: Any) -> Any:
    """A list, or numbers between spaces as in a URDF."""
    numbers = given.split() if isinstance(given, str) else given
    if not isinstance(numbers, list) or len(numbers) != 3:
        raise ValueError("should be three numbers, such as [0.1, 0, 1.2]")
    return numbers


Name = Annotated[str, AfterValidator(_checked_name)]
Positive = Annotated[float, Field(gt=0)]
Angle = Annotated[float, AfterValidator(_checked_angle)]


class _Section(FileEntry):
    """A mapping in the file. It is frozen, so that a server's can be the key of a dictionary."""

    model_config = ConfigDict(frozen=True, str_strip_whitespace=True)


class CameraMount(_Section):
    """Where the camera's body (x ahead, z up) sits on the robot's base, as in a URDF."""

    xyz: Annotated[tuple[float, float, float], BeforeValidator(_three_numbers)]
    rpy: Annotated[tuple[Angle, Angle, Angle], BeforeValidator(_three_numbers)] = (0.0, 0.0, 0.0)


class CameraConfig(_Section):
    """The camera's topics. What is left out is found among those that are published."""

    color: Name | None = None
    depth: Name | None = None
    """`none` does without."""
    info: Name | None = None
    reliable: bool = False
    """Ask for every frame, in place of sensor-data QoS."""
    max_skew: Positive = 0.1
    """The most seconds between a colour frame and its depth."""
    mount: CameraMount | None = None


class ServerConfig(_Section):
    """Names the server of a skill, which is a `Skill` action or a `Trigger` service."""

    short_key = "action"

    action: Name | None = None
    service: Name | None = None

    @model_validator(mode="after")
    def _has_one_kind(self) -> Self:
        if (self.action is None) == (self.service is None):
            raise ValueError("needs either an action or a service")
        return self

    @property
    def name(self) -> str:
        """The name of the action or the service."""
        return self.action or self.service or ""


class RosConfig(_Section):
    """The whole file: a robot's topics, servers and limits."""

    namespace: str = ""
    use_sim_time: bool = False
    map_frame: str = "map"
    base_frame: str = "base_link"
    navigate: Name = "navigate_to_pose"
    pose: Name | None = None
    """A topic that gives the pose, in place of tf."""
    tf: Name = "tf"
    holding: Name | None = None
    """A `std_msgs/Bool` topic: whether the hand is full."""
    battery: Name | None = None
    """A `sensor_msgs/BatteryState` topic. `none` does without."""
    stand_off: Positive = 0.8
    """Metres between an asset's position and where the robot stops, at least."""
    tolerance: Positive = 1.0
    """Metres from a goal that count as arrived. Nav2's planner may move a goal by 0.5 along each
    axis, and the robot may stop 0.25 short of that."""
    timeout: Positive = 300.0
    patience: Positive = 10.0
    """The seconds for which a server, an answer or a frame is waited for."""
    runs_whole_cycle: bool = False
    camera: CameraConfig = CameraConfig()
    skills: dict[Annotated[str, AfterValidator(slug)], ServerConfig] = {}
    format: Version = 1

    @field_validator("namespace")
    @classmethod
    def _checked_namespace(cls, text: str) -> str:
        namespace = text.strip("/")
        return _checked_name(namespace) if namespace else ""

    @field_validator("skills", mode="before")
    @classmethod
    def _is_a_mapping(cls, skills: Any) -> Any:
        if not isinstance(skills, dict):
            raise ValueError("should map each skill to its server, such as pick_up: arm/skill")
        return skills

    @field_validator("skills")
    @classmethod
    def _none_is_built_in(cls, skills: dict[str, ServerConfig]) -> dict[str, ServerConfig]:
        for skill in ("goto", "stop", "status"):
            if skill in skills:
                raise ValueError(f"cannot have a server for {skill}, which is built in")
        return skills

    def resolve(self, name: str) -> str:
        """Put a name in the robot's namespace, unless it starts with a slash."""
        if name.startswith("/"):
            return name
        return f"/{self.namespace}/{name}".replace("//", "/")


def load_config(path: Path) -> RosConfig:
    """Read a robot's file, or say what is wrong with it."""
    data = read_document(path)
    return RosConfig.read({} if data is None else data, str(path))
