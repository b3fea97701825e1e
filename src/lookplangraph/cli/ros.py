"""`lookplangraph ros`: opens a session for the ROS 2 node in `frontends/ros2/`."""

from contextlib import closing
from pathlib import Path

import typer

from lookplangraph.cli import options
from lookplangraph.cli.service import in_service
from lookplangraph.cli.session_options import SessionOptions
from lookplangraph.cli.terminal import say
from lookplangraph.errors import InputError
from lookplangraph.frontends.ros2.agent_node import AgentNode
from lookplangraph.robots.ros2 import ros_node
from lookplangraph.robots.ros2.config import RosConfig, load_config


def ros(
    context: typer.Context,
    scene: options.MapPath,
    session_options: SessionOptions,
    agent_options: options.AgentOptions,
) -> None:
    """Be a ROS 2 node that takes instructions. --ros-args may follow."""
    if context.args and context.args[0] != "--ros-args":
        raise InputError(f"There is no option {context.args[0]}. ROS's own follow --ros-args.")
    ros_node.ros("rclpy")
    scheme, _, file = (session_options.robot or "").strip().partition(":")
    config = load_config(Path(file).expanduser()) if scheme.lower() == "ros2" else RosConfig()
    session = session_options.open_session(scene, agent_options)
    with in_service(session, narrated=True) as signals:
        node = AgentNode(session, context.args[1:], f"/{config.namespace}", config.map_frame)
        with closing(node):
            say("serving", f"{node.name}/follow_instruction and {node.name}/request", "bold green")
            signals.wait()
    say("stopped", "the robot and the node")
