"""Lists the actions that the model may choose from, and reads its choice out of its reply."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from itertools import islice, product
from typing import Any

from lookplangraph.errors import InputError
from lookplangraph.memory.text_view import MemoryView
from lookplangraph.models.base import Reply, json_object
from lookplangraph.planners.base import Stop
from lookplangraph.planners.model_driven import GIVE_UP, MODEL_GAVE_UP, read_action
from lookplangraph.planners.repair import repair
from lookplangraph.scene.actions import PUT_VERB, RELATION_OF, Action, Verb, act
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import ABILITY_FOR, Node, Relation
from lookplangraph.scene.simulator import TOGGLES, Cause, Refusal, check

REARRANGE = "rearrange"
"""The paper's action for moving a thing, which stands for a pick-up and a put together."""
MAX_USES = 100
"""How many ways to use one of a site's skills are tried, since each costs a repair."""
MAX_REARRANGEMENTS = 1000
"""Where there are more, none is offered. A pick-up and a put do the same."""

_REPAIRABLE = {Cause.AWAY, Cause.CLOSED}
"""The reasons for a refusal that a walk or an opened door would remove."""


def valid_actions(view: MemoryView, *, repaired: bool) -> list[Action]:
    """List the possible actions on the nodes in view, leaving out those that would change nothing.

    If actions are `repaired`, those that repair can make possible are included. If not, the model
    is left to find out for itself what must come first.
    """
    scene = view.memory.scene

    def possible(action: Action) -> bool:
        if repaired:
            return not isinstance(repair(scene, action), Refusal)
        refusal = check(scene, action)
        return refusal is None or refusal.cause in _REPAIRABLE

    return list(filter(possible, _candidates(view)))


def rearrangements(view: MemoryView, valid: Collection[Action]) -> dict[str, Action]:
    """Map the text of each possible `rearrange` to the put that ends it.

    Whatever is held or can be picked up may be moved to anything in view that can carry it.
    """
    scene = view.memory.scene
    items = [action.args[0] for action in valid if action.verb is Verb.PICK_UP]
    if scene.holding:
        items.append(scene.holding)
    destinations = []
    for node, relation in product(view.assets + view.priors + view.discovered, Relation):
        if ABILITY_FOR[relation] in node.can and scene.site(node.id):
            destinations.append((relation, node.id))
    if len(items) * len(destinations) > MAX_REARRANGEMENTS:
        return {}
    moves = {}
    for item, (relation, target) in product(items, destinations):
        is_there_already = (scene[item].relation, scene[item].parent) == (relation, target)
        if target != item and not is_there_already:
            put = act(PUT_VERB[relation], item, target)
            moves[as_rearrangement(put)] = put
    return moves


def as_rearrangement(put: Action) -> str:
    """Write a put as the `rearrange` that also fetches its object."""
    item, target = put.args
    return f"{REARRANGE}({item}, {RELATION_OF[put.verb]}, {target})"


def _candidates(view: MemoryView) -> Iterator[Action]:
    scene = view.memory.scene
    objects = view.priors + view.discovered
    doors = scene.doors_at(scene.here)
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
        candidates = []
        for parameter in skill.takes:
            candidates.append([node.id for node in shown if domain.fits(parameter, node)])
        for args in islice(product(*candidates), MAX_USES):
            yield Action(skill.verb, args)


MAX_LINE_LENGTH = 500
"""How much of a reply's line is searched for an action, in characters."""

_DECORATION = re.compile(r"^\W*(?:(?:next )?action\W*:)?\W*|[^\w)]*$", re.IGNORECASE)
_REASON = re.compile(r"\W*reason\W*:[\s*]*(.*)", re.IGNORECASE)
_REARRANGE = re.compile(rf"{REARRANGE}\s*\(([^()]*)\)", re.IGNORECASE)
_PUTS = {
    **dict.fromkeys(["inside", "in", "into", "inside_of"], Verb.PUT_INSIDE),
    **dict.fromkeys(["ontop", "on", "onto", "on_top", "on_top_of", "ontop_of"], Verb.PUT_ON),
    "to": Verb.HAND_OVER,
}


def read_decision(reply: Reply, scene: Scene) -> tuple[Action | Stop, str]:
    """Read the decision and its reason, from JSON or from plain lines. The reason may be empty.

    An action that is only mentioned within a reason does not count.
    """
    if reply.truncated:
        raise InputError("It was cut short. Reply briefly, with one action.")
    fields: Mapping[str, Any] = {}
    with suppress(InputError):
        fields = {slug(key): value for key, value in json_object(reply.text).items()}
    if "action" in fields:
        return _first_action([str(fields["action"])], scene), str(fields.get("reason") or "")
    lines = reply.text.splitlines()
    reasons = (found[1] for found in map(_REASON.match, lines) if found)
    return _first_action(lines, scene), next(reasons, "")


def _first_action(lines: list[str], scene: Scene) -> Action | Stop:
    """Read the first line that is an action, ignoring any quotes, fences or label around it."""
    problem = InputError("It held no action. Write one, like pick_up(mug_1).")
    for line in lines:
        text = _DECORATION.sub("", line[:MAX_LINE_LENGTH])
        if slug(text) == GIVE_UP:
            return MODEL_GAVE_UP
        try:
            return read_action(_as_put(text), scene)
        except InputError as error:
            problem = error if "(" in text else problem
    raise problem


def _as_put(text: str) -> str:
    """Rewrite a `rearrange` as its last step. Repair then adds the fetching."""
    call = _REARRANGE.fullmatch(text)
    if call is None:
        return text
    match [slug(word) for word in call[1].split(",")]:
        case [item, relation, target] if relation in _PUTS:
            return f"{_PUTS[relation]}({item}, {target})"
    raise InputError(f"Write {REARRANGE}(x, inside, y) or {REARRANGE}(x, ontop, y).")
