"""Keeps track of the doors and switches that a plan works, and of how each is to be left."""

import copy
from collections import defaultdict
from collections.abc import Mapping

from lookplangraph.planners.goal.affordances import is_appliance
from lookplangraph.planners.goal.conditions import Condition, ConditionSet, Control
from lookplangraph.scene.actions import Action, Verb
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Ability, State
from lookplangraph.scene.simulator import TOGGLES, VERB_FOR


class Tidying:
    """Each door and switch is left as the goal wants it, or else as it was found.

    The exception is an appliance, which is never left running unless the goal asks for that.
    """

    def __init__(self, scene: Scene, resting: Mapping[Control, State]) -> None:
        self._scene = scene
        self.resting = {key: state for key, state in resting.items() if self._differs(key, state)}
        """The state to restore, for each door and switch that has been left otherwise."""
        self.respect(ConditionSet(scene, ()))

    def for_copy(self, scene: Scene) -> "Tidying":
        """The same record, for a copy of the scene."""
        twin = copy.copy(self)
        twin._scene, twin.resting = scene, self.resting.copy()
        return twin

    def respect(self, goal: ConditionSet) -> None:
        """Set the conditions that tidying must not undo."""
        self._goal = goal
        self.wanted: dict[Control, State] = {}
        """The states that the goal asks of doors and switches."""
        self._wanted_at: dict[str | None, list[Control]] = defaultdict(list)
        for condition in goal:
            if condition.state in VERB_FOR:
                ability, state = TOGGLES[VERB_FOR[condition.state]]
                if ability in self._scene[condition.subject].can:
                    key = condition.subject, ability
                    self.wanted[key] = state
                    self._wanted_at[self._scene.site(condition.subject)].append(key)

    def note(self, action: Action) -> dict[Control, State]:
        """Record, and return, how to leave the door or switch that an action is about to work."""
        if action.verb not in TOGGLES:
            return {}
        node, (ability, state) = self._scene[action.args[0]], TOGGLES[action.verb]
        key = node.id, ability
        found = self.resting.pop(key, state if state in node.states else state.opposite)
        if ability is Ability.SWITCH and is_appliance(node):
            found = State.TURNED_OFF
        final = self.wanted.get(key, found)
        if final is not state:
            self.resting[key] = final
        return {key: final}

    def restoring(self, key: Control) -> Action | None:
        """The action that puts a door or switch in its final state, unless it undoes the goal.

        Tidying never starts an appliance.
        """
        state = self.wanted.get(key) or self.resting.get(key)
        if state is None or not self._differs(key, state):
            return None
        action = Action(VERB_FOR[state], key[:1])
        starts_appliance = action.verb is Verb.TURN_ON and is_appliance(self._scene[key[0]])
        return None if starts_appliance or self.spoiled(action) else action

    def due_here(self) -> list[Control]:
        """The doors and switches to restore where the robot is: innermost first, doors first."""
        scene = self._scene
        keys = dict.fromkeys((*self.resting, *self._wanted_at.get(scene.agent_at, ())))
        here = [key for key in keys if self.restoring(key) and scene.site(key[0]) == scene.agent_at]
        return sorted(
            here, key=lambda key: (-len(scene.ancestors(key[0])), key[1] is Ability.SWITCH)
        )

    def spoiled(self, action: Action, *, shut: bool = False) -> list[str]:
        """The contents that would lose a state of the goal's if a door or switch were worked.

        With `shut`, the appliance's door is supposed to be closed by then.
        """
        scene, appliance = self._scene, self._scene[action.args[0]]
        after = appliance.gaining(TOGGLES[action.verb][1], *[State.CLOSED] * shut)
        gained = [each.state for each in self._scene.domain.started_by(action.verb, after)]

        def is_undone(condition: Condition) -> bool:
            is_opposed = condition.state is not None and condition.state.opposite in gained
            matters = condition.positive or condition.predicate in gained
            return is_opposed and matters and condition.holds(scene)

        contents = scene.contents(appliance.id) if gained else []
        return [node.id for node in contents if any(map(is_undone, self._goal.about(node.id)))]

    def _differs(self, key: Control, state: State) -> bool:
        return key[0] in self._scene and state not in self._scene[key[0]].states
