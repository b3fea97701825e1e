"""Turns an action that cannot be done yet into a legal sequence that ends with it.

This serves planners that choose one action at a time, and the recovery from a failed skill. The
missing steps come from the same regression as the goal planner's.
"""

from collections.abc import Iterator

from lookplangraph.planners.goal.affordances import Affordances, is_at_work
from lookplangraph.planners.goal.errors import ActionRefusedError, NoPlanError
from lookplangraph.planners.goal.regression.plan_builder import PlanBuilder
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Ability, State
from lookplangraph.scene.simulator import Cause, Refusal, check, malformed


def repair(scene: Scene, action: Action) -> list[Action] | Refusal:
    """The action after whatever it needs first, or why nothing helps. The scene is unchanged."""
    if refusal := malformed(scene, action):
        return refusal
    refusal, door = check(scene, action), _door_first(scene, action)
    if refusal is None and door is None:
        return [action]
    if action.verb is Verb.PICK_UP and action.args[0] == scene.holding:
        return Refusal(Cause.HAND_FULL, f"{scene.holding} is already held.", scene.holding)
    plan = PlanBuilder(scene, careful=False)
    try:
        if door and not plan.affordances.obstacle(door) and not plan.affordances.obstacle(action):
            plan.perform(door)
        plan.perform(action)
    except NoPlanError as error:
        if refusal and (refusal.cause is Cause.UNMET or not isinstance(error, ActionRefusedError)):
            return refusal
        return error.refusal if isinstance(error, ActionRefusedError) else [action]
    return [step.action for step in plan.steps]


def ways_to_put_down(scene: Scene, held: str) -> Iterator[Action]:
    """The allowed ways to free the hand that do no harm, the nearest plain surface first."""
    return Affordances(scene).surfaces(held, scene.agent_at)


def _door_first(scene: Scene, action: Action) -> Action | None:
    """The door action without which a legal action would be pointless."""
    if action.verb is Verb.DISCOVER:
        asset = scene[action.args[0]]
        if asset.closed and {Ability.CONTAIN, Ability.OPEN} <= asset.can and not is_at_work(asset):
            return act(Verb.OPEN, asset.id)
    if action.verb is Verb.TURN_ON:
        appliance = scene[action.args[0]]
        treats_once_shut = scene.domain.started_by(Verb.TURN_ON, appliance.gaining(State.CLOSED))
        if State.OPEN in appliance.states and treats_once_shut:
            return act(Verb.CLOSE, appliance.id)
    return None
