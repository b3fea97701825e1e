"""Finds what must be moved aside before an action, because it is not meant to be affected."""

from collections.abc import Collection
from typing import NamedTuple

from lookplangraph.planners.goal.affordances import Affordances
from lookplangraph.planners.goal.conditions import Condition, ConditionSet
from lookplangraph.planners.goal.errors import ActionRefusedError
from lookplangraph.scene.actions import Action, Verb
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.hazards import STATE_AFTER, Hazard, harmed, hazards
from lookplangraph.scene.node import State
from lookplangraph.scene.simulator import forbidden


class Stray(NamedTuple):
    """A thing that is in harm's way."""

    condition: Condition
    """That it is out of the appliance or the container."""
    purpose: str
    """Why it is moved, such as "to keep it from being heated"."""


def first_stray(
    affordances: Affordances, goal: ConditionSet, action: Action, meant: Collection[str]
) -> Stray | None:
    """A thing, not among the `meant`, that an action would harm or a rule keeps from it."""
    scene, holder = affordances.scene, action.args[0]
    if not scene.children(holder):
        return None
    for hazard in hazards(scene, action):
        asked = {node.id for node in hazard.affected if node.id in meant}
        for node in harmed(scene, hazard, asked | _asked(scene, goal, hazard)):
            if node.id != hazard.holder.id:
                purpose = f"to keep it from being {hazard.fate}"
                return Stray(Condition.apart(node.id, hazard.holder.id), purpose)
    refusal = forbidden(_with_door_shut(scene, action), action)
    if refusal and refusal.node and affordances.is_about_a_stray(action, refusal):
        is_meant = refusal.node in meant or goal.carrier(refusal.node) == scene[refusal.node].parent
        if is_meant:
            raise ActionRefusedError(refusal)
        return Stray(Condition.apart(refusal.node, holder), "to keep to a rule")
    return None


def _asked(scene: Scene, goal: ConditionSet, hazard: Hazard) -> set[str]:
    """The things that the goal itself sends to a hazard's fate, as `harmed` takes them.

    To want a thing on the stove is no leave to heat it, unless the goal also turns the stove on.
    """
    by, state = hazard.by.id, STATE_AFTER.get(hazard.fate)
    is_to_run = Condition(State.TURNED_ON, (by,)) in goal.about(by)
    is_a_means = hazard.holder.id == by and not is_to_run
    asked = {by} if is_to_run else set()
    for node in hazard.affected:
        is_to_stay = goal.carrier(node.id) in (node.parent or by, by)
        was_put_there = node.id in scene.origins and node.parent == by  # For an earlier stage.
        is_to_be_treated = state and Condition(state, (node.id,)) in goal.about(node.id)
        if is_to_be_treated or ((is_to_stay or was_put_there) and not is_a_means):
            asked.add(node.id)
    return asked


def _with_door_shut(scene: Scene, action: Action) -> Scene:
    """An appliance acts on its load only once it is shut, which it will be when it is started."""
    appliance = scene[action.args[0]]
    if not scene.rules or action.verb is not Verb.TURN_ON or State.OPEN not in appliance.states:
        return scene
    shut = scene.copy()
    shut.gain(appliance.id, State.CLOSED)
    return shut
