"""A small care home, and a simulated robot for it that has a battery and can be held up."""

import threading
import time

from dateutil import tz
from support import scene_from

from lookplangraph import Result, Robot, Status
from lookplangraph.scene.actions import Verb, act
from lookplangraph.scene.likeness import sightings_at
from lookplangraph.scene.observation import Observation
from lookplangraph.scene.simulator import apply, check

LONDON = tz.gettz("Europe/London")
PATIENCE = 120
HOME = """
agent: {at: hall}
user: {at: desk}
places: [{id: hall, connects: [lounge, kitchen]}, {id: lounge}, {id: kitchen}]
people: [{id: edith, at: sofa}, {id: tom, at: table}]
assets:
  - {id: dock, place: hall, can: [charge]}
  - {id: desk, place: hall}
  - {id: sofa, place: lounge}
  - {id: shelf, place: lounge}
  - {id: table, place: kitchen}
  - {id: fridge, place: kitchen}
  - {id: stove, place: kitchen}
  - {id: dishwasher, place: kitchen}
  - {id: cupboard_1, place: kitchen, attributes: [left]}
  - {id: cupboard_2, place: kitchen, attributes: [right]}
objects:
  - {id: mug_1, ontop: table, attributes: [red]}
  - {id: mug_2, ontop: shelf, attributes: [blue]}
  - {id: case_1, ontop: shelf, attributes: [red]}
  - {id: case_2, ontop: shelf, attributes: [black]}
  - {id: vase_1, ontop: table}
  - {id: newspaper_1, ontop: sofa}
  - {id: milk_1, inside: fridge}
  - {id: soup_1, ontop: table}
"""


def home():
    return scene_from(HOME)


class Carer(Robot):
    """Acts on a true scene. `hold_at` makes one skill last until `go` is set or it is stopped."""

    runs_whole_cycle = True

    def __init__(self, truth, battery=None, drain=0.0):
        self.scene, self.battery, self.drain = truth, battery, drain
        self.calls, self.hold_at = [], None
        self.holding_up, self.go, self.halted = (threading.Event() for _ in range(3))

    def do(self, verb, *nodes):
        action = act(verb, *(node.id for node in nodes))
        self.calls.append(str(action))
        if self.hold_at and str(action).startswith(self.hold_at):
            self.hold_at = None
            self.halted.clear()
            self.holding_up.set()
            until(lambda: self.go.is_set() or self.halted.is_set())
            if not self.go.is_set():
                return Result.stopped()
        if self.battery is not None:
            self.battery = max(0.0, self.battery - self.drain)
        if refusal := check(self.scene, action):
            return Result.unmet("absent", refusal.message)
        apply(self.scene, action)
        return Result.success()

    def goto(self, target, route):
        return self.do(Verb.GOTO, target)

    def look(self, asset):
        states = self.scene[asset.id].states
        return Observation(sightings_at(self.scene, asset.id), states, exact=True)

    def pick_up(self, item):
        return self.do(Verb.PICK_UP, item)

    def put_on(self, item, target):
        return self.do(Verb.PUT_ON, item, target)

    def put_inside(self, item, target):
        return self.do(Verb.PUT_INSIDE, item, target)

    def open(self, target):
        return self.do(Verb.OPEN, target)

    def close(self, target):
        return self.do(Verb.CLOSE, target)

    def turn_on(self, target):
        return self.do(Verb.TURN_ON, target)

    def turn_off(self, target):
        return self.do(Verb.TURN_OFF, target)

    def hand_over(self, item, person):
        return self.do(Verb.HAND_OVER, item, person)

    def charge(self, dock):
        self.calls.append(f"charge({dock.id})")
        self.battery = min(1.0, self.battery + 0.3)
        return Result.success()

    def stop(self):
        self.halted.set()

    def status(self):
        return Status(self.scene.agent_at, self.scene.holding is not None, battery=self.battery)

    def place_of(self, node_id):
        return self.scene[node_id].parent


def until(condition):
    """Wait for a condition, and give its value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "It did not come about."
        time.sleep(0.005)
    return value


def say(session, text, **options):
    """Say one thing, and wait for its episode. A question fails the test."""
    turn = session.say(text, **options)
    until(lambda: turn.episode or turn.question)
    assert turn.question is None, turn.question
    return turn.result()


def held_up(session, robot, text, at="goto", **options):
    """Start a task, and return its turn once the robot is in the middle of some skill."""
    robot.hold_at = at
    robot.holding_up.clear()
    robot.go.clear()
    turn = session.say(text, **options)
    assert robot.holding_up.wait(PATIENCE), turn.episode
    return turn


def at_rest(session):
    """Wait until a session has nothing more to do, but for held tasks."""
    until(lambda: not session.busy)
