"""Starts the stand-in robot, and connects a `RosRobot` to it."""

import json
import os
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

from lookplangraph import Agent, RobotWorld, load_robot
from lookplangraph.formats.importers import import_map
from lookplangraph.robots.ros2.ros_node import wait_for

WORLD = files("pyrobosim") / "data" / "test_world.yaml"
PATIENCE = 60
"""Seconds. Only a failing test waits so long, and a loaded machine passes."""


def soon(find):
    """Wait until `find` gives a true answer, and return that."""
    found = wait_for(find, PATIENCE)
    assert found
    return found


class StandInProcess:
    """The process of `stand_in_robot.py`, which is told what to do on its standard input."""

    def __init__(self, **environment):
        self.process = subprocess.Popen(
            [sys.executable, Path(__file__).with_name("stand_in_robot.py")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | environment,
        )

    def tell(self, **settings):
        """Change the stand-in's settings, and return its state."""
        print(json.dumps(settings), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def close(self):
        self.process.kill()
        self.process.communicate()


class Rig:
    """One stand-in robot in a namespace of its own, with the map of its world."""

    def __init__(self, stand_in, namespace, folder, settings):
        self.stand_in, self.namespace = stand_in, namespace
        self.scene = import_map(WORLD).scene
        self._file, self._robots = folder / f"{namespace}.yaml", []
        stand_in.tell(namespace=namespace, **settings)

    def spec(self, **config):
        """Write the robot's file, and return what follows `--robot`."""
        config = {"namespace": self.namespace, "patience": PATIENCE} | config
        self._file.write_text(json.dumps(config))
        return f"ros2:{self._file}"

    def robot(self, **config):
        """Connect, and wait for discovery, so that a short `patience` is not spent on that."""
        robot = load_robot(self.spec(**config))
        self._robots.append(robot)
        soon(lambda: robot.ros_node.publishers(f"/{self.namespace}/gripper/holding"))
        return robot

    def start(self, goal, robot=None):
        return Agent().start("", self.scene, RobotWorld(robot or self.robot()), goal=goal)

    def goto(self, robot, target):
        places = self.scene.route(self.scene.agent_at, target).places
        return robot.goto(self.scene[target], [self.scene[place] for place in places])

    def __getitem__(self, key):
        """A part of the stand-in's state: `pose`, `facing`, `goals` or `skills`."""
        return self.stand_in.tell()[key]

    def drives(self):
        """How each of Nav2's goals stands, or ended."""
        return [goal["state"] for goal in self["goals"]]

    def until_stalled(self):
        soon(lambda: "stalled" in self.drives())

    def close(self):
        for robot in self._robots:
            robot.ros_node.close()
