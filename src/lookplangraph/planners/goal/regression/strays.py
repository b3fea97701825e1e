"""Finds what must be moved aside before an action, because it is not meant to be affected."""

from collections.abc import Collection
from typing import NamedTuple

from lookplangraph.planners.goal.conditions import Condition, ConditionSet
from lookplangraph.planners.goal.facilities import Facilities
from lookplangraph.planners.goal.failures import RefusedError
from lookplangraph.scene.actions import Action, Verb
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.hazards import STATE_AFTER, Hazard, harmed, hazards
from lookplangraph.scene.node import Node, State
from lookplangraph.scene.simulator import forbidden


class Stray(NamedTuple):
    """A thing that is in harm's way."""

    condition: Condition
    """That it is out of the appliance or the container."""
    purpose: str
    """Why it is moved, such as "to keep it from being heated"."""


def first_stray(
    facilities: Facilities, goal: ConditionSet, action: Action, meant: Collection[str]
) -> Stray | None:
    """A thing, not among the `meant`, that an action would harm or a rule keeps from it."""
    scene, holder = facilities.scene, action.args[0]
    if not scene.children(holder):
        return None
    for hazard in hazards(scene, action):
        asked = {
            n.id for n in hazard.affected if n.id in meant or _is_asked(scene, goal, hazard, n)
        }
        if Condition(State.TURNED_ON, (hazard.by.id,)) in goal.about(hazard.by.id):
            asked.add(hazard.by.id)
        for node in harmed(scene, hazard, asked):
            if node.id != hazard.holder.id:
                purpose = f"to keep it from being {hazard.fate}"
                return Stray(Condition.apart(node.id, hazard.holder.id), purpose)
    refusal = forbidden(_with_door_shut(scene, action), action)
    if refusal and refusal.node and facilities.is_about_a_stray(action, refusal):
        is_meant = refusal.node in meant or goal.carrier(refusal.node) == scene[refusal.node].parent
        if is_meant:
            raise RefusedError(refusal)
        return Stray(Condition.apart(refusal.node, holder), "to keep to a rule")
    return None


def _is_asked(scene: Scene, goal: ConditionSet, hazard: Hazard, node: Node) -> bool:
    """Whether the goal sends a thing to this fate, or an earlier stage has had it put there."""
    is_to_stay = goal.carrier(node.id) in (node.parent or hazard.by.id, hazard.by.id)
    was_put_there = node.id in scene.origins and node.parent == hazard.by.id
    state = STATE_AFTER.get(hazard.fate)
    is_to_be_treated = state is not None and Condition(state, (node.id,)) in goal.about(node.id)
    return is_to_stay or was_put_there or is_to_be_treated


def _with_door_shut(scene: Scene, action: Action) -> Scene:
    """An appliance acts on its load only once it is shut, which it will be when it is started."""
    appliance = scene[action.args[0]]
    if not scene.rules or action.verb is not Verb.TURN_ON or State.OPEN not in appliance.states:
        return scene
    shut = scene.copy()
    shut.gain(appliance.id, State.CLOSED)
    return shut
