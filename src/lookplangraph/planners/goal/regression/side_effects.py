"""Keeps a plan from changing more than its goal asks.

Before an action, `first_stray` finds what must be moved out of harm's way. Afterwards,
`ToggleTracker` says which doors and switches are to be put back as they were.
"""

import copy
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from lookplangraph.planners.goal.affordances import Affordances, is_appliance
from lookplangraph.planners.goal.conditions import Condition, ConditionSet, Toggle
from lookplangraph.planners.goal.errors import ActionRefusedError
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.formulas.tree import Predicate
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.hazards import Hazard, asked_for, harmed, hazards
from lookplangraph.scene.node import Ability, State
from lookplangraph.scene.simulator import TOGGLES, VERB_FOR, forbidden
from lookplangraph.scene.skills import Atom


class Stray(NamedTuple):
    """A thing that an action is not meant for, and that must be moved aside first."""

    condition: Condition
    """The condition that it is out of the appliance or the container."""
    purpose: str
    """Why it is moved, such as "to keep it from being heated"."""


def first_stray(
    affordances: Affordances, goal: ConditionSet, action: Action, meant: Collection[str]
) -> Stray | None:
    """A thing that an action would harm, or that a rule keeps from the action.

    `meant` has the things that the action is for. If a rule protects one of those, or one that the
    goal wants where it is, this raises `ActionRefusedError`.
    """
    scene, holder = affordances.scene, action.args[0]
    if not scene.children(holder):
        return None
    for hazard in hazards(scene, action):
        asked = asked_for(hazard, _wanted_facts(scene, goal, hazard))
        asked.update(node.id for node in hazard.affected if node.id in meant)
        for node in harmed(scene, hazard, asked):
            if node.id != hazard.holder.id:
                purpose = f"to keep it from being {hazard.fate}"
                return Stray(Condition.outside(node.id, hazard.holder.id), purpose)
    refusal = forbidden(_with_door_shut(scene, action), action)
    if not (refusal and refusal.node and affordances.is_about_a_stray(action, refusal)):
        return None
    protected = refusal.node
    if protected in meant or goal.carrier(protected) == scene[protected].parent:
        raise ActionRefusedError(refusal)
    return Stray(Condition.outside(protected, holder), "to keep to a rule")


def _wanted_facts(scene: Scene, goal: ConditionSet, hazard: Hazard) -> Iterator[Atom]:
    """What this stage of the goal, or an earlier one, asks of the nodes that a hazard involves."""
    for node in (hazard.by, *hazard.affected):
        for condition in goal.about(node.id):
            yield condition.atom
        was_put_there = node.id in scene.origins and node.parent == hazard.by.id
        if was_put_there:
            yield Atom(Predicate.AT, (node.id, hazard.by.id))


def _with_door_shut(scene: Scene, action: Action) -> Scene:
    """An appliance acts on its load only once it is shut, which it will be when it is started."""
    appliance = scene[action.args[0]]
    if not scene.rules or action.verb is not Verb.TURN_ON or State.OPEN not in appliance.states:
        return scene
    shut = scene.copy()
    shut.gain(appliance.id, State.CLOSED)
    return shut


class ToggleTracker:
    """Keeps track of the doors and switches that a plan works, and of how each is to be left.

    Each is left as the goal wants it, or else as it was found. The exception is an appliance, which
    is never left running unless the goal asks for that.
    """

    def __init__(self, scene: Scene, final_states: Mapping[Toggle, State]) -> None:
        self._scene = scene
        self.to_restore: dict[Toggle, State] = {}
        """The final state of each door and switch that is now in the other state."""
        for toggle, state in final_states.items():
            if self._lacks(toggle, state):
                self.to_restore[toggle] = state
        self.set_goal(ConditionSet(scene, ()))

    def for_copy(self, scene: Scene) -> "ToggleTracker":
        """An independent tracker for a copy of the scene."""
        twin = copy.copy(self)
        twin._scene = scene
        twin.to_restore = self.to_restore.copy()
        return twin

    def set_goal(self, goal: ConditionSet) -> None:
        """Set the conditions that restoring a door or switch must not undo."""
        self._goal = goal
        self.wanted: dict[Toggle, State] = {}
        """The states that the goal asks of doors and switches."""
        self._wanted_at: dict[str | None, list[Toggle]] = defaultdict(list)
        for condition in goal:
            if condition.state not in VERB_FOR:
                continue
            ability, state = TOGGLES[VERB_FOR[condition.state]]
            if ability in self._scene[condition.subject].can:
                toggle = condition.subject, ability
                self.wanted[toggle] = state
                self._wanted_at[self._scene.site(condition.subject)].append(toggle)

    def record(self, action: Action) -> dict[Toggle, State]:
        """Record, and return, how to leave the door or switch that an action is about to work."""
        if action.verb not in TOGGLES:
            return {}
        node = self._scene[action.args[0]]
        ability, new_state = TOGGLES[action.verb]
        toggle = node.id, ability
        present_state = new_state if new_state in node.states else new_state.opposite
        final_state = self.to_restore.pop(toggle, present_state)
        if ability is Ability.SWITCH and is_appliance(node):
            final_state = State.TURNED_OFF
        final_state = self.wanted.get(toggle, final_state)
        if final_state is not new_state:
            self.to_restore[toggle] = final_state
        return {toggle: final_state}

    def restoring_action(self, toggle: Toggle) -> Action | None:
        """The action that puts a door or switch in its final state, if one is due.

        There is none if it would start an appliance, or undo a part of the goal.
        """
        state = self.wanted.get(toggle) or self.to_restore.get(toggle)
        if state is None or not self._lacks(toggle, state):
            return None
        node_id, _ = toggle
        action = act(VERB_FOR[state], node_id)
        starts_appliance = action.verb is Verb.TURN_ON and is_appliance(self._scene[node_id])
        if starts_appliance or self.spoiled_by(action):
            return None
        return action

    def due_here(self) -> list[Toggle]:
        """The doors and switches to restore where the robot is: innermost first, doors first."""
        scene = self._scene

        def is_due(toggle: Toggle) -> bool:
            return bool(self.restoring_action(toggle)) and scene.site(toggle[0]) == scene.agent_at

        def order(toggle: Toggle) -> tuple[int, bool]:
            node_id, ability = toggle
            return -len(scene.ancestors(node_id)), ability is Ability.SWITCH

        toggles = dict.fromkeys((*self.to_restore, *self._wanted_at.get(scene.agent_at, ())))
        return sorted(filter(is_due, toggles), key=order)

    def spoiled_by(self, action: Action, *, door_shut: bool = False) -> list[str]:
        """The contents that would lose a state that the goal wants, as a hot egg does in a fridge.

        `action` works a door or a switch. With `door_shut`, the door is taken to be shut by then.
        """
        scene = self._scene
        _, new_state = TOGGLES[action.verb]
        appliance = scene[action.args[0]].gaining(new_state)
        if door_shut:
            appliance = appliance.gaining(State.CLOSED)
        gained = [treatment.state for treatment in scene.domain.started_by(action.verb, appliance)]
        if not gained:
            return []

        def is_undone(condition: Condition) -> bool:
            is_opposed = condition.state is not None and condition.state.opposite in gained
            matters = condition.positive or condition.predicate in gained
            return is_opposed and matters and condition.holds(scene)

        contents = scene.contents(appliance.id)
        return [node.id for node in contents if any(map(is_undone, self._goal.about(node.id)))]

    def _lacks(self, toggle: Toggle, state: State) -> bool:
        node_id, _ = toggle
        return node_id in self._scene and state not in self._scene[node_id].states
