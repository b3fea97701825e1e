"""The ROS node that a robot's parts share, and helpers for importing and waiting on ROS."""

import atexit
import importlib
import sys
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from lookplangraph.background import BackgroundCall
from lookplangraph.errors import SetupError
from lookplangraph.robots.base import RobotError

Value = TypeVar("Value")

_POLL = 0.02
_STUCK = 60.0
"""The seconds after which the node's thread is given up. All its work takes moments."""
_HOW_TO_GET = {
    "rclpy": "Source your ROS 2 set-up file first. It must be a release for this Python, {python}",
    "lookplangraph_interfaces": "Build the checkout's ros/ with colcon, and source the result",
}


def ros(module: str) -> Any:
    """Import one of ROS's modules, or raise an error that says how to get it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        advice = _HOW_TO_GET.get(package, f"Install the ROS package {package}")
        advice = advice.format(python=f"{sys.version_info.major}.{sys.version_info.minor}")
        cause = str(error).splitlines()[0]
        raise SetupError(f"{package} cannot be imported: {cause}. {advice}.") from error


def interface(name: str) -> Any:
    """Import the class of a type such as `sensor_msgs/msg/Image`."""
    module, _, cls = name.replace("/", ".").rpartition(".")
    return getattr(ros(module), cls)


def process_arguments() -> list[str]:
    """What follows `--ros-args` on the command line. It is meant for every node of the process."""
    return sys.argv[sys.argv.index("--ros-args") + 1 :] if "--ros-args" in sys.argv else []


def wait_for(find: Callable[[], Value], seconds: float) -> Value:
    """Call `find` until its answer is true or the time is up, and return its last answer.

    Use it for any wait on ROS, so that none is without a limit.
    """
    deadline = time.monotonic() + seconds
    while True:
        found = find()
        if found or time.monotonic() >= deadline:
            return found
        time.sleep(_POLL)


class RosNode:
    """An rclpy node, `node`, that is spun in a thread of its own.

    It has its own context, so it leaves the program's other nodes and its signals alone.
    """

    def __init__(
        self,
        name: str,
        arguments: Sequence[str] = (),
        namespace: str = "",
        overrides: Sequence[str] = (),
    ) -> None:
        """`arguments` are those that follow `--ros-args`. Any in `overrides` take precedence."""
        rclpy = ros("rclpy")
        self._context = rclpy.Context()
        try:
            self._context.init(["--ros-args", *arguments])
            self.node = rclpy.create_node(
                name,
                context=self._context,
                namespace=namespace,
                cli_args=["--ros-args", *overrides],
            )
        except Exception as error:
            raise SetupError(f"The ROS node cannot be started: {error}") from error
        self._executor = ros("rclpy.executors").SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._spin, daemon=True)
        self._thread.start()
        atexit.register(self.close)

    def call(self, function: Callable[..., Value], *args: Any) -> Value:
        """Run a function in the node's thread, since rclpy races when it is used from two."""
        if threading.current_thread() is self._thread:
            return function(*args)
        answer = BackgroundCall(function, *args)
        self._executor.create_task(answer.run)
        wait_for(lambda: answer.ended(_POLL) or not self._thread.is_alive(), _STUCK)
        if answer.done():
            return answer.result()
        answer.cancel()  # A goal that was given up must not be sent later.
        if self._thread.is_alive():
            raise RobotError(f"The ROS node has not responded for {_STUCK:g} s.")
        raise SetupError("The ROS node has been closed.")

    def now(self) -> float:
        """ROS time, in seconds. Simulated time is 0 until the clock has been heard."""
        return float(self.node.get_clock().now().nanoseconds / 1e9)

    def running_clock(self, patience: float) -> float:
        """ROS time in seconds, after waiting for a simulator's clock to be heard."""
        now = wait_for(self.now, patience)
        if not now:
            raise RobotError("use_sim_time is set, but no time has come from /clock.")
        return now

    def stamp(self) -> Any:
        """The present ROS time, as the stamp for a message's header."""
        return self.node.get_clock().now().to_msg()

    def publishers(self, topic: str) -> list[Any]:
        """What is known of each publisher of a topic, such as its type and its QoS."""
        return list(self.node.get_publishers_info_by_topic(topic))

    def warn(self, text: str) -> None:
        """Write a warning to ROS's log."""
        self.node.get_logger().warning(text)

    def close(self) -> None:
        """Stop the thread and destroy the node. This is also done when the program ends."""
        if self._closing.is_set():
            return
        atexit.unregister(self.close)
        self._closing.set()
        self._executor.create_task(lambda: None)  # `spin_once` returns only after some work.
        self._thread.join(_STUCK)
        if self._thread.is_alive():  # It is a daemon, so it ends with the program.
            return
        self._executor.shutdown()
        self.node.destroy_node()
        self._context.try_shutdown()

    def _spin(self) -> None:
        while not self._closing.is_set():
            try:
                self._executor.spin_once()
            except Exception as error:  # If the thread ended, no goal could be cancelled.
                self.warn(f"A callback raised {error!r}")
