"""Lets an appliance finish on a robot, for a planner that knows nothing of time."""

import math
import time

from lookplangraph.scene.actions import Action, Verb, wait
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.simulator import run_seconds


class ApplianceTimer:
    def __init__(self) -> None:
        self._ends: dict[str, float] = {}
        """When each loaded appliance that was switched on will have done its work."""

    def record(self, action: Action, scene: Scene) -> None:
        """Take in an action that was carried out. Whoever waits has taken charge of the time."""
        if action.verb is Verb.WAIT:
            self._ends.clear()
        if action.verb is Verb.TURN_ON:
            appliance = action.args[0]
            treatments = scene.domain.started_by(Verb.TURN_ON, scene[appliance])
            if treatments and scene.children(appliance):
                self._ends[appliance] = time.monotonic() + run_seconds(scene, appliance)

    def wait_before(self, action: Action) -> Action | None:
        """The wait without which an action would cut a cycle short."""
        if action.verb not in (Verb.TURN_OFF, Verb.OPEN):
            return None
        left = self._ends.pop(action.args[0], 0.0) - time.monotonic()
        return wait(math.ceil(left)) if left > 0 else None
