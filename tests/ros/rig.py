"""The far side's process, and our side of one robot in it."""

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
    found = wait_for(find, PATIENCE)
    assert found
    return found


class FarSide:
    def __init__(self, **environment):
        self.process = subprocess.Popen(
            [sys.executable, Path(__file__).with_name("far_side.py")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | environment,
        )

    def tell(self, **settings):
        """It answers with its state."""
        print(json.dumps(settings), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def close(self):
        self.process.kill()
        self.process.communicate()


class Rig:
    def __init__(self, far, namespace, folder, settings):
        self.far, self.namespace, self.scene = far, namespace, import_map(WORLD).scene
        self._file, self._robots = folder / f"{namespace}.yaml", []
        far.tell(namespace=namespace, **settings)

    def spec(self, **config):
        """What follows `--robot`."""
        config = {"namespace": self.namespace, "patience": PATIENCE} | config
        self._file.write_text(json.dumps(config))
        return f"ros2:{self._file}"

    def robot(self, **config):
        """Once it has heard of the far side, so that a short `patience` is not spent on that."""
        self._robots.append(robot := load_robot(self.spec(**config)))
        soon(lambda: robot.ros_node.publishers(f"/{self.namespace}/gripper/holding"))
        return robot

    def start(self, goal, robot=None):
        return Agent().start("", self.scene, RobotWorld(robot or self.robot()), goal=goal)

    def goto(self, robot, target):
        places = self.scene.route(self.scene.agent_at, target).places
        return robot.goto(self.scene[target], [self.scene[place] for place in places])

    def __getitem__(self, key):
        return self.far.tell()[key]

    def drives(self):
        return [goal["state"] for goal in self["goals"]]

    def until_stalled(self):
        soon(lambda: "stalled" in self.drives())

    def close(self):
        for robot in self._robots:
            robot.ros_node.close()
