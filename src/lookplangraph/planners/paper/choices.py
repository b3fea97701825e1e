"""The actions that the model may choose from."""

from collections.abc import Collection, Iterator
from itertools import islice, product

from lookplangraph.memory.text_view import MemoryView
from lookplangraph.planners.paper.decisions import REARRANGE
from lookplangraph.planners.repair import repair
from lookplangraph.scene.actions import PUT_VERB, Action, Verb, act
from lookplangraph.scene.node import ABILITY_FOR, Node, Relation
from lookplangraph.scene.simulator import TOGGLES, Cause, Refusal, check

MAX_USES = 100
"""How many ways to use one of a site's skills are tried, since each costs a repair."""
MAX_REARRANGEMENTS = 1000
"""Where there are more, none is offered. A pick-up and a put do the same."""

_MENDABLE = {Cause.AWAY, Cause.CLOSED}


def valid_actions(view: MemoryView, *, repaired: bool) -> list[Action]:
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


def rearrangements(view: MemoryView, valid: Collection[Action]) -> dict[str, Action]:
    """Moves of what can be picked up, or is held, to what is in view. Each has its last step."""
    scene = view.memory.scene
    items = [action.args[0] for action in valid if action.verb is Verb.PICK_UP]
    items += [scene.holding] if scene.holding else []
    ends = [
        (relation, target.id)
        for target in view.assets + view.priors + view.discovered
        for relation in Relation
        if ABILITY_FOR[relation] in target.can and scene.site(target.id)
    ]
    if len(items) * len(ends) > MAX_REARRANGEMENTS:
        return {}
    return {
        f"{REARRANGE}({item}, {relation}, {target})": act(PUT_VERB[relation], item, target)
        for item, (relation, target) in product(items, ends)
        if target != item and (relation, target) != (scene[item].relation, scene[item].parent)
    }


def _candidates(view: MemoryView) -> Iterator[Action]:
    scene = view.memory.scene
    objects = view.priors + view.discovered
    doors = [scene[door] for door in scene.doors if scene.here in (scene[door].between or ())]
    for name in (*scene.places, *(asset.id for asset in view.assets)):
        if name != scene.agent_at:
            yield act(Verb.GOTO, name)
    yield from (act(Verb.DISCOVER, asset.id) for asset in view.assets)
    if scene.holding is None:
        yield from (act(Verb.PICK_UP, node.id) for node in objects)
    for node in view.assets + objects + doors:
        for verb, (ability, state) in TOGGLES.items():
            if ability in node.can and state not in node.states:
                yield act(verb, node.id)
        if scene.holding:
            yield from (act(verb, scene.holding, node.id) for verb in PUT_VERB.values())
    if scene.holding:
        yield from (act(Verb.HAND_OVER, scene.holding, person) for person in scene.people)
    others = [scene[name] for name in (*scene.people, *scene.places)]
    yield from _site_skills(view, view.assets + objects + doors + others)


def _site_skills(view: MemoryView, shown: list[Node]) -> Iterator[Action]:
    domain = view.memory.scene.domain
    for skill in domain.site_skills:
        fitting = [[node.id for node in shown if domain.fits(taken, node)] for taken in skill.takes]
        yield from (Action(skill.verb, args) for args in islice(product(*fitting), MAX_USES))
