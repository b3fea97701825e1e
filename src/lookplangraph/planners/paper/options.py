"""The actions that the model may choose from."""

from collections.abc import Iterator

from lookplangraph.memory.view import View
from lookplangraph.scene.actions import PUT_VERB, Action, Verb, act
from lookplangraph.scene.repair import repair
from lookplangraph.scene.simulator import SETS, Cause, Refusal, check

_MENDABLE = {Cause.AWAY, Cause.CLOSED}


def valid_actions(view: View, *, repaired: bool) -> list[Action]:
    """The actions on what the view shows that would change something and that can be done.

    Without repair, the model is left to find out for itself what must come first.
    """
    scene = view.memory.scene

    def possible(action: Action) -> bool:
        if repaired:
            return not isinstance(repair(scene, action), Refusal)
        refusal = check(scene, action)
        return refusal is None or refusal.cause in _MENDABLE

    return list(filter(possible, _candidates(view)))


def _candidates(view: View) -> Iterator[Action]:
    scene = view.memory.scene
    objects = view.priors + view.discovered
    for name in (*scene.places, *(asset.id for asset in view.assets)):
        if name != scene.agent_at:
            yield act(Verb.GOTO, name)
    yield from (act(Verb.DISCOVER, asset.id) for asset in view.assets)
    if scene.holding is None:
        yield from (act(Verb.PICK_UP, node.id) for node in objects)
    for node in view.assets + objects:
        for verb, (ability, state) in SETS.items():
            if ability in node.can and state not in node.states:
                yield act(verb, node.id)
        if scene.holding:
            yield from (act(verb, scene.holding, node.id) for verb in PUT_VERB.values())
