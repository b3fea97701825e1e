"""`lookplangraph ros`"""

from contextlib import closing
from pathlib import Path

import typer

from lookplangraph.cli import options
from lookplangraph.cli.acting import Acting
from lookplangraph.cli.signals import Signals
from lookplangraph.cli.terminal import say, show_episode, show_event
from lookplangraph.errors import InputError
from lookplangraph.events import Ended, Event
from lookplangraph.frontends.ros2.agent_node import AgentNode
from lookplangraph.robots.ros2 import link
from lookplangraph.robots.ros2.config import Config, load_config

PASSING_ON = {"allow_extra_args": True, "ignore_unknown_options": True}
"""The command's settings, with which what follows `--ros-args` reaches ROS."""


def ros(
    context: typer.Context, scene: options.MapPath, acting: Acting, thinking: options.Thinking
) -> None:
    """Be a ROS 2 node that takes instructions. --ros-args may follow."""
    if context.args and context.args[0] != "--ros-args":
        raise InputError(f"There is no option {context.args[0]}. ROS's own follow --ros-args.")
    link.ros("rclpy")
    scheme, _, file = (acting.robot or "").strip().partition(":")
    config = load_config(Path(file).expanduser()) if scheme.lower() == "ros2" else Config()
    with acting.session(scene, thinking) as session, Signals() as signals:
        session.listen(_show)
        node = AgentNode(session, context.args[1:], f"/{config.namespace}", config.map_frame)
        with closing(node):
            say("serving", f"{node.name}/follow_instruction and {node.name}/request", "bold green")
            signals.wait()
    say("stopped", "the robot and the node")


def _show(event: Event) -> None:
    if isinstance(event, Ended):
        show_episode(event.episode)
    else:
        show_event(event)
