"""Turns an action that cannot be done yet into a legal sequence that ends with it.

This serves planners that choose one action at a time, and the recovery from a failed skill. The
missing steps come from the goal planner's regression.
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
    refusal = check(scene, action)
    door_action = _door_action_before(scene, action)
    if refusal is None and door_action is None:
        return [action]
    if action.verb is Verb.PICK_UP and action.args[0] == scene.holding:
        return Refusal(Cause.HAND_FULL, f"{scene.holding} is already held.", scene.holding)
    plan = PlanBuilder(scene, careful=False)
    obstacle = plan.affordances.obstacle
    try:
        if door_action and not obstacle(door_action) and not obstacle(action):
            plan.perform(door_action)
        plan.perform(action)
    except ActionRefusedError as error:
        # The deeper refusal says more, unless the action's own names a need of a site's skill.
        return refusal if refusal and refusal.cause is Cause.UNMET else error.refusal
    except NoPlanError:
        return refusal or [action]
    return [step.action for step in plan.steps]


def ways_to_put_down(scene: Scene, held: str) -> Iterator[Action]:
    """The allowed ways to free the hand that do no harm, the nearest plain surface first."""
    return Affordances(scene).put_downs(held, scene.agent_at)


def _door_action_before(scene: Scene, action: Action) -> Action | None:
    """The opening before a look, or the shutting before a start, that makes it worth doing."""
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
