"""A ROS node of our own, spun in a thread of its own."""

import atexit
import importlib
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from lookplangraph.errors import SetupError
from lookplangraph.robots.base import RobotError

Value = TypeVar("Value")

_POLL = 0.02
_SOURCES = {
    "rclpy": "Source your ROS 2 set-up file first. It must be a release for this Python, {python}",
    "lookplangraph_interfaces": "Build the checkout's ros/ with colcon, and source the result",
}


def ros(module: str) -> Any:
    """One of ROS's modules, or an error that says where it comes from."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        advice = _SOURCES.get(package, f"Install the ROS package {package}")
        advice = advice.format(python=f"{sys.version_info.major}.{sys.version_info.minor}")
        cause = str(error).splitlines()[0]
        raise SetupError(f"{package} cannot be imported: {cause}. {advice}.") from error


def interface(name: str) -> Any:
    """The class of a type such as `sensor_msgs/msg/Image`."""
    module, _, cls = name.replace("/", ".").rpartition(".")
    return getattr(ros(module), cls)


def process_arguments() -> list[str]:
    """What follows `--ros-args` on the command line. It is meant for every node of the process."""
    return sys.argv[sys.argv.index("--ros-args") + 1 :] if "--ros-args" in sys.argv else []


def wait_for(find: Callable[[], Value], seconds: float) -> Value:
    """The first true answer of `find`, or its last one when the time is up."""
    deadline = time.monotonic() + seconds
    while True:
        found = find()
        if found or time.monotonic() >= deadline:
            return found
        time.sleep(_POLL)


def seconds_of(stamp: Any) -> float:
    """The seconds in a `builtin_interfaces/Time`."""
    return float(stamp.sec + stamp.nanosec / 1e9)


class RosNode:
    """It has its own context, so it leaves the program's other nodes and its signals alone."""

    def __init__(
        self, name: str, arguments: Sequence[str] = (), namespace: str = "", own: Sequence[str] = ()
    ) -> None:
        """`arguments` are those that follow `--ros-args`. Any in `own` take precedence."""
        rclpy = ros("rclpy")
        self._context = rclpy.Context()
        try:
            self._context.init(["--ros-args", *arguments])
            self.node = rclpy.create_node(
                name, context=self._context, namespace=namespace, cli_args=["--ros-args", *own]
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
        answer: Future[Value] = Future()

        def run() -> None:
            try:
                answer.set_result(function(*args))
            except Exception as error:
                answer.set_exception(error)

        self._executor.create_task(run)
        while not wait([answer], _POLL).done:
            if not self._thread.is_alive():
                raise SetupError("The ROS node has been closed.")
        return answer.result()

    def now(self) -> float:
        """ROS time, in seconds. Simulated time is 0 until the clock has been heard."""
        return float(self.node.get_clock().now().nanoseconds / 1e9)

    def running_clock(self, patience: float) -> float:
        """`now`, once there is a time to measure from."""
        now = wait_for(self.now, patience)
        if not now:
            raise RobotError("use_sim_time is set, but no time has come from /clock.")
        return now

    def stamp(self) -> Any:
        return self.node.get_clock().now().to_msg()

    def publishers(self, topic: str) -> list[Any]:
        return list(self.node.get_publishers_info_by_topic(topic))

    def warn(self, text: str) -> None:
        self.node.get_logger().warning(text)

    def close(self) -> None:
        if self._closing.is_set():
            return
        atexit.unregister(self.close)
        self._closing.set()
        self._executor.create_task(lambda: None)  # `spin_once` returns only after some work.
        self._thread.join()
        self._executor.shutdown()
        self.node.destroy_node()
        self._context.try_shutdown()

    def _spin(self) -> None:
        while not self._closing.is_set():
            try:
                self._executor.spin_once()
            except Exception as error:  # If the thread ended, no goal could be cancelled.
                self.warn(f"A callback raised {error!r}")
