"""Turns an action that cannot be done yet into a legal sequence that ends with it."""

from collections.abc import Iterator

from lookplangraph.scene.actions import PUT_VERB, Action, Verb, act
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import ABILITY_FOR, Ability, Node, Relation, State
from lookplangraph.scene.simulator import Cause, Refusal, apply, check, treatments

_MENDED_BY = {Cause.AWAY: Verb.GOTO, Cause.CLOSED: Verb.OPEN, Cause.NOT_HELD: Verb.PICK_UP}


def repair(scene: Scene, action: Action) -> list[Action] | Refusal:
    """The action after whatever it needs first, or why nothing helps. The scene is unchanged."""
    steps: list[Action] = []
    return _attempt(scene.copy(), action, steps) or steps


def _attempt(scene: Scene, action: Action, steps: list[Action]) -> Refusal | None:
    while refusal := check(scene, action):
        fix = _fix(scene, action, refusal)
        if isinstance(fix, Refusal):
            return fix
        if failure := _attempt(scene, fix, steps):
            return failure
    door = _door_first(scene, action)
    for step in (door, action) if door and not check(scene, door) else (action,):
        apply(scene, step)
        steps.append(step)
    return None


def _fix(scene: Scene, action: Action, refusal: Refusal) -> Action | Refusal:
    if refusal.node is None:
        return refusal
    if refusal.cause in _MENDED_BY:
        return act(_MENDED_BY[refusal.cause], refusal.node)
    if refusal.cause is not Cause.HAND_FULL:
        return refusal
    if refusal.node == action.args[0]:
        return Refusal(Cause.HAND_FULL, f"{refusal.node} is already held.", refusal.node)
    workable = (put for put in ways_to_put_down(scene, refusal.node) if _can_do(scene, put))
    return next(workable, refusal)


def _can_do(scene: Scene, action: Action) -> bool:
    return not isinstance(repair(scene, action), Refusal)


def ways_to_put_down(scene: Scene, held: str) -> Iterator[Action]:
    """Plain surfaces before containers and appliances, and of those the nearest first."""

    def rank(asset: Node) -> tuple[bool, float]:
        route = scene.route(scene.agent_at, asset.id)
        plain = Ability.SUPPORT in asset.can and Ability.HEAT not in asset.can
        return not plain, route.length if route else float("inf")

    for asset in sorted((scene[asset] for asset in scene.assets), key=rank):
        for relation in Relation:
            if ABILITY_FOR[relation] in asset.can:
                yield act(PUT_VERB[relation], held, asset.id)


def _door_first(scene: Scene, action: Action) -> Action | None:
    """The door action without which a legal action would be pointless."""
    if action.verb is Verb.DISCOVER:
        asset = scene[action.args[0]]
        if asset.closed and Ability.CONTAIN in asset.can:
            return act(Verb.OPEN, asset.id)
    if action.verb is Verb.TURN_ON:
        appliance = scene[action.args[0]]
        if State.OPEN in appliance.states and treatments(
            appliance.gaining(State.CLOSED), Verb.TURN_ON
        ):
            return act(Verb.CLOSE, appliance.id)
    return None
